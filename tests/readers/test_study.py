"""A study made from tables in memory."""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rocval import InputError
from rocval.readers import Study
from tests.readers.tables import MARKS, TRUTH, as_wide, free_response, ratings

FRAME = ratings()
STUDY = Study.from_frame(FRAME)


def changed(frame, row, **cells):
    frame = frame.astype(dict.fromkeys(cells, object))
    frame.loc[row, list(cells)] = list(cells.values())
    return frame


def test_the_table_comes_back():
    assert STUDY.to_table().to_dict() == FRAME.to_dict("list")
    assert Study.from_frame(STUDY.to_table()) == STUDY
    assert repr(STUDY) == (
        "Rating study: 2 modalities, 3 readers, 12 cases (6 diseased, 6 normal), 72 readings"
    )


@pytest.mark.parametrize("container", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_neither_container_nor_row_order_matters(container):
    assert (
        Study.from_frame(container(FRAME.sample(frac=1, random_state=1).to_dict("list"))) == STUDY
    )


def test_row_order_does_not_matter_in_a_sparse_study():
    nested = FRAME.assign(case=FRAME["case"] + 1000 * np.arange(len(FRAME)))
    assert Study.from_frame(nested[::-1]) == Study.from_frame(nested)


def test_a_study_is_immutable_and_equals_its_copies():
    for study in (STUDY, Study.from_marks(*free_response())):
        for twin in (pickle.loads(pickle.dumps(study)), copy.deepcopy(study)):
            assert twin == study
            with pytest.raises(ValueError, match="read-only"):
                twin.readings.rating[0] = 0
        with pytest.raises(AttributeError):
            study.readers = ()
    assert Study.from_frame(changed(FRAME, 0, rating=9)) != STUDY


def test_the_users_arrays_are_neither_frozen_nor_shared():
    columns = {name: FRAME[name].to_numpy(copy=True) for name in FRAME}
    columns["rating"] = columns["rating"].astype(float)
    study = Study.from_frame(columns)
    columns["rating"][:] = 0
    assert study == STUDY


def test_labels_are_in_natural_order_unless_they_have_one():
    names = FRAME["reader"].map({1: "R10", 2: " r9", 3: "R1"})
    order = pd.Categorical(FRAME["modality"], ["PET", "MRI", "CT"], ordered=True)
    study = Study.from_frame(FRAME.assign(reader=names, modality=order))
    assert (study.readers, study.modalities) == (("R1", "r9", "R10"), ("MRI", "CT"))
    assert study.index("reader", "r10") == 2
    with pytest.raises(InputError, match=r"no reader 4. Choose from 'R1', 'r9' or 'R10'"):
        study.index("reader", 4)


def test_columns_by_keyword_or_by_usual_name():
    usual = FRAME.set_axis(["Treatment", "Reader ID", "patient_id", "Truth", "SCORE"], axis=1)
    assert Study.from_frame(usual) == STUDY
    odd = FRAME.rename(columns={"rating": "x", "case": "rating"})
    assert Study.from_frame(odd, rating="x", case="rating") == STUDY
    with pytest.raises(InputError, match="could be in 'SCORE' or 'confidence'"):
        Study.from_frame(usual.assign(confidence=1))
    with pytest.raises(InputError, match="both the reader and the case"):
        Study.from_frame(FRAME, case="reader", reader="reader")


def test_one_modality_needs_no_column():
    study = Study.from_frame(FRAME[FRAME["modality"] == "CT"].drop(columns="modality"))
    assert study.modalities == (1,)


def test_direction_levels_and_the_positive_label():
    words = ["none", "unlikely", "unsure", "likely", "sure"]
    frame = FRAME.assign(
        rating=[words[5 - r] for r in FRAME["rating"]],
        truth=FRAME["truth"].map({0: "well", 1: "ill"}),
    )
    study = Study.from_frame(frame, levels=words, direction="lower", pos_label="ill")
    assert np.array_equal(study.truth, STUDY.truth)
    assert np.array_equal(
        study.readings.rating >= study.threshold("Unlikely"), FRAME["rating"] >= 4
    )
    assert study.to_table()["rating"].tolist() == frame["rating"].tolist()


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("base", [0, 2**60, 10**30])
def test_large_ratings_stay_apart(base, direction):
    given = [base + rating for rating in FRAME["rating"].tolist()]
    study = Study.from_frame(FRAME.to_dict("list") | {"rating": given}, direction=direction)
    for cut in range(base, base + 7):
        expected = [r >= cut if direction == "higher" else r <= cut for r in given]
        assert (study.readings.rating >= study.threshold(cut)).tolist() == expected


def test_a_missing_value_is_an_error_unless_omitted():
    frame = changed(FRAME, 5, rating=None)
    with pytest.raises(InputError, match="'rating' has 1 missing value, the first at position 5"):
        Study.from_frame(frame)
    study = Study.from_frame(frame, nan_policy="omit")
    assert (study.n_dropped, len(study.readings.case)) == (1, 71)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (
            changed(FRAME, 14, truth=1),
            "case 3 differs .* normal at position 2 and diseased at position 14",
        ),
        (
            changed(FRAME, 13, reader=1),
            "Reader 1 rates case 2 twice under modality 'CT', at position 1 and at position 13",
        ),
        (FRAME.drop(columns="modality"), "twice, at position 0 and at position 36.*modality="),
        (pd.concat([FRAME, FRAME]).assign(occasion=1), "twice under modality 'CT' on occasion 1"),
        (changed(FRAME, 3, modality="ct"), "'CT' at position 0 and 'ct' at position 3"),
        (changed(FRAME, 3, modality="C T."), "Spell them alike"),
        (FRAME.assign(group=FRAME["case"] % 2), "group of reader 1 differs.*group=''"),
        (FRAME.assign(localized=2), "has 2 at position 6"),
        (FRAME.assign(localized=np.nan), "36 missing values, the first at position 6"),
        (FRAME[:0], "no readings"),
        (FRAME.drop(columns="truth"), "No column is named 'truth'"),
        ([1, 2], "of type list"),
    ],
)
def test_errors_name_the_place(frame, message):
    with pytest.raises(InputError, match=message):
        Study.from_frame(frame)


