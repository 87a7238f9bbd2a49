"""Many results as the rows of one table."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from rocval.errors import InputError, quoted
from rocval.inputs.containers import is_several
from rocval.results.estimate import Estimate, TestResult
from rocval.results.table import Table

_NUMBERS = ("value", "se", "low", "high", "confidence_level")


def stack(results: Iterable[Estimate | TestResult] | Mapping[Any, Estimate | TestResult]) -> Table:
    """Estimates or tests as the rows of a flat table, ready for pandas or Polars.

    The columns are ``name`` (a dict's key, or the place in a list), ``value``, ``se``, ``low``,
    ``high``, ``confidence_level``, ``method`` and ``notes``. Tests add ``statistic``, ``df``,
    ``df_error`` (for F) and ``pvalue``. What a result lacks is NaN.

    Examples
    --------
    >>> import rocval as rv
    >>> table = rv.ConfusionTable(tp=15, fn=10, fp=15, tn=60)
    >>> rv.stack({"PPV": table.ppv(), "NPV": table.npv()})["value"].round(2)
    array([0.5 , 0.86])
    """
    if not is_several(results):
        raise InputError(f"Give a list or a dict of results, not {quoted(results)}.")
    named = list(results.items() if isinstance(results, Mapping) else enumerate(results))
    has_tests = any(isinstance(result, TestResult) for _, result in named)
    return Table._from_rows([{"name": name} | _row(result, has_tests) for name, result in named])


def _row(result: object, has_tests: bool) -> dict[str, Any]:
    if not isinstance(result, Estimate | TestResult):
        raise InputError(
            f"A {type(result).__name__} cannot be stacked. Give estimates or tests; "
            "tables have to_pandas() and to_polars()."
        )
    estimate = result.estimate if isinstance(result, TestResult) else result
    row = {name: getattr(estimate, name) for name in _NUMBERS}
    if has_tests:
        row |= dict.fromkeys(("statistic", "df", "df_error", "pvalue"), math.nan)
    if isinstance(result, TestResult):
        row |= {"statistic": result.statistic, "pvalue": result.pvalue}
        if isinstance(result.df, tuple):
            row["df"], row["df_error"] = result.df
        elif result.df is not None:
            row["df"] = result.df
    notes = dict.fromkeys([*result.notes, *estimate.notes])
    return row | {"method": result.method, "notes": " ".join(notes)}
