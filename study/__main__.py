"""Runs the study, or part of it, and rewrites the table in docs/coverage.md."""

import argparse
import os
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain

from study import SUBJECTS
from study.harness import table
from study.harness.grid import goal
from study.harness.tasks import grids_of, measure


def run(subject, pattern, every_cell, pool):
    grids, findings = grids_of(subject), defaultdict(list)
    places = [(i, j) for i, grid in enumerate(grids) for j in range(len(grid.cells))]
    for found in chain.from_iterable(pool.map(partial(measure, subject, pattern), places)):
        findings[found.row.name].append(found)
        if every_cell or found.held < goal(found.row.is_test):
            print(f"Held {found.held:.4f}: {found.row.name} {found.row.part}; {found.cell}")
    results = {result["name"]: result for result in table.read(subject)}
    results |= {name: table.summary(found) for name, found in findings.items()}
    names = dict.fromkeys(row.name for grid in grids for row in grid.rows)
    table.save(subject, [results[name] for name in names if name in results])
    print(*(table.line(results[name]) for name in findings), sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser("python -m study", description=__doc__)
    parser.add_argument("subjects", nargs="*", help=f"any of {', '.join(SUBJECTS)}; by default all")
    parser.add_argument("--rows", default="", help="only the rows whose names match this pattern")
    parser.add_argument("--cells", action="store_true", help="print every cell, not only misses")
    arguments = parser.parse_args()
    if unknown := set(arguments.subjects) - set(SUBJECTS):
        parser.error(f"there is no subject {min(unknown)}. Choose from {', '.join(SUBJECTS)}.")
    # Each core has a cell of its own.
    os.environ["ROCVAL_NUM_THREADS"] = "1"
    with ProcessPoolExecutor() as pool:
        for subject in arguments.subjects or SUBJECTS:
            run(subject, arguments.rows, arguments.cells, pool)
            table.PAGE.write_text(table.page(SUBJECTS), "utf-8")


if __name__ == "__main__":
    main()
