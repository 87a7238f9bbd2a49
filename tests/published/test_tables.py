"""2x2 tables and paired tables, against DescTools, epiR, DTComPair, gee and base R."""

from math import sqrt

import pytest

import rocval as rv
from tests.studies import close, limits

TABLES = ["compas_general", "compas_violent", "asah", "small"]
PAIRED = ["cass", "asah", "compas_violent"]
SHARES = ["sensitivity", "specificity", "ppv", "npv", "accuracy"]
METHODS = ["wilson", "wilson_cc", "clopper_pearson", "jeffreys", "agresti_coull", "wald"]


def entries(*ids):
    return pytest.mark.parametrize("entry", ids, indirect=True)


def triple(estimate):
    return estimate.value, *limits(estimate)


@pytest.fixture
def table(entry):
    return rv.ConfusionTable(**{cell: entry["data"][cell] for cell in ("tp", "fn", "fp", "tn")})


@pytest.fixture
def second_minus_first(entry):
    """Compares the two yes-or-no tests of the entry's paired table."""
    y, first, second = [1] * 4 + [0] * 4, [1, 1, 0, 0] * 2, [1, 0, 1, 0] * 2
    count = entry["data"]["cases"] + entry["data"]["controls"]
    return lambda name, **options: rv.compare_paired(
        y, second, first, name, threshold=1, count=count, **options
    )


@entries(*(f"proportions.{name}" for name in TABLES), "zero_cell")
@pytest.mark.parametrize("share", SHARES)
def test_six_intervals_for_a_share(share, table, entry, check):
    for method in METHODS:
        found = table.estimate(share, method=method.replace("_", "-"))
        check({"estimate": found.value, method: limits(found)}, entry["values"][share])


@entries(*(f"ratios.{name}" for name in TABLES))
def test_ratios_and_youdens_j(table, check):
    found = {
        "lr_pos": table.lr_positive(method="log"),
        "lr_neg": table.lr_negative(method="log"),
        "dor": table.dor(method="log"),
        "rr": table.risk_ratio(method="log"),
        "youden_wald": table.youden(method="wald"),
        "youden_newcombe": table.youden(method="newcombe"),
        "nnd": table.nnd(method="wilson"),
        "nsd": table.nsd(method="wilson"),
    }

    check({name: triple(estimate) for name, estimate in found.items()})


@entries("zero_cell")
def test_both_zero_cell_corrections(table, check):
    check({"dor_plus_half": triple(table.dor(zero_cell=0.5))})
    check({"dor_plus_one": triple(table.dor(zero_cell=1))})


@entries("predictive_values_at_base_rate")
@pytest.mark.parametrize("name", ["ppv", "npv"])
def test_mercaldos_predictive_values_at_other_base_rates(name, table, entry, check):
    rates = entry["values"]["base_rate"]

    found = [table.estimate(name, method="log", prevalence=rate) for rate in rates]

    check({name: [each.value for each in found], f"{name}_ci95": list(map(limits, found))})


@entries(*(f"paired_difference_ci.{name}" for name in PAIRED))
@pytest.mark.parametrize("name", ["sensitivity", "specificity"])
def test_walds_interval_for_a_paired_difference(name, second_minus_first, entry, check):
    check({name: limits(second_minus_first(name, method="wald").estimate)}, entry["values"]["wald"])


@entries(*(f"pv_wald_difference.{name}" for name in PAIRED))
@pytest.mark.parametrize("name", ["ppv", "npv"])
def test_walds_test_of_two_predictive_values(name, second_minus_first, entry, check):
    test, expected = second_minus_first(name, method="wald"), entry["values"][name]

    check({"diff": test.estimate.value, "se": test.estimate.se}, expected)
    check({"chi2": test.statistic**2, "p": test.pvalue}, expected)


@entries(*(f"mcnemar.{name}" for name in PAIRED))
@pytest.mark.parametrize("name", ["sensitivity", "specificity"])
def test_the_paired_permutation_test_is_mcnemars_exact_test(name, second_minus_first, entry):
    exact, draws = entry["values"][name]["p_exact"], 50_000

    test = second_minus_first(name, method="permutation-studentized", n_resamples=draws, rng=1)

    assert test.pvalue == close(exact, abs=4 * sqrt(exact * (2 - exact) / draws) + 2 / draws)
