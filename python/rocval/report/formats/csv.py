"""The indicators for a spreadsheet, which must read numbers as numbers and nothing as a formula."""

from __future__ import annotations

import csv
import io
import json
import re
from typing import TYPE_CHECKING

from rocval.report.figures import printable

if TYPE_CHECKING:
    from rocval.report.base import Report

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
# In much of Europe, a spreadsheet begins a new cell at each semicolon.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def render(report: Report) -> str:
    columns = report.indicators.to_dict()
    # On every row, so that the file stays one table and those of several runs can be stacked.
    run = {"version": report.version, "options": json.dumps(report._settings(), ensure_ascii=False)}
    rows = ([*row, *run.values()] for row in zip(*columns.values(), strict=True))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        map(_cell, row) for row in [[*columns, *run], *rows]
    )
    return text.getvalue().removesuffix("\n")


def _cell(value: object) -> object:
    if value is None or value != value:
        return ""
    if isinstance(value, int | float) or _NUMBER.fullmatch(str(value)):
        return value
    return _FORMULA.sub(r"\1'", printable(str(value)))
