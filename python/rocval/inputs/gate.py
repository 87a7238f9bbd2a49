"""The one gate that every function's data go through.

Kernels check the values as they read them, at no extra cost. Only when one objects does the
gate look at the rows itself, to explain the fault or to leave rows out.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, TypeVar

import numpy as np

from rocval import _core
from rocval.errors import InputError, option, plural, quoted
from rocval.inputs import options, outcome, weights
from rocval.inputs.column import Column, Fetched, Kind, Reading
from rocval.inputs.containers import for_core
from rocval.inputs.ids import as_ids
from rocval.inputs.scale import Direction, Scale, rankable
from rocval.inputs.sources import Wanted, fetch_rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Answer = TypeVar("_Answer")


class UnweightedOptions(TypedDict, total=False):
    """For a function whose signature must name ``sample_weight`` itself."""

    data: Any
    """A frame, a dict, a path, a glob or a :class:`File`. The arguments are then column names."""
    pos_label: object
    """The outcome that the score predicts, unless that is 1, True or "yes"."""
    direction: Direction | Sequence[Direction]
    """Which scores mean more risk: "higher" (the default) or "lower". It is never inferred.
    Scores that are compared may have one each."""
    levels: Sequence[Any] | None
    """The score's categories, from lowest to highest."""
    count: Any
    """How many people each row stands for."""
    cluster: Any
    """Marks rows that come from one person or site."""
    nan_policy: Literal["raise", "omit"]
    """Whether a missing value is an error (the default) or leaves its row out."""
    where: str | None
    """A condition that selects a file's rows, such as ``"age >= 18 and site in ('A', 'B')"``."""


class DataOptions(UnweightedOptions, total=False):
    """The keywords of every function that takes data."""

    sample_weight: Any
    """Survey or inverse-probability weights. Their scale changes nothing."""


_DESIGN = ("count", "sample_weight", "cluster")


class Sample(NamedTuple):
    """The columns of one call, of equal length."""

    outcome: Column
    scores: list[Column]
    design: dict[str, Column]
    """Those of ``count``, ``sample_weight`` and ``cluster`` that were given."""
    options: DataOptions
    extra: dict[str, Column]
    """Whatever else the call needs of each row, such as covariates or times."""
    n_dropped: int = 0
    n_unselected: int = 0
    """Rows of the file that do not meet ``where``."""

    def people(self) -> NDArray[np.float64] | None:
        """How many people each entry stands for; None if one each."""
        count, repeats = self.design.get("count"), self.outcome.repeats
        if count is None:
            return None if repeats is None else repeats.astype(np.float64)
        if repeats is None:
            return weights.as_floats(count)
        # Checked first, since two rows of half a person would pass for a whole one.
        return weights.counts(count) * repeats

    def columns(self) -> list[Column]:
        return [self.outcome, *self.scores, *self.design.values(), *self.extra.values()]

    def take(self, keep: NDArray[np.bool_]) -> Sample:
        rows = np.flatnonzero(keep)
        return self._replace(
            outcome=self.outcome.take(rows),
            scores=[score.take(rows) for score in self.scores],
            design={name: column.take(rows) for name, column in self.design.items()},
            extra={name: column.take(rows) for name, column in self.extra.items()},
        )


class Passed(NamedTuple):
    """What the gate learnt on the way."""

    scales: list[Scale]
    n_dropped: int
    event: object = None
    """The cases' outcome as the data spell it. None if the gate never had to look."""


def gather(
    y_true: Any,
    scores: Mapping[str, Any],
    given: DataOptions,
    extra: Mapping[str, tuple[Any, Kind]] | None = None,
    outcome_argument: str = "y_true",
    distinct: bool = True,
    fetch: Callable[[Sequence[Wanted], Any, Reading], Fetched] = fetch_rows,
) -> Sample:
    """Finds the columns. The mappings go from each argument's name to what was given for it.

    A large source may give its ``distinct`` rows with their repeats, so two samples from one
    source do not line up.
    """
    check_options(given, len(scores))
    extra = extra or {}
    kind: Kind = "number" if given.get("levels") is None else "label"
    design = {name: value for name in _DESIGN if (value := given.get(name)) is not None}
    wanted = [
        Wanted(outcome_argument, y_true, "label"),
        *(Wanted(name, value, kind) for name, value in scores.items()),
        *(Wanted(n, value, "label" if n == "cluster" else "number") for n, value in design.items()),
        *(Wanted(name, *request) for name, request in extra.items()),
    ]
    if given.get("data") is not None and any(_same_name(y_true, name) for name in scores.values()):
        raise InputError(f"{quoted(y_true)} is both the outcome and the score. Name two columns.")
    reading = Reading(distinct, given.get("where"), given.get("nan_policy") == "omit")
    fetched = fetch(wanted, given.get("data"), reading)
    columns = iter(fetched.columns)
    return Sample(
        next(columns),
        [next(columns) for _ in scores],
        {name: _of_design(name, next(columns)) for name in design},
        given,
        {name: _marked(next(columns)) for name in extra},
        n_unselected=fetched.n_unselected,
    )