@pytest.mark.parametrize("option", ["count", "sample_weight", "cluster"])
def test_weights_and_clusters_are_refused(option):
    with pytest.raises(InputError, match=f"cannot honour {option}"):
        Study.from_frame(FRAME, **{option: "case"})


def test_only_diseased_cases_need_localising():
    found = np.where(FRAME["truth"], np.where(FRAME["case"] % 2, "Yes", "no"), None)
    study = Study.from_frame(FRAME.assign(localised=found))
    assert study.paradigm == "lroc"
    assert study.readings.localized.tolist() == (found == "Yes").tolist()


def test_occasions_without_repeats_play_no_part():
    study = Study.from_frame(FRAME.assign(occasion=FRAME["case"] % 3))
    assert study.occasions == (1,)
    assert study.to_table().to_dict() == STUDY.to_table().to_dict()


def test_one_occasion_can_be_selected():
    both = pd.concat([ratings(seed=1)[:9].assign(occasion=2), FRAME.assign(occasion=1)])
    assert Study.from_frame(both).select(occasions=1) == STUDY


def test_a_selection_is_the_study_of_those_rows():
    frame = FRAME[FRAME["case"] % 3 != FRAME["reader"] - 1].assign(group=lambda f: f["reader"] * 2)
    part = frame[(frame["modality"] == "MRI") & (frame["reader"] == 2)]
    assert Study.from_frame(frame).select(modalities="mri", readers=[2]) == Study.from_frame(part)
    truth, marks = free_response()
    read = FRAME.loc[(FRAME["case"] <= 10) & (FRAME["case"] % 3 != FRAME["reader"] - 1)].iloc[:, :3]
    marks = marks.merge(read)
    theirs = [table[table["reader"] == 2] for table in (marks, read)]
    expected = Study.from_marks(truth[truth["case"] % 3 != 1], *theirs)
    assert Study.from_marks(truth, marks, read).select(readers=2) == expected


