"""Hiding in the results for everyone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isnan, nan
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.errors import InputError, option
from rocval.report import guide, parts
from rocval.report.analysis import outlines
from rocval.report.disclosure import blocks
from rocval.report.disclosure.orders import Ledger, Order
from rocval.results import Estimate, Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval.report.analysis.request import Plan
    from rocval.report.model import ValidityReport

SIDES = ("observed_expected_high", "observed_expected_low")
_MOST_LEVELS_SOLVED = 64
"""A report cuts a score at fewer places than this, so a longer scale always has several uncut."""
_PLACES = ("bin", "threshold", "lowest", "highest")


class Shown:
    """The cuts at which everyone's counts are shown. Sources are numbered as in the ledger."""

    def __init__(self, report: ValidityReport, ledger: Ledger) -> None:
        self.ledger, self._report = ledger, report
        _require_enough(ledger)
        self.orders: list[Order] = []
        self.edges: dict[int, list[int]] = {}
        """For each source, the edges of its order that are shown."""
        self.solvable: set[int] = set()
        """Sources whose AUC, or the like, would be one equation in the counts of one hidden cut."""
        given = [
            (s, self.cut(s, t)) for s, rule in enumerate(report.rules) for t in rule.thresholds
        ]
        wanted = [*given, *self._other_cuts()]
        for members in ledger.alike():
            own = [(source, cut) for source, cut in wanted if source in members]
            short = [(source, cut) for source in members for cut in self.boundaries(source)]
            order = Order(ledger, members, [*own, *short])
            self.orders.append(order)
            fixed = [order.edge(source, cut) for source, cut in given if source in members]
            self._choose(order, [order.edge(*cut) for cut in own], fixed)

    def _other_cuts(self) -> Iterator[tuple[int, int]]:
        """In the order in which they are tried."""
        report = self._report
        for place, bins in enumerate(report.calibration_bins):
            source, cuts = self.of_calibration(place, bins)
            yield from ((source, cut) for cut in cuts)
        for split in report.splits:
            source = report.scores.index(split.score)
            yield source, self.cut(source, split.threshold)
        for source in range(len(report.scores), len(self.ledger.sources)):
            yield source, self.cut(source, report.cohort.base_rate)
        for outline in report.outlines:
            source = report.scores.index(outline.score)
            yield from ((source, cut) for cut in self.of_outline(source, outline))

    def _choose(self, order: Order, wanted: list[int], fixed: list[int]) -> None:
        below, least = order.below()[0], self.ledger.least
        shown = blocks.edges_to_show(below, wanted, least)

        def solvable() -> list[tuple[int, int]]:
            last = [(source, self.last_unknown(order, source, shown)) for source in order.members]
            return [
                (source, edge)
                for source, edge in last
                if edge is not None
                and blocks.is_small(blocks.between(below, [*shown, edge]), least).any()
            ]

        # Hiding a neighbouring cut as well makes too many unknowns, and costs less than the AUC.
        while (found := solvable()) and (spare := [e for e in shown[2:] if e not in fixed]):
            shown.remove(min(spare, key=lambda edge: abs(edge - found[0][1])))
        self.solvable.update(source for source, _ in found)
        self.edges.update(dict.fromkeys(order.members, shown))

    def boundaries(self, source: int) -> range:
        """Every cut of a short scale."""
        n_levels = self.ledger.sources[source].curve.n_scores()
        return range(1, n_levels if n_levels <= _MOST_LEVELS_SOLVED else 1)

    def last_unknown(self, order: Order, source: int, shown: Sequence[int]) -> int | None:
        """The edge, if all the source's cuts but one are shown."""
        unknown = {order.edge(source, cut) for cut in self.boundaries(source)} - set(shown)
        return unknown.pop() if len(unknown) == 1 else None

    def order(self, source: int) -> Order:
        return next(order for order in self.orders if source in order.members)

    def cut(self, source: int, threshold: Any) -> int:
        return self.ledger.sources[source].curve.cut(threshold)

    def has(self, source: int, cut: int) -> bool:
        return self.order(source).edge(source, cut) in self.edges[source]

    def at(self, score: str, threshold: Any) -> bool:
        source = self._report.scores.index(score)
        return self.has(source, self.cut(source, threshold))

    def source(self, name: str, score: str) -> int:
        """Of an indicator or a test. A risk can have the name of a score."""
        if name in guide.RISK_ENTRIES or name in guide.MOVES or name == "calibration":
            return len(self._report.scores) + [r.name for r in self.ledger.risks].index(score)
        return self._report.scores.index(score)

    def allows(self, name: str, score: str, threshold: Any = None) -> bool:
        if threshold is not None:
            return self.at(score, threshold)
        source = self.source(name, score)
        if name in SIDES:
            return self.has(source, self.cut(source, self._report.cohort.base_rate))
        if name == "fitted_auc":
            return self._allows_fit(source)
        return name == "base_rate" or source not in self.solvable

    def _allows_fit(self, source: int) -> bool:
        """A fit is several equations in a short scale's counts. On a long scale, a kernel's band
        follows the observed points, and a degenerate fit is one of them."""
        if cuts := self.boundaries(source):
            return all(self.has(source, cut) for cut in cuts)
        fits = (fit for fit in self._report.fits if fit.score == self._report.scores[source])
        return all(
            fit.model != "kernel" and not any(isnan(e.se) for e in fit.parameters.values())
            for fit in fits
        )

    def of_outline(self, source: int, outline: parts.Outline) -> list[int]:
        return [self.cut(source, start) for start in outline.bands["threshold"][1:]]

    def of_calibration(self, place: int, bins: parts.Bins) -> tuple[int, list[int]]:
        """The source that the bins of this risk divide, and the cuts between them."""
        source = 0 if bins.by_score else len(self._report.scores) + place
        is_reversed = self.ledger.sources[source].curve.scale.direction == "lower"
        starts = bins.table["highest" if is_reversed else "lowest"][1:].tolist()
        return source, [self.cut(source, start) for start in starts]


