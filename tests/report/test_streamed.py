"""A report whose scores are streamed is the one that would be made in memory."""

import io
import json
import pickle
import tempfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import rocval as rv
from rocval import _core
from rocval.cli import main
from rocval.inputs.files import memory, streaming

N = 140_000
LIMIT = {"memory_limit": "1GB"}
NOT_STREAMED = ("odds_ratio", "odds_ratio_per_sd")


@pytest.fixture(autouse=True)
def little_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(memory.Budget, "most_rows", lambda budget, _: 0 if budget.given else 10**9)
    monkeypatch.setattr(streaming, "_LARGEST_BATCH", 30_000)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert list(scratch.iterdir()) == []


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    rng, folder = np.random.default_rng(1), tmp_path_factory.mktemp("cohort")
    y = rng.random(N) < 0.2
    s = rng.normal(size=N) + y
    columns = {
        "y": y,
        "word": np.where(y, rng.choice(["ill", "Ill "], N), "well"),
        "s": s,
        "rising": np.sort(s).astype(np.float32),
        "tied": np.where(s < 0, 0, np.round(s * 1e4)).astype(int),
        "gaps": np.where(rng.random(N) < 0.01, np.nan, s),
        "band": pd.cut(s, [-9, 0, 1, 9], labels=["Low", "Mid", "High"]),
        "k": rng.integers(0, 400, N),
        "w": rng.exponential(size=N),
    }
    pd.DataFrame(columns).to_parquet(folder / "a.parquet")
    pd.DataFrame(columns)[:5000].to_csv(folder / "a.csv", sep=";", decimal=",")
    return folder


@pytest.mark.parametrize(
    ("name", "outcome", "score", "options"),
    [
        ("a.parquet", "y", "s", {}),
        ("a.parquet", "y", "rising", {"cutoff": 0.7, "prevalence": 0.01}),
        ("a.parquet", "y", "tied", {"cutoff": [1, 5000, 10**6], "count": "k"}),
        ("a.parquet", "word", "s", {"pos_label": "well", "direction": "lower", "where": "k > 9"}),
        ("a.parquet", "y", "gaps", {"cutoff": 0, "nan_policy": "omit", "sample_weight": "w"}),
        ("a.parquet", "y", "band", {"cutoff": "mid", "count": "k", "sample_weight": "w"}),
        ("a.csv", "word", "gaps", {"pos_label": "ill", "nan_policy": "omit", "where": "w < 2"}),
        ("a.parquet", "y", "s", {"cutoff": [0, 4.4], "min_cell": 150}),
        ("a.csv", "y", "rising", {"direction": "lower", "min_cell": 60}),
        ("a.csv", "y", "band", {"levels": ["High", "Mid", "Low"]}),
    ],
)
def test_it_is_the_report_made_in_memory(cohort, name, outcome, score, options):
    held = rv.validate(outcome, score, data=cohort / name, **options)
    streamed = rv.validate(outcome, score, data=cohort / name, **options, **LIMIT)

    left_out = [*NOT_STREAMED]
    if "sample_weight" in options:
        left_out += [found.name for found in held.findings if "biserial" in found.name]
    expected, found = (
        report.indicators.to_pandas().query("name not in @left_out", local_dict=locals_)
        for report in (held, streamed)
        for locals_ in [{"left_out": left_out}]
    )
    same = {"rtol": 1e-9, "atol": 1e-13}
    pd.testing.assert_frame_equal(*(f.reset_index(drop=True) for f in (found, expected)), **same)
    pd.testing.assert_frame_equal(*(r.outlines[0].bands.to_pandas() for r in (streamed, held)))
    # The standard deviation goes with the odds ratio, which is not streamed.
    assert streamed.rules == tuple(replace(rule, sd=None) for rule in held.rules)
    assert streamed.cautions == held.cautions
    for fact in ("n", "n_cases", "n_rows", "n_dropped", "n_unselected", "event"):
        assert getattr(streamed.cohort, fact) == getattr(held.cohort, fact)
    assert "streamed to stay within the memory limit" in " ".join(str(streamed).split())
    assert pickle.loads(pickle.dumps(streamed)) == streamed


