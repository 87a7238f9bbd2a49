"""From a path and some column names to columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocval.errors import InputError, quoted
from rocval.inputs.column import Column, Fetched, Kind, Reading
from rocval.inputs.containers import is_masked
from rocval.inputs.files.cells import NUMPY_TYPES, SPACES, Cells
from rocval.inputs.files.file import File
from rocval.inputs.files.labels import in_order, read_labels
from rocval.inputs.files.numbers import has_words, is_finer_than_floats, read_numbers
from rocval.inputs.files.table import Table, open_table

_EVERY_ROW = Reading()


def read_rows(
    file: File, wanted: Sequence[tuple[str, Kind]], reading: Reading = _EVERY_ROW
) -> Fetched:
    """One column for each request, in order. A name may be asked for more than once."""
    if not wanted:
        return Fetched([])
    with open_table(file, [name for name, _ in wanted], reading) as table:
        repeats = table.database.arrays("SELECT n FROM cells")[0] if table.intake.counted else None
        columns = [read_column(table, name, table.cells(name), kind) for name, kind in wanted]
        return Fetched([replace(column, repeats=repeats) for column in columns], table.n_unselected)


def read_column(table: Table, name: str, cells: Cells, kind: Kind) -> Column:
    order = table.names.index(name)
    if cells.type_ in NUMPY_TYPES:
        return fetch_native(cells)
    if (categories := table.relation.category_order(order)) is not None:
        column = in_order(read_labels(cells), [text.strip(SPACES) for text in categories])
    elif _holds_labels(cells) and (kind == "label" or (kind == "either" and has_words(cells))):
        column = read_labels(cells)
    else:
        require_numerals(cells, "label" if kind == "label" else "number")
        column = read_numbers(cells, table.mark(cells))
    place, first_rows = cells.origin
    names = table.relation.value_labels.get(order)
    return replace(column, place=place, first_rows=first_rows, value_labels=names)


def fetch_native(cells: Cells) -> Column:
    """A column that DuckDB holds in one of NumPy's types."""
    values, (place, first_rows) = cells.fetch(cells.sql), cells.origin
    absent = np.ma.getmaskarray(values) if is_masked(values) and values.mask.any() else None
    values = values.filled(0) if is_masked(values) else values
    return Column(cells.name, values, absent=absent, place=place, first_rows=first_rows)


def require_numerals(cells: Cells, kind: Kind = "number") -> None:
    if not cells.is_decimal and cells.type_ not in ("VARCHAR", "BLOB", '"NULL"'):
        raise InputError(
            f"{cells.name} holds values of type {quoted(cells.type_)}, not {kind}s. "
            "Convert it, or choose another column."
        )


def _holds_labels(cells: Cells) -> bool:
    if cells.is_decimal:
        return is_finer_than_floats(cells)
    return not cells.type_.endswith("]") and not cells.type_.startswith(("STRUCT", "MAP"))
