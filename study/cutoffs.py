"""Predictive values averaged over cut-offs, and what a chosen cut-off does on other people."""

from functools import partial
from itertools import product
from math import nan

import numpy as np
from scipy.special import ndtr, ndtri

import rocval as rv
from rocval.simulate import Bigamma, Binormal, Cohort, Independent, Paired, sample
from study.harness import Drawn, Grid, Row, simulated
from study.harness.cells import Interval

SCORES = [Binormal(0.5), Binormal(0.7), Binormal(0.9), Bigamma(0.75), Binormal(0.8).cut(5)]
COHORTS = [
    Cohort(20, 0.5),
    Cohort(100, 0.1),
    Cohort(200, 0.05),
    Cohort(200, 0.5),
    Cohort(1000, 0.1),
]
SIZES = [(10, 10), (10, 90), (50, 50), (100, 900)]
EQUAL = [
    two
    for scores in SCORES[1:3] + SCORES[4:]
    for two in (Paired(scores, scores, 0.6), Independent(scores, scores))
]
AVERAGES = ["average_ppv", "ppv_skill", "nnd_skill", "average_npv", "npv_skill", "nsd_skill"]

CHOSEN_IN = list(product([(15, 15), (20, 80), (150, 300)], (0.5, 0.7, 0.86)))
INDICATORS = ("youden", "sensitivity", "specificity", "ppv", "dor")
OTHER_RULES = [
    *({"criterion": "cost", "cost": 3}, {"criterion": "dor"}),
    *({"criterion": name, "at_least": 0.95} for name in ("sensitivity", "specificity")),
    *({"criterion": "ppv", "at_least": least} for least in (0.5, 0.7)),
]


def averages(name, names=AVERAGES, is_test=False, **options):
    return [Row(name, {"statistic": it, **options}, "", is_test, it) for it in names]


def chosen(size, auc, rule, rng):
    """The corrected table, and the population's indicators at the cut-off that was chosen."""
    cohort = Cohort(sum(size), size[0] / sum(size))
    curve = rv.roc(*sample(Binormal(auc), cohort, rng))
    best = curve.best_cutoff(**rule, n_resamples=160, rng=rng, progress=False)
    if best.threshold is None or best.corrected is None:
        return None
    hits, alarms = ndtr([ndtri(auc) * 2**0.5 - best.threshold, -best.threshold])
    ppv = size[0] * hits / np.dot(size, [hits, alarms])
    dor = hits / (1 - hits) * (1 - alarms) / alarms
    return best.corrected, (hits - alarms, hits, 1 - alarms, ppv, dor), best.apparent


def error(name, place, study, method="corrected"):
    """The interval less the truth, which moves with the cut-off."""
    table = study[0] if method == "corrected" else study[2]
    found, truth = getattr(table, name)(), study[1][place]
    return Interval(nan, found.low - truth, found.high - truth)


def choices(name, rules, n_studies):
    rows = [
        Row(name, partial(error, it, i), "apparent", part=it) for i, it in enumerate(INDICATORS)
    ]
    designs = [(*cell, rule) for cell, rule in product(CHOSEN_IN, rules)]
    return Grid(rows, [Drawn(str(it), partial(chosen, *it)) for it in designs], n_studies)


GRIDS = [
    Grid(averages("Averages and skills"), simulated(SCORES, COHORTS), 1000),
    Grid(
        averages("The same at a given base rate", prevalence=0.05), simulated(SCORES, SIZES), 1000
    ),
    Grid(averages("Two equal averages", AVERAGES[::3], True), simulated(EQUAL, COHORTS), 1000),
    choices("Corrected indicators, cut-off chosen by J", [{}], 1000),
    choices("The same, by a cost, the DOR or a requirement", OTHER_RULES, 1000),
]
