"""The blocks that a report is written in. Each format sets them in its own way.

All text is plain: a format escapes it, and never reads it as markup.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from rocval.report.figures import printable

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


class Stressed(NamedTuple):
    """A sentence with a part that stands out."""

    before: str
    stress: str
    after: str


class Bullets(NamedTuple):
    items: Sequence[str | Stressed]
    tone: Literal["plain", "finding", "caution", "reference"] = "plain"


class Facts(NamedTuple):
    """Texts beside short labels. An empty label continues the one before."""

    items: Sequence[tuple[str, str]]


class Terms(NamedTuple):
    """Terms with their meanings, and a remark on them all."""

    items: Sequence[tuple[str, str]]
    remark: str = ""


class Tabular(NamedTuple):
    """A table of formatted cells, whose first column names the rows.

    A row that has only its name heads the rows below it.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignment: str
    """A ``<`` or a ``>`` for each column."""
    caption: str = ""


class Grid(NamedTuple):
    """Small tables of the same kind, crossed by two questions."""

    columns: Sequence[tuple[str, Sequence[Tabular]]]
    """Each with its title, and a table for each row of the grid. A caption names the row."""

    def unfolded(self) -> Iterator[Heading | Tabular]:
        """For a format that cannot set tables side by side: one table for each column."""
        for title, tables in self.columns:
            rows = [
                ["" if index else table.caption, *row]
                for table in tables
                for index, row in enumerate(table.rows)
            ]
            yield Heading(title, 2)
            yield Tabular(["", *tables[0].header], rows, "<" + tables[0].alignment)


class Figure(NamedTuple):
    """Text and Markdown leave it out, so its message belongs in words or a table too."""

    caption: str
    alt: str
    """What it shows, for someone who cannot see it."""
    draw: Callable[[Axes], object]
    """Imports :mod:`rocval.plot` when called, and computes nothing."""
    size: tuple[float, float] = (4.4, 4.0)
    """Width and height in inches. Up to 4.5 wide, neighbouring figures share a row."""


Simple: TypeAlias = Title | Heading | Paragraph | Bullets | Facts | Terms | Tabular | Figure
Block: TypeAlias = Simple | Grid


def printed(part: Any) -> Any:
    """A block with its control characters spelt out, which Word refuses and terminals obey."""
    if isinstance(part, str):
        return printable(part)
    if not isinstance(part, Sequence):
        return part
    inner = list(map(printed, part))
    return type(part)(*inner) if hasattr(part, "_fields") else inner


def unfolded(blocks: Iterable[Block]) -> Iterator[Simple]:
    for block in blocks:
        yield from block.unfolded() if isinstance(block, Grid) else [block]


def without_figures(blocks: Iterable[Block]) -> list[Simple]:
    """Unfolded, and without the headings that are left with nothing under them."""
    kept: list[Simple] = []
    for block in reversed([b for b in unfolded(blocks) if not isinstance(b, Figure)]):
        match block, kept[-1] if kept else Heading(""):
            case Heading(level=level), Heading(level=next_level) if next_level <= level:
                continue
        kept.append(block)
    return kept[::-1]
