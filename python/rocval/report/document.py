"""The blocks that a report is written in. Each format sets them in its own way.

All text is plain: a format escapes it, and never reads it as markup.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Title(NamedTuple):
    """The first block of a document."""

    text: str


class Heading(NamedTuple):
    text: str
    level: Literal[1, 2, 3] = 1


class Paragraph(NamedTuple):
    text: str
    is_note: bool = False
    """Small print, such as what a table's brackets hold."""


class Bullets(NamedTuple):
    items: Sequence[str]
    tone: Literal["plain", "finding", "caution"] = "plain"


class Facts(NamedTuple):
    """Texts beside short labels. An empty label continues the one before."""

    items: Sequence[tuple[str, str]]


class Terms(NamedTuple):
    """Terms with their meanings, and a remark on them all."""

    items: Sequence[tuple[str, str]]
    remark: str = ""


class Tabular(NamedTuple):
    """A table of formatted cells, whose first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignment: str
    """A ``<`` or a ``>`` for each column."""
    caption: str = ""


class Figure(NamedTuple):
    """Plain text leaves it out, so what it shows belongs in a table too."""

    caption: str
    alt: str
    """What it shows, for someone who cannot see it."""
    draw: Callable[[Axes], object]
    """Imports :mod:`rocval.plot` when called, and computes nothing."""
    size: tuple[float, float] = (4.2, 4.0)
    """Width and height in inches. Up to 4.5 wide, neighbouring figures share a row."""


Block: TypeAlias = Title | Heading | Paragraph | Bullets | Facts | Terms | Tabular | Figure
