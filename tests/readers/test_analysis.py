"""Designs, comparisons, options and refusals."""

import copy
import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import rocval as rv
from rocval.readers import Study, analyze
from rocval.simulate import RoeMetz
from study.panels import Panel, mean_of_all


def frame(separation=(1.5, 1.2), readers=6, size=(30, 42), rng=3):
    return RoeMetz(separation).sample(readers, size, rng).to_table().to_pandas()


@pytest.fixture(scope="module")
def rows():
    return frame()


def numbers(table, *names):
    return np.array([table[name] for name in names or ("difference", "se", "df", "pvalue")])


def test_unread_cases_are_not_zeros():
    readings = {
        "reader": list("AAAABBBB"),
        "case": range(1, 9),
        "truth": [0, 0, 1, 1] * 2,
        "rating": [1, 3, 2, 4, 1, 2, 3, 4],
    }
    found = analyze(pd.DataFrame(readings))
    assert found.readers["value"].tolist() == [3 / 4, 1]
    assert found.modalities["value"].tolist() == [7 / 8]
    assert "cases nested in readers: 1 modality, 2 readers, 8 cases" in repr(found)


def test_unmarked_lesions_and_cases_count():
    truth = {"case": [1, 2, 3, 3, 4], "lesion": [0, 0, 1, 2, 1]}
    marks = {"reader": [1, 1, 1], "case": [1, 3, 4], "lesion": [0, 1, 1], "rating": [3, 4, 2]}
    study = Study.from_marks(truth, marks)
    assert analyze(study, "afroc", fixed="readers").test.estimate.value == pytest.approx(7 / 12)
    found = analyze(study, fixed="readers")
    assert (found.metric, found.test.estimate.value) == ("weighted AFROC area", 9 / 16)
    assert np.isnan(found.test.pvalue)
    assert "no chance value" in found.test.notes[0]


@pytest.mark.parametrize(
    ("kept", "name", "blocks", "missing"),
    [
        ("case > 0", "fully crossed", 1, 0),
        ("case != reader", "partly crossed", 1, 12),
        ("case % 2 == reader % 2", "split-plot", 2, 0),
        ("case % 2 == reader % 2 and case != reader", "split-plot", 2, 12),
        ("case % 6 == reader % 6", "cases nested in readers", 6, 0),
        ("case % 2 == modality % 2", "cases nested in modalities", 1, 0),
        ("reader % 2 == modality % 2", "readers nested in modalities", 1, 0),
        (
            "reader % 2 == modality % 2 == case % 2",
            "readers nested in modalities, cases nested in modalities",
            2,
            0,
        ),
    ],
)
def test_the_design_is_inferred(rows, kept, name, blocks, missing):
    some = rows.query(kept)
    found = analyze(some)
    assert (found.design.name, found.design.n_blocks, found.design.n_missing) == (
        name,
        blocks,
        missing,
    )
    each = [rv.auc(own.truth, own.rating) for _, own in some.groupby(["modality", "reader"])]
    assert found.readers["value"] == pytest.approx(each)
    resampled = analyze(some, covariance="bootstrap", n_resamples=500, rng=1)
    assert resampled.readers["se"] == pytest.approx(found.readers["se"], rel=0.35)
    assert ((resampled.covariance == 0) >= (found.covariance == 0)).all()


@pytest.mark.parametrize("method", ["or", "gallas"])
def test_a_reader_may_lack_a_modality(rows, method):
    found = analyze(rows.query("not (reader == 4 and modality == 2)"), method=method)
    assert found.design.name == "readers partly crossed with modalities"
    assert found.reader_differences["reader"].tolist() == [1, 2, 3, 5, 6]
    assert "no readings by reader 4 under modality 2" in found.notes[0]
    assert found.anova is None
    assert 0 < found.test.pvalue < 1


