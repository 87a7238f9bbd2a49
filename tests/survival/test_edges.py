"""Small inputs that other software gets wrong, and input that must be refused."""

import numpy as np
import pytest

import rocval as rv
from tests.survival.cohorts import numbers, simulated

S = rv.survival
TIME, EVENT, SCORE = [1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5]
CAUSES, CAUSE_SCORE = [1, 2, 1, 2, 0, 0], [5, 6, 3, 4, 1, 2]


@pytest.mark.parametrize(
    ("time", "horizon", "expected"),
    [
        (TIME, 3.5, 17 / 27),
        (TIME, 5.5, 8 / 33),
        ([1, 2, 2, 4, 5, 6], 3.5, 2 / 3),
        ([1, 2, 3, 4, 6, 6], 3.5, 17 / 27),
        (TIME, 3, 17 / 27),
        (np.float32(TIME) / 10, 0.3, 17 / 27),
    ],
)
@pytest.mark.parametrize("unit", [1, 1e-12, 1e-300])
def test_auc_by_hand(time, horizon, expected, unit):
    found = S.auc(time, EVENT, np.multiply(SCORE, unit), horizon=horizon)
    assert found.value == pytest.approx(expected)


def test_a_horizon_past_the_follow_up():
    with pytest.raises(rv.InputError, match="horizon 7 is past the last follow-up, at 6"):
        S.auc(TIME, EVENT, SCORE, horizon=7)
    late, fine, early = S.auc(TIME, EVENT, SCORE, horizon=[7, 3.5, 0.5])

    assert fine == S.auc(TIME, EVENT, SCORE, horizon=3.5)
    assert np.isnan([late.value, early.value]).all()
    assert "last follow-up, at 6" in late.notes[0]
    assert "no cases" in early.notes[0]


def test_a_study_that_closes_at_the_horizon_has_controls():
    curve = S.roc([1, 2, 6, 6, 6, 6], [1, 0, 1, 0, 0, 0], SCORE, horizon=6)
    further = S.roc([1, 2, 6, 7, 7, 7], [1, 0, 1, 0, 0, 0], SCORE, horizon=6)

    assert (curve.n_cases, curve.n_censored, curve.n_controls) == (2, 1, 3)
    assert curve.auc() == further.auc()


def fixed_length_study(followed_further):
    time, event, score = simulated(400, leaving=0)
    time, event = np.minimum(time, 1), event * (time <= 1)
    time[np.flatnonzero(event == 0)[followed_further]] = 2
    return time, event, 1 - np.exp(-0.5 * np.exp(score))


@pytest.mark.parametrize("strata", [None, np.arange(400) % 2])
def test_a_few_followed_further_change_nothing(strata):
    options = {"horizon": 1, "censoring_strata": strata}
    plain, further = fixed_length_study([]), fixed_length_study([0, 1, 2])
    for function in (S.auc, S.brier):
        found = function(*further, **options)
        assert numbers(found) == pytest.approx(numbers(function(*plain, **options)))
        assert "exactly at the horizon count as event-free" in found.notes[0]
    bins = S.calibration(*further, **options).bins
    assert not bins["n_censored"].any()
    assert bins["rate_low"] == pytest.approx(S.calibration(*plain, **options).bins["rate_low"])


def test_bins_count_the_censored_as_the_cohort_does():
    data = [1, 5, 6, 6, 1, 5], [1, 0, 0, 0, 1, 0], [0.2, 0.2, 0.2, 0.2, 0.8, 0.8]
    bins = S.calibration(*data, horizon=5, bins=[0.5]).bins

    assert bins["n_censored"].sum() == S.roc(*data, horizon=5).n_censored == 2
    assert bins["rate"] == pytest.approx([0.25, 0.5])


def test_the_brier_interval_is_wide_when_one_control_has_all_the_weight():
    truth = S.brier(*fixed_length_study([]), horizon=1).value
    found = [S.brier(*fixed_length_study([one]), horizon=1.5) for one in range(100)]

    assert sum(one.low <= truth <= one.high for one in found) >= 93


@pytest.mark.parametrize(
    ("controls", "expected", "n_controls", "words"),
    [("event-free", 1, 2, "are the event-free"), ("all", 5 / 8, 4, "competing events count")],
)
def test_competing_events(controls, expected, n_controls, words):
    curve = S.roc(TIME, CAUSES, CAUSE_SCORE, horizon=4.5, cause=1, controls=controls)

    assert curve.auc().value == expected
    assert words in curve.auc().notes[0]
    assert (curve.n_competing, curve.n_controls) == (2, n_controls)
    assert curve.observed_risk().value == pytest.approx(1 / 3)
    assert curve.observed_risk().method.startswith("Aalen-Johansen")


def test_competing_codes_are_listed():
    coded = S.auc(TIME, [1, 2, 1, 3, 0, 2], SCORE, horizon=4.5, cause=1, count=[1, 4, 1, 1, 1, 1])
    without_0 = S.brier(TIME, np.add(CAUSES, 1), [0.5] * 6, horizon=4.5, cause=2)

    assert coded.notes[-1].endswith(": 2 (5 people) and 3 (1 person).")
    assert "name it with censored=" in without_0.notes[-1]


