import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv


def thresholds(report):
    return [split.threshold for split in report.splits]


@pytest.mark.parametrize(("direction", "step"), [("higher", 1), ("lower", -1)])
def test_a_short_scale_is_shown_whole(direction, step):
    report = rv.validate(np.arange(260) % 2, np.arange(260) % 13, direction=direction)

    assert thresholds(report) == list(range(13))[::step]
    assert report.options.cutoff is None
    assert list(report.indicators["name"]).count("auc") == 1
    assert list(report.indicators["name"]).count("base_rate") == 1


@pytest.mark.parametrize("design", [{}, {"sample_weight": np.full(2000, 0.5)}])
def test_a_long_scale_is_cut_at_each_twentieth(continuous, design):
    outcome, score = continuous(2000)

    report = rv.validate(outcome, score, **design)

    assert thresholds(report) == np.sort(score)[100::100].tolist()


def test_a_score_that_one_person_has_is_not_set_apart():
    report = rv.validate([0, 1, 0, 1, 1], [1, 1, 2, 2, 3], count=[20, 5, 10, 10, 1])

    assert thresholds(report) == [2]
    assert "at least 5 observations" in report.notes[0]


def test_a_tiny_sample_shows_no_cutoffs_and_says_why(continuous):
    report = rv.validate(*continuous(9))

    assert set(report.indicators["threshold"]) == {None}
    assert "would give away" in " ".join(report.to_text().split())


@pytest.mark.parametrize("weight", [1, 0.1, 0.3, 0.37, 0.7, 3.3])
@pytest.mark.parametrize("is_timed", [False, True])
def test_rounding_of_the_base_rate_does_not_reveal_a_small_side(weight, is_timed):
    risk = np.repeat([0, 0.2, 0.5, 1], [2, 2, 3, 5])
    outcome = np.array([0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1])
    timing = {"time": 2 - outcome, "horizon": 1.5} if is_timed else {}

    found = rv.validate(outcome, risk, risk=risk, sample_weight=[weight] * 12, **timing).indicators

    [note] = found["notes"][found["name"] == "observed_expected_low"]
    assert "would give away" in note


@pytest.mark.parametrize("weight", [1, 0.1, 0.3, 0.37, 0.7, 3.3])
@pytest.mark.parametrize("is_timed", [False, True])
def test_nor_does_it_in_a_group(weight, is_timed):
    risk = np.tile(np.repeat([0, 0.2, 0.5, 1], [2, 2, 3, 5]), 2)
    outcome = np.tile([0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1], 2)
    design = {"sample_weight": [weight] * 24, "by": np.repeat(["a", "b"], 12)}
    timing = {"time": 2 - outcome, "horizon": 1.5} if is_timed else {}

    found = rv.validate(outcome, risk, risk=risk, **design, **timing).subgroups.indicators

    notes = found["notes"][found["name"] == "observed_expected_low"]
    assert ["would give away" in note for note in notes] == [True, True]


@given(
    rows=st.lists(st.tuples(st.integers(0, 60), st.floats(0.01, 100)), min_size=5, max_size=150),
    weighted=st.booleans(),
)
def test_no_band_between_cutoffs_is_small(rows, weighted):
    score, weight = map(np.array, zip(*rows, strict=True))
    outcome = np.arange(len(rows)) % 2

    cuts = thresholds(rv.validate(outcome, score, sample_weight=weight if weighted else None))

    bands = np.bincount(np.searchsorted(cuts, score, side="right"))
    assert bands[bands > 0].min() >= 5
    assert len(cuts) <= 20
    assert set(cuts) <= set(score)


def test_float32_cutoffs_read_as_typed_and_cut_where_they_say():
    score = np.repeat(np.float32([0.1, 0.7]), 10)

    report = rv.validate(np.arange(20) % 2, score)

    assert [(s.threshold, s.high_risk) for s in report.splits] == [(0.1, 20), (0.7, 10)]
