"""What a yes/no outcome says of one score without any cut-off, beyond the AUC."""

from __future__ import annotations

from dataclasses import replace
from math import isfinite, nan
from typing import TYPE_CHECKING

from rocval.association import biserial, odds
from rocval.cutoffs import averages
from rocval.errors import InputError
from rocval.inputs.hypotheses import ANY_DIFFERENCE
from rocval.report.parts import Significance
from rocval.statistics.naming import AVERAGES
from rocval.statistics.resampling import Resampling

if TYPE_CHECKING:
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.sheet import Sheet
    from rocval.results import Estimate
    from rocval.statistics.counted import Counted

_DRAWS_FOR_CHANCE = 1.5e7
# Beyond this the profile likelihood's many fits are slow.
_MOST_LEVELS_TO_PROFILE = 100_000
_NO_DISTANCES = "The score is ordered categories, which have no distances between them."


def describe(sheet: Sheet, plan: Plan, curve: Counted, score: str) -> None:
    found = averages.estimate(curve, plan.prevalence, plan.level)
    for name in AVERAGES:
        sheet.find(name, score, getattr(found, name))
    if not (curve.counts.is_weighted or curve.counts.is_clustered):
        _by_chance(sheet, plan, curve, score)
    _odds_ratio(sheet, curve, score)
    _point_biserial(sheet, plan, curve, score)


def _by_chance(sheet: Sheet, plan: Plan, curve: Counted, score: str) -> None:
    n_resamples = plan.resamples(curve, _DRAWS_FOR_CHANCE)
    if n_resamples is None:
        sheet.skip("the permutations that show how much skill chance gives")
        return
    how = Resampling.checked(n_resamples, plan.seed, None, plan.level)
    table = averages.by_chance(curve, plan.prevalence, how, progress=plan.progress).to_dict()
    method = f"{n_resamples:,} permutations of the outcomes, one-sided"
    for name, chance, pvalue in zip(table["name"], table["chance"], table["pvalue"], strict=True):
        sheet.tests.append(Significance(name, score, nan, None, pvalue, chance, method, ()))


def _odds_ratio(sheet: Sheet, curve: Counted, score: str) -> None:
    method = "auto" if len(curve.counts) <= _MOST_LEVELS_TO_PROFILE else "wald"
    try:
        require_distances(curve)
        found = odds.of_counted(curve, (method, ANY_DIFFERENCE, sheet.level))
    except InputError as reason:
        per_point = per_sd = sheet.undefined(reason)
    else:
        per_point, per_sd = found.per_point, found.per_sd
        sheet.test("odds_ratio", score, found.test)
        sd = found.sd if isfinite(found.sd) else None
        sheet.rules = [replace(r, sd=sd) if r.score == score else r for r in sheet.rules]
    sheet.find("odds_ratio", score, per_point)
    sheet.find("odds_ratio_per_sd", score, per_sd)


def _point_biserial(sheet: Sheet, plan: Plan, curve: Counted, score: str) -> None:
    try:
        require_distances(curve)
        found = biserial.of_counted(curve, ("auto", ANY_DIFFERENCE, sheet.level))
    except InputError as reason:
        sheet.find("point_biserial", score, sheet.undefined(reason))
    else:
        describe_point_biserial(sheet, plan, score, found, found.maximum, found.maximum_in_sample)


def describe_point_biserial(
    sheet: Sheet, plan: Plan, score: str, found: Estimate, maximum: float, in_sample: float
) -> None:
    if plan.prevalence is not None:
        as_observed = "It is for the sample's base rate, not the given one."
        found = replace(found, notes=(*found.notes, as_observed))
    sheet.find("point_biserial", score, found)
    if found.value == found.value:
        sheet.find("point_biserial_maximum", score, sheet.exact(maximum))
        sheet.find("point_biserial_maximum_in_sample", score, sheet.exact(in_sample))


def require_distances(curve: Counted) -> None:
    if curve.scale.ordinal:
        raise InputError(_NO_DISTANCES)
