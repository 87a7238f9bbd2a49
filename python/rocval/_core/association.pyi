from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocval._core import Counts, EstimateFields, Floats, Rows, TestFields
from rocval.inputs.hypotheses import Hypothesis

# Method, alternative, confidence level.
Asked: TypeAlias = tuple[str, Hypothesis, float]
# What messages call it; numbers or codes; the label of each code.
Predictor: TypeAlias = tuple[str, Floats | NDArray[np.uint32], Sequence[str]]
# For controls, for cases, and their sum; then the sum's test against a margin.
Improvement: TypeAlias = tuple[list[EstimateFields], TestFields | None]
# The NRI, and for controls and cases the shares that moved up and down.
Moves: TypeAlias = tuple[Improvement, list[list[float]]]

def odds_ratio(
    source: Counts | Rows, predictors: Sequence[Predictor], asked: Asked
) -> tuple[TestFields, EstimateFields, float, Floats]:
    """For the last predictor: the test, the ratio for a standard deviation, and that deviation.
    Then each coefficient and its standard error."""

def point_biserial(
    counts: Counts, scores: Floats, asked: Asked
) -> tuple[TestFields, float, float, float]:
    """The test, the base rate, and the largest r for a normal score and for these scores."""

def compare_paired(
    first: Rows, second: Rows | None, scores: Sequence[Floats], asked: Asked
) -> TestFields: ...
def compare_groups(
    columns: Rows, scores: Floats, in_second: NDArray[np.bool_], asked: Asked
) -> TestFields: ...
def compare_reported(
    r: Sequence[float], people: Sequence[float], between: Sequence[float], asked: Asked
) -> TestFields: ...
def normal(
    function: Literal["cdf", "quantile", "central", "maximum"], values: Floats
) -> Floats: ...
def net_benefit(
    counts: Counts,
    thresholds: Sequence[tuple[int, float]],
    prevalence: float | None,
    level: float,
) -> Floats:
    """For each threshold, the value, se, low and high of the risks, of all, and of their gap."""

def reclassify(
    columns: Rows,
    risks: Sequence[Floats],
    cuts: Sequence[Sequence[float]],
    asked: Asked,
) -> tuple[Improvement, Moves, tuple[Moves, list[list[float]]] | None]:
    """The IDI, any moves, and moves between categories with the controls' and cases' tables."""
