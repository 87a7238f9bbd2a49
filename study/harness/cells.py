"""A row asks a question of a study, and a cell is one population at one size.

A cell has a `label`, and a `measure` that gives each row a `Share` for its default method and, if
`beside` and the row has one, another for the customary method.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from math import nan
from typing import Any, NamedTuple

import numpy as np

import rocval as rv

WALD = "± 1.96 se"
"""As a customary method: the plain interval from the default's own standard error."""


@dataclass(frozen=True, eq=False)
class Row:
    """Rows of one name are printed as one, and told apart by their `part`."""

    name: str
    ask: Any
    """A function of a `Drawn` study, or the keywords of `rv.simulate.run` for a `Simulated` one."""
    customary: str = ""
    """The `method` that `ask` is given for the customary answer."""
    is_test: bool = False
    part: str = ""


class Share(NamedTuple):
    """How often an interval held the truth, or a test kept a true hypothesis."""

    held: float
    answered: float
    """The number of studies that had an interval or a p-value. The others are left out."""

    @classmethod
    def of(cls, outcomes):
        outcomes = np.array(outcomes, dtype=float)
        answered = np.count_nonzero(outcomes == outcomes)
        return cls(np.nansum(outcomes) / answered if answered else nan, answered)


class Simulated(NamedTuple):
    """A population that `rv.simulate` both draws and analyses."""

    scores: Any
    size: Any

    @property
    def label(self):
        return f"{self.scores}, {self.size}"

    def measure(self, rows, n_studies, seed, beside):
        def shares(row):
            options = {"method": "auto", **row.ask}
            options["method"] = [options["method"], row.customary][
                : 1 + bool(beside and row.customary)
            ]
            found = rv.simulate.run(*self, n_studies=n_studies, rng=seed, progress=False, **options)
            return list(map(Share, found["coverage"], n_studies * (1 - found["undefined"])))

        return list(map(shares, rows))


def simulated(populations, sizes):
    return [Simulated(*cell) for cell in product(populations, sizes)]


class Drawn(NamedTuple):
    """A population from which `draw(rng)` takes one study, which every row is then asked of."""

    label: str
    draw: Callable[[np.random.Generator], Any]
    truth: Callable[[Row], Any] = lambda row: 0.0

    def measure(self, rows, n_studies, seed, beside):
        rng, seen = np.random.default_rng(seed), [[] for _ in rows]
        truths = [None if row.is_test else self.truth(row) for row in rows]
        for _ in range(n_studies):
            study = _unless_refused(self.draw, rng)
            for row, truth, outcomes in zip(rows, truths, seen, strict=True):
                outcomes.append([_judged(answer, truth) for answer in _answers(row, study, beside)])
        return [list(map(Share.of, zip(*outcomes, strict=True))) for outcomes in seen]


def known(value):
    return lambda row: value


def asked_of(make_population, *law):
    """The truth is the row's own answer for a whole population, which stands in for a study."""
    return lambda row: _true_value(row, make_population, law)


@cache
def _true_value(row, make_population, law):
    answer = row.ask(_population(make_population, law))
    answer = getattr(answer, "estimate", answer)
    return float(getattr(answer, "value", answer))


@lru_cache(1)
def _population(make_population, law):
    return make_population(*law)


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


class Interval(NamedTuple):
    """What the harness reads of an Estimate."""

    value: float
    low: float
    high: float
    se: float = nan


def _unless_refused(function, argument, **how):
    try:
        return None if argument is None else function(argument, **how)
    except rv.InputError:
        return None


def _answers(row, study, beside):
    default = _unless_refused(row.ask, study)
    if not (beside and row.customary):
        return [default]
    if row.customary != WALD:
        return [default, _unless_refused(row.ask, study, method=row.customary)]
    value, margin = (nan, nan) if default is None else (default.value, 1.96 * default.se)
    return [default, Interval(value, value - margin, value + margin)]


def _judged(answer, truth):
    """A test may answer with its p-value alone. A truth that varies is its sorted values."""
    if answer is None:
        return nan
    if truth is None:
        pvalue = getattr(answer, "pvalue", answer)
        return pvalue > 0.05 if pvalue == pvalue else nan
    interval = getattr(answer, "estimate", answer)
    if not interval.low <= interval.high:
        return nan
    if isinstance(truth, np.ndarray):
        return np.diff(np.searchsorted(truth, [interval.low, interval.high]))[0] / len(truth)
    # A true value that was summed to 1e-17 is still held by a limit of 0.
    return interval.low - 1e-12 <= truth <= interval.high + 1e-12
