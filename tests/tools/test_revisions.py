"""A revision that moves a few people far, whom most samples lack, and ties that cap an estimate."""

import numpy as np
import pytest

import rocval as rv

EVERYONE, STUDIES = 60_000, 200
CLASSES = [0, 1, 2]


def population(levels, classes=2, effect=0.5, moved=0.03):
    """A scale, and a revision that sets a few people two standard deviations nearer the truth."""
    rng = np.random.default_rng(1)
    y = rng.integers(classes, size=EVERYONE)
    latent = effect * (y - (classes - 1) / 2) + rng.normal(size=EVERYONE)
    is_moved = rng.random(EVERYONE) < moved
    revised = latent + 2 * is_moved * np.sign(y - (classes - 1) / 2)
    cuts = np.linspace(-3, 3, levels + 1)[1:-1]
    old, new = ((np.searchsorted(cuts, it) + 0.5) / levels for it in (latent, revised))
    time = 1 - y + rng.uniform(0.01, 0.99, EVERYONE)
    return {"y": y, "old": old, "new": new, "time": time, "other": np.where(is_moved, old > 0.5, y)}


def coverage(ask, everyone, people, *, as_copies=False):
    rng, truth, held = np.random.default_rng(2), ask(everyone).value, 0
    for _ in range(STUDIES):
        rows, design = rng.integers(EVERYONE, size=people), {}
        if as_copies:
            design["cluster"] = np.repeat(np.arange(people), rng.integers(1, 6, people))
            rows = rows[design["cluster"]]
        found = ask({name: column[rows] for name, column in everyone.items()}, **design)
        held += found.low <= truth <= found.high
    return held / STUDIES


def over_time(statistic):
    def ask(it, **design):
        columns = it["time"], np.ones(len(it["y"]), int), it["new"], it["old"]
        return rv.survival.compare_paired(*columns, statistic, horizon=1, **design).estimate

    return ask


def areas(it, **design):
    return rv.compare_paired(it["y"], it["new"], it["old"], **design).estimate


def correlations(it, **design):
    return rv.compare_correlations(it["y"], it["new"], it["old"], **design).estimate


def outcomes(it, **design):
    return rv.compare_correlations(it["y"], it["old"], y_true_b=it["other"], **design).estimate


def idi(it, **design):
    return rv.reclassification(it["y"], it["old"], it["new"], **design).idi.total


def volumes(it, **design):
    return rv.multiclass.compare_paired(it["y"], it["new"], it["old"], CLASSES, **design).estimate


@pytest.mark.parametrize("as_copies", [False, True])
@pytest.mark.parametrize("levels", [2, 40])
@pytest.mark.parametrize(
    "ask",
    [areas, correlations, outcomes, idi, volumes, *map(over_time, ["auc", "concordance", "brier"])],
)
def test_a_difference_allows_for_the_few_whom_a_revision_moves(ask, levels, as_copies):
    everyone = population(levels, classes=3 if ask is volumes else 2)

    assert coverage(ask, everyone, 45, as_copies=as_copies) >= 0.925


@pytest.mark.parametrize("focus", [{"specificity": (0.8, 1)}, {"sensitivity": (0.7, 1)}])
def test_a_difference_of_parts_allows_for_them_too(focus):
    def parts(it):
        return rv.compare_paired(it["y"], it["new"], it["old"], "partial_auc", **focus).estimate

    assert coverage(parts, population(40), 100) >= 0.925


def test_predictive_values_allow_for_a_case_whom_only_one_test_misses():
    # Both tests miss 6 cases, and the sample has no case that they rate differently.
    y, first, second = [1, 1, 0, 0, 0], [1, 0, 1, 1, 0], [1, 0, 1, 0, 0]

    found = rv.compare_paired(y, first, second, "npv", threshold=1, count=[144, 6, 60, 2, 290])

    assert found.estimate.high > 2.5 / 300


@pytest.mark.parametrize(
    "ask",
    [
        lambda it: rv.multiclass.roc(it["y"], it["flag"], CLASSES).vus(),
        lambda it: rv.multiclass.pairwise(it["y"], it["flag"], CLASSES),
        lambda it: rv.multiclass.hand_till(it["y"], it["chances"], CLASSES),
    ],
)
def test_an_estimate_at_the_ceiling_of_its_ties_allows_for_those_out_of_order(ask):
    rng = np.random.default_rng(3)
    y = rng.choice(3, size=EVERYONE, p=[0.86, 0.07, 0.07])
    flag = (rng.random(EVERYONE) < np.array([0.04, 0.9, 0.92])[y]).astype(int)
    chances = np.array([[0.8, 0.15, 0.05], [0.2, 0.4, 0.4]])[flag]

    assert coverage(ask, {"y": y, "flag": flag, "chances": chances}, 200) >= 0.925


@pytest.mark.parametrize("ask", [areas, correlations, idi, over_time("auc"), over_time("brier")])
def test_the_floor_ignores_weightless_rows_and_the_scale_of_weights(ask):
    sample = {name: column[:40] for name, column in population(40, moved=0).items()}
    longer = {name: np.append(column, column[0]) for name, column in sample.items()}
    longer["new"][-1] = 1.0

    plain, weighted = ask(sample), ask(longer, sample_weight=[7.0] * 40 + [0.0])

    assert plain.high > 0.01
    assert (weighted.low, weighted.high) == pytest.approx((plain.low, plain.high))


def test_a_slight_revision_of_everybody_keeps_a_narrow_interval():
    rng = np.random.default_rng(4)
    y = rng.integers(2, size=400)
    old = 0.4 + 0.1 * y + rng.uniform(-0.3, 0.3, 400)
    sample = {"y": y, "old": old, "new": old + rng.normal(0, 0.01, 400)}

    for found in (ask(sample) for ask in (areas, correlations, idi)):
        assert found.high - found.low < 4.6 * found.se


@pytest.mark.parametrize("as_copies", [False, True])
@pytest.mark.parametrize("at_a_horizon", [False, True])
def test_a_brier_score_allows_for_errors_that_the_sample_lacks(as_copies, at_a_horizon):
    rng = np.random.default_rng(3)
    y = rng.integers(2, size=EVERYONE)
    is_high = (y == 1) | (rng.random(EVERYONE) < 0.17)
    everyone = {"y": y, "risk": np.where(is_high, 0.85, 0.01)}

    def brier(it, **design):
        if not at_a_horizon:
            return rv.calibration(it["y"], it["risk"], **design).brier
        return rv.survival.brier(2 - 1.5 * it["y"], it["y"], it["risk"], horizon=1, **design)

    assert coverage(brier, everyone, 20, as_copies=as_copies) >= 0.925
