"""Many scores or many studies in one call, a column each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sized
from dataclasses import replace
from operator import length_hint
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from rocval import _core
from rocval.errors import InputError
from rocval.inputs import gate, outcome
from rocval.inputs.column import Column
from rocval.inputs.containers import as_column, frame_names, is_several, library_of
from rocval.inputs.gate import DataOptions, Sample
from rocval.inputs.sources import aligned, check_indexes

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Answer = TypeVar("_Answer")
_Columns: TypeAlias = "list[Any] | NDArray[Any]"


def is_matrix(y_score: Any, given: DataOptions) -> bool:
    if isinstance(y_score, Mapping) or are_names(y_score, given):
        return True
    return _is_nested(y_score) or len(getattr(y_score, "shape", ())) == 2


def are_names(values: Any, given: DataOptions) -> bool:
    """Whether it lists columns of ``data=``, as a part of pandas' ``frame.columns`` does too."""
    if given.get("data") is None:
        return False
    is_index = library_of(values) == "pandas" and hasattr(type(values), "nlevels")
    return is_index or isinstance(values, list | tuple)


def is_list_of_columns(values: Any, y_true: Any) -> bool:
    """As against a matrix written as a list of rows, which has one item for each outcome."""
    if not _is_nested(values) or not isinstance(values[0], Sized):
        return _is_nested(values)
    across, along = len(values), len(values[0])
    truth: Any = next(iter(y_true.values()), None) if isinstance(y_true, Mapping) else y_true
    is_known = is_several(truth) and isinstance(truth, Sized)
    people = len(truth) if is_known else max(across, along)
    # Outcomes in a list of lists have no layout of their own to go by.
    is_open = _is_nested(y_true) and people > 1 and length_hint(y_true[0]) > 1
    if is_open or across == along == people > 1:
        raise InputError("These lists could be rows or columns. Give a dict or a NumPy matrix.")
    # The nearer length, so that a wrong one is reported as the user meant it.
    return abs(along - people) < abs(across - people)


def _is_nested(values: Any) -> bool:
    return isinstance(values, list | tuple) and bool(values) and is_several(values[0])


class Matrix(NamedTuple):
    names: list[Any]
    """The columns' names, or else their positions."""
    samples: Callable[[], Iterator[Sample]]
    """One for each column."""
    whole: _core.Rows | None = None
    """All columns in one array, if they are plain numbers."""
    by_row: tuple[bool, bool] = (False, False)
    """Whether its outcomes, and whether its scores, come row by row."""

    def each(
        self, kernel: Callable[[_core.Rows, _core.Layout], _Answer]
    ) -> list[tuple[_Answer, int]]:
        """The kernel's answers, with the number of rows dropped: one for all, or one a column.

        The kernel gets rows and how they hold their columns.
        """
        if self.whole is not None:
            try:
                return [(kernel(self.whole, (len(self.names), self.by_row)), 0)]
            except _core.Unclean:
                pass
        alone = 1, (False, False)
        runs = (gate.run(lambda rows: kernel(rows[0], alone), sample) for sample in self.samples())
        return [(answer, passed.n_dropped) for answer, passed in runs]


def named_scores(y_true: Any, y_score: Any, given: DataOptions) -> dict[Any, Any]:
    """Each column by its name or position."""
    return dict(zip(*_split_scores(y_true, y_score, given), strict=True))


def gather_scores(y_true: Any, scores: dict[Any, Any], given: DataOptions) -> Sample:
    return gate.gather(y_true, {_title(name): values for name, values in scores.items()}, given)


def _title(name: object) -> str:
    return f"y_score's column {name!r}"


class Paired(NamedTuple):
    """Scores on the same people, to be taken a few at a time: a matrix's columns are copies."""

    size: int
    people: Sample
    """Its scores mean nothing. If rows are to be left out, they are missing from its outcome."""
    column: Callable[[int], Column]

    def sample(self, places: range) -> Sample:
        given, direction = self.people.options, self.people.options.get("direction", "higher")
        if not isinstance(direction, str):
            own = [direction[place] for place in places]
            given = given | {"direction": own if len(own) > 1 else own[0]}
        return self.people._replace(scores=list(map(self.column, places)), options=given)


def gather_paired(y_true: Any, y_score: Any, given: DataOptions) -> Paired:
    scores = list(named_scores(y_true, y_score, given).items())
    gate.check_options(given, len(scores))
    is_named = given.get("data") is not None
    people = gather_scores(
        y_true, dict(scores if is_named else scores[:1]), given | {"direction": "higher"}
    )._replace(options=given)
    design = [(name, given.get(name)) for name in people.design]
    check_indexes([("y_true", y_true), *((_title(name), own) for name, own in scores), *design])

    def column(place: int) -> Column:
        if place < len(people.scores):
            return people.scores[place]
        name, values = scores[place]
        return aligned([(_title(name), values)], people.outcome)[0]

    absent = people.outcome.absent
    for place in range(len(scores)) if given.get("nan_policy") == "omit" else ():
        if (gaps := column(place).missing()) is not None:
            absent = gaps if absent is None else absent | gaps
    return Paired(
        len(scores), people._replace(outcome=replace(people.outcome, absent=absent)), column
    )


