"""Part of a study, coded afresh."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.readers.labels import Codes
from rocval.readers.parts import Flags, Marks, Readings

if TYPE_CHECKING:
    from rocval.readers.study import Study


def kept(study: Study, rows: Flags) -> dict[str, Any]:
    """The fields that change when only these readings remain."""
    readings = Readings._make(None if part is None else part[rows] for part in study.readings)
    modalities, _, modality = _in_use(study.modalities, readings.modality)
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


def _marks(marks: Marks, read_cases: Codes, rows: Flags, cases: Codes) -> Marks:
    sizes = np.diff(marks.lesion_start)
    remains = np.zeros(len(sizes), bool)
    remains[cases] = True
    false = rows[marks.false_reading]
    return Marks(
        np.append(0, sizes[cases].cumsum()).astype(np.uint32),
        marks.lesion_weight[remains.repeat(sizes)],
        marks.highest_false[rows],
        marks.lesion_rating[rows.repeat(sizes[read_cases])],
        (rows.cumsum() - 1).astype(np.uint32)[marks.false_reading[false]],
        marks.false_rating[false],
    )
