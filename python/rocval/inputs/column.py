"""The one form that every container and file is brought into."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Kind = Literal["number", "label", "either"]
"""What is asked of a file's column. Labels stay text, so that the ids 01 and 1 differ. "either"
gives numbers if every cell is one, and otherwise labels."""


def _position(row: int) -> str:
    return f"position {row}"


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or labels held as codes. ``values`` may be the user's own memory: never write."""

    name: str
    """How messages refer to it: ``y_score``, or ``column 'age'``."""
    values: NDArray[Any]
    """Booleans, integers or floats; with ``categories``, each row's index into them."""
    categories: NDArray[Any] | None = None
    """Distinct Python objects. Unless ``ordered``, in an order that the rows' does not affect."""
    ordered: bool = False
    absent: NDArray[np.bool_] | None = None
    """Rows with no value, whatever ``values`` holds there. NaN is missing without this."""
    place: Callable[[int], str] = _position
    """Where the user finds a row, given its index here."""
    repeats: NDArray[np.int64] | None = None
    """If alike rows were counted at the source, how many each entry stands for."""
    first_rows: Callable[[], NDArray[np.int64]] | None = None
    """With ``repeats``, where in the source each entry first occurs. Slow: for messages only."""
    value_labels: Mapping[Any, str] | None = None
    """The names that an SPSS, Stata or SAS file gives to these codes."""

    def __len__(self) -> int:
        return len(self.values)

    def n_rows(self, among: NDArray[np.bool_] | None = None) -> int:
        """How many rows of the source all the entries stand for, or those that are marked."""
        if self.repeats is None:
            return len(self) if among is None else int(np.count_nonzero(among))
        return int(self.repeats.sum(where=True if among is None else among))

    def first(self, among: NDArray[np.bool_]) -> int:
        """Of the marked entries, the one that comes first in the source."""
        if self.first_rows is None:
            return int(among.argmax())
        entries = np.flatnonzero(among)
        return int(entries[self.first_rows()[entries].argmin()])

    def missing(self) -> NDArray[np.bool_] | None:
        """Which rows have no value; None if all have one."""
        missing = self.absent
        if self.values.dtype.kind == "f":
            nan = np.isnan(self.values)
            missing = nan if missing is None else missing | nan
        return missing if missing is not None and missing.any() else None

    def take(self, rows: NDArray[np.intp]) -> "Column":
        """Only these rows, none of them missing. Messages still give their first places."""
        place, first_rows = self.place, self.first_rows
        return replace(
            self,
            values=self.values[rows],
            absent=None,
            place=lambda row: place(int(rows[row])),
            repeats=None if self.repeats is None else self.repeats[rows],
            first_rows=None if first_rows is None else lambda: first_rows()[rows],
        )


class Reading(NamedTuple):
    """What a call asks of its source, beyond the columns."""

    distinct: bool = False
    """Alike rows may come as one entry with its repeats."""
    where: str | None = None
    omit: bool = False
    """A row that ``where`` cannot decide, for want of a value, is missing rather than an error."""


class Fetched(NamedTuple):
    columns: list[Column]
    n_unselected: int = 0
    """Rows that do not meet ``where``."""
