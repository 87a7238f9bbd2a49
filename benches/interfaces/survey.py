"""Runs the calls on a cohort of one size."""

from timeit import repeat
from typing import NamedTuple

from benches.interfaces import calls, cohort, meter
from benches.interfaces.things import Things

CLEAN = "clean arrays"
FILES = ("Parquet", "CSV")
# Beyond this, each call reads one file: every fourth the CSV, and the others the Parquet file.
_MOST_ROWS_OF_BOTH_FILES = 10**6


class Cell(NamedTuple):
    """One call through one container."""

    source: str
    n: int
    container: str
    seconds: float
    peak: int
    kernel: float
    """Its time in the extension on clean arrays. Some calls have none."""
    one_pass: float
    """The time of summing a column, which no kernel is taken to beat."""

    @property
    def multiple(self):
        return self.seconds / max(self.kernel, self.one_pass)


class Survey:
    def __init__(self, n, kernels, words, containers):
        self.n, self.kernels, self.words, self.containers = n, kernels, words, containers
        self.clean = cohort.clean(n)
        self.things = Things(n, self.clean)
        self.one_pass = min(repeat(self.clean["a"].sum, number=1, repeat=9))

    def cells(self, *, of_one_size):
        yield from self._on_data(calls.ON_ROWS, calls.ON_COHORT_FILES, self.clean, cohort.untidy)
        readings = cohort.readings(self.n)
        yield from self._on_data(
            calls.ON_READINGS, calls.ON_READING_FILES, readings, cohort.untidy_readings
        )
        for source in self._chosen(calls.ON_RESULTS + calls.OF_ONE_SIZE * of_one_size):
            yield self._cell(source, CLEAN)

    def _chosen(self, sources):
        return [source for source in sources if any(word in source for word in self.words)]

    def _cell(self, source, container, kernel=None, **names):
        names |= self.things.named_in(source)
        if kernel is None:
            found = self.kernels.cost(source, names)
        else:
            found = meter.cost(source, names)._replace(kernel=kernel)
        return Cell(source, self.n, container, *found, self.one_pass)

    def _on_data(self, sources, commands, clean, untidy):
        def names(data, levels, **given):
            return {"data": data, "levels": levels, "given": {"data": data, **given}}

        sources, commands = self._chosen(sources), self._chosen(commands)
        firsts = [self._cell(source, CLEAN, **names(clean, None)) for source in sources]
        yield from firsts
        if not (sources or commands) or not self.containers:
            return
        frame = untidy(clean)
        for container in self.containers:
            own = names(cohort.CONTAINERS[container](frame), cohort.LEVELS, nan_policy="omit")
            is_shared_out = container in FILES and self.n > _MOST_ROWS_OF_BOTH_FILES
            for place, first in enumerate(firsts):
                if not is_shared_out or (container == "CSV") == (place % 4 == 0):
                    yield self._cell(first.source, container, first.kernel, **own)
            for command in commands if container in FILES else ():
                yield self._cell(command, container, **own)
