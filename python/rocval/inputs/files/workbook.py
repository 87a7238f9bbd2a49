"""Excel and OpenDocument workbooks, cell by cell."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import fastexcel

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs.files.cells import SPACES, Relation
from rocval.inputs.files.file import File
from rocval.inputs.files.formulas import uncalculated
from rocval.inputs.files.header import RECORDS_SEARCHED, Header, best_header
from rocval.inputs.files.intake import Intake
from rocval.inputs.files.names import folded, position
from rocval.inputs.files.paths import explaining_os_errors, shown
from rocval.inputs.files.typed import take_in

Value = str | float | None

_ERRORS = {
    **{"Div0": "#DIV/0!", "NA": "#N/A", "Name": "#NAME?", "Null": "#NULL!"},
    **{"Num": "#NUM!", "Ref": "#REF!", "Value": "#VALUE!"},
}


class Sheet:
    """fastexcel gives a column one type and nulls what does not suit it, so it is asked thrice."""

    def __init__(self, path: Path, book: fastexcel.ExcelReader, name: str) -> None:
        self.path, self.name, self._book = path, name, book
        with _explaining(path):
            loaded = self._load("string")
            self.is_visible = loaded.visible == "visible"
            self._texts, errors = loaded.to_arrow_with_errors()
        self._errors = {
            error.offset_position: next(
                (text for kind, text in _ERRORS.items() if f"({kind})" in error.detail), "#ERROR!"
            )
            for error in (errors.errors if errors else ())
        }
        self.width: int = self._texts.num_columns

    def __str__(self) -> str:
        return f"sheet {quoted(self.name)} of {shown(self.path)}"

    def column(self, index: int) -> list[Value]:
        """Numbers in full, dates as ISO text, errors as Excel shows them, and text as it is."""
        texts, numbers, truths = (part[index].to_pylist() for part in (self._texts, *self._typed))
        return [
            self._errors.get((row, index)) if text is None
            else text.removesuffix(" 00:00:00") if truth is None or text in ("true", "false")
            else number
            for row, (text, number, truth) in enumerate(zip(texts, numbers, truths, strict=True))
        ]  # fmt: skip

    @cached_property
    def filled_rows(self) -> list[int]:
        filled = {row for row, _ in self._errors}
        for texts in self._texts.columns:
            if len(filled) < len(texts):
                cells = enumerate(texts.to_pylist())
                filled.update(row for row, text in cells if text and text.strip(SPACES))
        return sorted(filled)

    def headers(self) -> Iterator[Header]:
        for row in islice(self.filled_rows, RECORDS_SEARCHED):
            yield Header(row + 1, "", [texts[row].as_py() or "" for texts in self._texts.columns])

    @cached_property
    def _typed(self) -> list[Any]:
        # Text is cut to nine decimals, the text '01' reads as a float, and only numbers as truths.
        with _explaining(self.path):
            return [self._load(type_).to_arrow() for type_ in ("float", "boolean")]

    def _load(self, type_: Any) -> fastexcel.ExcelSheet:
        return self._book.load_sheet(self.name, header_row=None, skip_rows=0, dtypes=type_)


def sheet_names(path: Path) -> list[str]:
    return _open(path).sheet_names


def read_sheets(path: Path) -> dict[str, list[list[Value]]]:
    """Every sheet's rows, from the first. Empty columns on the left are left out."""
    book = _open(path)
    sheets = (Sheet(path, book, name) for name in book.sheet_names)
    return {
        sheet.name: list(map(list, zip(*map(sheet.column, range(sheet.width)), strict=True)))
        for sheet in sheets
    }


def find_table(path: Path, wanted: Sequence[str], named: str | None) -> tuple[Sheet, Header]:
    """The sheet of this name or else the one with the wanted columns, and its header."""
    book = _open(path)
    names = book.sheet_names if named is None else [_sheet_name(book, path, named)]
    sheets = (Sheet(path, book, name) for name in names)
    tables = [
        (sheet, header)
        for sheet in sheets
        if (sheet.is_visible or named is not None)
        and (header := best_header(sheet.headers(), wanted))
    ]
    if not tables:
        empty = shown(path) if named is None else f"sheet {quoted(names[0])} of {shown(path)}"
        raise InputError(f"{empty} is empty. Export the data again.")
    fitting = [sheet.name for sheet, header in tables if wanted and header.has(wanted)]
    if len(fitting) > 1:
        raise InputError(
            f"the sheets {listed(map(quoted, fitting))} of {shown(path)} each have these columns. "
            f"Name one, as in {option('sheet', fitting[0])}."
        )
    return max(tables, key=lambda table: table[1].likeness(wanted))


def open_workbooks(
    intake: Intake, paths: Sequence[Path], names: Sequence[str], file: File
) -> Relation:
    parts = []
    for path in paths:
        sheet, header = find_table(path, names, file.sheet)
        rows = [row for row in sheet.filled_rows if row >= header.line]
        columns = [sheet.column(position(name, header.names, str(sheet))) for name in names]
        _refuse_uncalculated(sheet, columns, header.line)
        filled = [[values[row] for row in rows] for values in columns]
        take_in(intake, filled, file.decimal, len(rows) * len(paths))
        parts.append((str(sheet), rows))

    def place(row: int) -> str:
        part, index = intake.part_and_row(row)
        sheet, rows = parts[part]
        return f"row {rows[index] + 1} of {sheet}"

    return Relation(["VARCHAR"] * len(names), place)


def _refuse_uncalculated(sheet: Sheet, columns: Sequence[Sequence[Value]], start: int) -> None:
    gaps = {row for values in columns for row, value in enumerate(values, 1) if value is None}
    if max(gaps, default=0) <= start:
        return
    for letters, row in uncalculated(sheet.path, sheet.name):
        if row > start and row in gaps:
            raise InputError(
                f"cell {letters}{row} of {sheet} is a formula whose result was never saved. "
                "Open the workbook in a spreadsheet program, and save it."
            )


def _open(path: Path) -> fastexcel.ExcelReader:
    with explaining_os_errors(path), _explaining(path):
        return fastexcel.read_excel(path.read_bytes())


def _sheet_name(book: fastexcel.ExcelReader, path: Path, named: str) -> str:
    for name in book.sheet_names:
        if folded(name) == folded(named):
            return name
    raise InputError(
        f"{shown(path)} has no sheet {quoted(named)}. "
        f"Choose from {listed(map(quoted, book.sheet_names), 20, 'or')}."
    )


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except fastexcel.FastExcelError:
        raise InputError(
            f"{shown(path)} is damaged, has a password or is not a workbook. Save it again without "
            "a password, or unpack it if it is an archive."
        ) from None
