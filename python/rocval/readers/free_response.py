"""A free-response study from its tables of lesions, of marks, and of who read what."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, quoted
from rocval.inputs import weights
from rocval.inputs.column import Column
from rocval.readers import columns as table
from rocval.readers import workload
from rocval.readers.columns import Columns
from rocval.readers.labels import Codes, Factor, constant, factor, translated
from rocval.readers.options import FreeResponseOptions, check
from rocval.readers.parts import Floats, Marks, Readings
from rocval.readers.ratings import oriented
from rocval.statistics.counted import dropped_notes

TRUTH = ("case", "lesion"), ("weight",)
MARKS = ("reader", "case", "lesion", "rating"), ("modality", "group")
READINGS = ("reader", "case"), ("modality", "group")
"""The columns that each table needs, and those that it may have."""

MOST_RATINGS = 100_000_000
"""Of readings and lesions, marked or not. Small tables can imply any number of these."""

_LIST = "the list of who read what"
_WEIGHT_SLACK = 0.01 + 1e-9


class _Lesions(NamedTuple):
    cases: tuple[Any, ...]
    labels: tuple[Any, ...]
    key: NDArray[np.int64]
    """Of case and label, for each lesion in order."""
    start: Codes
    weight: Floats


def from_data(truth: Any, marks: Any, readings: Any, given: FreeResponseOptions) -> dict[str, Any]:
    check(given, FreeResponseOptions.__optional_keys__)

    of_marks = given if readings is None else {**given, "group": None}
    return from_columns(
        table.of_side_table("the truth", truth, *TRUTH, given),
        table.of_side_table("the marks", marks, *MARKS, of_marks),
        None
        if readings is None
        else table.of_side_table("the readings", readings, *READINGS, given),
        given,
    )


def from_columns(
    truth: Columns, marks: Columns, read: Columns | None, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The fields of the study."""
    lesions = _lesions(truth)
    # Some leave this empty for false marks, and all those would be dropped as incomplete.
    table.whole({"lesion": marks["lesion"]}, "Give one; a false mark has lesion 0.")
    marks, n_dropped = table.complete(marks, given)
    who = marks if read is None else table.whole(read, "Say who read what.")
    if not len(who["reader"]):
        raise InputError("The study has no marks and no readings, so no reader is known.")
    if ("modality" in who) != ("modality" in marks):
        raise InputError("Only one of marks and readings has a modality. Give it in both.")
    reader = table.one_spelling(who["reader"])
    modality = (
        table.one_spelling(who["modality"]) if "modality" in who else constant(len(reader.codes))
    )
    shape = len(modality.labels), len(reader.labels), len(lesions.cases)
    if read is None:
        check_size(shape[0] * shape[1] * (shape[2] + len(lesions.key)))
        keys = np.arange(shape[0] * shape[1] * shape[2])
        block = table.combined([modality, reader]).astype(np.int64)
    else:
        as_read = table.combined([modality, reader, _cases(who["case"], lesions)])
        keys = np.unique(as_read).astype(np.int64)
        if len(unread := np.setdiff1d(np.arange(shape[2]), keys % shape[2])):
            raise InputError(
                f"Nobody read case {quoted(lesions.cases[unread[0]])}. Say who did, or take it "
                "out of the truth."
            )
        block = table.among(marks["reader"], reader.labels, "Reader", _LIST).astype(np.int64)
        if "modality" in marks:
            block += np.int64(shape[1]) * table.among(
                marks["modality"], modality.labels, "Modality", _LIST
            )
    case = _cases(marks["case"], lesions)
    key = block * shape[2] + case.codes
    reading, known = (key, None) if read is None else _looked_up(key, keys)
    if known is not None and not known.all():
        row = int(known.argmin())
        raise InputError(
            f"The mark at {marks['case'].place(row)} is on case {quoted(case.label(row))}, which "
            f"reader {quoted(reader.labels[block[row] % shape[1]])} is not listed as reading "
            f"there. Correct the mark, or {_LIST}."
        )
    ratings, scale = oriented(
        marks["rating"], given.get("direction", "higher"), given.get("levels")
    )
    of_modality, of_reader, of_case = (c.astype(np.uint32) for c in np.unravel_index(keys, shape))
    lesion = factor(marks["lesion"])
    placed, highest = _placed(marks, case, lesion, reading, ratings, of_case, lesions)
    diseased, notes = np.diff(lesions.start) > 0, dropped_notes(n_dropped)
    if read is None:
        workload.refuse_split("reader", reader, case.codes, diseased)
        workload.refuse_split("modality", modality, case.codes, diseased)
        notes += workload.scant(block[~_is_none(lesion)], modality, reader)
    return {
        "modalities": modality.labels,
        "readers": reader.labels,
        "cases": lesions.cases,
        "truth": diseased,
        **table.groups_of(reader, who.get("group")),
        "readings": Readings(of_modality, of_reader, np.zeros_like(of_case), of_case, highest),
        "marks": placed,
        "n_dropped": n_dropped,
        "notes": notes,
        "_scale": scale,
    }


def check_size(n_ratings: int) -> None:
    if n_ratings > MOST_RATINGS:
        raise InputError(
            f"The tables imply {n_ratings:,} ratings, and the limit is {MOST_RATINGS:,}. Check "
            "which columns hold the modality, the reader and the case."
        )


def _is_none(lesion: Factor) -> NDArray[np.bool_]:
    return np.array([label == 0 for label in lesion.labels], bool)[lesion.codes]


