import copy
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr, ndtri

import rocval as rv
from rocval.errors import command_line_spelling
from tests import naive
from tests.naive import cutoffs, resampling
from tests.studies import DESIGNS, S, Study, Y, close, limits, noted, simulated, studies

RULES = [
    ("youden", {}),
    ("closest", {}),
    ("dor", {}),
    *((name, {"cost": cost}) for name in ("cost", "closest") for cost in (0.1, 1, 3)),
    *(
        (name, {"at_least": share})
        for name in ("sensitivity", "specificity", "ppv", "npv")
        for share in (0.6, 1)
    ),
]


def row(table, name):
    return {column: table[column][list(table["name"]).index(name)] for column in table}


@given(studies(), st.sampled_from([None, 0.2]))
def test_every_criterion_matches_its_definition(study, prevalence):
    if study.sample_weight is not None:  # quarters, whose sums tie exactly or not at all
        study = replace(study, sample_weight=np.ceil(study.sample_weight % 3 + 0.1) / 4)
    curve, people = study.curve(), study.people()
    for criterion, options in RULES:
        best = curve.best_cutoff(criterion, prevalence=prevalence, **options)
        expected = cutoffs.best_cutoffs(people, criterion, prevalence=prevalence, **options)
        assert list(map(study.risk, best.thresholds)) == expected, (criterion, options)
        if expected:
            table = naive.cells(people, study.risk(best.threshold))
            restated = {"prevalence": prevalence} if prevalence else {}
            expected = {"threshold": best.threshold, **table, **restated, "notes": []}
            assert best.apparent.to_dict() == expected
            assert best.beats_chance == (table["tp"] * table["tn"] > table["fp"] * table["fn"])


def test_youdens_ties_are_all_returned():
    best = rv.roc(Y, S).best_cutoff()
    assert (best.thresholds, best.threshold) == ((3, 5), 3)
    assert best.apparent.youden().value == close(2 / 3)
    assert rv.roc(Y, S, sample_weight=[0.1] * 6).best_cutoff().thresholds == (3, 5)


@pytest.mark.parametrize("criterion", ["youden", "closest", "dor"])
def test_counts_are_compared_exactly_where_floats_cannot_tell(criterion):
    n = 10**15
    tied = rv.Curve.from_counts([n, n, 2 * n], [2 * n, n, n]).best_cutoff(criterion)
    assert tied.thresholds == (2, 3)
    for cases, threshold in ([n - 1, n + 1, 2 * n], 2), ([n, n - 1, 2 * n + 1], 3):
        curve = rv.Curve.from_counts(cases, [2 * n, n, n])
        assert curve.best_cutoff(criterion).thresholds == (threshold,)


def test_a_cost_of_a_third_ties_as_a_third_does():
    curve = rv.Curve.from_counts([1, 3, 30], [9, 1, 1])
    assert curve.best_cutoff("cost", cost=1 / 3).thresholds == (2, 3)


@pytest.mark.parametrize("criterion", ["youden", "closest", "dor"])
def test_it_says_when_no_cutoff_beats_chance(criterion):
    for curve in (rv.roc(Y, np.subtract(7, S)), rv.roc(Y, [4] * 6)):
        best = curve.best_cutoff(criterion)
        assert not best.beats_chance
        assert noted(best, "No cut-off beats chance")


def test_the_odds_ratio_comes_with_its_warning():
    best = rv.Curve.from_counts([0, 0, 5, 20], [3, 10, 6, 2]).best_cutoff("dor")
    assert (best.thresholds, best.threshold) == ((2, 3), 3)
    assert noted(best, "extreme cut-off")
    assert noted(best, "infinite")


def test_a_requirement_that_nothing_meets():
    best = rv.Curve.from_counts([5, 5], [20, 10]).best_cutoff("ppv", at_least=0.9)
    assert (best.thresholds, best.threshold, best.apparent) == ((), None, None)
    assert (best.corrected, best.threshold_range) == (None, (None, None))
    assert len(best.indicators()) == len(best.spread) == 0
    assert "No cut-off meets" in repr(best)


def test_costs_can_favour_rating_everyone_alike():
    curve = rv.Curve.from_counts([10, 20], [60, 40])
    nobody, everyone = (curve.best_cutoff("cost", cost=cost, rng=1) for cost in (0.5, 50))
    assert (nobody.thresholds, nobody.corrected.tp, nobody.corrected.fp) == ((), 0, 0)
    assert noted(nobody, "rating nobody high risk is better")
    assert nobody.threshold_range == (None, None)
    assert (everyone.thresholds, everyone.corrected.tn) == ((1,), 0)
    assert noted(everyone, "rates everyone high risk")


