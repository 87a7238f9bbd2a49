"""What every result promises: it is immutable, survives copying, prints and converts."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import rocval as rv
from tests.studies import DESIGNS, S, Y, simulated

CURVE, CLUSTERED = simulated(200).curve(), simulated(200, DESIGNS["all three"]).curve()
RATED = rv.roc([0, 1, 1], ["<low>", "high", None], levels=["<low>", "high"], nan_policy="omit")
SEEDED = {"n_resamples": 99, "rng": 1}
RESULTS = {
    "curve": CURVE,
    "clustered curve": CLUSTERED,
    "curve of categories": RATED,
    "empty curve": rv.roc([], []),
    "estimate": CURVE.auc(),
    "undefined estimate": CURVE.at(99).ppv(),
    "bootstrap": rv.bootstrap(CURVE, **SEEDED),
    "bootstrap with undefined replicates": rv.bootstrap(rv.roc(Y, S), "ppv", threshold=6, **SEEDED),
    "test": rv.compare_independent(CURVE, CLUSTERED, method="delong"),
    "bootstrap test": simulated(200).compare(method="bootstrap", **SEEDED),
    "2x2 table": CURVE.at(0.5),
    "clustered 2x2 table": CLUSTERED.at(np.float64(0.5)),
    "sweep": CURVE.sweep(),
    "sweep of categories": RATED.sweep(),
    "indicators": CURVE.at(99).indicators(),
    "band": CURVE.band(simultaneous=True, **SEEDED),
    "matrix": rv.auc_intervals(Y, np.column_stack([S, Y])),
}
TABLES = [name for name, result in RESULTS.items() if isinstance(result, rv.Table)]
COPIERS = [copy.deepcopy, lambda result: pickle.loads(pickle.dumps(result))]

each_result = pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)
each_copier = pytest.mark.parametrize("copied", COPIERS, ids=["deep copy", "pickle"])


@each_result
@each_copier
def test_a_copy_is_equal_and_prints_the_same(result, copied):
    assert copied(result) == result
    assert repr(copied(result)) == repr(result)


@each_result
def test_a_result_equals_no_other(result):
    assert sum(result == other for other in [*RESULTS.values(), None, 0.5]) == 1


@each_copier
def test_a_copy_keeps_its_weights_and_clusters(copied):
    assert rv.bootstrap(copied(CLUSTERED), **SEEDED) == rv.bootstrap(CLUSTERED, **SEEDED)
    assert copied(CLUSTERED.at(0.5)).indicators() == CLUSTERED.at(0.5).indicators()


@each_copier
@pytest.mark.parametrize("fail", [lambda: rv.auc(S, S), lambda: CURVE.auc(method="?")])
def test_errors_are_value_errors_that_survive_copying(fail, copied):
    with pytest.raises(rv.InputError) as caught:
        fail()

    assert isinstance(caught.value, ValueError)
    assert copied(caught.value) == caught.value


@each_result
def test_a_result_refuses_change(result):
    for name in "notes", "anything_else":
        with pytest.raises(AttributeError):
            setattr(result, name, ())
    with pytest.raises(AttributeError):
        del result.notes


@pytest.mark.parametrize("copied", [lambda result: result, *COPIERS])
def test_arrays_refuse_change_too(copied):
    curve, sweep, replicates = (copied(RESULTS[name]) for name in ("curve", "sweep", "bootstrap"))

    for array in curve.scores, curve.cases, sweep["ppv"], replicates.distribution:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@each_result
def test_to_dict_holds_plain_python_values(result):
    plain = result.to_dict()

    assert repr(json.loads(json.dumps(plain))) == repr(plain)


@pytest.mark.parametrize("table", [RESULTS[name] for name in TABLES], ids=TABLES)
def test_a_table_converts_to_frames_with_the_same_values(table):
    assert repr(table.to_pandas().to_dict("list")) == repr(table.to_dict())
    assert repr(table.to_polars().to_dict(as_series=False)) == repr(table.to_dict())


@pytest.mark.parametrize("convert", [pd.DataFrame, pd.Series, np.asarray])
def test_a_table_is_not_taken_for_the_names_of_its_columns(convert):
    with pytest.raises(rv.InputError, match=r"to_pandas\(\).*ppv"):
        convert(CURVE.sweep())


def test_a_table_is_unequal_to_a_numpy_number_on_either_side():
    table = CURVE.sweep()
    assert np.float64(1) != table
    assert table != np.float64(1)


def test_a_missing_column_lists_those_that_there_are():
    with pytest.raises(KeyError, match=r"'PPV'.*ppv"):
        CURVE.sweep()["PPV"]


def test_an_estimate_prints_its_level_its_method_and_its_notes():
    estimate = rv.Estimate(0.75, 0.1, 0.5, np.nan, 0.9, "a method", ("A caution.",))

    assert repr(estimate) == "0.75 (90% CI 0.5 to undefined; a method)\n  Note: A caution."
    assert float(estimate) == 0.75
    assert (f"{estimate:.1%}", f"{estimate}") == ("75.0%", repr(estimate))


def test_a_long_table_prints_its_ends_and_its_thresholds_in_full():
    lines = repr(rv.roc(Y * 100, np.arange(600) + 0.123456).sweep()).splitlines()

    assert lines.index("") < 30
    assert "[600 rows]" in lines
    assert any(line.split()[0] == "599.123456" for line in lines)


def test_each_part_of_a_wide_table_says_which_row_is_which():
    scores = rv.simulate.Binormal(0.9)
    table = rv.simulate.run(
        scores, [(9, 9), (20, 9)], method=["auto", "delong"], n_studies=9, rng=1
    )

    first, *later = (part.splitlines()[0].split() for part in repr(table).split("\n\n"))

    assert {tuple(header[:3]) for header in later} == {("scores", "n_cases", "method")}
    assert (*first, *(name for header in later for name in header[3:])) == table.columns


def test_a_notebook_shows_labels_as_text_and_not_as_markup():
    assert "<td>&lt;low&gt;</td>" in RATED.sweep()._repr_html_()
