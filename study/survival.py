"""Exponential times to the event, whose hazard the score raises, and to censoring."""

from functools import cache, cached_property, partial
from itertools import product

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from rocval import survival
from study.harness import WALD, Drawn, Grid, Row, asked_of
from study.harness.cells import Interval
from study.populations import EVERYONE, PLAIN, SAMPLINGS, Sampling

HORIZON, CUTOFF = 1, 0.5
MIDPOINTS = (np.arange(1000) + 0.5) / 1000
# People and their baseline hazard, the score's log hazard ratio, and the hazard of censoring.
SETTINGS = list(product([(40, 0.5), (200, 0.05), (1000, 0.03)], [0.5, 1.5], [0.2, 1.0]))
# Half of those, with every size, effect and censoring.
HALF = [SETTINGS[it] for it in (0, 3, 5, 6, 8, 11)]


def mean_risk(rate, effect, lowest, highest):
    """Of the population whose risks lie in this range."""
    with np.errstate(divide="ignore"):
        scores = np.log(-np.log1p(-np.array([lowest, highest])) / (rate * HORIZON)) / effect
    low, high = ndtr(scores)
    scores = ndtri(low + (high - low) * MIDPOINTS)
    return -np.expm1(-rate * np.exp(effect * scores) * HORIZON).mean()


class FollowUp:
    def __init__(self, n, rate, effect, leaving, sampling, rng):
        (self.score, luck, patience, *errors), self.design = sampling.draw(rng, n, 5)
        self.law, hazard = (rate, effect), rate * np.exp(effect * self.score)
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
    def bins(self):
        """The default bins, and the customary tenths."""
        given = {"horizon": HORIZON, **self.design}
        return cache(
            lambda bins: survival.calibration(*self.outcome, self.risk, bins=bins, **given)
        )

    def harrell(self, **how):
        return survival.concordance(*self.outcome, self.score, **self.design, **how)

    def compared(self, statistic, **how):
        given = {"horizon": HORIZON, **self.design, **how}
        return survival.compare_paired(*self.outcome, *self.equals, statistic, **given)

    def compared_at_cutoff(self, indicator):
        return self.compared(indicator, threshold=self.equal_cutoff)

    def brier_gain(self):
        """The true risks against blurred ones. The gain rests on a few people at high risk."""
        return self.gain("brier")

    def gain(self, statistic, **how):
        given = {"horizon": HORIZON, **self.design, **how}
        return survival.compare_paired(*self.outcome, self.risk, self.equals[0], statistic, **given)

    def in_bin(self, place, method):
        """Where the bin starts and ends, and its row. `place` is of ten, though they are fewer."""
        bins = self.bins({"tenths": 10}.get(method)).bins
        place = place * (len(bins) - 1) // 9
        edges = [0, *(bins["highest"][:-1] + bins["lowest"][1:]) / 2, 1]
        return edges[place : place + 2], {name: bins[name][place] for name in bins}

    def rate_in_bin(self, place, method=None):
        """Less the population's risk between the bin's edges."""
        edges, row = self.in_bin(place, method)
        truth = mean_risk(*self.law, *edges)
        return Interval(0.0, row["rate_low"] - truth, row["rate_high"] - truth)

    def ratio_in_bin(self, place, method=None):
        """The stated risks are right, so it is truly 1."""
        _, row = self.in_bin(place, method)
        return Interval(1.0, row["ratio_low"], row["ratio_high"])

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


class Subsample(FollowUp):
    """Some out of 3 n people, each weighted by the inverse of their chance of being kept."""

    def __init__(self, n, rate, effect, leaving, sampling, rng):
        super().__init__(3 * n, rate, effect, leaving, sampling, rng)
        chance = self.chance_of_being_kept()
        kept = rng.random(3 * n) < chance
        self.score, self.risk = self.score[kept], self.risk[kept]
        self.outcome = [it[kept] for it in self.outcome]
        self.equals = [it[kept] for it in self.equals]
        self.design["sample_weight"] = 1 / chance[kept]


class CaseCohort(Subsample):
    def chance_of_being_kept(self):
        time, event = self.outcome
        return np.where(event & (time <= HORIZON), 0.9, 0.2)


class HighScorers(Subsample):
    def chance_of_being_kept(self):
        return np.where(self.score > 0.3, 0.7, 0.12)


def population(kind, *law):
    return kind(EVERYONE, *law, PLAIN, np.random.default_rng(0))


