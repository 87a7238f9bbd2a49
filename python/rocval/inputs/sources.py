"""Finding the columns that a call names: given directly, in a frame, or in a file."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs.column import Column, Fetched, Kind, Reading
from rocval.inputs.containers import as_column, frame_names

if TYPE_CHECKING:
    from rocval.inputs.files import File


class Wanted(NamedTuple):
    argument: str
    """The keyword that the user gave it for."""
    value: Any
    kind: Kind


def fetch(wanted: Sequence[Wanted], data: Any) -> list[Column]:
    """Columns of one length, with an entry for each row."""
    return fetch_rows(wanted, data, Reading()).columns


def fetch_rows(wanted: Sequence[Wanted], data: Any, reading: Reading) -> Fetched:
    """Columns of one length, whose entries belong together."""
    file = as_file(data)
    if file is None and reading.where is not None:
        raise InputError(
            f"{option('where')} selects rows of a file. Give a path as data=, or select the rows "
            "of these data first."
        )
    if data is None:
        return Fetched(aligned([(item.argument, item.value) for item in wanted]))
    for argument, value, _ in wanted:
        if not isinstance(value, str | int):
            raise InputError(
                f"With data=, {argument} is a column's name, not a {type(value).__name__}."
            )
    if file is not None:
        from rocval.inputs.files import read_rows

        return read_rows(file, [(str(item.value), item.kind) for item in wanted], reading)
    names = [item.value for item in wanted]
    if _is_dask(data) and hasattr(data, "columns"):
        from rocval.inputs.partitions import distinct_rows

        _check_names(names, list(data.columns))
        if reading.distinct:
            cluster = next((item.value for item in wanted if item.argument == "cluster"), None)
            return Fetched(distinct_rows(data, names, cluster))
        data = data[list(dict.fromkeys(names))].compute()
    frame = _holding(names, data)
    return Fetched(aligned([(f"column {quoted(name)}", frame[name]) for name in names]))


def as_file(data: Any) -> "File | None":
    """The file that ``data=`` stands for, if it is not data in memory."""
    if not isinstance(data, str | os.PathLike) and type(data).__module__ != "rocval":
        return None
    from rocval.inputs.files import File

    if isinstance(data, str | os.PathLike):
        return File(data)
    return data if isinstance(data, File) else None


def _is_dask(value: object) -> bool:
    return type(value).__module__.partition(".")[0] == "dask"


def _holding(names: list[Any], data: Any) -> Any:
    """Something that gives each of these columns by its name."""
    known = list(data) if isinstance(data, Mapping) else frame_names(data)
    if isinstance(data, np.ndarray):
        known = list(data.dtype.names or ())
    if known is not None:
        _check_names(names, known)
        return data
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"data is of type {type(data).__name__}. Give a frame, a dict or a file's path."
        )
    _check_names(names, frame.collect_schema().names())
    if isinstance(frame, nw.LazyFrame):
        frame = frame.select(*dict.fromkeys(names)).collect()
    return {name: frame.get_column(name).to_native() for name in names}


def _check_names(names: list[Any], known: list[Any]) -> None:
    for name in names:
        if known.count(name) > 1:
            raise InputError(f"The data have several columns named {quoted(name)}. Rename them.")
        if name not in known:
            from difflib import get_close_matches

            nearest = get_close_matches(str(name), list(map(str, known)), n=1)
            hint = f"Did you mean {quoted(nearest[0])}?" if nearest else ""
            hint = hint or f"There are {listed(map(quoted, known)) or 'no named columns'}."
            raise InputError(f"The data have no column {quoted(name)}. {hint}")


def aligned(named: list[tuple[str, Any]], beside: Column | None = None) -> list[Column]:
    """Columns whose rows belong together, and with those of one that was read before."""
    for name, values in named:
        if _is_dask(values):
            raise InputError(
                f"{name} is held by Dask, and would be fetched whole. Give a Dask frame as data= "
                "and name its columns, or call .compute() first."
            )
    columns = [as_column(values, name) for name, values in named]
    for column in columns:
        first = columns[0] if beside is None else beside
        if len(column) != len(first):
            raise InputError(
                f"{first.name} has {plural(len(first), 'row')} and {column.name} has "
                f"{len(column):,}. Give one value for each row in both."
            )
    check_indexes(named)
    return columns


def check_indexes(named: list[tuple[str, Any]]) -> None:
    """pandas users expect rows to be matched by index, and they are matched by position."""
    indexed = [(name, values.index) for name, values in named if hasattr(values, "iloc")]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise InputError(
                f"The indexes of {indexed[0][0]} and {name} differ, so their rows may not belong "
                "together. Align them, or pass .to_numpy() to match rows by position."
            )
