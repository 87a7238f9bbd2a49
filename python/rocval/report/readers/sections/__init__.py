"""The report of a reader study in blocks: the result, the areas, the differences and the test."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from rocval.errors import listed, plural
from rocval.readers.operating import AXES
from rocval.report import references
from rocval.report.document import Block, Bullets, Facts, Figure, Heading, Paragraph, Title
from rocval.report.figures import printable
from rocval.report.readers.sections import cells, statements, tables
from rocval.report.sections.provenance import provenance
from rocval.results import Table

if TYPE_CHECKING:
    from rocval.report.readers.model import ReaderReport

__all__ = ["blocks", "cells", "statements"]

_MOST_DRAWN = 12
_PARADIGMS = {"roc": "ratings", "lroc": "ratings with localisation", "froc": "free-response marks"}


def blocks(report: ReaderReport) -> Iterator[Block]:
    yield Title(f"Reader study: {report.analysis.metric}")
    yield Bullets(statements.conclusion(report), "finding")
    yield Facts(_facts(report))
    if report.notes:
        yield Bullets(report.notes, "caution")
    for section in (tables.by_reader, tables.differences, tables.test, _curves):
        yield from section(report)
    for section in (tables.algorithm, tables.groups, tables.agreement, tables.components):
        yield from section(report)
    methods = statements.methods(report)
    yield Heading("Methods")
    yield Paragraph(methods)
    yield from references.cited_in(methods)
    yield from provenance(report)


def _facts(report: ReaderReport) -> list[tuple[str, str]]:
    study = report.study
    data = [f"{plural(study['n_readings'], 'reading')}, as {_PARADIGMS[study['paradigm']]}"]
    if "n_lesions" in study:
        data.append(
            f"{plural(study['n_lesions'], 'lesion')}, {plural(study['n_lesion_marks'], 'mark')} on "
            f"them and {plural(study['n_false_marks'], 'false mark')}"
        )
    if len(study["occasions"]) > 1:
        data.append(plural(len(study["occasions"]), "occasion"))
    return [
        ("Design", repr(report.analysis.design)),
        ("Data", "; ".join(data)),
        ("Method", report.analysis.method),
    ]


def _curves(report: ReaderReport) -> Iterator[Block]:
    yield Heading("Curves")
    modalities = report.study["modalities"]
    if len(modalities) > _MOST_DRAWN:
        yield Paragraph(f"Curves are drawn for up to {_MOST_DRAWN} modalities.", is_note=True)
        return
    for outline in report.outlines:
        name = AXES[outline.kind].name
        under = f" under {listed(printable(str(m)) for m in modalities)}" * (len(modalities) > 1)
        yield Figure(
            f"{name} curves, averaged over readers",
            f"The readers' mean empirical {name} curve{under}.",
            partial(_draw, outline.means, outline.kind),
        )
    each, kind = report.outlines[0].readers, report.outlines[0].kind
    for modality in modalities:
        own = Table({name: each[name][each["modality"] == modality] for name in each})
        under = f" under {statements.modality(modality)}" * (len(modalities) > 1)
        caption = f"{AXES[kind].name} curve of each reader{under}"
        yield Figure(caption, f"{caption}, from the ratings as given.", partial(_draw, own, kind))


def _draw(curves: Table, kind: Any, ax: Any) -> None:
    from rocval import plot

    plot.readers(curves, kind, ax=ax)
