"""``min_cell``: hiding small counts, and whatever would give them away.

The rule is that everything shown is a sum over blocks of people, each empty or large enough. Then
no adding and subtracting of shown numbers arrives at a small count. `blocks` picks the blocks,
`orders` finds the scores whose cut-offs divide people along one line, and `everyone` and `groups`
take out of the finished report whatever looks inside a block. No estimate is computed again.

`withholding` is the milder rule that groups follow without ``min_cell``.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from rocval.report.disclosure import everyone, groups
from rocval.report.disclosure.orders import Ledger

if TYPE_CHECKING:
    from collections.abc import Sequence

    from rocval.report.analysis.assembly import Study
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.risks import Stated
    from rocval.report.analysis.subgroups import Analysed
    from rocval.report.model import ValidityReport


def hide(
    report: ValidityReport,
    plan: Plan,
    study: Study,
    risks: Sequence[Stated],
    analysed: Analysed | None,
) -> ValidityReport:
    ledger = Ledger(plan, study, risks)
    shown = everyone.Shown(report, ledger)
    report = everyone.hide(report, shown, plan)
    if analysed is None:
        return report
    return replace(report, subgroups=groups.hide(analysed, shown, report.cohort))
