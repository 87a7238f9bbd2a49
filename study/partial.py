"""Partial areas, points of the curve, their differences, and Venkatraman's tests."""

from functools import partial
from itertools import product

import rocval as rv
from rocval.simulate import Binormal, Independent, Paired, sample
from study.harness import Drawn, Grid, Row, simulated
from study.populations import SIZES

CONTINUOUS = [Binormal(auc, sd) for auc in (0.6, 0.8, 0.95) for sd in (0.5, 1, 2)]
SCORES = CONTINUOUS + [scores.cut(5) for scores in CONTINUOUS]
EQUAL = [Binormal(0.7), Binormal(0.9, 2), Binormal(0.85).cut(5)]
PAIRS = [Paired(scores, scores, correlation) for scores in EQUAL for correlation in (0.3, 0.9)]
PAIRS += [Independent(scores, scores) for scores in EQUAL]
PAIRS += [Paired(Binormal(0.9), Binormal(0.75, 2), 0.6)]

PARTS = {
    "Area, specificity 0.8 to 1": ("partial_auc", {"specificity": (0.8, 1)}),
    "Area, specificity 0.5 to 0.9": ("partial_auc", {"specificity": (0.5, 0.9)}),
    "Area, sensitivity 0.9 to 1": ("partial_auc", {"sensitivity": (0.9, 1)}),
    "Sensitivity at specificity 0.9": ("sensitivity", {"specificity": 0.9}),
    "Specificity at sensitivity 0.8": ("specificity", {"sensitivity": 0.8}),
}
WHOLE_CURVES = [Binormal(0.6), Binormal(0.8), Binormal(0.93, 2), Binormal(0.8).cut(4)]
SAME_PEOPLE = [(10, 10), (15, 60), (100, 100)]
TWO_SAMPLES = [((10, 10), (10, 10)), ((15, 60), (50, 25)), ((10, 20), (100, 200)), ((60, 60),) * 2]
# With 79 exchanges a p-value can be 0.05 exactly.
VENKATRAMAN = {"method": "venkatraman", "n_resamples": 79, "progress": False}


def parts(words=""):
    return [
        Row(name + words, {"statistic": statistic, **part}, "wald")
        for name, (statistic, part) in PARTS.items()
    ]


def paired(scores, correlation, size, rng):
    study = sample(Paired(scores, scores, correlation), size, rng)
    return rv.compare_paired(*study, rng=rng, **VENKATRAMAN)


def independent(scores, sizes, rng):
    curves = [rv.roc(*sample(scores, size, rng)) for size in sizes]
    return rv.compare_independent(*curves, rng=rng, **VENKATRAMAN)


def venkatraman(draw, *settings):
    row = Row(f"Venkatraman's test, {draw.__name__}", lambda test: test, is_test=True)
    designs = product(WHOLE_CURVES, *settings)
    return Grid([row], [Drawn(str(design), partial(draw, *design)) for design in designs], 1500)


GRIDS = [
    Grid(parts(), simulated(SCORES, SIZES), 1000),
    Grid(parts(": a difference"), simulated(PAIRS, SIZES), 500),
    venkatraman(paired, (0.2, 0.9), SAME_PEOPLE),
    venkatraman(independent, TWO_SAMPLES),
]
