"""A file that is counted in the engine gives what its rows would."""

import numpy as np
import pandas as pd
import pytest

import rocval as rv
from rocval.inputs import gate
from rocval.inputs.files import intake, memory


@pytest.fixture(autouse=True)
def count_small_files(monkeypatch):
    monkeypatch.setattr(intake, "_SAMPLE", 1000)


@pytest.fixture(scope="module")
def frame():
    rng, n = np.random.default_rng(0), 6000
    y = rng.random(n) < 0.3
    columns = {
        "y": np.where(y, rng.choice(["Yes", "yes "], n), "no"),
        "s": rng.integers(0, 4, n) + y * rng.integers(0, 2, n),
        "t": np.where(rng.random(n) < 0.01, np.nan, (rng.integers(1, 3, n) + y) / 4),
        "k": rng.integers(0, 3, n),
        "g": rng.choice(list("abcd"), n),
        "id": rng.integers(7, 13, n),
    }
    return pd.DataFrame(columns)


@pytest.fixture(params=["csv", "parquet"])
def saved(request, tmp_path):
    def saved(frame):
        for part, rows in enumerate([frame[:4000], frame[4000:]]):
            getattr(rows, f"to_{request.param}")(tmp_path / f"{part}.{request.param}", index=False)
        return tmp_path / f"*.{request.param}"

    return saved


CALLS = {
    "curve": lambda **given: rv.roc("y", "s", **given),
    "counts": lambda **given: rv.roc("y", "t", count="k", **given).auc(),
    "weights": lambda **given: rv.bootstrap(
        rv.roc("y", "s", sample_weight="k", **given), n_resamples=99, rng=1
    ),
    "clusters": lambda **given: rv.roc("y", "s", cluster="g", **given).auc(),
    "resampled ids": lambda **given: rv.bootstrap(
        rv.roc("y", "s", cluster="id", **given), n_resamples=99, rng=1
    ),
    "bootstrap": lambda **given: rv.bootstrap(rv.roc("y", "s", **given), n_resamples=99, rng=1),
    "paired": lambda **given: rv.compare_paired("y", "s", "t", **given),
    "paired bootstrap": lambda **given: rv.compare_paired(
        "y", "s", "t", method="bootstrap", n_resamples=99, rng=1, **given
    ),
    "adjusted": lambda **given: rv.odds_ratio("y", "s", adjust=["g", "k"], **given),
    "calibration": lambda **given: rv.calibration("y", "t", **given).brier,
    "survival": lambda **given: rv.survival.concordance("t", "y", "s", **given),
    "report": lambda **given: (
        rv.validate("y", ["s", "t"], risk="t", adjust="g", n_resamples=19, **given).indicators
    ),
}


def nearly(value):
    if isinstance(value, dict):
        return {key: nearly(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(nearly, value))
    return pytest.approx(value, rel=1e-9, nan_ok=True) if isinstance(value, float) else value


@pytest.mark.parametrize("call", CALLS)
def test_results_are_those_of_the_rows(frame, saved, call):
    of_file, of_rows = (CALLS[call](data=data, nan_policy="omit") for data in (saved(frame), frame))
    assert of_file.to_dict() == nearly(of_rows.to_dict())


def test_the_record_is_the_same_in_every_format(frame, saved):
    frame = frame.assign(y=(frame.y != "no").astype(int))
    of_file, of_rows = (
        rv.validate("y", "s", 2, "id", data=data).to_dict() for data in (saved(frame), frame)
    )
    of_file["cohort"]["source"] = None
    assert of_file == nearly(of_rows)


def test_only_distinct_rows_reach_the_gate(frame, saved):
    sample = gate.gather("y", {"y_score": "s"}, {"data": saved(frame), "where": "g != 'a'"})
    assert len(sample.outcome) == len(frame.query("g != 'a'").value_counts(["y", "s"]))
    assert sample.outcome.n_rows() == (frame.g != "a").sum() == len(frame) - sample.n_unselected


def test_a_condition_on_a_measurement_does_not_keep_rows_from_being_counted(
    frame, saved, monkeypatch
):
    monkeypatch.setattr(memory.Budget, "most_rows", lambda *_: 100)
    frame = frame.assign(mass=np.arange(len(frame)) / 7)
    given = {"data": saved(frame), "where": "mass > 100"}
    selected = frame.query("mass > 100")

    assert rv.roc("y", "s", **given) == rv.roc("y", "s", data=selected)
    row = selected.index[selected.t.isna()][0]
    with pytest.raises(rv.InputError, match=f"first at (line {row + 2}|row {row + 1}) of"):
        rv.roc("y", "t", **given)


def test_distinct_scores_are_not_counted(frame, saved):
    data = saved(frame.assign(s=np.arange(len(frame))))
    assert gate.gather("y", {"y_score": "s"}, {"data": data}).outcome.repeats is None


@pytest.mark.parametrize("where", [None, "g != 'z'"])
@pytest.mark.parametrize(
    ("column", "cells", "words"),
    [
        ("s", ["z", "a", "z"], "'z' (PLACE), which is not a number"),
        ("s", ["NA", "", "NA"], "3 missing values, the first at PLACE"),
        ("k", ["0.5", "0.25", "0.5"], "0.5 at PLACE, and 2 more rows like it"),
        ("y", ["?", "?", "?"], "'?' (3 rows)"),
    ],
)
def test_messages_give_the_true_row_and_number(frame, saved, where, column, cells, words):
    spoilt = frame.astype({column: str})
    spoilt.loc[[4500, 4600, 5000], column] = cells
    spoilt.loc[:9, "g"] = "z"
    path = saved(spoilt)
    with pytest.raises(rv.InputError) as caught:
        rv.roc("y", "s", count="k", data=path, where=where)
    row = "line 502" if path.suffix == ".csv" else "row 501"
    assert words.replace("PLACE", f"{row} of {str(path).replace('*', '1')!r}") in str(caught.value)


def test_an_untidy_csv_is_counted_too(write):
    path = write("Title\ny;s\n" + '0;1,5\r\n;\n  \n1;  "2"\n' * 1000)
    curve = rv.roc("y", "s", data=path)
    assert (curve.scores.tolist(), curve.n) == ([1.5, 2], 2000)


@pytest.mark.parametrize("most", [1000, 5000], ids=["before reading", "after"])
def test_what_cannot_fit_is_refused_with_the_remedy(frame, saved, monkeypatch, most):
    monkeypatch.setattr(memory.Budget, "most_rows", lambda *_: most)
    assert rv.roc("y", "s", data=saved(frame)).n == len(frame)
    with pytest.raises(rv.InputError, match=r"Given memory_limit=\.\.\., rv.validate"):
        rv.roc("y", "s", data=saved(frame.assign(s=np.arange(len(frame)))))


@pytest.mark.parametrize("dtype", ["boolean", "Int8", "UInt64"])
@pytest.mark.parametrize("values", [[0, 1], [0, 1, None], [1, None]])
def test_an_outcome_that_is_added_up_gives_what_its_rows_would(frame, saved, dtype, values):
    outcomes = np.random.default_rng(1).choice(np.array(values, object), len(frame))
    frame = frame.assign(
        y=pd.array(np.where(frame["s"] == 4, None, outcomes), "Int64").astype(dtype)
    )

    found, expected = (rv.roc("y", "s", data=it, nan_policy="omit") for it in (saved(frame), frame))

    assert (found, found.n_dropped) == (expected, expected.n_dropped)
