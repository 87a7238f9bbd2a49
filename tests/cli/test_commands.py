import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import main
from rocval.errors import command_line_spelling

COHORT = """\
y,s,fate,rating,n,site,gappy,big
0,1,well,Low,1,a,1,9007199254740992
0,2,well,Low,1,b,,9007199254740992
0,4,well,High,3,c,4,9007199254740992
1,3,ill,Low,2,a,3,9007199254740993
1,5,ill,High,1,b,5,9007199254740993
1,6,ill,High,1,c,6,9007199254740993
"""
REPORT = "report cohort.txt --outcome y --score s"
FOLLOWED = """\
y,s,from,to,p,q
1,6,01/01/2020,01/02/2020,0.9,0.7
0,1,01/01/2020,01/03/2020,0.1,0.2
1,3,01/01/2020,01/04/2020,0.3,0.6
0,4,01/01/2020,01/05/2020,0.5,0.1
1,2,01/01/2020,01/06/2020,0.2,0.8
0,5,01/01/2020,01/07/2020,0.6,0.3
"""
DATED = "report followed.csv --outcome y --score s --start from --end to"


@pytest.fixture(autouse=True)
def cohort(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cohort.txt").write_text(COHORT)
    Path("followed.csv").write_text(FOLLOWED)
    Path("norms.csv").write_text("low,high,risk\n1,3,0.25\n4,6,0.5\n")


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def record(line):
    result = run(f"{line} --format json")
    assert (result.exit_code, result.stderr) == (0, "")
    return json.loads(result.stdout)


def test_the_command_prints_what_the_function_gives():
    report = rv.validate("y", "s", 3, data="cohort.txt")

    assert run(f"{REPORT} --cutoff 3").stdout == report.to_text() + "\n"
    assert record(f"{REPORT} --cutoff 3") == report.to_dict()


@pytest.mark.parametrize(
    ("flags", "name", "value"),
    [
        ("--outcome fate --score s --pos-label ill", "auc", 8 / 9),
        ("--outcome y --score s --direction lower", "auc", 1 / 9),
        ("--outcome y --score s --count n", "auc", 7 / 10),
        ("--outcome y --score s --sample-weight n", "auc", 7 / 10),
        ("--outcome y --score gappy --drop-missing", "auc", 5 / 6),
        ("--outcome y --score gappy --nan-policy omit", "auc", 5 / 6),
        ("--outcome y --score rating --levels 'Low, High' --cutoff High", "ppv", 2 / 3),
        ("--outcome y --score s --cutoff 3 --prevalence 0,1", "ppv", 1 / 4),
        ("--outcome y --score s --cutoff 3,5", "sensitivity", 2 / 3),
        ("--outcome y --score s --cutoff 3,500 --decimal ,", "sensitivity", 2 / 3),
        ("--outcome y --score s --cutoff -0.5", "specificity", 0),
        ("--outcome y --score big --cutoff 9007199254740993", "youden", 1),
    ],
)
def test_flags_reach_the_numbers(flags, name, value):
    entries = record(f"report cohort.txt {flags}")["indicators"]

    assert [e["value"] for e in entries if e["name"] == name] == [pytest.approx(value)]


@pytest.mark.parametrize(
    ("flags", "score", "keywords"),
    [
        (
            "--score s --score p --direction lower --direction higher --cutoff 3 --cutoff 0.5",
            ["s", "p"],
            {"direction": ["lower", "higher"], "cutoff": [3, 0.5]},
        ),
        ("--score s --cutoff 5 --cutoff 3", "s", {"cutoff": [3, 5]}),
        (
            "--score p --risk --score q --risk-thresholds 0.25,0.5",
            ["p", "q"],
            {"risk": True, "risk_thresholds": [0.25, 0.5]},
        ),
        ("--score s --risk p --norms norms.csv", "s", {"risk": "p", "norms": "norms.csv"}),
        ("--score s --adjust p --adjust q", "s", {"adjust": ["p", "q"]}),
        (
            "--score s --choose-cutoff sensitivity --at-least 0.6 --seed 5 --n-resamples 99",
            "s",
            {"choose_cutoff": "sensitivity", "at_least": 0.6, "rng": 5, "n_resamples": 99},
        ),
        ("--score p --time s --horizon 4", "p", {"time": "s", "horizon": 4}),
    ],
)
def test_flags_mirror_the_keywords(flags, score, keywords):
    with command_line_spelling():
        expected = rv.validate("y", score, data="followed.csv", **keywords)

    assert record(f"report followed.csv --outcome y {flags}") == expected.to_dict()


@pytest.mark.parametrize(("order", "horizon"), [("day-first", 100), ("month-first", 3.5)])
def test_dates_give_a_horizon_in_days(order, horizon):
    found = record(f"{DATED} --date-order {order} --horizon {horizon}")

    follow_up = found["cohort"]["follow_up"]
    assert (follow_up["unit"], follow_up["n_censored"]) == ("days", 1)
    assert found["indicators"][0]["value"] == pytest.approx(17 / 27)


def test_options_are_recorded():
    found = record(f"{REPORT} --cluster site --confidence-level 0.9 --encoding cp1250")

    options = [found["options"][name] for name in ("cluster", "confidence_level", "encoding")]
    assert (found["n_clusters"], options) == (3, ["site", 0.9, "cp1250"])


def test_cautions_name_flags():
    assert "--direction higher" in record(f"{REPORT} --direction lower")["cautions"][0]


def test_output_goes_to_the_file_alone():
    result = run(f"{REPORT} -o out.json")

    assert (result.exit_code, result.output) == (0, "")
    assert json.loads(Path("out.json").read_text())["n"] == 6


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("reprot", "No such command"),
        ("report cohort.txt --outcome y", "Missing option '--score'"),
        ("report gone.csv --outcome y --score s", "no file 'gone.csv'"),
        ("report cohort.txt --outcome fate --score s", "--pos-label"),
        ("report cohort.txt --outcome y --score gappy", "--drop-missing"),
        ("report cohort.txt --outcome y --score rating", "--levels"),
        (f"{REPORT} other.csv", "in quotes"),
        (f"{REPORT} --outcome n", "--outcome takes one value, and got 'y' and 'n'"),
        ("report cohort.txt --outcome y --score y", "both the outcome and the score"),
        (f"{REPORT} --score s", "--score s is given twice"),
        (f"{REPORT} --direction lower --direction higher", "2 times for 1 score"),
        (f"{REPORT} --cutoff youden", "--choose-cutoff youden"),
        (f"{REPORT} --choose-cutoff ppv", "--at-least"),
        (f"{REPORT} --risk", "percentages"),
        (f"{REPORT} --norms gone.csv", "no file 'gone.csv'"),
        (f"{REPORT} --time n", "--time needs --horizon"),
        (f"{REPORT} --time n --horizon 2y", "--horizon 2y is not a time"),
        (f"{REPORT} --time n --horizon 2 --seed 1", "--horizon cannot go with --seed"),
        (f"{DATED} --horizon 40", "--date-order day-first or --date-order month-first"),
        (f"{REPORT} --cutoff high", "Give a number"),
        (f"{REPORT} --cutoff nan", "Give a number"),
        (f"{REPORT} --cutoff 1,000", "Write 1000 or 1.000"),
        (f"{REPORT} --cutoff 1.000 --decimal ,", "Write 1000 or 1,000"),
        (f"{REPORT} --levels 1,,2", "empty item"),
        (f"{REPORT} --prevalence 5%", "--prevalence 5% is not a share"),
        (f"{REPORT} --direction up", "'higher', 'lower'"),
        (f"{REPORT} --drop-missing --nan-policy raise", "contradicts"),
        (f"{REPORT} --format json -o out.txt", "contradicts"),
        (f"{REPORT} -o out.pdf", ".json or .txt"),
        (f"{REPORT} -o cohort.txt", "data that were analysed"),
        ("demo 'two\nlines'", r"two\nlines"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(line, message):
    result = run(line)

    assert (result.exit_code, result.stdout) == (2, "")
    [complaint] = result.stderr.splitlines()
    assert message in complaint


def test_ctrl_c_ends_quietly(monkeypatch):
    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    monkeypatch.setattr("rocval.report.validate", interrupt)

    result = run(REPORT)

    assert (result.exit_code, result.output.strip()) == (130, "")


def test_the_demo_says_that_it_is_simulated():
    found = record("demo")

    assert run("demo").stdout.startswith("SIMULATED DATA")
    assert (found["simulated"], found["n"], found["cautions"]) == (True, 2000, [])


@pytest.mark.parametrize("line", ["", "--help", "report --help", "demo -h"])
def test_help_has_examples(line):
    result = run(line)

    assert result.exit_code == 0
    assert "Examples:" in result.stdout


def test_version():
    assert run("--version").stdout == f"rocval {rv.__version__}\n"


def test_compas_matches_proc(reference, reference_data):
    expected = reference["auc_delong.compas_decile"]["values"]
    file = shlex.quote(str(reference_data / "compas_general.csv"))

    found = record(f"report {file} --outcome recid --score decile_score --cutoff 5")

    [auc] = [entry for entry in found["indicators"] if entry["name"] == "auc"]
    assert found["n"] == expected["n_cases"] + expected["n_controls"]
    assert auc["value"] == pytest.approx(expected["auc"], rel=1e-9)
    assert auc["se"] ** 2 == pytest.approx(expected["variance"], rel=1e-9)
