"""One score and three classes in order: count once, then ask the surface."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from rocval.errors import listed, quoted
from rocval.inputs import gate, options
from rocval.multiclass import counted, cutoffs
from rocval.multiclass.counted import Method, Model
from rocval.results import Estimate, Table
from rocval.results.base import number, read_only, with_notes
from rocval.statistics.facts import OfScores

if TYPE_CHECKING:
    from numpy.typing import NDArray


LARGEST_GRID = 1001


def roc(
    y_true: Any, y_score: Any, classes: Any = None, **data_options: Unpack[gate.DataOptions]
) -> Surface:
    """Counts three classes at each distinct score.

    ``classes`` lists them from the least to the most risky. Only an ordered categorical of text
    can do without it.

    Examples
    --------
    >>> stage = ["well", "well", "early", "early", "late", "late"]
    >>> roc(stage, [1, 3, 2, 4, 5, 6], ["well", "early", "late"]).vus().value
    0.75
    """
    sample = gate.gather(y_true, {"y_score": y_score}, data_options)
    return Surface(counted.count(sample, classes)[0])


class Surface(OfScores[counted.Counted]):
    """The ROC surface of three classes. Get one from :func:`roc`."""

    def vus(
        self, model: Model = "empirical", *, method: Method = "auto", confidence_level: float = 0.95
    ) -> Estimate:
        """The volume under the surface: the chance that one from each class come in order.

        A useless score gives 1/6. Ties count as if they were broken at random.

        Parameters
        ----------
        model
            ``"empirical"`` uses the ranks alone [1]_. ``"trinormal"`` takes each class's scores
            to be normal [2]_, with n - 1 below its variance, and ``"trinormal-mle"`` with n.
        method
            ``"auto"`` is on the logit scale, and is widened in small or lopsided samples so that
            it keeps its level. ``"wald"`` is the plain interval that R's packages print.

        References
        ----------
        .. [1] Nakas and Yiannoutsos (2004), Statistics in Medicine 23, 3437-3449.
        .. [2] Xiong and others (2006), Statistics in Medicine 25, 1251-1273.
        """
        own, level = self._counted, options.share("confidence_level", confidence_level)
        fields = own.counts.volume(own.checked(model), options.text("method", method), level)
        return Estimate._from_core(fields, level, (*own.direction_notes(fields[0]), *own.notes()))

    def points(self, grid: int = 51, *, model: Model = "empirical") -> Table:
        """The surface, at ``grid`` times ``grid`` pairs of shares from 0 to 1.

        ``middle`` is the largest share of the middle class that two cut-offs can rate right,
        while they rate right the share ``first`` of the first class and ``last`` of the last.
        ``last`` runs fastest, so each column reshapes to a square.
        """
        own, side = self._counted, options.whole_number("grid", grid, 2, LARGEST_GRID)
        shares = np.arange(side) / (side - 1)
        middle = own.counts.heights(own.checked(model), shares)
        columns = {"first": shares.repeat(side), "middle": middle, "last": np.tile(shares, side)}
        return Table(columns, own.notes())

    def at(self, lower: Any, upper: Any, *, confidence_level: float = 0.95) -> Table:
        """How each class is rated by two cut-offs that were fixed in advance.

        A score that reaches ``upper`` is rated in the last class, and one that reaches only
        ``lower`` in the middle one. To reach is ``>=``, or ``<=`` for direction "lower". Nobody
        reaches None. A row gives a true ``class``, how many of it are ``rated_first``,
        ``rated_middle`` and ``rated_last``, and the share that is ``correct`` with its limits.
        """
        return cutoffs.table_at(self._counted, lower, upper, confidence_level)

    def best_cutoffs(self, model: Model = "empirical") -> cutoffs.BestCutoffs:
        """The pair of cut-offs with the largest generalised Youden index [1]_.

        The empirical search is exact, and gives every pair that ties.

        References
        ----------
        .. [1] Nakas, Alonzo and Yiannoutsos (2010), Statistics in Medicine 29, 2946-2955.

        Examples
        --------
        >>> roc([0, 0, 1, 1, 2, 2], [1, 2, 3, 4, 5, 6], [0, 1, 2]).best_cutoffs().thresholds
        ((3, 5),)
        """
        return cutoffs.best(self._counted, model)

    @property
    def classes(self) -> tuple[Any, ...]:
        """From the least to the most risky."""
        return self._counted.classes

    @property
    def counts(self) -> NDArray[Any]:
        """A row for each score and a column for each class: people, or their sampling weights."""
        return read_only(cutoffs.counts_of(self._counted))

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of observations in each class, whatever they weigh."""
        return tuple(map(int, self._counted.counts.people))

    def to_dict(self) -> dict[str, Any]:
        sizes = ("sizes", "n", "n_clusters", "n_dropped")
        return self._record("scores", "counts", "classes", "direction", *sizes, "notes")

    def _identity(self) -> object:
        return self._counted.counts, self._counted.scale.labels, self.classes

    def __repr__(self) -> str:
        each = zip(self.sizes, self.classes, strict=True)
        people = listed(f"{size:,} in {quoted(label)}" for size, label in each)
        volume = self.vus().value
        text = f"{self._described(people)}; VUS {number(volume)}"
        return with_notes(text, (*self._counted.direction_notes(volume), *self.notes))
