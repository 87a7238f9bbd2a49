"""What the analysis of a reader study gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rocval.errors import plural
from rocval.results import Table, TestResult
from rocval.results.base import read_only, with_notes
from rocval.results.estimate import _Record

if TYPE_CHECKING:
    from rocval._core import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Design(_Record):
    """Who read what. An algorithm is not counted."""

    name: str
    """Such as "fully crossed", "split-plot" or "cases nested in readers"."""
    n_readers: int
    n_normal: int
    n_diseased: int
    n_blocks: int
    """Sets of readers that have no case in common with the others."""
    n_missing: int
    """Readings that readers lack among the cases of their block."""
    n_modalities: int

    def __repr__(self) -> str:
        parts = [
            plural(self.n_modalities, "modality", "modalities"),
            plural(self.n_readers, "reader")
            + (f" in {self.n_blocks:,} blocks" if "split-plot" in self.name else ""),
            f"{plural(self.n_normal + self.n_diseased, 'case')} ({self.n_diseased:,} diseased, "
            f"{self.n_normal:,} normal)",
        ]
        missing = [plural(self.n_missing, "missing reading")] if self.n_missing else []
        return f"{self.name}: {', '.join(parts + missing)}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Analysis(_Record):
    """A reader study's test, with the tables behind it.

    A table of means has ``value``, ``se``, ``df``, ``low`` and ``high``. A table of differences
    has ``difference`` in place of ``value``, and then t as ``statistic``, ``pvalue`` and
    ``adjusted_pvalue``. Limits are not adjusted.
    """

    metric: str
    method: str
    design: Design
    question: str
    """What ``test`` compares: "modalities" or, if there is one modality, the readers with an
    "algorithm", their "groups", or their mean with a "null" value."""
    test: TestResult
    """F with ``df=(numerator, denominator)``, or chi-square if the denominator's are infinite.
    With a margin and one difference it is t, and ``df`` is one number."""
    null: float
    """What each modality is tested against. NaN if the figure of merit has no chance value."""
    confidence_level: float
    n_cases: int
    """The cases that the figure of merit depends on: for a sensitivity, the diseased."""
    readers: Table
    """``modality``, ``reader``, ``value``, ``se``, ``low`` and ``high``. An algorithm is last."""
    modalities: Table
    """Each ``modality``'s mean over readers, with ``statistic`` and ``pvalue`` against ``null``."""
    differences: Table
    """The ``first`` modality minus the ``second``."""
    reader_differences: Table
    """The same for each ``reader`` alone."""
    components: Table
    """``component`` and ``value``: the variance components, which may be negative. For Gallas's
    method they are by ``first`` and ``second`` modality, with ``biased`` and ``coefficient``."""
    covariance: Floats
    """Of the rows of ``readers``."""
    anova: Table | None = None
    """``source``, ``df``, ``sum_of_squares`` and ``mean_square``. None for Gallas's method, and
    if only some readers have every modality."""
    pseudovalues: Floats | None = None
    """For the DBM method: by modality, reader and case."""
    moments: Table | None = None
    """For Gallas's method: ``first``, ``second``, ``moment``, ``value`` and ``coefficient``."""
    standalone: Table | None = None
    """For each ``modality``, the mean of the ``readers`` minus the ``algorithm``. The differences
    have ``variance`` among readers, and ``error`` and ``cov2`` from cases."""
    groups: Table | None = None
    """Each ``group``'s mean in each ``scope``: a modality, "mean" or a difference of two."""
    group_differences: Table | None = None
    """The ``first`` group minus the ``second``, in each ``scope``."""
    group_test: TestResult | None = None
    """Whether the groups differ in their mean over modalities."""
    seed: int | None = None
    """For the bootstrap: give this as ``rng`` to draw the same resamples again."""
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for array in (self.covariance, self.pseudovalues):
            if array is not None:
                read_only(array)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __repr__(self) -> str:
        tables = {
            "Readers": self.readers,
            "Modalities": self.modalities,
            "Differences": self.differences,
            "Readers minus the algorithm": self.standalone,
            "Groups": self.groups,
            "Differences of groups": self.group_differences,
        }
        head = f"Figure of merit: {self.metric}\nDesign: {self.design!r}\n{self.test!r}"
        shown = [f"{title}\n{table!r}" for title, table in tables.items() if table]
        return "\n\n".join([with_notes(head, self.notes), *shown])
