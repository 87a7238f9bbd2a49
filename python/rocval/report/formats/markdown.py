"""CommonMark with pipe tables. It has no figures, which would need files of their own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rocval.report import document

if TYPE_CHECKING:
    from rocval.report.base import Report

_MARKUP = re.compile(
    r"""
    [\\`*\[\]|#~$^{}@]
    | (?<![^\W_])_ | _(?![^\W_])  # within a word, an underscore means nothing
    | :(?=//) | (?<=www)\.        # bare links
    """,
    re.VERBOSE,
)
_LIST_OR_QUOTE = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[>=:]|[-+](?!\d)))")


def render(report: Report) -> str:
    return "\n\n".join(filter(None, map(_set, document.without_figures(report._document()))))


def _set(block: document.Simple) -> str:
    match block:
        case document.Title(text):
            return f"# {_inline(text)}"
        case document.Heading(text, level):
            return f"{'#' * (level + 1)} {_inline(text)}"
        case document.Paragraph(text):
            return _line(text)
        case document.Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case document.Facts(items):
            return "\n".join(
                f"- **{_inline(name)}:** {_inline(text)}" if name else f"  - {_line(text)}"
                for name, text in items
            )
        case document.Terms(items, remark):
            terms = [f"**{_inline(term)}.** {_inline(text)}" for term, text in items]
            return "\n\n".join([*terms, f"> {_line(remark)}"] if remark else terms)
        case document.Tabular(header, rows, alignment, caption):
            table = _table([header, *rows], alignment)
            return f"{_line(caption)}\n\n{table}" if caption else table
        case document.Figure():
            return ""


def _inline(text: str) -> str:
    # Not every dialect lets a backslash disarm a tag or an entity.
    text = re.sub(r"<(?!=? )", "&lt;", text.replace("&", "&amp;"))
    return _MARKUP.sub(r"\\\g<0>", text)


def _line(text: str | document.Stressed) -> str:
    line = "**".join(map(_inline, [text] if isinstance(text, str) else text))
    return _LIST_OR_QUOTE.sub(r"\1\\", line.strip())


def _table(rows: Sequence[Sequence[str]], alignment: str) -> str:
    """Padded, so that it can be read as it stands."""
    columns = []
    for side, column in zip(alignment, zip(*rows, strict=True), strict=True):
        title, *cells = (_inline(cell.strip()) for cell in column)
        width = max(map(len, [title, *cells, "---"]))
        rule = f"{':':-{side}{width}}"
        columns.append([f"{cell:{side}{width}}" for cell in (title, rule, *cells)])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
