"""Asking the core for a statistic, by formula or by the bootstrap."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import nan
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from rocval.errors import InputError, option
from rocval.inputs import options
from rocval.inputs.containers import is_several
from rocval.results import BootstrapEstimate, Estimate
from rocval.statistics.resampling import DEFAULT_RESAMPLES, Resampling

if TYPE_CHECKING:
    from rocval._core.survival import Request
    from rocval.inputs.options import Rng
    from rocval.survival.follow_up import Followed

Formula = Literal["auto", "wald"]
Method = Literal[Formula, "bootstrap", "bootstrap-percentile", "bootstrap-basic", "bootstrap-bca"]
AucEstimator = Literal["ipcw", "chambless-diao", "kaplan-meier", "nearest-neighbour"]
ConcordanceEstimator = Literal["harrell", "uno", "heagerty-zheng"]

# The first of each is the default.
ESTIMATORS = {"auc": get_args(AucEstimator), "concordance": get_args(ConcordanceEstimator)}
_RANK_ESTIMATORS = (*ESTIMATORS["auc"], *ESTIMATORS["concordance"])
_COX_NOTE = (
    "This takes the score as the linear predictor of a Cox model, so its scale matters, and not "
    "only its ranks."
)
_DEFAULT_SPAN = 0.05
_MOST_HORIZONS = 10_000
_BATCH = 8


class How(NamedTuple):
    """How an interval or a test is to be made."""

    method: str
    resampling: Resampling
    progress: bool

    @classmethod
    def checked(
        cls, method: str, level: float, n_resamples: int | None, rng: Rng, progress: bool
    ) -> How:
        options.one_of("method", method, get_args(Method))
        if method in ("auto", "wald"):
            what = option("method", method)
            options.refuse_unused(what, options.OR_BOOTSTRAP, n_resamples=n_resamples, rng=rng)
            rng = 0
        n_resamples = DEFAULT_RESAMPLES if n_resamples is None else n_resamples
        return cls(method, Resampling.checked(n_resamples, rng, None, level), progress)


def span_of(estimator: str, span: float | None) -> float | None:
    if estimator == "nearest-neighbour":
        return options.share("span", _DEFAULT_SPAN if span is None else span)
    if span is not None:
        raise InputError("span applies only to estimator='nearest-neighbour'. Leave it out.")
    return None


def estimates(followed: Followed, requests: Sequence[Request], how: How) -> list[Estimate]:
    level, found = how.resampling.level, list[Estimate]()
    if how.method in ("auto", "wald"):
        fields = followed.cohort.estimates(requests, how.method, level)
        found.extend(Estimate._from_core(own, level) for own in fields)
    else:
        method = how.method.partition("-")[2] or "auto"
        for request in requests:
            with how.resampling.progress(how.progress) as advance:
                drawn = followed.cohort.bootstrap(request, method, how.resampling, advance)
            found.append(BootstrapEstimate._from_replicates(drawn, level, how.resampling.seed))
    return [
        replace(
            one, notes=(*one.notes, *_doubts(followed, name, one), *notes(followed, name, time))
        )
        for (name, _, time, *_), one in zip(requests, found, strict=True)
    ]


def notes(followed: Followed, name: str, horizon: float) -> tuple[str, ...]:
    """What a reader should know of any result about this statistic."""
    is_weighted_at_horizon = name == "ipcw" or name not in _RANK_ESTIMATORS
    return (
        *(() if name == "brier" else followed.control_notes()),
        *(followed.closing_notes(horizon) if is_weighted_at_horizon else ()),
        *((_COX_NOTE,) if name in ("chambless-diao", "heagerty-zheng") else ()),
        *followed.notes(),
    )


def _doubts(followed: Followed, name: str, estimate: Estimate) -> tuple[str, ...]:
    if name == "kaplan-meier" and abs(estimate.value - 0.5) > 0.5 + 1e-12:
        return (
            "This is outside 0 to 1, as this estimator can be when few are followed to the "
            "horizon. The default, estimator='ipcw', cannot.",
        )
    if name not in _RANK_ESTIMATORS or not estimate.value < 0.5:
        return ()
    other = "lower" if followed.scales[0].direction == "higher" else "higher"
    return (
        f"This is below 0.5, so the score may run the other way. If {other} scores mean earlier "
        f"events, use {option('direction', other)}.",
    )


def at_each_horizon(
    followed: Followed, name: str, span: float | None, horizon: Any, how: How
) -> Estimate | list[Estimate]:
    """A horizon that the data cannot serve is an error alone, and NaN among several."""
    if not is_several(horizon):
        return estimates(followed, [(name, 0, followed.horizon(horizon), None, span)], how)[0]
    horizons = list(map(followed.horizon, horizon))
    if not 0 < len(horizons) <= _MOST_HORIZONS:
        raise InputError(f"horizon is one time, or a list of 1 to {_MOST_HORIZONS:,}.")
    found: dict[float, Estimate] = {}
    for time in horizons:
        try:
            followed.cohort.require_both_classes(time)
        except InputError as error:
            why = (str(error), *followed.notes())
            found[time] = Estimate(nan, nan, nan, nan, how.resampling.level, "undefined", why)
    served = [time for time in dict.fromkeys(horizons) if time not in found]
    # In batches, between which Ctrl-C is heard.
    for first in range(0, len(served), _BATCH):
        batch = served[first : first + _BATCH]
        answers = estimates(followed, [(name, 0, time, None, span) for time in batch], how)
        found.update(zip(batch, answers, strict=True))
    return [found[time] for time in horizons]
