"""The report of a reader study. `assembly` computes it, `sections` and `statements` word it."""

from rocval.report.readers.assembly import report

__all__ = ["report"]
