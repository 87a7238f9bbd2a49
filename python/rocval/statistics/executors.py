"""Replicates and studies on other processes or machines.

Each block of replicates has its own random stream, and work is split on whole blocks. So it makes
no difference who runs a block, or how often: a lost piece is simply run again.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, TypeAlias, TypeVar

import numpy as np

from rocval import _core
from rocval.errors import InputError, quoted

_Answer = TypeVar("_Answer")

Executor: TypeAlias = Any
"""A Dask client, a :class:`concurrent.futures.Executor`, or "dask" for the current client."""

# Enough to keep every worker busy to the end, and to lose little with one.
_PIECES_A_WORKER = 4


def _checked(executor: Executor) -> Executor:
    if isinstance(executor, str) and executor == "dask":
        return _current_client()
    if hasattr(executor, "submit") and not isinstance(executor, type):
        return executor
    raise InputError(
        f"executor is {quoted(executor)}. Give a Dask client, a concurrent.futures executor, "
        "or 'dask' for the client that is running."
    )


def _current_client() -> Executor:
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise ImportError('This needs Dask: pip install "rocval[dask]"') from error
    try:
        return distributed.default_client()
    except ValueError:
        raise InputError(
            "executor='dask' needs a client. Start one with dask.distributed.Client(...)."
        ) from None


@contextmanager
def spread(
    executor: Executor,
    jobs: Sequence[Callable[[range], _Answer]],
    total: int,
    advance: _core.Advance,
) -> Iterator[Iterator[list[_Answer]]]:
    """For each job in turn, its answers on consecutive pieces of ``range(total)``.

    Whatever has not run when the block ends, by an error or by Ctrl-C, is cancelled.
    """
    executor = _checked(executor)
    is_dask = hasattr(executor, "nthreads")
    workers = sum(executor.nthreads().values()) if is_dask else os.cpu_count()
    pieces = -(-_PIECES_A_WORKER * (workers or 1) // len(jobs))
    size = -(-total // (pieces * _core.BLOCK)) * _core.BLOCK
    spans = [range(start, min(start + size, total)) for start in range(0, total, size)]
    futures: list[list[Any]] = []

    def answers() -> Iterator[list[_Answer]]:
        while futures:
            found = []
            for future, span in zip(futures[0], spans, strict=True):
                found.append(future.result())
                advance(len(span))
            del futures[0]
            yield found

    try:
        for job in jobs:
            futures.append([])
            # Dask sends a task's result to each worker once. Unlike scattered data, it can make
            # that result again if the worker that holds it is lost.
            keywords = {"pure": False} if is_dask else {}
            shared = executor.submit(_itself, job, **keywords) if is_dask else job
            futures[-1].extend(executor.submit(_run, shared, span, **keywords) for span in spans)
        yield answers()
    finally:
        for waiting in futures:
            for future in waiting:
                future.cancel()


def joined(pieces: Iterable[Sequence[_core.Floats]]) -> list[_core.Floats]:
    """Whole columns, from the columns of each piece."""
    return [np.concatenate(column) for column in zip(*pieces, strict=True)]


def _itself(job: _Answer) -> _Answer:
    return job


def _run(job: Callable[[range], _Answer], span: range) -> _Answer:
    return job(span)
