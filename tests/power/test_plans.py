"""A plan's power is what simulated studies of that size show, with another seed."""

import copy
import pickle
from functools import partial

import numpy as np
import pytest
from scipy import stats

import rocval as rv
from rocval.simulate import Binormal, Independent, Ordinal, Paired, run, sample
from tests.inputs.test_any_argument import ODD_VALUES, fault
from tests.studies import S, Y, close, noted, simulated

simulate = partial(run, n_studies=4000, rng=7, progress=False)
HIGH = {"specificity": (0.8, 1)}


def sizes(plan):
    return plan.n_cases, plan.n_controls


@pytest.mark.parametrize(
    ("planner", "scores", "analysis"),
    [
        (partial(rv.power.auc, 0.9, ratio=5), Binormal(0.9), {}),
        (
            partial(rv.power.auc, 0.85, null=0.75, sd=2, ratio=0.5),
            Binormal(0.85, 2),
            {"null": 0.75},
        ),
        (
            partial(rv.power.auc, 0.75, ratio=2, **HIGH),
            Binormal(0.75),
            {"statistic": "partial_auc", **HIGH},
        ),
        (
            partial(rv.power.paired, 0.93, 0.8, correlation=0.6),
            Paired(Binormal(0.93), Binormal(0.8), 0.6),
            {},
        ),
        (
            partial(rv.power.independent, 0.65, 0.85, sd=(1, 2), alternative="less"),
            Independent(Binormal(0.65), Binormal(0.85, 2)),
            {"confidence_level": 0.9},
        ),
    ],
    ids=["one", "against a null", "partial", "paired", "independent, one-sided"],
)
def test_the_planned_size_is_about_the_least_that_gives_the_power(planner, scores, analysis):
    plan = planner(power=0.8)
    assert plan.power >= 0.8 > planner(n_cases=plan.n_cases - 2).power
    assert simulate(scores, sizes(plan), **analysis)["power"][0] == pytest.approx(
        plan.power, abs=0.022
    )


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_a_plan_with_a_margin(alternative):
    asked = {"margin": 0.15, "alternative": alternative}
    plan = rv.power.paired(0.8, 0.81, correlation=0.6, power=0.8, **asked)
    scores, rng = Paired(Binormal(0.8), Binormal(0.81), 0.6), np.random.default_rng(1)
    tests = [rv.compare_paired(*sample(scores, sizes(plan), rng), **asked) for _ in range(1200)]
    assert np.mean([test.pvalue < 0.05 for test in tests]) == pytest.approx(plan.power, abs=0.035)


@pytest.mark.parametrize("method", ["auto", "wald", "obuchowski-mcclish"])
@pytest.mark.parametrize("part", [{}, {"sensitivity": (0.5, 1), "standardize": "mcclish"}])
def test_the_detectable_difference_has_the_power(method, part):
    asked = {"auc_b": 0.7, "correlation": 0.5, "n_cases": 25, "method": method, **part}
    found = rv.power.paired(power=0.7, **asked)
    assert found.power == pytest.approx(0.7, abs=0.01 if method == "auto" else 1e-8)
    assert rv.power.paired(found.aucs[0], **asked).power == pytest.approx(found.power, abs=1e-3)
    assert found.difference == close(found.values[0] - found.values[1])


def test_the_detectable_difference_lies_on_the_side_that_is_asked_for():
    find = partial(rv.power.independent, auc_b=0.8, n_cases=3000, power=0.8)
    assert find().difference > find(alternative="greater").difference > 0
    assert find(alternative="less").difference < 0
    assert -0.05 < find(alternative="greater", margin=0.05).difference < 0
    assert 0 < find(margin=0.05).difference < 0.05


@pytest.mark.parametrize("part", [{}, HIGH, {"sensitivity": (0.6, 0.9), "standardize": "jiang"}])
def test_a_large_pilot_says_what_its_population_does(part):
    scores = Paired(Binormal(0.85, 1.5), Binormal(0.8), 0.5)
    asked = {"power": 0.9, "ratio": 3, "method": "wald", **part}
    guess = rv.power.paired(0.85, 0.8, sd=(1.5, 1), correlation=0.5, **asked)
    pilot = sample(scores, (60_000, 30_000), rng=1)
    found = rv.power.paired(pilot=pilot, difference=guess.difference, **asked)
    assert found.exact_cases == pytest.approx(guess.exact_cases, rel=0.04)


