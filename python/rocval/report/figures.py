"""Numbers and labels as a reader sees them. Only an exact 0 or 1 is written as one."""

import math

from rocval.report.parts import HIDDEN
from rocval.results.base import number
from rocval.statistics.indicators import INDICATORS

_PERCENTAGES = {name for name, indicator in INDICATORS.items() if indicator.is_share}
_PERCENTAGES |= {"average_ppv", "average_npv", "expected"}
_COEFFICIENTS = (
    "fitted_auc",
    "auc",
    "concordance",
    "youden",
    "point_biserial",
    "in_the_large",
    "nri",
    "idi",
)


def figure(indicator: str, value: float) -> str:
    """A value or a limit of this indicator."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "-" * (value < 0) + "infinite"
    if indicator in _PERCENTAGES:
        return percent(value)
    is_coefficient = indicator.startswith(_COEFFICIENTS) or indicator.endswith(("_skill", "_nri"))
    if is_coefficient and abs(value) <= 1:
        return coefficient(value)
    if "odds_ratio" in indicator and 1e-9 < abs(value - 1) < 0.05:
        # On a fine scale a point matters little, and three digits would show no effect at all.
        return f"{value:.{1 - math.floor(math.log10(abs(value - 1)))}f}"
    return ratio(value)


def difference(indicator: str, value: float) -> str:
    """Between two values of this indicator. For percentages, in points."""
    if not math.isfinite(value):
        return figure(indicator, value)
    value, decimals = (100 * value, 1) if is_percentage(indicator) else (value, 3)
    return f"{value:+.{decimals}f}" if abs(value) >= 10**-decimals else f"{value:+z.1g}"


def is_percentage(indicator: str) -> bool:
    return indicator in _PERCENTAGES


def pvalue(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def percent(share: float) -> str:
    return HIDDEN if math.isnan(share) else _off_the_ends(100 * share, end=100, decimals=1) + "%"


def coefficient(value: float) -> str:
    return _off_the_ends(value, end=1, decimals=3)


def ratio(value: float) -> str:
    """Three significant digits, and whole numbers in full."""
    if abs(value) >= 999.5:
        return number(round(value))
    if 1e-6 <= abs(value) < 1e-4:
        return f"{value:.{2 - math.floor(math.log10(abs(value)))}f}"
    return f"{value:#.3g}".removesuffix(".") if value else "0"


def amount(value: float) -> str:
    """A number of people, or a sum of their weights."""
    if isinstance(value, int):
        return f"{value:,}"
    if math.isnan(value):
        return HIDDEN
    return number(value) if value < 1e9 else f"{value:.4g}"


def label(value: object) -> str:
    """A cut-off or an outcome. A number is in full, since rounded it would be another cut-off."""
    return repr(value) if isinstance(value, str) else printable(str(value))


def printable(text: str) -> str:
    """The text on one line, with control characters escaped."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def _off_the_ends(value: float, end: int, decimals: int) -> str:
    """With more decimals where these would round the value to 0 or to the end of its scale."""
    gap = min(abs(value), end - abs(value))
    if gap <= 0:
        return f"{value:z.0f}"
    if abs(value) < 1e-6:
        return f"{value:.1e}"
    return f"{value:.{max(decimals, -math.floor(math.log10(gap)))}f}"
