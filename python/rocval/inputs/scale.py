"""The user's units: from scores to numbers that the core can rank, and back."""

from collections.abc import Mapping, Set
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs.column import Column
from rocval.inputs.containers import NEVER_ROUNDED, for_core, is_missing, is_number, is_several
from rocval.inputs.labels import as_labels, code_named, fold, rows_of_each

Direction = Literal["higher", "lower"]


class Binning(NamedTuple):
    """What agreed bins were made from."""

    categories: tuple[Any, ...] | None
    """None if the scores were numbers."""


class Scale(NamedTuple):
    direction: Direction
    dtype: np.dtype[Any]
    """Of the scores, or of their indices among the labels."""
    labels: tuple[Any, ...] | None = None
    """What those numbers index, lowest first, if they are not the scores themselves."""
    ordinal: bool = False
    """Whether the labels are categories, rather than numbers too fine for a machine type."""
    binning: Binning | None = None
    """With it, the labels are the cut-offs at which bins begin, and a name for the open bin."""

    def edges(self) -> tuple[Any, ...]:
        """The cut-offs between the bins, lowest first. Empty unless the scores are binned."""
        if self.binning is None or self.labels is None:
            return ()
        return self.labels[:-1] if self.direction == "lower" else self.labels[1:]

    def notes(self) -> tuple[str, ...]:
        if self.binning is None:
            return ()
        return (
            f"The scores are binned at {listed(map(quoted, self.edges()))}. Counts at these "
            "cut-offs are exact, but people in one bin count as tied, which as a rule lowers "
            "the AUC.",
        )

    def decode(self, bits: NDArray[np.uint64]) -> NDArray[Any]:
        """The core's scores, in the user's units."""
        wide = np.float64 if self.dtype.kind == "f" else np.int64
        numbers: NDArray[Any] = bits if self.dtype == np.uint64 else bits.view(wide)
        if self.labels is not None:
            return np.fromiter(self.labels, dtype=object, count=len(self.labels)).take(numbers)
        return numbers.astype(self.dtype, copy=False)

    def comparable(self, score: float) -> Any:
        """One of the core's scores, in the form that :meth:`threshold` gives."""
        return score if self.labels is None or self.ordinal else self.labels[int(score)]

    def threshold(self, threshold: object) -> Any:
        """A user's threshold as a Python number, which compares exactly with any other."""
        if self.ordinal and self.labels is not None:
            position = _positions(self.labels).get(fold(threshold))
            if position is None and self.binning is not None:
                raise InputError(
                    f"The scores are binned, and no bin begins at {quoted(threshold)}. "
                    f"Choose from {listed(map(quoted, self.edges()), 20, 'or')}."
                )
            if position is None:
                raise InputError(
                    f"The cut-off {quoted(threshold)} is not a level of the score. "
                    f"Choose from {listed(map(quoted, self.labels), 20, 'or')}."
                )
            return position
        if not is_number(threshold) or is_missing(threshold):
            raise InputError(f"The cut-off is {quoted(threshold)}. Give a number.")
        number: Any = threshold.item() if isinstance(threshold, np.generic) else threshold
        if self.dtype.kind != "f" or abs(number) > float(np.finfo(self.dtype).max):
            return number
        # float32 holds 0.7 as 0.69999999, and whoever types 0.7 means that score.
        typed = number if isinstance(number, NEVER_ROUNDED) else float(number)
        held = self.dtype.type(number)
        return held.item() if float(str(held)) == typed else typed


def rankable(column: Column, direction: Direction, levels: object) -> tuple[NDArray[Any], Scale]:
    """Numbers in the scores' order, and the way back from them."""
    if levels is not None:
        order = _checked(levels)
        codes = _codes_by(order, column)
        return codes, Scale(direction, codes.dtype, order, ordinal=True)
    if column.categories is None:
        return for_core(column.values), Scale(direction, column.values.dtype)
    labels = tuple(column.categories)
    if not column.ordered and not all(map(is_number, labels)):
        texts = [label for label in labels if not is_number(fold(label))]
        if not texts:
            raise InputError(f"The score, {column.name}, holds numbers as text. Convert them.")
        raise InputError(
            f"The score, {column.name}, holds {listed(map(quoted, texts))}, not numbers. If these "
            f"are ordered categories, list them from lowest to highest with {option('levels')}."
        )
    codes = column.values.astype(np.int64, copy=False)
    return codes, Scale(direction, codes.dtype, labels, column.ordered)


def _positions(order: tuple[Any, ...]) -> dict[object, int]:
    return {fold(level): index for index, level in enumerate(order)}


def _checked(levels: Any) -> tuple[Any, ...]:
    if isinstance(levels, Set | Mapping) or not is_several(levels):
        raise InputError("levels is a list of the score's categories, from lowest to highest.")
    order = tuple(level.item() if isinstance(level, np.generic) else level for level in levels)
    if len(_positions(order)) < len(order):
        raise InputError(
            f"A level is listed twice in {listed(map(quoted, order))}. List each once."
        )
    return order


def _codes_by(order: tuple[Any, ...], column: Column) -> NDArray[np.int64]:
    labels, codes = as_labels(column)
    position = _positions(tuple(code_named(column, level) for level in order))
    positions = [position.get(fold(label), -1) for label in labels]
    if -1 in positions:
        rows = rows_of_each(labels, codes)
        unknown = [index for index, place in enumerate(positions) if place < 0 and rows[index]]
        if unknown:
            first = column.place(column.first(np.isin(codes, unknown)))
            raise InputError(
                f"The score, {column.name}, holds {listed(quoted(labels[i]) for i in unknown)} "
                f"(first at {first}), which the levels do not list. Add to {option('levels')}."
            )
    ranked: NDArray[np.int64] = np.array(positions, dtype=np.int64)[codes]
    return ranked
