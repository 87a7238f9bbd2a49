"""Matching the column names that a user gives with those that a file has."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from rocval.errors import InputError, listed, quoted
from rocval.inputs.files.cells import SPACES


def as_seen(name: str) -> str:
    """Without the differences that do not show: stray spaces, and how an accent is stored."""
    return unicodedata.normalize("NFC", name.strip(SPACES))


def folded(name: str) -> str:
    return as_seen(name).casefold()


def position(name: str, header: Sequence[str], source: str) -> int:
    """Where a column is. Letter case counts only if it tells two columns apart."""
    alike = [index for index, other in enumerate(header) if folded(other) == folded(name)]
    found = [index for index in alike if as_seen(header[index]) == as_seen(name)] or alike
    if not found:
        raise _unknown_column(name, header, source)
    if len(found) > 1:
        raise InputError(
            f"columns {listed(str(index + 1) for index in found)} of {source} "
            f"share the name {quoted(name)}. Rename all but one."
        )
    return found[0]


def _unknown_column(name: str, header: Sequence[str], source: str) -> InputError:
    names = list(filter(None, map(as_seen, header)))
    spelling = {folded(other): other for other in names}
    if nearest := get_close_matches(folded(name), spelling, n=1):
        remedy = f"Did you mean {quoted(spelling[nearest[0]])}?"
    else:
        remedy = f"Choose from {listed(map(quoted, names), most=20)}."
    return InputError(f"{source} has no column {quoted(name)}. {remedy}")
