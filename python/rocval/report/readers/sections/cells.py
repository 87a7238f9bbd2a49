"""A reader study's numbers as text. Figures of merit have three decimals, as papers give them."""

import math
from collections.abc import Mapping
from typing import Any

from rocval.report import figures
from rocval.report.parts import rows_of
from rocval.report.sections.cells import short
from rocval.results import Table, TestResult


def rows(table: Table | None) -> list[dict[str, Any]]:
    return [] if table is None else rows_of(table)


def name(label: object) -> str:
    return short(str(label), 40)


def value(number: float) -> str:
    if not math.isfinite(number):
        return figures.figure("auc", number)
    text = f"{number:z.3f}"
    if text == "1.000" and number < 1:
        return ">0.999"
    return f"{number:.1g}" if text == "0.000" and number else text


def difference(number: float) -> str:
    return "0.000" if number == 0 else figures.difference("auc", number)


def interval(row: Mapping[str, Any]) -> str:
    shown = difference if "difference" in row else value
    return "none" if math.isnan(row["low"]) else f"{shown(row['low'])} to {shown(row['high'])}"


def small(number: float) -> str:
    """A standard error, a mean square or a variance."""
    return f"{number:#.3g}".removesuffix(".") if math.isfinite(number) and number else value(number)


def df(number: float) -> str:
    if not math.isfinite(number):
        return figures.figure("df", number)
    return f"{number:,.2f}".removesuffix(".00")


def pvalue(number: float, cut: float = 0.05) -> str:
    """With more digits where rounding would carry it to the other side of the cut."""
    for digits in range(3, 12):
        if number >= 0.001 and (round(number, digits) < cut) == (number < cut):
            return f"{number:.{digits}f}"
    return figures.pvalue(number)


def p_is(number: float, cut: float) -> str:
    text = pvalue(number, cut)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def statistic(test: TestResult) -> str:
    """Such as ``F(1, 15.26) = 4.46``."""
    above, below = test.df if isinstance(test.df, tuple) else (None, test.df or math.inf)
    if above is None:
        kind = "z" if math.isinf(below) else f"t({df(below)})"
    else:
        kind = f"chi-square({df(above)})" if math.isinf(below) else f"F({df(above)}, {df(below)})"
    return f"{kind} = {test.statistic:.2f}" if math.isfinite(test.statistic) else "undefined"
