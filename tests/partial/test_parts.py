"""Partial areas, and one rate at a fixed value of the other."""

from math import isnan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import rocval as rv
from rocval.simulate import Bigamma, Binormal, Custom, Independent, Ordinal, Paired
from study import part_designs
from study.harness import Row
from tests.inputs.test_any_argument import ODD_VALUES, fault
from tests.naive import partial as naive
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated, studies

FOCUSES = ["specificity", "sensitivity"]
OTHER = dict(zip(FOCUSES, reversed(FOCUSES), strict=True))
rates = st.sampled_from([0, 0.07, 0.2, 0.25, 0.5, 0.6, 0.9, 1])
ranges = st.lists(rates, min_size=2, max_size=2, unique=True).map(sorted)
PARTS = [
    ("partial_auc", {"specificity": (0.6, 1)}),
    ("partial_auc", {"sensitivity": (0.5, 0.9), "standardize": "mcclish"}),
    ("sensitivity", {"specificity": 0.7}),
    ("specificity", {"sensitivity": 0.6}),
]


def read(curve, statistic, part, **options):
    method = curve.partial_auc if statistic == "partial_auc" else getattr(curve, f"{statistic}_at")
    return method(**part, **options)


def test_six_people():
    curve, backwards = rv.roc(Y, S), rv.roc(Y, 7 - np.array(S))
    scales = [None, False, True, "mcclish", "jiang"]
    found = [curve.partial_auc(specificity=(0.8, 1), standardize=scale).value for scale in scales]
    assert found == close([2 / 15, 2 / 15, 22 / 27, 22 / 27, 2 / 3])
    assert backwards.partial_auc(specificity=(0.5, 1)).value == 0
    below = backwards.partial_auc(specificity=(0.5, 1), standardize=True)
    assert below.value == close(1 / 3)
    assert noted(below, "below the diagonal")


@given(studies(), st.sampled_from(FOCUSES), ranges, rates)
def test_values_are_read_off_the_operating_points(study, focus, ends, rate):
    curve, people = study.curve(), study.people()
    area, point = curve.partial_auc(**{focus: ends}), read(curve, OTHER[focus], {focus: rate})

    assert area.value == close(float(naive.area(people, focus, *ends)))
    assert point.value == close(naive.height(people, focus, rate))
    for found, most in [(area, ends[1] - ends[0]), (point, 1)]:
        if not isnan(found.low):
            assert 0 <= found.low <= found.value <= found.high <= most
            assert found.low < found.high


@pytest.mark.parametrize("focus", FOCUSES)
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_variance_is_that_of_each_persons_pull(design, focus):
    study, ends = simulated(18, design, decimals=0, seed=3), (0.25, 0.9)
    both = [study.people("a"), study.people("b")]

    alone = study.curve().partial_auc(**{focus: ends})
    difference = study.compare("partial_auc", **{focus: ends}).estimate

    assert alone.se == close(naive.standard_error(both[:1], focus, *ends))
    assert difference.se == close(naive.standard_error(both, focus, *ends))


@pytest.mark.parametrize("focus", FOCUSES)
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_levels_far_from_the_range_count_the_same_in_strides(design, focus):
    study, ends = simulated(30, design, decimals=6, seed=4), (0.35, 0.65)
    people, found = study.people("a"), study.curve().partial_auc(**{focus: ends})

    assert found.value == close(float(naive.area(people, focus, *ends)))
    assert found.se == close(naive.standard_error([people], focus, *ends))


@given(studies(fewest=2), st.sampled_from(FOCUSES))
def test_the_whole_range_is_the_auc(study, focus):
    curve = study.curve()
    part, whole = curve.partial_auc(**{focus: (0, 1)}), curve.auc()
    assert [part.value, part.se, *limits(part)] == close([whole.value, whole.se, *limits(whole)])


def test_two_whole_ranges_are_compared_as_aucs():
    study = simulated(30)
    parts, wholes = study.compare("partial_auc", specificity=(0, 1)), study.compare()
    assert limits(parts.estimate) == close(limits(wholes.estimate))


@given(studies(), st.sampled_from(PARTS))
def test_more_confidence_never_narrows_an_interval(study, asked):
    curve, levels = study.curve(), [0.5, 0.8, 0.9, 0.95, 0.99]
    found = np.array([limits(read(curve, *asked, confidence_level=level)) for level in levels])
    assert not (np.diff(found * [-1, 1], axis=0) < -1e-12).any()


