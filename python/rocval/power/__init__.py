"""Planning a study: its power, its size or the difference that it can detect."""

from rocval.power.areas import AreaPlan, auc, binormal_covariance, independent, paired
from rocval.power.plan import Plan
from rocval.power.reader_study import ReaderComponents, ReaderConjecture, ReaderPlan, readers
from rocval.power.widths import Precision, precision

__all__ = [
    "AreaPlan",
    "Plan",
    "Precision",
    "ReaderComponents",
    "ReaderConjecture",
    "ReaderPlan",
    "auc",
    "binormal_covariance",
    "independent",
    "paired",
    "precision",
    "readers",
]
