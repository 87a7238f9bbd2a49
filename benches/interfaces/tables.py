"""The survey's findings, as Markdown."""

import re
from collections import defaultdict
from operator import attrgetter
from statistics import median

from benches.conftest import duration
from benches.interfaces.reasons import LIMIT, UNEXPLAINED, reason
from benches.interfaces.survey import CLEAN

_MOST_NAMED = 12


def show(header, *rows):
    lines = (header, ["---"] * len(header), *rows)
    print("", *(f"| {' | '.join(cells)} |" for cells in lines), sep="\n", flush=True)


def _name(cell):
    """Enough of the source to know the call by."""
    if command := re.match(r"rocval\(f?'([a-z ]+?)(?: [-{]|')", cell.source):
        return f"`rocval {command[1]}`"
    bare = re.sub(r"\((?:[^()]|\([^()]*\))*\)", "", re.sub(r"^copy\((\w+)\)", r"\1", cell.source))
    return f"`{bare.removeprefix('rv.')}`"


def _by(key, cells):
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return groups


def _reasons(cells):
    clean = {(cell.source, cell.n): cell for cell in cells if cell.container == CLEAN}
    return {cell: reason(cell, clean.get((cell.source, cell.n))) for cell in cells}


def _worst_first(cells):
    return sorted(cells, key=lambda cell: -cell.multiple)


def every_call(cells):
    """For one size."""
    containers, rows = list(_by(lambda cell: cell.container, cells)), []
    for source, own in _by(lambda cell: cell.source, _worst_first(cells)).items():
        times = {c.container: f"{duration(c.seconds)}, {c.multiple:,.1f}x" for c in own}
        name = f"`{source.replace(', **given', '')}`"
        kernel = duration(own[0].kernel) if own[0].kernel else "none"
        rows.append([name, kernel, *(times.get(it, "") for it in containers)])
    show([f"{cells[0].n:,} rows", "Kernel", *containers], *rows)


def multiples(cells):
    medians = "Median time", "Median multiple"
    yield "Rows", "Data", "Calls", *medians, f"Over {LIMIT}", "Worst with a kernel"
    for (n, container), own in _by(lambda cell: (cell.n, cell.container), cells).items():
        worst = max(own, key=lambda cell: (cell.kernel > 0, cell.multiple))
        yield (
            f"{n:,}",
            container,
            str(len(own)),
            duration(median(cell.seconds for cell in own)),
            f"{median(cell.multiple for cell in own):,.1f}",
            str(sum(cell.multiple > LIMIT for cell in own)),
            f"{worst.multiple:,.0f}: {_name(worst)}, {duration(worst.seconds)}",
        )


def beyond_the_limit(cells):
    yield "Reason", "Rows", "Calls, worst first"
    reasons = _reasons(cells)
    for why, all_sizes in _by(reasons.get, filter(reasons.get, cells)).items():
        for n, own in _by(lambda cell: cell.n, all_sizes).items():
            calls = _by(_name, _worst_first(own))
            named = [f"{name} {duration(alike[0].seconds)}" for name, alike in calls.items()]
            if len(named) > _MOST_NAMED and why != UNEXPLAINED:
                named[3:] = [f"and {len(named) - 3} more"]
            yield why if n == all_sizes[0].n else "", f"{n:,}", ", ".join(named)


def growth(found, limit, sorting):
    """``sorting`` is the growth of ``np.sort``'s time."""
    yield "Growth", "n log n", "`np.sort`", "Median", "Worst", "Faster than n log n", "Which"
    for field in "time", "memory":
        ranked = sorted(found, key=attrgetter(field), reverse=True)
        factors = [getattr(each, field) for each in ranked]
        named = [
            f"{factor:.1f}: {_name(each.cell)}, {each.cell.container}"
            for factor, each in zip(factors, ranked, strict=True)
        ]
        n_over = sum(factor > limit for factor in factors)
        yield (
            field,
            f"{limit:.1f}",
            f"{sorting:.1f}" if field == "time" else "",
            f"{median(factors):.1f}",
            named[0],
            f"{n_over} of {len(factors)}",
            "; ".join(named[:n_over]) or "none",
        )
