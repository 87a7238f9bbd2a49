"""A study whose outcome is yes or no."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval import _core
from rocval.association import covariates
from rocval.inputs import gate
from rocval.report.analysis import overall
from rocval.report.analysis.weighting import each_cluster_once
from rocval.statistics import area
from rocval.statistics.counted import Counted
from rocval.statistics.cutoffs import table_at, table_at_cut

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.sheet import Sheet
    from rocval.results import Estimate
    from rocval.statistics.confusion import ConfusionTable


class Binary:
    """Every score on the same people. A row that lacks any value is left out of everything."""

    def __init__(self, plan: Plan) -> None:
        gathered = _gather(plan)
        sample = each_cluster_once(gate.cleaned(gathered)) if plan.is_equalised else gathered
        (counts, self.rows, self.sample), passed = gate.run_with_extra(_count, sample)
        self.n_rows, self.event = gathered.outcome.n_rows(), passed.event
        self.curves = [
            Counted(*pair, passed.n_dropped) for pair in zip(counts, passed.scales, strict=True)
        ]
        self.curves[0].require_both_classes()
        self.notes = self.curves[0].notes()

    def auc(self, score: int, level: float) -> Estimate:
        return area.estimate(self.curves[score], "auto", level)

    def base_rate(self, level: float) -> Estimate:
        return table_at_cut(self.curves[0], 0, None).base_rate(confidence_level=level)

    def table(self, score: int, threshold: Any) -> ConfusionTable:
        return table_at(self.curves[score], threshold)

    def describe_overall(self, sheet: Sheet, plan: Plan, index: int, score: str) -> None:
        overall.describe(sheet, plan, self.curves[index], score)

    def classes(self) -> NDArray[np.intp]:
        """For each row, 0 for a control and 1 for a case."""
        return np.equal(self.rows[0][0], 1).astype(np.intp)


def design(rows: _core.Rows) -> gate.DataOptions:
    """The keywords that give other columns of these rows the same weights and clusters."""
    return {"count": rows[3], "sample_weight": rows[4], "cluster": rows[5]}


def _gather(plan: Plan) -> gate.Sample:
    y_true, scores, given = plan.request.y_true, plan.score_arguments(), plan.data_options
    return covariates.gather(y_true, scores, plan.covariates, given, plan.extra_arguments())


def _count(
    rows: list[_core.Rows], sample: gate.Sample
) -> tuple[Sequence[_core.Counts], list[_core.Rows], gate.Sample]:
    return _core.count_paired(rows) if len(rows) > 1 else [_core.count(rows[0])], rows, sample
