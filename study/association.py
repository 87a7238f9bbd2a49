"""Logistic outcomes at log odds ratios of 0 and 1, for normal, log-normal and binary scores."""

from functools import cached_property, partial
from itertools import product
from operator import attrgetter

import numpy as np
from scipy.special import expit, logit, ndtr

import rocval as rv
from study.harness import WALD, Drawn, Grid, Row, asked_of, known
from study.harness.cells import Interval
from study.populations import EVERYONE, PLAIN, WEIGHTS, Sampling

SHAPES = {
    "normal": lambda normal: normal,
    "log-normal": lambda normal: np.exp(0.7 * normal) - 1,
    "binary": lambda normal: 1.0 * (normal > 0.5),
}
# The number of people, the risk at a score of 0, and how they are sampled.
DESIGNS = [
    *((n, risk, PLAIN) for n, risk in [(20, 0.5), (50, 0.3), (200, 0.05), (300, 0.3)]),
    *((n, risk, WEIGHTS) for n, risk in [(50, 0.5), (200, 0.1), (300, 0.3)]),
    (300, 0.3, Sampling(clusters=5, correlation=0.2)),
    (200, 0.1, Sampling(clusters=10, correlation=0.2)),
    (120, 0.3, Sampling(clusters=30, correlation=0.5)),
]


class Cohort:
    """Only the score bears on the outcome. A rival score and four covariates go with it."""

    def __init__(self, n, risk, sampling, shape, effect, rng):
        (own, luck, *others), self.design = sampling.draw(rng, n, 7)
        self.score, self.rival = (SHAPES[shape](it) for it in (own, 0.6 * own + 0.8 * others[0]))
        self.covariates = np.transpose(others[1:] + 0.3 * own)
        self.y = ndtr(luck) < expit(logit(risk) + effect * self.score)
        self.old, self.new = (expit(logit(risk) + it) for it in (self.rival / 2, self.score))
        self.threshold = expit(logit(risk) + 0.4)

    def odds_ratio(self, is_adjusted, **how):
        adjust = self.covariates if is_adjusted else None
        return rv.odds_ratio(self.y, self.score, adjust=adjust, **self.design, **how).per_point

    def added_value(self, **how):
        return rv.added_value(self.y, self.score, self.covariates, **self.design, **how)

    def r(self, **how):
        return rv.point_biserial(self.y, self.score, **self.design, **how)

    def difference_of_r(self, **how):
        return rv.compare_correlations(self.y, self.score, self.rival, **self.design, **how)

    def between_groups(self, **how):
        # The groups are alike, of unequal size, and share the clusters.
        group = np.arange(len(self.y)) % 7 < 3
        return rv.compare_correlations(self.y, self.score, by=group, **self.design, **how)

    def between_outcomes(self, **how):
        other = self.covariates[:, 0] > 0.3
        return rv.compare_correlations(self.y, self.score, y_true_b=other, **self.design, **how)

    @cached_property
    def moves(self):
        risks = self.old, self.new, self.threshold
        return {m: rv.reclassification(self.y, *risks, method=m, **self.design) for m in METHODS}

    @cached_property
    def benefits(self):
        return rv.net_benefit(self.y, self.new, self.threshold, **self.design)

    @cached_property
    def benefits_at_a_prevalence(self):
        return rv.net_benefit(self.y, self.new, self.threshold, prevalence=0.2, **self.design)


METHODS = ("auto", "wald")


def population(risk, shape, effect):
    return Cohort(EVERYONE, risk, PLAIN, shape, effect, np.random.default_rng(0))


def cells(shapes, effects, truth=None, designs=DESIGNS):
    return [
        Drawn(
            f"{n} people, risk {risk}, {sampling}, {shape}, effect {effect}",
            partial(Cohort, n, risk, sampling, shape, effect),
            truth(effect) if truth else asked_of(population, risk, shape, effect),
        )
        for (n, risk, sampling), shape, effect in product(designs, shapes, effects)
    ]


def index(name, field, part):
    read = attrgetter(f"{field}.{part}")
    return Row(name, lambda it, method="auto": read(it.moves[method]), "wald", part=part)


def benefit(table, column, prefix, cohort):
    columns = column, f"{prefix}low", f"{prefix}high", f"{prefix}se"
    return Interval(*(getattr(cohort, table)[it][0] for it in columns))


ODDS = [
    Row("Odds ratio", partial(Cohort.odds_ratio, is_adjusted=False), "wald"),
    Row("Odds ratio, four covariates", partial(Cohort.odds_ratio, is_adjusted=True), "wald"),
]
R = Row("r", Cohort.r, "fisher")
TEST_OF_R = Row("Test of r", lambda it, **how: it.r(**how).test, "fisher", is_test=True)
INDICES = {"NRI": "nri", "Continuous NRI": "continuous_nri", "IDI": "idi"}
OF_TWO_SCORES = [
    Row("Difference of two scores' r", Cohort.difference_of_r, "steiger"),
    *(index(*it, part) for it in INDICES.items() for part in ("cases", "controls", "total")),
]
PREFIXES = {"net_benefit": "", "treat_all": "treat_all_", "gain": "gain_"}
BENEFITS = [Row(f"`{it}`", partial(benefit, "benefits", it, PREFIXES[it]), WALD) for it in PREFIXES]
AT_A_PREVALENCE = [
    Row(
        "Net benefit at a given prevalence",
        partial(benefit, "benefits_at_a_prevalence", it, PREFIXES[it]),
        WALD,
        part=it,
    )
    for it in ("net_benefit", "gain")
]
ADDED_VALUE = Row("Added value, four covariates", Cohort.added_value, "wald", is_test=True)
OF_TWO_GROUPS = Row("Difference of two groups' r", Cohort.between_groups, "fisher")
OF_TWO_OUTCOMES = Row("Difference of two outcomes' r", Cohort.between_outcomes, "steiger")
FIVE_SITES = [
    (n, risk, Sampling(clusters=5, correlation=correlation))
    for (n, risk), correlation in product([(300, 0.1), (300, 0.5)], (0.1, 0.4))
]

GRIDS = [
    Grid(ODDS, cells(SHAPES, (0, 1), lambda effect: known(np.exp(effect))), 400),
    Grid([ADDED_VALUE], cells(["normal"], [0]), 600),
    Grid([R], cells(SHAPES, (0, 1)), 400),
    Grid([TEST_OF_R], cells(SHAPES, [0]), 1000),
    Grid(OF_TWO_SCORES, cells(["normal", "log-normal"], (0, 1)), 400, 6),
    Grid([OF_TWO_GROUPS], cells(["log-normal"], (0, 1), lambda _: known(0.0)), 400),
    Grid([OF_TWO_OUTCOMES], cells(["log-normal"], (0, 1)), 400),
    Grid(AT_A_PREVALENCE, cells(["normal"], (0, 1)), 400),
    Grid(BENEFITS, cells(["normal", "log-normal"], (0, 1), designs=DESIGNS + FIVE_SITES), 400, 6),
]
