"""Reader studies: several readers rate the same cases, under one modality or more."""

from typing import TYPE_CHECKING

from rocval.readers.analysis import analyze
from rocval.readers.concordance import Agreement, agreement
from rocval.readers.formats import read
from rocval.readers.operating import curves
from rocval.readers.result import Analysis, Design
from rocval.readers.study import Study

if TYPE_CHECKING:
    from rocval.report.readers import ReaderReport, report

__all__ = [
    "Agreement",
    "Analysis",
    "Design",
    "ReaderReport",
    "Study",
    "agreement",
    "analyze",
    "curves",
    "read",
    "report",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Reports are built on this package, so it cannot import them as it loads.
        if name not in ("ReaderReport", "report"):
            raise AttributeError(f"module 'rocval.readers' has no attribute {name!r}")
        from rocval.report import readers

        return getattr(readers, name)
