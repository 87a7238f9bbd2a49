"""What a reader needs beside the numbers: the layout, and each meaning and limitation.

With the core's catalogue, these texts cover the pitfalls in Singh (2013), Behavioral Sciences and
the Law 31, 8-22.
"""

from rocval.statistics.indicators import INDICATORS, Indicator
from rocval.statistics.naming import AVERAGES

FACETS = {
    "calibration": "Calibration: did the ratings come true?",
    "discrimination": "Discrimination: were cases rated above controls?",
}
FOCUSES = {"everyone": "Everyone", "high-risk": "High-risk group", "low-risk": "Low-risk group"}

LAYOUT = (
    'The layout is that of Singh (2013, Figure 1), and "calibration" has his sense: predictive '
    "values, which look forward from a rating to the outcome. Neither half can stand in for the "
    "other."
)

_AUC = Indicator(
    name="auc",
    label="Area under the ROC curve (AUC)",
    facet="discrimination",
    focus="everyone",
    depends_on_base_rate=False,
    meaning="The chance that a case has a riskier score than a control; ties count half.",
    limitation=(
        "It measures ranking, not prediction: it can be 1 while nobody is rated high risk, and "
        "being significantly above 0.5 shows neither that high-risk people are found nor that the "
        "score beats betting on the base rate. It looks back from the outcome and ignores the base "
        "rate, on which every decision depends. It folds all cut-offs into one number and is "
        "unreliable below about 200 people. Benchmarks for its size disagree and were not made "
        "for prediction, so none is applied here."
    ),
)

_FITTED_AUC = _AUC._replace(
    name="fitted_auc",
    label="Area under the fitted curve (fitted AUC)",
    meaning="The AUC of a smooth curve through the observed cut-offs.",
    limitation=(
        "It is only as right as the model, above all where no cut-off was observed. For a few "
        "ratings it describes a finer scale that nobody used, and so is usually above the AUC."
    ),
)

CONSTRUCTION = (
    "The averages and their skills answer Singh's call for indicators of each end that need no "
    "cut-off. They are rocval's own construction from known parts, not an established standard."
)


def _family(
    facet: str, on_base_rate: bool, limitation: str, *members: tuple[str, str, str]
) -> list[Indicator]:
    """Indicators with one limitation, each given by its name, its label and its meaning."""
    focus = {"high": "high-risk", "low": "low-risk"}
    return [
        Indicator(
            name,
            label,
            facet,
            focus.get(name.rpartition("_")[2], "everyone"),
            on_base_rate,
            meaning,
            limitation,
        )
        for name, label, meaning in members
    ]


_CONCORDANCE = _family(
    "discrimination",
    False,
    "It counts only the pairs whose order could be seen, so it depends on the censoring. Like the "
    "AUC, it measures ranking and not prediction.",
    (
        "concordance",
        "Concordance (Harrell's C)",
        "Of two people, the chance that the one whose event comes first, within the horizon, has "
        "the riskier score.",
    ),
)

_ODDS_RATIOS = _family(
    "discrimination",
    False,
    "It needs no cut-off, but it cannot tell a tool that finds cases from one that clears "
    "controls, and it is near the risk ratio only when the outcome is rare. It assumes that every "
    "point counts alike.",
    (
        "odds_ratio",
        "Logistic odds ratio per point",
        "The factor by which the odds of the outcome grow with each point of the score, or with "
        "a smaller step where that is named.",
    ),
    (
        "odds_ratio_per_sd",
        "Logistic odds ratio per SD",
        "The same for a standard deviation of the score, which suits comparing scales.",
    ),
    (
        "adjusted_odds_ratio",
        "Adjusted odds ratio per point",
        "The odds ratio for a point or step among people who are alike in the covariates.",
    ),
    (
        "adjusted_odds_ratio_per_sd",
        "Adjusted odds ratio per SD",
        "The same for a standard deviation of the score.",
    ),
)

