from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocval._core import Advance, Cells, Counts, EstimateFields, Resampling

_Levels: TypeAlias = NDArray[np.uintp]
# Its name, the required value, the cost of a false negative, prevalence.
_Criterion: TypeAlias = tuple[str, float | None, float | None, float | None]

def catalogue() -> list[tuple[str, str, str, str, bool, str, str]]: ...
def averages(curve: Counts, prevalence: float | None, level: float) -> list[EstimateFields]:
    """In the catalogue's order."""

def averages_by_chance(
    curve: Counts, prevalence: float | None, resampling: Resampling, advance: Advance
) -> list[list[float]]:
    """For each average: its value, what chance gives, what chance seldom passes, and p."""

def choose(curve: Counts, criterion: _Criterion) -> tuple[_Levels, int | None, bool, list[str]]:
    """The levels that tie, the cut that stands for them, whether it beats chance, and notes."""

def validate(
    curve: Counts, criterion: _Criterion, cut: int, resampling: Resampling, advance: Advance
) -> tuple[_Levels, _Levels, list[float], Cells | None, list[str]]:
    """The levels chosen, how often, each indicator out of bag, the corrected table, and notes."""

def bin_tables(curve: Counts, cuts: list[int]) -> list[Cells]:
    """For each bin, the table in which its people are the positives."""

def table_at_share(curve: Counts, cut: int) -> Cells:
    """Its intervals allow for the cut's having fallen on a heavy person."""

def cuts_at_shares(
    curve: Counts, shares: list[float], prevalence: float | None
) -> list[tuple[int, float]]:
    """The lowest positive level, and the share of everyone below it."""

def isotonic_steps(curve: Counts, prevalence: float | None) -> list[tuple[int, float, float]]:
    """Each step's first level, the share of everyone below it, and its rate."""

def merged(curve: Counts, cuts: list[int]) -> Counts:
    """The levels from each rising cut to the next as one, under its least risky score."""

def visible_cuts(curve: Counts, step: float) -> list[int]:
    """Cuts between which a drawn curve moves by at most this share of either class."""
