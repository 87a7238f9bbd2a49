"""Parts of the curve: partial areas, one rate at a fixed value of the other, and crossings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from rocval import _core
from rocval.inputs import options
from rocval.results import Estimate, Table
from rocval.results.table import by_column
from rocval.statistics.area import direction_notes

if TYPE_CHECKING:
    from rocval.inputs.ranges import Part
    from rocval.statistics.counted import Counted

PartialMethod = Literal["auto", "wald"]


def estimate(curve: Counted, part: Part, method: str, confidence_level: float) -> Estimate:
    curve.require_both_classes()
    level = options.share("confidence_level", confidence_level)
    fields = _core.partial.estimate(curve.counts, part, options.text("method", method), level)
    return Estimate._from_core(fields, level, (*direction_notes(curve), *curve.notes()))


def crossings(first: Counted, second: Counted) -> Table:
    first.require_both_classes()
    second.require_both_classes()
    return crossings_of(first.counts, second.counts)


def crossings_of(first: _core.Counts | _core.Floats, second: _core.Counts | _core.Floats) -> Table:
    """Each line is a curve's counts, or the points of a smooth one."""
    rows = _core.partial.crossings(first, second)
    names = ("specificity", "sensitivity", "area_before", "area_after")
    note = (
        "Sample curves cross by chance too: go by the areas, and test with method='venkatraman'."
        if rows.size
        else "The curves do not cross."
    )
    return Table(by_column(names, rows), (note,))
