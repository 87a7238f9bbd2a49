"""Partial areas, Venkatraman's tests and sample sizes, against pROC and clinfun."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rocval as rv
from tests.naive import partial as naive
from tests.published.test_curves import entries
from tests.studies import close, noted

SCORES = {
    "asah_s100b": ("asah", "poor", "s100b"),
    "asah_ndka": ("asah", "poor", "ndka"),
    "asah_wfns": ("asah", "poor", "wfns"),
    "compas_decile": ("compas_general", "recid", "decile_score"),
    "compas_age": ("compas_general", "recid", "age"),
    "compas_violent": ("compas_violent", "violent_recid", "v_decile_score"),
}
VENKATRAMAN = {"method": "venkatraman", "n_resamples": 20_000, "rng": 1}


@pytest.fixture
def read(reference_data):
    return lambda name: pd.read_csv(reference_data / f"{name}.csv")


@pytest.fixture
def curve(entry, read):
    file, outcome, score = SCORES[entry["id"].partition(".")[2]]
    return rv.roc(outcome, score, data=read(file))


def binormal(a, b):
    """The AUC, and the cases' standard deviation."""
    return stats.norm.cdf(a / np.hypot(1, b)), 1 / b


def in_row_order(scores):
    return stats.rankdata(scores, method="ordinal")


@entries("partial_auc", ["asah_s100b", "asah_ndka", "asah_wfns", "compas_decile", "compas_age"])
def test_partial_areas(curve, entry, check):
    values = entry["values"]
    parts = [
        {f: (a, b)} for f, a, b in zip(values["focus"], values["lo"], values["hi"], strict=True)
    ]
    scaled = [curve.partial_auc(**part, standardize="mcclish") for part in parts]
    # Below the diagonal pROC gives nothing, and scikit-learn the value.
    as_proc = [np.nan if noted(found, "below the diagonal") else found.value for found in scaled]
    check({"raw": [curve.partial_auc(**part).value for part in parts], "mcclish": as_proc})
    if "sklearn_mcclish_first_two_rows" in values:
        check({"sklearn_mcclish_first_two_rows": [found.value for found in scaled[:2]]})


@entries("at_fixed_rate", ["asah_s100b", "asah_ndka", "compas_decile", "compas_violent"])
def test_one_rate_at_the_other(curve, entry, check):
    rates, points = entry["values"]["at"], curve.points()
    sensitivity, specificity = points["tpr"], 1 - points["fpr"]
    check(
        {
            "sens_at_spec": [curve.sensitivity_at(rate).value for rate in rates],
            "spec_at_sens": [curve.specificity_at(rate).value for rate in rates],
            "sens_at_spec_attainable": [sensitivity[specificity >= x].max() for x in rates],
            "spec_at_sens_attainable": [specificity[sensitivity >= x].max() for x in rates],
        }
    )


@pytest.mark.parametrize(
    ("name", "columns"),
    [("asah", ["poor", "s100b", "ndka"]), ("pbc", ["death", "score5", "score2"])],
)
def test_venkatraman_paired(name, columns, reference, read):
    values, rows = reference[f"venkatraman_paired.{name}"]["values"], read(name)[columns].to_numpy()
    # The peers break ties by row order, which has to be done for them here.
    for field, (y, a, b) in {"E": rows.T, "E_rows_reversed": rows[::-1].T}.items():
        untied = rv.compare_paired(y, in_row_order(a), in_row_order(b), **VENKATRAMAN)
        assert untied.statistic == close(values[field])
    found = rv.compare_paired(*rows.T, **VENKATRAMAN)
    assert found.pvalue == pytest.approx(values["p_clinfun_20000"], abs=0.02)


def by_trapezoids(curves):
    """As pROC integrates, which overstates a stretch within which the curves cross."""
    share = sum(curve.n_cases for curve in curves) / sum(curve.n for curve in curves)
    missed = [share * np.cumsum(curve.cases) / curve.n_cases for curve in curves]
    passed = [(1 - share) * np.cumsum(curve.controls) / curve.n_controls for curve in curves]
    places = [f + g for f, g in zip(missed, passed, strict=True)]
    grid = np.sort(np.concatenate(places))
    errors = [
        np.interp(grid, u, f - g, left=np.nan)
        for u, f, g in zip(places, missed, passed, strict=True)
    ]
    gap = np.abs(errors[0] - errors[1])
    return np.nansum(np.diff(grid) * (gap[1:] + gap[:-1]) / 2)


