"""From the lines and cells of a file that is no plain table to columns, by the same rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from rocval.errors import InputError, option
from rocval.inputs.column import Column
from rocval.inputs.containers import from_objects
from rocval.inputs.files import File
from rocval.inputs.files.cells import MISSING, SPACES, Cells, Origin
from rocval.inputs.files.database import open_database
from rocval.inputs.files.intake import Intake
from rocval.inputs.files.marks import decimal_mark
from rocval.inputs.files.numbers import read_numbers
from rocval.inputs.files.paths import find_files, shown
from rocval.inputs.files.text import text_file
from rocval.inputs.files.typed import take_in
from rocval.readers.columns import Columns, kind_of

Cell: TypeAlias = str | float | None

_MISSING = frozenset(MISSING)


def only_path(file: File) -> Path:
    path, *others = find_files(file.path)
    if others:
        raise InputError(f"{shown(file.path)} matches several files. This format has one a study.")
    if file.sheet is not None:
        raise InputError(f"This format has no sheet to choose. Leave out {option('sheet')}.")
    return path


def lines(path: Path, file: File) -> Iterator[tuple[int, str]]:
    """Each line that holds something, after its number. DOS ended a file with Ctrl-Z."""
    text = text_file(path, file.encoding)
    with text.open() as stream:
        for number, line in enumerate(text.lines(stream), 1):
            if line.strip(SPACES + ",;\x1a"):
                yield number, line.strip(SPACES + "\x1a")


def as_columns(
    by_role: Mapping[str, Sequence[Cell]],
    place: Callable[[int], str],
    file: File,
    given: Mapping[str, Any],
) -> Columns:
    def column(role: str, cells: Sequence[Cell]) -> Column:
        name = f"The {role}"
        if kind_of(role, given) == "number" and any(isinstance(cell, str) for cell in cells):
            return _numbers(name, cells, place, file)
        return from_objects(list(map(tidied, cells)), name)

    return {role: replace(column(role, cells), place=place) for role, cells in by_role.items()}


def tidied(cell: Cell) -> Cell:
    if isinstance(cell, str):
        text = cell.strip(SPACES)
        return None if text in _MISSING else text
    return cell


def _numbers(name: str, values: Sequence[Cell], place: Callable[[int], str], file: File) -> Column:
    with open_database() as database:
        take_in(Intake(database, 1, counted=False), [values], file.decimal, len(values))
        cells = Cells(database, "c0", name, Origin(place))
        return read_numbers(cells, file.decimal or decimal_mark(cells, points_may_group=False))
