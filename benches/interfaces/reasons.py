"""Why a call may cost over ten times its kernel. Any other that does is shown as unexplained."""

from benches.interfaces.survey import CLEAN, FILES

LIMIT = 10
UNEXPLAINED = "UNEXPLAINED"

_BRIEF = "Under a millisecond, a call is mostly checking its arguments and building its result"
_FILE = "A private DuckDB starts, which takes tens of milliseconds, and decodes the columns"
# Each with text that a call holds.
_OF_CALLS = {
    "Matplotlib builds the figure": ["rv.plot.", "to_html", ".docx"],
    "A report's words and tables are set in Python, whatever the number of rows": [
        "report.to_",
        "rocval('demo')",
    ],
    "There is no kernel: a study's ids are coded and checked in a few passes of NumPy": [
        "Study.from_",
        "ratings.select",
        "ratings.to_table",
    ],
    "There is no kernel: the formula is a few passes of NumPy": ["rv.convert."],
    "The file is written to disk under another name, and then moved into place": ["curve.save"],
    _FILE: ["--pilot"],
}
_TEXT = "Each row of text is hashed, and each distinct label is checked in Python"
_OF_CONTAINERS = {
    "lists": "Each item of a list is a Python object to visit",
    **dict.fromkeys(["NumPy", "pandas", "Polars"], _TEXT),
    **dict.fromkeys(FILES, _FILE),
}


def reason(cell, clean):
    """None within the limit. A container explains nothing that ``clean`` arrays suffer too."""
    if cell.multiple <= LIMIT:
        return None
    if cell.seconds < 1e-3:
        return _BRIEF
    for why, texts in _OF_CALLS.items():
        if any(text in cell.source for text in texts):
            return why
    if cell.container == CLEAN or (clean is not None and reason(clean, None) == UNEXPLAINED):
        return UNEXPLAINED
    return _OF_CONTAINERS.get(cell.container, UNEXPLAINED)
