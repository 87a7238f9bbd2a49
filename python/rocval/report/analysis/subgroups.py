"""Every score and risk in each group, at the cut-offs that the report shows for everyone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval import _core
from rocval.association import scores
from rocval.errors import InputError, option, plural
from rocval.inputs import groups, weights
from rocval.inputs.containers import for_core
from rocval.report.analysis import overall, weighting
from rocval.report.analysis.binary import Binary
from rocval.report.analysis.request import group_argument
from rocval.report.disclosure.withholding import Withholding
from rocval.report.subgroups import Subgroups
from rocval.results import Table
from rocval.statistics.indicators import INDICATORS
from rocval.statistics.progress import Progress

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.groups import Across, Codes, Found, Score, Timing
    from rocval.report.analysis.assembly import Study
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.risks import Stated
    from rocval.report.analysis.sheet import Sheet
    from rocval.report.parts import Rule
    from rocval.statistics.counted import Counted

MOST_ESTIMATES = 30_000_000
_HEADCOUNTS = ("n", "n_cases", "n_controls", "n_censored", "n_competing", "n_clusters")


class Request(NamedTuple):
    groups: Codes
    n_groups: int
    withheld: dict[int, tuple[str, bool]]
    design: _core.Rows
    scores: list[Score]
    risks: list[_core.Floats]
    timing: Timing | None
    prevalence: float | None
    level: float


class Analysed(NamedTuple):
    """The part of the report, and beside it what hiding small counts needs to know."""

    subgroups: Subgroups
    codes: Codes
    """Each row's group."""
    cuts: list[list[int]]
    """For each score."""
    places: Codes
    """For each of the ``indicators``: its group, its source, and 0 or its cut's place plus 1."""
    across: list[Across]


def grouping(plan: Plan, study: Study) -> groups.Grouping:
    return groups.crossed([study.sample.extra[group_argument(name)] for name in plan.groups])


def analyse(
    sheet: Sheet, plan: Plan, study: Study, grouping: groups.Grouping, risks: Sequence[Stated]
) -> Analysed:
    thresholds = [[s.threshold for s in sheet.splits if s.score == name] for name in plan.scores]
    cuts = [list(map(c.cut, own)) for c, own in zip(study.curves, thresholds, strict=True)]
    labels, rows = grouping.labels, study.rows[0]
    _refuse_too_many(len(labels), cuts, len(risks))
    kept_back = Withholding(plan, study, grouping)

    def score(rows: _core.Rows, own: list[int], rule: Rule, curve: Counted) -> Score:
        cells, are_asked_for = _core.groups.cells(rows), bool(rule.thresholds)
        are_shown = kept_back.cuts_shown(cells, own, are_asked_for)
        return cells, own, are_shown.ravel(), are_asked_for, _points(curve)

    request = Request(
        groups=grouping.codes,
        n_groups=len(labels),
        withheld=kept_back.groups,
        design=weighting.again_in_groups(rows, grouping.codes) if plan.is_equalised else rows,
        scores=list(map(score, study.rows, cuts, sheet.rules, study.curves)),
        risks=[risk.values.astype(np.float64, copy=False) for risk in risks],
        timing=_timing(study),
        prevalence=plan.prevalence,
        level=plan.level,
    )
    with Progress(len(labels), "groups", plan.progress) as advance:
        found = _core.groups.analyse(request, advance)

    sources = [*plan.scores, *(risk.name for risk in risks)]
    names = _Names(labels, sources, [*thresholds, *([] for _ in risks)])
    is_whole = isinstance(study, Binary) and rows[4] is None
    subgroups = Subgroups(
        by=tuple(plan.groups),
        groups=_groups(plan, study, grouping, found, list(kept_back.groups)),
        indicators=_indicators(found, names),
        tables=_tables(found, names, is_whole),
        tests=_tests(found["across"], names),
        summaries=_summaries(found["across"], names),
        differences=_differences(found["across"], names),
        notes=tuple(_notes(sheet)),
    )
    return Analysed(
        subgroups, grouping.codes, cuts, found["places"].reshape(-1, 3), found["across"]
    )


def _refuse_too_many(n_groups: int, cuts: list[list[int]], n_risks: int) -> None:
    each = len(INDICATORS) * (sum(len(own) + 1 for own in cuts) + n_risks)
    if n_groups * each > MOST_ESTIMATES:
        raise InputError(
            f"{plural(n_groups, 'group')} with about {each:,} estimates each are too many: at most "
            f"{MOST_ESTIMATES:,} are kept. Give one {option('cutoff')}, or fewer scores or groups."
        )


def _points(curve: Counted) -> _core.Floats | str:
    try:
        overall.require_distances(curve)
        return scores.of_levels(curve)
    except InputError as reason:
        return str(reason)


def _timing(study: Study) -> Timing | None:
    if isinstance(study, Binary):
        return None
    extra, are_controls = study.sample.extra, study.follow_up().controls != "event-free"
    strata = extra.get("censoring_strata")
    codes = None if strata is None else for_core(strata.values)
    return (
        weights.as_floats(extra["time"]),
        extra["fate"].values,
        codes,
        are_controls,
        study.horizon,
    )


