"""The validity report for people: numbers first, prose after."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocval.errors import listed, quoted
from rocval.report import statements
from rocval.report.document import Block, Bullets, Facts, Heading, Title
from rocval.report.sections import comparisons, prose, risks, scores

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport


def of(report: ValidityReport) -> Iterator[Block]:
    sections = (
        *(_opening, _cautions, scores.summaries),
        *(comparisons.differences, comparisons.added_value),
        *(risks.calibration, risks.reclassification, scores.surveys),
        *(prose.notes, prose.limitations, prose.methods, prose.not_shown),
    )
    return (block for section in sections for block in section(report))


def _opening(report: ValidityReport) -> Iterator[Block]:
    names, outcome = listed(map(quoted, report.scores)), quoted(report.cohort.outcome)
    simulated = "SIMULATED DATA: " if report.simulation else ""
    yield Title(f"{simulated}Predictive validity of {names} for {outcome}")
    yield Facts(list(statements.facts(report)))


def _cautions(report: ValidityReport) -> Iterator[Block]:
    if report.cautions:
        yield Heading("Cautions", 2)
        yield Bullets(report.cautions, "caution")
