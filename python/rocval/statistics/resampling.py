"""Resolving what is to be resampled, and how."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rocval import _core
from rocval.errors import InputError, quoted
from rocval.inputs import options, shares
from rocval.inputs.containers import is_number
from rocval.inputs.options import Rng
from rocval.inputs.ranges import Part
from rocval.results import BootstrapEstimate, Table
from rocval.statistics import executors
from rocval.statistics.area import direction_notes
from rocval.statistics.counted import Counted
from rocval.statistics.executors import Executor
from rocval.statistics.indicators import INDICATORS
from rocval.statistics.naming import check_statistics
from rocval.statistics.progress import Progress

BootstrapMethod = Literal["auto", "percentile", "basic", "bca", "studentized"]

DEFAULT_RESAMPLES = 9999


class Resampling(NamedTuple):
    """In the order that the core takes."""

    n_resamples: int
    seed: int
    stratify: bool | None
    level: float

    @classmethod
    def checked(cls, n_resamples: int, rng: Rng, stratify: bool | None, level: float) -> Resampling:
        return cls(
            options.whole_number("n_resamples", n_resamples, 2, options.MOST_RESAMPLES),
            options.seed(rng),
            None if stratify is None else options.flag("stratify", stratify),
            options.share("confidence_level", level),
        )

    def progress(self, wanted: bool) -> Progress:
        return Progress(self.n_resamples, "resamples", wanted)


def requests(
    curve: Counted, names: Sequence[str], threshold: Any, prevalence: float | None
) -> list[tuple[str, int | None, float | None]]:
    """Statistics by name, in the form that the core takes."""
    curve.require_both_classes()
    check_statistics(names, threshold, prevalence)
    cut = None if threshold is None else curve.cut(threshold)
    rate = options.optional_share("prevalence", prevalence)
    return [(name, cut if name in INDICATORS else None, rate) for name in names]


def requests_with(
    part: Part | None,
    curve: Counted,
    names: Sequence[str],
    threshold: Any,
    prevalence: float | None,
) -> list[_core.Request]:
    """The same, where one of the names may be that of a part of the curve."""
    check_statistics(names, threshold, prevalence, part)
    own = None if part is None else part.statistic
    others = iter(requests(curve, [name for name in names if name != own], threshold, prevalence))
    return [(name, part, None) if name == own else next(others) for name in names]


def of_statistics(
    curve: Counted,
    wanted: list[_core.Request],
    method: str,
    how: Resampling,
    progress: bool,
    executor: Executor,
) -> dict[str, BootstrapEstimate]:
    with how.progress(progress) as advance:
        drawn = _drawn_by(executor, (curve.counts, wanted, method, how), advance)
        found = _core.bootstrap(curve.counts, wanted, method, how, advance, drawn)
    estimates = {}
    for (name, place, _), fields in zip(wanted, found, strict=True):
        is_of_ranks = name == "auc" or isinstance(place, Part)
        notes = (*(direction_notes(curve) if is_of_ranks else ()), *curve.notes())
        estimates[name] = BootstrapEstimate._from_replicates(fields, how.level, how.seed, notes)
    return estimates


def of_function(
    curve: Counted,
    function: Callable[[Counted], Any],
    method: str,
    how: Resampling,
    progress: bool,
    executor: Executor,
) -> BootstrapEstimate:
    curve.require_both_classes()
    evaluate = partial(_evaluate, function, curve)
    with how.progress(progress) as advance:
        drawn = _drawn_by(executor, (curve.counts, evaluate, method, how), advance)
        fields = _core.bootstrap_function(curve.counts, evaluate, method, how, advance, drawn)
    return BootstrapEstimate._from_replicates(fields, how.level, how.seed, curve.notes())


def _evaluate(function: Callable[[Counted], Any], curve: Counted, counts: _core.Counts) -> float:
    try:
        value = function(curve._replace(counts=counts))
    except InputError:
        # A resample that lost a class is an undefined replicate, as it is for built-in ones.
        if all(counts.people):
            raise
        return np.nan
    if not is_number(value := getattr(value, "value", value)):
        raise InputError(f"The statistic returned {quoted(value)}. Return one number.")
    return float(value)


_Job: TypeAlias = "tuple[_core.Counts, Any, str, Resampling]"


def _drawn_by(executor: Executor, job: _Job, advance: _core.Advance) -> list[_core.Floats] | None:
    """The columns of replicates. None without an executor: the core then draws them itself."""
    if executor is None:
        return None
    jobs, total = [partial(_draw, job)], job[3].n_resamples
    with executors.spread(executor, jobs, total, advance) as answers:
        return executors.joined(next(answers))


def _draw(job: _Job, span: range) -> list[_core.Floats]:
    return _core.replicates(*job, (span.start, span.stop))


def band(
    curve: Counted,
    specificity: Any,
    simultaneous: bool,
    level: float,
    draws: tuple[int | None, Rng, bool | None],
    progress: bool,
) -> Table:
    curve.require_both_classes()
    grid = np.array(shares.of_band(specificity))
    n_resamples, rng, stratify = draws
    whole_curve = options.flag("simultaneous", simultaneous)
    if not whole_curve:
        options.refuse_unused(
            "A pointwise band", n_resamples=n_resamples, rng=rng, stratify=stratify
        )
    n_resamples = DEFAULT_RESAMPLES if n_resamples is None else n_resamples
    how = Resampling.checked(n_resamples, rng, stratify, level)
    with how.progress(options.flag("progress", progress) and whole_curve) as advance:
        sensitivity, limits, notes = _core.band(curve.counts, grid, whole_curve, how, advance)
    low, high = limits.reshape(-1, 2).T
    name = f"{100 * how.level:g}% band"
    summary = (
        f"Simultaneous {name} from {how.n_resamples:,} resamples, seed {how.seed}."
        if whole_curve
        else f"Pointwise {name}."
    )
    columns = {"specificity": grid, "sensitivity": sensitivity, "low": low, "high": high}
    return Table(columns, (summary, *notes, *curve.notes()))