_CORRELATIONS = _family(
    "discrimination",
    True,
    "It mixes finding cases with clearing controls, and it would treat ordered categories as "
    "measurements. Its ceiling falls as the base rate leaves 50% (for a normal score, to 0.47 at "
    "5% and 0.27 at 1%), so judge it against that ceiling. Its usual significance test rests on "
    "assumptions that a yes/no outcome breaks, and likelihood tests need some 500 people.",
    (
        "point_biserial",
        "Point-biserial correlation (r_pb)",
        "Pearson's correlation between the score and the outcome.",
    ),
    (
        "point_biserial_maximum",
        "Largest r_pb, for a normal score",
        "What a normally distributed score that made no errors would reach at this base rate.",
    ),
    (
        "point_biserial_maximum_in_sample",
        "Largest r_pb, for these scores",
        "What these very scores would reach if the riskiest of them were the cases'.",
    ),
)

_OF_RISKS = [
    *_family(
        "calibration",
        True,
        "Errors in opposite directions cancel, so look at each side and each bin. A ratio of 1 "
        "does not show that the risks tell people apart, and it holds for this population only.",
        ("expected", "Mean stated risk", "The share of people expected to have the outcome."),
        (
            "observed_expected",
            "Observed / expected (O/E)",
            "Cases observed over cases expected. Below 1, the stated risks are too high.",
        ),
        (
            "observed_expected_high",
            "O/E, high side",
            "The same among people whose stated risk is at least the base rate.",
        ),
        (
            "observed_expected_low",
            "O/E, low side",
            "The same among people whose stated risk is below the base rate.",
        ),
    ),
    *_family(
        "calibration",
        True,
        "They see only faults that are a straight line in the log odds.",
        (
            "in_the_large",
            "Calibration in the large",
            "What must be added to everyone's log odds to expect the right number of cases.",
        ),
        (
            "slope",
            "Calibration slope",
            "It should be 1. Below 1 the risks are too extreme, and above 1 too timid.",
        ),
    ),
    *_family(
        "calibration",
        True,
        "It mixes calibration with discrimination, and is small for any rare outcome.",
        ("brier", "Brier score", "The mean squared difference between risk and outcome."),
        (
            "brier_skill",
            "Brier skill",
            "The same, rescaled so that betting the base rate is 0 and perfection is 1.",
        ),
    ),
    *_family(
        "calibration",
        True,
        "Chance alone makes it positive, the more so in a small sample, so read it against what "
        "right risks would show. The split into sides is rocval's own construction.",
        (
            "miscalibration",
            "Miscalibration",
            "How far the Brier score would fall if the risks were put right, keeping their order.",
        ),
        (
            "miscalibration_high",
            "Miscalibration, high side",
            "The part of it that harms decisions at thresholds above the base rate.",
        ),
        (
            "miscalibration_low",
            "Miscalibration, low side",
            "The part of it that harms decisions at thresholds below the base rate.",
        ),
    ),
]

MOVES = {"nri": "NRI, by category", "continuous_nri": "NRI, any change", "idi": "IDI"}

RECLASSIFICATION = (
    "The net reclassification index (NRI) is the share moved the right way less the share moved "
    "the wrong way; the integrated discrimination improvement (IDI) is the mean change in risk the "
    "right way. Above 0 favours the new risk. The sum weighs all cases equally with all controls. "
    "Both can reward a miscalibrated risk, and flatter one that was fitted to these people."
)

DOR_CORRECTIONS = {"dor_plus_half": 0.5, "dor_plus_one": 1.0}


def _corrected_dor(name: str, source: str) -> Indicator:
    added = DOR_CORRECTIONS[name]
    return INDICATORS["dor"]._replace(
        name=name,
        label=f"DOR, +{added:g} to each cell ({source})",
        meaning=f"The DOR after {added:g} is added to all four cells, because one is empty.",
        limitation="The amount added is a convention, and with small cells it decides the result.",
    )


def _in_reading_order() -> list[Indicator]:
    entries = [_AUC, _FITTED_AUC, *_CONCORDANCE, *INDICATORS.values(), *AVERAGES.values()]
    entries += [*_ODDS_RATIOS, *_CORRELATIONS]
    after_dor = entries.index(INDICATORS["dor"]) + 1
    corrected = map(_corrected_dor, DOR_CORRECTIONS, ("Haldane", "Singh"))
    entries[after_dor:after_dor] = corrected
    return sorted(entries, key=lambda entry: list(FACETS).index(entry.facet))


GRID = {entry.name: entry for entry in _in_reading_order()}
"""The indicators of a score, which have a place in Singh's grid."""
RISK_ENTRIES = {entry.name: entry for entry in _OF_RISKS}
ENTRIES = GRID | RISK_ENTRIES
