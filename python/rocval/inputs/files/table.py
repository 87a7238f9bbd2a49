"""Opening any format as the relation ``cells``, with the rows that a condition selects."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, option, quoted
from rocval.inputs.column import Reading
from rocval.inputs.files import condition, selection
from rocval.inputs.files.cells import Cells, Origin, Relation
from rocval.inputs.files.database import Database, QueryError, open_database
from rocval.inputs.files.delimited import open_delimited
from rocval.inputs.files.file import DecimalMark, File
from rocval.inputs.files.formats import common_format
from rocval.inputs.files.intake import Intake
from rocval.inputs.files.marks import decimal_mark
from rocval.inputs.files.parquet import open_parquet
from rocval.inputs.files.paths import explaining_os_errors, find_files, shown


@dataclass(frozen=True)
class Table:
    file: File
    names: Sequence[str]
    intake: Intake
    relation: Relation
    origin: Origin
    n_unselected: int = 0

    @property
    def database(self) -> Database:
        return self.intake.database

    def cells(self, name: str) -> Cells:
        order = self.names.index(name)
        type_ = self.relation.types[order]
        return Cells(self.database, f"c{order}", f"column {quoted(name)}", self.origin, type_)

    def mark(self, cells: Cells) -> DecimalMark:
        """The decimal mark of a column that is held as text."""
        if cells.is_decimal:
            return "."
        may_group = self.relation.points_may_group
        return self.file.decimal or decimal_mark(cells, points_may_group=may_group)


@dataclass(frozen=True)
class _Request:
    file: File
    names: Sequence[str]
    n_wanted: int
    """The names after so many are only the condition's."""
    where: condition.Condition | None
    omit: bool
    streamed: bool


@contextmanager
def open_table(
    file: File, names: Sequence[str], reading: Reading, *, streamed: bool = False
) -> Iterator[Table]:
    """Unless ``streamed``, its entries fit in memory."""
    where = None if reading.where is None else condition.parse(reading.where)
    n_wanted = len(set(names))
    names = list(dict.fromkeys([*names, *(condition.columns(where) if where else ())]))
    request = _Request(file, names, n_wanted, where, reading.omit, streamed)
    with _opened(request, None if reading.distinct and not streamed else False) as table:
        if not streamed:
            [(size,)] = table.database.rows("SELECT count(*) FROM cells")
            if size > table.database.budget.most_rows(n_wanted):
                raise table.database.budget.refusal(size, n_wanted)
        yield table


@contextmanager
def _opened(request: _Request, counted: bool | None, numbered: bool = False) -> Iterator[Table]:
    file, names, where = request.file, request.names, request.where
    try:
        with explaining_os_errors(file.path):
            paths = find_files(file.path)
            with open_database(file.memory_limit) as database:
                must_fit = where is None and not request.streamed
                intake = Intake(database, len(names), counted, must_fit, numbered)
                relation = _load(intake, paths, request)
                intake.finish()
                unselected = replace(request, where=None)
                table = Table(file, names, intake, relation, _origin(unselected, intake, relation))
                if where is not None:
                    n_unselected = selection.select(table, where, request.omit)
                    if counted is not False and request.n_wanted < len(names):
                        intake.narrow(request.n_wanted, sum(intake.sizes) - n_unselected)
                    origin = _origin(request, intake, relation)
                    table = replace(table, origin=origin, n_unselected=n_unselected)
                yield table
    except QueryError as error:
        raise InputError(
            f"cannot read {shown(file.path)} ({error}). If it is damaged, copy or export it again."
        ) from None


def _load(intake: Intake, paths: Sequence[Path], request: _Request) -> Relation:
    file, names = request.file, request.names
    format_ = common_format(file.path, paths)
    if format_ == "Excel":
        from rocval.inputs.files.workbook import open_workbooks

        return open_workbooks(intake, paths, names, file)
    if file.sheet is not None:
        raise InputError(
            f"{shown(file.path)} is not a workbook, and has no sheets. "
            f"Leave out {option('sheet', file.sheet)}."
        )
    if format_ == "Parquet":
        return open_parquet(intake, paths, names, streamed=request.streamed)
    if format_ == "text":
        return open_delimited(intake, paths, names, file.encoding)
    from rocval.inputs.files.statistical import open_statistical

    return open_statistical(intake, paths, names, format_, file)


def _origin(request: _Request, intake: Intake, relation: Relation) -> Origin:
    """Numbering the rows would slow every read, so the file is read again if a message needs it."""
    counted = bool(intake.counted)

    @cache
    def rows(which: str = "") -> NDArray[np.int64]:
        with _opened(request, counted, numbered=True) as again:
            return again.database.arrays(f"SELECT first_row FROM cells {which}")[0]

    if counted:
        return Origin(lambda entry: relation.place(int(rows()[entry])), rows)
    if request.where is None:
        return Origin(relation.place)
    return Origin(lambda entry: relation.place(int(rows(f"LIMIT 1 OFFSET {entry}")[0])))
