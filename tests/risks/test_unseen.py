"""Samples that lack the few people on whom an estimate of calibration rests."""

import numpy as np
import pytest

import rocval as rv
from study.harness.grid import goal
from study.random_risks import ROWS, TEST, Design

SPREADS = ["brier_skill", "nagelkerke", "discrimination_slope", "discrimination"]


def at_a_horizon(y, risk, **design):
    return rv.survival.calibration(2 - 1.5 * y, y, risk, horizon=1, **design)


def coverage(name, levels, people, *, analyse=rv.calibration, controls_kept=1.0):
    """Each level is its share of people, their true risk and their stated one."""
    share, true, stated = np.transpose(levels)
    weight = np.r_[share * (1 - true), share * true]
    rows = np.repeat([0, 1], len(share)), np.tile(stated, 2)
    everyone = analyse(*rows, count=np.round(1e9 * weight))
    truth, rng, held = getattr(everyone, name).value, np.random.default_rng(1), []
    for _ in range(400):
        level = rng.choice(len(share), people, p=share)
        y = (rng.random(people) < true[level]).astype(int)
        chance = np.where(y, 1, controls_kept)
        kept = rng.random(people) < chance
        if 0 < y[kept].mean() < 1:
            found = getattr(
                analyse(y[kept], stated[level][kept], sample_weight=1 / chance[kept]), name
            )
            held.append(found.low <= truth <= found.high)
    return np.mean(held)


RARE_HIGH_RISK = [(0.94, 0.25, 0.25), (0.06, 0.95, 0.95)]
A_COIN_FOR_MOST = [(0.93, 0.47, 0.49), (0.07, 0.98, 0.9)]


@pytest.mark.parametrize("name", SPREADS)
def test_a_spread_allows_for_a_risk_that_was_not_drawn(name):
    assert coverage(name, RARE_HIGH_RISK, 25) >= 0.925


def test_the_median_distance_allows_for_cases_where_none_were_seen():
    assert coverage("e50", [(0.7, 0.02, 0.005), (0.2, 0.3, 0.3), (0.1, 0.6, 0.6)], 100) >= 0.925


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("e50", [(0.51, 0.1, 0.1), (0.49, 0.4, 0.6)]),
        ("e90", [(0.7, 0.05, 0.05), (0.205, 0.3, 0.3), (0.095, 0.6, 0.9)]),
        ("e90", [(0.89, 0.05, 0.05), (0.11, 0.4, 0.7)]),
    ],
)
def test_a_quantile_of_the_distances_may_leap_between_common_risks(name, levels):
    assert coverage(name, levels, 600) >= 0.925


@pytest.mark.parametrize("name", ["e50", "emax"])
def test_so_may_the_window_of_the_smooth_curve(name):
    three_hold_two_thirds = [(0.113, 0.71, 0.548), (0.092, 0.95, 0.627), (0.453, 0.696, 0.631)]

    assert coverage(name, [(0.342, 0.214, 0.179), *three_hold_two_thirds], 2000) >= 0.925


@pytest.mark.parametrize("name", ["brier", "log_loss"])
def test_so_does_a_loss_that_hardly_varies(name):
    assert coverage(name, A_COIN_FOR_MOST, 20) >= 0.925


@pytest.mark.parametrize(
    ("name", "levels"), [("brier_skill", RARE_HIGH_RISK), ("brier", A_COIN_FOR_MOST)]
)
def test_and_so_do_both_at_a_horizon(name, levels):
    assert coverage(name, levels, 25, analyse=at_a_horizon) >= 0.925


def test_observed_over_expected_can_be_higher_than_in_a_sample_of_cases_alone():
    levels = [(0.5, 0.01, 0.01), (0.15, 0.97, 0.7), (0.35, 0.999, 0.99)]
    assert coverage("observed_expected_high", levels, 30) >= 0.925


def test_observed_over_expected_allows_for_heavy_controls_of_high_risk():
    levels = [(0.95, 0.025, 0.025), (0.05, 0.5, 0.5)]
    assert coverage("observed_expected", levels, 200, controls_kept=0.2) >= 0.925


