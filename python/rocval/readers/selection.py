"""Part of a study, coded afresh."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rocval.readers.labels import Codes
from rocval.readers.parts import Flags, Marks, Readings

if TYPE_CHECKING:
    from rocval.readers.study import Study


def kept(study: Study, chosen: Flags, order: Sequence[int] | None = None) -> dict[str, Any]:
    """The fields that change when only these readings remain, with the modalities in this order."""
    order = range(len(study.modalities)) if order is None else order
    rank = np.zeros(len(study.modalities), np.uint32)
    rank[order] = np.arange(len(order))
    rows = np.flatnonzero(chosen)
    rows = rows[rank[study.readings.modality[rows]].argsort(kind="stable")]
    readings = Readings._make(None if part is None else part[rows] for part in study.readings)
    ordered = tuple(study.modalities[code] for code in order)
    modalities, _, modality = _in_use(ordered, rank[readings.modality])
    readers, old_readers, reader = _in_use(study.readers, readings.reader)
    occasions, _, occasion = _in_use(study.occasions, readings.occasion)
    cases, old_cases, case = _in_use(study.cases, readings.case)
    fields = {
        "modalities": modalities,
        "readers": readers,
        "occasions": occasions,
        "cases": cases,
        "truth": study.truth[old_cases],
        "readings": Readings(modality, reader, occasion, case, readings.rating, readings.localized),
    }
    if study.reader_group is not None:
        groups, _, reader_group = _in_use(study.groups, study.reader_group[old_readers])
        fields |= {"groups": groups, "reader_group": reader_group}
    if study.marks is not None:
        fields["marks"] = _marks(study.marks, study.readings.case, rows, old_cases)
    return fields


def _in_use(labels: tuple[Any, ...], codes: Codes) -> tuple[tuple[Any, ...], Codes, Codes]:
    """The labels in use, their old codes, and each row's new one."""
    old, new = np.unique(codes, return_inverse=True)
    return tuple(labels[code] for code in old), old, new.astype(np.uint32)


def _marks(marks: Marks, read_cases: Codes, rows: NDArray[np.intp], cases: Codes) -> Marks:
    sizes = np.diff(marks.lesion_start).astype(np.intp)
    n_false = np.bincount(marks.false_reading, minlength=len(read_cases))
    return Marks(
        np.append(0, sizes[cases].cumsum()).astype(np.uint32),
        marks.lesion_weight[_runs(sizes, cases)],
        marks.lesion_rating[_runs(sizes[read_cases], rows)],
        np.arange(len(rows), dtype=np.uint32).repeat(n_false[rows]),
        marks.false_rating[_runs(n_false, rows)],
    )


def _runs(lengths: NDArray[np.intp], chosen: NDArray[Any]) -> NDArray[np.intp]:
    """The places of the chosen runs, in an array that holds runs of these lengths end to end."""
    own = lengths[chosen]
    places: NDArray[np.intp] = (lengths.cumsum()[chosen] - own.cumsum()).repeat(own)
    return places + np.arange(len(places))
