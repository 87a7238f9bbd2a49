"""Observed against expected, bin by bin."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from rocval import _core
from rocval.inputs import options, shares
from rocval.inputs.containers import is_several
from rocval.results import Table
from rocval.risks.norms import Published
from rocval.statistics.counted import Counted

if TYPE_CHECKING:
    from rocval._core.calibration import ObservedFields

MOST_BINS = 1000

Rule: TypeAlias = int | tuple[float, ...] | Published | None
"""A number of bins, the risks at which they begin, a table of norms, or the default."""


def checked(bins: Any) -> int | tuple[float, ...] | None:
    if bins is None:
        return None
    if not is_several(bins):
        return options.whole_number("bins", bins, 1, MOST_BINS)
    edges = shares.checked("bins", bins, MOST_BINS, with_ends=True, rising=True)
    # Edges from 0 to 1 are the usual way to write bins, and mean a risk of 1 to be in the last.
    return tuple(edge for edge in edges if 0 < edge < 1)


def between(edges: Sequence[float]) -> list[tuple[float, float]]:
    return list(pairwise([0.0, *edges, 1.0]))


class Bins(NamedTuple):
    """Consecutive levels of a curve."""

    stated: _core.calibration.Stated
    ends: Sequence[int]
    ranges: Sequence[tuple[Any, Any]]
    """Each bin's lowest and highest risk, or score."""

    @classmethod
    def of(cls, risks: Counted, stated: _core.calibration.Stated, rule: Rule, level: float) -> Bins:
        if isinstance(rule, Published):
            by_score = _core.calibration.Stated(rule.scores.counts, rule.risks(), level)
            return cls(by_score, rule.ends, [(row.low, row.high) for row in rule.rows])
        size = len(risks.counts)
        if isinstance(rule, tuple):
            return cls(stated, [*map(risks.cut, rule), size], between(rule))
        ends = stated.ends_of_bins(rule)
        return cls(stated, ends, risk_ranges(risks, ends))

    def table(self, is_weighted: bool, notes: tuple[str, ...]) -> Table:
        found = [self.stated.bin(start, end) for start, end in pairwise([0, *self.ends])]
        rows = [
            {"lowest": lowest, "highest": highest, **as_row(fields, is_weighted)}
            for (lowest, highest), fields in zip(self.ranges, found, strict=True)
        ]
        return Table._from_rows(rows, (*notes_of(found), *notes))


def risk_ranges(risks: Counted, ends: Sequence[int]) -> list[tuple[float, float]]:
    score = risks.counts.score
    return [(float(score(start)), float(score(end - 1))) for start, end in pairwise([0, *ends])]


def as_row(fields: ObservedFields, is_weighted: bool) -> dict[str, Any]:
    people, cases, expected, rate, ratio = fields
    return {
        "n": people if is_weighted else int(people),
        "observed": cases if is_weighted else int(cases),
        "expected": expected,
        "risk": expected / people if people else np.nan,
        "rate": rate[0],
        "rate_low": rate[2],
        "rate_high": rate[3],
        "ratio": ratio[0],
        "ratio_low": ratio[2],
        "ratio_high": ratio[3],
    }


def notes_of(found: Sequence[ObservedFields]) -> tuple[str, ...]:
    notes = (note for *_, rate, ratio in found for note in (*rate[5], *ratio[5]))
    return tuple(dict.fromkeys(notes))
