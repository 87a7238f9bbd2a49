"""Regression, correlation and reclassification on arrays with one entry a person."""

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import expit, log_expit


def logistic(x, y, weight, steps=40):
    """The coefficients, the log-likelihood and the information, by plain Newton steps."""
    coefficients = np.zeros(x.shape[1])
    for step in range(steps):
        log_odds = x @ coefficients
        risk = expit(log_odds)
        information = x.T @ (x * (weight * risk * (1 - risk))[:, None])
        coefficients += np.linalg.solve(information, x.T @ (weight * (y - risk))) / 2 ** (step < 8)
    return coefficients, weight @ log_expit((2 * y - 1) * log_odds), information


def profile(x, y, offset):
    """The highest log-likelihood with this offset, by a general optimiser."""

    def loss(coefficients):
        log_odds = x @ coefficients + offset
        return -log_expit((2 * y - 1) * log_odds).sum(), x.T @ (expit(log_odds) - y)

    return -minimize(loss, np.zeros(x.shape[1]), jac=True, tol=1e-8).fun


def is_separated(x, y):
    """Whether some combination of the columns is never higher in a control than in a case."""
    signed = x * (2 * y - 1)[:, None]
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(y)), bounds=(-1, 1))
    return best.fun < -1e-7


def bartlett_excess(x, risk):
    """By how much the mean of a model's likelihood-ratio statistic exceeds its df, pair by pair."""
    k2 = risk * (1 - risk)
    k3, k4 = k2 * (1 - 2 * risk), k2 * (1 - 6 * k2)
    z = x @ np.linalg.solve(x.T @ (x * k2[:, None]), x.T)
    own = np.diag(z)
    return -k4 @ own**2 / 4 + k3 @ (2 * z**3 + 3 * own[:, None] * z * own) @ k3 / 12


def by_unit(values, cluster):
    return np.array([values[cluster == unit].sum() for unit in np.unique(cluster)])


def robust_se(x, y, weight, cluster):
    """Of the last coefficient: the sandwich, with each pull divided by 1 - its partial leverage."""
    coefficients, _, information = logistic(x, y, weight)
    risk, inverse = expit(x @ coefficients), np.linalg.inv(information)
    lever = x @ inverse[-1]
    pulls = by_unit(weight * lever * (y - risk), cluster)
    leverage = by_unit(weight * risk * (1 - risk) * lever**2 / inverse[-1, -1], cluster)
    return np.sqrt(np.sum((pulls / (1 - leverage)) ** 2))


def correlation(x, y, weight):
    covariance = np.cov(x, y, aweights=weight)
    return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])


def pulls(statistic, weight):
    """How far each person moves a statistic of the weights, by numerical differentiation."""
    nudges = 1e-5 * np.diag(weight)
    return np.array([statistic(weight + by) - statistic(weight - by) for by in nudges]) / 2e-5


def se_of_means(statistic, y, weight, cluster, classes=(0, 1)):
    """The sandwich, with a unit's pull in each class divided by √(1 - its share of that class)."""
    each, total = pulls(statistic, weight), 0
    for kind in classes:
        share = by_unit(weight * (y == kind), cluster) / weight[y == kind].sum()
        total += by_unit(each * (y == kind), cluster) / np.sqrt(1 - share)
    return np.sqrt(np.sum(total**2))


def improvement(change, y, weight):
    """The mean rise among the cases, and the mean fall among the controls."""
    return [
        sign * np.average(change[y == kind], weights=weight[y == kind])
        for kind, sign in [(1, 1), (0, -1)]
    ]


def net_benefit(treated, y, weight, threshold):
    return np.average(treated * np.where(y, 1, -threshold / (1 - threshold)), weights=weight)


def is_simple(study):
    """Whether the people are independent and of equal weight."""
    weight = people(study)[3]
    return study.cluster is None and np.allclose(weight, weight[0], 1e-6, 0)


def people(study):
    """Outcome, both scores turned so that higher is riskier, weight and unit, for each person."""
    rows = np.repeat(np.arange(len(study.y)), 1 if study.count is None else study.count)
    weight = np.ones(len(rows)) if study.sample_weight is None else study.sample_weight[rows]
    cluster = np.arange(len(rows)) if study.cluster is None else study.cluster[rows]
    sign = 1.0 if study.direction == "higher" else -1.0
    return study.y[rows].astype(int), sign * study.a[rows], sign * study.b[rows], weight, cluster
