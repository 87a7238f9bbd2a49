"""A curve's counts, together with the units that they were counted in."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs import gate, options, weights
from rocval.inputs.column import Column
from rocval.inputs.containers import as_column, from_objects, is_number
from rocval.inputs.gate import DataOptions, Sample
from rocval.inputs.scale import Direction, Scale, rankable
from rocval.inputs.sources import Wanted, fetch


class Counted(NamedTuple):
    counts: _core.Counts
    scale: Scale
    n_dropped: int = 0
    band_starts: tuple[int, ...] | None = None
    """If the levels are bands of a curve too large to hold, its level at each edge."""
    sources: tuple[str, ...] = ()
    """The marks of the saved files that these people came from."""

    def n_scores(self, below: int | None = None) -> int:
        """How many distinct scores were observed, in all or below a level."""
        level = len(self.counts) if below is None else below
        return level if self.band_starts is None else self.band_starts[level]

    def scores(self) -> NDArray[Any]:
        return self.scale.decode(self.counts.score_bits())

    def cut(self, threshold: object) -> int:
        """The lowest level that is positive at this threshold."""
        return lowest_positive(self.counts, self.scale, threshold)

    def notes(self) -> tuple[str, ...]:
        return (*self.scale.notes(), *dropped_notes(self.n_dropped))

    def require_both_classes(self) -> None:
        controls, cases = self.counts.people
        if not controls and not cases:
            raise InputError(" ".join(["There are no rows to analyse.", *self.notes()]))
        if not controls or not cases:
            raise InputError(
                f"There are {plural(cases, 'case')} and {plural(controls, 'control')}, and this "
                f"needs both. Check the outcome and {option('pos_label')}."
            )


def lowest_positive(
    levels: _core.Counts | _core.multiclass.Surface | _core.stream.Streamed,
    scale: Scale,
    threshold: object,
) -> int:
    limit = scale.threshold(threshold)

    def is_positive(level: int) -> bool:
        score = scale.comparable(levels.score(level))
        return bool(score <= limit if scale.direction == "lower" else score >= limit)

    return bisect_left(range(len(levels)), True, key=is_positive)


def dropped_notes(n_dropped: int) -> tuple[str, ...]:
    return (f"Left out for missing values: {plural(n_dropped, 'row')}.",) if n_dropped else ()


def notes_of(curves: Sequence[Counted], paired: bool) -> tuple[str, ...]:
    """Those of several curves together. Curves of the same people lost the same rows."""
    of_scales = dict.fromkeys(note for curve in curves for note in curve.scale.notes())
    samples = curves[:1] if paired else curves
    return (*of_scales, *dropped_notes(sum(curve.n_dropped for curve in samples)))


def count(y_true: Any, y_score: Any, given: DataOptions) -> Counted:
    return count_sample(gate.gather(y_true, {"y_score": y_score}, given))


def count_sample(sample: Sample) -> Counted:
    counts, passed = gate.run(lambda rows: _core.count(rows[0]), sample)
    return Counted(counts, passed.scales[0], passed.n_dropped)


def count_paired(sample: Sample) -> list[Counted]:
    """Several scores on the same people. A row that lacks one is left out of all."""
    curves, passed = gate.run(_core.count_paired, sample)
    return [Counted(*pair, passed.n_dropped) for pair in zip(curves, passed.scales, strict=True)]


def from_table(cases: Any, controls: Any, scores: Any, direction: Direction) -> Counted:
    options.one_of("direction", direction, ("higher", "lower"))
    given: Mapping[str, Any] = {"controls": controls, "cases": cases, "scores": scores}
    wanted = [Wanted(n, v, "number") for n, v in given.items() if n != "scores" or v is not None]
    columns = fetch(wanted, None)
    for column in columns:
        if (missing := column.missing()) is not None:
            place = column.place(int(missing.argmax()))
            raise InputError(f"{column.name} has no value at {place}. Fill in the whole table.")
    score = (
        columns[2] if scores is not None else Column("scores", np.arange(1, len(columns[0]) + 1))
    )
    levels = None
    if score.categories is not None and not all(map(is_number, score.categories)):
        levels = score.categories if score.ordered else score.categories[score.values]
    values, scale = rankable(score, direction, levels)
    counts = [weights.checked(column, whole=True) for column in columns[:2]]
    return Counted(_core.Counts.from_table(values, direction == "lower", counts, None), scale)


def rescored(counts: _core.Counts, scores: NDArray[Any], scale: Scale) -> _core.Counts:
    """The same people, with a new score for each level."""
    classes = (False, True)
    sampling = None
    if counts.is_weighted:
        sampling = (list(map(counts.squares, classes)), counts.people, counts.cubes)
    sums = list(map(counts.weights, classes))
    return _core.Counts.from_table(scores, scale.direction == "lower", sums, sampling)


def merge(a: Counted, b: Counted) -> Counted:
    """The curve of both sets of people together."""
    _require_mergeable(a, b)
    n_dropped, sources = a.n_dropped + b.n_dropped, a.sources + b.sources
    if not len(a.counts) or not len(b.counts):
        kept = a if len(a.counts) or (a.scale.binning and not len(b.counts)) else b
        return kept._replace(n_dropped=n_dropped, sources=sources)
    first, second, scale = _on_one_scale(a, b)
    return Counted(first.joined(second), scale, n_dropped, sources=sources)


def _require_mergeable(a: Counted, b: Counted) -> None:
    if a.counts.is_clustered or b.counts.is_clustered:
        raise InputError(
            "Curves with clusters cannot be added, since a cluster may be in both. "
            "Count all the rows in one call."
        )
    if a.scale.direction != b.scale.direction:
        raise InputError("These curves have opposite directions. Count both with the same one.")
    if (a.scale.binning or len(a.counts)) and (b.scale.binning or len(b.counts)):
        _require_same_bins(a.scale, b.scale)
    if not len(a.counts) or not len(b.counts):
        return
    if a.counts.is_weighted != b.counts.is_weighted:
        raise InputError("Only one of these curves has sampling weights. Give them for both.")
    levels = [part.scale.labels if part.scale.ordinal else None for part in (a, b)]
    if levels[0] != levels[1]:
        first, second = (listed(map(quoted, part)) if part else "numbers" for part in levels)
        raise InputError(
            f"These curves are on different scales: {first}, against {second}. "
            "Count both with the same levels."
        )


def _require_same_bins(a: Scale, b: Scale) -> None:
    if a.edges() != b.edges():
        first, second = (listed(map(quoted, scale.edges()), 20) or "none" for scale in (a, b))
        raise InputError(
            f"These curves have different bins: {first}, against {second}. Bring both to "
            f"cut-offs that they share, with {option('bins')}."
        )
    if a.binning != b.binning:
        raise InputError(
            "These curves were binned from different scales. Count both with the same levels."
        )


def _on_one_scale(a: Counted, b: Counted) -> tuple[_core.Counts, _core.Counts, Scale]:
    if a.scale == b.scale and a.scale.labels is None:
        return a.counts, b.counts, a.scale
    scores, scale = _joined_scores(a, b)

    first, second = np.split(scores, [len(a.counts)])
    return rescored(a.counts, first, scale), rescored(b.counts, second, scale), scale


def _joined_scores(a: Counted, b: Counted) -> tuple[NDArray[Any], Scale]:
    if a.scale.ordinal:
        codes = np.concatenate([part.counts.score_bits() for part in (a, b)])
        return codes.astype(np.int64), a.scale
    first, second = a.scores(), b.scores()
    if first.dtype.kind == second.dtype.kind != "O":
        column = as_column(np.concatenate([first, second]), "scores")
    else:
        # NumPy would join large integers with floats by rounding them.
        column = from_objects(first.tolist() + second.tolist(), "scores")
    return rankable(column, a.scale.direction, None)
