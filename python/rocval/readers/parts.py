"""The arrays that a study is made of."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocval.readers.labels import Codes

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]


class Readings(NamedTuple):
    """One row for each case that was read, sorted by modality, reader, occasion and case."""

    modality: Codes
    reader: Codes
    occasion: Codes
    case: Codes
    rating: Floats
    """Higher always means diseased. In free response, the highest mark, or -inf for none."""
    localized: Flags | None = None
    """Whether the reader found the disease where it is. False for every normal case."""


class Marks(NamedTuple):
    """What free response adds to the readings. What was not marked is rated -inf."""

    lesion_start: Codes
    """The lesions of case ``k`` are ``lesion_start[k]:lesion_start[k + 1]``."""
    lesion_weight: Floats
    """These sum to 1 in each diseased case."""
    lesion_rating: Floats
    """For each reading in turn, the rating of each lesion of its case."""
    false_reading: Codes
    """For each false mark, the row of its reading."""
    false_rating: Floats