@pytest.mark.parametrize("design", [(), ["count", "sample_weight"], ["cluster"]])
def test_a_pilot_at_its_own_size_has_its_own_standard_error(design):
    study = simulated(200, design)
    curves, test = (study.curve("a"), study.curve("b")), study.compare(method="delong")
    asked = {"n_cases": curves[0].n_cases, "method": "wald", "alternative": "greater"}
    plans = [
        rv.power.paired(pilot=(study.y, study.a, study.b), **asked, **study.options),
        rv.power.independent(pilot=curves, **asked),
        rv.power.auc(pilot=curves[1], **asked),
    ]
    apart = rv.compare_independent(*curves, method="delong").statistic
    deviates = np.array([test.statistic, apart, (curves[1].auc().value - 0.5) / curves[1].auc().se])
    assert [plan.power for plan in plans] == close(stats.norm.cdf(deviates - stats.norm.isf(0.05)))
    assert noted(plans[0], "pilot's own")


def test_a_pilot_of_ratings_gives_the_power_of_its_own_population():
    ratings = Binormal(0.78, 1.5).cut(5)
    plan = rv.power.auc(pilot=rv.roc(*sample(ratings, (20_000, 20_000), rng=1)), power=0.8, ratio=3)
    assert simulate(ratings, sizes(plan))["power"][0] == pytest.approx(plan.power, abs=0.04)


def test_large_studies_need_no_simulation():
    plan = rv.power.auc(0.53, power=0.9)
    assert plan == rv.power.auc(0.53, power=0.9, method="wald")
    found = simulate(Binormal(0.53), sizes(plan), n_studies=1500)
    assert found["power"][0] == pytest.approx(0.9, abs=0.025)


@pytest.mark.parametrize(
    ("statistic", "scores", "keywords"),
    [
        ("auc", Binormal(0.9), {}),
        ("partial_auc", Binormal(0.9), HIGH | {"standardize": "mcclish"}),
        ("sensitivity", Ordinal([0.1, 0.9], [1, 1]), {}),
        ("specificity", Ordinal([1, 1], [0.9, 0.1]), {}),
    ],
)
def test_the_planned_width(statistic, scores, keywords):
    planner = partial(rv.power.precision, statistic, 0.9, ratio=2, **keywords)
    plan, at_cut = planner(width=0.2), {} if "auc" in statistic else {"threshold": 2}
    assert plan.width <= 0.2 < planner(n_cases=plan.n_cases - 2).width
    found = simulate(scores, sizes(plan), statistic, **keywords, **at_cut)
    assert found["width"][0] == pytest.approx(plan.width, rel=0.015)


def test_buderers_formula_and_a_pilots_design_effect():
    formula = partial(rv.power.precision, "sensitivity", width=0.1, method="wald")
    assert formula(0.9).exact_cases == close(stats.norm.isf(0.025) ** 2 * 0.09 / 0.05**2)
    y, score, person = (np.repeat(column, 4) for column in (Y * 50, S * 50, np.arange(300)))
    alone, copied = (
        formula(pilot=rv.roc(y, score, **design), threshold=5)
        for design in ({}, {"cluster": person})
    )
    assert alone.exact_cases == close(formula(2 / 3).exact_cases)
    assert copied.exact_cases == pytest.approx(4 * alone.exact_cases, rel=0.01)


def test_plans_are_values():
    for plan in (rv.power.auc(0.9, n_cases=5), rv.power.precision("specificity", 0.9, n_cases=50)):
        assert pickle.loads(pickle.dumps(plan)) == copy.deepcopy(plan) == plan
        assert plan.to_dict()["n_cases"] == plan.n_cases
        assert f"{plan.n_cases} cases and {plan.n_controls} controls" in repr(plan)
    assert rv.power.auc(0.9, n_cases=5) == rv.power.auc(0.9, n_cases=5)


