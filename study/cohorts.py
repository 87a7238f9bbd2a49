"""Cohorts with a binormal score, sampled with weights or in sites, whose base rate is known."""

from itertools import product

import numpy as np
from scipy.special import ndtri

import rocval as rv
from study.harness import Drawn
from study.harness.cells import asked_of
from study.populations import SITES, WEIGHTS


def shift_of(auc):
    return ndtri(auc) * 2**0.5


def population(auc, rate):
    noise = ndtri((np.arange(20_000) + 0.5) / 20_000)
    outcome = np.repeat([False, True], len(noise))
    scores = np.tile(noise, 2) + shift_of(auc) * outcome
    return rv.roc(outcome, scores, sample_weight=np.where(outcome, rate, 1 - rate))


def sampled(sampling, rng, auc, n, rate):
    (latent, noise), design = sampling.draw(rng, n, 2)
    outcome = latent < ndtri(rate)
    return rv.roc(outcome, shift_of(auc) * outcome + noise, **design)


def tilted(spread, rng, auc, n, rate):
    """The weights undo a sampling that favoured one end of the score."""
    outcome, noise = rng.random(n) < rate, rng.normal(size=n) + spread
    return rv.roc(outcome, shift_of(auc) * outcome + noise, sample_weight=np.exp(-spread * noise))


def two_phase(screening, rng, auc, n, rate):
    """Of those below a cut-off on a screen, only one in so many is followed up.

    With a likeness of 1 the screen is the score itself, which is partial verification.
    """
    likeness, cut_off, one_in = screening
    outcome = rng.random(n) < rate
    score = shift_of(auc) * outcome + rng.normal(size=n)
    other = shift_of(0.85) * outcome + rng.normal(size=n)
    weight = np.where(likeness * score + (1 - likeness) * other < cut_off, one_in, 1)
    kept = rng.random(n) * weight < 1
    return rv.roc(outcome[kept], score[kept], sample_weight=weight[kept])


def cells(draw, settings, sizes):
    def cell(setting, auc, size):
        return Drawn(
            f"AUC {auc}, {size}, {draw.__name__} {setting}",
            lambda rng: draw(setting, rng, auc, *size),
            asked_of(population, auc, size[1]),
        )

    return [cell(*each) for each in product(settings, (0.7, 0.88), sizes)]


SIZES = [(100, 0.3), (500, 0.1)]
DESIGNED = {
    "weights": cells(sampled, [WEIGHTS], SIZES) + cells(tilted, (-0.6, 0.6), SIZES),
    "eight sites": cells(sampled, [SITES], [*SIZES, (1000, 0.3)]),
}
TWO_PHASE = cells(two_phase, [(1, 0.8, 10), (0.5, 0.5, 6), (0, -0.3, 10)], [(400, 0.1), (800, 0.2)])
