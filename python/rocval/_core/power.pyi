from collections.abc import Sequence
from typing import TypeAlias

from rocval._core import Hypothesis, Part, Subject

# Pairs by class are (controls, cases).
# Each curve's AUC and standard deviation, and their correlation by class if they are paired.
Conjecture: TypeAlias = tuple[Sequence[Sequence[float]], Sequence[float] | None]
Source: TypeAlias = Conjecture | Subject
# Hypothesis, alpha, null value, difference, ratio, method.
Asked: TypeAlias = tuple[Hypothesis, float, float | None, float | None, float, str]
# An area; or whether a share is of the cases, its value, and the design effect.
Measured: TypeAlias = tuple[Source, Part] | tuple[bool, float, float]

def plan(
    source: Source,
    part: Part,
    asked: Asked,
    cases_and_power: tuple[float | None, float | None],
) -> tuple[float, list[float], list[float], list[float], float | None, int, str]:
    """Power, sizes, values, AUCs, exact cases, studies simulated, method."""

def precision(
    measured: Measured,
    cases_and_width: tuple[float | None, float | None],
    ratio: float,
    method: str,
    level: float,
) -> tuple[float, list[float], float, float | None, int, str]:
    """Width, sizes, value, exact cases, studies simulated, method."""

def fitted_covariance(
    curves: Sequence[Sequence[float]], correlation: Sequence[float], part: Part
) -> list[list[float]]: ...
