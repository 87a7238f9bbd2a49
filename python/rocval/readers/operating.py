"""Operating characteristics, of each reader and averaged over readers."""

from typing import Any, Literal, NamedTuple, Unpack

import numpy as np

from rocval import _core
from rocval.errors import InputError, listed, option, plural
from rocval.inputs import options
from rocval.readers.labels import named
from rocval.readers.options import StudyOptions
from rocval.readers.study import Study, as_study
from rocval.results import Table

Kind = Literal["roc", "lroc", "froc", "afroc", "wafroc", "afroc1", "wafroc1"]


class Axes(NamedTuple):
    name: str
    x: str
    y: str


AXES = {
    "roc": Axes("ROC", "False-positive fraction", "True-positive fraction"),
    "lroc": Axes("LROC", "False-positive fraction", "Fraction correctly localised"),
    "froc": Axes("FROC", "False marks per case", "Fraction of lesions marked"),
    "afroc": Axes("AFROC", "Normal cases with a false mark", "Fraction of lesions marked"),
    "wafroc": Axes(
        "Weighted AFROC", "Normal cases with a false mark", "Weighted fraction of lesions marked"
    ),
    "afroc1": Axes("AFROC1", "Cases with a false mark", "Fraction of lesions marked"),
    "wafroc1": Axes(
        "Weighted AFROC1", "Cases with a false mark", "Weighted fraction of lesions marked"
    ),
}
KINDS: dict[str, tuple[Kind, ...]] = {
    "roc": ("roc",),
    "lroc": ("lroc", "roc"),
    "froc": ("wafroc", "afroc", "wafroc1", "afroc1", "froc", "roc"),
}
"""The curves of each paradigm, its default first."""


def curves(
    study: Any,
    kind: Kind | None = None,
    *,
    average: bool = False,
    **study_options: Unpack[StudyOptions],
) -> Table:
    """Each reader's operating points: ``modality``, ``reader``, ``threshold``, ``x`` and ``y``.

    A curve starts at the origin, and has a point for each rating that moves it. The origin has no
    threshold, nor has the last point if it stands for what was never marked.

    Parameters
    ----------
    kind
        By default "roc", "lroc" or "wafroc", as the study is. Free response also has "afroc",
        "afroc1", "wafroc1", "froc", and "roc" from each case's highest mark.
    average
        Gives ``modality``, ``x`` and ``y`` of the mean over readers of the height at each x.
        The area under it is the mean of their areas.

    Examples
    --------
    >>> ratings = {"reader": [1] * 4, "case": list("abcd"), "truth": [0, 0, 1, 1]}
    >>> curves(ratings | {"rating": [1, 3, 3, 4]})
    modality  reader  threshold    x    y
           1       1        nan    0    0
           1       1        4.0    0  0.5
           1       1        3.0  0.5    1
           1       1        1.0    1    1
    [4 rows]
    """
    study = as_study(study, **study_options)
    usable = KINDS[study.paradigm]
    kind = usable[0] if kind is None else kind
    options.one_of("kind", kind, AXES)
    if kind not in usable:
        raise InputError(
            f"This study has no data for {option('kind', kind)}. Choose from "
            f"{listed(map(repr, usable), last='or')}."
        )
    if options.flag("average", average):
        modality, x, y, lacking = _core.readers.mean_curves(study, study._labels(), kind)
        columns = {"modality": named(study.modalities, modality), "x": x, "y": y}
        return Table(columns, _notes(lacking))
    rows, threshold, x, y, lacking = _core.readers.curves(study, study._labels(), kind)
    readings = study.readings
    columns = {
        "modality": named(study.modalities, readings.modality[rows]),
        "reader": named(study.readers, readings.reader[rows]),
    }
    if len(study.occasions) > 1:
        columns["occasion"] = named(study.occasions, readings.occasion[rows])
    return Table(columns | {"threshold": _typed(study, threshold), "x": x, "y": y}, _notes(lacking))


def _typed(study: Study, thresholds: Any) -> Any:
    if study.paradigm != "roc":
        thresholds = np.where(thresholds == -np.inf, np.nan, thresholds)
    return study._scale.decode(thresholds)


def _notes(lacking: list[str]) -> list[str]:
    if not lacking:
        return []
    return [
        f"For want of normal or of diseased cases, {plural(len(lacking), 'curve')} cannot be "
        f"drawn: {listed(lacking, 3)}."
    ]
