"""A scale's labels as pairs of a type and a text, since JSON's numbers would round them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from rocval.inputs.containers import is_missing


class _Spelling(NamedTuple):
    kind: type
    write: Callable[[Any], str]
    read: Callable[[str], Any]


_SPELLINGS = {
    "text": _Spelling(str, str.__str__, str),
    "boolean": _Spelling(
        bool, lambda x: str(x).lower(), {"true": True, "false": False}.__getitem__
    ),
    "integer": _Spelling(int, lambda x: str(int(x)), int),
    "float": _Spelling(float, lambda x: repr(float(x)), float),
    "decimal": _Spelling(Decimal, str, Decimal),
    "fraction": _Spelling(Fraction, str, lambda text: Fraction(*map(int, text.split("/")))),
    "extended": _Spelling(np.longdouble, np.format_float_scientific, np.longdouble),
}


def written(labels: Iterable[Any] | None) -> list[list[str]] | None:
    """Any other kind of label, such as a date, only names a category and so becomes its text."""

    def pair(label: Any) -> list[str]:
        for name, spelling in _SPELLINGS.items():
            if isinstance(label, spelling.kind):
                return [name, spelling.write(label)]
        return ["text", str(label)]

    return None if labels is None else list(map(pair, labels))


def read(pairs: Any) -> tuple[Any, ...] | None:
    if pairs is None:
        return None
    if not isinstance(pairs, list) or not all(isinstance(text, str) for _, text in pairs):
        raise ValueError(pairs)
    labels = tuple(_SPELLINGS[name].read(text) for name, text in pairs)
    if any(not isinstance(label, str) and is_missing(label) for label in labels):
        raise ValueError(pairs)
    return labels
