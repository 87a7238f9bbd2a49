"""Samples that verified all who score high and one in five of the rest, who are still the most."""

import numpy as np
import pytest

import rocval as rv

ASKS = {
    "auc": lambda curve: curve.auc(),
    "partial_auc": lambda curve: curve.partial_auc(specificity=(0.8, 1)),
    "sensitivity_at": lambda curve: curve.sensitivity_at(0.9),
}


def curve(counts, weights=(5, 1, 5, 1)):
    """The counts are of low and high controls, and of low and high cases."""
    return rv.roc([0, 0, 1, 1], [0, 1, 0, 1], count=counts, sample_weight=weights)


@pytest.mark.parametrize("ask", ASKS.values(), ids=ASKS)
def test_cases_who_are_all_light_may_lack_heavy_ones(ask):
    sampled, rng = np.array([930, 250, 2, 90]), np.random.default_rng(0)
    truth = ask(curve(sampled)).value
    found = [ask(curve(rng.poisson(sampled))) for _ in range(400)]

    assert np.mean([it.low <= truth <= it.high for it in found]) > 0.925


def test_a_factor_on_one_class_changes_nothing():
    found, scaled = (curve([930, 250, 0, 90], [5, 1, 5 * by, by]).auc() for by in (1, 7))

    assert scaled.low == pytest.approx(found.low)


def test_weights_near_zero_are_no_light_stratum():
    tiny, none = (curve([930, 50, 10, 90], [1, light, 1, 1]).auc() for light in (1e-9, 0))

    assert tiny.low == pytest.approx(none.low, abs=0.005)
