"""Stated risks against what happened, and against each other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocval.errors import listed
from rocval.report import guide, statements
from rocval.report.document import Block, Heading, Paragraph, Tabular
from rocval.report.figures import amount, figure, percent, pvalue
from rocval.report.parts import Bins, Finding
from rocval.report.sections import cells, illustrations

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport


def calibration(report: ValidityReport) -> Iterator[Block]:
    for bins in report.calibration_bins:
        title = f"Did the stated risks come true? From {statements.risk(report, bins.score)}"
        yield Heading(title)
        own = [f for f in report.findings if f.score == bins.score and f.name in guide.RISK_ENTRIES]
        leading = [found for found in own if "expected" in found.name]
        yield _estimates(report, leading)
        yield from illustrations.calibration(report, bins)
        yield _bins(report, bins)
        yield Paragraph(
            f"The observed rate is {percent(report.cohort.base_rate)}; the high side is the people "
            "whose stated risk is at least that. Below 1, O/E shows risks that are too high. "
            f"Brackets hold {cells.interval_title(report)}s.",
            is_note=True,
        )
        yield _estimates(report, [found for found in own if found not in leading])
        for test in report.tests:
            if (test.name, test.score) == ("calibration", bins.score):
                yield Paragraph(
                    f"Test that the risks are right: {statements.p(test.pvalue)}. It looks at "
                    "their level and slope, and at bins of risk one by one, where faults can show "
                    "that cancel overall."
                )


def _estimates(report: ValidityReport, findings: list[Finding]) -> Tabular:
    tests = {(test.name, test.score): test for test in report.tests}
    rows = []
    for found in findings:
        title, tested = guide.ENTRIES[found.name].label, ["", ""]
        if test := tests.get((found.name, found.score)):
            by_chance = "" if math.isnan(test.null_value) else figure(found.name, test.null_value)
            tested = [by_chance, pvalue(test.pvalue)]
        rows.append([title, cells.value(found), cells.interval(found), *tested])
    header = ["", "Estimate", cells.interval_title(report), "By chance", "p"]
    used = [i for i in range(len(header)) if i < 3 or any(row[i] for row in rows)]
    header, *rows = ([row[i] for i in used] for row in (header, *rows))
    return Tabular(header, rows, "<><>>"[: len(used)])


def _bins(report: ValidityReport, bins: Bins) -> Tabular:
    is_timed, is_weighted = report.cohort.follow_up, report.is_weighted
    header = [
        *(
            "Scores" if bins.by_score else "Risk from",
            "Weight" if is_weighted and not is_timed else "n",
        ),
        *("Cases", "Censored" if is_timed else "Expected", "Stated", "Observed rate", "O/E"),
    ]
    rows = [
        [
            *(_range(row, bins.by_score), amount(row["n"]), amount(row["observed"])),
            amount(row["n_censored"]) if is_timed else _expected(row["expected"]),
            *(percent(row["risk"]), cells.of_row("expected", row, "rate")),
            cells.of_row("observed_expected", row, "ratio"),
        ]
        for row in bins.rows()
    ]
    return Tabular(header, rows, ">>>>><<")


def _expected(cases: float) -> str:
    return f"{cases:,.1f}" if 1 <= cases < 1e9 else amount(cases)


def _range(row: dict[str, Any], by_score: bool) -> str:
    if not by_score:
        return percent(row["lowest"])
    return cells.short(" to ".join(dict.fromkeys(map(str, (row["lowest"], row["highest"])))))


def reclassification(report: ValidityReport) -> Iterator[Block]:
    if not report.reclassification:
        return
    yield Heading("Reclassification")
    for old, new in dict.fromkeys((move.old, move.new) for move in report.reclassification):
        title = f"From {statements.risk(report, old)} to {statements.risk(report, new)}"
        rows = [
            [
                guide.MOVES[move.name],
                *(cells.bracketed(move.name, e) for e in (move.cases, move.controls, move.total)),
            ]
            for move in report.reclassification
            if move.new == new
        ]
        yield Tabular(["", "Cases", "Controls", "Sum"], rows, "<<<<", title)
    edges = report.options.risk_thresholds
    categories = f"Categories begin at risks of {listed(map(percent, edges))}. " if edges else ""
    yield Paragraph(categories + guide.RECLASSIFICATION)