@pytest.mark.parametrize("name", ["asah", "pbc_equal_n"])
def test_venkatraman_unpaired(name, reference, read):
    values = reference[f"venkatraman_unpaired.{name}"]["values"]
    if name == "asah":
        groups = [(rows.poor, rows.ndka) for _, rows in read("asah").groupby("gender")]
    else:
        groups = [(rows.death, rows.score5) for rows in (read("pbc")[:156], read("pbc")[156:])]
    curves = [rv.roc(y, in_row_order(score)) for y, score in groups]
    found = rv.compare_independent(*curves, **VENKATRAMAN)

    assert by_trapezoids(curves) == close(values["E_pROC_pooled_weight"])
    assert found.statistic == pytest.approx(values["E_pROC_pooled_weight"], rel=0.01)
    # Each peer has one half of this test. Taking pROC's way of ranking too gives its p-value.
    outcomes = [y.to_numpy()[np.argsort(in_row_order(score))] for y, score in groups]
    assert found.pvalue == pytest.approx(naive.venkatraman_pvalue(outcomes), abs=0.03)
    as_proc = naive.venkatraman_pvalue(outcomes, plain_ranks=True)
    assert as_proc == pytest.approx(values["p_pROC_1000"], abs=0.05)


@entries("obuchowski_binormal", ["asah"])
def test_the_binormal_covariance(entry, check, read):
    values, data = entry["values"], read("asah")
    aucs, sds = zip(binormal(*values["a_b_1"]), binormal(*values["a_b_2"]), strict=True)
    correlation = values["r_cases"], values["r_controls"]
    (first, between), (_, second) = rv.power.binormal_covariance(
        *aucs, sd=sds, correlation=correlation, n_cases=41, ratio=values["kappa"]
    )
    difference = rv.auc(data.poor, data.s100b) - rv.auc(data.poor, data.ndka)
    z = difference / np.sqrt(first + second - 2 * between)
    check({"var1": first, "var2": second, "cov": between, "z": z}, values["with_a_b"])


def test_power_one_curve(reference):
    values, method = reference["power_one_curve"]["values"], {"method": "obuchowski"}
    for row in values["sample_size"]:
        side = {"two.sided": "two-sided", "one.sided": "greater"}[row["alternative"]]
        asked = {"ratio": row["kappa"], "power": row["power"], "alternative": side}
        plan = rv.power.auc(row["auc"], **asked, **method)
        assert plan.exact_cases == close(row["n_cases"])
        assert plan.n_cases == np.ceil(row["n_cases"])
    sizes = {"n_cases": 41, "ratio": 72 / 41, **method}
    assert rv.power.auc(0.73, **sizes).power == close(values["power_auc073_41_72"])
    detectable = rv.power.auc(power=0.95, **sizes).aucs[0]
    assert detectable == pytest.approx(values["detectable_auc_41_72_power095"], abs=2e-4)


@entries("power_two_curves", ["asah"])
def test_power_from_a_pilot(check, read):
    def plan(*scores, **asked):
        pilot = {"pilot": ("poor", *scores), "data": read("asah")}
        return rv.power.paired(**pilot, **asked, method="obuchowski-mcclish")

    cases = plan("s100b", "ndka", power=0.9).exact_cases
    check(
        {
            "power": plan("s100b", "ndka", n_cases=41).power,
            "n_cases_power09": cases,
            "n_controls_power09": cases * 72 / 41,
            "n_cases_power09_swapped": plan("ndka", "s100b", power=0.9).exact_cases,
        }
    )


@entries("power_two_curves", ["binormal_parameters"])
def test_power_from_binormal_parameters(entry, check):
    for name, part in {"full": {}, "partial": {"specificity": (0.8, 1)}}.items():
        given = entry["data"][name]
        aucs = (binormal(given[f"A{i}"], given[f"B{i}"])[0] for i in (1, 2))
        plan = rv.power.paired(
            *aucs, correlation=0.6, power=0.8, method="obuchowski-mcclish", **part
        )
        # pROC is told the difference, which for the partial area was rounded.
        check({f"n_cases_{name}": plan.exact_cases * (plan.difference / given["delta"]) ** 2})