class _Names(NamedTuple):
    """What the core's numbers stand for."""

    groups: NDArray[np.object_]
    sources: list[str]
    thresholds: list[list[Any]]

    def subject(self, across: Across) -> dict[str, Any]:
        source, cut = across["source"], across["cut"]
        threshold = None if cut is None else self.thresholds[source][cut]
        return {"name": across["name"], "score": self.sources[source], "threshold": threshold}


def _objects(values: Sequence[Any]) -> NDArray[np.object_]:
    return np.fromiter(values, dtype=object, count=len(values))


def as_counts(values: NDArray[np.float64]) -> NDArray[Any]:
    """Whole numbers, unless one is NaN."""
    return values if np.isnan(values).any() else values.astype(np.int64)


def _groups(
    plan: Plan, study: Study, grouping: groups.Grouping, found: Found, withheld: list[int]
) -> Table:
    reasons = [reason or "" for reason in found["reasons"]]
    counts = dict(
        zip(_HEADCOUNTS, found["headcounts"].reshape(len(reasons), -1).T.copy(), strict=True)
    )
    for name in ("n_cases", "n_controls", "n_censored", "n_competing"):
        counts[name][withheld] = np.nan
    names = ["n", *["n_clusters"] * ("cluster" in study.sample.design), "n_cases", "n_controls"]
    if not isinstance(study, Binary):
        names += ["n_censored", *["n_competing"] * (study.follow_up().controls is not None)]
    parts = zip(plan.groups, grouping.parts, strict=True) if len(plan.groups) > 1 else ()
    return Table(
        {"group": grouping.labels, **{f"by_{name}": part for name, part in parts}}
        | {name: as_counts(counts[name]) for name in names}
        | {"reason": _objects(reasons)}
    )


def _indicators(found: Found, names: _Names) -> Table:
    group, source, cut = found["places"].reshape(-1, 3).T
    name, method, notes = found["words"].reshape(-1, 3).T
    texts = _objects(found["texts"])
    thresholds = _objects([t for own in names.thresholds for t in (None, *own)])
    starts = np.cumsum([0, *(len(own) + 1 for own in names.thresholds)])
    numbers = zip(("value", "se", "low", "high"), found["numbers"].reshape(-1, 4).T, strict=True)
    return Table(
        {"name": texts[name], "score": _objects(names.sources)[source]}
        | {"group": names.groups[group], "threshold": thresholds[starts[source] + cut]}
        | dict(numbers)
        | {"method": texts[method], "notes": texts[notes]}
    )


def _tables(found: Found, names: _Names, is_whole: bool) -> Table:
    each = zip(names.sources, names.thresholds, strict=True)
    at = [(score, threshold) for score, own in each for threshold in own]
    score, threshold = (np.tile(_objects([p[i] for p in at]), len(names.groups)) for i in (0, 1))
    tn, fn, fp, tp = (as_counts(c) if is_whole else c for c in found["tables"].reshape(-1, 4).T)
    place = {"score": score, "group": np.repeat(names.groups, len(at)), "threshold": threshold}
    return Table(place | {"tp": tp, "fn": fn, "fp": fp, "tn": tn})


def _table(rows: list[dict[str, Any]], columns: str) -> Table:
    """It has its columns even without a row. ``rows`` have the subject, and a list of the rest."""
    names = ("name", "score", "threshold", *columns.split())
    values = [[*row.values()][:3] + row["rest"] for row in rows]
    found = Table._from_rows([dict(zip(names, row, strict=True)) for row in values])
    thresholds = _objects([row["threshold"] for row in rows])
    return Table({n: found[n] if rows else np.empty(0) for n in names} | {"threshold": thresholds})


def _tests(across: list[Across], names: _Names) -> Table:
    rows = [
        names.subject(one)
        | {"rest": [one["n_compared"], *one["test"][0], " ".join(one["test"][1])]}
        for one in across
    ]
    return _table(rows, "n_groups statistic df df_error pvalue notes")


def _summaries(across: list[Across], names: _Names) -> Table:
    rows = []
    for one in across:
        *numbers, method, notes = one["mean"]
        rest = [len(one["groups"]), *numbers, *one["spread"], method, " ".join(notes)]
        rows.append(names.subject(one) | {"rest": rest})
    numbers_ = "value se low high tau i_squared prediction_low prediction_high"
    return _table(rows, f"n_groups {numbers_} method notes")


def _differences(across: list[Across], names: _Names) -> Table:
    rows = [
        names.subject(one) | {"rest": [*names.groups[pair], *estimate[:4], *pvalues]}
        for one in across
        for pair, estimate, *pvalues in one["contrasts"]
    ]
    return _table(rows, "first second value se low high pvalue adjusted_pvalue")


def _notes(sheet: Sheet) -> Iterator[str]:
    if any(rule.choice and rule.thresholds for rule in sheet.rules):
        yield (
            "The cut-off was chosen on everyone. The groups' indicators at it are not corrected "
            "for that choice."
        )
