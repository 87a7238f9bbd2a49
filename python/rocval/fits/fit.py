"""A smooth curve fitted to data."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rocval import _core
from rocval.errors import InputError
from rocval.inputs import options, ranges, shares
from rocval.results import Estimate, Table, TestResult
from rocval.results.base import Immutable, number, read_only, with_notes
from rocval.results.table import by_column
from rocval.statistics.area import direction_notes
from rocval.statistics.partial import crossings_of

if TYPE_CHECKING:
    from rocval._core import Floats
    from rocval.fits.choice import Choice
    from rocval.statistics.counted import Counted

IntervalMethod = Literal["auto", "wald"]

_FITTED = ("latent", "fpr", "tpr", "z_k", "beta")
_OBSERVED = ("observed_fpr", "observed_tpr", "d_prime", "criterion", "observed_beta")


class Fit(Immutable):
    """A smooth ROC curve, from :meth:`Curve.fit`.

    A default interval holds every value that the likelihood-ratio test does not reject, and so
    keeps its level in small studies. ``method="wald"`` gives the estimate plus or minus so many
    standard errors, as the published programs do.
    """

    _counted: Counted
    _choice: Choice
    _fitted: _core.fits.Fit | _core.fits.Kernel

    def __init__(self, _counted: Counted, _choice: Choice, /) -> None:
        _counted.require_both_classes()
        fitted: _core.fits.Fit | _core.fits.Kernel
        if _choice.model != "kernel":
            fitted = _core.fits.Fit(_counted.counts, *_choice[:3])
        elif _counted.band_starts is not None:
            raise InputError(
                "Kernel smoothing needs every score, and these are too many to hold. Fit a model "
                "such as 'binormal', or allow more memory."
            )
        elif _counted.scale.labels is None:
            fitted = _core.fits.Kernel(_counted.counts, _choice.bandwidth)
        else:
            raise InputError(
                "Kernel smoothing needs the distances between scores, and these have only an "
                "order. Fit a model such as 'binormal', or give the scores as floats."
            )
        vars(self).update(_counted=_counted, _choice=_choice, _fitted=fitted)

    @property
    def model(self) -> str:
        return self._choice.model

    @property
    def params(self) -> Mapping[str, float]:
        """``a`` and ``b``; ``d_a`` and ``c``; ``shape`` and ``scale_ratio``; ``mu`` and ``alpha``;
        or the kernel's ``bandwidth``."""
        return MappingProxyType(dict(self._fitted.indices()[:2]))

    @property
    def covariance(self) -> Floats:
        """Of the two ``params``, in their order. A sandwich, with unequal weights or clusters."""
        return read_only(np.array(self._parametric("covariance").covariance()))

    @property
    def log_likelihood(self) -> float:
        """Of the truth-state runs, without the multinomial constant."""
        return self._parametric("likelihood").log_likelihood()

    @property
    def thresholds(self) -> Floats:
        """Between the categories, on the model's latent axis. See :meth:`operating_points`."""
        _, rows = self._parametric("thresholds").operating_points()
        return read_only(rows[:: len(_FITTED + _OBSERVED)].copy())

    @property
    def notes(self) -> tuple[str, ...]:
        own = self._fitted.notes() if isinstance(self._fitted, _core.fits.Fit) else ()
        return (*own, *self._data_notes())

    def auc(self, *, method: IntervalMethod = "auto", confidence_level: float = 0.95) -> Estimate:
        """The area under the fitted curve: A_z for the binormal model."""
        return self._estimate(None, method, confidence_level)

    def partial_auc(
        self,
        *,
        specificity: ranges.Range = None,
        sensitivity: ranges.Range = None,
        standardize: ranges.Standardize = None,
        method: IntervalMethod = "auto",
        confidence_level: float = 0.95,
    ) -> Estimate:
        """The area over a range of one rate, as in :meth:`Curve.partial_auc`."""
        part = ranges.area(specificity, sensitivity, standardize)
        return self._estimate(part, method, confidence_level)

    def sensitivity_at(
        self, specificity: float, *, method: IntervalMethod = "auto", confidence_level: float = 0.95
    ) -> Estimate:
        """The fitted curve's height at this specificity."""
        return self._estimate(ranges.point(specificity, None), method, confidence_level)

    def specificity_at(
        self, sensitivity: float, *, method: IntervalMethod = "auto", confidence_level: float = 0.95
    ) -> Estimate:
        """The specificity at which the fitted curve reaches this height."""
        return self._estimate(ranges.point(None, sensitivity), method, confidence_level)

    def indices(
        self, *, method: IntervalMethod = "auto", confidence_level: float = 0.95
    ) -> dict[str, Estimate]:
        """Each parameter with its interval, and for the binormal model also ``d_a``, ``d_e``
        (d_e') and ``delta_m``. Those of single points are in :meth:`operating_points`."""
        fitted, level = self._parametric("indices"), _level(confidence_level)
        estimates = fitted.index_estimates(options.text("method", method), level)
        return {
            name: Estimate._from_core(fields, level, self._data_notes())
            for (name, _), fields in zip(fitted.indices(), estimates, strict=True)
        }

    def operating_points(self) -> Table:
        """A row for each ``threshold`` between two categories, in the user's units.

        From the model: its ``latent`` place, ``fpr``, ``tpr``, ``z_k`` (its normal deviate among
        the controls) and ``beta`` (the likelihood ratio there). From the data alone:
        ``observed_fpr``, ``observed_tpr``, and for equal variances ``d_prime``, ``criterion`` and
        ``observed_beta``. A rate of 0 or 1 makes those infinite or undefined.
        """
        cuts, rows = self._parametric("thresholds").operating_points()
        found = by_column(_FITTED + _OBSERVED, rows)
        return Table({"threshold": self._counted.scores()[cuts], **found}, self.notes)

    def points(self) -> Table:
        """``fpr`` and ``tpr`` along the fitted curve, from (0, 0) to (1, 1)."""
        return Table(by_column(("fpr", "tpr"), self._fitted.points()), self.notes)

    def crossings(self, other: Fit) -> Table:
        """Where two fitted curves change places, as :meth:`Curve.crossings`.

        The curves are followed through their :meth:`points`, so a rate is good to about 0.001.
        """
        if not isinstance(other, Fit):
            raise InputError(f"other is a {type(other).__name__}. Give a Fit, from curve.fit(...).")
        lines = self._fitted.points(), other._fitted.points()
        if not all(map(len, lines)):
            raise InputError("One of the two has no fitted curve. Its notes say why.")
        return crossings_of(*lines)

    def band(
        self, specificity: Any = None, *, simultaneous: bool = False, confidence_level: float = 0.95
    ) -> Table:
        """``sensitivity``, ``low`` and ``high`` at each ``specificity``, as :meth:`Curve.band`."""
        grid = shares.of_band(specificity)
        whole_curve, level = options.flag("simultaneous", simultaneous), _level(confidence_level)
        found = by_column(
            ("sensitivity", "low", "high"), self._fitted.band(grid, whole_curve, level)
        )
        kind = "Simultaneous" if whole_curve else "Pointwise"
        summary = f"{kind} {100 * level:g}% band of the {self.model} fit."
        return Table({"specificity": np.array(grid), **found}, (summary, *self.notes))

    def goodness_of_fit(
        self, *, method: Literal["auto", "pearson"] = "auto", confidence_level: float = 0.95
    ) -> TestResult:
        """Pearson's chi-square, with the fitted area as its estimate. A small p speaks against the
        model.

        By default, scores are pooled until each class expects two people, and fitted again.
        ``"pearson"`` takes the categories as they are, which suits well-filled ratings only.
        """
        fitted, level = self._parametric("test of fit"), _level(confidence_level)
        fields = fitted.goodness(options.text("method", method), level)
        estimate = Estimate._from_core(fields[3], level)
        return TestResult._from_core(fields, estimate, self._data_notes())

    def to_dict(self) -> dict[str, Any]:
        record = {"model": self.model, "params": dict(self.params), "auc": self.auc().to_dict()}
        if self.model != "kernel":
            record["method"] = self._choice.method
            record |= self._record("covariance", "thresholds", "log_likelihood")
        return record | self._record("notes")

    def _estimate(self, part: ranges.Part | None, method: str, confidence_level: float) -> Estimate:
        level = _level(confidence_level)
        fields = self._fitted.estimate(part, options.text("method", method), level)
        return Estimate._from_core(fields, level, self._data_notes())

    def _data_notes(self) -> tuple[str, ...]:
        return (*direction_notes(self._counted), *self._counted.notes())

    def _parametric(self, what: str) -> _core.fits.Fit:
        if isinstance(self._fitted, _core.fits.Kernel):
            raise InputError(f"A kernel fit has no {what}. Fit a model such as 'binormal'.")
        return self._fitted

    def __reduce__(self) -> tuple[Any, ...]:
        return Fit, (self._counted, self._choice)

    def _identity(self) -> object:
        return self._choice, self._counted.counts, self._counted.scale.labels

    def __repr__(self) -> str:
        params = ", ".join(f"{name} {number(value)}" for name, value in self.params.items())
        text = f"{self.model.capitalize()} fit: {params}\n  AUC: {self.auc()._line()}"
        return with_notes(text, self.notes)


def _level(confidence_level: object) -> float:
    return options.share("confidence_level", confidence_level)
