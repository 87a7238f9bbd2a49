import pickle
from itertools import combinations
from math import inf, isfinite, isnan, sqrt

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

import rocval as rv
from rocval.simulate import Bigamma, Binormal, Cohort, Ordinal, Paired
from tests import naive
from tests.naive import resampling
from tests.naive.cutoffs import AVERAGES, average, average_pulls
from tests.studies import DESIGNS, S, Study, Y, close, limits, noted, simulated, studies

names = st.sampled_from(AVERAGES)
prevalences = st.sampled_from([None, None, 0.02, 0.7])


def numbers(estimate):
    return estimate.value, estimate.se, *limits(estimate)


@given(studies(), prevalences)
def test_values_match_the_definitions(study, prevalence):
    found = study.curve().averages(prevalence=prevalence)
    for name in AVERAGES:
        estimate = getattr(found, name)
        assert estimate.value == close(average(name, study.people(), prevalence), abs=1e-9)
        assert estimate.low <= estimate.value <= estimate.high or noted(estimate, "no interval")


@given(studies(fewest=2, most=10), names, prevalences)
def test_variances_match_the_delta_method(study, name, prevalence):
    estimate = getattr(study.curve().averages(prevalence=prevalence), name)
    assume(isfinite(estimate.value) and not noted(estimate, "no interval"))
    pulls = average_pulls(name, study.people(), prevalence)
    assert estimate.se == close(sqrt(naive.indicator_variance(study.people(), pulls)), 1e-6, 1e-6)


@given(studies(fewest=2, most=8), names, prevalences)
def test_paired_variances_match_the_delta_method(study, name, prevalence):
    difference = study.compare(name, prevalence=prevalence, method="wald").estimate
    assume(isfinite(difference.value))
    a, b = (average_pulls(name, study.people(score), prevalence) for score in "ab")
    variance = naive.indicator_variance(study.people(), np.subtract(a, b))
    assume(not isnan(variance))
    assert difference.se == close(sqrt(variance), 1e-6, 1e-6)


def test_many_levels_match_scikit_learn_at_both_ends():
    study = simulated(30_000, ["sample_weight"], decimals=5)
    found, weights = study.curve().averages(), {"sample_weight": study.sample_weight}
    assert found.average_ppv.value == close(average_precision_score(study.y, study.a, **weights))
    mirrored = average_precision_score(1 - study.y, -study.a, **weights)
    assert found.average_npv.value == close(mirrored)


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_skill_runs_from_betting_the_base_rate_to_perfection(prevalence):
    useless = rv.Curve.from_counts([2, 4, 6], [10, 20, 30]).averages(prevalence=prevalence)
    perfect = rv.roc(Y, sorted(S)).averages(prevalence=prevalence)
    for name in ("ppv_skill", "nnd_skill", "npv_skill", "nsd_skill"):
        assert getattr(useless, name).value == close(0)
        assert getattr(useless, name).low < 0 < getattr(useless, name).high
        assert getattr(perfect, name).value == close(1)
        assert getattr(perfect, name).low < 0.6
    assert perfect.average_nsd.value == perfect.average_nsd.high == inf
    assert noted(perfect.average_nsd, "is infinite")


def test_the_scale_of_sampling_weights_changes_nothing():
    study = simulated(60, DESIGNS["all three"])
    scaled = study.options | {"sample_weight": 1e7 * study.sample_weight}
    first, second = study.curve().averages(), rv.roc(study.y, study.a, **scaled).averages()
    for name in AVERAGES:
        assert numbers(getattr(first, name)) == close(numbers(getattr(second, name)))


def test_copies_within_a_cluster_add_nothing():
    study = simulated(100)
    once = study.curve().averages().average_ppv
    copied = rv.roc(np.tile(study.y, 5), np.tile(study.a, 5), cluster=np.tile(range(100), 5))
    assert numbers(copied.averages().average_ppv) == close(numbers(once), rel=0.02)


def test_the_interval_closes_on_the_estimate_as_the_confidence_falls():
    curve = rv.roc(Y, S)
    found = [curve.averages(confidence_level=c).average_ppv for c in (1e-3, 2e-3, 0.5, 0.999)]
    at_zero = 2 * np.array(limits(found[0])) - limits(found[1])
    assert tuple(at_zero) == close((11 / 12, 11 / 12), rel=1e-6)
    assert (np.diff([estimate.low for estimate in found]) < 0).all()
    assert (np.diff([estimate.high for estimate in found]) > 0).all()


@pytest.mark.parametrize("name", ["average_ppv", "average_nsd", "ppv_skill", "nsd_skill"])
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_intervals_hold_their_level(name, prevalence):
    scores = [Binormal(0.65), Binormal(0.95, 2), Bigamma(0.8), Ordinal([1, 2, 4], [4, 2, 1])]
    sizes = [(10, 10), (10, 200)] if prevalence else [Cohort(40, 0.5), Cohort(200, 0.05)]
    found = rv.simulate.run(scores, sizes, name, prevalence=prevalence, n_studies=1000, rng=1)
    assert found["coverage"].min() >= 0.925


def test_the_paired_test_holds_its_level_and_finds_a_difference():
    scores = [Paired(Binormal(auc), Binormal(0.7), 0.6) for auc in (0.7, 0.85)]
    found = rv.simulate.run(scores, Cohort(300, 0.2), "average_ppv", n_studies=600, rng=1)
    assert found["power"][0] <= 0.065
    assert found["power"][1] > 0.8


