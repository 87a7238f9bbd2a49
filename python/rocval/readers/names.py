"""Which of a table's columns plays which role."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs.containers import frame_names
from rocval.inputs.sources import as_file

# Optional roles have few other names: "session" and "condition" too often mean something else.
_OTHER_NAMES = {
    "modality": ("treatment", "trt"),
    "reader": ("observer", "rater", "radiologist"),
    "case": ("patient", "subject"),
    "truth": ("groundtruth", "goldstandard", "referencestandard"),
    "rating": ("score", "confidence"),
    "group": ("readergroup",),
    "localized": ("localised",),
    "weight": ("weights",),
    "occasion": (),
    "lesion": (),
}
_LIKELY = [
    name + ending
    for role, others in _OTHER_NAMES.items()
    for name in (role, *others)
    for ending in ("", "ID", "_id", " ID")
]


def of_table(data: Any, given: Mapping[str, Any]) -> list[Any]:
    """The names of the columns of a frame, a dict or a file."""
    if isinstance(data, np.ndarray):
        return list(data.dtype.names or ())
    if (names := list(data) if isinstance(data, Mapping) else frame_names(data)) is not None:
        return names
    if (file := as_file(data)) is not None:
        from rocval.inputs.files import column_names

        asked = [given[role] for role in _OTHER_NAMES if isinstance(given.get(role), str)]
        return column_names(file, [*asked, *_LIKELY])
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"The table is of type {type(data).__name__}. Give a frame, a dict of columns or a "
            "file's path."
        )
    return frame.collect_schema().names()


def bare(name: object) -> str:
    """``Reader_ID`` and ``reader`` are one name."""
    return "".join(filter(str.isalnum, str(name))).casefold().removesuffix("id")


def by_role(known: Sequence[Any], roles: Sequence[str], given: Mapping[str, Any]) -> dict[str, Any]:
    """The column of each role that has one: as a keyword says, or else as it is usually named."""
    chosen: dict[str, Any] = {}
    for role in (role for role in roles if not _is_blank(given.get(role))):
        name = _as_known(role, given[role], known)
        for other in (other for other in chosen if chosen[other] == name):
            raise InputError(
                f"{quoted(name)} is both the {other} and the {role}. Name two columns."
            )
        chosen[role] = name
    free = {name: bare(name) for name in known if name not in chosen.values()}
    for role in (role for role in roles if role not in given):
        alike = [role] if role in free else [name for name in free if free[name] == role]
        alike = alike or [name for name in free if free[name] in _OTHER_NAMES[role]]
        if len(alike) > 1:
            raise InputError(
                f"The {role} could be in {listed(map(quoted, alike), last='or')}. Say which, as in "
                f"{option(role, alike[0])}."
            )
        if alike:
            chosen[role] = alike[0]
    return chosen


def _is_blank(name: object) -> bool:
    return name is None or (isinstance(name, str) and not name)


def _as_known(role: str, name: Any, known: Sequence[Any]) -> Any:
    if not isinstance(name, str | int):
        raise InputError(f"{role} is a column's name, not a {type(name).__name__}.")
    alike = [other for other in known if str(other).casefold() == str(name).strip().casefold()]
    return alike[0] if name not in known and len(alike) == 1 else name


def require(
    roles: Sequence[str], chosen: Mapping[str, Any], known: Sequence[Any], otherwise: str = ""
) -> None:
    for role in roles:
        if role not in chosen:
            free = [quoted(name) for name in known if name not in chosen.values()]
            remedy = f"If it is {listed(free, 12, 'or')}, say so with {option(role)}."
            remedy = remedy if free else "Add one."
            raise InputError(f"No column is named {role!r}. {remedy}{otherwise}")
