"""Every analysis in mrmc.json, localization.json and design.json."""

from collections import UserDict
from functools import partial

import numpy as np
import pandas as pd
import pytest

import rocval as rv
from rocval.readers import Study

analyze = partial(rv.readers.analyze, interval="wald")

SOURCES = {
    "T": "modality",
    "R": "reader",
    "R_within_T": "reader",
    "C": "case",
    "TR": "modality_reader",
    "TC": "modality_case",
    "RC": "reader_case",
    "TRC": "modality_reader_case",
}
FIXED = {"random": None, "fixed_readers": "readers", "fixed_cases": "cases"}


class Entry(UserDict):
    """An entry's values, and a check at its tolerance."""

    def __init__(self, entry):
        self.data = entry["values"]
        self.tolerance = {name: entry["tolerance"][name] for name in ("rel", "abs")}

    def check(self, found, wanted):
        found, wanted = (np.ravel(np.array(it, dtype=float)) for it in (found, wanted))
        assert found == pytest.approx(wanted, nan_ok=True, **self.tolerance)

    def check_rows(self, table, rows, value, clipped=False):
        self.check(table[value], [row["estimate"] for row in rows])
        limits = np.array([row["ci95"] for row in rows])
        self.check(np.c_[table["low"], table["high"]], limits.clip(0, 1) if clipped else limits)
        for ours, theirs in {"se": "se", "df": "df", "pvalue": "p"}.items():
            if theirs in rows[0]:
                self.check(table[ours], [row[theirs] for row in rows])

    def check_tests(self, found, wanted):
        test = found.test
        if "F" in wanted:
            self.check([test.statistic, *test.df], [wanted[it] for it in ("F", "df1", "df2")])
        else:
            self.check([test.statistic, *test.df], [wanted["chi2"], wanted["df"], np.inf])
        self.check(test.pvalue, wanted["p"])
        self.check_rows(found.differences, wanted["differences"], "difference")
        self.check_rows(found.modalities, wanted["modalities"], "value", clipped=True)

    def check_parts(self, found):
        squares = dict(zip(found.anova["source"], found.anova["mean_square"], strict=True))
        self.check([squares[SOURCES[name]] for name in self["ms"]], list(self["ms"].values()))
        parts = components(found)
        self.check([parts[name] for name in self["components"]], list(self["components"].values()))
        ours = {
            "fom": found.readers["value"],
            "fom_se": found.readers["se"],
            "covariance": found.covariance,
        }
        for name in ours.keys() & self.keys():
            self.check(ours[name], self[name])

    def check_analysis(self, study, *arguments, **keywords):
        found = analyze(study, *arguments, **keywords)
        self.check_parts(found)
        if "reader_differences" in self:
            self.check_rows(found.reader_differences, self["reader_differences"], "difference")
        for name in FIXED.keys() & self.keys():
            self.check_tests(analyze(study, *arguments, fixed=FIXED[name], **keywords), self[name])
        return found


def components(found):
    return dict(zip(found.components["component"], found.components["value"], strict=True))


@pytest.fixture
def entry(reference):
    return lambda name: Entry(reference[name])


@pytest.fixture
def frame(reference_data):
    return lambda name: pd.read_csv(reference_data / f"{name}.csv")


@pytest.fixture
def marked(frame):
    return lambda name: Study.from_marks(frame(f"{name}_froc_truth"), frame(f"{name}_froc_marks"))


@pytest.mark.parametrize("covariance", ["jackknife", "delong", "unbiased"])
@pytest.mark.parametrize("name", ["vandyke", "franken", "zanca_inferred_roc"])
def test_obuchowski_rockette(entry, frame, name, covariance):
    wanted = entry(f"or_{covariance}.{name}")
    found = wanted.check_analysis(frame(name), "auc", covariance, truncate=False)
    assert found.design.name == "fully crossed"


