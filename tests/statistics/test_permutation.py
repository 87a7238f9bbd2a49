"""Permutation tests, against every permutation of a small sample."""

from dataclasses import replace
from itertools import combinations, product
from math import copysign, inf, sqrt

import numpy as np
import pytest
from scipy import stats

import rocval as rv
from tests import naive
from tests.studies import S, Study, Y, close, noted, simulated

ALWAYS = "permutation-studentized"
DRAWS = {"n_resamples": 100_000, "rng": 1}
SMALL = Study(
    np.array([0, 0, 0, 0, 1, 1, 1, 1]),
    np.array([1, 2, 2, 5, 2, 4, 6, 6]),
    np.array([30, 10, 70, 40, 20, 40, 10, 90]),
)


def assert_p_values(test, at_most, at_least):
    """``test`` takes an alternative. It may be four and a half standard errors off."""
    for alternative, exact in ("less", at_most), ("greater", at_least):
        error = 4.5 * sqrt(abs(exact * (1 - exact)) / DRAWS["n_resamples"]) + 2e-5
        assert test(alternative).pvalue == close(exact, abs=error), alternative
    doubled = 2 * min(test("less").pvalue, test("greater").pvalue)
    assert test("two-sided").pvalue == close(min(doubled, 1))


def assert_matches_enumeration(test, observed, permuted):
    permuted = np.array(permuted)[~np.isnan(permuted)]

    assert test("less").statistic == close(observed)
    assert_p_values(test, np.mean(permuted < observed + 1e-9), np.mean(permuted > observed - 1e-9))


def value_and_pulls(name, people, threshold):
    if name == "auc":
        return naive.auc(people), np.array(naive.auc_pulls(people))
    value = naive.indicator(name, naive.cells(people, threshold))
    return value, np.array(naive.indicator_pulls(name, people, threshold))


def studentized(difference, pulls):
    se = sqrt(sum(pull**2 for pull in pulls))
    if abs(difference) < 1e-12:
        return 0
    return copysign(inf, difference) if se < 1e-12 else difference / se


@pytest.mark.parametrize(("name", "threshold"), [("auc", None), ("ppv", 4), ("youden", 2)])
@pytest.mark.parametrize(
    "count", [None, np.array([2, 1, 1, 2, 1, 1, 3, 1])], ids=["rows", "counts"]
)
def test_one_curve_against_every_choice_of_cases(count, name, threshold):
    study = replace(SMALL, count=count)
    people, curve = study.people(), study.curve()
    relabelled = (
        [person._replace(case=i in cases) for i, person in enumerate(people)]
        for cases in combinations(range(curve.n), curve.n_cases)
    )

    assert_matches_enumeration(
        lambda side: rv.permutation_test(
            curve, name, threshold=threshold, alternative=side, **DRAWS
        ),
        value_and_pulls(name, people, threshold)[0],
        [value_and_pulls(name, sample, threshold)[0] for sample in relabelled],
    )


def test_for_the_auc_it_is_the_exact_mann_whitney_test():
    study = simulated(45, decimals=9, seed=4)
    cases, controls = study.b[study.y == 1], study.b[study.y == 0]

    assert_p_values(
        lambda side: rv.permutation_test(study.curve("b"), alternative=side, **DRAWS),
        *(
            stats.mannwhitneyu(cases, controls, True, side, method="exact").pvalue
            for side in ("less", "greater")
        ),
    )


@pytest.mark.parametrize(
    "cells", [(7, 2, 3, 6), (60, 190, 45, 200), (260, 240, 300, 330), (9, 4991, 800, 10**6)]
)
def test_for_a_cut_off_it_is_fishers_exact_test(cells):
    tp, fn, fp, tn = cells
    curve, law = (
        rv.Curve.from_counts([fn, tp], [tn, fp]),
        stats.hypergeom(sum(cells), tp + fn, tp + fp),
    )

    assert_p_values(
        lambda side: rv.permutation_test(curve, "youden", threshold=2, alternative=side, **DRAWS),
        law.cdf(tp),
        law.sf(tp - 1),
    )


@pytest.mark.parametrize(("only_a", "only_b"), [(5, 2), (40, 31), (270, 250), (5100, 5000)])
def test_for_paired_sensitivities_it_is_the_sign_test(only_a, only_b):
    columns = [1, 1, 1, 0], [1, 0, 1, 0], [0, 1, 1, 0], [only_a, only_b, 20, 20]
    study, law = Study(*map(np.array, columns)), stats.binom(only_a + only_b, 0.5)

    assert_p_values(
        lambda side: study.compare(
            "sensitivity", threshold=1, method=ALWAYS, alternative=side, **DRAWS
        ),
        law.cdf(only_a),
        law.sf(only_a - 1),
    )


def on_a_common_scale(samples, thresholds):
    """Positive or not at a cut-off, and otherwise weighted mid-ranks. Two levels that each hold
    the other's mid-rank meet halfway."""

    def span(people, score):
        half = sum(p.weight for p in people if p.score == score) / 2
        return sum(p.weight for p in people if p.score < score) + half, half

    def position(side, score):
        if thresholds[side] is not None:
            return score >= thresholds[side]
        (middle, half), others = span(samples[side], score), samples[1 - side]
        spans = (span(others, other.score) for other in others)
        near = (at for at, reach in spans if abs(at - middle) < min(half, reach))
        return (middle + next(near, middle)) / 2

    return [[p._replace(score=position(side, p.score)) for p in samples[side]] for side in (0, 1)]


