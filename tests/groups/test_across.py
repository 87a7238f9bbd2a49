import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import special, stats

import rocval as rv
from rocval.report.parts import rows_of
from study import subgroups as study
from tests.naive import groups as naive


def row(table, name):
    return next(row for row in rows_of(table) if row["name"] == name)


def from_tables(tables):
    """Each group is its TP, FN, FP and TN."""
    k = len(tables)
    outcome, score, group = [1, 1, 0, 0] * k, [1, 0, 1, 0] * k, np.repeat(np.arange(k), 4)
    return rv.validate(outcome, score, 1, group, count=np.ravel(tables), n_resamples=2).subgroups


@settings(max_examples=25)
@given(seed=st.integers(0, 2**32), n_groups=st.integers(2, 5), n_people=st.integers(8, 40))
def test_the_test_is_its_definition_with_weights_and_shared_clusters(seed, n_groups, n_people):
    rng, n = np.random.default_rng(seed), 40 * n_groups
    group, person = np.arange(n) % n_groups, rng.integers(0, n_people, n)
    outcome, weight = rng.random(n) < rng.beta(1, 1, n_people)[person], rng.integers(1, 4, n)
    assume(all(0 < outcome[group == g].mean() < 1 for g in range(n_groups)))

    found = rv.validate(outcome, person % 3, 1, group, sample_weight=weight, cluster=person)

    expected = naive.homogeneity_of_shares(outcome, group, weight, person, person % 3)
    assert row(found.subgroups.tests, "base_rate")["pvalue"] == pytest.approx(expected, rel=1e-6)


def test_in_large_groups_shares_get_pearsons_test():
    tables = np.array([[800, 200, 900, 2100], [1540, 460, 700, 1300], [395, 105, 300, 900]])

    test = row(from_tables(tables).tests, "sensitivity")

    assert test["pvalue"] == pytest.approx(stats.chi2_contingency(tables[:, :2]).pvalue, rel=0.05)
    assert test["df"] == pytest.approx(2, abs=0.01)


def test_a_small_group_without_a_miss_is_no_evidence():
    found = from_tables([[10, 0, 5, 5], [900, 100, 500, 500]])

    assert row(found.tests, "sensitivity")["pvalue"] > 0.25
    assert row(found.tests, "specificity")["pvalue"] == 1


def test_a_group_that_lacks_its_heavy_people_is_no_evidence():
    """One in eight controls was sampled, and a group's few false positives may be none."""
    rng, group = np.random.default_rng(0), np.repeat(np.arange(6), 4)
    rows = [1, 1, 0, 0] * 6, [1, 0, 1, 0] * 6, 1, group

    def rejects():
        count = rng.poisson([20, 10, 2, 30] * 6)
        found = rv.validate(*rows, count=count, sample_weight=[1, 1, 8, 8] * 6, n_resamples=2)
        return row(found.subgroups.tests, "ppv")["pvalue"] < 0.05

    assert np.mean([rejects() for _ in range(100)]) <= 0.1


def test_a_group_of_two_cases_costs_about_one_degree_of_freedom():
    tables = [[hits, 200 - hits, 50, 50] for hits in (124, 130, 140, 148, 152) * 2]

    test = row(from_tables([*tables, [1, 1, 5, 5]]).tests, "sensitivity")

    assert test["pvalue"] < 3 * row(from_tables(tables).tests, "sensitivity")["pvalue"] < 0.01


def test_a_few_cases_who_are_all_light_are_no_evidence():
    """One in six high scorers was sampled, and a small group's cases may be none of them."""
    rng, group = np.random.default_rng(0), np.repeat(np.arange(6), 4)
    rows = [1, 1, 0, 0] * 6, [1, 0, 1, 0] * 6, 1, group

    def rejects():
        count = rng.poisson([30, 40, 10, 200] * 2 + [1.5, 2, 1, 20] * 4)
        found = rv.validate(*rows, count=count, sample_weight=[6, 1] * 12, n_resamples=2)
        return [row(found.subgroups.tests, name)["pvalue"] < 0.05 for name in ("auc", "youden")]

    assert np.mean([rejects() for _ in range(100)]) <= 0.1


