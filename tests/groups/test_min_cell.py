import json
import pickle
from dataclasses import fields
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import rocval as rv
from tests.naive.groups import Solver

LEAST = 5
truths = st.tuples(st.integers(1, 5), st.integers(2, 5), st.just(2)).flatmap(
    lambda shape: arrays(
        int, shape, elements=st.sampled_from([0, 1, 2, 4, 5, 6, 9, 14, 20, 31]), fill=st.nothing()
    )
)
requests = st.fixed_dictionaries(
    {
        "cutoff": st.sampled_from([None, 1, 2, [1, 3], [1, 2, 3]]),
        "risk": st.sampled_from([None, "p"]),
    }
) | st.just({"y_score": ["s", "p"], "cutoff": [1, 0.375], "risk": "p"})


def validate(truth, **asked):
    """``truth`` has the counts by group, score and class. The risk rises with the score."""
    group, score, outcome = np.indices(truth.shape).reshape(3, -1)
    data = {"g": group, "s": score, "y": outcome, "p": (score + 1) / 8, "n": truth.ravel()}
    return rv.validate(
        **{"y_true": "y", "y_score": "s", "by": "g"} | asked, data=data, count="n", n_resamples=2
    )


def solver(report, truth):
    def level_of(score, threshold):
        return threshold if score == "s" else round(8 * threshold) - 1

    return Solver(report.to_dict(), list(map(str, range(len(truth)))), truth.shape[1], level_of)


@settings(max_examples=120)
@given(truths, requests, st.randoms(use_true_random=False))
def test_no_small_count_can_be_solved_for(truth, asked, random):
    assume(truth.sum(axis=(0, 1)).min() >= LEAST and truth.sum(axis=(1, 2)).all())

    reader = solver(validate(truth, min_cell=LEAST, **asked), truth)

    assert np.array(reader.rows) @ truth.ravel() == pytest.approx(reader.values, abs=1e-9)
    small = list(reader.small_counts(truth, LEAST))
    assert not any(map(reader.by_subtraction, small))
    for cells in random.sample(small, min(2, len(small))):
        assert reader.leeway(cells) > 0.99


@settings(max_examples=120)
@given(truths, st.sampled_from([1, 2, 3]))
def test_by_default_no_band_of_a_few_people_can_be_solved_for(truth, thinner):
    truth = truth // thinner
    assume(truth.sum(axis=(0, 1)).all() and truth.sum(axis=(1, 2)).all() and truth.sum() >= LEAST)
    assume(truth.sum(axis=(0, 2)).all())

    reader = solver(validate(truth), truth)

    for band, group in product(combinations(range(truth.shape[1] + 1), 2), reader.groups):
        if 0 < reader.cells(group, *band, [0, 1]) @ truth.ravel() < LEAST:
            assert not reader.by_subtraction(reader.cells(group, *band, [1]))


def test_a_group_that_is_too_small_is_covered_by_the_smallest_other():
    truth = np.array([[[30, 9], [12, 20]], [[40, 8], [11, 25]], [[1, 0], [0, 2]]])
    report, unguarded = (validate(truth, cutoff=1, min_cell=least) for least in (None, 1))
    tiny = solver(report, truth).cells("2", 1, 2, [1])

    assert solver(unguarded, truth).by_subtraction(tiny)
    assert not solver(report, truth).by_subtraction(tiny)
    assert not solver(validate(truth, cutoff=1, min_cell=LEAST), truth).by_subtraction(tiny)
    assert np.isnan(report.subgroups.groups["n_cases"]).tolist() == [True, False, True]
    assert "min_cell=1" in report.subgroups.groups["reason"][0]
    assert report.subgroups.indicator("auc") == unguarded.subgroups.indicator("auc")
    assert "\n  0       hidden  " in str(report)


def test_small_groups_that_are_many_together_need_no_cover():
    truth = np.array([[[30, 9], [12, 20]], [[1, 1], [0, 1]], [[1, 0], [0, 2]]])

    assert validate(truth, cutoff=1).subgroups.groups["reason"][0] == ""


def shown_numbers(record):
    """Every number of a record, by where it is."""
    places = ("name", "score", "group", "threshold", "first", "second", "lowest", "bin", "new")
    if isinstance(record, dict):
        here = tuple(str(record.get(place)) for place in places)
        return {
            (here, key, *path): number
            for key, item in record.items()
            if key not in ("options", "outlines")
            for path, number in shown_numbers(item).items()
        }
    if isinstance(record, list):
        return {path: number for item in record for path, number in shown_numbers(item).items()}
    return {(): record} if isinstance(record, int | float) else {}


DESIGNS = [
    {"cutoff": [3, 5, 8], "risk": "risk"},
    {
        "y_score": ["total", "marker"],
        "cutoff": [5, 0],
        "cluster": "person",
        "sample_weight": "weight",
    },
    {"y_score": "marker", "by": ["site", "sex"], "direction": "lower"},
    {
        "choose_cutoff": "youden",
        "n_resamples": 20,
        "norms": {"score": range(11), "risk": np.linspace(0.1, 0.9, 11)},
    },
    {"y_true": "fate", "cause": 1, "time": "days", "horizon": 400, "risk": "risk"},
]


@pytest.mark.parametrize("asked", DESIGNS)
def test_what_is_shown_is_unchanged_and_every_format_can_set_it(visits, asked):
    visits["site"][:12] = "tiny"
    asked = {"y_true": "y", "y_score": "total", "by": "site", "data": visits} | asked

    report = rv.validate(**asked, min_cell=10)

    shown, full = (shown_numbers(r.to_dict()) for r in (report, rv.validate(**asked, min_cell=1)))
    assert shown.items() < full.items()
    assert report.findings[0].estimate.value > 0.5
    assert report == pickle.loads(pickle.dumps(report))
    json.loads(report.to_json())
    for text in (report.to_text(), report.to_markdown(), report.to_csv()):
        assert "hidden" in text
        assert "nan" not in text.replace("nan_policy", "").replace("nan\\_policy", "")


