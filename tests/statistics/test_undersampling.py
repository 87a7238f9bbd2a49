"""Samples that took one in ten of the high scorers, and by chance none of those cases."""

import numpy as np
import pytest
from scipy.special import expit, ndtri

import rocval as rv


def normal(n):
    return ndtri((np.arange(n) + 0.5) / n)


def sample(weight, n_controls=340, heavy_cases=0):
    """Only the highest control was drawn from the stratum, unless there are ``heavy_cases``."""
    scores = np.r_[0.8 * normal(n_controls), 0.4 + 0.5 * normal(25), 3.0, [3.5] * heavy_cases]
    y = np.repeat([0, 1, 0, 1], [n_controls, 25, 1, heavy_cases])
    return y, scores, np.where(np.arange(len(y)) >= n_controls + 25, weight, 1.0)


def curve(*how, **more):
    y, scores, weights = sample(*how, **more)
    return rv.roc(y, scores, sample_weight=weights)


def test_one_heavy_control_shows_that_high_cases_may_be_lacking():
    lacking, even, whole = curve(10), curve(1), curve(10, heavy_cases=1)

    assert lacking.auc().high > whole.auc().value + 0.05
    assert even.averages().average_ppv.high < whole.averages().average_ppv.value
    assert lacking.averages().average_ppv.high > whole.averages().average_ppv.value
    for name in ("sensitivity", "ppv", "phi", "kappa"):
        found, plain = (getattr(it.at(1), name)() for it in (lacking, even))
        assert found.high > plain.high + 0.05


def test_calibration_reaches_for_them_too():
    lacking, whole = (
        rv.calibration(y, expit(scores - 2.7), sample_weight=weights)
        for y, scores, weights in (sample(10), sample(10, heavy_cases=1))
    )

    for name in ("discrimination_slope", "brier_skill", "slope"):
        assert getattr(lacking, name).high > getattr(whole, name).value


def test_a_stray_weight_among_very_many_controls_changes_little():
    stray, even = (curve(weight, n_controls=1_000_000) for weight in (10, 1))

    assert abs(stray.auc().high - even.auc().high) < 0.002
    assert abs(stray.at(1).sensitivity().high - even.at(1).sensitivity().high) < 0.002


def test_one_heavy_case_who_was_missed_shows_that_heavy_hits_may_be_lacking():
    y, scores, weights = sample(1, heavy_cases=1)
    weights[-1], scores[-1] = 8, -1
    missed = rv.roc(y, scores, sample_weight=weights).at(0.6).sensitivity()
    # Two heavy people who were both hit would be no surprise in a stratum that one person shows.
    hits, misses = (scores[y == 1] >= 0.6).sum(), (scores[y == 1] < 0.6).sum() - 1

    assert missed.value == pytest.approx(hits / (hits + misses + 8))
    assert missed.high > (hits + 16) / (hits + misses + 24)


def test_a_heavy_person_is_seen_among_ties_and_in_saved_parts(tmp_path):
    y, scores, weights = sample(10)
    expected = curve(10).at(1).sensitivity()
    tied = [rv.roc(y[i::2], scores[i::2] >= 1, sample_weight=weights[i::2]) for i in (0, 1)]
    tied[1].save(tmp_path / "site.rocval")

    for table in (
        curve(10).binned([1]).at(1),
        (tied[0] + rv.Curve.load(tmp_path / "site.rocval")).at(1),
    ):
        found = table.sensitivity()
        assert (found.low, found.high) == pytest.approx((expected.low, expected.high))


def test_a_horizon_without_censoring_sees_them_alike():
    y, scores, weights = sample(10)
    plain = rv.roc(y, scores.round(), sample_weight=weights)
    timed = rv.survival.roc(5 - 4 * y, y, scores.round(), horizon=2, sample_weight=weights)

    for of in (lambda it: it.auc(), lambda it: it.at(1).sensitivity()):
        assert (of(timed).low, of(timed).high) == pytest.approx((of(plain).low, of(plain).high))


def test_censoring_does_not_pass_for_a_stratum():
    rng = np.random.default_rng(84)
    x = rng.normal(size=100)
    ends = rng.exponential(np.exp(-x)), rng.exponential(0.7, 100)
    plain, weighted = (
        rv.survival.roc(np.minimum(*ends), np.less(*ends), x, horizon=1, sample_weight=w)
        .at(0)
        .ppv()
        for w in (None, np.ones(100))
    )

    assert (weighted.low, weighted.high) == pytest.approx((plain.low, plain.high))


def test_an_average_allows_for_a_stray_case_however_the_controls_weights_round():
    y, scores, weights = sample(1, heavy_cases=1)
    weights[-1], scores[-1] = 10, -1
    even, jittered = (
        rv.roc(y, scores, sample_weight=weights + size * np.sin(np.arange(len(y)))).averages()
        for size in (0, 1e-4)
    )

    assert jittered.average_ppv.high == pytest.approx(even.average_ppv.high, abs=1e-3)


def test_the_discrimination_slope_where_high_risks_are_thinned_by_degrees():
    risk = expit(1.2 * normal(20_000) - 2.2)
    truth = np.average(risk, weights=risk) - np.average(risk, weights=1 - risk)
    rng, short = np.random.default_rng(0), []
    for _ in range(2000):
        x = rng.normal(size=800)
        risk, chance = expit(1.2 * x - 2.2), expit(0.5 - 1.2 * x)
        y, kept = rng.random(800) < risk, rng.random(800) < chance
        found = rv.calibration(y[kept], risk[kept], sample_weight=1 / chance[kept])
        short.append(found.discrimination_slope.high < truth)

    assert np.mean(short) < 0.06