def _require_enough(ledger: Ledger) -> None:
    if ledger.tally(np.zeros_like(ledger.classes), 1).min() < ledger.least:
        raise InputError(
            f"{option('min_cell', ledger.least)} would hide the whole report: there are fewer "
            "cases, or fewer controls, than that."
        )


def hide(report: ValidityReport, shown: Shown, plan: Plan) -> ValidityReport:
    unseen = Estimate(
        nan, nan, nan, nan, report.options.confidence_level, parts.HIDDEN, (parts.WHY_HIDDEN,)
    )
    findings = []
    for found in report.findings:
        if shown.allows(found.name, found.score, found.threshold):
            findings.append(found)
        elif found.name not in guide.DOR_CORRECTIONS:  # These are there only if a cell is empty.
            findings.append(replace(found, estimate=unseen))
    comparisons = [c for c in report.comparisons if _can_compare(shown, c)]
    broken = {c.name for c in report.comparisons if c not in comparisons}
    return replace(
        report,
        cohort=_cohort(report.cohort, shown.ledger.least),
        findings=tuple(findings),
        splits=tuple(
            s if shown.at(s.score, s.threshold) else replace(s, tp=nan, fn=nan, fp=nan, tn=nan)
            for s in report.splits
        ),
        tests=tuple(
            test
            for test in report.tests
            if (shown.allows(test.name, test.score) if test.score else test.name not in broken)
        ),
        risk_bins=tuple(_risk_bins(shown, report.rules[0], bins) for bins in report.risk_bins),
        calibration_bins=tuple(
            _calibration_bins(shown, *numbered) for numbered in enumerate(report.calibration_bins)
        ),
        outlines=tuple(filter(None, (_outline(shown, plan, own) for own in report.outlines))),
        # Holm's p-value for one pair can be that of another.
        comparisons=tuple(
            replace(c, adjusted_pvalue=nan) if c.name in broken else c for c in comparisons
        ),
        fits=tuple(fit for fit in report.fits if shown.allows("fitted_auc", fit.score)),
        added_value=() if shown.solvable else report.added_value,
        reclassification=tuple(m for m in report.reclassification if _can_move(shown, plan, m)),
    )