@pytest.mark.parametrize(("name", "thresholds"), [("auc", (None, None)), ("accuracy", (4, 40))])
@pytest.mark.parametrize(
    "design",
    [{}, {"sample_weight": [1, 2, 0.5, 1, 3, 1, 1, 2]}, {"cluster": [0, 1, 2, 3, 0, 4, 5, 5]}],
    ids=["plain", "weights", "clusters"],
)
def test_paired_scores_against_every_way_of_swapping_them(design, name, thresholds):
    study = replace(SMALL, **{keyword: np.array(column) for keyword, column in design.items()})
    both = on_a_common_scale([*map(study.people, "ab")], thresholds)
    units = naive.by_cluster(both[0])

    def statistic(swaps):
        swapped = {i: swap for unit, swap in zip(units, swaps, strict=True) for i in unit}
        (a, a_pulls), (b, b_pulls) = (
            value_and_pulls(name, [both[side ^ swapped[i]][i] for i in range(8)], 1)
            for side in (0, 1)
        )
        return studentized(a - b, [(a_pulls - b_pulls)[unit].sum() for unit in units])

    assert_matches_enumeration(
        lambda side: study.compare(
            name, threshold=thresholds, method=ALWAYS, alternative=side, **DRAWS
        ),
        statistic([0] * len(units)),
        list(map(statistic, product([0, 1], repeat=len(units)))),
    )


@pytest.mark.parametrize(
    ("name", "thresholds", "within_classes"),
    [("auc", (None, None), True), ("youden", (4, 40), True), ("accuracy", (4, 40), False)],
)
def test_independent_samples_against_every_way_of_dealing_them(name, thresholds, within_classes):
    first, second = SMALL.take([0, 1, 3, 4, 5, 6]), SMALL.take([0, 1, 2, 4, 5, 7])
    samples = on_a_common_scale([first.people("a"), second.people("b")], thresholds)
    people = [person for sample in samples for person in sample]

    def statistic(chosen):
        (a, a_pulls), (b, b_pulls) = (
            value_and_pulls(name, [p for i, p in enumerate(people) if (i in chosen) == side], 1)
            for side in (True, False)
        )
        return studentized(a - b, [*a_pulls, *b_pulls])

    deals = [
        chosen
        for chosen in combinations(range(12), 6)
        if not within_classes or sum(people[i].case for i in chosen) == 3
    ]
    curves, options = (first.curve("a"), second.curve("b")), {"method": ALWAYS} | DRAWS
    assert_matches_enumeration(
        lambda side: rv.compare_independent(
            *curves, name, threshold=thresholds, alternative=side, **options
        ),
        statistic(range(6)),
        list(map(statistic, deals)),
    )


def test_p_is_never_zero_because_the_data_count_as_a_permutation():
    study, chance = simulated(3000), rv.Curve.from_counts([500, 500], [500, 500])
    options = {"alternative": "greater", "n_resamples": 99, "rng": 1}

    tests = [
        rv.permutation_test(study.curve(), **options),
        study.compare(method="permutation", **options),
        rv.compare_independent(study.curve(), chance, method="permutation", **options),
    ]

    assert [test.pvalue for test in tests] == [0.01] * 3


@pytest.mark.parametrize("design", ["sample_weight", "cluster"])
def test_rows_that_are_not_exchangeable_are_refused(design):
    curve = rv.roc(Y, S, **{design: [1, 1, 2, 2, 3, 3]})

    with pytest.raises(rv.InputError, match="independent rows of equal weight"):
        rv.permutation_test(curve)
    with pytest.raises(rv.InputError, match="independent rows of equal weight"):
        rv.compare_independent(rv.roc(Y, S), curve, method="permutation")


def test_equal_weights_count_as_none():
    study = simulated(60)
    weighted = rv.roc(study.y, study.b, sample_weight=np.full(60, 0.3))

    found, plain = (rv.permutation_test(it, **DRAWS) for it in (weighted, study.curve("b")))

    assert found.pvalue == close(plain.pvalue, abs=0.01)


def test_two_ratings_that_are_alike_keep_their_ties_and_the_level():
    rng, y, cuts = np.random.default_rng(0), np.arange(20) < 10, np.linspace(-0.7, 0.9, 4)
    options = {"method": ALWAYS, "n_resamples": 199, "rng": rng}
    pairs = np.digitize(rng.normal(2.2 * y, 1 - 0.4 * y, (300, 2, 20)), cuts)

    tests = [rv.compare_paired(y, a, b, "average_ppv", **options) for a, b in pairs]

    assert np.mean([test.pvalue <= 0.05 for test in tests]) < 0.065


def test_a_difference_that_rests_on_few_people_gets_the_default_test():
    curves = rv.Curve.from_counts([0, 20], [60, 0]), rv.Curve.from_counts([0, 4, 16], [52, 8, 0])

    test, forced = (
        rv.compare_independent(*curves, method=it, rng=1) for it in ("permutation", ALWAYS)
    )

    assert forced.pvalue < 0.05 < test.pvalue == rv.compare_independent(*curves).pvalue
    assert noted(test, "the analytic test is given")
    assert noted(forced, "permutations, seed")
    assert not noted(test, "permutations, seed")


def test_a_difference_that_rests_on_many_is_permuted():
    study = simulated(600)
    assert study.compare(method="permutation", rng=1) == study.compare(method=ALWAYS, rng=1)