@pytest.mark.parametrize(
    ("number", "name"),
    [
        pytest.param(652, "`miscalibration_low`", id="most people lie next to the base rate"),
        pytest.param(4020, "`miscalibration_high`", id="the same from above"),
        pytest.param(1142, "`miscalibration_high`", id="a few cases in a row among heavy controls"),
        pytest.param(474, "`miscalibration_low`", id="the same with the classes exchanged"),
        pytest.param(10300, "`emax`", id="the curve is noisy where few people are"),
        pytest.param(10998, "`emax`", id="the same with weights"),
        pytest.param(10052, "`e50`", id="the median lies within one level"),
        pytest.param(630, "`observed_expected_low`", id="a sample of one risk"),
        pytest.param(735, "`observed_expected`", id="no heavy control at the top"),
        pytest.param(735, "`in_the_large`", id="the same for the intercept"),
        pytest.param(238, "`brier`", id="the same for a loss"),
        pytest.param(408, "`discrimination_slope`", id="no case at the bottom"),
        pytest.param(272, "`nagelkerke`", id="the same where the risks are too extreme"),
        pytest.param(888, "`brier_skill`", id="a skill near its peak"),
        pytest.param(888, "`nagelkerke`", id="an R2 near its peak"),
        pytest.param(888, "`brier_skill` at a horizon", id="a peak at a horizon"),
        pytest.param(831, "`brier_skill`", id="a rare risk among heavy people"),
        pytest.param(19, "`brier_skill` at a horizon", id="no heavy case at the top"),
        pytest.param(19, "`nagelkerke_recalibrated`", id="the same flattens the line"),
        pytest.param(372, "`slope`", id="one or two people hold the line back"),
        pytest.param(868, "`test`", id="a fraction of a case is due at one risk"),
    ],
)
def test_designs_that_were_drawn_at_random(number, name):
    (row,) = (row for row in [*ROWS, TEST] if row.name == name)
    ((share,),) = Design(number).cell().measure([row], 800, seed=1, beside=False)
    assert share.held >= goal(row.is_test)


def test_a_side_is_unknown_if_the_only_risk_may_belong_to_the_other():
    y = np.arange(100) < 22
    near, far = (rv.calibration(y, np.full(100, it)).observed_expected_low for it in (0.2, 0.05))
    assert (near.low, near.high) == (0, np.inf)
    assert 0 < far.low < far.high < np.inf


def test_one_heavy_case_among_a_dozen_people_refutes_no_risk():
    y, weight = np.arange(12) == 0, np.where(np.arange(12) < 3, 4, 1)
    test = rv.calibration(y, np.linspace(0.03, 0.05, 12), sample_weight=weight).test()
    # One of the three heavy people is a case in one sample out of eleven.
    assert test.statistic > 6
    assert test.pvalue > 0.05


def test_a_lone_case_at_the_top_is_no_proof_of_miscalibration():
    y, risk = np.zeros(100), np.linspace(0.04, 0.06, 100)
    y[[20, 45, 60, 80, 99]] = 1
    assert rv.calibration(y, risk).miscalibration_high.low == 0


def test_a_sides_ratio_stops_where_everybody_would_be_a_case():
    y, risk = [0, 1, 0, 1], [0.617, 0.617, 0.655, 0.655]
    found = rv.calibration(y, risk, count=[61, 115, 8, 16], sample_weight=[6, 6, 1, 1])
    assert found.observed_expected_high.high <= 1 / 0.655 + 1e-9


@pytest.mark.parametrize("name", ["brier", "log_loss", *SPREADS])
def test_risks_next_to_certainty_are_treated_alike_at_both_ends(name):
    y, risk = np.repeat([0, 1, 1], [4, 15, 1]), np.repeat([0.8, 1], [19, 1])
    a, b = (getattr(rv.calibration(*it), name) for it in ((y, risk), (1 - y, 1 - risk)))
    assert (a.low, a.high) == pytest.approx((b.low, b.high))


def test_discrimination_cannot_pass_the_variance_of_a_coin():
    assert (
        rv.calibration([0, 0, 0, 1, 1, 1], [0.1, 0.2, 0.6, 0.5, 0.8, 0.9]).discrimination.high
        == 0.25
    )


def test_certain_risks_that_were_all_right_do_not_bound_the_log_loss():
    found = rv.calibration([0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1])

    assert (found.log_loss.low, found.log_loss.high) == (0, np.inf)
    assert (found.log_likelihood.low, found.log_likelihood.high) == (-np.inf, 0)


def test_one_outlying_risk_does_not_hide_a_distance_that_thousands_show():
    found = rv.calibration([1, 0, 1, 0, 1], [0.01, 0.01, 0.02, 0.02, 0.6], count=[1000] * 4 + [1])

    assert 0.45 < found.emax.low < found.emax.value
