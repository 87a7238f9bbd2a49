"""Named columns of equal length."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, plural, quoted
from rocval.inputs import options
from rocval.inputs.containers import is_several
from rocval.results.base import Immutable, number, read_only, same, with_notes

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_Column: TypeAlias = NDArray[Any] | Callable[[], NDArray[Any]]
_ROWS_SHOWN = 24
_WIDEST = 120


class Table(Immutable):
    """Named columns: ``table["ppv"]`` is a read-only NumPy array, and ``len(table)`` the rows.

    Costly columns are computed when first asked for.
    """

    notes: tuple[str, ...]
    _columns: dict[str, _Column]
    _length: int | None

    def __init__(
        self, columns: Mapping[str, _Column], notes: Iterable[str] = (), length: int | None = None
    ) -> None:
        if not isinstance(columns, Mapping) or not all(map(_is_column, columns.values())):
            raise InputError("A Table takes a dict from each column's name to a NumPy array.")
        sentences = tuple(notes) if is_several(notes) else (None,)
        if not all(isinstance(it, str) for it in sentences):
            raise InputError(f"notes is {quoted(notes)}. Give a list of sentences.")
        if length is not None:
            length = options.whole_number("length", length, 0, sys.maxsize)
        vars(self).update(_columns=dict(columns), notes=sentences, _length=length)

    @classmethod
    def _from_rows(cls, rows: Sequence[Mapping[str, Any]], notes: Iterable[str] = ()) -> Table:
        def column(name: str) -> NDArray[Any]:
            values = [row[name] for row in rows]
            if all(isinstance(value, int | float) for value in values):
                return np.array(values)
            return np.fromiter(values, dtype=object, count=len(values))

        return cls({name: column(name) for name in rows[0]} if rows else {}, notes, len(rows))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._columns)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            raise KeyError(f"no column {quoted(name)}; there are {listed(self._columns, 30)}")
        column = self._columns[name]
        if callable(column):
            column = self._columns[name] = column()
        return read_only(column)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        if self._length is not None:
            return self._length
        return len(self[self.columns[0]]) if self._columns else 0

    # So that comparing a NumPy number with a table is False, and never asks for the array below.
    __array_ufunc__ = None

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        # NumPy and pandas ask for this first, and would otherwise take the names for the data.
        raise InputError(
            "A Table is not an array. Use table.to_pandas() for a frame, or table[name] for one "
            f"of its columns: {listed(self._columns, 30)}."
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        alike = (self.columns, self.notes) == (other.columns, other.notes)
        return alike and all(same(self[name], other[name]) for name in self)

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column as a list of plain Python values."""
        return {name: self[name].tolist() for name in self}

    def to_pandas(self) -> pd.DataFrame:
        """The columns as a pandas frame, without the table's ``notes``."""
        frame: pd.DataFrame = _optional("pandas").DataFrame({name: self[name] for name in self})
        return frame

    def to_polars(self) -> pl.DataFrame:
        """The columns as a Polars frame, without the table's ``notes``."""
        # Polars finds the type of a list of objects, but not of an array of them.
        columns = {n: self[n].tolist() if self[n].dtype == object else self[n] for n in self}
        frame: pl.DataFrame = _optional("polars").DataFrame(columns, strict=False)
        return frame

    def _texts(self) -> list[list[str]]:
        """A header and the rows, with the middle of a long table left out."""
        half = _ROWS_SHOWN // 2
        long = len(self) > _ROWS_SHOWN
        shown = np.r_[:half, -half:0] if long else np.arange(len(self))
        columns = [[_text(name, value) for value in self[name][shown]] for name in self]
        rows = [list(row) for row in zip(*columns, strict=True)]
        if long:
            rows.insert(half, ["..."] * len(columns))
        return [list(self.columns), *rows]

    def __repr__(self) -> str:
        lines = _set([list(column) for column in zip(*self._texts(), strict=True)])
        return with_notes("\n".join([*lines, f"[{plural(len(self), 'row')}]"]), self.notes)

    def _repr_html_(self) -> str:
        from html import escape

        def line(tag: str, cells: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        header, *rows = self._texts()
        body = "".join(line("td", row) for row in rows)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>{notes}"


def _set(columns: list[list[str]]) -> list[str]:
    """The lines of a table. Columns that a terminal would wrap follow beneath, beside the keys."""
    keys, lines = _keys(columns), list[str]()
    least = 2
    while True:
        widths = [max(map(len, column)) for column in columns]
        kept = max(least, sum(end - 2 <= _WIDEST for end in accumulate(it + 2 for it in widths)))
        rows = zip(*columns[:kept], strict=True)
        lines += ["  ".join(map(str.rjust, row, widths)) for row in rows]
        if not columns[kept:]:
            return lines
        lines.append("")
        columns, least = [*keys, *columns[kept:]], len(keys) + 1


def _keys(columns: list[list[str]]) -> list[list[str]]:
    """The first column, and those of the leading ones that tell more rows apart."""
    keys, width = columns[:1], 0
    for column in columns:
        width += max(map(len, column)) + 2
        if width > _WIDEST * 2 / 3:
            break
        if len(set(zip(*keys, column, strict=True))) > len(set(zip(*keys, strict=True))):
            keys.append(column)
    return keys


def by_column(names: Sequence[str], rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Named columns from the core's numbers, which come row after row."""
    return dict(zip(names, rows.reshape(-1, len(names)).T.copy(), strict=True))


def _is_column(column: object) -> bool:
    return column.ndim > 0 if isinstance(column, np.ndarray) else callable(column)


def _text(column: str, value: object) -> str:
    # A threshold is shown in full: rounded, it would be another cut-off.
    if isinstance(value, float) and column != "threshold":
        return number(value)
    text = "" if value is None else str(value)
    return text if text.isprintable() else repr(text)


def _optional(package: str) -> Any:
    try:
        return import_module(package)
    except ImportError as error:
        raise ImportError(f'This needs {package}: pip install "rocval[{package}]"') from error