@pytest.mark.parametrize("first", [[1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5], [1, 2, 3]])
def test_partly_paired_readers_have_the_variance_of_the_model(rows, first):
    some = rows[np.where(rows.modality == 1, rows.reader.isin(first), rows.reader > 1)]
    found, (m, n, k) = analyze(some), (len(first), 5, len(first) - 1)
    a, b = np.split(found.readers["value"], [m])
    weights = np.append(np.full(m, 1 / m), np.full(n, -1 / n))
    # The variance of a difference of means, from the variances and the covariance of one reader.
    between = (a.var(ddof=1) + b.var(ddof=1) - (a[1:] - b[:k]).var(ddof=1)) / 2
    spread = a.var(ddof=1) / m + b.var(ddof=1) / n - 2 * k * between / (m * n)
    reader, modality = found.readers["reader"], found.readers["modality"]
    others = np.where(reader[:, None] != reader, found.covariance, np.nan)
    cov = [np.nanmean(others[modality == i][:, modality == j]) for i in (1, 2) for j in (1, 2)]
    expected = {
        None: spread + max(np.dot(cov, [1, -1, -1, 1]), 0),
        "cases": spread,
        "readers": weights @ found.covariance @ weights,
    }
    for fixed, variance in expected.items():
        estimate = analyze(some, fixed=fixed).test.estimate
        assert (estimate.value, estimate.se**2) == pytest.approx((a.mean() - b.mean(), variance))


def test_two_modalities_with_the_same_readers_are_compared_as_if_alone():
    three = frame((1.5, 1.2, 1.0))
    found = analyze(three.query("modality < 3 or reader > 1"))
    assert numbers(found.differences)[:, :1] == pytest.approx(
        numbers(analyze(three.query("modality < 3")).differences)
    )
    assert found.test.pvalue == pytest.approx(min(3 * found.differences["pvalue"].min(), 1))


def test_pooling_paired_with_unpaired_modalities_is_noted():
    three = frame((1.5, 1.2, 1.0)).query("(modality == 1) == (case % 2 == 0)")
    assert "only some pairs share cases" in analyze(three).notes[0]


def test_order_labels_and_direction_change_nothing(rows):
    other = rows.sample(frac=1, random_state=1).rename(columns={"rating": "score"})
    other = other.assign(score=-other.score, truth=other.truth.map({0: "well", 1: "ill"}))
    keywords = {"rating": "score", "direction": "lower", "pos_label": "ill"}
    assert analyze(other, **keywords) == analyze(rows)
    assert analyze(other, "sensitivity", threshold=-0.5, **keywords).test == (
        analyze(rows, "sensitivity", threshold=0.5).test
    )


def test_one_fixed_reader_is_the_paired_delong_test(rows):
    own = rows.query("reader == 2")
    first, second = (own[own.modality == it] for it in (1, 2))
    paired = rv.compare_paired(
        first.truth.values, first.rating.values, second.rating.values, method="delong"
    )
    alone = analyze(own, covariance="delong", fixed="readers")
    assert (alone.test.pvalue, alone.test.df) == (pytest.approx(paired.pvalue), (1, np.inf))
    among_all = analyze(rows, covariance="delong")
    assert among_all.reader_differences["pvalue"][1] == pytest.approx(paired.pvalue)
    own_interval = rv.roc(first.truth, first.rating).auc()
    assert among_all.readers["low"][1] == pytest.approx(own_interval.low)


def test_fixed_cases_are_a_paired_t_test(rows):
    found = analyze(rows, fixed="cases", alternative="greater")
    paired = stats.ttest_rel(*found.readers["value"].reshape(2, -1), alternative="greater")
    assert (found.test.statistic, found.test.pvalue, *found.test.df) == pytest.approx(
        (paired.statistic**2, paired.pvalue, 1, 5)
    )


def test_random_readers_and_cases_follow_hillis():
    found = analyze(frame((1.5, 1.2, 1.0), rng=5), correction="bonferroni")
    square = dict(zip(found.anova["source"], found.anova["mean_square"], strict=True))
    part = dict(zip(found.components["component"], found.components["value"], strict=True))
    error = square["modality_reader"] + 6 * max(part["cov2"] - part["cov3"], 0)
    f, df = square["modality"] / error, 10 * (error / square["modality_reader"]) ** 2
    assert (found.test.statistic, *found.test.df) == pytest.approx((f, 2, df))
    assert found.test.pvalue == pytest.approx(stats.f.sf(f, 2, df))
    table = found.differences
    assert table["se"] == pytest.approx(np.full(3, np.sqrt(error / 3)))
    assert table["adjusted_pvalue"] == pytest.approx(np.minimum(3 * table["pvalue"], 1))
    assert abs(found.test.estimate.value) == np.abs(table["difference"]).max()


