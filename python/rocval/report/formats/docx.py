"""A Word document with real headings, lists and tables, for an author to edit."""

from __future__ import annotations

import io
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Pt

from rocval.report import document
from rocval.report.formats import images, word

if TYPE_CHECKING:
    from rocval.report.base import Report

_LIST_STYLES = {
    "plain": "List Bullet",
    "finding": "Finding",
    "caution": "Caution",
    "reference": "Reference",
}
_LETTER, _MARGINS = Pt(5.4), Pt(17)
"""A generous guess at a letter's width in a table, and the room to spare in a cell."""


def render(report: Report) -> bytes:
    blocks = list(document.unfolded(report._document()))
    writer = _Writer(word.blank(str(blocks[0][0]), f"rocval {report.version}"))
    for block in blocks:
        writer.add(block)
    return word.packed(writer.file)


class _Writer:
    def __init__(self, file: Any) -> None:
        self.file, self.figure_numbers = file, count(1)
        self.style_ids = {style.name: style.style_id for style in file.styles}

    def add(self, block: document.Simple) -> None:
        match block:
            case document.Title(text):
                self.paragraph("Title", text)
            case document.Heading(text, level):
                self.paragraph(f"Heading {level}", text)
            case document.Paragraph(text, is_note):
                self.paragraph("Note" if is_note else "Normal", text)
            case document.Bullets(items, tone):
                for item in items:
                    self.paragraph(_LIST_STYLES[tone], item)
            case document.Facts(items):
                for name, text in items:
                    self.paragraph("Fact", document.Stressed("", name, f"\t{text}"))
            case document.Terms(items, remark):
                for term, text in items:
                    self.paragraph("Term", document.Stressed("", f"{term}.", f" {text}"))
                self.paragraph("Note" if remark else "Gap", remark)
            case document.Tabular():
                self.table(block)
            case document.Figure():
                self.figure(block)

    def paragraph(self, style: str, text: str | document.Stressed) -> Any:
        return self.fill(self.file.add_paragraph(), style, text)

    def fill(self, paragraph: Any, style: str, text: str | document.Stressed) -> Any:
        # Setting `paragraph.style` searches all the styles, for each cell of each table.
        paragraph._p.style = self.style_ids[style]
        for index, part in enumerate([text] if isinstance(text, str) else text):
            if part:
                paragraph.add_run(part).bold = index == 1 or None
        return paragraph

    def table(self, block: document.Tabular) -> None:
        if block.caption:
            self.paragraph("Table Caption", block.caption)
        rows = [[text.strip() for text in row] for row in (block.header, *block.rows)]
        table = self.file.add_table(0, len(block.header), word.TABLE_STYLE)
        table.autofit = False
        for column, width in zip(table.columns, _widths(rows), strict=True):
            column.width = width
        for index, texts in enumerate(rows):
            row = table.add_row()
            style = "Table Text" if index and any(texts[1:]) else "Table Heading"
            word.keep_whole(row, is_header=not index)
            for cell, text, side in zip(row.cells, texts, block.alignment, strict=True):
                paragraph = self.fill(cell.paragraphs[0], style, text)
                if side == ">":
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        # Word joins tables that have nothing between them.
        self.paragraph("Gap", "")

    def figure(self, block: document.Figure) -> None:
        width, height = map(Inches, block.size)
        scale = min(1, word.TEXT_WIDTH / width, word.TALLEST_FIGURE / height)
        image = io.BytesIO(images.png(block))
        picture = self.paragraph("Figure", "").add_run().add_picture(image, round(scale * width))
        picture._inline.docPr.set("descr", block.alt)
        number = f"Figure {next(self.figure_numbers)}."
        self.paragraph("Caption", document.Stressed("", number, f" {block.caption}"))


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    """Room for each column's longest cell. If the page lacks it, titles wrap before cells do."""
    columns = list(zip(*rows, strict=True))
    letters = [max(map(len, column)) for column in columns]
    room = word.TEXT_WIDTH - _MARGINS * len(columns)
    if _LETTER * sum(letters) > room:
        letters = [max(map(len, [*title.split(), *cells, " "])) for title, *cells in columns]
    # The longest columns give way first, since numbers cannot wrap.
    longest = max(letters)
    while longest > 1 and _LETTER * sum(min(n, longest) for n in letters) > room:
        longest -= 1
    return [_LETTER * min(n, longest) + _MARGINS for n in letters]
