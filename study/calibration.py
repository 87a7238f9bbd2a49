"""Stated risks that are right, too extreme or too high, in cohorts of 20 to 1,100 people."""

from dataclasses import replace
from functools import cache, partial
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

import rocval as rv
from study.harness import WALD, Drawn, Grid, Row, asked_of, known
from study.harness.cells import Interval
from study.populations import PLAIN, SAMPLINGS, Sampling

# The number of people, and the median of their true risks.
COHORTS = [(20, 0.5), (50, 0.5), (210, 0.05), (330, 0.1), (1100, 0.1), (1000, 0.4)]
# The deviation of the true log odds, and whether they have five levels.
SPREADS = [(0.7, False), (1.5, False), (1, True)]
# The intercept and the slope of the stated log odds on the true ones, about their median.
FAULTS = {"right": (0, 1), "too extreme": (0, 1.6), "too high": (0.7, 1)}
OTHER_FAULTS = {"too timid": (0, 0.6), "too low": (-0.5, 1)}

ESTIMATES = [
    *("observed_expected", "observed_expected_high", "observed_expected_low", "in_the_large"),
    *("slope", "brier", "brier_skill", "log_loss", "discrimination_slope", "discrimination"),
    *("miscalibration", "miscalibration_high", "miscalibration_low"),
]


class Tool(NamedTuple):
    median: float
    sd: float
    has_levels: bool
    fault: str

    def risks(self, normal):
        """The true and the stated risk."""
        place = self.sd * (np.clip(np.round(normal), -2, 2) if self.has_levels else normal)
        centre, (shift, slope) = logit(self.median), (FAULTS | OTHER_FAULTS)[self.fault]
        return expit(centre + place), expit(centre + shift + slope * place)


def cohort(tool, n, sampling, rng):
    (normal, luck), design = sampling.draw(rng, n, 2)
    true, stated = tool.risks(normal)
    return rv.calibration(ndtr(luck) < true, stated, **design)


def in_uneven_sites(tool, n, rng):
    sizes = np.arange(1, 13) ** 1.5
    site = rng.choice(len(sizes), n, p=sizes / sizes.sum())
    shared, own = rng.normal(size=(2, len(sizes))), rng.normal(size=(2, n))
    normal, luck = 0.15**0.5 * shared[:, site] + 0.85**0.5 * own
    true, stated = tool.risks(normal)
    return rv.calibration(ndtr(luck) < true, stated, cluster=site)


def subsample(chance_of_being_kept, tool, n, rng):
    """About n people out of 4 n, each weighted by the inverse of their chance."""
    normal, luck = rng.normal(size=(2, 4 * n))
    true, stated = tool.risks(normal)
    outcome = ndtr(luck) < true
    chance = chance_of_being_kept(outcome, normal)
    kept = rng.random(4 * n) < chance
    return rv.calibration(outcome[kept], stated[kept], sample_weight=1 / chance[kept])


def undersampled(cut_off, one_in, tool, n, rng):
    """Of those above a cut-off on the score, only one in so many is followed up."""
    normal, luck = rng.normal(size=(2, n))
    true, stated = tool.risks(normal)
    weight = np.where(normal > cut_off, one_in, 1)
    kept = rng.random(n) * weight < 1
    return rv.calibration((ndtr(luck) < true)[kept], stated[kept], sample_weight=weight[kept])


def population(tool, points=20_000):
    true, stated = tool.risks(ndtri((np.arange(points) + 0.5) / points))
    y, weights = np.repeat([0, 1], points), np.r_[1 - true, true]
    return rv.calibration(y, np.tile(stated, 2), sample_weight=weights)


def cells(sampling, faults=FAULTS, cohorts=COHORTS, spreads=SPREADS):
    return [
        Drawn(
            f"{tool}, {n}, {sampling}",
            partial(cohort, tool, n, sampling),
            asked_of(population, tool),
        )
        for (n, median), spread, fault in product(cohorts, spreads, faults)
        for tool in [Tool(median, *spread, fault)]
    ]


def estimates(names, words=""):
    return [Row(f"`{name}`{words}", attrgetter(name), WALD) for name in names]


def side_test(side):
    def ask(result):
        # Each study needs its own seed, or all would share the luck of the same few samples.
        return result.miscalibration_test(side, n_resamples=39, rng=int(1e12 * result.brier.value))

    return Row("`miscalibration_test`", ask, is_test=True, part=side)


def robust_side_test(side):
    name = "`miscalibration_test`, weights or clusters"
    return Row(name, lambda result: result.miscalibration_test(side), is_test=True, part=side)


TEST = Row("`test`", lambda result, **how: result.test(**how), "hosmer-lemeshow", is_test=True)
ROBUST_TEST = Row("`test`, weights or clusters", TEST.ask, "score", is_test=True)
COPIES = [
    cell
    for n, median in COHORTS[:4]
    for cell in cells(Sampling(clusters=n, correlation=1), ["right"], [(4 * n, median)])
]
DESIGNED = [cell for it in SAMPLINGS.values() if it != PLAIN for cell in cells(it, ["right"])]

OTHER_TOOLS = [
    (Tool(0.3, 1.1, False, "right"), 40),
    (Tool(0.03, 1, False, "right"), 600),
    (Tool(0.25, 0.6, True, "right"), 400),
    (Tool(0.2, 1.8, False, "too timid"), 120),
    (Tool(0.04, 0.8, False, "too low"), 600),
]
OTHER_DESIGNS = {
    "cases oversampled": partial(subsample, lambda outcome, _: np.where(outcome, 0.8, 0.15)),
    "high risks oversampled": partial(subsample, lambda _, x: np.where(x > 0.3, 0.5, 0.1)),
    "twenty alike sites": lambda tool, n, rng: cohort(tool, n, Sampling(0, 20, 0.4), rng),
    "twelve uneven sites": in_uneven_sites,
}


