"""The line of JSON that says what a curve file's columns are. ``docs/sites.md`` specifies it."""

from __future__ import annotations

import json
import re
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rocval.inputs.containers import is_number
from rocval.inputs.labels import fold
from rocval.inputs.scale import Binning, Scale
from rocval.sites import labels

COUNTS = ("uint8", "uint16", "uint32", "uint64")
_SCORES = ("bool", "int8", "int16", "int32", "int64", *COUNTS, "float16", "float32", "float64")
_WEIGHTED = ("controls", "cases", "control_squares", "case_squares")
_KINDS = ("numbers", "exact numbers", "categories", "bins")


class Header(NamedTuple):
    scale: Scale
    n_levels: int
    types: tuple[str, ...]
    """Of the columns after the scores: two of counts, or four of sampling weights."""
    people: tuple[int, int]
    cubes: tuple[float, float] | None
    """Each class's sum of cubed sampling weights, if the file gives it."""
    n_dropped: int
    sources: tuple[str, ...]

    def dtypes(self) -> list[np.dtype[Any]]:
        return [np.dtype(name).newbyteorder("<") for name in (self.scale.dtype.name, *self.types)]

    def line(self) -> bytes:
        scale = self.scale
        names = ("score", *_WEIGHTED[: len(self.types)])
        fields = {
            "sources": self.sources,
            "direction": scale.direction,
            "n_controls": self.people[0],
            "n_cases": self.people[1],
            "cubes": self.cubes,
            "n_dropped": self.n_dropped,
            "n_levels": self.n_levels,
            "columns": [[n, dtype.name] for n, dtype in zip(names, self.dtypes(), strict=True)],
            "scale": _KINDS[(scale.labels is not None) + scale.ordinal + bool(scale.binning)],
            "labels": labels.written(scale.labels),
            "binned_from": labels.written(scale.binning and scale.binning.categories),
        }
        return json.dumps(fields).encode("ascii") + b"\n"

    @classmethod
    def parsed(cls, line: bytes) -> Header | None:
        """None unless it is as the format says."""
        try:
            return _checked(json.loads(line))
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            return None


def _checked(fields: Any) -> Header | None:
    names, (of_scores, *types) = zip(*fields["columns"], strict=True)
    sizes = [fields[name] for name in ("n_levels", "n_controls", "n_cases", "n_dropped")]
    sources, kind, listed = fields["sources"], fields["scale"], labels.read(fields["labels"])
    is_counted = names == ("score", *_WEIGHTED[:2]) and set(types) <= set(COUNTS)
    is_weighted = names == ("score", *_WEIGHTED) and set(types) == {"float64"}
    if not (
        (is_counted or is_weighted)
        and of_scores in (_SCORES if listed is None else ("int64",))
        and all(type(size) is int and 0 <= size < 2**53 for size in sizes)
        and fields["direction"] in ("higher", "lower")
        and isinstance(sources, list)
        and all(re.fullmatch("[0-9a-f]{32}", source) for source in sources)
        and 0 < len(sources) == len(set(sources))
        and _suit(kind, listed)
    ):
        return None
    binning = Binning(labels.read(fields["binned_from"])) if kind == "bins" else None
    scale = Scale(fields["direction"], np.dtype(of_scores), listed, kind in _KINDS[2:], binning)
    cubes = None if (given := fields.get("cubes")) is None else _pair(given)
    people = (sizes[1], sizes[2])
    return Header(scale, sizes[0], tuple(types), people, cubes, sizes[3], tuple(sources))


def _pair(numbers: Any) -> tuple[float, float]:
    controls, cases = numbers
    return controls + 0.0, cases + 0.0  # Unlike float(), this refuses text.


def _suit(kind: object, listed: tuple[Any, ...] | None) -> bool:
    """Whether a scale of this kind can have these labels."""
    if listed is None:
        return kind == "numbers"
    if kind == "exact numbers":
        return all(map(is_number, listed)) and all(a < b for a, b in pairwise(listed))
    if kind == "bins":
        return 1 < len(listed) == len(set(map(fold, listed)))
    return kind == "categories" and len(listed) == len(set(listed))
