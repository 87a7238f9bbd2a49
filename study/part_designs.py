"""Parts of the curve with weights or clusters, and the band that holds all its points at once."""

from functools import partial
from itertools import product

import numpy as np
from scipy.special import ndtri

import rocval as rv
from rocval.simulate import Binormal, run, sample
from study import cohorts
from study.areas import BANDS, sensitivity
from study.differences import EITHER, SAMPLED, sampled_pairs, sampled_scores
from study.harness import Drawn, Grid, Row, simulated
from study.harness.cells import Interval
from study.partial import PARTS
from study.populations import PLAIN, WEIGHTS, Sampling

# The cases' scores, the cases and the controls, how they are sampled, and the part. Each rests on
# two or three people or clusters: the misses of a nearly perfect score, or those in the range.
THIN = [
    (Binormal(0.99, 3), (10, 200), PLAIN, "sensitivity", {"specificity": 0.8}),
    (Binormal(0.99, 3), (10, 200), PLAIN, "partial_auc", {"specificity": (0.5, 0.9)}),
    (Binormal(0.9), (300, 10), PLAIN, "sensitivity", {"specificity": 0.95}),
    (Binormal(0.9, 2), (90, 160), WEIGHTS, "partial_auc", {"sensitivity": (0.9, 1)}),
    (Binormal(0.82, 2), (125, 600), Sampling(0.5), "partial_auc", {"sensitivity": (0.9, 1)}),
    (Binormal(0.8), (180, 600), Sampling(0, 12, 0.5), "partial_auc", {"specificity": (0.8, 1)}),
]
# A short scale whose curve has a corner just beside the point.
AT_CORNER = simulated([Binormal(0.96, 2).cut(4)], [(300, 25)])
ON_A_FEW = "Areas and points that rest on a few"


def read(statistic, part, curve, **how):
    method = "partial_auc" if statistic == "partial_auc" else f"{statistic}_at"
    return getattr(curve, method)(**part, **how)


def true_value(scores, statistic, part):
    return run(scores, (2, 2), statistic, n_studies=2, **part)["truth"][0]


def sampled_curve(auc, n, sampling, rng):
    y, score, _, design = sampled_scores(auc, 0, n, sampling, rng)
    return rv.roc(y, score, **design)


def sampled_cell(auc, n, sampling):
    return Drawn(
        f"AUC {auc}, {n} rows, {sampling}",
        partial(sampled_curve, auc, n, sampling),
        lambda row: true_value(Binormal(auc), *PARTS[row.part]),
    )


def every_part(name, ask):
    return [Row(name, partial(ask, *asked), "wald", part=part) for part, asked in PARTS.items()]


def sampled(words, samplings):
    cells = [sampled_cell(*it) for it in product((0.7, 0.92), (160, 800), samplings)]
    return Grid(every_part(f"Areas and points, {words}", read), cells, 500)


def compared(statistic, part, compare, **how):
    return compare(statistic, **part, **how)


def thin_cell(scores, size, sampling, statistic, part):
    def draw(rng):
        [noise], design = sampling.draw(rng, sum(size), 1)
        y, shift = np.arange(sum(size)) < size[0], ndtri(scores.auc) * np.hypot(1, scores.sd)
        curve = rv.roc(y, np.where(y, shift + scores.sd * noise, noise), **design)
        return partial(read, statistic, part, curve)

    label = f"{scores}, {size}, {sampling}, {statistic} at {part}"
    return Drawn(label, draw, lambda _: true_value(scores, statistic, part))


def whole_band(scores, draw, rng):
    """An interval that is how far the band misses the curve at its worst point, or 0."""
    band = draw(rng).band(simultaneous=True, n_resamples=199, rng=rng, progress=False)
    truth = [sensitivity(scores, at) for at in band["specificity"]]
    miss = np.max([band["low"] - truth, truth - band["high"]], initial=0)
    return Interval(0, miss, miss)


def plain_band(scores, size):
    draw = partial(whole_band, scores, lambda rng: rv.roc(*sample(scores, size, rng)))
    return Drawn(str((scores, size)), draw)


def sampled_band(auc, n, sampling):
    draw = partial(whole_band, Binormal(auc), partial(sampled_curve, auc, n, sampling))
    return Drawn(f"AUC {auc}, {n} rows, {sampling}", draw)


def bands(name, cells, n_studies):
    return Grid([Row(name, lambda band: band)], cells, n_studies)


GRIDS = [
    *(sampled(*it) for it in SAMPLED.items()),
    Grid(
        every_part("Areas and points, two phases", read),
        cohorts.cells(cohorts.TWO_PHASE[1::2]),
        300,
    ),
    Grid(
        [Row(ON_A_FEW, lambda ask, **how: ask(**how), "wald")],
        [thin_cell(*it) for it in THIN],
        1000,
    ),
    Grid(
        [Row(ON_A_FEW, {"statistic": "sensitivity", "specificity": 0.9}, "wald")], AT_CORNER, 1000
    ),
    *(
        Grid(every_part(f"Differences of areas and points, {words}", compared), cells, 250)
        for words, cells in sampled_pairs().items()
    ),
    bands("Simultaneous band", [plain_band(*it) for it in BANDS], 600),
    bands(
        "The same, weights or clusters",
        [sampled_band(0.8, 200, it) for it in EITHER],
        400,
    ),
]
