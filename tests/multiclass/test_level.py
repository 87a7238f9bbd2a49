"""Designs outside the coverage study in which an interval is easily too narrow."""

import numpy as np
import pytest
from scipy.special import ndtr

import rocval as rv


def test_ordered_classes_keep_their_level_when_few_of_a_wide_class_lie_between_the_others():
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [12, 8, 25])
    means, sds = np.array([0, 1.5, 3]), np.array([0.5, 6, 0.5])
    truth = (2 * ndtr(1.5 / np.hypot(0.5, 6)) + ndtr(3 / np.hypot(0.5, 0.5))) / 3
    studies = rng.normal(means[y], sds[y], (400, len(y)))
    found = [rv.multiclass.pairwise(y, score, [0, 1, 2]) for score in studies]
    assert np.mean([it.low <= truth <= it.high for it in found]) >= 0.925


@pytest.mark.parametrize("k", [2, 3, 5])
def test_one_pair_out_of_order_leaves_the_mean_of_ordered_classes_far_from_chance(k):
    y, score = np.arange(k).repeat(30), np.arange(30.0 * k)
    score[29] += 1.5
    assert 0.85 < rv.multiclass.pairwise(y, score, range(k)).low < 0.99
    assert 0.01 < rv.multiclass.pairwise(y, -score, range(k)).high < 0.15


def test_two_ordered_classes_that_do_not_overlap_have_the_limit_of_their_auc():
    y, score = np.repeat([0, 1], 10), np.arange(20)
    found = rv.multiclass.pairwise(y, score, [0, 1])
    assert found.low == pytest.approx(rv.roc(y, score).auc().low)


def test_the_volume_allows_for_a_heavy_stratum_that_the_smallest_class_lacks():
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [200, 40, 16])
    cuts, covered = np.array([1.38, 2.22]), []
    shares = np.diff(ndtr(cuts - 0.8 * np.arange(3)[:, None]), prepend=0, append=1)
    cells = np.indices((3, 3)).reshape(2, -1)
    true = rv.multiclass.roc(*cells, [0, 1, 2], sample_weight=shares.ravel()).vus().value
    for _ in range(400):
        rating = np.digitize(rng.normal(0.8 * y), cuts)
        weight = np.where(rating == 0, 4, 1)
        kept = rng.random(len(y)) * weight < 1
        found = rv.multiclass.roc(
            y[kept], rating[kept], [0, 1, 2], sample_weight=weight[kept]
        ).vus()
        covered.append(found.low <= true <= found.high)
    assert np.mean(covered) >= 0.925
