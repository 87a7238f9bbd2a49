"""Figures about risks: whether they are right, how they are spread, and what they are worth."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.curve import Curve
from rocval.plot import canvas, series
from rocval.plot.canvas import Pen
from rocval.risks import Calibration
from rocval.survival import HorizonCalibration

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BINS = ("risk", "rate", "rate_low", "rate_high")
_FEW_RISKS = 20
_STRIP = 0.16
"""The histogram's height beneath the figure, as a share of the range shown."""


def calibration(found: Any, *, ax: Axes | None = None, smooth: bool = True) -> Axes:
    """Observed against stated risk, with a histogram of the stated risks beneath.

    Parameters
    ----------
    found
        What :func:`rocval.calibration` or :func:`rocval.survival.calibration` gave, or a table
        of ``risk``, ``rate``, ``rate_low``, ``rate_high`` and ``n``.
    smooth
        Whether to add the lowess curve and its band, where there are over twenty distinct risks.
    """
    bins = series.with_columns(_bins(found), "a calibration", *_BINS, "n")
    risk, rate, low, high, people = series.floats(bins, *_BINS, "n")
    ax = canvas.axes(ax, "Stated risk", "Observed rate", (5.2, 5.6))
    # A rare outcome's risks would otherwise huddle in one corner.
    top = min(1.0, 1.25 * np.nanmax([1e-6, *risk, *rate, *np.minimum(high, 2 * np.nanmax(risk))]))
    canvas.reference(ax, [0, top], [0, top], "Risks that are right")
    pen = Pen.next_on(ax)
    pen.whiskers(risk, low, high)
    pen.dots(risk, rate, "Groups")
    width = top / 80
    if isinstance(found, Calibration) and len(found._counted.counts) > _FEW_RISKS:
        if smooth:
            grid, fitted, *limits = series.floats(found.smooth, "risk", "rate", "low", "high")
            line = Pen.next_on(ax)
            line.line(grid, fitted, "Smooth")
            line.band(grid, *limits)
        spread = series.histogram(found._counted, (0, top))
        risk, width = (spread["low"] + spread["high"]) / 2, 0.9 * top / len(spread)
        people = spread["cases"] + spread["controls"]
    floor = -_STRIP * top
    heights = 0.8 * -floor * people / np.nanmax(people)
    ax.bar(risk, heights, width, floor, color="#A8A8A8", label="People at each risk")
    ax.set(xlim=(-0.01 * top, 1.01 * top), ylim=(floor, 1.01 * top), aspect="equal")
    ax.set_yticks([tick for tick in ax.get_xticks() if 0 <= tick <= 1.01 * top])
    return canvas.finished(ax, "upper left")


def _bins(found: Any) -> Any:
    return found.bins if isinstance(found, Calibration | HorizonCalibration) else found


def predictiveness(curves: Any, *, ax: Axes | None = None, label: str | None = None) -> Axes:
    """The outcome's rate against the percentile of the score, in ten groups.

    It takes curves, or tables that :meth:`rocval.Curve.predictiveness` gave. For a calibration
    it adds the stated risk at each percentile.
    """
    drawn = series.labelled(curves, label)
    ax = canvas.axes(ax, "Percentile of the score", "Rate of the outcome")
    for name, curve in drawn:
        pen, stated = Pen.next_on(ax), None
        if isinstance(curve, Calibration):
            stated, curve = curve.predictiveness(np.linspace(0, 1, 501)), Curve(curve._counted)
        columns = ("percentile_from", "percentile_to", "rate")
        table = curve.predictiveness() if isinstance(curve, Curve) else curve
        start, end, rate = series.floats(series.with_columns(table, "a curve", *columns), *columns)
        edges = 100 * np.column_stack([start, end]).ravel()
        pen.line(edges, rate.repeat(2), "Observed" if name is None and stated is not None else name)
        if "rate_low" in table.columns:
            pen.band(edges, *(end.repeat(2) for end in series.floats(table, *_BINS[2:])))
        if stated is not None:
            legend = "Stated risk" if name is None else f"{name}, stated risk"
            Pen.next_on(ax).line(100 * stated["percentile"], stated["risk"], legend)
        canvas.reference(ax, [0, 100], [(end - start) @ rate] * 2, "Base rate")
    ax.set_xlim(0, 100)
    ax.set_ylim(bottom=0)
    return canvas.finished(ax, "upper left")


def decision_curve(tables: Any, *, ax: Axes | None = None, label: str | None = None) -> Axes:
    """Net benefit at each threshold, from one or several results of :func:`rocval.net_benefit`."""
    drawn = series.labelled(tables, label)
    ax = canvas.axes(ax, "Threshold risk", "Net benefit")
    columns, best = ("threshold", "net_benefit", "treat_all"), 1e-6
    for name, table in drawn:
        series.with_columns(table, "a result of rv.net_benefit", *columns)
        pen, (threshold, benefit, of_all) = Pen.next_on(ax), series.floats(table, *columns)
        pen.line(threshold, benefit, "Act on the risk" if name is None else name)
        if "low" in table.columns:
            pen.band(threshold, *series.floats(table, "low", "high"))
        canvas.reference(ax, threshold, of_all, "Act on everybody", linestyle="--")
        canvas.reference(ax, threshold, 0 * threshold, "Act on nobody", linestyle="-")
        best = np.nanmax([best, *benefit, *of_all])
    ax.set_ylim(-0.2 * best, 1.15 * best)
    return canvas.finished(ax, "upper right")
