"""Keywords that take a list of shares: thresholds, edges of bins, percentiles."""

from collections.abc import Sized
from itertools import islice, pairwise
from typing import Any

from rocval.errors import InputError, option
from rocval.inputs.containers import as_column, is_several
from rocval.inputs.weights import as_floats


def checked(
    name: str, given: Any, most: int, *, with_ends: bool = False, rising: bool = False
) -> list[float]:
    """One share or up to ``most``. Only ``with_ends`` may they be exactly 0 or 1."""
    given = given if is_several(given) else [given]
    first = list(islice(given, most + 1))
    if not 1 <= len(first) <= most:
        raise InputError(f"Give from 1 to {most:,} shares for {option(name)}.")
    column = as_column(given if isinstance(given, Sized) else first, name)
    shares: list[float] = as_floats(column).tolist() if column.missing() is None else []
    if not shares or not all(0 < s < 1 or (with_ends and s in (0, 1)) for s in shares):
        span = "from 0 to 1" if with_ends else "above 0 and below 1"
        raise InputError(
            f"{option(name)} takes shares {span}, not percentages or gaps. Give 0.1 for 10%."
        )
    if rising and any(low >= high for low, high in pairwise(shares)):
        raise InputError(
            f"The shares in {option(name)} do not rise. List each once, in rising order."
        )
    return shares


def of_band(specificity: Any) -> list[float]:
    """The specificities at which a band is read."""
    if specificity is None:
        return [step / 100 for step in range(99, 0, -1)]
    return checked("specificity", specificity, 10_000, with_ends=True)
