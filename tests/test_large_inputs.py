"""Every way of counting, against a plain sort.

Whole numbers from -128 to 383 are counted in place. Of other scores, under 1,024 rows are ranked
directly. From there few distinct scores are tallied in a hash table, which gives up on many.
Those are ranked in one piece up to 65,536 rows, and partitioned above.
"""

from dataclasses import replace

import numpy as np
import pytest

import rocval as rv
from tests.studies import DESIGNS, DTYPES, awkward_values, close, simulated

MANY = 140_001


def mixed(rng, share, these, others):
    return np.where(rng.random(len(others)) < share, these, others)


def any_bits(rng, n, dtype):
    values = np.frombuffer(rng.bytes(n * np.dtype(dtype).itemsize), dtype)
    return np.where(values == values, values, values.dtype.type(0))


SHAPES = {
    "continuous": lambda rng, x: x,
    "sorted": lambda rng, x: np.sort(x),
    "reversed": lambda rng, x: np.sort(x)[::-1],
    "constant": lambda rng, x: np.full(len(x), 0.25),
    "constant but for one row": lambda rng, x: np.append(np.ones(len(x) - 1), 0.5),
    "ten levels": lambda rng, x: np.clip(2 * x, -4, 5).astype(int),
    "five halves": lambda rng, x: np.clip(x, -1, 1).round(1) // 0.5 / 2,
    "every small whole number": lambda rng, x: np.clip(150 * x, -128, 383).round(),
    "small but for one above": lambda rng, x: np.append(x[1:].astype(int), 384),
    "small but for one below": lambda rng, x: np.append(x[1:].round(), -129),
    "whole but for a speck": lambda rng, x: np.append(x[1:].round(), 1e-300),
    "two decimals": lambda rng, x: x.round(2),
    "four decimals": lambda rng, x: x.round(4),
    "tied, then continuous": lambda rng, x: np.append(x[: -len(x) // 8].round(), x[-len(x) // 8 :]),
    "one common score": lambda rng, x: mixed(rng, 0.7, 0.3, x),
    "piled up at 0 and 1": lambda rng, x: np.clip(x, 0, 1),
    "heavy-tailed": lambda rng, x: np.sinh(np.clip(x**5, -700, 700)),
    "close together, one far off": lambda rng, x: np.append(1 + 1e-12 * x[1:], 1e300),
    "infinities": lambda rng, x: mixed(rng, 0.4, np.copysign(np.inf, x), x),
    "denormals": lambda rng, x: x * 1e-320,
    "both zeros": lambda rng, x: mixed(rng, 0.5, np.copysign(0.0, x), x),
    "integers past 2^53": lambda rng, x: 2**62 + (1e5 * x).astype(np.int64),
    "extreme integers": lambda rng, x: mixed(
        rng, 0.6, rng.choice(awkward_values("i8"), len(x)), any_bits(rng, len(x), "i8")
    ),
}


class Sorted:
    """A score's curve and DeLong's components, from ``np.unique``."""

    def __init__(self, study, scores):
        ones, self.is_case = np.ones(len(scores)), study.y == 1
        self.count = ones if study.count is None else study.count
        self.cluster = study.cluster
        weight = ones if study.sample_weight is None else study.sample_weight
        self.scores, level = np.unique(scores, return_inverse=True)
        if study.direction == "lower":
            self.scores, level = self.scores[::-1], level.max() - level
        self.cases, self.controls = (
            np.bincount(level, self.count * weight * rows) for rows in (self.is_case, ~self.is_case)
        )
        cases, controls = self.cases / self.cases.sum(), self.controls / self.controls.sum()
        of_case, of_control = controls.cumsum() - controls / 2, 1 - cases.cumsum() + cases / 2
        self.auc = cases @ of_case
        self.pulls = weight * np.where(
            self.is_case,
            (of_case[level] - self.auc) / self.cases.sum(),
            (of_control[level] - self.auc) / self.controls.sum(),
        )

    def covariance(self, other):
        classes = self.is_case, ~self.is_case
        if self.cluster is None:
            products = self.count * self.pulls * other.pulls
            return sum(products[c].sum() / (1 - 1 / self.count[c].sum()) for c in classes)
        ids = np.unique(self.cluster, return_inverse=True)[1]
        x1, y1, x2, y2 = (
            np.bincount(ids, self.count * one.pulls * c) for one in (self, other) for c in classes
        )
        a, b, c = (1 - 1 / np.count_nonzero(np.bincount(ids, rows)) for rows in (*classes, None))
        return x1 @ x2 / a + y1 @ y2 / b + (x1 @ y2 + x2 @ y1) / c


def assert_matches_sorting(study):
    a, b, curve = Sorted(study, study.a), Sorted(study, study.b), study.curve()
    np.testing.assert_array_equal(curve.scores, a.scores)
    np.testing.assert_allclose(curve.cases, a.cases, rtol=1e-11)
    np.testing.assert_allclose(curve.controls, a.controls, rtol=1e-11)
    assert rv.auc(study.y, study.a, **study.options) == close(a.auc, rel=1e-11)
    assert (curve.auc().value, curve.auc().se ** 2) == close((a.auc, a.covariance(a)), abs=1e-18)

    difference = study.compare(method="delong").estimate
    variance = a.covariance(a) + b.covariance(b) - 2 * a.covariance(b)
    assert difference.value == close(a.auc - b.auc, abs=1e-11)
    assert difference.se**2 == close(variance, abs=1e-18)


def shaped(shape, rows, design=(), **options):
    study = simulated(rows, design, decimals=15, **options)
    return replace(study, a=SHAPES[shape](np.random.default_rng(1), study.a))


@pytest.mark.parametrize("rows", [700, 20_000, MANY])
@pytest.mark.parametrize("shape", SHAPES)
def test_scores_of_any_shape(shape, rows):
    assert_matches_sorting(shaped(shape, rows))


@pytest.mark.parametrize("rows", [1023, 1024, 1025, 65_536, 65_537, 131_072, 600_000])
@pytest.mark.parametrize("shape", ["continuous", "ten levels"])
def test_sizes_on_either_side_of_a_change_of_method(shape, rows):
    assert_matches_sorting(shaped(shape, rows))


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("rows", [3000, 70_000])
@pytest.mark.parametrize("dtype", DTYPES[1:-1])
def test_any_bit_pattern_of_any_type(dtype, rows, direction):
    rng = np.random.default_rng(2)
    scores = mixed(rng, 0.3, rng.choice(awkward_values(dtype), rows), any_bits(rng, rows, dtype))

    assert_matches_sorting(replace(simulated(rows), a=scores, direction=direction))


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("dtype", DTYPES[:-1])
def test_small_whole_numbers_of_any_type(dtype, direction):
    study = simulated(3000)
    scores = (3 * study.a).astype(int).astype(dtype)

    assert_matches_sorting(replace(study, a=scores, direction=direction))


@pytest.mark.parametrize("design", list(DESIGNS)[1:])
@pytest.mark.parametrize("rows", [20_000, MANY])
@pytest.mark.parametrize("shape", ["continuous", "ten levels", "one common score"])
def test_weights_and_clusters(shape, rows, design):
    assert_matches_sorting(replace(shaped(shape, rows, DESIGNS[design]), direction="lower"))


@pytest.mark.parametrize("base_rate", [0.001, 0.999])
def test_one_class_may_be_rare(base_rate):
    assert_matches_sorting(shaped("continuous", MANY, base_rate=base_rate))


@pytest.mark.parametrize(
    "recode",
    [
        pytest.param(np.sort, id="in runs"),
        pytest.param(lambda ids: ids % 7, id="few"),
        pytest.param(lambda ids: 2 * ids, id="with gaps"),
        pytest.param(lambda ids: ids << 33, id="sparse"),
        pytest.param(lambda ids: ids - 100, id="negative"),
        pytest.param(lambda ids: ids.astype("u8") + 2**63, id="unsigned"),
        pytest.param(lambda ids: ids / 8, id="fractional"),
        pytest.param(lambda ids: (ids % 5000).astype("U4"), id="text"),
    ],
)
def test_cluster_ids_of_any_kind(recode):
    study = shaped("two decimals", 270_000, ["cluster"])

    assert_matches_sorting(replace(study, cluster=recode(study.cluster)))


@pytest.mark.parametrize("design", ["plain", "weights"])
def test_a_long_sweep_is_the_running_sums(design):
    study = shaped("continuous", MANY, DESIGNS[design])
    expected, curve = Sorted(study, study.a), study.curve()
    tp, fp = (counts[::-1].cumsum()[::-1] for counts in (expected.cases, expected.controls))

    np.testing.assert_allclose(curve.sweep()["ppv"], tp / (tp + fp), rtol=1e-11)
    np.testing.assert_allclose(curve.sweep()["fn"], tp[0] - tp, rtol=1e-11, atol=1e-7)
    for level in 0, 65_535, 65_536, 65_537, MANY - 1:
        table = curve.at(expected.scores[level])
        assert (table.tp, table.fp) == close((tp[level], fp[level]))


@pytest.mark.parametrize("rows", [3000, MANY])
@pytest.mark.parametrize("shape", ["continuous", "two decimals", "ten levels"])
@pytest.mark.parametrize(
    ("column", "value"),
    [("a", np.nan), ("y", 2), ("y", -1), ("count", 0.5), ("sample_weight", -1)],
)
def test_one_bad_value_in_the_last_row_is_found(column, value, shape, rows):
    study = shaped(shape, rows, {column} & {"count", "sample_weight"})
    study = replace(study, **{column: np.append(getattr(study, column)[:-1], value)})

    for function in rv.auc, rv.roc:
        with pytest.raises(rv.InputError, match=rf"position {rows - 1}|\(1 row\)"):
            function(study.y, study.a, **study.design)


def test_these_tests_run_on_the_optimised_build():
    """The optimiser has miscompiled a counting kernel, which a debug build would not show."""
    assert rv._core.OPTIMIZED
