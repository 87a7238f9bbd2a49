"""The published tests of two tools, and the table of which suits what."""

import re
from dataclasses import replace
from functools import partial
from math import isnan, sqrt
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

import rocval as rv
from rocval.statistics.comparison import ComparisonMethod
from tests.naive import INDICATORS
from tests.naive import tools as naive
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated, studies

CUT = 0.5
SIDES = ["two-sided", "greater", "less"]
RESAMPLED_OR_FITTED = "boot|permut|venk|indroc|corroc|rockit"
ANALYTIC = {name for name in get_args(ComparisonMethod) if not re.match(RESAMPLED_OR_FITTED, name)}


def at_cut(statistic):
    return {"statistic": statistic} | ({"threshold": CUT} if statistic in INDICATORS else {})


def offered(compare, **options):
    with pytest.raises(rv.InputError, match="is not known") as caught:
        compare(method="?", **options)
    return re.findall("'(.*?)'", str(caught.value))[1:]


@given(studies(designs=["count"]))
@pytest.mark.parametrize("name", ["sensitivity", "specificity"])
def test_mcnemars_exact_test_is_a_sign_test_of_the_discordant(name, study):
    cut = study.a[0]
    people = study.people("a"), study.people("b")
    wins, losses = naive.discordant(*people, study.risk(cut), name == "sensitivity")

    for side in SIDES:
        test = study.compare(name, threshold=cut, method="mcnemar-exact", alternative=side)

        exact = stats.binomtest(wins, wins + losses, alternative=side) if wins + losses else None
        assert test.pvalue == close(exact.pvalue if exact else 1)
        assert -1 <= test.estimate.low <= test.estimate.value <= test.estimate.high <= 1


@pytest.mark.parametrize(("wins", "losses"), [(10**8, 10**8 + 40_000), (3, 900)])
def test_the_exact_test_keeps_its_digits_far_out(wins, losses):
    rows = [1, 1, 0], [1, 0, 0], [0, 1, 0], "sensitivity"

    test = rv.compare_paired(*rows, threshold=1, count=[wins, losses, 1], method="mcnemar-exact")

    assert test.pvalue == close(2 * stats.binom.cdf(wins, wins + losses, 0.5), rel=1e-8, abs=0)


@given(studies(designs=["count"]))
@pytest.mark.parametrize("name", ["sensitivity", "specificity", "accuracy"])
def test_the_default_for_shares_of_the_same_people_is_tangos(name, study):
    found, named = (
        study.compare(name, threshold=study.a[0], method=method) for method in ("auto", "mcnemar")
    )

    assert (found.method, found.pvalue) == ("Tango", close(named.pvalue, rel=1e-6))
    assert limits(found.estimate) == close(limits(named.estimate))


def test_tangos_interval_just_reaches_zero_at_mcnemars_p_value():
    study, options = simulated(200), at_cut("accuracy") | {"method": "mcnemar"}
    test = study.compare(**options)

    edge = study.compare(**options, confidence_level=1 - test.pvalue).estimate

    assert min(map(abs, limits(edge))) == close(0)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_leisenrings_tests_are_those_of_the_marginal_model(design):
    study = simulated(90, design)

    score, wald = naive.marginal_model(study.people("a"), study.people("b"), CUT)

    assert study.compare(**at_cut("ppv"), method="leisenring-score").statistic == close(score)
    assert study.compare(**at_cut("ppv"), method="leisenring-wald").statistic == close(wald)


def test_the_log_ratio_of_independent_indicators_adds_their_variances():
    curves = simulated(90, ["sample_weight"]).curve(), simulated(70, seed=1).curve()
    a, b = (curve.at(CUT).ppv(prevalence=0.1) for curve in curves)

    test = rv.compare_independent(*curves, **at_cut("ppv"), prevalence=0.1, method="log")

    se = sqrt((a.se / a.value) ** 2 + (b.se / b.value) ** 2)
    assert (test.estimate.value, test.statistic) == close(
        (a.value / b.value, np.log(a.value / b.value) / se)
    )


@given(studies(designs=["count"], most=10))
def test_hanley_and_mcneils_empirical_variance_counts_triples(study):
    found = study.curve().auc(method="hanley-mcneil-empirical")

    assert found.se**2 == close(naive.hanley_mcneil_variance(study.people()))


@pytest.mark.parametrize(
    ("method", "coefficient"),
    [("hanley-mcneil", stats.pearsonr), ("hanley-mcneil-kendall", stats.kendalltau)],
)
@pytest.mark.parametrize("decimals", [0, 3])
@pytest.mark.parametrize("sign", [1, -1])
def test_hanley_and_mcneils_test(method, coefficient, decimals, sign):
    study = simulated(80, ["count"], decimals=decimals)
    study = replace(study, b=sign * study.b)
    a, b = (study.curve(score).auc(method="hanley-mcneil") for score in "ab")
    people, area = (study.people("a"), study.people("b")), (a.value + b.value) / 2
    r = naive.correlation_of_areas(*people, area, coefficient)

    test = study.compare(method=method)

    se = sqrt(a.se**2 + b.se**2 - 2 * r * a.se * b.se)
    assert test.statistic == close((a.value - b.value) / se, rel=1e-6)
    apart = rv.compare_independent(study.curve("a"), study.curve("b"), method="hanley-mcneil")
    assert apart.estimate.se == close(np.hypot(a.se, b.se))


