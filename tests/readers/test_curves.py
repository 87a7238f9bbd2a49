"""Operating points, and their mean over readers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv
from rocval.readers import Study, analyze, curves
from tests.naive.reader_curves import free_response_points
from tests.readers.tables import MARKS, TRUTH, free_response, ratings

OF_MARKS = ["roc", "froc", "afroc", "wafroc", "afroc1", "wafroc1"]
WEIGHTS = [[], [1], [0.25, 0.75], [0.5, 0, 0.5]]


def area(table, rows=slice(None)):
    return np.trapezoid(table["y"][rows], table["x"][rows])


@pytest.mark.parametrize("kind", OF_MARKS)
@given(st.lists(st.sampled_from(WEIGHTS), max_size=5), st.data())
def test_free_response_points_are_as_defined(kind, weights, data):
    lesions = dict(enumerate([[], [1], *weights]))
    truth = [(k, i, w) for k, own in lesions.items() for i, w in [*enumerate(own, 1)] or [(0, 0)]]
    false = data.draw(st.lists(st.sampled_from(list(lesions)), min_size=1, max_size=8))
    spots = [(k, 0) for k in false] + [
        (k, i) for k, i, _ in truth if i and data.draw(st.booleans())
    ]
    marks = [(*spot, data.draw(st.integers(1, 4))) for spot in spots]
    study = Study.from_marks(
        pd.DataFrame(truth, columns=["case", "lesion", "weight"]),
        pd.DataFrame(marks, columns=["case", "lesion", "rating"]).assign(reader=1),
    )

    found = curves(study, kind)

    expected = free_response_points(kind, lesions, marks)
    assert np.column_stack([found["x"], found["y"]]) == pytest.approx(expected, abs=1e-14)


def test_unmarked_lesions_and_cases_count():
    study = Study.from_marks(TRUTH, MARKS)
    assert area(curves(study, "afroc")) == pytest.approx(7 / 12)
    assert area(curves(study)) == pytest.approx(9 / 16)
    assert np.array_equal(curves(study)["threshold"], [np.nan, 4, 3, 2, np.nan], equal_nan=True)


def test_a_readers_curve_is_the_curve_of_their_ratings():
    frame = ratings().query("modality == 'CT' and reader == 2")
    found, expected = curves(frame), rv.roc("truth", "rating", data=frame).points()
    assert (found["x"], found["y"]) == (
        pytest.approx(expected["fpr"]),
        pytest.approx(expected["tpr"]),
    )


def test_thresholds_are_in_the_users_units():
    frame = {"reader": [1] * 3, "case": [1, 2, 3], "truth": [0, 1, 1]}
    found = curves(frame | {"rating": [7, 0, -2.5]}, direction="lower")
    assert found["threshold"][1:].tolist() == [-2.5, 0, 7]
    found = curves(frame | {"rating": ["no", "yes", "maybe"]}, levels=["no", "maybe", "yes"])
    assert found["threshold"].tolist() == [None, "yes", "maybe", "no"]


def test_an_lroc_curve_ends_at_the_share_localised():
    frame = {"reader": [1] * 5, "case": range(5), "truth": [0, 0, 1, 1, 1]}
    frame |= {"rating": [1, 3, 4, 5, 2], "localized": [None, None, 1, 0, 1]}
    assert curves(frame)["x"].tolist() == [0, 0, 0.5, 0.5, 1]
    assert curves(frame)["y"] == pytest.approx([0, 1 / 3, 1 / 3, 2 / 3, 2 / 3])
    assert curves(frame, "roc")["y"][-1] == 1


def studies():
    frame = ratings(4, 30).sample(frac=0.8, random_state=0)
    again = ratings(2, 30, seed=1).query("case % 2 == 0").assign(occasion=2)
    yield Study.from_frame(frame), "roc", "auc"
    yield Study.from_frame(pd.concat([frame.assign(occasion=1), again])), "roc", "auc"
    yield Study.from_frame(frame.assign(localized=frame["case"] % 3 > 0)), "lroc", "lroc"
    yield from ((Study.from_marks(*free_response()), kind, kind) for kind in OF_MARKS[2:])


@pytest.mark.parametrize(("study", "kind", "metric"), list(studies()))
def test_the_mean_curve_has_the_mean_area(study, kind, metric):
    mean = curves(study, kind, average=True)
    areas = [area(mean, mean["modality"] == modality) for modality in study.modalities]
    assert areas == pytest.approx(analyze(study, metric).modalities["value"], abs=1e-14)
    for modality in study.modalities:
        own = mean["modality"] == modality
        assert (np.diff([mean["x"][own], mean["y"][own]]) >= 0).all()


def test_the_mean_of_two_curves_by_hand():
    frame = {"reader": list("AAAABBBB"), "case": [1, 2, 3, 4] * 2, "truth": [0, 0, 1, 1] * 2}
    mean = curves(frame | {"rating": [1, 3, 2, 4, 1, 1, 1, 1]}, average=True)
    assert mean["x"].tolist() == [0, 0, 0.5, 0.5, 1]
    assert mean["y"].tolist() == [0, 0.25, 0.5, 0.75, 1]


def test_a_short_froc_curve_runs_on_level_in_the_mean():
    second = {"reader": [2], "case": ["B"], "lesion": [1], "rating": [5]}
    marks = {name: MARKS[name] + second[name] for name in MARKS}
    mean = curves(Study.from_marks(TRUTH, marks), "froc", average=True)
    assert (mean["x"][-1], mean["y"][-1]) == (0.25, pytest.approx(0.5))


def test_a_reader_without_both_classes_has_no_curve():
    found = curves(ratings().query("reader != 2 or truth == 1"))
    assert set(found["reader"]) == {1, 3}
    assert "reader 2 under modality 'CT'" in found.notes[0]
    assert len(curves(ratings().query("truth == 1"), average=True)) == 0


def test_a_curve_needs_its_data():
    with pytest.raises(rv.InputError, match="no data for kind='froc'"):
        curves(ratings(), "froc")
