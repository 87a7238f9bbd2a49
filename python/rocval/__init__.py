"""How well does a score, a test or a reader predict an outcome?

>>> import rocval as rv
>>> round(rv.auc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]), 3)
0.889
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rocval._core import VERSION as __version__
from rocval.curve import Curve, roc
from rocval.errors import InputError
from rocval.inference import bootstrap, compare_independent, compare_paired, permutation_test
from rocval.results import BootstrapEstimate, Estimate, Table, TestResult
from rocval.statistics.area import auc, auc_covariance, auc_intervals
from rocval.statistics.confusion import ConfusionTable

if TYPE_CHECKING:
    from rocval import convert, multiclass, plot, power, readers, simulate, survival
    from rocval.association import (
        compare_correlations,
        compare_reported_correlations,
        odds_ratio,
        point_biserial,
    )
    from rocval.fits import Fit, FittedComparison, ModelCurve
    from rocval.incremental import added_value, net_benefit, reclassification
    from rocval.inputs.files import File
    from rocval.report import Report, validate
    from rocval.risks import Calibration, calibration
    from rocval.tools import compare_many, compare_strata

__all__ = [
    "BootstrapEstimate",
    "Calibration",
    "ConfusionTable",
    "Curve",
    "Estimate",
    "File",
    "Fit",
    "FittedComparison",
    "InputError",
    "ModelCurve",
    "Report",
    "Table",
    "TestResult",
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
    "survival",
    "validate",
]

# Loaded on first use, so that `import rocval` costs little more than NumPy does.
_MODULE_OF = {
    "Fit": "rocval.fits",
    "FittedComparison": "rocval.fits",
    "ModelCurve": "rocval.fits",
    "File": "rocval.inputs.files",
    "Calibration": "rocval.risks",
    "calibration": "rocval.risks",
    "odds_ratio": "rocval.association",
    "point_biserial": "rocval.association",
    "compare_correlations": "rocval.association",
    "compare_reported_correlations": "rocval.association",
    "convert": "rocval.convert",
    "added_value": "rocval.incremental",
    "reclassification": "rocval.incremental",
    "net_benefit": "rocval.incremental",
    "compare_many": "rocval.tools",
    "compare_strata": "rocval.tools",
    "multiclass": "rocval.multiclass",
    "survival": "rocval.survival",
    "power": "rocval.power",
    "readers": "rocval.readers",
    "simulate": "rocval.simulate",
    "plot": "rocval.plot",
    "Report": "rocval.report",
    "validate": "rocval.report",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'rocval' has no attribute {name!r}")
        module = import_module(_MODULE_OF[name])
        return module if module.__name__ == f"rocval.{name}" else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
