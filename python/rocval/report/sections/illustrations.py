"""The figures, from the report's thinned tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.errors import listed, quoted
from rocval.report import statements
from rocval.report.document import Block, Figure, Heading
from rocval.report.figures import figure, percent
from rocval.report.sections import cells
from rocval.results import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rocval.report.model import ValidityReport
    from rocval.report.parts import Bins, Outline, Rule

_MOST_OVERLAID = 5
_MOST_IN_DETAIL = 4
_MOST_BARS = 20


def of_scores(report: ValidityReport) -> Iterator[Block]:
    outlines = report.outlines
    if not outlines:
        return
    yield Heading("Figures")
    for first in range(0, len(outlines), _MOST_OVERLAID):
        together = outlines[first : first + _MOST_OVERLAID]
        yield _roc(report, together)
        yield _rates(report, together)
    for outline in outlines if len(outlines) <= _MOST_IN_DETAIL else ():
        if outline.bands["n_scores"].sum() <= _MOST_BARS:
            yield _distributions(report, outline)
        if len(outline.bands) > 2:
            yield _across_cutoffs(report, outline)


def calibration(report: ValidityReport, bins: Bins) -> Iterator[Block]:
    rows = [row for row in bins.rows() if np.isfinite([row["risk"], row["rate"]]).all()]
    if not rows:
        return
    risk = statements.risk(report, bins.score)
    ends = (f"{percent(r['rate'])} for a stated {percent(r['risk'])}" for r in (rows[0], rows[-1]))
    yield Figure(
        f"Observed rates against the risks from {risk}, in the bins of the table, with "
        f"{cells.interval_title(report)}s. Below the diagonal, the risks are too high.",
        f"Calibration plot of {risk}. The outer bins have {listed(ends)}.",
        plot("calibration", bins.table),
        (4.4, 4.6),
    )


def plot(name: str, *arguments: Any, **keywords: Any) -> Callable[[Axes], object]:
    return lambda ax: getattr(import_module("rocval.plot"), name)(*arguments, ax=ax, **keywords)


def _rule(report: ValidityReport, score: str) -> Rule:
    return report.rules[report.scores.index(score)]


def _tick(threshold: Any) -> Any:
    """A wordy level would leave the figure no room."""
    return cells.short(threshold, 14) if isinstance(threshold, str) else threshold


def _names(outlines: Sequence[Outline]) -> str:
    return listed(quoted(outline.score) for outline in outlines)


def _roc(report: ValidityReport, outlines: Sequence[Outline]) -> Figure:
    areas = {
        found.score: f"AUC {cells.value(found)}" for found in report.findings if found.name == "auc"
    }
    drawings, is_marked = [], False
    for outline in outlines:
        bands, marks = outline.bands, _marks(report, outline.score)
        fpr, tpr = np.append(1 - bands["specificity"], 0), np.append(bands["sensitivity"], 0)
        name = f"{cells.short(outline.score)} ({areas[outline.score]})"
        drawings.append(plot("roc", Table({"fpr": fpr, "tpr": tpr}), label=name, cutoffs=marks))
        is_marked |= marks is not None
    said = [f"ROC curve{'s' * (len(outlines) > 1)} of {_names(outlines)}. The diagonal is chance."]
    if is_marked:
        is_corrected = any(rule.choice and rule.choice.corrected for rule in report.rules)
        what = "what to expect of the chosen cut-off" if is_corrected else "a cut-off"
        said.append(f"An open mark shows {what}.")
    if any(outline.bands["n_scores"].max() > 1 for outline in outlines):
        said.append("Only some cut-offs are drawn; the AUC uses them all.")
    each = "; ".join(f"{quoted(outline.score)}, {areas[outline.score]}" for outline in outlines)
    return Figure(
        " ".join(said),
        f"Sensitivity against the false-positive rate: {each}.",
        lambda ax: [draw(ax) for draw in drawings],
    )


def _marks(report: ValidityReport, score: str) -> Table | None:
    at = {
        (found.name, found.threshold): found.estimate.value
        for found in report.findings
        if found.score == score
    }
    rows = [
        {"threshold": _tick(t), "fpr": 1 - at["specificity", t], "tpr": at["sensitivity", t]}
        for t in _rule(report, score).thresholds
        if np.isfinite([at.get((name, t), np.nan) for name in ("sensitivity", "specificity")]).all()
    ]
    return Table._from_rows(rows) if rows else None


def _rates(report: ValidityReport, outlines: Sequence[Outline]) -> Figure:
    tables, limits = {outline.score: outline.rates for outline in outlines}, ""
    if len(outlines) > 1:  # Their bands would hide each other.
        columns = ("percentile_from", "percentile_to", "rate")
        tables = {score: Table({c: t[c] for c in columns}) for score, t in tables.items()}
    elif "rate_low" in outlines[0].rates.columns:
        limits = f", with {cells.interval_title(report)}s"
    each = "; ".join(
        f"{quoted(score)}, from {figure('ppv', t['rate'][0])} to {figure('ppv', t['rate'][-1])}"
        for score, t in tables.items()
    )
    return Figure(
        f"How often the outcome followed, from the least risky to the riskiest by "
        f"{_names(outlines)}{limits}. A score that told nothing would stay at the base rate."
        + _restated(report),
        f"Rate of the outcome by percentile: {each}.",
        plot("predictiveness", tables if len(tables) > 1 else outlines[0].rates),
    )


def _distributions(report: ValidityReport, outline: Outline) -> Figure:
    bands, name = outline.bands, quoted(outline.score)
    bars = np.array(list(_bar_labels(bands, _rule(report, outline.score))), dtype=object)
    table = Table({"score": bars, "cases": bands["cases"], "controls": bands["controls"]})
    commonest = [bars[bands[side].argmax()] for side in ("cases", "controls")]
    is_crowded = sum(len(bar) + 2 for bar in bars) > 50
    return Figure(
        f"How {name} is spread among cases and among controls, least risky first.",
        f"Bars for each value of {name}. The commonest is {commonest[0]} among cases, and "
        f"{commonest[1]} among controls.",
        plot("distributions", table),
        (6.4 if is_crowded else 4.4, 4.0),
    )


def _bar_labels(bands: Table, rule: Rule) -> Iterator[str]:
    before, onward = "<\u2265" if rule.direction == "higher" else ">\u2264"
    starts = [cells.short(str(start), 12) for start in bands["threshold"]]
    for index, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True)):
        if bands["n_scores"][index] == 1:
            yield start
        elif end is None:
            yield f"{onward}{start}"
        else:
            yield f"{start} to {before}{end}" if index else f"{before}{end}"


def _across_cutoffs(report: ValidityReport, outline: Outline) -> Figure:
    # The first band begins where everybody is rated high risk, which is no cut-off.
    columns = {column: outline.bands[column][1:] for column in outline.bands}
    columns["threshold"] = np.array(list(map(_tick, columns["threshold"])), dtype=object)
    table = Table(columns)
    ends = "; ".join(
        f"{cells.short_label(name)} from {figure(name, table[name][0])} to "
        f"{figure(name, table[name][-1])}"
        for name in ("sensitivity", "specificity", "ppv", "npv")
    )
    return Figure(
        f"What each cut-off of {quoted(outline.score)} gives in this sample." + _restated(report),
        f"As the cut-off grows stricter: {ends}.",
        plot("indicators", table),
    )


def _restated(report: ValidityReport) -> str:
    rate = report.options.prevalence
    return "" if rate is None else f" It is restated for a base rate of {percent(rate)}."
