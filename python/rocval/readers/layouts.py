"""The ways in which a table holds ratings, each brought to a row a reading."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs import outcome
from rocval.readers import columns as table
from rocval.readers import long_table, names, wide
from rocval.readers.columns import Columns
from rocval.readers.labels import factor
from rocval.readers.options import StudyOptions, check

ROLES = ("reader", "case", "truth", "rating", "modality", "occasion", "group", "localized")
ORDBM_ORDER = ("reader", "modality", "case", "truth", "rating")


def from_data(data: Any, given: StudyOptions, by_position: bool = False) -> dict[str, Any]:
    """The fields of the study."""
    check(given, StudyOptions.__optional_keys__)
    data, truths = table.as_source(data), given.get("truth_table")
    known = names.of_table(data, given)
    roles = [role for role in ROLES if truths is None or role != "truth"]
    chosen = names.by_role(known, roles, given)
    notes: tuple[str, ...] = ()
    if by_position or (truths is None and "wide" not in given and _is_ordbm(known, chosen, given)):
        chosen, notes = _by_position(known)
    if (spread := wide.columns_of(known, chosen, given.get("wide"))) is not None:
        names.require(["truth"] * (truths is None), chosen, [n for n in known if n not in spread])
        columns, notes = wide.stacked(data, known, chosen, spread, given)
    else:
        if "truth" not in chosen and truths is None and "lesion" in map(names.bare, known):
            raise InputError(
                "These are the marks of a free-response study, which also needs its cases and "
                f"lesions. Give their table with {option('truth_table')}."
            )
        otherwise = f" If each reader or modality has a column, name those with {option('wide')}."
        names.require(("reader", "rating"), chosen, known, otherwise)
        names.require(["case"], chosen, known)
        if "modality" not in chosen and truths is None:
            names.require(["truth"], chosen, known)
        columns = table.fetched(data, chosen, given)
        unused = [quoted(name) for name in known if name not in chosen.values()]
        if unused and "modality" not in {*chosen, *given}:
            notes += (
                f"The study is taken to have one modality. If {listed(unused, last='or')} holds "
                f"several, say so with {option('modality')}.",
            )
    if truths is not None:
        of_cases = table.of_side_table("the truth", truths, ("case", "truth"), (), given)
        columns = _joined(columns, of_cases, given)
    elif "truth" not in columns:
        if not _is_truth(columns).any():
            names.require(["truth"], chosen, known)
        columns = with_truth_from_rows(columns, given)
    return long_table.from_columns(columns, given, notes)


def _is_ordbm(known: Sequence[Any], chosen: Mapping[str, Any], given: Mapping[str, Any]) -> bool:
    """Five columns, of which some have unusual names and three or more stand in their places."""
    if len(known) != len(ORDBM_ORDER) or given.keys() & set(ROLES) or not 3 <= len(chosen) < 5:
        return False
    places = dict(zip(ORDBM_ORDER, known, strict=True))
    in_place = all(places.get(role) == name for role, name in chosen.items())
    return in_place and not chosen.keys() >= set(ROLES[:4]) and "reader" in chosen


def _by_position(known: Sequence[Any]) -> tuple[dict[str, Any], tuple[str, ...]]:
    if len(known) < len(ORDBM_ORDER):
        raise InputError(
            f"The table has only {listed(map(quoted, known)) or 'no column'}. OR-DBM MRMC's has a "
            f"header and then {listed(ORDBM_ORDER)}, in that order."
        )
    chosen = dict(zip(ORDBM_ORDER, known, strict=False))
    guessed = [f"{quoted(n)} as the {role}" for role, n in chosen.items() if names.bare(n) != role]
    note = f"Columns are taken in OR-DBM MRMC's order: {listed(guessed)}."
    return chosen, (note,) if guessed else ()


def _is_truth(columns: Columns) -> Any:
    """iMRMC gives each case's truth as a rating by reader -1, under the modality "truth"."""
    marked = np.zeros(len(columns["case"]), bool)
    for role, signs in (("reader", ("-1", "truth")), ("modality", ("truth",))):
        empty = columns[role].missing()
        rows = np.arange(len(marked)) if empty is None else np.flatnonzero(~empty)
        labels, codes = factor(columns[role].take(rows))
        marked[rows] |= np.array([str(x).casefold() in signs for x in labels], bool)[codes]
    return marked


def with_truth_from_rows(columns: Columns, given: Mapping[str, Any]) -> Columns:
    is_truth = _is_truth(columns)
    truths = table.rows_of({"case": columns["case"], "truth": columns["rating"]}, is_truth)
    return _joined(table.rows_of(columns, ~is_truth), truths, given)


def _joined(columns: Columns, truths: Columns, given: Mapping[str, Any]) -> Columns:
    """With each reading's truth, from a table of cases. An unknown truth stays missing."""
    table.whole({"case": truths["case"]}, "Give each case's id.")
    cases, truth, unknown = factor(truths["case"]), truths["truth"], truths["truth"].missing()
    stated = np.arange(len(truth)) if unknown is None else np.flatnonzero(~unknown)
    diseased = outcome.cases(truth.take(stated), given.get("pos_label"))
    table.truth_of(cases._replace(codes=cases.codes[stated]), diseased, truth.take(stated))
    row_of_case = np.zeros(len(cases.labels), np.intp)
    row_of_case[cases.codes] = np.arange(len(truth))
    row_of_case[cases.codes[stated]] = stated
    case, nameless = columns["case"], columns["case"].missing()
    if not len(truth):
        raise InputError("The truth lists no cases. Give a row for each.")
    rows = np.arange(len(case)) if nameless is None else np.flatnonzero(~nameless)
    source = np.zeros(len(case), np.intp)
    source[rows] = row_of_case[table.among(case.take(rows), cases.labels, "Case", "the truth")]
    return columns | table.rows_of({"truth": truth}, source)
