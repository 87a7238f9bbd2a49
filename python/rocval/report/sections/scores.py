"""Each score on its own: its tables, and its indicators in Singh's grid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rocval.errors import quoted
from rocval.report import guide, statements
from rocval.report.document import Block, Grid, Heading, Paragraph, Tabular
from rocval.report.figures import amount, figure, label, percent
from rocval.report.guide import FACETS, FOCUSES, GRID
from rocval.report.parts import Bins, Finding, Rule, Split
from rocval.report.sections import cells

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport

_LONG_CUTOFF = 8


def summaries(report: ValidityReport) -> Iterator[Block]:
    for rule in report.rules:
        if len(report.rules) > 1:
            yield Heading(f"The score {quoted(rule.score)}")
        else:
            yield Heading("Calibration and discrimination")
        findings, has_one = _findings(report, rule), len(rule.thresholds) == 1
        if has_one:
            yield _two_by_two(report, rule, _splits(report, rule)[0])
        for bins in report.risk_bins:
            yield from _risk_bins(report, rule, bins)
        yield _grid(report, [f for f in findings if has_one or f.threshold is None])
        yield from _against_chance(report, rule)


def surveys(report: ValidityReport) -> Iterator[Block]:
    """The long tables of scores that have several cut-offs."""
    for rule in report.rules:
        if len(rule.thresholds) == 1:
            continue
        yield Heading(f"{quoted(rule.score)} at each cut-off")
        if rule.note:
            yield Paragraph(rule.note)
        if splits := _splits(report, rule):
            yield from _across_cutoffs(report, splits, _findings(report, rule))


def _findings(report: ValidityReport, rule: Rule) -> list[Finding]:
    return [found for found in report.findings if found.score == rule.score]


def _splits(report: ValidityReport, rule: Rule) -> list[Split]:
    return [split for split in report.splits if split.score == rule.score]


def _unit(report: ValidityReport, rule: Rule | None = None) -> str:
    if rule and rule.choice and rule.choice.corrected:
        return "To expect"
    follow_up = report.cohort.follow_up
    return "Weighted for censoring" if follow_up and follow_up.n_censored else cells.unit(report)


def _two_by_two(report: ValidityReport, rule: Rule, split: Split, caption: str = "") -> Tabular:
    rows = [
        [_unit(report, rule), "Cases", "Controls", "All"],
        ["Rated high risk", *map(amount, (split.tp, split.fp, split.high_risk))],
        ["Rated low risk", *map(amount, (split.fn, split.tn, split.low_risk))],
    ]
    return Tabular(rows[0], rows[1:], "<>>>", caption)


def _risk_bins(report: ValidityReport, rule: Rule, bins: Bins) -> Iterator[Block]:
    header = ["Bin", cells.unit(report), "Cases", "Rate", "Likelihood ratio"]
    rows = [
        [
            *(cells.short(row["bin"]), amount(row["n"]), amount(row["cases"])),
            *(cells.of_row("ppv", row, "rate"), cells.of_row("lr_positive", row, "lr")),
        ]
        for row in bins.rows()
    ]
    yield Heading("Risk bins", 2)
    yield Tabular(header, rows, "<>><<")
    yield Paragraph(
        f"Brackets hold {cells.interval_title(report)}s. The indicators of the two tables that "
        "follow are among those at each cut-off, below.",
        is_note=True,
    )
    splits = _splits(report, rule)
    for middle, split in [("high", splits[0]), ("low", splits[-1])]:
        title = f"With the middle as {middle} risk (cut-off {label(split.threshold)}):"
        yield _two_by_two(report, rule, split, title)


def _grid(report: ValidityReport, findings: list[Finding]) -> Grid:
    def cell(facet: str, focus: str) -> Tabular:
        rows = [cells.labelled(report, found) for found in _cell(findings, facet, focus)]
        return Tabular(["", "Estimate", cells.interval_title(report)], rows, "<><", FOCUSES[focus])

    return Grid([(title, [cell(facet, f) for f in FOCUSES]) for facet, title in FACETS.items()])


def _against_chance(report: ValidityReport, rule: Rule) -> Iterator[Block]:
    tests = {test.name: test for test in report.tests if test.score == rule.score}
    said = [
        f"{GRID[name].label}: {figure(name, test.null_value)} by chance alone, "
        f"{statements.p(test.pvalue)}."
        for name in ("ppv_skill", "npv_skill")
        if (test := tests.get(name))
    ]
    if (test := tests.get("odds_ratio")) and test.pvalue == test.pvalue:
        said.append(f"Logistic odds ratio against 1: {statements.p(test.pvalue)}.")
    if rule is report.rules[0] and report.cohort.follow_up is None:
        said.append(guide.CONSTRUCTION)
    if said:
        yield Paragraph(" ".join(said), is_note=True)


def _across_cutoffs(
    report: ValidityReport, splits: list[Split], findings: list[Finding]
) -> Iterator[Block]:
    header = ["Cut-off", "Rated high risk", "TP", "FP", "FN", "TN"]
    rows = [
        [
            *(cells.stub(s.threshold), percent(s.share_high_risk)),
            *map(amount, (s.tp, s.fp, s.fn, s.tn)),
        ]
        for s in splits
    ]
    stubs = _stubs([split.threshold for split in splits])
    is_rounded = list(stubs.values()) != [row[0] for row in rows]
    yield Heading(_unit(report), 2)
    yield Tabular(header, rows, ">" * len(header))
    yield Paragraph(
        "TP and FP are the cases and controls rated high risk; FN and TN, those rated low risk. "
        f"Below, each estimate has its {cells.interval_title(report)} in brackets"
        f"{', and the cut-offs are rounded' * is_rounded}.",
        is_note=True,
    )
    at_cutoffs = [found for found in findings if found.threshold is not None]
    for facet, title in FACETS.items():
        yield Heading(title, 2)
        for focus, group in FOCUSES.items():
            in_cell = _cell(at_cutoffs, facet, focus)
            corrected = [found for found in in_cell if found.name in guide.DOR_CORRECTIONS]
            yield _by_cutoff(group, [found for found in in_cell if found not in corrected], stubs)
            if corrected:
                yield _by_cutoff("Where a cell is empty", corrected, stubs)


def _stubs(thresholds: list[Any]) -> dict[Any, str]:
    """Floats with the fewest digits that tell them apart, once a table has given them in full."""
    exact = {threshold: cells.stub(threshold) for threshold in thresholds}
    if all(isinstance(t, float) for t in exact) and max(map(len, exact.values())) > _LONG_CUTOFF:
        for digits in range(4, 12):
            rounded = {threshold: f"{threshold:#.{digits}g}".rstrip(".") for threshold in exact}
            if len(set(rounded.values())) == len(exact):
                return rounded
    return exact


def _by_cutoff(title: str, findings: list[Finding], stubs: dict[Any, str]) -> Tabular:
    """A row for each cut-off, and a column for each indicator."""
    first = [stubs[threshold] for threshold in dict.fromkeys(f.threshold for f in findings)]
    others = []
    for name, of_one in groupby(findings, key=lambda found: found.name):
        pairs = [(cells.value(found), cells.interval(found)) for found in of_one]
        width = max((len(value) for value, span in pairs if span), default=1)
        column = [f"{value:>{width}}" + (f" ({span})" if span else "") for value, span in pairs]
        others.append([GRID[name].label, *column])
    header, *rows = zip(["Cut-off", *first], *others, strict=True)
    return Tabular(header, rows, ">" + "<" * len(others), title)


def _cell(findings: Iterable[Finding], facet: str, focus: str) -> list[Finding]:
    """Those in one cell of Singh's grid, in reading order."""
    names = [e.name for e in GRID.values() if (e.facet, e.focus) == (facet, focus)]
    return sorted((f for f in findings if f.name in names), key=lambda f: names.index(f.name))
