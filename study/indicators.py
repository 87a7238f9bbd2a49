"""A 2x2 table's indicators: sensitivities from 0.3 to 0.98, specificities from 0.5 to 0.99."""

from study.harness import Grid, Row, simulated
from study.populations import COHORTS, EQUAL_PAIRS, SIZES, TESTS
from study.surveys import SURVEYS, THRESHOLD


def indicator(name, statistic, customary, **options):
    return Row(name, {"statistic": statistic, "threshold": 2, **options}, customary)


def sensitivity(curve, **how):
    return curve.at(THRESHOLD).sensitivity(**how)


OF_CLASSES = [
    indicator("Sensitivity", "sensitivity", "wilson"),
    indicator("PPV at a given base rate", "ppv", "log", prevalence=0.1),
    indicator("Youden's J", "youden", "wald"),
    indicator("LR+", "lr_positive", "log"),
    indicator("LR-", "lr_negative", "log"),
    indicator("DOR", "dor", "log"),
]
OF_COHORTS = [
    indicator("PPV and NND", "ppv", "wilson"),
    indicator("NPV and NSD", "npv", "wilson"),
    indicator("Risk ratio", "risk_ratio", "log"),
]
PAIRED = Row(
    "Paired sensitivities",
    {"statistic": "sensitivity", "threshold": THRESHOLD},
    "wald",
    is_test=True,
)

GRIDS = [
    Grid(OF_CLASSES, simulated(TESTS, SIZES), 2000),
    Grid(OF_COHORTS, simulated(TESTS, COHORTS), 2000),
    *(
        Grid([Row(f"Sensitivity, {name}", sensitivity, "wald", part="sensitivity")], cells, 1000)
        for name, cells in SURVEYS.items()
    ),
    Grid([PAIRED], simulated(EQUAL_PAIRS, SIZES), 1000),
]
