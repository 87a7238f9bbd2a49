"""The width of an interval, or the size that makes it narrow enough."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from rocval import _core
from rocval.errors import InputError, option, plural
from rocval.inputs import options, ranges
from rocval.power import assumptions
from rocval.power.assumptions import Assumed
from rocval.power.plan import left_out
from rocval.results.base import number, with_notes
from rocval.results.estimate import _Record

if TYPE_CHECKING:
    from rocval._core.power import Measured
    from rocval.curve import Curve

Statistic = Literal["auc", "partial_auc", "sensitivity", "specificity"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Precision(_Record):
    """A study's size, and the mean width of the interval that it will give."""

    solved: str
    """The argument that was left out."""
    width: float
    """From the low limit to the high one."""
    n_cases: int
    n_controls: int
    statistic: str
    value: float
    confidence_level: float
    method: str
    exact_cases: float | None
    """The number of cases that a formula solved for, before it was rounded up."""
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        sizes = f"{plural(self.n_cases, 'case')} and {plural(self.n_controls, 'control')}"
        interval = f"a {100 * self.confidence_level:.10g}% interval {number(self.width)} wide"
        subject = f"{self.statistic} = {number(self.value)}"
        return with_notes(f"{sizes}: {interval} for {subject} ({self.method})", self.notes)


def precision(
    statistic: Statistic = "auc",
    value: float | None = None,
    *,
    width: float | None = None,
    n_cases: int | None = None,
    ratio: float | None = None,
    sd: float | None = None,
    specificity: ranges.Range = None,
    sensitivity: ranges.Range = None,
    standardize: ranges.Standardize = None,
    pilot: Curve | None = None,
    threshold: Any = None,
    method: Literal["auto", "wald"] = "auto",
    confidence_level: float = 0.95,
) -> Precision:
    """The mean ``width`` of an interval, or the ``n_cases`` for it: whichever is left out.

    The other options are those of :func:`auc`.

    Parameters
    ----------
    value
        The conjectured sensitivity, specificity or AUC. For ``"partial_auc"`` it is the whole AUC.
    width
        From the low limit to the high one, so 0.1 for plus or minus 0.05.
    pilot, threshold
        A curve in place of ``value``, and for a sensitivity or specificity its cut-off.
    method
        ``"auto"`` is for rocval's default interval. ``"wald"`` is the normal approximation, which
        for a share is Buderer's formula [1]_.

    References
    ----------
    .. [1] Buderer (1996), Academic Emergency Medicine 3, 895-900.

    Examples
    --------
    >>> precision("sensitivity", 0.9, width=0.1, ratio=4, method="wald").n_cases
    139
    """
    options.one_of("statistic", statistic, ("auc", "partial_auc", "sensitivity", "specificity"))
    solved, is_share = left_out(width=width, n_cases=n_cases), not statistic.endswith("auc")
    part = assumptions.part(specificity, sensitivity, standardize)
    if (statistic == "partial_auc") == (specificity is None and sensitivity is None):
        raise InputError(
            f"A range of {option('specificity')} or {option('sensitivity')} goes with the "
            "statistic 'partial_auc', and with no other."
        )
    if (threshold is not None) != (is_share and pilot is not None):
        raise InputError(
            f"{option('threshold')} goes with a pilot's sensitivity or specificity, and with "
            "no other."
        )
    if is_share and sd is not None:
        raise InputError(f"A {statistic} does not depend on {option('sd')}. Leave it out.")
    if width is not None and not options.within(width, 0, 1e6):
        raise InputError(f"{option('width', width)} is not a positive width, such as 0.1.")
    assumed = _assumed(value, sd, pilot, ratio)
    measured: Measured = assumed.source, part
    if is_share:
        measured = _share(statistic, value, pilot, threshold)
    level = options.share("confidence_level", confidence_level)
    found, (controls, cases), own, exact, studies, name = _core.power.precision(
        measured,
        (assumptions.cases(n_cases), width),
        assumed.ratio,
        options.text("method", method),
        level,
    )
    simulated = (f"From {studies:,} simulated studies.",) if studies else ()
    return Precision(
        solved=solved,
        width=found,
        n_cases=int(cases),
        n_controls=int(controls),
        statistic=statistic if is_share else assumptions.describe(part),
        value=own,
        confidence_level=level,
        method=name,
        exact_cases=exact,
        notes=(*assumed.notes, *simulated),
    )


def _assumed(value: Any, sd: Any, pilot: Any, ratio: Any) -> Assumed:
    if pilot is not None:
        assumptions.refuse_beside_pilot(value=value, sd=sd)
        return assumptions.of_pilot(assumptions.counted(pilot, 1), False, ratio)
    if not options.within(value, 0, 1):
        raise InputError(
            f"Give the conjectured {option('value')} as a share between 0 and 1, or a pilot."
        )
    return assumptions.conjectured({"value": value}, sd, None, ratio)


def _share(statistic: str, value: Any, pilot: Curve | None, threshold: Any) -> Measured:
    of_cases = statistic == "sensitivity"
    if pilot is None:
        return of_cases, float(value), 1.0
    found = getattr(pilot.at(threshold), statistic)()
    if not found.se > 0:
        raise InputError(
            f"The pilot's {statistic} is {number(found.value)} and shows nothing of how it varies. "
            "Plan from a conjectured value."
        )
    people = pilot.n_cases if of_cases else pilot.n_controls
    return of_cases, found.value, max(1.0, found.se**2 * people / found.value / (1 - found.value))
