"""Binormal scores in clusters, or with sampling weights. A row's `part` names its statistic."""

from itertools import product
from statistics import NormalDist

import numpy as np

import rocval as rv
from study.harness import Drawn

THRESHOLD = 0.8
# The number of clusters, the rows in each, and what they are.
LAYOUTS = [
    *((30, 10, "people"), (120, 5, "people")),
    *((5, 100, "sites"), (12, 30, "sites"), (50, 8, "sites")),
    *((8, 60, "uneven sites"), (40, 20, "uneven sites")),
]
SIZES = [(15, 60), (50, 50), (150, 600)]


def clustered(rng, layout, correlation):
    clusters, rows, kind = layout
    spread = rng.lognormal(-0.5, 1, clusters) if kind == "uneven sites" else np.ones(clusters)
    cluster = np.repeat(np.arange(clusters), np.ceil(rows * spread).astype(int))
    outcome = cluster % 3 == 0 if kind == "people" else rng.random(len(cluster)) < 0.3
    shared = rng.normal(size=(clusters, 2))[cluster, outcome.astype(int)]
    noise = correlation**0.5 * shared + (1 - correlation) ** 0.5 * rng.normal(size=len(cluster))
    return outcome, noise, {"cluster": cluster}


def unrelated(rng, size, spread):
    noise, weights = rng.normal(size=sum(size)), rng.lognormal(0, spread, sum(size))
    return np.arange(len(noise)) < size[0], noise, {"sample_weight": weights}


def informative(rng, size, spread):
    """The weights undo a sampling that favoured one end of the score."""
    noise = rng.normal(size=sum(size)) + spread
    return np.arange(len(noise)) < size[0], noise, {"sample_weight": np.exp(-spread * noise)}


def cells(draw, *settings):
    def cell(auc, *setting):
        shift = NormalDist().inv_cdf(auc) * 2**0.5
        hits, alarms = NormalDist().cdf(shift - THRESHOLD), NormalDist().cdf(-THRESHOLD)
        truths = {
            "auc": auc,
            "sensitivity": hits,
            "youden": hits - alarms,
            "lr_positive": hits / alarms,
            "dor": hits / (1 - hits) * (1 - alarms) / alarms,
        }

        def curve(rng):
            outcome, noise, design = draw(rng, *setting)
            return rv.roc(outcome, shift * outcome + noise, **design)

        return Drawn(f"AUC {auc}, {draw.__name__} {setting}", curve, lambda row: truths[row.part])

    return [cell(*each) for each in product((0.7, 0.92), *settings)]


SURVEYS = {
    "clusters": cells(clustered, LAYOUTS, (0, 0.1, 0.7)),
    "unrelated weights": cells(unrelated, SIZES, (0.5, 1)),
    "informative weights": cells(informative, SIZES, (-0.5, 0.5, 0.9)),
}
