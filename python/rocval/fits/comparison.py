"""Tests between two fitted curves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from rocval import _core
from rocval.errors import InputError, quoted
from rocval.fits.fit import Fit
from rocval.inputs import gate, hypotheses, options
from rocval.inputs.column import Column
from rocval.results import Estimate, Table, TestResult
from rocval.statistics.comparison import Question, orientation
from rocval.statistics.counted import Counted, count_paired, notes_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FittedComparison(TestResult):
    """A :class:`TestResult` that also holds what was fitted."""

    first: Estimate
    second: Estimate
    """The statistic on each curve."""
    correlation: float
    """Between those two estimates."""
    parameters: Table
    """``name``, ``score`` ("first", "second" or None for both) and ``value``. The bivariate model
    adds ``r_controls``, ``r_cases``, ``log_likelihood`` and a row for each ``threshold``."""

    def __repr__(self) -> str:
        test, _, rest = super().__repr__().partition("\n")
        return f"{test}\n  First: {self.first._line()}\n  Second: {self.second._line()}\n{rest}"


def independent(fits: Sequence[Fit], question: Question) -> FittedComparison:
    _require_likelihood(fit.model for fit in fits)
    first, second = (fit._parametric("comparison") for fit in fits)
    found = _core.fits.compare_independent(first, second, _asked(question))
    curves = [fit._counted for fit in fits]
    notes = notes_of(curves, False)
    return _result(found, curves, question, notes)


def paired(
    sample: gate.Sample, model: str, partly_paired: bool, question: Question
) -> FittedComparison:
    _require_likelihood([options.text("model", model)])
    asked = _asked(question)
    curves, rated, notes = _partly(sample) if partly_paired else (count_paired(sample), None, ())
    curves[0].require_both_classes()
    found = _core.fits.compare_paired([curve.counts for curve in curves], rated, model, asked)
    return _result(found, curves, question, (*notes, *curves[0].notes()))


def _require_likelihood(models: Iterable[str]) -> None:
    if "kernel" in models:
        raise InputError(
            "Kernel fits are not compared, since their smoothing alone can make them differ. "
            "Compare the empirical curves, or fit a model such as 'binormal'."
        )


def _partly(sample: gate.Sample) -> tuple[list[Counted], list[NDArray[np.bool_]], tuple[str, ...]]:
    """Counts the rows that have either score. The core is told which gaps were only filled in."""
    gaps = [score.missing() for score in sample.scores]
    has = [np.ones(len(sample.outcome), dtype=bool) if gap is None else ~gap for gap in gaps]
    neither, scores, marks = ~(has[0] | has[1]), [], {}
    for which, score, is_rated in zip(("first", "second"), sample.scores, has, strict=True):
        if not is_rated.any():
            raise InputError(f"{score.name} has no values, so there is no curve to compare.")
        filled = np.where(is_rated, score.values, score.values[is_rated.argmax()])
        scores.append(replace(score, values=filled, absent=neither if neither.any() else None))
        marks[which] = Column(score.name, is_rated)

    def count(rows: list[_core.Rows], kept: gate.Sample) -> tuple[list[_core.Counts], gate.Sample]:
        return _core.count_paired(rows), kept

    (counts, kept), passed = gate.run_with_extra(count, sample._replace(scores=scores, extra=marks))
    curves = [Counted(*pair, passed.n_dropped) for pair in zip(counts, passed.scales, strict=True)]
    rated, people = [column.values for column in kept.extra.values()], kept.people()
    both, first, second = (
        np.sum(rows if people is None else people[rows])
        for rows in (rated[0] & rated[1], ~rated[1], ~rated[0])
    )
    note = (
        f"Partly paired: {both:,.0f} with both scores, {first:,.0f} with only the first and "
        f"{second:,.0f} with only the second. Which is missing must not depend on the scores."
    )
    return curves, rated, (note,)


def _asked(question: Question) -> _core.fits.Asked:
    unused = ("threshold", "prevalence", "n_resamples", "rng", "stratify")
    options.refuse_unused("A comparison of fits", **{it: getattr(question, it) for it in unused})
    statistic = options.text("statistic", question.statistic)
    if question.part is None and statistic not in ("auc", "parameters"):
        raise InputError(
            f"Fitted curves are not compared by {quoted(statistic)} alone. Choose 'auc', "
            "'partial_auc', 'parameters', 'sensitivity' at a specificity, or the reverse."
        )
    return (
        question.part,
        statistic == "parameters",
        options.text("method", question.method),
        hypotheses.checked(question.alternative, question.margin),
        options.share("confidence_level", question.confidence_level),
    )


def _result(
    found: _core.fits.Compared,
    curves: Sequence[Counted],
    question: Question,
    notes: tuple[str, ...],
) -> FittedComparison:
    (statistic, pvalue, df, estimate, method, own_notes), each, correlation, params, joint = found
    level, scores = float(question.confidence_level), ("first", "second")
    rows: list[tuple[str, str | None, float]] = [
        (name, score, value)
        for score, named in zip(scores, params, strict=True)
        for name, value in named
    ]
    if joint is not None:
        (controls, cases), thresholds, height = joint
        rows += [
            ("r_controls", None, controls),
            ("r_cases", None, cases),
            ("log_likelihood", None, height),
        ]
        rows += [
            ("threshold", score, at)
            for score, each in zip(scores, thresholds, strict=True)
            for at in each
        ]
    hypothesis = hypotheses.checked(question.alternative, question.margin)
    return FittedComparison(
        statistic,
        pvalue,
        df,
        Estimate._from_core(estimate, level),
        method,
        (*own_notes, *notes, *orientation(curves, hypothesis)),
        first=Estimate._from_core(each[0], level),
        second=Estimate._from_core(each[1], level),
        correlation=correlation,
        parameters=Table._from_rows(
            [dict(zip(("name", "score", "value"), row, strict=True)) for row in rows]
        ),
    )
