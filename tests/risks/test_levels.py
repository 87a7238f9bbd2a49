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


def coverage(names, risks, draw, studies=800):
    """``risks`` gives the true and the stated risk at a normal deviate."""
    true, stated = risks(ndtri((np.arange(2000) + 0.5) / 2000))
    outcome, weight = np.repeat([0, 1], 2000), np.r_[1 - true, true]
    population = rv.calibration(outcome, np.tile(stated, 2), sample_weight=weight)
    generator, held = np.random.default_rng(0), []
    for _ in range(studies):
        normal, luck, design = draw(generator)
        true, stated = risks(normal)
        if (outcome := luck > ndtri(1 - true)).any():
            result = rv.calibration(outcome, stated, **design)
            pairs = [(getattr(result, it), getattr(population, it).value) for it in names]
            held.append([found.low <= truth <= found.high for found, truth in pairs])
    return np.mean(held, axis=0)


def timid(centre, sd):
    return lambda normal: (expit(centre + sd * normal), expit(centre + 0.6 * sd * normal))


def test_the_low_sides_ratio_when_high_risks_are_oversampled():
    def draw(generator):
        normal = generator.normal(size=480)
        weight = np.where(normal > 0.3, 2, 10)
        kept = generator.random(480) * weight < 1
        return normal[kept], generator.normal(size=kept.sum()), {"sample_weight": weight[kept]}

    assert coverage(["observed_expected_low"], timid(-1.4, 1.8), draw, 2000) >= 0.925


@pytest.mark.parametrize(("cut_off", "one_in"), [(1.4, 9), (0.7, 6)])
def test_gains_and_spread_when_high_risks_are_undersampled(cut_off, one_in):
    def draw(generator):
        normal = generator.normal(size=420)
        weight = np.where(normal > cut_off, one_in, 1)
        kept = generator.random(420) * weight < 1
        return normal[kept], generator.normal(size=kept.sum()), {"sample_weight": weight[kept]}

    def risks(normal):
        return [expit(-2.4 + 0.8 * normal)] * 2

    names = ["discrimination", "discrimination_slope", "miscalibration", "miscalibration_low"]
    assert (coverage(names, risks, draw) >= 0.925).all()


def test_the_low_sides_miscalibration_when_low_risks_are_undersampled():
    def draw(generator):
        normal = generator.normal(size=500)
        weight = np.where(normal < -1, 6, 1)
        kept = generator.random(500) * weight < 1
        return normal[kept], generator.normal(size=kept.sum()), {"sample_weight": weight[kept]}

    def risks(normal):
        level = np.clip(np.round(normal), -2, 2)
        return expit(level - 2), expit(level - 2.5)

    assert coverage(["miscalibration_low"], risks, draw) >= 0.925


def test_the_discrimination_slope_when_weights_rise_smoothly_with_the_risk():
    def draw(generator):
        normal = generator.normal(size=1500)
        chance = expit(0.5 - 1.2 * normal)
        kept = generator.random(1500) < chance
        return normal[kept], generator.normal(size=kept.sum()), {"sample_weight": 1 / chance[kept]}

    def risks(normal):
        return [expit(-3.5 + 1.1 * normal)] * 2

    assert coverage(["discrimination_slope"], risks, draw, 2000) >= 0.925


def test_a_heavy_stratum_that_often_has_no_case():
    def draw(generator):
        weight = np.where(generator.random(160) < 0.1, 8, 1)
        return *generator.normal(size=(2, 160)), {"sample_weight": weight}

    names = ["observed_expected", "in_the_large", "brier", "log_loss"]
    assert (coverage(names, timid(-2.5, 1.1), draw) >= 0.925).all()


@pytest.mark.parametrize(
    ("names", "likeness"),
    [(["brier", "log_loss"], [0.4, 0.4]), (["brier_skill", "discrimination_slope"], [0.4, 0.1])],
)
def test_a_rare_outcome_in_eight_alike_sites(names, likeness):
    site, shared = np.arange(480) % 8, np.sqrt(likeness)[:, None]

    def draw(generator):
        of_sites, own = generator.normal(size=(2, 8))[:, site], generator.normal(size=(2, 480))
        return *(shared * of_sites + np.sqrt(1 - shared**2) * own), {"cluster": site}

    assert (coverage(names, timid(-3, 1.3), draw) >= 0.925).all()


def test_the_low_sides_test_when_few_controls_were_sampled():
    generator, pvalues = np.random.default_rng(0), []
    for _ in range(1500):
        risk = expit(generator.normal(-0.85, 1.1, 110))
        outcome = generator.random(110) < risk
        weight = np.where(outcome, 1, 5)
        kept = generator.random(110) * weight < 1
        result = rv.calibration(outcome[kept], risk[kept], sample_weight=weight[kept])
        pvalues.append(result.miscalibration_test("low").pvalue)

    assert 0.015 < np.mean(np.array(pvalues) <= 0.05) < 0.065


def test_rounding_is_not_taken_for_a_design_effect_where_risks_tell_nothing():
    generator = np.random.default_rng(3)
    outcome, risk = np.arange(60) < 12, np.linspace(0.1, 0.5, 60)
    for _ in range(20):
        weight, site = generator.lognormal(size=60), np.arange(60) // 4
        first, second = (
            rv.calibration(outcome, risk, sample_weight=scale * weight, cluster=site).discrimination
            for scale in (1, 0.37)
        )
        assert first.high == pytest.approx(second.high)
