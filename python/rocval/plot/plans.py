"""Power curves."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rocval.errors import InputError
from rocval.inputs import options
from rocval.plot import canvas, series
from rocval.plot.canvas import Pen

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ALONG = {
    "n_cases": "Number of cases",
    "n_controls": "Number of controls",
    "n_readers": "Number of readers",
    "difference": "Difference",
}


def power(
    plans: Any,
    against: str | None = None,
    *,
    ax: Axes | None = None,
    label: str | None = None,
    goal: float | None = 0.8,
) -> Axes:
    """Power curves, from a list of :mod:`rocval.power`'s plans or a dict of such lists.

    Parameters
    ----------
    against
        "n_cases", "n_controls", "n_readers" or "difference". By default it is the first of these
        that varies between the plans.
    goal
        The power at which a line is drawn.
    """
    drawn = series.labelled(plans, label) if isinstance(plans, Mapping) else [(label, plans)]
    records = [(name, _records(each)) for name, each in drawn]
    first = records[0][1]
    known = [name for name in _ALONG if all(name in plan for _, each in records for plan in each)]
    if against is None:
        against = next((name for name in known if len({p[name] for p in first}) > 1), known[0])
    options.one_of("against", against, known)
    ax = canvas.axes(ax, _ALONG[against], "Power")
    for name, each in records:
        along, powers = zip(*sorted((plan[against], plan["power"]) for plan in each), strict=True)
        pen = Pen.next_on(ax)
        pen.line(along, powers, name, marker=pen.marker)
    if goal is not None:
        ax.axhline(options.share("goal", goal), color=canvas.GREY, linewidth=0.9, linestyle=":")
    ax.set_ylim(0, 1.01)
    ax.locator_params(axis="x", integer=against != "difference")
    return canvas.finished(ax, "lower right")


def _records(plans: Any) -> list[dict[str, Any]]:
    from rocval.power import Plan

    is_list = isinstance(plans, list | tuple) and len(plans) > 0
    if not is_list or not all(isinstance(plan, Plan) for plan in plans):
        raise InputError(
            "This figure takes a list of plans, such as "
            "[rv.power.auc(0.7, n_cases=n) for n in (20, 40, 80)]."
        )
    return [plan.to_dict() for plan in plans]
