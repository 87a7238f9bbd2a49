"""Parquet files as a relation, in their own types."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rocval.errors import InputError, quoted
from rocval.inputs.files.cells import NUMPY_TYPES, Relation
from rocval.inputs.files.database import Database, QueryError, identifier, path_literal
from rocval.inputs.files.intake import Intake
from rocval.inputs.files.names import position
from rocval.inputs.files.paths import shown

_EXACT_BELOW = {"FLOAT": 2**24, "DOUBLE": 2**53}

Schema = list[tuple[str, str | None]]
"""A file's columns: the name, and how the values are stored."""


def column_names(database: Database, path: Path) -> list[str]:
    own = [name for name, _ in _inspect(database, path)[0]]
    return own + _folder_keys(path, own)


def open_parquet(
    intake: Intake, paths: Sequence[Path], names: Sequence[str], *, streamed: bool
) -> Relation:
    database = intake.database
    schemas, sizes = zip(*(_inspect(database, path) for path in paths), strict=True)
    own = [name for name, _ in schemas[0]]
    known = own + _folder_keys(paths[0], own)
    found = {name: known[position(name, known, shown(paths[0]))] for name in names}
    keys = [name for name in names if found[name] not in own]
    hive = "true, hive_types_autocast = false" if keys else "false"
    # Parquet's statistics say nothing of NaN, and DuckDB would take that for there being none.
    source = f"""read_parquet([{", ".join(map(path_literal, paths))}],
        can_have_nan = true, union_by_name = {len(paths) > 1}, hive_partitioning = {hive})"""

    storage, spellings = defaultdict(set), defaultdict(list)
    for path, schema in zip(paths, schemas, strict=True):
        for name in (name for name in names if name not in keys):
            spelling, stored = schema[position(name, [other for other, _ in schema], shown(path))]
            storage[name].add(stored)
            spellings[name].append(spelling)

    # By position, because DuckDB renames one of 'Score' and 'score'.
    chosen = [
        identifier(found[name]) if name in keys else f"#{own.index(found[name]) + 1}"
        for name in names
    ]
    types = [row[1] for row in database.rows(f"DESCRIBE SELECT {', '.join(chosen)} FROM {source}")]
    columns = [
        f"{column if type_ in NUMPY_TYPES else f'{column}::VARCHAR'} AS c{order}"
        for order, (column, type_) in enumerate(zip(chosen, types, strict=True))
    ]
    # Numbers are fetched in one pass, straight from the files. Text takes several.
    as_view = streamed or set(types) <= set(NUMPY_TYPES)
    whole_type = types[0] if types[0] in NUMPY_TYPES and types[0] not in _EXACT_BELOW else None
    query = f"SELECT {', '.join(columns)} FROM {source}"
    intake.load(query, sum(sizes), as_view=as_view, whole_type=whole_type)
    intake.keep(*sizes)

    for order, (name, type_) in enumerate(zip(names, types, strict=True)):
        if type_ in _EXACT_BELOW and storage[name] & {"INT32", "INT64"}:
            _refuse_rounding(database, f"c{order}", name, _EXACT_BELOW[type_])

    def place(row: int) -> str:
        part, index = intake.part_and_row(row)
        return f"row {index + 1} of {shown(paths[part])}"

    def category_order(order: int) -> Sequence[str] | None:
        if types[order] != "VARCHAR" or names[order] in keys:
            return None
        parts = zip(paths, spellings[names[order]], sizes, strict=True)
        orders = {_stored_order(path, name) for path, name, size in parts if size}
        return orders.pop() if len(orders) == 1 else None

    return Relation(types, place, category_order=category_order)


def _folder_keys(path: Path, own: Sequence[str]) -> list[str]:
    """A partitioned folder keeps some columns in its subfolders' names, as in site=A/."""
    keys = (folder.partition("=")[0] for folder in path.parent.parts if "=" in folder)
    return [key for key in keys if key not in own]


def _stored_order(path: Path, name: str) -> tuple[str, ...] | None:
    """The categories of an ordered factor, categorical or enum, which DuckDB does not show."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with path.open("rb") as stream, suppress(pa.ArrowException):
        file = pq.ParquetFile(stream)
        if getattr(file.schema_arrow.field(name).type, "ordered", False):
            first = next(file.iter_batches(1, columns=[name]))
            return tuple(first[name].dictionary.to_pylist())
    return None


def _inspect(database: Database, path: Path) -> tuple[Schema, int]:
    file = path_literal(path)
    try:
        [(size,)] = database.rows(f"SELECT num_rows FROM parquet_file_metadata({file})")
        tree = database.rows(f"SELECT name, type, num_children FROM parquet_schema({file})")
    except QueryError as error:
        raise InputError(
            f"{shown(path)} is damaged or is not Parquet ({error}). Copy or export it again."
        ) from None
    return list(_top_level(tree[1:])), size


def _top_level(
    tree: Sequence[tuple[str, str | None, int | None]],
) -> Iterator[tuple[str, str | None]]:
    """The columns of a schema that is listed depth first, without the fields nested in them."""
    nested = 0
    for name, storage, children in tree:
        if nested:
            nested -= 1
        else:
            yield name, storage
        nested += children or 0


def _refuse_rounding(database: Database, column: str, name: str, limit: int) -> None:
    if database.rows(f"SELECT 1 FROM cells WHERE abs({column}) BETWEEN {limit} AND 2e19 LIMIT 1"):
        raise InputError(
            f"column {quoted(name)} has integers in some files and floats in others, and its "
            "values are too large to mix exactly. Save every file with the same type."
        )
