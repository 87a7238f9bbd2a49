"""Options, awkward risks, and the result as an object."""

import copy
import json
import pickle
from math import inf, isnan

import numpy as np
import pytest

import rocval as rv
from tests.studies import close, noted

Y = [0, 0, 1, 0, 0, 1, 0, 1, 1, 1]
P = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


@pytest.mark.parametrize(
    ("risk", "options", "message"),
    [
        ([100 * p for p in P], {}, "y_prob runs from 5.0 to 90.0.*Are they percentages"),
        ([p - 0.5 for p in P], {}, "log odds"),
        ([inf, *P[1:]], {}, "risks lie in"),
        (["low", "high"] * 5, {}, "categories, not risks"),
        ([np.nan, *P[1:]], {}, "1 missing value"),
        (None, {}, "y_prob is missing"),
        (P, {"direction": "lower"}, "subtract them from 1"),
        (P, {"bins": 0}, "not a whole number"),
        (P, {"bins": [0.5, 0.2]}, "rising order"),
        (P, {"bins": [20, 50]}, "percentages"),
        (P, {"bins": 3, "norms": {(0, 1): 0.5}}, "Leave out bins"),
        (P, {"confidence_level": 95}, "not a share"),
        (P, {"count": [1 - y for y in Y]}, "needs both"),
    ],
)
def test_bad_input_is_explained(risk, options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.calibration(Y, risk, **options)


@pytest.mark.parametrize(
    "design", [{"cluster": [1, 2, 3, 4, 5] * 2}, {"sample_weight": [1, 2] * 5}]
)
def test_methods_for_plain_rows_are_refused_and_replaced(design):
    result = rv.calibration(Y, P, **design)

    for method in ("likelihood-ratio", "hosmer-lemeshow"):
        with pytest.raises(rv.InputError, match="assumes independent rows"):
            result.test(method=method)
    with pytest.raises(rv.InputError, match="assumes independent rows"):
        result.miscalibration_test(method="simulation")
    with pytest.raises(rv.InputError, match="simulates nothing"):
        result.miscalibration_test(n_resamples=99)
    assert result.test().method == result.miscalibration_test().method
    assert result.test().method.startswith("robust score test")
    assert np.isnan(result.sides["null_value"]).all()
    assert noted(result.sides, "null value")


def test_certain_risks_that_came_true_change_no_fit():
    plain, certain = rv.calibration(Y, P), rv.calibration([*Y, 0, 1], [*P, 0, 1])

    assert certain.slope.value == close(plain.slope.value)
    assert certain.log_likelihood.value == close(plain.log_likelihood.value)
    assert noted(certain.slope, "exactly 0 or 1")


def test_a_certain_risk_that_failed_is_never_clipped():
    result = rv.calibration([*Y, 1], [*P, 0])

    assert result.log_loss.value == inf
    assert isnan(result.slope.value)
    assert noted(result.slope, "never clipped")
    assert result.test(method="likelihood-ratio").pvalue == result.test().pvalue == 0
    assert result.brier.value == close(np.mean((np.r_[Y, 1] - np.r_[P, 0]) ** 2))


@pytest.mark.parametrize("design", [{}, {"sample_weight": [1] * 11}])
def test_every_test_says_once_that_a_certain_risk_failed(design):
    result = rv.calibration([*Y, 1], [*P, 0], **design)
    methods = ["auto", "score", "spiegelhalter"]
    methods += [] if design else ["likelihood-ratio", "hosmer-lemeshow"]
    by_side = map(result.miscalibration_test, ["low", "high", "both"])

    for found in (*(result.test(method=it) for it in methods), *by_side, result.sides):
        assert sum("impossible" in note for note in found.notes) == 1


def test_one_risk_for_everyone_has_no_slope():
    result = rv.calibration(Y, [0.2] * 10)

    assert noted(result.slope, "do not vary")
    assert result.in_the_large.value == close(np.log(4))
    assert (result.miscalibration_low.value, result.miscalibration_high.value) == close((0.09, 0))
    assert noted(result.observed_expected_high, "Nobody")
    assert result.test().statistic == close(3**2 / 1.6)


def test_separation_leaves_the_slope_undefined_and_the_test_standing():
    result = rv.calibration([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.4], count=[20] * 4)

    assert noted(result.slope, "separate")
    assert result.test().pvalue < 1e-6


def test_bins_by_number_and_by_edges():
    assert rv.calibration(Y, P, bins=2).bins["highest"].tolist() == [0.4, 0.9]
    assert rv.calibration(Y, P, bins=[0.2, 0.5]).bins["n"].tolist() == [2, 3, 5]
    assert rv.calibration(Y, P, bins=[0, 0.2, 1]).bins["n"].tolist() == [2, 8]


def test_a_bins_rate_has_the_interval_of_a_ppv():
    options = {"cluster": [1, 2, 3, 4, 5] * 2, "sample_weight": [1, 2] * 5}
    ppv = rv.roc(Y, P, **options).at(0.5).ppv()

    bins = rv.calibration(Y, P, bins=[0.5], **options).bins

    assert (bins["rate"][1], bins["rate_low"][1]) == close((ppv.value, ppv.low))


def test_predictiveness_at_chosen_percentiles():
    result = rv.calibration(Y, P)

    assert result.predictiveness([0, 0.3, 0.35, 1])["risk"].tolist() == [0.05, 0.2, 0.3, 0.9]
    with pytest.raises(rv.InputError, match="shares from 0 to 1"):
        result.predictiveness([50])


def test_the_simulation_repeats_unless_given_another_seed():
    first, second = (rv.calibration(Y, P) for _ in range(2))

    assert first.miscalibration_test("high") == second.miscalibration_test("high")
    assert first.miscalibration_test(rng=1).null_value != first.miscalibration_test().null_value


def test_curves_labels_and_missing_rows_go_through_the_gate():
    result = rv.calibration(Y, P)
    frame = {"y": ["ill" if y else "well" for y in [*Y, 1]], "p": [*P, None]}

    omitted = rv.calibration("y", "p", data=frame, pos_label="ill", nan_policy="omit")

    assert rv.calibration(rv.roc(Y[:4], P[:4]) + rv.roc(Y[4:], P[4:])) == result
    assert (omitted.brier.value, omitted.n_dropped) == (result.brier.value, 1)
    assert noted(omitted.slope, "Left out")


@pytest.mark.parametrize(
    "options", [{}, {"bins": [0.5]}, {"norms": {(0, 0.4): 0.2, (0.5, 1): 0.7}}]
)
def test_the_result_is_immutable_and_equal_to_its_copies(options):
    result = rv.calibration(Y, P, **options)
    plain = json.dumps(result.to_dict())

    for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert twin == result
        assert json.dumps(twin.to_dict()) == plain
    assert result != rv.calibration(Y, P, bins=4)
    assert "miscalibration_high" in repr(result)
    assert "If the risks were right" in repr(result.miscalibration_test())
    with pytest.raises(AttributeError):
        result.brier = None


def test_no_distance_reaches_past_1():
    result = rv.calibration([0, 1, 0, 1, 1, 0], [0.2, 0.3, 0.4, 0.5, 0.6, 0.7], cluster=[*"aaabbb"])

    assert [it.high for it in (result.ici, result.e50, result.e90, result.emax)] == [1] * 4


def test_a_few_peoples_rate_has_one_interval_everywhere():
    outcomes = [1, 0, 0, 0]
    rate = rv.ConfusionTable(tp=1, fn=0, fp=3, tn=0).base_rate()
    found = rv.calibration(outcomes, [0.025] * 4)
    treat_all = rv.net_benefit(outcomes, [0.5] * 4, [0.025])

    assert "widened" in rate.method
    assert (found.observed.low, found.observed.method) == (close(rate.low), rate.method)
    assert found.observed_expected.low == close(rate.low / 0.025)
    assert treat_all["treat_all_low"][0] == close((rate.low - 0.025) / 0.975)
