"""The loop over studies when a generator or a method is the user's own, and so runs in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from rocval import _core
from rocval.errors import InputError, quoted
from rocval.inputs import gate
from rocval.inputs.containers import is_number
from rocval.inputs.ranges import Part
from rocval.results import Estimate, TestResult
from rocval.statistics.counted import count_paired, count_sample
from rocval.statistics.naming import one_each
from rocval.statistics.resampling import Resampling

Method: TypeAlias = str | Callable[..., Any]
Asked: TypeAlias = tuple[str, Part | None, Any, float | None]
"""A statistic's name, its part of the curve or its threshold, and any prevalence."""


def findings(
    studies: Iterable[tuple[int, Any]],
    methods: Sequence[Method],
    asked: Asked,
    how: Resampling,
    advance: _core.Advance,
) -> list[_core.Floats]:
    """Four columns for each method: estimate, standard error and the two limits.

    Each study comes with its number.
    """
    rows = []
    for number, study in studies:
        arrays, keywords = parts(study)
        seeded = how._replace(seed=_core.child_seed(_core.child_seed(how.seed, number), 0))
        subject = None
        row: list[float] = []
        for method in methods:
            if callable(method):
                row += _own_findings(method, arrays, keywords)
            else:
                subject = subject or _subject(arrays, keywords, asked)
                row += _core.findings(subject, method, seeded)
        rows.append(row)
        advance(1)
    return list(np.array(rows, dtype=np.float64).T.copy())


def parts(study: Any) -> tuple[tuple[Any, ...], Any]:
    arrays, keywords = study if isinstance(study, tuple) else (), {}
    if arrays and isinstance(arrays[-1], dict):
        arrays, keywords = arrays[:-1], arrays[-1]
    if len(arrays) < 2:
        raise InputError(f"The generator returned {quoted(study)}. Return (y_true, y_score).")
    return arrays, keywords


def _subject(arrays: tuple[Any, ...], keywords: Any, asked: Asked) -> _core.Subject:
    if len(arrays) > 3:
        raise InputError("Built-in methods take (y_true, y_score) or (y_true, score_a, score_b).")
    scores = {f"score {place}": score for place, score in enumerate(arrays[1:], 1)}
    sample = gate.gather(arrays[0], scores, keywords)
    curves = count_paired(sample) if len(scores) == 2 else [count_sample(sample)]
    name, part, threshold, prevalence = asked
    requests = [
        (name, part if own is None else curve.cut(own), prevalence)
        for curve, own in zip(curves, one_each(threshold, len(curves)), strict=True)
    ]
    return [curve.counts for curve in curves], requests, True


def _own_findings(
    method: Callable[..., Any], arrays: tuple[Any, ...], keywords: Any
) -> list[float]:
    try:
        answer = method(*arrays, **keywords)
    except InputError:
        # A study that lacks a class is undefined, as it is for the built-in methods.
        outcomes = arrays[::2] if len(arrays) == 4 else arrays[:1]
        if all(len(set(outcome)) > 1 for outcome in outcomes):
            raise
        return [np.nan] * 4
    return _numbers(answer)


def _numbers(answer: Any) -> list[float]:
    if isinstance(answer, TestResult):
        answer = answer.estimate
    if isinstance(answer, Estimate):
        return [answer.value, answer.se, answer.low, answer.high]
    if is_number(answer):
        return [float(answer), np.nan, np.nan, np.nan]
    if isinstance(answer, Sequence) and len(answer) == 3 and all(map(is_number, answer)):
        return [answer[0], np.nan, answer[1], answer[2]]
    raise InputError(
        f"The method returned {quoted(answer)}. Return an Estimate, a TestResult, a number or "
        "(value, low, high)."
    )
