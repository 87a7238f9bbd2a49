"""Several scores or groups at once."""

import pickle
from itertools import combinations
from math import isnan

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rocval as rv
from tests.naive import tools as naive
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated

GROUPS = {name: simulated(60 + 20 * seed, seed=seed).curve() for seed, name in enumerate("nesw")}
EACH_DESIGN = pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)


def scores_of(study):
    noise = np.random.default_rng(3).normal(size=len(study.y)).round(1)
    return {"a": study.a, "b": study.b, "sum": study.a + study.b, "noisy": study.a + noise}


@EACH_DESIGN
@pytest.mark.parametrize(
    "options", [{}, {"method": "delong"}, {"statistic": "npv", "threshold": 1}]
)
def test_each_pair_is_the_paired_test(design, options):
    study = simulated(90, design)
    scores = scores_of(study)

    pairs = rv.compare_many(study.y, scores, **options, **study.options).pairs

    assert list(zip(pairs["first"], pairs["second"], strict=True)) == list(combinations(scores, 2))
    for row, (a, b) in enumerate(combinations(scores.values(), 2)):
        test = rv.compare_paired(study.y, a, b, **options, **study.options)
        found = [pairs[name][row] for name in ("difference", "low", "high", "pvalue")]
        assert found == close([test.estimate.value, *limits(test.estimate), test.pvalue])


def df_of_area(study):
    """Of the class that has the fewer, by Kish's number of its clusters or of its people."""
    count, weight = (
        np.ones(len(study.y)) if it is None else it for it in (study.count, study.sample_weight)
    )

    def of_class(rows):
        held = (count * weight)[rows]
        if study.cluster is not None:
            return held.sum() ** 2 / (np.bincount(study.cluster[rows], held) ** 2).sum() - 1
        size = held.sum() ** 2 / (held @ weight[rows])
        return np.inf if study.sample_weight is None else size / (1 - size / count[rows].sum())

    return min(of_class(study.y == 0), of_class(study.y == 1))


@EACH_DESIGN
def test_both_omnibus_tests_follow_from_the_covariance(design):
    study = simulated(90, design)
    scores = np.column_stack(list(scores_of(study).values()))
    covariance = rv.auc_covariance(study.y, scores, **study.options)
    contrasts = np.diff(np.eye(4), axis=0)

    default = rv.compare_many(study.y, scores, **study.options)
    delong = rv.compare_many(study.y, scores, method="delong", **study.options)

    gaps = contrasts @ delong.estimates["value"]
    wald = gaps @ np.linalg.solve(contrasts @ covariance @ contrasts.T, gaps)
    assert (delong.statistic, delong.df, delong.pvalue) == close((wald, 3, stats.chi2.sf(wald, 3)))
    narrow = rv.auc_intervals(study.y, scores, confidence_level=0.6826894921370859, **study.options)
    scale = (narrow["high"] - narrow["low"]) / narrow["se"]
    pairs = default.pairs
    implied_se = (pairs["high"] - pairs["low"]) / (2 * stats.t.ppf(0.975, df_of_area(study)))
    allowances = 1 - (pairs["se"] / implied_se) ** 2
    scaled = covariance * np.outer(scale, scale)
    expected = naive.mean_square(pairs["statistic"], scaled, allowances)
    assert (default.statistic, default.df) == close(expected)


def test_independent_curves_give_cochrans_q():
    areas = [curve.auc() for curve in GROUPS.values()]
    values, weights = np.array([[area.value, area.se**-2] for area in areas]).T

    found = rv.compare_many(GROUPS, method="delong")

    assert found.statistic == close(weights @ (values - np.average(values, weights=weights)) ** 2)
    assert list(found.estimates["low"]) == [area.low for area in areas]


def test_two_are_tested_as_a_pair_is():
    a, b = GROUPS["n"], GROUPS["e"]

    found = rv.compare_many([a, b], statistic="dor", threshold=[0.5, 1])

    pair = rv.compare_independent(a, b, "dor", threshold=[0.5, 1])
    assert (found.pvalue, found.df, *found.pairs["adjusted_pvalue"]) == close(
        (pair.pvalue, 1, pair.pvalue)
    )


def test_the_corrections():
    curves = [rv.Curve.from_counts([50 - hits, hits], [70, 30]) for hits in (20, 28, 36, 37, 45)]
    raw = rv.compare_many(curves, method="delong").pairs["pvalue"]
    holm = [max((raw >= q).sum() * q for q in raw[raw <= p]) for p in raw]
    expected = {
        "none": raw,
        "bonferroni": np.minimum(10 * raw, 1),
        "holm": np.minimum(holm, 1),
        "benjamini-hochberg": stats.false_discovery_control(raw),
    }

    for name, adjusted in expected.items():
        found = rv.compare_many(curves, method="delong", correction=name)
        assert found.pairs["adjusted_pvalue"] == close(adjusted)