def test_two_codes_mean_what_the_user_says():
    as_in_r = {"time": TIME, "event": np.add(EVENT, 1), "y_score": SCORE, "horizon": 3.5}

    assert S.auc(**as_in_r, cause=2, censored=1) == S.auc(TIME, EVENT, SCORE, horizon=3.5)
    assert S.roc(**as_in_r, cause=2, censored=0).n_competing == 1


@pytest.mark.parametrize("outlier", [999, 1e9])
def test_a_cox_model_survives_an_outlying_score(outlier):
    def values(first_score):
        time, event, score = simulated(300)
        first = np.argmin(np.where(event, time, np.inf))
        score[first], time[first] = first_score, 0
        modelled = S.auc(time, event, score, horizon=1, estimator="chambless-diao")
        incident = S.incident_auc(time, event, score, horizon=1)
        assert all("linear predictor" in found.notes[-1] for found in (modelled, incident))
        return [modelled.value, *incident["auc"]]

    # At 50 the first case already has all of its risk set's hazard, and nothing underflows.
    assert values(outlier) == pytest.approx(values(50))


def test_an_auc_outside_its_range_has_a_note():
    options = {"horizon": 0.7, "estimator": "kaplan-meier"}
    found = [S.auc(*simulated(30, seed, effect=3, leaving=1), **options) for seed in range(40)]

    assert any(one.value > 1.001 for one in found)
    for one in found:
        assert any("outside 0 to 1" in note for note in one.notes) == (one.value > 1 + 1e-12)


def test_events_by_name():
    names = np.array(["alive", "relapse", "died"])[CAUSES]
    found = S.auc(TIME, names, CAUSE_SCORE, horizon=4.5, cause="Relapse", censored="alive")

    assert found.value == 5 / 8
    with pytest.raises(rv.InputError, match="Name the value that does with censored="):
        S.auc(TIME, names, CAUSE_SCORE, horizon=4.5, cause="relapse")


def test_a_perfect_score_has_a_wide_interval():
    perfect = [6, 5, 4, 3, 2, 1]
    for found in (
        S.auc(TIME, EVENT, perfect, horizon=3.5, sample_weight=[0.1, 0.7, 0.3, 1, 2, 0.9]),
        S.auc(TIME, EVENT, perfect, horizon=3.5, method="bootstrap", rng=1),
        S.concordance(TIME, EVENT, perfect, estimator="uno"),
    ):
        assert (found.value, found.high) == (1, 1)
        assert found.low < 0.6


def test_a_score_that_runs_the_other_way_is_not_flipped():
    found = S.concordance(TIME, EVENT, np.negative(SCORE))

    assert found.value == pytest.approx(1 / 3)
    assert "direction='lower'" in found.notes[0]


@pytest.mark.parametrize("statistic", ["auc", "concordance"])
@pytest.mark.parametrize("method", ["auto", "wald", "bootstrap"])
def test_a_score_does_not_differ_from_its_double(statistic, method):
    double = np.multiply(SCORE, 2)
    test = S.compare_paired(TIME, EVENT, SCORE, double, statistic, horizon=3.5, method=method)

    assert (test.estimate.value, test.pvalue) == (0, 1)


def test_estimators_without_a_formula_say_how_to_get_an_interval():
    data, options = simulated(100), {"horizon": 1, "estimator": "chambless-diao"}
    plain = S.auc(*data, **options)
    drawn = S.auc(*data, **options, method="bootstrap", n_resamples=200, rng=1)

    assert np.isnan(numbers(plain)[1:]).all()
    assert "method='bootstrap'" in plain.notes[0]
    assert drawn.low < drawn.value < drawn.high
    assert drawn.value == pytest.approx(plain.value)


