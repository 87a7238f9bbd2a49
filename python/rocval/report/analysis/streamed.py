"""A study with a yes-or-no outcome whose distinct scores do not fit in the memory limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rocval.association import scores
from rocval.errors import InputError, listed, option
from rocval.report.analysis import overall, thinning
from rocval.report.analysis.binary import Binary
from rocval.report.analysis.cutoffs import as_the_scale_spells_it
from rocval.report.analysis.pooled import as_rows
from rocval.results import Estimate
from rocval.statistics.counted import Counted, lowest_positive
from rocval.statistics.naming import AVERAGES
from rocval.statistics.progress import Progress
from rocval.statistics.streamed import StreamedCurve, stream

if TYPE_CHECKING:
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.sheet import Sheet

_MOST_LEVELS_KEPT = 1000
_PASSES = {"outline": 1, "auc": 1, "averages": 12, "point_biserial": 4}
# Listed this way round so that no new option is answered from the outline as if it were exact.
_HONOURED = (
    *("y_true", "y_score", "data", "data_options", "where", "nan_policy", "memory_limit"),
    *("pos_label", "direction", "levels", "count", "sample_weight"),
    *("cutoff", "prevalence", "confidence_level", "min_cell", "rng", "progress"),
)
_NOT_FITTED = (
    "The scores were streamed to stay within the memory limit, so no regression was fitted and "
    "nothing was resampled. The other figures are exact."
)


class Streamed(Binary):
    """Its curve is an outline: the levels that the report cuts at, with those between joined."""

    def __init__(self, plan: Plan) -> None:
        _refuse_what_needs_rows(plan)
        [y_score] = plan.scores.values()
        with stream(plan.request.y_true, y_score, plan.data_options) as curve:
            self.sample, self.event = curve.witnesses, curve.passed.event
            self.n_rows = self.sample.outcome.n_rows()
            levels, level = curve.levels, plan.level
            with Progress(
                len(levels) * sum(_PASSES.values()), "scores read", plan.progress
            ) as advance:
                starts = _levels_to_keep(plan, curve)
                counts = levels.outline(starts, advance)
                outline = Counted(
                    counts, curve.scale, curve.passed.n_dropped, (*starts, len(levels))
                )
                self._auc = Estimate._from_core(levels.auc(level, advance), level)
                fields = levels.averages(plan.prevalence, level, advance)
                self._averages = [Estimate._from_core(one, level) for one in fields]
                self._point_biserial = _point_biserial(curve, outline, level, advance)
        self.curves, self.notes = [outline], outline.notes()
        if plan.min_cell is not None:
            self.rows = [as_rows(outline)]

    def auc(self, score: int, level: float) -> Estimate:
        return self._auc

    def describe_overall(self, sheet: Sheet, plan: Plan, index: int, score: str) -> None:
        for name, estimate in zip(AVERAGES, self._averages, strict=True):
            sheet.find(name, score, estimate)
        for name in ("odds_ratio", "odds_ratio_per_sd"):
            sheet.find(name, score, sheet.undefined(_NOT_FITTED))
        if isinstance(self._point_biserial, InputError):
            sheet.find("point_biserial", score, sheet.undefined(self._point_biserial))
        else:
            overall.describe_point_biserial(sheet, plan, score, *self._point_biserial)


def _refuse_what_needs_rows(plan: Plan) -> None:
    needs = ["a second score"] * (len(plan.scores) > 1)
    asked = vars(plan.request) | dict(plan.request.data_options)
    if asked.get("sample_weight") is not None and plan.min_cell is not None:
        needs.append(f"{option('min_cell')} with {option('sample_weight')}")
    needs += [option(name) for name in asked if name not in _HONOURED and _is_given(asked[name])]
    if needs:
        raise InputError(
            f"The distinct rows do not fit in the memory limit, and they are needed for "
            f"{listed(needs)}. Leave that out to stream one score exactly. Or raise "
            f"{option('memory_limit')}, round the score, or select rows with {option('where')}."
        )


def _is_given(value: object) -> bool:
    return value is not None and value is not False  # By identity, since it may be an array.


def _levels_to_keep(plan: Plan, curve: StreamedCurve) -> list[int]:
    levels, scale = curve.levels, curve.scale
    if len(levels) <= _MOST_LEVELS_KEPT:
        return list(range(len(levels)))
    given = (as_the_scale_spells_it(cutoff, scale) for cutoff in plan.cutoffs[0])
    cuts = {lowest_positive(levels, scale, cutoff) for cutoff in given} - {len(levels)}
    return sorted(
        {*thinning.evenly_spread(levels.weight_below, len(levels)), *cuts, len(levels) - 1}
    )


def _point_biserial(
    curve: StreamedCurve, outline: Counted, level: float, advance: Callable[[float], None]
) -> tuple[Estimate, float, float] | InputError:
    try:
        overall.require_distances(outline)
        scores.of_levels(outline)  # Refuses integers whose gaps a float would lose.
        fields, *maxima = curve.levels.point_biserial(level, advance)
    except InputError as reason:
        return reason
    return Estimate._from_core(fields, level, scores.notes(curve.scale)), maxima[0], maxima[1]
