"""The ROC curve at a horizon."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

import numpy as np

from rocval.errors import plural
from rocval.inputs import options
from rocval.results import Estimate, Table
from rocval.results.base import Immutable, number, with_notes
from rocval.statistics import cutoffs, resampling
from rocval.statistics.indicators import INDICATORS
from rocval.survival import follow_up, questions
from rocval.survival.questions import ESTIMATORS, ConcordanceEstimator, Formula, How
from rocval.survival.table import CensoredTable

if TYPE_CHECKING:
    from rocval.inputs.options import Rng
    from rocval.inputs.scale import Direction
    from rocval.statistics.confusion import ConfusionTable
    from rocval.statistics.counted import Counted
    from rocval.survival.follow_up import Followed, FollowUpOptions

Resampled = Literal["auto", "percentile", "basic", "bca"]

_COUNTS = ("n", "n_cases", "n_controls", "n_censored", "n_competing", "n_clusters", "n_dropped")


def roc(
    time: Any = None,
    event: Any = None,
    y_score: Any = None,
    *,
    horizon: Any,
    **data_options: Unpack[FollowUpOptions],
) -> HorizonCurve:
    """The ROC curve for having had the event by a horizon.

    Examples
    --------
    >>> curve = roc([1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5], horizon=3.5)
    >>> curve.n_censored, curve.observed_risk().value
    (1, 0.375)
    >>> curve.at(4)
    ConfusionTable(tp=1, fn=1.25, fp=2.5, tn=1.25) at 4
    """
    return HorizonCurve(follow_up.ordered(time, event, {"y_score": y_score}, data_options), horizon)


class HorizonCurve(Immutable):
    """Cases and controls at a horizon, weighted to stand in for those censored before it.

    Get one from :func:`roc`. With nobody censored before the horizon, its values and intervals
    are those of :class:`rocval.Curve`. Counts are of people, whatever they weigh.
    """

    horizon: float
    n: int
    """Everyone, censored or not."""
    n_cases: int
    """Those who had the event by the horizon."""
    n_controls: int
    n_censored: int
    """Those whose follow-up ended by the horizon without any event."""
    n_competing: int
    """Those who had a competing event by the horizon. By default they are among the controls."""
    n_dropped: int
    """Rows left out for missing values."""
    direction: Direction
    _followed: Followed

    def __init__(self, _followed: Followed, horizon: Any, /) -> None:
        horizon = _followed.horizon(horizon)
        cases, competing, censored, event_free = map(int, _followed.cohort.census(horizon))
        vars(self).update(
            _followed=_followed,
            horizon=horizon,
            n=cases + competing + censored + event_free,
            n_cases=cases,
            n_controls=event_free + (competing if _followed.controls == "all" else 0),
            n_censored=censored,
            n_competing=competing,
            n_dropped=_followed.n_dropped,
            direction=_followed.scales[0].direction,
        )

    @cached_property
    def _counted(self) -> Counted:
        """The weighted curve. Intervals from it would take the censoring weights as known."""
        return self._followed.counted(0, self.horizon)

    def auc(self, *, method: Formula = "auto", confidence_level: float = 0.95) -> Estimate:
        """The cumulative/dynamic AUC: see :func:`rocval.survival.auc`."""
        return self._estimate("ipcw", method, confidence_level)

    def concordance(
        self,
        *,
        estimator: ConcordanceEstimator = "harrell",
        method: Formula = "auto",
        confidence_level: float = 0.95,
    ) -> Estimate:
        """For the events up to the horizon: see :func:`rocval.survival.concordance`."""
        options.one_of("estimator", estimator, ESTIMATORS["concordance"])
        return self._estimate(estimator, method, confidence_level)

    def _estimate(self, name: str, method: Formula, level: float) -> Estimate:
        options.one_of("method", method, get_args(Formula))
        how = How.checked(method, level, None, None, False)
        return questions.estimates(self._followed, [(name, 0, self.horizon, None, None)], how)[0]

    def observed_risk(self, *, confidence_level: float = 0.95) -> Estimate:
        """The share of everyone who have the event by the horizon.

        This is Kaplan and Meier's estimate with Greenwood's standard error, or with competing
        events Aalen and Johansen's.
        """
        table = self._followed.cohort.table_of_everyone(self.horizon)
        everyone = CensoredTable._of(table, None, self._followed.notes(), whole=False)
        risk = everyone.base_rate(confidence_level=confidence_level)
        return replace(risk, method=f"{self._followed.risk_estimator()}, {risk.method}")

    def at(self, threshold: Any) -> ConfusionTable:
        """The 2x2 table when ``score >= threshold`` is positive (``<=`` for direction "lower")."""
        table = self._followed.cohort.table(self.horizon, self._counted.cut(threshold))
        shown = threshold.item() if isinstance(threshold, np.generic) else threshold
        return CensoredTable._of(table, shown, self.notes, not self._counted.counts.is_weighted)

    def sweep(self, *, prevalence: float | None = None) -> Table:
        """The four cells and every indicator, with each observed score in turn as the threshold."""
        self._followed.cohort.require_both_classes(self.horizon)
        return self._with_notes(cutoffs.sweep(self._counted, prevalence))

    def points(self) -> Table:
        """``fpr`` and ``tpr`` along the ROC curve, from (0, 0) to (1, 1)."""
        self._followed.cohort.require_both_classes(self.horizon)
        return self._with_notes(cutoffs.points(self._counted))

    def _with_notes(self, table: Table) -> Table:
        notes = tuple(dict.fromkeys((*table.notes, *self.notes)))
        if self.n_censored and "threshold" in table.columns:
            notes += ("The censored count in no cell, so a group that holds only them is empty.",)
        return Table(table._columns, notes, len(table))

    def bootstrap(
        self,
        statistic: str = "auc",
        n_resamples: int = resampling.DEFAULT_RESAMPLES,
        rng: Rng = None,
        *,
        threshold: Any = None,
        prevalence: float | None = None,
        method: Resampled = "auto",
        confidence_level: float = 0.95,
        progress: bool = True,
    ) -> Estimate:
        """Resamples people or clusters, and estimates the censoring curve afresh each time.

        The arguments are those of :func:`rocval.bootstrap`, for one statistic by its name.
        """
        options.one_of("method", method, get_args(Resampled))
        options.one_of("statistic", statistic, ("auc", *INDICATORS))
        kind = "bootstrap" if method == "auto" else f"bootstrap-{method}"
        how = How.checked(kind, confidence_level, n_resamples, rng, progress)
        self._followed.cohort.require_both_classes(self.horizon)
        [(name, cut, rate)] = resampling.requests(self._counted, [statistic], threshold, prevalence)
        request = ("ipcw" if name == "auc" else name, 0, self.horizon, cut, rate)
        return questions.estimates(self._followed, [request], how)[0]

    @property
    def n_clusters(self) -> int | None:
        return self._followed.cohort.n_clusters()

    @property
    def notes(self) -> tuple[str, ...]:
        return questions.notes(self._followed, "ipcw", self.horizon)

    def to_dict(self) -> dict[str, Any]:
        counts = self._counted.counts
        columns = {
            "scores": self._counted.scores().tolist(),
            "cases": counts.weights(True).tolist(),
            "controls": counts.weights(False).tolist(),
        }
        return columns | self._record("horizon", "direction", *_COUNTS, "notes")

    def _identity(self) -> object:
        # The cells alone would not tell two ways of clustering apart.
        return self.to_dict(), self.n_clusters and self._followed.cohort

    def __repr__(self) -> str:
        unit = " days" if self._followed.in_days else ""
        people = f"{plural(self.n_cases, 'case')}, {plural(self.n_controls, 'control')}"
        return with_notes(
            f"Curve at the horizon {number(self.horizon)}{unit}: {people} and "
            f"{self.n_censored:,} censored before it; AUC {number(self._counted.counts.area)}",
            self.notes,
        )
