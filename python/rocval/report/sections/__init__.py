"""The validity report for people: findings first, then numbers, then prose."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocval.errors import listed, quoted
from rocval.report import statements
from rocval.report.document import Block, Bullets, Facts, Heading, Title
from rocval.report.sections import (
    comparisons,
    fits,
    illustrations,
    methods,
    prose,
    risks,
    scores,
    subgroups,
    summary,
)

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport


def of(report: ValidityReport) -> Iterator[Block]:
    sections = (
        *(_title, summary.findings, _cautions, _sample, scores.summaries, illustrations.of_scores),
        *(fits.curves, comparisons.differences, comparisons.added_value),
        *(risks.calibration, risks.reclassification, subgroups.describe),
        *(scores.surveys, prose.notes, prose.limitations, prose.not_shown, methods.methods),
    )
    return (block for section in sections for block in section(report))


def _title(report: ValidityReport) -> Iterator[Block]:
    names, outcome = listed(map(quoted, report.scores)), quoted(report.cohort.outcome)
    simulated = "SIMULATED DATA: " if report.simulation else ""
    yield Title(f"{simulated}Predictive validity of {names} for {outcome}")


def _sample(report: ValidityReport) -> Iterator[Block]:
    yield Heading("The sample and the main numbers")
    yield Facts(list(statements.facts(report)))


def _cautions(report: ValidityReport) -> Iterator[Block]:
    if report.cautions:
        yield Heading("Cautions")
        yield Bullets(report.cautions, "caution")
