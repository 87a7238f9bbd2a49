"""Two scores on the same people."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Unpack

from rocval.errors import InputError
from rocval.inputs import hypotheses, options
from rocval.results import BootstrapEstimate, Estimate, TestResult
from rocval.statistics import naming, resampling
from rocval.statistics.indicators import INDICATORS
from rocval.survival import follow_up, questions, risks
from rocval.survival.questions import ESTIMATORS, How

if TYPE_CHECKING:
    from rocval._core.survival import Request
    from rocval.inputs.hypotheses import Margin
    from rocval.inputs.options import Rng
    from rocval.statistics.comparison import Alternative
    from rocval.survival.follow_up import Followed, FollowUpOptions


def compare_paired(
    time: Any = None,
    event: Any = None,
    score_a: Any = None,
    score_b: Any = None,
    statistic: str = "auc",
    *,
    horizon: Any = None,
    estimator: str | None = None,
    span: float | None = None,
    threshold: Any = None,
    prevalence: float | None = None,
    method: Literal["auto", "wald", "bootstrap"] = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: Rng = None,
    progress: bool = True,
    **data_options: Unpack[FollowUpOptions],
) -> TestResult:
    """Do two scores differ on the same people? The estimate is ``score_a``'s minus ``score_b``'s.

    Parameters
    ----------
    statistic
        ``"auc"``, ``"concordance"``, ``"brier"``, or an indicator such as ``"ppv"`` at
        ``threshold``. All but the concordance need a ``horizon``.
    estimator, span
        As for :func:`auc` or :func:`concordance`.
    threshold
        One cut-off for both scores, or a pair with one for each.
    method
        ``"auto"`` combines the two default intervals and their correlation, as
        :func:`rocval.compare_paired` does. ``"wald"`` is the published test.
    margin
        For equivalence or non-inferiority, as in :func:`rocval.compare_paired`.

    Examples
    --------
    >>> time, event = [1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0]
    >>> test = compare_paired(time, event, [6, 1, 5, 4, 2, 3], [6, 1, 3, 4, 2, 5], horizon=3.5)
    >>> round(test.estimate.value, 3)
    0.37
    """
    options.one_of("statistic", statistic, (*ESTIMATORS, "brier", *INDICATORS))
    options.one_of("method", method, ("auto", "wald", "bootstrap"))
    how = How.checked(method, confidence_level, n_resamples, rng, progress)
    name = _estimator(statistic, estimator)
    span = questions.span_of(name, span)
    if statistic not in INDICATORS and not (threshold is None and prevalence is None):
        raise InputError(
            f"{statistic!r} takes neither a threshold nor a prevalence. Leave them out."
        )
    if horizon is None and statistic != "concordance":
        raise InputError(f"{statistic!r} is measured at a horizon. Give horizon=.")
    scores = {"score_a": score_a, "score_b": score_b}
    read = risks.ordered if statistic == "brier" else follow_up.ordered
    followed = read(time, event, scores, data_options)

    limit = followed.limit(horizon)
    requests: list[Request] = [(name, score, limit, None, span) for score in (0, 1)]
    if statistic in INDICATORS:
        requests = _at_cutoffs(followed, name, limit, threshold, prevalence)
    hypothesis = hypotheses.checked(alternative, margin)
    with how.resampling.progress(progress) as advance:
        fields, drawn = followed.cohort.compare(
            requests, method, hypothesis, how.resampling, advance
        )
    level, seed = how.resampling.level, how.resampling.seed
    estimate = (
        Estimate._from_core(fields[3], level)
        if drawn is None
        else BootstrapEstimate._from_replicates(drawn, level, seed)
    )
    notes = (*questions.notes(followed, name, limit), *hypothesis.notes())
    return TestResult._from_core(fields, estimate, notes)


def _estimator(statistic: str, estimator: str | None) -> str:
    if estimator is None:
        return ESTIMATORS.get(statistic, [statistic])[0]
    if statistic not in ESTIMATORS:
        raise InputError(f"{statistic!r} has only one estimator. Leave estimator out.")
    options.one_of("estimator", estimator, ESTIMATORS[statistic])
    return estimator


def _at_cutoffs(
    followed: Followed, name: str, horizon: float, threshold: Any, prevalence: float | None
) -> list[Request]:
    followed.cohort.require_both_classes(horizon)
    requests: list[Request] = []
    for score, own in enumerate(naming.one_each(threshold, 2)):
        curve = followed.counted(score, horizon)
        [(_, cut, rate)] = resampling.requests(curve, [name], own, prevalence)
        requests.append((name, score, horizon, cut, rate))
    return requests
