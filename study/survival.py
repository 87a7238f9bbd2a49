"""Exponential times to the event, whose hazard the score raises, and to censoring."""

from functools import cached_property, partial
from itertools import product

import numpy as np
from scipy.special import log_ndtr

from rocval import survival
from study.harness import WALD, Drawn, Grid, Row, asked_of
from study.populations import EVERYONE, PLAIN, SAMPLINGS

HORIZON, CUTOFF = 1, 0.5
# People and their baseline hazard, the score's log hazard ratio, and the hazard of censoring.
SETTINGS = list(product([(40, 0.5), (200, 0.05), (1000, 0.03)], [0.5, 1.5], [0.2, 1.0]))


class FollowUp:
    def __init__(self, n, rate, effect, leaving, sampling, rng):
        (self.score, luck, patience, *errors), self.design = sampling.draw(rng, n, 5)
        hazard = rate * np.exp(effect * self.score)
        event, end = -log_ndtr(luck) / hazard, -log_ndtr(patience) / leaving
        self.outcome, self.risk = (
            (np.minimum(event, end), event <= end),
            -np.expm1(-hazard * HORIZON),
        )
        self.equals = [rate / (rate + np.exp(-effect * (self.score + it) / 2)) for it in errors]

    @cached_property
    def curve(self):
        return survival.roc(*self.outcome, self.score, horizon=HORIZON, **self.design)

    @cached_property
    def table(self):
        return self.curve.at(CUTOFF)

    @cached_property
    def risks(self):
        return survival.calibration(
            *self.outcome, self.risk, horizon=HORIZON, bins=1, **self.design
        )

    def harrell(self, **how):
        return survival.concordance(*self.outcome, self.score, **self.design, **how)

    def compared(self, statistic, **how):
        given = {"horizon": HORIZON, **self.design, **how}
        return survival.compare_paired(*self.outcome, *self.equals, statistic, **given)


def population(*law):
    return FollowUp(EVERYONE, *law, PLAIN, np.random.default_rng(0))


def rows(words):
    intervals = [
        ("AUC", lambda it, **how: it.curve.auc(**how), "wald"),
        ("Harrell's C", FollowUp.harrell, WALD),
        ("Uno's C", lambda it: it.curve.concordance(estimator="uno"), WALD),
        ("Observed risk", lambda it: it.risks.observed, WALD),
        ("Sensitivity", lambda it: it.table.sensitivity(), WALD),
        ("PPV", lambda it: it.table.ppv(), WALD),
        ("NPV", lambda it: it.table.npv(), WALD),
        ("Brier score", lambda it: it.risks.brier, WALD),
        ("Scaled Brier score", lambda it: it.risks.scaled_brier, WALD),
        ("Observed/expected", lambda it: it.risks.observed_expected, WALD),
    ]
    tests = {"auc": "AUCs", "concordance": "concordances", "brier": "Brier scores"}
    return [Row(name + words, *rest) for name, *rest in intervals] + [
        Row(f"Paired {name}{words}", partial(FollowUp.compared, statistic=it), is_test=True)
        for it, name in tests.items()
    ]


def cells(sampling):
    return [
        Drawn(
            f"{n} people, hazards {rate} and {leaving}, effect {effect}, {sampling}",
            partial(FollowUp, n, rate, effect, leaving, sampling),
            asked_of(population, rate, effect, leaving),
        )
        for (n, rate), effect, leaving in SETTINGS
    ]


GRIDS = [Grid(rows(words), cells(sampling), 400) for words, sampling in SAMPLINGS.items()]
