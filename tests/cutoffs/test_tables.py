import pickle
from itertools import pairwise
from math import inf

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import precision_recall_curve

import rocval as rv
from tests import naive
from tests.naive import cutoffs
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated, studies

prevalences = st.sampled_from([None, 0.1])


def interval(table, name, row):
    return tuple(table[name + suffix][row] for suffix in ("", "_low", "_high"))


@given(studies(), prevalences)
def test_bins_match_the_definitions(study, prevalence):
    curve, people = study.curve(), study.people()
    assume(len(curve.scores) > 1)
    edges = curve.scores[1::2]
    found = curve.bins(edges[::-1], prevalence=prevalence)
    assert found.folds == tuple(curve.at(edge)._restated(prevalence) for edge in edges)
    for row, ends in enumerate(pairwise([-inf, *map(study.risk, edges), None])):
        cells = cutoffs.bin_table(people, *ends)
        expected = [naive.indicator(name, cells, prevalence) for name in ("ppv", "lr_positive")]
        columns = [found.table[name][row] for name in ("cases", "controls", "rate", "lr")]
        assert columns == close([cells["tp"], cells["fp"], *expected])
    base_rate = prevalence or naive.indicator("base_rate", cells)
    assert found.table["share"] @ found.table["rate"] == close(base_rate)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_a_bins_intervals_are_those_of_being_in_it(design):
    study = simulated(120, design)
    found = study.curve().bins([0, 1], confidence_level=0.9).table
    inside = rv.roc(study.y, (study.a >= 0) & (study.a < 1), **study.options).at(1)
    for column, name in ("rate", "ppv"), ("lr", "lr_positive"):
        expected = inside.estimate(name, confidence_level=0.9)
        assert interval(found, column, 1) == close((expected.value, *limits(expected)))


def test_a_middle_bin_folds_either_way():
    levels = ["Low", "Moderate", "High"]
    curve = rv.Curve.from_counts([5, 10, 25], [45, 30, 25], levels)
    found = curve.bins()
    assert list(found.table["bin"]) == levels
    assert found.fold("high") == rv.ConfusionTable(tp=35, fn=5, fp=55, tn=45)
    assert found.fold("low") == rv.ConfusionTable(tp=25, fn=15, fp=25, tn=75)
    assert curve.bins(["High", "Moderate"]).folds == found.folds
    assert pickle.loads(pickle.dumps(found)) == found
    assert found.to_dict()["folds"][1]["threshold"] == "High"
    assert "Middle as low risk: ConfusionTable(tp=25" in repr(found)


def test_bins_are_named_in_the_users_direction_and_may_be_empty():
    found = rv.roc(Y, np.subtract(7, S), direction="lower").bins([2, 4.5, 4.2])
    assert list(found.table["bin"]) == ["> 4.5", "4.5 to > 4.2", "4.2 to > 2", "<= 2"]
    assert list(found.table["rate"]) == close([0, np.nan, 0.5, 1])
    assert noted(found, "holds nobody")


def test_precision_and_recall_match_scikit_learn():
    study = simulated(300, ["sample_weight"])
    found = study.curve().precision_recall()
    precision, recall, thresholds = precision_recall_curve(study.y, study.a, **study.design)
    assert (found["threshold"] == thresholds).all()
    assert (found["precision"], found["recall"]) == (close(precision[:-1]), close(recall[:-1]))


@given(studies(), prevalences)
def test_the_predictive_roc_has_both_values_at_each_cutoff(study, prevalence):
    curve = study.curve()
    found = curve.predictive_roc(prevalence=prevalence)
    tables = [naive.cells(study.people(), study.risk(cut)) for cut in curve.scores[1:]]
    for name in ("ppv", "npv"):
        assert list(found[name]) == close([naive.indicator(name, t, prevalence) for t in tables])


