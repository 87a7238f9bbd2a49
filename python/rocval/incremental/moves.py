"""Reclassification: how new risks move people beside old ones."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from rocval import _core
from rocval.association import scores
from rocval.inputs import gate, outcome, risks, shares
from rocval.results import Estimate, Table, TestResult
from rocval.results.base import number, with_notes
from rocval.results.estimate import _Record
from rocval.statistics.counted import dropped_notes

if TYPE_CHECKING:
    from collections.abc import Iterable

    from rocval._core import association
    from rocval.inputs.hypotheses import Margin
    from rocval.statistics.comparison import Alternative

_MOST_THRESHOLDS = 100
_TAKEN_AS_GIVEN = (
    "The risks are taken as given. If either model was fitted to these people, the new one is "
    "flattered and the intervals do not hold: test with added_value instead."
)


@dataclass(frozen=True, eq=False, repr=False)
class Improvement(_Record):
    """How much better the new risks are than the old. Above 0 is better, in each class."""

    cases: Estimate
    controls: Estimate
    total: Estimate
    """The sum of the two, which weighs all the cases equally with all the controls."""
    test: TestResult | None
    """Of ``total`` against the margin. None without one."""

    @property
    def notes(self) -> tuple[str, ...]:
        return self.total.notes

    def _lines(self) -> list[str]:
        parts = [
            f"{name}: {getattr(self, name)._line()}" for name in ("cases", "controls", "total")
        ]
        return parts + ([] if self.test is None else repr(self.test).splitlines()[:1])

    def __repr__(self) -> str:
        return with_notes("\n".join(self._lines()), self.notes)


@dataclass(frozen=True, eq=False, repr=False)
class NetReclassification(Improvement):
    """The share of each class that moved the right way, less the share that moved the wrong way."""

    cases_up: float
    cases_down: float
    controls_up: float
    controls_down: float


@dataclass(frozen=True, eq=False, repr=False)
class Reclassification(_Record):
    """New risks against old ones. What needs categories is None without ``thresholds``."""

    nri: NetReclassification | None
    """For moves between categories. A move counts once, however far."""
    continuous_nri: NetReclassification
    """For any change in risk, however small."""
    idi: Improvement
    """The mean rise in the cases' risks, and the mean fall in the controls'."""
    cases: Table | None
    """The cases, with a row for each ``old`` category and a column for each new one."""
    controls: Table | None
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        indices = {"NRI": self.nri, "Continuous NRI": self.continuous_nri, "IDI": self.idi}
        blocks = ["\n  ".join([name, *index._lines()]) for name, index in indices.items() if index]
        for name, table in [("Cases", self.cases), ("Controls", self.controls)]:
            if table is not None:
                blocks.append(f"{name}, by old and new category\n{table!r}")
        return with_notes("\n".join(blocks), self.notes)


def reclassification(
    y_true: Any,
    y_prob_old: Any,
    y_prob_new: Any,
    thresholds: float | Iterable[float] | None = None,
    *,
    method: Literal["auto", "wald"] = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> Reclassification:
    """The net reclassification index (NRI), the integrated discrimination improvement (IDI) and
    the tables of who moved where, for risks on people whom neither model was fitted to.

    Parameters
    ----------
    thresholds
        The risks at which a new category starts.
    method
        "wald" gives the published intervals, which are too narrow when few people move.
    margin, alternative
        Give each index a ``test`` of equivalence or non-inferiority, as in :func:`compare_paired`.
        The margin is on the total, new less old. The IDI is on a smaller scale than the NRIs.

    Examples
    --------
    >>> import rocval as rv
    >>> y, old, new = [0, 0, 1, 1], [0.2, 0.6, 0.4, 0.7], [0.1, 0.6, 0.6, 0.8]
    >>> found = rv.reclassification(y, old, new, thresholds=0.5)
    >>> found.nri.cases.value, found.nri.controls.value, round(found.idi.total.value, 3)
    (0.5, 0.0, 0.2)
    """
    asked = scores.asked(method, alternative, confidence_level, margin)
    edges = []
    if thresholds is not None:
        edges = shares.checked("thresholds", thresholds, _MOST_THRESHOLDS, rising=True)
    both = {"y_prob_old": y_prob_old, "y_prob_new": y_prob_new}
    sample = gate.cleaned(gate.gather(y_true, both, data_options))
    for column in sample.scores:
        risks.check_column(column)
    sample, rounded = _at_one_precision(sample)
    rows, passed = gate.as_rows(
        sample, outcome.cases(sample.outcome, data_options.get("pos_label"))
    )
    for column, scale in zip(sample.scores, passed.scales, strict=True):
        risks.check_scale(scale, column.name)
    idi, continuous, categorical = _core.association.reclassify(
        rows[0],
        [column.values.astype(np.float64, copy=False) for column in sample.scores],
        [list(map(scale.threshold, edges)) for scale in passed.scales],
        asked,
    )
    nri = cases = controls = None
    if categorical is not None:
        nri = _net(categorical[0], asked)
        controls, cases = (_table(people, edges) for people in categorical[1])
    improvement = Improvement(*_estimates(idi, asked))
    own = (improvement.test or improvement.total).notes
    notes = (*own, *rounded, *dropped_notes(sample.n_dropped), _TAKEN_AS_GIVEN)
    return Reclassification(nri, _net(continuous, asked), improvement, cases, controls, notes)


def _at_one_precision(sample: gate.Sample) -> tuple[gate.Sample, tuple[str, ...]]:
    """Rounds both risks to the narrower float, or its rounding alone would move everybody."""
    old, new = (column.values.dtype for column in sample.scores)
    if not old.kind == new.kind == "f" or old.itemsize == new.itemsize:
        return sample, ()
    narrow = old if old.itemsize < new.itemsize else new
    scores = [replace(c, values=c.values.astype(narrow, copy=False)) for c in sample.scores]
    note = f"One set of risks is {narrow.name}, so both are compared at that precision."
    return sample._replace(scores=scores), (note,)


def _estimates(
    core: association.Improvement, asked: association.Asked
) -> tuple[Estimate, Estimate, Estimate, TestResult | None]:
    parts, test = core
    controls, cases, total = (Estimate._from_core(part, asked[2]) for part in parts)
    return cases, controls, total, None if test is None else scores.as_test(test, asked, ())


def _net(core: association.Moves, asked: association.Asked) -> NetReclassification:
    nri, (controls, cases) = core
    return NetReclassification(*_estimates(nri, asked), *cases, *controls)


def _table(people: list[float], edges: list[float]) -> Table:
    shown = list(map(number, edges))
    shown = shown if len({"0", "1", *shown}) == len(shown) + 2 else list(map(repr, edges))
    names = [f"[{low}, {high})" for low, high in pairwise(["0", *shown])] + [f"[{shown[-1]}, 1]"]
    by_new = np.reshape(people, (len(names), -1)).T.copy()
    return Table({"old": np.array(names, dtype=object)} | dict(zip(names, by_new, strict=True)))
