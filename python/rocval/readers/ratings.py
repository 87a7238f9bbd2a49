"""Ratings as doubles in which higher means diseased, and the way to and from the user's units."""

from bisect import bisect_left, bisect_right
from math import inf, nextafter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocval.inputs.column import Column
from rocval.inputs.scale import Direction, Scale, rankable
from rocval.readers.parts import Floats

_EXACT_INTEGERS = 2**53


class RatingScale(NamedTuple):
    scale: Scale

    @property
    def _sign(self) -> float:
        return -1.0 if self.scale.direction == "lower" else 1.0

    def threshold(self, rating: object) -> float:
        """The least oriented rating that is positive at this cut-off."""
        scale = self.scale
        number = scale.threshold(rating)
        if scale.labels is not None and not scale.ordinal:
            lower = scale.direction == "lower"
            number = (bisect_right if lower else bisect_left)(scale.labels, number) - lower
        number = -number if scale.direction == "lower" else number
        if abs(number) > np.finfo(float).max.item():
            return inf if number > 0 else -inf
        return float(number) if float(number) >= number else nextafter(float(number), inf)

    def decode(self, oriented: Floats) -> NDArray[Any]:
        """In the user's units. Where the ratings are labels, what is no rating is None."""
        numbers = self._sign * oriented + 0.0
        if self.scale.labels is None:
            return numbers
        labels = np.fromiter([*self.scale.labels, None], object)
        return labels[np.where(np.isfinite(numbers), numbers, -1).astype(np.intp)]


def oriented(column: Column, direction: Direction, levels: object) -> tuple[Floats, RatingScale]:
    values, scale = rankable(column, direction, levels)
    whole = values.dtype.kind in "iu" and len(values)
    if whole and max(-int(values.min()), int(values.max())) > _EXACT_INTEGERS:
        distinct, values = np.unique(values, return_inverse=True)
        scale = scale._replace(labels=tuple(distinct.tolist()))
    if scale.dtype != np.float32 and scale.dtype != np.float16:
        scale = scale._replace(dtype=np.dtype(np.float64))
    ratings = values.astype(np.float64)
    # Subtracting from 0 and adding 0 both leave no negative zero, which would split a tie.
    return (0.0 - ratings if direction == "lower" else ratings + 0.0), RatingScale(scale)