@pytest.mark.parametrize("method", ["auto", "delong"])
def test_a_group_with_one_class_is_left_out_with_the_reason(method):
    odd = {"only cases": rv.roc([1, 1], [1, 2]), "nobody": rv.roc([], [])}

    found, without = (rv.compare_many(groups, method=method) for groups in (odd | GROUPS, GROUPS))

    assert (found.statistic, found.df) == close((without.statistic, without.df))
    assert found.pairs["adjusted_pvalue"][9:] == close(without.pairs["adjusted_pvalue"])
    assert noted(found, "9 of the 15 pairs")
    assert "needs both cases and controls" in found.estimates["notes"][0]
    assert isnan(rv.compare_many(odd, method=method).pvalue)


@pytest.mark.parametrize("method", ["auto", "delong"])
def test_a_score_given_twice_adds_no_degree_of_freedom(method):
    study = simulated(60)

    twice = rv.compare_many(study.y, {1: study.a, 2: 2 * study.a, 3: study.b}, method=method)
    same = rv.compare_many(study.y, {1: study.a, 2: 2 * study.a}, method=method)

    assert (twice.df, twice.pvalue) == close((1, study.compare(method=method).pvalue))
    assert same.pvalue == 1


def test_more_scores_than_people_defeat_only_the_wald_test():
    scores = np.random.default_rng(0).normal(size=(6, 12))

    assert 0 < rv.compare_many(Y, scores).pvalue <= 1
    assert noted(rv.compare_many(Y, scores, method="delong"), "singular")


def test_the_defaults_hold_their_level_with_ten_cases_and_eight_scores():
    rng, y = np.random.default_rng(2), np.arange(110) < 10

    found = [rv.compare_many(y, rng.normal(size=(110, 8)) + 0.36 * y[:, None]) for _ in range(600)]

    assert np.mean([each.pvalue < 0.05 for each in found]) <= 0.065
    assert np.mean([each.pairs["adjusted_pvalue"].min() < 0.05 for each in found]) <= 0.065


def test_the_result_is_a_value():
    frame = pd.DataFrame({"y": [*Y, 1], "a": [*S, None], "b": [4, 2, 5, 3, 1, 6, 2]})

    found = rv.compare_many("y", ["a", "b"], data=frame, nan_policy="omit")

    assert pickle.loads(pickle.dumps(found)) == found
    assert found.to_dict()["estimates"]["name"] == ["a", "b"]
    assert "Left out for missing values: 1 row" in repr(found)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Y,), {}, "list or a dict of Curves"),
        ((Y, S), {}, "two scores or more"),
        (([GROUPS["n"]],), {}, "at least two"),
        (([GROUPS["n"]] * 1001,), {}, "from 2 to 1000"),
        ((GROUPS,), {"cluster": Y}, "counted already"),
        ((GROUPS,), {"method": "bootstrap"}, "only two at a time. Choose from 'auto', 'delong'."),
        ((GROUPS,), {"correction": "tukey"}, "Choose from 'holm'"),
        ((GROUPS,), {"statistic": "ppv", "threshold": [1, 2]}, "all 4 scores"),
    ],
)
def test_what_cannot_be_compared_is_an_error(arguments, options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.compare_many(*arguments, **options)


@pytest.mark.parametrize("curves", [GROUPS, list(GROUPS.values())], ids=["dict", "list"])
def test_the_statistic_may_follow_the_curves(curves):
    named = rv.compare_many(curves, statistic="ppv", threshold=0)
    assert rv.compare_many(curves, "ppv", threshold=0) == named
    with pytest.raises(rv.InputError, match="one statistic"):
        rv.compare_many(curves, "ppv", "npv", threshold=0)


def test_a_reversed_score_is_named():
    study = simulated(200)
    found = rv.compare_many(study.y, {"right": study.a, "reversed": -study.b})
    assert noted(found, "reversed: The AUC is below 0.5")
    assert not noted(found, "right:")


@pytest.mark.parametrize("statistic", ["average_ppv", "average_npv"])
def test_a_group_with_one_class_has_no_average_to_compare(statistic):
    whole, none = rv.Curve.from_counts([1, 4, 9], [9, 4, 1]), [0, 0, 0]
    halves = [rv.Curve.from_counts([1, 2, 3], none), rv.Curve.from_counts(none, [3, 2, 1])]

    found = rv.compare_many([whole, whole, *halves], statistic=statistic)

    assert found.pvalue == pytest.approx(1)
    assert "Left out" in found.notes[0]


def test_holms_correction_keeps_its_level_for_j_in_many_tiny_samples():
    rng, rejected = np.random.default_rng(5), 0
    for _ in range(100):
        right = rng.binomial(4, 0.6, (16, 2))
        curves = [rv.Curve.from_counts([4 - a, a], [b, 4 - b]) for a, b in right]
        found = rv.compare_many(curves, statistic="youden", threshold=2)
        rejected += found.pairs["adjusted_pvalue"].min() < 0.05

    assert rejected <= 6


@pytest.mark.parametrize("each", [2, 5])
def test_the_omnibus_test_keeps_its_level_for_j_in_many_tiny_samples(each):
    rng, rejected = np.random.default_rng(5), 0
    for _ in range(300):
        right = rng.binomial(each, 0.5, (16, 2))
        curves = [rv.Curve.from_counts([each - a, a], [b, each - b]) for a, b in right]
        rejected += rv.compare_many(curves, statistic="youden", threshold=2).pvalue < 0.05

    assert rejected / 300 <= 0.075
