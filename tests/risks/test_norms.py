"""A published table of risks, in each form that it may take."""

import pandas as pd
import polars as pl
import pytest

import rocval as rv
from tests.studies import close, noted

OUTCOME = [0, 0, 1, 0, 0, 1, 0, 1, 1, 1]
SCORE = [-1, 0, 1, 1, 2, 3, 3, 4, 6, 9]
RANGES = {(-3, 1): 0.1, (2, 3): 0.3, (4, float("inf")): 0.6}
RISK = [0.1] * 4 + [0.3] * 3 + [0.6] * 3
COLUMNS = {"low": [4, -3, 2], "high": [12, 1, 3], "risk": [0.6, 0.1, 0.3]}


@pytest.mark.parametrize(
    "norms",
    [
        RANGES,
        {range(-3, 2): 0.1, range(2, 4): 0.3, range(4, 13): 0.6},
        dict(zip(SCORE, RISK, strict=True)),
        pd.Series(dict(zip(SCORE, RISK, strict=True))),
        COLUMNS,
        pd.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS),
    ],
)
@pytest.mark.parametrize("design", [{}, {"cluster": [*"abcdeabcde"], "sample_weight": [1, 2] * 5}])
def test_norms_give_what_their_risks_give(norms, design):
    result = rv.calibration(OUTCOME, SCORE, norms=norms, **design)
    direct = rv.calibration(OUTCOME, RISK, **design)

    for name in ("brier", "slope", "miscalibration_high", "observed_expected_low", "ici"):
        assert getattr(result, name) == getattr(direct, name)


def test_norms_and_named_categories_from_files(tmp_path):
    (tmp_path / "norms.csv").write_text("score,risk\nLow,0.1\nModerate,0.3\nHigh,0.6\nOther,0.5\n")
    band = ["low"] * 4 + ["Moderate"] * 3 + ["High"] * 3
    pd.DataFrame({"y": OUTCOME, "band": band}).to_csv(tmp_path / "people.csv", index=False)

    result = rv.calibration("y", "band", data=tmp_path / "people.csv", norms=tmp_path / "norms.csv")

    assert result.brier == rv.calibration(OUTCOME, RISK).brier
    assert result.bins["lowest"].tolist() == ["Low", "Moderate", "High", "Other"]
    assert result.bins["n"].tolist() == [4, 3, 3, 0]
    assert noted(result.bins, "Nobody")


def test_the_bins_are_the_tables_rows_even_if_its_risks_do_not_rise():
    result = rv.calibration(OUTCOME, SCORE, norms={(-3, 1): 0.3, (2, 3): 0.1, (4, 9): 0.3})

    assert result.bins["expected"] == close([1.2, 0.3, 0.9])
    assert result.test(method="hosmer-lemeshow").df == 3
    assert result.predictiveness()["percentile"] == close([0.3, 1])


def test_lower_scores_may_be_riskier():
    norms = {(-high, -low): risk for (low, high), risk in RANGES.items()}

    result = rv.calibration(OUTCOME, [-score for score in SCORE], norms=norms, direction="lower")

    assert result.bins["risk"] == close([0.1, 0.3, 0.6])
    assert result.bins["observed"].tolist() == [1, 1, 3]


def test_a_score_where_two_ranges_meet_is_in_the_higher():
    result = rv.calibration(OUTCOME, SCORE, norms={(-3, 2): 0.1, (2, 4): 0.3, (4, 9): 0.6})

    assert result.bins["n"].tolist() == [4, 3, 3]
    assert noted(result.brier, "counted in the higher")


@pytest.mark.parametrize(
    ("norms", "message"),
    [
        ({(0, 5): 0.2}, "holds -1, 6 and 9, for which the norms give no risk"),
        ({(-3, 4): 0.2, (3, 9): 0.4}, "-3 to 4 and for 3 to 9 overlap"),
        ({(-3, 9): 0.2, 9: 0.4}, "overlap"),
        ({(9, -3): 0.2}, "runs backwards"),
        ({(-3, 1): 10, (2, 9): 45}, "Are they percentages"),
        ({(-3, 9): "10%"}, "Give a number from 0 to 1"),
        ({(-3, None): 0.2}, "inf for an open end"),
        ({("a", "b"): 0.2}, "not on the score's scale"),
        ({"Low": 0.2}, "the norms give no risk"),
        ({}, "have 0 rows"),
        ([0.1, 0.2], "The norms are a list"),
        ({"points": [1], "risk": [0.1]}, "columns score and risk"),
    ],
)
def test_bad_norms_are_explained(norms, message):
    with pytest.raises(rv.InputError, match=message):
        rv.calibration(OUTCOME, SCORE, norms=norms)


@pytest.mark.parametrize(
    ("cell", "message"),
    [("#DIV/0!", "#DIV/0!"), ("about 0.1", "about 0.1"), ("", "risk for 2 to 3 is missing")],
)
def test_a_bad_cell_in_a_file_of_ranges_is_named(tmp_path, cell, message):
    path = tmp_path / "norms.csv"
    path.write_text(f"low,high,risk\n-3,1,0.1\n2,3,{cell}\n4,9,0.6\n")

    with pytest.raises(rv.InputError, match=message):
        rv.calibration(OUTCOME, SCORE, norms=path)
