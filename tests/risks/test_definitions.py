"""Each kernel against its definition, with ties, counts, weights and clusters."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

import rocval as rv
from rocval.risks.result import ESTIMATES
from tests.naive import calibration as naive
from tests.naive.people import bessel
from tests.studies import DESIGNS, close, limits, simulated, studies

INSIDE = [0.02, 0.1, 0.25, 0.3, 0.5, 0.7, 0.95]


@st.composite
def with_risks(draw, risks=(0.0, *INSIDE, 1.0), **options):
    study = draw(studies(**options))
    size = len(study.y)
    risk = draw(st.lists(st.sampled_from(risks), min_size=size, max_size=size))
    return replace(study, a=np.array(risk), direction="higher")


def calibrated(study, **options):
    return rv.calibration(study.y, study.a, **study.design, **options)


def larger(design=(), rows=300):
    study = simulated(rows, design)
    return replace(study, a=expit(study.a - 1))


def numbers(result):
    estimates = [getattr(result, name) for name in ESTIMATES]
    return [number for found in estimates for number in (found.value, found.se, *limits(found))]


@given(with_risks(INSIDE))
def test_losses_are_means_over_people(study):
    result, people = calibrated(study), study.people()
    rate = naive.base_rate(people)

    assert result.brier.value == close(naive.brier(people))
    assert result.brier.se == close(naive.mean_se(people, lambda p: (p.case - p.score) ** 2))
    assert result.brier_skill.value == close(1 - naive.brier(people) / (rate * (1 - rate)))
    assert result.log_loss.value == close(naive.log_loss(people))
    assert result.log_likelihood.value == close(-len(people) * naive.log_loss(people))


@given(with_risks(INSIDE))
def test_observed_over_expected_on_each_side_and_in_each_bin(study):
    result, people = calibrated(study), study.people()
    rate = result.observed.value

    def ratio(include):
        return close(naive.observed_expected([p for p in people if include(p.score)]))

    assert rate == close(naive.base_rate(people))
    assert result.observed_expected.value == ratio(lambda risk: True)
    # A risk that is the base rate is high, however the sum of the weights was rounded.
    assert result.observed_expected_high.value == ratio(lambda risk: risk >= rate * (1 - 1e-12))
    assert result.observed_expected_low.value == ratio(lambda risk: risk < rate * (1 - 1e-12))
    assert result.bins["ratio"].tolist() == [ratio(r.__eq__) for r in sorted(set(study.a))]


@given(with_risks())
def test_the_decomposition_and_its_two_sides(study):
    result, people = calibrated(study), study.people()
    parts = result.miscalibration.value - result.discrimination.value + result.uncertainty.value

    assert result.miscalibration.value == close(naive.miscalibration(people))
    assert result.miscalibration_high.value == close(naive.miscalibration(people, max))
    assert result.miscalibration_low.value == close(naive.miscalibration(people, min))
    assert parts == close(result.brier.value)


@given(with_risks(most=10))
def test_each_side_is_the_avoidable_loss_at_its_thresholds(study):
    result, people = calibrated(study), study.people()
    rate = naive.base_rate(people)

    assert result.miscalibration_low.value == close(naive.avoidable_loss(people, 0, rate))
    assert result.miscalibration_high.value == close(naive.avoidable_loss(people, rate, 1))


@given(with_risks())
def test_predictiveness(study):
    table, people = calibrated(study).predictiveness(), study.people()
    fit, cases = naive.isotonic(people), [p for p in people if p.case]

    def shares(group):
        return [naive.mean(group, lambda p, risk=risk: p.score <= risk) for risk in fit]

    assert table["risk"].tolist() == list(fit)
    assert table["rate"].tolist() == close(list(fit.values()))
    assert table["percentile"].tolist() == close(shares(people))
    assert table["cases"].tolist() == close(shares(cases))


@given(with_risks([0.0, 0.125, 0.25, 0.375, 0.5, 0.875, 1.0]))
def test_the_smooth_curve_is_lowess(study):
    result = calibrated(study)
    outcome, risk, weight = np.array([person[:3] for person in study.people()]).T
    fit = {at: naive.lowess(outcome, risk, at, weight) for at in risk}
    distances = [abs(fit[at] - at) for at in risk]

    assert result.ici.value == close(np.average(distances, weights=weight), abs=1e-8)
    assert result.emax.value == close(max(distances), abs=1e-8)
    wanted = np.clip([fit[at] for at in result.smooth["risk"]], 0, 1)
    assert result.smooth["rate"] == close(wanted, abs=1e-8)


@given(with_risks())
def test_every_interval_holds_its_estimate_or_says_why_not(study):
    result = calibrated(study)
    for name in ESTIMATES:
        found = getattr(result, name)
        if np.isnan([found.value, found.low, found.high]).any():
            assert found.notes, name
        else:
            assert found.low - 1e-12 <= found.value <= found.high + 1e-12, name
    for test in (
        result.test(),
        result.test(method="spiegelhalter"),
        result.miscalibration_test("low"),
    ):
        assert 0 <= test.pvalue <= 1 or test.notes


@pytest.mark.parametrize("design", ["weights", "clusters", "all three"])
def test_the_slope_solves_the_likelihood_and_has_a_sandwich_error(design):
    study = larger(DESIGNS[design])
    result, people = calibrated(study), study.people()
    outcome, risk, weight = np.array([person[:3] for person in people]).T
    terms = np.column_stack([np.ones(len(risk)), logit(risk)])
    fitted = expit(terms @ [result.intercept.value, result.slope.value])
    scores = terms * (weight * (outcome - fitted))[:, None]
    pulls = np.linalg.solve(terms.T * (weight * fitted * (1 - fitted)) @ terms, scores.T)[1]
    if study.cluster is not None:
        pulls = np.bincount(np.unique([p.cluster for p in people], return_inverse=True)[1], pulls)

    assert scores.sum(axis=0) == close([0, 0], abs=1e-8)
    assert result.slope.se == close(np.sqrt(bessel(len(pulls)) * pulls @ pulls), rel=1e-6)


@pytest.mark.parametrize("design", DESIGNS)
def test_row_order_never_matters(design):
    study = larger(DESIGNS[design])
    shuffled = study.take(np.random.default_rng(0).permutation(len(study.y)))
    first, second = calibrated(study), calibrated(shuffled)

    assert numbers(second) == close(numbers(first))
    assert second.sides["pvalue"] == close(first.sides["pvalue"])


def test_counts_are_repeated_rows():
    study = larger(["count"])
    repeated = replace(study.take(np.repeat(np.arange(len(study.y)), study.count)), count=None)

    assert calibrated(repeated).to_dict().keys() >= set(ESTIMATES)
    assert numbers(calibrated(study)) == close(numbers(calibrated(repeated)))
    assert calibrated(study).sides == calibrated(repeated).sides


@pytest.mark.parametrize("scale", [1e-30, 7, 1e30])
@pytest.mark.parametrize("design", ["weights", "all three"])
def test_the_scale_of_sampling_weights_changes_nothing(design, scale):
    study = larger(DESIGNS[design])
    first = calibrated(study)
    second = calibrated(replace(study, sample_weight=scale * study.sample_weight))

    assert numbers(second) == close(numbers(first), rel=1e-7)
    assert second.bins["rate_low"] == close(first.bins["rate_low"])
    assert second.sides["pvalue"] == close(first.sides["pvalue"])


@pytest.mark.parametrize("seed", range(40))
def test_equal_weights_of_any_size_agree_where_rates_tie(seed):
    generator = np.random.default_rng(seed)
    risk = generator.choice(np.arange(1, 10) / 10, 30)
    outcome = generator.random(30) < risk
    first, *others = (
        numbers(rv.calibration(outcome, risk, sample_weight=np.full(30, weight)))
        for weight in (1, 0.1, 1 / 3, 7.7)
    )

    for other in others:
        assert other == close(first, rel=1e-6, abs=1e-7)


@given(with_risks(INSIDE))
def test_no_interval_shrinks_as_the_confidence_rises(study):
    results = [calibrated(study, confidence_level=level) for level in (0.5, 0.9, 0.95, 0.999)]
    sides = ("observed_expected_low", "observed_expected_high")
    for name in (*sides, "slope", "in_the_large", "brier", "brier_skill", "discrimination_slope"):
        low, high = np.transpose([limits(getattr(result, name)) for result in results])
        assert not (low[1:] > low[:-1] + 1e-9).any(), name
        assert not (high[1:] < high[:-1] - 1e-9).any(), name


DISTANCES = ("ici", "e50", "e90", "emax")


def test_no_distances_lower_limit_rises_where_weights_leave_few_degrees_of_freedom():
    outcome, risk = [0, 1, 1, 1, 0, 1, 1, 1], expit([-2, -3, -3, -3, -2, -2, -3, -2])
    weight = [6, 2.1, 2.5, 0.3, 0.15, 0.24, 3.3, 3.1]
    results = [
        rv.calibration(outcome, risk, sample_weight=weight, confidence_level=level)
        for level in (0.5, 0.8, 0.9, 0.95, 0.99)
    ]

    for name in DISTANCES:
        assert (np.diff([getattr(result, name).low for result in results]) <= 0).all(), name


@pytest.mark.parametrize(
    ("outcome", "log_odds", "weight"),
    [
        pytest.param(
            [0, *[1] * 7, 0, 0, 1, 1, 1],
            [-3, -3, -3, -4, -1, -3, -2, -3, -1, -1, -2, -3, -2],
            [1, 1, 1, 7, 1, 7, *[1] * 7],
            id="no residuals",
        ),
        pytest.param(
            [0, 1, 0, 1, *[0] * 12],
            [-1, 0, -2, 2, -1, -1, -1, -1, -3, -3, -3, -1, 0, -1, -1, -2],
            [*[1] * 6, 10, 1, 10, *[1] * 7],
            id="on the diagonal",
        ),
        pytest.param(
            [0, 1, 0, 0, 1, 0, 0],
            [-1, 0, -3, 0, 1, -1, -2],
            [1, 1, 1, 1, 1, 1, 7],
            id="tied distances",
        ),
    ],
)
def test_rounding_does_not_move_the_limits_of_distances(outcome, log_odds, weight):
    first, *others = (
        rv.calibration(outcome, expit(log_odds), sample_weight=np.multiply(scale, weight))
        for scale in (1, 0.37, 0.1, 1 / 3, 7.7, 1e90)
    )

    for other in others:
        for name in DISTANCES:
            assert limits(getattr(other, name)) == close(limits(getattr(first, name)), abs=1e-6)


def test_copies_in_a_cluster_add_no_precision():
    study = larger()
    rows = np.repeat(np.arange(len(study.y)), 5)
    alone, copied = calibrated(study), calibrated(replace(study.take(rows), cluster=rows))

    assert copied.brier.se == close(alone.brier.se)
    for name in ("brier", "observed_expected_high", "slope", "miscalibration", "ici"):
        assert limits(getattr(copied, name)) == close(limits(getattr(alone, name)), rel=0.05)


def test_many_distinct_risks():
    """Enough for several tasks, and for the smooth curve to merge close risks."""
    generator = np.random.default_rng(3)
    risk = generator.beta(1, 4, 100_000)
    outcome = generator.random(len(risk)) < risk**0.8
    result = rv.calibration(outcome, risk)
    fit = IsotonicRegression().fit_transform(risk, outcome)
    points = result.smooth["risk"][::8]

    assert result.predictiveness()["rate"] == close(np.sort(fit))
    assert result.brier.value - result.miscalibration.value == close(np.mean((outcome - fit) ** 2))
    exact = [naive.lowess(outcome, risk, at) for at in points]
    assert result.smooth["rate"][::8] == close(exact, abs=1e-4)


def test_rounding_does_not_choose_the_rarer_of_two_equal_classes():
    outcome, risk = np.arange(60) % 3 == 0, np.linspace(0.1, 0.9, 60)
    weight = np.where(np.isin(np.arange(60), [0, 6]), 11, 1)
    first, *others = (
        limits(rv.calibration(outcome, risk, sample_weight=scale * weight).discrimination_slope)
        for scale in np.linspace(0.1, 1, 50)
    )

    for other in others:
        assert other == close(first)
