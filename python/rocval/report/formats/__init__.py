"""The formats of a report. Each is a module with a ``render``, loaded when it is asked for."""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING

from rocval import saving
from rocval.errors import InputError, listed
from rocval.inputs.files.paths import shown

if TYPE_CHECKING:
    from rocval.report.base import Report

BY_ENDING = {
    ".html": "html",
    ".docx": "docx",
    ".md": "markdown",
    ".csv": "csv",
    ".json": "json",
    ".txt": "text",
}


def of_path(path: str | os.PathLike[str]) -> str:
    ending = saving.checked_path(path).suffix.lower()
    if ending not in BY_ENDING:
        raise InputError(
            f"cannot save a report as {shown(path)}. "
            f"Give a name that ends in {listed(BY_ENDING, last='or')}."
        )
    return BY_ENDING[ending]


def encoded(report: Report, format_: str) -> bytes:
    content: str | bytes = import_module(f"{__name__}.{format_}").render(report)
    return f"{content}\n".encode() if isinstance(content, str) else content