def test_gallas_tests_several_modalities_by_their_clearest_pair():
    found = analyze(frame((2.0, 1.2, 1.0)), method="gallas")
    assert found.test.pvalue == pytest.approx(3 * found.differences["pvalue"].min())


@pytest.mark.parametrize("method", ["or", "dbm", "gallas"])
def test_a_margin_at_the_limit_gives_the_tail_beyond_it(rows, method):
    plain = analyze(rows, method=method).test.estimate
    for keywords in [{"margin": plain.high, "alternative": "less"}, {"margin": (-0.9, plain.high)}]:
        assert analyze(rows, method=method, **keywords).test.pvalue == pytest.approx(0.025)


def test_one_modality_is_tested_against_chance_or_a_goal(rows):
    one = rows.query("modality == 1")
    found, published = analyze(one), analyze(one, interval="wald").test
    assert (found.question, found.null, len(found.differences)) == ("null", 0.5, 0)
    assert (found.test.statistic, found.test.pvalue) == (published.statistic, published.pvalue)
    goal = analyze(one, null=published.estimate.low, alternative="greater")
    assert goal.test.pvalue == pytest.approx(0.025)
    both = analyze(rows).modalities
    assert (both["low"][0], both["high"][0]) == (found.test.estimate.low, found.test.estimate.high)
    between = analyze(one, null=(published.estimate.low + found.test.estimate.low) / 2)
    assert ("disagree" in between.test.notes[0], found.test.notes) == (True, ())


@pytest.mark.parametrize("fixed", [None, "cases"])
def test_a_means_interval_takes_t_for_the_readers_share_of_the_variance(fixed):
    found = analyze(RoeMetz.standard("HL", 0.75).sample(3, (60, 60), rng=1), fixed=fixed)
    value, se, low, high = (found.modalities[it][0] for it in ("value", "se", "low", "high"))
    share, z = found.readers["value"][:3].var(ddof=1) / 3 / se**2, stats.norm.ppf(0.975)
    margin = (z + share**1.15 * (stats.t.ppf(0.975, 2) - z)) * se / (value * (1 - value))
    assert (low, high) == pytest.approx(special.expit(special.logit(value) + margin * np.r_[-1, 1]))


@pytest.mark.parametrize("model", [None, "binormal"])
def test_a_readers_part_of_the_curve_has_that_curves_interval(rows, model):
    rated = rows.assign(rating=rows.rating.round())
    own = rated.query("modality == 1 and reader == 1")
    curve, part = rv.roc(own.truth, own.rating), {"specificity": (0.8, 1)}
    expected = (curve.fit(model) if model else curve).partial_auc(**part)
    each = analyze(rated, "partial_auc", model=model, **part).readers
    assert (each["low"][0], each["high"][0]) == pytest.approx((expected.low, expected.high))


