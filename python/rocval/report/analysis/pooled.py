"""A study of which only the curve is at hand, such as the sum of several sites' counts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rocval.curve import Curve
from rocval.errors import InputError, option
from rocval.inputs import gate
from rocval.inputs.containers import for_core
from rocval.report.analysis.binary import Binary

if TYPE_CHECKING:
    from rocval import _core
    from rocval.report.analysis.request import Plan, Request
    from rocval.statistics.counted import Counted

_OF_ROWS = (
    "y_score",
    "adjust",
    "categorical",
    "time",
    "horizon",
    "by",
    "memory_limit",
    "weight_clusters_equally",
)


def curve_of(request: Request) -> Counted | None:
    if not isinstance(request.y_true, Curve):
        if request.y_score is None:
            raise InputError("There is no score. Give y_score, or a Curve in place of both.")
        return None
    curve = request.y_true._counted
    given = {name: vars(request).get(name) for name in _OF_ROWS} | dict(request.data_options)
    if request.risk is not True:
        given["risk"] = request.risk
    for name, value in given.items():
        if value is not None and value is not False:
            raise InputError(
                f"{option(name)} is about rows, and a curve has only counts. Leave it out, and "
                f"name any cut-off, as in {option('cutoff', 6)}."
            )
    if curve.scale.binning and (request.risk or request.norms is not None):
        raise InputError(
            "A binned curve no longer has the scores that risks or norms belong to. "
            "Check those on counts without bins."
        )
    if curve.counts.is_weighted and request.min_cell is not None:
        raise InputError(
            f"{option('min_cell')} needs the number of people at each score, and this curve has "
            "only the sums of their sampling weights. Leave it out."
        )
    return curve


class Pooled(Binary):
    def __init__(self, plan: Plan, curve: Counted) -> None:
        curve.require_both_classes()
        self.curves, self.notes, self.event = [curve], curve.notes(), "case"
        self.n_rows = int(sum(curve.counts.people)) + curve.n_dropped
        # No rows, under the name that messages give the score.
        self.sample = gate.gather([], {"the curve's score": []}, {})
        self.rows, _ = gate.as_rows(self.sample, self.sample.outcome.values)
        if plan.min_cell is not None:
            self.rows = [as_rows(curve)]


def as_rows(curve: Counted) -> _core.Rows:
    """One for each class at each score, with its count."""
    people = np.array([curve.counts.weights(of_cases) for of_cases in (False, True)])
    classes, levels = np.nonzero(people)
    scores = for_core(curve.scale._replace(labels=None).decode(curve.counts.score_bits()))
    is_lower = curve.scale.direction == "lower"
    return classes.astype(np.uint8), scores[levels], is_lower, people[classes, levels], None, None
