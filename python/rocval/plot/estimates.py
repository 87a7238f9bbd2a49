"""Estimates side by side, each with its interval."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from rocval.errors import InputError
from rocval.inputs import options
from rocval.inputs.containers import is_number, is_several
from rocval.plot import canvas, series
from rocval.plot.canvas import Pen
from rocval.results import Estimate, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ESTIMATE = ("value", "low", "high")
_MOST_NAMED = 40


def _stacked(estimates: Any, key: str) -> Table:
    """A table as it is, or one made of a dict of estimates."""
    if isinstance(estimates, Mapping) and all(isinstance(e, Estimate) for e in estimates.values()):
        keys = np.fromiter(estimates, dtype=object, count=len(estimates))
        columns = {name: [getattr(e, name) for e in estimates.values()] for name in _ESTIMATE}
        estimates = Table({key: keys} | {name: np.array(v) for name, v in columns.items()})
    return series.with_columns(
        estimates, f"a dict from each {key} to its estimate", key, *_ESTIMATE
    )


def _are_numbers(given: Any, size: int) -> TypeGuard[Sequence[float]]:
    is_collection = is_several(given) and isinstance(given, Sized)
    return is_collection and all(map(is_number, given)) and len(given) == size


def auc_over_time(
    estimates: Any,
    horizon: Sequence[float] | None = None,
    *,
    ax: Axes | None = None,
    label: str | None = None,
) -> Axes:
    """The AUC at each horizon.

    It takes the list that :func:`rocval.survival.auc` gave with the same ``horizon``, a table of
    ``horizon``, ``value``, ``low`` and ``high``, or a dict of either.
    """
    drawn = series.labelled(estimates, label) if isinstance(estimates, Mapping) else None
    ax = canvas.axes(ax, "Horizon", "AUC")
    for name, found in drawn or [(label, estimates)]:
        if isinstance(found, list | tuple):
            if not _are_numbers(horizon, len(found)):
                raise InputError(f"Give horizon, a list of the {len(found)} estimates' times.")
            found = dict(zip(horizon, found, strict=True))
        columns = np.array(series.floats(_stacked(found, "horizon"), "horizon", *_ESTIMATE))
        times, value, low, high = columns[:, columns[0].argsort()]
        pen = Pen.next_on(ax)
        pen.line(times, value, name, marker=pen.marker_if_few(times))
        pen.band(times, low, high)
    ax.axhline(0.5, color=canvas.GREY, linewidth=0.9, linestyle=":")
    ax.set_ylim(top=1)
    return canvas.finished(ax)


def forest(
    groups: Any,
    *,
    ax: Axes | None = None,
    xlabel: str = "AUC",
    overall: Estimate | None = None,
    summary: Estimate | None = None,
    prediction: tuple[float, float] | None = None,
    log: bool = False,
) -> Axes:
    """Each group's estimate and interval. Past forty groups they are ranked, and not named.

    Parameters
    ----------
    groups
        A dict of estimates, or a table of ``group``, ``value``, ``low`` and ``high``.
    overall, summary, prediction
        Everyone's estimate, the groups' random-effects mean, and the range for a new group.
    log
        Whether the scale is logarithmic, as suits ratios.
    """
    table = _stacked(groups, "group")
    value, low, high = series.floats(table, *_ESTIMATE)
    pooled = {"Everyone": overall, "Random-effects mean": summary}
    beneath = {name: found for name, found in pooled.items() if found is not None}
    if not all(isinstance(found, Estimate) for found in beneath.values()):
        raise InputError("overall and summary are Estimates, such as curve.auc().")
    if prediction is not None and not _are_numbers(prediction, 2):
        raise InputError("prediction is a pair of numbers: (low, high).")
    is_named = len(table) <= _MOST_NAMED
    names = [*(table["group"].tolist() if is_named else []), *beneath]
    height = 1.4 + 0.28 * (len(names) + 1 if is_named else 14)
    ax = canvas.axes(ax, xlabel, "" if is_named else f"{len(table):,} groups", (6.4, height))
    pen = Pen.next_on(ax)
    if is_named:
        rows: Any = np.arange(len(table))
        ax.hlines(rows, low, high, color=pen.colour, linewidth=1.3)
        pen.dots(value, rows, marker="s")
        for row in rows[np.isnan(value)]:
            place = ax.get_yaxis_transform()
            ax.text(0.01, row, "not estimated", transform=place, va="center", color=canvas.GREY)
    else:
        ranked = np.argsort(value)[: np.count_nonzero(~np.isnan(value))]
        ranked = ranked[:: len(ranked) // 400 + 1]
        rows = np.linspace(0, 11, len(ranked))
        ax.hlines(rows, low[ranked], high[ranked], color=pen.colour, linewidth=0.6, alpha=0.4)
        pen.line(value[ranked], rows, linestyle="-")
    first = len(table) if is_named else 12
    for row, found in enumerate(beneath.values(), first):
        corners = [found.low, found.value, found.high, found.value]
        ax.fill(corners, row + np.array([0, -0.3, 0, 0.3]), color="black", linewidth=0.6)
    if prediction is not None:
        ax.hlines(first + len(beneath), *prediction, color="black", linewidth=2.5)
        names.append("A new group")
    if overall is not None and np.isfinite(overall.value):
        ax.axvline(overall.value, color=canvas.GREY, linewidth=0.9, linestyle=":")
    places = np.arange(len(names)) + (0 if is_named else first)
    ax.set_yticks(places, [canvas.text(name) for name in names], **canvas.AS_TYPED)
    ax.set_ylim(max([first - 1, *places]) + 0.7, -0.7)
    ax.set_xscale("log" if options.flag("log", log) else "linear")
    ax.grid(False, axis="y")
    return ax
