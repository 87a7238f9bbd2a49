"""The test of whether a score adds anything."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from rocval.association.odds import OddsMethod, odds_ratio
from rocval.errors import InputError

if TYPE_CHECKING:
    from rocval.inputs.gate import DataOptions
    from rocval.inputs.hypotheses import Margin
    from rocval.results import TestResult
    from rocval.statistics.comparison import Alternative


def added_value(
    y_true: Any,
    y_score: Any,
    adjust: Any,
    *,
    categorical: Any = None,
    method: OddsMethod = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[DataOptions],
) -> TestResult:
    """Whether a score predicts the outcome beyond the established predictors in ``adjust``.

    It compares logistic regressions with and without the score, by their likelihood ratio, or
    with clusters or sampling weights by a robust Wald test. Comparing the two models' AUCs by
    DeLong's test would have almost no power. The estimate is the score's adjusted odds ratio for
    a point, and the keywords are those of :func:`odds_ratio`. To show that a score adds
    next to nothing, give a ``margin`` for that ratio.

    Examples
    --------
    >>> import rocval as rv
    >>> y, new, old = [0, 1] * 4, [0, 0, 1, 1] * 2, [0] * 4 + [1] * 4
    >>> rv.added_value(y, new, old, count=[90, 10, 40, 10, 30, 20, 20, 30])
    likelihood ratio: statistic 6.773, df 1, p 0.009257
      Estimate: 2.25 (95% CI 1.222 to 4.176; profile likelihood)
    """
    found = odds_ratio(
        y_true,
        y_score,
        adjust=adjust,
        categorical=categorical,
        method=method,
        alternative=alternative,
        margin=margin,
        confidence_level=confidence_level,
        **data_options,
    )
    if not found.adjusted_for:
        raise InputError("adjust is empty. Give the established predictors that the score adds to.")
    return found.test
