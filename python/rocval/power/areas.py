"""The power of a test of one area, or of the difference between two."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

import numpy as np

from rocval import _core
from rocval.errors import InputError, option, quoted
from rocval.inputs import gate, hypotheses, options
from rocval.power import assumptions
from rocval.power.assumptions import Assumed
from rocval.power.plan import Plan, left_out
from rocval.results.base import number
from rocval.statistics.counted import count_paired

if TYPE_CHECKING:
    from rocval.curve import Curve
    from rocval.inputs.hypotheses import Margin
    from rocval.inputs.ranges import Part, Range, Standardize
    from rocval.statistics.comparison import Alternative

Method = Literal["auto", "wald", "obuchowski", "obuchowski-mcclish"]
OneOrPair = float | tuple[float, float] | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AreaPlan(Plan):
    """A :class:`Plan` for a test of areas. For independent curves, the sizes are each group's."""

    design: Literal["one curve", "paired", "independent"]
    statistic: str
    values: tuple[float, float]
    """The first curve's statistic, and the second's or the null value."""
    aucs: tuple[float, ...]
    """The whole area under each conjectured curve. Empty for a pilot."""
    margin: tuple[float, ...]
    """Empty, one size, or the two bounds of equivalence."""

    def _sizes(self) -> str:
        return super()._sizes() + (" in each group" if self.design == "independent" else "")

    def _target(self) -> str:
        first, second = map(number, self.values)
        target = f"{self.statistic} = {first} against {second}"
        if not self.margin:
            return target
        kind = "equivalence" if self.alternative == "two-sided" else "non-inferiority"
        return f"{target}, {kind} with a margin of {' to '.join(map(number, self.margin))}"


class _Question(NamedTuple):
    """The keywords that every design has, as the user gave them."""

    n_cases: Any
    power: Any
    difference: Any
    part: Part
    alpha: Any
    alternative: Any
    method: Any
    margin: Any = None
    null: Any = None


def auc(
    auc: float | None = None,
    *,
    n_cases: int | None = None,
    power: float | None = None,
    ratio: float | None = None,
    null: float | None = None,
    sd: float | None = None,
    specificity: Range = None,
    sensitivity: Range = None,
    standardize: Standardize = None,
    pilot: Curve | None = None,
    difference: float | None = None,
    method: Method = "auto",
    alternative: Alternative = "two-sided",
    alpha: float = 0.05,
) -> AreaPlan:
    """Plans a test of one AUC. Leave out ``auc``, ``n_cases`` or ``power`` to solve for it.

    Parameters
    ----------
    ratio
        The number of controls for each case: 1, or the pilot's, unless given.
    null
        The value to beat, in the statistic's units. Chance unless given.
    sd
        The conjectured curve is binormal, and this is the cases' standard deviation over the
        controls'. It is 1 unless given.
    specificity, sensitivity, standardize
        For a partial area, as in :meth:`rocval.Curve.partial_auc`. ``auc`` is still the whole area.
    pilot, difference
        A curve whose variance takes the place of the conjecture. The plan is for the pilot's own
        difference unless one is given; with both ``n_cases`` and ``power`` it is solved for.
    method
        ``"auto"`` is the power of rocval's default test, which is simulated unless the study is
        large. ``"wald"`` is the normal approximation alone. ``"obuchowski"`` [1]_ and
        ``"obuchowski-mcclish"`` [2]_ are the published formulas, as pROC has them.

    References
    ----------
    .. [1] Obuchowski (1994), Investigative Radiology 29, 238-243.
    .. [2] Obuchowski and McClish (1997), Statistics in Medicine 16, 1529-1542.

    Examples
    --------
    >>> auc(0.73, power=0.95, method="obuchowski").n_cases
    37
    """
    part = assumptions.part(specificity, sensitivity, standardize)
    asked = _Question(n_cases, power, difference, part, alpha, alternative, method, null=null)
    if pilot is None:
        solved = left_out(auc=auc, n_cases=n_cases, power=power)
        assumed = assumptions.conjectured({"auc": auc}, sd, None, ratio)
        return _plan("one curve", assumed, asked, solved)
    assumptions.refuse_beside_pilot(auc=auc, sd=sd)
    return _from_pilot("one curve", assumptions.counted(pilot, 1), ratio, asked)


