"""The study as tasks for several processes, one cell each."""

import re
from dataclasses import replace
from importlib import import_module


def grids_of(subject):
    return import_module(f"study.{subject}").GRIDS


def measure(subject, pattern, place):
    """One cell. Rows and cells hold lambdas, so only their places pass between processes."""
    grid = grids_of(subject)[place[0]]
    rows = [row for row in grid.rows if re.search(pattern, row.name)]
    findings = grid._replace(rows=rows, cells=[grid.cells[place[1]]]).findings() if rows else ()
    return [found._replace(row=replace(found.row, ask=None)) for found in findings]
