"""Curves, areas and their tests, against pROC, clinfun, WeightedROC and the FDA's code."""

import numpy as np
import polars as pl
import pytest

import rocval as rv
from tests.studies import close, limits

SCORES = {
    "asah_s100b": ("asah", "poor", "s100b"),
    "asah_ndka": ("asah", "poor", "ndka"),
    "asah_wfns": ("asah", "poor", "wfns"),
    "compas_decile": ("compas_general", "recid", "decile_score"),
    "compas_band": ("compas_general", "recid", "score_text"),
    "compas_age": ("compas_general", "recid", "age"),
    "compas_violent": ("compas_violent", "violent_recid", "v_decile_score"),
}
PAIRS = {
    "asah_s100b_ndka": ("asah", "poor", "s100b", "ndka"),
    "asah_s100b_wfns": ("asah", "poor", "s100b", "wfns"),
    "compas_decile_priors": ("compas_general", "recid", "decile_score", "priors_count"),
    "compas_violent": ("compas_violent", "violent_recid", "v_decile_score", "decile_score"),
    "compas_models": ("compas_models", "recid", "p_ext", "p_base"),
}
ALTERNATIVES = {"p_two_sided": "two-sided", "p_greater": "greater", "p_less": "less"}


def entries(family, names):
    return pytest.mark.parametrize("entry", [f"{family}.{name}" for name in names], indirect=True)


def subject(entry):
    return entry["id"].partition(".")[2]


@pytest.fixture
def read(reference_data):
    return lambda name: pl.read_csv(reference_data / f"{name}.csv", infer_schema_length=None)


@pytest.fixture
def curve(entry, reference_data):
    if subject(entry) == "hanley":
        return rv.Curve.from_counts([3, 2, 2, 11, 33], [33, 6, 6, 11, 2])
    file, y, score = SCORES[subject(entry)]
    levels = ["Low", "Medium", "High"] if score == "score_text" else None
    return rv.roc(y, score, data=reference_data / f"{file}.csv", levels=levels)


@entries("auc_delong", [*SCORES, "hanley"])
def test_the_auc_and_delongs_interval(curve, check):
    area = curve.auc(method="delong")

    check({"n_cases": curve.n_cases, "n_controls": curve.n_controls})
    check({"auc": area.value, "variance": area.se**2, "ci95": limits(area)})
    check({"ci90": limits(curve.auc(method="delong", confidence_level=0.9))})
    check({"mann_whitney_u": area.value * curve.n_cases * curve.n_controls})


@entries("coords", ["asah_s100b", "asah_wfns", "compas_decile", "compas_violent", "hanley"])
def test_every_operating_point(curve, entry, check):
    cells, sweep = ["tp", "fp", "fn", "tn"], curve.sweep()
    shares = ["sensitivity", "specificity", "ppv", "npv", "accuracy"]
    # pROC's thresholds lie between the scores, and its last one above them all.
    tables = [curve.at(float(threshold)) for threshold in entry["values"]["threshold"]]
    observed = {name: values[:-1] for name, values in entry["values"].items()}

    check({name: [getattr(table, name) for table in tables] for name in cells})
    check({name: [table.estimate(name).value for table in tables] for name in shares})
    check({name: sweep[name] for name in cells + shares}, observed)
    check({"cutoff_ge": sweep["threshold"]}, observed)


@entries("delong_paired", PAIRS)
def test_delongs_paired_test(entry, read, check):
    file, y, *scores = PAIRS[subject(entry)]
    data = read(file).filter(set="val") if file == "compas_models" else read(file)
    first, second = rv.auc(y, scores, data=data)

    check({"auc1": first, "auc2": second})
    check({"covariance": rv.auc_covariance(y, scores, data=data)[0, 1]})
    for name, alternative in ALTERNATIVES.items():
        test = rv.compare_paired(y, *scores, data=data, method="delong", alternative=alternative)
        check({"z": test.statistic, name: test.pvalue, "diff_ci95": limits(test.estimate)})