@pytest.mark.parametrize("name", ["average_ppv", "nsd_skill"])
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
@pytest.mark.parametrize("prevalence", [None, 0.2])
def test_the_bootstrap_agrees_with_the_delta_method(name, design, prevalence):
    curve = simulated(1500, design, decimals=2).curve()
    analytic = getattr(curve.averages(prevalence=prevalence), name)
    for method in ("bca", "studentized"):
        found = rv.bootstrap(curve, name, 1000, 1, prevalence=prevalence, method=method)
        assert (found.value, found.se) == (close(analytic.value), close(analytic.se, rel=0.1))
        assert limits(found) == close(limits(analytic), abs=0.8 * analytic.se)


@pytest.mark.parametrize("prevalence", [None, 0.3])
def test_replicates_are_those_of_the_definition(prevalence):
    study = Study(np.array([0, 0, 1, 1, 0, 1]), np.array([1, 2, 3, 4, 4, 5]), np.zeros(6))
    people = study.people()
    found = rv.bootstrap(study.curve(), list(AVERAGES), 20_000, 1, prevalence=prevalence)
    resamples = resampling.every_resample(resampling.strata(people, prevalence is not None))
    drawn = [([people[i] for i in resampling.positions(u)], chance) for u, chance in resamples]
    drawn = [(group, chance) for group, chance in drawn if all(naive.classes(group))]
    for name in ("average_ppv", "nnd_skill", "average_npv", "npv_skill"):
        values = [average(name, group, prevalence) for group, _ in drawn]
        replicates = found[name].distribution[~np.isnan(found[name].distribution)]
        assert np.abs(np.unique(replicates)[:, None] - values).min(axis=1).max() < 1e-12
        mean = np.average(values, weights=[chance for _, chance in drawn])
        assert replicates.mean() == close(mean, abs=4 * replicates.std() / 140)


def test_a_list_can_mix_averages_with_indicators_at_a_cutoff():
    curve = simulated(200).curve()
    found = rv.bootstrap(curve, ["auc", "ppv", "average_npv"], 99, threshold=1)
    assert found["average_npv"].value == close(curve.averages().average_npv.value)
    assert found["ppv"].value == close(curve.at(1).ppv().value)


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_chance_is_the_mean_over_every_permutation(prevalence):
    study = Study(np.array([0, 0, 1, 0, 0, 1, 0, 1]), np.array([1, 2, 2, 3, 4, 5, 5, 6]), None)
    people = study.people()
    found = study.curve().averages_by_chance(prevalence=prevalence, n_resamples=40_000, rng=1)
    shuffled = [
        [person._replace(case=i in cases) for i, person in enumerate(people)]
        for cases in combinations(range(8), 3)
    ]
    assert tuple(found["name"]) == AVERAGES
    for row, name in enumerate(AVERAGES):
        observed = average(name, people, prevalence)
        null = np.array([average(name, group, prevalence) for group in shuffled])
        sign = -1 if name == "average_nnd" else 1
        assert found["value"][row] == close(observed)
        assert found["pvalue"][row] == close(np.mean(sign * (null - observed) > -1e-9), abs=0.01)
        if name.endswith(("pv", "pv_skill")):
            assert found["chance"][row] == close(null.mean(), abs=0.01)
            assert found["chance_limit"][row] == close(np.sort(null)[53])
    assert found["chance"][AVERAGES.index("ppv_skill")] > 0.1


def test_the_permutation_test_takes_an_average():
    curve = simulated(40).curve()
    test = rv.permutation_test(curve, "average_npv", alternative="greater", rng=1)
    assert test.pvalue == curve.averages_by_chance(rng=1)["pvalue"][4]
    assert test.estimate == curve.averages().average_npv


@pytest.mark.parametrize("method", ["auto", "bootstrap", "permutation"])
def test_both_comparisons_agree_with_the_wald_test_in_a_large_sample(method):
    study, other = simulated(1500), simulated(1500, seed=1)
    how = {"method": method} | ({} if method == "auto" else {"n_resamples": 999, "rng": 1})

    def independent(name, **options):
        return rv.compare_independent(study.curve(), other.curve("b"), name, **options)

    for compare in (study.compare, independent):
        wald, found = compare("ppv_skill", method="wald"), compare("ppv_skill", **how)
        assert found.estimate.value == close(wald.estimate.value)
        assert found.statistic == close(wald.statistic, rel=0.2)


def test_a_score_does_not_differ_from_itself():
    assert rv.compare_paired(Y, S, np.multiply(S, 2), "average_nnd").pvalue == 1


def test_the_result_prints_and_copies():
    found = rv.roc(Y, S).averages(prevalence=0.1)
    assert pickle.loads(pickle.dumps(found)) == found
    assert tuple(found.to_dict()) == (*AVERAGES, "notes")
    assert repr(found).count("Restated for a base rate of 0.1") == 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rv.roc([1, 1], [1, 2]).averages(), "needs both"),
        (lambda: rv.roc(Y, S).averages(prevalence=5), "not a share"),
        (lambda: rv.bootstrap(rv.roc(Y, S), "average_ppv", threshold=3), "threshold out"),
        (lambda: rv.roc(Y, S, cluster=S).averages_by_chance(), "independent rows"),
        (lambda: rv.simulate.run(Binormal(0.7), (9, 9), "ppv_skill", method="wald"), "'auto'"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(rv.InputError, match=words):
        call()


def test_a_stratum_that_only_the_controls_show_may_hold_cases_too():
    y, scores = np.repeat([1, 0, 0], [25, 30, 30]), np.repeat([1, 1, 0], [25, 30, 30])
    curve = rv.roc(y, scores, sample_weight=np.where(scores == 0, 10, 1))

    # If that stratum gave 1.5 cases a study, one study in five would see none.
    assert curve.averages().average_npv.low < 300 / (300 + 1.5 * 10)
