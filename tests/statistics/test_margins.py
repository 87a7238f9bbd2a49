"""A test with a margin is its comparison's interval, turned round."""

import pickle
from functools import partial

import numpy as np
import pytest
from scipy import stats

import rocval as rv

_rng = np.random.default_rng(6)
Y = np.repeat([0, 1], [150, 90])
_shared = _rng.normal(size=240)
A, B, C = (shift * Y + _shared + 0.7 * _rng.normal(size=240) for shift in (1.4, 1.3, 1.35))
TIME, EVENT = _rng.exponential(np.exp(-_shared)), _rng.random(240) < 0.8
SITE = _rng.integers(12, size=240)

paired = partial(rv.compare_paired, Y, A, B)
independent = partial(rv.compare_independent, rv.roc(Y, A), rv.roc(Y[::2], B[::2]))
timed = partial(rv.survival.compare_paired, TIME, EVENT, A, B, horizon=0.7)
at_cut = {"statistic": "sensitivity", "threshold": 0.7}
DIFFERENCES = {
    "paired": paired,
    "few people": partial(rv.compare_paired, Y[::20], A[::20], B[::20]),
    "clusters": partial(paired, cluster=SITE),
    "weights": partial(paired, sample_weight=SITE + 1),
    "delong": partial(paired, method="delong"),
    "hanley-mcneil": partial(paired, method="hanley-mcneil"),
    "at a cut-off": partial(paired, **at_cut),
    "tango": partial(paired, **at_cut, method="mcnemar"),
    "bootstrap": partial(paired, method="bootstrap", rng=1),
    "thin bootstrap": partial(paired, method="bootstrap", rng=1, cluster=SITE),
    "basic": partial(paired, method="bootstrap-basic", rng=1),
    "studentized": partial(paired, method="bootstrap-studentized", rng=1),
    "independent": independent,
    "welch": partial(independent, method="delong"),
    "survival": timed,
    "survival wald": partial(timed, method="wald"),
    "survival bootstrap": partial(timed, method="bootstrap", rng=1, n_resamples=400),
    "correlations": partial(rv.compare_correlations, Y, A, B),
    "reported": partial(rv.compare_reported_correlations, 0.42, 0.45, 113, between=0.6),
}


@pytest.mark.parametrize("level", [0.9, 0.95])
@pytest.mark.parametrize("compare", DIFFERENCES.values(), ids=DIFFERENCES)
def test_it_rejects_just_when_the_interval_clears_the_margin(compare, level):
    found, tail = compare(confidence_level=level).estimate, (1 - level) / 2
    assert found.low < 0 < found.high

    for scale in (1 - 1e-7, 1 + 1e-7):
        low, high = scale * found.low, scale * found.high
        above = compare(margin=-low, alternative="greater")
        below = compare(margin=high, alternative="less")
        uneven, both = compare(margin=(low, 1.2 * high)), compare(margin=max(-low, high))
        assert [test.pvalue < tail for test in (above, below, uneven, both)] == [scale > 1] * 4

    assert above.method.endswith("non-inferiority")
    assert both.method.endswith("equivalence")
    assert both.estimate == compare().estimate
    assert "The alternative is that" in " ".join(both.notes)
    assert pickle.loads(pickle.dumps(both)) == both


def test_wald_is_two_one_sided_z_tests():
    found = paired(method="delong", margin=0.05)
    value, se = found.estimate.value, found.estimate.se
    assert found.pvalue == pytest.approx(stats.norm.sf((0.05 - abs(value)) / se))


def test_an_estimate_past_the_margin_is_evidence_against():
    worse = partial(rv.compare_paired, Y, -A, B, margin=0.05)
    assert worse(alternative="greater").pvalue > 0.999
    assert worse().pvalue > 0.999
    assert worse(alternative="less").pvalue < 0.001


def test_identical_scores_are_not_equivalent_on_six_people():
    y, score = [0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]
    assert rv.compare_paired(y, score, score, margin=0.05).pvalue > 0.2
    assert rv.compare_paired(Y, A, A, margin=0.05).pvalue < 0.01


def test_replicates_show_no_more_than_their_number():
    assert paired(method="bootstrap", n_resamples=199, rng=1, margin=0.5).pvalue == 1 / 200


@pytest.mark.parametrize("method", ["log", "moskowitz-pepe", "leisenring-wald"])
def test_a_ratio_takes_its_margin_as_a_factor(method):
    compare = partial(paired, "ppv", threshold=0.7, method=method)
    low = compare().estimate.low
    for factor in (low, 1 / low):
        assert compare(margin=factor, alternative="greater").pvalue == pytest.approx(0.025)
    with pytest.raises(rv.InputError, match="begin below 1"):
        compare(margin=(-0.1, 0.1))


def within_strata(**asked):
    return rv.compare_strata(Y, _shared, SITE % 3, threshold=0, **asked).association


