"""Checks on keywords that many functions share."""

import os
from collections.abc import Collection
from contextlib import suppress
from math import inf
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs.containers import is_missing, is_number

Rng: TypeAlias = "int | np.random.Generator | np.random.SeedSequence | None"

MOST_RESAMPLES = 1_000_000_000
OR_BOOTSTRAP = ", or use method='bootstrap'"
# As near to 0 as a float can be to 1. Products of smaller shares can round to 0.
_SMALLEST_SHARE = 1e-16


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        known = listed(map(repr, choices), 20, "or")
        raise InputError(f"{option(name, value)} is not known here. Choose from {known}.")


def text(name: str, value: object) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise InputError(f"{name} is {quoted(value)}. Give its name as text.")
    return value


def within(value: Any, lowest: float, highest: float) -> bool:
    """Whether it is a number, and strictly between these two."""
    if not is_number(value) or is_missing(value):
        return False
    return bool(lowest < _plain(value) < highest)


def _plain(number: Any) -> Any:
    """NumPy would round what it is compared with to its own type."""
    return number.item() if isinstance(number, np.generic) else number


def share(name: str, value: Any) -> float:
    """A number strictly between 0 and 1."""
    if not within(value, 0, 1):
        example = 0.95 if name == "confidence_level" else 0.05
        raise InputError(
            f"{option(name, value)} is not a share between 0 and 1, such as {example} for "
            f"{example:.0%}."
        )
    if not _SMALLEST_SHARE <= float(value) < 1:
        raise InputError(
            f"{option(name, value)} is too near 0 or 1. Keep it {_SMALLEST_SHARE:g} or more away."
        )
    return float(value)


def real(name: str, value: Any) -> float:
    """A number that a float can hold, or an infinity."""
    if is_number(value) and not is_missing(value):
        with suppress(OverflowError):
            return float(value)
    raise InputError(f"{name} is {quoted(value)}. Give a number of ordinary size.")


def between(value: Any, lowest: float, highest: float) -> bool:
    """Whether it is a number, and from the one to the other."""
    return within(value, -inf, inf) and lowest <= _plain(value) <= highest


def optional_share(name: str, value: object) -> float | None:
    return None if value is None else share(name, value)


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    if (
        isinstance(value, bool | np.bool_)
        or not within(value, lowest - 1, highest + 1)
        or value % 1
    ):
        raise InputError(
            f"{option(name, value)} is not a whole number from {lowest:,} to {highest:,}."
        )
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} is {quoted(value)}. Give True or False.")
    return bool(value)


def refuse_unused(what: str, otherwise: str = "", /, **given: object) -> None:
    """Refuses any of these keywords that is not None."""
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{what} has no use for {option(name)}. Leave it out{otherwise}.")


def seed(rng: Rng) -> int:
    """The one number from which every replicate's stream is derived."""
    if rng is None:
        # Short enough to survive JSON and spreadsheets, where numbers are doubles.
        return int.from_bytes(os.urandom(6))
    if isinstance(rng, Integral) and within(rng, -1, 2**64):
        return int(rng)
    try:
        return int(np.random.default_rng(rng).integers(2**48))
    except (TypeError, ValueError):
        raise InputError(
            f"rng is {quoted(rng)}. Give a whole number of zero or more, or a NumPy Generator."
        ) from None
