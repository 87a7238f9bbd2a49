"""Tests between two correlations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from rocval import _core
from rocval.association import scores
from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs import gate, options, outcome
from rocval.inputs.containers import is_several
from rocval.inputs.labels import as_labels, rows_of_each
from rocval.statistics.counted import dropped_notes

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval.inputs.column import Column, Kind
    from rocval.inputs.hypotheses import Margin
    from rocval.results import TestResult
    from rocval.statistics.comparison import Alternative

_MOST_PEOPLE = 2**53


def compare_correlations(
    y_true: Any,
    score_a: Any,
    score_b: Any = None,
    *,
    y_true_b: Any = None,
    by: Any = None,
    method: str = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> TestResult:
    """Whether two point-biserial correlations differ: the first minus the second.

    Parameters
    ----------
    score_b, y_true_b
        The second correlation's score and outcome, on the same people. Either or both may differ
        from the first's.
    by
        Instead of those: a column with two values, to compare one score between two groups.
    method
        "auto" assumes no distribution, and respects clusters and sampling weights. The tests of
        :func:`compare_reported_correlations` are there by name.
    margin
        For equivalence or non-inferiority, as in :func:`compare_paired`.

    Examples
    --------
    >>> import rocval as rv
    >>> y, a, b = [0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6], [3, 1, 5, 2, 6, 4]
    >>> round(rv.compare_correlations(y, a, b, method="steiger").estimate.value, 3)
    0.39
    """
    asked = scores.asked(method, alternative, confidence_level, margin)
    if (by is None) == (score_b is None and y_true_b is None):
        raise InputError(
            "Say what to compare: on the same people, give score_b, y_true_b or both; "
            f"between two groups, give {option('by')} alone."
        )
    named = {"score_a": score_a} | ({} if score_b is None else {"score_b": score_b})
    others = {"y_true_b": y_true_b, "by": by}
    extra: dict[str, tuple[Any, Kind]]
    extra = {name: (value, "label") for name, value in others.items() if value is not None}
    sample = gate.cleaned(gate.gather(y_true, named, data_options, extra))

    def rows_for(column: Column) -> tuple[list[_core.Rows], gate.Passed]:
        return gate.as_rows(sample, outcome.cases(column, data_options.get("pos_label")))

    rows, passed = rows_for(sample.outcome)
    both = zip(rows, passed.scales, strict=True)
    numbers = [scores.as_numbers(row[1], scale) for row, scale in both]
    notes = (*scores.notes(*passed.scales), *dropped_notes(sample.n_dropped))
    if by is None:
        second = None if y_true_b is None else rows_for(sample.extra["y_true_b"])[0][-1]
        fields = _core.association.compare_paired(rows[0], second, (numbers[0], numbers[-1]), asked)
    else:
        in_second, note = _two_groups(sample.extra["by"])
        fields = _core.association.compare_groups(rows[0], numbers[0], in_second, asked)
        notes = (note, *notes)
    return scores.as_test(fields, asked, notes)


def _two_groups(column: Column) -> tuple[NDArray[np.bool_], str]:
    labels, codes = as_labels(column)
    present = np.flatnonzero(rows_of_each(labels, codes))
    names = [quoted(labels[code]) for code in present]
    if len(names) != 2:
        raise InputError(
            f"{column.name} has {plural(len(names), 'group')} ({listed(names)}), and two can be "
            "compared. Keep the rows of two."
        )
    return codes == present[1], f"The correlation in {names[0]} minus that in {names[1]}."


def compare_reported_correlations(
    r_a: float,
    r_b: float,
    n: int | Sequence[int],
    *,
    between: float | Sequence[float] | None = None,
    method: str = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
) -> TestResult:
    """Whether two published correlations differ, assuming normal variables. Zou's interval.

    Parameters
    ----------
    n
        The number of people, or for different people a pair of numbers.
    between
        On the same people. If ``r_a`` is r(j, k) and ``r_b`` is r(j, h), this is r(k, h). If
        ``r_b`` is r(h, m), these are r(j, h), r(j, m), r(k, h) and r(k, m).
    method
        For different people "fisher". For the same people "steiger" (the default) or
        "pearson-filon"; with a shared variable also "williams", "dunn-clark" or "meng", and
        without one "raghunathan".
    margin
        For equivalence or non-inferiority by Zou's interval, as in :func:`compare_paired`.

    Examples
    --------
    >>> import rocval as rv
    >>> round(rv.compare_reported_correlations(0.42, 0.55, 113, between=0.6).pvalue, 3)
    0.071
    """
    asked = scores.asked(method, alternative, confidence_level, margin)
    sizes, links = _as_list(n), [] if between is None else _as_list(between)
    if (len(sizes), len(links)) not in [(2, 0), (1, 1), (1, 4)]:
        raise InputError(
            "For different people, n is a pair of numbers. For the same people it is one number, "
            "and between holds one correlation, or four if no variable is shared."
        )
    for name, r in [("r_a", r_a), ("r_b", r_b), *(("between", link) for link in links)]:
        if not options.within(r, -2, 2) or abs(r) > 1:
            raise InputError(f"{option(name, r)} is not a correlation from -1 to 1.")
    people = [options.whole_number("n", size, 4, _MOST_PEOPLE) for size in (sizes[0], sizes[-1])]
    fields = _core.association.compare_reported((r_a, r_b), people, links, asked)
    return scores.as_test(fields, asked, ())


def _as_list(values: Any) -> list[Any]:
    return list(values) if is_several(values) else [values]
