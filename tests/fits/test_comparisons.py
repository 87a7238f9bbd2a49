"""Fitted curves of different people, of the same people, and of partly the same."""

import pickle

import numpy as np
import pytest
from scipy import stats

import rocval as rv
from study import fits as study
from tests.naive import fits as naive

FIRST = rv.Curve.from_counts([2, 3, 2, 5, 20, 18], [16, 15, 10, 4, 3, 2])
SECOND = rv.Curve.from_counts([14, 6, 7, 10, 13], [37, 9, 10, 6, 4])


def ratings(n, seed=1, alike=0.6):
    """Two ratings with a = 1.5 and 1.0, b = 0.8 and 1, and this latent correlation."""
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    noise = rng.multivariate_normal([0, 0], [[1, alike], [alike, 1]], n)
    latent = np.where(y[:, None], (noise + np.array([1.5, 1.0])) / [0.8, 1], noise)
    return y, *np.digitize(latent, [-0.3, 0.5, 1.1, 1.8]).T.astype(float)


Y, A, B = ratings(160)


def numbers(test):
    return [test.pvalue, test.estimate.value, test.estimate.se, test.estimate.low]


def test_indroc_is_the_difference_over_its_standard_error():
    a, b = FIRST.fit(), SECOND.fit()
    test = rv.compare_independent(a, b, method="indroc")
    z = (a.auc().value - b.auc().value) / np.hypot(a.auc().se, b.auc().se)
    assert [test.statistic, test.pvalue] == pytest.approx([z, 2 * stats.norm.sf(z)])
    assert test == rv.compare_independent(FIRST, SECOND, model="binormal", method="indroc")
    gap = np.subtract([*a.params.values()], [*b.params.values()])
    chi2 = gap @ np.linalg.solve(a.covariance + b.covariance, gap)
    both = rv.compare_independent(a, b, "parameters", method="indroc")
    assert [both.statistic, both.df, both.pvalue] == pytest.approx([chi2, 2, np.exp(-chi2 / 2)])


def test_independent_curves_take_the_lesser_of_two_score_statistics():
    tables = [np.array([curve.controls, curve.cases]) for curve in (FIRST, SECOND)]
    expected, pulls = zip(*naive.pulls_from_common_curve(tables), strict=True)
    gap = np.subtract(*(np.einsum("ick,ck", *it) for it in zip(pulls, tables, strict=True)))

    def statistic(counts):
        each = (np.einsum("ick,jck,ck->ij", a, a, n) for a, n in zip(pulls, counts, strict=True))
        return gap @ np.linalg.solve(sum(each), gap)

    chi2 = min(statistic(tables), statistic(expected))
    test = rv.compare_independent(FIRST.fit(), SECOND.fit(), "parameters")
    assert [test.statistic, test.pvalue] == pytest.approx([chi2, np.exp(-chi2 / 2)], rel=1e-3)


def test_paired_curves_take_the_score_statistic_of_each_persons_two_pulls():
    tables = [np.histogram2d(Y, score, (2, 5))[0] for score in (A, B)]
    (_, a), (_, b) = naive.pulls_from_common_curve(tables)
    pulls = a[:, Y, A.astype(int)] - b[:, Y, B.astype(int)]
    chi2 = pulls.sum(axis=1) @ np.linalg.solve(pulls @ pulls.T, pulls.sum(axis=1))

    test = rv.compare_paired(Y, A, B, "parameters", model="binormal")

    assert test.statistic == pytest.approx(chi2, rel=1e-3)


def test_one_stray_case_does_not_tell_two_curves_apart():
    y, a = np.repeat([0, 1], 150), np.repeat([0, 1, 2, 1, 2, 3], [75, 70, 5, 5, 70, 75])
    b = np.where(np.arange(300) == 150, 0, a)

    assert rv.compare_paired(y, a, b, "parameters", model="binormal").pvalue > 0.3
    assert (
        rv.compare_independent(*(rv.roc(y, it).fit() for it in (a, b)), "parameters").pvalue > 0.3
    )


