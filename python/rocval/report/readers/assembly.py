"""From a study and the options of its analysis to the report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from rocval import readers
from rocval.inputs.sources import as_file
from rocval.readers import Analysis, Study, concordance, metrics
from rocval.readers.operating import KINDS, Kind
from rocval.readers.study import as_study
from rocval.report.analysis.describing import file_name, input_files
from rocval.report.formats import json
from rocval.report.parts import Finding
from rocval.report.readers.model import Outline, ReaderReport
from rocval.report.readers.sections.cells import rows
from rocval.results import Estimate, Table

_OF_ANALYSIS = signature(readers.analyze).parameters.keys() - {"study", "study_options"}
_TABLES = ("truth_table", "readings_table")
_MOST_POINTS = 21


def report(
    study: Any,
    *,
    modalities: Any = None,
    readers: Any = None,
    occasions: Any = None,
    agreement: concordance.Measure | None = None,
    **options: Any,
) -> ReaderReport:
    """The analysis of a reader study as a :class:`~rocval.Report`, with its result in words.

    Parameters
    ----------
    study
        A :class:`Study`, a frame or a file.
    modalities, readers, occasions
        Analyse only these. Modalities take the order given.
    agreement
        The measure of agreement, if not the one that fits the ratings.
    **options
        Those of :func:`analyze` and of :func:`read`. The bootstrap's seed is 0 unless given.
    """
    asked = {name: value for name, value in options.items() if name in _OF_ANALYSIS}
    reading = {name: value for name, value in options.items() if name not in _OF_ANALYSIS}
    chosen = {"modalities": modalities, "readers": readers, "occasions": occasions}
    if asked.get("covariance") == "bootstrap" and asked.get("rng") is None:
        asked["rng"] = 0
    selected = as_study(study, **reading).select(**chosen)
    settings = {**reading, **chosen, **asked, "agreement": agreement}
    tables = {name: reading[name] for name in _TABLES if reading.get(name) is not None}
    settings |= {name: file_name(table) or "a table" for name, table in tables.items()}
    sources = [study, *tables.values()]
    return _assembled(selected, asked, settings, sources)


def _assembled(
    study: Study, asked: dict[str, Any], settings: dict[str, Any], sources: list[Any]
) -> ReaderReport:
    analysis = replace(readers.analyze(study, **asked), pseudovalues=None)
    metric = asked.get("metric") or metrics.DEFAULTS[study.paradigm]
    humans, algorithm = study, None
    if asked.get("algorithm") is not None:
        algorithm = study.readers[study.index("reader", asked["algorithm"])]
        humans = study.select(readers=[reader for reader in study.readers if reader != algorithm])
    if (file := as_file(sources[0])) is not None:
        settings |= {name: getattr(file, name) for name in ("encoding", "decimal", "sheet")}
    settings |= {"metric": metric, "algorithm": algorithm, "seed": analysis.seed}
    recorded = (name for name in settings if name not in ("rng", "progress"))
    return ReaderReport(
        findings=tuple(_findings(analysis, metric, asked.get("threshold"), algorithm)),
        analysis=analysis,
        agreement=concordance.measured(
            humans, settings["agreement"], None, analysis.confidence_level
        ),
        study=study.to_dict(),
        options={name: _recorded(settings[name]) for name in recorded},
        outlines=tuple(_outline(study, humans, kind) for kind in _kinds(study, metric)),
        _input_files=input_files(*sources),
    )


def _recorded(value: Any) -> Any:
    """An option as plain values."""
    if isinstance(value, Mapping):
        return {str(key): _recorded(item) for key, item in value.items()}
    return json.plain(value.tolist() if isinstance(value, np.generic | np.ndarray) else value)


def _findings(found: Analysis, metric: str, threshold: Any, algorithm: Any) -> Iterator[Finding]:
    def finding(row: dict[str, Any], score: object, group: str | None = None) -> Finding:
        is_difference = "difference" in row
        value = row["difference" if is_difference else "value"]
        method = "this reader alone" if "reader" in row else found.method
        estimate = Estimate(
            value, row["se"], row["low"], row["high"], found.confidence_level, method
        )
        return Finding(
            metric + "_difference" * is_difference, str(score), group, threshold, estimate
        )

    for row in rows(found.modalities):
        yield finding(row, row["modality"])
    for row in rows(found.differences):
        yield finding(row, f"{row['first']} minus {row['second']}")
    for row in rows(found.standalone):
        yield finding(row, row["modality"], "readers minus algorithm")
    for row in rows(found.groups):
        yield finding(row, row["scope"], f"group {row['group']}")
    for row in rows(found.group_differences):
        yield finding(row, row["scope"], f"group {row['first']} minus group {row['second']}")
    for row in rows(found.readers):
        who = "algorithm" if row["reader"] == algorithm else "reader"
        yield finding(row, row["modality"], f"{who} {row['reader']}")


def _kinds(study: Study, metric: str) -> list[Kind]:
    """The curve that the figure of merit comes from, and for marks the FROC curve too."""
    usable = KINDS[study.paradigm]
    own: Kind = next((kind for kind in usable if kind == metric), "roc")
    if metric == "correct_localization":
        own = "lroc"
    elif metric.startswith(("lesion_", "false_marks")):
        own = "froc"
    return [own, "froc"] if study.paradigm == "froc" and own != "froc" else [own]


def _outline(study: Study, humans: Study, kind: Kind) -> Outline:
    each, means = readers.curves(study, kind), readers.curves(humans, kind, average=True)
    return Outline(kind, _thinned(each), _thinned(means))


def _thinned(curves: Table) -> Table:
    """Of each curve, points at even steps along its length. Thresholds are left out."""
    x, y = curves["x"], curves["y"]
    starts = np.flatnonzero((x == 0) & (y == 0))
    kept = [np.zeros(0, np.intp)]
    for start, end in zip(starts, [*starts[1:], len(x)], strict=False):
        points = np.arange(start, end)
        if len(points) > _MOST_POINTS:
            along = x[points] / max(1, x[end - 1]) + y[points]
            steps = np.linspace(0, along[-1], _MOST_POINTS)
            points = points[np.unique(along.searchsorted(steps))]
        kept.append(points)
    chosen = np.concatenate(kept)
    return Table({name: curves[name][chosen] for name in curves if name != "threshold"})
