"""What holds of every statistic, and what must agree with the binary case."""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rocval as rv
from study import survival as study
from study.harness import Row
from study.populations import PLAIN, SITES, Sampling
from tests.survival.cohorts import numbers, simulated

TIME, EVENT, SCORE = simulated(150, digits=1)
RISK = 1 / (1 + np.exp(-SCORE))
COUNT = np.arange(150) % 3 + 1
SEEDED = {"n_resamples": 48, "rng": 7}
S = rv.survival


def at(function, **fixed):
    return lambda *data, **options: function(*data, horizon=1, **fixed, **options)


STATISTICS = {
    "auc": at(S.auc),
    "harrell": S.concordance,
    "uno": at(S.concordance, estimator="uno"),
    "heagerty-zheng": at(S.concordance, estimator="heagerty-zheng"),
    "chambless-diao": at(S.auc, estimator="chambless-diao"),
    "kaplan-meier": at(S.auc, estimator="kaplan-meier"),
    "nearest-neighbour": at(S.auc, estimator="nearest-neighbour", span=0.1),
    "brier": at(S.brier),
    "observed risk": lambda *data, **options: at(S.roc)(*data, **options).observed_risk(),
    "nnd": lambda *data, **options: at(S.roc)(*data, **options).at(0.5).nnd(),
    "ratio": lambda *data, **options: at(S.calibration)(*data, **options).observed_expected,
    "bootstrap": at(S.auc, method="bootstrap-bca", **SEEDED),
    "bootstrap of a model": at(S.auc, estimator="chambless-diao", method="bootstrap", **SEEDED),
}
each_statistic = pytest.mark.parametrize("statistic", STATISTICS.values(), ids=STATISTICS)


def same(estimate):
    return pytest.approx(numbers(estimate), rel=1e-9, nan_ok=True)


@each_statistic
@pytest.mark.parametrize("design", ["sample_weight", "cluster"])
def test_row_order_never_matters(statistic, design):
    order, column = np.random.default_rng(1).permutation(150), np.arange(150) % 40 + 0.5
    shuffled = statistic(TIME[order], EVENT[order], RISK[order], **{design: column[order]})

    assert numbers(shuffled) == same(statistic(TIME, EVENT, RISK, **{design: column}))


@each_statistic
def test_counts_are_repeated_rows(statistic):
    repeated = statistic(*(np.repeat(column, COUNT) for column in (TIME, EVENT, RISK)))

    assert numbers(statistic(TIME, EVENT, RISK, count=COUNT)) == same(repeated)


@each_statistic
@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_the_scale_of_weights_changes_nothing(statistic, scale):
    scaled = statistic(TIME, EVENT, RISK, sample_weight=COUNT * scale)

    assert numbers(scaled) == same(statistic(TIME, EVENT, RISK, sample_weight=COUNT))


@pytest.mark.parametrize("name", list(STATISTICS)[:7])
@pytest.mark.parametrize(("factor", "direction"), [(1e-300, "higher"), (-3, "lower")])
def test_the_unit_of_the_score_changes_nothing(name, factor, direction):
    found = STATISTICS[name](TIME, EVENT, SCORE * factor, direction=direction)

    assert numbers(found) == same(STATISTICS[name](TIME, EVENT, SCORE))


@pytest.mark.parametrize("name", ["auc", "harrell", "uno", "brier", "observed risk", "nnd"])
def test_copies_within_a_cluster_add_nothing(name):
    once = STATISTICS[name](TIME, EVENT, RISK, cluster=np.arange(150))
    *data, cluster = (np.tile(column, 4) for column in (TIME, EVENT, RISK, np.arange(150)))

    assert numbers(STATISTICS[name](*data, cluster=cluster))[:2] == pytest.approx(numbers(once)[:2])


@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame, dict])
def test_columns_by_name_with_gaps(container):
    time = np.where(np.arange(150) < 2, np.nan, TIME)
    data = container({"t": time, "e": np.where(EVENT, "yes", "no"), "s": SCORE})
    found = S.auc("t", "e", "s", data=data, horizon=1, nan_policy="omit")

    assert numbers(found) == same(S.auc(TIME[2:], EVENT[2:], SCORE[2:], horizon=1))
    assert found.notes == ("Left out for missing values: 2 rows.",)
    with pytest.raises(rv.InputError, match="column 't' has 2 missing values"):
        S.auc("t", "e", "s", data=data, horizon=1)


def test_ordered_categories():
    names = np.array(["Low", "Medium", "High"])
    codes = np.digitize(SCORE, [-0.5, 0.5])
    curve = S.roc(TIME, EVENT, names[codes], horizon=1, levels=names)

    assert curve.at("Medium").ppv() == S.roc(TIME, EVENT, codes, horizon=1).at(1).ppv()