def _lesions(truth: Columns) -> _Lesions:
    if not len(truth["case"]):
        raise InputError("The truth lists no cases. Give a row for each lesion or normal case.")
    table.whole({role: truth[role] for role in TRUTH[0]}, "Give one; a normal case has lesion 0.")
    case, lesion, place = factor(truth["case"]), factor(truth["lesion"]), truth["case"].place
    key = table.combined([case, lesion]).astype(np.int64)
    order, repeat = table.in_order(key)
    if repeat is not None:
        one, other = repeat
        raise InputError(
            f"The truth lists lesion {quoted(lesion.label(one))} of case {quoted(case.label(one))} "
            f"twice, at {place(one)} and at {place(other)}. List it once."
        )
    real = ~_is_none(lesion)
    table.truth_of(case, real, truth["case"])
    rows = np.arange(len(key))[order]
    rows = rows[real[rows]]
    sizes = np.bincount(case.codes[rows], minlength=len(case.labels))
    start = np.concatenate([[0], sizes.cumsum()]).astype(np.uint32)
    weight = _weights(truth.get("weight"), rows, case, sizes)
    return _Lesions(case.labels, lesion.labels, key[rows], start, weight)


def _weights(
    column: Column | None, rows: NDArray[np.intp], case: Factor, sizes: NDArray[np.intp]
) -> Floats:
    """Weights that are all 0 or empty are equal. Others were perhaps rounded, and no more."""
    owner = case.codes[rows]
    equal: Floats = 1 / sizes[owner]
    if column is None:
        return equal
    if (empty := column.missing()) is not None:
        filled = np.where(empty, 0, weights.as_floats(column))
        column = replace(column, values=filled, categories=None)
    weight = weights.checked(column.take(rows), whole=False)
    total = np.bincount(owner, weight, len(sizes))[owner]
    wrong = (total != 0) & ~(abs(total - 1) <= _WEIGHT_SLACK)
    if wrong.any():
        first = int(wrong.argmax())
        raise InputError(
            f"The lesion weights of case {quoted(case.label(rows[first]))} sum to "
            f"{total[first]:g}, at {column.place(int(rows[first]))}. Make them sum to 1, or make "
            "them all 0 for equal weights."
        )
    return np.divide(weight, total, out=equal, where=total != 0)


def _cases(column: Column, lesions: _Lesions) -> Factor:
    return Factor(lesions.cases, table.among(column, lesions.cases, "Case", "the truth"))


def _looked_up(
    wanted: NDArray[np.int64], keys: NDArray[np.int64]
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each stands among the sorted keys, and whether it is there at all."""
    places = keys.searchsorted(wanted)
    return places, np.append(keys, -2)[places] == wanted


def _placed(
    marks: Columns,
    case: Factor,
    lesion: Factor,
    reading: NDArray[np.int64],
    ratings: Floats,
    read_cases: Codes,
    lesions: _Lesions,
) -> tuple[Marks, Floats]:
    """The marks in their readings, and the highest mark of each reading."""
    place = marks["case"].place
    if np.isneginf(ratings).any():
        raise InputError(
            f"The mark at {place(int(ratings.argmin()))} has an infinitely low rating, which "
            "stands for no mark. Leave it out."
        )
    is_false = _is_none(lesion)
    false, hits = np.flatnonzero(is_false), np.flatnonzero(~is_false)
    label, owner = translated(lesion, lesions.labels)[hits], case.codes[hits].astype(np.int64)
    which, known = _looked_up(
        np.where(label < 0, -1, owner * len(lesions.labels) + label), lesions.key
    )
    if not known.all():
        row = int(hits[known.argmin()])
        raise InputError(_unknown(lesion.label(row), case.codes[row], place(row), lesions))
    sizes = np.diff(lesions.start).astype(np.int64)[read_cases]
    ends = sizes.cumsum()
    check_size(int(ends[-1]))
    slot = (ends - sizes)[reading[hits]] + which - lesions.start[owner]
    lesion_rating = np.full(ends[-1], -np.inf)
    lesion_rating[slot] = ratings[hits]
    if np.count_nonzero(lesion_rating > -np.inf) < len(slot):
        one, other = (int(hits[row]) for row in table.in_order(slot)[1] or ())
        raise InputError(
            f"One reader marks lesion {quoted(lesion.label(one))} of case "
            f"{quoted(case.label(one))} twice, at {place(one)} and at {place(other)}. Keep the "
            "more confident mark."
        )
    highest = np.full(len(read_cases), -np.inf)
    np.maximum.at(highest, reading, ratings)
    false = false[np.lexsort((ratings[false], reading[false]))]
    false_reading = reading[false].astype(np.uint32)
    placed = Marks(lesions.start, lesions.weight, lesion_rating, false_reading, ratings[false])
    return placed, highest


def _unknown(label: object, case: int, place: str, lesions: _Lesions) -> str:
    own = lesions.key[lesions.start[case] : lesions.start[case + 1]] % len(lesions.labels)
    names = listed(quoted(lesions.labels[code]) for code in own)
    has = f"has lesion{'s' * (len(own) > 1)} {names}" if len(own) else "is normal"
    return (
        f"The mark at {place} is on lesion {quoted(label)} of case {quoted(lesions.cases[case])}, "
        f"but in the truth that case {has}. Correct it, or give a false mark lesion 0."
    )
