"""A model's curve from its parameters, as a paper prints them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from sys import float_info
from types import MappingProxyType
from typing import Any

from rocval import _core
from rocval.errors import InputError, listed
from rocval.inputs import options, ranges
from rocval.results import Table
from rocval.results.base import Immutable
from rocval.results.table import by_column


class ModelCurve(Immutable):
    """The curve of a model at given parameters. There are no data, so its areas are plain numbers.

    Examples
    --------
    >>> round(ModelCurve("binormal", a=1.5, b=0.7).auc(), 4)
    0.8904
    """

    model: str
    params: Mapping[str, float]
    _given: _core.fits.Given

    def __init__(self, model: str, **params: float) -> None:
        names = _core.fits.parameter_names(options.text("model", model))
        is_finite = (options.within(v, -float_info.max, float_info.max) for v in params.values())
        if set(params) != set(names) or not all(is_finite):
            raise InputError(f"The {model} model takes a number for each of {listed(names)}.")
        ordered = {name: float(params[name]) for name in names}
        given = _core.fits.Given(model, list(ordered.values()))
        vars(self).update(model=model, params=MappingProxyType(ordered), _given=given)

    def auc(self) -> float:
        """The whole area under the curve."""
        return self._given.value(None)

    def partial_auc(
        self,
        *,
        specificity: ranges.Range = None,
        sensitivity: ranges.Range = None,
        standardize: ranges.Standardize = None,
    ) -> float:
        """The area over a range of one rate, as in :meth:`Curve.partial_auc`."""
        return self._given.value(ranges.area(specificity, sensitivity, standardize))

    def sensitivity_at(self, specificity: float) -> float:
        """The curve's height at this specificity."""
        return self._given.value(ranges.point(specificity, None))

    def specificity_at(self, sensitivity: float) -> float:
        """The specificity at which the curve reaches this height."""
        return self._given.value(ranges.point(None, sensitivity))

    def points(self) -> Table:
        """``fpr`` and ``tpr`` along the curve, from (0, 0) to (1, 1)."""
        return Table(by_column(("fpr", "tpr"), self._given.points()))

    def to_dict(self) -> dict[str, Any]:
        return {"model": self.model, "params": dict(self.params)}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(ModelCurve, self.model, **self.params), ()

    def _identity(self) -> object:
        return self.model, self.params

    def __repr__(self) -> str:
        params = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        return f"ModelCurve({self.model!r}, {params})"
