"""Finding a study's columns in a table, and checks that every kind of study needs."""

import unicodedata
from collections.abc import Collection, Mapping, Reversible, Sequence
from dataclasses import replace
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, option, quoted
from rocval.inputs import gate
from rocval.inputs.column import Column, Kind, Reading
from rocval.inputs.sources import Wanted, fetch_rows
from rocval.readers import names
from rocval.readers.labels import Codes, Factor, factor, plain, translated
from rocval.readers.parts import Flags
from rocval.results import Table

Columns: TypeAlias = dict[str, Column]
"""A table's columns by their roles: "reader", "rating" and so on."""

Keys: TypeAlias = NDArray[np.integer]


def kind_of(role: str, given: Mapping[str, Any]) -> Kind:
    numeric = role == "weight" or (role == "rating" and given.get("levels") is None)
    return "number" if numeric else "label"


def as_source(data: Any) -> Any:
    return {name: data[name] for name in data} if isinstance(data, Table) else data


def fetched(data: Any, chosen: Mapping[str, Any], given: Mapping[str, Any]) -> Columns:
    """The columns that ``chosen`` names for each role."""
    wanted = [Wanted(role, name, kind_of(role, given)) for role, name in chosen.items()]
    return dict(zip(chosen, selected(wanted, data, given), strict=True))


def selected(wanted: Sequence[Wanted], data: Any, given: Mapping[str, Any]) -> list[Column]:
    reading = Reading(where=given.get("where"), omit=given.get("nan_policy") == "omit")
    return fetch_rows(wanted, data, reading).columns


def of_side_table(
    title: str, data: Any, needed: Sequence[str], optional: Sequence[str], given: Mapping[str, Any]
) -> Columns:
    """The columns of one of several tables, which messages then name."""
    data = as_source(data)
    try:
        known = names.of_table(data, given)
        chosen = names.by_role(known, [*needed, *optional], given)
        names.require(needed, chosen, known)
        columns = fetched(data, chosen, {**given, "where": None})
    except InputError as error:
        raise InputError(f"In {title}: {error}") from None

    def within(column: Column) -> Column:
        return replace(column, place=lambda row: f"{column.place(row)} in {title}")

    return {role: within(column) for role, column in columns.items()}


def rows_of(columns: Columns, chosen: NDArray[Any]) -> Columns:
    """These rows, by index or by mask. What was missing in them still is."""
    rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
    return {
        role: replace(
            column.take(rows), absent=None if column.absent is None else column.absent[rows]
        )
        for role, column in columns.items()
    }


def whole(columns: Columns, remedy: str) -> Columns:
    """For a table that describes the study: leaving out a row would change it, so none may be."""
    for column in columns.values():
        if (rows := column.missing()) is not None:
            place = column.place(int(rows.argmax()))
            raise InputError(f"{column.name} has no value at {place}. {remedy}")
    return columns


def complete(columns: Columns, given: Mapping[str, Any]) -> tuple[Columns, int]:
    """Without missing values, which the gate refuses or leaves out, and how many rows had one."""
    policy: gate.DataOptions = {"nan_policy": given.get("nan_policy", "raise")}
    first, *others = columns.values()
    sample = gate.cleaned(gate.Sample(first, others, {}, policy, {}))
    return dict(zip(columns, sample.columns(), strict=True)), sample.n_dropped


def disagreeing(owner: Factor, values: NDArray[Any]) -> tuple[NDArray[Any], list[int]]:
    """A value for each owner, and two rows of one owner that differ if any do."""
    shared = np.zeros(len(owner.labels), values.dtype)
    shared[owner.codes] = values
    differs = shared.take(owner.codes) != values
    if not differs.any():
        return shared, []
    rows = np.flatnonzero(owner.codes == owner.codes[differs].min())
    return shared, [int(rows[0]), int(rows[(values[rows] != values[rows[0]]).argmax()])]


def truth_of(cases: Factor, diseased: Flags, column: Column) -> Flags:
    truth, rows = disagreeing(cases, diseased)
    if rows:
        each = (f"{'diseased' if diseased[i] else 'normal'} at {column.place(i)}" for i in rows)
        raise InputError(
            f"The truth of case {quoted(cases.label(rows[0]))} differs between rows: it is "
            f"{' and '.join(each)}. Correct it, or give different cases different ids."
        )
    return truth


