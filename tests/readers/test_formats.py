"""One study gives one answer, whichever file it is kept in."""

import gzip
from contextlib import suppress

import numpy as np
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocval import File, InputError
from rocval.readers import Study, read
from tests.readers import tables
from tests.readers.tables import as_imrmc, as_lrc, as_marks, as_wide, jafroc_sheets, save_workbook

FRAME = tables.ratings()
STUDY = Study.from_frame(FRAME)
TRUTH, MARKS = tables.free_response()
IMRMC, LRC = as_imrmc(FRAME), as_lrc(FRAME)


@pytest.fixture
def opened(tmp_path):
    def open_(content, name="study.txt", **options):
        path = tmp_path / name
        if isinstance(content, dict):
            return read(save_workbook(content, path), **options)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, **options)

    return open_


def readings(study):
    return study.to_table().to_dict()


TEXTS = {
    "long": FRAME.to_csv(index=False),
    "long under a title": "Pilot study;;\n\n" + FRAME.to_csv(index=False, sep=";"),
    "decimal commas": FRAME.astype({"rating": float}).to_csv(index=False, sep=";", decimal=","),
    "wide": as_wide(FRAME).to_csv(index=False, sep="\t"),
    "OR-DBM": FRAME.rename(columns={"modality": "treatment"})
    .iloc[:, [1, 0, 2, 3, 4]]
    .to_csv(index=False),
    "iMRMC's frame": "readerID,caseID,modalityID,score"
    + IMRMC.partition("DATA:")[2].replace("-1,", "truth,"),
    "iMRMC": IMRMC,
    "iMRMC from Windows": (IMRMC.replace("\n", "\r\n\r\n") + "\x1a").encode("utf-16"),
    "iMRMC from Excel": IMRMC.replace("\n", ",,,\n").replace(",", ";"),
    "iMRMC compressed": gzip.compress(IMRMC.encode()),
    "lrc": LRC,
    "lrc without a title": LRC.removeprefix("A study").replace("L L", "large\tLarge"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_formats(opened, name):
    assert opened(TEXTS[name]) == STUDY


def test_tables_from_other_programs(tmp_path):
    FRAME.to_parquet(tmp_path / "a.parquet")
    as_wide(FRAME).to_excel(tmp_path / "a.xlsx", index=False, startrow=2)
    coded = FRAME.assign(modality=(FRAME["modality"] == "MRI") + 1)
    names = {"modality": {1: "CT", 2: "MRI"}}
    pyreadstat.write_sav(coded, tmp_path / "a.sav", variable_value_labels=names)
    for ending in ("parquet", "xlsx", "sav"):
        assert read(tmp_path / f"a.{ending}") == STUDY


def test_rows_can_be_selected(opened):
    assert opened(TEXTS["long"], where="reader < 3") == STUDY.select(readers=[1, 2])


def test_ordbm_columns_are_taken_by_position(opened):
    rows = TEXTS["OR-DBM"].partition("\n")[2]
    study = opened("reader,test,case,status,rating\n" + rows)
    assert readings(study) == readings(STUDY)
    assert "'test' as the modality and 'status' as the truth" in study.notes[0]
    assert readings(opened("a,b,c,d,e\n" + rows, format="ordbm")) == readings(STUDY)
    with pytest.raises(InputError, match="No column is named 'reader'"):
        opened("a,b,c,d,e\n" + rows)


def test_small_ratings_may_mean_disease(opened):
    reversed_ = FRAME.assign(rating=-FRAME["rating"])
    assert opened(as_lrc(reversed_, "S S")) == Study.from_frame(reversed_, direction="lower")
    mixed = opened(as_lrc(FRAME.where(FRAME["modality"] == "CT", reversed_), "L S"))
    assert readings(mixed) == readings(STUDY)
    assert "under 'MRI'" in mixed.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (IMRMC.replace("NR: 3", "NR: 4"), "Line 4 says NR: 4, but the ratings cover 3 readers"),
        (IMRMC + "1,2,CT\n", "Line 91 has 3 cells"),
        (IMRMC + "1,2,CT,3\n", "twice under modality 'CT', at line 20 and at line 91"),
        (IMRMC + "1,13,CT,3\n", "Case 13, at line 91, is not in the truth"),
        (IMRMC + "-1,2,truth,1\n", "case 2 differs .* line 8 and diseased at line 91"),
        (IMRMC + "4,2,CT,high\n", r"'high' \(line 91\), which is not a number"),
        (IMRMC.partition("-1")[0], "nothing after"),
        (LRC.removesuffix("#\n"), "does not end with a line that holds #"),
        (LRC.removesuffix("*\n#\n"), "No . ends the diseased cases of reader '3'"),
        (LRC.replace("*\n3\n", "*\n3\n1 1\n"), "7 normal cases of reader '3', named on line 34"),
        (LRC.replace("L L", "L"), "Line 3 names 2 modalities, and line 4 has L or S for 1"),
        (LRC.replace("L L\n  4", "L L\n"), r"'Case' \(line 5\), which is not a number"),
        (TEXTS["long"] + "CT,1,1,0,3\n", "at line 2 and at line 74"),
        (TEXTS["wide"] + "1\t0" + "\t1" * 6, "line 2, column 'CT_reader1' and at line 14"),
        (MARKS.to_csv(index=False), "truth_table="),
    ],
    ids=lambda value: str(len(value)),
)
def test_faults_in_text_are_placed(opened, text, message):
    with pytest.raises(InputError, match=message):
        opened(text)


