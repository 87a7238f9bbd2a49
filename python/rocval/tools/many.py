"""Several scores on the same people, or one score in several groups."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Unpack

import numpy as np

from rocval import _core
from rocval.curve import Curve
from rocval.errors import InputError, plural
from rocval.inputs import gate, hypotheses, matrix, options, ranges
from rocval.inputs.ranges import Rates, Standardize
from rocval.results import Table
from rocval.results.base import number, with_notes
from rocval.results.estimate import _Record
from rocval.statistics.area import direction_notes
from rocval.statistics.comparison import Alternative
from rocval.statistics.counted import Counted, count_paired, notes_of
from rocval.statistics.naming import check_statistics, one_each
from rocval.statistics.progress import Progress
from rocval.tools import parts

Correction = Literal["holm", "bonferroni", "benjamini-hochberg", "none"]


@dataclass(frozen=True, eq=False, repr=False)
class ManyComparison(_Record):
    """An omnibus test that a statistic is the same for all, and a test of every pair."""

    statistic: float
    """A chi-square. With a margin, the test is that of the weakest pair."""
    pvalue: float
    df: float | None
    """By the default method it may be a fraction. None with a margin."""
    method: str
    correction: Correction
    confidence_level: float
    estimates: Table
    """``name``, ``value``, ``se``, ``low``, ``high`` and ``notes``, with default intervals."""
    pairs: Table
    """``first``, ``second``, their ``difference`` with ``se``, ``low`` and ``high``, then
    ``statistic``, ``pvalue``, ``adjusted_pvalue`` and ``notes``. The limits are not adjusted."""
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        name = "statistic" if self.method.endswith("of every pair") else "chi-square"
        df = "" if self.df is None else f", df {number(self.df)}"
        test = f"{name} {number(self.statistic)}{df}, p {number(self.pvalue)}"
        head = with_notes(f"{self.method}: {test}", self.notes)
        return (
            f"{head}\n\n{self.estimates!r}\n\nPairs (correction: {self.correction})\n{self.pairs!r}"
        )


def compare_many(
    y_true: Any,
    y_score: Any = None,
    statistic: str = "auc",
    *,
    threshold: Any = None,
    specificity: Rates = None,
    sensitivity: Rates = None,
    standardize: Standardize = None,
    prevalence: float | None = None,
    method: Literal["auto", "delong", "wald"] = "auto",
    correction: Correction = "holm",
    alternative: Alternative = "two-sided",
    margin: hypotheses.Margin = None,
    confidence_level: float = 0.95,
    progress: bool = True,
    **data_options: Unpack[gate.DataOptions],
) -> ManyComparison:
    """Do several scores differ on the same people, or several curves of different people?

    Parameters
    ----------
    y_true
        The outcome. Or, with no ``y_score``, a list or a dict of curves of different people,
        which the statistic may follow directly.
    y_score
        A matrix, frame, dict or list with a column for each score, or with ``data=`` their names.
        A row that lacks one score is left out of all.
    statistic
        ``"auc"``, an indicator such as ``"ppv"`` at ``threshold``, or an average over cut-offs.
    threshold
        One cut-off for all, or a list with one for each.
    specificity, sensitivity, standardize
        A range for ``"partial_auc"``, as in :meth:`Curve.partial_auc`. Or one value, at which the
        other rate is read: ``statistic="sensitivity", specificity=0.9``.
    method
        ``"auto"`` tests each pair as :func:`compare_paired` does, and pools their squared
        deviates [1]_, so that it keeps its level in small samples. ``"delong"`` is the customary
        chi-square for AUCs [2]_, and ``"wald"`` its counterpart for an indicator.
    correction
        How ``adjusted_pvalue`` allows for the number of pairs. Holm's and Bonferroni's hold the
        chance of any false finding, and Benjamini and Hochberg's their expected share.
    margin, alternative
        Each pair is tested for equivalence, or its first for non-inferiority, as in
        :func:`compare_paired`. The overall test is then that this holds for every pair.

    References
    ----------
    .. [1] Box (1954), Annals of Mathematical Statistics 25, 290-302.
    .. [2] DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.

    Examples
    --------
    >>> sites = {
    ...     "north": Curve.from_counts([10, 40], [80, 20]),
    ...     "south": Curve.from_counts([12, 38], [75, 25]),
    ...     "west": Curve.from_counts([25, 25], [55, 45]),
    ... }
    >>> found = compare_many(sites)
    >>> found.pvalue < 0.001, (found.pairs["adjusted_pvalue"] < 0.05).tolist()
    (True, [False, True, True])
    """
    if isinstance(y_score, str) and _holds_curves(y_true):
        if statistic != "auc":
            raise InputError("Curves need no y_score. Give them and one statistic.")
        y_score, statistic = None, y_score
    part = ranges.for_statistic(statistic, specificity, sensitivity, standardize)
    check_statistics([statistic], threshold, prevalence, part)
    level = options.share("confidence_level", confidence_level)
    rate = options.optional_share("prevalence", prevalence)
    chosen = options.text("method", method), options.text("correction", correction)
    hypothesis, paired = hypotheses.checked(alternative, margin), y_score is not None
    named = _of_rows(y_true, y_score, data_options) if paired else _of_curves(y_true, data_options)
    curves, names = list(named.values()), parts.objects(list(named))
    wanted = [
        (statistic, part if threshold is None else curve.cut(own), rate)
        for curve, own in zip(curves, one_each(threshold, len(curves)), strict=True)
    ]
    subject = [curve.counts for curve in curves], wanted, paired
    with Progress(len(curves) * (len(curves) - 1) // 2, "pairs", progress) as advance:
        omnibus, each, pairs = _core.tools.many(subject, *chosen, hypothesis, level, advance)
    first, second = np.triu_indices(len(curves), 1)
    tests = parts.columns(pairs, "difference", "statistic", "pvalue", "adjusted_pvalue")
    reversals = [
        f"{name}: {note}" for name, curve in named.items() for note in direction_notes(curve)
    ]
    overall, pvalue, df, test, notes = omnibus
    return ManyComparison(
        overall,
        pvalue,
        None if hypothesis.margin else df,
        test,
        correction,
        level,
        Table({"name": names, **parts.columns(each, "value")}),
        Table({"first": names[first], "second": names[second], **tests}),
        (*notes, *reversals, *notes_of(curves, paired)),
    )


def _holds_curves(given: Any) -> bool:
    items = given.values() if isinstance(given, Mapping) else given
    return isinstance(given, Mapping | list | tuple) and isinstance(next(iter(items), None), Curve)


def _of_rows(y_true: Any, y_score: Any, given: gate.DataOptions) -> dict[Any, Counted]:
    scores = matrix.named_scores(y_true, y_score, given)
    if len(scores) < 2:
        raise InputError(f"y_score has {plural(len(scores), 'column')}. Give two scores or more.")
    curves = count_paired(matrix.gather_scores(y_true, scores, given))
    curves[0].require_both_classes()
    return dict(zip(scores, curves, strict=True))


def _of_curves(curves: Any, given: gate.DataOptions) -> dict[Any, Counted]:
    named = parts.named(curves, Curve, "an outcome and y_score")
    parts.refuse_data_options(given, Curve)
    return {name: curve._counted for name, curve in named.items()}