@settings(max_examples=40, deadline=None)
@given(
    st.lists(
        st.lists(st.tuples(st.booleans(), st.integers(-3, 3), st.integers(1, 300)), min_size=1),
        min_size=1,
        max_size=4,
    )
)
def test_runs_add_up_to_the_definition(tmp_path_factory, batches):
    batches = [*batches, [(False, 0, 2), (True, 0, 2)]]
    runs = _core.stream.Runs(tmp_path_factory.mktemp("runs"))
    for batch in batches:
        y, s, k = map(np.array, zip(*batch, strict=True))
        runs.add((y, s, False, k.astype(float), None, None))

    value, se, *_ = runs.merge(float).auc(0.95, float)

    y, s, k = map(np.array, zip(*sum(batches, []), strict=True))  # noqa: RUF017
    wins = (np.sign(s[y, None] - s[~y]) + 1) / 2
    sides = [(wins @ k[~y] / k[~y].sum(), k[y]), (k[y] @ wins / k[y].sum(), k[~y])]
    assert value == pytest.approx(np.average(sides[0][0], weights=k[y]), abs=1e-12)
    variance = sum(np.cov(placed, fweights=n) / n.sum() for placed, n in sides)
    assert se**2 == pytest.approx(variance, abs=1e-12)


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        ("1,,1\n0,NA,1\n", {}, "2 missing values, the first at line 4"),
        ("NA,1,1\n,1,1\n", {}, "2 missing values, the first at line 4"),
        ("1,<2,1\n", {}, "'<2' (line 4), which is not a number"),
        ("2,3,1\n2,4,1\n2,,1\n", {"nan_policy": "omit"}, "'2' (2 rows)"),
        ("1,3,-2\n", {"sample_weight": "k"}, "-2 at line 4"),
        ("1,3,0.5\n1,3,0.5\n", {"count": "k"}, "0.5 at line 4, and 1 more row"),
        ("", {"where": "s > 1"}, "no controls"),
        ("", {"cluster": "k"}, "needed for cluster="),
        ("", {"fit": "binormal"}, "needed for fit="),
        ("", {"min_cell": 1, "sample_weight": "k"}, "min_cell=... with sample_weight="),
        ("", {"by": "k"}, "needed for by="),
        ("", {"choose_cutoff": "youden"}, "needed for choose_cutoff="),
        ("", {"time": "k", "horizon": 1}, "needed for time=... and horizon="),
    ],
)
def test_refusals(tmp_path, rows, options, words):
    (path := tmp_path / "a.csv").write_text("y,s,k\n0,1,1\n1,2,1\n" + rows)
    with pytest.raises(rv.InputError) as caught:
        rv.validate("y", "s", data=path, **options, **LIMIT)
    assert words in str(caught.value)


@pytest.mark.parametrize("limit", ["1", "lots", "100MB", -1, True, float("nan"), [2e9]])
def test_a_limit_that_cannot_be_kept(limit):
    with pytest.raises(rv.InputError, match="500MB or more"):
        rv.validate("y", "s", data="a.csv", memory_limit=limit)


def test_sizes():
    sizes = ["2GB", "1.5 gib", "600M", 10**9, 2e9]
    assert list(map(memory.checked_limit, sizes)) == [2e9, 1.5 * 2**30, 6e8, 1e9, 2e9]


def test_data_in_memory_take_no_limit():
    with pytest.raises(rv.InputError, match="is for files"):
        rv.validate([0, 1], [1, 2], **LIMIT)


def test_the_command_streams_standard_input_and_records_the_selection(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    text = "y,s,age\n0,1,20\n0,2,20\n0,4,20\n1,3,20\n1,5,100\n1,6,20\n1,0,9\n1,0,\n"
    arguments = ["report", "-", "--outcome=y", "--score=s", "--where=age >= 18", "--drop-missing"]

    def run(*more):
        return CliRunner().invoke(main, [*arguments, *more], input=io.BytesIO(text.encode())).stdout

    record = json.loads(run("--memory-limit=1GB", "--format=json"))
    assert record["indicators"][0]["value"] == pytest.approx(8 / 9)
    assert record["options"]["where"] == "age >= 18"
    said = "7 rows of standard input where age >= 18 (1 not selected); 1 dropped"
    assert said in " ".join(run().split())
