"""Many scores or many studies in one call: each column gets what it would get alone."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given

import rocval as rv
from tests import naive
from tests.studies import DESIGNS, S, Y, close, simulated, studies

FIELDS = {"auc": "value", "se": "se", "low": "low", "high": "high"}
FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]


def assert_each_as_alone(outcomes, scores, method="auto", **options):
    table = rv.auc_intervals(outcomes, scores, method=method, confidence_level=0.9, **options)
    truths = np.broadcast_to(outcomes.T, scores.T.shape)
    alone = [
        rv.roc(y, score, **options).auc(method=method, confidence_level=0.9)
        for y, score in zip(truths, scores.T, strict=True)
    ]
    for column, field in FIELDS.items():
        assert table[column] == close([getattr(estimate, field) for estimate in alone])
    assert rv.auc(outcomes, scores, **options) == close(table["auc"])


@given(studies())
def test_each_column_is_a_score(study):
    scores = np.column_stack([study.a, study.b])
    expected = [naive.auc(study.people(score)) for score in "ab"]

    assert rv.auc(study.y, scores, **study.options) == close(expected)
    assert_each_as_alone(study.y, scores, **study.options)


@pytest.mark.parametrize("order", ["CC", "CF", "FC", "FF"])
@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("rows", "columns"), [(40, 60), (70_000, 2)])
def test_each_column_is_a_study_when_the_outcome_is_a_matrix_too(rows, columns, design, order):
    simulations = [simulated(rows, seed=seed, decimals=1 + 4 * seed % 9) for seed in range(columns)]
    y, scores = (np.column_stack([getattr(s, name) for s in simulations]) for name in "ya")
    options = simulated(rows, DESIGNS[design]).design

    assert_each_as_alone(y.copy(order[0]), scores.copy(order[1]), "delong", **options)


@pytest.mark.parametrize("dtype", ["?", "i2", "f4", "f8"])
@pytest.mark.parametrize(("rows", "columns"), [(301, 131), (5000, 19), (600_000, 7)])
def test_a_matrix_stored_by_rows_is_read_a_few_columns_at_a_time(rows, columns, dtype):
    rng = np.random.default_rng(0)
    y, scores = rng.random(rows) < 0.3, rng.integers(9, size=(rows, columns)).astype(dtype)

    assert rv.auc(y, scores).tolist() == [rv.auc(y, score) for score in scores.T]


@pytest.mark.parametrize("call", [rv.auc, rv.auc_covariance, rv.compare_many])
@pytest.mark.parametrize("nan_policy", ["raise", "omit"])
def test_every_score_of_a_dict_must_line_up(call, nan_policy):
    score = pd.Series(S)
    with pytest.raises(rv.InputError, match=r"indexes of .* 'a' and .* 'b' differ"):
        call(Y, {"a": score, "b": score.sort_values()}, nan_policy=nan_policy)
    with pytest.raises(rv.InputError, match="and sample_weight differ"):
        call(Y, {"a": S, "b": score.sort_values()}, sample_weight=score, nan_policy=nan_policy)
    with pytest.raises(rv.InputError, match="'b' has 5"):
        call(Y, {"a": [None, *S[1:]], "b": [*S[:4], None]}, nan_policy=nan_policy)


@pytest.mark.parametrize("frame", [dict, *FRAMES])
def test_outcomes_named_as_the_scores_are_in_their_order(frame):
    scores = frame({"a": S, "b": S[::-1]})
    assert rv.auc(frame({"a": Y, "b": Y[::-1]}), scores) == close([8 / 9, 8 / 9])
    with pytest.raises(rv.InputError, match="different orders"):
        rv.auc(frame({"b": Y[::-1], "a": Y}), scores)


def test_a_dict_names_its_scores():
    scores = {"up": S, "down": -np.array(S)}
    matrix = np.column_stack(list(scores.values()))

    assert rv.auc(Y, scores) == close([8 / 9, 1 / 9])
    assert rv.auc_intervals(Y, scores)["score"].tolist() == ["up", "down"]
    assert np.array_equal(rv.auc_covariance(Y, scores), rv.auc_covariance(Y, matrix))
    assert np.array_equal(
        rv.auc_covariance("y", {1: "up", 2: "down"}, data=scores | {"y": Y}),
        rv.auc_covariance(Y, matrix),
    )


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("own_outcomes", [False, True])
def test_a_frames_columns_keep_their_names_and_their_own_types(frame, own_outcomes):
    scores = frame({"large": 2**60 + np.array(S), "small": -np.array(S) / 10})

    table = rv.auc_intervals(frame({"a": Y, "b": Y}) if own_outcomes else Y, scores)

    assert table["score"].tolist() == ["large", "small"]
    assert table["auc"] == close([8 / 9, 1 / 9])


def test_a_frames_ordered_categories_keep_their_order_beside_a_matrix_of_outcomes():
    falling = pd.Categorical(S, [6, 5, 4, 3, 2, 1], ordered=True)

    areas = rv.auc(np.column_stack([Y, Y]), pd.DataFrame({"a": S, "b": falling}))

    assert areas == close([8 / 9, 1 / 9])


def test_named_outcomes_work_in_a_matrix():
    y = np.array(["well", "ill"])[np.column_stack([Y, Y[::-1]])]

    assert rv.auc(y, np.column_stack([S, S]), pos_label="ill") == close([8 / 9, 1 / 9])


def test_a_column_with_one_class_is_undefined_and_the_others_stand():
    y, scores = np.column_stack([Y, [1] * 6]), np.column_stack([S, S])

    with pytest.warns(RuntimeWarning, match="only one class: column 1"):
        assert rv.auc(y, scores) == close([8 / 9, np.nan])
    table = rv.auc_intervals(y, scores)
    assert table["auc"] == close([8 / 9, np.nan])
    assert ["both cases and controls" in note for note in table["notes"]] == [False, True]


@pytest.mark.parametrize(
    "scores",
    [
        np.column_stack([S, [1, np.nan, 4, 3, 5, 6]]),
        np.ma.masked_equal(np.column_stack([S, [1, 999, 4, 3, 5, 6]]), 999),
        list(zip(S, [1, None, 4, 3, 5, 6], strict=True)),
    ],
)
def test_a_gap_costs_only_its_own_column_a_row(scores):
    with pytest.raises(rv.InputError, match=r"column 1 has 1 missing value, .* position 1"):
        rv.auc(Y, scores)

    table = rv.auc_intervals(Y, scores, nan_policy="omit")

    assert table["auc"] == close([8 / 9, 5 / 6])
    assert ["1 row" in note for note in table["notes"]] == [False, True]


@pytest.mark.parametrize(
    ("y", "scores", "message"),
    [
        (Y, np.ones((2, 6)), "6 rows"),
        (Y, np.ones((6, 0)), "no columns"),
        (Y, np.ones((6, 2, 2)), "shape"),
        (Y, [[1, 2]] * 5 + [[1]], "rows of equal length"),
        (Y, [S] * 6, "rows or columns"),
        ([Y, Y], [S, S], "rows or columns"),
        (Y, [[1, 2]] * 5, "6 rows .* has 5"),
        (Y, [S[:5]] * 2, "6 rows .* has 5"),
        (pd.Series(Y), [pd.Series(S), pd.Series(S)[::-1]], "indexes"),
        (np.ones((6, 3)), np.ones((6, 2)), "a column for each"),
        (Y, pd.DataFrame(np.ones((6, 2)), columns=["s", "s"]), "two with one name"),
        (pd.Series(Y), pd.DataFrame({"a": S, "b": S})[::-1], "indexes"),
        (pd.DataFrame({"a": Y, "b": Y}), pd.DataFrame({"a": S, "b": S})[::-1], "indexes"),
    ],
)
def test_matrices_that_do_not_line_up_are_refused(y, scores, message):
    with pytest.raises(rv.InputError, match=message):
        rv.auc(y, scores)


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series])
def test_a_list_of_columns_is_their_matrix(container):
    scores, classes = np.random.default_rng(0).dirichlet([1, 1, 1], 30), np.arange(30) % 3
    y, columns = classes == 0, list(map(container, scores.T))

    assert rv.auc(y, columns) == close(rv.auc(y, scores))
    assert rv.auc_covariance(y, columns) == close(rv.auc_covariance(y, scores))
    assert rv.compare_many(y, columns).to_dict() == rv.compare_many(y, scores).to_dict()
    mean, same = (rv.multiclass.hand_till(classes, it, range(3)) for it in (columns, scores))
    assert mean.to_dict() == same.to_dict()


def test_series_in_a_list_keep_their_names_if_those_differ():
    a, b = pd.Series(S, name="a"), pl.Series("b", S)

    assert list(rv.auc_intervals(Y, [a, b])["score"]) == ["a", "b"]
    assert list(rv.auc_intervals(Y, [a, a])["score"]) == [0, 1]


def test_a_frames_own_column_names_serve_as_a_list():
    frame = pd.DataFrame({"y": Y, "a": S, "b": S[::-1], "site": "north"})
    scores, groups = frame.columns[1:3], frame.columns[3:]

    assert list(rv.auc("y", scores, data=frame)) == list(rv.auc("y", ["a", "b"], data=frame))
    reports = [
        rv.validate("y", kind(scores), by=kind(groups), data=frame) for kind in (pd.Index, list)
    ]
    assert reports[0].to_text() == reports[1].to_text()


@pytest.mark.parametrize("outcomes", [iter, lambda y: {"a": y, "b": y}, lambda y: np.c_[y, y]])
@pytest.mark.parametrize("scores", [[S, S[::-1]], list(zip(S, S[::-1], strict=True))])
def test_rows_are_told_from_columns_whatever_holds_the_outcomes(outcomes, scores):
    assert rv.auc(outcomes(Y), scores) == close([rv.auc(Y, S), rv.auc(Y, S[::-1])])


def test_named_series_in_another_order_than_the_classes_are_refused():
    frame = pd.get_dummies(pd.Series(list("abcabc"))).astype(float)
    with pytest.raises(rv.InputError, match="another order"):
        rv.multiclass.hand_till(list("abcabc"), [frame.c, frame.b, frame.a], list("abc"))
