"""Designs outside the coverage study in which an interval is easily too narrow."""

import numpy as np
from scipy.special import ndtr

import rocval as rv


def test_ordered_classes_keep_their_level_when_few_of_a_wide_class_lie_between_the_others():
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [12, 8, 25])
    means, sds = np.array([0, 1.5, 3]), np.array([0.5, 6, 0.5])
    truth = (2 * ndtr(1.5 / np.hypot(0.5, 6)) + ndtr(3 / np.hypot(0.5, 0.5))) / 3
    studies = rng.normal(means[y], sds[y], (400, len(y)))
    found = [rv.multiclass.pairwise(y, score, [0, 1, 2]) for score in studies]
    assert np.mean([it.low <= truth <= it.high for it in found]) >= 0.925
