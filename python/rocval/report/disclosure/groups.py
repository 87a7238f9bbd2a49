"""Hiding in the groups' results.

There are three depths: a group's size, its numbers of cases and controls, and its tables. A group
that is hidden at one depth is hidden at those beneath.
"""

from __future__ import annotations

from dataclasses import replace
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.report import guide
from rocval.report.disclosure import blocks
from rocval.report.disclosure.everyone import SIDES, Shown
from rocval.report.parts import HIDDEN, WHY_HIDDEN, Cohort
from rocval.report.subgroups import Subgroups, rows_where
from rocval.results import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.groups import Across
    from rocval.report.analysis.subgroups import Analysed
    from rocval.report.disclosure.blocks import Mask

_REASON = "Hidden: it has a small count, or would give away another group's."
_FEWEST_UNKNOWN_GROUPS = 4
"""A test across fewer hidden groups than this is an equation that gives their counts away."""
_OF_RANKS = ("auc", "concordance")
_SOMETIMES_THERE = (
    *guide.DOR_CORRECTIONS,
    "point_biserial_maximum",
    "point_biserial_maximum_in_sample",
)
_PLACES = ("name", "score", "group", "threshold")


class _Depths:
    """Which groups show what."""

    def __init__(self, analysed: Analysed, shown: Shown, cohort: Cohort) -> None:
        sizes, least = analysed.subgroups.groups, shown.ledger.least
        # Fewer clusters than that in all are sites, and not people.
        units = ["n", *["n_clusters"] * ((cohort.n_clusters or 0) >= least)]
        everyone = np.ones(len(sizes), dtype=bool)
        self.size = blocks.groups_to_show(_columns(sizes, *units), everyone, least, are_sizes=True)
        self.classes = blocks.groups_to_show(
            shown.ledger.tally(analysed.codes, len(sizes)),
            self.size & ~np.isnan(sizes["n_cases"]),
            least,
        )
        self.sources: dict[int, list[Mask]] = {}
        """For each source: without a cut, and then at each of its cuts."""
        cuts = dict(enumerate(analysed.cuts))
        for order in shown.orders:
            below, allowed = order.below(analysed.codes), shown.edges[order.members[0]]
            edges_of = {s: [order.edge(s, cut) for cut in cuts.get(s, ())] for s in order.members}
            wanted = [edge for own in edges_of.values() for edge in own if edge in allowed]
            edges, split = blocks.shared_edges(below, wanted, self.classes, least)
            ends = [0, below.shape[1] - 1]
            for source, own in edges_of.items():
                # With one cut of a short scale unknown, the AUC gives it away, and shows it too.
                whole = self.classes.copy()
                if (last := shown.last_unknown(order, source, edges)) is not None:
                    finer = blocks.between(below, [*edges, last])
                    whole &= ~split | blocks.groups_to_show(finer, split, least)
                if shown.last_unknown(order, source, ends) is not None:
                    whole &= split
                at_cuts = [self.classes if e in ends else split & (e in edges) for e in own]
                self.sources[source] = [whole, *at_cuts]

    def of(self, across: Across) -> Mask:
        if across["name"] == "base_rate":
            return self.classes
        return self.sources[across["source"]][0 if across["cut"] is None else across["cut"] + 1]


def _columns(table: Table, *names: str) -> blocks.People:
    return np.column_stack([table[name] for name in names]).astype(np.float64)


def hide(analysed: Analysed, shown: Shown, cohort: Cohort) -> Subgroups:
    found, depths = analysed.subgroups, _Depths(analysed, shown, cohort)
    at_cuts = [mask for source in range(len(analysed.cuts)) for mask in depths.sources[source][1:]]
    has_table = np.array(at_cuts, dtype=bool).T.ravel()
    is_pooled = np.array([_can_pool(one, depths, shown) for one in analysed.across], dtype=bool)
    return replace(
        found,
        groups=_sizes(analysed, depths, shown, cohort),
        indicators=_indicators(analysed, depths),
        tables=_blanked(found.tables, has_table),
        tests=_blanked(found.tests, is_pooled),
        summaries=_blanked(found.summaries, is_pooled),
        differences=_differences(analysed, depths),
    )


