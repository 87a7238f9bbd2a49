"""Every statistic goes through the same changes to its data, none of which may move it.

To cover a new statistic, add a line to ``OF_A_CURVE`` or ``OF_ROWS``. Those that resample are
seeded, so they must draw the very same replicates.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rocval as rv
from tests.naive import INDICATORS
from tests.studies import DESIGNS, simulated

CUT = 0.5
SEEDED = {"n_resamples": 64, "rng": 7}
ELSEWHERE = simulated(50, seed=9).curve()


@dataclass(frozen=True)
class Call:
    """The arguments of a call, and the cut-off in their units."""

    y: Any
    a: Any
    b: Any
    options: dict = field(default_factory=dict)
    cut: Any = CUT

    def curve(self):
        return rv.roc(self.y, self.a, **self.options)

    def compare(self, *statistic, **options):
        return rv.compare_paired(self.y, self.a, self.b, *statistic, **options, **self.options)

    def both_scores(self, function):
        both = [self.a, self.b]
        scores = both if "data" in self.options else np.column_stack(both)
        return function(self.y, scores, **self.options)


OF_A_CURVE = {
    "auc": lambda curve, cut: curve.auc(),
    "sweep": lambda curve, cut: [curve.sweep()[name] for name in INDICATORS],
    "points": lambda curve, cut: curve.points(),
    "indicators": lambda curve, cut: curve.at(cut).indicators(),
    "restated indicators": lambda curve, cut: curve.at(cut).indicators(prevalence=0.1),
    "table test": lambda curve, cut: curve.at(cut).test(),
    "phi and kappa": lambda curve, cut: [curve.at(cut).phi(), curve.at(cut).kappa()],
    "independent test": lambda curve, cut: rv.compare_independent(curve, ELSEWHERE),
}
RESAMPLED = {
    "bootstrap": lambda curve, cut: rv.bootstrap(curve, method="bca", **SEEDED),
    "bootstrap at a cut-off": lambda curve, cut: rv.bootstrap(
        curve, "ppv", threshold=cut, method="studentized", **SEEDED
    ),
    "band": lambda curve, cut: curve.band([0.5, 0.8], simultaneous=True, **SEEDED),
}
OF_INDEPENDENT_PEOPLE = {
    "permutation": lambda curve, cut: rv.permutation_test(curve, **SEEDED),
}
OF_ROWS = {
    "bare auc": lambda call: rv.auc(call.y, call.a, **call.options),
    "matrix": lambda call: call.both_scores(rv.auc_intervals),
    "covariance": lambda call: call.both_scores(rv.auc_covariance),
    "paired test": lambda call: call.compare(),
    "paired test at a cut-off": lambda call: call.compare("npv", threshold=call.cut),
    "paired bootstrap": lambda call: call.compare(method="bootstrap", **SEEDED),
    "paired permutation": lambda call: call.compare(method="permutation-studentized", **SEEDED),
}


def numbers(result):
    """Every floating-point number in a result."""
    if hasattr(result, "to_dict"):
        return numbers(result.to_dict())
    if isinstance(result, dict | list | np.ndarray):
        parts = result.values() if isinstance(result, dict) else result
        return [number for part in parts for number in numbers(part)]
    return [result] if isinstance(result, float) else []


def of_curve(curve, cut, study, resample=True):
    statistics = OF_A_CURVE | (RESAMPLED if resample else {})
    if study.sample_weight is None and study.cluster is None:
        statistics |= OF_INDEPENDENT_PEOPLE
    return {name: statistic(curve, cut) for name, statistic in statistics.items()}


def assert_same(found, expected):
    for name, result in found.items():
        assert numbers(result), name
        np.testing.assert_allclose(
            numbers(result), numbers(expected[name]), rtol=1e-9, atol=1e-12, err_msg=name
        )


def call_of(study, convert=lambda column: column, **changes):
    design = {name: convert(column) for name, column in study.design.items()}
    call = Call(*map(convert, (study.y, study.a, study.b)), design | changes.pop("options", {}))
    return replace(call, **changes)


def assert_unmoved(study, changed):
    def everything(call):
        of_rows = {name: statistic(call) for name, statistic in OF_ROWS.items()}
        return of_rows | of_curve(call.curve(), call.cut, study)

    assert_same(everything(changed), everything(call_of(study)))


def studies_of(*designs):
    made = [simulated(120, DESIGNS[design]) for design in designs or DESIGNS]
    return pytest.mark.parametrize("study", made, ids=designs or DESIGNS)


@studies_of()
def test_row_order(study):
    shuffled = study.take(np.random.default_rng(1).permutation(len(study.y)))

    assert_unmoved(study, call_of(shuffled))


def field_of_records(column):
    records = np.zeros(len(column), [("padding", "u1"), ("values", column.dtype)])
    records["values"] = column
    return records["values"]


CONTAINERS = {
    "list": np.ndarray.tolist,
    "tuple": lambda x: tuple(x),
    "objects": lambda x: x.astype(object),
    "column of a matrix": lambda x: np.column_stack([x, x])[:, 1],
    "reversed view": lambda x: x[::-1].copy()[::-1],
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype),
    "big-endian": lambda x: x.astype(x.dtype.newbyteorder(">")),
    "unaligned": lambda x: np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1),
    "field of records": field_of_records,
    "masked": lambda x: np.ma.masked_array(x, mask=False),
    "pandas": lambda x: pd.Series(x, index=np.arange(len(x))[::-1]),
    "pandas index": pd.Index,
    "pandas nullable": lambda x: pd.Series(x).convert_dtypes(),
    "pandas on Arrow": lambda x: pd.Series(x).convert_dtypes(dtype_backend="pyarrow"),
    "pandas categorical": pd.Categorical,
    "pandas sparse": pd.arrays.SparseArray,
    "Polars": pl.Series,
    "Arrow": pa.array,
    "Arrow in chunks": lambda x: pa.chunked_array([x[:7], x[7:]]),
    "Arrow slice": lambda x: pa.array(np.tile(x, 2))[len(x) :],
    "Arrow dictionary": lambda x: pa.array(x).dictionary_encode(),
}


@studies_of("plain", "all three")
@pytest.mark.parametrize("container", CONTAINERS)
def test_container(study, container):
    assert_unmoved(study, call_of(study, CONTAINERS[container]))


def by_name(study, data):
    return Call("y", "a", "b", {"data": data} | {name: name for name in study.design})


def csv_file(columns, folder):
    pl.DataFrame(columns).write_csv(folder / "all.csv")
    return folder / "all.csv"


def parquet_files(columns, folder):
    for number, part in enumerate(pl.DataFrame(columns).iter_slices(50)):
        part.write_parquet(folder / f"{number}.parquet")
    return str(folder / "*.parquet")


@studies_of("plain", "all three")
@pytest.mark.parametrize(
    "frame",
    [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch],
    ids=["dict", "pandas", "Polars", "Polars lazy", "Arrow table", "Arrow batch"],
)
def test_columns_of_a_frame(study, frame):
    assert_unmoved(study, by_name(study, frame(study.columns)))


@studies_of("plain")
def test_fields_of_a_record_array(study):
    assert_unmoved(study, by_name(study, pd.DataFrame(study.columns).to_records()))


@studies_of("plain", "weights")
@pytest.mark.parametrize("write", [csv_file, parquet_files])
def test_columns_of_a_file(study, write, tmp_path):
    assert_unmoved(study, by_name(study, write(study.columns, tmp_path)))


@studies_of("plain", "all three")
@pytest.mark.parametrize(
    ("labels", "pos_label"),
    [
        ([False, True], None),
        ([-1.0, 1.0], None),
        (["No", "YES"], None),
        (["false", "True"], None),
        (["well", "ill"], "ill"),
        ([1, 0], 0),
        ([2, 1], 1),
    ],
    ids=str,
)
def test_outcome_labels(study, labels, pos_label):
    y = np.array(labels)[study.y]

    assert_unmoved(study, call_of(study, y=y, options={"pos_label": pos_label}))


@studies_of("plain", "all three")
@pytest.mark.parametrize(
    "rising",
    [
        pytest.param(np.exp, id="exp"),
        pytest.param(lambda x: x * 1e-300, id="tiny"),
        pytest.param(np.float32, id="float32"),
        pytest.param(lambda x: np.rint(10 * x).astype(np.int8), id="int8"),
        pytest.param(lambda x: np.rint(10 * x).astype(np.int64) + 2**62, id="past 2^53"),
    ],
)
def test_rising_transforms(study, rising):
    a, b, cut = map(rising, (study.a, study.b, CUT))

    assert_unmoved(study, call_of(study, a=a, b=b, cut=cut))


@studies_of("plain", "all three")
def test_names_for_scores(study):
    name = np.vectorize(lambda score: f"grade {round(10 * score)}")
    levels = name(np.arange(-60, 60) / 10)
    named = {"a": name(study.a), "b": name(study.b), "cut": "grade 5"}

    assert_unmoved(study, call_of(study, **named, options={"levels": levels}))


@studies_of()
def test_direction(study):
    negated = {"a": -study.a, "b": -study.b, "cut": -CUT}

    assert_unmoved(study, call_of(study, **negated, options={"direction": "lower"}))


@studies_of("counts", "all three")
def test_counts_as_repeated_rows(study):
    repeated = replace(study.take(np.repeat(np.arange(len(study.y)), study.count)), count=None)

    assert_unmoved(study, call_of(repeated))


@studies_of("weights", "all three")
@pytest.mark.parametrize("scale", [1e-60, 0.001, 7, 1e60])
def test_scale_of_sampling_weights(study, scale):
    assert_unmoved(study, call_of(replace(study, sample_weight=scale * study.sample_weight)))


@studies_of("all three")
@pytest.mark.parametrize(
    ("column", "value"), [("count", 0), ("sample_weight", 0), ("y", np.nan), ("cluster", np.nan)]
)
def test_rows_that_weigh_nothing_or_are_left_out(study, column, value):
    padded = study.take(np.r_[: len(study.y), :5])
    padded = replace(padded, **{column: np.append(getattr(study, column), [value] * 5)})

    assert_unmoved(study, call_of(padded, options={"nan_policy": "omit"}))


@studies_of("plain", "counts", "weights")
def test_chunks_added(study):
    added = sum(study.take(rows).curve() for rows in np.split(np.arange(120), [0, 1, 50]))
    resample = study.sample_weight is None

    assert_same(of_curve(added, CUT, study, resample), of_curve(study.curve(), CUT, study))


def of_three_classes(study, **design):
    classes = np.arange(len(study.y)) % 3
    columns = np.column_stack([study.a - classes, study.b, study.a + classes])
    return rv.multiclass.one_vs_rest(classes, columns, [0, 1, 2], average="weighted", **design)


def of_risks(study, **design):
    return rv.calibration(study.y, 1 / (1 + np.exp(-study.a)), **design)


@pytest.mark.parametrize(
    "statistic",
    [
        pytest.param(of_three_classes, id="one against the rest"),
        pytest.param(lambda *study, **design: of_risks(*study, **design).slope, id="slope"),
        pytest.param(lambda *study, **design: of_risks(*study, **design).e50, id="e50"),
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_equal_weights_leave_the_limits(statistic, seed):
    study = simulated(150, seed=seed, decimals=9)

    plain, weighted = statistic(study), statistic(study, sample_weight=np.full(150, 0.3))

    assert (weighted.low, weighted.high) == pytest.approx((plain.low, plain.high), rel=1e-9)


@pytest.mark.parametrize("statistic", ["auc", rv.Curve.auc], ids=["built in", "function"])
def test_equal_weights_leave_the_default_bootstrap_its_method(statistic):
    study = simulated(150)
    curves = [rv.roc(study.y, study.a, sample_weight=it) for it in (None, np.full(150, 0.3))]

    plain, weighted = (rv.bootstrap(curve, statistic, 199, 1) for curve in curves)

    assert "BCa" in weighted.method
    assert weighted.method == plain.method


def of_tied_controls(weights):
    scores = np.append([0] * 6, np.arange(18) % 5 - 1)
    return rv.roc(np.arange(24) >= 6, scores, sample_weight=weights).sensitivity_at(0.8)


def of_only_cases_at_the_top(weights):
    outcome, risk = np.arange(24) >= 5, np.linspace(0.1, 0.9, 24)
    return rv.calibration(outcome, risk, sample_weight=weights).smooth


def of_a_perfect_table(weights):
    outcome, design = np.arange(24) % 2, {"cluster": np.arange(24) // 4}
    return rv.roc(outcome, outcome, sample_weight=[weights[0]] * 24, **design).at(1).test()


@pytest.mark.parametrize(
    "statistic", [of_tied_controls, of_only_cases_at_the_top, of_a_perfect_table]
)
def test_a_variance_that_is_only_rounding_moves_nothing(statistic):
    weights = np.random.default_rng(0).lognormal(size=24)

    for scale in np.linspace(0.1, 9, 30):
        assert_same({"scaled": statistic(scale * weights)}, {"scaled": statistic(weights)})


def test_rounding_in_the_weights_does_not_tip_an_area_of_a_half():
    y, scores = [0] * 6 + [1] * 3 + [0] * 6, np.arange(15)
    weights = np.where(scores == 7, 10.0, 1.0)
    found = [rv.roc(y, scores, sample_weight=k * weights).auc() for k in np.linspace(0.1, 1, 31)]
    assert np.ptp([(it.low, it.high) for it in found], axis=0).max() < 1e-9