def cells(sampling=PLAIN, kind=FollowUp, settings=SETTINGS):
    whole = FollowUp if issubclass(kind, Subsample) else kind
    return [
        Drawn(
            f"{n} people, hazards {rate} and {leaving}, effect {effect}, {sampling}",
            partial(kind, n, rate, effect, leaving, sampling),
            asked_of(population, whole, rate, effect, leaving),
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


def paired_indicators(name, *indicators):
    asks = {it: partial(FollowUp.compared_at_cutoff, indicator=it) for it in indicators}
    return pooled(name, asks, is_test=True)


def in_bins(words):
    places = {"lowest": 0, "middle": 5, "highest": 9}
    asks = {"rate": FollowUp.rate_in_bin, "ratio": FollowUp.ratio_in_bin}
    return [
        Row(f"A bin's `{column}`{words}", partial(ask, place=place), "tenths", part=part)
        for column, ask in asks.items()
        for part, place in places.items()
    ]


OTHERS = [
    Row("Youden's J", lambda it: it.table.youden(), WALD),
    Row("DOR", lambda it: it.table.dor(), WALD),
    *in_bins(""),
    *paired_indicators("Paired indicators", "sensitivity", "ppv"),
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
DIFFERENCES = {
    "AUC": partial(FollowUp.gain, statistic="auc"),
    "Uno's C": partial(FollowUp.gain, statistic="concordance", estimator="uno"),
}
OTHER_INDICATORS = {
    it: lambda study, it=it: study.table.estimate(it)
    for it in ("specificity", "youden", "lr_positive", "dor")
}


def other_rows(words):
    indicators = ("npv", "specificity") + (("sensitivity", "ppv") if words else ())
    return [
        *pooled(f"Specificity, J, LR+ and DOR{words}", OTHER_INDICATORS),
        *paired_indicators(f"Other paired indicators{words}", *indicators),
    ]


def in_design(words):
    asks = AUC | SHARES | OF_RISKS | {"difference": FollowUp.brier_gain}
    return pooled(f"AUC, indicators and risks, {words}", asks)


def resampled(ask, n_resamples=399):
    """A population is too large to resample, and only its value is wanted."""
    drawn = {"method": "bootstrap", "n_resamples": n_resamples, "rng": 1, "progress": False}
    return lambda it: ask(it, **(drawn if len(it.score) < EVERYONE else {}))


RESAMPLED = [
    Row(
        "AUC, bootstrap",
        resampled(
            lambda it, **how: survival.auc(*it.outcome, it.score, horizon=HORIZON, **how),
        ),
    ),
    *pooled(
        "C and differences, bootstrap",
        {
            "Harrell's C": resampled(FollowUp.harrell),
            "Brier scores": resampled(partial(FollowUp.gain, statistic="brier")),
        },
    ),
]


def by_name(estimator, study, **how):
    """Each estimator of the AUC has the default's true value."""
    if estimator == "heagerty-zheng":
        return study.harrell(estimator=estimator, horizon=HORIZON, **how)
    how |= {"estimator": estimator} if how else {}
    return survival.auc(*study.outcome, study.score, horizon=HORIZON, **how)


BY_NAME = pooled(
    "Other estimators, bootstrap",
    {
        it: resampled(partial(by_name, it), 199)
        for it in ("chambless-diao", "kaplan-meier", "nearest-neighbour", "heagerty-zheng")
    },
)
OF_ONE_TABLE = Row("Test of one table", lambda it: it.table.test(), is_test=True)
USELESS = [(people, 0, leaving) for people, _, leaving in HALF]
RARE = [((200, 0.1), 0.8, 1.0), ((600, 0.03), 1.5, 0.2), ((1000, 0.03), 0.5, 0.2)]
# With fewer events the default bootstrap gives way to the analytic interval.
MANY_EVENTS = list(product([(200, 0.5)], [0.5, 1.5], [0.2, 1.0]))

GRIDS = [
    *(Grid(rows(words), cells(sampling), 400) for words, sampling in SAMPLINGS.items()),
    Grid(OTHERS, cells(), 400),
    Grid(OF_COMPETING, cells(kind=Competing), 400),
    Grid(OF_STRATIFIED, cells(kind=Stratified), 400),
    Grid(RESAMPLED, cells(settings=MANY_EVENTS), 400),
    Grid(BY_NAME, cells(settings=[SETTINGS[it] for it in (0, 3, 6)]), 200, 4),
    *(Grid(other_rows(words), cells(it, settings=HALF), 400) for words, it in SAMPLINGS.items()),
    Grid(pooled("A difference of AUCs or Cs", DIFFERENCES), cells(settings=HALF), 400),
    *(Grid([OF_ONE_TABLE], cells(it, settings=USELESS), 400) for it in SAMPLINGS.values()),
    Grid(in_design("twenty alike sites"), cells(Sampling(0, 20, 0.4), settings=RARE), 400),
    Grid(in_design("case-cohort"), cells(kind=CaseCohort, settings=RARE), 400),
    Grid(in_design("high scorers oversampled"), cells(kind=HighScorers, settings=RARE), 400),
    *(Grid(in_bins(words), cells(it), 400) for words, it in SAMPLINGS.items() if words),
]