def groups_of(readers: Factor, column: Column | None) -> dict[str, Any]:
    """The study's fields for the groups of readers."""
    if column is None:
        return {}
    groups = one_spelling(column)
    reader_group, rows = disagreeing(readers, groups.codes)
    if rows:
        each = (f"{quoted(groups.label(row))} at {column.place(row)}" for row in rows)
        raise InputError(
            f"The group of reader {quoted(readers.label(rows[0]))} differs between rows: it is "
            f"{' and '.join(each)}. Correct it or, if {column.name} does not group readers, "
            f"leave it out with {option('group', '')}."
        )
    return {"groups": groups.labels, "reader_group": reader_group}


def one_spelling(column: Column) -> Factor:
    """Readers, modalities and the like. Two that would be read out alike are a slip."""
    found = factor(column)
    if column.value_labels:
        name_of = {plain(code): plain(name) for code, name in column.value_labels.items()}
        worded = tuple(name_of.get(label, label) for label in found.labels)
        found = found._replace(labels=worded) if len(set(worded)) == len(worded) else found
    seen: dict[str, int] = {}
    for code, label in enumerate(found.labels):
        if isinstance(label, str) and (other := seen.setdefault(_spoken(label), code)) != code:
            rows = (int((found.codes == each).argmax()) for each in (other, code))
            each = (f"{quoted(found.label(row))} at {column.place(row)}" for row in rows)
            raise InputError(
                f"{column.name} has {' and '.join(each)}. Spell them alike, or tell them apart by "
                "more than letter case, spaces or a full stop."
            )
    return found


def _spoken(label: str) -> str:
    signs = filter(str.isprintable, unicodedata.normalize("NFKC", label).casefold())
    return "".join(signs).replace(" ", "").rstrip(".")


def among(column: Column, labels: tuple[Any, ...], what: str, source: str) -> Codes:
    """Each row's index among the labels of another table, which must have them all."""
    own = factor(column)
    codes = translated(own, labels)
    if (codes < 0).any():
        row = int(codes.argmin())
        raise InputError(
            f"{what} {quoted(own.label(row))}, at {column.place(row)}, is not in {source}. "
            "Correct it, or add it there."
        )
    return codes.astype(np.uint32)


def combined(factors: Collection[Factor]) -> Keys:
    """One number a row, which sorts as its codes do, the first factor first."""
    size = prod(len(each.labels) for each in factors)
    if size >= 2**62:
        raise InputError(
            "Nearly every row has a modality, a reader and a case of its own. Check which columns "
            "these are."
        )
    first, *others = factors
    key: Keys = first.codes.astype(np.uint32 if size < 2**32 else np.int64)
    for labels, codes in others:
        if len(labels) > 1:
            key *= len(labels)
            key += codes
    return key


def separated(key: Keys, factors: Reversible[Factor]) -> list[Codes]:
    """The codes that :func:`combined` made these keys of."""
    codes = []
    for labels, _ in reversed(factors):
        if len(labels) > 1:
            earlier = key // len(labels)
            own = earlier * len(labels)
            codes.append(np.subtract(key, own, out=own).astype(np.uint32, copy=False))
            key = earlier
        else:
            codes.append(np.zeros(len(key), np.uint32))
    return codes[::-1]


def in_order(key: Keys) -> tuple[NDArray[np.intp] | slice, tuple[int, int] | None]:
    """What sorts the rows, and two rows that share a key if any do."""
    if (key[1:] > key[:-1]).all():
        return slice(None), None
    if key.max() < 4 * len(key):
        # In a study that is close to fully crossed, each row has a place waiting for it.
        rows = np.arange(len(key), dtype=np.min_scalar_type(-len(key)))
        places = np.full(int(key.max()) + 1, -1, rows.dtype)
        places[key] = rows
        order = places[places >= 0].astype(np.intp)
        if len(order) == len(key):
            return order, None
    order = key.argsort(kind="stable")
    repeats = np.flatnonzero(np.diff(key[order]) == 0)
    return order, (int(order[repeats[0]]), int(order[repeats[0] + 1])) if len(repeats) else None
