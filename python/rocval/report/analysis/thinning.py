"""Which cut-offs and bins to show when none was given.

The 2x2 tables at two cut-offs differ by the outcomes of the people between them, so a full sweep
of a continuous score would publish every row.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocval import _core

MOST_CUTOFFS = 20
FEWEST_BETWEEN = 5


def levels_to_show(counts: _core.Counts, n_scores: int | None = None) -> tuple[list[int], str]:
    """The levels of the curve to cut at, and a sentence that says how they were picked.

    ``n_scores`` is how many were observed, if the levels are bands that start at these cuts.
    """
    n_scores = n_scores or len(counts)
    below = _weight_below(counts)
    is_short = n_scores <= MOST_CUTOFFS
    starts = list(range(len(counts))) if is_short else evenly_spread(below, len(counts))
    cuts = apart(counts, starts, below)

    enough = f"at least {FEWEST_BETWEEN} observations"
    if len(cuts) == n_scores - 1:
        return [0, *cuts], "Every observed score is shown as a cut-off."
    if not cuts:
        return [], (
            f"None is shown, since none has {enough} on each side and the tables would give away "
            "single people's outcomes."
        )
    spread = "" if is_short else ", spread evenly over the sample"
    return cuts, (
        f"Of {n_scores:,} observed scores, {len(cuts)} {'is' if len(cuts) == 1 else 'are'} "
        f"shown{spread}. So as not to single anybody out, {enough} lie between neighbouring "
        "cut-offs and beyond the outer ones."
    )


def bin_starts(counts: _core.Counts) -> list[int]:
    """The levels that begin about ten bins. They are among the cut-offs shown, so add no band."""
    cuts = [cut for cut in levels_to_show(counts)[0] if cut]
    return cuts if len(counts) <= MOST_CUTOFFS or len(cuts) < 10 else cuts[1::2]


def apart(
    counts: _core.Counts, starts: list[int], below: Callable[[int], float] | None = None
) -> list[int]:
    """Of the levels that begin bands, the first being 0, those to cut at so that none is small."""
    below = below or _weight_below(counts)
    sums = np.diff([below(level) for level in (*starts, len(counts))])
    return _several_people_apart(starts, sums, _squares(counts, starts, sums))


def clear_of(counts: _core.Counts, wanted: list[int], shown: list[int]) -> list[int]:
    """Of the wanted cuts, those that leave no small band, even beside cuts shown elsewhere."""
    starts = sorted({0, *wanted, *shown} - {len(counts)})
    place = {cut: index for index, cut in enumerate(starts)}
    sums = np.add(*(np.add.reduceat(counts.weights(side), starts) for side in (False, True)))
    squares = _squares(counts, starts, sums)
    others = [place[cut] for cut in shown if cut in place]

    def is_clear(at: int) -> bool:
        between = (slice(*sorted((at, other))) for other in others if other != at)
        return all(_is_large(sums[band], squares[band]) for band in between)

    kept = sorted({0, *(place[cut] for cut in wanted if cut in place and is_clear(place[cut]))})
    joined = (np.add.reduceat(column, kept) for column in (sums, squares))
    return _several_people_apart([starts[at] for at in kept], *joined)


def n_sparse_levels(counts: _core.Counts) -> int:
    """How many scores so few people have that their counts give away their outcomes."""
    sums = counts.weights(False) + counts.weights(True)
    return int(np.count_nonzero(~_are_large(sums, _squares(counts, range(len(sums)), sums))))


def _is_large(sums: NDArray[np.float64], squares: NDArray[np.float64]) -> bool:
    return bool(_are_large(sums.sum(), squares.sum()))


def _are_large(sums: Any, squares: Any) -> Any:
    # Kish's effective size is never more than the number of people, whatever they weigh.
    return sums**2 > (FEWEST_BETWEEN - 0.5) * squares


def _weight_below(counts: _core.Counts) -> Callable[[int], float]:
    """How many people, or how much weight, a cut at any level rates low risk."""
    if counts.is_weighted or counts.is_clustered:
        # Each table would cost a pass over all the data.
        return np.append(0.0, np.cumsum(counts.weights(False) + counts.weights(True))).item

    def from_table(level: int) -> float:
        _, fn, _, tn = counts.table(level).weights
        return fn + tn

    return from_table


def evenly_spread(below: Callable[[int], float], n_levels: int) -> list[int]:
    """The first level of each twentieth of the people. Ties can join several into one."""
    targets = np.linspace(0, below(n_levels), MOST_CUTOFFS, endpoint=False)
    return sorted({bisect_left(range(n_levels - 1), target, key=below) for target in targets})


def _squares(
    counts: _core.Counts, starts: Sequence[int], sums: NDArray[np.float64]
) -> NDArray[np.float64]:
    if not counts.is_weighted:
        return sums
    return np.add.reduceat(counts.squares(False) + counts.squares(True), starts)


def _several_people_apart(
    starts: list[int], sums: NDArray[np.float64], squares: NDArray[np.float64]
) -> list[int]:
    """Joins neighbouring bands until each is large enough, and gives the cuts between them."""

    def is_large(band: slice) -> bool:
        return _is_large(sums[band], squares[band])

    cuts, first = [], 0
    for index in range(1, len(starts)):
        if is_large(slice(first, index)) and is_large(slice(index, None)):
            cuts.append(starts[index])
            first = index
    return cuts
