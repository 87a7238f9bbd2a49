"""Runs the study, or part of it, and rewrites the table in docs/coverage.md."""

import argparse
import re
from collections import defaultdict
from importlib import import_module

from study import SUBJECTS
from study.harness import table
from study.harness.grid import goal


def run(subject, pattern, every_cell):
    grids, findings = import_module(f"study.{subject}").GRIDS, defaultdict(list)
    for grid in grids:
        rows = [row for row in grid.rows if re.search(pattern, row.name)]
        for found in grid._replace(rows=rows).findings() if rows else ():
            findings[found.row.name].append(found)
            if every_cell or found.held < goal(found.row.is_test):
                print(f"Held {found.held:.4f}: {found.row.name} {found.row.part}; {found.cell}")
    results = {result["name"]: result for result in table.read(subject)}
    results |= {name: table.summary(found) for name, found in findings.items()}
    names = dict.fromkeys(row.name for grid in grids for row in grid.rows)
    table.save(subject, [results[name] for name in names if name in results])
    print(*(table.line(results[name]) for name in findings), sep="\n", flush=True)


parser = argparse.ArgumentParser("python -m study", description=__doc__)
parser.add_argument("subjects", nargs="*", help=f"any of {', '.join(SUBJECTS)}; by default all")
parser.add_argument("--rows", default="", help="only the rows whose names match this pattern")
parser.add_argument("--cells", action="store_true", help="print every cell, not only the misses")
arguments = parser.parse_args()
if unknown := set(arguments.subjects) - set(SUBJECTS):
    parser.error(f"there is no subject {min(unknown)}. Choose from {', '.join(SUBJECTS)}.")
for name in arguments.subjects or SUBJECTS:
    run(name, arguments.rows, arguments.cells)
    table.PAGE.write_text(table.page(SUBJECTS), "utf-8")