def test_a_curve_with_no_cases_still_gives_the_risk():
    curve = S.roc(TIME, [0] * 6, SCORE, horizon=3.5)

    assert (curve.observed_risk().value, curve.observed_risk().low) == (0, 0)
    assert curve.observed_risk().high > 0.4
    with pytest.raises(rv.InputError, match="no cases"):
        curve.auc()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"time": [1, -2, 3, 4, 5, 6]}, "time has -2 at position 1"),
        ({"time": [1, 2, 3, 4, 5, np.inf]}, "time has inf at position 5"),
        ({"time": [1, 2, 3]}, "event has 6 rows and time has 3"),
        ({"time": ["2020-01-01"] * 6}, "not a length of time.*start="),
        ({"time": [], "event": [], "y_score": []}, "no rows"),
        ({"time": None}, "either time=..., or both start=... and end=..."),
        ({"start": TIME, "end": TIME}, "either time="),
        ({"event": CAUSES}, "holds 0, 1 and 2.*cause=1"),
        ({"event": [2, 0, 2, 0, 2, 0]}, "cause=2"),
        ({"event": [2, 1, 2, 1, 2, 1]}, "as in R, use pos_label=2"),
        ({"event": [2, 1, 2, 1, 2, 1], "cause": 2}, "add censored=1"),
        ({"event": [1, 0, 1, -9, 2, 0], "cause": 1}, "If -9 means unknown"),
        ({"event": [1, 0, 1, -9, 2, 0]}, "such as cause=1"),
        ({"event": [1] * 6, "horizon": 6}, "no controls"),
        ({"cause": 3}, "None is cause=3"),
        ({"cause": 0}, "marks censoring"),
        ({"cause": 1, "pos_label": 1}, "not both"),
        ({"censored": 0}, "goes with cause"),
        ({"controls": "some"}, "not known here"),
        ({"date_order": "day-first"}, "goes with start"),
        ({"horizon": -1}, "not a time"),
        ({"horizon": np.nan}, "not a time"),
        ({"horizon": "3"}, "not a time"),
        ({"horizon": None}, "not a time"),
        ({"horizon": []}, "list of 1 to"),
        ({"horizon": [[1, 2]]}, "not a time"),
        ({"censoring_strata": list("aabbbb")}, "in one censoring stratum, at 2"),
        ({"censoring_strata": list("abbbbb"), "estimator": "kaplan-meier"}, "not supported here"),
        ({"event": CAUSES, "cause": 1, "estimator": "kaplan-meier"}, "competing events"),
        ({"y_score": [6, 5, 4, 3, 2, 1], "estimator": "chambless-diao"}, "no finite coefficient"),
        ({"y_score": [np.inf, 1, 3, 4, 2, 5], "estimator": "chambless-diao"}, "must be finite"),
        ({"estimator": "chambless-diao", "method": "wald"}, "no formula"),
        ({"span": 0.1}, "only to estimator='nearest-neighbour'"),
        ({"rng": 1}, "no use for rng"),
        ({"sample_weight": [1, 1, 1, -1, 1, 1]}, "has -1"),
        ({"count": [2**31] * 6, "method": "bootstrap"}, "can be resampled"),
    ],
)
def test_refused(changes, message):
    arguments = {"time": TIME, "event": EVENT, "y_score": SCORE, "horizon": 3.5}
    with pytest.raises(rv.InputError, match=message):
        S.auc(**arguments | changes)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: S.concordance(TIME, [0] * 6, SCORE), "no events"),
        (lambda: S.count_pairs(TIME, EVENT, SCORE, censoring_strata=EVENT), "not supported"),
        (
            lambda: S.concordance(TIME, EVENT, SCORE, estimator="uno", censoring_strata=EVENT),
            "not supported",
        ),
        (lambda: S.incident_auc(TIME, CAUSES, SCORE, cause=1), "Use the 'ipcw' AUC"),
        (lambda: S.incident_auc(TIME, EVENT, TIME), "no finite coefficient.*Use the 'ipcw' AUC"),
        (lambda: S.concordance([1, 1], [1, 1], [1, 2]), "Nobody outlasts"),
        (lambda: S.concordance(TIME, EVENT, SCORE, horizon=9), "past the last follow-up"),
        (lambda: S.brier(TIME, EVENT, SCORE, horizon=3), "percentages"),
        (lambda: S.brier(TIME, EVENT, [0.5] * 6, horizon=3, direction="lower"), "not apply"),
        (lambda: S.calibration(TIME, EVENT, [0.5] * 6, horizon=3, bins=[0.5, 0.2]), "rising"),
        (lambda: S.compare_paired(TIME, EVENT, SCORE, TIME), "Give horizon="),
        (lambda: S.compare_paired(TIME, EVENT, SCORE, TIME, "ppv", horizon=3), "needs a cut-off"),
        (lambda: S.compare_paired(TIME, EVENT, SCORE, TIME, horizon=3, threshold=1), "neither"),
        (lambda: S.auc(*simulated(40_000), horizon=1, estimator="kaplan-meier"), "Round the score"),
    ],
)
def test_refused_elsewhere(call, message):
    with pytest.raises(rv.InputError, match=message):
        call()


def test_censoring_strata_are_spelt_as_groups_are():
    def area(*sites):
        time, event = np.arange(1, 61), np.arange(60) % 4 // 2
        return S.auc(time, event, time % 7, horizon=40, censoring_strata=sites * 20).value

    assert area("Bern", "bern ", "Oslo") == area(1, 1, 2) != area(1, 2, 3)


def test_a_ratio_to_the_tiniest_risk_is_infinite():
    found = S.calibration(TIME, EVENT, [5e-324] * 6, horizon=3.5)
    assert found.bins["ratio"].tolist() == [np.inf]


def test_an_estimator_without_a_formula_expands_its_percentiles_for_few_events():
    rng = np.random.default_rng(0)
    time, score, event = rng.random(60), rng.normal(size=60), np.arange(60) < 8
    how = {"horizon": 0.9, "estimator": "chambless-diao", "n_resamples": 999, "rng": 1}
    default, plain = (
        S.auc(time, event, score, method=it, **how) for it in ("bootstrap", "bootstrap-percentile")
    )
    assert default.method.endswith("expanded percentile bootstrap")
    assert default.low < plain.low < plain.high < default.high