def sampled(design, draw, tools):
    return [
        Drawn(f"{tool}, {n}, {design}", partial(draw, tool, n), asked_of(population, tool))
        for tool, n in tools
    ]


def every_estimate(design, draw):
    return Grid(
        pooled(f"Every estimate, {design}", ESTIMATES), sampled(design, draw, OTHER_TOOLS), 500
    )


def every_design(tools):
    """The tools at their sizes, sampled in each of the seven ways."""
    ways = {
        str(it): partial(lambda it, t, n, rng: cohort(t, n, it, rng), it)
        for it in SAMPLINGS.values()
    }
    return [
        cell
        for design, draw in (ways | OTHER_DESIGNS).items()
        for cell in sampled(design, draw, tools)
    ]


@cache
def true_curve(tool):
    return population(tool, 2000).smooth


def band(tool, normal, result):
    """At the point nearest to a quantile of the risks, less the population's curve there."""
    table, truth = result.smooth, true_curve(tool)
    point = np.abs(table["risk"] - tool.risks(normal)[1]).argmin()
    rate = np.interp(table["risk"][point], truth["risk"], truth["rate"])
    return Interval(*(table[it][point] - rate for it in ("rate", "low", "high")))


def of_a_bin(column, tool, level, result):
    """For a tool with five levels, less that level's true value. The sample may lack the level."""
    true, stated = tool.risks(level)
    table, truth = result.bins, true if column == "rate" else true / stated
    places = np.flatnonzero(np.isclose(table["lowest"], stated))
    if len(places):
        return Interval(*(table[column + it][places[0]] - truth for it in ("", "_low", "_high")))
    return None


def at_points(name, read, points, tools, n_studies):
    """Where the truth depends on the tool, each has a grid of its own."""
    return [
        Grid(
            [Row(name, partial(read, tool, point), part=str(point)) for point in points],
            [cell._replace(truth=known(0.0)) for cell in every_design([(tool, n)])],
            n_studies,
        )
        for tool, n in tools
    ]


FURTHER = [
    "observed",
    "expected",
    "uncertainty",
    "intercept",
    "nagelkerke",
    "nagelkerke_recalibrated",
]
DISTANCES = ["ici", "e50", "e90", "emax"]
CURVED = [OTHER_TOOLS[2], (Tool(0.4, 1.2, False, "too extreme"), 200)]
IN_LEVELS = [OTHER_TOOLS[2], (Tool(0.4, 1, True, "too high"), 150)]
FEW_CONTROLS = sampled(
    "cases oversampled",
    OTHER_DESIGNS["cases oversampled"],
    [
        (Tool(median, sd, False, "right"), n)
        for median, sd, n in [(0.3, 1.1, 35), (0.1, 1.5, 50), (0.05, 1, 100)]
    ],
)
FEW_ALIKE_SITES = sampled(
    "eight alike sites",
    lambda tool, n, rng: cohort(tool, n, Sampling(0, 8, 0.4), rng),
    [(Tool(0.04, 0.9, False, "too timid"), 400), (Tool(0.03, 0.5, False, "right"), 800)],
)
UNDERSAMPLED = [
    cell
    for cut_off, one_in in [(1.5, 10), (0.8, 5)]
    for cell in sampled(
        f"one in {one_in} above {cut_off}",
        partial(undersampled, cut_off, one_in),
        [(Tool(0.08, 0.8, False, "right"), 400), (Tool(0.15, 1.5, False, "too high"), 600)],
    )
]
WIDELY_SPREAD = [
    cell
    for sampling in (Sampling(0, 6, 0.3), Sampling(0, 12, 0.6), Sampling(0, 8, 0.2))
    for cell in cells(sampling, ["too extreme"], [(2000, 0.15)], [(2, False)])
]


def pooled(name, names):
    return [Row(name, attrgetter(it), WALD, part=it) for it in names]


GRIDS = [
    *(Grid(estimates(ESTIMATES, words), cells(it), 400) for words, it in SAMPLINGS.items()),
    *(every_estimate(*design) for design in OTHER_DESIGNS.items()),
    Grid(
        pooled("Losses, a rare outcome in eight alike sites", ["brier", "log_loss"]),
        FEW_ALIKE_SITES,
        1000,
    ),
    Grid(pooled("Every estimate, high risks undersampled", ESTIMATES), UNDERSAMPLED, 400, 4),
    Grid(estimates(["observed_expected_low"], ", large alike sites"), WIDELY_SPREAD, 1000, 4),
    Grid(estimates(FURTHER, ", seven designs"), every_design(OTHER_TOOLS), 400),
    Grid(estimates(DISTANCES), cells(PLAIN), 400),
    Grid(pooled("Those four, seven designs", DISTANCES), every_design(CURVED), 400),
    *at_points("The smooth curve's band", band, (-1, 0, 1), CURVED, 400),
    *(
        grid
        for column in ("rate", "ratio")
        for grid in at_points(
            f"A bin's `{column}`", partial(of_a_bin, column), (-1, 0, 1), IN_LEVELS, 400
        )
    ),
    Grid([TEST], cells(PLAIN, ["right"]), 1000),
    Grid([*map(side_test, ("low", "high"))], cells(PLAIN, ["right"], COHORTS[:4]), 400),
    Grid([ROBUST_TEST, *map(robust_side_test, ("low", "high"))], DESIGNED + COPIES, 400),
    Grid(
        [
            replace(robust_side_test(side), name="`miscalibration_test`, few controls")
            for side in ("low", "high")
        ],
        FEW_CONTROLS,
        1000,
    ),
]
