import copy
import csv
import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import main

TIMED = {"time": "days", "horizon": 400}
NORMS = {"low": [0, 4, 6], "high": [3, 5, 10], "risk": [0.2, 0.35, 0.6]}
DESIGNS = {
    "plain": {},
    "counts": {"count": "count", "risk": "risk"},
    "weights": {"sample_weight": "weight", "risk": "risk"},
    "clusters": {"cluster": "person", "norms": NORMS},
    "people alike": {"cluster": "person", "count": "count", "weight_clusters_equally": True},
    "prevalence": {"prevalence": 0.05, "confidence_level": 0.9},
    "two scores": {
        "y_score": ["total", "marker"],
        "cutoff": [5, -0.5],
        "direction": ["higher", "lower"],
    },
    "bins": {"cutoff": [4, 6]},
    "categories": {"levels": list(range(11))},
    "horizon": TIMED | {"risk": "risk"},
    "competing": TIMED | {"y_true": "fate", "cause": 1, "cluster": "person", "risk": "risk"},
    "strata": TIMED
    | {"y_true": "fate", "cause": 1, "controls": "event-free", "censoring_strata": "sex"},
}


@pytest.mark.parametrize("design", DESIGNS)
def test_a_group_gets_every_indicator_that_it_would_get_alone(visits, numbers, design):
    asked = {"y_true": "y", "y_score": "total", "cutoff": 5} | DESIGNS[design]

    report = rv.validate(**asked, by="site", data=visits)

    assert numbers(report) == close_to(numbers(rv.validate(**asked, data=visits)))
    for place, site in enumerate(["north", "south", "west"]):
        alone = rv.validate(**asked, data={k: v[visits["site"] == site] for k, v in visits.items()})
        assert numbers(report, site) == close_to(numbers(alone))
        sizes = {name: column[place] for name, column in report.subgroups.groups.to_dict().items()}
        assert (sizes["n"], sizes.get("n_clusters")) == (alone.n, alone.n_clusters)
        assert sizes["n_cases"] == alone.cohort.n_cases
        assert sizes["n_controls"] == alone.cohort.n_controls
        tables = report.subgroups.tables
        assert tables["fp"][tables["group"] == site] == pytest.approx([s.fp for s in alone.splits])


def close_to(expected):
    return {key: pytest.approx(row, rel=1e-7, nan_ok=True) for key, row in expected.items()}


def test_row_order_and_counts_change_nothing(visits):
    order = np.random.default_rng(0).permutation(np.repeat(np.arange(600), visits["count"]))
    asked = {"by": ["site", "sex"], "cluster": "person", "risk": "risk"}

    counted = rv.validate("y", "total", 5, data=visits, count="count", **asked).subgroups
    spelt_out = rv.validate("y", "total", 5, data={k: v[order] for k, v in visits.items()}, **asked)

    assert counted.groups == spelt_out.subgroups.groups
    for table, column in [
        ("tests", "pvalue"),
        ("summaries", "prediction_low"),
        ("differences", "low"),
    ]:
        expected = getattr(spelt_out.subgroups, table)[column]
        assert getattr(counted, table)[column] == pytest.approx(expected, rel=1e-6)


def test_a_file_that_is_counted_at_the_source_gives_what_its_rows_give(
    visits, tmp_path, monkeypatch
):
    monkeypatch.setattr("rocval.inputs.files.intake._SAMPLE", 500)
    frame = pd.DataFrame(visits).assign(person=visits["person"] % 6).loc[np.arange(6000) % 600]
    frame.to_parquet(tmp_path / "visits.parquet")
    asked = {"cluster": "person", "weight_clusters_equally": True, "min_cell": 3}

    counted, rows = (
        rv.validate("y", "total", 5, "site", data=data, **asked).subgroups
        for data in (tmp_path / "visits.parquet", frame)
    )

    assert counted.groups == rows.groups
    assert counted.indicators["low"] == pytest.approx(rows.indicators["low"], nan_ok=True)
    assert counted.tests["pvalue"] == pytest.approx(rows.tests["pvalue"])