@pytest.mark.parametrize("covariance", ["jackknife", "delong"])
def test_a_negative_shared_error_is_truncated_by_default(entry, frame, covariance):
    wanted = entry(f"or_{covariance}.franken")
    found = analyze(frame("franken"), "auc", covariance, fixed="readers")
    wanted.check_tests(found, wanted["fixed_readers_truncated"])
    wanted.check(components(found)["modality_reader"], wanted["modality_reader_truncated"])


@pytest.mark.parametrize("name", ["vandyke", "franken", "zanca_inferred_roc"])
def test_dbm(entry, frame, name):
    wanted = entry(f"dbm.{name}")
    found = wanted.check_analysis(frame(name), method="dbm")
    if name == "vandyke":
        wanted.check(found.pseudovalues[0, 0], wanted["pseudovalues_modality1_reader1"])


@pytest.mark.parametrize(
    ("covariance", "name", "design"),
    [
        ("jackknife", "kundel", "modalities partly paired"),
        ("unbiased", "kundel", "modalities partly paired"),
        ("unbiased", "viper_split_plot", "split-plot"),
    ],
)
def test_designs_that_are_not_crossed(entry, frame, covariance, name, design):
    wanted = entry(f"or_{covariance}.{name}")
    found = wanted.check_analysis(frame(name), "auc", covariance, truncate=False)
    assert found.design.name == design


@pytest.mark.parametrize("covariance", ["jackknife", "unbiased"])
@pytest.mark.parametrize(("factor", "name"), [("reader", "readers"), ("modality", "modalities")])
def test_nested_cases(entry, frame, covariance, factor, name):
    rows = frame("vandyke")
    rows["case"] += 1000 * rows[factor]
    wanted = entry(f"or_{covariance}.vandyke_cases_in_{name}")
    assert wanted.check_analysis(rows, "auc", covariance).design.name == f"cases nested in {name}"


@pytest.mark.parametrize("covariance", ["jackknife", "unbiased"])
def test_nested_readers(entry, frame, covariance):
    rows = frame("vandyke")
    rows["reader"] += 10 * rows["modality"]
    wanted = entry(f"or_{covariance}.vandyke_readers_in_modalities")
    found = analyze(rows, "auc", covariance)
    wanted.check_parts(found)
    wanted.check_rows(found.modalities, wanted["random"]["modalities"], "value")
    test, theirs = found.test, wanted["random_with_multiplier_J"]
    wanted.check(
        [test.statistic, test.df[1], test.pvalue, test.estimate.se],
        [theirs[name] for name in ("F", "df2", "p", "difference_se")],
    )
    assert found.design.name == "readers nested in modalities"


def test_single_reader(entry, frame):
    wanted = entry("single_reader.vandyke_reader1")
    found = analyze(frame("vandyke").query("reader == 1"), "auc", "delong", fixed="readers")
    wanted.check_rows(found.differences, [wanted], "difference")


@pytest.mark.parametrize(
    ("name", "metric", "where"),
    [
        ("or_partial_auc.vandyke", "partial_auc", {"specificity": (0.8, 1)}),
        ("or_sens_at_spec.vandyke", "sensitivity", {"specificity": 0.9}),
        ("or_binary_sens.vandyke", "sensitivity", {"threshold": 3}),
        ("or_binary_spec.vandyke", "specificity", {"threshold": 3}),
    ],
)
def test_other_figures_of_merit(entry, frame, name, metric, where):
    entry(name).check_analysis(frame("vandyke"), metric, truncate=False, **where)


@pytest.mark.parametrize("model", ["binormal", "proper"])
def test_fitted_areas(entry, frame, model):
    wanted = entry(f"or_{model}_auc.vandyke")
    found = wanted.check_analysis(frame("vandyke"), model=model, truncate=False)
    assert found.readers["value"] == pytest.approx(np.ravel(wanted["fom"]), abs=1e-4)
    assert "degenerate" in found.notes[0]


