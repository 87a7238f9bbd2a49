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
