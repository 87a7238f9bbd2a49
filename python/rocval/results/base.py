"""What all results have in common."""

from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

_Array = TypeVar("_Array", bound=NDArray[Any])


class Immutable:
    """Refuses assignment. ``__init__`` fills ``vars(self)``."""

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def _identity(self) -> object:
        """All that two equal results must share."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._identity() == other._identity()

    def _record(self, *names: str) -> dict[str, Any]:
        return {name: plain(getattr(self, name)) for name in names}


def plain(value: Any) -> Any:
    """In the types that ``to_dict`` gives."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, tuple):
        return list(map(plain, value))
    return value.to_dict() if hasattr(value, "to_dict") else value


def read_only(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def same(a: object, b: object) -> bool:
    """Equality in which undefined equals undefined, so that a result equals its copy."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return np.array_equal(a, b, equal_nan=a.dtype.kind == b.dtype.kind == "f")
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(same, a, b))
    return bool(a == b or (a != a and b != b))


def number(value: float) -> str:
    """Four significant digits, and whole numbers in full."""
    if value != value:
        return "undefined"
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"


def with_notes(text: str, notes: tuple[str, ...]) -> str:
    return "\n".join([text, *(f"  Note: {note}" for note in notes)])
