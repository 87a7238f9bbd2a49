"""Prints what the public calls cost beside their kernels, and how that grows. See ``--help``."""

import argparse
from contextlib import chdir
from inspect import isclass, unwrap
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt

from benches.interfaces import cohort, meter, tables
from benches.interfaces.survey import Survey
from rocval.cli import main as command
from tests.failure.public import callables

# The calls whose cost does not depend on the rows are timed only beside fewer than these.
_SMALL = 10**4


def subcommands(group, name):
    for word, each in group.commands.items():
        if hasattr(each, "commands"):
            yield from subcommands(each, f"{name} {word}")
        else:
            yield f"{name} {word}", each.callback


def never_entered(entered):
    for name, thing in (callables() | dict(subcommands(command, "rocval"))).items():
        functions = [thing.__init__, thing.__new__] if isclass(thing) else [thing]
        if not any(getattr(unwrap(each), "__code__", None) in entered for each in functions):
            yield name


def middle(cells):
    """One call's run whose first time is the median."""
    return sorted(cells, key=lambda cell: cell.first)[len(cells) // 2]


def main():
    parser = argparse.ArgumentParser(
        description="Times are CPU times. A call's kernel is the time that it spends in Rust on "
        "clean arrays, or one pass over a column if that is longer. Growth is shown for sizes that "
        "are ten times apart. Linux only."
    )
    names = list(cohort.CONTAINERS)
    parser.add_argument("--rows", type=float, nargs="+", default=[200, 1e6, 1e7])
    parser.add_argument("--only", nargs="+", default=[""], help="text that a call must hold")
    parser.add_argument("--containers", nargs="*", choices=names, default=names)
    parser.add_argument(
        "--every", action="store_true", help="past 1e6 rows too, each call through each container"
    )
    parser.add_argument("--runs", type=int, default=1, help="take the median of so many surveys")
    parser.add_argument("--all", action="store_true", help="also every call's figures")
    options = parser.parse_args()
    plt.switch_backend("agg")
    kernels, cells, sorting = meter.Kernels(), [], {}
    for n in sorted(map(int, options.rows)):
        runs = []
        for _ in range(options.runs):
            with TemporaryDirectory() as folder, chdir(folder):
                survey = Survey(n, kernels, options)
                runs.append(list(survey.cells(of_one_size=n < _SMALL)))
        own = [middle(cells) for cells in zip(*runs, strict=True)]
        sorting[n] = meter.cost("a.copy().sort()", {"n": n, **survey.clean}).first
        cells += own
        for refusal in survey.refusals:
            print(f"Refused: {refusal}", flush=True)
        if options.all:
            tables.every_call(own)
    tables.show(*tables.multiples(cells))
    tables.show(*tables.beyond_the_limit(cells))
    tables.show(*tables.growth(cells, sorting))
    if options.only == [""] and min(options.rows) < _SMALL and options.containers == names:
        print(f"\nPublic calls not timed: {', '.join(never_entered(kernels.entered)) or 'none'}.")


if __name__ == "__main__":
    main()
