"""A file's rows in batches, when they cannot all be held.

The gate never sees these rows. It judges witnesses instead: one entry for each kind of row, by its
labels and by whether each of its numbers is missing, zero, negative, infinite or a fraction.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError
from rocval.inputs.column import Fetched, Reading
from rocval.inputs.files.cells import FLOAT_TYPES, NUMPY_TYPES, Cells, Origin
from rocval.inputs.files.database import literal
from rocval.inputs.files.file import File
from rocval.inputs.files.numbers import numbers_as_sql
from rocval.inputs.files.reading import fetch_native, read_column, require_numerals
from rocval.inputs.files.table import Table, open_table
from rocval.inputs.sources import Wanted

_MOST_LABELS = 1000
_ROWS_SEARCHED_FOR_LABELS = 100_000
_BYTES_A_ROW = 128
_LARGEST_BATCH = 1 << 22
_WEIGHTS = ("count", "sample_weight")


class _Streamed(NamedTuple):
    """A column of ``cells``, as SQL that is null where a number is missing."""

    cells: Cells
    sql: str
    is_label: bool
    is_weight: bool

    @property
    def kinds(self) -> str:
        if self.is_label:
            return self.sql
        if not self.is_weight:
            return f"{self.sql} IS NULL"
        return f"sign({self.sql}), isinf({self.sql}), {self.sql} = floor({self.sql})"


class Stream:
    """The file stays open, and its temporary folder in place, until the stack closes."""

    _table: Table
    _columns: list[_Streamed]

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack

    @property
    def folder(self) -> Path:
        return self._table.database.folder

    def witnesses(self, wanted: Sequence[Wanted], file: File, reading: Reading) -> Fetched:
        """In place of the rows, for :func:`rocval.inputs.gate.gather`."""
        names = [str(item.value) for item in wanted]
        table = self._stack.enter_context(open_table(file, names, reading, streamed=True))
        self._table, self._columns = table, [_streamed(table, item) for item in wanted]
        values = [f"{column.sql} AS v{order}" for order, column in enumerate(self._columns)]
        named = [column._replace(sql=f"v{order}") for order, column in enumerate(self._columns)]
        examples = [f"min({column.sql}) AS {column.sql}" for column in named]
        table.database.rows(f"""
            CREATE TABLE witnesses AS FROM (
                SELECT {", ".join(examples)}, count(*) AS n
                FROM (SELECT {", ".join(values)} FROM cells)
                GROUP BY {", ".join(column.kinds for column in named)}) ORDER BY ALL""")
        [repeats] = table.database.arrays("SELECT n FROM witnesses")
        columns = []
        for name, column, witness in zip(names, self._columns, named, strict=True):
            origin = self._origin(column.sql, witness.sql)
            cells = replace(column.cells, sql=witness.sql, table="witnesses", origin=origin)
            read = (
                read_column(table, name, cells, "label") if column.is_label else fetch_native(cells)
            )
            columns.append(replace(read, repeats=repeats))
        return Fetched(columns, table.n_unselected)

    def batches(
        self, kept: NDArray[np.intp], codes: Sequence[NDArray[Any]]
    ) -> Iterator[list[NDArray[Any]]]:
        """The rows that are like these witnesses, as an array for each column.

        The first columns have ``codes``, one for each of those witnesses, to replace any labels.
        """
        database, values, tests = self._table.database, [], []
        for order, (cells, sql, is_label, is_weight) in enumerate(self._columns):
            if is_label:
                [spellings] = database.arrays(f"SELECT v{order}::VARCHAR FROM witnesses")
                type_ = cells.type_ if cells.type_ in NUMPY_TYPES else "VARCHAR"
                code_of = dict(zip(spellings[kept], map(int, codes[order]), strict=True))
                cases = (f"WHEN {literal(text)}::{type_} THEN {n}" for text, n in code_of.items())
                sql = f"(CASE {sql} {' '.join(cases)} END)::SMALLINT"
            values.append(f"{sql}{'::DOUBLE' if is_weight else ''} AS v{order}")
            tests.append(f"v{order} > 0" if is_weight else f"v{order} IS NOT NULL")
        query = f"FROM (SELECT {', '.join(values)} FROM cells) WHERE {' AND '.join(tests)}"
        return database.batches(query, min(database.budget.engine // _BYTES_A_ROW, _LARGEST_BATCH))

    def _origin(self, sql: str, witness: str) -> Origin:
        @cache
        def first_rows() -> NDArray[np.int64]:
            return self._table.database.arrays(f"""
                SELECT first FROM witnesses JOIN (
                    SELECT value, min(entry) AS first
                    FROM (SELECT {sql} AS value, row_number() OVER () - 1 AS entry FROM cells)
                    WHERE value IS NULL OR value IN (SELECT {witness} FROM witnesses) GROUP BY value
                ) ON value IS NOT DISTINCT FROM {witness} ORDER BY witnesses.rowid""")[0]

        return Origin(lambda entry: self._table.origin.place(int(first_rows()[entry])), first_rows)


def _streamed(table: Table, wanted: Wanted) -> _Streamed:
    name, is_weight = str(wanted.value), wanted.argument in _WEIGHTS
    cells = table.cells(name)
    is_ordinal = table.relation.category_order(table.names.index(name)) is not None
    if wanted.kind == "label" or (is_ordinal and not is_weight):
        [(n_labels,)] = table.database.rows(f"""
            SELECT count(DISTINCT {cells.sql})
            FROM (FROM cells LIMIT {_ROWS_SEARCHED_FOR_LABELS})""")
        if n_labels > _MOST_LABELS:
            raise InputError(
                f"{cells.name} has over {_MOST_LABELS:,} different values, too many for an outcome "
                "or for categories. Check which column is the outcome and which the score."
            )
        return _Streamed(cells, cells.sql, True, False)
    sql = f"{cells.sql}::TINYINT" if cells.type_ == "BOOLEAN" and is_weight else cells.sql
    if cells.type_ not in NUMPY_TYPES:
        require_numerals(cells)
        sql = numbers_as_sql(cells, table.mark(cells))
    elif cells.type_ in FLOAT_TYPES:
        sql = f"nullif({sql}, 'NaN')"
    return _Streamed(cells, sql, False, is_weight)
