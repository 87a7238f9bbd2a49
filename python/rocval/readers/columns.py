"""Finding a study's columns in a table, and checks that every kind of study needs."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs import gate
from rocval.inputs.column import Column, Kind
from rocval.inputs.containers import frame_names
from rocval.inputs.sources import Wanted, fetch
from rocval.readers.labels import Codes, Factor
from rocval.results import Table

Columns: TypeAlias = dict[str, Column]
"""A table's columns by their roles: "reader", "rating" and so on."""


def names_by_role(
    known: Sequence[Any], needed: Sequence[str], optional: Sequence[str], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Each role's column: the one that a keyword names, else the one named as the role is."""
    chosen = {role: given[role] for role in (*needed, *optional) if given.get(role) is not None}
    free = [name for name in known if name not in chosen.values()]
    for role in (*needed, *optional):
        if role in chosen or (role in given and role in optional):
            continue
        alike = [role] if role in free else [n for n in free if str(n).strip().lower() == role]
        if alike:
            chosen[role] = alike[0]
        elif role in needed:
            raise InputError(
                f"The data have no column {role!r}. Say which of {listed(map(quoted, known), 12)} "
                f"it is, with {option(role)}."
                if known
                else f"The data have no named columns. They need {listed(needed)}."
            )
    roles = list(chosen)
    for index, role in enumerate(roles):
        for other in roles[:index]:
            if isinstance(chosen[role], str | int) and chosen[role] == chosen[other]:
                raise InputError(
                    f"{quoted(chosen[role])} is both the {other} and the {role}. Name two columns."
                )
    return chosen


def kind_of(role: str, given: Mapping[str, Any]) -> Kind:
    numeric = role == "weight" or (role == "rating" and given.get("levels") is None)
    return "number" if numeric else "label"


def from_frame(
    data: Any, needed: Sequence[str], optional: Sequence[str], given: Mapping[str, Any]
) -> Columns:
    if isinstance(data, Table):
        data = {name: data[name] for name in data}
    names = names_by_role(_names(data), needed, optional, given)
    wanted = [Wanted(role, name, kind_of(role, given)) for role, name in names.items()]
    return dict(zip(names, fetch(wanted, data), strict=True))


def _names(data: Any) -> list[Any]:
    if isinstance(data, np.ndarray):
        return list(data.dtype.names or ())
    if (names := list(data) if isinstance(data, Mapping) else frame_names(data)) is not None:
        return names
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"The table is of type {type(data).__name__}. Give a frame or a dict of columns, or "
            "open a file with rv.readers.read."
        )
    return frame.collect_schema().names()


def complete(columns: Columns, given: Mapping[str, Any]) -> tuple[Columns, int]:
    """Without missing values, which the gate refuses or leaves out, and how many rows had one."""
    policy: gate.DataOptions = {"nan_policy": given.get("nan_policy", "raise")}
    first, *others = columns.values()
    sample = gate.cleaned(gate.Sample(first, others, {}, policy, {}))
    return dict(zip(columns, sample.columns(), strict=True)), sample.n_dropped


def dropped(n_rows: int) -> tuple[str, ...]:
    return (f"Left out for a missing value: {plural(n_rows, 'row')}.",) if n_rows else ()


def one_for_each(
    owner: Factor,
    values: NDArray[Any],
    labels: Sequence[Any],
    column: Column,
    names: tuple[str, str],
) -> NDArray[Any]:
    """The value that all rows of each owner share. ``names`` are the owner's and the value's."""
    shared = np.zeros(len(owner.labels), values.dtype)
    shared[owner.codes] = values
    differs = shared.take(owner.codes) != values
    if differs.any():
        rows = np.flatnonzero(owner.codes == owner.codes[differs].min())
        one, other = rows[0], rows[(values[rows] != values[rows[0]]).argmax()]
        whose, what = names
        raise InputError(
            f"The {what} of {whose} {quoted(owner.label(one))} differs between rows: it is "
            f"{labels[int(values[one])]} at {column.place(int(one))} and "
            f"{labels[int(values[other])]} at {column.place(int(other))}. Correct it, or give "
            f"different {whose}s different ids."
        )
    return shared


def groups_of(readers: Factor, groups: Factor, column: Column) -> Codes:
    labels = list(map(quoted, groups.labels))
    return one_for_each(readers, groups.codes, labels, column, ("reader", "group"))


def combined(factors: Collection[Factor]) -> NDArray[np.int64]:
    """One number a row, which sorts as its codes do, the first factor first."""
    first, *others = factors
    key, size = first.codes.astype(np.int64), len(first.labels)
    for labels, codes in others:
        if len(labels) > 1:
            size *= len(labels)
            if size >= 2**62:
                raise InputError(
                    "Nearly every row has a modality, a reader and a case of its own. Check "
                    "which columns these are."
                )
            key *= len(labels)
            key += codes
    return key


def in_order(key: NDArray[np.int64]) -> tuple[NDArray[np.intp] | slice, tuple[int, int] | None]:
    """What sorts the rows, and two rows that share a key if any do."""
    if (key[1:] > key[:-1]).all():
        return slice(None), None
    if key.max() < 4 * len(key):
        # In a study that is close to fully crossed, each row has a place waiting for it.
        places = np.full(int(key.max()) + 1, -1)
        places[key] = np.arange(len(key))
        order = places[places >= 0]
        if len(order) == len(key):
            return order, None
    order = key.argsort(kind="stable")
    repeats = np.flatnonzero(np.diff(key[order]) == 0)
    return order, (int(order[repeats[0]]), int(order[repeats[0] + 1])) if len(repeats) else None
