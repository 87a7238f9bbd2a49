"""What every result that keeps its counts can tell of the people behind it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rocval.errors import plural
from rocval.results.base import Immutable, read_only

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval.inputs.scale import Direction
    from rocval.multiclass.counted import Counted as ThreeClasses
    from rocval.statistics.counted import Counted

_Counted = TypeVar("_Counted", bound="Counted | ThreeClasses")


class OfPeople(Immutable, Generic[_Counted]):
    _counted: _Counted

    @property
    def n(self) -> int:
        """The number of observations, whatever they weigh."""
        return int(sum(self._counted.counts.people))

    @property
    def n_clusters(self) -> int | None:
        return self._counted.counts.n_clusters()

    @property
    def n_dropped(self) -> int:
        """Rows left out for missing values."""
        return self._counted.n_dropped

    @property
    def notes(self) -> tuple[str, ...]:
        return self._counted.notes()


class OfScores(OfPeople[_Counted]):
    def __init__(self, _counted: _Counted, /) -> None:
        vars(self)["_counted"] = _counted

    @property
    def scores(self) -> NDArray[Any]:
        """The distinct scores, least risky first."""
        return read_only(self._counted.scores())

    @property
    def direction(self) -> Direction:
        return self._counted.scale.direction

    def _described(self, people: str) -> str:
        counts, n_clusters = self._counted.counts, self.n_clusters
        clusters = "" if n_clusters is None else f" in {plural(n_clusters, 'cluster')}"
        weighted = ", weighted" if counts.is_weighted else ""
        scores = f"{plural(len(counts), 'distinct score')}, {self.direction} is riskier"
        return f"{type(self).__name__} of {people}{clusters}{weighted}; {scores}"
