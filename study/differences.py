"""Two tools with weights or clusters, tools that do differ, and indicators compared."""

from functools import partial
from itertools import product

import numpy as np
from scipy.special import ndtri

import rocval as rv
from rocval.simulate import Binormal, Independent, Paired, sample
from study.harness import Drawn, Grid, Row, simulated
from study.populations import COHORTS, SITES, SIZES, WEIGHTS, Sampling

SAMPLED = {
    "weights": [Sampling(weight_sd=0.5), WEIGHTS],
    "clusters": [SITES, Sampling(clusters=40, correlation=0.7)],
}
EITHER = SAMPLED["weights"] + SAMPLED["clusters"]
UNEQUAL = [
    Paired(Binormal(0.8), Binormal(0.75), 0.9),
    Paired(Binormal(0.9), Binormal(0.75, 2), 0.6),
    Paired(Binormal(0.95, 3), Binormal(0.85, 3), 0.9),
    Paired(Binormal(0.9, 2).cut(5), Binormal(0.8).cut(5), 0.8),
    Independent(Binormal(0.95, 3), Binormal(0.6)),
    Independent(Binormal(0.9, 2), Binormal(0.8, 2)),
]
# On a short scale, a model and its revision rate only a few people differently.
REVISED = [
    Paired(Binormal(auc, sd).cut(levels), Binormal(auc - 0.03, sd).cut(levels), correlation)
    for auc, sd, levels, correlation in [(0.55, 0.5, 5, 0.999), (0.92, 1.3, 4, 0.99)]
]
TWINS = [Binormal(auc) for auc in (0.65, 0.8, 0.92)]
PAIRED_TWINS = [Paired(it, it, correlation) for it in TWINS for correlation in (0.3, 0.9)]
INDEPENDENT_TWINS = [Independent(it, it) for it in TWINS]
OF_BOTH_CLASSES = ["youden", "lr_positive", "dor"]
AT_CUT = {"threshold": 0.8}
INDICATORS = ["sensitivity", "ppv", "youden", "dor"]


def sampled_scores(auc, correlation, n, sampling, rng):
    """Two binormal scores of rows of which three in ten are cases, and the data keywords."""
    (luck, first, other), design = sampling.draw(rng, n, 3)
    y = luck < ndtri(0.3)
    second = correlation * first + (1 - correlation**2) ** 0.5 * other
    shift = ndtri(auc) * 2**0.5 * y
    return y, shift + first, shift + second, design


def paired(auc, n, sampling, correlation, rng):
    *columns, design = sampled_scores(auc, correlation, n, sampling, rng)
    return partial(rv.compare_paired, *columns, **design)


def sampled_pairs():
    """Two equal scores in a small and a larger cohort, by how those are sampled."""

    def cell(size, sampling):
        label = f"AUC {size[0]}, {size[1]} rows, {sampling}"
        return Drawn(label, partial(paired, *size, sampling, 0.6))

    sizes = [(0.7, 160), (0.9, 500)]
    return {words: [cell(*it) for it in product(sizes, ways)] for words, ways in SAMPLED.items()}


def of_pair(name, statistics, **options):
    def ask(statistic, compare):
        return compare(statistic, **options)

    return [Row(name, partial(ask, it), is_test=True, part=it) for it in statistics]


def whole_curves(compare):
    return compare(method="venkatraman", n_resamples=79, rng=0, progress=False)


def five_scores(auc, n, sampling, rng):
    (luck, shared, *own), design = sampling.draw(rng, n, 7)
    y = luck < ndtri(0.3)
    common = ndtri(auc) * 2**0.5 * y + 0.8 * shared
    return partial(rv.compare_many, y, (common + 0.6 * np.array(own)).T, **design)


def independent(auc, n, sampling, rng):
    studies = [sampled_scores(auc, 0, n, sampling, rng) for _ in range(2)]
    curves = [rv.roc(y, score, **design) for y, score, _, design in studies]
    return partial(rv.compare_independent, *curves)


def several(scores, count, size, rng):
    curves = [rv.roc(*sample(scores, size, rng)) for _ in range(count)]
    return partial(rv.compare_many, curves, "sensitivity", **AT_CUT)


def tests(name, customary, draw, *settings):
    row = Row(name, lambda compare, **how: compare(**how), customary, is_test=True)
    cells = [Drawn(str(design), partial(draw, *design)) for design in product(*settings)]
    return Grid([row], cells, 600)


def of_indicators(name, statistics, pairs, sizes):
    rows = [Row(name, {"statistic": it, **AT_CUT}, "wald", True, part=it) for it in statistics]
    return Grid(rows, simulated(pairs, sizes), 1000)


GRIDS = [
    Grid([Row("A difference of unequal AUCs", {}, "delong")], simulated(UNEQUAL, SIZES), 2000),
    Grid(
        [Row("The same for a revised short scale", {}, "delong")],
        simulated(REVISED, [(20, 160), (100, 150)]),
        2000,
    ),
    *(
        tests(f"Paired AUCs, {words}", "delong", paired, (0.7, 0.92), (160, 800), ways, (0.3, 0.9))
        for words, ways in SAMPLED.items()
    ),
    *(
        tests(f"Independent AUCs, {words}", "delong", independent, (0.7, 0.92), (160, 800), ways)
        for words, ways in SAMPLED.items()
    ),
    of_indicators("Paired PPVs", ["ppv"], PAIRED_TWINS, COHORTS),
    of_indicators("Paired J, LR+ and DOR", OF_BOTH_CLASSES, PAIRED_TWINS, SIZES),
    of_indicators("Independent sensitivities", ["sensitivity"], INDEPENDENT_TWINS, SIZES),
    of_indicators("Independent J, LR+ and DOR", OF_BOTH_CLASSES, INDEPENDENT_TWINS, SIZES),
    tests("Omnibus test of sensitivities", "wald", several, TWINS, (3, 8), [(15, 15), (80, 80)]),
    Grid(
        [
            *of_pair("Paired indicators, weights or clusters", INDICATORS, **AT_CUT),
            *of_pair("Paired averages, weights or clusters", ["average_ppv", "average_npv"]),
            Row("Venkatraman's test, weights or clusters", whole_curves, is_test=True),
        ],
        [cell for cells in sampled_pairs().values() for cell in cells],
        250,
    ),
    tests("Omnibus test of AUCs, weights or clusters", "", five_scores, [0.8], [200], EITHER),
]
