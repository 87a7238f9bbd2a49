"""Predictive values that need no cut-off."""

from __future__ import annotations

from dataclasses import dataclass

from rocval import _core
from rocval.inputs import options
from rocval.results import Estimate, Table
from rocval.results.base import with_notes
from rocval.results.estimate import _Record
from rocval.statistics.counted import Counted
from rocval.statistics.naming import AVERAGES
from rocval.statistics.resampling import Resampling


@dataclass(frozen=True, eq=False, repr=False)
class Averages(_Record):
    """The PPV and the NPV averaged over cut-offs, and what follows from them.

    A skill is 0 for betting the base rate and 1 for a score that makes no errors.
    """

    average_ppv: Estimate
    """The mean PPV with each case's score in turn as the cut-off: average precision."""
    average_nnd: Estimate
    """1 / average PPV."""
    ppv_skill: Estimate
    nnd_skill: Estimate
    average_npv: Estimate
    """The mean NPV of those who score at most as each control in turn does."""
    average_nsd: Estimate
    """Average NPV / (1 - average NPV)."""
    npv_skill: Estimate
    nsd_skill: Estimate

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for it in self._fields().values() for note in it.notes))

    def __repr__(self) -> str:
        lines = [f"{name:<11}  {estimate._line()}" for name, estimate in self._fields().items()]
        return with_notes("\n".join(lines), self.notes)


def estimate(curve: Counted, prevalence: float | None, confidence_level: float) -> Averages:
    curve.require_both_classes()
    level = options.share("confidence_level", confidence_level)
    rate = options.optional_share("prevalence", prevalence)
    found = zip(AVERAGES, _core.cutoffs.averages(curve.counts, rate, level), strict=True)
    return Averages(**{name: Estimate._from_core(it, level, curve.notes()) for name, it in found})


def by_chance(curve: Counted, prevalence: float | None, how: Resampling, progress: bool) -> Table:
    curve.require_both_classes()
    rate = options.optional_share("prevalence", prevalence)
    with how.progress(progress) as advance:
        found = _core.cutoffs.averages_by_chance(curve.counts, rate, how, advance)
    rows = [
        {"name": name, "value": value, "chance": chance, "chance_limit": limit, "pvalue": pvalue}
        for name, (value, chance, limit, pvalue) in zip(AVERAGES, found, strict=True)
    ]
    summary = (
        f"From {how.n_resamples:,} permutations of the outcomes, seed {how.seed}; "
        f"{100 * how.level:g}% of them do no better than chance_limit. The p-value is one-sided."
    )
    return Table._from_rows(rows, (summary, *curve.notes()))
