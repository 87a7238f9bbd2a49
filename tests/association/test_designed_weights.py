"""Samples that were drawn by the outcome or by the score, with weights that undo that."""

import numpy as np
import pytest
from scipy.special import expit

import rocval as rv

EVERYONE = 60_000


def population(base_rate, effect, cuts, moved=0.1):
    """A short scale with its true risks, and a revision that rates a few people a step better."""
    rng = np.random.default_rng(1)
    y = (rng.random(EVERYONE) < base_rate).astype(int)
    score = np.searchsorted(cuts, effect * y + rng.normal(size=EVERYONE))
    revised = np.clip(score + (rng.random(EVERYONE) < moved) * (2 * y - 1), 0, len(cuts))
    risks = (np.bincount(score, y) + 0.5) / (np.bincount(score) + 1)
    return {"y": y, "score": score, "old": risks[score], "new": risks[revised]}


def coverage(ask, everyone, weights, people):
    rng, truth, held = np.random.default_rng(2), ask(everyone).value, []
    for rows in rng.choice(EVERYONE, (300, people), p=1 / weights / (1 / weights).sum()):
        sample = {name: column[rows] for name, column in everyone.items()}
        try:
            found = ask(sample, sample_weight=weights[rows])
        except rv.InputError:
            continue
        held.append(found.low <= truth <= found.high)
    return np.mean(held)


def correlation(it, **design):
    return rv.point_biserial(it["y"], it["score"], **design)


def test_r_allows_for_heavy_cases_whom_the_sample_lacks():
    everyone = population(0.02, 1, [0.5, 1.5])

    assert coverage(correlation, everyone, np.where(everyone["score"] > 1, 8.0, 1.0), 700) >= 0.925


def test_the_odds_ratios_test_agrees_with_its_widened_interval():
    y, score = [0, 0, 0, 0, 1, 1], [0, 1, 2, 3, 2, 3]
    given = {"count": [6, 30, 30, 10, 6, 9], "sample_weight": [8, 1, 1, 1, 1, 1]}

    pvalue = rv.odds_ratio(y, score, **given).test.pvalue
    found = rv.odds_ratio(y, score, **given, confidence_level=1 - pvalue).per_point

    assert found.low == pytest.approx(1)
    assert 1.05 * found.high / found.value < found.value / found.low


def test_r_allows_for_few_heavy_controls():
    everyone = population(0.3, 1.5, [1.5])

    assert coverage(correlation, everyone, np.where(everyone["y"], 1.0, 8.0), 88) >= 0.9


@pytest.mark.parametrize("index", ["nri", "continuous_nri", "idi"])
def test_the_controls_who_move_may_be_heavy_ones(index):
    everyone = population(0.1, 2.2, [1.6], moved=0.1)

    def ask(it, **design):
        found = rv.reclassification(it["y"], it["old"], it["new"], [0.1], **design)
        return getattr(found, index).controls

    assert coverage(ask, everyone, np.where(everyone["score"] > 0, 8.0, 1.0), 900) >= 0.925


def test_the_controls_idi_allows_for_far_moves_behind_many_small_ones():
    everyone = population(0.02, 3.2, [0, 0.7, 1.4, 2.1], moved=0.1)

    def ask(it, **design):
        return rv.reclassification(it["y"], it["old"], it["new"], **design).idi.controls

    assert coverage(ask, everyone, np.ones(EVERYONE), 500) >= 0.925


@pytest.mark.parametrize("is_separated", [False, True])
@pytest.mark.parametrize("by_outcome", [False, True])
def test_weights_by_outcome_or_rating_leave_strata_their_counts(by_outcome, is_separated):
    rng = np.random.default_rng(3)
    stratum, flag = rng.integers(12, size=200), rng.random(200) < 0.3
    y = (rng.random(200) < expit(2 * flag - 1)) & (flag | (not is_separated))
    weights = np.where(y if by_outcome else flag, 8.0, 1.0) * (1 + stratum)

    plain, weighted = (
        rv.compare_strata(y, flag, stratum, threshold=1, sample_weight=it) for it in (None, weights)
    )

    if is_separated:
        assert weighted.odds_ratio.low == pytest.approx(plain.odds_ratio.low)
    else:
        assert weighted.homogeneity.pvalue == pytest.approx(plain.homogeneity.pvalue)