@pytest.mark.parametrize(("statistic", "part"), PARTS)
def test_large_samples_agree_with_wald_and_the_bootstrap(statistic, part):
    curve = simulated(60_000, ["sample_weight"], decimals=3).curve()
    default, wald = (read(curve, statistic, part, method=name) for name in ("auto", "wald"))
    drawn = rv.bootstrap(curve, statistic, 800, rng=1, **part)

    assert drawn.value == close(default.value)
    assert drawn.se == pytest.approx(default.se, rel=0.1)
    assert limits(default) == pytest.approx(limits(wald), abs=0.25 * default.se)


@pytest.mark.parametrize(("statistic", "part"), PARTS)
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_replicates_are_those_of_resampled_curves(design, statistic, part):
    curve, how = simulated(60, design).curve(), {"n_resamples": 32, "rng": 2, "stratify": False}
    named = rv.bootstrap(curve, statistic, method="percentile", **how, **part)
    # Asking for an average beside it keeps apart the levels that a function would see.
    names = [statistic, "average_ppv", "average_npv"]
    beside = rv.bootstrap(curve, names, method="percentile", **how, **part)[statistic]
    own = rv.bootstrap(curve, lambda c: read(c, statistic, part), method="percentile", **how)

    assert named.value == close(own.value)
    assert beside.distribution == close(own.distribution)


@pytest.mark.parametrize(("statistic", "part"), PARTS)
def test_every_kind_of_test_agrees_in_a_fair_sample(statistic, part):
    study = simulated(900, decimals=2)
    curves, seeded = (study.curve("a"), study.curve("b")), {"n_resamples": 999, "rng": 1}
    wald = study.compare(statistic, **part, method="wald")
    apart = rv.compare_independent(*curves, statistic, **part, method="wald")

    assert study.compare(statistic, **part).statistic == pytest.approx(wald.statistic, rel=0.2)
    for method in ("bootstrap", "permutation"):
        found = study.compare(statistic, **part, method=method, **seeded)
        assert found.statistic == pytest.approx(wald.statistic, rel=0.2)
    shuffled = rv.compare_independent(*curves, statistic, **part, method="permutation", **seeded)
    assert shuffled.pvalue == pytest.approx(apart.pvalue, abs=0.03)
    assert apart.estimate.se == close(np.hypot(*(read(c, statistic, part).se for c in curves)))
    assert rv.permutation_test(curves[0], statistic, **part, **seeded).pvalue == 0.002
    many = rv.compare_many(study.y, np.column_stack([study.a, study.b]), statistic, **part)
    assert many.pvalue == close(study.compare(statistic, **part).pvalue)


@pytest.mark.parametrize(("statistic", "part"), PARTS)
def test_a_score_does_not_differ_from_itself_and_rows_have_no_order(statistic, part):
    study = simulated(80, DESIGNS["all three"])
    test = rv.compare_paired(Y, S, 2 * np.array(S), statistic, **part)
    first, second = (
        rows.compare(statistic, **part) for rows in (study, study.take(slice(None, None, -1)))
    )
    assert (test.estimate.value, test.pvalue) == (0, 1)
    assert [first.pvalue, *limits(first.estimate)] == close(
        [second.pvalue, *limits(second.estimate)]
    )


def test_a_range_beyond_the_last_control_is_left_open():
    perfect = rv.roc(np.repeat([0, 1], [10, 500]), np.arange(510))
    assert limits(perfect.sensitivity_at(0.95)) == (0, 1)
    assert perfect.sensitivity_at(0.5).low > 0.99


def test_populations_know_their_partial_areas():
    def truth(scores, statistic="partial_auc", **part):
        return rv.simulate.run(scores, (5, 5), statistic, n_studies=2, **part)["truth"][0]

    mean = stats.norm.ppf(0.8) * np.sqrt(5)
    area, _ = integrate.quad(lambda x: stats.norm.cdf(mean - 2 * stats.norm.ppf(x)), 0.9, 1)
    assert truth(Binormal(0.8, 2), sensitivity=(0.9, 1)) == pytest.approx(area)
    # Exponential scores have the curve y = x ** (1 / 3).
    assert truth(Bigamma(0.75), specificity=(0.8, 1)) == pytest.approx(0.75 * 0.2 ** (4 / 3))
    assert truth(Bigamma(0.75), "sensitivity", specificity=0.9) == pytest.approx(0.1 ** (1 / 3))


@pytest.mark.parametrize(("statistic", "part"), PARTS)
def test_default_intervals_hold_their_level(statistic, part):
    scores = [
        Binormal(0.9, 2),
        Binormal(0.75).cut(5),
        Paired(Binormal(0.85), Binormal(0.7, 2), 0.6),
    ]
    found = rv.simulate.run(
        scores, [(15, 150), (120, 120)], statistic, n_studies=1500, rng=1, **part
    )
    assert found["coverage"].min() > 0.925
    assert found["coverage"][1::2].mean() < 0.97


