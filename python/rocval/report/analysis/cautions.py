"""What in the data calls for care."""

from collections.abc import Iterator, Sequence

from rocval.errors import plural, quoted
from rocval.report.figures import coefficient, label, percent
from rocval.report.model import ValidityReport
from rocval.report.parts import Cohort, Rule, Split
from rocval.statistics.area import direction_notes
from rocval.statistics.counted import Counted

_SMALL_SAMPLE = 200  # Hanczar and others (2010), as Singh cites them
_FEW_IN_A_CLASS = 30
_FEW_CLUSTERS = 30
_REASSURING_AUC = 0.7
_HEAVY_CENSORING = 0.5


def cautions(curves: Sequence[Counted], report: ValidityReport) -> tuple[str, ...]:
    """Those that can void the report come before those that only blur it."""
    cohort, areas = report.cohort, [f.estimate.value for f in report.findings if f.name == "auc"]
    about_scores = [
        f"{quoted(rule.score)}: {caution}" if len(curves) > 1 else caution
        for curve, rule, auc in zip(curves, report.rules, areas, strict=True)
        for caution in _about_the_score(curve, rule, auc, report.splits)
    ]
    return (
        *about_scores,
        *_about_the_size(cohort),
        *_about_censoring(cohort),
        *_about_missing_rows(cohort),
    )


def _about_the_score(
    curve: Counted, rule: Rule, auc: float, splits: Sequence[Split]
) -> Iterator[str]:
    if len(curve.counts) == 1:
        yield "The score is constant: everybody has the same one, so it tells nobody apart."
    yield from direction_notes(curve)
    yield from curve.scale.notes()
    if rule.choice:
        yield from rule.choice.notes
    for split in splits:
        if split.score == rule.score and rule.thresholds:
            at = f"At {label(split.threshold)}: " if len(rule.thresholds) > 1 else ""
            yield from (at + caution for caution in _about_the_cutoff(split, auc))


def _about_the_cutoff(split: Split, auc: float) -> Iterator[str]:
    remedy = "Check that the cut-off is in the score's units."
    if not split.high_risk:
        yield (
            "Nobody is rated high risk at this cut-off, so every case is missed and the PPV and "
            f"NND are undefined. {remedy}"
        )
        if auc >= _REASSURING_AUC:
            yield (
                f"The AUC is {coefficient(auc)}, yet not one case was predicted. The AUC says how "
                "well people are ranked, not whether the ratings come true."
            )
    if not split.low_risk:
        yield (
            "Nobody is rated low risk at this cut-off, so no control is cleared and the NPV and "
            f"NSD are undefined. {remedy}"
        )


def _about_the_size(cohort: Cohort) -> Iterator[str]:
    if cohort.effective_size < _SMALL_SAMPLE - 0.5:
        yield (
            f"The sample is small: {_size(cohort.n, cohort.effective_size, 'observation')}. "
            f"With under {_SMALL_SAMPLE} people, ROC estimates can be far from the truth."
        )
    for kind, noun, n, effective, affected in (
        ("events", "case", cohort.n_cases, cohort.effective_cases, "sensitivity"),
        ("non-events", "control", cohort.n_controls, cohort.effective_controls, "specificity"),
    ):
        if effective < _FEW_IN_A_CLASS - 0.5:
            yield (
                f"There are few {kind}: {_size(n, effective, noun)}. The AUC, the {affected} and "
                "the ratios rest on these, so go by the intervals."
            )
    if cohort.n_clusters is not None and cohort.n_clusters < _FEW_CLUSTERS:
        yield (
            f"There are few clusters: {cohort.n_clusters}. Variances come from the differences "
            "between clusters, so the intervals are themselves uncertain."
        )


def _size(n: float, effective: float, noun: str) -> str:
    worth = "" if round(effective) == n else f", with an effective size of {effective:,.0f}"
    return plural(n, noun) + worth


def _about_censoring(cohort: Cohort) -> Iterator[str]:
    if cohort.follow_up and (share := cohort.follow_up.share_censored) > _HEAVY_CENSORING:
        yield (
            f"Most people ({percent(share)}) were censored before the horizon, so the results lean "
            "on the rest being like them. An earlier horizon leans on it less."
        )


def _about_missing_rows(cohort: Cohort) -> Iterator[str]:
    if cohort.n_dropped > 0:
        yield (
            f"Missing values left out {plural(cohort.n_dropped, 'row')} of {cohort.n_rows:,} "
            f"({percent(cohort.n_dropped / cohort.n_rows)}). If such rows differ from the rest, "
            "the estimates are biased."
        )
