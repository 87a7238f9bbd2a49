"""What a comparison sets out to show: an alternative, and perhaps a margin."""

from __future__ import annotations

from itertools import islice
from sys import float_info
from typing import Any, NamedTuple, TypeAlias

from rocval.errors import InputError, option
from rocval.inputs import options
from rocval.inputs.containers import is_several

Margin: TypeAlias = "float | tuple[float, float] | None"


class Hypothesis(NamedTuple):
    """In the order that the core takes."""

    alternative: str
    margin: list[float]
    """Empty, one size, or the two bounds of equivalence."""

    def notes(self, subject: str = "the first") -> tuple[str, ...]:
        """Which way a one-sided test looks. With a margin, the core says that."""
        if self.margin or self.alternative == "two-sided":
            return ()
        side = "higher" if self.alternative == "greater" else "lower"
        return (f"One-sided: the alternative is that {subject} is {side}.",)


ANY_DIFFERENCE = Hypothesis("two-sided", [])


def checked(alternative: object, margin: Any) -> Hypothesis:
    name = options.text("alternative", alternative)
    if margin is None:
        return Hypothesis(name, [])
    given, wanted = (list(islice(margin, 3)), 2) if is_several(margin) else ([margin], 1)
    is_finite = all(options.within(size, -float_info.max, float_info.max) for size in given)
    if len(given) != wanted or not is_finite:
        raise InputError(
            f"{option('margin', margin)} is not a margin. Give the largest difference that does "
            "not matter, such as 0.05, or a pair of bounds, such as (-0.05, 0.1)."
        )
    return Hypothesis(name, [float(size) for size in given])
