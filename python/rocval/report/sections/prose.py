"""What follows the numbers: notes, limitations, what is left out, and each method."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from rocval.errors import listed, quoted
from rocval.report import guide, statements
from rocval.report.document import Block, Bullets, Heading, Paragraph, Terms
from rocval.report.figures import label
from rocval.report.guide import ENTRIES
from rocval.report.parts import HIDDEN, NO_METHOD, WHY_HIDDEN, Finding, Significance
from rocval.report.sections import cells
from rocval.statistics.naming import AVERAGES

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport


def notes(report: ValidityReport) -> Iterator[Block]:
    names = dict.fromkeys(found.score for found in report.findings)
    said = [
        f"{quoted(name)}. {note}" if len(names) > 1 else note
        for name in names
        for note in _notes_on(report, name)
    ]
    said += dict.fromkeys(_other_notes(report))
    if said:
        yield Heading("Notes")
        yield Bullets(said)


def _notes_on(report: ValidityReport, score: str) -> list[str]:
    """Each note once, with the indicators and the cut-offs that it is about."""
    about = defaultdict(list)
    for found in report.findings:
        for note in found.estimate.notes if found.score == score else ():
            about[note].append(found)
    about.pop(WHY_HIDDEN, None)  # The tables say so in its place.
    n_cutoffs = sum(split.score == score for split in report.splits)
    notes_at = defaultdict(list)
    for note, findings in about.items():
        names_itself = note.startswith(ENTRIES[findings[0].name].label)
        cutoffs = dict.fromkeys(label(f.threshold) for f in findings if f.threshold is not None)
        where = f"At {listed(cutoffs, most=20)}: " if 0 < len(cutoffs) < n_cutoffs else ""
        notes_at[where].append(note if names_itself else f"{_names(findings)}: {note}")
    general = notes_at.pop("", [])
    return [*general, *(at + " ".join(notes) for at, notes in notes_at.items())]


def _other_notes(report: ValidityReport) -> Iterator[str]:
    about = defaultdict(list)
    for test in report.tests:
        for note in test.notes:
            about[note].append(_test_label(test))
    for comparison in report.comparisons:
        pair = f"{quoted(comparison.first)} minus {quoted(comparison.second)}"
        for note in comparison.estimate.notes:
            about[note].append(f"{cells.short_label(comparison.name)} of {pair}")
    for addition in report.added_value:
        for note in addition.per_point.notes:
            about[note].append(f"What {quoted(addition.score)} adds")
    for move in report.reclassification:
        for note in (*move.cases.notes, *move.controls.notes, *move.total.notes):
            about[note].append(guide.MOVES[move.name])
    for bins in report.calibration_bins:
        for note in bins.table.notes:
            about[note].append(f"Bins of {statements.risk(report, bins.score)}")
    for note, subjects in about.items():
        yield f"{'; '.join(dict.fromkeys(subjects))}: {note}"
    if report.skipped:
        yield report.skipped


def limitations(report: ValidityReport) -> Iterator[Block]:
    shown = {found.name for found in report.findings}
    yield Heading("What each indicator says, and what it does not")
    yield Paragraph(guide.LAYOUT)
    entries = [entry for name, entry in ENTRIES.items() if name in shown]
    for limitation, family in groupby(entries, key=lambda entry: entry.limitation):
        terms = []
        for entry in family:
            findings = [found for found in report.findings if found.name == entry.name]
            title = entry.label
            if len(findings) == 1:
                title = ": ".join(cells.labelled(report, findings[0])[:2])
            terms.append((title, entry.meaning))
        yield Terms(terms, f"Limitation: {limitation}")


def each_method(report: ValidityReport) -> list[str]:
    used_for = defaultdict(list)
    for found in report.findings:
        used_for[found.estimate.method].append(cells.short_label(found.name))
    for test in report.tests:
        used_for[test.method].append(_test_label(test))
    for comparison in report.comparisons:
        used_for[comparison.estimate.method].append("Differences between scores")
    for addition in report.added_value:
        used_for[addition.per_point.method].append("Odds ratios beyond other predictors")
        used_for[addition.method].append("Test of added value")
    for move in report.reclassification:
        used_for[move.total.method].append(guide.MOVES[move.name])
    used_for.pop(NO_METHOD, None)
    used_for.pop(HIDDEN, None)
    return [f"{_joined(names)}: {method}." for method, names in used_for.items()]


def not_shown(report: ValidityReport) -> Iterator[Block]:
    yield Heading("What this report does not show")
    yield Bullets([f"{topic}. {why}" for topic, why in report.not_shown.items()])


def _test_label(test: Significance) -> str:
    if test.score is None:
        return "Tests that all scores are alike"
    if test.name in AVERAGES:
        return "Skill by chance"
    if test.name.startswith("miscalibration"):
        return "Tests of miscalibration"
    return "Test of the odds ratio" if test.name == "odds_ratio" else "Test of the risks"


def _names(findings: Iterable[Finding]) -> str:
    labels = dict.fromkeys(cells.short_label(found.name) for found in findings)
    return _joined(labels) if len(labels) > 1 else listed(labels)


def _joined(labels: Iterable[str]) -> str:
    """Variants of one indicator, whose labels differ after a comma or "per", are named once."""
    return listed(dict.fromkeys(re.split(",| per ", label)[0] for label in labels), most=30)
