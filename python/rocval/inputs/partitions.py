"""A Dask frame as its distinct rows: counted where each partition is, and then merged."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval import _core
from rocval.errors import quoted
from rocval.inputs.column import Column
from rocval.inputs.containers import as_column

if TYPE_CHECKING:
    from collections.abc import Sequence

    import pandas as pd
    from numpy.typing import NDArray

_PLAIN = frozenset(map(np.dtype, "?bhilqBHILQfd"))
_MERGED_AT_ONCE = 8
# A row's place is its partition and its position there, in one number.
_ROWS_A_PARTITION = 2**36


def distinct_rows(frame: Any, names: Sequence[Any], cluster: Any = None) -> list[Column]:
    """Only these columns are read, and only their distinct rows reach this process."""
    once = list(dict.fromkeys(names))
    counts = frame[once].map_partitions(_counted, meta=_counted(frame[once]._meta))
    if cluster is not None and counts.npartitions > 1:
        # With each cluster in one partition, no two partitions have a row in common.
        counts = counts.shuffle(on=str(once.index(cluster)), ignore_index=True)
        counts = counts.map_partitions(_merged, meta=counts._meta)
    else:
        while counts.npartitions > 1:
            counts = counts.repartition(npartitions=-(-counts.npartitions // _MERGED_AT_ONCE))
            counts = counts.map_partitions(_merged, meta=counts._meta)
    table = counts.compute().sort_values("first")
    repeats, firsts = (table[name].to_numpy(np.int64) for name in ("repeats", "first"))

    def place(entry: int) -> str:
        partition, position = divmod(int(firsts[entry]), _ROWS_A_PARTITION)
        return f"position {position} of partition {partition}"

    columns = (as_column(table[str(once.index(n))], f"column {quoted(n)}") for n in names)
    return [replace(c, repeats=repeats, place=place, first_rows=lambda: firsts) for c in columns]


def _counted(rows: pd.DataFrame, partition_info: dict[str, Any] | None = None) -> pd.DataFrame:
    """The columns are renamed by their positions, so that none clashes with the two added."""
    start = (partition_info["number"] if partition_info else 0) * _ROWS_A_PARTITION
    for name, column in rows.items():
        if column.dtype == object:
            as_column(column, f"column {quoted(name)}")  # Names what cannot be counted.
    firsts, repeats = _core.distinct_rows([_comparable(column) for _, column in rows.items()], None)
    table = rows.take(firsts).set_axis(list(map(str, range(rows.shape[1]))), axis=1)
    return table.reset_index(drop=True).assign(repeats=repeats, first=start + firsts.astype(int))


def _merged(table: pd.DataFrame) -> pd.DataFrame:
    """Alike rows become the first of them."""
    table = table.sort_values("first", kind="stable")
    *columns, repeats, _ = (_comparable(column) for _, column in table.items())
    firsts, repeats = _core.distinct_rows(columns, repeats)
    return table.take(firsts).reset_index(drop=True).assign(repeats=repeats)


def _comparable(column: pd.Series[Any]) -> NDArray[Any]:
    """Numbers that are equal just where the values are. None is converted, so no two can merge."""
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype in _PLAIN and not column.hasnans:
        return np.require(column.to_numpy(), requirements=["C", "A"])
    return column.factorize(use_na_sentinel=False)[0]