def test_thresholds_are_in_the_users_units():
    levels = ["Low", "Moderate", "High"]
    best = rv.roc(Y, np.repeat(levels, [3, 1, 2]), levels=levels).best_cutoff(rng=1)
    assert (best.threshold, best.threshold_range) == ("Moderate", ("Moderate", "High"))
    lower = rv.roc(Y, np.subtract(2**60, S), direction="lower").best_cutoff()
    assert lower.thresholds == (2**60 - 3, 2**60 - 5)


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"count": [2, 1, 1, 1, 1, 2, 1]},
        {"sample_weight": [1, 1, 2, 0.5, 4, 1, 2]},
        {"cluster": [0, 1, 2, 0, 3, 3, 4]},
    ],
    ids=lambda design: "".join(design),
)
@pytest.mark.parametrize("scores", [[1, 2, 2, 3, 4, 5, 6], [1, 5, 2, 3, 5, 3, 5]], ids=str)
def test_the_bootstrap_matches_every_resample(design, scores):
    columns = {name: np.array(column) for name, column in design.items()}
    study = Study(np.array([0, 0, 1, 1, 0, 1, 1]), np.array(scores), None, **columns)
    people, best = study.people(), study.curve().best_cutoff(n_resamples=200_000, rng=1)
    every = resampling.every_resample(resampling.strata(people, "cluster" not in design))
    chosen, tables = cutoffs.out_of_bag(people, every)
    _, left_out = cutoffs.pooled(tables)

    assert dict(zip(*best.spread.to_dict().values(), strict=True)) == close(chosen, abs=0.005)
    apparent = naive.cells(people, best.threshold)
    for name in ("sensitivity", "specificity"):
        found = row(best.indicators(), name)
        assert found["apparent"] == close(naive.indicator(name, apparent))
        assert found["out_of_bag"] == close(naive.indicator(name, left_out), abs=0.005)
        expected = cutoffs.corrected(name, people, best.threshold, tables)
        assert found["value"] == close(expected, abs=0.005)


@pytest.mark.parametrize(("criterion", "options"), [rule for rule in RULES if rule[0] != "dor"])
@pytest.mark.parametrize("prevalence", [None, 0.3])
def test_replicates_choose_as_the_sample_does(criterion, options, prevalence):
    cases, controls = np.array([[0, 2, 9, 20, 40, 29], [31, 28, 22, 13, 6, 0]]) * 10**6
    curve = rv.Curve.from_counts(cases, 2 * controls)
    best = curve.best_cutoff(criterion, prevalence=prevalence, n_resamples=64, **options)
    assert best.spread.to_dict() == {"threshold": [best.threshold], "share": [1]}
    found = best.indicators()
    assert found["value"] == close(found["apparent"], rel=0.01, abs=1e-3)


@pytest.mark.parametrize("shift", [0, 1])
def test_corrected_indicators_are_those_of_other_people(shift):
    rng, y, errors, covered = np.random.default_rng(1), np.arange(100) < 30, [], []
    for seed in range(300):
        best = rv.roc(y, rng.normal(size=100) + shift * y).best_cutoff(n_resamples=160, rng=seed)
        truth = ndtr(shift - best.threshold) - ndtr(-best.threshold)
        apparent, corrected = best.apparent.youden(), best.corrected.youden()
        errors.append([apparent.value - truth, corrected.value - truth])
        covered.append(corrected.low <= truth <= corrected.high)
    flattery, bias = np.mean(errors, axis=0)
    assert flattery > 0.06
    assert abs(bias) < 0.02
    assert np.mean(covered) >= 0.925


@pytest.mark.parametrize(
    ("criterion", "at_least"), [("ppv", 0.7), ("ppv", 0.5), ("sensitivity", 0.95)]
)
def test_a_small_cell_is_not_corrected_away(criterion, at_least):
    rng, errors, covered = np.random.default_rng(0), [], []
    for seed in range(3000):
        y = rng.random(200) < 0.2
        curve = rv.roc(y, rng.normal(size=200) + y)
        best = curve.best_cutoff(criterion, at_least=at_least, n_resamples=96, rng=seed)
        if best.threshold is None:
            continue
        hits, alarms = ndtr(1 - best.threshold), ndtr(-best.threshold)
        truths = hits / (hits + 4 * alarms), hits / (1 - hits) * (1 - alarms) / alarms
        table = best.corrected
        assert table.tp > 0
        assert table.tn > 0
        found = table.ppv(), table.dor()
        errors.append(found[0].value - truths[0])
        covered.append([it.low <= true <= it.high for it, true in zip(found, truths, strict=True)])
    assert abs(np.mean(errors)) < 0.1
    assert np.mean(covered, axis=0).min() >= 0.925