def _cohort(cohort: parts.Cohort, least: int) -> parts.Cohort:
    """Each small count goes with one that it could be subtracted from."""
    if 0 < cohort.n_unselected < least:
        cohort = replace(cohort, n_unselected=nan)
    if 0 < cohort.n_dropped < least:
        cohort = replace(cohort, n_dropped=nan, n_rows=nan)
    if (follow_up := cohort.follow_up) is None:
        return cohort
    hidden = {
        name for name in ("n_censored", "n_competing") if 0 < getattr(follow_up, name) < least
    }
    if follow_up.controls == "all" and 0 < follow_up.n_controls - follow_up.n_competing < least:
        hidden.add("n_competing")
    if hidden - ({"n_competing"} if follow_up.controls == "all" else set()):
        hidden.add("n_controls")
        cohort = replace(cohort, n_controls=nan, effective_controls=nan)
    blanks: dict[str, Any] = dict.fromkeys(hidden, nan)
    return replace(cohort, follow_up=replace(follow_up, **blanks))


def _risk_bins(shown: Shown, rule: parts.Rule, bins: parts.Bins) -> parts.Bins:
    return _bins(bins, [shown.at(rule.score, threshold) for threshold in rule.thresholds])


def _calibration_bins(shown: Shown, place: int, bins: parts.Bins) -> parts.Bins:
    source, cuts = shown.of_calibration(place, bins)
    table = bins.table
    bins = _bins(bins, [shown.has(source, cut) for cut in cuts])
    if (
        "n_censored" in table.columns
        and blocks.is_small(table["n_censored"], shown.ledger.least).any()
    ):
        columns = {name: bins.table[name] for name in table}
        blanks = dict.fromkeys(("n", "n_censored"), np.full(len(table), nan))
        return replace(bins, table=Table(columns | blanks, bins.table.notes))
    return bins


def _bins(bins: parts.Bins, are_shown: list[bool]) -> parts.Bins:
    """A bin is shown if the cuts on both its sides are."""
    is_shown = np.array([a and b for a, b in pairwise([True, *are_shown, True])])
    if is_shown.all():
        return bins
    table = bins.table
    columns = {n: table[n] if n in _PLACES else np.where(is_shown, table[n], nan) for n in table}
    # The notes can be about a hidden bin, such as that it has no cases.
    return replace(bins, table=Table(columns))


def _outline(shown: Shown, plan: Plan, outline: parts.Outline) -> parts.Outline | None:
    source = list(plan.scores).index(outline.score)
    cuts = [cut for cut in shown.of_outline(source, outline) if shown.has(source, cut)]
    return outlines.at_cuts(plan, shown.ledger.sources[source].curve, outline.score, cuts)


def _can_compare(shown: Shown, comparison: parts.Comparison) -> bool:
    """A paired standard error gives away how many people two scores rate differently."""
    sides = list(zip((comparison.first, comparison.second), comparison.thresholds, strict=True))
    if not all(shown.allows(comparison.name, *side) for side in sides):
        return False
    if comparison.thresholds[0] is None:
        return True
    sources = [(shown.source(comparison.name, score), threshold) for score, threshold in sides]
    a, b = (shown.ledger.sources[s].levels >= shown.cut(s, threshold) for s, threshold in sources)
    return _has_no_small_count(shown.ledger, 2 * a + b)


def _can_move(shown: Shown, plan: Plan, move: parts.Move) -> bool:
    """An NRI and its standard error give away how many people moved each way."""
    if not all(shown.allows(move.name, risk) for risk in (move.old, move.new)):
        return False
    values = {risk.name: risk.values for risk in shown.ledger.risks}
    old, new = values[move.old], values[move.new]
    if move.name == "nri":
        edges = plan.risk_thresholds or []
        old, new = (np.sum([risks >= edge for edge in edges], axis=0) for risks in (old, new))
    return move.name == "idi" or _has_no_small_count(shown.ledger, 2 * (new > old) + (new < old))


def _has_no_small_count(ledger: Ledger, kinds: NDArray[Any]) -> bool:
    return not blocks.is_small(ledger.tally(kinds, 4), ledger.least).any()
