from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest

import rocval as rv
from rocval.inputs.files import File, column_names
from rocval.inputs.files.workbook import read_sheets


@pytest.fixture
def save(tmp_path):
    def save(name="book.xlsx", hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return save


def test_titles_empty_rows_and_margins_are_skipped(save, read):
    rows = [[], [None, "Study"], [], [None, " Y", "s "], [None, "a", 1], [], [" "], [None, "b", 2]]
    assert read(save(Data=rows)) == [["a", "b"], [1, 2]]


def test_numbers_keep_every_digit_beside_text(save, read):
    cells = [1.5e-12, 0.123456789012345, "NA", " 7 ", None, "#N/A", 2**53]
    path = save(Data=[["y", "s"], *(["a", cell] for cell in cells)])
    assert read(path)[1] == [1.5e-12, 0.123456789012345, None, 7, None, None, 2**53]


def test_one_value_among_many_empty_cells(save, read):
    rows = [["y", "s"], *([["a"]] * 1501), ["a", 5], *([["a"]] * 1501)]
    assert [value for value in read(save(Data=rows))[1] if value is not None] == [5]


def test_labels_stay_as_they_are_shown(save, read):
    cells = ["01", 1, True, date(2020, 1, 2), datetime(2020, 1, 2, 3, 4), "12345678901234567891"]
    path = save(Data=[["y", "s"], *([cell, 1] for cell in cells)])
    assert read(path)[0] == ["01", "1", "true", "2020-01-02", "2020-01-02 03:04:00", cells[-1]]


@pytest.mark.parametrize(
    ("cell", "text"),
    [("#DIV/0!",) * 2, ("#REF!",) * 2, ("<0.1",) * 2, (date(2020, 1, 2), "2020-01-02")],
)
def test_a_late_cell_that_is_no_number_is_never_nulled(save, refusal, cell, text):
    rows = [[], [None, "Title"], [None, "y", "s"], *([[None, "a", 1]] * 1500), [None, "b", cell]]
    assert f"{text!r} (row 1504 of sheet 'Data' of" in refusal(save(Data=rows))


def test_a_formula_without_a_result_is_not_taken_for_missing(save, read, refusal):
    rows = [["y", "s", "other"], ["a", 1, "=B2"], ["a", None, 2]]
    assert read(save(Notes=[[], [], ["=1"]], Data=rows))[1] == [1, None]
    assert "cell B4 of sheet 'Data'" in refusal(save(Data=[*rows, ["b", "=C4*2", 3]]))


def test_the_decimal_mark_concerns_only_text(save, read, refusal):
    path = save(Data=[["y", "s"], ["a", 1.234], ["a", "0,5"], ["a", "1.234"]])
    assert read(path, decimal=",")[1] == [1.234, 0.5, 1234]
    assert "both commas and points" in refusal(path)


def test_the_sheet_is_the_one_with_the_columns(save, read, refusal):
    table = [["y", "s"], ["a", 1]]
    path = save(Notes=[["Read me"]], Empty=[], Data=table, Old=table[:1], hidden=["Old"])
    assert read(path) == [["a"], [1]]
    assert read(path, sheet="old") == [[], []]
    assert "sheet 'Data' of" in refusal(path, [("y", "label"), ("t", "number")])
    assert "Choose from 'Notes', 'Empty', 'Data' or 'Old'" in refusal(path, sheet="Date")
    assert "is empty" in refusal(path, sheet="Empty")


def test_two_sheets_with_the_columns_are_never_guessed_between(save, read, refusal):
    path = save(A=[["y", "s"], ["a", 1]], B=[["s", "y"], [2, "b"]])
    assert "data=rv.File(path, sheet='A')" in refusal(path)
    assert read(path, sheet="B") == [["b"], [2]]


def test_a_pattern_of_workbooks(save, tmp_path):
    save("a.xlsx", Data=[["y", "s"], [0, 1], [0, 2], [0, 4]])
    save("b.xlsx", Other=[["s", "y"], [3, 1], [5, 1], [6, 1]])
    assert rv.auc("y", "s", data=tmp_path / "*.xlsx") == pytest.approx(8 / 9)


@pytest.mark.parametrize("suffix", ["xls", "xlsb", "ods"])
def test_other_kinds_of_workbook(suffix):
    """Written by xlwt, pyxlsbwriter and odfpy."""
    curve = rv.roc("y", "s", data=Path(__file__).with_name("books") / f"six.{suffix}")
    assert curve == rv.roc([0, 0, 0, 1, 1, 1], [s * 1e-12 for s in (1, 2, 4, 3, 5, 6)])


def test_what_is_no_workbook(save, write, refusal):
    whole = save(Data=[["y", "s"]]).read_bytes()
    assert "is damaged" in refusal(write(whole[:-200], "cut.xlsx"))
    assert "has no sheets" in refusal(write("y,s\na,1\n"), sheet="Data")


def test_raw_sheets_and_column_names(save, write):
    path = save(A=[["Title"], [], ["y", "s"], ["a", 0.5]], B=[])
    rows = [["Title", None], [None, None], ["y", "s"], ["a", 0.5]]
    assert read_sheets(path) == {"A": rows, "B": []}
    assert column_names(File(path)) == ["y", "s"]
    assert column_names(File(write("Title\ny; s\na;1\n"))) == ["y", "s"]