def test_an_option_that_the_format_fixes_is_refused(opened):
    with pytest.raises(InputError, match=r"Leave out direction=.*lrc format"):
        opened(LRC, direction="lower")
    with pytest.raises(InputError, match="Leave out weight="):
        opened(TEXTS["long"], weight="w")


def test_an_ambiguous_number_needs_its_decimal_mark(tmp_path):
    path = tmp_path / "a.imrmc"
    path.write_text("BEGIN DATA:\n-1;1;truth;0\n-1;2;truth;1\n1;1;A;1,250\n1;2;A;2,500\n")
    with pytest.raises(InputError, match="decimal mark"):
        read(path)
    assert read(File(path, decimal=",")).readings.rating.tolist() == [1.25, 2.5]


def test_marks_and_truth_in_two_files(opened, tmp_path):
    TRUTH.to_csv(tmp_path / "truth.csv", index=False)
    study = opened(MARKS.to_csv(index=False), truth_table=tmp_path / "truth.csv")
    assert study == Study.from_marks(TRUTH, MARKS)


@pytest.mark.parametrize("paradigm", [None, "froc"])
def test_free_response_workbooks(opened, paradigm):
    assert opened(jafroc_sheets(TRUTH, MARKS, paradigm)) == Study.from_marks(TRUTH, MARKS)


def test_untidy_workbooks(opened):
    hits, false, truth = jafroc_sheets(TRUTH, MARKS).values()
    sheets = {
        "Notes": [["Read in March"]],
        "truth ": [["The truth"], [], *([None, *row[::-1]] for row in truth), [" "]],
        "nl": [
            ["who", "how", "which", "score"],
            *([f" {cell}" for cell in row] for row in false[1:]),
        ],
        "LL": hits[1:],
    }
    assert opened(sheets) == Study.from_marks(TRUTH, MARKS)


@pytest.mark.parametrize("paradigm", [None, "ROC"])
def test_rating_workbooks(opened, paradigm):
    assert opened(jafroc_sheets(*as_marks(FRAME), paradigm)) == STUDY


def test_a_rating_that_a_workbook_lacks_is_missing_not_lowest(opened):
    sheets = jafroc_sheets(as_marks(FRAME)[0], as_marks(FRAME[1:])[1], "ROC")
    with pytest.raises(InputError, match=r"case 1, as reader 1 read it under modality 'CT'. To"):
        opened(sheets)
    assert readings(opened(sheets, nan_policy="omit")) == FRAME[1:].to_dict("list")
    old = opened(jafroc_sheets(as_marks(FRAME)[0], as_marks(FRAME[1:])[1]))
    assert "read as free response" in old.notes[0]


def test_lroc_workbooks(opened):
    frame = FRAME.assign(localized=FRAME["case"] % 2)
    assert opened(jafroc_sheets(*as_marks(frame), "LROC")) == Study.from_frame(frame)


def test_an_lroc_workbook_need_not_force_a_mark(opened):
    frame = FRAME.assign(localized=FRAME["case"] % 2)
    truth, marks = as_marks(frame)
    unmarked = frame["rating"] < 3
    found = opened(jafroc_sheets(truth, marks[~unmarked], "LROC")).to_table()
    assert found["rating"].tolist() == frame["rating"].mask(unmarked, float("-inf")).tolist()
    assert not found["localized"][unmarked].any()


