"""The report of a reader study. `assembly` computes it, `sections` and `statements` word it."""

from rocval.report.readers.assembly import report
from rocval.report.readers.model import ReaderReport

__all__ = ["ReaderReport", "report"]