def test_a_mean_allows_for_normal_cases_rated_highest_that_the_sample_lacks():
    ratings = np.repeat([1, 2, 2, 3], [15, 5, 4, 56])
    table = {"reader": np.arange(160) // 80, "case": np.arange(160) % 80}
    table |= {"truth": table["case"] >= 20, "rating": np.tile(ratings, 2)}
    means = analyze(table, "sensitivity", specificity=0.95, fixed="readers").modalities
    assert means["low"][0] < 0.5 < 0.9 < means["value"][0]


def test_the_published_interval_is_each_readers_too(rows):
    each = analyze(rows, interval="wald").readers
    assert each["low"] == pytest.approx(each["value"] - stats.norm.ppf(0.975) * each["se"])


def test_an_algorithm_is_a_modality_that_every_reader_shares(rows):
    people, machine = rows.query("reader > 1"), rows.query("reader == 1 and modality == 1")
    found = analyze(pd.concat([people, machine.assign(modality=9)]), algorithm=1)
    assert (found.question, found.test) == ("modalities", analyze(people).test)
    assert found.design == analyze(people).design
    copies = [machine.assign(modality=9, reader=reader) for reader in range(2, 7)]
    for row, modality in enumerate([1, 2]):
        own = people[people.modality == modality]
        as_modality = analyze(pd.concat([own, *copies]))
        assert numbers(found.standalone)[:, [row]] == pytest.approx(
            numbers(as_modality.differences)
        )
    alone = analyze(rows.query("modality == 1"), algorithm=1)
    assert (alone.question, alone.test.pvalue) == ("algorithm", found.standalone["pvalue"][0])


@pytest.mark.parametrize("experts", [2, 3])
def test_groups_are_modalities_with_readers_of_their_own(rows, experts):
    groups = {reader: "expert" if reader <= experts else "trainee" for reader in range(1, 7)}
    found = analyze(rows, groups=groups)
    table = found.group_differences
    assert table["scope"].tolist() == [1, 2, "mean", "1 - 2"]
    first, second, mean, interaction = table["difference"]
    assert (mean, interaction) == pytest.approx(((first + second) / 2, first - second))
    assert found.group_test.pvalue == table["pvalue"][2]
    one = rows.query("modality == 1")
    nested = analyze(one.assign(modality=one.reader.map(groups)))
    assert numbers(table)[:, :1] == pytest.approx(numbers(nested.differences))
    by_column = analyze(one.assign(group=one.reader.map(groups)))
    assert (by_column.question, by_column.test) == ("groups", nested.test)
    values = found.readers["value"]
    welch = stats.ttest_ind(values[:experts], values[experts:6], equal_var=False)
    among_readers = analyze(one, groups=groups, fixed="cases")
    assert among_readers.test.statistic == pytest.approx(welch.statistic**2)


def test_repeat_readings_are_averaged(rows):
    twice = rows.assign(occasion=rows.modality).drop(columns="modality")
    found, apart = analyze(twice), analyze(rows)
    mean = np.tile(np.eye(6), 2) / 2
    assert found.readers["value"] == pytest.approx(mean @ apart.readers["value"])
    assert found.covariance == pytest.approx(mean @ apart.covariance @ mean.T)


def test_where_nothing_varies_a_mean_still_has_an_interval(rows):
    found = analyze(rows.assign(rating=rows.truth))
    assert found.test.pvalue == 1
    assert "agree exactly" in found.test.notes[0]
    assert 0.85 < found.modalities["low"][0] < 0.99
    apart = analyze(rows.assign(rating=rows.truth * (rows.modality == 1)))
    assert apart.test.estimate.value == 0.5
    assert np.isnan(apart.test.pvalue)


def test_few_random_readers_get_a_note(rows):
    four = rows.query("reader <= 4")
    assert "only 4 readers" in analyze(four).notes[0]
    assert analyze(four, fixed="readers").notes == analyze(rows).notes == ()


@pytest.mark.parametrize("method", ["or", "dbm", "gallas"])
def test_results_are_values(rows, method):
    groups = {2: "a", 3: "a", 4: "b", 5: "b", 6: "b"}
    found = analyze(rows, method=method, algorithm=1, groups=groups)
    for other in (pickle.loads(pickle.dumps(found)), copy.deepcopy(found)):
        assert other == found
        assert not other.covariance.flags.writeable
    assert json.loads(json.dumps(found.to_dict()))["design"]["n_readers"] == 5
    assert "Readers minus the algorithm" in repr(found)
    with pytest.raises(AttributeError):
        found.metric = "other"


@pytest.mark.parametrize(
    ("kept", "keywords", "message"),
    [
        ("reader == 3", {}, "only reader 3 under modality 1. Use fixed='readers'"),
        ("reader == 3", {"algorithm": 3}, "nobody to compare"),
        ("reader != 2 or case < 44", {}, "two diseased cases, and reader 2 under modality 1 has 1"),
        ("case != reader", {"method": "dbm"}, "this design is: partly crossed"),
        ("modality == 1", {"margin": 0.1}, "one modality"),
        (None, {"metric": "wafroc"}, "for a study with marks"),
        (None, {"metric": "AUC"}, "Choose from 'auc'"),
        (None, {"metric": "sensitivity"}, "takes one of threshold"),
        (None, {"metric": "sensitivity", "threshold": 1, "specificity": 0.9}, "takes one of"),
        (None, {"metric": "partial_auc", "specificity": 0.9}, "not a range"),
        (None, {"threshold": 1}, "not for 'auc'"),
        (None, {"standardize": True}, "is for metric='partial_auc'"),
        (None, {"metric": "sensitivity", "specificity": 0.9, "covariance": "delong"}, "DeLong's"),
        (None, {"metric": "sensitivity", "specificity": 0.9, "method": "gallas"}, "U-statistics"),
        (None, {"metric": "sensitivity", "threshold": 1, "model": "proper"}, "Leave out model="),
        (None, {"method": "gallas", "covariance": "jackknife"}, "its own"),
        (None, {"method": "gallas", "fixed": "cases"}, "both readers and cases as random"),
        (None, {"method": "dbm", "covariance": "delong"}, "pseudovalues"),
        (None, {"fixed": "both"}, "Choose from 'readers' or 'cases'"),
        (None, {"rng": 1}, "is for covariance='bootstrap'"),
        (None, {"covariance": "bootstrap", "n_resamples": 10**9}, "whole number"),
        (None, {"null": 80}, "outside 0 to 1"),
        (None, {"null": "high"}, "not a number"),
        (None, {"margin": 5}, "smaller margin"),
        (None, {"algorithm": "cad"}, "no reader 'cad'"),
        (None, {"groups": {1: "a", 2: "b"}}, "Reader 3 has no group"),
        (None, {"groups": ["a", "b"]}, "each reader's group"),
        (None, {"groups": dict.fromkeys(range(1, 7), "a")}, "one group"),
    ],
)
def test_refusals(rows, kept, keywords, message):
    with pytest.raises(rv.InputError, match=message):
        analyze(rows.query(kept) if kept else rows, **keywords)


@pytest.mark.parametrize("part", ["modality", "reader", "case"])
def test_arrays_that_do_not_fit_are_refused(rows, part):
    study = Study.from_frame(rows)
    codes = getattr(study.readings, part)
    for broken in (codes + 1, codes[:-1], codes[::-1].copy()):
        with pytest.raises(rv.InputError, match="do not fit together"):
            analyze(replace(study, readings=study.readings._replace(**{part: broken})))


def test_a_reversed_scale_is_pointed_out(rows):
    assert "worse than chance" in analyze(rows, direction="lower").notes[0]
    assert analyze(rows, null=0.99).notes == ()


def test_where_other_programs_differ_a_note_gives_their_keyword(rows):
    assert "MRMCaov, RJafroc and iMRMC" in analyze(rows).modalities.notes[0]
    assert analyze(rows, interval="wald").modalities.notes == ()
    # Two readers who agree only across modalities have a cov3 above their cov2.
    two = rows.query("reader < 3 and modality == 1")
    swapped = pd.concat([two, two.assign(modality=2, reader=3 - two.reader)])
    assert "truncate=False" in analyze(swapped, fixed="readers").notes[0]
    assert analyze(swapped, fixed="readers", truncate=False).notes == ()


def test_without_normal_cases_the_error_names_the_figure_of_merit_for_that():
    marks = {"reader": [1, 1], "case": [1, 2], "lesion": [0, 1], "rating": [3, 4]}
    study = Study.from_marks({"case": [1, 2], "lesion": [1, 1]}, marks)
    with pytest.raises(rv.InputError, match="metric='wafroc1'"):
        analyze(study, fixed="readers")


def test_a_readers_fitted_area_has_the_fits_own_interval():
    table = frame()
    own = table[(table.modality == table.modality[0]) & (table.reader == table.reader[0])]
    area = rv.roc(own.truth, own.rating).fit().auc()

    readers = analyze(table, model="binormal").readers

    assert [readers["low"][0], readers["high"][0]] == pytest.approx([area.low, area.high])


def test_a_readers_share_of_few_cases_is_guarded():
    table = {"reader": np.repeat([1, 2], 8), "case": np.tile(range(8), 2)}
    table["truth"] = table["rating"] = table["case"] % 2

    low = analyze(table, "sensitivity", threshold=1).readers["low"][0]

    share = rv.ConfusionTable(tp=4, fn=0, fp=0, tn=4).sensitivity
    assert low == pytest.approx(share().low)


def test_many_readers_do_not_make_up_for_few_lesions():
    panel, rng = Panel("lroc", 5, (6, 30), 3, shared=0.2), np.random.default_rng(0)
    means = [analyze(panel.draw(rng)[0]).modalities for _ in range(200)]

    assert np.mean([it["low"][0] <= mean_of_all(panel) <= it["high"][0] for it in means]) >= 0.925
