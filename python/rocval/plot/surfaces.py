"""The ROC surface of three classes."""

from __future__ import annotations

from math import isqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.errors import InputError
from rocval.multiclass import Surface
from rocval.plot import canvas
from rocval.results import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = ("first", "middle", "last")


def surface(result: Surface | Table, *, ax: Axes | None = None) -> Axes:
    """The shares of three classes that two cut-offs can rate right at once.

    ``result`` is a surface, or the table of its ``points``. It is drawn in perspective on a new
    figure or on axes with ``projection="3d"``, and as contours on plain axes.
    """
    names: Any = _COLUMNS
    if isinstance(result, Surface):
        names, result = result.classes, result.points()
    side = isqrt(len(result)) if isinstance(result, Table) else 0
    if side < 2 or side * side != len(result) or not set(_COLUMNS) <= set(result):
        raise InputError(
            "This draws a Surface, from rv.multiclass.roc, or the table of its points."
        )
    first, middle, last = (result[name].reshape(side, side) for name in _COLUMNS)
    x, height, y = (f"Rated right: {canvas.text(name)}" for name in names)
    drawn: Any = canvas.axes(ax, x, y, canvas.SQUARE, projection="3d")
    drawn.set(xlim=(0, 1), ylim=(0, 1))
    if drawn.name == "3d":
        drawn.plot_surface(first, last, middle, cmap="cividis", vmin=0, vmax=1, linewidth=0)
        drawn.set_zlabel(height, **canvas.AS_TYPED)
        drawn.set(zlim=(0, 1))
        drawn.set_box_aspect((1, 1, 0.9), zoom=0.86)
        drawn.view_init(elev=24, azim=40)
    else:
        filled = drawn.contourf(first, last, middle, np.linspace(0, 1, 11), cmap="cividis")
        drawn.figure.colorbar(filled, ax=drawn, shrink=0.8).set_label(height, **canvas.AS_TYPED)
        drawn.set(aspect="equal")
    axes: Axes = drawn
    return axes
