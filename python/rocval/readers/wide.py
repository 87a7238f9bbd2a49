"""Tables with several ratings in a row: a column for each reader, modality or both."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs.column import Column
from rocval.inputs.containers import from_objects, is_several
from rocval.inputs.sources import Wanted
from rocval.readers import columns as table
from rocval.readers.columns import Columns

Spread: TypeAlias = dict[Any, dict[str, Any]]
"""For each column of ratings, the reader, modality or occasion that its name stands for."""

_FIELD = re.compile(r"\{(reader|modality|occasion)\}")
_READER = r"(?:reader|rater|observer|radiologist|rdr|r)[ _.-]?(?P<reader>\d+|(?<=[ _.-])[a-z])"
_MODALITY = r"(?:modality|treatment|mod|m)[ _.-]?(?P<modality>\d+|(?<=[ _.-])[a-z])"
_JOINT = r"[ _.:/-]"
_EVIDENT_NAMES = (
    _READER,
    f"{_MODALITY}{_JOINT}*{_READER}",
    f"{_READER}{_JOINT}*{_MODALITY}",
    f"(?P<modality>.*[^\\W_]){_JOINT}+{_READER}",
    f"{_READER}{_JOINT}+(?P<modality>[^\\W_].*)",
)
_LONGEST_NAME = 100


def columns_of(known: Sequence[Any], chosen: Mapping[str, Any], wide: Any) -> Spread | None:
    """None if the table is long."""
    free = [name for name in known if name not in chosen.values()]
    if wide is None:
        return None if "rating" in chosen else _evident(free, chosen)
    if isinstance(wide, str):
        spread = _matching(free, _pattern(wide))
        if not spread:
            raise InputError(
                f"No column fits {option('wide', wide)}. There are "
                f"{listed(map(quoted, free), 12) or 'none to spare'}."
            )
    elif is_several(wide):
        pairs = wide.items() if isinstance(wide, Mapping) else ((name, name) for name in wide)
        spread = {_checked(name, chosen): _meaning(label, chosen) for name, label in pairs}
    else:
        spread = {}
    roles = {tuple(meaning) for meaning in spread.values()}
    if len(roles) != 1:
        raise InputError(
            f"{option('wide', wide)} cannot be used. Give a pattern such as "
            "'{modality}_{reader}', or the columns of ratings, all of one kind."
        )
    [held] = roles
    for role in (role for role in held if role in chosen):
        raise InputError(
            f"The {role} is given both by column {quoted(chosen[role])} and by {option('wide')}. "
            f"Leave out one of them, as with {option(role, '')}."
        )
    if "reader" not in (*held, *chosen):
        raise InputError(
            f"Nothing says who the reader is. Put {{reader}} in {option('wide')}, or name their "
            f"column with {option('reader')}."
        )
    return spread


def _evident(free: Sequence[Any], chosen: Mapping[str, Any]) -> Spread | None:
    """Only names that say what they are: any other column might be the patient's age."""
    patterns = [_MODALITY] if "reader" in chosen else _EVIDENT_NAMES
    found = [spread for pattern in patterns if (spread := _matching(free, pattern))]
    if not found or len(every := {name for spread in found for name in spread}) < 2:
        return None
    spread = max(found, key=len)
    fits = len(spread) == len(every) and not chosen.keys() & next(iter(spread.values())).keys()
    return spread if fits else None


def _pattern(wide: str) -> str:
    parts = _FIELD.split(wide)
    if len(parts) == 1 or len(set(parts[1::2])) < len(parts[1::2]):
        raise InputError(
            f"{option('wide', wide)} is not a pattern. Write the columns' names with {{reader}}, "
            "{modality} or {occasion} in their places, each once."
        )
    return "".join(f"(?P<{p}>.+?)" if i % 2 else re.escape(p) for i, p in enumerate(parts))