@pytest.mark.parametrize("design", part_designs.THIN[:4], ids=str)
def test_parts_that_rest_on_a_few_people_hold_their_level(design):
    row = Row("", lambda ask: ask())
    [[found]] = part_designs.thin_cell(*design).measure([row], 1000, 1, beside=False)
    assert found.held > 0.925


def test_a_heavy_stratum_that_only_the_controls_show_widens_a_part():
    y, score = np.repeat([0, 1], [120, 30]), np.r_[np.arange(120), np.arange(90, 120) + 0.5]
    weights = np.where(score < 20, 10, 1)
    plain, weighted = (
        rv.roc(y, score, sample_weight=it).sensitivity_at(0.6) for it in (None, weights)
    )
    assert [plain.value, weighted.value] == close([1, 1])
    assert weighted.low < plain.low - 0.1


@given(studies(), st.sampled_from([*PARTS, ("average_ppv", {})]))
def test_a_difference_is_mirrored_and_agrees_with_its_test(study, asked):
    statistic, part = asked
    a, b = study.curve("a"), study.curve("b")
    test, mirrored = (rv.compare_independent(*two, statistic, **part) for two in [(a, b), (b, a)])
    low, high = limits(test.estimate)
    if not isnan(low):
        assert low <= test.estimate.value <= high
        assert limits(mirrored.estimate) == close((-high, -low))
        assert (test.pvalue < 0.05) == (low > 0 or high < 0)


def test_the_skew_that_two_points_share_costs_no_power():
    pair = Paired(Binormal(0.9), Binormal(0.7), 0.6)
    found = rv.simulate.run(pair, (10, 200), "specificity", sensitivity=0.8, rng=1)
    assert found["power"][0] > 0.3
    assert found["coverage"][0] > 0.925


@pytest.mark.parametrize("tail", [np.square, np.sqrt, np.positive])
@pytest.mark.parametrize(("below", "differ"), [(2, False), (12, True)])
def test_two_areas_that_rest_on_three_cases_differ_by_their_ranks(tail, below, differ):
    """So many of one sample's 30 cases lie below all of the other's."""
    y, controls = np.repeat([0, 1], [1000, 30]), np.linspace(0, 1, 1000)
    low, high = tail(np.linspace(0.001, 0.05, below)), np.linspace(0.9, 1, 30)
    curves = [rv.roc(y, np.r_[controls, cases]) for cases in (high, np.r_[low, high[below:]])]
    test = rv.compare_independent(*curves, "partial_auc", sensitivity=(0.9, 1))
    assert (test.pvalue < 0.05) == differ


def test_areas_with_an_open_limit_can_be_told_apart():
    pair = Paired(Binormal(0.95), Binormal(0.75), 0.5)
    found = rv.simulate.run(pair, (25, 25), "partial_auc", sensitivity=(0.9, 1), rng=1)
    assert found["power"][0] > 0.35
    assert found["coverage"][0] > 0.925


@pytest.mark.parametrize(
    ("pair", "size", "within"),
    [
        (Independent(Binormal(0.742, 1.5), Binormal(0.608)), (10, 12), (0.9, 1)),
        (Paired(Binormal(0.838, 2), Binormal(0.676), 0.1), (10, 12), (0.9, 1)),
        (Paired(Binormal(0.731, 2), Binormal(0.708, 4 / 3), 0.98), (20, 300), (0.6, 0.9)),
    ],
)
def test_equal_areas_under_unlike_curves_are_covered(pair, size, within):
    found = rv.simulate.run(pair, size, "partial_auc", sensitivity=within, n_studies=8000, rng=1)
    assert found["coverage"][0] > 0.92


@pytest.mark.parametrize(
    ("statistic", "part"),
    [("partial_auc", {"specificity": (0.5, 0.9)}), ("specificity", {"sensitivity": 0.7})],
)
@pytest.mark.parametrize("size", [(40, 60), (100, 500)])
def test_parts_of_yes_or_no_tests_that_seldom_disagree_are_covered(statistic, part, size):
    pair = Paired(Ordinal([0.35, 0.65], [0.66, 0.34]), Ordinal([0.33, 0.67], [0.64, 0.36]), 1)
    found = rv.simulate.run(pair, size, statistic, n_studies=2000, rng=1, **part)
    assert found["coverage"][0] > 0.925