def two_phase(people, n_groups, weights, rng):
    """Groups whose TP, FN, FP and TN are drawn from so many expected, and have these weights."""
    rows = [1, 1, 0, 0] * n_groups, [1, 0, 1, 0] * n_groups, 1, np.repeat(np.arange(n_groups), 4)
    count = rng.poisson(np.resize(people, 4 * n_groups))
    weights = np.resize(weights, 4 * n_groups)
    return rv.validate(*rows, count=count, sample_weight=weights, n_resamples=2).subgroups


def test_groups_without_a_heavy_person_are_judged_by_everyones_weights():
    """One in twelve low scorers was sampled, and the specificity is 0.75."""
    rng = np.random.default_rng(0)
    people = [12, 0.5, 40, 10] * 2 + [3, 0.125, 4, 1] * 6
    found = [two_phase(people, 8, [1, 12], rng) for _ in range(80)]

    def of_specificity(table, column):
        return table[column][table["name"] == "specificity"]

    adjusted = [of_specificity(it.differences, "adjusted_pvalue").min() for it in found]
    highs = np.concatenate([of_specificity(it.indicators, "high") for it in found])
    assert np.mean(np.less(adjusted, 0.05)) <= 0.065
    assert np.mean(highs[highs == highs] < 0.75) <= 0.05


def test_the_mean_of_many_small_groups_is_not_biased_by_their_weights():
    """One in ten high scorers was sampled, and the sensitivity is 2/3."""
    rng = np.random.default_rng(0)
    found = [two_phase([0.8, 4, 1, 40], 24, [10, 1], rng) for _ in range(60)]

    for name, truth in {"sensitivity": 2 / 3, "youden": 2 / 3 - 0.2, "auc": 11 / 15}.items():
        means = [row(it.summaries, name) for it in found]
        assert np.mean([it["value"] for it in means]) == pytest.approx(truth, abs=0.04)
        assert np.mean([it["low"] <= truth <= it["high"] for it in means]) >= 0.9
        assert np.mean([row(it.tests, name)["pvalue"] < 0.05 for it in found]) <= 0.1


def test_the_mean_of_unlike_groups_does_not_lean_towards_the_heavier():
    """Sites of 300 have base rates from 0.03 to 0.45, and one control in ten was sampled."""
    rng = np.random.default_rng(0)

    def sites():
        rate = rng.uniform(0.03, 0.45, (60, 1))
        people = 300 * np.hstack([rate * [0.7, 0.3], (1 - rate) * [0.03, 0.07]])
        return two_phase(people, 60, [1, 1, 10, 10], rng)

    means = [row(sites().summaries, "base_rate") for _ in range(40)]

    assert np.mean([it["value"] for it in means]) == pytest.approx(0.24, abs=0.012)
    assert np.mean([it["low"] <= 0.24 <= it["high"] for it in means]) >= 0.9


def test_each_groups_weights_may_have_a_scale_of_their_own():
    weights = np.tile([1.0, 8], 12)

    first, second = (
        two_phase([5, 1, 6, 3], 6, weights * scales, np.random.default_rng(1))
        for scales in (1, np.repeat([1, 30, 0.01, 2, 1e6, 5], 4))
    )

    for table, column in [("tests", "pvalue"), ("summaries", "low"), ("indicators", "high")]:
        expected = pytest.approx(getattr(first, table)[column], rel=1e-6, nan_ok=True)
        assert getattr(second, table)[column] == expected


def test_groups_without_any_spread_are_still_compared():
    found = from_tables([[10, 0, 0, 10], [0, 10, 0, 10]])

    assert row(found.tests, "sensitivity")["pvalue"] == pytest.approx(stats.chi2.sf(19, 1))
    assert row(found.tests, "specificity")["pvalue"] == 1
    assert "nothing varies" in row(found.summaries, "specificity")["notes"]


@pytest.mark.parametrize("timed", [False, True])
def test_the_same_people_in_two_groups_are_compared_as_pairs(timed):
    rng, n = np.random.default_rng(3), 3000
    outcome, common = rng.random(n) < 0.4, rng.normal(size=n)
    first, second = (common + 0.3 * rng.normal(size=n) + shift * outcome for shift in (1.05, 1))
    timing = {"time": rng.uniform(0, 2, n), "horizon": 1.2} if timed else {}
    stacked = np.tile(outcome, 2), np.append(first, second), 0.5, np.repeat([1, 2], n)
    twice = timing | ({"time": np.tile(timing["time"], 2)} if timed else {})

    found = rv.validate(*stacked, cluster=np.tile(np.arange(n), 2), **twice).subgroups

    paired = rv.validate(outcome, {"a": first, "b": second}, 0.5, **timing).comparisons
    assert len(paired) >= 5
    for expected in paired:
        difference = row(found.differences, expected.name)
        assert difference["value"] == pytest.approx(expected.estimate.value)
        assert difference["se"] == pytest.approx(expected.estimate.se, rel=0.01)
        deviate = stats.norm.isf(row(found.tests, expected.name)["pvalue"] / 2)
        assert deviate == pytest.approx(abs(difference["value"]) / difference["se"], rel=0.03)


