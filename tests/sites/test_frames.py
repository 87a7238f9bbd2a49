"""A Dask frame gives what the same rows give in memory."""

from decimal import Decimal

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rocval as rv
from rocval.inputs import gate

N = 3000


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    score = rng.integers(0, 13, N)
    y = rng.random(N) < score / 15
    return pd.DataFrame(
        {
            "y": y,
            "status": np.where(y, "ill", "well"),
            "score": score,
            "first": score + rng.integers(-3, 4, N),
            "fine": score + rng.normal(size=N),
            "band": pd.Categorical.from_codes(score // 5, ["Low", "Mid", "High"], ordered=True),
            "person": [f"p{id_}" for id_ in rng.integers(0, 200, N)],
            "weight": rng.choice([0.5, 1, 2.25], N),
            "repeats": rng.integers(0, 3, N),
            "time": rng.integers(1, 9, N),
        }
    )


@pytest.fixture(autouse=True)
def _in_this_process():
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.mark.parametrize(
    ("outcome", "score", "given"),
    [
        ("y", "score", {}),
        ("y", "fine", {"direction": "lower"}),
        ("status", "band", {"pos_label": "ill"}),
        ("y", "first", {"count": "repeats", "sample_weight": "weight"}),
        ("y", "score", {"cluster": "person"}),
    ],
)
def test_curves_and_their_replicates(rows, outcome, score, given):
    whole, parts = (
        rv.roc(outcome, score, data=data, **given) for data in (rows, dd.from_pandas(rows, 11))
    )
    assert parts.to_dict() == whole.to_dict()
    found, expected = (rv.bootstrap(curve, n_resamples=99, rng=1) for curve in (parts, whole))
    assert found.distribution == pytest.approx(expected.distribution, abs=1e-12)
    assert parts.auc().low == pytest.approx(whole.auc().low, abs=1e-12)


@pytest.mark.parametrize(
    "call",
    [
        lambda data: rv.auc("y", ["score", "first"], data=data),
        lambda data: rv.compare_paired("y", "score", "first", data=data).statistic,
        lambda data: rv.survival.concordance("time", "y", "score", data=data).se,
        lambda data: rv.multiclass.roc("band", "first", data=data).vus().se,
    ],
)
def test_other_functions(rows, call):
    assert call(dd.from_pandas(rows, 4)) == pytest.approx(call(rows), abs=1e-12)


def test_only_counts_reach_the_client(rows):
    sample = gate.gather("y", {"y_score": "score"}, {"data": dd.from_pandas(rows, 20)})
    assert len(sample.outcome) <= 26
    assert sample.outcome.n_rows() == N


@pytest.mark.parametrize(
    "scores",
    [
        pd.array([2**62, 2**62 + 1, None, 2**62 + 2], dtype="Int64"),
        np.array([0.1, 0.2, np.nan, 0.3], dtype=np.float32),
        [-0.0, 0.0, np.nan, np.inf],
        [Decimal("0.1"), Decimal("0.10000000000000000000001"), None, Decimal(2)],
    ],
)
def test_scores_stay_exact(scores):
    frame = pd.DataFrame({"y": [0, 1, 1, 0], "s": scores})
    with dask.config.set({"dataframe.convert-string": False}):
        parts = dd.from_pandas(frame, 4)
        parts = dd.concat([parts, parts[parts["y"] > 5]])
        found = rv.roc("y", "s", data=parts, nan_policy="omit")
    assert found.to_dict() == rv.roc("y", "s", data=frame, nan_policy="omit").to_dict()
    assert found.n_dropped == 1


def test_errors_name_their_causes(rows):
    gapped = rows.assign(score=rows["score"].mask(rows.index.isin([1700, 1701, 2900])))
    frame = dd.from_pandas(gapped, 3)
    for cluster in (None, "person"):
        with pytest.raises(rv.InputError, match=r"3 missing .* position 700 of partition 1\."):
            rv.roc("y", "score", data=frame, cluster=cluster)
    with pytest.raises(rv.InputError, match="Did you mean 'score'"):
        rv.roc("y", "scor", data=frame)
    with pytest.raises(rv.InputError, match=rf"'ill' \({rows['y'].sum():,} rows\)"):
        rv.roc("status", "fine", data=frame)
    with pytest.raises(rv.InputError, match="Give a Dask frame as data="):
        rv.auc(frame["y"], frame["fine"])
    with dask.config.set({"dataframe.convert-string": False}):
        nested = dd.from_pandas(pd.DataFrame({"y": [0, 1], "s": [[1], [2]]}), 2)
        with pytest.raises(rv.InputError, match="column 's' holds lists"):
            rv.roc("y", "s", data=nested)


def test_a_report_from_worker_processes(rows, client):
    frame = dd.from_pandas(rows, 5)
    whole, parts = (rv.validate("y", "score", 6, data=data) for data in (rows, frame))
    assert parts.to_dict() == whole.to_dict()

    whole, parts = (rv.roc("y", "score", data=data, cluster="person") for data in (rows, frame))
    assert parts.n_clusters == 200
    assert parts.auc().se == pytest.approx(whole.auc().se, abs=1e-12)