def test_intervals_after_a_requirement_take_back_part_of_a_person():
    best = simulated(200, decimals=9).curve().best_cutoff("sensitivity", at_least=0.9, rng=1)
    table = pickle.loads(pickle.dumps(best.corrected))
    assert table.tp + 0.45 < best.apparent.tp
    found, cases, z = table.sensitivity(), table.tp + table.fn, ndtri(0.975)
    for limit, hits, sign in ((found.low, table.tp, -1), (found.high, table.tp + 0.45, 1)):
        centre = (hits + z * z / 2) / (cases + z * z)
        assert limit == close(centre + sign * z * np.sqrt(centre * (1 - centre) / (cases + z * z)))
    assert all(it.method.endswith("widened") for it in (found, table.phi()))


def test_two_cases_at_the_top_do_not_rule_out_a_useless_score():
    y = np.r_[np.arange(95) % 5 == 0, 0, 0, 0, 1, 1]
    best = rv.roc(y, np.arange(100)).best_cutoff("ppv", at_least=0.7, rng=1)
    assert (best.apparent.tp, best.apparent.fp) == (2, 0)
    assert best.corrected.ppv().low < y.mean()


def test_the_tables_keep_the_prevalence():
    curve = simulated(200).curve()
    best = curve.best_cutoff("ppv", at_least=0.03, prevalence=0.02, rng=1)
    fold = curve.bins([0, 1], prevalence=0.02).fold("high")
    for table in (best.apparent, best.corrected, pickle.loads(pickle.dumps(fold))):
        hits, alarms = table.sensitivity().value, 1 - table.specificity().value
        assert table.ppv().value == close(hits / (hits + 49 * alarms))
        assert table.ppv(prevalence=0.5).value == close(hits / (hits + alarms))
        assert table.kappa() == table.kappa(prevalence=0.02)
        assert noted(table.ppv(), "base rate of 0.02")
        assert "base rate of 0.02" in repr(table)
        assert table.to_dict()["prevalence"] == 0.02
    assert fold != curve.at(0)


def test_a_reversed_score_is_pointed_out():
    study = simulated(400)
    assert noted(rv.roc(study.y, -study.a).best_cutoff(), "may run the other way")
    assert study.curve().best_cutoff().notes == ()


@pytest.mark.parametrize("design", ["plain", "binary", "weights", "copies"])
def test_the_best_of_noise_is_said_to_be_within_chance(design):
    rng, y, unremarked = np.random.default_rng(3), np.arange(100) < 30, []
    for _ in range(600):
        x = rng.normal(size=100)
        if design == "copies":
            curve = rv.roc(y.repeat(5), x.repeat(5), cluster=np.arange(100).repeat(5))
        else:
            weights = rng.lognormal(size=100) if design == "weights" else None
            curve = rv.roc(y, x > 0 if design == "binary" else x, sample_weight=weights)
        best = curve.best_cutoff()
        assert best.thresholds
        unremarked.append(not noted(best, "chance"))
    assert 0.005 < np.mean(unremarked) <= 0.065


@pytest.mark.parametrize(
    ("criterion", "options", "words"),
    [
        ("cost", {}, "needs --cost"),
        ("cost", {"cost": -1}, "--cost -1"),
        ("youden", {"cost": 2}, "no use for --cost 2"),
        ("ppv", {}, "needs --at-least"),
        ("ppv", {"at_least": 90}, "--at-least 90"),
    ],
)
def test_errors_name_the_flags_at_the_command_line(criterion, options, words):
    with command_line_spelling(), pytest.raises(rv.InputError, match=words):
        rv.roc(Y, S).best_cutoff(criterion, **options)


def test_noise_is_not_passed_off_as_a_finding():
    rng = np.random.default_rng(2)
    best = rv.roc(np.arange(80) < 40, rng.normal(size=80)).best_cutoff(rng=1)
    assert best.beats_chance
    assert noted(best.indicators(), "may do no better than chance")