def test_corroc_takes_equal_weights_as_none():
    def compare(**design):
        return numbers(rv.compare_paired(Y, A, B, model="binormal", method="corroc", **design))

    assert compare(sample_weight=np.full(len(Y), 0.3)) == pytest.approx(compare())


@pytest.mark.parametrize("model", study.MODELS)
def test_the_default_test_agrees_with_its_interval(model):
    def compare(a=A, b=B, **options):
        return rv.compare_paired(Y, a, b, model=model, **options)

    test = compare()
    assert test.first == rv.roc(Y, A).fit(model).auc()
    assert compare(confidence_level=1 - test.pvalue).estimate.low == pytest.approx(0, abs=1e-8)
    assert compare(margin=test.estimate.high).pvalue == pytest.approx(0.025)
    assert compare(B, A).estimate.high == pytest.approx(-test.estimate.low)
    assert compare(A, 2 * A).pvalue == 1
    assert pickle.loads(pickle.dumps(test)) == test


@pytest.mark.parametrize("method", ["auto", "wald", "corroc"])
def test_parts_of_the_curve_and_margins(method):
    how = {"model": "binormal", "method": method}
    area = rv.compare_paired(Y, A, B, **how)
    whole = rv.compare_paired(Y, A, B, "partial_auc", specificity=(0, 1), **how)
    assert numbers(whole) == pytest.approx(numbers(area), rel=1e-5)
    point = rv.compare_paired(Y, A, B, "sensitivity", specificity=0.9, **how)
    a, b = point.parameters["value"][:2]
    assert point.first.value == pytest.approx(stats.norm.cdf(a + b * stats.norm.ppf(0.1)))
    worse = rv.compare_paired(Y, B, A, alternative="greater", margin=area.estimate.high, **how)
    assert worse.pvalue == pytest.approx(0.025)
    assert "non-inferiority" in worse.method


@pytest.mark.parametrize("method", ["wald", "rockit"])
def test_with_nobody_in_common_the_test_is_the_independent_one(method):
    half = np.arange(len(Y)) < 80
    a, b = np.where(half, A, np.nan), np.where(half, np.nan, B)
    test = rv.compare_paired(Y, a, b, model="binormal", method=method, partly_paired=True)
    curves = [rv.roc(Y, x, nan_policy="omit") for x in (a, b)]
    apart = rv.compare_independent(*curves, model="binormal", method="indroc")
    assert numbers(test) == pytest.approx(numbers(apart), rel=1e-5)
    assert any("0 with both scores, 80 with only the first" in note for note in test.notes)


def test_rockit_recovers_the_model_from_partly_paired_ratings():
    y, a, b = ratings(30_000)
    a[:5000], b[-8000:] = np.nan, np.nan
    how = {"model": "binormal", "partly_paired": True}
    joint, apart = (rv.compare_paired(y, a, b, method=m, **how) for m in ("rockit", "auto"))
    assert joint.parameters["value"][:6] == pytest.approx([1.5, 0.8, 1, 1, 0.6, 0.6], abs=0.04)
    assert 0.85 * apart.estimate.se < joint.estimate.se < apart.estimate.se


def test_corroc_pools_continuous_scores():
    rng, y = np.random.default_rng(2), np.arange(4000) % 2
    a, b = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 4000).T + y
    test = rv.compare_paired(y, a, b, model="binormal", method="corroc")
    assert test.parameters["value"][:6] == pytest.approx([1, 1, 1, 1, 0.8, 0.8], abs=0.09)
    assert "pooled" in test.notes[0]


@pytest.mark.parametrize("method", ["auto", "corroc"])
def test_counts_stand_for_rows_in_any_order(method):
    rows, count = np.unique([Y, A, B], axis=1, return_counts=True)
    how = {"model": "binormal", "method": method}
    found = rv.compare_paired(*rows, count=count, **how)
    assert numbers(found) == pytest.approx(numbers(rv.compare_paired(Y, A, B, **how)))


