"""Which class each row is in. The order of the classes is the user's, never the alphabet's."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs import gate
from rocval.inputs.column import Column
from rocval.inputs.containers import for_core, is_several
from rocval.inputs.labels import code_named, fold

MOST_CLASSES = 1000


class Classified(NamedTuple):
    rows: list[_core.Rows]
    """For each score. The outcome is the place of the row's class."""
    classes: tuple[Any, ...]
    passed: gate.Passed


def classify(sample: gate.Sample, classes: Any, order: str) -> Classified:
    """``order`` says, for messages, what the order of the classes means."""
    if sample.options.get("pos_label") is not None:
        raise InputError(f"pos_label is for two classes. Give {option('classes')}, {order}.")
    sample = gate.cleaned(sample)
    if not len(sample.outcome):
        raise InputError("There are no rows to analyse.")
    labels, codes = _labels(sample.outcome)
    named = _named(classes, sample.outcome, labels, order)
    rows, passed = gate.as_rows(sample, _places(sample.outcome, labels, codes, named))
    return Classified(rows, named, passed)


def _labels(outcome: Column) -> tuple[list[Any], NDArray[Any]]:
    """The labels that occur, and each row's index among them."""
    codes, rows = _core.multiclass.ranks(for_core(outcome.values))
    values = outcome.values[rows]
    return (values if outcome.categories is None else outcome.categories[values]).tolist(), codes


def _named(classes: Any, outcome: Column, labels: list[Any], order: str) -> tuple[Any, ...]:
    if classes is None:
        if outcome.categories is None or not outcome.ordered:
            raise InputError(
                f"The outcome, {outcome.name}, has the values {listed(map(quoted, labels))}. "
                f"List them with {option('classes')}, {order}."
            )
        classes = outcome.categories
    if isinstance(classes, Set | Mapping) or not is_several(classes):
        raise InputError(f"classes is {quoted(classes)}. Give a list of them, {order}.")
    named = tuple(label.item() if isinstance(label, np.generic) else label for label in classes)
    if not 2 <= len(named) <= MOST_CLASSES:
        raise InputError(
            f"There is a list of {plural(len(named), 'class', 'classes')}. "
            f"Give from 2 to {MOST_CLASSES:,}."
        )
    return named


def _places(
    outcome: Column, labels: list[Any], codes: NDArray[Any], classes: tuple[Any, ...]
) -> NDArray[np.uint16]:
    place_of = {fold(code_named(outcome, label)): place for place, label in enumerate(classes)}
    if len(place_of) < len(classes):
        raise InputError(
            f"A class is listed twice in {listed(map(quoted, classes))}. List each once."
        )
    places = np.array([place_of.get(fold(label), -1) for label in labels])
    if (unknown := places < 0).any():
        found = listed(quoted(labels[index]) for index in np.flatnonzero(unknown))
        raise InputError(
            f"The outcome, {outcome.name}, holds {found} (first at "
            f"{outcome.place(outcome.first(unknown[codes]))}), which the classes do not list. "
            f"Change {option('classes')}, or leave those rows out."
        )
    if empty := sorted(set(range(len(classes))) - set(places.tolist())):
        raise InputError(
            f"Nobody is in the class {listed((quoted(classes[i]) for i in empty), last='or')}, "
            f"and this needs every class. Check the outcome and {option('classes')}."
        )
    of_rows: NDArray[np.uint16] = places.astype(np.uint16).take(codes)
    return of_rows
