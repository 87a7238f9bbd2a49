"""A free-response study from its tables of lesions, of marks, and of who read what."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, plural, quoted
from rocval.inputs import weights
from rocval.inputs.column import Column
from rocval.readers import columns as table
from rocval.readers.columns import Columns
from rocval.readers.labels import Codes, Factor, constant, factor
from rocval.readers.options import FreeResponseOptions, check
from rocval.readers.parts import Floats, Marks, Readings
from rocval.readers.ratings import oriented

TRUTH = ("case", "lesion"), ("weight",)
MARKS = ("reader", "case", "lesion", "rating"), ("modality", "group")
READINGS = ("reader", "case"), ("modality", "group")
"""The columns that each table needs, and those that it may have."""

MOST_RATINGS = 100_000_000
"""Of readings and lesions, marked or not. Small tables can imply any number of these."""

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

    def columns(name: str, data: Any, roles: Any, keywords: Mapping[str, Any]) -> Columns:
        try:
            found = table.from_frame(data, roles[0], roles[1], keywords)
        except InputError as error:
            raise InputError(f"In {name}: {error}") from None
        return {role: _within(name, column) for role, column in found.items()}

    return from_columns(
        columns("truth", truth, TRUTH, given),
        columns("marks", marks, MARKS, given if readings is None else {**given, "group": None}),
        None if readings is None else columns("readings", readings, READINGS, given),
        given,
    )


def _within(name: str, column: Column) -> Column:
    return replace(column, place=lambda row: f"{column.place(row)} of {name}")


def from_columns(
    truth: Columns, marks: Columns, read: Columns | None, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The fields of the study."""
    lesions = _lesions(truth)
    marks, n_dropped = table.complete(marks, given)
    who = marks if read is None else _whole(read, "who read what")
    if not len(who["reader"]):
        raise InputError("The study has no marks and no readings, so no reader is known.")
    if ("modality" in who) != ("modality" in marks):
        raise InputError("Only one of marks and readings has a modality. Give it in both.")
    modality = factor(who["modality"]) if "modality" in who else constant(len(who["reader"]))
    reader = factor(who["reader"])
    shape = len(modality.labels), len(reader.labels), len(lesions.cases)
    if read is None:
        _check_size(shape[0] * shape[1] * (shape[2] + len(lesions.key)))
        keys = np.arange(shape[0] * shape[1] * shape[2])
        block = table.combined([modality, reader])
    else:
        keys = np.unique(table.combined([modality, reader, _cases(who["case"], lesions)]))
        if len(unread := np.setdiff1d(np.arange(shape[2]), keys % shape[2])):
            raise InputError(
                f"Nobody read case {quoted(lesions.cases[unread[0]])}. Say who did, or take it "
                "out of the truth."
            )
        block = _among(marks["reader"], reader.labels, "reader").astype(np.int64)
        if "modality" in marks:
            block += _among(marks["modality"], modality.labels, "modality") * np.int64(shape[1])
    case = _cases(marks["case"], lesions)
    key = block * shape[2] + case.codes
    reading, known = (key, None) if read is None else _looked_up(key, keys)
    if known is not None and not known.all():
        row = int(known.argmin())
        raise InputError(
            f"The mark at {marks['case'].place(row)} is on case {quoted(case.label(row))}, which "
            f"reader {quoted(reader.labels[block[row] % shape[1]])} is not listed as reading "
            "there. Correct the mark, or the list of who read what."
        )
    ratings, scale = oriented(
        marks["rating"], given.get("direction", "higher"), given.get("levels")
    )
    of_modality, of_reader, of_case = (c.astype(np.uint32) for c in np.unravel_index(keys, shape))
    placed, highest = _placed(marks, case, reading, ratings, of_case, lesions)
    group = factor(who["group"]) if "group" in who else None
    silent = _silent(block, modality, reader) if read is None else ()
    return {
        "modalities": modality.labels,
        "readers": reader.labels,
        "cases": lesions.cases,
        "groups": () if group is None else group.labels,
        "truth": np.diff(lesions.start) > 0,
        "reader_group": None if group is None else table.groups_of(reader, group, who["group"]),
        "readings": Readings(of_modality, of_reader, np.zeros_like(of_case), of_case, highest),
        "marks": placed,
        "n_dropped": n_dropped,
        "notes": (*table.dropped(n_dropped), *silent),
        "_scale": scale,
    }


def _whole(columns: Columns, what: str) -> Columns:
    """Leaving out a row of these tables would change the study, so no policy allows it."""
    for column in columns.values():
        if (rows := column.missing()) is not None:
            place = column.place(int(rows.argmax()))
            raise InputError(f"{column.name} has no value at {place}. Complete {what}.")
    return columns


