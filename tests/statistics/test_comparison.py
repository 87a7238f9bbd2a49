"""Analytic tests of a difference, on the same people and on different ones."""

from math import isfinite, sqrt

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import rocval as rv
from rocval.simulate import Binormal, Paired
from tests import naive
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated, studies

Z = stats.norm.ppf(0.975)
OTHER = [4, 2, 5, 3, 1, 6]


def pvalues(reference, statistic):
    return {
        "two-sided": 2 * reference.sf(abs(statistic)),
        "greater": reference.sf(statistic),
        "less": reference.cdf(statistic),
    }


@given(studies(fewest=3))
def test_delongs_paired_test_is_the_difference_over_its_standard_error(study):
    a, b = study.people("a"), study.people("b")
    difference, cov = naive.auc(a) - naive.auc(b), naive.auc_covariance
    variance = cov(a, a) + cov(b, b) - 2 * cov(a, b)
    assume(variance > 1e-9)
    se = sqrt(variance)

    for alternative, pvalue in pvalues(stats.norm, difference / se).items():
        found = study.compare(method="delong", alternative=alternative)
        assert (found.statistic, found.pvalue) == close((difference / se, pvalue), rel=1e-7)
        assert (found.estimate.value, found.estimate.se) == close((difference, se))
        wald = np.clip([difference - Z * se, difference + Z * se], -1, 1)
        assert limits(found.estimate) == close(wald)


@given(studies(designs=["count"], fewest=2), studies(designs=["count"], fewest=2))
def test_delongs_independent_test_refers_to_welchs_t(first, second):
    a, b = first.people(), second.people()
    va, vb = naive.auc_covariance(a, a), naive.auc_covariance(b, b)
    assume(va + vb > 0)
    t = (naive.auc(a) - naive.auc(b)) / sqrt(va + vb)
    df = (va + vb) ** 2 / (va**2 / (len(a) - 1) + vb**2 / (len(b) - 1))

    for alternative, pvalue in pvalues(stats.t(df), t).items():
        found = rv.compare_independent(
            first.curve(), second.curve(), method="delong", alternative=alternative
        )
        assert (found.statistic, found.df, found.pvalue) == close((t, df, pvalue))


@given(studies(fewest=3), st.sampled_from([None, 0.2]))
def test_a_paired_difference_in_an_indicator_has_the_delta_methods_variance(study, prevalence):
    thresholds = study.a[0], study.b[1]
    sides = [(study.people(s), study.risk(t)) for s, t in zip("ab", thresholds, strict=True)]
    assume(study.cluster is None or len(set(study.cluster)) > 1)

    for name in naive.INDICATORS:
        a, b = (naive.indicator(name, naive.cells(*side), prevalence) for side in sides)
        found = study.compare(name, threshold=thresholds, prevalence=prevalence, method="wald")
        size = 1 + abs(a) + abs(b) if isfinite(a - b) else 1
        assert found.estimate.value == close(a - b, abs=1e-12 * size), name
        if isfinite(a - b) and not noted(found, "one cluster"):
            pulls = np.subtract(*(naive.indicator_pulls(name, *s, prevalence) for s in sides))
            variance = naive.indicator_variance(sides[0][0], pulls)
            assert found.estimate.se**2 == close(variance, abs=1e-12 * size**2), name


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("name", ["auc", "ppv", "dor"])
def test_independent_variances_add(design, name):
    curves = [simulated(90, DESIGNS[design], seed=seed).curve() for seed in (1, 2)]
    if name == "auc":
        (a, b), options = (curve.auc() for curve in curves), {"method": "delong"}
    else:
        a, b = curves[0].at(0.2).estimate(name), curves[1].at(0.6).estimate(name)
        options = {"method": "wald", "threshold": (0.2, 0.6)}

    found = rv.compare_independent(*curves, name, **options)

    assert found.estimate.value == close(a.value - b.value)
    assert found.statistic == close((a.value - b.value) / np.hypot(a.se, b.se))


