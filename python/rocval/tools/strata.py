"""One cut-off in several strata."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

import numpy as np

from rocval import _core
from rocval.errors import InputError, option
from rocval.inputs import gate, hypotheses, options
from rocval.inputs.containers import for_core
from rocval.inputs.scale import Scale
from rocval.results import Estimate, Table, TestResult
from rocval.results.base import with_notes
from rocval.results.estimate import _Record
from rocval.statistics.confusion import ConfusionTable
from rocval.statistics.counted import Counted
from rocval.statistics.indicators import CELLS
from rocval.tools import parts

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.tools import Stratified
    from rocval.statistics.comparison import Alternative


@dataclass(frozen=True, eq=False, repr=False)
class StrataComparison(_Record):
    """The odds ratio of a cut-off within strata, and whether they share one."""

    odds_ratio: Estimate
    """Mantel and Haenszel's common odds ratio."""
    association: TestResult
    """The Cochran-Mantel-Haenszel test that it is 1, or else the test of its margin."""
    homogeneity: TestResult
    """The test that every stratum has the same."""
    strata: Table
    """``stratum``, its cells, and its own ``dor`` with ``se``, ``low``, ``high``, ``notes``."""
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        lines, said = [repr(self.odds_ratio)], self.odds_ratio.notes
        for test in (self.association, self.homogeneity):
            own = tuple(note for note in test.notes if note not in said)
            lines.append(with_notes(repr(test).partition("\n")[0], own))
        return "\n".join([*lines, "", repr(self.strata)])


class _Strata(NamedTuple):
    subject: Stratified
    names: NDArray[Any]
    is_weighted: bool
    notes: tuple[str, ...]


def compare_strata(
    y_true: Any,
    y_score: Any = None,
    by: Any = None,
    *,
    threshold: Any = None,
    method: Literal["auto", "tarone", "breslow-day", "woolf"] = "auto",
    continuity: bool = False,
    alternative: Alternative = "two-sided",
    margin: hypotheses.Margin = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> StrataComparison:
    """Does a cut-off predict the outcome within strata, and equally well in each?

    With sampling weights or clusters, the interval and both tests allow for them. A cluster may
    have rows in several strata.

    Parameters
    ----------
    y_true
        The outcome. Or, alone, a list or a dict of :class:`ConfusionTable` of different people.
    by
        Each row's stratum.
    method
        The test of equal odds ratios. ``"auto"`` is Breslow and Day's with Tarone's correction
        [2]_, adjusted where strata are too sparse for it. The others are as published, and need
        independent rows of equal weight.
    continuity, alternative
        For the test of association [1]_: whether to correct for continuity, as R does, and
        whether to ask only if the odds ratio is ``"greater"`` or ``"less"`` than 1.
    margin
        Makes ``association`` a test of equivalence or non-inferiority, as in
        :func:`compare_paired`. It is a factor on the common odds ratio.

    References
    ----------
    .. [1] Mantel and Haenszel (1959), Journal of the National Cancer Institute 22, 719-748.
    .. [2] Tarone (1985), Biometrika 72, 91-95.

    Examples
    --------
    >>> women = ConfusionTable(tp=30, fn=20, fp=40, tn=110)
    >>> men = ConfusionTable(tp=90, fn=30, fp=70, tn=90)
    >>> found = compare_strata({"women": women, "men": men})
    >>> round(found.odds_ratio.value, 2), round(found.homogeneity.pvalue, 2)
    (3.95, 0.88)
    """
    level = options.share("confidence_level", confidence_level)
    asked = (
        options.text("method", method),
        options.flag("continuity", continuity),
        hypotheses.checked(alternative, margin),
    )
    if y_score is None and by is None:
        strata = _of_tables(y_true, threshold, data_options)
    else:
        strata = _of_rows(y_true, y_score, by, threshold, data_options)
    *tests, each = _core.tools.strata(strata.subject, *asked, level)
    common = Estimate._from_core(tests[0][3], level, strata.notes)
    sides = asked[2].notes("the common odds ratio")
    association = TestResult._from_core(tests[0], common, (*strata.notes, *sides))
    homogeneity = TestResult._from_core(tests[1], common, strata.notes)
    columns = parts.columns(each, "dor", *CELLS)
    cells = {n: columns.pop(n).astype(float if strata.is_weighted else np.int64) for n in CELLS}
    table = Table({"stratum": strata.names, **cells, **columns})
    return StrataComparison(common, association, homogeneity, table, common.notes)


def _of_tables(tables: Any, threshold: Any, given: gate.DataOptions) -> _Strata:
    named = parts.named(tables, ConfusionTable, "an outcome, y_score and by")
    parts.refuse_data_options(given, ConfusionTable)
    if threshold is not None:
        raise InputError("These tables have their cut-offs already. Leave out the threshold.")
    return _Strata(
        [table._cells for table in named.values()],
        parts.objects(list(named)),
        any(isinstance(table.tp, float) for table in named.values()),
        tuple(f"{name}: {note}" for name, table in named.items() for note in table.notes),
    )


def _of_rows(
    y_true: Any, y_score: Any, by: Any, threshold: Any, given: gate.DataOptions
) -> _Strata:
    for name, value in {"y_score": y_score, "by": by, "threshold": threshold}.items():
        if value is None:
            raise InputError(f"Rows need a score, a stratum and a cut-off. Give {option(name)}.")

    def count(rows: list[_core.Rows], sample: gate.Sample) -> list[_core.Counts]:
        # The strata are ranked as a second score would be, which numbers them.
        outcome, _, _, count, weight, cluster = rows[0]
        codes = for_core(sample.extra["by"].values)
        return _core.count_paired([rows[0], (outcome, codes, False, count, weight, cluster)])

    sample = gate.gather(y_true, {"y_score": y_score}, given, {"by": (by, "label")})
    (counts, strata), passed = gate.run_with_extra(count, sample)
    curve, column = Counted(counts, passed.scales[0], passed.n_dropped), sample.extra["by"]
    curve.require_both_classes()
    labels = None if column.categories is None else tuple(column.categories)
    names = Counted(strata, Scale("higher", column.values.dtype, labels)).scores()
    return _Strata((counts, curve.cut(threshold), strata), names, counts.is_weighted, curve.notes())
