"""The curve of several sites' files."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rocval.errors import InputError
from rocval.inputs.files.paths import shown
from rocval.sites import binning, storage
from rocval.statistics.counted import Counted, merge


def merged(paths: Sequence[str], bins: Any = None) -> Counted:
    """Refuses to count anybody twice through a copy of a file, or one made from it."""
    file_of: dict[str, str] = {}
    total: Counted | None = None
    # In a fixed order, since that of a sum of sampling weights decides its last digit.
    for path in sorted(paths, key=lambda path: Path(path).name):
        curve = storage.load(path)
        for source in curve.sources:
            if source in file_of:
                raise InputError(
                    f"{shown(file_of[source])} and {shown(path)} hold the same people: they are "
                    "one file, or copies, or made from the same file. Give each site once."
                )
            file_of[source] = path
        try:
            curve = curve if bins is None else binning.binned(curve, bins)
            total = curve if total is None else merge(total, curve)
        except InputError as error:
            first = "" if total is None else f" to {shown(next(iter(file_of.values())))}"
            raise InputError(f"{shown(path)} cannot be added{first}. {error}") from None
    if total is None:
        raise InputError("There are no files to merge. Give at least one.")
    return total
