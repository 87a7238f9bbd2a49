"""What the report of a reader study holds. No part of it gives away a reading."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rocval.report.base import Report
from rocval.report.formats import json
from rocval.report.readers import sections
from rocval.results import Table, TestResult
from rocval.results.estimate import _Record

if TYPE_CHECKING:
    from rocval.readers import Agreement, Analysis
    from rocval.readers.operating import Kind
    from rocval.report.document import Block

_TABLES = (
    *("readers", "modalities", "differences", "reader_differences", "components", "anova"),
    *("moments", "standalone", "groups", "group_differences"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Outline(_Record):
    """One kind of curve, with few enough points that the order of the cases is lost."""

    kind: Kind
    readers: Table
    means: Table


@dataclass(frozen=True, repr=False, kw_only=True)
class ReaderReport(Report):
    """In ``indicators``, ``score`` is the modality. ``group`` is None for the readers' mean."""

    analysis: Analysis
    agreement: Agreement | None
    study: dict[str, Any]
    """The study's labels and sizes."""
    options: dict[str, Any]
    outlines: tuple[Outline, ...]

    @property
    def conclusion(self) -> str:
        """The result in a sentence or two."""
        return " ".join(sections.statements.conclusion(self))

    @property
    def notes(self) -> tuple[str, ...]:
        return self.analysis.notes

    def _blocks(self) -> Iterable[Block]:
        return sections.blocks(self)

    def _options(self) -> dict[str, Any]:
        return self.options

    def _record(self) -> dict[str, Any]:
        found, agreement = self.analysis, self.agreement
        agreed: dict[str, Any] | None = None
        if agreement is not None:
            parts = ("between", "pairs", "within", "readers")
            agreed = {part: _rows(getattr(agreement, part)) for part in parts}
            agreed = {"measure": agreement.measure, **agreed, "notes": agreement.notes}
        return {
            "n": found.n_cases,
            "n_clusters": None,
            "conclusion": self.conclusion,
            "metric": found.metric,
            "method": found.method,
            "question": found.question,
            "confidence_level": found.confidence_level,
            "study": self.study,
            "design": found.design.to_dict(),
            "test": _test(found.test),
            "group_test": _test(found.group_test),
            "indicators": [json.measured(finding.to_dict()) for finding in self.findings],
            **{name: _rows(getattr(found, name)) for name in _TABLES},
            "agreement": agreed,
            "curves": {outline.kind: _rows(outline.means) for outline in self.outlines},
            "notes": [*dict.fromkeys(self.notes + found.modalities.notes + found.components.notes)],
            "options": self.options,
        }


def _rows(table: Table | None) -> list[dict[str, Any]] | None:
    return None if table is None else list(map(json.measured, sections.cells.rows(table)))


def _test(test: TestResult | None) -> dict[str, Any] | None:
    """Degrees of freedom that are infinite are null, as for chi-square's denominator."""
    if test is None:
        return None
    df = test.df if isinstance(test.df, tuple) else (test.df,)
    return json.part(test) | {"df": [json.measured({"df": each})["df"] for each in df]}
