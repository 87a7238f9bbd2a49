"""Whether stated risks of the event by a horizon are right."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Unpack

from rocval.errors import InputError, option
from rocval.inputs import options
from rocval.inputs.risks import check_column
from rocval.results import Estimate, Table
from rocval.results.base import number, with_notes
from rocval.results.estimate import _Record
from rocval.risks import bins as binning
from rocval.survival import follow_up, questions
from rocval.survival.questions import How, Method

if TYPE_CHECKING:
    from rocval._core.survival import Bin
    from rocval.inputs.options import Rng
    from rocval.survival.follow_up import Followed, FollowUpOptions

_JOINED = "Tenths were joined where events are few or risks are equal."


def ordered(time: Any, event: Any, risks: Mapping[str, Any], given: FollowUpOptions) -> Followed:
    """As :func:`follow_up.ordered`, for scores that must be risks."""
    for name, usual in {"direction": "higher", "levels": None, "controls": "all"}.items():
        if (value := given.get(name)) is not None and not (usual and value == usual):
            raise InputError(
                f"{option(name, value)} does not apply to risks, which are everyone's chances of "
                "the event, from 0 to 1. Leave it out."
            )
    observed = follow_up.observed(follow_up.gather(time, event, risks, given), given)
    for column in observed.sample.scores:
        check_column(column)
    return observed.ordered()


def brier(
    time: Any = None,
    event: Any = None,
    y_prob: Any = None,
    *,
    horizon: Any,
    method: Method = "auto",
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: Rng = None,
    progress: bool = True,
    **data_options: Unpack[FollowUpOptions],
) -> Estimate:
    """The mean squared error of risks of the event by the horizon, weighted for censoring.

    ``method`` is as for :func:`auc`.

    References
    ----------
    .. [1] Graf, Schmoor, Sauerbrei and Schumacher (1999), Statistics in Medicine 18, 2529-2545.

    Examples
    --------
    >>> round(brier([1, 2, 3, 4], [1, 0, 1, 0], [0.9, 0.5, 0.6, 0.2], horizon=3).value, 4)
    0.0775
    """
    how = How.checked(method, confidence_level, n_resamples, rng, progress)
    followed = ordered(time, event, {"y_prob": y_prob}, data_options)
    request = ("brier", 0, followed.horizon(horizon), None, None)
    return questions.estimates(followed, [request], how)[0]


@dataclass(frozen=True, eq=False, repr=False)
class HorizonCalibration(_Record):
    """Stated risks beside what happened by a horizon."""

    horizon: float
    observed: Estimate
    """The risk by Kaplan and Meier, or with competing events by Aalen and Johansen."""
    expected: float
    """The mean stated risk."""
    observed_expected: Estimate
    brier: Estimate
    null_brier: float
    """The Brier score of giving everyone the observed risk."""
    brier_skill: Estimate
    """1 - ``brier`` / ``null_brier``, also called the index of prediction accuracy."""
    bins: Table
    """As :attr:`rocval.Calibration.bins`: each bin's ``lowest`` and ``highest`` risk, ``n``,
    ``observed`` cases, mean stated ``risk``, ``rate`` and ``ratio``, the last two with limits.
    Also ``n_censored``, ``rate_se``, ``ratio_se`` and ``notes``. There is no count of ``expected``
    cases, since censoring hides some of those that it would be set against."""
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        lines = [
            f"Calibration at the horizon {number(self.horizon)}",
            f"  Observed risk: {self.observed._line()}",
            f"  Expected risk: {number(self.expected)}",
            f"  Observed/expected: {self.observed_expected._line()}",
            f"  Brier score: {self.brier._line()}",
            f"  Scaled Brier score: {self.brier_skill._line()}",
            repr(self.bins),
        ]
        estimates = self.observed, self.observed_expected, self.brier, self.brier_skill
        notes = dict.fromkeys(chain(*(each.notes for each in estimates), self.notes))
        return with_notes("\n".join(lines), tuple(notes))


def calibration(
    time: Any = None,
    event: Any = None,
    y_prob: Any = None,
    *,
    horizon: Any,
    bins: Any = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[FollowUpOptions],
) -> HorizonCalibration:
    """Compares stated risks of the event by the horizon with the observed risk.

    Parameters
    ----------
    bins
        How many groups of about equal size to form; equal risks stay together. Or a rising list of
        the risks at which a new group starts. By default each risk is a group if there are at most
        20. Otherwise the groups are tenths, joined until each can expect five of the events.
        Each group's rate comes from its own follow-up alone.

    Examples
    --------
    >>> time, event = [1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0]
    >>> found = calibration(time, event, [0.6, 0.1, 0.6, 0.6, 0.1, 0.1], horizon=3.5)
    >>> found.bins["rate"].round(3)
    array([0.   , 0.667])
    """
    level, rule = options.share("confidence_level", confidence_level), binning.checked(bins)
    followed = ordered(time, event, {"y_prob": y_prob}, data_options)
    return of_followed(followed, followed.horizon(horizon), rule, level)


def of_followed(
    followed: Followed, horizon: float, bins: int | tuple[float, ...] | None, level: float
) -> HorizonCalibration:
    estimates, (null_brier, expected), found = followed.cohort.calibration(horizon, bins, level)
    loss, scaled, observed, ratio = (Estimate._from_core(fields, level) for fields in estimates)
    return HorizonCalibration(
        horizon=horizon,
        observed=replace(observed, method=f"{followed.risk_estimator()}, {observed.method}"),
        expected=expected,
        observed_expected=ratio,
        brier=replace(loss, method=f"IPCW, {loss.method}"),
        null_brier=null_brier,
        brier_skill=scaled,
        bins=_table(found, bins),
        notes=questions.notes(followed, "brier", horizon),
    )


def _table(found: list[Bin], bins: int | tuple[float, ...] | None) -> Table:
    rows = list(map(_row, found))
    if isinstance(bins, tuple):
        for row, (lowest, highest) in zip(rows, binning.between(bins), strict=True):
            row |= {"lowest": lowest, "highest": highest}
    is_joined = bins is None and len(rows) < 10 and any(it[0] < it[1] for it in found)
    return Table._from_rows(rows, [_JOINED] * is_joined)


def _row(found: Bin) -> dict[str, Any]:
    lowest, highest, people, risk, (rate, ratio) = found
    cases, _, censored, _ = people
    notes = dict.fromkeys([*rate[5], *ratio[5]])
    parts = ("", "_se", "_low", "_high")
    return (
        {"lowest": lowest, "highest": highest, "n": int(sum(people)), "n_censored": int(censored)}
        | {"observed": int(cases), "risk": risk}
        | {f"rate{part}": value for part, value in zip(parts, rate, strict=False)}
        | {f"ratio{part}": value for part, value in zip(parts, ratio, strict=False)}
        | {"notes": " ".join(notes)}
    )
