"""Tests of the miscalibration on each side of the base rate."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import nan
from typing import Literal, NamedTuple, get_args

from rocval import _core
from rocval.inputs import options
from rocval.results import Estimate, TestResult
from rocval.results.base import number, with_notes
from rocval.statistics.progress import Progress

Side = Literal["low", "high", "both"]
SIDES: tuple[Side, ...] = get_args(Side)

DEFAULT_SEED = 0
_MOST_BY_DEFAULT, _FEWEST_BY_DEFAULT = 1999, 199
_LEVELS_DRAWN_BY_DEFAULT = 100_000_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MiscalibrationTest(TestResult):
    """A test that the risks on one side are right. ``estimate`` is the miscalibration there."""

    null_value: float
    """The miscalibration that a perfectly calibrated tool would show, on average, by chance."""

    def __repr__(self) -> str:
        test = TestResult.__repr__(replace(self, notes=()))
        return with_notes(
            f"{test}\n  If the risks were right: {number(self.null_value)}", self.notes
        )


class Simulation(NamedTuple):
    """Outcomes drawn from the stated risks."""

    n_resamples: int
    seed: int

    @classmethod
    def checked(cls, n_resamples: int | None, rng: options.Rng, levels: int) -> Simulation:
        if n_resamples is None:
            # One short of a round number, so that the p-value can be exactly 0.05 or 0.01.
            affordable = _LEVELS_DRAWN_BY_DEFAULT // levels // 200 * 200 - 1
            n_resamples = min(max(affordable, _FEWEST_BY_DEFAULT), _MOST_BY_DEFAULT)
        return cls(
            options.whole_number("n_resamples", n_resamples, 1, 100_000_000),
            DEFAULT_SEED if rng is None else options.seed(rng),
        )

    def tests(
        self,
        stated: _core.calibration.Stated,
        estimates: dict[Side, Estimate],
        notes: tuple[str, ...],
        progress: bool,
    ) -> dict[Side, MiscalibrationTest]:
        with Progress(self.n_resamples, "samples", progress) as advance:
            nulls = stated.null(self.n_resamples, self.seed, advance)
        method = f"{self.n_resamples:,} samples simulated from the risks, seed {self.seed}"
        tests = {}
        for side, (null_value, pvalue) in zip(SIDES, nulls, strict=True):
            at_floor = pvalue * (self.n_resamples + 1) < 1.5
            floor = ("No simulated sample showed as much, so the p-value may be far smaller.",)
            estimate, own = estimates[side], floor if at_floor else ()
            tests[side] = MiscalibrationTest(
                estimate.value,
                pvalue,
                None,
                estimate,
                method,
                (*own, *notes),
                null_value=null_value,
            )
        return tests


def without_null(
    fields: _core.TestFields, estimate: Estimate, notes: tuple[str, ...]
) -> MiscalibrationTest:
    statistic, pvalue, df, _, method, own = fields
    no_null = "A null value needs simulated outcomes, and so independent rows of equal weight."
    return MiscalibrationTest(
        statistic, pvalue, df, estimate, method, (*own, no_null, *notes), null_value=nan
    )
