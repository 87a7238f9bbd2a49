"""How a call's time and memory grow from one size to another."""

from math import log
from statistics import median
from typing import NamedTuple

from benches.interfaces.survey import Cell

# Smaller figures are mostly fixed costs and noise, and count as this much.
_LEAST_SECONDS, _LEAST_BYTES = 1e-3, 4e6


class Growth(NamedTuple):
    cell: Cell
    """At the larger size."""
    time: float
    memory: float
    is_retimed: bool = False

    @classmethod
    def of(cls, cell, small, large, *, is_retimed=False):
        """From the seconds and the bytes at each size."""
        sizes = zip(small, large, (_LEAST_SECONDS, _LEAST_BYTES), strict=True)
        return cls(cell, *(max(to, least) / max(of, least) for of, to, least in sizes), is_retimed)


def n_log_n(small, large):
    return large * log(large) / (small * log(small))


def of_first_runs(small, large):
    """A long call has no other runs."""
    earlier = {(cell.source, cell.container): cell for cell in small}
    for cell in large:
        if before := earlier.get((cell.source, cell.container)):
            yield Growth.of(cell, (before.first, before.peak), (cell.first, cell.peak))


def retimed(cell, surveys, runs):
    """By the medians of fresh runs. The sizes take turns, so that a slow spell weighs on both."""
    costs = [[survey.afresh(cell) for survey in surveys] for _ in range(runs)]
    small, large = (map(median, zip(*own, strict=True)) for own in zip(*costs, strict=True))
    found = Growth.of(cell, small, large, is_retimed=True)
    if found.memory > n_log_n(*(survey.n for survey in surveys)):
        small, large = ((0, survey.peak_alone(cell)) for survey in surveys)
        return found._replace(memory=Growth.of(cell, small, large).memory)
    return found