added = partial(rv.added_value, Y, _shared + Y / 10, {"site": SITE})
ODDS_RATIOS = {
    "strata": within_strata,
    "strata with clusters": partial(within_strata, cluster=SITE),
    "added value": added,
    "few people": partial(rv.added_value, Y[::10], _shared[::10], {"site": SITE[::10]}),
    "wald": partial(added, method="wald"),
    "clusters": partial(added, cluster=SITE),
}


@pytest.mark.parametrize("compare", ODDS_RATIOS.values(), ids=ODDS_RATIOS)
def test_an_odds_ratio_is_tested_by_its_own_interval(compare):
    found = compare().estimate
    tests = (
        compare(margin=1 / found.low, alternative="greater"),
        compare(margin=found.high, alternative="less"),
        compare(margin=(found.low, 2 * found.high)),
    )
    assert [test.pvalue for test in tests] == pytest.approx([0.025] * 3, rel=1e-3)
    assert tests[2].estimate == found
    assert compare(margin=1e30).pvalue < 1e-8


def test_an_infinite_odds_ratio_is_not_inferior_and_not_equivalent():
    compare = partial(rv.compare_strata, [rv.ConfusionTable(tp=3, fn=0, fp=4, tn=3)] * 2)
    low = compare().odds_ratio.low
    assert low < 1
    assert compare(margin=1 / low, alternative="greater").association.pvalue == pytest.approx(0.025)
    assert compare(margin=2).association.pvalue > 0.5


@pytest.mark.parametrize("index", ["nri", "continuous_nri", "idi"])
@pytest.mark.parametrize("design", [{}, {"method": "wald"}, {"cluster": SITE}], ids=str)
def test_reclassification_is_tested_by_its_own_intervals(index, design):
    def moved(**asked):
        risks = stats.norm.cdf([A, C])
        return getattr(rv.reclassification(Y, *risks, 0.5, **design, **asked), index)

    total, test = moved().total, moved().test
    above = moved(margin=-total.low, alternative="greater")
    below = moved(margin=total.high, alternative="less")

    assert test is None
    assert [above.test.pvalue, below.test.pvalue] == pytest.approx([0.025] * 2)
    assert above.test.estimate == total
    assert "non-inferiority" in repr(above)


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_many_are_within_a_margin_when_the_weakest_pair_is(alternative):
    asked = {"margin": 0.08, "alternative": alternative}
    found = rv.compare_many(Y, np.column_stack([A, B, C]), **asked)
    each = [rv.compare_paired(Y, a, b, **asked).pvalue for a, b in [(A, B), (A, C), (B, C)]]
    assert found.pairs["pvalue"] == pytest.approx(each)
    assert found.pvalue == pytest.approx(max(each))
    assert (found.pairs["adjusted_pvalue"] >= found.pairs["pvalue"]).all()
    assert "chi-square" not in repr(found)


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_the_level_holds_on_the_margin(alternative):
    rng, y = np.random.default_rng(2), np.repeat([0, 1], [80, 40])
    shifts = np.sqrt(2) * stats.norm.ppf([0.75, 0.9])
    pvalues = [
        rv.compare_paired(y, *scores, margin=0.15, alternative=alternative).pvalue
        for scores in rng.normal(size=(1500, 2, 120)) + shifts[:, None] * y
    ]
    assert 0.02 < np.mean(np.array(pvalues) < 0.05) < 0.065


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"margin": 0}, "positive number"),
        ({"margin": -0.05, "alternative": "greater"}, "positive number"),
        ({"margin": 5}, "own units"),
        ({"margin": float("nan")}, "not a margin"),
        ({"margin": "0.05"}, "not a margin"),
        ({"margin": [0.05]}, "not a margin"),
        ({"margin": (0.05, 0.1)}, "begin below 0"),
        ({"margin": (-0.05, 0.1), "alternative": "less"}, "two-sided"),
        ({"margin": 0.05, "method": "permutation"}, "takes no margin"),
        ({"margin": 0.05, "method": "mcnemar-exact", **at_cut}, "takes no margin"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(rv.InputError, match=message):
        paired(**keywords)


@pytest.mark.parametrize("compare", [added, partial(paired, **at_cut, method="log")])
def test_a_difference_is_not_taken_for_a_twentyfold_factor(compare):
    with pytest.raises(rv.InputError, match=r"0\.05 to 20\. Give 1\.05"):
        compare(margin=0.05)


def test_an_odds_ratio_prints_its_margin():
    assert "between 0.5 and 2" in repr(rv.odds_ratio(Y, _shared, margin=2))


def test_refusals_elsewhere():
    with pytest.raises(rv.InputError, match="takes no margin"):
        within_strata(continuity=True, margin=2)
    with pytest.raises(rv.InputError, match="only against a margin"):
        rv.reclassification(Y, Y / 2, Y / 3, alternative="greater")
    with pytest.raises(rv.InputError, match="takes no margin"):
        DIFFERENCES["reported"](method="williams", margin=0.1)
    with pytest.raises(rv.InputError, match="two-sided"):
        rv.compare_many(Y, np.column_stack([A, B]), alternative="greater")
