"""Quick seeded simulations, each where the customary method misses its level."""

import numpy as np
from scipy.special import expit
from scipy.stats import binom

import rocval as rv

STUDIES = 1500


def share(holds, studies=STUDIES):
    rng = np.random.default_rng(0)
    return np.mean([holds(rng) for _ in range(studies)], axis=0)


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def outcome(cases, controls):
    return np.arange(cases + controls) < cases


def test_a_useless_score_beside_many_covariates():
    y = outcome(25, 25)

    def rejects(rng):
        score, adjust = rng.normal(size=50), rng.normal(size=(50, 7))
        methods = ("auto", "likelihood-ratio")
        return [rv.added_value(y, score, adjust, method=m).pvalue < 0.05 for m in methods]

    default, customary = share(rejects)
    assert 0.035 <= default <= 0.065 < customary


def test_a_useless_score_in_eight_alike_clusters():
    cluster = np.arange(160) // 20

    def rejects(rng):
        score, other, noise = rng.normal(size=(3, 160)) + 0.7 * rng.normal(size=(3, 8))[:, cluster]
        designs = ({"cluster": cluster}, {})
        return [rv.added_value(noise > 0, score, other, **d).pvalue < 0.05 for d in designs]

    default, ignoring_clusters = share(rejects)
    assert 0.015 <= default <= 0.065 < ignoring_clusters


def test_r_when_a_rare_outcome_has_more_spread():
    truth = 1.5 * 0.3 / np.sqrt(0.9 + 0.1 * 4 + 0.09 * 1.5**2)

    def holds(rng):
        y = rng.random(200) < 0.1
        score = 1.5 * y + (1 + y) * rng.normal(size=200)
        return [covers(rv.point_biserial(y, score, method=m), truth) for m in ("auto", "fisher")]

    default, customary = share(holds)
    assert customary < 0.925 <= default <= 0.98


def test_reclassification_with_ten_cases():
    y = outcome(10, 190)

    def risks(rng, people):
        a, b = rng.normal(size=(2, people))
        return expit(-3 + 0.4 * a), expit(-3 + 0.4 * a + 0.3 * np.exp(0.8 * b) - 0.3)

    def of_cases(found):
        return found.nri.cases, found.continuous_nri.cases, found.idi.cases

    many = np.arange(400_000) > 0
    truth = of_cases(rv.reclassification(many, *risks(np.random.default_rng(1), len(many)), 0.07))

    def holds(rng):
        both = risks(rng, 200)
        found = (rv.reclassification(y, *both, 0.07, method=m) for m in ("auto", "wald"))
        return [
            [covers(e, t.value) for e, t in zip(of_cases(f), truth, strict=True)] for f in found
        ]

    default, customary = share(holds)
    assert customary.max() < 0.925 <= default.min()


def test_net_benefit_when_few_are_treated():
    # Risks are calibrated, and 4% of people have the high one.
    truth = 0.04 * (0.6 - 0.4 * 0.3 / 0.7)

    def holds(rng):
        risk = np.where(rng.random(100) < 0.04, 0.6, 0.2)
        table = rv.net_benefit(rng.random(100) < risk, risk, 0.3)
        return table["low"][0] <= truth <= table["high"][0]

    assert share(holds) >= 0.925


def test_the_nri_when_a_few_move_and_all_the_same_way():
    y, moved = outcome(25, 25), np.arange(26)
    found = [
        rv.reclassification(y, np.full(50, 0.1), np.where(np.arange(50) < k, 0.5, 0.1), 0.3)
        for k in moved
    ]

    for truth in np.linspace(0.01, 0.3, 30):
        holds = [covers(it.nri.cases, truth) for it in found]
        assert binom.pmf(moved, 25, truth) @ holds >= 0.925


def test_sums_in_few_clusters_never_shrink_as_the_confidence_rises():
    rng, levels = np.random.default_rng(0), (0.5, 0.9, 0.95, 0.99, 0.9999)
    y, cluster = outcome(12, 12), np.arange(24) % 4
    for _ in range(100):
        old, new = expit(rng.normal(size=(2, 24)) + rng.normal(size=(2, 4))[:, cluster])
        limits = []
        for level in levels:
            how = {"cluster": cluster, "confidence_level": level}
            total = rv.reclassification(y, old, new, 0.5, **how).continuous_nri.total
            benefit = rv.net_benefit(y, new, 0.5, **how)
            limits.append([-total.low, total.high, -benefit["low"][0], benefit["high"][0]])

        assert (np.diff(limits, axis=0) >= -1e-12).all()
