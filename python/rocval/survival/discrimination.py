"""How well a score tells who will have the event sooner."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from rocval.inputs import options
from rocval.results import Estimate, Table
from rocval.results.base import number, with_notes
from rocval.results.estimate import _Record
from rocval.survival import follow_up, questions
from rocval.survival.questions import ESTIMATORS, AucEstimator, ConcordanceEstimator, How, Method

if TYPE_CHECKING:
    from rocval.inputs.options import Rng
    from rocval.survival.follow_up import FollowUpOptions


def auc(
    time: Any = None,
    event: Any = None,
    y_score: Any = None,
    *,
    horizon: Any,
    estimator: AucEstimator = "ipcw",
    span: float | None = None,
    method: Method = "auto",
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: Rng = None,
    progress: bool = True,
    **data_options: Unpack[FollowUpOptions],
) -> Any:
    """The chance that someone who had the event by the horizon outscores someone who did not.

    This is the cumulative/dynamic AUC, as an :class:`~rocval.Estimate`. An event exactly at the
    horizon makes a case, and tied scores count half.

    Parameters
    ----------
    horizon
        A time. A list of times gives a list of estimates, with NaN and the reason for any that
        the follow-up cannot serve.
    estimator
        ``"ipcw"`` weights by the inverse probability of remaining uncensored [1]_ [2]_.
        ``"kaplan-meier"`` and ``"nearest-neighbour"`` [3]_ estimate survival given the score, and
        ``"chambless-diao"`` [4]_ fits a Cox model to it. Those three have only bootstrap intervals.
    span
        Neighbours lie within this share of the sample on either side: 0.05 unless given.
    method
        ``"auto"`` is the interval of a binary AUC, with the influence function's variance.
        ``"wald"`` is the published one [2]_. ``"bootstrap"`` is BCa where resampling can hold its
        level; ``"bootstrap-percentile"``, ``"bootstrap-basic"`` and ``"bootstrap-bca"`` are those
        intervals regardless.

    References
    ----------
    .. [1] Uno, Cai, Tian and Wei (2007), J. of the American Statistical Association 102, 527-537.
    .. [2] Blanche, Dartigues and Jacqmin-Gadda (2013), Statistics in Medicine 32, 5381-5397.
    .. [3] Heagerty, Lumley and Pepe (2000), Biometrics 56, 337-344.
    .. [4] Chambless and Diao (2006), Statistics in Medicine 25, 3474-3486.

    Examples
    --------
    >>> time, event, score = [1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5]
    >>> [round(one.value, 3) for one in auc(time, event, score, horizon=[3.5, 5.5, 7])]
    [0.63, 0.242, nan]
    """
    options.one_of("estimator", estimator, ESTIMATORS["auc"])
    how = How.checked(method, confidence_level, n_resamples, rng, progress)
    span = questions.span_of(estimator, span)
    followed = follow_up.ordered(time, event, {"y_score": y_score}, data_options)
    return questions.at_each_horizon(followed, estimator, span, horizon, how)


def concordance(
    time: Any = None,
    event: Any = None,
    y_score: Any = None,
    *,
    estimator: ConcordanceEstimator = "harrell",
    horizon: Any = None,
    method: Method = "auto",
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: Rng = None,
    progress: bool = True,
    **data_options: Unpack[FollowUpOptions],
) -> Estimate:
    """The chance that, of two people, the one who has the event first has the higher score.

    Tied scores count half. Two events at one time are no pair; an event and a censoring are.

    Parameters
    ----------
    estimator
        ``"harrell"`` [1]_ counts the pairs that can be seen, and so depends on the censoring.
        ``"uno"`` [2]_ weights them to remove that. ``"heagerty-zheng"`` [3]_ is the integral of
        :func:`incident_auc`, and has only bootstrap intervals.
    horizon
        Only events up to this time begin a pair. Give one with ``"uno"``, whose weights grow
        large where few are still followed.
    method
        As for :func:`auc`.

    References
    ----------
    .. [1] Harrell, Califf, Pryor, Lee and Rosati (1982), JAMA 247, 2543-2546.
    .. [2] Uno, Cai, Pencina, D'Agostino and Wei (2011), Statistics in Medicine 30, 1105-1117.
    .. [3] Heagerty and Zheng (2005), Biometrics 61, 92-105.
    .. [4] Wolbers, Blanche, Koller, Witteman and Gerds (2014), Biostatistics 15, 526-539, for
       competing events.

    Examples
    --------
    >>> round(concordance([1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5]).value, 3)
    0.667
    """
    options.one_of("estimator", estimator, ESTIMATORS["concordance"])
    how = How.checked(method, confidence_level, n_resamples, rng, progress)
    followed = follow_up.ordered(time, event, {"y_score": y_score}, data_options)
    request = (estimator, 0, followed.limit(horizon), None, None)
    return questions.estimates(followed, [request], how)[0]


@dataclass(frozen=True, eq=False, repr=False)
class Pairs(_Record):
    """The numbers of pairs behind Harrell's C, or the sums of their weights."""

    concordant: float
    discordant: float
    tied: float
    """Pairs with equal scores."""
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        kinds = (f"{number(getattr(self, n))} {n}" for n in ("concordant", "discordant", "tied"))
        return with_notes(f"Pairs: {', '.join(kinds)}", self.notes)


def count_pairs(
    time: Any = None,
    event: Any = None,
    y_score: Any = None,
    *,
    horizon: Any = None,
    **data_options: Unpack[FollowUpOptions],
) -> Pairs:
    """Counts the pairs that Harrell's C is a share of.

    Examples
    --------
    >>> count_pairs([1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 3, 2, 5])
    Pairs: 6 concordant, 2 discordant, 1 tied
    """
    followed = follow_up.ordered(time, event, {"y_score": y_score}, data_options)
    limit = followed.limit(horizon)
    concordant, discordant, tied = followed.cohort.pairs(limit)
    return Pairs(concordant, discordant, tied, questions.notes(followed, "harrell", limit))


def incident_auc(
    time: Any = None,
    event: Any = None,
    y_score: Any = None,
    *,
    horizon: Any = None,
    **data_options: Unpack[FollowUpOptions],
) -> Table:
    """The chance that someone whose event is at a time outscores someone event-free after it.

    This is the incident/dynamic AUC, from a Cox model of the score. The table has a row for each
    event ``time`` up to the horizon, with its ``auc`` and its ``weight`` in the integral that
    ``concordance(estimator="heagerty-zheng")`` gives.

    References
    ----------
    .. [1] Heagerty and Zheng (2005), Biometrics 61, 92-105.

    Examples
    --------
    >>> incident_auc([1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5])["time"]
    array([1., 3., 5.])
    """
    followed = follow_up.ordered(time, event, {"y_score": y_score}, data_options)
    limit = followed.limit(horizon)
    times, areas, weights = followed.cohort.incident_areas(limit)
    notes = questions.notes(followed, "heagerty-zheng", limit)
    if areas[-1] != areas[-1]:
        notes = ("At the last time nobody is left to be a control.", *notes)
    return Table({"time": times, "auc": areas, "weight": weights}, notes)
