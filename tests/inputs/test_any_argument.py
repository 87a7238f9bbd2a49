"""Whatever is given for any argument, the answer is a result or an InputError."""

import warnings

import numpy as np
import pytest

import rocval as rv
from tests.failure.oddities import ODD_COLUMNS, ODD_VALUES
from tests.studies import S, Y

CURVE, TABLE = rv.roc(Y, S), rv.ConfusionTable(tp=3, fn=0, fp=1, tn=2)

DATA = dict.fromkeys(["data", "pos_label", "levels", "count", "sample_weight", "cluster"])
ROWS = {"y_true": Y, "y_score": S, "direction": "higher", "nan_policy": "omit"} | DATA
LEVEL = {"confidence_level": 0.9}
DRAWS = {"n_resamples": 20, "rng": 1, "progress": False} | LEVEL
AT_A_CUT = {"statistic": "ppv", "threshold": 3}
TEST = AT_A_CUT | DRAWS | {"method": "bootstrap", "alternative": "less", "prevalence": 0.2}
CALLS = {
    "auc": (rv.auc, ROWS),
    "auc of a matrix": (rv.auc, ROWS | {"y_score": np.column_stack([S, S])}),
    "auc of names": (rv.auc, ROWS | {"y_true": "y", "y_score": ["s"], "data": {"y": Y, "s": S}}),
    "auc_intervals": (rv.auc_intervals, ROWS | LEVEL | {"method": "auto"}),
    "auc_covariance": (rv.auc_covariance, {"y_true": Y, "y_score": S}),
    "roc": (rv.roc, ROWS | {"nan_policy": "raise"}),
    "from_counts": (rv.Curve.from_counts, {"cases": S, "controls": S, "scores": S}),
    "Curve.auc": (CURVE.auc, LEVEL | {"method": "auto"}),
    "Curve.at": (CURVE.at, {"threshold": 3}),
    "Curve.at, float32": (rv.roc(Y, np.float32(S)).at, {"threshold": 3}),
    "Curve.at, large": (rv.roc(Y, [10**30 + s for s in S]).at, {"threshold": 3}),
    "Curve.at, levels": (rv.roc(Y, S, levels=S).at, {"threshold": 3}),
    "Curve.sweep": (CURVE.sweep, {"prevalence": 0.2}),
    "Curve.band": (CURVE.band, DRAWS | {"specificity": 0.5, "simultaneous": True}),
    "ConfusionTable": (rv.ConfusionTable, {"tp": 1, "fn": 1, "fp": 1, "tn": 1}),
    "indicators": (TABLE.indicators, LEVEL | {"prevalence": 0.2}),
    "estimate": (TABLE.estimate, {"indicator": "dor", "method": "auto", "zero_cell": 1}),
    "bootstrap": (
        rv.bootstrap,
        AT_A_CUT | DRAWS | {"curve": CURVE, "method": "bca", "stratify": None, "prevalence": None},
    ),
    "compare_paired": (rv.compare_paired, TEST | {"y_true": Y, "score_a": S, "score_b": S}),
    "compare_independent": (rv.compare_independent, TEST | {"curve_a": CURVE, "curve_b": CURVE}),
    "permutation_test": (rv.permutation_test, AT_A_CUT | DRAWS | {"curve": CURVE}),
}


def fault(function, arguments):
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The (AUC|variance) is undefined|.* masked element")
            repr(function(**arguments))
    except rv.InputError:
        pass
    except Exception as error:
        return repr(error)
    return None


@pytest.mark.parametrize("call", CALLS)
def test_odd_arguments_raise_nothing_but_input_errors(call):
    function, usual = CALLS[call]
    function(**usual)

    faults = [
        f"{name}={value!r}: {found}"
        for name in usual
        for value in ODD_VALUES + ODD_COLUMNS
        if (found := fault(function, usual | {name: value}))
    ]

    assert not faults, "\n".join(faults)
