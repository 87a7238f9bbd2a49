"""Runs the calls on a cohort of one size."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import lru_cache
from multiprocessing import get_context
from timeit import repeat
from typing import NamedTuple

from benches.interfaces import calls, cohort, meter
from benches.interfaces.things import Things
from rocval import InputError

CLEAN = "clean arrays"
FILES = ("Parquet", "CSV")
# Beyond this, by default, each call takes every third container and each command one file.
_MOST_ROWS_OF_EVERY_PAIRING = 10**6


class Cell(NamedTuple):
    """One call through one container."""

    source: str
    n: int
    container: str
    seconds: float
    peak: int
    first: float
    kernel: float
    """Its time in the extension on clean arrays. Some calls have none."""
    one_pass: float
    """The time of summing a column, which no kernel is taken to beat."""

    @property
    def multiple(self):
        return self.seconds / max(self.kernel, self.one_pass)


class Survey:
    def __init__(self, n, folder, kernels, options):
        self.n, self.folder, self.kernels, self.options = n, folder, kernels, options
        self.clean, self.refusals = cohort.clean(n), []
        self.things = Things(n, self.clean)
        self.one_pass = min(repeat(self.clean["a"].sum, number=1, repeat=9))
        # Only the last of each is kept, since ten million rows of lists take gigabytes.
        self._frame, self._data = lru_cache(1)(self._untidy), lru_cache(1)(self._held)

    def cells(self, *, of_one_size):
        on_results = self._chosen(calls.ON_RESULTS + calls.OF_ONE_SIZE * of_one_size)
        with chdir(self.folder):
            return [
                *self._on_data(calls.ON_ROWS, calls.ON_COHORT_FILES),
                *self._on_data(calls.ON_READINGS, calls.ON_READING_FILES),
                *(cell for source in on_results for cell in self._measured(source, CLEAN)),
            ]

    def afresh(self, cell):
        """The seconds and the bytes of one more first run, on results that hold no earlier work."""
        self.things = Things(self.n, self.clean)
        with chdir(self.folder):
            return meter.once(cell.source, self._names(cell.source, cell.container))

    def peak_alone(self, cell):
        """The bytes in a new process. Here, allocators hold memory that earlier calls freed."""
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            return process.submit(_peak, self.n, self.folder, cell).result()

    def _chosen(self, sources):
        return [source for source in sources if any(word in source for word in self.options.only)]

    def _on_data(self, sources, commands):
        sources, commands = self._chosen(sources), self._chosen(commands)
        firsts = [cell for source in sources for cell in self._measured(source, CLEAN)]
        yield from firsts
        is_whole = self.options.every or self.n <= _MOST_ROWS_OF_EVERY_PAIRING
        for turn, container in enumerate(self.options.containers):
            work = [(c.source, c.kernel) for c in (firsts if is_whole else firsts[turn % 3 :: 3])]
            if container in FILES:
                work += [(it, None) for it in (commands if is_whole else commands[turn % 2 :: 2])]
            for source, kernel in work:
                yield from self._measured(source, container, kernel)

    def _measured(self, source, container, kernel=None):
        """Its cell, unless the call refuses so many rows or so few."""
        try:
            names = self._names(source, container)
            if kernel is None:
                found = self.kernels.cost(source, names)
            else:
                found = meter.cost(source, names)._replace(kernel=kernel)
        except InputError as error:
            self.refusals.append(f"`{source}` on {self.n:,} rows, {container}: {error}")
        else:
            yield Cell(source, self.n, container, *found, self.one_pass)

    def _names(self, source, container):
        data = self._data(source in calls.ON_READINGS + calls.ON_READING_FILES, container)
        levels, gaps = (None, {}) if container == CLEAN else (cohort.LEVELS, {"nan_policy": "omit"})
        own = {"data": data, "levels": levels, "given": {"data": data, **gaps}}
        return own | self.things.named_in(source)

    def _held(self, of_readings, container):
        if container == CLEAN:
            return cohort.readings(self.n) if of_readings else self.clean
        return cohort.CONTAINERS[container](self._frame(of_readings))

    def _untidy(self, of_readings):
        untidy = cohort.untidy_readings if of_readings else cohort.untidy
        return untidy(self._held(of_readings, CLEAN))


def _peak(n, folder, cell):
    """Of a second run, since the first loads modules."""
    survey = Survey(n, folder, None, None)
    return [survey.afresh(cell) for _ in range(2)][1][1]
