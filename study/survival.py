"""Exponential times to the event, whose hazard the score raises, and to censoring."""

from functools import cached_property, partial
from itertools import product

import numpy as np
from scipy.special import log_ndtr

from rocval import survival
from study.harness import WALD, Drawn, Grid, Row, asked_of
from study.harness.cells import Interval
from study.populations import EVERYONE, PLAIN, SAMPLINGS

HORIZON, CUTOFF = 1, 0.5
# People and their baseline hazard, the score's log hazard ratio, and the hazard of censoring.
SETTINGS = list(product([(40, 0.5), (200, 0.05), (1000, 0.03)], [0.5, 1.5], [0.2, 1.0]))


class FollowUp:
    def __init__(self, n, rate, effect, leaving, sampling, rng):
        (self.score, luck, patience, *errors), self.design = sampling.draw(rng, n, 5)
        hazard = rate * np.exp(effect * self.score)
        self.follow(hazard, -log_ndtr(luck) / hazard, -log_ndtr(patience) / leaving, rng)

        def as_risk(score):
            return rate / (rate + np.exp(-effect * score))

        self.equals = [as_risk((self.score + it) / 2) for it in errors]
        self.equal_cutoff = as_risk(CUTOFF / 2)

    def follow(self, hazard, event, end, rng):
        self.outcome = np.minimum(event, end), event <= end
        self.risk = -np.expm1(-hazard * HORIZON)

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

    @cached_property
    def tenths(self):
        return survival.calibration(*self.outcome, self.risk, horizon=HORIZON, **self.design).bins

    def harrell(self, **how):
        return survival.concordance(*self.outcome, self.score, **self.design, **how)

    def compared(self, statistic, **how):
        given = {"horizon": HORIZON, **self.design, **how}
        return survival.compare_paired(*self.outcome, *self.equals, statistic, **given)

    def compared_at_cutoff(self, indicator):
        return self.compared(indicator, threshold=self.equal_cutoff)

    def brier_gain(self):
        """The true risks against blurred ones. The gain rests on a few people at high risk."""
        given = {"horizon": HORIZON, **self.design}
        return survival.compare_paired(*self.outcome, self.risk, self.equals[0], "brier", **given)

    def excess_in_tenth(self, place):
        """The stated risks are right, so a bin's observed risk estimates its expected one."""
        risk, low, high = (self.tenths[it][place] for it in ("risk", "rate_low", "rate_high"))
        return Interval(0.0, low - risk, high - risk)

    def among_the_event_free(self):
        given = {"horizon": HORIZON, "controls": "event-free", **self.design}
        return survival.auc(*self.outcome, self.score, **given)


class Competing(FollowUp):
    """Another event, which the score also foretells, ends some people's time at risk."""

    def follow(self, hazard, event, end, rng):
        other = 0.3 * np.exp(0.3 * self.score)
        times = [end, event, rng.exponential(1 / other)]
        self.outcome = np.min(times, axis=0), np.argmin(times, axis=0)
        self.risk = -np.expm1(-(hazard + other) * HORIZON) * hazard / (hazard + other)
        self.design["cause"] = 1


class Stratified(FollowUp):
    """High scorers leave four times as fast as the others, and have their own censoring curve."""

    def follow(self, hazard, event, end, rng):
        self.design["censoring_strata"] = is_high = self.score > 0
        super().follow(hazard, event, np.where(is_high, end, 4 * end), rng)


def population(kind, *law):
    return kind(EVERYONE, *law, PLAIN, np.random.default_rng(0))


def cells(sampling=PLAIN, kind=FollowUp, settings=SETTINGS):
    return [
        Drawn(
            f"{n} people, hazards {rate} and {leaving}, effect {effect}, {sampling}",
            partial(kind, n, rate, effect, leaving, sampling),
            asked_of(population, kind, rate, effect, leaving),
        )
        for (n, rate), effect, leaving in settings
    ]


AUC = {"AUC": lambda it, **how: it.curve.auc(**how)}
CONCORDANCES = {
    "Harrell's C": FollowUp.harrell,
    "Uno's C": lambda it: it.curve.concordance(estimator="uno"),
}
SHARES = {
    "Observed risk": lambda it: it.risks.observed,
    "Sensitivity": lambda it: it.table.sensitivity(),
    "PPV": lambda it: it.table.ppv(),
    "NPV": lambda it: it.table.npv(),
}
OF_RISKS = {
    "Brier score": lambda it: it.risks.brier,
    "Scaled Brier score": lambda it: it.risks.brier_skill,
    "Observed/expected": lambda it: it.risks.observed_expected,
}
PAIRED = {
    "Paired AUCs": partial(FollowUp.compared, statistic="auc"),
    "Paired concordances": partial(FollowUp.compared, statistic="concordance"),
    "Paired Brier scores": partial(FollowUp.compared, statistic="brier"),
}


def rows(words):
    intervals = AUC | CONCORDANCES | SHARES | OF_RISKS
    return [
        *(Row(it + words, ask, "wald" if it in AUC else WALD) for it, ask in intervals.items()),
        *(Row(it + words, ask, is_test=True) for it, ask in PAIRED.items()),
        Row(f"A difference of Brier scores{words}", FollowUp.brier_gain),
    ]


def pooled(name, asks, **kind):
    return [Row(name, ask, part=part, **kind) for part, ask in asks.items()]


OTHERS = [
    Row("Youden's J", lambda it: it.table.youden(), WALD),
    Row("DOR", lambda it: it.table.dor(), WALD),
    *pooled(
        "Observed risk in a tenth",
        {f"tenth {it + 1}": partial(FollowUp.excess_in_tenth, place=it) for it in (0, 5, 9)},
    ),
    *pooled(
        "Paired indicators",
        {it: partial(FollowUp.compared_at_cutoff, indicator=it) for it in ("sensitivity", "ppv")},
        is_test=True,
    ),
]
OF_COMPETING = [
    *pooled(
        "AUC and C, competing events",
        AUC | CONCORDANCES | {"event-free controls": FollowUp.among_the_event_free},
    ),
    *pooled("Indicators and risks, competing events", SHARES | OF_RISKS),
    *pooled("Paired tests, competing events", PAIRED, is_test=True),
]
OF_STRATIFIED = pooled("AUC, indicators and risks, censoring strata", AUC | SHARES | OF_RISKS)
RESAMPLED = Row(
    "AUC, bootstrap",
    lambda it: (
        it.curve.bootstrap(n_resamples=399, rng=1, progress=False)
        if it.curve.n < EVERYONE
        else it.curve.auc()
    ),
)
# With fewer events the default bootstrap gives way to the analytic interval.
MANY_EVENTS = list(product([(200, 0.5)], [0.5, 1.5], [0.2, 1.0]))

GRIDS = [
    *(Grid(rows(words), cells(sampling), 400) for words, sampling in SAMPLINGS.items()),
    Grid(OTHERS, cells(), 400),
    Grid(OF_COMPETING, cells(kind=Competing), 400),
    Grid(OF_STRATIFIED, cells(kind=Stratified), 400),
    Grid([RESAMPLED], cells(settings=MANY_EVENTS), 400),
]
