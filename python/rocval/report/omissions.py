"""What a report does not show, given what it holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rocval.report.model import ValidityReport

_OF_OVERLAP = "Whether two intervals overlap is not a test of their difference."


def of(report: ValidityReport) -> dict[str, str]:
    """Each topic that it leaves out, and why that matters."""
    options, is_timed = report.options, report.cohort.follow_up is not None
    is_plain = not report.is_weighted and report.n_clusters is None
    topics = [
        (
            not report.calibration_bins,
            "Agreement with predicted risks",
            "Many tools publish a risk for each score. No indicator here, least of all the AUC, "
            "checks those risks against what happened.",
        ),
        (
            not is_timed,
            "Time at risk",
            "The outcome is taken as yes or no. The AUC and the other indicators ignore how long "
            "each person was followed, and when the event came.",
        ),
        (is_timed, "Other horizons", "A score can do well in the first months and badly later."),
        (
            is_timed,
            "What does not allow for censoring",
            "The averages over cut-offs, the odds ratio, r_pb, added value, the calibration slope, "
            "miscalibration and reclassification need everyone's outcome, and are left out.",
        ),
        (
            not (is_timed or is_plain),
            "Skill by chance",
            "Noise shows some skill in a small sample. Permutations would say how much, but they "
            "need independent rows without sampling weights.",
        ),
        (
            options.choose_cutoff is None,
            "A best cut-off",
            "That depends on the base rate and on what each kind of error costs, which the ROC "
            "curve does not know. A tool with several risk categories needs a look at each of its "
            "cut-offs.",
        ),
        (
            options.choose_cutoff is not None,
            "Whether the criterion is the right one",
            "Each criterion puts a price on missed cases and on false alarms, stated or not. "
            "Another price, or another base rate, gives another cut-off.",
        ),
        (not report.comparisons, "Comparisons with other scores", _OF_OVERLAP),
        (
            bool(report.comparisons) and options.cutoff is None,
            "Comparisons at cut-offs",
            f"These need cut-offs fixed beforehand. {_OF_OVERLAP}",
        ),
        (
            is_timed and len(report.scores) > 2,
            "A test of all the scores at once",
            "Only pairs are tested at a horizon.",
        ),
        (
            not report.added_value,
            "Added value",
            "The AUC barely moves when a factor is added or removed, even one that changes many "
            "people's category, so comparing AUCs is a poor test of what a factor adds.",
        ),
        (
            report.subgroups is not None,
            "Other populations",
            "The results are for people like these, and flatter a score developed on them.",
        ),
        (
            report.subgroups is not None,
            "Why groups differ",
            "A group with a narrower spread of risk has a lower AUC under the very same score. "
            "Bins, comparisons of scores and added value are for everyone only.",
        ),
        (
            report.subgroups is None,
            "Other populations and subgroups",
            "The results are for people like these, taken together. They may differ between "
            "groups, and they flatter a score that was developed on these same people.",
        ),
    ]
    return {topic: why for is_left_out, topic, why in topics if is_left_out}
