"""What goes into the cells of tables."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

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
        wanted = f"{found.name}_per_sd", found.score
        per_sd = next(it.estimate for it in report.findings if (it.name, it.score) == wanted)
        step, estimate = per_step(report, found.score, found.estimate, per_sd)
        title, found = title.replace("point", step), replace(found, estimate=estimate)
    return [title, value(found), interval(found)]


def per_step(
    report: ValidityReport, score: str, per_point: Estimate, per_sd: Estimate
) -> tuple[str, Estimate]:
    """An odds ratio for its score's step. On a narrow scale, that for a point may overflow."""
    rule = report.rules[report.scores.index(score)]
    if rule.step == 1 or not rule.sd:
        return "point", per_point
    with np.errstate(over="ignore"):
        numbers = np.power([per_sd.value, per_sd.low, per_sd.high], rule.step / rule.sd)
    ratio, low, high = numbers.tolist()
    return f"{rule.step:g}", replace(per_point, value=ratio, se=math.nan, low=low, high=high)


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
