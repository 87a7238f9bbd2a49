"""From the arguments of a call to rows in order of time."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from math import inf
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

import numpy as np

from rocval import _core
from rocval.errors import InputError, option, plural, quoted
from rocval.inputs import dates, gate, groups, options, weights
from rocval.inputs.containers import for_core, is_number
from rocval.inputs.gate import DataOptions, Sample
from rocval.inputs.scale import Scale
from rocval.statistics.counted import Counted, dropped_notes
from rocval.survival import events

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval.inputs.column import Column, Kind

Controls = Literal["all", "event-free"]


class FollowUpOptions(DataOptions, total=False):
    """The keywords of every function of time at risk, beside those of all that take data."""

    start: Any
    """With ``end``, in place of ``time``. Dates give a time in days; numbers keep their unit."""
    end: Any
    """When the event happened, or follow-up ended without it."""
    date_order: dates.DateOrder | None
    """"day-first" or "month-first", for columns in which 01/02/2024 could be either."""
    cause: object
    """The event of interest, where ``event`` has several kinds. The others compete with it."""
    censored: object
    """With ``cause``: the value of ``event`` that marks censoring, unless that is 0."""
    controls: Controls
    """"all" (the default) counts those who had a competing event as controls; "event-free" leaves
    them out."""
    censoring_strata: Any
    """Groups, such as sites or years of entry, each of which gets its own censoring curve."""


_OWN = FollowUpOptions.__optional_keys__ - DataOptions.__optional_keys__
_FROM_FILES: dict[str, Kind] = {
    "time": "number",
    "start": "either",
    "end": "either",
    "censoring_strata": "label",
}


class Observed(NamedTuple):
    """Checked rows, in the user's order. The sample's ``extra`` has ``time`` and ``fate``."""

    sample: Sample
    controls: Controls | None
    """None without competing events."""
    in_days: bool
    """Whether the times are known to be days, as those from dates and durations are."""
    cautions: tuple[str, ...] = ()

    def take(self, keep: NDArray[np.bool_]) -> Observed:
        return self._replace(sample=self.sample.take(keep))

    def ordered(self) -> Followed:
        extra = self.sample.extra
        time, fate, strata = extra["time"], extra["fate"].values, extra.get("censoring_strata")
        if not len(time):
            reasons = ["There are no rows to analyse.", *dropped_notes(self.sample.n_dropped)]
            raise InputError(" ".join(reasons))
        rows, passed = gate.as_rows(self.sample, fate == events.CASE)
        cohort = _core.survival.Cohort.order(
            rows,
            weights.as_floats(time),
            fate,
            None if strata is None else _strata(strata),
            self.controls != "event-free",
        )
        clock = Scale("higher", time.values.dtype)
        cautions = self.cautions
        if self.controls is not None:
            cautions += events.competing_notes(self.sample.outcome, fate, self.sample.people())
        return Followed(
            cohort, passed.scales, clock, passed.n_dropped, self.controls, self.in_days, cautions
        )


class Followed(NamedTuple):
    """The core's cohort, with the units that it was given in."""

    cohort: _core.survival.Cohort
    scales: list[Scale]
    clock: Scale
    n_dropped: int
    controls: Controls | None
    in_days: bool
    cautions: tuple[str, ...]

    def horizon(self, horizon: object) -> float:
        """A user's horizon as the core takes it."""
        if isinstance(horizon, timedelta | np.timedelta64) and self.in_days:
            # Months and years have no fixed length, and stay as they are to be refused.
            with suppress(TypeError):
                horizon = np.timedelta64(horizon) / np.timedelta64(1, "D")
        if isinstance(horizon, bool | np.timedelta64) or not options.between(horizon, 0, 1e300):
            unit = "days" if self.in_days else "the unit of the times"
            raise InputError(
                f"{option('horizon', horizon)} is not a time. Give a finite number of zero or "
                f"more, in {unit}."
            )
        return float(self.clock.threshold(horizon))

    def limit(self, horizon: object) -> float:
        """The same where there need not be one."""
        return inf if horizon is None else self.horizon(horizon)

    def counted(self, score: int, horizon: float) -> Counted:
        return Counted(self.cohort.curve(score, horizon), self.scales[score], self.n_dropped)

    def notes(self) -> tuple[str, ...]:
        return (*dropped_notes(self.n_dropped), *self.cautions)

    def closing_notes(self, horizon: float) -> tuple[str, ...]:
        """Where nobody is followed further there is no other reading, and so no note."""
        if not (horizon < self.cohort.last_time and self.cohort.closes_at(horizon)):
            return ()
        return (
            "Those censored exactly at the horizon count as event-free, since in the cohort or in "
            "a censoring stratum they outnumber those followed further.",
        )

    def risk_estimator(self) -> str:
        return "Kaplan-Meier" if self.controls is None else "Aalen-Johansen"

    def control_notes(self) -> tuple[str, ...]:
        if self.controls is None:
            return ()
        if self.controls == "all":
            return ("Controls are all who did not have the event: competing events count too.",)
        return ("Controls are the event-free: those who had a competing event are left out.",)


