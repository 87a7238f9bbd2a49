"""A study whose outcome is the event by a horizon, with follow-up that differs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.inputs import gate, weights
from rocval.inputs.hypotheses import ANY_DIFFERENCE
from rocval.report.analysis.weighting import each_cluster_once
from rocval.report.parts import FollowUp
from rocval.results import Estimate, TestResult
from rocval.survival import HorizonCurve, events, follow_up
from rocval.survival.questions import How

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.survival import Request
    from rocval.inputs.column import Column
    from rocval.inputs.scale import Direction
    from rocval.report.analysis.request import Plan
    from rocval.statistics.confusion import ConfusionTable

_STRATA = "censoring_strata"


class Timed:
    """As :class:`Binary`, with cases and controls weighted to stand in for the censored."""

    def __init__(self, plan: Plan) -> None:
        request, scores = plan.request, plan.score_arguments()
        gathered = follow_up.gather(
            request.time, request.y_true, scores, request.data_options, plan.extra_arguments()
        )
        self._observed = follow_up.observed(gathered, request.data_options)
        if plan.is_equalised:
            sample = each_cluster_once(self._observed.sample)
            self._observed = self._observed._replace(sample=sample)
        self._all = self._observed.ordered()
        self.sample, self.n_rows = self._observed.sample, gathered.outcome.n_rows()
        self.horizon = self._all.horizon(request.horizon)
        self._all.cohort.require_both_classes(self.horizon)

        is_case = self.sample.extra["fate"].values == events.CASE
        self.rows = gate.as_rows(self.sample, is_case)[0]
        self.event = gate.event_of(self.sample.outcome, is_case)
        self._views = [self._observed]
        for column, scale in zip(self.sample.scores[1:], self._all.scales[1:], strict=True):
            self._views.append(
                self.with_score(column, scale.direction, request.data_options.get("levels"))
            )
        each = [self._all, *(view.ordered() for view in self._views[1:])]
        self._at_horizon = [HorizonCurve(followed, self.horizon) for followed in each]
        self.curves = [followed.counted(0, self.horizon) for followed in each]
        self.notes = self._at_horizon[0].notes

    def with_score(self, score: Column, direction: Direction, levels: Any) -> follow_up.Observed:
        """The same people with another score."""
        options = self.sample.options | {"direction": direction, "levels": levels}
        sample = self.sample._replace(scores=[score], options=options)
        return self._observed._replace(sample=sample)

    def auc(self, score: int, level: float) -> Estimate:
        return self._at_horizon[score].auc(confidence_level=level)

    def concordance(self, score: int, level: float) -> Estimate:
        curve = self._at_horizon[score]
        if _STRATA in self.sample.extra:
            curve = HorizonCurve(_without_strata(self._views[score]), self.horizon)
        return curve.concordance(confidence_level=level)

    def base_rate(self, level: float) -> Estimate:
        return self._at_horizon[0].observed_risk(confidence_level=level)

    def table(self, score: int, threshold: Any) -> ConfusionTable:
        return self._at_horizon[score].at(threshold)

    def classes(self) -> NDArray[np.intp]:
        """For each row at the horizon: 0 for a control, 1 for a case and 2 for neither."""
        time, fate = weights.as_floats(self.sample.extra["time"]), self.sample.extra["fate"].values
        has_ended = time <= self.horizon
        if self._all.cohort.closes_at(self.horizon):
            has_ended &= (time < self.horizon) | (fate != events.CENSORED)
        if self._all.controls == "all":
            has_ended &= fate != events.COMPETING
        return np.where(has_ended, np.where(fate == events.CASE, 1, 2), 0)

    def compare(self, pair: list[Request], level: float) -> TestResult:
        how = How.checked("auto", level, None, None, False).resampling
        followed = self._all
        if pair[0][0] == "harrell" and _STRATA in self.sample.extra:
            followed = _without_strata(self._observed)
        with how.progress(False) as advance:
            fields, _ = followed.cohort.compare(pair, "auto", ANY_DIFFERENCE, how, advance)
        return TestResult._from_core(fields, Estimate._from_core(fields[3], level), ())

    def follow_up(self) -> FollowUp:
        curve = self._at_horizon[0]
        return FollowUp(
            horizon=self.horizon,
            unit="days" if self._all.in_days else None,
            n=curve.n,
            n_cases=curve.n_cases,
            n_controls=curve.n_controls,
            n_censored=curve.n_censored,
            n_competing=curve.n_competing,
            n_clusters=curve.n_clusters,
            controls=self._all.controls,
        )


def _without_strata(observed: follow_up.Observed) -> follow_up.Followed:
    """For Harrell's C, which estimates no censoring curve and so refuses strata."""
    extra = {name: column for name, column in observed.sample.extra.items() if name != _STRATA}
    return observed._replace(sample=observed.sample._replace(extra=extra)).ordered()
