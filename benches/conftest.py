"""Times contestants side by side, and prints each row's ratio beside its target."""

import platform
from collections import defaultdict
from time import perf_counter

import pytest

from rocval import _core

SECONDS_EACH = 0.6
# Table, then row, then contestant, to the median seconds for one unit of work.
TIMES = defaultdict(lambda: defaultdict(dict))
TARGETS = {}
FIGURES = []


def pytest_addoption(parser):
    parser.addoption("--large", action="store_true", help="also what takes minutes or gigabytes")
    parser.addoption("--once", action="store_true", help="one cold round, to see that all runs")


def pytest_configure(config):
    config.addinivalue_line("markers", "large: runs only with --large")


def pytest_runtest_setup(item):
    if item.get_closest_marker("large") and not item.config.getoption("large"):
        pytest.skip("runs only with --large")


def schedule(work):
    """Warms the work up, and says in how many rounds of how many calls to time it."""
    started = perf_counter()
    work()
    once = perf_counter() - started
    calls = max(1, int(1e-3 / once))
    fewest = 1 if once > 1.5 else 3
    return min(200, max(fewest, int(SECONDS_EACH / (once * calls)))), calls


@pytest.fixture
def timed(benchmark, pytestconfig):
    """Times ``work``, which does ``units`` of what the row counts, and gives its answer."""

    def time(table, row, contestant, work, units=1, target=None):
        rounds, repeats = (1, 1) if pytestconfig.getoption("once") else schedule(work)
        benchmark.group = f"{table}: {row}"
        answer = benchmark.pedantic(work, rounds=rounds, iterations=repeats)
        TIMES[table][row][contestant] = benchmark.stats.stats.median / units
        TARGETS[table, row] = target
        return answer

    return time


@pytest.fixture
def figure():
    """Reports a measured figure that is not a time."""
    return lambda *cells: FIGURES.append(cells)


def duration(seconds):
    unit, scale = next(
        pair for pair in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)] if seconds >= pair[1]
    )
    return f"{float(f'{seconds / (scale or 1e-9):.3g}'):g} {unit}"


def peer_rows():
    yield "Work", "rocval", "Peer", "Ratio", "Target", "Others"
    for row, times in TIMES["peers"].items():
        target = TARGETS["peers", row]
        others = {name: time for name, time in times.items() if name != "rocval"}
        if "rocval" in times and others:
            peer = min(others, key=others.get)
            ratio = others[peer] / times["rocval"]
            rest = ", ".join(
                f"{name} {duration(time)}" for name, time in others.items() if name != peer
            )
            goal = f"{target}x" + " MISSED" * (ratio < target)
            yield (
                row,
                duration(times["rocval"]),
                f"{peer} {duration(others[peer])}",
                f"{ratio:,.1f}x",
                goal,
                rest,
            )


def shape_rows():
    calls = TIMES["shapes"].get("plain", {})
    yield "Data", *calls, "Limit"
    for row, times in TIMES["shapes"].items():
        limit = TARGETS["shapes", row]
        ratios = [times[call] / calls[call] if call in times else None for call in calls]
        cells = [
            "" if ratio is None else f"{ratio:.2f}" + " MISSED" * (ratio > limit)
            for ratio in ratios
        ]
        yield (
            (row, *map(duration, calls.values()), "")
            if row == "plain"
            else (row, *cells, str(limit))
        )


def other_rows():
    yield "Work", "Measured", "Goal"
    for row, times in TIMES["alone"].items():
        yield row, duration(times["rocval"]), TARGETS["alone", row] or ""
    yield from FIGURES


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write(f"\n{platform.machine()}, {_core.thread_count()} threads, {_core.instruction_set()}")
    for header, *rows in (peer_rows(), shape_rows(), other_rows()):
        if rows:
            write("")
            for cells in (header, ["---"] * len(header), *rows):
                write(f"| {' | '.join(cells)} |")
