from collections.abc import Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from rocval._core import (
    Advance,
    BootstrapFields,
    Cells,
    Counts,
    EstimateFields,
    Floats,
    Hypothesis,
    Resampling,
    Rows,
    TestFields,
)

# An estimator's or an indicator's name, the score's index, the horizon (infinite for none), the
# lowest positive level of an indicator, and its prevalence or the nearest neighbours' span.
Request: TypeAlias = tuple[str, int, float, int | None, float | None]
# People who by the horizon had the event, had a competing one, were censored, were event-free.
Census: TypeAlias = tuple[float, float, float, float]
# Lowest and highest risk, people, mean risk, observed risk.
Bin: TypeAlias = tuple[float, float, Census, float, tuple[EstimateFields, EstimateFields]]

@final
class HorizonTable:
    def cells(self) -> Cells:
        """As if the censoring weights were known."""
    def cells_for(self, indicator: str, prevalence: float | None) -> Cells:
        """With the spread that gives this indicator its true variance."""

@final
class Cohort:
    """Rows in order of time. What takes no score's index is of the first score."""

    @staticmethod
    def order(
        scores: Sequence[Rows],
        time: Floats,
        event: NDArray[np.uint8],
        strata: NDArray[Any] | None,
        competing_are_controls: bool,
    ) -> Cohort:
        """``event`` is 0 for censored, 1 for the event of interest and 2 for a competing one."""
    @property
    def last_time(self) -> float: ...
    def n_clusters(self) -> int | None: ...
    def census(self, horizon: float) -> Census: ...
    def closes_at(self, horizon: float) -> bool:
        """Whether those censored exactly at the horizon count as event-free."""
    def require_both_classes(self, horizon: float) -> None: ...
    def curve(self, score: int, horizon: float) -> Counts: ...
    def table(self, horizon: float, cut: int) -> HorizonTable: ...
    def table_of_everyone(self, horizon: float) -> HorizonTable: ...
    def pairs(self, horizon: float) -> list[float]:
        """Concordant, discordant, tied."""
    def incident_areas(self, horizon: float) -> list[Floats]:
        """Times, AUCs, and their parts in the integral."""
    def estimates(
        self, requests: Sequence[Request], method: str, level: float
    ) -> list[EstimateFields]: ...
    def bootstrap(
        self, request: Request, method: str, resampling: Resampling, advance: Advance
    ) -> BootstrapFields: ...
    def compare(
        self,
        requests: Sequence[Request],
        method: str,
        stated: Hypothesis,
        resampling: Resampling,
        advance: Advance,
    ) -> tuple[TestFields, BootstrapFields | None]: ...
    def usual_edges(self, horizon: float) -> list[float]: ...
    def ratios_beside(self, horizon: float, risk: float, level: float) -> list[EstimateFields]:
        """Observed/expected among the risks below this one, and among the rest."""
    def calibration(
        self, horizon: float, bins: int | Sequence[float] | None, level: float
    ) -> tuple[list[EstimateFields], list[float], list[Bin]]:
        """Brier, scaled Brier, observed and observed/expected; null Brier and expected; bins."""