def test_groups_of_one_or_two_show_no_outcome_and_do_not_stop_the_rest(visits):
    site = visits["site"].astype(object)
    site[:3] = "one", "two", "two"

    report = rv.validate(visits["y"], visits["total"], 5, site)

    record = report.to_dict()
    for group, size in {"one": 1, "two": 2}.items():
        [row] = [row for row in record["subgroups"]["groups"] if row["group"] == group]
        assert (row["n"], row["n_cases"], row["n_controls"]) == (size, None, None)
        own = [row for row in record["indicators"] if row["group"] == group]
        assert {(row["value"], row["low"], *row["notes"]) for row in own} == {
            (None, None, row["reason"])
        }
        assert [row["tp"] for row in record["tables"] if row["group"] == group] == [None]
    assert np.isfinite(report.subgroups.indicator("auc")["value"]).sum() == 3
    assert report.subgroups.tests["n_groups"][0] == 3


def test_many_rows_of_two_people_are_withheld_too(visits):
    pair = visits["person"] < 2

    found = rv.validate(visits["y"], visits["total"], 5, pair, cluster=visits["person"]).subgroups

    assert found.groups["n"][1] >= 5
    assert "fewer than 3 clusters" in found.groups["reason"][1]
    assert "needs two groups" in found.tests["notes"][0]


def test_a_group_without_cases_keeps_what_is_defined_and_counts_in_the_base_rate(visits, numbers):
    visits["y"] &= visits["site"] != "west"

    report = rv.validate("y", "total", 5, "site", data=visits, risk="risk")

    west, found = numbers(report, "west"), report.subgroups
    assert "no cases" in found.groups["reason"][2]
    assert "no cases" in found.indicator("auc")["notes"][2]
    assert (
        west["specificity", "total", 5][0] == (visits["total"][visits["site"] == "west"] < 5).mean()
    )
    value, _, low, high = west["observed_expected", "risk", None]
    assert value == low == 0 < high < 0.2
    taking_part = dict(zip(found.tests["name"], found.tests["n_groups"], strict=True))
    assert (taking_part["auc"], taking_part["base_rate"], taking_part["observed_expected"]) == (
        2,
        3,
        3,
    )


