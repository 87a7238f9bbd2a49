"""Runs the calls on a cohort of one size."""

from functools import cache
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
    def __init__(self, n, kernels, options):
        self.n, self.kernels, self.options = n, kernels, options
        self.clean, self.refusals = cohort.clean(n), []
        self.things = Things(n, self.clean)
        self.one_pass = min(repeat(self.clean["a"].sum, number=1, repeat=9))

    def cells(self, *, of_one_size):
        yield from self._on_data(calls.ON_ROWS, calls.ON_COHORT_FILES, self.clean, cohort.untidy)
        readings = cohort.readings(self.n)
        yield from self._on_data(
            calls.ON_READINGS, calls.ON_READING_FILES, readings, cohort.untidy_readings
        )
        for source in self._chosen(calls.ON_RESULTS + calls.OF_ONE_SIZE * of_one_size):
            yield from self._measured(source, CLEAN)

    def _chosen(self, sources):
        return [source for source in sources if any(word in source for word in self.options.only)]

    def _measured(self, source, container, kernel=None, **names):
        """Its cell, unless the call refuses so many rows or so few."""
        try:
            names |= self.things.named_in(source)
            if kernel is None:
                found = self.kernels.cost(source, names)
            else:
                found = meter.cost(source, names)._replace(kernel=kernel)
        except InputError as error:
            self.refusals.append(f"`{source}` on {self.n:,} rows, {container}: {error}")
        else:
            yield Cell(source, self.n, container, *found, self.one_pass)

    def _on_data(self, sources, commands, clean, untidy):
        def names(data, levels, **given):
            return {"data": data, "levels": levels, "given": {"data": data, **given}}

        sources, commands = self._chosen(sources), self._chosen(commands)
        firsts = [c for it in sources for c in self._measured(it, CLEAN, **names(clean, None))]
        yield from firsts
        frame = cache(lambda: untidy(clean))
        is_whole = self.options.every or self.n <= _MOST_ROWS_OF_EVERY_PAIRING
        for turn, container in enumerate(self.options.containers):
            work = [(c.source, c.kernel) for c in (firsts if is_whole else firsts[turn % 3 :: 3])]
            if container in FILES:
                work += [(it, None) for it in (commands if is_whole else commands[turn % 2 :: 2])]
            if work:
                own = names(cohort.CONTAINERS[container](frame()), cohort.LEVELS, nan_policy="omit")
                for source, kernel in work:
                    yield from self._measured(source, container, kernel, **own)
