"""How well stated risks match what happened. Each part is computed when first asked for."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from rocval import _core
from rocval.errors import InputError, option, plural
from rocval.inputs import options, shares
from rocval.results import Estimate, Table, TestResult
from rocval.results.base import number, with_notes
from rocval.risks import significance
from rocval.risks.bins import Bins, Rule, as_row, notes_of, risk_ranges
from rocval.risks.norms import Published
from rocval.risks.significance import SIDES, MiscalibrationTest, Side, Simulation
from rocval.statistics.counted import Counted
from rocval.statistics.cutoffs import as_counts
from rocval.statistics.facts import OfPeople

if TYPE_CHECKING:
    from collections.abc import Sequence

    from rocval._core import EstimateFields, TestFields
    from rocval._core.calibration import ObservedFields

TestMethod = Literal["auto", "likelihood-ratio", "score", "spiegelhalter", "hosmer-lemeshow"]
SideMethod = Literal["auto", "simulation", "score"]

_MOST_ROWS = 1_000_000

HEADLINE = (
    *("observed", "expected", "observed_expected", "observed_expected_high"),
    *("observed_expected_low", "in_the_large", "slope", "brier", "brier_skill"),
    *("miscalibration", "miscalibration_high", "miscalibration_low"),
)
ESTIMATES = (
    *HEADLINE,
    *("discrimination", "uncertainty", "intercept", "log_loss", "log_likelihood", "nagelkerke"),
    *("nagelkerke_recalibrated", "discrimination_slope", "ici", "e50", "e90", "emax"),
)


class Calibration(OfPeople[Counted]):
    """Stated risks beside what happened. Get one from :func:`calibration`.

    "High" is the people whose stated risk is at least the base rate, and "low" the rest.

    References
    ----------
    .. [1] Dimitriadis, Gneiting and Jordan (2021), PNAS 118, e2016191118, for the decomposition.
    .. [2] Cox (1958), Biometrika 45, 562-565, for the intercept and the slope.
    .. [3] Austin and Steyerberg (2019), Statistics in Medicine 38, 4051-4065, for the ICI.
    """

    confidence_level: float
    _rule: Rule

    def __init__(self, _counted: Counted, _rule: Rule, _level: float, /) -> None:
        vars(self).update(_counted=_counted, _rule=_rule, confidence_level=_level)

    @property
    def observed(self) -> Estimate:
        """The base rate: the share of people who had the outcome."""
        return self._estimate(self._everyone[3])

    @cached_property
    def expected(self) -> Estimate:
        """The mean stated risk."""
        return self._named("expected")

    @property
    def observed_expected(self) -> Estimate:
        """Cases observed over cases expected. Below 1, the risks are too high on the whole."""
        return self._estimate(self._everyone[4])

    @property
    def observed_expected_high(self) -> Estimate:
        """The same among people whose stated risk is at least the base rate."""
        return self._estimate(self._observed["high"][4])

    @property
    def observed_expected_low(self) -> Estimate:
        """The same among people whose stated risk is below the base rate."""
        return self._estimate(self._observed["low"][4])

    @cached_property
    def in_the_large(self) -> Estimate:
        """What must be added to everyone's log odds to expect the right number of cases."""
        return self._named("in_the_large")

    @cached_property
    def slope(self) -> Estimate:
        """The outcome's logistic slope on the log odds. Below 1, the risks are too extreme."""
        return self._named("slope")

    @cached_property
    def intercept(self) -> Estimate:
        """The intercept that is fitted together with the slope, as rms reports it."""
        return self._named("intercept")

    @cached_property
    def brier(self) -> Estimate:
        """The mean squared error: ``miscalibration - discrimination + uncertainty``."""
        return self._named("brier")

    @cached_property
    def brier_skill(self) -> Estimate:
        """The Brier score rescaled: betting the base rate is 0 and perfection is 1."""
        return self._named("brier_skill")

    @cached_property
    def log_loss(self) -> Estimate:
        """The mean of minus the natural logarithm of the chance given to what happened."""
        return self._named("log_loss")

    @cached_property
    def log_likelihood(self) -> Estimate:
        """Minus ``n`` times the log loss."""
        return self._named("log_likelihood")

    @cached_property
    def nagelkerke(self) -> Estimate:
        """Nagelkerke's R² of the risks as stated. Negative if the base rate does better."""
        return self._named("nagelkerke")

    @cached_property
    def nagelkerke_recalibrated(self) -> Estimate:
        """The same once the intercept and the slope are put right."""
        return self._named("nagelkerke_recalibrated")

    @cached_property
    def discrimination_slope(self) -> Estimate:
        """The cases' mean risk less the controls'."""
        return self._named("discrimination_slope")

    @cached_property
    def miscalibration(self) -> Estimate:
        """How far the Brier score would fall with the isotonic fit in place of the risks.

        Chance alone makes it positive: :meth:`miscalibration_test` says by how much.
        """
        return self._named("miscalibration")

    @property
    def miscalibration_high(self) -> Estimate:
        """The part of it that harms decisions at thresholds above the base rate."""
        return self._miscalibration["high"]

    @property
    def miscalibration_low(self) -> Estimate:
        """The part of it that harms decisions at thresholds below the base rate."""
        return self._miscalibration["low"]

    @cached_property
    def discrimination(self) -> Estimate:
        """How far the isotonic fit's Brier score lies below that of betting the base rate."""
        return self._named("discrimination")

    @cached_property
    def uncertainty(self) -> Estimate:
        """The Brier score of betting the base rate."""
        return self._named("uncertainty")

    @property
    def ici(self) -> Estimate:
        """The integrated calibration index: the mean distance from the risks to :attr:`smooth`."""
        return self._estimate(self._smooth[1][0])

    @property
    def e50(self) -> Estimate:
        """The median of that distance."""
        return self._estimate(self._smooth[1][1])

    @property
    def e90(self) -> Estimate:
        """The 90th percentile of that distance."""
        return self._estimate(self._smooth[1][2])

    @property
    def emax(self) -> Estimate:
        """The largest such distance."""
        return self._estimate(self._smooth[1][3])

    @cached_property
    def bins(self) -> Table:
        """For each bin: ``n``, ``observed`` and ``expected`` cases, the mean stated ``risk``, the
        observed ``rate``, and observed over expected as ``ratio``, the last two with limits."""
        return self._bins.table(self._counted.counts.is_weighted, self.notes)

    @cached_property
    def sides(self) -> Table:
        """The same for the low side, the high side and both, with each one's ``miscalibration``,
        ``null_value`` and ``pvalue``."""
        rows, notes = [], list(notes_of(list(self._observed.values())))
        for side in SIDES:
            test = self.miscalibration_test(side)
            row = {"side": side, **as_row(self._observed[side], self._counted.counts.is_weighted)}
            found = {"null_value": test.null_value, "pvalue": test.pvalue}
            rows.append(row | {"miscalibration": test.estimate.value} | found)
            notes += [f"P-values: {test.method}.", *test.notes]
        return Table._from_rows(rows, dict.fromkeys(notes))

    @cached_property
    def smooth(self) -> Table:
        """The lowess curve: ``risk`` and ``rate``, with pointwise ``low`` and ``high``."""
        columns = np.array(self._smooth[0]).T.copy()
        names = ("risk", "rate", "low", "high")
        return Table(dict(zip(names, columns, strict=True)), self.ici.notes)

    @cached_property
    def isotonic(self) -> Table:
        """The steps of the isotonic fit: ``lowest`` and ``highest`` risk, ``n`` and ``rate``."""
        ends, weights, cases = zip(*self._stated.pools(), strict=True)
        lowest, highest = np.array(risk_ranges(self._counted, ends)).T.copy()
        n, observed = (as_counts(self._counted, np.array(column)) for column in (weights, cases))
        columns = {"lowest": lowest, "highest": highest, "n": n, "observed": observed}
        return Table(columns | {"rate": observed / n}, self.notes)

    def predictiveness(self, percentiles: Any = None) -> Table:
        """Each ``risk`` against its ``percentile``: the share of people with that risk or less.

        ``rate`` is the isotonic fit there, and ``cases`` and ``controls`` are the same share
        within each class. There is a row for each distinct risk, or for each share given.
        """
        asked = None
        if percentiles is not None:
            asked = np.array(shares.checked("percentiles", percentiles, _MOST_ROWS, with_ends=True))
        names = ("percentile", "risk", "rate", "cases", "controls")
        return Table(dict(zip(names, self._stated.predictiveness(asked), strict=True)), self.notes)

    def test(self, *, method: TestMethod = "auto", fitted: bool = False) -> TestResult:
        """Tests that the risks are right.

        The default asks whether the intercept is 0 and the slope 1, and whether each of
        :attr:`bins` is right, joined by Bonferroni's rule. The first part is "likelihood-ratio",
        or "score" with clusters, unequal weights or fewer than 30 of a class.
        ``fitted=True`` gives Hosmer and Lemeshow's test two degrees of freedom fewer than it has
        bins, which suits only risks from a model that was fitted to these same people.
        """
        options.one_of("method", method, get_args(TestMethod))
        if options.flag("fitted", fitted) and method != "hosmer-lemeshow":
            raise InputError(f"fitted applies only to {option('method', 'hosmer-lemeshow')}.")
        if method == "hosmer-lemeshow":
            return self._test(self._bins.stated.hosmer_lemeshow(self._bins.ends, fitted))
        if method == "spiegelhalter":
            return self._test(self._stated.spiegelhalter())
        if method == "likelihood-ratio":
            return self._test(self._stated.likelihood_ratio_test())
        if method == "score":
            return self._test(self._stated.score_test())
        return self._test(self._stated.default_test(self._bins.stated, self._bins.ends))

    def miscalibration_test(
        self,
        side: Side = "both",
        *,
        method: SideMethod = "auto",
        n_resamples: int | None = None,
        rng: options.Rng = None,
        progress: bool = True,
    ) -> MiscalibrationTest:
        """The miscalibration on one side, beside what a perfectly calibrated tool would show.

        Outcomes are simulated from the risks, with a fixed seed unless ``rng`` is given: 1,999
        times, falling to 199 beyond 250,000 distinct risks. With clusters or unequal weights
        that would be wrong, and robust tests of that side's trend and bins take its place.
        """
        options.one_of("side", side, SIDES)
        options.flag("progress", progress)
        options.one_of("method", method, get_args(SideMethod))
        if method == "score" or (method == "auto" and not self._counted.counts.is_plain):
            if n_resamples is not None or rng is not None:
                raise InputError(
                    "The robust score test simulates nothing. Leave out n_resamples and rng."
                )
            fields = self._stated.robust_test(side, self._bins.stated, self._bins.ends)
            notes = self._test_notes(fields[5])
            return significance.without_null(fields, self._miscalibration[side], notes)
        how = Simulation.checked(n_resamples, rng, len(self._counted.counts))
        if how not in self._simulated:
            tests = how.tests(self._stated, self._miscalibration, self._test_notes(), progress)
            self._simulated[how] = tests
        return self._simulated[how][side]

    @property
    def n_cases(self) -> int:
        return int(self._counted.counts.people[1])

    @property
    def notes(self) -> tuple[str, ...]:
        if isinstance(self._rule, Published):
            return (*self._rule.notes, *self._rule.scores.notes())
        return super().notes

    def to_dict(self) -> dict[str, Any]:
        """Every estimate and table, and the default test, as plain Python values."""
        facts = ("n", "n_cases", "n_clusters", "n_dropped", "confidence_level")
        parts = (*ESTIMATES, "bins", "sides", "smooth", "isotonic")
        return self._record(*facts, *parts, "notes") | {"test": self.test().to_dict()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Calibration, self._identity()

    def _identity(self) -> object:
        return self._counted, self._rule, self.confidence_level

    def __repr__(self) -> str:
        estimates: dict[str, Estimate] = {name: getattr(self, name) for name in HEADLINE}
        lines = [
            f"  {name:<24}{number(found.value):>10}  ({number(found.low)} to {number(found.high)})"
            for name, found in estimates.items()
        ]
        people = f"{plural(self.n, 'observation')} with {plural(self.n_cases, 'case')}"
        title = f"Calibration on {people} ({100 * self.confidence_level:g}% intervals)"
        notes = dict.fromkeys(note for found in estimates.values() for note in found.notes)
        return with_notes("\n".join([title, *lines]), tuple(notes))

    @cached_property
    def _stated(self) -> _core.calibration.Stated:
        return _core.calibration.Stated(self._counted.counts, None, self.confidence_level)

    @cached_property
    def _bins(self) -> Bins:
        return Bins.of(self._counted, self._stated, self._rule, self.confidence_level)

    @cached_property
    def _everyone(self) -> ObservedFields:
        return self._stated.side("both")

    @cached_property
    def _observed(self) -> dict[Side, ObservedFields]:
        return {
            side: self._everyone if side == "both" else self._stated.side(side) for side in SIDES
        }

    @cached_property
    def _miscalibration(self) -> dict[Side, Estimate]:
        return dict(zip(SIDES, map(self._estimate, self._stated.miscalibration()), strict=True))

    @cached_property
    def _smooth(self) -> tuple[list[list[float]], list[EstimateFields]]:
        return self._stated.smooth()

    @cached_property
    def _simulated(self) -> dict[Simulation, dict[Side, MiscalibrationTest]]:
        return {}

    def _estimate(self, fields: EstimateFields) -> Estimate:
        return Estimate._from_core(fields, self.confidence_level, self.notes)

    def _named(self, name: str) -> Estimate:
        return self._estimate(self._stated.estimate(name))

    def _test(self, fields: TestFields) -> TestResult:
        return TestResult._from_core(fields, self._estimate(fields[3]), self._test_notes(fields[5]))

    def _test_notes(self, said: Sequence[str] = ()) -> tuple[str, ...]:
        """What every test adds to the notes that it has ``said`` itself."""
        impossible = self._stated.contradiction()
        return self.notes if impossible is None or impossible in said else (impossible, *self.notes)
