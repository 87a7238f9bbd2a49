"""Which model to fit, and how."""

from __future__ import annotations

from math import inf
from typing import Any, Literal, NamedTuple, get_args

from rocval.errors import InputError, option
from rocval.inputs import options

Model = Literal["binormal", "proper", "bigamma", "contaminated", "kernel"]
FitMethod = Literal["ml", "least-squares"]
Information = Literal["expected", "observed"]

MODELS: tuple[str, ...] = get_args(Model)


class Choice(NamedTuple):
    model: str
    method: str = "ml"
    information: str = "expected"
    bandwidth: float | None = None


def checked(
    model: Any, method: Any = None, information: Any = None, bandwidth: Any = None
) -> Choice:
    options.one_of("model", model, MODELS)
    if model == "kernel":
        options.refuse_unused("Kernel smoothing", method=method, information=information)
        if bandwidth is not None and not options.within(bandwidth, 0, inf):
            raise InputError(
                f"{option('bandwidth', bandwidth)} is not a positive number. Give the kernel's "
                "standard deviation, in the score's units."
            )
        return Choice(model, bandwidth=None if bandwidth is None else float(bandwidth))
    options.refuse_unused(f"The {model} model", bandwidth=bandwidth)
    method = "ml" if method is None else method
    options.one_of("method", method, get_args(FitMethod))
    if method == "least-squares":
        options.refuse_unused("Least squares", information=information)
    information = "expected" if information is None else information
    options.one_of("information", information, get_args(Information))
    return Choice(model, method, information)
