"""Figures along the score's own scale, and one cut-off at other base rates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rocval.curve import Curve
from rocval.errors import InputError
from rocval.inputs import options
from rocval.inputs.containers import is_several
from rocval.plot import canvas, series
from rocval.plot.canvas import Pen
from rocval.results import Table
from rocval.statistics.indicators import INDICATORS

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def indicators(
    curve: Any,
    names: str | Sequence[str] = ("sensitivity", "specificity", "ppv", "npv"),
    *,
    ax: Axes | None = None,
    prevalence: float | None = None,
) -> Axes:
    """Indicators at each cut-off, from a curve or a table of ``threshold`` and those names.

    A table's ``ppv_low`` and ``ppv_high``, and so on, are drawn as bands.
    """
    given: Any = names
    names = list(given) if is_several(given) else [given]
    for name in names:
        options.one_of("names", name, INDICATORS)
    table = series.restated(curve, Curve.sweep, prevalence, "threshold", *names)
    alone = INDICATORS[names[0]].label if len(names) == 1 else ""
    ax = canvas.axes(ax, "Cut-off", alone)
    places = _along_x(ax, table["threshold"])
    for name in names:
        pen, [values] = Pen.next_on(ax), series.floats(table, name)
        pen.line(
            places,
            values,
            None if alone else INDICATORS[name].label,
            marker=pen.marker_if_few(places),
        )
        if f"{name}_low" in table.columns:
            pen.band(places, *series.floats(table, f"{name}_low", f"{name}_high"))
    if all(INDICATORS[name].is_share for name in names):
        ax.set_ylim(-0.02, 1.02)
    return canvas.finished(ax, "above")


def _along_x(ax: Axes, scores: NDArray[Any]) -> NDArray[Any]:
    """Numbers stand at their values, and categories a step apart under their names."""
    if any(isinstance(score, str) for score in scores[:1]):
        canvas.name_ticks(ax.xaxis, scores.tolist())
        return np.arange(len(scores))
    places = series.drawable(scores)
    if (places[np.isfinite(places)] % 1 == 0).all():
        ax.locator_params(axis="x", integer=True)
    return places


def distributions(curve: Any, *, ax: Axes | None = None) -> Axes:
    """How the cases' and the controls' scores are spread, as shares of each class.

    It takes a curve, or a table of ``cases`` and ``controls`` at each ``score`` or between each
    ``low`` and ``high``. A curve's outer bins include the farthest thousandth on either side.
    """
    counted = series.counted(curve)
    table = curve if counted is None else series.histogram(counted)
    series.with_columns(table, "a curve", "cases", "controls")
    ax = canvas.axes(ax, "Score", "Share of the class")
    ax.grid(False, axis="x")
    for side, name in enumerate(("controls", "cases")):
        pen, [weights] = Pen.next_on(ax), series.floats(table, name)
        shares = weights / np.nansum(weights)
        look: dict[str, Any] = {
            "label": name.capitalize(),
            "edgecolor": pen.colour,
            # In SVG, a hatch would be as faint as its fill.
            "facecolor": "none" if side else (pen.colour, 0.35),
            "hatch": "////" if side else None,
        }
        if "score" in table.columns:
            ax.bar(np.arange(len(table)) + 0.4 * side - 0.2, shares, 0.4, **look)
            canvas.name_ticks(ax.xaxis, [_short(score) for score in table["score"].tolist()])
        else:
            series.with_columns(table, "a curve", "low", "high")
            low, high = series.floats(table, "low", "high")
            ax.stairs(shares, np.append(low, high[-1:]), fill=True, linewidth=1.2, **look)
    return canvas.finished(ax)


def _short(score: object) -> object:
    return f"{score:.6g}" if isinstance(score, float) else score


def across_base_rates(curve: Any, threshold: Any = None, *, ax: Axes | None = None) -> Axes:
    """The test validation plot: a cut-off's PPV, NPV and share rated high risk, by base rate.

    It takes a curve and a threshold, or the table that ``across_base_rates`` gave.
    """
    if isinstance(curve, Curve):
        curve = curve.across_base_rates(threshold)
    elif threshold is not None and isinstance(curve, Table):
        raise InputError("This table is for one cut-off already. Leave threshold out.")
    table = series.with_columns(curve, "a curve", "base_rate", "ppv", "npv", "positive_rate")
    ax = canvas.unit_square(ax, "Base rate", "Share")
    for name, label in {"ppv": "PPV", "npv": "NPV", "positive_rate": "Rated high risk"}.items():
        pen, (rates, values) = Pen.next_on(ax), series.floats(table, "base_rate", name)
        pen.line(rates, values, label)
        if f"{name}_low" in table.columns:
            pen.band(rates, *series.floats(table, f"{name}_low", f"{name}_high"))
    return canvas.finished(ax, "lower center")
