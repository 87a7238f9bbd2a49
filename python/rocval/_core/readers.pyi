from collections.abc import Sequence
from typing import TypeAlias, TypedDict, final

import numpy as np
from numpy.typing import NDArray

from rocval._core import Advance, Floats, Hypothesis
from rocval.readers.request import Request
from rocval.readers.study import Study

# Each row's codes. Then, row after row: value, se, df, low, high, statistic, p and adjusted p.
Rows: TypeAlias = tuple[list[list[int]], Floats]
# Statistic, p, degrees of freedom, name and notes; then the codes, numbers and notes of its row.
Tested: TypeAlias = tuple[
    float, float, list[float], str, list[str], list[int], list[float], list[str]
]
# The moments and their coefficients; each component's name, value, biased value and coefficient.
Gallas: TypeAlias = tuple[list[float], list[float], list[tuple[str, float, float, float]]]
# The interaction's variance or ranges, the shared and own error of one case, and whether by DBM.
Variability: TypeAlias = tuple[float | tuple[float, float, float, bool], float, float, bool]
# Readers, then normal and diseased cases.
Size: TypeAlias = tuple[int, tuple[int, int]]

class Found(TypedDict):
    method: str
    question: str
    null: float
    # Name, readers, normal cases, diseased cases, blocks of readers, missing readings.
    design: tuple[str, int, int, int, int, int]
    cases: float
    modality_codes: list[int]
    test: Tested
    # These rows have value, se, low and high only.
    readers: Rows
    modalities: Rows
    differences: Rows
    reader_differences: Rows
    standalone: tuple[Rows, list[list[float]]] | None
    groups: tuple[Rows, Rows, Tested | None] | None
    sources: list[tuple[str, float, float]]
    components: list[tuple[str, float]]
    # For each modality, with each as far as itself.
    gallas: list[list[Gallas]] | None
    covariance: Floats
    pseudovalues: Floats
    notes: list[str]

def analyze(
    study: Study, labels: tuple[list[str], list[str]], asked: Request, advance: Advance
) -> Found: ...

# `given` is readers, cases, difference and power, with NaN for the one to solve for. Gives all
# four, the standard error, its degrees of freedom and the unrounded cases.
def plan(
    components: Variability,
    given: Sequence[float],
    fixed: str,
    hypothesis: Hypothesis,
    alpha: float,
) -> tuple[list[float], float, float, float | None]: ...
def variance_of_area(area: float, normal_per_diseased: float) -> float: ...

@final
class RoeMetz:
    def __new__(
        cls, separations: Sequence[float], variances: Sequence[float], sd: float
    ) -> RoeMetz: ...
    def areas(self) -> list[float]: ...
    def ratings(self, size: Size, seed: int) -> Floats: ...
    # p; the first modality's value, low and high; the first difference's value, se, low and high.
    def analyses(
        self, size: Size, asked: Request, studies: int, seed: int, advance: Advance
    ) -> list[Floats]: ...

Indices: TypeAlias = NDArray[np.uintp]
# The modalities and the readers, as messages show them.
Labels: TypeAlias = tuple[list[str], list[str]]

# For each point a row of its reader's readings, its threshold, x and y; then who has no curve.
def curves(
    study: Study, labels: Labels, kind: str
) -> tuple[Indices, Floats, Floats, Floats, list[str]]: ...

# For each point its modality, x and y; then who has no curve.
def mean_curves(
    study: Study, labels: Labels, kind: str
) -> tuple[Indices, Floats, Floats, list[str]]: ...

# Row after row: modality, two readers (-1 for everyone), whether within readers, value, se, low,
# high and the number of cases. The ratings stand in for the study's own.
def agreements(
    study: Study, labels: Labels, ratings: Floats, measure: str, level: float
) -> Floats: ...
