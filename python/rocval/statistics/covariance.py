"""The covariance of many AUCs, in bounded memory.

It is the product of the scores' components, which take 8 bytes a row each. As many as fit are
held, and the later scores pass by them in narrow panels, ranked afresh for each block.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rocval import _core
from rocval.errors import InputError
from rocval.inputs.matrix import Paired
from rocval.statistics.counted import count_paired

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_SCORES = 10_000
_BYTES_OF_COMPONENTS = 1_500_000_000


def of_areas(scores: Paired) -> NDArray[np.float64]:
    if scores.size > _MOST_SCORES:
        raise InputError(f"A covariance takes at most {_MOST_SCORES} scores. Give fewer.")
    # The matrix, and a product as large.
    _core.require_bytes(16 * scores.size**2, "Give fewer scores.")
    # A cluster has two components.
    most_components = len(scores.people.outcome) * (1 + ("cluster" in scores.people.design))
    room = max(2, _BYTES_OF_COMPONENTS // (8 * most_components + 1))
    # A curve takes several times the memory of its components, so few are counted at a time.
    panel, batch = max(1, room // 6), max(1, room // 40)
    covariance = np.empty((scores.size, scores.size))
    for block in _pieces(range(scores.size), room - panel):
        held, own = _components(scores, block, batch), slice(block.start, block.stop)
        covariance[own, own] = held @ held.T
        for later in _pieces(range(block.stop, scores.size), panel):
            other = slice(later.start, later.stop)
            covariance[own, other] = held @ _components(scores, later, batch).T
            covariance[other, own] = covariance[own, other].T
        del held
    return covariance


def _components(scores: Paired, places: range, batch: int) -> NDArray[np.float64]:
    """A row for each of these scores."""

    def of_batch(some: range) -> Iterator[NDArray[np.float64]]:
        for curve in count_paired(scores.sample(some)):
            curve.require_both_classes()
            yield _core.auc_components(curve.counts)

    found = np.empty(0)
    each = (row for some in _pieces(places, batch) for row in of_batch(some))
    for place, row in enumerate(each):
        if place == 0:
            found = np.empty((len(places), len(row)))
        found[place] = row
    return found


def _pieces(places: range, size: int) -> list[range]:
    return [places[start : start + size] for start in range(0, len(places), size)]