def _check_size(n_ratings: int) -> None:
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
    _whole({role: truth[role] for role in TRUTH[0]}, "the truth, with lesion 0 for a normal case")
    case, lesion, place = factor(truth["case"]), factor(truth["lesion"]), truth["case"].place
    key = table.combined([case, lesion])
    order, repeat = table.in_order(key)
    if repeat is not None:
        one, other = repeat
        raise InputError(
            f"The truth lists lesion {quoted(lesion.label(one))} of case {quoted(case.label(one))} "
            f"twice, at {place(one)} and at {place(other)}. List it once."
        )
    real = ~_is_none(lesion)
    table.one_for_each(case, real, ("normal", "diseased"), truth["case"], ("case", "truth"))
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
        column = replace(column, values=np.where(empty, 0, weights.as_floats(column)))
        column = replace(column, categories=None)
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


def _translated(own: Factor, labels: tuple[Any, ...]) -> NDArray[np.int64]:
    """Each row's index among another table's labels, or -1."""
    if own.labels == labels:
        return own.codes.astype(np.int64)
    code_of = {label: code for code, label in enumerate(labels)}
    return np.array([code_of.get(label, -1) for label in own.labels], np.int64)[own.codes]


def _among(column: Column, labels: tuple[Any, ...], what: str) -> Codes:
    own = factor(column)
    codes = _translated(own, labels)
    if (codes < 0).any():
        row = int(codes.argmin())
        source = "the truth" if what == "case" else "the list of who read what"
        raise InputError(
            f"{what.capitalize()} {quoted(own.label(row))}, at {column.place(row)}, is not in "
            f"{source}. Correct it, or add it there."
        )
    return codes.astype(np.uint32)


def _cases(column: Column, lesions: _Lesions) -> Factor:
    return Factor(lesions.cases, _among(column, lesions.cases, "case"))


def _looked_up(
    wanted: NDArray[np.int64], keys: NDArray[np.int64]
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each stands among the sorted keys, and whether it is there at all."""
    places = keys.searchsorted(wanted)
    return places, np.append(keys, -2)[places] == wanted


def _placed(
    marks: Columns,
    case: Factor,
    reading: NDArray[np.int64],
    ratings: Floats,
    read_cases: Codes,
    lesions: _Lesions,
) -> tuple[Marks, Floats]:
    """The marks in their readings, and the highest mark of each reading."""
    place, lesion = marks["case"].place, factor(marks["lesion"])
    if np.isneginf(ratings).any():
        raise InputError(
            f"The mark at {place(int(ratings.argmin()))} has an infinitely low rating, which "
            "stands for no mark. Leave it out."
        )
    is_false = _is_none(lesion)
    false, hits = np.flatnonzero(is_false), np.flatnonzero(~is_false)
    label, owner = _translated(lesion, lesions.labels)[hits], case.codes[hits].astype(np.int64)
    which, known = _looked_up(
        np.where(label < 0, -1, owner * len(lesions.labels) + label), lesions.key
    )
    if not known.all():
        row = int(hits[known.argmin()])
        raise InputError(_unknown(lesion.label(row), case.codes[row], place(row), lesions))
    sizes = np.diff(lesions.start).astype(np.int64)[read_cases]
    ends = sizes.cumsum()
    _check_size(int(ends[-1]))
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
    highest, highest_false = np.full((2, len(read_cases)), -np.inf)
    np.maximum.at(highest, reading, ratings)
    np.maximum.at(highest_false, reading[false], ratings[false])
    false = false[np.lexsort((ratings[false], reading[false]))]
    false_reading = reading[false].astype(np.uint32)
    return Marks(
        lesions.start, lesions.weight, highest_false, lesion_rating, false_reading, ratings[false]
    ), highest


def _unknown(label: object, case: int, place: str, lesions: _Lesions) -> str:
    own = lesions.key[lesions.start[case] : lesions.start[case + 1]] % len(lesions.labels)
    names = listed(quoted(lesions.labels[code]) for code in own)
    has = f"has lesion{'s' * (len(own) > 1)} {names}" if len(own) else "is normal"
    return (
        f"The mark at {place} is on lesion {quoted(label)} of case {quoted(lesions.cases[case])}, "
        f"but in the truth that case {has}. Correct it, or give a false mark lesion 0."
    )


def _silent(block: NDArray[np.int64], modality: Factor, reader: Factor) -> tuple[str, ...]:
    """No mark at all under a modality more often means that the reader never used it."""
    n_readers = len(reader.labels)
    blocks = np.flatnonzero(np.bincount(block, minlength=len(modality.labels) * n_readers) == 0)
    if not len(blocks):
        return ()
    first, others = divmod(int(blocks[0]), n_readers), len(blocks) - 1
    more = f" (and {plural(others, 'more pair')} like it)" if others else ""
    return (
        f"Reader {quoted(reader.labels[first[1]])} has no mark under modality "
        f"{quoted(modality.labels[first[0]])}{more}, and is taken to have read every case there "
        "and marked nothing. If not, list who read what.",
    )
