"""Reader studies from their definitions: every pair, and every case left out in turn.

A reading is what one reader made of one case: its lesions as (rating, weight), and its false
marks. What is unmarked is rated minus infinity.
"""

from itertools import pairwise, product
from math import inf
from statistics import fmean
from typing import NamedTuple

import numpy as np


class Reading(NamedTuple):
    lesions: list[tuple[float, float]]
    false_marks: list[float]


def score(noise, signal):
    return (signal > noise) + (signal == noise) / 2


def highest(ratings):
    return max(ratings, default=-inf)


def afroc(readings, weighted, all_cases):
    noise = [highest(it.false_marks) for it in readings if all_cases or not it.lesions]
    lesions = [(y, weight if weighted else 1) for it in readings for y, weight in it.lesions]
    wins = sum(weight * score(x, y) for x in noise for y, weight in lesions)
    return wins / len(noise) / sum(weight for _, weight in lesions)


def points(noise, signals, n_noise, n_signals):
    thresholds = sorted({*noise, *signals}, reverse=True)
    return [(0, 0)] + [
        (sum(x >= t for x in noise) / n_noise, sum(y >= t for y in signals) / n_signals)
        for t in thresholds
    ]


def froc_points(readings):
    lesions = [y for it in readings for y, _ in it.lesions]
    noise = [x for it in readings for x in it.false_marks]
    curve = points(noise, [y for y in lesions if y > -inf], len(readings), len(lesions))
    return [*curve, (1e9, curve[-1][1])]


def heights(curve, x):
    """All that the curve has at x."""
    on_it = [y for at, y in curve if abs(at - x) < 1e-12]
    return on_it or [
        y0 + (y1 - y0) * (x - x0) / (x1 - x0)
        for (x0, y0), (x1, y1) in pairwise(curve)
        if x0 < x < x1
    ]


def area(curve, limit):
    inside = [point for point in curve if point[0] < limit] + [(limit, min(heights(curve, limit)))]
    return sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(inside))


def jackknife(sessions, merit):
    """Each session is a dict from case to reading. Those with no case in common are independent."""
    cases = set().union(*sessions)
    without = np.array(
        [[merit([v for k, v in it.items() if k != case]) for case in cases] for it in sessions]
    )
    centred = without - without.mean(axis=1, keepdims=True)
    overlap = [[bool(a.keys() & b.keys()) for b in sessions] for a in sessions]
    return centred @ centred.T * (len(cases) - 1) / len(cases) * overlap


def pair_scores(session):
    """By normal and diseased case, with a case's lesions weighted."""
    return {
        (i, j): sum(weight * score(highest(normal.false_marks), y) for y, weight in ill.lesions)
        for (i, normal), (j, ill) in product(session.items(), repeat=2)
        if ill.lesions and not normal.lesions
    }


def unbiased_covariance(first, second):
    """Of the means of two dicts of scores. A product counts if its keys differ in every place."""
    apart = [
        a * b
        for (key_a, a), (key_b, b) in product(first.items(), second.items())
        if all(i != j for i, j in zip(key_a, key_b, strict=True))
    ]
    return fmean(first.values()) * fmean(second.values()) - fmean(apart)


def delong_covariance(first, second):
    """Of the means of two dicts of scores on the same pairs."""
    total = 0
    for side in (0, 1):
        cases = sorted({key[side] for key in first})
        placements = [
            [fmean(value for key, value in it.items() if key[side] == case) for case in cases]
            for it in (first, second)
        ]
        total += np.cov(placements)[0, 1] / len(cases)
    return total


def mean_squares(values):
    """Of a full factorial table with one value in each cell, by the tuple of each source's axes."""
    found = {}
    for chosen in product([False, True], repeat=values.ndim):
        effect, df = values, 1
        for axis, is_in in enumerate(chosen):
            mean = effect.mean(axis=axis, keepdims=True)
            effect = effect - mean if is_in else np.broadcast_to(mean, values.shape)
            df *= values.shape[axis] - 1 if is_in else 1
        if any(chosen) and df:
            found[tuple(np.flatnonzero(chosen).tolist())] = (effect**2).sum() / df
    return found