def test_copies_within_a_cluster_add_nothing():
    study = simulated(150, decimals=2)
    copied = rv.roc(np.tile(study.y, 5), np.tile(study.a, 5), cluster=np.tile(range(150), 5))
    once, five = (curve.best_cutoff(rng=1).corrected.youden() for curve in (study.curve(), copied))
    assert (five.value, *limits(five)) == close((once.value, *limits(once)), abs=0.015)


def test_replicates_without_a_cutoff_are_counted():
    best = rv.Curve.from_counts([10, 10], [30, 10]).best_cutoff("ppv", at_least=0.5, rng=1)
    assert noted(best.indicators(), "of 9999 replicates had no cut-off")
    assert best.spread["share"].sum() == close(1)
    assert noted(best.indicators(), "may fall short of a required ppv of 0.5")


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_a_seed_gives_one_result_whatever_the_order_of_rows(design):
    study = simulated(60, design)
    first, second = (
        part.curve().best_cutoff(n_resamples=200, rng=3).indicators()
        for part in (study, study.take(np.random.default_rng(0).permutation(60)))
    )
    for column in ("value", "low", "high", "out_of_bag"):
        assert first[column] == close(second[column])


def test_the_result_is_immutable_and_equals_its_copies():
    best = rv.roc(Y, S).best_cutoff()
    early = pickle.loads(pickle.dumps(best))
    assert json.dumps(best.to_dict()) == json.dumps(early.to_dict())
    assert best == early == copy.deepcopy(best) == rv.roc(Y, S).best_cutoff(rng=best.seed)
    assert best != rv.roc(Y, S).best_cutoff("closest", rng=best.seed)
    assert repr(best).startswith("Best cut-off by Youden's J: 3 and 5 (they tie)")
    with pytest.raises(AttributeError):
        best.threshold = 4


def test_a_curve_that_cannot_be_resampled_still_has_a_best_cutoff():
    half = rv.roc(Y, S, sample_weight=[1, 2, 1, 2, 1, 2])
    best = (half + half).best_cutoff()
    assert best.thresholds == half.best_cutoff().thresholds
    assert best.to_dict()["indicators"] is None
    with pytest.raises(rv.InputError, match="cannot be resampled"):
        best.indicators()


@pytest.mark.parametrize(
    ("criterion", "options", "words"),
    [
        ("best", {}, "Choose from"),
        ("youden", {"cost": 2}, "no use for cost"),
        ("dor", {"at_least": 0.9}, "no use for at_least"),
        ("cost", {}, "needs cost"),
        ("cost", {"cost": 0}, "out of range"),
        ("cost", {"cost": 10**400}, "too large"),
        ("cost", {"cost": np.nan}, "not a number"),
        ("cost", {"cost": "5"}, "not a number"),
        ("ppv", {}, "at_least"),
        ("npv", {"at_least": 90}, "0.9 for 90%"),
        ("youden", {"prevalence": 0}, "not a share"),
        ("youden", {"n_resamples": 0}, "whole number"),
    ],
)
def test_bad_options(criterion, options, words):
    with pytest.raises(rv.InputError, match=words):
        rv.roc(Y, S).best_cutoff(criterion, **options)


def test_a_correction_in_clusters_is_doubted():
    rng, person, covered = np.random.default_rng(0), np.arange(150) // 2, []
    for seed in range(1000):
        y = (rng.random(75) < 0.15)[person]
        scores = 1.2 * y + 0.8**0.5 * rng.normal(size=75)[person] + rng.normal(0, 0.2**0.5, 150)
        curve = rv.roc(y, scores, cluster=person)
        best = curve.best_cutoff("cost", cost=3, n_resamples=96, rng=seed)
        if best.threshold is not None:
            found = best.corrected.sensitivity()
            covered.append(found.low <= ndtr(1.2 - best.threshold) <= found.high)
    assert np.mean(covered) >= 0.925


@pytest.mark.parametrize("rule", [{"criterion": "dor"}, {"criterion": "cost", "cost": 3}])
def test_corrected_intervals_hold_their_level_on_a_short_scale(rule):
    rng, y, cuts = np.random.default_rng(0), np.arange(40) < 10, np.linspace(-1.4, 0.2, 4)
    covered = []
    for _ in range(400):
        curve = rv.roc(y, np.digitize(rng.normal(0.8 * y), cuts))
        best = curve.best_cutoff(**rule, n_resamples=160, rng=rng)
        if best.threshold:
            true, found = ndtr(0.8 - cuts[best.threshold - 1]), best.corrected.sensitivity()
            covered.append(found.low <= true <= found.high)
    assert np.mean(covered) >= 0.925
