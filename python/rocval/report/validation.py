"""The front door of the report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from rocval.report.analysis import assembly
from rocval.report.analysis.request import Plan, Request

if TYPE_CHECKING:
    from rocval.cutoffs.best import Criterion
    from rocval.fits.choice import Model
    from rocval.inputs.options import Rng
    from rocval.report.model import ValidityReport
    from rocval.survival import FollowUpOptions


def validate(
    y_true: Any,
    y_score: Any = None,
    cutoff: Any = None,
    by: Any = None,
    *,
    weight_clusters_equally: bool = False,
    min_cell: int | None = None,
    choose_cutoff: Criterion | None = None,
    at_least: float | None = None,
    cost: float | None = None,
    fit: Model | None = None,
    risk: Any = None,
    norms: Any = None,
    risk_thresholds: Any = None,
    adjust: Any = None,
    categorical: Any = None,
    time: Any = None,
    horizon: Any = None,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: Rng = None,
    progress: bool = True,
    memory_limit: str | int | None = None,
    **data_options: Unpack[FollowUpOptions],
) -> ValidityReport:
    """How well the score predicts the outcome: every indicator, its interval and its limitation.

    Parameters
    ----------
    y_true
        The outcome. Or a :class:`Curve`, such as the sum of several sites', in place of all rows.
    y_score
        One score. Or several to compare, as a list of columns, a dict, a frame or a matrix.
    cutoff
        The score, or the level, from which people are rated high risk. Without it the report
        shows up to twenty cut-offs and picks none. A list has one for each of several scores,
        or cuts one score into risk bins.
    by
        One or more columns, such as site and sex. Each combination of their values is a group,
        which gets every indicator; ``report.subgroups`` also says whether the groups differ.
    weight_clusters_equally
        With ``cluster``, a person who was assessed often counts no more than one assessed once.
    min_cell
        Hides counts from 1 to below this, and whatever would give them away by subtraction.
        No estimate that is shown changes.
    choose_cutoff, at_least, cost
        In place of ``cutoff``, a criterion of :meth:`Curve.best_cutoff` and its options. The
        indicators are then corrected for having chosen on the same people.
    fit
        A model of :meth:`Curve.fit`. Adds each score's smooth curve, and the area under it.
    risk
        True if the scores are predicted risks, from 0 to 1. Or one or more columns that are.
        Later risks are compared with the first, in categories if there are ``risk_thresholds``.
    norms
        The tool's published table of risk by score, as for :func:`calibration`.
    adjust, categorical
        Covariates that the score should add to, as for :func:`odds_ratio`.
    time, horizon
        Each row's follow-up, and the time by which the event makes a case. ``start`` and ``end``
        can replace ``time``: see :class:`rocval.survival.FollowUpOptions` for these and others.
    prevalence
        A base rate, taken as known, to restate the indicators that depend on one. Use it for
        another population, or when the sample is of cases and controls.
    n_resamples, rng
        For whatever is resampled. By default the seed is 0, and there are up to 1,999
        resamples: fewer in a large sample, and none in a very large one.
    progress
        Whether work that takes over two seconds shows a bar, on a terminal or in a notebook.
    memory_limit
        For a file, how much memory the process may take, such as ``"2GB"``. If one score's
        distinct values do not fit, they are sorted in temporary files and streamed, exactly.

    References
    ----------
    .. [1] Singh (2013), Behavioral Sciences and the Law 31, 8-22.

    Examples
    --------
    >>> report = validate([1, 1, 0, 0], [1, 0, 1, 0], cutoff=1, count=[475, 25, 100, 400])
    >>> table = report.indicators
    >>> table["value"][table["name"] == "ppv"].round(2)
    array([0.83])
    """
    return assembly.report(Plan(Request(**locals())))