def ordered(time: Any, event: Any, scores: Mapping[str, Any], given: FollowUpOptions) -> Followed:
    return observed(gather(time, event, scores, given), given).ordered()


def gather(
    time: Any,
    event: Any,
    scores: Mapping[str, Any],
    given: FollowUpOptions,
    extra: Mapping[str, tuple[Any, Kind]] | None = None,
) -> Sample:
    """Finds the columns, and any ``extra`` ones, as :func:`rocval.inputs.gate.gather` does."""
    for name, value in {"event": event, **scores}.items():
        if value is None:
            raise InputError(f"{name} is not given. Give its column.")
    named = {"time": time, **given}
    own = {n: (named[n], kind) for n, kind in _FROM_FILES.items() if named.get(n) is not None}
    if own.keys() - {"censoring_strata"} not in ({"time"}, {"start", "end"}):
        raise InputError(
            f"Give either {option('time')}, or both {option('start')} and {option('end')}."
        )
    options.one_of("controls", given.get("controls", "all"), ("all", "event-free"))
    if (order := given.get("date_order")) is not None:
        options.one_of("date_order", order, dates.DATE_ORDERS)
        if "time" in own:
            raise InputError(
                f"{option('date_order', order)} goes with {option('start')} and {option('end')}."
            )
    shared = cast(DataOptions, {name: value for name, value in given.items() if name not in _OWN})
    return gate.gather(event, scores, shared, {**own, **(extra or {})}, outcome_argument="event")


def observed(sample: Sample, given: FollowUpOptions) -> Observed:
    """Checks the rows that :func:`gather` found, and reads their times and events."""
    cautions = _open_ends(sample, given)
    sample = gate.cleaned(sample)
    extra = dict(sample.extra)
    if "time" in extra:
        days = dates.as_days(extra["time"])
        time, in_days = extra["time"] if days is None else days, days is not None
    else:
        time, in_days = dates.follow_up(extra["start"], extra["end"], given.get("date_order"))
    fate = np.zeros(0, dtype=np.uint8)
    if len(time):
        fate = _fates(sample.outcome, given)
    extra |= {"time": _checked(time), "fate": replace(sample.outcome, values=fate, categories=None)}
    competes = given.get("cause") is not None and bool((fate == events.COMPETING).any())
    controls = given.get("controls", "all") if competes else None
    return Observed(sample._replace(extra=extra), controls, in_days, cautions)


def _fates(event: Column, given: FollowUpOptions) -> NDArray[np.uint8]:
    return events.fates(event, given.get("cause"), given.get("censored"), given.get("pos_label"))


def _open_ends(sample: Sample, given: FollowUpOptions) -> tuple[str, ...]:
    """Registries leave the end blank for those still followed, and they must not be left out."""
    end = sample.extra.get("end")
    if end is None or (blank := end.missing()) is None:
        return ()
    unknown = sample.outcome.missing()
    known = np.arange(len(end)) if unknown is None else np.flatnonzero(~unknown)
    if not len(known):
        return ()
    rows = np.zeros(len(end), dtype=np.bool_)
    rows[known] = blank[known] & (_fates(sample.outcome.take(known), given) == events.CENSORED)
    if not rows.any():
        return ()
    remedy = (
        "Fill in the date on which their follow-up closed: leaving them out overstates the risk."
    )
    if given.get("nan_policy") == "omit":
        return (f"Censored rows with no end were left out. {remedy}",)
    raise InputError(
        f"{end.name} is missing in {plural(end.n_rows(rows), 'censored row')}, the first at "
        f"{end.place(end.first(rows))}. {remedy}"
    )


def _checked(time: Column) -> Column:
    if time.categories is not None:
        for label in time.categories:
            if not is_number(label):
                raise InputError(
                    f"{time.name} holds {quoted(label)}, not a length of time. Give numbers, or "
                    f"dates as {option('start')} and {option('end')}."
                )
        time = replace(time, values=weights.as_floats(time), categories=None)
    if len(time) and not 0 <= time.values.min() <= time.values.max() < inf:
        weights.checked(time, whole=False)
    return time


def _strata(column: Column) -> NDArray[Any]:
    """Spellings that are one group are one stratum."""
    return for_core(column.values) if column.categories is None else groups.crossed([column]).codes
