"""When two spellings are the same label, and which of two labels comes first."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.errors import InputError, listed, quoted
from rocval.inputs.column import Column
from rocval.inputs.containers import as_first_seen


def tidy(text: str) -> str:
    """Without its stray spaces, and with its accents stored in one way."""
    return normalize("NFC", text.strip())


def caseless(label: object) -> object:
    """Text without its letter case, its stray spaces, or how its accents are stored."""
    return tidy(label.casefold()) if isinstance(label, str) else label


def fold(label: object) -> Hashable:
    """What is left of a label without its letter case, stray spaces or number format."""
    if isinstance(label, np.generic):
        label = label.item()
    if not isinstance(label, str):
        with suppress(TypeError):
            hash(label)
            return label
        return repr(label)
    text = str(caseless(label))
    if text[-1:].isdigit() and "_" not in text:
        for number in (int, float):
            with suppress(ValueError):
                return number(text.replace(",", "."))
    return {"true": 1, "false": 0}.get(text, text)


def as_labels(column: Column) -> tuple[list[object], np.ndarray]:
    """The labels that a column may hold, and each row's index among them."""
    if column.categories is not None:
        return column.categories.tolist(), column.values
    values = column.values
    if len(values) and ((is_high := values == values.max()) | (values == values.min())).all():
        return [values.min().item(), values.max().item()], is_high.view(np.uint8)
    labels, codes = np.unique(values, return_inverse=True)
    return labels.tolist(), codes


def numbered(labels: list[Any], *, keep_order: bool) -> tuple[list[Any], NDArray[np.uint32]]:
    """The distinct labels, and each one's index among them. They are in the order that a reader
    expects: numbers by size, and then text whatever its letter case, with site 2 before site 10."""
    codes, distinct = as_first_seen(labels)
    if not keep_order:
        places, distinct = _core.in_reading_order(distinct)
        codes = places.astype(codes.dtype).take(codes)
    return distinct, codes.astype(np.uint32)


def code_named(column: Column, label: object) -> object:
    """The code that has this value label. Any other label, a code among them, is left as it is."""
    names = column.value_labels or {}
    if fold(label) in map(fold, names):
        return label
    codes = [code for code, name in names.items() if fold(name) == fold(label)]
    if len(codes) > 1:
        raise InputError(
            f"In {column.name}, {quoted(label)} labels the codes {listed(map(quoted, codes))}. "
            "Give one of the codes."
        )
    return codes[0] if codes else label


def rows_of_each(
    labels: list[object], codes: np.ndarray, repeats: np.ndarray | None = None
) -> list[int]:
    if repeats is not None:
        return list(map(int, np.bincount(codes, repeats, len(labels))))
    if len(labels) == 2:
        ones = int(np.count_nonzero(codes))
        return [len(codes) - ones, ones]
    counts: list[int] = np.bincount(codes, minlength=len(labels)).tolist()
    return counts
