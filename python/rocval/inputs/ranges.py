"""Parts of the curve as users name them: a range of one rate, or one value of it."""

from __future__ import annotations

from itertools import islice
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rocval.errors import InputError, option, quoted
from rocval.inputs import options
from rocval.inputs.containers import is_several

Range: TypeAlias = "tuple[float, float] | None"
Rates: TypeAlias = "float | tuple[float, float] | None"
Standardize: TypeAlias = "Literal['mcclish', 'jiang'] | bool | None"

_OTHER = {"specificity": "sensitivity", "sensitivity": "specificity"}


class Part(NamedTuple):
    """In the order that the core takes. A point has ``low == high``."""

    focus: str
    low: float
    high: float
    scale: str

    @property
    def statistic(self) -> str:
        return _OTHER[self.focus] if self.low == self.high else "partial_auc"

    def describe(self) -> str:
        if self.low == self.high:
            return f"{self.statistic} at {self.focus} {self.low:g}"
        scale = {"mcclish": " (McClish)", "jiang": " (Jiang)"}.get(self.scale, "")
        return f"partial AUC{scale} for {self.focus} {self.low:g} to {self.high:g}"


def area(specificity: Any, sensitivity: Any, standardize: Any) -> Part:
    focus, given = _one_rate(specificity, sensitivity, "A partial area", [0.8, 1])
    ends = list(islice(given, 3)) if is_several(given) else []
    if len(ends) != 2 or not all(map(_is_rate, ends)) or not ends[0] < ends[1]:
        raise InputError(
            f"{option(focus, given)} is not a range. Give two shares from 0 to 1, the lower "
            f"first, as in {option(focus, [0.8, 1])}."
        )
    if standardize is None or isinstance(standardize, bool | np.bool_):
        scale = "mcclish" if standardize else "raw"
    else:
        scale = standardize.lower() if isinstance(standardize, str) else standardize
        options.one_of("standardize", scale, ("mcclish", "jiang"))
    return Part(focus, float(ends[0]), float(ends[1]), scale)


def point(specificity: Any, sensitivity: Any) -> Part:
    focus, given = _one_rate(specificity, sensitivity, "A point on the curve", 0.9)
    if not _is_rate(given):
        raise InputError(f"{option(focus, given)} is not one share from 0 to 1, such as 0.9.")
    return Part(focus, float(given), float(given), "jiang")


def for_statistic(
    statistic: object, specificity: Any, sensitivity: Any, standardize: Any
) -> Part | None:
    """None unless the statistic is a partial area, or one rate at a fixed value of the other."""
    name = statistic if isinstance(statistic, str) else None
    if name == "partial_auc":
        return area(specificity, sensitivity, standardize)
    if standardize is not None and standardize is not False:
        raise InputError(f"{option('standardize')} is for {option('statistic', 'partial_auc')}.")
    if specificity is None and sensitivity is None:
        return None
    focus, _ = _one_rate(specificity, sensitivity, "A point on the curve", 0.9)
    if name != _OTHER[focus]:
        raise InputError(
            f"{option(focus)} is for the statistic 'partial_auc' or '{_OTHER[focus]}', not for "
            f"{quoted(statistic)}."
        )
    return point(specificity, sensitivity)


def for_statistics(
    names: list[Any], specificity: Any, sensitivity: Any, standardize: Any
) -> Part | None:
    """The part that one of several statistics is read over."""
    fixed = "specificity" if specificity is None else "sensitivity"
    texts = [name for name in names if isinstance(name, str)]
    name = next((name for name in ("partial_auc", fixed) if name in texts), names[0])
    return for_statistic(name, specificity, sensitivity, standardize)


def _one_rate(specificity: Any, sensitivity: Any, what: str, example: object) -> tuple[str, Any]:
    if (specificity is None) == (sensitivity is None):
        raise InputError(
            f"{what} takes either {option('specificity')} or {option('sensitivity')}, such as "
            f"{option('specificity', example)}."
        )
    return ("specificity", specificity) if sensitivity is None else ("sensitivity", sensitivity)


def _is_rate(value: Any) -> bool:
    is_flag = isinstance(value, bool | np.bool_)
    return not is_flag and options.within(value, -1, 2) and 0 <= value <= 1
