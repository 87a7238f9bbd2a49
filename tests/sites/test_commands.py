import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import main

COLUMNS = "--outcome y --score risk"


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture(autouse=True)
def _sites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    risk = rng.beta(2, 4, 300).round(2)
    rows = pd.DataFrame({"y": rng.random(300) < risk, "risk": risk, "w": rng.integers(1, 5, 300)})
    for name, part in {"all": rows, "north": rows[:120], "south": rows[120:]}.items():
        part.to_csv(f"{name}.csv", index=False)


def count_both(flags=""):
    return [run(f"count {site}.csv {COLUMNS} {flags} -o {site}") for site in ("north", "south")]


@pytest.mark.parametrize(
    ("of_rows", "of_report"),
    [
        ("", "--cutoff 0.4 --risk --n-resamples 99"),
        ("--direction lower --where 'w > 1'", "--choose-cutoff youden --n-resamples 99"),
        ("--sample-weight w", "--cutoff 0.2 --cutoff 0.4 --prevalence 0.1"),
        ("--count w", "--cutoff 0.7 --min-cell 20 --n-resamples 99"),
    ],
)
def test_the_merged_report_is_that_of_all_the_rows(of_rows, of_report):
    count_both(of_rows)
    merged = json.loads(run(f"merge north south {of_report} --format json"))
    whole = json.loads(run(f"report all.csv {COLUMNS} {of_rows} {of_report} --format json"))

    def numbers(report):
        # With sampling weights these need the rows, and say so.
        lost = ("odds_ratio", "point_biserial") if "weight" in of_rows else ()
        rows = [row for row in report["indicators"] if not row["name"].startswith(lost)]
        return [row[k] for row in rows for k in ("threshold", "value", "low")]

    assert merged["n"] == whole["n"]
    assert numbers(merged) == pytest.approx(numbers(whole), abs=1e-12)


def test_agreed_bins_travel_to_the_report():
    assert "binned at 0.2 and 0.4" in count_both("--bins 0.2,0.4")[0]
    assert "binned at 0.2 and 0.4" in run("merge north south --cutoff 0.4")
    run("merge north south -o report.html")
    assert "binned at 0.2 and 0.4" in Path("report.html").read_text(encoding="utf-8")

    run(f"count south.csv {COLUMNS} --bins 0.3,0.4 -o south")
    assert "cannot be added to 'north'. These curves have different bins" in run(
        "merge south north", 2
    )
    run("merge north south --bins 0.4 --save-curve both")
    assert rv.Curve.load("both") == rv.roc("y", "risk", data="all.csv").binned([0.4])


@pytest.mark.parametrize("again", ["north", "./north", "copy", "both"])
def test_nobody_is_counted_twice(again):
    count_both()
    shutil.copy("north", "copy")
    run("merge north south --save-curve both")
    assert "hold the same people" in run(f"merge north {again}", 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"count north.csv {COLUMNS} -o north.csv", "holds data that were analysed"),
        (f"count north.csv {COLUMNS} --cluster w -o x", "clusters cannot be saved"),
        (f"count north.csv {COLUMNS} --bins 0.1,high -o x", "Give a number"),
        ("merge north south --save-curve north", "holds data that were analysed"),
        ("merge north south --save-curve x --cutoff 1", "makes no report"),
        ("merge north south.csv", "'south.csv' is not a saved curve"),
    ],
)
def test_refusals_are_one_line(line, message):
    count_both()
    [said] = run(line, 2).splitlines()
    assert message in said


def test_count_says_when_its_file_singles_people_out():
    assert "the file gives their outcomes" in count_both()[0]
    assert "outcomes" not in count_both("--bins 0.3")[0]


def test_a_merged_report_names_no_folder():
    count_both()
    report = json.loads(run(f"merge {Path.cwd() / 'north'} south --fit binormal --format json"))
    assert (report["cohort"]["source"], len(report["fits"])) == ("north and south", 1)
