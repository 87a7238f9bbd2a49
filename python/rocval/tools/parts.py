"""What both comparisons take and give: named parts, and tables of estimates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rocval.errors import InputError, quoted
from rocval.results.table import by_column

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.tools import Rows

_Part = TypeVar("_Part")


def named(given: Any, kind: type[_Part], otherwise: str) -> dict[Any, _Part]:
    """A dict or a list of things of one kind, each by its key or its position."""
    parts = dict(enumerate(given)) if isinstance(given, list | tuple) else given
    if not isinstance(parts, Mapping) or not all(isinstance(it, kind) for it in parts.values()):
        raise InputError(f"Give a list or a dict of {kind.__name__}s, or else {otherwise}.")
    if len(parts) < 2:
        raise InputError(f"A comparison needs at least two {kind.__name__}s. Give more.")
    return dict(parts)


def refuse_data_options(given: Mapping[str, object], kind: type) -> None:
    for name in given:
        raise InputError(
            f"{quoted(name)} is for rows, and these {kind.__name__}s are counted already. "
            "Give it to rv.roc."
        )


def objects(values: Sequence[Any]) -> NDArray[Any]:
    return np.fromiter(values, dtype=object, count=len(values))


def columns(rows: Rows, value: str, *others: str) -> dict[str, NDArray[Any]]:
    """The core's estimates, with the other numbers that it gives for each."""
    numbers, notes = rows
    return by_column((value, "se", "low", "high", *others), numbers) | {"notes": objects(notes)}
