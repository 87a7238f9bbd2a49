"""How well does a score, a test or a reader predict an outcome?

>>> import rocval as rv
>>> round(rv.auc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]), 3)
0.889
"""

from importlib import import_module
from threading import RLock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rocval import convert, multiclass, plot, power, readers, simulate, survival
    from rocval._core import VERSION as __version__
    from rocval.association import (
        OddsRatio,
        PointBiserial,
        compare_correlations,
        compare_reported_correlations,
        odds_ratio,
        point_biserial,
    )
    from rocval.curve import Curve, roc
    from rocval.cutoffs import Averages, BestCutoff, RiskBins
    from rocval.errors import InputError
    from rocval.fits import Fit, FittedComparison, ModelCurve
    from rocval.incremental import (
        Improvement,
        NetReclassification,
        Reclassification,
        added_value,
        net_benefit,
        reclassification,
    )
    from rocval.inference import bootstrap, compare_independent, compare_paired, permutation_test
    from rocval.inputs.files import File
    from rocval.report import Report, validate
    from rocval.report.model import ValidityReport
    from rocval.report.subgroups import Subgroups
    from rocval.results import BootstrapEstimate, Estimate, Table, TestResult, stack
    from rocval.risks import Calibration, MiscalibrationTest, calibration
    from rocval.statistics.area import auc, auc_covariance, auc_intervals
    from rocval.statistics.confusion import ConfusionTable
    from rocval.tools import ManyComparison, StrataComparison, compare_many, compare_strata

__all__ = [
    "Averages",
    "BestCutoff",
    "BootstrapEstimate",
    "Calibration",
    "ConfusionTable",
    "Curve",
    "Estimate",
    "File",
    "Fit",
    "FittedComparison",
    "Improvement",
    "InputError",
    "ManyComparison",
    "MiscalibrationTest",
    "ModelCurve",
    "NetReclassification",
    "OddsRatio",
    "PointBiserial",
    "Reclassification",
    "Report",
    "RiskBins",
    "StrataComparison",
    "Subgroups",
    "Table",
    "TestResult",
    "ValidityReport",
    "__version__",
    "added_value",
    "auc",
    "auc_covariance",
    "auc_intervals",
    "bootstrap",
    "calibration",
    "compare_correlations",
    "compare_independent",
    "compare_many",
    "compare_paired",
    "compare_reported_correlations",
    "compare_strata",
    "convert",
    "multiclass",
    "net_benefit",
    "odds_ratio",
    "permutation_test",
    "plot",
    "point_biserial",
    "power",
    "readers",
    "reclassification",
    "roc",
    "simulate",
    "stack",
    "survival",
    "validate",
]

# Loaded on first use: a program pays for what it needs, and the command can prepare for Ctrl-C.
_MODULE_OF = {
    "OddsRatio": "rocval.association",
    "PointBiserial": "rocval.association",
    "compare_correlations": "rocval.association",
    "compare_reported_correlations": "rocval.association",
    "odds_ratio": "rocval.association",
    "point_biserial": "rocval.association",
    "convert": "rocval.convert",
    "Curve": "rocval.curve",
    "roc": "rocval.curve",
    "Averages": "rocval.cutoffs",
    "BestCutoff": "rocval.cutoffs",
    "RiskBins": "rocval.cutoffs",
    "InputError": "rocval.errors",
    "Fit": "rocval.fits",
    "FittedComparison": "rocval.fits",
    "ModelCurve": "rocval.fits",
    "Improvement": "rocval.incremental",
    "NetReclassification": "rocval.incremental",
    "Reclassification": "rocval.incremental",
    "added_value": "rocval.incremental",
    "net_benefit": "rocval.incremental",
    "reclassification": "rocval.incremental",
    "bootstrap": "rocval.inference",
    "compare_independent": "rocval.inference",
    "compare_paired": "rocval.inference",
    "permutation_test": "rocval.inference",
    "File": "rocval.inputs.files",
    "multiclass": "rocval.multiclass",
    "plot": "rocval.plot",
    "power": "rocval.power",
    "readers": "rocval.readers",
    "Report": "rocval.report",
    "validate": "rocval.report",
    "ValidityReport": "rocval.report.model",
    "Subgroups": "rocval.report.subgroups",
    "BootstrapEstimate": "rocval.results",
    "Estimate": "rocval.results",
    "Table": "rocval.results",
    "TestResult": "rocval.results",
    "stack": "rocval.results",
    "Calibration": "rocval.risks",
    "MiscalibrationTest": "rocval.risks",
    "calibration": "rocval.risks",
    "simulate": "rocval.simulate",
    "auc": "rocval.statistics.area",
    "auc_covariance": "rocval.statistics.area",
    "auc_intervals": "rocval.statistics.area",
    "ConfusionTable": "rocval.statistics.confusion",
    "survival": "rocval.survival",
    "ManyComparison": "rocval.tools",
    "StrataComparison": "rocval.tools",
    "compare_many": "rocval.tools",
    "compare_strata": "rocval.tools",
}
# Two threads that import parts of one package at once can each find the other's half done.
_loading = RLock()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("rocval._core").VERSION
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'rocval' has no attribute {name!r}")
        with _loading:
            module = import_module(_MODULE_OF[name])
        globals()[name] = module if module.__name__ == f"rocval.{name}" else getattr(module, name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
