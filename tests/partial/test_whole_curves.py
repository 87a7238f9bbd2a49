"""Venkatraman's tests, and where two curves cross."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

import rocval as rv
from rocval.simulate import Binormal, Paired, sample
from tests.naive import partial as naive
from tests.studies import DESIGNS, S, Y, close, noted, simulated, studies

QUICK = {"method": "venkatraman", "n_resamples": 199, "rng": 1}
paired, independent = partial(rv.compare_paired, **QUICK), partial(rv.compare_independent, **QUICK)


@given(studies())
def test_the_paired_statistic_is_a_multiple_of_the_area_between(study):
    curve, area = study.curve(), naive.area_between(study.people("a"), study.people("b"))
    assert study.compare(**QUICK).statistic == close(
        2 * curve.n_cases * curve.n_controls * area, abs=1e-8
    )


@given(studies(["count"]), studies(["count"]))
def test_so_is_the_unpaired_one_whichever_curve_is_first(first, second):
    a, b = first.curve(), second.curve()
    share = (a.n_cases + b.n_cases) / (a.n + b.n)
    expected = 2 * share * (1 - share) * naive.area_between(first.people(), second.people())
    assert [independent(a, b).statistic, independent(b, a).statistic] == close([expected] * 2)


def test_without_ties_it_is_the_published_sum():
    study = simulated(70, decimals=12)
    expected = naive.venkatraman_begg(study.y.tolist(), study.a, study.b)
    assert study.compare(**QUICK).statistic == close(expected)


@pytest.mark.parametrize("seed", [2, 5])
def test_without_ties_the_permutations_are_the_published_ones(seed):
    study, rng = simulated(16, decimals=12, seed=seed), np.random.default_rng(1)
    ranks = stats.rankdata([study.a, study.b], axis=1)
    dealt = np.where(rng.random((40_000, 1, 16)) < 0.5, ranks, ranks[::-1])
    missed = study.y[np.argsort(dealt + rng.uniform(-0.5, 0.5, dealt.shape))].cumsum(axis=2)
    null = 2 * np.abs(missed[:, 0] - missed[:, 1]).sum(axis=1)

    found = study.compare(method="venkatraman", n_resamples=40_000, rng=1)

    assert found.pvalue == pytest.approx(np.mean(null >= found.statistic - 1e-9), abs=0.01)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_row_order_and_units_change_nothing(design):
    study = simulated(90, design, decimals=0)
    shuffled = study.take(np.random.default_rng(1).permutation(90))
    first = study.compare(**QUICK)
    second = paired(shuffled.y, np.exp(shuffled.a), shuffled.b - 9, **shuffled.options)
    assert [second.statistic, second.pvalue] == close([first.statistic, first.pvalue])


def test_counts_stand_for_repeated_rows():
    study = simulated(40, ["count"], decimals=0)
    rows = (np.repeat(column, study.count) for column in (study.y, study.a, study.b))
    assert paired(*rows).pvalue == study.compare(**QUICK).pvalue


def test_the_same_curve_twice():
    for test in (paired(Y, S, 2 * np.array(S)), independent(rv.roc(Y, S), rv.roc(Y, S))):
        assert (test.statistic, test.pvalue) == (0, 1)


def test_it_finds_curves_that_cross_with_equal_areas():
    y, a, b = sample(Paired(Binormal(0.75, 0.4), Binormal(0.75, 2.5), 0.5), (150, 150), rng=1)
    curves = rv.roc(y, a), rv.roc(y, b)
    assert rv.compare_paired(y, a, b).pvalue > 0.2
    assert paired(y, a, b).pvalue == independent(*curves).pvalue == 1 / 200
    assert noted(paired(y, a, b), "whole curves")


@pytest.mark.parametrize("scores", [Binormal(0.8), Binormal(0.8).cut(4)], ids=["untied", "ratings"])
def test_p_values_of_equal_curves_are_uniform(scores):
    rng, pvalues = np.random.default_rng(1), []
    for _ in range(400):
        curves = (rv.roc(*sample(scores, size, rng)) for size in [(15, 60), (50, 25)])
        same_people, how = sample(Paired(scores, scores, 0.6), (20, 30), rng), {"n_resamples": 47}
        tests = paired(*same_people, **how, rng=rng), independent(*curves, **how, rng=rng)
        pvalues.append([test.pvalue for test in tests])
    for level in (3 / 48, 12 / 48):
        error = np.sqrt(level * (1 - level) / 400)
        assert np.mean(np.array(pvalues) <= level, axis=0) == pytest.approx(
            [level] * 2, abs=3 * error
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alternative": "greater"}, "no sides"),
        ({"margin": 0.1}, "no margin"),
        ({"stratify": True}, "no use for stratify"),
        ({"statistic": "partial_auc", "specificity": (0.8, 1)}, "is for 'auc'"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(rv.InputError, match=message):
        paired(Y, S, S, **options)


def test_samples_of_clusters_cannot_be_exchanged():
    curve = simulated(30, ["cluster"]).curve()
    with pytest.raises(rv.InputError, match="independent rows"):
        independent(curve, curve)


def test_one_crossing():
    first, second = rv.Curve.from_counts([1, 1], [1, 0]), rv.Curve.from_counts([0, 1], [1, 1])
    found = first.crossings(second)
    assert [found[name][0] for name in found] == close([2 / 3, 2 / 3, -1 / 12, 1 / 12])
    assert len(first.crossings(first)) == 0
    assert noted(first.crossings(rv.Curve.from_counts([0, 1], [1, 0])), "do not cross")


@given(studies(["count"], most=30))
def test_crossings_divide_the_area_between(study):
    (a, b), people = (study.curve("a"), study.curve("b")), (study.people("a"), study.people("b"))
    found = a.crossings(b)

    assert len(found) == naive.changes_of_place(*people)
    if len(found):
        areas = np.append(found["area_before"], found["area_after"][-1])
        assert areas.sum() == close(a.auc().value - b.auc().value)
        assert np.abs(areas).sum() == close(naive.area_between(*people))
        assert (areas[1:] * areas[:-1] < 0).all()
        for rate, height in zip(found["specificity"], found["sensitivity"], strict=True):
            for curve in (a, b):
                beyond = curve.sensitivity_at(min(rate + 1e-9, 1)).value
                assert beyond - 1e-6 <= height <= curve.sensitivity_at(rate).value + 1e-9