@given(studies(fewest=2), st.sampled_from(["auc", *naive.INDICATORS]))
def test_the_default_test_rejects_when_its_interval_leaves_out_zero(study, name):
    threshold = None if name == "auc" else study.a[0]

    found = study.compare(name, threshold=threshold, confidence_level=0.8)

    low, high = limits(found.estimate)
    if np.isnan([found.pvalue, low, high]).any():
        assert found.notes
    else:
        assert low <= found.estimate.value <= high
        assert (found.pvalue < 0.2) == (low > 0 or high < 0)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("name", ["auc", "sensitivity", "ppv", "lr_positive"])
def test_the_default_test_approaches_walds_in_large_samples(design, name):
    study = simulated(20_000, DESIGNS[design])
    threshold, method = (None, "delong") if name == "auc" else (0.5, "wald")

    default, wald = (study.compare(name, threshold=threshold, method=m) for m in ("auto", method))

    assert default.statistic == close(wald.statistic, rel=0.05)
    assert limits(default.estimate) == close(limits(wald.estimate), abs=wald.estimate.se / 8)


def test_close_scores_with_few_misranked_cases_keep_their_level():
    scores = Paired(Binormal(0.9, 2), Binormal(0.8, 2), 0.97)

    found = rv.simulate.run(scores, [(10, 200), (20, 100)], n_studies=4000, rng=1)

    assert found["coverage"].min() > 0.93


@pytest.mark.parametrize("method", ["auto", "delong"])
def test_swapping_the_scores_mirrors_the_test(method):
    forth = rv.compare_paired(Y, S, OTHER, method=method, alternative="greater")
    back = rv.compare_paired(Y, OTHER, S, method=method, alternative="less")

    assert forth.estimate.value == close(8 / 9 - 4 / 9)
    assert (back.statistic, back.pvalue) == close((-forth.statistic, forth.pvalue))
    assert limits(back.estimate) == close((-forth.estimate.high, -forth.estimate.low))


@pytest.mark.parametrize(
    "method", ["auto", "delong", "bootstrap", "permutation", "permutation-studentized"]
)
@pytest.mark.parametrize("factor", [1, 2])
def test_a_score_does_not_differ_from_itself_in_other_units(method, factor):
    found = rv.compare_paired(Y, S, factor * np.array(S), method=method)

    assert (found.estimate.value, found.pvalue) == (0, 1)


