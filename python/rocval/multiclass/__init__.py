"""Outcomes with more than two classes.

:func:`roc` is for one score and three classes in order, such as healthy, early and advanced.
:func:`hand_till` and :func:`one_vs_rest` are for a model that gives each class a probability.
"""

from rocval.multiclass.areas import MeanAuc, hand_till, one_vs_rest, pairwise
from rocval.multiclass.comparison import compare_independent, compare_paired
from rocval.multiclass.cutoffs import BestCutoffs
from rocval.multiclass.surface import Surface, roc

__all__ = [
    "BestCutoffs",
    "MeanAuc",
    "Surface",
    "compare_independent",
    "compare_paired",
    "hand_till",
    "one_vs_rest",
    "pairwise",
    "roc",
]
