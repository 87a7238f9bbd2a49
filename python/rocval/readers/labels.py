"""Modalities, readers, cases and lesions as codes, in an order that the rows' does not affect."""

import re
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocval.inputs.column import Column
from rocval.inputs.labels import numbered, tidy

Codes: TypeAlias = NDArray[np.uint32]

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0+)?")


class Factor(NamedTuple):
    labels: tuple[Any, ...]
    codes: Codes
    """Each row's index among the labels."""

    def label(self, row: int) -> Any:
        return self.labels[self.codes[row]]


def constant(n_rows: int) -> Factor:
    """What stands for a column that the study does without."""
    return Factor((1,), np.zeros(n_rows, np.uint32))


def factor(column: Column) -> Factor:
    """The labels in use: an ordered categorical's in its order, others with 2 before 10."""
    if column.categories is None:
        values, codes = _distinct(column.values)
        labels = values.tolist()
        return Factor(tuple(map(plain, labels) if values.dtype.kind == "f" else labels), codes)
    in_use = _in_use(column.values, len(column.categories))
    spelt = [plain(label) for label in column.categories[in_use].tolist()]
    places = np.zeros(len(in_use), np.uint32)
    labels, places[in_use] = numbered(spelt, keep_order=column.ordered)
    return Factor(tuple(labels), places.take(column.values))


def translated(own: Factor, labels: tuple[Any, ...]) -> NDArray[np.int64]:
    """Each row's index among another table's labels, or -1."""
    if own.labels == labels:
        return own.codes.astype(np.int64)
    code_of = {label: code for code, label in enumerate(labels)}
    return np.array([code_of.get(label, -1) for label in own.labels], np.int64)[own.codes]


def named(labels: tuple[Any, ...], codes: NDArray[Any]) -> NDArray[Any]:
    """The labels of these codes, as a column of a table."""
    whole = all(type(label) is int and abs(label) < 2**63 for label in labels)
    column: NDArray[Any] = np.fromiter(labels, np.int64 if whole else object)[codes]
    return column


def plain(label: Any) -> Any:
    """The one form of a label, wherever it was stored: 7, 7.0 and " 7" are 7. "07" is not."""
    if isinstance(label, str):
        text = tidy(label)
        return int(whole[1]) if (whole := _WHOLE.fullmatch(text)) else text
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _in_use(codes: NDArray[Any], bound: int) -> NDArray[np.bool_]:
    seen = np.zeros(bound, bool)
    seen[codes] = True
    return seen


def _distinct(values: NDArray[Any]) -> tuple[NDArray[Any], Codes]:
    whole = values.dtype.kind in "iu" and len(values)
    if whole and values.min() >= 0 and values.max() < 4 * len(values) + 256:
        # Ids are mostly small numbers, which need no sort.
        seen = _in_use(values, int(values.max()) + 1)
        return seen.nonzero()[0], (seen.cumsum(dtype=np.uint32) - np.uint32(1)).take(values)
    distinct, codes = np.unique(values, return_inverse=True)
    return distinct, codes.astype(np.uint32)
