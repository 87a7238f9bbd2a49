"""Against what the established R packages compute."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rocval as rv

# The file, then its columns of time, event and two scores.
STUDIES = {
    "pbc_untied": ("pbc", "days_untied", "death", "score5", "score2"),
    "compas_tenth": ("compas_survival", "days", "event", "decile_score", "priors_count"),
    "compas": ("compas_survival", "days", "event", "decile_score", "priors_count"),
    "rossi": ("rossi", "week", "arrest", "prio", "-age"),
}
SMALLER = ["pbc_untied", "compas_tenth", "rossi"]


def close(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=1e-12)


def field(results, name):
    return [getattr(result, name) for result in results]


@pytest.fixture(scope="module")
def published(reference):
    return {name: entry["values"] for name, entry in reference.items()}


@pytest.fixture(scope="module")
def columns(reference_data):
    def read(file, *expressions):
        frame = pd.read_csv(reference_data / f"{file}.csv")
        return [frame.eval(expression).to_numpy() for expression in expressions]

    return read


@pytest.fixture(scope="module")
def study(columns):
    def read(name):
        found = columns(*STUDIES[name])
        rows = columns("compas_survival", "tenth == 1")[0] if "tenth" in name else slice(None)
        return [column[rows] for column in found]

    return read


@pytest.mark.parametrize("name", STUDIES)
def test_harrell(published, study, name):
    want, (time, event, a, b) = published[f"harrell_c.{name}"], study(name)
    found, pairs = rv.survival.concordance(time, event, a), rv.survival.count_pairs(time, event, a)
    difference = rv.survival.compare_paired(time, event, a, b, "concordance").estimate

    assert (found.value, found.se) == close((want["c"], want["se"]))
    assert (pairs.concordant, pairs.discordant) == (want["concordant"], want["discordant"])
    assert pairs.tied == want["tied_score"]
    assert (difference.value, difference.se) == close((want["c"] - want["c2"], want["se_diff"]))


@pytest.mark.parametrize("name", STUDIES)
def test_uno(published, study, name):
    want = published[f"uno_c.{name}"]
    found = rv.survival.concordance(*study(name)[:3], estimator="uno", horizon=want["tau"])

    assert found.value == close(want["c"])
    assert found.se == close(want["se"], rel=5e-2)


def assert_aucs_match(want, time, event, a, b, rel, **options):
    first, second = (
        rv.survival.auc(time, event, score, horizon=want["times"], **options) for score in (a, b)
    )
    tests = [
        rv.survival.compare_paired(time, event, b, a, horizon=horizon, method="wald", **options)
        for horizon in want["times"]
    ]
    assert field(first, "value") == close(want["auc"])
    assert field(first, "se") == close(want["se"], rel)
    assert field(second, "value") == close(want["auc2"])
    assert field(field(tests, "estimate"), "value") == close(want["diff_2_minus_1"])
    assert field(field(tests, "estimate"), "se") == close(want["se_diff"], rel)
    assert field(tests, "pvalue") == close(want["p_diff"], 5e-2)
    if "se2" in want:
        assert field(second, "se") == close(want["se2"], rel)


@pytest.mark.parametrize("name", STUDIES)
def test_auc(published, study, name):
    assert_aucs_match(published[f"auc_t_ipcw.{name}"], *study(name), rel=2e-3)


@pytest.mark.parametrize(
    ("name", "cause", "source"),
    [
        ("pbc", 2, ("pbc", "days_untied", "status", "score5", "score2")),
        ("paquid", 1, ("paquid", "time", "status", "-DSST", "-MMSE")),
        ("compas", 1, ("compas_survival", "days", "cause", "v_decile_score", "decile_score")),
    ],
)
def test_auc_with_competing_events(published, columns, name, cause, source):
    want, data = published[f"auc_t_competing.{name}"], columns(*source)
    found = rv.survival.auc(*data[:3], horizon=want["times"], cause=cause, controls="event-free")

    assert_aucs_match(want, *data, rel=5e-3, cause=cause)
    assert field(found, "value") == close(want["auc_event_free_controls"])
    if "se_event_free_controls" in want:
        assert field(found, "se") == close(want["se_event_free_controls"], 5e-3)


@pytest.mark.parametrize("name", ["pbc_untied", "compas_tenth"])
def test_indicators_at_a_cutoff(published, study, name):
    want, data = published[f"cutoff_t.{name}"], study(name)[:3]
    strictly_above = np.nextafter(want["cutoff"], np.inf)
    tables = [rv.survival.roc(*data, horizon=time).at(strictly_above) for time in want["times"]]

    names = {"sens": "sensitivity", "spec": "specificity", "ppv": "ppv", "npv": "npv"}
    for theirs, ours in names.items():
        found = [table.estimate(ours) for table in tables]
        assert field(found, "value") == close(want[theirs])
        assert field(found, "se") == close(want[f"se_{theirs}"], 5e-3)


@pytest.mark.parametrize("name", SMALLER)
def test_heagertys_estimators(published, study, name):
    want, near = published[f"auc_t_heagerty_km.{name}"], published[f"auc_t_heagerty_nne.{name}"]
    time, event, score, _ = study(name)
    found = rv.survival.auc(time, event, score, horizon=want["times"], estimator="kaplan-meier")

    assert field(found, "value") == close(want["auc"])
    for scores in (score, np.exp(score)):
        options = {"horizon": near["times"][1], "estimator": "nearest-neighbour"}
        found = rv.survival.auc(time, event, scores, **options)
        assert found.value == close(near["auc_percentile_window"])


@pytest.mark.parametrize("name", SMALLER)
def test_incident_auc(published, study, name):
    want, data = published[f"auc_t_incident_dynamic.{name}"], study(name)[:3]
    table = rv.survival.incident_auc(*data, horizon=want["tmax"])
    integral = rv.survival.concordance(*data, estimator="heagerty-zheng", horizon=want["tmax"])

    assert table["auc"][np.isin(table["time"], want["times"])] == close(want["auc_ties_half"], 1e-6)
    assert integral.value == close(want["c_tau_ties_half"], 1e-6)
    assert table["auc"] @ table["weight"] == close(integral.value)


@pytest.mark.parametrize("name", SMALLER)
def test_chambless_diao(published, study, name):
    want = published[f"auc_t_chambless_diao.{name}"]
    found = rv.survival.auc(*study(name)[:3], horizon=want["times"], estimator="chambless-diao")

    assert field(found, "value") == close(want["auc_ties_half"], 1e-6)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("pbc_untied", ("pbc", "days_untied", "death", "risk5y")),
        ("compas", ("compas_survival", "days", "event", "decile_score / 16")),
        ("compas_competing", ("compas_survival", "days", "cause", "v_decile_score / 64")),
    ],
)
def test_brier(published, columns, name, source):
    want, data = published[f"brier_t_ipcw.{name}"], columns(*source)
    found = rv.survival.calibration(*data, horizon=want["t"], cause=1)

    assert found.brier.value == close(want["brier"])
    assert found.brier.se == close(want["se"], 5e-3)
    assert (found.null_brier, found.brier_skill.value) == close((want["brier_null"], want["ipa"]))
    alone = rv.survival.brier(*data, horizon=want["t"], cause=1)
    assert alone == replace(found.brier, notes=found.notes)


def test_kaplan_meier(published, study):
    want, (time, event, score, _) = published["kaplan_meier.compas"], study("compas")
    curves = [rv.survival.roc(time, event, score, horizon=horizon) for horizon in want["times"]]
    risks = [curve.observed_risk() for curve in curves]

    assert [1 - risk.value for risk in risks] == close(want["survival"])
    assert field(risks, "se") == close(want["se"])
    assert [curve.n_controls / curve.at(1).fp for curve in curves] == close(want["censoring_G"])
