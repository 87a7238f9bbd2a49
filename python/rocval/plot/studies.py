"""Figures of a reader study."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.errors import InputError
from rocval.inputs import options
from rocval.plot import canvas, series
from rocval.plot.canvas import Pen
from rocval.results import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rocval.readers.operating import Kind

_MOST_NAMED = 12


def readers(study: Any, kind: Kind | None = None, *, ax: Axes | None = None) -> Axes:
    """Each modality's mean ROC, LROC, FROC or AFROC curve, over its readers' own in faint lines.

    Parameters
    ----------
    study
        A study, or a table from :func:`rocval.readers.curves`, whose curves are drawn as they are.
    kind
        As for those curves. With a table it names the axes, and is "roc" unless given.
    """
    from rocval.readers.operating import AXES, KINDS, curves
    from rocval.readers.study import as_study

    beneath = None
    if kind is not None:
        options.one_of("kind", kind, AXES)
    if isinstance(study, Table) and "x" in study.columns:
        table, kind = series.with_columns(study, "a study", "modality", "x", "y"), kind or "roc"
    else:
        study = as_study(study)
        kind = kind or KINDS[study.paradigm][0]
        table, beneath = curves(study, kind, average=True), curves(study, kind)
    _, xlabel, ylabel = AXES[kind]
    if kind == "froc":
        ax = canvas.axes(ax, xlabel, ylabel, canvas.SQUARE)
        ax.set_ylim(-0.01, 1.01)
    else:
        ax = canvas.unit_square(ax, xlabel, ylabel)
    if kind == "roc":
        canvas.reference(ax, [0, 1], [0, 1])
    lines, pens = _lines(table), {}
    varying = [part for part in zip(*lines, strict=True) if len(set(part)) > 1]
    for index, (whose, (x, y)) in enumerate(lines.items()):
        pens[whose[0]] = pen = Pen.next_on(ax)
        label = ", ".join(_named(*part[index]) for part in varying)
        pen.line(x, y, label if label and len(lines) <= _MOST_NAMED else None)
    for whose, (x, y) in ({} if beneath is None else _lines(beneath)).items():
        pens[whose[0]].line(x, y, linewidth=0.7, alpha=0.3, zorder=1)
    return canvas.finished(ax, "lower right")


def modalities(analysis: Any, *, ax: Axes | None = None) -> Axes:
    """Each reader's figure of merit by modality, beside the readers' mean and its interval.

    It takes what :func:`rocval.readers.analyze` gave. A line joins one reader's values.
    """
    from rocval.readers.result import Analysis

    if not isinstance(analysis, Analysis):
        raise InputError("This figure takes the result of rv.readers.analyze.")
    means, each = analysis.modalities, analysis.readers
    ax = canvas.axes(ax, "Modality", analysis.metric[:1].upper() + analysis.metric[1:])
    place_of = {modality: place for place, modality in enumerate(means["modality"].tolist())}
    places = np.array([place_of.get(modality, np.nan) for modality in each["modality"].tolist()])
    names = dict.fromkeys(each["reader"].tolist())
    for name in names:
        pen, own = Pen.next_on(ax), each["reader"] == name
        look = {"marker": pen.marker, "linewidth": 1, "alpha": 0.8}
        if len(names) > _MOST_NAMED:
            look |= {"color": canvas.GREY, "marker": ".", "linestyle": "-", "alpha": 0.4}
        label = _named("reader", name) if len(names) <= _MOST_NAMED else None
        pen.line(places[own], each["value"][own], label, **look)
    beside = np.arange(len(means)) + 0.08
    ax.vlines(beside, means["low"], means["high"], color="black", linewidth=2)
    ax.plot(beside, means["value"], "D", color="black", markersize=8, label="Mean")
    canvas.name_ticks(ax.xaxis, list(place_of))
    ax.set_xlim(-0.4, len(means) - 0.5)
    ax.grid(False, axis="x")
    return canvas.finished(ax, "beside")


def _named(role: str, label: object) -> str:
    is_clear = isinstance(label, str) and role != "occasion"
    return str(label) if is_clear else f"{role.capitalize()} {label}"


def _lines(table: Table) -> dict[tuple[tuple[str, Any], ...], Any]:
    """The points of each curve, by whose it is."""
    roles = [role for role in ("modality", "reader", "occasion") if role in table.columns]
    points = np.array(series.floats(table, "x", "y"))
    changes = np.logical_or.reduce([table[role][1:] != table[role][:-1] for role in roles])
    starts = np.flatnonzero(np.append(len(table) > 0, changes))
    keys = (tuple((role, table[role].item(start)) for role in roles) for start in starts)
    return dict(zip(keys, np.split(points, starts[1:], axis=1), strict=False))
