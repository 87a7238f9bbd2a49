"""Tests that compare tools, from their definitions."""

from itertools import product
from math import nan, sqrt

import numpy as np
from scipy import stats

from tests.naive.people import bessel, by_cluster, classes


def discordant(first, second, threshold, cases):
    """In one class, how many only the first score rates rightly, and how many only the second."""
    right = [
        tuple((person.score >= threshold) == person.case for person in pair)
        for pair in zip(first, second, strict=True)
        if pair[0].case == cases
    ]
    return right.count((True, False)), right.count((False, True))


def marginal_model(first, second, threshold):
    """Leisenring's score and Wald chi-squares for the PPV, from the regression that defines them.

    It has a row for each positive rating, and asks whether the outcome depends on who gave it.
    """
    clusters = by_cluster(first)
    rows = [
        (number, tool, people[i].case, people[i].weight)
        for number, members in enumerate(clusters)
        for i, (tool, people) in product(members, enumerate([first, second]))
        if people[i].score >= threshold
    ]
    cluster, tool, y, weight = np.array(rows, dtype=float).T
    factor = 1 if first[0].cluster is None else bessel(len(clusters))

    def meat(terms):
        sums = np.array([terms[cluster == number].sum(axis=0) for number in set(cluster)])
        return factor * sums.T @ sums

    def mean(values, among=slice(None)):
        return np.average(values[among], weights=weight[among])

    scores = weight * (tool - mean(tool)) * (y - mean(y))
    risks = np.array([mean(y, tool == 0), mean(y, tool == 1)])
    fitted, design = risks[tool.astype(int)], np.column_stack([np.ones_like(tool), tool])
    bread = np.linalg.inv(design.T @ (design * (weight * fitted * (1 - fitted))[:, None]))
    covariance = bread @ meat(design * (weight * (y - fitted))[:, None]) @ bread
    slope = np.diff(np.log(risks / (1 - risks))).item()
    return scores.sum() ** 2 / meat(scores), slope**2 / covariance[1, 1]


def hanley_mcneil_variance(people):
    """With Q1 and Q2 counted over all triples. Among tied people every order is as likely."""
    cases, controls = ([person.score for person in group] for group in classes(people))

    def both_beat(a, b, other):
        if a < other or b < other:
            return 0
        return 1 / (1 + (a == other) + (b == other))

    q1 = np.mean([both_beat(*triple) for triple in product(cases, cases, controls)])
    q2 = np.mean([both_beat(-a, -b, -c) for a, b, c in product(controls, controls, cases)])
    area = np.mean([(a > b) + (a == b) / 2 for a, b in product(cases, controls)])
    m, n = len(cases), len(controls)
    return (area * (1 - area) + (m - 1) * (q1 - area**2) + (n - 1) * (q2 - area**2)) / (m * n)


def correlation_of_areas(first, second, area, coefficient):
    """Of two AUCs from 50 cases and 50 controls, were the scores binormal."""
    pairs = zip(classes(first), classes(second), strict=True)
    within = np.mean([coefficient(*([p.score for p in g] for g in pair))[0] for pair in pairs])
    point = [stats.norm.ppf(area)] * 2

    def of_wins(r):
        return stats.multivariate_normal.cdf(point, cov=[[1, r], [r, 1]]) - area**2

    return (of_wins(within) + 98 * of_wins(within / 2)) / (area * (1 - area) + 98 * of_wins(0.5))


def phi(tp, fn, fp, tn):
    margins = (tp + fn) * (fp + tn) * (tp + fp) * (fn + tn)
    return (tp * tn - fp * fn) / margins**0.5 if margins else nan


def kappa(tp, fn, fp, tn):
    total = tp + fn + fp + tn
    by_chance = ((tp + fn) * (tp + fp) + (fp + tn) * (fn + tn)) / total**2
    return ((tp + tn) / total - by_chance) / (1 - by_chance)


def mean_square(deviates, covariance, allowances):
    """Box's chi-square and its degrees of freedom, for the sum of all pairs' squared deviates."""
    first, second = np.triu_indices(len(covariance), 1)
    contrasts = np.eye(len(covariance))[first] - np.eye(len(covariance))[second]
    between = contrasts @ covariance @ contrasts.T
    scale = np.array([sqrt(variance) for variance in np.diag(between)])
    roots = np.linalg.eigvalsh(between / np.outer(scale, scale))
    df = roots.sum() ** 2 / (roots**2).sum()
    expected = 1 - np.mean(np.maximum(allowances, 0)) * max(1 - 1.2 / df, 0)
    return df * np.mean(np.square(deviates)) / expected, df
