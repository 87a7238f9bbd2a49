"""A methods paragraph for an author to paste. Each sentence depends on what the report holds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocval.errors import listed, plural, quoted
from rocval.report import references, statements
from rocval.report.document import Block, Bullets, Heading, Paragraph
from rocval.report.figures import label, percent
from rocval.report.sections import fits, prose, subgroups
from rocval.report.sections.provenance import provenance

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport

_MOVER = "the method of variance estimates recovery (MOVER; Zou and Donner 2008)"


def methods(report: ValidityReport) -> Iterator[Block]:
    topics = [
        _design,
        _censoring,
        _cutoffs,
        _area,
        fits.method,
        _tables,
        _overall,
        _risks,
        _comparisons,
    ]
    topics.append(subgroups.methods)
    paragraph = " ".join(sentence for topic in topics for sentence in topic(report))
    yield Heading("Methods")
    yield Paragraph(paragraph)
    yield from references.cited_in(paragraph)
    yield Heading("Each interval and test", 2)
    yield Bullets(prose.each_method(report))
    if report.options.choose_cutoff is None:
        yield Paragraph(
            "Intervals take a cut-off as fixed beforehand: one picked on these data flatters the "
            "score.",
            is_note=True,
        )
    yield from provenance(report)


def _methods_of(report: ValidityReport, *names: str) -> str:
    """The methods of those of these indicators that could be estimated, as one text to search."""
    return "; ".join(
        found.estimate.method
        for found in report.findings
        if found.name in names and not math.isnan(found.estimate.value)
    )


def _design(report: ValidityReport) -> Iterator[str]:
    options, cohort = report.options, report.cohort
    yield (
        f"The predictive validity of {listed(map(quoted, report.scores), most=50)} was assessed "
        f"with rocval {report.version}, by indicators of both calibration and discrimination "
        "(Singh 2013)."
    )
    if cohort.n_dropped:
        yield "Rows with a missing value were left out; nothing was imputed."
    if options.weight_clusters_equally:
        yield "Each row was weighted by the inverse of its cluster's number of rows."
    allowed = ["sampling weights"] * cohort.has_sampling_weights
    if cohort.n_clusters is not None:
        allowed.append(plural(cohort.n_clusters, "cluster"))
    level = f"Confidence intervals were two-sided at {statements.confidence(report)} and"
    if allowed:
        yield (
            f"{level} allowed for {listed(allowed)}, through linearised variances, effective "
            "sample sizes and rocval's own allowances for small samples."
        )
    else:
        yield f"{level} took people as independent."


def _censoring(report: ValidityReport) -> Iterator[str]:
    if (follow_up := report.cohort.follow_up) is None:
        return
    strata = report.options.censoring_strata
    within = f" within each value of {quoted(strata)}" if strata else ""
    yield (
        f"Cases had the event by {statements.horizon(follow_up)}. Cases and controls were weighted "
        f"by the inverse of their chance of staying uncensored, estimated by Kaplan-Meier{within} "
        "(Uno et al. 2007), and the intervals allowed for that estimate. This assumes that "
        f"censoring is unrelated to the score and the event{within}."
    )
    if follow_up.controls is not None:
        role = "counted" if follow_up.controls == "all" else "did not count"
        yield f"People with a competing event {role} as controls (Blanche et al. 2013)."


def _cutoffs(report: ValidityReport) -> Iterator[str]:
    chosen = [rule.choice for rule in report.rules if rule.choice and rule.thresholds]
    if report.options.cutoff is not None:
        given = [label(threshold) for rule in report.rules for threshold in rule.thresholds]
        given = given if len(set(given)) > 1 else given[:1]
        subject = "The cut-offs {} were" if len(given) > 1 else "The cut-off {} was"
        yield f"{subject.format(listed(given, most=50))} taken as fixed beforehand."
    elif chosen:
        yield f"A cut-off was chosen on these data by {chosen[0].criterion}."
        if corrected := [choice for choice in chosen if choice.corrected]:
            counts = listed(dict.fromkeys(f"{c.n_resamples:,}" for c in corrected), last="or")
            yield (
                f"It was chosen again in each of {counts} bootstrap resamples (seed "
                f"{report.options.seed}), and its 2x2 table was corrected for the optimism that "
                "the people left out of them showed, by a rule of rocval's own."
            )
        if len(corrected) < len(chosen):
            which = "Where that could not be done, its" if corrected else "Its"
            yield f"{which} indicators were not corrected for the choice, and flatter the score."
    elif report.splits:
        yield "No cut-off was singled out; indicators were computed at several observed scores."
    if report.options.prevalence is not None:
        yield (
            "Indicators of calibration were restated by Bayes' rule for a base rate of "
            f"{percent(report.options.prevalence)}, taken as known."
        )


def _area(report: ValidityReport) -> Iterator[str]:
    used = _methods_of(report, "auc")
    area, variance = "area under the ROC curve (AUC)", "a linearised variance"
    if report.cohort.follow_up:
        area = f"cumulative/dynamic {area}"
    elif "Obuchowski" in used:
        variance = "the variance for clustered data (Obuchowski 1997)"
    elif "DeLong" in used:
        variance = "DeLong's variance (DeLong et al. 1988)"
    widened = ""
    if "Newcombe" in used or "largest variance" in used:
        bound = " and that of the largest possible variance" * ("largest variance" in used)
        score = "the score interval (Newcombe 2006)"
        widened = f", and with sparse data was widened to hold {score}{bound}"
    yield f"The {area} counted ties as half."
    yield f"Its interval used {variance} on the logit scale{widened}."
    if _methods_of(report, "concordance"):
        yield "Concordance up to the horizon was Harrell's C (Harrell et al. 1982)."


def _tables(report: ValidityReport) -> Iterator[str]:
    of_shares = _methods_of(report, "base_rate", "sensitivity", "specificity", "ppv", "npv")
    if "Agresti-Coull" in of_shares:
        few = ", widened to exact limits for ten people or fewer" * ("for few people" in of_shares)
        yield f"Proportions had adjusted Wald intervals (Agresti and Coull 1998){few}."
    if "MOVER" in _methods_of(report, "youden"):
        restated = "restated predictive values, " * ("MOVER" in _methods_of(report, "ppv", "npv"))
        yield (
            f"These were combined by {_MOVER} for {restated}likelihood ratios, the risk ratio and "
            "Youden's J. The numbers needed to detain and safely discharged took their limits "
            "from the predictive values."
        )
    if "Woolf" in _methods_of(report, "dor"):
        yield "The diagnostic odds ratio had the logit interval (Woolf 1955)."
    if _methods_of(report, "dor_plus_half"):
        yield "Where a cell was empty, the odds ratio was also given with 0.5 and 1 added to each."


def _overall(report: ValidityReport) -> Iterator[str]:
    if _methods_of(report, "average_ppv"):
        tests = dict.fromkeys(t.method for t in report.tests if t.name == "ppv_skill")
        how = listed((method.removesuffix(", one-sided") for method in tests), last="or")
        tested = f", and tested one-sidedly against {how} (seed {report.options.seed})"
        yield (
            "Predictive values were also averaged over cut-offs, a construction of rocval's own"
            f"{tested if tests else ''}."
        )
    if used := _methods_of(report, "odds_ratio"):
        how = listed(dict.fromkeys(used.split("; ")), last="or")
        yield f"The odds ratio for a rise in the score came from logistic regression ({how})."
    if fitted := [a for a in report.added_value if not math.isnan(a.pvalue)]:
        adjusted = listed(map(quoted, report.options.adjust), most=50)
        bases = [adjusted] * bool(adjusted) + ["the first score"] * (len(report.scores) > 1)
        how = listed(dict.fromkeys(addition.method for addition in fitted), last="or")
        yield (
            f"What a score added to {' and to '.join(bases)} was tested in a logistic "
            f"regression ({how})."
        )


def _risks(report: ValidityReport) -> Iterator[str]:
    if not report.calibration_bins:
        return
    risks = listed((statements.risk(report, bins.score) for bins in report.calibration_bins), 50)
    measures = ["observed over expected cases (overall and in bins)", "the Brier score"]
    if _methods_of(report, "slope", "in_the_large"):
        measures.append("logistic recalibration (Cox 1958)")
    if _methods_of(report, "miscalibration"):
        measures.append("isotonic miscalibration (Dimitriadis et al. 2021)")
    yield f"The risks from {risks} were checked by {listed(measures)}."
    if tests := dict.fromkeys(t.method for t in report.tests if t.name == "miscalibration"):
        yield f"Miscalibration was tested against {listed(tests, last='or')}."
    elif any(test.name.startswith("miscalibration") for test in report.tests):
        yield "Miscalibration on each side of the base rate had a robust score test."
    if moves := {move.name for move in report.reclassification}:
        edges = listed(map(percent, report.options.risk_thresholds), most=100)
        by_category = f" and the net reclassification index at risks of {edges}" * ("nri" in moves)
        yield (
            "Later risks were compared with the first by the integrated discrimination "
            f"improvement{by_category} (Pencina et al. 2008), and by the continuous net "
            "reclassification index (Pencina et al. 2011)."
        )


def _comparisons(report: ValidityReport) -> Iterator[str]:
    compared = {c.name for c in report.comparisons if not math.isnan(c.pvalue)}
    if not compared:
        return
    how = "MOVER" if "MOVER" in _methods_of(report, "youden") else _MOVER
    but = ", and Brier scores by a skew-adjusted Wald test" * ("brier" in compared)
    if any(c.estimate.method == "Tango" for c in report.comparisons):
        but = ", but sensitivities and specificities by a score interval and test (Tango 1998)"
    yield f"Scores were compared in pairs on the same people by {how}{but}."
    if len(report.scores) == 2:
        return
    if any(not math.isnan(c.adjusted_pvalue) for c in report.comparisons):
        yield (
            "P-values were adjusted for the number of pairs (Holm 1979), and a test of rocval's "
            "own asked whether all the scores were alike."
        )
    else:
        yield "Nothing allowed for the number of pairs."
