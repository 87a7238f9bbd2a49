"""A validity report's record for programs."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rocval.report import guide
from rocval.report.formats.json import measured, part
from rocval.report.parts import Bins, Cohort, Fitted, Outline, rows_of
from rocval.statistics.indicators import CELLS

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport
    from rocval.report.subgroups import Subgroups
    from rocval.results import Table


def of(report: ValidityReport) -> dict[str, Any]:
    names = dict.fromkeys(finding.name for finding in report.findings)
    groups = report.subgroups
    names |= dict.fromkeys(groups.indicators["name"].tolist() if groups else ())
    return {
        "simulated": report.simulation is not None,
        "simulation": report.simulation,
        "n": report.n,
        "n_clusters": report.n_clusters,
        "scores": report.scores,
        "cohort": _cohort(report.cohort),
        "options": asdict(report.options),
        "cautions": report.cautions,
        "notes": report.notes,
        "rules": [asdict(rule) for rule in report.rules],
        "tables": [measured(asdict(split)) for split in report.splits]
        + (_rows(groups.tables, report) if groups else []),
        "indicators": [measured(finding.to_dict()) for finding in report.findings]
        + (_rows(groups.indicators, report) if groups else []),
        "tests": list(map(part, report.tests)),
        "risk_bins": list(map(_bins, report.risk_bins)),
        "calibration_bins": list(map(_bins, report.calibration_bins)),
        "outlines": list(map(_outline, report.outlines)),
        "fits": list(map(_fit, report.fits)),
        "comparisons": list(map(part, report.comparisons)),
        "added_value": list(map(part, report.added_value)),
        "reclassification": list(map(part, report.reclassification)),
        "subgroups": groups and _subgroups(groups, report),
        "definitions": {name: _definition(name) for name in names},
        "not_shown": report.not_shown,
    }


def _cohort(cohort: Cohort) -> dict[str, Any]:
    follow_up = cohort.follow_up and measured(asdict(cohort.follow_up))
    return measured(asdict(cohort)) | {"follow_up": follow_up}


def _subgroups(found: Subgroups, report: ValidityReport) -> dict[str, Any]:
    tables = ("groups", "tests", "summaries", "differences")
    rows = {name: _rows(getattr(found, name), report) for name in tables}
    return {"by": found.by, **rows, "notes": found.notes}


def _rows(table: Table, report: ValidityReport) -> list[dict[str, Any]]:
    """With notes as lists, and with whole counts although a NaN made their column floats."""
    are_sums = report.is_weighted or report.cohort.follow_up is not None
    counts = [c for c in table if c == "n" or c.startswith("n_") or (c in CELLS and not are_sums)]
    rows = rows_of(table)
    for row in rows:
        row.update({name: int(row[name]) for name in counts if row[name] == row[name]})
        if "notes" in row:
            row["notes"] = [row["notes"]] if row["notes"] else []
    return list(map(measured, rows))


def _bins(bins: Bins) -> dict[str, Any]:
    rows = list(map(measured, bins.rows()))
    by_score = {"by_score": bins.by_score} if "lowest" in bins.table.columns else {}
    return {"score": bins.score, **by_score, "bins": rows, "notes": bins.table.notes}


def _outline(outline: Outline) -> dict[str, Any]:
    tables = {"bands": outline.bands, "rates": outline.rates}
    rows = {name: list(map(measured, rows_of(table))) for name, table in tables.items()}
    return {"score": outline.score, **rows}


def _fit(fitted: Fitted) -> dict[str, Any]:
    return {
        "score": fitted.score,
        "model": fitted.model,
        "parameters": {name: part(estimate) for name, estimate in fitted.parameters.items()},
        "goodness": fitted.goodness and part(fitted.goodness),
        "band": list(map(measured, rows_of(fitted.band))),
    }


def _definition(name: str) -> dict[str, Any]:
    return {key: value for key, value in guide.ENTRIES[name]._asdict().items() if key != "name"}
