"""A cut-off that is chosen on the data, and how it will do on other people."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.cutoffs.columns import thresholds_at
from rocval.errors import InputError, listed, option, quoted
from rocval.inputs import options
from rocval.inputs.containers import is_missing, is_number
from rocval.results import Table
from rocval.results.base import Immutable, number, with_notes
from rocval.statistics.area import direction_notes
from rocval.statistics.confusion import ConfusionTable
from rocval.statistics.counted import Counted
from rocval.statistics.cutoffs import table_at_cut
from rocval.statistics.indicators import INDICATORS
from rocval.statistics.resampling import Resampling

Criterion = Literal["youden", "closest", "dor", "cost", "sensitivity", "specificity", "ppv", "npv"]
REQUIREMENTS = ("sensitivity", "specificity", "ppv", "npv")


class Rule(NamedTuple):
    """In the order that the core takes."""

    criterion: Criterion
    at_least: float | None
    cost: float | None
    prevalence: float | None

    @classmethod
    def checked(cls, criterion: Criterion, at_least: Any, cost: Any, prevalence: Any) -> Rule:
        options.one_of("criterion", criterion, get_args(Criterion))
        rate = options.optional_share("prevalence", prevalence)
        at_least, cost = _number("at_least", at_least), _number("cost", cost)
        _check_use(criterion, "at_least", at_least, REQUIREMENTS, REQUIREMENTS)
        _check_use(criterion, "cost", cost, ("cost",), ("cost", "closest"))
        if at_least is not None and not 0 < at_least <= 1:
            raise InputError(
                f"{option('at_least', at_least)} is out of range. "
                "Give a share above 0 and up to 1, such as 0.9 for 90%."
            )
        if cost is not None and not 1e-12 <= cost <= 1e12:
            raise InputError(
                f"{option('cost', cost)} is out of range. "
                "Give the cost of a false negative in false positives, from 1e-12 to 1e12."
            )
        return cls(criterion, at_least, cost, rate)

    def __str__(self) -> str:
        if self.at_least is not None:
            return f"a required {self.criterion} of {self.at_least:g}"
        name = {
            "youden": "Youden's J",
            "closest": "distance from the top left corner",
            "dor": "the diagnostic odds ratio",
            "cost": "expected cost",
        }[self.criterion]
        return name if self.cost is None else f"{name}, a false negative costing {self.cost:g}"


_MEANINGS = {
    "at_least": "the value that is required, such as 0.9",
    "cost": "how many false positives are as bad as one false negative",
}


def _check_use(
    criterion: str, name: str, value: float | None, needing: tuple[str, ...], using: tuple[str, ...]
) -> None:
    if value is None and criterion in needing:
        raise InputError(f"The criterion {criterion!r} needs {option(name)}: {_MEANINGS[name]}.")
    if value is not None and criterion not in using:
        raise InputError(
            f"The criterion {criterion!r} has no use for {option(name, value)}. "
            f"Leave it out, or choose {listed(map(repr, using), last='or')}."
        )


def _number(name: str, value: Any) -> float | None:
    if value is None:
        return None
    if not is_number(value) or isinstance(value, bool | np.bool_) or is_missing(value):
        raise InputError(f"{option(name, value)} is not a number. Give one, or leave it out.")
    try:
        return float(value)
    except OverflowError:
        raise InputError(f"{option(name, value)} is too large. Give an ordinary number.") from None


class _Validation(NamedTuple):
    levels: NDArray[np.uintp]
    times: NDArray[np.uintp]
    out_of_bag: list[float]
    corrected: _core.Cells | None
    notes: list[str]


class BestCutoff(Immutable):
    """What :meth:`Curve.best_cutoff` found.

    ``corrected``, ``spread``, ``threshold_range``, :meth:`indicators` and :meth:`to_dict` share
    one bootstrap, which runs when the first of them is asked for.
    """

    criterion: Criterion
    thresholds: tuple[Any, ...]
    """Every observed score that is a best cut-off, least risky first."""
    threshold: Any
    """The one that the rest describes: the first, or of infinite odds ratios the largest J.
    None if nothing meets the criterion, or if it is best to rate nobody high risk."""
    beats_chance: bool
    """Whether, in this sample, it rates a larger share of cases than of controls high risk.
    Noise nearly always does too: ``notes`` says when the largest J is within chance."""
    apparent: ConfusionTable | None
    """The table on the people that it was chosen on, which flatters. None without a choice."""
    seed: int
    """Give this as ``rng`` to draw the same replicates again."""
    notes: tuple[str, ...]
    _curve: Counted
    _rule: Rule
    _how: Resampling
    _cut: int | None
    _progress: bool

    def __init__(self, curve: Counted, rule: Rule, how: Resampling, progress: bool) -> None:
        curve.require_both_classes()
        ties, cut, beats_chance, notes = _core.cutoffs.choose(curve.counts, rule)
        thresholds = tuple(thresholds_at(curve, ties).tolist())
        threshold = thresholds[int(np.searchsorted(ties, cut or 0))] if thresholds else None
        apparent = None if cut is None else table_at_cut(curve, cut, threshold)
        vars(self).update(
            criterion=rule.criterion,
            thresholds=thresholds,
            threshold=threshold,
            beats_chance=beats_chance,
            apparent=apparent and apparent._restated(rule.prevalence),
            seed=how.seed,
            notes=(*notes, *direction_notes(curve), *curve.notes()),
            _curve=curve,
            _rule=rule,
            _how=how,
            _cut=cut,
            _progress=options.flag("progress", progress),
        )

    @cached_property
    def _validation(self) -> _Validation:
        if self._cut is None:
            return _Validation(np.empty(0, np.uintp), np.empty(0, np.uintp), [], None, [])
        counts, how = self._curve.counts, self._how
        with how.progress(self._progress) as advance:
            found = _Validation(
                *_core.cutoffs.validate(counts, self._rule, self._cut, how, advance)
            )
        found.notes.insert(0, f"From {how.n_resamples:,} resamples, seed {how.seed}.")
        return found

    @property
    def corrected(self) -> ConfusionTable | None:
        """The table to expect at ``threshold`` on as many other people, with its intervals.

        It is the apparent table, less the optimism that the out-of-bag people show. After a
        requirement or a cost, each interval is widened for the doubt in that correction.
        """
        cells, notes = self._validation.corrected, ("Corrected for choosing the cut-off.",)
        if cells is None or self.apparent is None:
            return None
        table = ConfusionTable._at(cells, self.threshold, notes + self._curve.notes(), whole=False)
        return table._restated(self._rule.prevalence)

    @cached_property
    def spread(self) -> Table:
        """Each ``threshold`` that a resample chose, and the ``share`` of them that did."""
        levels, times, *_, notes = self._validation
        observed = levels < len(self._curve.counts)
        thresholds = thresholds_at(self._curve, levels[observed])
        if not observed.all():
            thresholds = np.append(thresholds.astype(object), np.array([None]))
            notes = [*notes, "The last row, without a threshold, rates nobody high risk."]
        return Table({"threshold": thresholds, "share": times / max(times.sum(), 1)}, notes)

    @property
    def threshold_range(self) -> tuple[Any, Any]:
        """The least and the most risky of the resamples' middle ``confidence_level`` of choices."""
        times = self._validation.times
        if not len(times):
            return None, None
        tail = (1 - self._how.level) / 2 * times.sum() * (1 + 1e-12)
        first, last = (int((np.cumsum(order) > tail).argmax()) for order in (times, times[::-1]))
        low, high = self.spread["threshold"][[first, -1 - last]].tolist()
        return low, high

    def indicators(self) -> Table:
        """Every indicator as it is expected to be on other people, with its interval.

        ``apparent`` is the flattering value. ``out_of_bag`` is that of the people left out of
        the resamples, each at their own resample's cut-off: it describes the way of choosing.
        """
        corrected, notes = self.corrected, (*self._validation.notes, *self.notes)
        if corrected is None or self.apparent is None:
            names = ("name", "value", "se", "low", "high", "apparent", "out_of_bag")
            return Table({name: np.empty(0) for name in (*names, "method", "notes")}, notes)
        honest, apparent = (
            table.indicators(confidence_level=self._how.level)
            for table in (corrected, self.apparent)
        )
        lows = dict(zip(INDICATORS, honest["low"], strict=True))
        if self.beats_chance and not lows["youden"] > 0:
            notes += ("On other people this cut-off may do no better than chance.",)
        if self._rule.at_least is not None and not lows[self.criterion] >= self._rule.at_least:
            notes += (f"On other people this cut-off may fall short of {self._rule}.",)
        return Table(
            {name: honest[name] for name in ("name", "value", "se", "low", "high")}
            | {"apparent": apparent["value"], "out_of_bag": np.array(self._validation.out_of_bag)}
            | {name: honest[name] for name in ("method", "notes")},
            (corrected.notes[0], *notes),
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain Python values. What needs resampling is None for a curve that allows none."""
        chosen = ("thresholds", "threshold", "beats_chance", "apparent", "seed")
        record = self._rule._asdict() | self._record(*chosen)
        try:
            table = self.indicators()
        except InputError as refusal:
            unknown = dict.fromkeys(("threshold_range", "indicators"))
            return record | unknown | {"notes": [*self.notes, str(refusal)]}
        found = {"threshold_range": list(self.threshold_range), "indicators": table.to_dict()}
        return record | found | {"notes": list(table.notes)}

    def _identity(self) -> object:
        return self._curve.counts, self.thresholds, self.notes, self._rule, self._how

    def __repr__(self) -> str:
        tie = " (they tie)" if len(self.thresholds) > 1 else ""
        chosen = listed(map(quoted, self.thresholds)) or "none"
        lines = [f"Best cut-off by {self._rule}: {chosen}{tie}"]
        if self.apparent is not None and self.thresholds:
            rates = (self.apparent.sensitivity(), self.apparent.specificity())
            sensitivity, specificity = (number(rate.value) for rate in rates)
            lines.append(
                f"  At {quoted(self.threshold)}: sensitivity {sensitivity}, specificity "
                f"{specificity}. These flatter; indicators() corrects them."
            )
        return with_notes("\n".join(lines), self.notes)
