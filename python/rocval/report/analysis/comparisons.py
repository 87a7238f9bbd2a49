"""Several scores on the same people: do they differ?"""

from __future__ import annotations

from itertools import combinations
from math import nan
from typing import TYPE_CHECKING, Any

from rocval import _core
from rocval.errors import InputError
from rocval.inputs.hypotheses import ANY_DIFFERENCE
from rocval.report.parts import Comparison, Significance
from rocval.results import Estimate
from rocval.statistics.progress import Progress
from rocval.tools import parts

if TYPE_CHECKING:
    from rocval.report.analysis.binary import Binary
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.sheet import Sheet
    from rocval.report.analysis.timed import Timed

_AT_CUTOFFS = ("sensitivity", "specificity", "ppv", "npv")


def of_binary(sheet: Sheet, plan: Plan, study: Binary) -> None:
    scores, counts = list(plan.scores), [curve.counts for curve in study.curves]
    pairs = list(combinations(range(len(scores)), 2))
    for name, thresholds, rate in _questions(sheet, plan, ("auc",)):
        wanted = [
            (name, None if threshold is None else curve.cut(threshold), rate)
            for curve, threshold in zip(study.curves, thresholds, strict=True)
        ]
        try:
            with Progress(len(pairs), "pairs", plan.progress) as advance:
                omnibus, _, rows = _core.tools.many(
                    (counts, wanted, True), "auto", "holm", ANY_DIFFERENCE, plan.level, advance
                )
        except InputError as reason:
            answers = [(sheet.undefined(reason), nan, nan)] * len(pairs)
        else:
            statistic, pvalue, df, method, notes = omnibus
            if len(scores) > 2:
                test = Significance(name, None, statistic, df, pvalue, nan, method, tuple(notes))
                sheet.tests.append(test)
            answers = _pairwise(rows, plan.level, is_tango=method.startswith("Tango"))
        for (a, b), answer in zip(pairs, answers, strict=True):
            at = thresholds[a], thresholds[b]
            sheet.comparisons.append(Comparison(name, scores[a], scores[b], at, *answer))


def _pairwise(
    rows: _core.tools.Rows, level: float, *, is_tango: bool
) -> list[tuple[Estimate, float, float]]:
    columns = parts.columns(rows, "difference", "statistic", "pvalue", "adjusted_pvalue")
    each = zip(*(column.tolist() for column in columns.values()), strict=True)
    method = "Tango" if is_tango else "from each score's interval and their correlation"
    return [
        (Estimate(value, se, low, high, level, method, (notes,) if notes else ()), pvalue, adjusted)
        for value, se, low, high, _, pvalue, adjusted, notes in each
    ]


def of_timed(sheet: Sheet, plan: Plan, study: Timed) -> None:
    scores, estimators = list(plan.scores), {"auc": "ipcw", "concordance": "harrell"}
    are_risks = all(score in plan.risks for score in scores)
    overall = (*estimators, "brier") if are_risks else tuple(estimators)
    for name, thresholds, rate in _questions(sheet, plan, overall):
        cuts = [
            None if threshold is None else curve.cut(threshold)
            for curve, threshold in zip(study.curves, thresholds, strict=True)
        ]
        for a, b in combinations(range(len(scores)), 2):
            pair = [(estimators.get(name, name), i, study.horizon, cuts[i], rate) for i in (a, b)]
            try:
                test = study.compare(pair, plan.level)
            except InputError as reason:
                estimate, pvalue = sheet.undefined(reason), nan
            else:
                estimate, pvalue = sheet.own(test.estimate), test.pvalue
            at = thresholds[a], thresholds[b]
            comparison = Comparison(name, scores[a], scores[b], at, estimate, pvalue, nan)
            sheet.comparisons.append(comparison)


def _questions(
    sheet: Sheet, plan: Plan, overall: tuple[str, ...]
) -> list[tuple[str, list[Any], float | None]]:
    """Each statistic with its cut-offs and base rate. Chosen cut-offs would bias the tests."""
    questions: list[tuple[str, list[Any], float | None]]
    questions = [(name, [None] * len(plan.scores), None) for name in overall]
    if plan.request.cutoff is not None:
        thresholds = [rule.thresholds[0] for rule in sheet.rules]
        questions += [(name, thresholds, plan.prevalence) for name in _AT_CUTOFFS]
    return questions
