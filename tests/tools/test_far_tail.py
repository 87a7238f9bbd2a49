"""Small p-values of a difference, which corrections for many tests go by."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

import rocval as rv

LEVELS = [0.01, 0.001, 0.0001]


def outcomes(cases, controls):
    """Every sample of a yes/no marker, by its true and its false positives."""
    return [
        rv.Curve.from_counts([cases - tp, tp], [controls - fp, fp], [0, 1])
        for tp, fp in product(range(cases + 1), range(controls + 1))
    ]


def chances(cases, controls, tpr, fpr):
    of_classes = (binom.pmf(range(n + 1), n, rate) for n, rate in [(cases, tpr), (controls, fpr)])
    return np.outer(*of_classes).ravel()


@pytest.mark.parametrize(
    ("statistic", "sizes"),
    [
        ("youden", [(3, 3), (3, 3)]),
        ("youden", [(4, 4), (10, 10)]),
        ("auc", [(3, 3), (3, 3)]),
        ("sensitivity", [(5, 1), (100, 1)]),
    ],
)
def test_the_exact_size_keeps_to_small_levels(statistic, sizes):
    threshold = None if statistic == "auc" else 1
    first, second = (outcomes(*size) for size in sizes)

    pvalues = np.array(
        [
            [rv.compare_independent(a, b, statistic, threshold=threshold).pvalue for b in second]
            for a in first
        ]
    )

    assert pvalues.min() > 0
    for level, *rates in product(LEVELS, [0.5, 0.7, 0.92], [0.1, 0.5]):
        of_first, of_second = (chances(*size, *rates) for size in sizes)
        assert of_first @ (pvalues < level) @ of_second <= level


@pytest.mark.parametrize("level", [0.05, *LEVELS])
@pytest.mark.parametrize("statistic", ["auc", "youden", "lr_positive"])
def test_the_interval_reaches_zero_at_the_confidence_that_p_gives(statistic, level):
    rng, y = np.random.default_rng(0), np.arange(40) < 12
    asked = {"threshold": None if statistic == "auc" else 0.5, "confidence_level": 1 - level}

    scores = (rng.normal(size=(2, 40)) + np.outer([2, -0.5], y) for _ in range(40))
    tests = [rv.compare_paired(y, a, b, statistic, **asked) for a, b in scores]

    assert [it.pvalue < level for it in tests] == [it.estimate.low > 0 for it in tests]
