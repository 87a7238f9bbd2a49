"""The Word file itself: its page and styles, and a package without a date in it."""

import io
import zipfile
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt, RGBColor

TEXT_WIDTH, TALLEST_FIGURE = Cm(17), Cm(22)
"""These fit both A4 and US Letter."""
TABLE_STYLE = "Report Table"

_LONGEST_PROPERTY = 255
_ACCENT, _SOFT, _TINT = "0B4F7C", "4D5966", "F1F6FA"
_WITH_NEXT = {"keep_with_next": True}
_FLUSH = {"space_before": Pt(1.5), "space_after": Pt(1.5), "line_spacing": 1}
# Each paragraph style's size, colour and whether it is bold, and then its layout.
_STYLES: dict[str, tuple[float, str | None, bool, dict[str, Any]]] = {
    "Normal": (10.5, None, False, {"space_after": Pt(6), "line_spacing": 1.05}),
    "Title": (19, _ACCENT, True, {"space_after": Pt(10)}),
    "Heading 1": (14, _ACCENT, True, {"space_before": Pt(16), "space_after": Pt(5)}),
    "Heading 2": (11.5, _ACCENT, True, {"space_before": Pt(11), "space_after": Pt(4)}),
    "Heading 3": (10.5, _SOFT, True, {"space_before": Pt(9), "space_after": Pt(3)}),
    "Finding": (11, None, False, {"left_indent": Cm(0.3), "keep_together": True}),
    "Caution": (10.5, None, False, {"left_indent": Cm(0.3), "keep_together": True}),
    "Fact": (
        *(10.5, None, False),
        {"left_indent": Cm(3.4), "first_line_indent": Cm(-3.4), "space_after": Pt(2)},
    ),
    "Term": (10, None, False, {"space_after": Pt(2), **_WITH_NEXT}),
    "Note": (9.5, _SOFT, False, {"space_after": Pt(8)}),
    "Reference": (9.5, None, False, {"left_indent": Cm(0.7), "first_line_indent": Cm(-0.7)}),
    "Figure": (10.5, None, False, {"alignment": WD_ALIGN_PARAGRAPH.CENTER, **_WITH_NEXT}),
    "Caption": (9.5, _SOFT, False, {"space_after": Pt(12), "keep_together": True}),
    "Table Caption": (10, None, True, {"space_after": Pt(3), **_WITH_NEXT}),
    # Keeping each row with the next keeps a table on one page, where it fits one.
    "Table Heading": (9, None, True, _FLUSH | _WITH_NEXT),
    "Table Text": (9, None, False, _FLUSH | _WITH_NEXT),
    "Gap": (4, None, False, {}),
    "Footer": (8.5, _SOFT, False, {"alignment": WD_ALIGN_PARAGRAPH.CENTER}),
}
_BARS = {"Finding": _ACCENT, "Caution": "B45F06"}
_RULE = f'w:val="single" w:sz="6" w:color="{_SOFT}"'
_TABLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ReportTable">
  <w:name w:val="{TABLE_STYLE}"/>
  <w:basedOn w:val="TableNormal"/>
  <w:tblPr>
    <w:tblBorders>
      <w:top {_RULE}/><w:bottom {_RULE}/><w:insideH w:val="single" w:sz="2" w:color="D5DBE1"/>
    </w:tblBorders>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:tcPr>
      <w:tcBorders><w:bottom {_RULE}/></w:tcBorders><w:shd w:val="clear" w:fill="{_TINT}"/>
    </w:tcPr>
  </w:tblStylePr>
</w:style>"""


def blank(title: str, maker: str) -> Any:
    file: Any = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    _add_styles(file.styles)
    footer = page.footer.paragraphs[0]
    footer.add_run(f"{maker}, page ")
    footer._p.append(_element("fldSimple", 'w:instr="PAGE"', "<w:r><w:t>1</w:t></w:r>"))

    # The template comes with an author, dates and a picture of its own first page.
    properties, package = file.core_properties, file.part.package
    properties._element.clear()
    properties.title, properties.comments = title[:_LONGEST_PROPERTY], f"Made by {maker}"
    for key, relation in list(package.rels.items()):
        if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            del package.rels[key]
    return file


def _add_styles(styles: Any) -> None:
    for name, (size, colour, is_bold, layout) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        style.element._remove_rPr()  # It names the theme's fonts, which would win.
        style.font.name, style.font.size, style.font.bold = "Calibri", Pt(size), is_bold
        if colour:
            style.font.color.rgb = RGBColor.from_string(colour)
        if name in _BARS:
            bar = f'<w:left w:val="single" w:sz="18" w:space="6" w:color="{_BARS[name]}"/>'
            style.element.get_or_add_pPr().append(_element("pBdr", content=bar))
        for setting, value in layout.items():
            setattr(style.paragraph_format, setting, value)
    styles.element.append(parse_xml(_TABLE))


def keep_whole(row: Any, is_header: bool) -> None:
    """No page ends within the row, and a header is repeated on each."""
    for tag in ("cantSplit", "tblHeader") if is_header else ("cantSplit",):
        row._tr.get_or_add_trPr().append(_element(tag))


def _element(tag: str, attributes: str = "", content: str = "") -> Any:
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{content}</w:{tag}>")


def packed(file: Any) -> bytes:
    dated, undated = io.BytesIO(), io.BytesIO()
    file.save(dated)
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
