"""Do two volumes differ?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from rocval import _core
from rocval.errors import InputError, listed, quoted
from rocval.inputs import gate, hypotheses, options
from rocval.inputs.labels import fold
from rocval.multiclass.counted import Counted, Method, Model, count
from rocval.multiclass.surface import Surface
from rocval.results import Estimate, TestResult
from rocval.statistics.counted import dropped_notes

if TYPE_CHECKING:
    from rocval.statistics.comparison import Alternative


def compare_paired(
    y_true: Any,
    score_a: Any,
    score_b: Any,
    classes: Any = None,
    *,
    model: Model = "empirical",
    method: Method = "auto",
    alternative: Alternative = "two-sided",
    margin: hypotheses.Margin = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> TestResult:
    """Do two scores' volumes differ on the same people? The estimate is the first minus the second.

    ``method="auto"`` combines the two default intervals and their correlation, and ``"wald"``
    divides the difference by its standard error. ``classes`` is as for :func:`roc`, ``model`` as
    for :meth:`Surface.vus`, and the rest as for :func:`rocval.compare_paired`.

    Examples
    --------
    >>> stage, a, b = [0, 0, 1, 1, 2, 2], [1, 3, 2, 4, 5, 6], [3, 1, 2, 6, 5, 4]
    >>> compare_paired(stage, a, b, [0, 1, 2]).estimate.value
    0.5
    """
    hypothesis = hypotheses.checked(alternative, margin)
    sample = gate.gather(y_true, {"score_a": score_a, "score_b": score_b}, data_options)
    return _test(count(sample, classes), True, model, method, hypothesis, confidence_level)


def compare_independent(
    surface_a: Surface,
    surface_b: Surface,
    *,
    model: Model = "empirical",
    method: Method = "auto",
    alternative: Alternative = "two-sided",
    margin: hypotheses.Margin = None,
    confidence_level: float = 0.95,
) -> TestResult:
    """Do the volumes of two samples of different people differ? See :func:`compare_paired`."""
    for name, surface in {"surface_a": surface_a, "surface_b": surface_b}.items():
        if not isinstance(surface, Surface):
            raise InputError(
                f"{name} is a {type(surface).__name__}. Give a Surface, from rv.multiclass.roc."
            )
    first, second = (list(map(fold, surface.classes)) for surface in (surface_a, surface_b))
    if first != second and set(first) == set(second):
        raise InputError(
            f"One surface has the classes {listed(map(quoted, surface_a.classes))}, and the other "
            "has them in another order. Count both with the same."
        )
    both, hypothesis = (
        (surface_a._counted, surface_b._counted),
        hypotheses.checked(alternative, margin),
    )
    return _test(both, False, model, method, hypothesis, confidence_level)


def _test(
    surfaces: Sequence[Counted],
    paired: bool,
    model: Model,
    method: Method,
    hypothesis: hypotheses.Hypothesis,
    confidence_level: float,
) -> TestResult:
    level = options.share("confidence_level", confidence_level)
    for surface in surfaces:
        surface.checked(model)
    counts = [surface.counts for surface in surfaces]
    fields, volumes = _core.multiclass.compare(
        counts, paired, model, options.text("method", method), hypothesis, level
    )
    notes = [
        f"{which}: {note}"
        for which, surface, volume in zip(("First", "Second"), surfaces, volumes, strict=True)
        for note in surface.direction_notes(volume)
    ]
    notes += dropped_notes(sum(surface.n_dropped for surface in surfaces[: 1 if paired else 2]))
    notes += hypothesis.notes()
    return TestResult._from_core(fields, Estimate._from_core(fields[3], level), tuple(notes))
