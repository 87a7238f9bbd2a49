"""Plain text of a fixed width, without the figures."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from rocval.report import document

if TYPE_CHECKING:
    from rocval.report.base import Report

WIDTH = 100
INDENT = "  "


def render(report: Report) -> str:
    return "\n\n".join(filter(None, map(_set, document.without_figures(report._document()))))


def _set(block: document.Simple) -> str:
    match block:
        case document.Title(text):
            return _heading(text, "=")
        case document.Heading(text, level):
            return _heading(text, "=-."[level - 1])
        case document.Paragraph(text):
            return _paragraph(text)
        case document.Bullets(items, tone):
            lead = f"{INDENT}{'!' if tone == 'caution' else '-'} "
            return "\n".join(_paragraph("".join(item), lead) for item in items)
        case document.Facts(items):
            width = max((len(name) for name, _ in items), default=0)
            return "\n".join(_paragraph(text, f"{INDENT}{name:{width}}  ") for name, text in items)
        case document.Terms(items, remark):
            lines = [f"{_paragraph(term)}\n{_paragraph(text, 2 * INDENT)}" for term, text in items]
            return "\n".join(filter(None, [*lines, _paragraph(remark, 2 * INDENT)]))
        case document.Tabular(header, rows, alignment, caption):
            return "\n".join(
                filter(None, [_paragraph(caption), _table([header, *rows], alignment)])
            )
        case document.Figure():
            return ""


def _heading(title: str, rule: str) -> str:
    lines = textwrap.wrap(title, WIDTH)
    return "\n".join([*lines, rule * max(map(len, lines))])


def _paragraph(text: str, lead: str = INDENT) -> str:
    """Wrapped, with later lines hanging under the end of ``lead``."""
    hanging = " " * len(lead)
    return textwrap.fill(
        text, WIDTH, initial_indent=lead, subsequent_indent=hanging, break_on_hyphens=False
    )


def _columns(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """The lines of a table. ``alignment`` has a ``<`` or a ``>`` for each column."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def pad(cell: str, width: int, side: str) -> str:
        space = " " * (width - _width(cell))
        return cell + space if side == "<" else space + cell

    return [(INDENT + "   ".join(map(pad, row, widths, alignment))).rstrip() for row in rows]


def _table(rows: Sequence[Sequence[str]], alignment: str) -> str:
    """If it is too wide, the last columns follow as a table of their own, beside the first."""
    lines, kept = _columns(rows, alignment), len(alignment)
    while kept > 2 and max(map(_width, lines)) > WIDTH:
        kept -= 1
        lines = _columns([row[:kept] for row in rows], alignment[:kept])
    if kept < len(alignment):
        rest = [[row[0], *row[kept:]] for row in rows]
        lines += ["", _table(rest, alignment[0] + alignment[kept:])]
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text)
