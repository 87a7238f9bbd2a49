"""What R's packages and Metz's programs give."""

import numpy as np
import pandas as pd
import pytest

import rocval as rv

CASES, CONTROLS = [2, 3, 2, 5, 20, 18], [16, 15, 10, 4, 3, 2]
READERS = [f"vandyke_m{modality}_r{reader}" for modality in (1, 2) for reader in range(1, 6)]
FITTED = [name for name in READERS if name != "vandyke_m2_r4"]
SMOOTHED = ["asah_s100b", "asah_ndka", "asah_wfns", "compas_decile"]


@pytest.fixture(scope="module")
def curves(reference_data):
    read = {
        n: pd.read_csv(reference_data / f"{n}.csv") for n in ("vandyke", "asah", "compas_general")
    }
    readers = read["vandyke"].groupby(["modality", "reader"])
    return {
        "counts": rv.Curve.from_counts(CASES, CONTROLS),
        "hanley": rv.Curve.from_counts([3, 2, 2, 11, 33], [33, 6, 6, 11, 2]),
        "compas_decile": rv.roc("recid", "decile_score", data=read["compas_general"]),
        **{f"asah_{x}": rv.roc("poor", x, data=read["asah"]) for x in ("s100b", "ndka", "wfns")},
        **{f"vandyke_m{m}_r{r}": rv.roc("truth", "rating", data=rows) for (m, r), rows in readers},
    }


def agree(entry, found, among=None, **tolerance):
    tolerance = tolerance or {name: entry["tolerance"][name] for name in ("rel", "abs")}
    for name, value in found.items():
        wanted = (entry["values"][among] if among else entry["values"])[name]
        np.testing.assert_allclose(
            value, wanted, rtol=tolerance.get("rel", 0), atol=tolerance.get("abs", 0), err_msg=name
        )


def summary(fit):
    return {"auc": fit.auc().value, "loglik": fit.log_likelihood}


@pytest.mark.parametrize("name", ["counts", "asah_s100b", *FITTED])
def test_binormal(reference, curves, name):
    entry = reference[f"binormal.{name}"]
    for information in ("expected", "observed"):
        fit = curves[name].fit("binormal", information=information)
        (var_a, cov_ab), (_, var_b) = fit.covariance
        errors = {"se_a": var_a**0.5, "se_b": var_b**0.5, "cov_ab": cov_ab, "se_auc": fit.auc().se}
        agree(entry, errors, f"{information}_information")
    agree(entry, {**fit.params, "thresholds": fit.thresholds})
    agree(entry, summary(fit), abs=1e-6)
    if "pearson" in entry["values"]:
        test = fit.goodness_of_fit(method="pearson")
        agree(entry, {"chi2": test.statistic, "df": test.df, "p": test.pvalue}, "pearson")


@pytest.mark.parametrize("model", ["binormal", "proper", "contaminated"])
def test_no_point_inside_the_square(reference, curves, model):
    area = curves["vandyke_m2_r4"].fit(model).auc()
    assert area.value == reference["binormal.vandyke_m2_r4"]["values"]["auc"]
    assert "degenerate" in area.notes[0]


@pytest.mark.parametrize("name", ["counts", "asah_s100b", *FITTED])
def test_proper(reference, curves, name):
    entry, fit = reference[f"proper.{name}"], curves[name].fit("proper")
    agree(entry, summary(fit))
    agree(entry, {"c": fit.params["c"]}, abs=2e-3)
    found = {"d_a": fit.params["d_a"], "thresholds": fit.thresholds}
    agree(entry, found, abs=0.05 if entry["values"]["d_a"] < 0.05 else 5e-3)


@pytest.mark.parametrize("name", ["counts", *FITTED])
def test_contaminated(reference, curves, name):
    entry, fit = reference[f"cbm.{name}"], curves[name].fit("contaminated")
    agree(entry, summary(fit))
    found = {**fit.params, "thresholds": fit.thresholds}
    agree(entry, {"alpha": found["alpha"]} if "test only" in entry["what"] else found, abs=5e-3)