def test_a_group_whose_follow_up_is_too_short_gets_the_reason(visits):
    visits["days"] = np.where(visits["site"] == "west", visits["days"] // 3, visits["days"])

    found = rv.validate("y", "total", 5, "site", data=visits, **TIMED).subgroups

    assert "ends before the horizon" in found.groups["reason"][2]
    assert np.isnan(found.indicator("auc")["value"]).tolist() == [False, False, True]


def test_without_a_cutoff_no_two_tables_of_a_group_are_a_few_people_apart(visits):
    report = rv.validate("y", "marker", by=["site", "sex"], data=visits)

    tables = report.subgroups.tables
    assert set(tables["threshold"]) == {split.threshold for split in report.splits}
    for group, n in zip(*(report.subgroups.groups[c] for c in ("group", "n")), strict=True):
        low_risk = (tables["fn"] + tables["tn"])[tables["group"] == group]
        bands = np.diff([0, *low_risk[~np.isnan(low_risk)], n])
        assert len(bands) > 5
        assert bands[bands > 0].min() >= 5


def test_a_chosen_cutoff_is_everyones(visits):
    report = rv.validate(
        "y", "total", by="sex", choose_cutoff="youden", n_resamples=50, data=visits
    )

    assert set(report.subgroups.tables["threshold"]) == set(report.rules[0].thresholds)
    assert "not corrected" in report.subgroups.notes[0]


def test_each_person_counts_once_after_missing_rows_are_dropped(visits, numbers):
    visits["marker"][:40] = np.nan
    kept = {name: column[40:] for name, column in visits.items()}
    kept["share"] = kept["weight"] / np.bincount(kept["person"])[kept["person"]]
    asked = {"cluster": "person", "nan_policy": "omit"}

    report = rv.validate(
        "y", "marker", 0, data=visits, sample_weight="weight", weight_clusters_equally=True, **asked
    )

    by_hand = rv.validate("y", "marker", 0, data=kept, sample_weight="share", **asked)
    assert numbers(report) == close_to(numbers(by_hand))
    assert (report.n, report.n_clusters, report.cohort.n_dropped) == (560, by_hand.n_clusters, 40)
    assert "each counts once" in " ".join(str(report).split())
    with pytest.raises(rv.InputError, match="needs cluster"):
        rv.validate("y", "total", data=visits, weight_clusters_equally=True)


def test_one_indicator_is_found_by_name(visits):
    found = rv.validate("y", ["total", "marker"], [5, 0], "sex", data=visits).subgroups

    assert found.indicator("ppv", score="total")["group"].tolist() == ["F", "M"]
    with pytest.raises(rv.InputError, match="'total' or 'marker'"):
        found.indicator("auc")
    with pytest.raises(rv.InputError, match="one name"):
        found.indicator("area")


def test_the_report_equals_its_copies_and_every_format_has_the_groups(visits, tmp_path):
    visits["site"] = np.where(visits["site"] == "west", "<b>=west", visits["site"])
    report = rv.validate("y", "total", 5, "site", data=visits, risk="risk")

    assert report == pickle.loads(pickle.dumps(report)) == copy.deepcopy(report)
    assert "3 groups by 'site'" in repr(report.subgroups)
    assert (
        report.subgroups.to_dict()["groups"]["n"]
        == np.unique(visits["site"], return_counts=True)[1].tolist()
    )
    groups = {None, "<b>=west", "north", "south"}
    assert {row["group"] for row in json.loads(report.to_json())["indicators"]} == groups
    assert {row["group"] or None for row in csv.DictReader(io.StringIO(report.to_csv()))} == groups
    assert "Do the groups differ?" in report.to_text()
    assert "Forest plot" in (page := report.to_html())
    assert "<b>=west" not in page


@pytest.mark.parametrize("n_cases", [1, 10])
def test_the_report_says_why_a_test_has_fewer_groups(n_cases):
    outcome = np.r_[np.arange(80) % 2, np.arange(20) < n_cases]
    score = np.random.default_rng(1).normal(outcome)

    report = rv.validate(outcome, score, by=np.arange(100) // 40)

    assert ("A test leaves out any group" in report.to_markdown()) == (n_cases == 1)


def test_thousands_of_groups_print_in_a_few_pages():
    rng = np.random.default_rng(1)
    outcome, group = rng.random(40_000) < 0.3, rng.integers(0, 2000, 40_000)

    report = rv.validate(outcome, rng.binomial(12, 0.4 + 0.1 * outcome), 6, group)

    lines = str(report).splitlines()
    assert len(lines) < 600
    assert max(map(len, lines)) <= 100
    assert "The 30 largest of 2,000 groups" in str(report)
    assert len(report.subgroups.differences) == 0


def test_the_command_takes_the_same_options(visits, tmp_path):
    path = tmp_path / "visits.csv"
    names = ["y", "total", "site", "sex", "person"]
    rows = zip(*(visits[name].tolist() for name in names), strict=True)
    path.write_text("\n".join(",".join(map(str, row)) for row in [names, *rows]))
    flags = (
        "--by site --by sex --cluster person --weight-clusters-equally --min-cell 5 --format json"
    )

    result = CliRunner().invoke(
        main, ["report", str(path), *f"--outcome y --score total --cutoff 5 {flags}".split()]
    )

    asked = {"cluster": "person", "weight_clusters_equally": True, "min_cell": 5}
    expected = rv.validate("y", "total", 5, ["site", "sex"], data=path, **asked)
    assert json.loads(result.stdout) == expected.to_dict()
    assert expected.subgroups.groups["group"][:2].tolist() == ["north, F", "north, M"]


def test_how_an_accent_is_stored_makes_no_group():
    towns = ["Bern"] * 10 + ["Z\xfcrich"] * 6 + ["Zu\u0308rich"] * 4

    groups = rv.validate([0, 1] * 10, range(20), 9, by=towns, n_resamples=9).subgroups.groups

    assert (groups["group"].tolist(), groups["n"].tolist()) == (["Bern", "Z\xfcrich"], [10, 10])
