"""The default bootstrap of statistics other than a plain AUC, and the permutation test."""

from functools import partial
from itertools import chain, product
from zlib import crc32

import rocval as rv
from rocval.simulate import Binormal, Cohort, run, sample
from study.harness import Drawn, Grid, Row, simulated
from study.populations import COHORTS, SIZES, TESTS
from study.surveys import SURVEYS, THRESHOLD, cells, clustered, informative, unrelated

CONTINUOUS = [Binormal(0.65), Binormal(0.8, 2), Binormal(0.92)]
SCORES = [*CONTINUOUS, Binormal(0.8).cut(5)]
USELESS = [Binormal(0.5), Binormal(0.5).cut(5)]
QUIET = {"n_resamples": 399, "progress": False}


def resampled(name, statistic, **options):
    asked = {"statistic": statistic, "method": "bootstrap", "n_resamples": 999, **options}
    return Row(name, asked, "bootstrap-percentile", part=statistic)


def drawn(scores, size, rng):
    return rv.roc(*sample(scores, size, rng))


def seed_of(curve):
    """Each study needs its own, or all would share the luck of the same resamples."""
    return crc32(curve.scores.tobytes() + curve.cases.tobytes())


def auc(curve):
    return curve.auc().value


def youden(curve):
    table = curve.at(THRESHOLD)
    cases, controls = table.tp + table.fn, table.fp + table.tn
    return table.tp / cases - table.fp / controls if cases and controls else float("nan")


def of_function(name, function):
    def ask(curve, **how):
        return rv.bootstrap(curve, function, rng=seed_of(curve), **QUIET, **how)

    return Row(name, ask, "percentile", part=function.__name__)


def function_cell(scores, size):
    def truth(row):
        threshold = None if row.part == "auc" else THRESHOLD
        return run(scores, size, row.part, threshold=threshold, n_studies=2)["truth"][0]

    return Drawn(f"{scores}, {size}", partial(drawn, scores, size), truth)


def of_design(curve, **how):
    return rv.bootstrap(curve, rng=seed_of(curve), **QUIET, **how)


def permuted(curve):
    return rv.permutation_test(curve, rng=seed_of(curve), **QUIET)


INDICATORS = [
    resampled("An indicator", name, threshold=2)
    for name in ("sensitivity", "ppv", "youden", "lr_positive", "dor")
]
PARTS = [
    resampled("A part of the curve", "partial_auc", specificity=(0.8, 1)),
    resampled("A part of the curve", "sensitivity", specificity=0.9),
]
AVERAGES = [resampled("An average", name) for name in ("average_ppv", "npv_skill")]
FUNCTIONS = [of_function("A function of your own", it) for it in (auc, youden)]
DESIGNED = Row("The AUC, weights or clusters", of_design, "percentile", part="auc")
FUNCTION_SIZES = [(10, 10), (15, 60), (40, 40)]
FEW_DESIGNS = [
    *cells(clustered, [(10, 20, "sites"), (30, 4, "people")], [0.3]),
    *cells(unrelated, [(50, 50)], [1]),
    *cells(informative, [(50, 50)], [0.5]),
    *cells(informative, [(600, 600)], [0.9]),
]

GRIDS = [
    Grid(INDICATORS, simulated(TESTS[::4], COHORTS), 500),
    Grid(PARTS, simulated(SCORES, SIZES), 300),
    Grid(AVERAGES, simulated(SCORES, [*COHORTS[:4], Cohort(300, 0.3)]), 300),
    Grid([DESIGNED], [*chain(*SURVEYS.values()), *cells(informative, [(800, 800)], [0.9])], 300),
    Grid(FUNCTIONS, [function_cell(*it) for it in product(CONTINUOUS, FUNCTION_SIZES)], 200, 5),
    Grid([of_function("The same, weights or clusters", auc)], FEW_DESIGNS, 200, 5),
    Grid(
        [Row("Permutation test", permuted, is_test=True)],
        [Drawn(str(it), partial(drawn, *it)) for it in product(USELESS, SIZES[:5])],
        1000,
    ),
]
