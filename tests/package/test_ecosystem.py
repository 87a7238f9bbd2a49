import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from joblib import parallel_config
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score

import rocval as rv

RNG = np.random.default_rng(1)
X = RNG.normal(size=(120, 3))
Y = (X[:, 0] + RNG.normal(size=120) > 0.5).astype(int)
CURVE = rv.Curve.from_counts([20, 30, 50], [60, 30, 10])
INVERTED = rv.roc([1, 1, 1, 0, 0, 0], [1, 2, 4, 3, 5, 6])


@pytest.mark.parametrize("response", ["predict_proba", "decision_function"])
@pytest.mark.parametrize(
    ("labels", "keywords"),
    [
        ([0, 1], {}),
        (["no", "yes"], {}),
        (["well", "ill"], {"pos_label": "ill"}),
        (["well", "ill"], {"pos_label": "well"}),
    ],
)
def test_the_auc_scores_folds_as_scikit_learns_does(response, labels, keywords):
    y, scorer = np.array(labels)[Y], make_scorer(rv.auc, response_method=response, **keywords)
    ours, theirs = (
        cross_val_score(LogisticRegression(), X, y, scoring=scoring, cv=3, error_score="raise")
        for scoring in (scorer, "roc_auc")
    )
    assert ours == pytest.approx(theirs, abs=1e-12)


def test_a_search_in_other_processes_scores_with_its_weights():
    weights = np.linspace(0.1, 5, len(Y))
    scoring = {"ours": make_scorer(rv.auc, response_method="predict_proba"), "theirs": "roc_auc"}
    search = GridSearchCV(
        LogisticRegression(), {"C": [0.01, 1]}, scoring=scoring, refit="ours", cv=3, n_jobs=2
    )
    # These workers end with the call. The default ones would outlive the test.
    with parallel_config("multiprocessing"):
        found = search.fit(X, Y, sample_weight=weights).cv_results_
    assert found["mean_test_ours"] == pytest.approx(found["mean_test_theirs"], abs=1e-12)


def test_dicts_of_one_kind_of_result_make_frames():
    estimates = [CURVE.auc(), INVERTED.auc()]
    tests = [rv.compare_independent(CURVE, INVERTED, method=m) for m in ("auto", "delong")]
    for frame in (pd.DataFrame, pl.DataFrame):
        assert list(frame([e.to_dict() for e in estimates])["low"]) == [e.low for e in estimates]
        assert list(frame([t.to_dict() for t in tests])["pvalue"]) == [t.pvalue for t in tests]


def test_any_mix_of_results_stacks_into_flat_columns():
    study = rv.simulate.RoeMetz(separation=(1.9, 1.3)).sample(3, (10, 10), rng=1)
    results = {
        "inverted": INVERTED.auc(),
        "bootstrap": rv.bootstrap(CURVE, n_resamples=99, rng=1),
        "z": rv.compare_independent(CURVE, INVERTED),
        "t": rv.compare_independent(CURVE, INVERTED, method="delong"),
        "F": rv.readers.analyze(study).test,
    }
    table = rv.stack(results)
    assert set(table.to_polars().dtypes) == {pl.String, pl.Float64}
    frame = table.to_pandas().set_index("name")
    assert tuple(frame.loc["F", ["df", "df_error"]]) == results["F"].df
    assert frame.loc["t", "df"] == results["t"].df
    assert frame.loc["z", "low"] == results["z"].estimate.low
    assert frame.loc["z", "pvalue"] == results["z"].pvalue
    assert frame["pvalue"].isna().tolist() == [True, True, False, False, False]
    assert frame.loc["inverted", "notes"].startswith("The AUC is below 0.5")


def test_a_list_of_estimates_is_numbered_and_has_no_columns_for_tests():
    table = rv.stack(curve.auc() for curve in (CURVE, INVERTED))
    assert table["name"].tolist() == [0, 1]
    assert "pvalue" not in table.columns


@pytest.mark.parametrize("given", [CURVE.auc(), [CURVE], [0.7], CURVE.sweep()])
def test_other_things_do_not_stack(given):
    with pytest.raises(rv.InputError, match="Give"):
        rv.stack(given)


def test_reports_with_and_without_groups_concatenate():
    tables = [rv.validate(Y, X[:, 0], 0.5, by=by).indicators for by in (None, X[:, 1] > 0)]
    in_pandas = pd.concat(table.to_pandas() for table in tables)
    in_polars = pl.concat([table.to_polars() for table in tables], how="vertical_relaxed")
    expected = np.concatenate([table["value"] for table in tables])
    np.testing.assert_array_equal(in_pandas["value"], expected)
    np.testing.assert_array_equal(in_polars["value"], expected)


@pytest.mark.parametrize("extra", ["pandas", "polars"])
def test_a_missing_extra_gives_the_command_that_installs_it(extra, monkeypatch):
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(ImportError, match=rf'pip install "rocval\[{extra}\]"'):
        getattr(CURVE.points(), f"to_{extra}")()
