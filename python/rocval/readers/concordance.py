"""Agreement between readers, and within a reader who read cases again."""

from dataclasses import dataclass
from typing import Any, Literal, Unpack

import numpy as np

from rocval import _core
from rocval.errors import InputError, option
from rocval.inputs import options
from rocval.readers.labels import named
from rocval.readers.options import StudyOptions
from rocval.readers.parts import Floats
from rocval.readers.study import Study, as_study
from rocval.results import Table
from rocval.results.base import with_notes
from rocval.results.estimate import _Record

Measure = Literal["icc", "quadratic_kappa", "linear_kappa", "kappa"]

MEASURES = {
    "icc": "intraclass correlation",
    "quadratic_kappa": "quadratic-weighted kappa",
    "linear_kappa": "linear-weighted kappa",
    "kappa": "kappa",
}
_MOST_CATEGORIES = 11
_EVERYONE = -1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Agreement(_Record):
    """How alike the ratings are, within each modality: 1 if identical, 0 if as alike as by chance.

    Each table has ``modality``, ``value``, ``se``, ``low``, ``high`` and ``n_cases``.
    """

    measure: Measure
    between: Table
    """Of all the readers."""
    pairs: Table
    """Of each two readers, ``first`` and ``second``."""
    within: Table
    """Of readers with themselves, on different occasions. Empty without repeat readings."""
    readers: Table
    """The same for each ``reader``."""
    confidence_level: float
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        parts = [
            f"Agreement {how} readers, by {MEASURES[self.measure]}:\n{table!r}"
            for how, table in (("between", self.between), ("within", self.within))
            if len(table)
        ]
        return with_notes("\n".join(parts), self.notes)


def agreement(
    study: Any,
    measure: Measure | None = None,
    *,
    threshold: object = None,
    confidence_level: float = 0.95,
    **study_options: Unpack[StudyOptions],
) -> Agreement:
    """How well readers agree with each other and, given repeat readings, with themselves.

    The truth plays no part. Intervals are for these readers on new cases.

    Parameters
    ----------
    measure
        By default "kappa" for two categories, "quadratic_kappa" for up to eleven or for named
        levels, and otherwise "icc": two-way, for absolute agreement of single ratings.
    threshold
        Agree or not on the decision, which is positive from this rating on.

    References
    ----------
    .. [1] Cohen (1968), Psychological Bulletin 70, 213-220.
    .. [2] Conger (1980), Psychological Bulletin 88, 322-328.
    .. [3] Shrout and Fleiss (1979), Psychological Bulletin 86, 420-428.
    """
    found = measured(as_study(study, **study_options), measure, threshold, confidence_level)
    if found is None:
        raise InputError(
            "Agreement needs three cases or more that were read twice under one modality, by two "
            f"readers or by one on two occasions (see {option('occasion')})."
        )
    return found


def measured(
    study: Study, measure: Measure | None, threshold: object, confidence_level: float
) -> Agreement | None:
    """None if no two series of ratings share enough cases."""
    level = options.share("confidence_level", confidence_level)
    ratings, notes = _ratings(study, threshold)
    if measure is None:
        measure = _fitting(len(np.unique(ratings)), study._scale.scale.ordinal)
    options.one_of("measure", measure, MEASURES)
    rows = _core.readers.agreements(study, study._labels(), ratings, measure, level)
    if not len(rows):
        return None
    rows = rows.reshape(-1, 9)
    modality, first, second, within = rows[:, :4].astype(np.intp).T

    def table(chosen: Any, **readers: Any) -> Table:
        value, se, low, high, n_cases = rows[chosen, 4:].T
        who = {name: named(study.readers, codes[chosen]) for name, codes in readers.items()}
        numbers = {"value": value, "se": se, "low": low, "high": high}
        labels = named(study.modalities, modality[chosen])
        return Table({"modality": labels, **who, **numbers, "n_cases": n_cases.astype(np.int64)})

    if np.isnan(rows[:, 4]).any():
        notes += ("Agreement is undefined where every rating is the same.",)
    pooled = first == _EVERYONE
    return Agreement(
        measure=measure,
        between=table(pooled & (within == 0)),
        pairs=table(~pooled & (within == 0), first=first, second=second),
        within=table(pooled & (within == 1)),
        readers=table(~pooled & (within == 1), reader=first),
        confidence_level=level,
        notes=notes,
    )


def _ratings(study: Study, threshold: object) -> tuple[Floats, tuple[str, ...]]:
    ratings = study.readings.rating
    notes = () if study.marks is None else ("Each reading is rated by its highest mark.",)
    if threshold is not None:
        return (ratings >= study.threshold(threshold)).astype(np.float64), notes
    scale = study._scale.scale
    if np.isfinite(ratings).all() and (scale.labels is None or scale.ordinal):
        return ratings, notes
    lowest = "" if study.paradigm == "roc" else ", with no mark the lowest"
    ranks = np.unique(ratings, return_inverse=True)[1].astype(np.float64)
    return ranks, (*notes, f"Distances between ratings are steps in their order{lowest}.")


def _fitting(n_categories: int, ordinal: bool) -> Measure:
    if n_categories <= 2:
        return "kappa"
    return "quadratic_kappa" if ordinal or n_categories <= _MOST_CATEGORIES else "icc"
