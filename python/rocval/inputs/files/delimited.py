"""CSV and TSV files as a relation of text.

DuckDB reads strictly and guesses nothing. Only when it balks does Python walk the rows, to name
the line at fault or, if the file is merely untidy, to write a copy that DuckDB accepts.
"""

import csv
import shutil
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from rocval.errors import InputError, plural
from rocval.inputs.files.cells import SPACES, Relation
from rocval.inputs.files.database import QueryError, literal, path_literal
from rocval.inputs.files.header import Header, find_header
from rocval.inputs.files.intake import Intake
from rocval.inputs.files.names import as_seen, position
from rocval.inputs.files.paths import shown
from rocval.inputs.files.text import LONGEST_LINE, QuoteError, TextFile, records, text_file

_MOST_ROWS_TO_WALK = 2_000_000
_BYTES_SAMPLED = 1 << 18


@dataclass(frozen=True)
class CsvFile:
    text: TextFile
    header: Header
    positions: Sequence[int]
    """Of the requested columns."""

    def query(self, source: Path, *, without_empty_rows: bool) -> str:
        """The requested columns of ``source``: this file as UTF-8, starting at the header."""
        fields = [f"field{index}" for index in range(len(self.header.names))]
        chosen = [f"{fields[index]} AS c{order}" for order, index in enumerate(self.positions)]
        return f"""
            SELECT {", ".join(chosen)} FROM read_csv(
                {path_literal(source)}, auto_detect = false, header = true,
                columns = {{{", ".join(f"{field}: 'VARCHAR'" for field in fields)}}},
                delim = {literal(self.header.delimiter)}, quote = '"', escape = '"',
                compression = 'none', hive_partitioning = false, max_line_size = {LONGEST_LINE})
            {f"WHERE NOT {_all_blank(fields)}" if without_empty_rows else ""}"""

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The header and the rows under it, each after its line number."""
        start = self.header.line
        with self.text.open() as stream:
            lines = islice(self.text.lines(stream), start - 1, None)
            try:
                yield from records(lines, self.header.delimiter, first_line=start)
            except QuoteError as error:
                raise InputError(
                    f"a quote on line {error.line} of {shown(self.text.path)} is not closed at "
                    'the end of its cell. Close it, and write a quote within a cell as "".'
                ) from None


def open_delimited(
    intake: Intake, paths: Sequence[Path], names: Sequence[str], encoding: str | None
) -> Relation:
    files = [_inspect(path, names, encoding) for path in paths]
    for file in files:
        _load_part(intake, file, len(files))
        intake.keep()

    def place(row: int) -> str:
        part, index = intake.part_and_row(row)
        of_file = f" of {shown(paths[part])}" if len(paths) > 1 else ""
        if index < _MOST_ROWS_TO_WALK:
            with suppress(OSError, InputError):  # The file may have gone since it was read.
                for line, _ in islice(files[part].rows(), index + 1, None):
                    return f"line {line}{of_file}"
        return f"row {index + 1} under the header{of_file}"

    semicolons = any(file.header.delimiter == ";" for file in files)
    return Relation(["VARCHAR"] * len(names), place, points_may_group=semicolons)


def _inspect(path: Path, names: Sequence[str], encoding: str | None) -> CsvFile:
    text = text_file(path, encoding)
    header = find_header(text, names)
    file = CsvFile(text, header, positions=[])
    next(file.rows())  # Under a header with a stray quote, DuckDB finds no rows and no fault.
    return replace(file, positions=[position(name, header.names, shown(path)) for name in names])


def _load_part(intake: Intake, file: CsvFile, n_files: int) -> None:
    """Make ``part`` the table of this file's requested columns."""
    database, columns = intake.database, intake.columns
    copy = database.folder / "copy.csv"

    def load(source: Path, *, without_empty_rows: bool = False) -> None:
        query = file.query(source, without_empty_rows=without_empty_rows)
        intake.load(query, _guess_rows(source) * n_files)

    source = file.text.path
    if not file.text.is_plain_utf8 or file.header.line > 1:
        source = _copy_from_header(file, copy)
    with suppress(QueryError):
        _check_last_line(source)
        load(source)
        odd = " OR ".join(f"({_starts_visibly(column)}) IS NOT true" for column in columns)
        # After two spaces or more, DuckDB takes a cell's quotes for part of its text.
        padded = " OR ".join(f"{column} LIKE '  %\"%'" for column in columns)
        [(any_blank, any_padded)] = database.rows(
            f"SELECT bool_or({_all_blank(columns)}), bool_or({padded}) FROM part WHERE {odd}"
        )
        if not any_padded:
            if any_blank:  # Looking at every column doubles the time.
                load(source, without_empty_rows=True)
            return
    load(_copy_tidily(file, copy))


def _guess_rows(source: Path) -> int:
    with source.open("rb") as stream:
        start = stream.read(_BYTES_SAMPLED)
    return len(start.splitlines()) * source.stat().st_size // max(len(start), 1)


def _check_last_line(source: Path) -> None:
    """DuckDB drops a very long last line in silence."""
    with source.open("rb") as stream:
        stream.seek(max(0, source.stat().st_size - LONGEST_LINE))
        end = stream.read()
    if len(end) == LONGEST_LINE and b"\n" not in end and b"\r" not in end:
        raise QueryError("the last line is too long")


def _starts_visibly(column: str) -> str:
    """A quick test that spares most cells the slow ones for blanks and padding."""
    return f"ascii({column}) BETWEEN 33 AND 126"


def _all_blank(columns: Sequence[str]) -> str:
    return f"""CASE WHEN {_starts_visibly(columns[0])} THEN false
        ELSE trim(concat({", ".join(columns)}), {literal(SPACES)}) = '' END"""


def _copy_from_header(file: CsvFile, copy: Path) -> Path:
    with file.text.open() as stream, copy.open("w", encoding="utf-8", newline="") as output:
        deque(islice(stream, file.header.line - 1), maxlen=0)
        shutil.copyfileobj(stream, output)
    return copy


def _copy_tidily(file: CsvFile, copy: Path) -> Path:
    """Even out line ends, lines of spaces and trailing delimiters. Refuse a ragged row."""
    width = len(file.header.names)
    named = max(index for index, name in enumerate(file.header.names, 1) if as_seen(name))
    with copy.open("w", encoding="utf-8", newline="") as output:
        writer = csv.writer(output, delimiter=file.header.delimiter, lineterminator="\n")
        for line, cells in file.rows():
            if len(cells) < named or "".join(cells[width:]).strip(SPACES):
                raise _ragged(file, line, len(cells), named)
            writer.writerow(cells[:width] + [""] * (width - len(cells)))
    return copy


def _ragged(file: CsvFile, line: int, found: int, expected: int) -> InputError:
    if found < expected:
        remedy = "Complete the row, or delete it if it is a note or a total."
    else:
        remedy = f"Name every column, and quote any cell that holds {file.header.delimiter!r}."
    return InputError(
        f"line {line} of {shown(file.text.path)} has {plural(found, 'cell')}, "
        f"but the header has {expected:,}. {remedy}"
    )