def _same_name(a: object, b: object) -> bool:
    return isinstance(a, str) and isinstance(b, str) and a == b


def _of_design(name: str, column: Column) -> Column:
    return _marked(as_ids(column)) if name == "cluster" else column


def _marked(column: Column) -> Column:
    """With NaN marked as absent, for a column that no kernel can be relied on to check."""
    missing = column.missing()
    return column if missing is column.absent else replace(column, absent=missing)


def check_options(given: DataOptions, n_scores: int = 1) -> None:
    for name in given.keys() - DataOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    for direction in _directions(given, n_scores):
        options.one_of("direction", direction, ("higher", "lower"))
    options.one_of("nan_policy", given.get("nan_policy", "raise"), ("raise", "omit"))


def _directions(given: DataOptions, n_scores: int) -> Sequence[Any]:
    direction = given.get("direction", "higher")
    one_each = n_scores > 1 and isinstance(direction, list | tuple) and len(direction) == n_scores
    return direction if one_each else [direction] * n_scores


def run(kernel: Callable[[list[_core.Rows]], _Answer], sample: Sample) -> tuple[_Answer, Passed]:
    """The kernel's answer on the sample. It gets one set of rows for each score."""
    return run_with_extra(lambda rows, _: kernel(rows), sample)


def run_with_extra(
    kernel: Callable[[list[_core.Rows], Sample], _Answer], sample: Sample
) -> tuple[_Answer, Passed]:
    """As :func:`run`, and the kernel also gets the sample that those rows were made from."""
    if _core_can_judge(sample):
        rows, passed = as_rows(sample, sample.outcome.values)
        try:
            return kernel(rows, sample), passed
        except _core.Unclean:
            pass
    sample = cleaned(sample)
    is_case = outcome.cases(sample.outcome, sample.options.get("pos_label"))
    rows, passed = as_rows(sample, is_case)
    return kernel(rows, sample), passed._replace(event=event_of(sample.outcome, is_case))


def cleaned(sample: Sample) -> Sample:
    """With valid weights, no missing value and no row that stands for nobody."""
    sample = _without_missing(sample)
    keep = weights.has_weight(sample.design.get("count"), sample.design.get("sample_weight"))
    return sample if keep is None else sample.take(keep)


def event_of(column: Column, is_case: NDArray[np.bool_]) -> object:
    if not is_case.any():
        return None
    if column.categories is None:
        event = column.values[is_case.argmax()].item()
    else:
        # Of several spellings, the one that is first among the labels: row order must not matter.
        event = column.categories.item(np.compress(is_case, column.values).min())
    return (column.value_labels or {}).get(event, event)


def _core_can_judge(sample: Sample) -> bool:
    return (
        sample.outcome.categories is None
        and not sample.outcome.value_labels
        and sample.options.get("pos_label") is None
        and sample.options.get("levels") is None
        and all(column.absent is None for column in sample.columns())
    )


def as_rows(sample: Sample, classes: NDArray[Any]) -> tuple[list[_core.Rows], Passed]:
    """The arrays that the core takes, for each score."""
    scores = zip(sample.scores, _directions(sample.options, len(sample.scores)), strict=True)
    ranked = [rankable(*score, sample.options.get("levels")) for score in scores]
    weight, cluster = sample.design.get("sample_weight"), sample.design.get("cluster")
    design = (
        sample.people(),
        None if weight is None else weights.as_floats(weight),
        None if cluster is None else for_core(cluster.values),
    )
    rows = [
        (for_core(classes), values, scale.direction == "lower", *design) for values, scale in ranked
    ]
    return rows, Passed([scale for _, scale in ranked], sample.n_dropped)


def _without_missing(sample: Sample) -> Sample:
    gaps = [(column, rows) for column in sample.columns() if (rows := column.missing()) is not None]
    if not gaps:
        return sample
    if sample.options.get("nan_policy") != "omit":
        column, rows = gaps[0]
        raise InputError(
            f"{column.name} has {plural(column.n_rows(rows), 'missing value')}, the first at "
            f"{column.place(column.first(rows))}. To leave such rows out, use "
            f"{option('nan_policy', 'omit')}."
        )
    missing = np.logical_or.reduce([rows for _, rows in gaps])
    n_dropped = sample.n_dropped + sample.outcome.n_rows(missing)
    return sample.take(~missing)._replace(n_dropped=n_dropped)
