"""Sphinx's settings. `make docs` builds the manual, and pytest runs its examples."""

import re

from sphinx.ext.napoleon import Config, NumpyDocstring

import rocval
from rocval.results.base import Immutable
from rocval.results.estimate import _Record

project = "rocval"
release = rocval.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]

html_theme = "furo"
html_title = f"rocval {release}"
html_show_copyright = False

myst_heading_anchors = 3
# Quotes and dashes are often part of a command.
smartquotes = False

default_role = "literal"
autodoc_default_options = {"members": True, "undoc-members": True, "inherited-members": "dict"}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

RESULTS = (_Record, Immutable, rocval.Report)
MADE_BY_USERS = (rocval.ConfusionTable, rocval.ModelCurve, rocval.Table)


def docstring(app, what, name, found, options, lines):
    # As an extension, napoleon would take all before a colon for an attribute's type.
    if what in ("function", "method", "class"):
        lines[:] = NumpyDocstring(lines, Config(napoleon_use_param=False)).lines()
    # Each docstring numbers its references from 1, and as footnotes on one page they clash.
    for place, line in enumerate(lines):
        lines[place] = re.sub(r"\[(\d+)\]_", r"[\1]", re.sub(r"^\.\. \[(\d+)\]", r"\1.", line))


def signature(app, what, name, found, options, parameters, returns):
    """A function shows what it returns, and a result hides its constructor."""
    if what == "class" and issubclass(found, RESULTS) and found not in MADE_BY_USERS:
        return "", None
    if what in ("function", "method"):
        returned = getattr(found, "__annotations__", {}).get("return", "Any")
        return parameters, None if returned == "Any" else getattr(returned, "__name__", returned)
    return None


def setup(app):
    app.connect("autodoc-process-docstring", docstring)
    app.connect("autodoc-process-signature", signature)
