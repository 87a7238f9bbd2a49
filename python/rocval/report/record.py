"""A validity report's record for programs."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rocval.report import guide
from rocval.report.formats.json import measured, part
from rocval.report.parts import Bins, Outline, rows_of

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport


def of(report: ValidityReport) -> dict[str, Any]:
    names = dict.fromkeys(finding.name for finding in report.findings)
    return {
        "simulated": report.simulation is not None,
        "simulation": report.simulation,
        "n": report.n,
        "n_clusters": report.n_clusters,
        "scores": report.scores,
        "cohort": asdict(report.cohort),
        "options": asdict(report.options),
        "cautions": report.cautions,
        "notes": report.notes,
        "rules": [asdict(rule) for rule in report.rules],
        "tables": [asdict(split) for split in report.splits],
        "indicators": [measured(finding.to_dict()) for finding in report.findings],
        "tests": list(map(part, report.tests)),
        "risk_bins": list(map(_bins, report.risk_bins)),
        "calibration_bins": list(map(_bins, report.calibration_bins)),
        "outlines": list(map(_outline, report.outlines)),
        "comparisons": list(map(part, report.comparisons)),
        "added_value": list(map(part, report.added_value)),
        "reclassification": list(map(part, report.reclassification)),
        "definitions": {name: _definition(name) for name in names},
        "not_shown": report.not_shown,
    }


def _bins(bins: Bins) -> dict[str, Any]:
    rows = list(map(measured, bins.rows()))
    by_score = {"by_score": bins.by_score} if "lowest" in bins.table.columns else {}
    return {"score": bins.score, **by_score, "bins": rows, "notes": bins.table.notes}


def _outline(outline: Outline) -> dict[str, Any]:
    tables = {"bands": outline.bands, "rates": outline.rates}
    rows = {name: list(map(measured, rows_of(table))) for name, table in tables.items()}
    return {"score": outline.score, **rows}


def _definition(name: str) -> dict[str, Any]:
    return {key: value for key, value in guide.ENTRIES[name]._asdict().items() if key != "name"}
