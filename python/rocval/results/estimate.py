"""Estimates and tests."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from rocval.results.base import number, plain, read_only, same, with_notes

if TYPE_CHECKING:
    from rocval._core import BootstrapFields, EstimateFields, Floats, TestFields


@dataclass(frozen=True, eq=False, repr=False)
class _Record:
    def _fields(self) -> dict[str, Any]:
        names = (field.name for field in fields(self) if not field.name.startswith("_"))
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        """The fields and any notes, as plain Python values."""
        notes = {"notes": self.notes} if hasattr(self, "notes") else {}
        return {name: plain(value) for name, value in (self._fields() | notes).items()}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Record) or type(other) is not type(self):
            return NotImplemented
        return all(map(same, self._fields().values(), other._fields().values()))


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(_Record):
    """A value with its standard error and its two-sided confidence interval.

    What is undefined is NaN, and ``notes`` says why.
    """

    value: float
    se: float
    low: float
    high: float
    confidence_level: float
    method: str
    notes: tuple[str, ...] = ()

    @staticmethod
    def _from_core(core: EstimateFields, level: float, notes: tuple[str, ...] = ()) -> Estimate:
        value, se, low, high, method, own_notes = core
        return Estimate(value, se, low, high, level, method, (*own_notes, *notes))

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def _line(self) -> str:
        interval = f"{number(self.low)} to {number(self.high)}"
        level = f"{100 * self.confidence_level:.10g}%"
        return f"{number(self.value)} ({level} CI {interval}; {self.method})"

    def __repr__(self) -> str:
        return with_notes(self._line(), self.notes)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BootstrapEstimate(Estimate):
    """An :class:`Estimate` that keeps its replicates."""

    distribution: Floats
    """The replicates in the order drawn. Undefined ones are NaN."""
    monte_carlo_error: tuple[float, float]
    """The standard deviation of ``low`` and of ``high`` between runs with other seeds."""
    seed: int
    """Give this as ``rng`` to draw the same replicates again."""

    @classmethod
    def _from_replicates(
        cls, core: BootstrapFields, level: float, seed: int, notes: tuple[str, ...] = ()
    ) -> Self:
        estimate, replicates, error = core
        return cls(
            **Estimate._from_core(estimate, level, notes)._fields(),
            distribution=read_only(replicates),
            monte_carlo_error=error,
            seed=seed,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        # NumPy makes a copied array writeable.
        vars(self).update(state, distribution=read_only(state["distribution"]))

    def _line(self) -> str:
        error = max(self.monte_carlo_error)
        resamples = f"{len(self.distribution):,} resamples, Monte Carlo error {error:.1g}"
        return f"{super()._line()[:-1]}; {resamples})" if error else super()._line()


@dataclass(frozen=True, eq=False, repr=False)
class TestResult(_Record):
    """A test, with the estimate that it is about. A difference is first minus second."""

    __test__ = False  # pytest would take it for a class of tests

    statistic: float
    pvalue: float
    df: float | tuple[float, float] | None
    """None unless the statistic is referred to a distribution that has degrees of freedom. F has
    those of its numerator and of its denominator."""
    estimate: Estimate
    method: str
    notes: tuple[str, ...] = ()

    @classmethod
    def _from_core(cls, core: TestFields, estimate: Estimate, notes: tuple[str, ...]) -> Self:
        statistic, pvalue, df, _, method, own_notes = core
        return cls(statistic, pvalue, df, estimate, method, (*own_notes, *notes))

    def __repr__(self) -> str:
        df = "" if self.df is None else f", df {' and '.join(map(number, np.ravel(self.df)))}"
        test = f"{self.method}: statistic {number(self.statistic)}{df}, p {number(self.pvalue)}"
        return with_notes(f"{test}\n  Estimate: {self.estimate._line()}", self.notes)
