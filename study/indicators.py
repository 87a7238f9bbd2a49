"""A 2x2 table's indicators: sensitivities from 0.3 to 0.98, specificities from 0.5 to 0.99."""

from functools import partial
from itertools import product

from scipy.special import ndtr

import rocval as rv
from study import cohorts
from study.harness import Drawn, Grid, Row, simulated
from study.harness.cells import WALD
from study.populations import COHORTS, EQUAL_PAIRS, SAMPLINGS, SIZES, TESTS
from study.surveys import SURVEYS, THRESHOLD


def indicator(name, statistic, customary, **options):
    return Row(name, {"statistic": statistic, "threshold": 2, **options}, customary)


def at_threshold(statistic, curve, **how):
    return getattr(curve.at(THRESHOLD), statistic)(**how)


def pooled(name, statistics):
    return [Row(name, partial(at_threshold, it), WALD, part=it) for it in statistics]


def of_surveys(design):
    customary = {"sensitivity": "wald", "youden": "wald", "lr_positive": "log", "dor": "log"}
    for statistic, method in customary.items():
        name = "Sensitivity" if statistic == "sensitivity" else "J, LR+ and DOR"
        yield Row(f"{name}, {design}", partial(at_threshold, statistic), method, part=statistic)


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
    indicator("Accuracy", "accuracy", "wilson"),
]
RESTATED = [
    Row(
        "Accuracy, NPV and risk ratio at a given base rate",
        {"statistic": it, "threshold": 2, "prevalence": 0.1},
        part=it,
    )
    for it in ("accuracy", "npv", "risk_ratio")
]
ACROSS_CLASSES = ("ppv", "npv", "accuracy", "risk_ratio", "phi", "kappa")
# Equal AUCs with unequal spreads give unequal sensitivities, so half of the cells test their own
# true difference and not 0.
PAIRED = Row(
    "Paired sensitivities",
    {"statistic": "sensitivity", "threshold": THRESHOLD},
    "wald",
    is_test=True,
)


def unrelated_rating(cohort, positive, sampling):
    def table(rng):
        (latent, score), design = sampling.draw(rng, cohort.n, 2)
        curve = rv.roc(ndtr(latent) < cohort.base_rate, ndtr(score) < positive, **design)
        return curve.at(1)

    return Drawn(f"{cohort}, {positive} positive, {sampling}", table)


GRIDS = [
    Grid(OF_CLASSES, simulated(TESTS, SIZES), 2000),
    Grid(OF_COHORTS, simulated(TESTS, COHORTS), 2000),
    *(Grid(list(of_surveys(name)), cells, 1000) for name, cells in SURVEYS.items()),
    Grid(RESTATED, simulated(TESTS[::2], SIZES), 2000),
    *(
        Grid(
            pooled(f"PPV, NPV, accuracy, risk ratio, phi and kappa, {name}", ACROSS_CLASSES),
            cohorts.cells(designs),
            600,
        )
        for name, designs in cohorts.DESIGNED.items()
    ),
    *(
        Grid(
            pooled(
                f"Indicators, {name}", ("sensitivity", "specificity", "youden", *ACROSS_CLASSES)
            ),
            cohorts.cells(designs),
            600,
        )
        for name, designs in cohorts.PHASED.items()
    ),
    Grid([PAIRED], simulated(EQUAL_PAIRS, SIZES), 1000),
    *(
        Grid(
            [Row(f"Test of one table{words}", rv.ConfusionTable.test, is_test=True)],
            [unrelated_rating(*cell, sampling) for cell in product(COHORTS, (0.1, 0.3, 0.5))],
            2000,
        )
        for words, sampling in SAMPLINGS.items()
    ),
]