def test_clusters_reach_the_interval():
    def visits(rng):
        person = np.repeat(np.arange(90), 6)
        noise = 0.8 * rng.normal(size=90)[person] + 0.6 * rng.normal(size=540)
        return person < 30, (person < 30) + noise, {"cluster": person}

    truth = stats.norm.sf(stats.norm.ppf(0.8) - 1)
    found = rv.simulate.run(Custom(visits, truth), None, "sensitivity", specificity=0.8, rng=1)
    assert 0.925 < found["coverage"][0] < 0.98


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: c.partial_auc(), "either specificity"),
        (lambda c: c.partial_auc(specificity=(0, 1), sensitivity=(0, 1)), "either specificity"),
        (lambda c: c.partial_auc(specificity=(1, 0.8)), "the lower first"),
        (lambda c: c.partial_auc(specificity=(80, 100)), "two shares"),
        (lambda c: c.partial_auc(specificity=0.8), "not a range"),
        (lambda c: c.partial_auc(specificity=(0.5, 0.5 + 1e-12)), "apart"),
        (lambda c: c.partial_auc(specificity=(0.8, 1), standardize="yes"), "'mcclish' or 'jiang'"),
        (lambda c: c.sensitivity_at(90), "one share"),
        (lambda c: rv.bootstrap(c, specificity=(0.8, 1)), "not for 'auc'"),
        (lambda c: rv.bootstrap(c, "auc", standardize=True), "partial_auc"),
        (lambda c: rv.bootstrap(c, "sensitivity", specificity=0.9, threshold=3), "neither"),
        (lambda c: rv.bootstrap(c, len, specificity=0.9), "your own function"),
        (lambda c: rv.compare_independent(c, c, "partial_auc"), "either specificity"),
        (
            lambda c: rv.compare_paired(Y, S, S, "sensitivity", specificity=0.9, method="mcnemar"),
            "not for 'sensitivity at a specificity'",
        ),
        (lambda _: rv.roc([1, 1], [1, 2]).partial_auc(specificity=(0.8, 1)), "control"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rv.InputError, match=message):
        call(rv.roc(Y, S))


def test_odd_arguments_raise_nothing_but_input_errors():
    curve, area = rv.roc(Y, S), {"specificity": (0.5, 1), "sensitivity": None, "standardize": None}
    pair = {"curve_a": curve, "curve_b": curve, "statistic": "partial_auc", "margin": 0.1}
    calls = [
        (curve.partial_auc, area | {"method": "auto", "confidence_level": 0.9}),
        (curve.sensitivity_at, {"specificity": 0.5}),
        (curve.crossings, {"other": curve}),
        (rv.compare_independent, area | pair),
        (rv.bootstrap, area | {"curve": curve, "statistic": "partial_auc", "n_resamples": 20}),
    ]
    odd = [*ODD_VALUES, *((value, 1) for value in ODD_VALUES)]
    faults = [
        (name, value, found)
        for function, usual in calls
        for name in usual
        for value in odd
        if (found := fault(function, usual | {name: value}))
    ]
    assert not faults


@pytest.mark.parametrize("weight", [0.37, 0.7, 1.1])
def test_a_step_at_the_end_of_the_range_counts_however_the_weights_round(weight):
    outcome = np.repeat([0, 1, 0, 1, 0], [20, 27, 25, 63, 5])
    plain, weighted = (
        rv.roc(outcome, np.arange(140), sample_weight=weights).partial_auc(sensitivity=(0.7, 1))
        for weights in (None, np.full(140, weight))
    )
    assert [weighted.low, weighted.high] == pytest.approx([plain.low, plain.high])


def test_the_error_at_the_end_of_the_curve_does_not_depend_on_how_light_weights_round():
    rng = np.random.default_rng(1)
    y = np.arange(300) % 2
    for _ in range(50):
        score, weights = rng.normal(2 * y), rng.lognormal(sigma=4, size=300)
        curves = [rv.roc(y, score, sample_weight=scale * weights) for scale in (1, 3.7)]

        assert curves[0].sensitivity_at(1).se == close(curves[1].sensitivity_at(1).se)


def test_a_point_in_one_great_tie_allows_for_a_few_cases_above_it():
    true = rv.Curve.from_counts(cases=[97, 3], controls=[100, 0]).sensitivity_at(0.8).value

    assert rv.Curve.from_counts(cases=[50], controls=[50]).sensitivity_at(0.8).high > true


def test_paired_points_on_a_short_scale_keep_their_level():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 15)
    cuts, read = [-0.33, 0.52], {"statistic": "specificity", "sensitivity": 0.8}

    def difference(y):
        noise = rng.normal(size=len(y))
        scores = (np.digitize(noise * (1 + y) + shift * y, cuts) for shift in (2.2, 1.2))
        return rv.compare_paired(y, *scores, **read).estimate

    truth = difference(y.repeat(10_000)).value
    found = [difference(y) for _ in range(600)]

    assert np.mean([it.low <= truth <= it.high for it in found]) > 0.925
