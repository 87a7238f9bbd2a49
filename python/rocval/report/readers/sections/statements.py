"""The result in words. No sentence claims more than its test shows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocval.errors import listed
from rocval.readers.concordance import MEASURES
from rocval.report.readers.sections import cells
from rocval.report.readers.sections.cells import rows

if TYPE_CHECKING:
    from rocval.report.readers.model import ReaderReport

_SCOPES = {
    None: "readers and cases like these",
    "readers": "these readers only, on cases like these",
    "cases": "these cases only, with readers like these",
}
_METHODS = {
    "or": "the Obuchowski-Rockette method (Obuchowski and Rockette 1995)",
    "dbm": "the Dorfman-Berbaum-Metz method (Dorfman et al. 1992)",
    "gallas": "the U-statistic method (Gallas 2006)",
}
_COVARIANCES = {
    "jackknife": "the jackknife over cases",
    "delong": "DeLong's method (DeLong et al. 1988)",
    "unbiased": "the unbiased estimator",
    "bootstrap": "a bootstrap of cases",
}


def modality(label: object) -> str:
    """A bare number would be lost among the others."""
    return f"modality {label}" if isinstance(label, int | float) else cells.name(label)


def confidence(report: ReaderReport) -> str:
    return f"{100 * report.analysis.confidence_level:.10g}% CI"


def cut(report: ReaderReport) -> float:
    """The p-value below which the printed interval bears a difference out."""
    options = report.options
    one_tail = options.get("margin") is not None or _alternative(report) != "two-sided"
    return round(1 - report.analysis.confidence_level, 12) / (1 + one_tail)


def _alternative(report: ReaderReport) -> str:
    return str(report.options.get("alternative", "two-sided"))


def conclusion(report: ReaderReport) -> list[str]:
    found = report.analysis
    means = rows(found.modalities)
    if len(means) > 2:
        sentences = _several_modalities(report, means)
    elif len(means) == 2:
        first, second = (modality(row["modality"]) for row in means)
        opening = (
            f"Mean {found.metric} was {cells.value(means[0]['value'])} with {first} and "
            f"{cells.value(means[1]['value'])} with {second}"
        )
        sentences = _compared(report, opening, first, second)
    elif found.question == "algorithm":
        [row] = rows(found.standalone)
        opening = (
            f"Mean {found.metric} was {cells.value(row['readers'])} for the readers and "
            f"{cells.value(row['algorithm'])} for the algorithm"
        )
        sentences = _compared(report, opening, "the readers' mean", "the algorithm")
    elif found.question == "groups":
        sentences = _groups(report)
    else:
        sentences = [_against_null(report, means[0])]
    sentences += _other_questions(report)
    return [*sentences, f"The inference is to {_SCOPES[report.options.get('fixed')]}."]


def _other_questions(report: ReaderReport) -> Iterator[str]:
    """What was also asked, and the main test does not answer."""
    found, goal = report.analysis, report.options.get("null")
    several = found.question == "modalities"

    def under(row: dict[str, Any]) -> str:
        return f" with {modality(row['modality'])}" * several

    if found.standalone is not None and several:
        gaps = (_gap(report, row) + under(row) for row in rows(found.standalone))
        yield f"The readers' mean minus the algorithm was {listed(gaps)}."
    scope = "mean" if several else found.modalities["modality"][0]
    pairs = [row for row in rows(found.group_differences) if row["scope"] == scope]
    if pairs and found.question != "groups":
        gaps = (
            f"{cells.name(row['first'])} minus {cells.name(row['second'])} was {_gap(report, row)}"
            for row in pairs
        )
        yield f"Between groups of readers, {'over all modalities, ' * several}{listed(gaps)}."
    if goal is not None and found.question != "null":
        level = round(1 - found.confidence_level, 12)
        each = (cells.p_is(row["pvalue"], level) + under(row) for row in rows(found.modalities))
        sides = "two-sided" if several else _alternative(report)
        yield f"Testing the mean against {goal:g} ({sides}) gave {listed(each)}."


def _limits(report: ReaderReport, row: dict[str, Any]) -> str:
    return "" if math.isnan(row["low"]) else f" ({confidence(report)} {cells.interval(row)})"


def _gap(report: ReaderReport, row: dict[str, Any]) -> str:
    return cells.difference(row["difference"]) + _limits(report, row)


def _evidence(report: ReaderReport, cut: float, sides: str = "") -> str:
    test = report.analysis.test
    return f"({cells.statistic(test)}, {sides}{cells.p_is(test.pvalue, cut)})"


def _untestable(report: ReaderReport) -> str:
    test = report.analysis.test
    return " ".join(dict.fromkeys(["It cannot be tested.", *test.estimate.notes, *test.notes]))


def _compared(report: ReaderReport, opening: str, first: str, second: str) -> list[str]:
    test, alternative = report.analysis.test, _alternative(report)
    row = {**test.estimate.to_dict(), "difference": test.estimate.value}
    opening = f"{opening}: a difference of {_gap(report, row)}."
    if math.isnan(test.pvalue):
        return [f"{opening} {_untestable(report)}"]
    level, margin = cut(report), report.options.get("margin")
    holds = test.pvalue < level
    if margin is None and alternative == "two-sided":
        verdict = f"is {'' if holds else 'not '}statistically significant at the {level:.10g} level"
        caveat = [] if holds else ["That does not show that the two are equivalent."]
        return [f"{opening} The difference {verdict} {_evidence(report, level)}.", *caveat]
    claim = _claim(first, second, alternative, margin)
    evidence = _evidence(report, level, "one-sided " * (alternative != "two-sided"))
    shows = "shows" if holds else "does not show"
    return [f"{opening} At the {level:.10g} level, the study {shows} that {claim} {evidence}."]


def _claim(first: str, second: str, alternative: str, margin: Any) -> str:
    """In terms of higher and lower, since for false marks the higher is the worse."""
    if alternative == "two-sided":
        low, high = margin if isinstance(margin, list) else (-margin, margin)
        return (
            f"{first} and {second} are equivalent, with a difference between {low:g} and {high:g}"
        )
    if margin is None:
        return f"{first} is {'higher' if alternative == 'greater' else 'lower'} than {second}"
    side = "below" if alternative == "greater" else "above"
    return f"{first} is at most {margin:g} {side} {second}, the margin of non-inferiority"


def _several_modalities(report: ReaderReport, means: list[dict[str, Any]]) -> list[str]:
    found, level = report.analysis, round(1 - report.analysis.confidence_level, 12)
    low, *_, high = sorted(means, key=lambda row: row["value"])
    opening = (
        f"Mean {found.metric} ranged from {cells.value(low['value'])} with "
        f"{modality(low['modality'])} to {cells.value(high['value'])} with "
        f"{modality(high['modality'])}."
    )
    if math.isnan(found.test.pvalue):
        return [f"{opening} {_untestable(report)}"]
    differ = "differ" if found.test.pvalue < level else "do not differ"
    overall = (
        f"{opening} The {len(means):,} modalities {differ} significantly at the {level:.10g} level "
        f"{_evidence(report, level)}."
    )
    pairs = rows(found.differences)
    clear = [row for row in pairs if row["adjusted_pvalue"] < cut(report)]
    alternative, margin = _alternative(report), report.options.get("margin")
    what = "differ"
    if margin is not None or alternative != "two-sided":
        what = f"show that {_claim('the first', 'the second', alternative, margin)}"
    named = [f"{cells.name(row['first'])} with {cells.name(row['second'])}" for row in clear]
    adjusted = "With no allowance" if report.options.get("correction") == "none" else "Allowing"
    count = f"{len(clear):,} of the {len(pairs):,} pairs" if clear else "no pairs"
    ending = f": {listed(named, 10)}." if clear else "."
    return [overall, f"{adjusted} for multiple comparisons, {count} {what}{ending}"]


def _groups(report: ReaderReport) -> list[str]:
    found = report.analysis
    groups = rows(found.groups)
    groups = [row for row in groups if row["scope"] == groups[0]["scope"]]
    names = [f"group {cells.name(row['group'])}" for row in groups]
    each = (
        f"{cells.value(row['value'])} in {name}" for row, name in zip(groups, names, strict=True)
    )
    opening = f"Mean {found.metric} was {listed(each)}"
    if len(groups) == 2:
        return _compared(report, opening, *names)
    if math.isnan(found.test.pvalue):
        return [f"{opening}. {_untestable(report)}"]
    level = round(1 - found.confidence_level, 12)
    differ = "differ" if found.test.pvalue < level else "do not differ"
    return [
        f"{opening}. The groups {differ} significantly at the {level:.10g} level "
        f"{_evidence(report, level)}."
    ]


def _against_null(report: ReaderReport, mean: dict[str, Any]) -> str:
    found, alternative = report.analysis, _alternative(report)
    count = found.design.n_readers
    whose = (
        f"Mean {found.metric} of the {count:,} readers"
        if count > 1
        else f"The reader's {found.metric}"
    )
    opening = f"{whose} was {cells.value(mean['value'])}{_limits(report, mean)}."
    if math.isnan(found.null):
        return opening
    if math.isnan(found.test.pvalue):
        return f"{opening} {_untestable(report)}"
    level = cut(report)
    side = {"greater": "above", "less": "below"}.get(alternative)
    if found.test.pvalue < level:
        verdict = f"significantly {side or ('above' if mean['value'] > found.null else 'below')}"
    else:
        verdict = f"not significantly {side or 'different from'}"
    goal = (
        f"{found.null:g}" if report.options.get("null") is not None else f"chance, {found.null:g},"
    )
    evidence = _evidence(report, level, "one-sided " * (side is not None))
    result = f"That is {verdict} {goal} at the {level:.10g} level {evidence}."
    return " ".join([opening, result, *found.test.notes])


def methods(report: ReaderReport) -> str:
    found, options = report.analysis, report.options
    method, fixed = options.get("method", "or"), options.get("fixed")
    covariance = options.get("covariance") or ("unbiased" if method == "gallas" else "jackknife")
    hillis = " with Hillis's degrees of freedom (Hillis 2007)" * (method != "gallas" and not fixed)
    random = {None: "readers and cases", "readers": "cases", "cases": "readers"}[fixed]
    sentences = [
        f"The figure of merit, {found.metric}, was found for each reader and modality, and "
        f"analysed by {_METHODS[method]}{hillis}, taking {random} as random"
        + (f" and {fixed} as fixed." if fixed else "."),
        f"Covariances came from {_COVARIANCES[covariance]}.",
    ]
    if method == "or" and "readers partly crossed" in found.design.name:
        sentences.append("The variance was extended to readers who lack a modality.")
    if options.get("interval", "auto") == "auto":
        sentences.append("The interval of each mean allows for the bounds of its scale.")
    if len(found.differences) > 1 and options.get("correction", "holm") == "holm":
        sentences.append("Pairwise p-values were adjusted by Holm's method (Holm 1979).")
    if report.agreement is not None:
        sentences.append(
            f"Agreement was measured by {MEASURES[report.agreement.measure]}, with intervals for "
            "these readers on new cases."
        )
    return " ".join(sentences)
