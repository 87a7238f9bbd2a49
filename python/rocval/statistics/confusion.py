"""The 2x2 table at one cut-off."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack

from rocval import _core
from rocval.errors import InputError
from rocval.inputs import hypotheses, options
from rocval.results import Estimate, Table, TestResult
from rocval.results.base import Immutable, number, with_notes
from rocval.statistics.indicators import CELLS, INDICATORS

if TYPE_CHECKING:
    from rocval.statistics.comparison import Alternative

IndicatorMethod = Literal[
    "auto",
    "agresti-coull",
    "wilson",
    "wilson-cc",
    "clopper-pearson",
    "jeffreys",
    "wald",
    "log",
    "newcombe",
    "exact",
]


class IndicatorOptions(TypedDict, total=False):
    """The keywords of :meth:`ConfusionTable.estimate`."""

    method: IndicatorMethod
    confidence_level: float
    prevalence: float | None


class ConfusionTable(Immutable):
    """True and false positives and negatives. Each indicator is a method that gives an Estimate.

    A table from :meth:`Curve.at` keeps that curve's sampling weights and clusters.

    Examples
    --------
    >>> table = ConfusionTable(tp=475, fn=25, fp=100, tn=400)
    >>> table.ppv()
    0.8261 (95% CI 0.7929 to 0.855; Agresti-Coull)
    >>> round(table.ppv(prevalence=0.25).value, 2)
    0.61
    """

    tp: float
    fn: float
    fp: float
    tn: float
    threshold: Any
    """The cut-off, if the table comes from a curve."""
    notes: tuple[str, ...]
    prevalence: float | None = None
    """The base rate that its indicators are restated for by default. None is the table's own."""
    _cells: _core.Cells

    def __init__(self, *, tp: int, fn: int, fp: int, tn: int) -> None:
        named = zip(CELLS, (tp, fn, fp, tn), strict=True)
        counts = [options.whole_number(name, count, 0, 2**53) for name, count in named]
        if not any(counts):
            raise InputError("All four cells are 0. Give the number of people in each.")
        self._fill(_core.Cells.from_counts(*counts), None, (), whole=True)

    @classmethod
    def _at(cls, cells: _core.Cells, threshold: Any, notes: tuple[str, ...], whole: bool) -> Self:
        table = cls.__new__(cls)
        table._fill(cells, threshold, notes, whole)
        return table

    def _fill(
        self, cells: _core.Cells, threshold: Any, notes: tuple[str, ...], whole: bool
    ) -> None:
        values = map(int if whole else float, cells.weights)
        vars(self).update(
            zip(CELLS, values, strict=True), threshold=threshold, notes=notes, _cells=cells
        )

    def _restated(self, prevalence: float | None) -> Self:
        table = type(self).__new__(type(self))
        vars(table).update(vars(self), prevalence=options.optional_share("prevalence", prevalence))
        return table

    def _base_rate(self, given: float | None) -> float | None:
        return self.prevalence if given is None else options.share("prevalence", given)

    def estimate(
        self,
        indicator: str,
        *,
        method: IndicatorMethod = "auto",
        confidence_level: float = 0.95,
        prevalence: float | None = None,
        zero_cell: float | None = None,
    ) -> Estimate:
        """Any indicator by its name.

        Parameters
        ----------
        method
            The default keeps its level in small samples. The others reproduce published numbers.
        prevalence
            A base rate, taken as known, to restate the indicators that depend on one. Use it for
            another population, or when the sample is of cases and controls.
        zero_cell
            For ``"dor"`` only: see :meth:`dor`.
        """
        options.one_of("indicator", indicator, INDICATORS)
        if zero_cell is not None and (indicator != "dor" or not options.within(zero_cell, 0, 1e9)):
            raise InputError("zero_cell is a number such as 0.5 or 1, and applies to 'dor' only.")
        level = options.share("confidence_level", confidence_level)
        rate = self._base_rate(prevalence)
        fields = self._cells.estimate(
            indicator, options.text("method", method), level, rate, zero_cell
        )
        return Estimate._from_core(fields, level, self.notes)

    def sensitivity(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """TP / (TP + FN)."""
        return self.estimate("sensitivity", **options)

    def specificity(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """TN / (TN + FP)."""
        return self.estimate("specificity", **options)

    def accuracy(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """(TP + TN) / everyone."""
        return self.estimate("accuracy", **options)

    def base_rate(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """(TP + FN) / everyone."""
        return self.estimate("base_rate", **options)

    def ppv(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """The positive predictive value, TP / (TP + FP)."""
        return self.estimate("ppv", **options)

    def npv(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """The negative predictive value, TN / (TN + FN)."""
        return self.estimate("npv", **options)

    def nnd(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """The number needed to detain, 1 / PPV. Not the number needed to diagnose, 1 / J."""
        return self.estimate("nnd", **options)

    def nsd(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """The number safely discharged, TN / FN."""
        return self.estimate("nsd", **options)

    def lr_positive(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """The positive likelihood ratio, sensitivity / (1 - specificity)."""
        return self.estimate("lr_positive", **options)

    def lr_negative(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """The negative likelihood ratio, (1 - sensitivity) / specificity."""
        return self.estimate("lr_negative", **options)

    def risk_ratio(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """PPV / (1 - NPV)."""
        return self.estimate("risk_ratio", **options)

    def youden(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """Youden's J, sensitivity + specificity - 1."""
        return self.estimate("youden", **options)

    def dor(
        self, *, zero_cell: float | None = None, **options: Unpack[IndicatorOptions]
    ) -> Estimate:
        """The diagnostic odds ratio, (TP x TN) / (FP x FN).

        An empty cell makes it 0 or infinite. ``zero_cell`` is then added to all four cells:
        0.5 is the usual correction, and 1 is Singh's (2013). The result's method names it.

        ``method="exact"`` gives the ratio that is likeliest given the table's margins, which is a
        little nearer 1, with the exact limits that go with Fisher's test.
        """
        return self.estimate("dor", zero_cell=zero_cell, **options)

    def phi(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """The correlation of the rating with the outcome, also known as Matthews's."""
        return self._agreement("phi", **options)

    def kappa(self, **options: Unpack[IndicatorOptions]) -> Estimate:
        """Cohen's kappa: the accuracy, rescaled so that ratings given at random would score 0."""
        return self._agreement("kappa", **options)

    def _agreement(
        self,
        name: str,
        method: IndicatorMethod = "auto",
        confidence_level: float = 0.95,
        prevalence: float | None = None,
    ) -> Estimate:
        level = options.share("confidence_level", confidence_level)
        rate = self._base_rate(prevalence)
        fields = self._cells.agreement(name, options.text("method", method), level, rate)
        return Estimate._from_core(fields, level, self.notes)

    def test(
        self,
        *,
        method: Literal["auto", "fisher", "chi-square", "yates"] = "auto",
        alternative: Alternative = "two-sided",
        confidence_level: float = 0.95,
    ) -> TestResult:
        """Is the rating unrelated to the outcome? The estimate is the odds ratio.

        The default is Fisher's exact test. With sampling weights or clusters it is a chi-square
        that allows for them, and the named tests are refused. ``alternative="greater"`` asks
        whether the odds ratio is above 1.

        Examples
        --------
        >>> round(ConfusionTable(tp=7, fn=2, fp=3, tn=18).test().pvalue, 4)
        0.0017
        """
        level = options.share("confidence_level", confidence_level)
        hypothesis = hypotheses.checked(alternative, None)
        fields = self._cells.test(options.text("method", method), hypothesis.alternative, level)
        notes = (*self.notes, *hypothesis.notes("the odds ratio"))
        return TestResult._from_core(fields, Estimate._from_core(fields[3], level), notes)

    def indicators(
        self, *, confidence_level: float = 0.95, prevalence: float | None = None
    ) -> Table:
        """Every indicator with its default interval, a row each."""
        rows = []
        for name in INDICATORS:
            found = self.estimate(name, confidence_level=confidence_level, prevalence=prevalence)
            numbers = {
                field: getattr(found, field) for field in ("value", "se", "low", "high", "method")
            }
            notes = " ".join(note for note in found.notes if note not in self.notes)
            rows.append({"name": name, **numbers, "notes": notes})
        return Table._from_rows(rows, self.notes)

    def to_dict(self) -> dict[str, Any]:
        restated = () if self.prevalence is None else ("prevalence",)
        return self._record("threshold", *CELLS, *restated, "notes")

    def _identity(self) -> object:
        return self._cells, self.prevalence

    def __repr__(self) -> str:
        cells = ", ".join(
            f"{name}={number(getattr(self, name)).replace(',', '')}" for name in CELLS
        )
        at = "" if self.threshold is None else f" at {self.threshold!r}"
        if self.prevalence is not None:
            at += f", for a base rate of {self.prevalence:g}"
        return with_notes(f"ConfusionTable({cells}){at}", self.notes)