def paired(
    auc_a: float | None = None,
    auc_b: float | None = None,
    *,
    correlation: OneOrPair = None,
    n_cases: int | None = None,
    power: float | None = None,
    ratio: float | None = None,
    sd: OneOrPair = None,
    specificity: Range = None,
    sensitivity: Range = None,
    standardize: Standardize = None,
    pilot: tuple[Any, Any, Any] | None = None,
    difference: float | None = None,
    method: Method = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    alpha: float = 0.05,
    **data_options: Unpack[gate.DataOptions],
) -> AreaPlan:
    """Plans :func:`rocval.compare_paired`. Leave out ``auc_a``, ``n_cases`` or ``power``.

    The other options are those of :func:`auc`.

    Parameters
    ----------
    correlation
        Between the two scores within a class, or a pair: among cases, then among controls.
    margin
        For equivalence or non-inferiority, as in the test. ``alpha`` is then one-sided.
    sd
        One for both curves, or a pair.
    pilot
        ``(y_true, score_a, score_b)``, with the usual options for data.

    Examples
    --------
    >>> paired(0.85, 0.8, correlation=0.6, power=0.8, ratio=2, method="wald").n_cases
    179
    """
    part = assumptions.part(specificity, sensitivity, standardize)
    asked = _Question(n_cases, power, difference, part, alpha, alternative, method, margin)
    if pilot is None:
        if data_options:
            raise InputError(f"{option(next(iter(data_options)))} has no use without a pilot.")
        if correlation is None:
            raise InputError(
                "The power depends much on how the two scores correlate within a class. Give "
                f"{option('correlation')}, or a pilot."
            )
        return _of_two("paired", (auc_a, auc_b), sd, correlation, ratio, asked)
    assumptions.refuse_beside_pilot(auc_a=auc_a, auc_b=auc_b, sd=sd, correlation=correlation)
    if not isinstance(pilot, list | tuple) or len(pilot) != 3:
        raise InputError(f"pilot is {quoted(pilot)}. Give (y_true, score_a, score_b).")
    sample = gate.gather(pilot[0], {"score_a": pilot[1], "score_b": pilot[2]}, data_options)
    return _from_pilot("paired", count_paired(sample), ratio, asked)


def independent(
    auc_a: float | None = None,
    auc_b: float | None = None,
    *,
    n_cases: int | None = None,
    power: float | None = None,
    ratio: float | None = None,
    sd: OneOrPair = None,
    specificity: Range = None,
    sensitivity: Range = None,
    standardize: Standardize = None,
    pilot: tuple[Curve, Curve] | None = None,
    difference: float | None = None,
    method: Method = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    alpha: float = 0.05,
) -> AreaPlan:
    """Plans :func:`rocval.compare_independent`, with ``n_cases`` in each of two equal groups.

    The options are those of :func:`paired`, but that a pilot is a pair of curves.

    Examples
    --------
    >>> round(independent(0.85, 0.75, n_cases=100, method="wald").power, 2)
    0.64
    """
    part = assumptions.part(specificity, sensitivity, standardize)
    asked = _Question(n_cases, power, difference, part, alpha, alternative, method, margin)
    if pilot is None:
        return _of_two("independent", (auc_a, auc_b), sd, None, ratio, asked)
    assumptions.refuse_beside_pilot(auc_a=auc_a, auc_b=auc_b, sd=sd)
    return _from_pilot("independent", assumptions.counted(pilot, 2), ratio, asked)