@entries("delong_omnibus", ["asah"])
def test_the_covariance_of_three_areas(read, check):
    for name, function in ("auc", rv.auc), ("covariance", rv.auc_covariance):
        check({name: function("poor", ["s100b", "ndka", "wfns"], data=read("asah"))})


@pytest.mark.parametrize(
    ("entry", "score", "column", "groups"),
    [
        ("delong_unpaired.asah_gender", "asah_s100b", "gender", ["Female", "Male"]),
        ("delong_unpaired.compas_race", "compas_decile", "race", ["African-American", "Caucasian"]),
    ],
    indirect=["entry"],
)
def test_delongs_unpaired_test(score, column, groups, read, check):
    file, *columns = SCORES[score]
    a, b = (rv.roc(*columns, data=read(file).filter(pl.col(column) == group)) for group in groups)

    check({"auc1": a.auc().value, "auc2": b.auc().value})
    check({"var1": a.auc().se ** 2, "var2": b.auc().se ** 2})
    for name, alternative in ALTERNATIVES.items():
        test = rv.compare_independent(a, b, method="delong", alternative=alternative)
        check({"statistic": test.statistic, "df": test.df, name: test.pvalue})


@pytest.mark.parametrize(
    ("entry", "score", "weight"),
    [
        ("weighted_auc.asah", "asah_s100b", pl.col("age") / 50),
        ("weighted_auc.compas", "compas_decile", 1 / (1 + pl.col("priors_count"))),
    ],
    indirect=["entry"],
)
def test_the_weighted_auc(score, weight, read, check):
    file, *columns = SCORES[score]

    check({"auc": rv.auc(*columns, data=read(file).with_columns(w=weight), sample_weight="w")})


@entries("clustered_auc", ["mitosis"])
def test_obuchowskis_variance_for_clusters(reference_data, check):
    scores, file = ["votes_scanner", "votes_microscope"], reference_data / "mitosis_clustered.csv"
    a, b = (rv.roc("truth", score, data=file, cluster="region") for score in scores)
    test = rv.compare_paired("truth", *scores, data=file, cluster="region", method="delong")

    check({"n_clusters": a.n_clusters, "auc1": a.auc().value, "auc2": b.auc().value})
    check({"var1": a.auc().se ** 2, "var2": b.auc().se ** 2, "var_diff": test.estimate.se**2})
    check({"abs_diff": abs(test.estimate.value), "p_two_sided": test.pvalue})
    check({"delong_var1_ignoring_clusters": rv.roc("truth", scores[0], data=file).auc().se ** 2})


@entries("bootstrap", ["asah"])
def test_the_stratified_bootstrap_within_its_monte_carlo_error(entry, read):
    data, expected, draws = read("asah"), entry["values"], {"n_resamples": 50_000, "rng": 1}
    curve = rv.roc("poor", "s100b", data=data)

    area = rv.bootstrap(curve, method="percentile", **draws)
    part = rv.bootstrap(curve, "partial_auc", specificity=(0.8, 1), method="percentile", **draws)
    points = [
        rv.bootstrap(curve, "sensitivity", specificity=at, method="percentile", **draws)
        for at in (0.8, 0.9)
    ]
    test = rv.compare_paired("poor", "s100b", "ndka", data=data, method="bootstrap", **draws)

    assert limits(area) == close(expected["auc_ci95"], abs=0.01)
    assert limits(part) == close(expected["raw_pauc_spec_80_100_ci95"], abs=0.005)
    assert np.array([*map(limits, points)]) == close(
        np.array([expected["sens_at_spec80_ci95"], expected["sens_at_spec90_ci95"]]), abs=0.04
    )
    assert test.statistic == close(expected["test_D"], abs=0.07)
    assert test.pvalue == close(expected["test_p"], abs=0.025)
