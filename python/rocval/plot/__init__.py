"""Figures. Each function draws on ``ax``, or on a new figure, and returns the axes.

A function takes a result, or a :class:`~rocval.Table` with the columns that it names. Where it
takes several, give a dict from each one's label. Series differ in their dashes and markers as
well as in colour, so they can be told apart in grey.
"""

from rocval.plot.curves import precision_recall, predictive_roc, roc
from rocval.plot.cutoffs import across_base_rates, distributions, indicators
from rocval.plot.estimates import auc_over_time, forest
from rocval.plot.plans import power
from rocval.plot.risks import calibration, decision_curve, predictiveness
from rocval.plot.studies import modalities, readers
from rocval.plot.surfaces import surface

__all__ = [
    "across_base_rates",
    "auc_over_time",
    "calibration",
    "decision_curve",
    "distributions",
    "forest",
    "indicators",
    "modalities",
    "power",
    "precision_recall",
    "predictive_roc",
    "predictiveness",
    "readers",
    "roc",
    "surface",
]