@pytest.mark.parametrize(
    ("name", "wide"),
    [
        ("{modality}_reader{reader}", None),
        ("R{reader} {modality}", None),
        ("x{reader}({modality})", "x{reader}({modality})"),
        ("{modality}{reader}", {f"{m}{r}": (m, r) for m in ("CT", "MRI") for r in (1, 2, 3)}),
    ],
)
def test_a_column_for_each_reader_and_modality(name, wide):
    options = {} if wide is None else {"wide": wide}
    assert Study.from_frame(as_wide(FRAME, name), **options) == STUDY
    assert Study.from_frame(as_wide(FRAME, name).drop(columns="case"), **options) == STUDY


@pytest.mark.parametrize(("spread", "other"), [("reader", "modality"), ("modality", "reader")])
def test_a_column_for_each_reader_or_each_modality(spread, other):
    wide = FRAME.pivot(index=[other, "case", "truth"], columns=spread, values="rating")
    assert Study.from_frame(wide.reset_index(), wide=list(wide)) == STUDY


def test_a_wide_table_says_what_it_left_out():
    study = Study.from_frame(as_wide(FRAME[1:]).assign(age=50))
    assert study.to_table().to_dict() == FRAME[1:].to_dict("list")
    assert study.notes == ("Columns not used: 'age'.", "Taken as not read: 1 empty cell.")


def test_other_columns_are_never_taken_for_readers():
    with pytest.raises(InputError, match="name those with wide="):
        Study.from_frame(as_wide(FRAME, "{modality}{reader}"))
    with pytest.raises(InputError, match="No column fits"):
        Study.from_frame(as_wide(FRAME), wide="{reader}#{modality}")


def test_the_truth_may_have_a_table_of_its_own():
    cases = FRAME[["case", "truth"]].drop_duplicates()[::-1]
    assert Study.from_frame(FRAME.drop(columns="truth"), truth_table=cases) == STUDY
    with pytest.raises(InputError, match="Case 12, at position 11, is not in the truth"):
        Study.from_frame(FRAME.drop(columns="truth"), truth_table=cases[1:])


def test_unmarked_lesions_and_cases_count():
    study = Study.from_marks(TRUTH, MARKS)
    assert study.cases == ("A", "B", "n1", "n2")
    assert study.readings.rating.tolist() == [4, 2, 3, -np.inf]
    assert study.marks.lesion_rating.tolist() == [4, -np.inf, 2]
    assert study.marks.lesion_weight.tolist() == [0.5, 0.5, 1]
    assert (study.marks.false_reading.tolist(), study.marks.false_rating.tolist()) == ([2], [3])


def test_the_order_of_marks_and_lesions_does_not_matter():
    truth, marks = free_response()
    shuffled = (table.sample(frac=1, random_state=2) for table in (truth, marks))
    assert Study.from_marks(*shuffled) == Study.from_marks(truth, marks)


def test_rounded_weights_are_rescaled_and_empty_ones_are_equal():
    for given, expected in [([0.33, 0.66], [1 / 3, 2 / 3]), ([None, None], [0.5, 0.5])]:
        study = Study.from_marks(TRUTH | {"weight": [None, 0, *given, 0]}, MARKS)
        assert study.marks.lesion_weight == pytest.approx([*expected, 1])


def test_a_reader_with_no_marks_is_known_from_the_readings():
    read = {"reader": [1] * 4 + [2] * 2, "case": ["n1", "n2", "A", "B", "n1", "B"]}
    study = Study.from_marks(TRUTH, MARKS, read)
    assert study.readings.rating[study.readings.reader == 1].tolist() == [-np.inf] * 2
    truth, marks = free_response()
    silent = Study.from_marks(truth, marks[(marks["reader"] != 2) | (marks["modality"] == "CT")])
    assert "Reader 2 marks 0 lesions under modality 'MRI'" in silent.notes[0]


def test_a_misspelt_label_among_marks_is_pointed_out():
    truth, marks = free_response(cases=40)
    one = changed(marks[marks["modality"] == "CT"], 0, reader=11)
    assert "Reader 11 marks 1 lesion, and" in Study.from_marks(truth, one).notes[0]
    marks.loc[(marks["lesion"] == 0) & (marks["modality"] == "MRI"), "modality"] = "MR"
    assert "0 lesions under modality 'MR'" in Study.from_marks(truth, marks).notes[0]