CLUSTERED = simulated(60, ["cluster"]).curve()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(rv.power.auc, 0.8), "exactly one"),
        (partial(rv.power.auc, 0.8, n_cases=9, power=0.8), "exactly one"),
        (partial(rv.power.auc, 80, power=0.8), "not an AUC"),
        (partial(rv.power.auc, 0.8, power=80), "not a share"),
        (partial(rv.power.auc, 0.8, power=0.04), "no more than alpha"),
        (partial(rv.power.auc, 0.8, power=0.99999), "cannot show"),
        (partial(rv.power.auc, 0.5, power=0.8), "no size"),
        (partial(rv.power.auc, 0.500001, power=0.8), "Not even"),
        (partial(rv.power.auc, 0.8, power=0.8, alternative="less"), "no size"),
        (partial(rv.power.auc, n_cases=2, power=0.9), "no difference gives"),
        (partial(rv.power.auc, 0.8, power=0.8, ratio=0), "controls for each case"),
        (partial(rv.power.auc, 0.8, power=0.8, null=0.5, **HIGH), "strictly between"),
        (partial(rv.power.auc, 0.8, power=0.8, method="obuchowski", **HIGH), "whole area"),
        (partial(rv.power.auc, 0.8, power=0.8, difference=0.1), "for a pilot"),
        (partial(rv.power.auc, 0.8, power=0.8, pilot=CLUSTERED), "takes the place"),
        (partial(rv.power.auc, power=0.8, pilot=CLUSTERED, ratio=2), "as a whole"),
        (partial(rv.power.auc, power=0.8, pilot=CLUSTERED, difference=0.6), "must lie between"),
        (partial(rv.power.auc, power=0.8, pilot=rv.roc(Y, range(6))), "shows nothing"),
        (partial(rv.power.paired, power=0.8, pilot=(Y, S, S)), "alike"),
        (partial(rv.power.paired, 0.8, 0.7, power=0.8), "correlate"),
        (partial(rv.power.paired, 0.8, 0.7, power=0.8, correlation=1), "between -1 and 1"),
        (
            partial(rv.power.paired, 0.8, 0.7, power=0.8, correlation=0, cluster=Y),
            "without a pilot",
        ),
        (partial(rv.power.independent, 0.8, 0.7, power=0.8, margin=0.05), "no size"),
        (partial(rv.power.independent, 0.8, power=0.8), "auc_b"),
        (partial(rv.power.precision, "auc", 0.8, width=5), "own units"),
        (partial(rv.power.precision, "auc", 0.8, width=0.1, **HIGH), "goes with"),
        (partial(rv.power.precision, "sensitivity", width=0.1, pilot=CLUSTERED), "threshold"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rv.InputError, match=message):
        call()


def test_odd_arguments_raise_nothing_but_input_errors():
    shared = dict.fromkeys(["ratio", "sd", "specificity", "standardize"]) | {"method": "wald"}
    test = shared | {"power": 0.8, "n_cases": None, "alpha": 0.05, "alternative": "two-sided"}
    pair = {"auc_a": 0.8, "auc_b": 0.7, "correlation": 0.5}
    calls = [
        (rv.power.auc, test | {"auc": 0.8, "null": None, "pilot": None}),
        (rv.power.auc, {"pilot": CLUSTERED, "difference": 0.1, "power": 0.8, "method": "wald"}),
        (rv.power.paired, pair | {"margin": None, "pilot": None, "n_cases": 9, "method": "wald"}),
        (rv.power.precision, shared | {"statistic": "auc", "value": 0.8, "width": 0.1}),
        (rv.power.precision, {"statistic": "sensitivity", "value": 0.8, "n_cases": 9}),
        (rv.power.binormal_covariance, pair | {"n_cases": 9, "ratio": 1, "sd": 1}),
    ]
    faults = [
        (name, value, found)
        for function, usual in calls
        for name in usual
        for value in ODD_VALUES
        if (found := fault(function, usual | {name: value}))
    ]
    assert not faults


def test_a_pilot_that_runs_the_other_way_is_noted():
    plan = rv.power.auc(pilot=rv.roc(Y, -np.array(S)), n_cases=50, method="wald")
    assert noted(plan, "may run the other way")


def test_a_range_and_its_value_do_not_run_together():
    assert "0.8 to 1 = 0.086" in repr(rv.power.auc(0.8, n_cases=40, method="wald", **HIGH))
