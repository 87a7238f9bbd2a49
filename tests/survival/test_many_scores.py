"""Beyond 131,072 distinct scores, those between two cases' are joined before pairs are counted."""

import numpy as np
import pytest

import rocval as rv
from tests.studies import close


@pytest.fixture(scope="module")
def cohort():
    rng, n = np.random.default_rng(0), 200_000
    time, event = rng.integers(1, 50, n), rng.random(n) < 0.002
    score = rng.integers(400_000, size=n) + 100_000 * event
    score[np.flatnonzero(event)[:4]] = score.min(), score.max(), 7, 7
    return time, event, score


def test_the_pairs_are_those_of_each_case_in_turn(cohort):
    time, event, score = cohort
    signs = np.zeros(3)
    for case in np.flatnonzero(event & (time <= 30)):
        is_later = (time > time[case]) | ((time == time[case]) & ~event)
        signs += np.bincount(np.sign(score[case] - score[is_later]) + 1, minlength=3)
    found = rv.survival.count_pairs(*cohort, horizon=30)

    assert [found.discordant, found.tied, found.concordant] == signs.tolist()
    assert found.tied > 0


@pytest.mark.parametrize("estimator", ["harrell", "uno"])
def test_the_error_is_that_of_a_scale_joined_beforehand(cohort, estimator):
    time, event, score = cohort
    of_cases = np.unique(score[event])
    joined = sum(np.searchsorted(of_cases, score, side) for side in ("left", "right"))
    fine, coarse = (
        rv.survival.concordance(time, event, it, estimator=estimator) for it in (score, joined)
    )

    assert (fine.value, fine.se) == (close(coarse.value), close(coarse.se))