def test_an_accent_is_one_however_it_is_encoded():
    frame = FRAME.replace({"CT": "\u00e9cho"})
    assert Study.from_frame(changed(frame, 0, modality="e\u0301cho")) == Study.from_frame(frame)


@pytest.mark.parametrize(
    ("truth", "marks", "message"),
    [
        (
            {},
            {"lesion": [0, 1, 2]},
            "position 2 in the marks is on lesion 2 of case 'B'.*has lesion 1",
        ),
        ({}, {"lesion": [7, 1, 1]}, "lesion 7 of case 'n1', but in the truth that case is normal"),
        (
            {},
            {"case": ["n1", "A", "C"]},
            "Case 'C', at position 2 in the marks, is not in the truth",
        ),
        ({}, {"case": ["n1", "A", "A"]}, "lesion 1 of case 'A' twice, at position 1 .* position 2"),
        ({}, {"lesion": [None, 1, 1]}, "a false mark has lesion 0"),
        ({}, {"rating": [3, -np.inf, 2]}, "position 1 in the marks has an infinitely low"),
        ({"weight": [0, 0, 0.5, 0.4, 1]}, {}, "case 'A' sum to 0.9, at position 2 in the truth"),
        ({"weight": [0, 0, 2, -1, 1]}, {}, "-1 at position 3 in the truth"),
        ({"lesion": [0, 0, 1, 0, 1]}, {}, "truth of case 'A' differs"),
        ({"lesion": [0, 0, 1, 1, 1]}, {}, "lists lesion 1 of case 'A' twice"),
    ],
)
def test_free_response_errors_name_the_place(truth, marks, message):
    with pytest.raises(InputError, match=message):
        Study.from_marks(TRUTH | truth, MARKS | marks, nan_policy="omit")


def test_a_mark_must_be_in_a_listed_reading():
    read = {"reader": [1, 1, 1, 2], "case": ["n1", "n2", "A", "B"]}
    with pytest.raises(InputError, match="case 'B', which reader 1 is not listed as reading"):
        Study.from_marks(TRUTH, MARKS, read)


def test_small_tables_that_imply_a_vast_study_are_refused():
    ids = np.arange(1000)
    marks = dict.fromkeys(["modality", "reader", "case", "rating"], ids) | {"lesion": 0 * ids}
    with pytest.raises(InputError, match="limit is 100,000,000"):
        Study.from_marks({"case": ids, "lesion": 0 * ids}, marks)


@pytest.mark.parametrize(
    ("kept", "message"),
    [
        ("case % 2 == reader % 2", "for reader 1 or 3 is marked for any other reader"),
        ("(case % 2 == 0) == (modality == 'CT')", "any other modality"),
    ],
)
def test_marks_on_separate_cases_need_a_list_of_who_read_what(kept, message):
    truth, marks = free_response(cases=80)
    with pytest.raises(InputError, match=f"{message}.*readings_table="):
        Study.from_marks(truth, marks.query(kept))
    read = ratings(cases=80).query(kept)
    assert len(Study.from_marks(truth, marks.query(kept), read).readings.case) == len(read)


def test_selected_modalities_take_the_order_given():
    truth, marks = free_response()
    order = pd.CategoricalDtype(["MRI", "CT"], ordered=True)
    turned = Study.from_marks(truth, marks.query("reader > 1").astype({"modality": order}))
    assert Study.from_marks(truth, marks).select(modalities=["MRI", "CT"], readers=[3, 2]) == turned
    assert STUDY.select(modalities=["MRI", "CT"]) == Study.from_frame(
        FRAME.astype({"modality": order})
    )
    assert STUDY.select(modalities={"MRI", "CT"}) == STUDY


def test_a_column_that_may_be_the_modality_is_pointed_out():
    nested = FRAME.query("(modality == 'CT') == (reader == 1)").rename(columns={"modality": "arm"})
    assert "If 'arm' holds several" in Study.from_frame(nested).notes[0]
    assert Study.from_frame(nested, modality="").notes == ()
