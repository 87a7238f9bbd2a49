"""Prints what the public calls cost beside their kernels, and how that grows. See ``--help``."""

import argparse
from inspect import isclass, unwrap
from itertools import chain, pairwise
from tempfile import TemporaryDirectory, mkdtemp

import matplotlib.pyplot as plt

from benches.interfaces import cohort, growth, meter, tables
from benches.interfaces.survey import Survey
from rocval.cli import main as command
from tests.failure.public import callables

# The calls whose cost does not depend on the rows are timed only beside fewer than these.
_SMALL = 10**4
_SORT = "np.sort(a)"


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


def show_growth(surveys, cells, options):
    """From one size to the next."""
    small, large = (survey.n for survey in surveys)
    limit, found = growth.n_log_n(small, large), []
    for each in growth.of_first_runs(cells[small], cells[large]):
        is_doubtful = max(each.time, each.memory) > options.doubt * limit
        found.append(growth.retimed(each.cell, surveys, options.runs) if is_doubtful else each)
        if is_doubtful and options.all:
            source, _, container, *_ = each.cell
            print(
                f"{found[-1].time:.1f}, {found[-1].memory:.1f}: {source}, {container}", flush=True
            )
    sorting = growth.retimed(cells[large][0]._replace(source=_SORT), surveys, options.runs)
    n_retimed = sum(each.is_retimed for each in found)
    print(f"\nFrom {small:,} rows to {large:,}, with {n_retimed} calls timed afresh:")
    tables.show(*tables.growth(found, limit, sorting.time))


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
    parser.add_argument(
        "--doubt", type=float, default=1, help="time afresh what grows over this share of n log n"
    )
    parser.add_argument("--runs", type=int, default=5, help="how often to time it afresh")
    parser.add_argument("--all", action="store_true", help="also every call's figures")
    options = parser.parse_args()
    plt.switch_backend("agg")
    kernels, cells, surveys = meter.Kernels(), {}, []
    with TemporaryDirectory() as folder:
        for n in sorted(map(int, options.rows)):
            surveys.append(Survey(n, mkdtemp(dir=folder), kernels, options))
            cells[n] = surveys[-1].cells(of_one_size=n < _SMALL)
            for refusal in surveys[-1].refusals:
                print(f"Refused: {refusal}", flush=True)
            if options.all:
                tables.every_call(cells[n])
        every_cell = list(chain.from_iterable(cells.values()))
        tables.show(*tables.multiples(every_cell))
        tables.show(*tables.beyond_the_limit(every_cell))
        for small, large in pairwise(surveys):
            if large.n == 10 * small.n:
                show_growth((small, large), cells, options)
    if options.only == [""] and min(options.rows) < _SMALL and options.containers == names:
        print(f"\nPublic calls not timed: {', '.join(never_entered(kernels.entered)) or 'none'}.")


if __name__ == "__main__":
    main()
