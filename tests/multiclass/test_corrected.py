"""The best pair's index on other people, and notes on classes that are out of order."""

import pickle

import numpy as np
import pytest
from scipy import stats

import rocval as rv
from rocval import multiclass

CLASSES = [0, 1, 2]
Y = np.repeat(CLASSES, 12)
S = np.round(np.random.default_rng(3).normal(Y), 1)
DESIGNS = {
    "plain": {},
    "count": {"count": 1 + np.arange(36) % 3},
    "weights": {"sample_weight": 1 + np.arange(36) % 3},
    "clusters of one class": {"cluster": np.arange(36) // 2},
    "clusters of all": {"cluster": np.arange(36) % 12},
}


def corrected(y, score, n_resamples=999, **given):
    best = multiclass.roc(y, score, CLASSES, **given).best_cutoffs()
    return best.corrected(n_resamples=n_resamples, rng=1)


def shares(y, score, weight, lower, upper):
    """For each class, the weight rated right and all its weight."""
    is_right = (score >= lower).astype(int) + (score >= upper) == y
    return np.array([np.bincount(y, own, 3) for own in (weight * is_right, weight)])


@pytest.mark.parametrize("name", DESIGNS)
def test_it_is_the_index_less_a_part_of_the_out_of_bag_gap(name):
    given, rng = DESIGNS[name], np.random.default_rng(2)
    rows = np.repeat(np.arange(36), given.get("count", 1))
    y, score, weight = Y[rows], S[rows], given.get("sample_weight", np.ones(36))[rows]
    unit = given.get("cluster", np.arange(len(y)))
    strata = [unit] if name == "clusters of all" else [unit[y == c] for c in CLASSES]
    drawn, left_out = np.zeros((2, 2, 3))
    for _ in range(800):
        units = np.concatenate([rng.choice(ids, len(ids)) for ids in map(np.unique, strata)])
        times = np.bincount(units, minlength=len(y))[unit]
        surface = multiclass.roc(y, score, CLASSES, count=times, sample_weight=weight)
        cuts = [np.inf if cut is None else cut for cut in surface.best_cutoffs().thresholds[0]]
        drawn += shares(y, score, weight * times, *cuts)
        left_out += shares(y, score, weight * (times == 0), *cuts)
    gap = (drawn[0] / drawn[1] - left_out[0] / left_out[1]).sum() / 2

    seen = multiclass.roc(Y, S, CLASSES, **given).best_cutoffs().youden

    assert gap > 0.07
    assert corrected(Y, S, 9999, **given).value == pytest.approx(seen - gap / 2**0.5, abs=0.015)


@pytest.mark.parametrize("given", DESIGNS.values(), ids=DESIGNS)
def test_row_order_and_direction_change_nothing(given):
    backwards = {name: column[::-1] for name, column in given.items()}
    a, b = corrected(Y, S, **given), corrected(Y[::-1], -S[::-1], direction="lower", **backwards)
    assert [b.value, b.low, b.high] == pytest.approx([a.value, a.low, a.high], abs=1e-12)


@pytest.mark.parametrize(("sizes", "shift"), [(10, 0), (30, 1), ((60, 20, 10), 3)])
def test_the_interval_holds_the_chosen_pairs_true_index(sizes, shift):
    rng, y, found = np.random.default_rng(4), np.repeat(CLASSES, sizes), []
    for _ in range(400):
        best = multiclass.roc(y, rng.normal(shift * y), CLASSES).best_cutoffs()
        lower, upper = (np.inf if cut is None else cut for cut in best.thresholds[0])
        below = stats.norm.cdf([lower, lower - shift, upper - shift, upper - 2 * shift])
        truth, honest = below @ [1, -1, 1, -1] / 2, best.corrected(n_resamples=160, rng=rng)
        found.append([honest.low <= truth <= honest.high, honest.value, best.youden, truth])
    coverage, honest, seen, truth = np.mean(found, axis=0)
    assert coverage > 0.925
    assert abs(honest - truth) < (seen - truth) / 3


def test_awkward_samples():
    perfect, tied = corrected(Y, Y), corrected(Y, 0 * Y)
    assert (perfect.value, perfect.high, tied.value) == (1, 1, 0)
    # Wilson's limit for the share of everyone who is rated rightly.
    assert perfect.low == pytest.approx((3 / (1 + 1.959964**2 / len(Y)) - 1) / 2)
    alone = corrected(Y[:25], S[:25])
    assert np.isnan(alone.value)
    assert "two people" in alone.notes[0]
    with pytest.raises(rv.InputError, match="Only empirical"):
        multiclass.roc(Y, S, CLASSES).best_cutoffs("trinormal").corrected()
    with pytest.raises(rv.InputError, match="can be resampled"):
        corrected(Y, S, count=np.full(36, 10**9))


def test_a_copy_corrects_alike():
    best = multiclass.roc(Y, S, CLASSES).best_cutoffs()
    assert pickle.loads(pickle.dumps(best)).corrected(rng=1) == best.corrected(rng=1)


def test_swapped_neighbours_are_named_though_the_volume_beats_chance():
    score = S + np.array([-3, 1, 0.3])[Y]
    surface = multiclass.roc(Y, score, [0, 2, 1])
    note = f"AUC of 1 against 2 is {rv.auc(Y[12:] == 1, score[12:]):.2f}"
    assert surface.vus().value > 1 / 6
    assert all(note in repr(found) for found in (surface, surface.vus(), surface.best_cutoffs()))


def test_swapped_columns_are_noted_though_the_mean_beats_chance():
    columns = np.eye(3)[Y]
    assert "1 of the 3 parts" in multiclass.hand_till(Y, columns, [0, 2, 1]).notes[-1]
    assert "parts" not in repr(multiclass.hand_till(Y, columns, CLASSES))
