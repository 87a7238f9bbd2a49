"""Partial areas beside scikit-learn, Venkatraman's test beside NumPy, and planning."""

import numpy as np
import pytest

import rocval as rv
from benches.workloads import normal


@pytest.mark.parametrize("rows", [200, 10**6])
@pytest.mark.parametrize("contestant", ["rocval", "scikit-learn"])
def test_partial_area(timed, contestant, rows):
    outcome, score = normal(rows)
    metrics = pytest.importorskip("sklearn.metrics")
    part = {"specificity": (0.8, 1), "standardize": "mcclish"}
    work = {
        "rocval": lambda: rv.roc(outcome, score).partial_auc(**part).value,
        "scikit-learn": lambda: metrics.roc_auc_score(outcome, score, max_fpr=0.2),
    }
    row = f"partial area with its interval, beside the bare area, {rows:,} rows"
    found = timed("peers", row, contestant, work[contestant], target=2)
    assert found == pytest.approx(work["scikit-learn"]())


def in_numpy(outcome, scores, resamples):
    rng, ranks = np.random.default_rng(1), np.argsort(np.argsort(scores)).astype(float)

    def statistic(dealt):
        missed = outcome[np.argsort(dealt)].cumsum(axis=-1, dtype=np.int64)
        return np.abs(missed[..., 0, :] - missed[..., 1, :]).sum(axis=-1)

    dealt = np.where(rng.random((resamples, 1, len(outcome))) < 0.5, ranks, ranks[::-1])
    return np.mean(statistic(dealt + rng.uniform(-0.5, 0.5, dealt.shape)) >= statistic(ranks))


@pytest.mark.parametrize("rows", [300, 10**4])
@pytest.mark.parametrize("contestant", ["rocval", "NumPy"])
def test_venkatraman(timed, contestant, rows):
    outcome, score = normal(rows)
    scores = score + np.random.default_rng(2).normal(size=(2, rows))
    how = {"method": "venkatraman", "n_resamples": 1000, "rng": 1}
    work = {
        "rocval": lambda: rv.compare_paired(outcome, *scores, **how).pvalue,
        "NumPy": lambda: in_numpy(outcome, scores, 1000),
    }
    row = f"Venkatraman's paired test, a permutation of {rows:,} rows"
    found = timed("peers", row, contestant, work[contestant], units=1000, target=2)
    assert found == pytest.approx(work["NumPy"](), abs=0.08)


def test_bootstrap_of_a_partial_area(timed):
    curve = rv.roc(*normal(10**4))

    def work():
        return rv.bootstrap(curve, "partial_auc", specificity=(0.8, 1), rng=1)

    found = timed("alone", "partial area, a resample of 10,000 rows", "rocval", work, units=9999)
    assert found.low < found.value < found.high


def test_a_simulated_plan(timed):
    def work():
        return rv.power.paired(0.85, 0.8, correlation=0.6, ratio=2, power=0.8)

    assert timed("alone", "size of a paired study, simulated", "rocval", work).power >= 0.8
