"""Counts on bins that several sites have agreed, in place of counts on every score."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from rocval import _core
from rocval.cutoffs.bins import ordered_edges
from rocval.errors import InputError, option, quoted
from rocval.inputs import options
from rocval.inputs.scale import Binning, Scale
from rocval.statistics.counted import Counted, rescored

MOST_EDGES = 10_000


def binned(curve: Counted, bins: Any) -> Counted:
    """Each bin is a level, named by the cut-off at which it begins."""
    require_independent_rows(curve, "binned")
    if bins is None or isinstance(bins, int | np.integer):
        raise InputError(
            f"{option('bins', bins)} could be a number of bins, which each site would place "
            f"differently. List the agreed cut-offs, as in {option('bins', [10, 20, 30])}."
        )
    scale, counts = curve.scale, curve.counts
    edges = [_as_agreed(scale, edge) for edge in ordered_edges(curve, bins, "bins", MOST_EDGES)]
    cuts, is_lower = list(map(curve.cut, edges)), scale.direction == "lower"
    labels = (f"{'above' if is_lower else 'below'} {edges[0]}", *edges)
    places = np.array(
        [place for place, (a, b) in enumerate(pairwise([0, *cuts, len(counts)])) if a < b], np.int64
    )
    codes = len(edges) - places if is_lower else places
    origin = scale.binning or Binning(scale.labels if scale.ordinal else None)
    scale = Scale(scale.direction, codes.dtype, labels[:: -1 if is_lower else 1], True, origin)
    return curve._replace(
        counts=rescored(_core.cutoffs.merged(counts, cuts), codes, scale), scale=scale
    )


def require_independent_rows(curve: Counted, verb: str) -> None:
    if curve.counts.is_clustered:
        raise InputError(
            f"A curve with clusters cannot be {verb}, since its variances need the rows. "
            "Count one row for each person, or analyse all the rows in one place."
        )


def _as_agreed(scale: Scale, edge: Any) -> Any:
    """In the one spelling that every site will arrive at."""
    if scale.ordinal and scale.labels is not None:
        label = scale.labels[scale.threshold(edge)]
        if scale.binning is not None and label not in scale.edges():
            raise InputError(f"No bin begins at {quoted(label)}. Leave it out of {option('bins')}.")
        return label
    if not options.within(edge, -np.inf, np.inf):
        raise InputError(f"A bin cannot begin at {quoted(edge)}. The outer bins are open already.")
    return int(edge) if isinstance(edge, float) and edge.is_integer() else edge