def test_nothing_is_hidden_where_nothing_is_small():
    truth = np.random.default_rng(0).integers(5, 50, (3, 4, 2))

    hidden, full = validate(truth, min_cell=LEAST), validate(truth)

    assert (hidden.findings, hidden.outlines) == (full.findings, full.outlines)
    assert hidden.subgroups == full.subgroups


def test_a_hidden_group_takes_the_smallest_other_with_it_and_both_get_one_reason():
    truth = np.array(
        [[[90, 20], [30, 40]], [[2, 1], [4, 2]], [[20, 6], [7, 9]], [[50, 9], [9, 30]]]
    )

    found = validate(truth, cutoff=1, min_cell=LEAST).subgroups

    assert np.isnan(found.groups["n_cases"]).tolist() == [False, True, True, False]
    assert found.groups["reason"][1] == found.groups["reason"][2] != ""
    assert np.isnan(found.tests["pvalue"]).all()
    assert set(zip(found.differences["first"], found.differences["second"], strict=True)) == {
        ("0", "3")
    }


def test_a_hidden_table_leaves_no_trace_in_sentences_or_figures(tmp_path):
    truth = np.array([[[400, 11], [300, 52], [250, 60], [187, 70], [3, 777]]])

    report = validate(truth, by=None, cutoff=4, min_cell=LEAST)

    assert report.outlines[0].bands["threshold"].tolist() == [0, 1, 2]
    assert report.findings[0] == validate(truth, by=None, cutoff=4).findings[0]
    page = report.to_html()
    for text in (
        report.to_text(),
        report.to_json(),
        page[page.index("What was found") :].split("<img")[0].split("<svg")[0],
    ):
        assert not any(
            trace in text for trace in (" 777", ">777", " 780", "1,137", "1137,", "99.6%")
        )
    report.save(tmp_path / "report.docx")


def test_the_auc_of_a_yes_or_no_rating_is_hidden_with_its_table():
    report = validate(np.array([[[400, 20], [2, 60]]]), cutoff=1, risk="p", min_cell=LEAST)

    table = report.indicators
    assert set(table["name"][~np.isnan(table["value"])]) == {"base_rate"}
    assert report.tests == report.outlines == ()
    assert "AUC        hidden" in str(report)
    assert "hidden" in report.to_html()


def test_two_scores_that_rarely_disagree_are_not_compared_at_their_cutoffs(visits):
    visits["other"] = visits["total"] + 0.0
    visits["other"][:6] = 10 - visits["other"][:6]

    report = rv.validate("y", ["total", "other"], 5, data=visits, min_cell=LEAST)

    assert [comparison.name for comparison in report.comparisons] == ["auc"]


def test_a_few_who_change_category_are_not_counted(visits):
    visits["new"] = np.where(np.arange(600) < 4, 1 - visits["risk"], visits["risk"])

    report = rv.validate(
        "y", "total", 5, data=visits, risk=["risk", "new"], risk_thresholds=[0.5], min_cell=LEAST
    )

    assert [move.name for move in report.reclassification] == ["idi"]


def test_a_few_censored_or_dropped_go_with_what_they_could_be_subtracted_from(visits):
    visits["days"] = np.where(visits["y"], 100.0, 500)
    visits["days"][np.flatnonzero(~visits["y"])[:3]] = 200, 200, np.nan
    asked = {"time": "days", "horizon": 400, "nan_policy": "omit", "risk": "risk"}

    report = rv.validate("y", "total", 5, "sex", data=visits, min_cell=LEAST, **asked)

    record = report.to_dict()
    cohort, follow_up = record["cohort"], record["cohort"]["follow_up"]
    assert {cohort[name] for name in ("n_rows", "n_dropped", "n_controls")} == {None}
    for counts in (follow_up, *record["subgroups"]["groups"]):
        assert counts["n_censored"] is counts["n_controls"] is None
    assert {row["n_censored"] for row in record["calibration_bins"][0]["bins"]} == {None}
    assert "some censored" in str(report)


def test_every_part_of_a_report_has_been_thought_about(visits):
    """A new field that holds counts must be hidden in report.disclosure, and then listed."""
    report = rv.validate("y", "total", data=visits)

    assert {field.name for field in fields(report)} == {
        *("findings", "cohort", "splits", "tests", "risk_bins", "calibration_bins", "outlines"),
        "fits",  # Refused with min_cell.
        *("comparisons", "added_value", "reclassification", "subgroups", "cautions"),
        *("version", "scores", "options", "rules", "skipped", "simulation", "_input_files"),
    }


def test_groups_that_are_only_in_the_summary_give_the_test_no_cover():
    one_case, small, large = [[9, 0], [9, 1]], [[9, 3], [9, 3]], [[90, 20], [30, 40]]
    truth = np.array([one_case] * 2 + [small] * 2 + [large] * 2)

    full, found = (validate(truth, cutoff=1, min_cell=least).subgroups for least in (1, LEAST))

    own = full.tests["name"] == "sensitivity"
    assert [*full.tests["n_groups"][own], *full.summaries["n_groups"][own]] == [4, 6]
    assert np.isnan(found.tables["tp"]).tolist() == [True] * 4 + [False] * 2
    assert np.isnan(found.tests["pvalue"][own]).all()