@pytest.mark.parametrize("timed", [False, True])
def test_a_copy_of_a_group_does_not_differ_in_its_calibration(visits, timed):
    twice = {name: np.tile(column, 2) for name, column in visits.items()}
    twice["copy"], twice["person"] = np.repeat([0, 1], 600), np.tile(np.arange(600), 2)
    asked = {"time": "days", "horizon": 400} if timed else {}

    found = rv.validate("y", "risk", None, "copy", data=twice, risk=True, cluster="person", **asked)

    assert row(found.subgroups.differences, "observed_expected")["se"] == pytest.approx(0, abs=1e-8)
    assert set(found.subgroups.tests["pvalue"]) == {1}


@pytest.mark.parametrize("copies", [1, 10])
def test_the_same_peoples_areas_get_the_paired_interval(copies):
    rng, person = np.random.default_rng(1), np.arange(30).repeat(copies)
    outcome, noise = person % 2, rng.normal(size=30) + 0.4 * rng.normal(size=(2, 30))
    first, second = noise[:, person] + 1.5 * outcome
    stacked = np.tile(outcome, 2), np.append(first, second), 0.5, np.repeat([1, 2], len(person))

    found = row(rv.validate(*stacked, cluster=np.tile(person, 2)).subgroups.differences, "auc")

    expected = rv.compare_paired(outcome, first, second, cluster=person).estimate
    assert [found["low"], found["high"]] == pytest.approx([expected.low, expected.high])


def test_independent_pairs_are_those_of_compare_many(visits):
    pairs = rv.validate("y", "total", 5, "site", data=visits).subgroups.differences

    sites = (visits["site"] == site for site in ("north", "south", "west"))
    curves = [rv.roc(visits["y"][own], visits["total"][own]) for own in sites]
    for name, threshold in {"auc": None, "ppv": 5}.items():
        tests = [
            rv.compare_independent(curves[a], curves[b], name, threshold=threshold)
            for a, b in [(0, 1), (0, 2), (1, 2)]
        ]
        own = pairs["name"] == name
        assert pairs["low"][own] == pytest.approx([test.estimate.low for test in tests])
        assert pairs["pvalue"][own] == pytest.approx(pvalues := [test.pvalue for test in tests])
        assert pairs["adjusted_pvalue"][own].min() == pytest.approx(min(1, 3 * min(pvalues)))


def test_the_summary_of_four_groups_is_paule_and_mandels_as_statsmodels_has_it():
    from statsmodels.stats.meta_analysis import combine_effects

    hits, n = np.array([40, 130, 22, 300]), np.array([50, 200, 40, 380])

    summary = row(from_tables(np.c_[hits, n - hits, n, n]).summaries, "sensitivity")

    shares = hits / n
    pooled_variance = (n * shares * (1 - shares)).sum() / (n - 1).sum()
    expected = combine_effects(shares, pooled_variance / n, method_re="iterated", atol=1e-12)
    assert summary["value"] == pytest.approx(expected.mean_effect_re, rel=1e-7)
    assert summary["se"] == pytest.approx(expected.sd_eff_w_re, rel=1e-7)
    assert summary["tau"] ** 2 == pytest.approx(expected.tau2, rel=1e-7)
    assert summary["i_squared"] == pytest.approx(expected.i2, rel=1e-7)


