"""The logistic odds ratio."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from rocval import _core
from rocval.association import covariates, scores
from rocval.inputs import gate
from rocval.results import Estimate, Table, TestResult
from rocval.results.base import number, with_notes
from rocval.results.estimate import _Record
from rocval.statistics.counted import Counted, count_sample, dropped_notes

if TYPE_CHECKING:
    from rocval._core.association import Asked, Predictor
    from rocval.inputs.hypotheses import Margin
    from rocval.statistics.comparison import Alternative

OddsMethod = Literal["auto", "likelihood-ratio", "wald"]


@dataclass(frozen=True, eq=False, repr=False)
class OddsRatio(_Record):
    """The factor by which the odds of the outcome grow with a score, other things equal."""

    per_point: Estimate
    per_sd: Estimate
    """For ``sd`` points. That is a unit, and its own uncertainty is not in the interval."""
    sd: float
    """The score's standard deviation among everybody in this sample."""
    test: TestResult
    """Of an odds ratio of 1, or else of its margin."""
    adjusted_for: tuple[str, ...]
    coefficients: Table
    """The whole model as log odds: ``term``, ``coefficient`` and ``se``. The score is last."""

    @property
    def notes(self) -> tuple[str, ...]:
        return self.per_point.notes

    def __repr__(self) -> str:
        adjusted = f", adjusted for {', '.join(self.adjusted_for)}" if self.adjusted_for else ""
        lines = [
            f"Odds ratio{adjusted}",
            f"  a point: {self.per_point._line()}",
            f"  a standard deviation of {number(self.sd)}: {self.per_sd._line()}",
            f"  p {number(self.test.pvalue)} ({self.test.method})",
        ]
        return with_notes("\n".join(lines), self.test.notes)


def odds_ratio(
    y_true: Any,
    y_score: Any,
    *,
    adjust: Any = None,
    categorical: Any = None,
    method: OddsMethod = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> OddsRatio:
    """The odds ratio for a point and for a standard deviation, from a logistic regression.

    Parameters
    ----------
    adjust
        Covariates: a dict, a frame, a matrix, a list of columns or one column. With ``data=``,
        column names. Text is categorical, with its first category as the reference.
    categorical
        The names of covariates whose numbers are only codes.
    method
        "likelihood-ratio" gives the profile-likelihood interval, and "wald" the symmetric one.
        "auto" is the former with Bartlett's correction in a small sample, or with clusters or
        sampling weights a robust Wald interval.
    margin
        Tests for equivalence or non-inferiority, as in :func:`compare_paired`. It is a factor on
        the odds ratio for a point.

    Raises
    ------
    InputError
        For separation and collinearity, where no finite or no single estimate exists.

    Examples
    --------
    >>> import rocval as rv
    >>> found = rv.odds_ratio([0, 1, 0, 1], [0, 0, 1, 1], count=[300, 100, 100, 200])
    >>> found.per_point
    6 (95% CI 4.329 to 8.378; profile likelihood)
    """
    asked = scores.asked(method, alternative, confidence_level, margin)
    wanted = covariates.named(adjust, categorical, data_options.get("data"))
    sample = covariates.gather(y_true, {"y_score": y_score}, wanted, data_options)
    name = sample.scores[0].name
    if not wanted:
        return of_counted(count_sample(sample), asked, name)

    def fit(rows: list[_core.Rows], sample: gate.Sample) -> OddsRatio:
        [scale] = gate.as_rows(sample, rows[0][0])[1].scales
        terms = list(map(covariates.as_term, wanted, sample.extra.values()))
        terms.append(((name, scores.as_numbers(rows[0][1], scale), ()), ["score"]))
        notes = (*scores.notes(scale), *dropped_notes(sample.n_dropped))
        return fit_terms(rows[0], terms, tuple(c.label for c in wanted), asked, notes)

    return gate.run_with_extra(fit, sample)[0]


def of_counted(counted: Counted, asked: Asked, name: str = "the score") -> OddsRatio:
    """The unadjusted odds ratio, which needs only the curve."""
    counted.require_both_classes()
    score = (name, scores.of_levels(counted), ()), ["score"]
    notes = (*scores.notes(counted.scale), *counted.notes())
    return fit_terms(counted.counts, [score], (), asked, notes)


def fit_terms(
    source: _core.Counts | _core.Rows,
    terms: list[tuple[Predictor, list[str]]],
    adjusted_for: tuple[str, ...],
    asked: Asked,
    notes: tuple[str, ...],
) -> OddsRatio:
    predictors = [predictor for predictor, _ in terms]
    fields, per_sd, sd, coefficients = _core.association.odds_ratio(source, predictors, asked)
    test = scores.as_test(fields, asked, notes, "the odds ratio")
    names = np.array(["intercept", *(name for _, names in terms for name in names)], dtype=object)
    table = Table({"term": names, "coefficient": coefficients[::2], "se": coefficients[1::2]})
    per_sd_estimate = Estimate._from_core(per_sd, asked[2], notes)
    return OddsRatio(test.estimate, per_sd_estimate, sd, test, adjusted_for, table)
