"""The answer to a question of power."""

from __future__ import annotations

from dataclasses import dataclass

from rocval.errors import InputError, listed, option, plural
from rocval.results.base import number, with_notes
from rocval.results.estimate import _Record


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(_Record):
    """A study's size, the difference that it looks for, and its chance of finding that."""

    solved: str
    """The argument that was left out."""
    power: float
    """With the whole numbers of people below, so it can be a little more than was asked for."""
    n_cases: int
    n_controls: int
    difference: float
    alpha: float
    alternative: str
    method: str
    exact_cases: float | None = None
    """The number of cases that a formula solved for, before it was rounded up."""
    notes: tuple[str, ...] = ()

    def _sizes(self) -> str:
        return f"{plural(self.n_cases, 'case')} and {plural(self.n_controls, 'control')}"

    def _target(self) -> str:
        return f"a difference of {number(self.difference)}"

    def __repr__(self) -> str:
        test = f"alpha {self.alpha:g}, {self.alternative}; {self.method}"
        found = f"power {number(self.power)} for {self._target()}"
        return with_notes(f"{self._sizes()}: {found} ({test})", self.notes)


def left_out(**given: object) -> str:
    """The name of the one argument that is None, and so is to be solved for."""
    missing = [name for name, value in given.items() if value is None]
    if len(missing) != 1:
        names = listed([option(name) for name in given], 20, "and")
        raise InputError(f"Leave out exactly one of {names}: the one to be worked out.")
    return missing[0]
