"""A figure as SVG or PNG: the same bytes each time, whatever the user's matplotlib settings."""

import io
import re
import warnings
from threading import Lock
from typing import Any
from xml.etree import ElementTree

from matplotlib import style
from matplotlib.figure import Figure

from rocval.report import document

_DOTS_PER_INCH = 200
_LOOK = {"font.size": 9.5, "svg.fonttype": "none"}
_LINK = "{http://www.w3.org/1999/xlink}href"
# Matplotlib's settings belong to the whole process.
_drawing = Lock()


def png(figure: document.Figure) -> bytes:
    return _drawn(figure, {}, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": None})


def svg(figure: document.Figure, number: int) -> str:
    """An element to put in a page, whose ids and styles touch nothing else there."""
    # Its ids are hashes of this salt and of what they name.
    root = ElementTree.fromstring(_drawn(figure, {"svg.hashsalt": str(number)}, format="svg"))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not re.search("(metadata|style)$", child.tag)]
        if element.tag == "g":
            element.attrib.pop("id", None)
        if _LINK in element.attrib:
            element.set("href", element.attrib.pop(_LINK))
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": figure.alt}
    return ElementTree.tostring(root, encoding="unicode")


def _drawn(figure: document.Figure, settings: dict[str, Any], **how: Any) -> bytes:
    image = io.BytesIO()
    with _drawing, style.context(["default", _LOOK | settings]), warnings.catch_warnings():
        # A browser finds the letters that matplotlib's font lacks, and captions repeat names.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        canvas = Figure(figsize=figure.size, layout="constrained")
        figure.draw(canvas.add_subplot())
        canvas.savefig(image, **how)
    return image.getvalue()
