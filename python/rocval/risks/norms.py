"""A tool's published table of risk by score, or by range of scores."""

from __future__ import annotations

import os
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs.containers import frame_names, is_missing, is_number
from rocval.inputs.labels import as_labels, fold
from rocval.inputs.risks import check_range
from rocval.inputs.sources import Wanted, fetch
from rocval.results import Table
from rocval.statistics.counted import Counted

if TYPE_CHECKING:
    from rocval._core import Floats

MOST_ROWS = 10_000

_FORMS = (
    "Give a dict from each score or (lowest, highest) range to its risk, or a table with the "
    "columns score and risk, or low, high and risk."
)


class Norm(NamedTuple):
    """The risk that is stated for scores from ``low`` to ``high``, both included."""

    low: Any
    high: Any
    risk: float

    def __str__(self) -> str:
        return _span(self.low, self.high)


def _span(low: Any, high: Any) -> str:
    return " to ".join(dict.fromkeys([quoted(low), quoted(high)]))


@dataclass(frozen=True)
class Published:
    """Norms laid over a curve of scores, least risky scores first."""

    scores: Counted
    rows: tuple[Norm, ...]
    ends: tuple[int, ...]
    """The level at which each row's people end."""
    notes: tuple[str, ...]

    def risks(self) -> Floats:
        """One for each level."""
        return np.repeat([row.risk for row in self.rows], np.diff((0, *self.ends)))


class Norms(NamedTuple):
    rows: tuple[Norm, ...]

    @classmethod
    def read(cls, given: Any) -> Norms:
        if isinstance(given, Norms):
            return given
        entries = _entries(given)
        if not 0 < len(entries) <= MOST_ROWS:
            raise InputError(f"The norms have {len(entries):,} rows. Give 1 to {MOST_ROWS:,}.")
        rows = tuple(_row(scores, risk) for scores, risk in entries)
        risks = [row.risk for row in rows]
        check_range(min(risks), max(risks), "The norms' risk")
        return cls(rows)

    def labels(self) -> list[Any] | None:
        """The categories that the rows name, unless they are numbers or ranges."""
        named = any(not is_number(fold(row.low)) for row in self.rows)
        if not named or any(row.low != row.high for row in self.rows):
            return None
        return list({fold(row.low): row.low for row in self.rows}.values())

    def applied(self, counted: Counted, name: str) -> Published:
        spans = self._spans(counted)
        size, is_reversed = len(counted.counts), counted.scale.direction == "lower"
        rising = range(size)[:: -1 if is_reversed else 1]

        def score(level: int) -> Any:
            return counted.scale.comparable(counted.counts.score(level))

        starts = [bisect_left(rising, low, key=score) for low, _, _ in spans]
        ends = [bisect_right(rising, high, key=score) for _, high, _ in spans]
        # A score at which one range ends and the next begins belongs to the higher.
        ends = list(map(min, ends, [*starts[1:], size]))
        gaps = [rising[a:b] for a, b in zip([0, *ends], [*starts, size], strict=True) if a < b]
        if gaps:
            lacking = counted.scores()[np.concatenate(gaps)].tolist()
            raise InputError(
                f"{name} holds {listed(map(quoted, lacking))}, for which the norms give no risk. "
                f"Add to {option('norms')}, or leave those people out."
            )
        notes: tuple[str, ...] = ()
        if any(below[1] == above[0] for below, above in pairwise(spans)):
            notes = ("A score at which two ranges of the norms meet is counted in the higher.",)
        rows = [row for _, _, row in spans]
        if is_reversed:
            rows, ends = rows[::-1], [size - start for start in reversed(starts)]
        return Published(counted, tuple(rows), tuple(ends), notes)

    def _spans(self, counted: Counted) -> list[tuple[Any, Any, Norm]]:
        """Each row after its two ends as they compare with the scores, lowest first."""
        scale = counted.scale
        levels = set(map(fold, scale.labels or ())) if scale.ordinal else None
        spans = []
        for row in self.rows:
            ends = fold(row.low), fold(row.high)
            if levels is not None and ends[0] == ends[1] and ends[0] not in levels:
                continue
            if not all(is_number(end) if levels is None else end in levels for end in ends):
                raise InputError(
                    f"The norms' row for {row} is not on the score's scale. Use the same numbers "
                    "or levels in both."
                )
            low, high = map(scale.threshold, ends)
            if low > high:
                raise InputError(
                    f"The norms' range {row} runs backwards. Give its lowest score first."
                )
            spans.append((low, high, row))
        spans.sort(key=lambda span: span[:2])
        for (low, high, row), (next_low, next_high, next_row) in pairwise(spans):
            if high > next_low or (high == next_low and (low == high or next_low == next_high)):
                raise InputError(
                    f"The norms' rows for {row} and for {next_row} overlap. Give one risk a score."
                )
        return spans


def _entries(given: Any) -> list[tuple[Any, Any]]:
    """Each row's score or range, and its risk."""
    if isinstance(given, Table):
        given = given.to_dict()
    if hasattr(given, "items") and frame_names(given) is None and "risk" not in given:
        return list(given.items())
    is_file = isinstance(given, str | os.PathLike) or type(given).__module__ == "rocval"
    if not (is_file or isinstance(given, Mapping) or frame_names(given) is not None):
        raise InputError(f"The norms are a {type(given).__name__}. {_FORMS}")
    try:
        scores, risks = _columns(given, ("score", "risk"))
    except InputError as by_score:
        try:
            lows, highs, risks = _columns(given, ("low", "high", "risk"))
        except InputError as by_range:
            cause = by_range if _has_ranges(given) else by_score
            raise InputError(f"The norms cannot be read. {cause} {_FORMS}") from None
        scores = list(zip(lows, highs, strict=True))
    return list(zip(scores, risks, strict=True))


def _has_ranges(table: Any) -> bool:
    try:
        _columns(table, ("low",))
    except InputError:
        return False
    return True


def _columns(table: Any, names: tuple[str, ...]) -> list[list[Any]]:
    wanted = [Wanted("norms", name, "number" if name == "risk" else "either") for name in names]
    columns = []
    for column in fetch(wanted, table):
        labels, codes = as_labels(column)
        missing = column.missing()
        absent = [False] * len(column) if missing is None else missing
        columns.append(
            [None if gap else labels[code] for code, gap in zip(codes, absent, strict=True)]
        )
    return columns


def _row(scores: Any, risk: Any) -> Norm:
    if isinstance(scores, range) and len(scores) and scores.step == 1:
        scores = scores[0], scores[-1]
    ends = scores if isinstance(scores, tuple) else (scores, scores)
    if len(ends) != 2 or any(map(is_missing, ends)):
        raise InputError(
            f"The norms have a row for {quoted(scores)}. Give a score, or a range as (lowest, "
            "highest), with inf for an open end."
        )
    low, high = (fold(end) if is_number(fold(end)) else end for end in ends)
    if is_missing(risk) or not is_number(risk):
        found = "missing" if is_missing(risk) else quoted(risk)
        raise InputError(
            f"The norms' risk for {_span(low, high)} is {found}. Give a number from 0 to 1."
        )
    return Norm(low, high, float(risk))
