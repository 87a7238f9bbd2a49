"""The true counts behind a report, along each order in which its scores and risks put people."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval import _core
from rocval.statistics.counted import Counted, count

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.groups import Codes
    from rocval.report.analysis.assembly import Study
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.risks import Stated
    from rocval.report.disclosure.blocks import People

_ROWS_TRIED_FIRST = 2000


class Source(NamedTuple):
    """A score or a stated risk."""

    curve: Counted
    levels: Codes
    """Each row's."""
    rows_below: NDArray[np.intp]
    """For each cut. Among sources that order people alike, this says where the cut falls."""

    @classmethod
    def of(cls, curve: Counted, rows: _core.Rows) -> Source:
        levels = _core.groups.cells(rows) // 2
        return cls(curve, levels, np.append(0, np.cumsum(np.bincount(levels))))


class Ledger:
    """The scores and then the risks, with each row's class."""

    def __init__(self, plan: Plan, study: Study, risks: Sequence[Stated]) -> None:
        assert plan.min_cell is not None
        self.least, self.risks = plan.min_cell, risks
        outcome, _, _, self.people, *_ = study.rows[0]
        self.sources = list(map(Source.of, study.curves, study.rows))
        for risk in risks:
            values = risk.values.astype(np.float64, copy=False)
            rows = outcome, values, False, None, None, None
            self.sources.append(Source.of(count(outcome, values, {}), rows))
        self.classes = study.classes()
        """0 for a control, 1 for a case and, at a horizon, 2 for neither."""

    def tally(self, codes: NDArray[Any], size: int) -> People:
        """The observations that have each code, as controls and as cases."""
        places = codes.astype(np.intp)
        places *= 3
        places += self.classes
        cells = np.bincount(places, self.people, 3 * size)
        return cells.reshape(size, 3)[:, :2].astype(np.float64)

    def alike(self) -> list[list[int]]:
        """The sources, in sets that never put two people the other way round.

        A risk that is a function of a score is one with it: a cut-off of each leaves a band.
        """
        sets: list[list[int]] = []
        for place, source in enumerate(self.sources):
            agreeing = (s for s in sets if all(_agree(source, self.sources[other]) for other in s))
            if (found := next(agreeing, None)) is None:
                sets.append([place])
            else:
                found.append(place)
        return sets


def _agree(first: Source, second: Source) -> bool:
    def in_rows(rows: slice) -> bool:
        a, b = first.levels[rows], second.levels[rows]
        pairs = np.sort(a.astype(np.uint64) << np.uint64(32) | b)
        return bool((np.diff(pairs.astype(np.uint32).astype(np.int64)) >= 0).all())

    return in_rows(slice(_ROWS_TRIED_FIRST)) and in_rows(slice(None))


class Order:
    """Some cuts of sources that order people alike, as edges numbered from 0 along that order."""

    def __init__(self, ledger: Ledger, members: list[int], cuts: Iterable[tuple[int, int]]) -> None:
        self.ledger, self.members = ledger, members
        sources = ledger.sources
        places = {int(sources[source].rows_below[cut]) for source, cut in cuts}
        self._places = np.array(sorted({0, *places, len(ledger.classes)}))
        own = [sources[member] for member in members]
        bands = ((np.digitize(it.rows_below, self._places) - 1)[it.levels] for it in own)
        self._bands = reduce(np.maximum, bands)

    def edge(self, source: int, cut: int) -> int:
        return int(np.searchsorted(self._places, self.ledger.sources[source].rows_below[cut]))

    def below(self, groups: Codes | None = None) -> People:
        """By group, edge and class: the observations under the edge."""
        n_bands, n_groups = len(self._places) - 1, 1 if groups is None else int(groups.max()) + 1
        codes = self._bands if groups is None else groups.astype(np.intp) * n_bands + self._bands
        bands = self.ledger.tally(codes, n_groups * n_bands).reshape(n_groups, n_bands, 2)
        return np.pad(bands.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
