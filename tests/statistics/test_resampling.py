"""What the bootstrap holds fixed, what it does when it cannot work, and how it is called."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rocval as rv
from tests import naive
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated, studies

CURVE = simulated(300).curve()
METHODS = ["auto", "percentile", "basic", "bca", "studentized"]
DRAWS = {"n_resamples": 200, "rng": 1}


@pytest.mark.parametrize(
    ("names", "options", "fixed"),
    [
        (["auc", "sensitivity", "dor"], {}, True),
        (["auc", "ppv"], {}, False),
        (["accuracy"], {}, False),
        (["auc", "ppv"], {"prevalence": 0.1}, True),
        (["ppv"], {"stratify": True}, True),
        (["sensitivity"], {"stratify": False}, False),
    ],
)
def test_class_sizes_are_fixed_unless_something_depends_on_the_base_rate(names, options, fixed):
    found = rv.bootstrap(CURVE, [*names, "specificity"], threshold=0.5, **options, **DRAWS)

    true_negatives = found["specificity"].distribution * CURVE.n_controls
    assert np.allclose(true_negatives, true_negatives.round()) == fixed
    assert all(("class sizes fixed" in each.method) == fixed for each in found.values())


def test_class_sizes_cannot_be_fixed_when_clusters_hold_both_classes():
    with pytest.raises(rv.InputError, match="Leave stratify out"):
        rv.bootstrap(rv.roc(Y, S, cluster=[1, 2, 3, 1, 2, 3]), stratify=True)


@pytest.mark.parametrize("design", DESIGNS)
def test_several_statistics_come_from_the_same_replicates(design):
    curve = simulated(300, DESIGNS[design]).curve()

    found = rv.bootstrap(curve, [*naive.INDICATORS, "auc"], threshold=0.5, **DRAWS)

    rate, tpr, tnr = (found[n].distribution for n in ("base_rate", "sensitivity", "specificity"))
    cells = np.transpose([rate * tpr, rate * (1 - tpr), (1 - rate) * (1 - tnr), (1 - rate) * tnr])
    for name, formula in naive.INDICATORS.items():
        assert found[name].distribution == close([formula(*table) for table in cells]), name
        assert found[name].value == curve.at(0.5).estimate(name).value
    assert np.corrcoef(found["auc"].distribution, found["youden"].distribution)[0, 1] > 0.5


def test_undefined_replicates_are_counted_and_left_out():
    curve = rv.roc([1] * 3 + [0] * 97, [30, 60, 90, *range(97)])

    found = rv.bootstrap(curve, method="percentile", stratify=False, n_resamples=900, rng=1)

    undefined = np.isnan(found.distribution).sum()
    assert undefined == close(900 * 0.97**100, abs=25)
    assert noted(found, f"{undefined} of 900 replicates were undefined")
    assert limits(found) == close(np.nanquantile(found.distribution, [0.025, 0.975]))


def test_a_resample_that_runs_the_wrong_way_is_not_flipped():
    found = rv.bootstrap(rv.roc(Y, 7 - np.array(S)), **DRAWS)

    assert found.distribution.mean() == close(1 / 9, abs=0.05)
    assert noted(found, "run the other way")


@pytest.mark.parametrize("method", METHODS)
def test_replicates_that_cannot_vary_give_way_to_the_analytic_interval(method):
    curve = rv.roc(Y, [1, 2, 3, 4, 5, 6])

    found = rv.bootstrap(curve, ["auc", "sensitivity"], threshold=4, method=method, **DRAWS)

    assert limits(found["auc"]) == limits(curve.auc())
    assert limits(found["sensitivity"]) == limits(curve.at(4).sensitivity())
    assert all(noted(each, "analytic interval") for each in found.values())


@given(studies(), st.sampled_from(METHODS), st.sampled_from([None, 0.2]))
def test_no_interval_has_zero_width_or_is_missing_without_a_reason(study, method, prevalence):
    names = ["auc", *(name for name in naive.INDICATORS if name != "base_rate" or not prevalence)]

    found = rv.bootstrap(
        study.curve(), names, threshold=study.b[0], method=method, prevalence=prevalence, **DRAWS
    )

    for name, estimate in found.items():
        missing = np.isnan(limits(estimate)).all()
        assert estimate.notes if missing else estimate.low < estimate.high, (name, estimate)


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_infinite_replicates_make_the_upper_limit_infinite(method):
    curve = rv.Curve.from_counts([20, 30], [49, 1])

    found = rv.bootstrap(curve, "lr_positive", threshold=2, method=method, rng=1)

    assert 1 < found.low < found.value < found.high == np.inf


def test_replicates_without_a_standard_error_are_not_dropped_in_silence():
    curve = rv.Curve.from_counts([20, 30], [49, 1])

    found = rv.bootstrap(curve, "lr_positive", threshold=2, method="studentized", rng=1)

    assert np.isinf(found.distribution).mean() > 0.3
    assert found.notes or found.low < 10


def test_a_run_without_a_seed_is_fresh_and_can_be_repeated():
    first, second = rv.bootstrap(CURVE), rv.bootstrap(CURVE)

    assert first != second
    assert rv.bootstrap(CURVE, rng=first.seed) == first


def test_a_generator_is_advanced_as_numpy_would():
    rng = np.random.default_rng(1)
    first, second = rv.bootstrap(CURVE, rng=rng), rv.bootstrap(CURVE, rng=rng)

    assert first == rv.bootstrap(CURVE, rng=np.random.default_rng(1)) != second


def test_a_longer_run_begins_with_the_shorter_one():
    short, long = (rv.bootstrap(CURVE, n_resamples=n, rng=1).distribution for n in (37, 5000))

    assert short.tolist() == long[:37].tolist()


@pytest.mark.parametrize("design", DESIGNS)
def test_a_function_of_ones_own_gets_curves_like_the_original(design):
    study, seen = simulated(60, DESIGNS[design]), []
    curve = rv.roc(study.y, study.a, direction="lower", **study.design)

    def statistic(resample):
        seen.append(resample)
        return resample.auc().se

    found = rv.bootstrap(curve, statistic, method="percentile", **DRAWS)

    assert found.value == curve.auc().se
    assert found.distribution.mean() == close(found.value, rel=0.15)
    assert len({resample.n_cases for resample in seen}) > 1
    for resample in seen:
        assert (resample.direction, resample.n_clusters) == ("lower", curve.n_clusters)
        assert set(resample.scores) <= set(curve.scores)
        assert resample.n == curve.n or curve.n_clusters


@pytest.mark.parametrize("error", [ZeroDivisionError("mine"), rv.InputError("mine")], ids=repr)
@pytest.mark.parametrize("failing_call", [0, 50, 205], ids=["estimate", "replicate", "jackknife"])
def test_a_functions_own_exception_comes_through(error, failing_call):
    calls = iter(range(10_000))

    def statistic(curve):
        if next(calls) == failing_call:
            raise error
        return curve.n_cases

    with pytest.raises(type(error)) as caught:
        rv.bootstrap(CURVE, statistic, method="bca", **DRAWS)
    assert caught.value is error


def test_a_function_may_itself_resample():
    def statistic(curve):
        return rv.bootstrap(curve, **DRAWS).low

    found = rv.bootstrap(CURVE, statistic, n_resamples=20, rng=2)

    assert found.value == statistic(CURVE)


def test_a_constant_function_gets_no_interval():
    found = rv.bootstrap(CURVE, lambda curve: curve.n, **DRAWS)

    assert (found.value, *limits(found)) == close((300, np.nan, np.nan))
    assert noted(found, "none is given")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"curve": Y}, r"Give a Curve, from rv\.roc"),
        ({"curve": rv.Curve.from_counts([2**31, 1], [1, 1])}, "analytic intervals serve"),
        ({"statistic": "recall"}, "Choose from 'auc'"),
        ({"statistic": []}, "Name at least one"),
        ({"statistic": ["auc", "ppv"]}, "'ppv' needs a cut-off"),
        ({"statistic": lambda curve: [1, 2]}, "Return one number"),
        ({"statistic": rv.Curve.auc, "threshold": 1}, "inside your own function"),
        ({"statistic": rv.Curve.auc, "method": "studentized"}, "no standard error"),
        ({"method": "normal"}, "Choose from 'auto'"),
        ({"n_resamples": 1}, "whole number from 2"),
        ({"n_resamples": 99.5}, "whole number from 2"),
        ({"rng": -1}, "a NumPy Generator"),
        ({"stratify": "no"}, "True or False"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_an_error(options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.bootstrap(**{"curve": CURVE} | options)


def test_one_cluster_gives_no_band():
    band = rv.roc([0, 0, 1, 1], [1, 3, 2, 4], cluster=[1, 1, 1, 1]).band([0.5])

    assert np.isnan([band["low"], band["high"]]).all()
    assert "one cluster" in " ".join(band.notes)


def test_the_default_interval_of_a_function_is_expanded_as_students_t():
    curve = rv.Curve.from_counts([2, 3, 3, 4], [20, 15, 10, 5])
    deviate = stats.t.ppf(0.975, 11) * (12 / 11) ** 0.5
    how = {"statistic": rv.Curve.auc, "n_resamples": 999, "rng": 1}

    found = rv.bootstrap(curve, **how)

    wider = rv.bootstrap(
        curve, **how, method="bca", confidence_level=2 * stats.norm.cdf(deviate) - 1
    )
    assert (found.low, found.high) == pytest.approx((wider.low, wider.high))
    assert found.method == "expanded BCa bootstrap"


def test_a_function_of_five_clusters_has_an_interval_only_by_name():
    rng = np.random.default_rng(1)
    curve = rv.roc(np.arange(100) % 2, rng.normal(size=100), cluster=np.arange(100) // 20)
    default, named = (rv.bootstrap(curve, rv.Curve.auc, 99, 1, method=m) for m in ("auto", "bca"))
    assert np.isnan(default.low)
    assert noted(default, "too few people or clusters")
    assert named.low < named.value < named.high