def test_copies_in_a_cluster_add_nothing():
    a = np.where(np.arange(160) < 30, np.nan, A)
    how = {"model": "binormal", "partly_paired": True}
    once = rv.compare_paired(Y, a, B, cluster=np.arange(160), **how)
    y, a, b, cluster = (np.repeat(column, 3) for column in (Y, a, B, np.arange(160)))
    thrice = rv.compare_paired(y, a, b, cluster=cluster, sample_weight=np.full(480, 7), **how)
    assert numbers(thrice) == pytest.approx(numbers(once), rel=1e-3)


def test_a_row_with_neither_score_is_missing():
    a, b = (np.append(np.nan, x[1:]) for x in (A, B))
    how = {"model": "binormal", "partly_paired": True}
    with pytest.raises(rv.InputError, match="1 missing value"):
        rv.compare_paired(Y, a, b, **how)
    found = rv.compare_paired(Y, a, b, nan_policy="omit", **how)
    assert numbers(found) == numbers(rv.compare_paired(Y[1:], A[1:], B[1:], model="binormal"))


def test_a_degenerate_table_has_a_default_test_but_no_bivariate_fit():
    default, joint = (
        rv.compare_paired(Y, Y, B, model="binormal", method=m) for m in ("auto", "corroc")
    )
    assert default.pvalue < 1e-3
    assert np.isnan(joint.pvalue)
    assert all(any("degenerate" in note for note in test.notes) for test in (default, joint))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "kernel"}, "Kernel fits are not compared"),
        ({"model": None, "partly_paired": True}, "need a model"),
        ({"model": "proper", "method": "corroc"}, "for the binormal model"),
        ({"model": "proper", "statistic": "parameters"}, "for the binormal model"),
        ({"method": "corroc", "cluster": np.arange(160) // 2}, "independent rows"),
        ({"method": "indroc"}, "Choose from"),
        ({"statistic": "ppv"}, "not compared by"),
        ({"threshold": 2}, "no use for threshold"),
        ({"statistic": "parameters", "margin": 0.1}, "takes no margin"),
        ({"statistic": "parameters", "alternative": "less"}, "no direction"),
    ],
)
def test_paired_refusals(options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.compare_paired(Y, A, B, **({"model": "binormal"} | options))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (SECOND, "not a mixture"),
        (SECOND.fit("proper"), "Fit one model to both"),
        (SECOND.fit(method="least-squares"), "maximum likelihood"),
    ],
)
def test_independent_refusals(other, message):
    with pytest.raises(rv.InputError, match=message):
        rv.compare_independent(FIRST.fit(), other)


def test_binormal_curves_cross_where_their_lines_do():
    first, second = FIRST.fit(), rv.Curve.from_counts([9, 2, 2, 3, 34], [30, 9, 6, 4, 1]).fit()
    (a, b), (other_a, other_b) = first.params.values(), second.params.values()
    z = (other_a - a) / (b - other_b)

    found = first.crossings(second)

    assert len(found) == 1
    assert found["specificity"][0] == pytest.approx(stats.norm.sf(z), abs=1e-3)
    assert found["sensitivity"][0] == pytest.approx(stats.norm.cdf(a + b * z), abs=1e-3)
    gap = first.auc().value - second.auc().value
    assert found["area_before"][0] + found["area_after"][0] == pytest.approx(gap, abs=1e-4)
    assert len(first.crossings(first)) == 0
    with pytest.raises(rv.InputError, match="Give a Fit"):
        first.crossings(SECOND)
    with pytest.raises(rv.InputError, match="no fitted curve"):
        first.crossings(rv.Curve.from_counts([3], [3]).fit())


@pytest.mark.parametrize("method", ["corroc", "rockit", "indroc"])
def test_a_programs_name_without_a_model_says_what_to_add(method):
    with pytest.raises(rv.InputError, match="Add model='binormal'"):
        rv.compare_paired(Y, A, B, method=method)
