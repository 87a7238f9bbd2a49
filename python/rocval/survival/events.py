"""How each row's follow-up ended."""

from collections import Counter
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs import outcome
from rocval.inputs.column import Column
from rocval.inputs.containers import is_number
from rocval.inputs.labels import as_labels, code_named, fold, rows_of_each

CENSORED, CASE, COMPETING = range(3)


def fates(event: Column, cause: object, censored: object, pos_label: object) -> NDArray[np.uint8]:
    """CENSORED, CASE or COMPETING for each row. No value may be missing."""
    if cause is None:
        if censored is not None:
            raise InputError(f"{option('censored', censored)} goes with {option('cause')}.")
        return _with_one_kind(event, pos_label).view(np.uint8)
    if pos_label is not None:
        raise InputError(f"Give {option('cause')} or {option('pos_label')}, not both.")
    labels, codes = as_labels(event)
    present = _present(labels, codes)
    found = f"The event, {event.name}, holds {listed(map(quoted, present.values()))}."
    wanted = fold(code_named(event, cause))
    unseen = fold(0 if censored is None else code_named(event, censored))
    if wanted == unseen:
        raise InputError(f"{option('cause', cause)} is what marks censoring. Name an event.")
    if wanted not in present:
        raise InputError(f"{found} None is {option('cause', cause)}.")
    # Nobody need be censored, but a word for it must not pass for a competing event.
    if unseen not in present and (unseen != 0 or not all(map(is_number, present))):
        raise InputError(
            f"{found} None is {quoted(unseen)}, which marks censoring. Name the value that does "
            f"with {option('censored')}."
        )
    competing = [key for key in present if key not in (wanted, unseen)]
    if negative := [key for key in competing if isinstance(key, int | float) and key < 0]:
        raise InputError(
            f"{found} A negative code is not taken for a competing event. If "
            f"{quoted(present[negative[0]])} means unknown, make it a missing value."
        )
    if censored is None and unseen not in present and len(competing) == 1:
        other = present[competing[0]]
        raise InputError(
            f"{found} If {quoted(other)} marks censoring, add {option('censored', other)}. If it "
            f"is a competing event and nobody is censored, add {option('censored', 0)}."
        )
    fate_of = {wanted: CASE, unseen: CENSORED}
    of_label = np.array([fate_of.get(fold(label), COMPETING) for label in labels], dtype=np.uint8)
    of_row: NDArray[np.uint8] = of_label[codes]
    return of_row


def competing_notes(
    event: Column, fate: NDArray[np.uint8], count: NDArray[np.float64] | None
) -> tuple[str, ...]:
    """Names what was taken to compete, so that a code for something else is seen."""
    rows = np.flatnonzero(fate == COMPETING)
    if not len(rows):
        return ()
    labels, codes = as_labels(event.take(rows))
    of_label = np.bincount(codes, None if count is None else count[rows], len(labels))
    people: Counter[Hashable] = Counter()
    for label, own in zip(labels, of_label, strict=True):
        people[fold(label)] += int(own)
    each = (
        f"{quoted(int(key) if isinstance(key, float) and key.is_integer() else key)} "
        f"({plural(n, 'person', 'people')})"
        for key, n in people.items()
        if n
    )
    note = f"Competing events, over all of follow-up: {listed(each)}."
    if not (fate == CENSORED).any():
        note += (
            f" Nobody is censored. If a code marks censoring, name it with {option('censored')}."
        )
    return (note,)


def _with_one_kind(event: Column, pos_label: object) -> NDArray[np.bool_]:
    if event.categories is None and pos_label is None and not event.value_labels:
        is_one: NDArray[np.bool_] = event.values == 1
        if (is_one | (event.values == 0)).all():
            return is_one
    present = _present(*as_labels(event))
    if pos_label is None and present.keys() == {1, 2} and not event.value_labels:
        raise InputError(
            f"The event, {event.name}, holds 1 and 2. If 1 marks censoring and 2 the event, as in "
            f"R, use {option('pos_label', 2)}. Otherwise give {option('cause')} and "
            f"{option('censored')}."
        )
    if len(present) > 2 or (pos_label is None and 0 in present and present.keys() - {0, 1}):
        events = [label for key, label in present.items() if key != 0]
        events.sort(key=lambda label: str(label).startswith("-"))
        remedy = (
            "Is this the time or the score? The order is time, event, score."
            if len(present) > 20
            else f"Say which is the event of interest, such as {option('cause', events[0])}. "
            f"Other events then compete with it, and 0 or {option('censored')} marks censoring."
        )
        holds = listed(map(quoted, present.values()))
        raise InputError(f"The event, {event.name}, holds {holds}. {remedy}")
    return outcome.cases(event, pos_label)


def _present(labels: list[object], codes: NDArray[np.integer]) -> dict[Hashable, object]:
    """The labels that some row has, each by its folded form."""
    counts = rows_of_each(labels, codes)
    return {fold(label): label for label, rows in zip(labels, counts, strict=True) if rows}