@pytest.mark.parametrize("index", ["nri", "idi"])
@pytest.mark.parametrize(
    ("part", "base_rate", "effect", "cut", "heavy", "people"),
    [("cases", 0.1, 1.5, 0.45, 0, 220), ("controls", 0.02, 3.2, 2.7, 1, 2500)],
)
def test_a_class_may_lack_the_heavy_stratum_in_which_people_move(
    index, part, base_rate, effect, cut, heavy, people
):
    everyone = population(base_rate, effect, [cut])
    other = 0.8 * effect * everyone["y"] + np.random.default_rng(4).normal(size=EVERYONE) > cut
    everyone["new"] = np.unique(everyone["old"])[other.astype(int)]

    def ask(it, **design):
        found = rv.reclassification(it["y"], it["old"], it["new"], [base_rate], **design)
        return getattr(getattr(found, index), part)

    assert coverage(ask, everyone, np.where(everyone["score"] == heavy, 8.0, 1.0), people) >= 0.9


def test_the_idi_has_a_width_though_everybody_has_the_same_risks():
    found = rv.reclassification([1, 0], [0.1, 0.1], [0.1, 0.1], count=[10, 100]).idi

    assert found.cases.high == pytest.approx(3 / 10, rel=0.05)
    assert found.controls.low == pytest.approx(-3 / 100, rel=0.05)


@pytest.mark.parametrize("spread", [0, 1e-13, 0.01, 0.05])
def test_the_idi_covers_where_a_weak_model_gains_a_rare_marker(spread):
    rng, y, hits = np.random.default_rng(0), np.arange(300) < 30, 0
    for _ in range(300):
        is_marked = rng.random(300) < np.where(y, 0.05, 0.005)
        old = 0.1 + spread * rng.uniform(-1, 1, 300)
        found = rv.reclassification(y, old, old + 0.43 * is_marked).idi.total
        hits += found.low <= 0.43 * 0.045 <= found.high

    assert hits / 300 >= 0.925


@pytest.mark.parametrize("base_rate", [0.02, 0.3, 0.9])
def test_r_of_a_large_case_control_sample_is_not_widened(base_rate):
    y = np.arange(20_000) % 2
    score = y + np.random.default_rng(0).normal(size=len(y))

    found = rv.point_biserial(y, score, sample_weight=np.where(y, base_rate, 1 - base_rate))

    assert found.high - found.low == pytest.approx(2 * 1.96 * found.se, rel=0.04)


@pytest.mark.parametrize("weight", [1, 0.3, 7e8, [0.3, 0.1 + 0.2]])
@pytest.mark.parametrize("design", [{}, {"count": 1 + np.arange(60) % 3}], ids=["rows", "counts"])
def test_equal_weights_are_none(weight, design):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 60)).round(1)
    y = a + noise > 0.5

    def numbers(**given):
        moves = [
            rv.reclassification(y, expit(b), expit(a), [0.4], method=method, **given)
            for method in ("auto", "wald")
        ]
        tests = [
            rv.odds_ratio(y, a, **given).test,
            rv.odds_ratio(y, a, method="likelihood-ratio", **given).test,
            rv.added_value(y, a, [b], **given),
            rv.point_biserial(y, a, **given).test,
            rv.point_biserial(y, a, method="fisher", **given).test,
            rv.compare_correlations(y, a, b, **given),
            rv.compare_correlations(y, a, by=b > 0, method="fisher", **given),
        ]
        estimates = [test.estimate for test in tests]
        estimates += [index.total for it in moves for index in (it.nri, it.continuous_nri, it.idi)]
        found = [number for it in estimates for number in (it.value, it.se, it.low, it.high)]
        return found + [test.pvalue for test in tests]

    weighted = numbers(sample_weight=np.resize(weight, 60), **design)
    assert weighted == pytest.approx(numbers(**design))
