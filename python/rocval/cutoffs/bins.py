"""Risk bins: the people between several cut-offs."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.cutoffs import columns
from rocval.errors import InputError, quoted
from rocval.inputs import options
from rocval.inputs.containers import is_several
from rocval.results import Table
from rocval.results.estimate import _Record
from rocval.statistics.confusion import ConfusionTable
from rocval.statistics.counted import Counted
from rocval.statistics.cutoffs import as_counts, table_at

MOST_BINS = 200


@dataclass(frozen=True, eq=False, repr=False)
class RiskBins(_Record):
    """What :meth:`Curve.bins` gives."""

    table: Table
    """A row for each bin, least risky first: ``bin``, ``threshold`` (where it begins), ``n``,
    ``cases``, ``controls``, ``share`` of everyone, and ``rate`` and ``lr`` with their limits."""
    folds: tuple[ConfusionTable, ...]
    """The 2x2 table at each cut-off, with any ``prevalence`` as its default."""

    def fold(self, middle: Literal["high", "low"]) -> ConfusionTable:
        """The 2x2 table when the bins between the outer two count as high risk, or as low."""
        options.one_of("middle", middle, ("high", "low"))
        return self.folds[0 if middle == "high" else -1]

    @property
    def notes(self) -> tuple[str, ...]:
        return self.table.notes

    def __repr__(self) -> str:
        lines = [repr(self.table)]
        for middle in ("high", "low") if len(self.folds) > 1 else ():
            lines.append(f"Middle as {middle} risk: {repr(self.fold(middle)).splitlines()[0]}")
        return "\n".join(lines)


def between(curve: Counted, thresholds: Any, prevalence: float | None, level: float) -> RiskBins:
    curve.require_both_classes()
    edges = _edges(curve, thresholds)
    found, notes = described(curve, list(map(curve.cut, edges)), prevalence, level)
    if thresholds is None:
        scores = curve.scores()
        names, starts = list(map(str, scores.tolist())), scores
    else:
        names, starts = _names(curve, edges), np.fromiter([None, *edges], dtype=object)
    table = Table({"bin": np.array(names, dtype=object), "threshold": starts, **found}, notes)
    return RiskBins(table, tuple(table_at(curve, edge)._restated(prevalence) for edge in edges))


def described(
    curve: Counted, cuts: list[int], prevalence: float | None, confidence_level: float
) -> tuple[dict[str, NDArray[Any]], list[str]]:
    """The columns and the notes for the bins between these levels."""
    level = options.share("confidence_level", confidence_level)
    rate = options.optional_share("prevalence", prevalence)
    tables = _core.cutoffs.bin_tables(curve.counts, cuts)
    cases, _, controls, _ = np.array([table.weights for table in tables]).T
    rates, ratios = (
        [table.estimate(name, "auto", level, rate, None) for table in tables]
        for name in ("ppv", "lr_positive")
    )
    base_rate = cases.sum() / (cases + controls).sum() if rate is None else rate
    share = base_rate * cases / cases.sum() + (1 - base_rate) * controls / controls.sum()
    counts = {"n": cases + controls, "cases": cases, "controls": controls}
    found = {name: as_counts(curve, column) for name, column in counts.items()} | {"share": share}
    notes = [columns.interval_note(level, rates, ratios), *columns.restated_notes(rate)]
    if curve.counts.is_weighted:
        notes.append("n, cases and controls are sums of sampling weights.")
    if not counts["n"].all():
        notes.append("A bin that holds nobody has no rate and no likelihood ratio.")
    found |= columns.with_limits("rate", rates) | columns.with_limits("lr", ratios)
    return found, [*notes, *curve.notes()]


def _edges(curve: Counted, thresholds: Any) -> list[Any]:
    """The cut-offs, least risky first."""
    if thresholds is None:
        if not 1 < len(curve.counts) <= MOST_BINS:
            raise InputError(
                f"A bin for each score needs 2 to {MOST_BINS} distinct scores, and there are "
                f"{len(curve.counts):,}. Give the cut-offs between the bins as thresholds."
            )
        return list(curve.scores()[1:].tolist())
    return ordered_edges(curve, thresholds, "thresholds", MOST_BINS - 1)


def ordered_edges(curve: Counted, cutoffs: Any, name: str, most: int) -> list[Any]:
    given = list(islice(cutoffs, most + 1)) if is_several(cutoffs) else [cutoffs]
    if not 0 < len(given) <= most:
        raise InputError(f"{name} is a list of 1 to {most:,} cut-offs.")
    place = curve.scale.threshold
    edges = sorted(given, key=place, reverse=curve.scale.direction == "lower")
    edges = [edge.item() if isinstance(edge, np.generic) else edge for edge in edges]
    for first, second in pairwise(edges):
        if place(first) == place(second):
            raise InputError(f"The cut-off {quoted(first)} is given twice. Give each once.")
    return edges


def _names(curve: Counted, edges: list[Any]) -> list[str]:
    lower = curve.scale.direction == "lower"
    short_of, beyond = (">", "<=") if lower else ("<", ">=")
    middle = [f"{first} to {short_of} {second}" for first, second in pairwise(edges)]
    return [f"{short_of} {edges[0]}", *middle, f"{beyond} {edges[-1]}"]