def _matching(names: Sequence[Any], pattern: str) -> Spread:
    short = (name for name in names if len(str(name)) <= _LONGEST_NAME)
    matches = ((name, re.fullmatch(pattern, str(name).strip(), re.IGNORECASE)) for name in short)
    return {name: match.groupdict() for name, match in matches if match}


def _checked(name: Any, chosen: Mapping[str, Any]) -> Any:
    if not isinstance(name, str | int):
        raise InputError(f"wide lists columns by their names, and has a {type(name).__name__}.")
    for role in (role for role in chosen if chosen[role] == name and role != "rating"):
        raise InputError(f"{quoted(name)} is both the {role} and a rating. Take it out of one.")
    return name


def _meaning(label: Any, chosen: Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(label, tuple | list) and len(label) == 2:
        return {"modality": label[0], "reader": label[1]}
    return {"modality" if "reader" in chosen else "reader": label}


def stacked(
    data: Any,
    known: Sequence[Any],
    chosen: Mapping[str, Any],
    spread: Spread,
    given: Mapping[str, Any],
) -> tuple[Columns, tuple[str, ...]]:
    """The long table, and notes. An empty cell is a reading that was not made."""
    if "localized" in chosen:
        raise InputError("Localisation belongs to one reading. Give an LROC study as a long table.")
    if given.get("rating"):
        raise InputError(
            f"{option('rating')} and {option('wide')} both name the ratings. Give one."
        )
    shared = {role: name for role, name in chosen.items() if role != "rating"}
    wanted = [Wanted(role, name, "label") for role, name in shared.items()]
    wanted += [Wanted("wide", name, table.kind_of("rating", given)) for name in spread]
    found = table.selected(wanted, data, given)
    columns, ratings = dict(zip(shared, found, strict=False)), found[len(shared) :]
    n_rows = len(ratings[0])
    if "case" not in columns:
        if shared.keys() - {"truth"} or "truth" not in shared:
            raise InputError(f"No column is named 'case'. Say which it is with {option('case')}.")
        columns["case"] = Column("the case", np.arange(1, n_rows + 1), place=ratings[0].place)
    empty = [np.zeros(n_rows, bool) if (gap := r.missing()) is None else gap for r in ratings]
    which, rows = np.nonzero(~np.array(empty))

    def place(reading: int) -> str:
        column = ratings[which[reading]]
        return f"{column.place(int(rows[reading]))}, {column.name}"

    columns = table.rows_of(columns, rows)
    for role in next(iter(spread.values())):
        labels = from_objects([meaning[role] for meaning in spread.values()], f"the {role}")
        columns[role] = replace(table.rows_of({role: labels}, which)[role], place=place)
    made = [rating.take(np.flatnonzero(~gap)) for rating, gap in zip(ratings, empty, strict=True)]
    columns["rating"] = replace(_concatenated(made), place=place)
    notes = []
    if others := [quoted(n) for n in known if n not in spread and n not in shared.values()]:
        notes.append(f"Columns not used: {listed(others)}.")
    if n_empty := n_rows * len(ratings) - len(rows):
        notes.append(f"Taken as not read: {plural(n_empty, 'empty cell')}.")
    return columns, tuple(notes)


def _concatenated(columns: list[Column]) -> Column:
    name, columns = "the ratings", [column for column in columns if len(column)] or columns
    first = columns[0]
    if all(
        column.values.dtype == first.values.dtype
        and column.ordered == first.ordered
        and np.array_equal(column.categories, first.categories)  # type: ignore[arg-type]
        for column in columns
    ):
        values = np.concatenate([column.values for column in columns])
        return Column(name, values, first.categories, first.ordered)
    # Only each column's distinct ratings are looked at one by one.
    labels: list[Any] = []
    codes = []
    for column in columns:
        distinct, own = np.unique(column.values, return_inverse=True)
        codes.append(own + len(labels))
        labels += (distinct if column.categories is None else column.categories[distinct]).tolist()
    return from_objects(labels, name).take(np.concatenate(codes))
