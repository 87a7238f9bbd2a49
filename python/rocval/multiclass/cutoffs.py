"""Two cut-offs that sort people into three classes."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from math import isinf, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs.options import Rng
from rocval.multiclass.counted import Counted, Model
from rocval.results import Estimate, Table
from rocval.results.base import number, same, with_notes
from rocval.results.estimate import _Record
from rocval.statistics.confusion import ConfusionTable
from rocval.statistics.resampling import DEFAULT_RESAMPLES, Resampling

_FLATTERS = "The cut-offs were chosen on these people, so they will do less well on others."


@dataclass(frozen=True, eq=False, repr=False)
class BestCutoffs(_Record):
    """What :meth:`Surface.best_cutoffs` found."""

    thresholds: tuple[tuple[Any, Any], ...]
    """Every best pair, as :meth:`Surface.at` takes them. The rest describes the first."""
    youden: float
    """Half of (the sum of ``correct``, less 1): 0 for a useless score and 1 for a perfect one.
    It flatters the pair, as ``correct`` does: see :meth:`corrected`."""
    correct: tuple[float, ...]
    """The share of each class that is rated right."""
    youden_se: float
    """This and the next two are NaN unless the model is trinormal."""
    lower_se: float
    upper_se: float
    model: Model
    notes: tuple[str, ...]
    _surface: Counted

    def corrected(
        self,
        *,
        confidence_level: float = 0.95,
        n_resamples: int = DEFAULT_RESAMPLES,
        rng: Rng = None,
        progress: bool = True,
    ) -> Estimate:
        """The index to expect of the first pair on other people, with its interval.

        Each bootstrap resample chooses its own pair, and tries it on the people whom it left out.
        What it loses there shows how much choosing flatters.
        """
        if self.model != "empirical":
            raise InputError(
                "Only empirical cut-offs are corrected. Test these on a new sample with "
                f"Surface.at, or use {option('model', 'empirical')}."
            )
        how = Resampling.checked(n_resamples, rng, None, confidence_level)
        with how.progress(progress) as advance:
            fields = self._surface.counts.corrected_youden(how, advance)
        drawn = f"From {how.n_resamples:,} resamples, seed {how.seed}."
        return Estimate._from_core(fields, how.level, (drawn, *_data_notes(self._surface)))

    def __repr__(self) -> str:
        show = quoted if self.model == "empirical" else number
        pairs = listed((f"({show(a)}, {show(b)})" for a, b in self.thresholds), 3, "or")
        se = "" if same(self.youden_se, nan) else f" (SE {number(self.youden_se)})"
        return with_notes(
            f"Best cut-offs, {self.model}: {pairs}\n  Youden's index {number(self.youden)}{se}; "
            f"rated right: {listed(map(number, self.correct))}",
            self.notes,
        )


def best(surface: Counted, model: Model) -> BestCutoffs:
    if surface.checked(model) == "empirical":
        notes, errors = [f"{_FLATTERS} corrected() allows for that."], (nan, nan, nan)
        cuts, has_more, correct = surface.counts.best_cuts()
        scores, (lower, upper) = surface.scores(), cuts[0]
        # The cut past the last level is reached by nobody.
        found = [[scores.item(c) if c < len(scores) else None for c in pair] for pair in cuts]
        unused = [lower == 0, lower == upper, upper == len(scores)]
        if has_more:
            notes.append(f"More pairs tie than the {len(cuts):,} that are listed.")
    else:
        ((lower_at, lower_se), (upper_at, upper_se)), (_, se), correct = surface.counts.normal_cuts(
            model
        )
        notes = [f"{_FLATTERS} Test them on a new sample with Surface.at."]
        found, errors = [[lower_at, upper_at]], (se, lower_se, upper_se)
        unused = [isinf(lower_at), lower_at == upper_at, isinf(upper_at)]
    if any(unused):
        labels = (quoted(label) for label, no in zip(surface.classes, unused, strict=True) if no)
        notes.append(f"It is best to rate nobody as {listed(labels, last='or')}.")
    thresholds = tuple((a, b) for a, b in found)
    youden = max(0.0, (sum(correct) - 1) / 2)
    return BestCutoffs(
        thresholds, youden, tuple(correct), *errors, model, (*notes, *_data_notes(surface)), surface
    )


def _data_notes(surface: Counted) -> tuple[str, ...]:
    return (*surface.order_notes(), *surface.notes())


def counts_of(surface: Counted) -> NDArray[Any]:
    weights = surface.counts.weights().reshape(-1, 3)
    return weights if surface.counts.is_weighted else weights.astype(np.int64)


def table_at(surface: Counted, lower: Any, upper: Any, level: float) -> Table:
    edges = [0, surface.cut(lower), surface.cut(upper), len(surface.counts)]
    if edges[1] > edges[2]:
        raise InputError(
            f"The cut-offs {quoted(lower)} and {quoted(upper)} are the wrong way round. "
            "Give the less risky one first."
        )
    counts, ratings = counts_of(surface), list(pairwise(edges))
    correct = []
    for place, rating in enumerate(ratings):
        curve = surface.counts.class_on(place, *rating)
        is_right = len(curve) - int(curve.score(len(curve) - 1))
        table = ConfusionTable._at(curve.table(is_right), None, (), whole=not curve.is_weighted)
        correct.append(table.sensitivity(confidence_level=level))
    rated = zip(("rated_first", "rated_middle", "rated_last"), ratings, strict=True)
    shown = {"correct": "value", "correct_low": "low", "correct_high": "high"}
    columns = {
        "class": np.fromiter(surface.classes, dtype=object, count=3),
        **{name: counts[start:stop].sum(axis=0) for name, (start, stop) in rated},
        **{name: np.array([getattr(e, field) for e in correct]) for name, field in shown.items()},
    }
    methods = "; ".join(dict.fromkeys(estimate.method for estimate in correct))
    notes = dict.fromkeys(note for estimate in correct for note in estimate.notes)
    limits = f"The limits are of {100 * level:g}% intervals ({methods})."
    return Table(columns, (limits, *notes, *surface.notes()))
