"""One score at its cut-offs: given, chosen on the data, or spread over the sample."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, get_args

from rocval.cutoffs import best, bins
from rocval.errors import InputError, option, quoted
from rocval.report import guide
from rocval.report.analysis import thinning
from rocval.report.analysis.describing import plain
from rocval.report.parts import Bins, Choice, Rule, Split
from rocval.statistics.indicators import INDICATORS
from rocval.statistics.resampling import Resampling

if TYPE_CHECKING:
    from rocval.inputs.scale import Scale
    from rocval.report.analysis.assembly import Study
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.sheet import Sheet
    from rocval.results import Estimate
    from rocval.statistics.confusion import ConfusionTable
    from rocval.statistics.counted import Counted

_DRAWS_FOR_A_CHOICE = 2e8


def describe(sheet: Sheet, plan: Plan, study: Study, index: int, score: str) -> None:
    curve = study.curves[index]
    given = [as_the_scale_spells_it(cutoff, curve.scale) for cutoff in plan.cutoffs[index]]
    tables, choice, note = [study.table(index, cutoff) for cutoff in given], None, None
    if len(given) > 1:
        between = bins.between(curve, given, plan.prevalence, plan.level)
        sheet.risk_bins.append(Bins(score, between.table))
        tables = list(between.folds)
    if plan.criterion is not None:
        choice, tables = _choose(sheet, plan, plan.criterion, curve)
    thresholds = tuple(plain(table.threshold) for table in tables)
    if not tables:
        levels, how = thinning.levels_to_show(curve.counts, curve.n_scores())
        why = "No cut-off was chosen" if choice else "No cut-off was given"
        note = f"{why}, and this report does not pick one. {how}"
        tables = [study.table(index, plain(cutoff)) for cutoff in curve.scores()[levels]]

    sheet.rules.append(Rule(score, curve.scale.direction, thresholds, choice, note, _step(curve)))
    for table in tables:
        cells = table.tp, table.fn, table.fp, table.tn
        sheet.splits.append(Split(score, None, table.threshold, *cells))
        for name, estimate in _estimates(table, plan, asked_for=bool(thresholds)):
            own = tuple(note for note in estimate.notes if note not in table.notes)
            sheet.find(name, score, replace(estimate, notes=own), table.threshold)


def _step(curve: Counted) -> float:
    """The largest of 1, 0.1, 0.01 ... that the scores span twice. A risk never rises by a point."""
    counts = curve.counts
    if len(counts) <= 2 or curve.scale.labels is not None:
        return 1
    span = abs(counts.score(len(counts) - 1) - counts.score(0))
    return float(f"1e{math.floor(math.log10(span) - math.log10(2))}") if span < 2 else 1


def as_the_scale_spells_it(cutoff: Any, scale: Scale) -> Any:
    if scale.ordinal and scale.labels:
        return scale.labels[scale.threshold(cutoff)]
    if isinstance(cutoff, str) and cutoff in get_args(best.Criterion):
        raise InputError(
            f"The cut-off is {quoted(cutoff)}. Give a number, or {option('choose_cutoff', cutoff)}."
        )
    return plain(cutoff)


def _choose(
    sheet: Sheet, plan: Plan, criterion: best.Rule, curve: Counted
) -> tuple[Choice, list[ConfusionTable]]:
    n_resamples = plan.resamples(curve, _DRAWS_FOR_A_CHOICE)
    how = Resampling.checked(n_resamples or 2, plan.seed, None, plan.level)
    found = best.BestCutoff(curve, criterion, how, progress=plan.progress)
    table, spread, notes = found.apparent, None, found.notes
    if found.threshold is None:
        table = n_resamples = None
    elif n_resamples is None:
        sheet.skip("the resampling that corrects for choosing the cut-off")
    else:
        table, spread = found.corrected or table, tuple(map(plain, found.threshold_range))
        # The first two say that it is corrected, and how, which the report says itself.
        notes = found.indicators().notes[1 + (found.corrected is not None) :]
    choice = Choice(
        criterion=str(criterion),
        n_tied=len(found.thresholds),
        corrected=spread is not None and found.corrected is not None,
        n_resamples=n_resamples,
        spread=spread,
        notes=sheet.own_notes(notes),
    )
    return choice, [] if table is None else [table]


def _estimates(
    table: ConfusionTable, plan: Plan, asked_for: bool
) -> Iterator[tuple[str, Estimate]]:
    level, prevalence = plan.level, plan.prevalence
    for name in INDICATORS:
        if name != "base_rate":
            yield name, table.estimate(name, confidence_level=level, prevalence=prevalence)
        if name == "dor" and 0 in (table.tp, table.fn, table.fp, table.tn):
            yield from _corrected_dors(table, level, asked_for)


def _corrected_dors(
    table: ConfusionTable, level: float, asked_for: bool
) -> Iterator[tuple[str, Estimate]]:
    divides = table.tp + table.fp > 0 and table.fn + table.tn > 0
    if not (divides or asked_for):
        return  # Every full sweep starts with such a table.
    empty = "With everybody rated alike, this reflects the correction and not the score."
    for name, added in guide.DOR_CORRECTIONS.items():
        estimate = table.dor(zero_cell=added, confidence_level=level)
        yield name, replace(estimate, notes=() if divides else (empty,))
