"""Operating points and agreement, straight from their definitions."""

from itertools import combinations, product
from math import inf
from statistics import fmean

import numpy as np

DISTANCES = {
    "icc": lambda a, b: (a - b) ** 2,
    "quadratic_kappa": lambda a, b: (a - b) ** 2,
    "linear_kappa": lambda a, b: abs(a - b),
    "kappa": lambda a, b: a != b,
}


def free_response_points(kind, lesions, marks):
    """``lesions`` maps each case to its lesions' weights; a mark is (case, lesion, rating)."""

    def highest(case, lesion=None):
        own = (r for k, spot, r in marks if k == case and lesion in (None, spot))
        return max(own, default=-inf)

    diseased = [case for case in lesions if lesions[case]]
    counted = [case for case in lesions if kind.endswith("1") or not lesions[case]]
    n_lesions = sum(map(len, lesions.values()))

    def point(cut):
        if kind == "roc":
            return [fmean(highest(case) >= cut for case in cases) for cases in (counted, diseased)]
        found = [w for k in diseased for i, w in enumerate(lesions[k], 1) if highest(k, i) >= cut]
        y = sum(found) / len(diseased) if kind.startswith("w") else len(found) / n_lesions
        if kind == "froc":
            return [sum(not spot and r >= cut for _, spot, r in marks) / len(lesions), y]
        return [fmean(highest(case, 0) >= cut for case in counted), y]

    points = [[0, 0]]
    for cut in sorted({r for *_, r in marks} | (set() if kind == "froc" else {-inf}), reverse=True):
        if point(cut) != points[-1]:
            points.append(point(cut))
    return np.array(points)


def agreement(measure, pairs):
    """``pairs`` holds, for each two series of ratings, a dict from case to rating for both."""
    distance, seen, by_chance = DISTANCES[measure], 0, 0
    for first, second in pairs:
        shared = first.keys() & second.keys()
        if len(shared) >= 3:
            chances = [(k, j) for k, j in product(shared, shared) if k != j or measure != "icc"]
            seen += sum(distance(first[k], second[k]) for k in shared)
            by_chance += len(shared) * fmean(distance(first[k], second[j]) for k, j in chances)
    return 1 - seen / by_chance if by_chance else np.nan


def between(measure, series):
    """``series`` maps (reader, occasion) to that session's ratings."""
    pairs = combinations(series, 2)
    return agreement(measure, [(series[a], series[b]) for a, b in pairs if a[0] != b[0]])


def within(measure, series):
    pairs = combinations(series, 2)
    return agreement(measure, [(series[a], series[b]) for a, b in pairs if a[0] == b[0]])
