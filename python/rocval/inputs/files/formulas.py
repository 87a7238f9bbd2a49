"""Formulas that a script wrote and no spreadsheet has calculated. fastexcel sees empty cells."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

# A result of "" is saved as empty too, but in a cell of type str.
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def uncalculated(path: Path, sheet: str) -> list[tuple[str, int]]:
    """Each one's column and row. Only .xlsx and .xlsm are looked into."""
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as book:
        sheets, parts = (
            ElementTree.fromstring(book.read(f"xl/{name}")).iter()
            for name in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        id_ = {e.get("name"): e.get(_RELATIONSHIP) for e in sheets if e.get("sheetId")}[sheet]
        target = {part.get("Id"): part.get("Target", "") for part in parts}[id_]
        cells = book.read(target[1:] if target.startswith("/") else f"xl/{target}")
        return [(letters.decode(), int(row)) for letters, row in _UNCALCULATED.findall(cells)]
    return []
