"""Curves that run through every cut-off."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.curve import Curve
from rocval.errors import InputError
from rocval.inputs.containers import is_several
from rocval.plot import canvas, series
from rocval.plot.canvas import Pen
from rocval.results import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def roc(
    curves: Any,
    *,
    ax: Axes | None = None,
    label: str | None = None,
    band: bool | Table = False,
    cutoffs: Any = None,
    fit: Any = None,
) -> Axes:
    """One or several ROC curves, each with its area in the legend.

    Parameters
    ----------
    curves
        Curves, curves at a horizon, fits, or tables of ``fpr`` and ``tpr``.
    band
        True for a pointwise 95% band, or the table that a curve's or a fit's ``band`` gave.
    cutoffs
        Thresholds to mark, or a table of ``threshold``, ``fpr`` and ``tpr``.
    fit
        A model's name, or a fit, to draw over the observed points. The band is then the fit's.
    """
    drawn = series.labelled(curves, label)
    ax = canvas.unit_square(ax, "False-positive rate (1 \N{MINUS SIGN} specificity)", "Sensitivity")
    canvas.reference(ax, [0, 1], [0, 1])
    for name, curve in drawn:
        pen = Pen.next_on(ax)
        fpr, tpr = _points(curve)
        if fit is None:
            shown = curve
            pen.line(
                fpr, tpr, _with_area(name, curve), marker=pen.marker_if_few(fpr), markersize=3.5
            )
        else:
            shown = _fitted(curve, fit)
            _over_observed(pen, name, curve, shown)
        if band is not False:
            specificity, low, high = series.floats(_band(shown, band), "specificity", "low", "high")
            order = np.argsort(specificity)
            pen.band(1 - specificity[order], low[order], high[order])
        if cutoffs is not None:
            _mark(pen, _at_cutoffs(curve, cutoffs))
    return canvas.finished(ax, "lower right")


def _points(curve: Any) -> list[Any]:
    is_fit = series.counted(curve) is None and hasattr(curve, "points")
    table = series.table(curve.points() if is_fit else curve, Curve.points, "fpr", "tpr")
    return series.floats(table, "fpr", "tpr")


def _with_area(name: object, curve: Any) -> object:
    if isinstance(curve, Table):
        return name
    counted = series.counted(curve)
    area = f"AUC {curve.auc().value if counted is None else counted.counts.area:.3f}"
    return area if name is None else f"{canvas.text(name)[:45]} ({area})"


def _fitted(curve: Any, fit: Any) -> Any:
    if isinstance(fit, str) and not isinstance(curve, Curve):
        raise InputError("A model is fitted to a curve from rv.roc. Give one, or give the fit.")
    return curve.fit(fit) if isinstance(fit, str) else fit


def _over_observed(pen: Pen, name: object, curve: Any, fit: Any) -> None:
    fpr, tpr = _points(curve)
    observed = _with_area("Observed" if name is None else name, curve)
    if len(fpr) <= canvas.FEW_POINTS:
        pen.dots(fpr[1:-1], tpr[1:-1], observed)
    else:
        pen.line(fpr, tpr, observed, linewidth=0.8, alpha=0.6)
    fitted = f"{getattr(fit, 'model', 'Model').capitalize()} fit"
    fpr, tpr = _points(fit)
    pen.line(fpr, tpr, _with_area(fitted, fit))


def _band(curve: Any, band: bool | Table) -> Table:
    if band is True:
        if not hasattr(curve, "band"):
            raise InputError("band=True needs a curve from rv.roc, or a fit. Give a band's Table.")
        if not isinstance(curve, Curve):
            band = curve.band()
        else:
            counts = curve._counted.counts
            needs_rows = counts.is_weighted or counts.is_clustered
            enough = curve if needs_rows else series.outline(curve._counted)
            band = enough.band(np.linspace(0, 1, 201))
    return series.with_columns(band, "band=True", "specificity", "low", "high")


def _at_cutoffs(curve: Any, cutoffs: Any) -> Table:
    counted = series.counted(curve)
    if counted is None or isinstance(cutoffs, Table):
        return series.with_columns(cutoffs, "a curve's cut-offs", "threshold", "fpr", "tpr")
    rows = []
    for threshold in cutoffs if is_several(cutoffs) else [cutoffs]:
        tp, fn, fp, tn = counted.counts.table(counted.cut(threshold)).weights
        rows.append((threshold, fp / (fp + tn), tp / (tp + fn)))
    columns = np.array(rows, dtype=object).reshape(-1, 3).T
    return Table(dict(zip(("threshold", "fpr", "tpr"), columns, strict=True)))


def _mark(pen: Pen, cutoffs: Table) -> None:
    fpr, tpr = series.floats(cutoffs, "fpr", "tpr")
    pen.dots(fpr, tpr, markersize=7.5, markerfacecolor="white", markeredgewidth=1.6)
    for threshold, place in zip(cutoffs["threshold"], zip(fpr, tpr, strict=True), strict=True):
        name = f"{threshold:.4g}" if isinstance(threshold, float) else canvas.text(threshold)
        beside: dict[str, Any] = {"xytext": (7, -11), "textcoords": "offset points"}
        pen.ax.annotate(name, place, fontsize="small", **beside, **canvas.AS_TYPED)


def precision_recall(
    curves: Any,
    *,
    ax: Axes | None = None,
    label: str | None = None,
    prevalence: float | None = None,
) -> Axes:
    """The PPV against the sensitivity, from curves or tables of ``recall`` and ``precision``.

    It is drawn in steps, as average precision sums it: a straight line between two cut-offs
    would promise more than any rule can give.
    """
    drawn = series.labelled(curves, label)
    ax = canvas.unit_square(ax, "Sensitivity (recall)", "PPV (precision)")
    for name, curve in drawn:
        table = series.restated(curve, Curve.precision_recall, prevalence, "recall", "precision")
        recall, precision = series.floats(table, "recall", "precision")
        Pen.next_on(ax).line(
            np.append(recall, 0), np.append(precision, precision[-1:]), name, drawstyle="steps-post"
        )
        if recall[:1] == 1:
            canvas.reference(
                ax, [0, 1], precision[[0, 0]], "Base rate" if len(drawn) == 1 else None
            )
    return canvas.finished(ax)


def predictive_roc(
    curves: Any,
    *,
    ax: Axes | None = None,
    label: str | None = None,
    prevalence: float | None = None,
) -> Axes:
    """The PPV against 1 - NPV, from curves or tables of ``ppv`` and ``npv``."""
    drawn = series.labelled(curves, label)
    ax = canvas.axes(ax, "Rate among those rated low risk (1 \N{MINUS SIGN} NPV)", "PPV")
    for name, curve in drawn:
        table = series.restated(curve, Curve.predictive_roc, prevalence, "ppv", "npv")
        ppv, npv = series.floats(table, "ppv", "npv")
        pen = Pen.next_on(ax)
        pen.line(1 - npv, ppv, name, marker=pen.marker_if_few(ppv), markersize=3.5)
    ax.set(xlim=(0, None), ylim=(0, 1.01))
    return canvas.finished(ax, "upper left")
