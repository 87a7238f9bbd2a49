"""The keywords that say how a reader study is analysed, checked and as the core takes them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from rocval.errors import InputError, option
from rocval.inputs import hypotheses, options
from rocval.readers.metrics import Metric

Covariance: TypeAlias = Literal["jackknife", "delong", "unbiased", "bootstrap"]
Method: TypeAlias = Literal["or", "dbm", "gallas"]
Interval: TypeAlias = Literal["auto", "wald"]
Fixed: TypeAlias = "Literal['readers', 'cases'] | None"

_RESAMPLES = 1999
_MOST_RESAMPLES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Request:
    metric: Metric
    covariance: str
    n_resamples: int
    seed: int
    method: str
    fixed: str
    hypothesis: hypotheses.Hypothesis
    level: float
    wald: bool
    truncate: bool = True
    correction: str = "holm"
    null: float | None = None
    algorithm: int | None = None
    groups: list[int] | None = None

    @classmethod
    def checked(
        cls,
        metric: Metric,
        covariance: Any,
        method: Any,
        fixed: Any,
        hypothesis: hypotheses.Hypothesis,
        interval: Any,
        confidence_level: Any,
        n_resamples: Any = None,
        rng: options.Rng = None,
    ) -> Request:
        options.one_of("method", method, ("or", "dbm", "gallas"))
        options.one_of("interval", interval, ("auto", "wald"))
        if covariance is None:
            covariance = "unbiased" if method == "gallas" else "jackknife"
        options.one_of("covariance", covariance, ("jackknife", "delong", "unbiased", "bootstrap"))
        resampled = covariance == "bootstrap"
        for name, value in {"n_resamples": n_resamples, "rng": rng}.items():
            if value is not None and not resampled:
                raise InputError(f"{option(name)} is for {option('covariance', 'bootstrap')}.")
        n_resamples = _RESAMPLES if n_resamples is None else n_resamples
        return cls(
            metric=metric,
            covariance=covariance,
            n_resamples=options.whole_number("n_resamples", n_resamples, 20, _MOST_RESAMPLES),
            seed=options.seed(rng) if resampled else 0,
            method=method,
            fixed=held_fixed(fixed),
            hypothesis=hypothesis,
            wald=interval == "wald",
            level=options.share("confidence_level", confidence_level),
        )


def held_fixed(fixed: Any) -> str:
    if fixed is None:
        return "nothing"
    options.one_of("fixed", fixed, ("readers", "cases"))
    return str(fixed)
