"""Cohorts with a binormal score, sampled with weights or in sites, whose base rate is known."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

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


def two_phase(screening, rng, auc, n, rate, is_thinned=np.less):
    """Of those below a cut-off on a screen, only one in so many is followed up.

    With a likeness of 1 the screen is the score itself, which is partial verification.
    """
    likeness, cut_off, one_in = screening
    outcome = rng.random(n) < rate
    score = shift_of(auc) * outcome + rng.normal(size=n)
    other = shift_of(0.85) * outcome + rng.normal(size=n)
    weight = np.where(is_thinned(likeness * score + (1 - likeness) * other, cut_off), one_in, 1)
    kept = rng.random(n) * weight < 1
    return rv.roc(outcome[kept], score[kept], sample_weight=weight[kept])


def undersampled(*design):
    """The same for those above the cut-off, so that a few cases often include none of them."""
    return two_phase(*design, is_thinned=np.greater)


class Design(NamedTuple):
    sampler: Callable
    setting: Any
    auc: float
    n: int
    rate: float

    def __str__(self):
        return f"AUC {self.auc}, {self.n, self.rate}, {self.sampler.__name__} {self.setting}"

    def draw(self, rng):
        return self.sampler(self.setting, rng, self.auc, self.n, self.rate)


def designs(sampler, settings, sizes):
    return [
        Design(sampler, setting, auc, *size)
        for setting, auc, size in product(settings, (0.7, 0.88), sizes)
    ]


def cells(designs):
    """A row's truth is its own answer for the population."""
    return [Drawn(str(it), it.draw, asked_of(population, it.auc, it.rate)) for it in designs]


SIZES = [(100, 0.3), (500, 0.1)]
DESIGNED = {
    "weights": designs(sampled, [WEIGHTS], SIZES) + designs(tilted, (-0.6, 0.6), SIZES),
    "eight sites": designs(sampled, [SITES], [*SIZES, (1000, 0.3)]),
}
TWO_PHASE = designs(
    two_phase, [(1, 0.8, 10), (0.5, 0.5, 6), (0, -0.3, 10)], [(400, 0.1), (800, 0.2)]
)
UNDERSAMPLED = designs(
    undersampled, [(1, 1.5, 10), (1, 0.8, 5), (0.5, 1.5, 8)], [(400, 0.1), (800, 0.2)]
)
PHASED = {"two phases": TWO_PHASE, "high scorers undersampled": UNDERSAMPLED}
