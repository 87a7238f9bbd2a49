"""What to tell whoever reads an analysis, or holds it against another program's."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from rocval.errors import option
from rocval.results import Table

if TYPE_CHECKING:
    from rocval.readers.request import Request
    from rocval.readers.result import Analysis
    from rocval.readers.study import Study


def added(found: Analysis, study: Study, request: Request) -> Analysis:
    truncated = _truncated(found, request)
    notes = [
        *_reversed(found, request),
        *found.notes,
        *request.hypothesis.notes("the mean" if found.question == "null" else "the first"),
        *(truncated if request.fixed == "readers" else ()),
        *_weighted(found, study, request),
        *study.notes,
    ]
    return replace(
        found,
        notes=tuple(notes),
        modalities=_noting(found.modalities, _intervals(request)),
        components=_noting(found.components, truncated),
    )


def _noting(table: Table, notes: list[str]) -> Table:
    return Table({name: table[name] for name in table}, [*table.notes, *notes]) if notes else table


def _intervals(request: Request) -> list[str]:
    if request.wald:
        return []
    return [
        "Intervals of readers and of means allow for the ends of the scale. For the symmetric "
        "ones of MRMCaov, RJafroc and iMRMC, which cover too seldom near the top, use "
        f"{option('interval', 'wald')}. No difference or p-value depends on this."
    ]


def _truncated(found: Analysis, request: Request) -> list[str]:
    part = dict(zip(found.components["component"], found.components["value"], strict=True))
    if not (request.truncate and "modality_reader" in part and request.method == "or"):
        return []
    note = (
        "cov2 - cov3 is negative and counts as 0, as in RJafroc. For MRMCaov's modality by reader "
        f"component and its tests with fixed readers, use {option('truncate', False)}."
    )
    return [note] if part["cov2"] < part["cov3"] else []


def _reversed(found: Analysis, request: Request) -> list[str]:
    means = found.modalities
    if (
        request.null is None
        and (means["value"] < found.null).all()
        and (means["high"] < found.null).any()
    ):
        return [
            "The readers do worse than chance. Check which end of the scale means diseased "
            f"({option('direction')}), and which truth does ({option('pos_label')})."
        ]
    return []


def _weighted(found: Analysis, study: Study, request: Request) -> list[str]:
    notes = []
    if len(study.occasions) > 1:
        notes.append(
            "A reader's value is the mean over their occasions, weighted by the cases in each."
        )
    if request.method == "gallas" and found.design.name != "fully crossed":
        notes.append("In a mean, each reader counts by the pairs of cases that they read.")
    return notes