def test_readers_nested_in_modalities(opened):
    frame = FRAME[(FRAME["modality"] == "CT") == (FRAME["reader"] < 3)]
    sheets = jafroc_sheets(*as_marks(frame), "ROC")
    header, *rows = sheets["Truth"]
    sheets["Truth"] = [
        header,
        *([*row[:3], "(1, 2)", "(CT)", *row[5:]] for row in rows),
        *([*row[:3], 3, "MRI"] for row in rows),
    ]
    assert opened(sheets) == Study.from_frame(frame)


@pytest.mark.parametrize(
    ("sheet", "row", "message"),
    [
        ("TP", [1, "CT", 1, 9, 4], "row 2 of sheet 'TP' is on lesion 9 of case 1"),
        ("TP", [1, "CT", 3, 0, 4], "row 2 of sheet 'TP' is on lesion 0"),
        ("FP", [4, "CT", 1, 4], "Reader 4, at row 2 of sheet 'FP', is not in the list"),
        ("FP", [1, "CT", 1, "#DIV/0!"], "row 2 of sheet 'FP'.*not a number"),
        ("FP", [1, "CT", 1], "missing value, the first at row 2 of sheet 'FP'"),
        ("Truth", [11, 1, 0.5, 1, "CT"], "case 11 sum to 0.5, at row 2 of sheet 'Truth'"),
        (
            "Truth",
            [11, 0, 0, 1, "CT", "ROC"],
            "paradigm is ROC, but case 2, .* has several lesions",
        ),
        ("Truth", [11, 0, 0, 1, "CT", "ROI"], "paradigm is ROI"),
    ],
)
def test_faults_in_a_workbook_are_placed(opened, sheet, row, message):
    sheets = jafroc_sheets(TRUTH, MARKS, "FROC")
    sheets[sheet].insert(1, row)
    with pytest.raises(InputError, match=message):
        opened(sheets)


def test_a_workbook_that_lacks_a_sheet(opened):
    sheets = jafroc_sheets(TRUTH, MARKS)
    del sheets["FP"]
    with pytest.raises(InputError, match="one sheet named FP or NL"):
        opened(sheets)


def assert_study_or_refusal(path, **options):
    with suppress(InputError):
        study = read(path, **options)
        assert len(study.to_table()) == len(study.readings.case) > 0
        assert not np.isnan(study.readings.rating).any()


SMALL = tables.ratings(readers=2, cases=4)
SAMPLES = [
    as_imrmc(SMALL),
    as_lrc(SMALL),
    SMALL.to_csv(index=False),
    as_wide(SMALL).to_csv(index=False),
]
PIECES = st.binary(max_size=4) | st.sampled_from(
    [b"\n", b",", b'"', b"*\n", b"#", b"-1", b"truth", b"NA", b"1e999", b"9" * 30, b" ", b"\0"]
)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged") / "study"


@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 12), PIECES), min_size=1, max_size=3),
)
def test_damaged_text_gives_a_study_or_an_input_error(scratch, text, edits):
    content = text.encode()
    for percent, length, piece in edits:
        start = len(content) * percent // 100
        content = content[:start] + piece + content[start + length :]
    scratch.write_bytes(content)
    assert_study_or_refusal(scratch, nan_policy="omit")


@given(st.binary(), st.sampled_from([None, "ordbm", "jafroc", "imrmc", "lrc"]))
def test_any_bytes_give_a_study_or_an_input_error(scratch, content, format_):
    scratch.write_bytes(content)
    assert_study_or_refusal(scratch, format=format_)


CELLS = st.sampled_from(
    [None, 0, 1, -1, 0.5, 1e300, True, "", "()", "(,)", "x", "1,2", "ROC", "LROC", "CaseID"]
)


@given(st.sampled_from([None, "ROC", "LROC", "FROC"]), st.data())
def test_damaged_workbooks_give_a_study_or_an_input_error(scratch, paradigm, data):
    sheets = jafroc_sheets(*as_marks(SMALL), paradigm)
    for _ in range(data.draw(st.integers(1, 3))):
        rows = data.draw(st.sampled_from([rows for rows in sheets.values() if rows]))
        at = data.draw(st.integers(0, len(rows) - 1))
        if data.draw(st.integers(0, 5)):
            rows[at][data.draw(st.integers(0, len(rows[at]) - 1))] = data.draw(CELLS)
        else:
            del rows[at:]
    assert_study_or_refusal(save_workbook(sheets, scratch), nan_policy="omit")
