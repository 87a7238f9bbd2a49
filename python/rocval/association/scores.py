"""Scores as quantities. Rank statistics need only their order; means and slopes need more."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.errors import InputError
from rocval.inputs import hypotheses, options
from rocval.results import Estimate, TestResult

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core import Floats, TestFields
    from rocval._core.association import Asked
    from rocval.inputs.scale import Scale
    from rocval.statistics.counted import Counted


def as_numbers(ranked: NDArray[Any], scale: Scale) -> Floats:
    """What the gate made of a score, as floats that rise with risk. A category is a point."""
    if scale.labels is not None and not scale.ordinal:
        ranked = as_floats(np.array(scale.labels, dtype=object))[ranked]
    numbers = as_floats(ranked)
    return -numbers if scale.direction == "lower" else numbers


def as_floats(values: NDArray[Any]) -> Floats:
    """Refuses whole numbers so large and close together that floats would lose their gaps."""
    try:
        floats = values.astype(np.float64, copy=False)
    except OverflowError:
        raise InputError("A value is too large to average. Rescale the column.") from None
    if values.dtype.kind in "iuO" and values.itemsize == 8 and len(values):
        lowest, highest = values.min(keepdims=True).item(), values.max(keepdims=True).item()
        if max(-lowest, highest) > max(2**53, (highest - lowest) * 2**20):
            raise InputError(
                f"Values from {lowest} to {highest} are too close together to average. "
                "Subtract a constant from them."
            )
    return floats


def of_levels(counted: Counted) -> Floats:
    """The scores of a curve's levels."""
    bits, scale = counted.counts.score_bits(), counted.scale
    return as_numbers(scale._replace(labels=None).decode(bits), scale)


def notes(*scales: Scale) -> tuple[str, ...]:
    said = []
    if any(scale.ordinal for scale in scales):
        said.append("The score's categories are taken as one point apart.")
    if any(scale.direction == "lower" for scale in scales):
        said.append("A score whose lower values mean more risk was reversed.")
    return tuple(said)


def asked(
    method: object, alternative: object, confidence_level: object, margin: object = None
) -> Asked:
    level = options.share("confidence_level", confidence_level)
    return options.text("method", method), hypotheses.checked(alternative, margin), level


def as_test(
    fields: TestFields, question: Asked, notes: tuple[str, ...], subject: str = "the first"
) -> TestResult:
    _, hypothesis, level = question
    estimate = Estimate._from_core(fields[3], level, notes)
    return TestResult._from_core(fields, estimate, (*notes, *hypothesis.notes(subject)))
