"""Several equal AUCs, strata with one odds ratio, and a single table's phi and kappa."""

from functools import partial
from itertools import product

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

import rocval as rv
from study.harness import Drawn, Grid, Row, known
from study.populations import PLAIN, WEIGHTS, Sampling

# The number of scores, the cases and controls, the AUC, and the scores' correlation if they are
# of the same people.
MANY = [
    *((3, (10, 10), 0.6, 0.5), (3, (100, 100), 0.75, 0.9), (8, (10, 100), 0.95, 0.5)),
    *((8, (30, 60), 0.8, 0.9), (20, (30, 300), 0.75, 0.3), (4, (10, 200), 0.9, 0.0)),
    *((3, (10, 10), 0.75, None), (3, (100, 100), 0.6, None), (8, (10, 100), 0.95, None)),
    *((8, (50, 50), 0.9, None), (20, (20, 60), 0.75, None)),
]
# The number of strata, the people in each, and how they are sampled.
STRATA = [
    *((*size, PLAIN) for size in [(2, 20), (3, 200), (20, 20), (200, 4)]),
    *((*size, WEIGHTS) for size in [(2, 50), (5, 200), (20, 20)]),
    *((3, 100, Sampling(clusters=k, correlation=0.3)) for k in (6, 20, 100)),
    (10, 40, Sampling(clusters=40, correlation=0.7)),
]
# The number of people and the base rate, then the sensitivity and the specificity.
TABLES = list(
    product(
        [(20, 0.5), (50, 0.3), (100, 0.1), (200, 0.05), (200, 0.5), (1000, 0.1)],
        product((0.5, 0.75, 0.95), (0.6, 0.8, 0.95)),
    )
)


def many(count, size, auc, correlation, rng):
    y = np.arange(sum(size)) < size[0]
    shared, *own = rng.normal(size=(count + 1, len(y)))
    alike, shift = correlation or 0, ndtri(auc) * 2**0.5 * y
    scores = {
        str(i): shift + alike**0.5 * shared + (1 - alike) ** 0.5 * it for i, it in enumerate(own)
    }
    if correlation is None:
        return partial(rv.compare_many, {name: rv.roc(y, it) for name, it in scores.items()})
    return partial(rv.compare_many, y, scores)


def strata(count, people, sampling, odds_ratio, rng):
    """Risks of the low-rated run from 0.1 to 0.5 over the strata."""
    (rating, luck), design = sampling.draw(rng, count * people, 2)
    by, is_high = np.arange(count).repeat(people), rating > 0.3
    log_odds = np.linspace(logit(0.1), 0, count)[by] + np.log(odds_ratio) * is_high
    return partial(
        rv.compare_strata, ndtr(luck) < expit(log_odds), 1 * is_high, by, threshold=1, **design
    )


def table_cell(cohort, rates):
    (n, rate), (sensitivity, specificity) = cohort, rates
    shares = np.outer([rate, 1 - rate], [1, 1]) * [
        [1 - sensitivity, sensitivity],
        [specificity, 1 - specificity],
    ]

    def table(counts):
        return rv.Curve.from_counts(*np.reshape(counts, (2, 2)), [0, 1]).at(1)

    return Drawn(
        f"{cohort}, {rates}",
        lambda rng: table(rng.multinomial(n, shares.ravel())),
        lambda row: row.ask(table((1e9 * shares).round())).value,
    )


def strata_cells(*odds_ratios):
    return [
        Drawn(
            f"{it[0]} strata of {it[1]}, {it[2]}, odds ratio {ratio}",
            partial(strata, *it, ratio),
            known(ratio),
        )
        for it, ratio in product(STRATA, odds_ratios)
    ]


def any_pair(compare):
    return compare().pairs["adjusted_pvalue"].min()


OF_MANY = [
    Row("Omnibus test of AUCs", lambda compare, **how: compare(**how), "delong", is_test=True),
    Row("Any pair, after Holm's correction", any_pair, is_test=True),
]
OF_STRATA = [
    Row("Common odds ratio", lambda compare: compare().odds_ratio),
    Row("Homogeneity", lambda compare, **how: compare(**how).homogeneity, "tarone", is_test=True),
]
ASSOCIATION = Row("Association in strata", lambda compare: compare().association, is_test=True)
OF_TABLES = [
    Row("Phi", rv.ConfusionTable.phi, "wald"),
    Row("Kappa", rv.ConfusionTable.kappa, "wald"),
]

GRIDS = [
    Grid(OF_MANY, [Drawn(str(design), partial(many, *design)) for design in MANY], 2000),
    Grid(OF_STRATA, strata_cells(1, 4), 600),
    Grid([ASSOCIATION], strata_cells(1), 1000),
    Grid(OF_TABLES, [table_cell(*it) for it in TABLES], 1000),
]
