"""What goes into the cells of tables."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rocval.report import guide, statements
from rocval.report.figures import figure, label, printable
from rocval.report.parts import HIDDEN, NO_METHOD, Finding

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport
    from rocval.results import Estimate


def value(found: Finding) -> str:
    return _value(found.name, found.estimate)


def interval(found: Finding) -> str:
    return _span(found.name, found.estimate)


def labelled(report: ValidityReport, found: Finding) -> list[str]:
    """Its label, its value and its interval."""
    title = guide.ENTRIES[found.name].label
    if found.name.endswith("odds_ratio"):
        step, estimate = per_step(report, found.score, found.estimate)
        title, found = title.replace("point", step), replace(found, estimate=estimate)
    return [title, value(found), interval(found)]


def per_step(report: ValidityReport, score: str, per_point: Estimate) -> tuple[str, Estimate]:
    """An odds ratio for its score's step, unless that for a point overflowed."""
    step = report.rules[report.scores.index(score)].step
    numbers = per_point.value, per_point.low, per_point.high
    if step == 1 or not all(0 < number < math.inf for number in numbers):
        return "point", per_point
    ratio, low, high = (number**step for number in numbers)
    return f"{step:g}", replace(per_point, value=ratio, se=math.nan, low=low, high=high)


def bracketed(name: str, estimate: Estimate) -> str:
    span = _span(name, estimate)
    return _value(name, estimate) + (f" ({span})" if span else "")


def _value(name: str, estimate: Estimate) -> str:
    return HIDDEN if estimate.method == HIDDEN else figure(name, estimate.value)


def of_row(name: str, row: dict[str, Any], column: str) -> str:
    """The same for a table's column that has limits, shown as the indicator ``name`` is."""
    if math.isnan(row["n"]) and math.isnan(row[column]):
        return HIDDEN
    shown, low, high = (figure(name, row[column + ending]) for ending in ("", "_low", "_high"))
    return shown if math.isnan(row[f"{column}_low"]) else f"{shown} ({low} to {high})"


def _span(name: str, estimate: Estimate) -> str:
    has_none = math.isnan(estimate.value) or estimate.method == NO_METHOD
    return "" if has_none else statements.interval(name, estimate)


def stub(threshold: object) -> str:
    """A cut-off at the head of a row, where any float fits but a wordy level may not."""
    return short(label(threshold))


def short(text: str, most: int = 24) -> str:
    text, end = printable(text), (most - 3) // 2
    return text if len(text) <= most else f"{text[: most - 3 - end]}...{text[-end:]}"


def short_label(name: str) -> str:
    if name in guide.DOR_CORRECTIONS:
        return "Corrected DOR"
    return guide.ENTRIES[name].label.removesuffix(")").rpartition("(")[2]


def unit(report: ValidityReport) -> str:
    if report.is_weighted:
        return "Sums of weights"
    return "People" if report.n_clusters is None else "Observations"


def interval_title(report: ValidityReport) -> str:
    return f"{statements.confidence(report)} interval"
