"""The populations, sizes and ways of sampling that several subjects share."""

from typing import NamedTuple

import numpy as np

from rocval.simulate import Binormal, Cohort, Independent, Ordinal, Paired

SIZES = [(10, 10), (25, 25), (10, 200), (30, 300), (100, 100), (100, 1000)]
COHORTS = [
    Cohort(30, 0.3),
    Cohort(100, 0.1),
    Cohort(100, 0.5),
    Cohort(500, 0.05),
    Cohort(1000, 0.3),
]
AUCS = (0.6, 0.75, 0.9, 0.95)

CONTINUOUS = [Binormal(auc, sd) for auc in AUCS for sd in (1, 2, 3)]
SCORES = CONTINUOUS + [scores.cut(5) for scores in CONTINUOUS]

# Positive from 2 up.
TESTS = [
    Ordinal([1 - sensitivity, sensitivity], [specificity, 1 - specificity])
    for sensitivity in (0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98)
    for specificity in (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
]

EQUAL_PAIRS = [
    Paired(Binormal(auc), Binormal(auc, sd), correlation)
    for auc in AUCS
    for sd in (1, 3)
    for correlation in (0, 0.5, 0.9, 0.99)
]
EQUAL_SAMPLES = [Independent(Binormal(auc), Binormal(auc, sd)) for auc in AUCS for sd in (1, 3)]


class Sampling(NamedTuple):
    """How rows are drawn. Every row's own law is the same whichever way, and so is the truth."""

    weight_sd: float = 0
    """Of the logarithms of sampling weights, which are unrelated to the rows."""
    clusters: int = 0
    correlation: float = 0
    """Of the normal variables behind the rows of a cluster."""

    def __str__(self):
        if self.clusters:
            return f"{self.clusters} clusters, correlation {self.correlation}"
        return f"weights, sd {self.weight_sd}" if self.weight_sd else "plain"

    def draw(self, rng, n, columns):
        """Independent columns of standard normal variables, and the data keywords for them."""
        noise = rng.normal(size=(columns, n))
        if self.clusters:
            cluster = np.arange(n) % self.clusters
            shared = rng.normal(size=(columns, self.clusters))[:, cluster]
            noise = self.correlation**0.5 * shared + (1 - self.correlation) ** 0.5 * noise
            return noise, {"cluster": cluster}
        if self.weight_sd:
            return noise, {"sample_weight": rng.lognormal(0, self.weight_sd, n)}
        return noise, {}


PLAIN, WEIGHTS, SITES = Sampling(), Sampling(weight_sd=1), Sampling(clusters=8, correlation=0.2)
SAMPLINGS = {"": PLAIN, ", weights": WEIGHTS, ", eight sites": SITES}
"""By the words that they add to a row's name."""

EVERYONE = 400_000
"""So many people stand in for a population whose values have no closed form."""
