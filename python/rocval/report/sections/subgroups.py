"""The groups: their sizes, their main indicators, and whether those differ."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval import _core
from rocval.errors import listed, plural, quoted
from rocval.report import statements
from rocval.report.document import Block, Bullets, Figure, Heading, Paragraph, Stressed, Tabular
from rocval.report.figures import amount, difference, figure, is_percentage, label, pvalue
from rocval.report.parts import HIDDEN, rows_of
from rocval.report.sections import cells, illustrations
from rocval.report.subgroups import Subgroups, rows_where
from rocval.results import Estimate, Table

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport

_MOST_LISTED = 30
_MOST_PAIRS = 12
_MOST_FORESTS = 4
_AT_A_CUTOFF = (("sensitivity", "specificity"), ("ppv", "npv"))
_COUNTS = {"n_clusters": "Clusters", "n_cases": "Cases", "n_censored": "Censored"}


def describe(report: ValidityReport) -> Iterator[Block]:
    if (found := report.subgroups) is None:
        return
    yield Heading(f"Subgroups, by {_by(found)}")
    listing = _Listing(report, found)
    yield from listing.sizes()
    yield from _whether_they_differ(report, found)
    yield from _which_differ(report, found)
    yield from listing.indicators()
    yield from _forests(report, found)
    yield Paragraph(
        f"Brackets hold {cells.interval_title(report)}s. Every indicator of every group, at each "
        "cut-off, is in the CSV and the JSON. " + " ".join(found.notes),
        is_note=True,
    )


def sentences(report: ValidityReport) -> Iterator[Stressed]:
    """For the first screen."""
    if (found := report.subgroups) is None or len(found.groups) < 2:
        return
    alpha = 1 - report.options.confidence_level
    tests = [row for row in rows_of(found.tests) if not math.isnan(row["pvalue"])]
    across = f"Across {plural(len(found.groups), 'group')} by {_by(found)}, "
    if differing := [row for row in tests if row["pvalue"] < alpha]:
        names = listed((_in_a_sentence(_subject(report, row)) for row in differing), most=10)
        caveat = f" (p < {alpha:.3g}, in {plural(len(tests), 'test')} taken one at a time)."
        example = _clearest(report, found, alpha)
        yield Stressed(f"{across}there were ", f"differences in {names}", caveat + example)
    elif tests:
        caveat = ". Small groups can differ greatly without that being found."
        yield Stressed(across, f"no difference was found in {plural(len(tests), 'test')}", caveat)


def _in_a_sentence(subject: str) -> str:
    first = subject.partition(" ")[0]
    return subject[0].lower() + subject[1:] if first.isalpha() and first.istitle() else subject


def _clearest(report: ValidityReport, found: Subgroups, alpha: float) -> str:
    """The size of the clearest difference in how the score does, which the base rate is not."""
    pairs = found.differences
    pairs = rows_where(pairs, (pairs["adjusted_pvalue"] < alpha) & (pairs["name"] != "base_rate"))
    if not len(pairs):
        return ""
    [pair] = rows_of(rows_where(pairs, [pairs["adjusted_pvalue"].argmin()]))
    table = found.indicator(pair["name"], score=pair["score"], threshold=pair["threshold"])
    values = dict(zip(table["group"], table["value"], strict=True))
    first, second = (
        f"{figure(pair['name'], values[group])} for {quoted(group)}"
        for group in (pair["first"], pair["second"])
    )
    return f" Most clearly, {_in_a_sentence(_subject(report, pair))} was {first} and {second}."


def methods(report: ValidityReport) -> Iterator[str]:
    if (found := report.subgroups) is None:
        return
    own = ", with a censoring curve of its own" if report.cohort.follow_up else ""
    yield f"Each group by {_by(found)} was analysed alike, at the same cut-offs{own}."
    if np.isfinite(found.tests["pvalue"]).any():
        shared = ", allowing for clusters that groups shared" * (report.n_clusters is not None)
        yield (
            "Groups were compared by F tests on their size-weighted sum of squares, by a rule of "
            f"rocval's own{shared}, without allowance for the number of indicators."
        )
    if len(found.groups) > 2 and np.isfinite(found.summaries["low"]).any():
        yield (
            "Random-effects summaries used Paule and Mandel's variance between groups, with "
            "weights that grew more even beyond four groups and intervals that allowed for the "
            "uncertainty in that variance."
        )


def _by(found: Subgroups) -> str:
    return listed(map(quoted, found.by), most=20)


def _subject(report: ValidityReport, row: dict[str, Any]) -> str:
    """An indicator, with its score and its cut-off where the report has several."""
    name, is_of_risks = row["name"], row["name"] == "observed_expected"
    others = report.calibration_bins if is_of_risks else report.scores
    whose = f" of {quoted(row['score'], 24)}" if len(others) > 1 and name != "base_rate" else ""
    has_several = any(len(rule.thresholds) > 1 for rule in report.rules)
    at = f" at {cells.stub(row['threshold'])}" * (has_several and row["threshold"] is not None)
    return f"{cells.short_label(name)}{whose}{at}"


def _span(name: str, low: float, high: float) -> str:
    return "" if math.isnan(low) else f"{figure(name, low)} to {figure(name, high)}"


def _estimate(report: ValidityReport, row: dict[str, Any]) -> Estimate:
    numbers = row["value"], row["se"], row["low"], row["high"]
    return Estimate(*numbers, report.options.confidence_level, row["method"])


class _Listing:
    """Tables with a row for each group, or for the largest of many."""

    def __init__(self, report: ValidityReport, found: Subgroups) -> None:
        self.report, self.found = report, found
        by_size = np.argsort(-np.nan_to_num(found.groups["n"]), kind="stable")
        self.places = np.sort(by_size[:_MOST_LISTED])
        self.groups = rows_of(rows_where(found.groups, self.places))
        labels = [row["group"] for row in self.groups]
        short = [cells.short(text, 40) for text in labels]
        self.labels = short if len(set(short)) == len(short) else labels

    def column(self, name: str, score: str, threshold: Any = None) -> list[str]:
        table = self.found.indicator(name, score=score, threshold=threshold)
        rows = rows_of(rows_where(table, self.places))
        shown = (
            HIDDEN
            if math.isnan(group["n_cases"]) and math.isnan(row["value"])
            else cells.bracketed(name, _estimate(self.report, row))
            for group, row in zip(self.groups, rows, strict=True)
        )
        return [cells.short_label(name), *shown]

    def table(self, columns: Sequence[list[str]], caption: str = "", counts: int = 0) -> Tabular:
        header, *rows = zip(["Group", *self.labels], *columns, strict=True)
        return Tabular(header, rows, "<" + ">" * counts + "<" * (len(columns) - counts), caption)

    def sizes(self) -> Iterator[Block]:
        report, groups = self.report, self.found.groups
        titles = {"n": "People" if report.n_clusters is None else "Observations"} | _COUNTS
        counts = [
            [title, *(_count(row[name]) for row in self.groups)]
            for name, title in titles.items()
            if name in groups.columns
        ]
        columns = list(counts)
        if report.options.prevalence is None:
            columns.append(self.column("base_rate", report.scores[0]))
        caption = ""
        if len(groups) > _MOST_LISTED:
            caption = f"The {_MOST_LISTED} largest of {len(groups):,} groups are listed."
        yield self.table(columns, caption, len(counts))
        lacking = defaultdict(list)
        for group, reason in zip(groups["group"], groups["reason"], strict=True):
            lacking[reason].append(group)
        lacking.pop("", None)
        if lacking:
            yield Bullets([f"{listed(map(quoted, who))}. {why}" for why, who in lacking.items()])

    def indicators(self) -> Iterator[Block]:
        report = self.report
        for rule in report.rules:
            yield Heading(f"{quoted(rule.score)} in each group", 2)
            names = ["auc", *["concordance"] * bool(report.cohort.follow_up)]
            yield self.table([self.column(name, rule.score) for name in names])
            for threshold in rule.thresholds:
                for names_at in _AT_A_CUTOFF:
                    columns = [self.column(name, rule.score, threshold) for name in names_at]
                    yield self.table(columns, f"At the cut-off {label(threshold)}:")
        for bins in report.calibration_bins:
            yield Heading(f"The risks from {statements.risk(report, bins.score)} in each group", 2)
            names = ["observed_expected", *["slope"] * (not report.cohort.follow_up), "brier"]
            yield self.table([self.column(name, bins.score) for name in names])


def _count(people: float) -> str:
    return amount(people if math.isnan(people) else int(people))


def _whether_they_differ(report: ValidityReport, found: Subgroups) -> Iterator[Block]:
    rows, lacks_groups = [], False
    for test, summary in zip(rows_of(found.tests), rows_of(found.summaries), strict=True):
        name = test["name"]
        if summary["method"] == HIDDEN:
            rows.append([_subject(report, test), "", HIDDEN, "", ""])
        elif not math.isnan(test["pvalue"]):
            mean = cells.bracketed(name, _estimate(report, summary))
            predicted = _span(name, summary["prediction_low"], summary["prediction_high"])
            tested = f"{test['n_groups']:,.0f}", pvalue(test["pvalue"])
            rows.append([_subject(report, test), *tested, mean, predicted])
            lacks_groups |= test["n_groups"] < len(found.groups)
    yield Heading("Do the groups differ?", 2)
    if not rows:
        why = [note for note in found.tests["notes"] if note]
        yield Paragraph(why[0] if why else "There is no test: no group is large enough.")
        return
    header = ["", "Groups", "p", "Mean of the groups", "In a new group"]
    # Two groups say next to nothing about the spread of groups in general.
    shown = 5 if len(found.groups) > 2 else 3
    yield Tabular(header[:shown], [row[:shown] for row in rows], "<>><<"[:shown])
    explained = (
        "The mean is a random-effects summary, and beside it is the "
        f"{statements.confidence(report)} prediction interval for one more group. Those two take "
        "the groups as a sample, as sites or years can be and sexes are not. "
    )
    untested = "A test leaves out any group with too few people to give the indicator a variance. "
    yield Paragraph(
        "Each p is for the indicator being the same in all groups. "
        f"{untested * lacks_groups}{explained * (shown == 5)}"
        "Where base rates differ, predictive values and error rates cannot all be equal.",
        is_note=True,
    )


def _which_differ(report: ValidityReport, found: Subgroups) -> Iterator[Block]:
    pairs, alpha = found.differences, 1 - report.options.confidence_level
    caption = "Differences between the two groups:"
    if len(found.groups) > 2:
        clear = np.flatnonzero(pairs["adjusted_pvalue"] < alpha)
        clearest = clear[np.argsort(pairs["adjusted_pvalue"][clear], kind="stable")[:_MOST_PAIRS]]
        cut_short = f", the clearest {_MOST_PAIRS} of {len(clear):,}" * (len(clear) > _MOST_PAIRS)
        caption = f"Pairs that differ, by Holm's p for each indicator{cut_short}:"
        pairs = rows_where(pairs, np.sort(clearest))
    by_pair = defaultdict(list)
    for row in rows_of(pairs):
        name = row["name"]
        title = _subject(report, row) + ", in points" * is_percentage(name)
        value, low, high = (difference(name, row[column]) for column in ("value", "low", "high"))
        shown = [f"  {title}", value, f"{low} to {high}", pvalue(row["adjusted_pvalue"])]
        by_pair[row["first"], row["second"]].append(shown)
    rows = []
    for pair, own in by_pair.items():
        rows += [[" minus ".join(quoted(group, 28) for group in pair), "", "", ""], *own]
    if rows:
        yield Tabular(["", "Difference", cells.interval_title(report), "p"], rows, "<><>", caption)
    elif (found.tests["n_groups"] > _core.groups.MOST_GROUPS_PAIRED).any():
        most = _core.groups.MOST_GROUPS_PAIRED
        yield Paragraph(f"Pairs are compared only among up to {most} groups.", is_note=True)


def _forests(report: ValidityReport, found: Subgroups) -> Iterator[Figure]:
    subjects = [("auc", score) for score in report.scores[:_MOST_FORESTS]]
    subjects += [("observed_expected", b.score) for b in report.calibration_bins[:_MOST_FORESTS]]
    for name, score in subjects:
        table = found.indicator(name, score=score)
        values = table["value"][np.isfinite(table["value"])]
        if len(values) < 2:
            continue
        what = f"{cells.short_label(name)} of {quoted(score)}"
        drawn = Table({column: table[column] for column in ("group", "value", "low", "high")})
        rows = len(table) + 3 if len(table) <= 40 else 14
        yield Figure(
            f"The {what} in each group, with {cells.interval_title(report)}s.",
            f"Forest plot. The {what} runs from {_span(name, values.min(), values.max())}.",
            illustrations.plot(
                "forest",
                drawn,
                xlabel=cells.short_label(name),
                **_pooled(report, found, name, score),
            ),
            (6.4, 1.4 + 0.28 * rows),
        )


def _pooled(report: ValidityReport, found: Subgroups, name: str, score: str) -> dict[str, Any]:
    """What a forest plot sets beneath the groups."""
    overall = next(f.estimate for f in report.findings if (f.name, f.score) == (name, score))
    beneath: dict[str, Any] = {} if math.isnan(overall.low) else {"overall": overall}
    for row in rows_of(found.summaries):
        if (row["name"], row["score"]) == (name, score) and not math.isnan(row["prediction_low"]):
            beneath["summary"] = _estimate(report, row)
            beneath["prediction"] = row["prediction_low"], row["prediction_high"]
    return beneath
