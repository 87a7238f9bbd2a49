"""Saving and loading a curve, and counting a Dask frame."""

import dask.dataframe as dd
import pandas as pd
import pytest

import rocval as rv
from benches.workloads import normal


def test_saving_ten_million_levels(timed, tmp_path):
    curve, path = rv.roc(*normal(10**7)), tmp_path / "site.rocval"
    timed("alone", "`curve.save`, 1e7 distinct scores", "rocval", lambda: curve.save(path))
    assert path.stat().st_size > 10**7


def test_loading_ten_million_levels(timed, tmp_path):
    curve, path = rv.roc(*normal(10**7)), tmp_path / "site.rocval"
    curve.save(path)
    loaded = timed("alone", "`Curve.load`, the same", "rocval", lambda: rv.Curve.load(path))
    assert loaded == curve


@pytest.mark.parametrize("contestant", ["rocval", "Dask's groupby"])
def test_a_dask_frame(timed, contestant):
    y, score = normal(10**7)
    frame = dd.from_pandas(pd.DataFrame({"y": y, "score": (2 * score).round().clip(-6, 6)}), 10)
    work = {
        "rocval": lambda: rv.roc("y", "score", data=frame).n,
        "Dask's groupby": lambda: frame.groupby(["y", "score"]).size().compute().sum(),
    }
    row = "`rv.roc`, a Dask frame of 1e7 rows on 13 levels"
    assert timed("peers", row, contestant, work[contestant], target=1) == len(y)