DESIGNS = {
    "plain": {},
    "count": {"count": COUNT},
    "weights": {"sample_weight": COUNT / 7},
    "clusters": {"cluster": np.arange(150) % 25},
}


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_without_censoring_the_results_are_the_binary_ones(design):
    event, outcome, other = np.where(TIME <= 1, 1, EVENT), TIME <= 1, SCORE + COUNT
    ours, binary = S.roc(TIME, event, SCORE, horizon=1, **design), rv.roc(outcome, SCORE, **design)

    def without_se(estimate):
        return pytest.approx([estimate.value, estimate.low, estimate.high])

    assert [ours.auc().value, ours.auc().low, ours.auc().high] == without_se(binary.auc())
    # The published variance has n / (n - 1) for all, and DeLong's for each class.
    assert ours.auc().se == pytest.approx(binary.auc().se, rel=0.01)
    assert (ours.n_cases, ours.n_controls) == (binary.n_cases, binary.n_controls)
    assert numbers(ours.observed_risk()) == same(binary.at(0).base_rate())
    for name in binary.at(0).indicators()["name"]:
        assert numbers(ours.at(0).estimate(name)) == same(binary.at(0).estimate(name))
        assert ours.sweep()[name] == pytest.approx(binary.sweep()[name], nan_ok=True)
    for options in ({}, {"statistic": "npv", "threshold": (0, 2)}):
        test = S.compare_paired(TIME, event, SCORE, other, horizon=1, **options, **design)
        expected = rv.compare_paired(outcome, SCORE, other, **options, **design)
        assert test.pvalue == pytest.approx(expected.pvalue)
    two_times = S.concordance(2 - outcome, outcome, SCORE, **design)
    assert two_times.value == pytest.approx(binary.auc().value)


@pytest.mark.parametrize("design", list(DESIGNS.values())[:3], ids=list(DESIGNS)[:3])
@pytest.mark.parametrize("estimator", ["harrell", "uno"])
def test_with_two_times_a_perfect_concordance_has_the_aucs_interval(design, estimator):
    outcome = SCORE > 1
    found = S.concordance(2 - outcome, outcome, SCORE, estimator=estimator, **design)

    assert found.low == pytest.approx(rv.roc(outcome, SCORE, **design).auc().low)


def test_without_censoring_a_concordance_rests_on_half_as_many_people_again():
    """Kendall's tau has 2/3 of the variance of an AUC with as many cases, and as many controls."""
    time = np.arange(200)
    found = S.concordance(time, np.ones(200, int), -time)

    assert found.low == pytest.approx(1 / (1 + 1.96**2 / 300), abs=2e-4)


def test_without_censoring_calibration_is_the_binary_one():
    ours = S.calibration(TIME, np.where(TIME <= 1, 1, EVENT), RISK, horizon=1)
    binary = rv.calibration(TIME <= 1, RISK)

    assert numbers(ours.brier) == same(binary.brier)
    assert ours.brier_skill.value == pytest.approx(binary.brier_skill.value)