@pytest.mark.parametrize("name", ["counts", "vandyke_m1_r1", "vandyke_m1_r2", "vandyke_m1_r5"])
def test_bigamma(reference, curves, name):
    entry, fit = reference[f"bigamma.{name}"], curves[name].fit("bigamma")
    agree(entry, summary(fit), abs=1e-4)
    if name != "counts":
        agree(entry, {**fit.params, "thresholds": fit.thresholds})


def test_indices(reference, curves):
    entry, fit = reference["indices.counts"], curves["counts"].fit("binormal")
    indices, points = fit.indices(), fit.operating_points()
    agree(entry, {name: indices[name].value for name in ("d_a", "d_e", "delta_m")})
    agree(entry, {"beta_fitted": points["beta"]})
    observed = {"tpf": "observed_tpr", "fpf": "observed_fpr", "beta": "observed_beta"}
    observed |= {"d_prime": "d_prime", "criterion": "criterion"}
    agree(entry, {name: points[column] for name, column in observed.items()}, rel=1e-9)
    agree(reference["binormal.counts"], {"thresholds": points["z_k"]})


@pytest.mark.parametrize(
    ("name", "curve"),
    [
        ("curve.binormal", rv.ModelCurve("binormal", a=1.5, b=0.7)),
        ("curve.proper_negative_c", rv.ModelCurve("proper", d_a=1.5, c=-0.3)),
        ("curve.proper_positive_c", rv.ModelCurve("proper", d_a=1.5, c=0.25)),
    ],
)
def test_given_curves(reference, name, curve):
    found = {
        "auc": curve.auc(),
        "pauc_fpf_0_0.2": curve.partial_auc(specificity=(0.8, 1)),
        "pauc_fpf_0.1_0.3": curve.partial_auc(specificity=(0.7, 0.9)),
        "pauc_tpf_0.9_1": curve.partial_auc(sensitivity=(0.9, 1)),
        "tpf": [curve.sensitivity_at(1 - rate) for rate in reference[name]["values"]["fpf"]],
        "specificity_at_tpf_0.9": curve.specificity_at(0.9),
    }
    agree(reference[name], found)


def test_correlated_binormal(reference):
    entry = reference["correlated_binormal.corroc2_example"]
    counts = np.array([entry["values"]["absent"], entry["values"]["present"]])
    rows = np.indices(counts.shape).reshape(3, -1)
    test = rv.compare_paired(*rows, count=counts.ravel(), model="binormal", method="corroc")
    names, scores, values = (test.parameters[column] for column in ("name", "score", "value"))
    found = {
        **{
            f"{theirs}_{letter}": values[(names == ours) & (scores == score)].squeeze()
            for theirs, ours in [("a", "a"), ("b", "b"), ("thresholds", "threshold")]
            for letter, score in [("x", "first"), ("y", "second")]
        },
        "r_absent": values[names == "r_controls"],
        "r_present": values[names == "r_cases"],
        "loglik": values[names == "log_likelihood"],
        "auc": [test.first.value, test.second.value],
        "se_auc": [test.first.se, test.second.se],
        "auc_correlation": test.correlation,
        "z": test.statistic,
        "p": test.pvalue,
    }
    agree(entry, found, "corroc2")
    agree(entry, found, "refit", abs=1e-5)


@pytest.mark.parametrize("name", [*SMOOTHED, "hanley"])
def test_least_squares(reference, curves, name):
    fit = curves[name].fit("binormal", method="least-squares")
    a, b = fit.params.values()
    found = {"a": a, "b": b, "c0": a / b, "c1": -1 / b, "auc": fit.auc().value}
    agree(reference[f"smooth_binormal_ols.{name}"], found)


@pytest.mark.parametrize("name", SMOOTHED)
def test_kernel(reference, curves, name):
    fit = curves[name].fit("kernel")
    agree(reference[f"smooth_density.{name}"], {**fit.params, "auc_exact_kernel": fit.auc().value})
