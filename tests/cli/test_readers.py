"""``rocval readers``, and the report behind it."""

import inspect
import io
import json
import pickle

import docx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import main
from rocval.readers import Study, analyze, report
from tests.readers import tables

FRAME = tables.ratings(readers=5, cases=40)
BETTER = FRAME.assign(rating=FRAME["rating"] + 2 * FRAME["truth"] * (FRAME["modality"] == "CT"))
ONE = FRAME[FRAME["modality"] == "CT"].drop(columns="modality")
LROC = FRAME.assign(localized=FRAME["case"] % 3 > 0)
TRUTH, MARKS = tables.free_response(readers=5, cases=20)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRUTH.to_csv("truth.csv", index=False)

    def run(frame, flags="", code=0):
        frame.to_csv("study.csv", index=False)
        result = CliRunner().invoke(main, ["readers", "study.csv", *flags.split()])
        assert result.exit_code == code, result.output
        return result.output

    return run


def words(text):
    return " ".join(text.split())


def test_the_text_has_the_design_the_areas_the_differences_and_the_test(run):
    text, found = words(run(FRAME)), analyze(FRAME)
    assert "fully crossed: 2 modalities, 5 readers, 40 cases" in text
    for table in (found.readers, found.modalities):
        for row in table.to_pandas().itertuples():
            assert f"{row.value:.3f} ({row.low:.3f} to {row.high:.3f})" in text
    assert f"CT MRI {found.test.estimate.value:+.3f}" in text
    assert f"= {found.test.statistic:.2f}, p = {found.test.pvalue:.3f}" in text
    assert "Sum of squares" in text
    assert "near the top, use --interval wald" in text