def test_more_groups_get_more_even_weights_and_one_case_is_enough():
    from statsmodels.stats.meta_analysis import combine_effects

    hits, n = np.array([0, 40, 130, 22, 300, 75, 51]), np.array([1, 50, 200, 40, 380, 90, 100])

    found = from_tables(np.c_[hits, n - hits, n + 5, n + 5])

    summary, shares = row(found.summaries, "sensitivity"), hits / n
    variances = (n * shares * (1 - shares)).sum() / (n - 1).sum() / n
    tau_squared = combine_effects(shares, variances, method_re="iterated", atol=1e-12).tau2
    weights = 1 / (variances + 7 / 4 * tau_squared)
    weights /= weights.sum()
    assert summary["tau"] ** 2 == pytest.approx(tau_squared, rel=1e-7)
    assert summary["value"] == pytest.approx(weights @ shares, rel=1e-7)
    assert summary["se"] ** 2 == pytest.approx(weights**2 @ (variances + tau_squared), rel=1e-7)
    assert (summary["n_groups"], row(found.tests, "sensitivity")["n_groups"]) == (7, 6)
    pairs = found.differences["name"] == "sensitivity"
    assert set(found.differences["first"][pairs]) == set(found.groups["group"][1:6])


def test_the_mean_does_not_lean_to_large_groups_that_do_better():
    rng = np.random.default_rng(0)
    size = rng.normal(size=400)
    n, truths = np.ceil(20 * np.exp(size)).astype(int), special.expit(0.5 + 0.5 * size)
    hits = rng.binomial(n, truths)

    summary = row(from_tables(np.c_[hits, n - hits, n + 5, n + 5]).summaries, "sensitivity")

    assert summary["low"] < truths.mean() < summary["high"] < truths.mean() + 0.04


def test_huge_groups_give_students_intervals_on_the_logit_scale():
    shares = np.array([0.6, 0.7, 0.75, 0.8, 0.9])
    hits = (1e8 * shares).astype(int)

    summary = row(from_tables(np.c_[hits, 10**8 - hits, hits, hits]).summaries, "sensitivity")

    margin = stats.t.ppf(0.975, 4) * shares.std(ddof=1) / (0.75 * 0.25)
    for ends, factor in {
        ("low", "high"): 1 / 5,
        ("prediction_low", "prediction_high"): 6 / 5 / (1 - shares.var(ddof=1) / 0.1875) ** 2,
    }.items():
        expected = stats.logistic.cdf(np.log(3) + np.array([-1, 1]) * margin * factor**0.5)
        assert [summary[end] for end in ends] == pytest.approx(expected, abs=1e-4)


def test_many_tiny_groups_keep_the_level_and_the_coverage():
    design = study.Design([12] * 40)

    def held(spread, rows):
        shares = study.cell("", design, spread).measure(rows, 150, spread, beside=False)
        return np.array([share.held for [share] in shares])

    tests = study.rows("", study.omnibus, ["base_rate", "auc", "sensitivity", "ppv"], is_test=True)
    alike, unlike = held(0, [*study.UNLIKE[:3], *tests]), held(1, [*study.UNLIKE[:6], tests[0]])

    assert 1 - alike[3:].mean() < 0.065
    assert np.mean([alike[:3], unlike[:3]]) > 0.925
    assert unlike[3:6].min() > 0.9
    assert 1 - unlike[6] > 0.4


def test_groups_that_agree_exactly_get_half_the_margin_of_their_pooled_share():
    summary = row(from_tables([[60, 40, 50, 50]] * 3).summaries, "sensitivity")

    margin = 0.5 * stats.norm.ppf(0.975) / (297 * 0.6 * 0.4) ** 0.5
    expected = stats.logistic.cdf(np.log(1.5) + np.array([-margin, margin]))
    # The groups' own intervals set a second floor, which is on another scale.
    beyond = np.array([expected[0] - summary["low"], summary["high"] - expected[1]])
    assert beyond.min() == pytest.approx(0, abs=1e-9)
    assert beyond.max() < 5e-4


def test_the_mean_allows_for_missed_cases_that_no_group_shows():
    summary = row(
        from_tables([[5, 0, 60, 240], [5, 0, 64, 236], [5, 0, 55, 245]]).summaries, "youden"
    )

    assert summary["value"] - summary["low"] > 0.1


def test_groups_of_one_size_that_nearly_agree_get_students_interval():
    hits, n = np.array([54, 60, 64, 58]), 100
    summary = row(from_tables(np.c_[hits, n - hits, hits, hits]).summaries, "sensitivity")

    shares = hits / n
    mean, expected = shares.mean(), stats.t.ppf(0.975, 3) * stats.sem(shares)
    margin = (special.logit(summary["high"]) - special.logit(mean)) * mean * (1 - mean)
    assert summary["tau"] == 0
    assert margin == pytest.approx(expected, rel=0.01)
