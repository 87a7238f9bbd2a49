"""Which rows are cases."""

from collections import Counter
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs.column import Column
from rocval.inputs.labels import as_labels, code_named, fold, rows_of_each

_PLAIN_PAIRS = [(0, 1), (-1, 1), ("no", "yes")]


def cases(column: Column, pos_label: object) -> NDArray[np.bool_]:
    """True for each case. No value may be missing."""
    labels, codes = as_labels(column)
    folded = list(map(fold, labels))
    rows: Counter[Hashable] = Counter()
    spelling: dict[Hashable, object] = {}
    sizes = rows_of_each(labels, codes, column.repeats)
    for label, key, count in zip(labels, folded, sizes, strict=True):
        if count:
            rows[key] += count
            spelling.setdefault(key, label)

    names = {fold(code): name for code, name in (column.value_labels or {}).items()}

    def shown(key: Hashable) -> str:
        return quoted(spelling[key]) + (f" = {quoted(names[key])}" if key in names else "")

    def found() -> str:
        each = (f"{shown(key)} ({plural(n, 'row')})" for key, n in rows.most_common())
        return f"The outcome, {column.name}, has the value{'s' * (len(rows) > 1)} {listed(each)}."

    if len(rows) > 2:
        remedy = "Recode the others, or leave those rows out."
        if len(rows) > 20:
            remedy = "Is this the score? The outcome comes first."
        raise InputError(f"{found()} An outcome has two. {remedy}")
    if pos_label is None:
        positive = _plain_positive({key: fold(names.get(key, key)) for key in rows})
        if positive is None:
            rarer = rows.most_common()[-1][0]
            example = option("pos_label", names.get(rarer, spelling[rarer]))
            raise InputError(f"{found()} Say which one the score predicts, such as {example}.")
    else:
        positive = fold(code_named(column, pos_label))
        if len(rows) == 2 and positive not in rows:
            raise InputError(f"{found()} Neither is {option('pos_label', pos_label)}.")
    is_case: NDArray[np.bool_] = np.array([key == positive for key in folded], dtype=bool)[codes]
    return is_case


def _plain_positive(names: dict[Hashable, Hashable]) -> Hashable | None:
    """The positive one of some codes, each with its name, if either say so and neither objects."""
    verdicts = set()
    for no, yes in _PLAIN_PAIRS:
        if names.keys() <= {no, yes}:
            verdicts.add(frozenset(names.keys() & {yes}))
        if set(names.values()) <= {no, yes}:
            verdicts.add(frozenset(code for code, name in names.items() if name == yes))
    if len(verdicts) != 1 or len(positive := verdicts.pop()) > 1:
        return None
    return next(iter(positive), object())