def binormal_covariance(
    auc_a: float,
    auc_b: float,
    *,
    n_cases: int,
    ratio: float = 1.0,
    correlation: OneOrPair = 0.0,
    sd: OneOrPair = None,
    specificity: Range = None,
    sensitivity: Range = None,
    standardize: Standardize = None,
) -> _core.Floats:
    """Obuchowski and McClish's covariance matrix of the areas under two fitted binormal curves.

    Examples
    --------
    >>> binormal_covariance(0.85, 0.8, n_cases=50, correlation=0.6)[0].round(4)
    array([0.002 , 0.0009])
    """
    curves, linked = assumptions.conjecture({"auc_a": auc_a, "auc_b": auc_b}, sd, correlation)
    part = assumptions.part(specificity, sensitivity, standardize)
    cases = options.whole_number("n_cases", n_cases, 2, assumptions.MOST_CASES)
    if not options.within(ratio, 1e-5, 1e5):
        raise InputError(f"{option('ratio', ratio)} is not a number of controls for each case.")
    by_class = np.array(_core.power.fitted_covariance(curves, linked or (0, 0), part))
    first, second, between = by_class @ [1 / (float(ratio) * cases), 1 / cases]
    return np.array([[first, between], [between, second]])


def _of_two(
    design: Any, aucs: tuple[Any, Any], sd: Any, correlation: Any, ratio: Any, asked: _Question
) -> AreaPlan:
    if aucs[1] is None:
        raise InputError(f"Give {option('auc_b')}, the AUC that the first is compared with.")
    solved = left_out(auc_a=aucs[0], n_cases=asked.n_cases, power=asked.power)
    named = {"auc_a": aucs[0], "auc_b": aucs[1]}
    return _plan(design, assumptions.conjectured(named, sd, correlation, ratio), asked, solved)


def _from_pilot(design: Any, curves: Any, ratio: Any, asked: _Question) -> AreaPlan:
    sizes = {"n_cases": asked.n_cases, "power": asked.power}
    is_sought = None not in sizes.values()
    solved = left_out(**sizes, difference=asked.difference) if is_sought else left_out(**sizes)
    assumed = assumptions.of_pilot(curves, design == "paired", ratio)
    if not is_sought and asked.difference is None:
        caution = (
            "The difference is the pilot's own, which is uncertain. It is safer to state "
            "the smallest difference that matters."
        )
        assumed = assumed._replace(notes=(*assumed.notes, caution))
    return _plan(design, assumed, asked, solved)


def _plan(design: Any, assumed: Assumed, asked: _Question, solved: str) -> AreaPlan:
    if asked.difference is not None and not assumed.is_pilot:
        raise InputError(f"{option('difference')} is for a pilot. Without one, give the AUCs.")
    hypothesis = hypotheses.checked(asked.alternative, asked.margin)
    alpha, method = options.share("alpha", asked.alpha), options.text("method", asked.method)
    null, difference = (
        None if value is None else assumptions.number(name, value)
        for name, value in (("null", asked.null), ("difference", asked.difference))
    )
    if asked.power is not None and not options.within(asked.power, 0, 1):
        raise InputError(f"{option('power', asked.power)} is not a share, such as 0.8 for 80%.")
    power, (controls, cases), (first, second), aucs, exact, studies, name = _core.power.plan(
        assumed.source,
        asked.part,
        (hypothesis, alpha, null, difference, assumed.ratio, method),
        (assumptions.cases(asked.n_cases), asked.power),
    )
    notes = list(assumed.notes)
    if studies:
        error = sqrt(power * (1 - power) / studies)
        notes.append(f"From {studies:,} simulated studies; Monte Carlo error {error:.1g}.")
    return AreaPlan(
        solved=solved,
        power=power,
        n_cases=int(cases),
        n_controls=int(controls),
        difference=first - second,
        alpha=alpha,
        alternative=hypothesis.alternative,
        method=name,
        exact_cases=exact,
        notes=tuple(notes),
        design=design,
        statistic=assumptions.describe(asked.part),
        values=(first, second),
        aucs=tuple(aucs),
        margin=tuple(hypothesis.margin),
    )