@pytest.mark.parametrize(
    ("frame", "flags", "keywords"),
    [
        (FRAME, "--method dbm --fixed readers", {"method": "dbm", "fixed": "readers"}),
        (FRAME, "--method gallas --direction lower", {"method": "gallas", "direction": "lower"}),
        (
            FRAME,
            "--covariance bootstrap --n-resamples 50 --seed 3 --no-progress",
            {"covariance": "bootstrap", "n_resamples": 50, "rng": 3},
        ),
        (
            FRAME,
            "--metric partial_auc --specificity 0.5,1 --standardize mcclish",
            {"metric": "partial_auc", "specificity": (0.5, 1), "standardize": "mcclish"},
        ),
        (
            FRAME,
            "--metric specificity --sensitivity 0.8 --model binormal",
            {"metric": "specificity", "sensitivity": 0.8, "model": "binormal"},
        ),
        (
            FRAME,
            "--metric sensitivity --threshold 3 --levels 1,2,3,4,5 --interval wald",
            {
                "metric": "sensitivity",
                "threshold": "3",
                "levels": list("12345"),
                "interval": "wald",
            },
        ),
        (
            FRAME,
            "--margin -0.1,0.2 --confidence-level 0.9",
            {"margin": (-0.1, 0.2), "confidence_level": 0.9},
        ),
        (FRAME, "--fixed readers --no-truncate", {"fixed": "readers", "truncate": False}),
        (ONE, "--algorithm 5 --alternative less", {"algorithm": 5, "alternative": "less"}),
        (ONE, "--null 0.6 --correction bonferroni", {"null": 0.6, "correction": "bonferroni"}),
        (ONE, "--groups a=1,2 --groups b=3,4,5", {"groups": dict(enumerate("aabbb", 1))}),
        (
            LROC,
            "--metric correct_localization --fpf 0.3",
            {"metric": "correct_localization", "fpf": 0.3},
        ),
        (MARKS, "--truth-table truth.csv", {}),
        (
            MARKS,
            "--truth-table truth.csv --metric froc --false-marks 0.25",
            {"metric": "froc", "false_marks": 0.25},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_flags_reach_the_analysis(run, frame, flags, keywords):
    record = json.loads(run(frame, flags + " --format json"), parse_constant=pytest.fail)
    study = Study.from_marks(TRUTH, MARKS) if frame is MARKS else frame
    found = analyze(study, **keywords)
    assert (record["metric"], record["test"]["pvalue"]) == (found.metric, found.test.pvalue)
    assert [row["low"] for row in record["modalities"]] == found.modalities["low"].tolist()
    assert record["conclusion"] == report(study, **keywords).conclusion
    assert record["conclusion"][:40] in words(report(study, **keywords).to_text())


def test_every_option_has_a_flag():
    flags = {flag.name for flag in main.commands["readers"].params}
    options = {*inspect.signature(analyze).parameters, *inspect.signature(report).parameters}
    options |= rv.readers.formats._KNOWN
    assert options - flags == {"study", "study_options", "options"}


def test_flags_map_columns_and_select(run):
    expected = json.loads(run(FRAME[FRAME["reader"] < 4], "--format json"))["test"]
    renamed = FRAME.set_axis(list("vwxyz"), axis=1)
    flags = "--modality v --reader w --case x --truth y --rating z --readers 1,2,3 --format json"
    assert json.loads(run(renamed, flags))["test"] == expected
    wide = tables.as_wide(FRAME[FRAME["reader"] < 4], "{reader}@{modality}")
    assert json.loads(run(wide, "--wide {reader}@{modality} --format json"))["test"] == expected


@pytest.mark.parametrize(
    ("frame", "options", "phrase"),
    [
        (FRAME, {}, "is not statistically significant at the 0.05 level"),
        (FRAME, {}, "does not show that the two are equivalent"),
        (BETTER, {}, "The difference is statistically significant"),
        (
            BETTER,
            {"alternative": "greater"},
            "0.025 level, the study shows that CT is higher than MRI",
        ),
        (BETTER, {"alternative": "less"}, "does not show that CT is lower than MRI"),
        (
            BETTER,
            {"alternative": "greater", "margin": 0.05},
            "shows that CT is at most 0.05 below MRI",
        ),
        (FRAME, {"margin": 0.4}, "shows that CT and MRI are equivalent"),
        (FRAME, {"margin": 0.01}, "does not show that CT and MRI are equivalent"),
        (FRAME, {"fixed": "readers"}, "these readers only"),
        (
            pd.concat([BETTER, ONE.assign(modality="PET")]),
            {},
            "2 of the 3 pairs differ: CT with MRI and CT with PET",
        ),
        (BETTER, {"modalities": ["MRI", "CT"], "alternative": "less"}, "shows that MRI is lower"),
        (FRAME, {"algorithm": 1}, "The readers' mean minus the algorithm was"),
        (FRAME.assign(group=FRAME["reader"] % 2), {}, "over all modalities, 0 minus 1 was"),
        (ONE.assign(group=ONE["reader"] % 2), {"algorithm": 1}, "of readers, 0 minus 1 was"),
        (BETTER, {"null": 0.6}, "against 0.6 (two-sided) gave p < 0.001 with CT"),
        (ONE, {}, "significantly above chance"),
        (ONE, {"null": 0.95}, "significantly below 0.95"),
        (ONE, {"algorithm": 1}, "for the algorithm: a difference"),
        (ONE.assign(group=ONE["reader"] % 2), {}, "in group 0 and"),
        (
            FRAME.assign(rating=FRAME["truth"] * (FRAME["modality"] == "CT")),
            {},
            "It cannot be tested",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_sentence_says_what_the_test_shows(frame, options, phrase):
    assert phrase in report(frame, **options).conclusion


def test_a_p_value_is_not_rounded_across_the_level():
    from rocval.report.readers.sections.cells import pvalue

    assert [pvalue(p) for p in (0.04996, 0.0504, 0.0004)] == ["0.04996", "0.050", "< 0.001"]


def test_every_format_holds_the_result_and_labels_stay_text(run, tmp_path):
    frame = FRAME.replace({"CT": "<b>$x^$", "MRI": "=1+1"}).query("reader < 3")
    sentence = words(run(frame)).split(" - ")[1][:23]
    for ending in ("html", "docx", "md", "csv"):
        assert run(frame, f"-o report.{ending}") == ""
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert sentence in page
    assert "<b>$" not in page
    assert page.count("<figure") == 3
    assert any(sentence in part.text for part in docx.Document("report.docx").paragraphs)
    assert "| Reader" in (tmp_path / "report.md").read_text(encoding="utf-8")
    table = pd.read_csv(io.StringIO((tmp_path / "report.csv").read_text(encoding="utf-8")))
    assert table["value"].tolist() == pytest.approx(report(frame).indicators["value"])
    assert not table["score"].str.startswith("=").any()


def test_a_report_holds_no_case_and_few_points():
    frame = tables.ratings(cases=400).assign(rating=np.random.default_rng(0).random(2400))
    made = report(frame.assign(case="patient" + frame["case"].astype(str)), method="dbm")
    assert isinstance(made, rv.Report)
    assert pickle.loads(pickle.dumps(made)) == made
    assert b"patient" not in pickle.dumps(made)
    assert made.analysis.pseudovalues is None
    assert len(made.outlines[0].readers) <= 6 * 21
    truths = frame[["case", "truth"]].drop_duplicates().to_dict("list")
    assert report(frame, truth_table=truths).options["truth_table"] == "a table"


def test_repeat_readings_add_agreement_within_readers():
    again = tables.ratings(readers=2, cases=40, seed=1).assign(occasion=2)
    text = report(pd.concat([FRAME.assign(occasion=1), again])).to_text()
    assert "within reader 2" in text
    assert "within reader 3" not in text


@pytest.mark.parametrize(
    ("frame", "flags", "message"),
    [
        (
            pd.concat([FRAME, FRAME[:1]]),
            "",
            "at line 2 and at line 402. If these are repeat readings",
        ),
        (FRAME.rename(columns={"rating": "x"}).assign(age=1), "", "say so with --rating"),
        (FRAME[FRAME["reader"] == 1], "", "Use --fixed readers or"),
        (FRAME, "--method dbm --covariance delong", "Leave out --covariance, or use --method or."),
        (FRAME, "--seed 1", "--seed is for --covariance bootstrap"),
        (ONE, "--margin 0.1", "give that with --null."),
        (MARKS, "", "--truth-table"),
        (FRAME, "-o study.csv", "study.csv"),
        (MARKS, "--truth-table truth.csv -o truth.csv", "truth.csv"),
        (FRAME, "--groups a=1,2 --groups b=2", "two groups"),
        (FRAME, "--groups 1,2", "expert=1,3,5"),
        (FRAME, "--metric sensitivity --specificity 0,8", "Write 0.8 or 0.0,8"),
        (FRAME, "--readers 1,9", "no reader '9'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(run, frame, flags, message):
    [line] = run(frame, flags, code=2).splitlines()
    assert message in line


def test_a_report_records_a_table_without_its_folders(tmp_path):
    FRAME[["case", "truth"]].drop_duplicates().to_csv(tmp_path / "truth.csv", index=False)
    made = report(FRAME.drop(columns="truth"), truth_table=str(tmp_path / "truth.csv"))
    assert made.options["truth_table"] == "truth.csv"