def gather(y_true: Any, y_score: Any, given: DataOptions) -> Matrix:
    gate.check_options(given)
    y_true = list(y_true) if isinstance(y_true, Iterator) else y_true  # Each column reads it.
    names, scores = _split_scores(y_true, y_score, given)
    truths = [y_true] if given.get("data") is not None else _outcomes(y_true, names, given)
    if len(truths) not in (1, len(scores)):
        raise InputError(
            f"y_true has {len(truths):,} columns and y_score {len(scores):,}. Give a column for "
            "each score or study, and in y_true either one outcome or a column for each."
        )
    if len(truths) == 1 and isinstance(scores, list):
        sample = gather_scores(y_true, dict(zip(names, scores, strict=True)), given)
        return Matrix(names, lambda: (sample._replace(scores=[s]) for s in sample.scores))

    def sample_of(column: int) -> Sample:
        return gather_scores(truths[column % len(truths)], {names[column]: scores[column]}, given)

    whole, by_row = _as_one(sample_of(0), truths, scores), (_is_by_row(truths), _is_by_row(scores))
    return Matrix(names, lambda: map(sample_of, range(len(names))), whole, by_row)


def _outcomes(y_true: Any, scores_names: list[Any], given: DataOptions) -> _Columns:
    names, columns = _split(y_true, "y_true", given)
    if isinstance(columns, list) and names != scores_names and set(names) == set(scores_names):
        raise InputError(
            "y_true and y_score name the same columns in different orders, and columns are paired "
            "by position. Put them in one order."
        )
    return columns


def _split_scores(y_true: Any, y_score: Any, given: DataOptions) -> tuple[list[Any], _Columns]:
    if given.get("data") is not None or not is_list_of_columns(y_score, y_true):
        return _split(y_score, "y_score", given)
    names = [getattr(column, "name", None) for column in y_score]
    are_named = all(isinstance(name, str) and name for name in names)
    are_told_apart = are_named and len(set(names)) == len(names)
    return names if are_told_apart else list(range(len(names))), list(y_score)


def _split(values: Any, argument: str, given: DataOptions) -> tuple[list[Any], _Columns]:
    """The names and the columns. A frame's stay apart, since each has a type of its own."""
    if isinstance(values, Mapping):
        return _each_once(list(values), argument), list(values.values())
    names = frame_names(values)
    if given.get("data") is not None:
        columns = list(values) if are_names(values, given) else [values]
        return _each_once(list(map(str, columns)), argument), columns
    if names is not None:
        return names, [values[name] for name in _each_once(names, argument)]
    if not is_matrix(values, given):
        return [0], [values]
    array = _array(values, argument)
    return _each_once(list(range(array.shape[1])), argument), array.T


def _each_once(names: list[Any], argument: str) -> list[Any]:
    if not names or len(set(names)) < len(names):
        raise InputError(f"{argument} has no columns, or two with one name. Give each once.")
    return names


def _array(values: Any, name: str) -> NDArray[Any]:
    try:
        # Objects, so that each column of a list is typed exactly and on its own.
        array = np.asanyarray(values, dtype=object if isinstance(values, list | tuple) else None)
    except ValueError:
        array = np.empty(0)
    if array.ndim != 2:
        raise InputError(f"{name} is not a matrix. Give rows of equal length, a column a study.")
    return np.asarray(array) if isinstance(array, np.matrix) else array


def _is_by_row(columns: _Columns) -> bool:
    return isinstance(columns, np.ndarray) and columns.T.flags.c_contiguous


def _as_stored(columns: NDArray[Any]) -> NDArray[Any]:
    return (columns.T if _is_by_row(columns) else columns).ravel()


def _as_one(first: Sample, truths: _Columns, columns: _Columns) -> _core.Rows | None:
    """The first column's rows with the other columns too, unless one may need cleaning."""
    if isinstance(columns, list) or columns.dtype.kind not in "biuf":
        return None
    if first.options.get("levels") is not None or (isinstance(truths, list) and len(truths) > 1):
        return None
    scores = as_column(_as_stored(columns), "y_score")
    truth = first.outcome if isinstance(truths, list) else as_column(_as_stored(truths), "y_true")
    whole = first._replace(outcome=truth, scores=[scores])
    if scores.categories is not None or any(c.absent is not None for c in whole.columns()):
        return None
    classes, pos_label = truth.values, first.options.get("pos_label")
    if truth.categories is not None or pos_label is not None:
        if truth.missing() is not None:
            return None
        classes = outcome.cases(truth, pos_label)
    return gate.as_rows(whole, classes)[0][0]
