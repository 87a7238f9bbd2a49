"""From what a user hands to a figure, to the few points that are drawn."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.curve import Curve
from rocval.errors import InputError, listed
from rocval.results import Table
from rocval.statistics.counted import Counted

_FINER_THAN_A_PIXEL = 1e-3
_MOST_SERIES = 100
_MOST_BARS = 40
_LARGEST_DRAWN = 1e307


def labelled(given: Any, label: object = None) -> list[tuple[Any, Any]]:
    """Each series with its label, from one of them, a list or a dict."""
    if not isinstance(given, Mapping | list | tuple):
        return [(label, given)]
    if label is not None:
        raise InputError("label is for one series. Give several as a dict from their labels.")
    if not 0 < len(given) <= _MOST_SERIES:
        raise InputError(f"A figure takes 1 to {_MOST_SERIES} series, and got {len(given):,}.")
    return list(given.items() if isinstance(given, Mapping) else enumerate(given, 1))


def counted(given: Any) -> Counted | None:
    """The counts of a curve, or of a curve at a horizon."""
    from rocval.survival import HorizonCurve

    if not isinstance(given, Curve | HorizonCurve):
        return None
    given._counted.require_both_classes()
    return given._counted


def outline(curve: Counted) -> Curve:
    """A curve that looks the same, with a few thousand levels at most."""
    cuts = _core.cutoffs.visible_cuts(curve.counts, _FINER_THAN_A_PIXEL)
    return Curve(curve._replace(counts=_core.cutoffs.merged(curve.counts, cuts)))


def table(given: Any, of_curve: Callable[[Curve], Table], *columns: str) -> Table:
    """A curve's table, or the table that was given in its place."""
    curve = counted(given)
    return with_columns(given if curve is None else of_curve(outline(curve)), "a curve", *columns)


def restated(
    given: Any, of_curve: Callable[..., Table], prevalence: float | None, *columns: str
) -> Table:
    """As :func:`table`, at another base rate if one is given."""
    if prevalence is not None and isinstance(given, Table):
        raise InputError("A Table cannot be restated for a prevalence. Give the curve itself.")
    return table(given, partial(of_curve, prevalence=prevalence), *columns)


def with_columns(given: Any, usual: str, *columns: str) -> Table:
    if not isinstance(given, Table) or not set(columns) <= set(given.columns):
        found = f"one with {listed(given.columns)}" if isinstance(given, Table) else None
        raise InputError(
            f"This figure takes {usual}, or a Table with {listed(columns)}. "
            f"It got {found or 'a ' + type(given).__name__}."
        )
    return given


def floats(table: Table, *columns: str) -> list[NDArray[np.float64]]:
    try:
        return [table[name].astype(np.float64) for name in columns]
    except (TypeError, ValueError):
        raise InputError(f"The columns {listed(columns)} must hold numbers.") from None


def histogram(curve: Counted, span: tuple[float, float] | None = None) -> Table:
    """``cases`` and ``controls`` at each ``score``, or in bins from ``low`` to ``high``.

    The bins are of equal width over ``span``, or over all but the far tails. The outer two
    take whatever lies beyond.
    """
    rising = slice(None, None, 1 if curve.scale.direction == "higher" else -1)
    if span is None and (curve.scale.ordinal or len(curve.counts) <= _MOST_BARS):
        whole = Curve(curve)
        columns = {"score": whole.scores, "cases": whole.cases, "controls": whole.controls}
        return Table({name: column[rising] for name, column in columns.items()})
    edges = _edges(curve, span)
    cuts = [0, *(curve.cut(edge) for edge in edges[rising][1:-1]), len(curve.counts)]
    joined = _core.cutoffs.merged(curve.counts, cuts)
    controls, cases = np.zeros((2, len(edges) - 1))
    is_filled = np.diff(cuts) > 0
    controls[is_filled], cases[is_filled] = joined.weights(False), joined.weights(True)
    bins = {"low": edges[:-1], "high": edges[1:]}
    return Table(bins | {"cases": cases[rising], "controls": controls[rising]})


def drawable(scores: NDArray[Any]) -> NDArray[np.float64]:
    """As floats that leave an axis room for its margins."""
    places = scores.astype(np.float64)
    if (np.abs(places[np.isfinite(places)]) > _LARGEST_DRAWN).any():
        raise InputError(f"Scores beyond {_LARGEST_DRAWN:g} cannot be drawn. Rescale them.")
    return places


def _edges(curve: Counted, span: tuple[float, float] | None) -> NDArray[np.float64]:
    n_bins = int(np.clip(np.sqrt(sum(curve.counts.people)), 10, _MOST_BARS))
    if span is not None:
        return np.linspace(*span, n_bins + 1)
    seen = outline(curve)
    scores, weights = drawable(seen.scores), seen.cases + seen.controls
    finite = np.isfinite(scores)
    low, high = np.quantile(
        scores[finite], [0.001, 0.999], weights=weights[finite], method="inverted_cdf"
    )
    if low == high:
        low, high = scores[finite].min(), scores[finite].max()
    if (scores[finite] % 1 == 0).all():
        # Bins that held unequal numbers of whole scores would look like a comb.
        width = np.ceil((high - low + 1) / n_bins)
        return np.asarray(low - 0.5 + width * np.arange((high - low) // width + 2))
    return np.linspace(low, high, n_bins + 1)
