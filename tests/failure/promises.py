"""What holds for every result, whatever the input was."""

import copy
import dataclasses
import json
import pickle
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property

import numpy as np

import rocval as rv
from tests.failure.public import called, is_result

# A bare number has no notes, so these two say it with a warning.
_EXPLAINED = "The (AUC|variance) is undefined|.* masked element"
_PUBLISHED = ("percentile", "basic", "bca", "studentized")
# NaN here stands for "there is none", as the result's documentation says, and not for a failure.
_OPTIONAL = {"threshold", "null", "null_value"}
# A report's data for figures, and its parts whose notes are with the finding that they are about.
_EXPLAINED_ELSEWHERE = (".outlines", ".fits", ".tests")


def answer(function, arguments):
    """The result, or None after an InputError of one line."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", _EXPLAINED)
            return called(function, arguments)
    except rv.InputError as error:
        message = str(error)
    assert message.isprintable(), f"the message is not one line: {message!r}"
    return None


def broken(result, arguments):
    """Yields each promise that is not kept."""
    is_published = str(arguments.get("method")) in _PUBLISHED
    for place, fault in _faults(result, "", explained=False):
        if not (is_published and fault == "the interval leaves out its estimate"):
            yield f"{place}: {fault}"
    if is_result(result):
        repr(result)
        if not result == copy.deepcopy(result) == pickle.loads(pickle.dumps(result)):
            yield "it differs from its copy"
        if hasattr(result, "to_dict"):
            json.dumps(result.to_dict(), default=_label)


def _label(value):
    """Users' own scores and labels, such as decimals and dates, stay as they were given."""
    assert not is_result(value), "to_dict holds a result"
    assert not isinstance(value, np.ndarray), "to_dict holds an array"


@cache
def _attributes(kind):
    names = (
        [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    names += [n for n in dir(kind) if isinstance(getattr(kind, n), property | cached_property)]
    return [name for name in names if not name.startswith("_")]


def _faults(thing, place, explained):
    if isinstance(thing, Mapping | list | tuple):
        for key, part in thing.items() if isinstance(thing, Mapping) else enumerate(thing):
            yield from _faults(
                part, place + (f"[{key}]" if isinstance(key, str) else "[]"), explained
            )
    elif isinstance(thing, rv.Table):
        columns = {name: thing[name] for name in thing}
        by_row = columns["notes"].astype(bool) if "notes" in columns else False
        yield from _of_numbers(columns, place, explained or bool(thing.notes) | by_row)
    elif is_result(thing):
        names = {*_attributes(type(thing)), *(n for n in vars(thing) if not n.startswith("_"))}
        parts = {}
        for name in sorted(names):
            with suppress(rv.InputError):  # What is computed on demand may be refused then.
                parts[name] = getattr(thing, name)
        explained = explained or bool(parts.get("notes")) or place.startswith(_EXPLAINED_ELSEWHERE)
        by_estimate = any(part.notes for part in parts.values() if isinstance(part, rv.Estimate))
        yield from _of_numbers(parts, place, explained or by_estimate)
        for name, part in parts.items():
            yield from _faults(part, f"{place}.{name}", explained)


def _of_numbers(parts, place, explained):
    numbers = {
        name: np.asarray(part)
        for name, part in parts.items()
        if isinstance(part, float) or (isinstance(part, np.ndarray) and part.dtype.kind == "f")
    }
    if "method" in parts and "value" in numbers:  # A known constant has no interval to lack.
        explained = explained | ((parts["method"] == "none") & ~np.isnan(numbers["value"]))
    # A permutation test may have a p-value alone.
    has_pvalue = "pvalue" in numbers and not np.isnan(numbers["pvalue"]).any()
    for name in numbers.keys() - _OPTIONAL - ({"statistic"} if has_pvalue else set()):
        if np.any(np.isnan(numbers[name]) & np.logical_not(explained)):
            yield place, f"{name} is NaN without a note"
    if "se" in numbers and np.any(numbers["se"] < 0):
        yield place, "the standard error is negative"
    if "pvalue" in numbers and np.any((numbers["pvalue"] < 0) | (numbers["pvalue"] > 1)):
        yield place, "the p-value is no probability"
    for name, values in numbers.items():
        stem = "" if name in ("value", "difference") else f"{name}_"
        low, high = numbers.get(f"{stem}low"), numbers.get(f"{stem}high")
        if low is not None and high is not None and np.any((values < low) | (values > high)):
            yield place, "the interval leaves out its estimate"
    if "low" in numbers and np.any(numbers["low"] > numbers.get("high", np.inf)):
        yield place, "the limits are in the wrong order"