def test_categories_take_kendalls_tau():
    test = rv.compare_paired(Y, S, [4, 2, 5, 3, 1, 6], levels=range(7), method="hanley-mcneil")

    assert noted(test, "Kendall's tau")


@pytest.mark.parametrize("other", [[1, 1, 1, 3, 5, 6], [1, 2, 4, 3, 5, np.inf]])
def test_a_score_without_a_correlation_says_so(other):
    test = rv.compare_paired(Y, S, other, method="hanley-mcneil")

    assert isnan(test.pvalue)
    assert noted(test, "Pearson's r is undefined")


def test_weights_are_refused_by_hanley_and_mcneils_variance():
    with pytest.raises(rv.InputError, match="independent rows of equal weight"):
        simulated(30, ["cluster"]).curve().auc(method="hanley-mcneil")


def test_every_method_offered_runs_and_has_a_direction():
    study, seen = simulated(300), set()
    curves = study.curve("a"), study.curve("b")
    swapped = replace(study, a=study.b, b=study.a)
    designs = [
        (study.compare, swapped.compare),
        (
            lambda **options: rv.compare_independent(*curves, **options),
            lambda **options: rv.compare_independent(*curves[::-1], **options),
        ),
    ]
    for compare, backwards in designs:
        for options in map(at_cut, ["auc", "ppv_skill", *INDICATORS]):
            for method in set(offered(compare, **options)) & ANALYTIC:
                seen.add(method)
                both, more, less = (
                    compare(**options, method=method, alternative=side) for side in SIDES
                )
                mirrored = backwards(**options, method=method, alternative="less")
                even = 1 if noted(both, "is a ratio") else 0

                assert both.pvalue == close(min(1, 2 * min(more.pvalue, less.pvalue)))
                assert mirrored.pvalue == close(more.pvalue)
                assert (more.pvalue < less.pvalue - 1e-9) == (both.estimate.value > even + 1e-12)
    assert seen == ANALYTIC


@pytest.mark.parametrize("statistic", ["auc", "sensitivity", "npv", "lr_positive"])
def test_a_score_does_not_differ_from_itself(statistic):
    study = simulated(60)
    study, options = replace(study, b=study.a), at_cut(statistic)

    for method in set(offered(study.compare, **options)) & ANALYTIC:
        assert study.compare(**options, method=method).pvalue == close(1), method


@given(studies(most=10))
def test_whatever_is_undefined_says_why(study):
    for statistic in ("auc", "specificity", "ppv", "lr_negative"):
        options = {"statistic": statistic, "threshold": None if statistic == "auc" else study.a[0]}
        for method in set(offered(study.compare, **options)) & ANALYTIC:
            test = study.compare(**options, method=method)

            reasons = [note for note in test.notes if "is a ratio" not in note]
            assert 0 <= test.pvalue <= 1 or (isnan(test.pvalue) and reasons), method


@pytest.mark.parametrize(
    ("design", "options", "message"),
    [
        ((), at_cut("ppv") | {"method": "mcnemar"}, "is for 'sensitivity'.*from .*'kosinski'"),
        ((), at_cut("dor") | {"method": "breslow-day"}, "needs independent samples"),
        ((), at_cut("youden") | {"method": "log"}, "is not for 'youden'"),
        ((), at_cut("ppv") | {"method": "kosinski", "prevalence": 0.1}, "cannot restate"),
        (["cluster"], at_cut("sensitivity") | {"method": "mcnemar-exact"}, "independent rows"),
        (["sample_weight"], {"method": "hanley-mcneil"}, "equal weight. Choose from 'auto', 'del"),
    ],
)
def test_a_method_that_does_not_suit_is_refused_with_the_reason(design, options, message):
    with pytest.raises(rv.InputError, match=message):
        simulated(30, design).compare(**options)


def test_a_paired_test_refuses_different_people():
    curve = rv.roc(Y, S)

    with pytest.raises(rv.InputError, match="needs two scores on the same people"):
        rv.compare_independent(curve, curve, "sensitivity", threshold=3, method="mcnemar")


@pytest.mark.parametrize("weight", [1, 0.1, 7])
@pytest.mark.parametrize("statistic", ["auc", "sensitivity", "ppv", "dor"])
def test_equal_weights_are_none_to_every_method(statistic, weight):
    study, options = simulated(80), at_cut(statistic)
    scores = np.round(study.a, 1), np.round(study.b, 1)

    def comparisons(**design):
        curves = [rv.roc(study.y, score, **design) for score in scores]
        return [
            partial(rv.compare_paired, study.y, *scores, **design, **options),
            partial(rv.compare_independent, *curves, **options),
        ]

    both = comparisons(), comparisons(sample_weight=np.full(len(study.y), weight))
    for plain, weighted in zip(*both, strict=True):
        assert offered(weighted) == offered(plain)
        for method in set(offered(plain)) & ANALYTIC:
            expected, found = plain(method=method), weighted(method=method)

            assert found.pvalue == close(expected.pvalue), method
            assert limits(found.estimate) == close(limits(expected.estimate)), method


@pytest.mark.parametrize("method", ["hanley-mcneil", "hanley-mcneil-empirical"])
def test_equal_weights_are_none_to_hanley_and_mcneils_variance(method):
    weighted = rv.roc(Y, S, sample_weight=np.full(len(Y), 0.3))

    assert weighted.auc(method=method).se == close(rv.roc(Y, S).auc(method=method).se)
