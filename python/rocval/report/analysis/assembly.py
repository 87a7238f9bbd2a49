"""The order in which a report is put together."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from rocval.errors import listed, option
from rocval.inputs.files.memory import TooLargeError
from rocval.report.analysis import (
    additions,
    comparisons,
    cutoffs,
    describing,
    fits,
    outlines,
    risks,
    subgroups,
)
from rocval.report.analysis.binary import Binary
from rocval.report.analysis.cautions import cautions
from rocval.report.analysis.pooled import Pooled
from rocval.report.analysis.request import Plan
from rocval.report.analysis.sheet import Sheet
from rocval.report.model import ValidityReport
from rocval.statistics.area import direction_notes

if TYPE_CHECKING:
    from rocval.report.analysis.timed import Timed

Study: TypeAlias = "Binary | Timed"


def report(plan: Plan) -> ValidityReport:
    study = _study(plan)
    # First, so that too many groups are refused before any work.
    grouping = subgroups.grouping(plan, study) if plan.groups else None
    reversals = [note for curve in study.curves for note in direction_notes(curve)]
    sheet = Sheet(plan.level, general=(*study.notes, *reversals))
    base_rate = study.base_rate(plan.level)
    smooth = []
    for index, score in enumerate(plan.scores):
        sheet.find("auc", score, study.auc(index, plan.level))
        if (model := plan.request.fit) is not None:
            smooth.append(fits.of(sheet, model, study.curves[index], score))
        if plan.prevalence is None:
            sheet.find("base_rate", score, base_rate)
        else:
            sheet.find("base_rate", score, sheet.exact(plan.prevalence, "given"))
        cutoffs.describe(sheet, plan, study, index, score)
        if isinstance(study, Binary):
            study.describe_overall(sheet, plan, index, score)
        else:
            sheet.find("concordance", score, study.concordance(index, plan.level))

    follow_up, stated = None, list(risks.stated(plan, study))
    if isinstance(study, Binary):
        risks.of_binary(sheet, plan, study, stated)
        additions.describe(sheet, plan, study)
        if len(plan.scores) > 1:
            comparisons.of_binary(sheet, plan, study)
    else:
        follow_up = study.follow_up()
        risks.of_timed(sheet, plan, study, stated)
        comparisons.of_timed(sheet, plan, study)

    cohort = describing.cohort(plan, study, base_rate.value, follow_up)
    each = zip(study.curves, sheet.rules, strict=True)
    drawn = [outlines.of(plan, curve, rule, base_rate.value) for curve, rule in each]
    in_groups = grouping and subgroups.analyse(sheet, plan, study, grouping, stated)
    found = ValidityReport(
        scores=tuple(plan.scores),
        cohort=cohort,
        options=describing.options(plan, study, sheet.rules, follow_up),
        rules=tuple(sheet.rules),
        splits=tuple(sheet.splits),
        findings=tuple(sheet.findings),
        tests=tuple(sheet.tests),
        risk_bins=tuple(sheet.risk_bins),
        calibration_bins=tuple(sheet.calibration_bins),
        outlines=tuple(filter(None, drawn)),
        fits=tuple(filter(None, smooth)),
        comparisons=tuple(sheet.comparisons),
        added_value=tuple(sheet.additions),
        reclassification=tuple(sheet.moves),
        subgroups=in_groups.subgroups if in_groups else None,
        cautions=(),
        skipped=_skipped(sheet.skipped),
        _input_files=describing.input_files(
            plan.request.data_options.get("data"), plan.request.norms
        ),
    )
    if plan.min_cell not in (None, 1):
        from rocval.report import disclosure

        found = disclosure.hide(found, plan, study, stated, in_groups)
    # Last, so that they say nothing that is hidden.
    return replace(found, cautions=cautions(study.curves, found))


def _study(plan: Plan) -> Study:
    if plan.curve is not None:
        return Pooled(plan, plan.curve)
    try:
        if not plan.is_timed:
            return Binary(plan)
        from rocval.report.analysis.timed import Timed

        return Timed(plan)
    except TooLargeError:
        if plan.memory_limit is None:
            raise
    from rocval.report.analysis.streamed import Streamed

    return Streamed(plan)


def _skipped(steps: list[str]) -> str | None:
    if not steps:
        return None
    return (
        f"The sample is large, so this report skips {listed(steps)}. To run them all the same, "
        f"give {option('n_resamples', 999)}."
    )
