"""The front door: count once, then ask the curve."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self, Unpack

from rocval.cutoffs import Averages, BestCutoff, RiskBins, averages, best, bins, curves
from rocval.errors import InputError, plural
from rocval.inputs import ranges
from rocval.results.base import number, read_only, with_notes
from rocval.statistics import area, counted, cutoffs, partial, resampling
from rocval.statistics.facts import OfScores

if TYPE_CHECKING:
    from os import PathLike

    from numpy.typing import NDArray

    from rocval.fits import Fit
    from rocval.fits.choice import FitMethod, Information, Model
    from rocval.inputs.gate import DataOptions
    from rocval.inputs.options import Rng
    from rocval.inputs.scale import Direction
    from rocval.results import Estimate, Table
    from rocval.statistics.confusion import ConfusionTable, IndicatorMethod


def roc(y_true: Any, y_score: Any, **data_options: Unpack[DataOptions]) -> Curve:
    """Counts the cases and controls at each distinct score.

    Data with one class, or no rows, give a curve that can still be added to others.

    Examples
    --------
    >>> curve = roc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6])
    >>> curve.at(3)
    ConfusionTable(tp=3, fn=0, fp=1, tn=2) at 3
    """
    return Curve(counted.count(y_true, y_score, data_options))


class Curve(OfScores[counted.Counted]):
    """The distinct scores in order of risk, with the weight of cases and of controls at each.

    Get one from :func:`roc` or :meth:`from_counts`. Curves of different people add exactly,
    with ``+`` or ``sum``.
    """

    @classmethod
    def from_counts(
        cls, cases: Any, controls: Any, scores: Any = None, *, direction: Direction = "higher"
    ) -> Self:
        """From a published table, lowest score first. Scores are 1, 2, 3 ... unless given.

        Examples
        --------
        >>> Curve.from_counts([2, 3, 2, 5, 20, 18], [16, 15, 10, 4, 3, 2]).auc()
        0.8742 (95% CI 0.7828 to 0.9306; DeLong, logit)
        """
        return cls(counted.from_table(cases, controls, scores, direction))

    def auc(self, *, method: area.AucMethod = "auto", confidence_level: float = 0.95) -> Estimate:
        """The chance that a case outscores a control; ties count half.

        The default interval is DeLong's on the logit scale, widened in small or lopsided samples
        so that it keeps its level. ``method="delong"`` is the plain Wald interval that pROC prints.
        ``"hanley-mcneil"`` has their standard error for exponential scores, and
        ``"hanley-mcneil-empirical"`` the one that they work out from the ratings [4]_.

        References
        ----------
        .. [1] DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.
        .. [2] Newcombe (2006), Statistics in Medicine 25, 559-573.
        .. [3] Obuchowski (1997), Biometrics 53, 567-578, for clusters.
        .. [4] Hanley and McNeil (1982), Radiology 143, 29-36.
        """
        return area.estimate(self._counted, method, confidence_level)

    def partial_auc(
        self,
        *,
        specificity: ranges.Range = None,
        sensitivity: ranges.Range = None,
        standardize: ranges.Standardize = None,
        method: partial.PartialMethod = "auto",
        confidence_level: float = 0.95,
    ) -> Estimate:
        """The area over a range ``(low, high)`` of specificity, or of sensitivity.

        With ``standardize="mcclish"`` (or True) the diagonal gives 0.5 and a perfect score 1.
        ``"jiang"`` divides by the range's width, which gives the mean of the other rate.

        Examples
        --------
        >>> curve = roc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6])
        >>> round(curve.partial_auc(specificity=(0.8, 1), standardize="mcclish").value, 3)
        0.815
        """
        part = ranges.area(specificity, sensitivity, standardize)
        return partial.estimate(self._counted, part, method, confidence_level)

    def sensitivity_at(
        self,
        specificity: float,
        *,
        method: partial.PartialMethod = "auto",
        confidence_level: float = 0.95,
    ) -> Estimate:
        """Read off the curve. The interval allows for the cut-off's being estimated too."""
        part = ranges.point(specificity, None)
        return partial.estimate(self._counted, part, method, confidence_level)

    def specificity_at(
        self,
        sensitivity: float,
        *,
        method: partial.PartialMethod = "auto",
        confidence_level: float = 0.95,
    ) -> Estimate:
        """The reverse of :meth:`sensitivity_at`."""
        part = ranges.point(None, sensitivity)
        return partial.estimate(self._counted, part, method, confidence_level)

    def crossings(self, other: Curve) -> Table:
        """The ``specificity`` and ``sensitivity`` at which two curves change places.

        Specificity rises down the table. ``area_before`` and ``area_after`` are what the curves
        enclose on either side, up to the next crossing; positive where this curve is higher.
        """
        if not isinstance(other, Curve):
            raise InputError(f"other is a {type(other).__name__}. Give a Curve, from rv.roc(...).")
        return partial.crossings(self._counted, other._counted)

    def fit(
        self,
        model: Model = "binormal",
        *,
        method: FitMethod | None = None,
        information: Information | None = None,
        bandwidth: float | None = None,
    ) -> Fit:
        """A smooth curve through the operating points, for ratings or for continuous scores.

        Parameters
        ----------
        model
            ``"binormal"`` [1]_, ``"proper"`` [2]_, ``"bigamma"`` [3]_ or ``"contaminated"`` [4]_,
            which go by ranks alone, or ``"kernel"``, which smooths the scores themselves.
        method
            Maximum likelihood, ``"ml"``, unless ``"least-squares"``: pROC's binormal line.
        information
            Whence the standard errors come: ``"expected"`` unless ``"observed"``.
        bandwidth
            The kernel's standard deviation. Silverman's rule for the pooled scores unless given.

        References
        ----------
        .. [1] Dorfman and Alf (1969), Journal of Mathematical Psychology 6, 487-496.
        .. [2] Metz and Pan (1999), Journal of Mathematical Psychology 43, 1-33.
        .. [3] Dorfman and others (1997), Academic Radiology 4, 138-149.
        .. [4] Dorfman and Berbaum (2000), Academic Radiology 7, 427-437.

        Examples
        --------
        >>> fit = Curve.from_counts([2, 3, 2, 5, 20, 18], [16, 15, 10, 4, 3, 2]).fit("binormal")
        >>> round(fit.params["a"], 3), round(fit.auc().value, 3)
        (1.612, 0.884)
        """
        from rocval.fits import Fit, choice

        return Fit(self._counted, choice.checked(model, method, information, bandwidth))

    def at(self, threshold: Any) -> ConfusionTable:
        """The 2x2 table when ``score >= threshold`` is positive (``<=`` for direction "lower")."""
        return cutoffs.table_at(self._counted, threshold)

    def sweep(self, *, prevalence: float | None = None) -> Table:
        """The four cells and every indicator, with each observed score in turn as the threshold."""
        return cutoffs.sweep(self._counted, prevalence)

    def points(self) -> Table:
        """``fpr`` and ``tpr`` along the ROC curve, from (0, 0) to (1, 1)."""
        return cutoffs.points(self._counted)

    def band(
        self,
        specificity: Any = None,
        *,
        simultaneous: bool = False,
        confidence_level: float = 0.95,
        n_resamples: int | None = None,
        rng: Rng = None,
        stratify: bool | None = None,
        progress: bool = True,
    ) -> Table:
        """A confidence band: ``sensitivity``, ``low`` and ``high`` at each ``specificity``.

        The specificities are 0.99, 0.98 ... 0.01 unless given. A pointwise band is
        :meth:`sensitivity_at` at each of them. A simultaneous band has the stated confidence at
        all of them at once, and only it resamples: 9,999 times unless told otherwise.
        """
        draws = n_resamples, rng, stratify
        return resampling.band(
            self._counted, specificity, simultaneous, confidence_level, draws, progress
        )

    def best_cutoff(
        self,
        criterion: best.Criterion = "youden",
        *,
        at_least: float | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        confidence_level: float = 0.95,
        n_resamples: int = resampling.DEFAULT_RESAMPLES,
        rng: Rng = None,
        stratify: bool | None = None,
        progress: bool = True,
    ) -> BestCutoff:
        """The observed scores that are best as cut-offs, and how well to expect them to do.

        Parameters
        ----------
        criterion
            The largest Youden's J, the point ``"closest"`` to the top left corner, the largest
            ``"dor"``, the least expected ``"cost"``, or the best cut-off whose ``"sensitivity"``,
            ``"specificity"``, ``"ppv"`` or ``"npv"`` is ``at_least`` some share.
        cost
            Of a false negative, in false positives. It can also weigh ``"closest"`` [1]_.
        prevalence
            A base rate in place of the sample's, for costs and predictive values.

        References
        ----------
        .. [1] Perkins and Schisterman (2006), American Journal of Epidemiology 163, 670-675.

        Examples
        --------
        >>> roc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]).best_cutoff().thresholds
        (3, 5)
        """
        rule = best.Rule.checked(criterion, at_least, cost, prevalence)
        how = resampling.Resampling.checked(n_resamples, rng, stratify, confidence_level)
        return BestCutoff(self._counted, rule, how, progress)

    def bins(
        self,
        thresholds: Any = None,
        *,
        prevalence: float | None = None,
        confidence_level: float = 0.95,
    ) -> RiskBins:
        """The rate and the likelihood ratio between several cut-offs, or at each score.

        Examples
        --------
        >>> Curve.from_counts([5, 10, 25], [45, 30, 25]).bins().fold(middle="high")
        ConfusionTable(tp=35, fn=5, fp=55, tn=45) at 2
        """
        return bins.between(self._counted, thresholds, prevalence, confidence_level)

    def averages(
        self, *, prevalence: float | None = None, confidence_level: float = 0.95
    ) -> Averages:
        """The PPV, NPV, NND and NSD without a cut-off, and their skill against the base rate.

        Examples
        --------
        >>> round(roc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]).averages().average_ppv.value, 3)
        0.917
        """
        return averages.estimate(self._counted, prevalence, confidence_level)

    def averages_by_chance(
        self,
        *,
        prevalence: float | None = None,
        confidence_level: float = 0.95,
        n_resamples: int = resampling.DEFAULT_RESAMPLES,
        rng: Rng = None,
        progress: bool = True,
    ) -> Table:
        """Each average's ``value`` beside what shuffled outcomes give, which is above 0 skill.

        ``chance`` is their mean, ``chance_limit`` what ``confidence_level`` of them do no better
        than, and ``pvalue`` one-sided. It needs independent rows without sampling weights.
        """
        how = resampling.Resampling.checked(n_resamples, rng, None, confidence_level)
        return averages.by_chance(self._counted, prevalence, how, progress)

    def precision_recall(self, *, prevalence: float | None = None) -> Table:
        """``recall`` (sensitivity) and ``precision`` (PPV) at each ``threshold``."""
        return curves.precision_recall(self._counted, prevalence)

    def predictive_roc(self, *, prevalence: float | None = None) -> Table:
        """``ppv`` and ``npv`` at each ``threshold`` that has both (Shiu and Gatsonis 2008)."""
        return curves.predictive_roc(self._counted, prevalence)

    def by_percentile(
        self,
        percentiles: Any = None,
        *,
        prevalence: float | None = None,
        confidence_level: float = 0.95,
    ) -> Table:
        """``ppv`` and ``npv`` when those past a percentile are positive (Moskowitz and Pepe 2004).

        The percentiles are shares, 0.01 ... 0.99 unless given. Tied scores stay together, so
        ``share_below`` the ``threshold`` can be less. The limits are for that threshold.
        """
        return curves.by_percentile(self._counted, percentiles, prevalence, confidence_level)

    def across_base_rates(
        self,
        threshold: Any,
        prevalence: Any = None,
        *,
        method: IndicatorMethod = "auto",
        confidence_level: float = 0.95,
    ) -> Table:
        """A cut-off's ``ppv``, ``npv`` and ``positive_rate`` at each base rate, by Bayes' rule.

        ``prevalence`` lists them, by default 0.01 ... 0.99. ``method="log"`` is Mercaldo's.
        """
        return curves.across_base_rates(
            self._counted, threshold, prevalence, method, confidence_level
        )

    def predictiveness(
        self,
        bins: int | None = 10,
        *,
        prevalence: float | None = None,
        confidence_level: float = 0.95,
    ) -> Table:
        """The outcome's ``rate`` against the percentile of the score (Pepe and others 2008).

        A row is one of so many bins of about equal size, with the limits of its rate. With
        ``bins=None`` it is a step of the isotonic regression, which has no limits.
        """
        return curves.predictiveness(self._counted, bins, prevalence, confidence_level)

    def binned(self, bins: Any) -> Curve:
        """The counts between agreed cut-offs, which reveal less than those at every score.

        Each bin goes by the cut-off at which it begins, and the tables there stay exact. All
        results say that they are binned. Only curves with the same bins can be added.

        Examples
        --------
        >>> roc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]).binned([3, 5]).scores.tolist()
        ['below 3', 3, 5]
        """
        from rocval.sites import binning

        return Curve(binning.binned(self._counted, bins))

    def save(self, path: str | PathLike[str], *, bins: Any = None) -> None:
        """Writes the counts to a file, whole or not at all. Clusters cannot be saved.

        Counts of a score with many values reveal as much as its rows do. To share less, give
        ``bins`` as for :meth:`binned`.
        """
        from rocval.sites import storage

        storage.save((self if bins is None else self.binned(bins))._counted, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Reads what :meth:`save` wrote. A damaged file, or one of a newer format, is an error."""
        from rocval.sites import storage

        return cls(storage.load(path))

    @property
    def cases(self) -> NDArray[Any]:
        """The number of cases at each score, or the sum of their sampling weights."""
        return read_only(cutoffs.as_counts(self._counted, self._counted.counts.weights(True)))

    @property
    def controls(self) -> NDArray[Any]:
        """The number of controls at each score, or the sum of their sampling weights."""
        return read_only(cutoffs.as_counts(self._counted, self._counted.counts.weights(False)))

    @property
    def n_cases(self) -> int:
        return int(self._counted.counts.people[1])

    @property
    def n_controls(self) -> int:
        return int(self._counted.counts.people[0])

    def to_dict(self) -> dict[str, Any]:
        sizes = ("n", "n_cases", "n_controls", "n_clusters", "n_dropped")
        record = self._record("scores", "cases", "controls", "direction", *sizes, "notes")
        return record | {"bins": list(self._counted.scale.edges()) or None}

    def __add__(self, other: Curve) -> Curve:
        if not isinstance(other, Curve):
            return NotImplemented
        return Curve(counted.merge(self._counted, other._counted))

    def __radd__(self, other: int) -> Curve:
        """Lets ``sum`` start from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def _identity(self) -> object:
        return self._counted.counts, self._counted.scale.labels, self._counted.scale.binning

    def __repr__(self) -> str:
        people = f"{plural(self.n_cases, 'case')} and {plural(self.n_controls, 'control')}"
        text = f"{self._described(people)}; AUC {number(self._counted.counts.area)}"
        return with_notes(text, self.notes)
