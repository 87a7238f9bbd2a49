"""Predictive values averaged over cut-offs, and what a chosen cut-off does on other people."""

from functools import partial
from itertools import product
from math import nan
from operator import itemgetter

import numpy as np
from scipy.special import ndtr

import rocval as rv
from rocval.simulate import Bigamma, Binormal, Cohort, Independent, Paired, sample
from study import cohorts
from study.harness import Drawn, Grid, Row, simulated
from study.harness.cells import WALD, Interval
from study.populations import PLAIN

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


def average_of(name, prevalence, curve):
    return getattr(curve.averages(prevalence=prevalence), name)


def designed_averages(words, designs):
    asked = [("average_ppv", None), ("npv_skill", None), ("average_ppv", 0.05)]
    rows = [Row(f"Averages, {words}", partial(average_of, *it), WALD, part=str(it)) for it in asked]
    return Grid(rows, cohorts.cells(designs), 500)


def chance_cell(scores, size):
    def draw(rng):
        curve = rv.roc(*sample(scores, size, rng))
        return curve.averages_by_chance(n_resamples=199, rng=rng, progress=False)

    return Drawn(f"{scores}, {size}", draw)


def chance_row(name):
    def ask(table):
        return table["pvalue"][list(table["name"]).index(name)]

    return Row("Averages against chance", ask, is_test=True, part=name)


def rates_at(threshold, auc):
    """The shares of the cases and of the controls who reach it."""
    return ndtr([cohorts.shift_of(auc) - threshold, -threshold])


def chosen(draw, auc, rate, rule, rng):
    """The corrected table, and the population's indicators at the cut-off that was chosen."""
    best = draw(rng).best_cutoff(**rule, n_resamples=160, rng=rng, progress=False)
    if best.threshold is None or best.corrected is None:
        return None
    hits, alarms = rates_at(best.threshold, auc)
    ppv = rate * hits / (rate * hits + (1 - rate) * alarms)
    dor = hits / (1 - hits) * (1 - alarms) / alarms
    return best.corrected, (hits - alarms, hits, 1 - alarms, ppv, dor), best.apparent


def plain_choice(size, auc, rule):
    cohort = Cohort(sum(size), size[0] / sum(size))

    def draw(rng):
        return rv.roc(*sample(Binormal(auc), cohort, rng))

    return Drawn(str((size, auc, rule)), partial(chosen, draw, auc, cohort.base_rate, rule))


def designed_choice(design, rule):
    return Drawn(f"{design}, {rule}", partial(chosen, design.draw, design.auc, design.rate, rule))


def error(name, place, study, method="corrected"):
    """The interval less the truth, which moves with the cut-off."""
    table = study[0] if method == "corrected" else study[2]
    found, truth = getattr(table, name)(), study[1][place]
    return Interval(nan, found.low - truth, found.high - truth)


def choices(name, cells, n_studies):
    rows = [
        Row(name, partial(error, it, i), "apparent", part=it) for i, it in enumerate(INDICATORS)
    ]
    return Grid(rows, cells, n_studies)


def plain_choices(name, rules):
    return choices(name, [plain_choice(*it, rule) for it, rule in product(CHOSEN_IN, rules)], 1000)


def at_percentiles(design, rng):
    """The limits less the truth, which moves with the cut-offs that the percentiles fall on."""
    curve, rate = design.draw(rng), design.rate
    ends, groups = curve.by_percentile([0.25, 0.9]), curve.predictiveness(5)
    hits, alarms = rates_at(ends["threshold"], design.auc) * [[rate], [1 - rate]]
    ppv, npv = hits / (hits + alarms), (1 - rate - alarms) / (1 - hits - alarms)
    cases, controls = -np.diff(rates_at(groups["threshold"][2:4], design.auc))[:, 0]
    middle = rate * cases / (rate * cases + (1 - rate) * controls)
    return {
        name: Interval(nan, table[f"{name}_low"][row] - truth, table[f"{name}_high"][row] - truth)
        for name, table, row, truth in [
            ("npv", ends, 0, npv[0]),
            ("ppv", ends, 1, ppv[1]),
            ("rate", groups, 2, middle),
        ]
    }


BY_CHANCE = product([Binormal(0.5), Binormal(0.5).cut(5)], COHORTS[:4])
FEW_DESIGNS = [*cohorts.DESIGNED["weights"][::3], *cohorts.DESIGNED["eight sites"][::2]]
FEW_RULES = [{}, {"criterion": "sensitivity", "at_least": 0.9}]
RANKED = [*cohorts.designs(cohorts.sampled, [PLAIN], cohorts.SIZES), *FEW_DESIGNS]

GRIDS = [
    Grid(averages("Averages and skills"), simulated(SCORES, COHORTS), 1000),
    Grid(
        averages("The same at a given base rate", prevalence=0.05), simulated(SCORES, SIZES), 1000
    ),
    Grid(averages("Two equal averages", AVERAGES[::3], True), simulated(EQUAL, COHORTS), 1000),
    *(designed_averages(*it) for it in cohorts.DESIGNED.items()),
    *(designed_averages(*it) for it in cohorts.PHASED.items()),
    Grid([chance_row(it) for it in AVERAGES[::3]], [chance_cell(*it) for it in BY_CHANCE], 1000),
    plain_choices("Corrected indicators, cut-off chosen by J", [{}]),
    plain_choices("The same, by a cost, the DOR or a requirement", OTHER_RULES),
    choices(
        "Corrected indicators, weights or clusters",
        [designed_choice(*it) for it in product(FEW_DESIGNS, FEW_RULES)],
        400,
    ),
    Grid(
        [
            Row("Risks at and between percentiles", itemgetter(it), part=it)
            for it in ("ppv", "npv", "rate")
        ],
        [Drawn(str(it), partial(at_percentiles, it)) for it in RANKED],
        500,
    ),
]
