"""Where simulated scores come from, and how many people a study has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from rocval import _core
from rocval.errors import InputError, quoted
from rocval.inputs import options
from rocval.inputs.containers import is_several
from rocval.inputs.options import real

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_PEOPLE = 100_000_000
MOST_LEVELS = 10_000


class Scores(ABC):
    """One score's distribution among controls and among cases."""

    auc: float

    @abstractmethod
    def _population(self) -> _core.Population: ...

    def __post_init__(self) -> None:
        self._population()

    def cut(self, levels: int | Sequence[float]) -> Ordinal:
        """The same score in categories 1, 2, 3 ..., which has a lower AUC.

        Give the thresholds, or a number of levels that would be equally common if cases and
        controls were.
        """
        population = self._population()
        if is_several(levels):
            thresholds = _numbers("levels", levels)
        else:
            count = options.whole_number("levels", levels, 2, MOST_LEVELS)
            thresholds = tuple(population.pooled_quantile(i / count) for i in range(1, count))
        if any(low > high for low, high in pairwise(thresholds)):
            raise InputError("The thresholds are out of order. Give the lowest first.")
        tails = zip(*map(population.at_least, (-inf, *thresholds, inf)), strict=True)
        controls, cases = ([max(a - b, 0.0) for a, b in pairwise(tail)] for tail in tails)
        return Ordinal(cases, controls)


@dataclass(frozen=True)
class Binormal(Scores):
    """Controls are standard normal. Cases are normal with this ``sd``, shifted to give this AUC."""

    auc: float
    sd: float = 1.0

    def _population(self) -> _core.Population:
        return _core.Population.binormal(real("auc", self.auc), real("sd", self.sd))


@dataclass(frozen=True)
class Bigamma(Scores):
    """Skewed scores: gamma of one ``shape``. Controls have scale 1; the cases' gives this AUC."""

    auc: float
    shape: float = 1.0

    def _population(self) -> _core.Population:
        return _core.Population.bigamma(real("auc", self.auc), real("shape", self.shape))


@dataclass(frozen=True, repr=False)
class Ordinal(Scores):
    """Scores 1, 2, 3 ... with these chances, or in proportion to these counts."""

    cases: Sequence[float]
    controls: Sequence[float]

    def __post_init__(self) -> None:
        vars(self).update({name: _numbers(name, value) for name, value in vars(self).items()})
        vars(self)["auc"] = self._population().auc

    def _population(self) -> _core.Population:
        return _core.Population.ordinal(self.controls, self.cases)

    def __repr__(self) -> str:
        return f"Ordinal({len(self.cases)} levels, auc={self.auc:.4g})"


@dataclass(frozen=True)
class _Two:
    first: Scores
    second: Scores

    def __post_init__(self) -> None:
        if not isinstance(self.first, Scores) or not isinstance(self.second, Scores):
            raise InputError("Both scores are a Binormal, a Bigamma or an Ordinal.")


@dataclass(frozen=True)
class Paired(_Two):
    """Two scores on the same people. Statistics are the first's minus the second's.

    ``correlation`` is that of the normal variables behind them, within each class.
    """

    correlation: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if not -1 <= real("correlation", self.correlation) <= 1:
            raise InputError(f"correlation is {self.correlation}. Give a number from -1 to 1.")


@dataclass(frozen=True)
class Independent(_Two):
    """Two samples of different people, each of the study's size."""


@dataclass(frozen=True, repr=False)
class Custom:
    """Your own generator, with the value that its statistic has in the population.

    ``generate`` gets a NumPy Generator and returns ``(y_true, y_score)``, or
    ``(y_true, score_a, score_b)`` for a paired difference. A dict may follow with keywords such
    as ``cluster`` or ``sample_weight``.
    """

    generate: Callable[[np.random.Generator], tuple[Any, ...]]
    truth: float
    name: str = ""

    def __post_init__(self) -> None:
        real("truth", self.truth)
        options.text("name", self.name)
        if not callable(self.generate):
            raise InputError("generate is a function of a NumPy Generator that returns one study.")

    def __repr__(self) -> str:
        return self.name or str(getattr(self.generate, "__name__", "custom"))


@dataclass(frozen=True)
class Cohort:
    """A study of ``n`` people, each of whom is a case with chance ``base_rate``."""

    n: int
    base_rate: float

    def __post_init__(self) -> None:
        options.whole_number("n", self.n, 2, MOST_PEOPLE)
        options.share("base_rate", self.base_rate)


Generator: TypeAlias = Scores | Paired | Independent
Size: TypeAlias = tuple[int, int] | Cohort


def scenario(generator: Generator, size: Size | None) -> _core.Scenario:
    if isinstance(size, Cohort):
        sizes, base_rate = (int(size.n), 0), size.base_rate
    elif is_pair(size):
        cases, controls = (options.whole_number("size", n, 1, MOST_PEOPLE) for n in size)
        sizes, base_rate = (controls, cases), None
    else:
        raise InputError(
            f"A size is (cases, controls) or Cohort(n, base_rate), not {quoted(size)}."
        )
    if isinstance(generator, Scores):
        return _core.Scenario(generator._population(), None, None, sizes, base_rate)
    if not isinstance(generator, Paired | Independent):
        raise InputError(f"{quoted(generator)} is not a generator, such as Binormal(auc=0.8).")
    first, second = generator.first._population(), generator.second._population()
    return _core.Scenario(first, second, getattr(generator, "correlation", None), sizes, base_rate)


def is_pair(size: object) -> TypeGuard[Collection[Any]]:
    return is_several(size) and isinstance(size, Collection) and len(size) == 2


def study(
    generator: Generator, cell: _core.Scenario, seed: int, number: int
) -> tuple[NDArray[Any], ...]:
    arrays = [array for pair in cell.generate(seed, number) for array in pair]
    if isinstance(generator, Paired):
        del arrays[2]
    return tuple(arrays)


def sample(generator: Generator, size: Size, rng: options.Rng = None) -> tuple[NDArray[Any], ...]:
    """One study, controls first: ``(y_true, y_score)``.

    :class:`Paired` gives ``(y_true, score_a, score_b)``, and :class:`Independent` gives
    ``(y_a, score_a, y_b, score_b)``.

    Examples
    --------
    >>> y_true, y_score = sample(Binormal(auc=0.8).cut(5), (2, 3), rng=1)
    >>> y_true.tolist(), set(y_score) <= {1, 2, 3, 4, 5}
    ([0, 0, 0, 1, 1], True)
    """
    return study(generator, scenario(generator, size), options.seed(rng), 0)


def _numbers(name: str, values: Any) -> tuple[float, ...]:
    numbers = tuple(real(name, value) for value in values) if is_several(values) else ()
    if not 0 < len(numbers) <= MOST_LEVELS:
        raise InputError(f"{name} is a list of 1 to {MOST_LEVELS:,} numbers.")
    return numbers
