"""The default tests see faults that cancel in the intercept and the slope."""

import numpy as np
import pytest
from scipy import stats

import rocval as rv
from tests.studies import close, noted

OUTCOME, RISK = np.tile([0, 1], 4), np.repeat([0.02, 0.2, 0.5, 0.8], 2)
PEOPLE = [19600, 400, 700, 300, 700, 300, 100, 900]


@pytest.mark.parametrize("design", ["plain", "sample_weight", "cluster"])
def test_a_bend_is_found_on_its_own_side(design):
    outcome, risk = OUTCOME.repeat(PEOPLE), RISK.repeat(PEOPLE)
    columns = {"sample_weight": np.ones(len(risk)), "cluster": np.arange(len(risk)) % 50}
    result = rv.calibration(outcome, risk, **{k: v for k, v in columns.items() if k == design})

    assert result.test(method="score").pvalue > 0.99
    assert result.test().pvalue < 1e-6
    assert result.miscalibration_test("high", method="score").pvalue < 1e-6
    assert result.miscalibration_test("low", method="score").pvalue > 0.99


def test_the_pvalue_is_bonferronis_of_the_worst_bins_g_test():
    test = rv.calibration(OUTCOME[2:], RISK[2:], count=PEOPLE[2:]).test()
    worst = stats.power_divergence([700, 300], [500, 500], lambda_="log-likelihood")

    assert test.statistic == close(worst.statistic)
    assert np.log(test.pvalue) == close(np.log(2 * 3 * worst.pvalue))
    assert test.method.endswith("slope 1, and of each of 3 bins (Bonferroni)")
    assert noted(test, "worst bin")


def test_rows_of_the_norms_that_share_a_risk_are_tested_apart():
    norms, people = {1: 0.5, 2: 0.1, 3: 0.5}, [70, 30, 90, 10, 30, 70]
    weight = [1, 1, 1.001, 1.001, 1, 1]
    result = rv.calibration(
        [0, 1] * 3, [1, 1, 2, 2, 3, 3], count=people, sample_weight=weight, norms=norms
    )

    assert result.test(method="score").pvalue > 0.99
    worst = stats.power_divergence([70, 30], [50, 50], lambda_="log-likelihood")
    # With unequal weights the three bins share a tenth of the level.
    assert result.test().pvalue == close(10 * 3 * worst.pvalue, rel=0.01)
    assert result.miscalibration_test("high").pvalue < 0.001
