import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import rocval as rv
from rocval import multiclass
from study import multiclass as study

STAGES = ["well", "early", "late"]
Y, S = [stage for stage in STAGES for _ in range(3)], np.array([1, 2, 5, 3, 5, 7, 6, 8, 9])
SURFACE = multiclass.roc(Y, S, STAGES)
CHANCES = np.random.default_rng(0).dirichlet([1, 1, 1], 9) + 0.3 * np.eye(3).repeat(3, axis=0)


def test_the_order_can_come_from_an_ordered_categorical():
    assert multiclass.roc(pd.Categorical(Y, STAGES, ordered=True), S) == SURFACE
    assert multiclass.roc([f" {stage.upper()}" for stage in Y[::-1]], S[::-1], STAGES) == SURFACE


@pytest.mark.parametrize("model", ["empirical", "trinormal"])
@pytest.mark.parametrize(
    ("score", "direction"),
    [(-S, "lower"), (S * 1e-300, "higher"), (S * 1e307, "higher"), (S + 2**60, "higher")],
)
def test_units_and_direction_change_nothing(model, score, direction):
    surface = multiclass.roc(Y, score, STAGES, direction=direction)
    found, plain = surface.vus(model), SURFACE.vus(model)
    assert (found.value, found.low) == pytest.approx((plain.value, plain.low))
    assert surface.best_cutoffs(model).correct == pytest.approx(SURFACE.best_cutoffs(model).correct)


@pytest.mark.parametrize("model", ["empirical", "trinormal"])
def test_cutoffs_are_in_the_users_units(model):
    best = multiclass.roc(Y, -S, STAGES, direction="lower").best_cutoffs(model)
    assert np.negative(best.thresholds) == pytest.approx(
        np.array(SURFACE.best_cutoffs(model).thresholds)
    )


def test_copies_in_a_cluster_add_nothing():
    copied = multiclass.roc(Y * 4, np.tile(S, 4), STAGES, cluster=[*range(9)] * 4)
    assert copied.vus().se == pytest.approx(SURFACE.vus().se)
    assert copied.n_clusters == 9


def test_the_table_at_two_cutoffs():
    table = SURFACE.at(3, 7)
    rated = [table[f"rated_{name}"].tolist() for name in ("first", "middle", "last")]
    assert rated == [[2, 0, 0], [1, 2, 1], [0, 1, 2]]
    two_of_three = rv.ConfusionTable(tp=2, fn=1, fp=1, tn=1).sensitivity()
    assert table["correct_low"] == pytest.approx([two_of_three.low] * 3)
    assert SURFACE.at(None, None)["correct"].tolist() == [1, 0, 0]


def test_perfect_and_useless_scores_have_wide_intervals():
    perfect = multiclass.roc(Y, range(9), STAGES, sample_weight=np.linspace(0.1, 0.9, 9))
    assert (perfect.vus().value, perfect.vus().high) == (1, 1)
    assert perfect.vus().low < 0.5
    assert "no width" in perfect.vus(method="wald").notes[0]
    tied = multiclass.roc(Y, [1] * 9, STAGES)
    assert tied.vus().low < 0.05 < 0.5 < tied.vus().high
    assert tied.vus().value == pytest.approx(1 / 6)
    assert "rate nobody" in " ".join(tied.best_cutoffs().notes)


def test_notes():
    assert "below 1/6" in multiclass.roc(Y, S, STAGES[::-1]).vus().notes[0]
    assert "Second: The volume" in multiclass.compare_paired(Y, S, -S, STAGES).notes[0]
    assert "below 0.5" in multiclass.hand_till(Y, -CHANCES, STAGES).notes[0]
    assert "variance is undefined" in multiclass.roc(Y[:7], S[:7], STAGES).vus().notes[0]
    gapped = multiclass.roc([*Y, None], [*S, 1], STAGES, nan_policy="omit")
    assert gapped.vus().notes == ("Left out for missing values: 1 row.",)


