"""From the core's codes and numbers to tables with the user's labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.readers.result import Analysis, Design
from rocval.results import Estimate, Table, TestResult

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.readers import Found, Gallas, Rows, Tested
    from rocval.readers.request import Request
    from rocval.readers.study import Study

_MEAN = ("value", "se", "df", "low", "high")
_TESTED_MEAN = (*_MEAN, "statistic", "pvalue")
_DIFFERENCE = ("difference", *_TESTED_MEAN[1:], "adjusted_pvalue")
_NO_VARIANCE = (
    "Where limits are undefined, the variance could not be estimated: it came out as 0 or less, "
    "or there is one reader."
)


def analysis(found: Found, study: Study, request: Request, groups: Sequence[Any]) -> Analysis:
    modality, reader, level = study.modalities, study.readers, request.level
    in_use = [modality[code] for code in found["modality_codes"]]
    design = Design(*found["design"], len(in_use))
    readers = _columns(
        found["readers"], ("value", "se", "low", "high"), 4, modality=modality, reader=reader
    )
    means = _columns(found["modalities"], _TESTED_MEAN, modality=modality)
    pair = {"first": modality, "second": modality}
    extras: dict[str, Any] = {}
    if standalone := found["standalone"]:
        extras["standalone"] = _standalone(*standalone, means)
    if compared := found["groups"]:
        scope = [*in_use, "mean", *(f"{a} - {b}" for a, b in combinations(in_use, 2))]
        extras["groups"] = _table(compared[0], _MEAN, scope=scope, group=groups)
        extras["group_differences"] = _table(
            compared[1], _DIFFERENCE, scope=scope, first=groups, second=groups
        )
        if tested := compared[2]:
            extras["group_test"] = _test(tested, found["method"], level, _minus(groups, tested))
    if request.method == "dbm":
        extras["pseudovalues"] = found["pseudovalues"].reshape(len(in_use), design.n_readers, -1)
    extras |= _anova(found) if found["gallas"] is None else _gallas(found["gallas"], in_use)
    subject = {"algorithm": "readers minus algorithm", "null": "mean over readers"}.get(
        found["question"]
    ) or _minus(groups if found["question"] == "groups" else modality, found["test"])
    return Analysis(
        metric=request.metric.words,
        method=found["method"],
        design=design,
        question=found["question"],
        test=_test(found["test"], found["method"], level, subject),
        null=found["null"],
        confidence_level=level,
        n_cases=int(found["cases"]),
        readers=Table(readers),
        modalities=_noted(means),
        differences=_table(found["differences"], _DIFFERENCE, **pair),
        reader_differences=_table(found["reader_differences"], _DIFFERENCE, reader=reader, **pair),
        covariance=found["covariance"].reshape(len(readers["value"]), -1),
        seed=request.seed if request.covariance == "bootstrap" else None,
        notes=tuple(found["notes"]),
        **extras,
    )


def _objects(values: Iterable[Any]) -> NDArray[Any]:
    return np.fromiter(values, dtype=object)


def _columns(
    rows: Rows, names: Sequence[str], width: int = 8, /, **labels: Sequence[Any]
) -> dict[str, NDArray[Any]]:
    """``labels`` names each code of a row's place, in order."""
    places, numbers = rows
    named = {
        name: _objects([known[place[i]] for place in places])
        for i, (name, known) in enumerate(labels.items())
    }
    return named | dict(zip(names, numbers.reshape(-1, width).T, strict=False))


def _noted(columns: dict[str, NDArray[Any]]) -> Table:
    return Table(columns, [_NO_VARIANCE] if np.isnan(columns["low"]).any() else [])


def _table(rows: Rows, names: Sequence[str], /, **labels: Sequence[Any]) -> Table:
    return _noted(_columns(rows, names, **labels))


def _minus(labels: Sequence[Any], tested: Tested) -> str:
    return " minus ".join(str(labels[code]) for code in tested[5][-2:])


def _test(tested: Tested, method: str, level: float, subject: str) -> TestResult:
    statistic, pvalue, df, name, notes, _, (value, se, _, low, high, *_), own_notes = tested
    estimate = Estimate(value, se, low, high, level, subject, tuple(own_notes))
    degrees = (df[0], df[1]) if len(df) == 2 else df[0]
    return TestResult(statistic, pvalue, degrees, estimate, f"{method}; {name}", tuple(notes))


def _standalone(rows: Rows, others: list[list[float]], means: dict[str, NDArray[Any]]) -> Table:
    algorithm, variance, error, cov2 = np.array(others).T
    sides = {"modality": means["modality"], "readers": means["value"], "algorithm": algorithm}
    components = {"variance": variance, "error": error, "cov2": cov2}
    return _noted(sides | _columns(rows, _DIFFERENCE) | components)


def _anova(found: Found) -> dict[str, Table | None]:
    names, values = zip(*found["components"], strict=True)
    sources = found["sources"]
    df, squares = (np.array([source[i] for source in sources]) for i in (1, 2))
    anova = {
        "source": _objects(source[0] for source in sources),
        "df": df,
        "sum_of_squares": df * squares,
        "mean_square": squares,
    }
    return {
        "components": Table({"component": _objects(names), "value": np.array(values)}),
        "anova": Table(anova) if sources else None,
    }


def _gallas(triangle: list[list[Gallas]], labels: Sequence[Any]) -> dict[str, Table]:
    moments, components = [], []
    arms = range(len(labels))
    for a, b in [*zip(arms, arms, strict=True), *combinations(arms, 2)]:
        pair = {"first": labels[a], "second": labels[b]}
        values, coefficients, parts = triangle[b][a]
        for i, (value, weight) in enumerate(zip(values, coefficients, strict=True), 1):
            moments.append(pair | {"moment": i, "value": value, "coefficient": weight})
        names = ("component", "value", "biased", "coefficient")
        components += [pair | dict(zip(names, part, strict=True)) for part in parts]
    return {"moments": Table._from_rows(moments), "components": Table._from_rows(components)}
