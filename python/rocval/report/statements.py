"""The sentences that say what was analysed and how, for any format to set."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocval.errors import listed, plural, quoted
from rocval.report.figures import amount, figure, label, percent, printable, pvalue
from rocval.report.parts import HIDDEN, Choice, FollowUp, Rule
from rocval.results import Estimate

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport


def facts(report: ValidityReport) -> Iterator[tuple[str, str]]:
    """Each fact about the sample and the rule, with its heading."""
    cohort, options = report.cohort, report.options
    if report.simulation:
        yield "Simulated", report.simulation
    yield "Data", _data(report)
    yield "Sample", _sample(report)
    yield "Event", event(report)
    if cohort.follow_up:
        yield "Follow-up", _follow_up(report, cohort.follow_up)
    if options.sample_weight is not None:
        yield "Weights", f"{quoted(options.sample_weight)}, as sampling weights"
    elif cohort.has_sampling_weights:
        yield "Weights", "Sampling weights, as the curve was counted"
    if cohort.n_clusters is not None:
        marked = "" if options.cluster is None else f", marked by {quoted(options.cluster)}"
        once = "; each counts once, however many rows it has"
        each = once if options.weight_clusters_equally else ""
        yield "Clusters", f"{cohort.n_clusters:,} people or sites{marked}{each}"
    if hidden := hiding(report):
        yield "Hidden", hidden
    if options.levels is not None:
        yield "Levels", " < ".join(map(label, options.levels))
    yield "Base rate", _base_rate(report)
    for index, found in enumerate(f for f in report.findings if f.name == "auc"):
        whose = f" for {quoted(found.score)}" if len(report.scores) > 1 else ""
        yield "" if index else "AUC", _with_interval(report, "auc", found.estimate) + whose
    yield from _whether_aucs_differ(report)
    for index, found in enumerate(f for f in report.findings if f.name == "observed_expected"):
        ratio = _with_interval(report, found.name, found.estimate)
        yield "" if index else "Risks", f"Observed/expected {ratio} for {risk(report, found.score)}"
    for index, rule in enumerate(report.rules):
        yield "" if index else "Cut-off", _rule(report, rule)


def hiding(report: ValidityReport) -> str | None:
    if (least := report.options.min_cell) is None:
        return None
    if least == 1:
        return "Small counts are not hidden, and subtraction may give single people's outcomes."
    return (
        f"Counts above 0 and below {least:,} are hidden, and so is whatever would give them away. "
        "Tests and comparisons that would are left out. What is shown rests on the true counts."
    )


def _few(number: float) -> str:
    return "some" if math.isnan(number) else amount(number)


def _counted(number: float, noun: str) -> str:
    return f"a hidden number of {noun}s" if math.isnan(number) else plural(number, noun)


def risk(report: ValidityReport, name: str) -> str:
    """What to call a stated risk."""
    return quoted(name) if name in report.options.risk else f"the norms of {quoted(name)}"


def p(value: float) -> str:
    shown = pvalue(value)
    return f"p = {shown}" if shown[0].isdigit() else f"p {shown}"


def confidence(report: ValidityReport) -> str:
    return f"{100 * report.options.confidence_level:.12g}%"


def interval(name: str, estimate: Estimate) -> str:
    if estimate.method == "given":
        return "given"
    if math.isnan(estimate.low) and math.isnan(estimate.high):
        return "no interval"
    return f"{figure(name, estimate.low)} to {figure(name, estimate.high)}"


def _with_interval(report: ValidityReport, name: str, estimate: Estimate) -> str:
    if estimate.method == HIDDEN:
        return HIDDEN
    level = "" if math.isnan(estimate.low) else f"{confidence(report)} interval "
    return f"{figure(name, estimate.value)} ({level}{interval(name, estimate)})"


def _whether_aucs_differ(report: ValidityReport) -> Iterator[tuple[str, str]]:
    tests = report.comparisons if len(report.scores) == 2 else report.tests
    for test in tests:
        if test.name == "auc":
            yield "", f"Test that they are equal: {p(test.pvalue)}"


def _data(report: ValidityReport) -> str:
    cohort, count = report.cohort, report.options.count
    name = "standard input" if cohort.source == "-" else cohort.source
    source = f" of {printable(name)}" if name else ""
    if (where := report.options.where) is not None:
        others = "a few" if math.isnan(cohort.n_unselected) else f"{cohort.n_unselected:,}"
        source += f" where {printable(where)} ({others} not selected)"
    counted = f", with counts in {quoted(count)}" if count else ""
    dropped = (
        f"{cohort.n_dropped:,} dropped for missing values" if cohort.n_dropped else "none dropped"
    )
    if math.isnan(cohort.n_dropped):
        return f"Rows{source}{counted}; a few dropped for missing values"
    return f"{plural(cohort.n_rows, 'row')}{source}{counted}; {dropped}"


def _sample(report: ValidityReport) -> str:
    cohort = report.cohort
    size = f"{cohort.n:,} {'people' if cohort.n_clusters is None else 'observations'}"
    groups = [plural(cohort.n_cases, "case"), _counted(cohort.n_controls, "control")]
    if follow_up := cohort.follow_up:
        if follow_up.controls == "event-free":
            groups.append(f"{_few(follow_up.n_competing)} with a competing event")
        groups.append(f"{_few(follow_up.n_censored)} censored")
    classes = listed(groups)
    is_simple = not cohort.has_sampling_weights and cohort.n_clusters is None
    is_simple |= math.isnan(cohort.effective_size)
    effective = "" if is_simple else f"; effective size {cohort.effective_size:,.0f}"
    return f"{size}: {classes}{effective}"


def event(report: ValidityReport) -> str:
    cohort = report.cohort
    by = f", by {horizon(cohort.follow_up)}" if cohort.follow_up else ""
    return f"{quoted(cohort.outcome)} is {label(cohort.event)}{by}"


def horizon(follow_up: FollowUp) -> str:
    unit = f" {follow_up.unit}" if follow_up.unit else ""
    return f"the horizon of {follow_up.horizon:,.12g}{unit}"


def _follow_up(report: ValidityReport, follow_up: FollowUp) -> str:
    options = report.options
    span = f"From {quoted(options.start)} to {quoted(options.end)}"
    if options.time is not None:
        span = f"From the column {quoted(options.time)}"
    share = "" if math.isnan(follow_up.n_censored) else f" ({percent(follow_up.share_censored)})"
    said = f"{span}. Censored before the horizon: {amount(follow_up.n_censored)}{share}."
    if follow_up.controls is None:
        return said
    role = "count as controls" if follow_up.controls == "all" else "are not controls"
    return f"{said} Competing events by then: {amount(follow_up.n_competing)}; these people {role}."


def _base_rate(report: ValidityReport) -> str:
    if report.options.prevalence is None:
        found = next(f for f in report.findings if f.name == "base_rate")
        said = _with_interval(report, found.name, found.estimate)
        return f"{said}, the observed risk by the horizon" if report.cohort.follow_up else said
    return (
        f"{percent(report.options.prevalence)} as given, against "
        f"{percent(report.cohort.base_rate)} in the sample. The calibration indicators are "
        "restated for the given rate; the 2x2 cells are as observed."
    )


def _rule(report: ValidityReport, rule: Rule) -> str:
    means = f"High risk means {quoted(rule.score)} {'>=' if rule.direction == 'higher' else '<='}"
    if not rule.thresholds:
        why = "none was chosen" if rule.choice else "none was given"
        return f"{means} the cut-off; {why}, so tables below try several"
    cutoffs = listed(map(label, rule.thresholds), most=20)
    if len(rule.thresholds) > 1:
        return f"Bins of {quoted(rule.score)} begin at {cutoffs}; {rule.direction} is riskier"
    return f"{means} {cutoffs}" + (_choice(report, rule.choice) if rule.choice else "")


def _choice(report: ValidityReport, choice: Choice) -> str:
    tied = f" (one of {choice.n_tied:,} that tie)" if choice.n_tied > 1 else ""
    said = f", chosen on these data by {choice.criterion}{tied}."
    if choice.spread:
        ends = ("beyond every score" if end is None else label(end) for end in choice.spread)
        said += (
            f" In {confidence(report)} of {choice.n_resamples:,} resamples the choice was "
            f"{' to '.join(dict.fromkeys(ends))}."
        )
    if choice.corrected:
        return f"{said} The indicators at it are corrected out of bag, to expect on other people."
    return f"{said} The indicators at it are not corrected for that, and flatter the score."
