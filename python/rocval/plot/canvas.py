"""What all figures share: axes, pens, and text that is never read as TeX."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from rocval.errors import InputError, quoted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

# Okabe and Ito's colours, less the yellow that is lost on white.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9")
_DASHES = ("-", (0, (5, 2)), (0, (6, 2, 1.5, 2)), (0, (1.5, 1.5)), (0, (6, 2, 1.5, 2, 1.5, 2)))
_MARKERS = "os^DvP"
_LONGEST_LABEL = 60
_REFERENCE = "reference"
_OUTSIDE: dict[str, dict[str, Any]] = {
    "above": {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 2},
    "beside": {"loc": "center left", "bbox_to_anchor": (1, 0.5)},
}

FEW_POINTS = 25
GREY = "#707070"
SQUARE, WIDE = (5.2, 5.0), (6.4, 4.2)
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}

_series_drawn: WeakKeyDictionary[Axes, count[int]] = WeakKeyDictionary()


class Pen(NamedTuple):
    """How one series is drawn."""

    ax: Axes
    number: int

    @classmethod
    def next_on(cls, ax: Axes) -> Pen:
        """A pen that these axes have not seen, so that a second call overlays the first."""
        return cls(ax, next(_series_drawn.setdefault(ax, count())))

    @property
    def colour(self) -> str:
        return _COLOURS[self.number % len(_COLOURS)]

    @property
    def marker(self) -> str:
        return _MARKERS[self.number % len(_MARKERS)]

    def marker_if_few(self, points: Sized) -> str | None:
        return self.marker if len(points) <= FEW_POINTS else None

    def line(self, x: ArrayLike, y: ArrayLike, label: object = None, **style: Any) -> None:
        dashes = _DASHES[self.number % len(_DASHES)]
        usual: dict[str, Any] = {"color": self.colour, "linestyle": dashes, "linewidth": 1.8}
        usual["markersize"] = 5
        self.ax.plot(x, y, label=entry(label), **usual | style)

    def dots(self, x: ArrayLike, y: ArrayLike, label: object = None, **style: Any) -> None:
        self.line(x, y, label, **{"linestyle": "none", "marker": self.marker, "zorder": 3} | style)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, **style: Any) -> None:
        self.ax.fill_between(x, low, high, color=self.colour, alpha=0.16, linewidth=0, **style)

    def whiskers(self, x: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        self.ax.vlines(x, low, high, color=self.colour, linewidth=1.1)


def axes(
    ax: Axes | None, xlabel: str, ylabel: str, size: tuple[float, float] = WIDE, **kind: Any
) -> Axes:
    from matplotlib.axes import Axes

    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot(**kind)
    elif not isinstance(ax, Axes):
        raise InputError(f"ax is {quoted(ax)}. Give one of matplotlib's Axes.")
    ax.set_xlabel(text(xlabel), **AS_TYPED)
    ax.set_ylabel(text(ylabel), **AS_TYPED)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="#E4E4E4", linewidth=0.6)
    ax.set_axisbelow(True)
    return ax


def unit_square(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    ax = axes(ax, xlabel, ylabel, SQUARE)
    ax.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01), aspect="equal")
    return ax


def reference(ax: Axes, x: ArrayLike, y: ArrayLike, label: str | None = None, **style: Any) -> None:
    """A line to compare with, such as chance. A labelled one is drawn once on the same axes."""
    if label is None or label not in ax.get_legend_handles_labels()[1]:
        usual: dict[str, Any] = {
            "color": GREY,
            "linewidth": 0.9,
            "linestyle": ":",
            "zorder": 1,
            "gid": _REFERENCE,
        }
        ax.plot(x, y, label=label, **usual | style)


def text(value: object) -> str:
    """A user's label on one line, short enough to leave room for the figure."""
    line = "".join(char if char.isprintable() else " " for char in str(value))
    return line if len(line) <= _LONGEST_LABEL else line[: _LONGEST_LABEL - 1] + "…"


def entry(label: object) -> str | None:
    """A label for the legend, which would skip one that began with an underscore."""
    if label is None:
        return None
    line = text(label)
    return "\N{ZERO WIDTH SPACE}" + line if line.startswith("_") else line


def finished(ax: Axes, place: str = "best") -> Axes:
    """With a legend, if anything has a label. Its place can be "above" or "beside" the axes."""
    # Lines to compare with are listed after the series.
    if drawn := sorted(ax.get_legend_handles_labels()[0], key=_is_reference):
        where = _OUTSIDE.get(place, {"loc": place})
        legend = ax.legend(
            handles=drawn, fontsize="small", edgecolor="none", handlelength=3, **where
        )
        for label in legend.get_texts():
            label.set(**AS_TYPED)
    return ax


def _is_reference(artist: object) -> bool:
    from matplotlib.lines import Line2D

    return isinstance(artist, Line2D) and artist.get_gid() == _REFERENCE


def name_ticks(axis: Any, labels: Sequence[object], most: int = 25) -> None:
    """Labels the places 0, 1, 2 ... or, if they are many, some of them."""
    places = range(0, len(labels), -(-len(labels) // most) or 1)
    names = [text(labels[place]) for place in places]
    is_crowded = axis.axis_name == "x" and sum(len(name) + 2 for name in names) > 70
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axis.set_ticks(places, names, **AS_TYPED, **slant)