@pytest.mark.parametrize("name", ["vandyke", "franken", "viper_split_plot"])
def test_gallas(entry, frame, name):
    wanted, found = entry(f"ustat.{name}"), analyze(frame(name), method="gallas")
    wanted.check(found.readers["value"], wanted["fom"])
    wanted.check(found.readers["se"] ** 2, wanted["fom_variance"])
    wanted.check(found.moments["value"], wanted["moments"])
    wanted.check(found.moments["coefficient"], wanted["moment_coefficients"])
    parts = {it: found.components[it].reshape(3, 7) for it in ("value", "biased", "coefficient")}
    wanted.check(parts["value"], wanted["bck_components"])
    wanted.check(parts["biased"], wanted["bck_components_biased"])
    wanted.check(parts["coefficient"], wanted["bck_coefficients"])
    wanted.check(np.round(1 / parts["coefficient"][:2, [0, 1, 3]] - 1), wanted["df_parts"])
    first, second, both = (parts["biased"] * parts["coefficient"]).sum(axis=1)
    wanted.check([first, second, first + second - 2 * both], wanted["biased_variance"])
    first, second, both = (parts["value"] * parts["coefficient"]).sum(axis=1)
    wanted.check(first + second - 2 * both, wanted["difference"]["variance"])
    for table, value, rows in [
        (found.modalities, "value", wanted["modalities"]),
        (found.differences, "difference", [wanted["difference"]]),
    ]:
        rows = [
            {"ci95": np.array(row["ci95_t"], float), "p": row["p_t"], **row}
            | {"se": row["variance"] ** 0.5 if row["variance"] > 0 else None}
            for row in rows
        ]
        wanted.check_rows(table, rows, value)
    assert any("negative" in note for note in found.test.notes) == (name == "franken")


@pytest.mark.parametrize(
    ("name", "metric", "where"),
    [
        ("standalone.hupse_roc", "auc", {}),
        ("standalone_pcl.hupse", "correct_localization", {"fpf": 0.2}),
        ("standalone_alroc.hupse", "lroc", {"fpf": 0.2}),
    ],
)
def test_standalone(entry, frame, name, metric, where):
    wanted = entry(name)
    for effects in ("random", "fixed_cases"):
        found = analyze(frame("hupse_lroc"), metric, algorithm=1, fixed=FIXED[effects], **where)
        wanted.check(found.readers["value"], [*wanted["readers"], wanted["algorithm"]])
        for column in ("algorithm", "difference", "error", "cov2"):
            wanted.check(found.standalone[column], wanted[column])
        wanted.check(found.standalone["variance"], wanted["var_psi"])
        theirs = wanted[effects] | {"estimate": wanted["difference"]}
        wanted.check_rows(found.standalone, [theirs], "difference")
        wanted.check([found.test.statistic, found.test.pvalue], [theirs["t"] ** 2, theirs["p"]])


def test_lroc_figures_of_merit(entry, frame):
    wanted, study = entry("lroc_fom.hupse"), Study.from_frame(frame("hupse_lroc"))
    wanted.check(analyze(study, "auc").readers["value"], wanted["roc_auc"])
    for name, metric in {"pcl": "correct_localization", "alroc": "lroc"}.items():
        found = [analyze(study, metric, fpf=fpf).readers["value"] for fpf in wanted["fpf"]]
        wanted.check(found, wanted[name])


@pytest.mark.parametrize("name", ["zanca", "thompson"])
def test_free_response_figures_of_merit(entry, marked, name):
    wanted, study = entry(f"fom.{name}"), marked(name)
    metrics = {
        "HrAuc": "inferred_roc",
        "MaxLLF": "lesion_fraction",
        "MaxNLF": "false_marks_normal",
        "MaxNLFAllCases": "false_marks",
        "HrSe": "sensitivity",
        "HrSp": "specificity",
    }
    for theirs, values in wanted.items():
        wanted.check(analyze(study, metrics.get(theirs, theirs.lower())).readers["value"], values)


