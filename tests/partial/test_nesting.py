"""A paired difference's interval holds those of every lower confidence."""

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
