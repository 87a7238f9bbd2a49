"""Rating and LROC studies that a workbook writes as marks, one for each reading."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocval.errors import InputError, option, plural, quoted
from rocval.readers import selection
from rocval.readers.study import Study


def as_declared(
    fields: dict[str, Any], paradigm: str | None, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The fields of the study that the marks stand for. The old layout does not say which."""
    if paradigm == "FROC":
        return fields
    study, readings, marks = Study(**fields), fields["readings"], fields["marks"]
    n_lesions = np.diff(marks.lesion_start)[readings.case]
    n_false = np.bincount(marks.false_reading, minlength=len(n_lesions))
    owners = np.arange(len(n_lesions)).repeat(n_lesions)
    n_hits = np.bincount(owners[marks.lesion_rating > -np.inf], minlength=len(n_lesions))
    unrated = n_false + n_hits == 0
    faults = {
        "has several lesions": n_lesions > 1,
        "has several ratings": n_false + n_hits > 1,
    }
    if paradigm != "LROC":
        faults["is diseased but has a false mark"] = (n_lesions > 0) & (n_false > 0)
    fault = next(((text, rows) for text, rows in faults.items() if rows.any()), None)
    if paradigm is None and (fault or unrated.any()):
        if not fault:
            note = (
                "The workbook is read as free response. If it holds a rating study with readings "
                "missing, give it the new layout's paradigm and lists of readers."
            )
            fields["notes"] += (note,)
        return fields
    if fault:
        raise InputError(
            f"The workbook's paradigm is {paradigm}, but {_reading(study, fault[1])} {fault[0]}. "
            "Correct that, or make the paradigm FROC."
        )
    if paradigm == "LROC":
        return fields | {"marks": None, "readings": readings._replace(localized=n_hits > 0)}
    fields |= {"marks": None}
    if unrated.any():
        if given.get("nan_policy") != "omit" or unrated.all():
            raise InputError(
                f"The workbook lists {plural(unrated.sum(), 'reading')} without a rating, the "
                f"first being {_reading(study, unrated)[:-1]}. To leave such readings out, use "
                f"{option('nan_policy', 'omit')}."
            )
        note = f"Left out for want of a rating: {plural(unrated.sum(), 'reading')}."
        fields |= selection.kept(Study(**fields), ~unrated) | {"notes": (*study.notes, note)}
    return fields


def _reading(study: Study, rows: Any) -> str:
    modality, reader, _, case = (codes[rows.argmax()] for codes in study.readings[:4])
    return (
        f"case {quoted(study.cases[case])}, as reader {quoted(study.readers[reader])} read it "
        f"under modality {quoted(study.modalities[modality])},"
    )
