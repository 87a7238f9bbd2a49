"""A difference's interval holds those of every lower confidence."""

import numpy as np
import pytest

import rocval as rv

LEVELS = [0.1, 0.5, 0.7, 0.8, 0.9, 0.93, 0.95, 0.97, 0.99, 0.999]


@pytest.mark.parametrize("cluster", [None, np.arange(50) % 10], ids=["rows", "clusters"])
@pytest.mark.parametrize(
    ("statistic", "specificity"), [("sensitivity", 0.9), ("partial_auc", (0.5, 0.9))]
)
def test_parts_that_move_together_have_nested_intervals(statistic, specificity, cluster):
    rng, y = np.random.default_rng(0), np.arange(50) < 10
    options = {"statistic": statistic, "specificity": specificity, "cluster": cluster}
    for _ in range(30):
        first = rng.normal(1.5 * y)
        second = rng.normal(first, 0.15)

        found = [
            rv.compare_paired(y, first, second, confidence_level=level, **options).estimate
            for level in LEVELS
        ]

        assert np.diff([[-it.low, it.high] for it in found], axis=0).min() >= -1e-12


@pytest.mark.parametrize("within", [(0.9, 1), (0.4, 0.9), (0, 0.2)])
def test_areas_of_unequal_samples_have_nested_intervals(within):
    rng = np.random.default_rng(0)

    def curve():
        y = np.repeat([0, 1], rng.integers(3, 60, 2))
        score = rng.normal(1.5 * y, 1 + y).round(rng.choice([0, 3]))
        weights = {"sample_weight": rng.lognormal(0, 1, len(y))}
        return rv.roc(y, score, **rng.choice([{}, weights, {"cluster": np.arange(len(y)) % 7}]))

    for _ in range(50):
        asked = curve(), curve(), "partial_auc"

        found = [
            rv.compare_independent(*asked, sensitivity=within, confidence_level=level).estimate
            for level in LEVELS
        ]

        assert np.diff([[-it.low, it.high] for it in found], axis=0).min() >= -1e-12