def _blanked(table: Table, is_shown: Mask) -> Table:
    """With nothing left of a hidden row but what it is about."""
    words = {"method": HIDDEN, "notes": WHY_HIDDEN}

    def column(name: str) -> NDArray[Any]:
        blank = np.array(words[name], dtype=object) if name in words else nan
        return np.where(is_shown, table[name], blank)

    if is_shown.all():
        return table
    return Table({name: table[name] if name in _PLACES else column(name) for name in table})


def _sizes(analysed: Analysed, depths: _Depths, shown: Shown, cohort: Cohort) -> Table:
    sizes = analysed.subgroups.groups
    masks = {"n": depths.size, "n_clusters": depths.size, "n_cases": depths.classes}
    others = depths.classes
    if cohort.follow_up is not None:
        ends = [name for name in ("n_censored", "n_competing") if name in sizes.columns]
        counts = np.nan_to_num(_columns(sizes, *ends))
        if cohort.follow_up.controls == "all":
            counts = np.column_stack([counts, np.nan_to_num(sizes["n_controls"]) - counts[:, 1]])
        others = blocks.groups_to_show(counts, others, shown.ledger.least)
        if np.isnan([cohort.follow_up.n_censored, cohort.follow_up.n_competing]).any():
            others[:] = False
    masks |= dict.fromkeys(("n_controls", "n_censored", "n_competing"), others)
    columns = {name: sizes[name] for name in sizes}
    for name in masks.keys() & columns.keys():
        columns[name] = (
            columns[name] if masks[name].all() else np.where(masks[name], columns[name], nan)
        )
    columns["reason"] = np.where(depths.classes, sizes["reason"], np.array(_REASON, dtype=object))
    return Table(columns)


def _indicators(analysed: Analysed, depths: _Depths) -> Table:
    table, (group, source, cut) = analysed.subgroups.indicators, analysed.places.T
    masks = [depths.sources[place] for place in range(len(depths.sources))]
    starts = np.cumsum([0, *map(len, masks)])
    is_shown = np.array([mask for own in masks for mask in own])[starts[source] + cut, group]
    names = table["name"]
    is_shown = np.where(names == "base_rate", depths.classes[group], is_shown)
    # Each group has its own two sides, which no other count is protected against.
    is_shown &= ~_is_any(names, SIDES)
    return rows_where(_blanked(table, is_shown), is_shown | ~_is_any(names, _SOMETIMES_THERE))


def _is_any(names: NDArray[Any], wanted: tuple[str, ...]) -> Mask:
    found: Mask = np.logical_or.reduce([names == name for name in wanted])
    return found


def _can_pool(across: Across, depths: _Depths, shown: Shown) -> bool:
    is_hidden = ~depths.of(across)[across["groups"]]
    in_test, in_summary = is_hidden[: across["n_compared"]].sum(), is_hidden.sum()
    are_few = any(0 < n_hidden < _FEWEST_UNKNOWN_GROUPS for n_hidden in (in_test, in_summary))
    is_long = len(shown.ledger.sources[across["source"]].curve.counts) > 3
    return not are_few or (across["name"] in _OF_RANKS and is_long)


def _differences(analysed: Analysed, depths: _Depths) -> Table:
    are_shown, adjusted = [], []
    for across in analysed.across:
        own = [bool(depths.of(across)[pair].all()) for pair, *_ in across["contrasts"]]
        holm = [contrast[3] for contrast in across["contrasts"]]
        # Holm's p-value for one pair can be that of another.
        borrowed = {p for p, is_shown in zip(holm, own, strict=True) if not is_shown and p < 1}
        are_shown += own
        adjusted += [nan if p in borrowed else p for p in holm]
    table = analysed.subgroups.differences
    columns = {name: table[name] for name in table} | {"adjusted_pvalue": np.array(adjusted)}
    return rows_where(Table(columns), np.array(are_shown, dtype=bool))
