from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from rocval._core import EstimateFields, Floats, Rows

Codes: TypeAlias = NDArray[np.uint32]
Score: TypeAlias = tuple[Codes, list[int], NDArray[np.bool_], bool, Floats | str]
"""Each row's cell, the cuts, which each group in turn shows, whether the cuts were asked for, and
the levels as numbers or why not."""
Timing: TypeAlias = tuple[Floats, NDArray[np.uint8], NDArray[Any] | None, bool, float]
"""Times, fates, censoring strata, whether competing events are controls, and the horizon."""

MOST_GROUPS_PAIRED: int

class Request(Protocol):
    @property
    def groups(self) -> Codes: ...
    @property
    def n_groups(self) -> int: ...
    @property
    def withheld(self) -> dict[int, tuple[str, bool]]:
        """For some groups: the reason, and whether the AUC and C are given all the same."""
    @property
    def design(self) -> Rows: ...
    @property
    def scores(self) -> Sequence[Score]: ...
    @property
    def risks(self) -> Sequence[Floats]: ...
    @property
    def timing(self) -> Timing | None: ...
    @property
    def prevalence(self) -> float | None: ...
    @property
    def level(self) -> float: ...

class Across(TypedDict):
    source: int
    cut: int | None
    name: str
    groups: list[int]
    """Those in the summary. The first ``n_compared`` are also in the test and the contrasts."""
    n_compared: int
    test: tuple[list[float], list[str]]
    """F, its two degrees of freedom and the p-value; then the notes."""
    mean: EstimateFields
    spread: list[float]
    """Tau, I² and the limits of the prediction."""
    contrasts: list[tuple[list[int], EstimateFields, float, float]]
    """Two groups, their difference, its p-value and Holm's."""

class Found(TypedDict):
    """The arrays are flat, row after row."""

    headcounts: Floats
    """For each group: everyone, cases, controls, the censored, competing events and clusters."""
    reasons: list[str | None]
    tables: Floats
    """For each group, score and cut: TN, FN, FP and TP."""
    places: Codes
    """For each estimate: its group, its score or risk, and 0 or one more than its cut's place."""
    numbers: Floats
    """Its value, standard error and limits."""
    words: Codes
    """Where its name, its method and its notes are in ``texts``."""
    texts: list[str]
    across: list[Across]

def cells(columns: Rows) -> Codes:
    """For each row, twice its level plus its class."""

def ranks(values: NDArray[Any]) -> tuple[Codes, int]:
    """Each value's place among the distinct values, and how many of those there are."""

def analyse(request: Request, advance: Callable[[float], None]) -> Found: ...