def test_a_flood_of_ties_is_cut_short():
    best = multiclass.roc([0, 1, 2] * 5000, np.arange(15_000) // 3, range(3)).best_cutoffs()
    assert (len(best.thresholds), best.youden) == (1000, 0)
    assert "More pairs tie" in best.notes[1]


def test_comparisons():
    for model in ("empirical", "trinormal"):
        assert multiclass.compare_paired(Y, S, 2 * S, STAGES, model=model).pvalue == pytest.approx(
            1
        )
    other = multiclass.roc(Y, [4, 2, 5, 3, 1, 7, 6, 8, 2], STAGES)
    test = multiclass.compare_independent(SURFACE, other, method="wald")
    assert test.estimate.se == pytest.approx(np.hypot(SURFACE.vus().se, other.vus().se))
    assert test.estimate.value == SURFACE.vus().value - other.vus().value
    many = multiclass.roc(Y, S, STAGES, count=[1000] * 9)
    assert multiclass.compare_independent(many, many, margin=0.05).pvalue < 0.001
    assert multiclass.compare_independent(SURFACE, SURFACE, margin=0.05).pvalue > 0.3


def test_columns_can_be_named_by_their_classes():
    columns = dict(zip(STAGES, CHANCES.T, strict=True))
    assert multiclass.hand_till(Y, columns) == multiclass.hand_till(Y, CHANCES, STAGES)
    with pytest.raises(rv.InputError, match="in another order"):
        multiclass.hand_till(Y, pd.DataFrame(columns), sorted(STAGES))


@pytest.mark.parametrize(
    "result",
    [
        SURFACE,
        SURFACE.best_cutoffs(),
        SURFACE.best_cutoffs("trinormal"),
        multiclass.hand_till(Y, CHANCES, STAGES),
    ],
    ids=type,
)
def test_results(result):
    assert pickle.loads(pickle.dumps(result)) == copy.deepcopy(result) == result
    assert json.loads(json.dumps(result.to_dict())).keys() == result.to_dict().keys()
    assert "0." in repr(result)
    with pytest.raises(AttributeError):
        result.notes = ()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: multiclass.roc(Y, S), "List them with classes=.*least to the most"),
        (lambda: multiclass.roc([1, 2, 3] * 3, S), "List them with classes="),
        (lambda: multiclass.roc(Y, S, set(STAGES)), "Give a list"),
        (lambda: multiclass.roc(Y, S, STAGES[:2]), r"'late' \(first at position 6\)"),
        (lambda: multiclass.roc(Y, S, ["well", "Well", "late"]), "listed twice"),
        (lambda: multiclass.roc(Y[:6], S[:6], STAGES), "Nobody is in the class 'late'"),
        (lambda: multiclass.roc(Y[:6], S[:6], STAGES[:2]), "Use rv.roc"),
        (lambda: multiclass.roc([], [], STAGES), "no rows"),
        (lambda: multiclass.roc(Y, S, STAGES, pos_label="late"), "two classes"),
        (lambda: multiclass.roc(Y, [np.nan, *S[1:]], STAGES), "1 missing value"),
        (lambda: multiclass.roc(Y, S, STAGES, sample_weight=[1e200] * 9), "must add up"),
        (lambda: multiclass.roc(Y, [np.inf, *S[1:]], STAGES).vus("trinormal"), "finite"),
        (lambda: multiclass.roc(Y, [1] * 9, STAGES).vus("trinormal"), "two different"),
        (lambda: multiclass.roc(Y, S.clip(5), STAGES).vus("trinormal"), "two different"),
        (lambda: multiclass.roc(Y, Y, STAGES, levels=STAGES).vus("trinormal"), "numbers"),
        (lambda: SURFACE.vus("normal"), "Choose from"),
        (lambda: SURFACE.vus(method="delong"), "Choose from"),
        (lambda: SURFACE.points(10**6), "from 2 to 1,001"),
        (lambda: SURFACE.at(7, 3), "wrong way round"),
        (lambda: multiclass.hand_till(Y, CHANCES[:, :2], STAGES), "3 classes and 2 columns"),
        (lambda: multiclass.compare_independent(SURFACE, 1), "Give a Surface"),
        (
            lambda: multiclass.compare_independent(SURFACE, multiclass.roc(Y, S, STAGES[::-1])),
            "another order",
        ),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rv.InputError, match=message):
        call()


def test_the_default_interval_keeps_its_level_where_walds_does_not():
    design = study.Design((10, 10, 10), gap=3, sds=(1, 2, 3))
    [[default, wald]] = study.one_score(design).measure([study.volume("")], 1000, 1, beside=True)
    assert wald.held < 0.9 < 0.93 < default.held