@pytest.mark.parametrize("name", ["zanca", "thompson"])
@pytest.mark.parametrize(
    "kind",
    ["or_wafroc", "or_afroc", "or_wafroc1", "or_afroc1", "or_hrauc", "dbm_wafroc", "dbm_afroc"],
)
def test_jafroc(entry, marked, kind, name):
    method, metric = kind.split("_")
    metric = {"wafroc": None, "hrauc": "inferred_roc"}.get(metric, metric)
    entry(f"{kind}.{name}").check_analysis(marked(name), metric, method=method)


@pytest.mark.parametrize("name", ["vandyke", "franken"])
@pytest.mark.parametrize(("kind", "method"), [("power", "or"), ("power_dbm", "dbm")])
def test_power(entry, frame, kind, method, name):
    wanted, pilot = entry(f"{kind}.{name}"), analyze(frame(name), method=method)
    parts = components(pilot)
    for part in parts.keys() & wanted["pilot"].keys():
        wanted.check(parts[part], wanted["pilot"][part])
    for row in wanted["grid"]:
        size = {"n_readers": row["readers"], "n_total": row["cases"], "alpha": row["alpha"]}
        for effects, fixed in FIXED.items():
            plan = rv.power.readers(pilot, difference=row["effect"], fixed=fixed, **size)
            wanted.check(
                [plan.power, (plan.difference / plan.se) ** 2, plan.df],
                [row[effects].get(it, np.inf) for it in ("power", "ncp", "df2")],
            )


@pytest.mark.parametrize("name", ["vandyke", "franken"])
def test_cases_needed(entry, frame, name):
    wanted, pilot = entry(f"cases_needed.{name}"), analyze(frame(name))
    for row in wanted["grid"]:
        asked = {"difference": row["effect"], "power": row["target_power"]}
        for effects, fixed in FIXED.items():
            try:
                plan = rv.power.readers(pilot, n_readers=row["readers"], fixed=fixed, **asked)
            except rv.InputError:
                plan = None
            if row[effects]["cases"] is None:
                assert plan is None or plan.n_total > 2000
            else:
                assert plan.n_total == row[effects]["cases"]
                wanted.check(plan.power, row[effects]["power"])


def test_conjectured(entry):
    wanted = entry("conjectured.obuchowski")
    for row in wanted["grid"]:
        given = row["input"]
        guess = rv.power.ReaderConjecture(
            accuracy=given["theta"],
            range_between=given["rangeb"],
            range_within=given["rangew"],
            ratio=given["R"],
            metric={"auc": "auc", "se": "sensitivity"}[given["endpoint"]],
            ranges="quarter" if "reader_var_estimation_method" in given else "normal",
            lesions=given.get("s", 1),
            lesion_correlation=given.get("ICC", 0),
            **{name: given[name] for name in ("r1", "r2", "r3") if name in given},
        )
        asked = {"n_readers": given["J"], "difference": given["delta"]}
        plan = rv.power.readers(guess, power=given.get("power", 0.8), **asked)
        sizes = [plan.n_cases, plan.n_controls, plan.n_total]
        assert sizes == [row["diseased"], row["controls"], row["total"]]
        # With cases past counting, only the readers' variance is left.
        floor = rv.power.readers(guess, n_total=10**8, **asked).se ** 2 * given["J"] / 2
        wanted.check(floor, row["var_modality_reader"] + row["var_within"])
        of_cases = (plan.se**2 * given["J"] / 2 - floor) * plan.n_cases / plan.exact_cases
        wanted.check(given["J"] * given["delta"] ** 2 / (2 * (floor + of_cases)), row["ncp"])
        design_effect = 1 - guess.r1 + (given["J"] - 1) * (guess.r2 - guess.r3)
        wanted.check(of_cases / design_effect + row["var_within"], row["var_error"])
