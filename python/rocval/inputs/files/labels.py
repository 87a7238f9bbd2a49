"""Text as codes into its sorted distinct values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocval.inputs.column import Column
from rocval.inputs.files.cells import MISSING, Cells, one_of


def read_labels(cells: Cells) -> Column:
    database = cells.database
    # Each spelling is stripped once, and only the distinct labels become Python strings.
    database.rows(f"""
        CREATE OR REPLACE TABLE spellings AS
        SELECT {cells.sql} AS spelling, {cells.stripped} AS label
        FROM (SELECT DISTINCT {cells.sql} FROM {cells.table})""")
    database.rows(f"""
        CREATE OR REPLACE TABLE spellings AS
        SELECT *, (dense_rank() OVER (ORDER BY label) - 1)::INTEGER AS code
        FROM spellings WHERE NOT {one_of("label", MISSING)}""")
    codes, labels = database.arrays("SELECT code, label FROM spellings")
    categories = np.empty(codes.max(initial=-1) + 1, dtype=object)
    categories[codes] = labels

    # A join returns rows in any order, and placing them by number is quicker than sorting.
    rows, codes = database.arrays(f"""
        SELECT cell.rowid, code
        FROM {cells.table} AS cell JOIN spellings ON {cells.sql} = spelling""")
    [(size,)] = database.rows(f"SELECT count(*) FROM {cells.table}")
    values = np.zeros(size, dtype=np.int32)
    values[rows] = codes
    absent = None
    if len(rows) < size:
        absent = np.ones(size, dtype=np.bool_)
        absent[rows] = False
    return Column(cells.name, values, categories, absent=absent)


def in_order(column: Column, order: Sequence[str]) -> Column:
    """As ordered categories, unless a label is not among them."""
    known = [label for label in dict.fromkeys(order) if label not in MISSING]
    position = {label: index for index, label in enumerate(known)}
    labels = [] if column.categories is None else column.categories.tolist()
    if not labels or not position.keys() >= set(labels):
        return column
    codes = np.array([position[label] for label in labels], dtype=np.int32)[column.values]
    return replace(column, values=codes, categories=np.array(known, dtype=object), ordered=True)
