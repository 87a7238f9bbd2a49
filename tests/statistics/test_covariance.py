"""Working in blocks bounds the memory of a covariance, and changes none of its values."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import rocval as rv
from rocval.statistics import covariance

ROWS, SCORES = 300, 23
RNG = np.random.default_rng(0)
Y = RNG.random(ROWS) < 0.3
MATRIX = (RNG.normal(size=(ROWS, SCORES)) + RNG.normal(size=(ROWS, 1)) + Y[:, None]).round(1)
DESIGNS = {
    "plain": {},
    "weights": {"sample_weight": RNG.lognormal(size=ROWS), "count": RNG.integers(3, size=ROWS)},
    "clusters": {"cluster": RNG.integers(ROWS, size=ROWS)},
}


@pytest.fixture(params=[0, 7, 13])
def little_room(request, monkeypatch):
    monkeypatch.setattr(covariance, "_BYTES_OF_COMPONENTS", request.param * 8 * ROWS)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_blocks_agree_with_the_variances_of_areas_and_differences(little_room, design):
    found = rv.auc_covariance(Y, MATRIX, **design)

    assert (found == found.T).all()
    assert found.diagonal() == pytest.approx(rv.auc_intervals(Y, MATRIX, **design)["se"] ** 2)
    for a, b in zip(*np.triu_indices(SCORES, 1), strict=True):
        test = rv.compare_paired(Y, MATRIX[:, a], MATRIX[:, b], method="delong", **design)
        assert found[a, a] + found[b, b] - 2 * found[a, b] == pytest.approx(test.estimate.se**2)


def test_a_gap_in_any_block_leaves_the_row_out_of_all(little_room):
    gappy = pd.DataFrame(MATRIX, dtype="Float64")
    gappy.iloc[0, 0] = gappy.iloc[1, -1] = pd.NA
    expected = pytest.approx(rv.auc_covariance(Y[2:], MATRIX[2:]), rel=1e-12)
    named = {"data": gappy.assign(y=Y), "nan_policy": "omit"}

    assert rv.auc_covariance(Y, gappy, nan_policy="omit") == expected
    assert rv.auc_covariance("y", list(gappy), **named) == expected
    with pytest.raises(rv.InputError, match=f"column {SCORES - 1} has 1 missing value"):
        rv.auc_covariance(Y[1:], gappy[1:])


def test_each_score_keeps_its_direction(little_room):
    lower = np.arange(SCORES) % 3 == 1
    directions = np.where(lower, "lower", "higher").tolist()
    found = rv.auc_covariance(Y, np.where(lower, -MATRIX, MATRIX), direction=directions)

    assert found == pytest.approx(rv.auc_covariance(Y, MATRIX), rel=1e-12)


def test_neither_the_matrix_nor_all_its_components_are_held(monkeypatch):
    scores = np.random.default_rng(1).random((5000, 160))
    monkeypatch.setattr(covariance, "_BYTES_OF_COMPONENTS", scores.nbytes // 4)
    tracemalloc.start()
    rv.auc_covariance(np.arange(5000) % 2, scores)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < scores.nbytes / 3


def test_too_many_scores_are_refused():
    with pytest.raises(rv.InputError, match="at most 10000 scores"):
        rv.auc_covariance([0, 1], np.zeros((2, 10_001)))
