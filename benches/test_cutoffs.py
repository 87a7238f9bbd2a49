"""Choosing a cut-off beside the AUC's own bootstrap, and the averages beside scikit-learn."""

from statistics import median
from timeit import repeat

import pytest

import rocval as rv
from benches.workloads import normal, thirteen_levels

DATA = {
    "500 rows": lambda: normal(500),
    "1e4 rows": lambda: normal(10**4),
    "1e5 rows, 2% cases": lambda: normal(10**5, base_rate=0.02),
    "1e4 rows, 90% cases": lambda: normal(10**4, base_rate=0.9),
    "1e6 rows on 13 levels": lambda: thirteen_levels(10**6),
}


@pytest.mark.parametrize("name", DATA)
def test_best_cutoff_beside_the_bootstrap_of_the_auc(figure, name):
    curve = rv.roc(*DATA[name]())
    chosen, area = (
        median(repeat(work, number=1, repeat=3))
        for work in (
            lambda: curve.best_cutoff(rng=1).indicators(),
            lambda: rv.bootstrap(curve, rng=1),
        )
    )
    figure(
        f"best cut-off with its correction, 9,999 resamples of {name}",
        f"{1e3 * chosen:.3g} ms, {chosen / area:.1f} times the AUC's"
        + " MISSED" * (chosen > 4 * area),
        "at most 4 times",
    )
    assert curve.best_cutoff().beats_chance


@pytest.mark.parametrize("rows", [200, 10**6])
@pytest.mark.parametrize("contestant", ["rocval", "scikit-learn"])
def test_averages(timed, contestant, rows):
    outcome, score = normal(rows)
    metrics = pytest.importorskip("sklearn.metrics")
    work = {
        "rocval": lambda: rv.roc(outcome, score).averages().average_ppv.value,
        "scikit-learn": lambda: metrics.average_precision_score(outcome, score),
    }
    row = f"eight averages with intervals, beside average precision alone, {rows:,} rows"
    found = timed("peers", row, contestant, work[contestant], target=2)
    assert found == pytest.approx(work["scikit-learn"]())