@given(studies(["count", "cluster"]), prevalences, st.sampled_from([0.1, 0.3, 0.5, 0.99]))
def test_those_past_a_percentile_are_positive(study, prevalence, percentile):
    curve, (cases, controls) = study.curve(), naive.classes(study.people())
    base_rate = prevalence or len(cases) / curve.n

    def share(holds):
        rates = [np.mean([holds(p.score) for p in group]) for group in (cases, controls)]
        return np.dot(rates, [base_rate, 1 - base_rate])

    def is_past(threshold):
        return share(lambda score: score <= study.risk(threshold)) > percentile + 1e-9

    threshold = next(filter(is_past, curve.scores))
    found = curve.by_percentile(percentile, prevalence=prevalence)
    assert found["threshold"][0] == threshold
    assert found["share_below"][0] == close(share(lambda score: score < study.risk(threshold)))
    for name in ("ppv", "npv"):
        expected = curve.at(threshold).estimate(name, prevalence=prevalence)
        assert interval(found, name, 0) == close((expected.value, *limits(expected)))


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_isotonic_predictiveness_matches_scikit_learn(prevalence):
    study = simulated(3000, ["sample_weight"], decimals=3)
    found, weights = study.curve().predictiveness(None, prevalence=prevalence), study.sample_weight
    if prevalence:
        scales = np.array([1 - prevalence, prevalence]) / np.bincount(study.y, weights)
        weights = weights * scales[study.y]
    fitted = IsotonicRegression().fit(study.a, study.y, weights).predict(study.a)
    steps = np.searchsorted(found["threshold"], study.a, side="right") - 1
    assert found["rate"][steps] == close(fitted)
    widths = found["percentile_to"] - found["percentile_from"]
    assert widths == close(np.bincount(steps, weights) / weights.sum())


def test_predictiveness_in_groups_keeps_ties_together():
    even = simulated(200, decimals=9).curve()
    found = even.predictiveness()
    assert list(found["n"]) == [20] * 10
    assert interval(found, "rate", 3) == interval(
        even.bins(found["threshold"][1:]).table, "rate", 3
    )
    tied = rv.Curve.from_counts([10, 20], [60, 10]).predictiveness()
    assert (list(tied["percentile_to"]), list(tied["n"])) == ([0.7, 1], [70, 30])
    assert noted(tied, "leaves 2 of 10 bins")
    assert list(rv.roc(Y, [1] * 6).predictiveness()["rate"]) == [0.5]


def test_base_rates_where_nobody_is_positive():
    found = rv.roc(Y, S).across_base_rates(7)
    assert np.isnan(found["ppv"]).all()
    assert found["npv"] == close(1 - found["base_rate"])
    assert noted(found, "nobody is rated high risk")
    assert not noted(found, "Restated")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda curve: curve.bins([]), "1 to 199 cut-offs"),
        (lambda curve: curve.bins(range(10**12)), "1 to 199 cut-offs"),
        (lambda curve: curve.bins([3, 3.0]), "given twice"),
        (lambda curve: curve.bins([3, None]), "Give a number"),
        (lambda curve: curve.bins([3, 5]).fold("moderate"), "Choose from"),
        (lambda _: simulated(500, decimals=9).curve().bins(), "Give the cut-offs"),
        (lambda curve: curve.by_percentile([10, 50]), "0.1 for 10%"),
        (lambda curve: curve.across_base_rates(3, [0.1, None]), "shares above 0"),
        (lambda curve: curve.across_base_rates(3, method="wilson"), "does not apply"),
        (lambda curve: curve.predictiveness(1), "whole number"),
        (lambda curve: curve.predictiveness(None, confidence_level=0.9), "no limits"),
        (lambda _: rv.roc([0, 0], [1, 2]).predictive_roc(), "needs both"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(rv.InputError, match=words):
        call(rv.roc(Y, S))


def test_a_heavy_person_at_a_percentile_counts_on_either_side():
    outcome, weights = np.arange(20) > 16, np.where(np.arange(20) == 16, 5, 1)
    curve = rv.roc(outcome, np.arange(20), sample_weight=weights)

    found = curve.by_percentile([0.8])

    assert found["threshold"][0] == 16
    with_them, without = curve.at(16).ppv(), curve.at(17).ppv()
    lowest = min(with_them.low, without.low)
    assert interval(found, "ppv", 0) == (with_them.value, lowest, without.high)
    assert with_them.high < without.high
