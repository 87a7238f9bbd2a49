"""Scores against each other, and against covariates."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocval.errors import listed, quoted
from rocval.report import statements
from rocval.report.document import Block, Heading, Paragraph, Tabular
from rocval.report.figures import difference, is_percentage, pvalue
from rocval.report.parts import Addition, Comparison
from rocval.report.sections import cells

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport


def differences(report: ValidityReport) -> Iterator[Block]:
    if not report.comparisons:
        return
    yield Heading("Do the scores differ?")
    omnibus = [
        f"{cells.short_label(test.name)} {statements.p(test.pvalue)}"
        for test in report.tests
        if test.score is None
    ]
    if omnibus:
        yield Paragraph(f"That all {len(report.scores)} are alike: {'; '.join(omnibus)}.")
    is_adjusted = bool(omnibus)
    header = ["", "Difference", cells.interval_title(report), "p", "Holm's p"]
    width = len(header) - (not is_adjusted)
    for first, second in dict.fromkeys((c.first, c.second) for c in report.comparisons):
        pair = [c for c in report.comparisons if (c.first, c.second) == (first, second)]
        title = f"{quoted(first)} minus {quoted(second)}"
        rows = [_row(comparison) for comparison in pair]
        yield Tabular(header[:width], [row[:width] for row in rows], "<><>>"[:width], title)
    if len(report.scores) > 2:
        holm = "Holm's p allows for the number of pairs; the intervals do not."
        yield Paragraph(holm if is_adjusted else "Nothing allows for the number of pairs.")


def _row(comparison: Comparison) -> list[str]:
    name, estimate = comparison.name, comparison.estimate
    title = cells.short_label(name) + (", in points" if is_percentage(name) else "")
    span = f"{difference(name, estimate.low)} to {difference(name, estimate.high)}"
    return [
        *(title, difference(name, estimate.value)),
        "" if math.isnan(estimate.low) else span,
        pvalue(comparison.pvalue),
        pvalue(comparison.adjusted_pvalue),
    ]


def _beyond(report: ValidityReport, addition: Addition) -> str:
    covariates = report.options.adjust
    others = [quoted(name, 18) for name in addition.beyond if name not in covariates]
    others += ["covariates"] * bool(covariates)
    return f"{quoted(addition.score, 18)} beyond {listed(others)}"


def added_value(report: ValidityReport) -> Iterator[Block]:
    if not report.added_value:
        return
    yield Heading("What does a score add?")
    rows = []
    for addition in report.added_value:
        step, ratio = cells.per_step(report, addition.score, addition.per_point, addition.per_sd)
        per_step, per_sd = (cells.bracketed("odds_ratio", e) for e in (ratio, addition.per_sd))
        rows.append([_beyond(report, addition), step, per_step, per_sd, pvalue(addition.pvalue)])
    yield Tabular(["", "Per", "Odds ratio", "Odds ratio per SD", "p"], rows, "<<<<>")
    adjusted = listed(map(quoted, report.options.adjust), most=50)
    yield Paragraph(
        f"The covariates are {adjusted}. "
        * bool(adjusted)
        + f"Brackets hold {cells.interval_title(report)}s. "
        "Each test compares logistic regressions with and without the score; comparing their AUCs "
        "would have almost no power. A small p does not show that the gain matters in practice.",
        is_note=True,
    )
