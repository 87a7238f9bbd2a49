"""Agreement between and within readers.

A rating is a case's latent value, plus the reader's own shift, plus noise, and is then left as it
is or cut into categories. The true coefficient is that of 200,000 cases. Each study is a modality,
so that one call measures a hundred.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

import rocval as rv
from study.harness import Grid, Row
from study.harness.cells import Share

SCALES = {
    "continuous": (None, ["icc"]),
    "five categories": ([-1, -0.2, 0.4, 1.2], ["quadratic_kappa", "linear_kappa", "kappa"]),
    "five, most in the lowest": ([0.8, 1.2, 1.6, 2.0], ["quadratic_kappa"]),
    "two, even": ([0.0], ["kappa"]),
    "two, one in seven positive": ([1.07], ["kappa"]),
    "continuous, with slips": (None, ["icc"]),
    "eleven categories, with slips": (np.linspace(-2, 2, 10), ["quadratic_kappa"]),
}
# The share of the ratings that are given at random, on the scales with slips.
SLIPS = 0.02
SIZES = (20, 50, 200)
# The number of readers, and how often each reads a case: with two, agreement is within readers.
PANELS = [(2, 1), (5, 1), (3, 2)]
CORRELATIONS = (0.3, 0.7, 0.95)
AT_ONCE = 100


class Panel(NamedTuple):
    """A row's `ask` is the name of a measure."""

    scale: str
    n_readers: int
    occasions: int
    correlation: float
    n_cases: int

    @property
    def label(self):
        return str(self)

    def agreement(self, measure, count, rng):
        shape, cuts = (count, self.n_readers, self.occasions, self.n_cases), SCALES[self.scale][0]
        shared = rng.standard_normal((count, 1, 1, self.n_cases)) * self.correlation**0.5
        shift = np.linspace(-0.1, 0.1, self.n_readers)[:, None, None]
        rating = (
            shared + shift + rng.standard_normal(shape) * (1 - self.correlation) ** 0.5
        ).ravel()
        if self.scale.endswith("slips"):
            slipped = rng.random(rating.size) < SLIPS
            rating[slipped] = rng.standard_normal(slipped.sum())
        codes = np.indices(shape).reshape(4, -1)
        table = dict(zip(("modality", "reader", "occasion", "case"), codes, strict=True))
        rating = rating if cuts is None else np.searchsorted(cuts, rating)
        found = rv.readers.agreement(
            table | {"truth": table["case"] % 2, "rating": rating}, measure
        )
        return found.within if self.occasions > 1 else found.between

    def coverage(self, measure, n_studies, seed, everyone=200_000):
        rng, outcomes = np.random.default_rng(seed), []
        truth = _true_value(self._replace(n_cases=everyone), measure)
        for _ in range(n_studies // AT_ONCE):
            found = self.agreement(measure, AT_ONCE, rng)
            is_held = (found["low"] <= truth) & (truth <= found["high"])
            outcomes += is_held[~np.isnan(found["value"])].tolist()
        # Within readers, each reader of a study has an interval.
        return Share(np.mean(outcomes), len(outcomes) * AT_ONCE / len(found["value"]))

    def measure(self, rows, n_studies, seed, beside):
        return [[self.coverage(row.ask, n_studies, seed)] for row in rows]


@cache
def _true_value(panel, measure):
    return panel.agreement(measure, 1, np.random.default_rng(0))["value"][0]


GRIDS = [
    Grid(
        [
            Row(f"`{measure}`" + ", rare slips" * scale.endswith("slips"), measure)
            for measure in measures
        ],
        [Panel(scale, *panel, *rest) for panel, *rest in product(PANELS, CORRELATIONS, SIZES)],
        800,
    )
    for scale, (_, measures) in SCALES.items()
]
