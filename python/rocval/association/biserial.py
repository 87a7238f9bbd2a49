"""The point-biserial correlation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Unpack

from rocval import _core
from rocval.association import scores
from rocval.results import Estimate, TestResult
from rocval.results.base import number, with_notes
from rocval.statistics.counted import Counted, count

if TYPE_CHECKING:
    from rocval._core.association import Asked
    from rocval.inputs.gate import DataOptions
    from rocval.statistics.comparison import Alternative


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PointBiserial(Estimate):
    """An :class:`Estimate` of r, with the ceiling that the base rate puts on it."""

    base_rate: float
    maximum: float
    """The largest r at this base rate if everybody's scores, taken together, are normal."""
    maximum_in_sample: float
    """The r that these very scores would have if the highest of them were the cases'."""
    test: TestResult
    """Of no association."""

    def __repr__(self) -> str:
        lines = [
            self._line(),
            f"  Largest possible at the base rate of {number(self.base_rate)}: "
            f"{number(self.maximum)} for a normal score, "
            f"{number(self.maximum_in_sample)} for these scores",
            f"  p {number(self.test.pvalue)} ({self.test.method})",
        ]
        return with_notes("\n".join(lines), tuple(dict.fromkeys(self.notes + self.test.notes)))


def point_biserial(
    y_true: Any,
    y_score: Any,
    *,
    method: Literal["auto", "fisher"] = "auto",
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
    **data_options: Unpack[DataOptions],
) -> PointBiserial:
    """Pearson's correlation between a score and the outcome.

    It shrinks as the outcome gets rare, however good the score: read it against ``maximum``.

    Parameters
    ----------
    method
        "fisher" gives the customary interval and t test, which assume that both variables are
        normal. "auto" widens that interval to a robust one, and tests by the likelihood ratio
        of a logistic regression, or with clusters or sampling weights by a robust Wald test.

    Examples
    --------
    >>> import rocval as rv
    >>> r = rv.point_biserial([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6])
    >>> round(r.value, 3), round(r.maximum, 3)
    (0.683, 0.798)
    """
    asked = scores.asked(method, alternative, confidence_level)
    return of_counted(count(y_true, y_score, data_options), asked)


def of_counted(counted: Counted, asked: Asked) -> PointBiserial:
    counted.require_both_classes()
    fields, base_rate, maximum, in_sample = _core.association.point_biserial(
        counted.counts, scores.of_levels(counted), asked
    )
    notes = (*scores.notes(counted.scale), *counted.notes())
    test = scores.as_test(fields, asked, notes, "the correlation")
    return PointBiserial(
        **test.estimate._fields(),
        base_rate=base_rate,
        maximum=maximum,
        maximum_in_sample=in_sample,
        test=test,
    )
