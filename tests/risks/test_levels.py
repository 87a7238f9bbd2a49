"""Seeded simulations: tests and intervals keep their level, and each side finds its own fault."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit, ndtri
from scipy.stats import binom

import rocval as rv
from tests.naive import Person
from tests.naive import calibration as naive
from tests.studies import close


def samples(truth, people, studies, centre=-1.0, copies=1):
    generator = np.random.default_rng(people)
    clusters = {"cluster": np.repeat(np.arange(people), copies)} if copies > 1 else {}
    for _ in range(studies):
        risk = expit(generator.normal(centre, 1.2, people))
        outcome = generator.random(people) < truth(risk)
        if 0 < outcome.sum() < people:
            yield rv.calibration(outcome.repeat(copies), risk.repeat(copies), **clusters)


def rejections(results, **options):
    """How often the low side, the high side and both are found wrong."""
    pvalues = [
        [result.miscalibration_test(side, **options).pvalue for side in ("low", "high", "both")]
        for result in results
    ]
    return np.mean(np.array(pvalues) <= 0.05, axis=0)


def right(risk):
    return risk


@pytest.mark.parametrize(("people", "centre"), [(30, 0), (200, -3.5)])
def test_the_simulated_test_holds_its_level(people, centre):
    results = samples(right, people, 2000, centre)
    # With one seed for all, every study would share the luck of the same few replicates.
    rates = np.mean([rejections([r], n_resamples=39, rng=i) for i, r in enumerate(results)], axis=0)

    assert ((rates > 0.03) & (rates < 0.065)).all()


@pytest.mark.parametrize(("people", "centre"), [(30, 0), (200, -3.5)])
def test_with_clusters_the_score_test_holds_its_level(people, centre):
    assert (rejections(samples(right, people, 1000, centre, copies=5)) < 0.065).all()


@pytest.mark.parametrize(("people", "centre"), [(30, 0), (200, -3.5), (200, -1)])
def test_the_default_test_holds_its_level(people, centre):
    pvalues = [result.test().pvalue for result in samples(right, people, 1000, centre)]

    assert 0.015 < np.mean(np.array(pvalues) <= 0.05) < 0.065


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("faulty", ["low", "high"])
def test_each_side_finds_a_fault_at_its_own_end(faulty, copies):
    def truth(risk):
        return np.maximum(risk, 0.2) if faulty == "low" else np.minimum(risk, 0.5)

    options = {"n_resamples": 99} if copies == 1 else {}
    low, high, _ = rejections(samples(truth, 1500, 100, copies=copies), **options)
    own, other = (low, high) if faulty == "low" else (high, low)

    assert own > 0.85
    assert other < 0.12


def test_the_null_value_and_pvalue_are_those_of_every_possible_sample():
    risks, people, cases = [0.1, 0.4, 0.7], [1, 3, 14], (1, 0, 12)

    def high(counts):
        cells = zip(risks, people, counts, strict=True)
        sample = [Person(i < k, risk) for risk, n, k in cells for i in range(n)]
        return naive.miscalibration(sample, max)

    possible = list(product(*(range(n + 1) for n in people)))
    chances, values = (
        binom.pmf(possible, people, risks).prod(axis=1),
        np.array([*map(high, possible)]),
    )
    curve = rv.Curve.from_counts(cases, np.subtract(people, cases), risks)

    test = rv.calibration(curve).miscalibration_test("high", n_resamples=100_000)

    assert test.statistic == close(high(cases))
    assert test.null_value == close(chances @ values, rel=0.02)
    assert test.pvalue == close(chances[values >= high(cases) - 1e-12].sum(), abs=0.005)


@pytest.mark.parametrize(("people", "centre", "copies"), [(40, 0, 1), (300, -3, 1), (100, -1, 4)])
def test_intervals_cover_the_populations_values(people, centre, copies):
    def truth(risk):
        return risk**1.3

    risk = expit(centre + 1.2 * ndtri((np.arange(2000) + 0.5) / 2000))
    weight = np.r_[1 - truth(risk), truth(risk)]
    population = rv.calibration(
        np.repeat([0, 1], len(risk)), np.tile(risk, 2), sample_weight=weight
    )
    results = list(samples(truth, people, 1000, centre, copies))

    names = ["observed_expected", "in_the_large", "slope", "brier", "brier_skill", "log_loss"]
    for name in [*names, "miscalibration", "miscalibration_high", "miscalibration_low"]:
        value, estimates = getattr(population, name).value, [getattr(r, name) for r in results]
        assert np.mean([found.low <= value <= found.high for found in estimates]) >= 0.925, name


def test_a_calibrated_tool_seems_faulty_about_one_time_in_twenty():
    results = list(samples(right, 150, 1000))

    for name in ("miscalibration", "miscalibration_high", "ici", "e90"):
        estimates = [getattr(result, name) for result in results]
        assert 0.02 < np.mean([found.low > 0 for found in estimates]) < 0.075, name
        assert all(found.high > found.value for found in estimates), name


def test_the_low_side_when_few_low_risks_were_sampled():
    generator, found = np.random.default_rng(0), []
    for _ in range(600):
        risk = expit(generator.normal(-3.5, 1, 2400))
        chance = np.where(risk > 0.04, 0.5, 0.1)
        kept = generator.random(2400) < chance
        outcome = generator.random(2400) < risk
        result = rv.calibration(outcome[kept], risk[kept], sample_weight=1 / chance[kept])
        found.append([result.miscalibration_low.low > 0, result.test().pvalue <= 0.05])

    assert (np.mean(found, axis=0) < 0.075).all()
