"""Sphinx's settings. `make docs` builds the manual, and pytest runs its examples."""

import re

import rocval

project = "rocval"
release = rocval.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

html_theme = "furo"
html_title = f"rocval {release}"
html_show_copyright = False

myst_heading_anchors = 3
# Quotes and dashes are often part of a command.
smartquotes = False

default_role = "literal"
autodoc_default_options = {"members": True, "undoc-members": True, "show-inheritance": True}
autodoc_member_order = "groupwise"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"
napoleon_google_docstring = False
napoleon_use_param = False


def plain_references(app, what, name, found, options, lines):
    """Each docstring numbers its references from 1, and as footnotes on one page they clash."""
    for place, line in enumerate(lines):
        lines[place] = re.sub(r"\[(\d+)\]_", r"[\1]", re.sub(r"^\.\. \[(\d+)\]", r"\1.", line))


def public_bases(app, name, found, options, bases):
    bases[:] = [base for base in bases if hasattr(base, "__name__") and is_public(base)] or [object]


def is_public(base):
    return base.__name__ != "Immutable" and not base.__name__.startswith("_")


def setup(app):
    app.connect("autodoc-process-docstring", plain_references)
    app.connect("autodoc-process-bases", public_bases)
