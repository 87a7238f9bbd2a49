"""A yes/no marker that few people have, or few lack: every estimate hangs on a small count."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

import rocval as rv


def tables(size, chances):
    """Each likely number of positive cases and controls, and its chance."""
    likely = [
        [(count, mass) for count in range(n + 1) if (mass := binom.pmf(count, n, chance)) > 1e-4]
        for n, chance in zip(size, chances, strict=True)
    ]
    return [((a, b), p * q) for (a, p), (b, q) in product(*likely)]


def marked(size, positive):
    return rv.Curve.from_counts(*([n - it, it] for n, it in zip(size, positive, strict=True)))


def exact_coverage(ask, size, chances):
    everyone = np.multiply(size, 100)
    truth, held = ask(marked(everyone, np.round(everyone * chances))).value, 0
    for positive, chance in tables(size, chances):
        found = ask(marked(size, positive))
        held += chance * (found.low <= truth <= found.high)
    return held


@pytest.mark.parametrize("size", [(25, 25), (30, 300), (100, 1000)])
@pytest.mark.parametrize("chances", [(0.05, 0.02), (0.15, 0.05), (0.97, 0.5)])
def test_the_area_keeps_its_level(size, chances):
    assert exact_coverage(rv.Curve.auc, size, chances) >= 0.935


def test_a_marker_that_is_not_rare_gets_no_allowance():
    default, published = (marked((25, 25), (20, 8)).auc(method=it) for it in ("auto", "logit"))
    assert (default.low, default.high) == (published.low, published.high)


@pytest.mark.parametrize("skill", ["ppv_skill", "npv_skill"])
@pytest.mark.parametrize(("size", "chances"), [((5, 45), (0.2, 0.05)), ((45, 5), (0.95, 0.8))])
def test_the_skills_keep_theirs(skill, size, chances):
    assert exact_coverage(lambda curve: getattr(curve.averages(), skill), size, chances) >= 0.925


def test_a_crowd_at_zero_counts_though_the_other_scores_all_differ():
    y, score = np.repeat([1, 0], [30, 300]), np.zeros(330)
    score[[0, *range(30, 45)]] = np.arange(1, 17)
    default, published = (rv.roc(y, score).auc(method=method) for method in ("auto", "logit"))
    assert default.method.endswith("widened for ties")
    assert default.high - default.value > 1.5 * (published.high - published.value)


def test_a_horizon_without_censoring_and_the_bootstrap_give_the_same_limits():
    y, score = np.repeat([1, 0], [30, 300]), np.repeat([1, 0, 1, 0], [1, 29, 15, 285])
    plain = rv.roc(y, score).auc()
    timed = rv.survival.roc(2 - 1.5 * y, y, score, horizon=1).auc()
    for other in (timed, rv.bootstrap(rv.roc(y, score), "auc", rng=1)):
        assert (other.low, other.high) == pytest.approx((plain.low, plain.high))


@pytest.mark.parametrize("skill", ["ppv_skill", "npv_skill"])
def test_added_people_do_not_shorten_the_upper_margin_of_a_marker_that_is_seldom_wrong(skill):
    assert exact_coverage(lambda it: getattr(it.averages(), skill), (20, 20), (0.98, 0.02)) >= 0.94


@pytest.mark.parametrize(
    ("cases", "controls"), [([0, 100], [999, 1]), ([0, 0, 1, 20, 79], [700, 250, 49, 1, 0])]
)
def test_a_nearly_perfect_short_scale_is_known_to_be_good(cases, controls):
    assert rv.Curve.from_counts(cases, controls).auc().low > 0.96


@pytest.mark.parametrize("weight", [1e-9, 0.01, 0.1])
@pytest.mark.parametrize("outcome", [0, 1])
def test_one_light_person_who_is_misranked_leaves_a_good_score_good(outcome, weight):
    y, score = np.repeat([0, 1, outcome], [20, 20, 1]), np.repeat([0, 1, 1 - outcome], [20, 20, 1])
    weights = np.r_[np.ones(40), weight]
    assert rv.roc(y, score, sample_weight=weights).auc().low > 0.7
    assert rv.multiclass.pairwise(y, score, [0, 1], sample_weight=weights).low > 0.7


def test_what_one_class_weighs_against_the_other_changes_nothing():
    y, score = np.repeat([1, 0], [30, 300]), np.repeat([0, 1, 2] * 2, [3, 9, 18, 280, 15, 5])
    plain, heavy = (rv.roc(y, score, sample_weight=1 + extra * y).auc() for extra in (0, 99))
    assert (heavy.low, heavy.high) == pytest.approx((plain.low, plain.high))


def test_a_reader_who_says_yes_or_no_gets_the_same_limits():
    truth = np.repeat([1, 0], [30, 300])
    said = np.repeat([1, 0, 1, 0], [1, 29, 15, 285])
    study = {
        "reader": np.repeat(["A", "B"], 330),
        "case": np.tile(np.arange(330), 2),
        "truth": np.tile(truth, 2),
        "rating": np.r_[said, np.roll(said, 1)],
    }
    first, plain = rv.readers.analyze(study, covariance="delong").readers, rv.roc(truth, said).auc()
    assert (first["low"][0], first["high"][0]) == pytest.approx((plain.low, plain.high))


def test_a_reader_with_very_many_distinct_ratings_gets_them_too():
    truth = np.repeat([1, 0], [30, 400_000])
    said = np.r_[1e6, np.zeros(330_029), 1:70_001]
    rows = len(truth)
    study = {
        "reader": np.repeat([0, 1], rows),
        "case": np.tile(np.arange(rows), 2),
        "truth": np.tile(truth, 2),
        "rating": np.tile(said, 2),
    }
    first, plain = rv.readers.analyze(study, covariance="delong").readers, rv.roc(truth, said).auc()
    assert "ties" in plain.method
    assert (first["low"][0], first["high"][0]) == pytest.approx((plain.low, plain.high))


def test_ordered_classes_allow_for_a_small_one_that_is_all_in_one_tie():
    # If the classes are alike, the third's five people all have the top rating one time in six.
    count = [*[2, 8, 26, 57, 207] * 2, 0, 0, 0, 0, 5]
    y, score = np.indices((3, 5)).reshape(2, -1)
    assert rv.multiclass.pairwise(y, score, [0, 1, 2], count=count).low < 0.5
