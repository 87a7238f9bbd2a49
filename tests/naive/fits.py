"""The models as published, their likelihood, and kernel smoothing pair by pair."""

import numpy as np
from scipy import optimize
from scipy.special import gammaincc, ndtr, xlogy


def rates(model, params, t):
    """The false and the true positive rates at thresholds on the model's own axis."""
    first, second = params
    if model == "binormal":
        return ndtr(-t), ndtr(first - second * t)
    if model == "contaminated":
        return ndtr(-t), (1 - second) * ndtr(-t) + second * ndtr(first - t)
    if model == "bigamma":
        return gammaincc(first, t), gammaincc(first, t / second)
    c, r = second, first * np.hypot(1, second)
    return tuple(
        ndtr(-scale * t + shift) + (ndtr(-scale * t + r / (2 * c)) - (c > 0) if c else 0)
        for scale, shift in [(1 - c, -r / 2), (1 + c, r / 2)]
    )


def chances(model, params, thresholds):
    """Of each category, for the controls and then the cases."""
    return np.array([-np.diff([1, *rate, 0]) for rate in rates(model, params, thresholds)])


def runs(controls, cases):
    """The two rows of counts, with empty columns dropped and runs of one class joined."""
    columns = []
    for column in np.array([controls, cases], dtype=float).T:
        if columns and (0 in columns[-1] + column or not column.any()):
            columns[-1] = columns[-1] + column
        elif column.any():
            columns.append(column)
    return np.array(columns).T


def log_likelihood(model, params, thresholds, table):
    return xlogy(table, np.maximum(chances(model, params, thresholds), 1e-300)).sum()


def best_on(curve, table):
    """The most that a ModelCurve's likelihood reaches. Its thresholds are specificities."""

    def loss(logits):
        shares = np.exp(np.append(logits, 0) - max(logits.max(), 0))
        below = np.minimum(np.cumsum(shares / shares.sum()), 1)[:-1]
        cases = -np.diff([1, *map(curve.sensitivity_at, below), 0])
        return -xlogy(table, np.maximum([shares / shares.sum(), cases], 1e-300)).sum()

    start = np.log(table[0] + 0.5)
    return -optimize.minimize(loss, start[:-1] - start[-1]).fun


def pulls_from_common_curve(tables):
    """For each table: each cell's expected count under the one binormal curve that fits both best,
    and how far a person in it moves a and b in one of Fisher's steps from there."""
    first = tables[0].shape[1] - 1

    def own(x):
        return [np.r_[x[:2], it] for it in (x[2:][:first], x[2:][first:])]

    def logs(x):
        return np.log(np.maximum(chances("binormal", x[:2], x[2:]), 1e-300))

    def loss(x):
        return -sum((table * logs(it)).sum() for table, it in zip(tables, own(x), strict=True))

    start = np.concatenate([[1, 1], *(np.linspace(-0.5, 2, it.shape[1] - 1) for it in tables)])
    for table, x in zip(tables, own(optimize.minimize(loss, start, tol=1e-9).x), strict=True):
        scores = np.array([logs(x + h) - logs(x - h) for h in 1e-6 * np.eye(len(x))]) / 2e-6
        expected = np.exp(logs(x)) * table.sum(axis=1, keepdims=True)
        information = np.einsum("ick,jck,ck->ij", scores, scores, expected)
        yield expected, np.einsum("ij,jck->ick", np.linalg.inv(information)[:2], scores)


def draw(model, params, n_controls, n_cases, rng):
    """The outcomes and the scores of a sample from the model."""
    first, second = params
    y = np.repeat([0, 1], [n_controls, n_cases])
    if model == "bigamma":
        return y, rng.gamma(first, np.where(y, second, 1))
    noise = rng.normal(size=len(y))
    if model == "contaminated":
        return y, noise + first * y * (rng.random(len(y)) < second)
    b = second if model == "binormal" else (1 + second) / (1 - second)
    a = first if model == "binormal" else first * np.sqrt((1 + b * b) / 2)
    x = np.where(y, (a + noise) / b, noise)
    return y, x if model == "binormal" else x * x - (b * x - a) ** 2


def kernel_area(cases, controls, bandwidth, case_weights, control_weights):
    wins = ndtr(np.subtract.outer(cases, controls) / (bandwidth * np.sqrt(2)))
    return np.average(wins, weights=np.outer(case_weights, control_weights))
