"""Tests of independence, the exact odds ratio, phi and kappa."""

from math import isnan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rocval as rv
from tests import naive
from tests.naive import tools
from tests.studies import DESIGNS, close, limits, noted, simulated

CELLS = ("tp", "fn", "fp", "tn")
tables = st.tuples(*[st.integers(0, 30)] * 4).filter(
    lambda c: all([c[0] + c[1], c[2] + c[3], c[0] + c[2], c[1] + c[3]])
)


def table_of(cells):
    return rv.ConfusionTable(**dict(zip(CELLS, cells, strict=True)))


@given(tables)
def test_fishers_test_and_the_chi_squares_are_scipys(cells):
    table, square = table_of(cells), np.reshape(cells, (2, 2))

    for side in ("two-sided", "greater", "less"):
        expected = stats.fisher_exact(square, alternative=side).pvalue
        assert table.test(alternative=side).pvalue == close(expected, abs=0)
    for method in ("chi-square", "yates"):
        test = table.test(method=method)
        expected = stats.chi2_contingency(square, correction=method == "yates")
        assert (test.statistic, test.pvalue) == close((expected.statistic, expected.pvalue))


@given(tables)
def test_the_exact_odds_ratio_is_scipys(cells):
    expected = stats.contingency.odds_ratio(np.reshape(cells, (2, 2)))

    found = table_of(cells).dor(method="exact", confidence_level=0.9)

    triple = expected.statistic, *expected.confidence_interval(0.9)
    assert (found.value, *limits(found)) == close(triple, rel=1e-7)


def test_exact_methods_meet_the_approximate_ones_in_a_huge_table():
    table = table_of([10**7, 10**7 + 9000, 3 * 10**7, 3 * 10**7])

    assert limits(table.dor(method="exact")) == close(limits(table.dor()), rel=1e-6)
    assert table.test().pvalue == close(table.test(method="yates").pvalue, rel=1e-3)


def test_past_their_limit_exact_methods_are_refused_and_the_default_gives_way():
    table = table_of([10**12] * 4)

    assert table.test().method == "Pearson's chi-square"
    for call in (lambda: table.test(method="fisher"), lambda: table.dor(method="exact")):
        with pytest.raises(rv.InputError, match="too many for an exact method"):
            call()


def test_a_table_without_a_margin_says_why():
    table = table_of([0, 5, 0, 7])

    assert isnan(table.test().pvalue)
    assert noted(table.test(), "nobody is rated high risk")
    for estimate in (table.dor(method="exact"), table.phi()):
        assert isnan(estimate.value)
        assert noted(estimate, "undefined")
    assert table.kappa().value == 0


@pytest.mark.parametrize("design", [["sample_weight"], ["cluster"]])
def test_weights_and_clusters_refuse_the_named_tests(design):
    table = simulated(40, design).curve().at(0.5)

    for call in (lambda: table.test(method="chi-square"), lambda: table.dor(method="exact")):
        with pytest.raises(rv.InputError, match="independent rows of equal weight"):
            call()


def test_copies_in_a_cluster_add_no_evidence():
    study = simulated(60)
    pearson = study.curve().at(0.5).test(method="chi-square").statistic

    copied = rv.roc(study.y, study.a, count=np.full(60, 5), cluster=np.arange(60)).at(0.5).test()

    assert copied.statistic == close(pearson * 59 / 60)


@pytest.mark.parametrize("weight", [0.3, 1, 7])
def test_equal_weights_leave_the_exact_methods(weight):
    study = simulated(60)
    plain = study.curve().at(0.5)

    weighted = rv.roc(study.y, study.a, sample_weight=np.full(60, weight)).at(0.5)

    assert weighted.test() == plain.test()
    assert limits(weighted.dor(method="exact")) == limits(plain.dor(method="exact"))


def test_a_few_sites_can_show_a_clear_association_but_agreement_alone_cannot():
    def pvalue(cells, sites):
        y, positive = np.tile([[0, 1, 0, 1], [0, 0, 1, 1]], sites)
        design = {"count": np.tile(cells, sites), "cluster": np.arange(4 * sites) // 4}
        return rv.roc(y, positive, **design).at(1).test().pvalue

    assert pvalue([8, 2, 2, 8], 8) < 1e-4
    assert pvalue([6, 5, 5, 6], 3) > 0.05


@pytest.mark.parametrize("name", ["phi", "kappa"])
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_phi_and_kappa_with_the_delta_methods_error(name, design, prevalence, monkeypatch):
    monkeypatch.setitem(naive.INDICATORS, name, getattr(tools, name))
    study = simulated(50, design)
    people, estimate = study.people(), getattr(study.curve().at(0.5), name)

    found, wald = estimate(prevalence=prevalence), estimate(prevalence=prevalence, method="wald")

    pulls = naive.indicator_pulls(name, people, 0.5, prevalence)
    assert found.value == close(naive.indicator(name, naive.cells(people, 0.5), prevalence))
    assert found.se**2 == close(naive.indicator_variance(people, pulls))
    assert found.low < found.value < found.high
    assert np.mean(limits(wald)) == close(found.value)


@pytest.mark.parametrize("cells", [(140, 60, 240, 560), (90, 10, 90, 810), (490, 10, 10, 490)])
@pytest.mark.parametrize("name", ["phi", "kappa"])
def test_their_default_interval_holds_its_level_with_fifty_people(cells, name):
    truth = getattr(tools, name)(*cells)
    draws = np.random.default_rng(1).multinomial(50, np.divide(cells, 1000), 3000)
    samples, times = np.unique(draws, axis=0, return_counts=True)

    low, high = np.transpose([limits(getattr(table_of(c), name)()) for c in samples.tolist()])

    assert times[(low > truth) | (high < truth)].sum() <= 0.075 * len(draws)
