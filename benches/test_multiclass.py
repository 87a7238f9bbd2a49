"""Three classes and more. scikit-learn gives the bare value, and rocval its intervals too."""

from functools import cache

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import rocval as rv

MEASURES = {"ovo": "hand_till", "ovr": "one_vs_rest"}


@cache
def predictions(n, k):
    rng = np.random.default_rng(0)
    y = rng.integers(0, k, n)
    odds = np.exp(rng.normal(size=(n, k)) + np.eye(k)[y])
    return y, odds / odds.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("contestant", ["rocval", "scikit-learn"])
@pytest.mark.parametrize("kind", MEASURES)
@pytest.mark.parametrize(("n", "k"), [(300, 3), (10**6, 3), (10**5, 10)])
def test_beside_scikit_learn(timed, n, k, kind, contestant):
    (y, chances), measure = predictions(n, k), getattr(rv.multiclass, MEASURES[kind])
    work = {
        "rocval": lambda: measure(y, chances, range(k)).value,
        "scikit-learn": lambda: roc_auc_score(y, chances, multi_class=kind),
    }
    row = f"`{MEASURES[kind]}`, {n:,} rows, {k} classes"
    assert timed("peers", row, contestant, work[contestant], target=5) == pytest.approx(
        work["rocval"]()
    )


@pytest.mark.parametrize("n", [300, 10**6])
def test_the_volume_and_the_best_cutoffs(timed, n):
    y, chances = predictions(n, 3)
    score = chances[:, 2] - chances[:, 0]

    def work():
        surface = rv.multiclass.roc(y, score, range(3))
        return surface.vus(), surface.best_cutoffs()

    volume, _ = timed(
        "alone", f"VUS, its interval and the best cut-offs, {n:,} rows", "rocval", work
    )
    assert volume.low > 1 / 6
