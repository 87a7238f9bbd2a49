"""A private DuckDB that stays off the network and leaves nothing behind."""

import glob
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.errors import InputError, option
from rocval.inputs.files.folder import private_folder
from rocval.inputs.files.memory import Budget, in_bytes

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_Result = TypeVar("_Result")

_ROWS_A_PIECE = 1 << 17
_TICK_SECONDS = 0.1
_TICKS_BEFORE_A_BAR = 20
_BYTES_A_THREAD = 64_000_000


class QueryError(Exception):
    """DuckDB could not read a file. The message is its own reason, on one line."""


def literal(text: str) -> str:
    """Text as SQL. A bound parameter would make DuckDB import pandas, which takes 0.2 s."""
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def path_literal(path: Path) -> str:
    """Escaped, because DuckDB takes every path for a pattern."""
    text = str(path.absolute())
    if text.encode(errors="replace").decode() != text:
        raise QueryError("its name is not valid UTF-8, so rename it")
    return literal(glob.escape(text))


@dataclass(frozen=True)
class Database:
    connection: "DuckDBPyConnection"
    folder: Path
    """For temporary files. Only this user can open it, and it goes when the database does."""
    budget: Budget

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self._run(lambda: self.connection.execute(query).fetchall())

    def arrays(self, query: str) -> list[NDArray[Any]]:
        """One array a column; a masked one where there are nulls."""
        columns: dict[str, Any] = self._run(lambda: self.connection.execute(query).fetchnumpy())
        return list(columns.values())

    def batches(self, query: str, size: int) -> Iterator[list[NDArray[Any]]]:
        """Arrays of about so many rows at a time, from a query that gives no nulls."""
        reader = self._run(
            lambda: self.connection.sql(query).to_arrow_reader(min(size, _ROWS_A_PIECE))
        )

        def gathered() -> list[NDArray[Any]]:
            # DuckDB ends a batch with each row group, however many rows are asked for.
            pieces, n_rows = [], 0
            while n_rows < size and (batch := next(reader, None)) is not None:
                pieces.append([column.to_numpy(zero_copy_only=False) for column in batch.columns])
                n_rows += len(batch)
            return [np.concatenate(column) for column in zip(*pieces, strict=True)]

        while columns := self._run(gathered):
            yield columns

    def _run(self, work: Callable[[], _Result]) -> _Result:
        import duckdb

        # On the main thread DuckDB may notice Ctrl-C late, and turns it into a RuntimeError.
        with ThreadPoolExecutor(max_workers=1) as worker:
            try:
                future = worker.submit(work)
                self._watch(future)
                return future.result()
            except duckdb.OutOfMemoryException:
                raise InputError(
                    "the data do not fit in memory and the space for temporary files (under "
                    f"TMPDIR). Free some, raise any {option('memory_limit')}, or read fewer rows."
                ) from None
            except (duckdb.Error, UnicodeError) as error:
                reason = str(error).partition("\n")[0][:300].rstrip(". ")
                raise QueryError("".join(filter(str.isprintable, reason))) from None
            except BaseException:
                self.connection.interrupt()
                raise

    def _watch(self, future: "Future[_Result]") -> None:
        """Waits for a query, and shows on a terminal how far a long one has come."""
        with ExitStack() as stack:
            bar = None
            for tick in count():
                # An endless wait would sleep through Ctrl-C once Polars has set its own handler.
                if wait([future], timeout=_TICK_SECONDS).done:
                    return
                if tick == _TICKS_BEFORE_A_BAR:
                    from tqdm import tqdm

                    shape = "Reading {l_bar}{bar}| {remaining} left"
                    bar = stack.enter_context(
                        tqdm(total=100, bar_format=shape, leave=False, disable=None)
                    )
                if bar is not None:
                    bar.update(max(0, min(int(self.connection.query_progress()), 100) - bar.n))


@contextmanager
def open_database(memory_limit: object = None) -> Iterator[Database]:
    import duckdb

    with private_folder() as folder:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "enable_external_file_cache": False,
            "python_enable_replacements": False,
            "temp_directory": str(folder / "spill"),
            "threads": _core.thread_count(),
        }
        budget = None if memory_limit is None else Budget.of_limit(memory_limit)
        if budget is not None:
            settings["memory_limit"] = f"{budget.engine}B"
            settings["threads"] = min(settings["threads"], budget.engine // _BYTES_A_THREAD)
        with closing(duckdb.connect(config=settings)) as connection:
            # DuckDB's own limit allows for a container's, as the size of the memory would not.
            [(own_limit,)] = connection.execute("""
                SET enable_progress_bar_print = false; SET enable_progress_bar = true;
                SET parquet_metadata_cache = true;
                SELECT current_setting('memory_limit')""").fetchall()
            yield Database(connection, folder, budget or Budget(in_bytes(own_limit) or 0, False))
