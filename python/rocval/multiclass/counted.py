"""Three classes' counts, together with the units that they were counted in."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args

from numpy.typing import NDArray

from rocval import _core
from rocval.errors import InputError, listed, option, quoted
from rocval.inputs import gate, options
from rocval.inputs.scale import Scale
from rocval.multiclass.classes import classify
from rocval.statistics.counted import dropped_notes, lowest_positive

Model = Literal["empirical", "trinormal", "trinormal-mle"]
Method = Literal["auto", "wald"]

BY_RISK = "from the least to the most risky"


class Counted(NamedTuple):
    counts: _core.multiclass.Surface
    scale: Scale
    classes: tuple[Any, ...]
    n_dropped: int

    def scores(self) -> NDArray[Any]:
        return self.scale.decode(self.counts.score_bits())

    def cut(self, threshold: object) -> int:
        """The lowest level that reaches this threshold. None is reached by nobody."""
        if threshold is None:
            return len(self.counts)
        return lowest_positive(self.counts, self.scale, threshold)

    def notes(self) -> tuple[str, ...]:
        return dropped_notes(self.n_dropped)

    def checked(self, model: Model) -> Model:
        options.one_of("model", model, get_args(Model))
        if model != "empirical" and self.scale.labels is not None:
            raise InputError(
                f"The trinormal model needs ordinary numbers, and the scores are "
                f"{listed(map(quoted, self.scale.labels))}. Use {option('model', 'empirical')}."
            )
        return model

    def direction_notes(self, volume: float) -> tuple[str, ...]:
        if volume >= 1 / 6 - 1e-12:
            return self.order_notes()
        return (
            "The volume is below 1/6, which a useless score gives. Check the order of the classes "
            f"and {option('direction')}.",
        )

    def order_notes(self) -> tuple[str, ...]:
        """Two classes can be swapped and leave a volume above chance."""
        areas = zip(pairwise(map(quoted, self.classes)), self.counts.neighbours(), strict=True)
        swapped = [f"{b} against {a} is {area:.2f}" for (a, b), area in areas if area < 0.5 - 1e-12]
        if not swapped:
            return ()
        return (
            f"The AUC of {' and of '.join(swapped)}, below 0.5. Check the order of the classes "
            f"and {option('direction')}.",
        )


def count(sample: gate.Sample, classes: Any) -> list[Counted]:
    """One for each score, all of the same people."""
    rows, named, passed = classify(sample, classes, BY_RISK)
    if len(named) != 3:
        remedy = "rv.roc" if len(named) == 2 else "rv.multiclass.pairwise, or merge some classes"
        raise InputError(f"A surface has three classes, and there are {len(named)}. Use {remedy}.")
    surfaces = zip(_core.multiclass.count(rows), passed.scales, strict=True)
    return [Counted(counts, scale, named, passed.n_dropped) for counts, scale in surfaces]
