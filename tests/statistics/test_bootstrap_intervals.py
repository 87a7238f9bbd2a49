"""From replicates to limits, recomputed from the definitions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import rocval as rv
from tests import naive
from tests.naive import resampling
from tests.studies import DESIGNS, close, limits, noted, simulated

LEVEL = 0.9
DRAWS = {"n_resamples": 2000, "rng": 3, "confidence_level": LEVEL}
STUDIES = {name: simulated(40, design) for name, design in DESIGNS.items()} | {
    "few levels": simulated(40, decimals=0),
    "no ties": simulated(40, decimals=9),
}
STUDIES["clusters of one class"] = replace(
    STUDIES["clusters"], cluster=2 * STUDIES["clusters"].cluster + STUDIES["clusters"].y
)
SETTINGS = [
    pytest.param(study, stratify, id=f"{name}, sizes {'fixed' if stratify else 'free'}")
    for name, study in STUDIES.items()
    for stratify in (True, False)
    if not (stratify and name in ("clusters", "all three"))
]
STATISTICS = [
    pytest.param("auc", {}, id="auc"),
    pytest.param("sensitivity", {"threshold": 0.5}, id="sensitivity"),
    pytest.param("npv", {"threshold": 0.5, "prevalence": 0.2}, id="restated npv"),
]


def definition(name, people, threshold=None, prevalence=None):
    """The statistic as a function of which of these people were drawn."""

    def statistic(drawn):
        sample = [people[i] for i in drawn]
        if name == "auc":
            return naive.auc(sample)
        return naive.indicator(name, naive.cells(sample, threshold), prevalence)

    return statistic


def assert_is_bca(found, statistic, design):
    value = statistic(resampling.positions(map(resampling.positions, design)))
    acceleration = resampling.acceleration(statistic, design)

    assert found.method.startswith("BCa")
    assert found.value == close(value)
    assert limits(found) == close(
        resampling.bca_limits(value, found.distribution, acceleration, LEVEL)
    )


@pytest.mark.parametrize("n_resamples", [25, 2000, 300_001])
@pytest.mark.parametrize("design", ["few levels", "all three"])
def test_percentile_and_basic_limits_are_quantiles_of_the_replicates(design, n_resamples):
    curve, draws = STUDIES[design].curve(), DRAWS | {"n_resamples": n_resamples}

    percentile, basic = (rv.bootstrap(curve, method=m, **draws) for m in ("percentile", "basic"))

    replicates = percentile.distribution
    assert len(replicates) == n_resamples
    assert percentile.se == close(np.nanstd(replicates, ddof=1))
    assert limits(percentile) == close(resampling.percentile_limits(replicates, LEVEL))
    reflected = resampling.basic_limits(basic.value, replicates, LEVEL)
    assert limits(basic) == close(np.clip(reflected, 0, 1))


@pytest.mark.parametrize(("name", "options"), STATISTICS)
@pytest.mark.parametrize(("study", "stratify"), SETTINGS)
def test_bca_matches_a_jackknife_of_refits(study, stratify, name, options):
    people = study.people()

    found = rv.bootstrap(study.curve(), name, method="bca", stratify=stratify, **options, **DRAWS)

    assert_is_bca(found, definition(name, people, **options), resampling.strata(people, stratify))


@pytest.mark.parametrize(("name", "options"), STATISTICS)
@pytest.mark.parametrize(("study", "stratify"), SETTINGS)
def test_bca_of_a_paired_difference(study, stratify, name, options):
    a, b = (definition(name, study.people(score), **options) for score in "ab")

    found = study.compare(name, method="bootstrap-bca", stratify=stratify, **options, **DRAWS)

    design = resampling.strata(study.people(), stratify)
    assert_is_bca(found.estimate, lambda drawn: a(drawn) - b(drawn), design)


@pytest.mark.parametrize(("study", "stratify"), SETTINGS)
def test_bca_of_an_independent_difference(study, stratify):
    other = simulated(25, seed=5)
    n, area = len(other.y), definition("auc", other.people() + study.people())
    design = resampling.strata(other.people(), stratify)
    design += resampling.strata(study.people(), stratify, first=n)

    found = rv.compare_independent(
        other.curve(), study.curve(), method="bootstrap-bca", stratify=stratify, **DRAWS
    )

    assert_is_bca(
        found.estimate,
        lambda drawn: area(i for i in drawn if i < n) - area(i for i in drawn if i >= n),
        design,
    )


@pytest.mark.parametrize(("study", "stratify"), SETTINGS)
def test_bca_of_a_function_of_ones_own(study, stratify):
    people, draws = study.people(), DRAWS | {"n_resamples": 200}

    found = rv.bootstrap(study.curve(), rv.Curve.auc, method="bca", stratify=stratify, **draws)

    assert_is_bca(found, definition("auc", people), resampling.strata(people, stratify))


def test_studentized_limits_of_a_share_follow_from_its_replicates():
    curve, n = rv.Curve.from_counts([12, 48], [30, 10]), 60

    found = rv.bootstrap(curve, "sensitivity", threshold=2, method="studentized", **DRAWS)

    shares = found.distribution
    pivots = (shares - 0.8) / np.sqrt(shares * (1 - shares) / n)
    quantiles = resampling.percentile_limits(pivots, LEVEL)
    assert limits(found) == close(0.8 - np.sqrt(0.8 * 0.2 / n) * quantiles[::-1])


@pytest.mark.parametrize("design", ["plain", "weights", "clusters"])
def test_studentized_limits_of_the_auc_match_a_bootstrap_t_by_refits(design):
    study, rng = simulated(60, DESIGNS[design], cluster_size=2), np.random.default_rng(1)
    y, units = study.y == 1, naive.by_cluster(study.people())
    members = np.array([np.isin(np.arange(60), unit) for unit in units])
    credit = (np.sign(study.a[y, None] - study.a[~y]) + 1) / 2

    def area_and_error(times):
        """With the standard error of the infinitesimal jackknife."""
        own = np.ones(60) if study.sample_weight is None else study.sample_weight
        weights, pulls = times @ members * own, np.zeros((len(times), 60))
        case_total, control_total = (weights[:, c].sum(1, keepdims=True) for c in (y, ~y))
        of_cases = weights[:, ~y] @ credit.T / control_total
        area = (weights[:, y] * of_cases).sum(1, keepdims=True) / case_total
        pulls[:, y] = (of_cases - area) / case_total
        pulls[:, ~y] = (weights[:, y] @ credit / case_total - area) / control_total
        return area[:, 0], np.sqrt((times * ((own * pulls) @ members.T) ** 2).sum(1))

    value, se = area_and_error(np.ones((1, len(units))))
    areas, errors = area_and_error(
        rng.multinomial(len(units), [1 / len(units)] * len(units), 20_000)
    )
    pivots = (areas - value) / errors

    found = rv.bootstrap(
        study.curve(), method="studentized", stratify=False, **DRAWS | {"n_resamples": 100_000}
    )

    tails = [np.mean(value - se * pivots < found.low), np.mean(value - se * pivots > found.high)]
    assert tails == close([0.05, 0.05], abs=0.007)


@pytest.mark.parametrize("method", ["percentile", "basic", "bca", "studentized"])
def test_the_monte_carlo_error_is_the_spread_of_the_limits_between_seeds(method):
    curve = simulated(150, decimals=9).curve()

    runs = [rv.bootstrap(curve, method=method, n_resamples=2000, rng=seed) for seed in range(200)]

    stated = np.mean([run.monte_carlo_error for run in runs], axis=0)
    assert stated == close(np.std([limits(run) for run in runs], axis=0), rel=0.2)


def test_too_few_resamples_for_the_level_are_noted():
    curve = STUDIES["no ties"].curve()

    assert noted(rv.bootstrap(curve, method="percentile", n_resamples=20), "more resamples")
    assert not rv.bootstrap(curve, method="percentile", n_resamples=99).notes


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("method", ["auto", "percentile", "basic", "bca", "studentized"])
def test_every_method_approaches_wald_in_large_samples(method, design):
    curve = simulated(2000, DESIGNS[design]).curve()
    wald = {"auc": curve.auc(), "ppv": curve.at(0.5).ppv()}

    found = rv.bootstrap(curve, list(wald), threshold=0.5, method=method, **DRAWS)

    for name, analytic in wald.items():
        expected = stats.norm.interval(LEVEL, analytic.value, analytic.se)
        assert limits(found[name]) == close(expected, abs=analytic.se / 4), name


def test_the_bootstrap_test_refers_the_difference_to_its_replicates_spread():
    found = STUDIES["plain"].compare(method="bootstrap-bca", alternative="greater", **DRAWS)

    z = found.estimate.value / np.std(found.estimate.distribution, ddof=1)
    assert (found.statistic, found.pvalue) == close((z, stats.norm.sf(z)))


@pytest.mark.parametrize(("misses", "weighted", "is_bca"), [(20, 0, 1), (20, 1, 0), (70, 1, 1)])
def test_sampling_weights_need_more_people_for_the_default_to_resample(misses, weighted, is_bca):
    y, rating = np.repeat([1, 1, 0], [misses, 200, 100]), np.repeat([0, 1, 0], [misses, 200, 100])
    weights = 1 + np.arange(len(y)) % 2 / 4 if weighted else None
    curve = rv.roc(y, rating, sample_weight=weights)
    found = rv.bootstrap(curve, "sensitivity", 199, 1, threshold=1)
    assert found.method.startswith("BCa") == is_bca


@pytest.mark.parametrize(("people", "has_interval"), [(60, False), (600, True)])
def test_a_function_of_a_small_weighted_sample_has_no_default_interval(people, has_interval):
    rows = np.arange(people)
    curve = rv.roc(rows % 2, rows % 5 + rows % 2, sample_weight=1 + rows % 3)
    found = rv.bootstrap(curve, rv.Curve.auc, 99, 1)
    assert (found.low < found.high) == has_interval
    assert any("'bca'" in note for note in found.notes) != has_interval


def test_the_default_gives_way_where_two_scores_differ_on_few_people():
    y, a = np.repeat([0, 0, 1, 1], [450, 50, 40, 10]), np.repeat([0, 1, 0, 1], [450, 50, 40, 10])
    b = np.where(np.arange(550) < 12, 1, a)

    found = rv.compare_paired(y, a, b, method="bootstrap", rng=1).estimate

    assert limits(found) == limits(rv.compare_paired(y, a, b).estimate)