def test_a_row_that_lacks_one_score_is_left_out_of_both():
    found = rv.compare_paired([*Y, 1, 0], [*S, None, 9], [*OTHER, 0, None], nan_policy="omit")

    assert found.pvalue == rv.compare_paired(Y, S, OTHER).pvalue
    assert noted(found, "2 rows")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "wald"}, "Choose from 'auto', 'delong'"),
        ({"statistic": "ppv", "threshold": 3, "method": "delong"}, "Choose from 'auto', 'wald'"),
        ({"statistic": "ppv"}, "Give threshold="),
        ({"statistic": "ppv", "threshold": [1, 2, 3]}, "a pair with one for each"),
        ({"threshold": 3}, "neither a threshold nor a prevalence"),
        ({"prevalence": 0.1}, "neither a threshold nor a prevalence"),
        ({"rng": 1}, "no use for rng"),
        ({"method": "delong", "n_resamples": 99}, "no use for n_resamples"),
        ({"method": "permutation", "stratify": True}, "no use for stratify"),
        ({"alternative": "two.sided"}, "Choose from 'two-sided'"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_an_error(options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.compare_paired(Y, S, OTHER, **options)
    with pytest.raises(rv.InputError, match=message):
        rv.compare_independent(rv.roc(Y, S), rv.roc(Y, OTHER), **options)


def test_a_revised_short_scale_that_rates_few_differently_is_covered():
    scales = (rv.simulate.Binormal(auc, 0.5).cut(5) for auc in (0.55, 0.52))
    found = rv.simulate.run(rv.simulate.Paired(*scales, 0.999), (20, 160), rng=1)
    assert 0.925 < found["coverage"][0] < 0.995
    assert found["power"][0] > 0.4


def test_equal_values_with_no_interval_have_no_p_value():
    y, scores = [0, 1, 0, 1], [1, 2, 3, 4]
    found = rv.compare_paired(y, scores, scores, "sensitivity", threshold=3, cluster=[1] * 4)

    assert found.estimate.value == 0
    assert np.isnan([found.estimate.low, found.pvalue]).all()


@pytest.mark.parametrize(
    ("statistic", "options", "seed"),
    [
        ("auc", {}, 188),
        ("partial_auc", {"specificity": (0.5, 1)}, 218),
        ("average_ppv", {}, 742),
        ("sensitivity", {"threshold": 1}, 1778),
    ],
)
def test_clusters_that_agree_exactly_leave_nothing_to_row_order(statistic, options, seed):
    """In these samples one score's variance is 0 but for rounding."""
    rng = np.random.default_rng(seed)
    n = rng.choice([8, 12, 16, 30])
    y = np.r_[0, 1, 0, 1, (rng.random(n) < 0.5)[4:]]
    first = rng.normal(y).round(rng.choice([0, 1]))
    second = rng.normal(first, 0.5).round(rng.choice([0, 1]))
    cluster = rng.integers(0, rng.choice([2, 2, 3]), n)

    def found(rows):
        design = {"cluster": cluster[rows], "sample_weight": np.full(n, 0.37), **options}
        it = rv.compare_paired(y[rows], first[rows], second[rows], statistic, **design).estimate
        return it.low, it.high

    assert found(rng.permutation(n)) == pytest.approx(found(np.arange(n)), abs=1e-7)


def test_paired_intervals_nest_in_two_clusters():
    for rng in map(np.random.default_rng, range(100)):
        y, cluster = rng.integers(0, 2, (2, 150))
        first = rng.normal(1.5 * y)
        scores = first, rng.normal(first, 0.5)
        found = [
            rv.compare_paired(y, *scores, cluster=cluster, confidence_level=level).estimate
            for level in (0.8, 0.95, 0.99, 0.999)
        ]
        assert (np.diff([(-it.low, it.high) for it in found], axis=0) >= 0).all()


def test_two_equal_partial_areas_under_a_long_tail_are_covered():
    pair = Paired(Binormal(0.92, 3), Binormal(0.92, 3), 0.7)
    options = {"sensitivity": (0.9, 1), "n_studies": 4000, "rng": 1}
    assert rv.simulate.run(pair, (20, 500), "partial_auc", **options)["coverage"][0] > 0.935


@pytest.mark.parametrize(("n_cases", "lowest"), [(10, 0.9), (8, 0.95)])
def test_equal_partial_areas_that_rest_on_one_person_are_covered(n_cases, lowest):
    pair = Paired(Binormal(0.85, 3), Binormal(0.85, 3), 0.4)
    options = {"sensitivity": (lowest, 1), "n_studies": 4000, "rng": 1}
    assert rv.simulate.run(pair, (n_cases, 300), "partial_auc", **options)["coverage"][0] > 0.95


def test_partial_areas_of_scales_that_seldom_disagree_are_covered():
    pair = Paired(Binormal(0.92, 0.5).cut(5), Binormal(0.92).cut(5), 0.995)
    options = {"sensitivity": (0.8, 1), "n_studies": 2000, "rng": 2}
    assert rv.simulate.run(pair, (20, 20), "partial_auc", **options)["coverage"][0] > 0.925


@pytest.mark.parametrize(
    "compare",
    [
        lambda y, x, **design: rv.compare_paired(y > 0, x, x, **design),
        lambda y, x, **design: rv.survival.compare_paired(2 - y, y > 0, x, x, horizon=1, **design),
        lambda y, x, **design: rv.multiclass.compare_paired(y, x, x, [0, 1, 2], **design),
    ],
    ids=["AUC", "horizon", "volume"],
)
def test_copies_in_a_cluster_do_not_make_agreement_more_certain(compare):
    y = np.arange(60) % 3
    x = np.random.default_rng(0).normal(y).round().clip(0, 2)
    alone = compare(y, x).estimate
    copied = compare(y.repeat(10), x.repeat(10), cluster=np.arange(60).repeat(10)).estimate

    assert copied.high > 0.7 * alone.high > 0