@pytest.mark.parametrize("cluster", [None, np.arange(600) // 4])
def test_the_bootstrap_agrees_with_the_influence_function(cluster):
    time, event, score = simulated(600, competing=0.2)
    options = {"horizon": 1, "cause": 1, "cluster": cluster}
    drawn = {"method": "bootstrap", "n_resamples": 1000, "rng": 1}
    risk, rounded = 1 / (1 + np.exp(-score)), score.round()

    def difference(*data, **options):
        return S.compare_paired(*data, rounded, **options).estimate

    for statistic in (S.auc, S.concordance, S.brier, difference):
        formula = statistic(time, event, risk, **options)
        resampled = statistic(time, event, risk, **options, **drawn)
        assert "BCa" in resampled.method
        assert numbers(resampled) == pytest.approx(numbers(formula), abs=0.4 * formula.se)
        assert resampled.se == pytest.approx(formula.se, rel=0.08)
    curve = S.roc(time, event, score, **options)
    resampled = curve.bootstrap("ppv", 1000, 1, threshold=0)
    assert resampled.se == pytest.approx(curve.at(0).ppv().se, rel=0.08)


def test_equally_good_risks_of_a_rare_event_seldom_differ():
    def pvalue(seed):
        time, event, score = simulated(200, seed, rate=0.05, effect=0.5)
        noisy = score + np.random.default_rng([seed, 1]).normal(size=(2, 200))
        return S.compare_paired(
            time, event, *1 / (1 + 20 * np.exp(-noisy / 4)), "brier", horizon=1
        ).pvalue

    assert np.mean([pvalue(seed) < 0.05 for seed in range(300)]) <= 0.065


@pytest.mark.parametrize(
    ("ask", "sampling", "setting"),
    [
        (study.FollowUp.brier_gain, PLAIN, ((200, 0.05), 0.5, 1.0)),
        (study.OF_RISKS["Brier score"], SITES, ((1000, 0.03), 0.5, 1.0)),
        (study.FollowUp.brier_gain, Sampling(0, 20, 0.4), ((600, 0.03), 1.5, 0.3)),
    ],
)
def test_losses_allow_for_a_skew_that_the_sample_lacks(ask, sampling, setting):
    """By the sample's own skew, these cover 91% or less."""
    [cell] = study.cells(sampling, settings=[setting])
    [[share]] = cell.measure([Row("", ask)], 1000, 1, beside=False)

    assert share.held >= 0.925


def test_a_loss_allows_for_heavy_cases_that_only_the_controls_point_to():
    def high(heavy_controls):
        risk, is_case = np.full(200, 0.1), np.arange(200) < 10
        weights = np.where(is_case, 1, np.resize(heavy_controls, 200))
        return S.brier(2 - is_case, is_case, risk, horizon=1, sample_weight=weights).high

    assert high([1, 1, 1, 1, 11]) > 1.3 * high([3])


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_intervals_of_losses_hold_the_estimate_and_grow_with_the_confidence(design):
    def estimates(level):
        given = {"horizon": 1, "confidence_level": level, **design}
        found = S.calibration(TIME, EVENT, RISK, **given)
        gain = S.compare_paired(TIME, EVENT, RISK, RISK**2, "brier", **given).estimate
        return found.brier, found.brier_skill, gain

    for a, b, c in zip(*map(estimates, (0.1, 0.95, 0.999)), strict=True):
        assert c.low < b.low < a.low < a.value < a.high < b.high < c.high


def test_strata_remove_the_bias_of_censoring_that_follows_the_score():
    rng, (time, _, score) = np.random.default_rng(1), simulated(40_000, leaving=0)
    high = score > 0
    leaves = rng.exponential(np.where(high, 0.5, 20))
    seen = np.minimum(time, leaves), time <= leaves, score
    truth = rv.auc(time <= 1, score)

    assert S.auc(*seen, horizon=1, censoring_strata=high).value == pytest.approx(truth, abs=0.01)
    assert S.auc(*seen, horizon=1).value != pytest.approx(truth, abs=0.02)


RESULTS = {
    "curve": lambda: S.roc(TIME, EVENT, SCORE, horizon=1),
    "table": lambda: S.roc(TIME, EVENT, SCORE, horizon=1).at(0),
    "sweep": lambda: S.roc(TIME, EVENT, SCORE, horizon=1).sweep(),
    "calibration": lambda: S.calibration(TIME, EVENT, RISK, horizon=2),
    "pairs": lambda: S.count_pairs(TIME, EVENT, SCORE),
    "test": lambda: S.compare_paired(TIME, EVENT, SCORE, COUNT, horizon=1, method="bootstrap"),
}


@pytest.mark.parametrize("make", RESULTS.values(), ids=RESULTS)
def test_results_are_immutable_and_equal_their_copies(make):
    result = make()

    for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert twin == result
        assert (repr(twin), repr(twin.to_dict())) == (repr(result), repr(result.to_dict()))
    with pytest.raises(AttributeError):
        result.notes = ()


def test_many_rows_agree_with_their_counts():
    time, event, score = simulated(200_000, digits=2, competing=0.2)
    distinct, count = np.unique([time, event, score], axis=1, return_counts=True)

    for statistic in (STATISTICS["auc"], S.concordance, STATISTICS["uno"]):
        found = statistic(time, event, score, cause=1)
        assert numbers(found) == same(statistic(*distinct, cause=1, count=count))


def test_curves_that_differ_in_their_clusters_alone_are_unequal():
    data = np.arange(1, 13), np.arange(12) % 3 > 0, np.arange(12) * 5 % 12
    first, again, second = (
        S.roc(*data, horizon=6, cluster=np.arange(12) // size % 3) for size in (1, 1, 2)
    )
    assert first.to_dict() == second.to_dict()
    assert first == again != second


def test_credit_for_the_risks_is_not_mistaken_for_a_heavy_stratum():
    generator = np.random.default_rng(1)
    risk = 1 / (1 + np.exp(generator.normal(1, 1.5, 20_000)))
    event = generator.random(len(risk)) < risk
    weight = generator.lognormal(0, 1.5, len(risk))

    ratio = at(S.calibration)(2 - 1.5 * event, event, risk, sample_weight=weight).observed_expected
    assert ratio.high - ratio.low == pytest.approx(2 * 1.96 * ratio.se, rel=0.15)


def test_a_missing_stratum_widens_both_limits_if_most_people_have_the_event():
    rng = np.random.default_rng(0)
    score = rng.normal(size=200)
    time, event = rng.exponential(np.exp(-score)), np.arange(200) >= 10
    weights = np.where(event & (np.arange(200) % 10 == 0), 10.0, 1.0)
    found = S.concordance(time, event, score, sample_weight=weights)

    assert found.low < found.value - 4 * found.se
    assert found.high > found.value + 4 * found.se
