"""Where the formats meet: the requested columns as one relation, named ``cells``."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval.errors import quoted
from rocval.inputs.files.database import Database, literal

SPACES = " \t\r\n\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\ufeff"

# Not "None" or "-": these are as often a risk category, a count of zero or a negative test.
MISSING = (
    *("", ".", "NA", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "#N/A"),
    *("NaN", "nan", "NULL", "null", "#NULL!", "\\N"),
)

EXACT_BELOW = 2**53
"""A float holds every whole number of a smaller size."""

_INTEGERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")
FLOAT_TYPES = ("FLOAT", "DOUBLE")
NUMPY_TYPES = ("BOOLEAN", *FLOAT_TYPES, *_INTEGERS, *(f"U{name}" for name in _INTEGERS))


@dataclass(frozen=True)
class Relation:
    """What a format knows of ``cells``, whose columns are c0, c1 ... in the order requested."""

    types: Sequence[str]
    """Each column's type in the file, by DuckDB's name. All but NumPy's are held as text."""
    place: Callable[[int], str]
    """Where the user finds a row, given its index among all the file's rows."""
    points_may_group: bool = False
    """The file has the look of a country where 1.234 is a whole number."""
    value_labels: Mapping[int, Mapping[Any, str]] = field(default_factory=dict)
    """For some columns, the names of their codes."""
    category_order: Callable[[int], Sequence[str] | None] = lambda _: None


class Origin(NamedTuple):
    """The way back from a relation's entries to the file."""

    place: Callable[[int], str]
    first_rows: Callable[[], NDArray[np.int64]] | None = None
    """None if the entries are in the file's order."""


@dataclass(frozen=True)
class Cells:
    """One column of the relation."""

    database: Database
    sql: str
    name: str
    origin: Origin
    type_: str = "VARCHAR"
    table: str = "cells"

    @property
    def stripped(self) -> str:
        return f"trim({self.sql}, {literal(SPACES)})"

    @property
    def is_decimal(self) -> bool:
        return self.type_.startswith("DECIMAL") or self.type_ == "HUGEINT"

    def fetch(self, expression: str) -> NDArray[Any]:
        return self.database.arrays(f"SELECT {expression} FROM {self.table}")[0]

    def meeting(self, *conditions: str) -> str | None:
        """One test for all the conditions, or None if no cell passes it.

        Each is tried only if those before hold.
        """
        test = "true"
        for condition in reversed(conditions):
            test = f"CASE WHEN {condition} THEN {test} ELSE false END"
        found = self.database.rows(f"SELECT 1 FROM {self.table} WHERE {test} LIMIT 1")
        return test if found else None

    def first(self, test: str) -> "Cell":
        """The cell that comes first in the file, of those that pass. Slow: for messages only."""
        query = f"""
            SELECT entry, {self.sql}::VARCHAR
            FROM (SELECT *, row_number() OVER () - 1 AS entry FROM {self.table}) WHERE {test}"""
        if self.origin.first_rows is None:
            [(entry, text)] = self.database.rows(f"{query} LIMIT 1")
            row = entry
        else:
            entries, texts = self.database.arrays(query)
            rows = self.origin.first_rows()[entries]
            row, entry, text = rows.min(), entries[rows.argmin()], texts.tolist()[rows.argmin()]
        return Cell(int(row), (text or "").strip(SPACES), self.origin.place(int(entry)))


class Cell(NamedTuple):
    order: int
    text: str
    place: str

    def __str__(self) -> str:
        return f"{quoted(self.text)} ({self.place})"


def one_of(expression: str, texts: Sequence[str]) -> str:
    return f"list_contains([{', '.join(map(literal, texts))}], {expression})"
