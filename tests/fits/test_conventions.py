"""Degenerate tables, weights, options, and the fit as a result."""

import copy
import json
import math
import pickle

import numpy as np
import pytest

import rocval as rv
from study import fits as study
from study.harness import holds
from study.random_tables import fault, random_table
from tests.statistics.test_nesting import assert_nested

CASES, CONTROLS = [2, 3, 2, 5, 20, 18], [16, 15, 10, 4, 3, 2]
CURVE = rv.Curve.from_counts(CASES, CONTROLS)
Y, X, COUNT = np.repeat([1, 0], 6), np.tile(np.arange(1, 7), 2), np.array(CASES + CONTROLS)

each_model = pytest.mark.parametrize("model", study.MODELS)


def numbers(estimate):
    return [estimate.value, estimate.se, estimate.low, estimate.high]


@pytest.mark.parametrize(
    ("model", "cases", "controls", "area", "cause"),
    [
        *((m, [0, 3], [3, 0], 1, "no control outscores a case") for m in study.MODELS),
        *((m, [9, 5, 1], [1, 5, 9], 0.5, "fit is the diagonal") for m in study.MODELS[1:]),
        ("binormal", [3, 0], [0, 3], 0, "no case outscores a control"),
        ("binormal", [2, 0, 8], [5, 5, 1], 0.8, "horizontal line"),
        ("binormal", [1, 5, 5], [7, 0, 3], 0.7, "vertical line"),
        ("binormal", [16, 84], [84, 16], 0.9202, "equal variances"),
        ("contaminated", [16, 84], [84, 16], 0.9202, "alpha = 1"),
        ("bigamma", [50, 50], [75, 25], 2 / 3, "exponential"),
        ("binormal", [9, 5, 1], [1, 5, 9], 0.1074, "below the diagonal"),
        ("binormal", [30, 5, 5, 60], [25, 25, 25, 25], 0.6483, "hook"),
        ("proper", [0, 8, 1, 2, 34], [21, 35, 5, 6, 2], 0.9078, "at d_a = 0"),
    ],
)
def test_a_note_names_the_cause(model, cases, controls, area, cause):
    found = rv.Curve.from_counts(cases, controls).fit(model).auc()
    assert found.value == pytest.approx(area, abs=1e-3)
    assert found.low <= found.value <= found.high
    assert found.high - found.low > 0.05
    assert any(cause in note for note in found.notes)


@each_model
def test_one_score_for_everyone_is_undefined(model):
    fit = rv.Curve.from_counts([5], [7]).fit(model)
    assert np.isnan([*numbers(fit.auc()), *fit.params.values(), fit.goodness_of_fit().pvalue]).all()
    assert np.isnan(fit.band([0.5])["low"]).all()
    assert len(fit.points()) == len(fit.operating_points()) == 0
    assert "same score" in fit.notes[0]


@each_model
def test_random_tables_fit_or_say_why_not(model):
    rng = np.random.default_rng(6)
    for table in (random_table(rng) for _ in range(150)):
        assert fault(rv.Curve.from_counts(*table).fit(model)) is None, table


@each_model
def test_only_the_order_and_the_counts_matter(model):
    wanted = pytest.approx(numbers(CURVE.fit(model).auc()))
    y, x = Y.repeat(COUNT), X.repeat(COUNT)
    for curve in [
        rv.roc(Y[::-1], np.exp(X[::-1]), count=COUNT[::-1]),
        rv.roc(y, -x, direction="lower"),
        rv.roc(y, np.where(x == 6, np.inf, x)),
        rv.Curve.from_counts([0, *CASES], [0, *CONTROLS]),
    ]:
        assert numbers(curve.fit(model).auc()) == wanted


@pytest.mark.parametrize("model", [*study.MODELS, "kernel"])
def test_the_scale_of_weights_changes_nothing(model):
    small, large = (rv.roc(Y, X, sample_weight=COUNT * k).fit(model).auc() for k in (1e-30, 1e30))
    assert numbers(small) == pytest.approx(numbers(large), rel=1e-4)
    if model != "kernel":
        assert small.value == pytest.approx(CURVE.fit(model).auc().value, rel=1e-6)
        assert small.low < CURVE.fit(model).auc().low - 0.1


def test_the_level_holds_where_weights_are_heaviest_on_errors():
    rng, y = np.random.default_rng(1), np.repeat([0, 1], 30)
    truth = rv.ModelCurve("binormal", a=1.2, b=0.5).auc()

    def holds():
        # Those whom the score suits were oversampled, and the weights undo that.
        luck = rng.normal(0.5, 1, len(y))
        score = np.where(y, 2.4 + 2 * luck, -luck)
        area = rv.roc(y, score.round(), sample_weight=np.exp(-luck / 2)).fit().auc()
        return area.low <= truth <= area.high

    assert np.mean([holds() for _ in range(1000)]) > 0.925


def width(estimate):
    return estimate.high - estimate.low


def test_clusters_cost_the_shape_less_than_the_height():
    rng, y, cluster = np.random.default_rng(2), np.repeat([0, 1], 800), np.arange(400).repeat(4)
    noise = (rng.normal(size=400)[cluster] + rng.normal(size=1600)) / np.sqrt(2)
    score = np.digitize(y + noise, [-0.5, 0.2, 0.8, 1.5])
    apart, alike = (rv.roc(y, score, cluster=it).fit().indices() for it in (None, cluster))
    for name in "ab":
        assert width(alike[name]) == pytest.approx(2 * 1.96 * alike[name].se, rel=0.05)
    assert width(alike["b"]) / width(apart["b"]) < 0.9 * width(alike["a"]) / width(apart["a"])


def everything(fit):
    found = [fit.auc(), fit.sensitivity_at(0.9), *fit.indices().values()]
    return np.ravel([numbers(estimate) for estimate in found])


@each_model
@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("weight", [0.1, 3.0])
def test_equal_weights_change_nothing(model, decimals, weight):
    y = np.repeat([0, 1], [90, 60])
    x = np.random.default_rng(4).normal(1.2 * y, 1 + y / 2).round(decimals)
    plain, equal = (rv.roc(y, x, sample_weight=w).fit(model) for w in (None, np.full(150, weight)))
    assert everything(equal) == pytest.approx(everything(plain), rel=1e-5, nan_ok=True)
    assert equal.goodness_of_fit().pvalue == pytest.approx(plain.goodness_of_fit().pvalue, rel=1e-5)


@each_model
def test_a_heavy_void_heeds_neither_scale_nor_order_and_nests(model):
    people = [10, 31, 35, 30, 0, 4, 27, 31, 30, 12]
    y, x = np.repeat([0, 1], 5).repeat(people), np.tile(np.arange(5), 2).repeat(people)
    weights = np.where(x % 4, 1, 4)
    fit = rv.roc(y, x, sample_weight=weights).fit(model)
    other = rv.roc(y[::-1], -x[::-1], direction="lower", sample_weight=weights[::-1] * 0.037)
    assert everything(other.fit(model)) == pytest.approx(everything(fit), rel=1e-5, nan_ok=True)
    assert_nested(lambda **level: fit.indices(**level) | {"area": fit.auc(**level)})


def rated(model, controls, cases, weights, scale=1, step=1):
    """Each rating has a weight of its own. A step of -1 reverses the rows."""
    y, x = np.repeat([0, 1], len(cases))[::step], np.tile(range(len(cases)), 2)[::step]
    count = (controls + cases)[::step]
    return rv.roc(y, x, count=count, sample_weight=np.array(weights)[x] * scale).fit(model)


@pytest.mark.parametrize(
    "table",
    [
        ("contaminated", [3, 11, 3, 3, 0], [0, 5, 22, 21, 12], [1, 1, 1, 1, 20]),
        ("contaminated", [10, 7, 3, 0], [10, 60, 93, 37], [1, 1, 4, 20]),
        ("contaminated", [62, 65, 73], [0, 4, 196], [4, 1, 20]),
        ("proper", [53, 61, 47, 39, 0], [6, 3, 3, 6, 2], [1, 1, 1, 4, 1]),
        ("bigamma", [103, 87, 0, 8, 2], [7, 13, 0, 0, 0], [1, 4, 4, 4, 4]),
    ],
)
def test_a_flat_likelihood_heeds_neither_scale_nor_order(table):
    wanted = pytest.approx(everything(rated(*table)), rel=1e-5, nan_ok=True)
    for scale, step in [(7, 1), (7, -1), (0.0137, 1)]:
        assert everything(rated(*table, scale, step)) == wanted


def test_a_contaminated_peak_is_found_between_two_slices():
    fit = rated("contaminated", [1, 3, 4, 0, 0], [0, 1, 19, 13, 27], [4, 1, 1, 20, 1])
    assert fit.params["alpha"] == 1


def test_a_sensitivity_holds_its_level_under_partial_verification():
    rng, curve = np.random.default_rng(5), rv.ModelCurve("contaminated", mu=2.0, alpha=0.5)
    fits = (study.verified(curve, (360, 40), True, rng) for _ in range(400))
    truth = curve.sensitivity_at(0.9)
    assert np.mean([holds(fit.sensitivity_at(0.9), truth) for fit in fits]) > 0.925


def test_the_limits_of_a_proper_b_are_those_of_its_c():
    rng = np.random.default_rng(5)
    for _ in range(20):
        found = study.weighted(study.CURVES[3], (100, 100), True, rng).indices()
        b = np.array([found["b"].low, found["b"].high])
        assert (b - 1) / (b + 1) == pytest.approx([found["c"].low, found["c"].high], abs=0.02)


def test_a_limit_on_the_crease_is_the_equal_variance_models():
    curve = rv.Curve.from_counts([5, 12, 20, 28, 35], [35, 28, 20, 12, 5])
    proper, equal = (curve.fit(model).auc() for model in ("proper", "binormal"))
    assert proper.high == pytest.approx(equal.high, abs=1e-3)


def test_the_level_holds_where_the_ends_are_heavy():
    rng, curve = np.random.default_rng(5), rv.ModelCurve("contaminated", mu=2.0, alpha=0.5)
    fits = (study.heavy_ends(curve, (140, 140), True, rng) for _ in range(800))
    assert np.mean([holds(fit.indices()["mu"], 2.0) for fit in fits]) > 0.925


def test_a_proper_c_holds_its_level_under_weights_where_d_a_is_small():
    rng, curve = np.random.default_rng(5), rv.ModelCurve("proper", d_a=0.1, c=-0.3)
    fits = (study.weighted(curve, (200, 20), True, rng) for _ in range(600))
    assert np.mean([holds(fit.indices()["c"], -0.3) for fit in fits]) > 0.925


def test_parameters_hold_their_level_under_partial_verification():
    rng, y = np.random.default_rng(3), np.repeat([0, 1], [360, 40])

    def holds():
        score = np.digitize(rng.normal(2.4 * y, 1 + y), [-0.4, 0.5, 1.4, 2.9])
        weights = np.where(score < 3, 10, 1)
        kept = rng.random(len(y)) * weights < 1
        a = rv.roc(y[kept], score[kept], sample_weight=weights[kept]).fit().indices()["a"]
        return a.low <= 1.2 <= a.high

    assert np.mean([holds() for _ in range(400)]) > 0.925


def test_copies_in_a_cluster_add_nothing():
    y, x = Y.repeat(COUNT), X.repeat(COUNT)
    once = rv.roc(y, x, cluster=np.arange(100)).fit()
    four = rv.roc(y.repeat(4), x.repeat(4), cluster=np.arange(100).repeat(4)).fit()
    assert numbers(four.auc()) == pytest.approx(numbers(once.auc()), rel=1e-4)
    assert np.isnan(rv.roc(y, x, cluster=y).fit().auc().low)


@each_model
def test_huge_counts_keep_their_interval(model):
    def area(per_case, per_control):
        counts = np.multiply(CASES, per_case), np.multiply(CONTROLS, per_control)
        return rv.Curve.from_counts(*counts).fit(model).auc()

    for found in (area(1e3, 1e3), area(1e12, 1e12)):
        margins = [found.value - found.low, found.high - found.value]
        assert margins == pytest.approx([1.96 * found.se] * 2, rel=0.05)
    assert numbers(area(1, 1e9)) == pytest.approx(numbers(area(1, 1e4)), abs=1e-3)


@pytest.mark.parametrize("model", [*study.MODELS, "kernel"])
def test_bands_points_and_estimates_agree(model):
    fit = CURVE.fit(model)
    band, points, at = fit.band([0, 0.9, 1]), fit.points(), fit.sensitivity_at(0.9)
    assert [band[name][1] for name in ("sensitivity", "low", "high")] == [at.value, at.low, at.high]
    assert band["sensitivity"][[0, 2]].tolist() == [1, 0]
    assert np.interp(0.1, points["fpr"], points["tpr"]) == pytest.approx(at.value, abs=1e-3)
    assert fit.specificity_at(at.value).value == pytest.approx(0.9)
    raw, mcclish = (fit.partial_auc(specificity=(0.8, 1), standardize=s) for s in (None, "mcclish"))
    assert mcclish.low == pytest.approx((1 + (raw.low - 0.02) / 0.18) / 2)
    assert mcclish.se == pytest.approx(raw.se / 0.36)
    if model != "kernel":
        wide = fit.band(0.9, simultaneous=True)
        assert wide["low"][0] < at.low < at.high < wide["high"][0]


def test_thresholds_are_in_the_users_units():
    fit = rv.roc(Y, np.array(list("fedcba"))[X - 1], levels=list("fedcba"), count=COUNT).fit()
    assert fit.operating_points()["threshold"].tolist() == list("edcba")


@pytest.mark.parametrize(
    "result",
    [CURVE.fit("proper"), CURVE.fit("kernel"), rv.ModelCurve("bigamma", scale_ratio=2, shape=1)],
)
def test_results_are_values(result):
    assert pickle.loads(pickle.dumps(result)) == copy.deepcopy(result) == result != CURVE.fit()
    assert json.loads(json.dumps(result.to_dict()))["params"] == result.params
    assert result.model in repr(result).lower()
    with pytest.raises(AttributeError):
        result.model = "binormal"
    with pytest.raises(TypeError):
        result.params["a"] = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CURVE.fit("normal"), "Choose from 'binormal'"),
        (lambda: CURVE.fit("proper", bandwidth=1), "no use for bandwidth"),
        (lambda: CURVE.fit("kernel", information="observed"), "no use for information"),
        (lambda: CURVE.fit("kernel", bandwidth=0), "not a positive number"),
        (lambda: CURVE.fit("kernel", bandwidth=1e-300), "too small"),
        (lambda: CURVE.fit("proper", method="least-squares"), "binormal model only"),
        (lambda: CURVE.fit(method="least-squares").goodness_of_fit(), "maximum likelihood"),
        (lambda: CURVE.fit("kernel").covariance, "no covariance"),
        (lambda: CURVE.fit("kernel").band(simultaneous=True), "no simultaneous band"),
        (lambda: CURVE.fit().auc(method="delong"), "Choose from 'auto'"),
        (lambda: CURVE.fit().band([90]), "not percentages"),
        (lambda: rv.roc([1, 1], [1, 2]).fit(), "needs both"),
        (lambda: rv.roc([0, 1], [1, 1]).fit("kernel"), "nothing to smooth"),
        (lambda: rv.roc([0, 1], [1, np.inf]).fit("kernel"), "finite scores"),
        (lambda: rv.roc([0, 1], ["a", "b"], levels=["a", "b"]).fit("kernel"), "only an order"),
        (lambda: rv.roc(Y, X, sample_weight=COUNT).fit().goodness_of_fit(), "independent rows"),
        (lambda: rv.ModelCurve("binormal", a=1), "each of a and b"),
        (lambda: rv.ModelCurve("binormal", a=1, b=-1), "takes b from"),
        (lambda: rv.ModelCurve("contaminated", mu=1, alpha=2), "alpha from 0 to 1"),
    ],
)
def test_what_cannot_be_done_is_refused(call, message):
    with pytest.raises(rv.InputError, match=message):
        call()


@pytest.mark.parametrize("curve", study.CURVES[1::2], ids=repr)
def test_default_intervals_hold_their_level_in_a_small_rating_study(curve):
    rng, y = np.random.default_rng(7), study.outcomes((15, 15))
    fits = [rv.roc(y, study.scores(curve, y, rng, True)).fit(curve.model) for _ in range(800)]
    for ask in (study.QUESTIONS["area"], study.QUESTIONS["sensitivity"]):
        assert 0.925 <= np.mean([holds(ask(fit), ask(curve)) for fit in fits]) < 1


def test_a_proper_fit_on_its_bound_keeps_the_ridge_in_its_intervals():
    rng, cluster = np.random.default_rng(1), np.arange(30).repeat(4)
    y, found = cluster < 15, []
    for _ in range(60):
        noise = (rng.normal(size=30)[cluster] + rng.normal(size=120)) / 2**0.5
        found.append(rv.roc(y, np.where(y, 3 + 2 * noise, noise), cluster=cluster).fit("proper"))
    on_bound = [fit.indices() for fit in found if fit.params["d_a"] == 0]
    assert len(on_bound) >= 3
    assert all(it["d_a"].high > 1 and it["c"].low >= -1 for it in on_bound)


def test_the_limits_of_a_proper_c_stay_within_its_range():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 20)
    for _ in range(10):
        curve = rv.roc(y, np.round(rng.normal(y)), cluster=np.arange(40) % 2)
        c = curve.fit("proper").indices(confidence_level=0.99)["c"]
        assert -1 <= c.low <= c.value <= c.high <= 1


def test_a_simultaneous_band_needs_no_allowance_for_few_errors_but_holds_the_pointwise_one():
    fit = rv.Curve.from_counts([0, 1, 2, 5, 12], [20, 10, 6, 3, 1]).fit()
    # This level has the deviate of a simultaneous 95% band, and the allowance on top.
    same_deviate = math.erf(math.sqrt(-math.log(0.05)))

    low = fit.band(0.2, simultaneous=True)["low"][0]

    assert fit.band(0.2, confidence_level=same_deviate)["low"][0] < low - 0.01
    for level in (0.8, 0.95, 0.999):
        point, whole = (
            fit.band(0.2, simultaneous=it, confidence_level=level) for it in (False, True)
        )
        assert whole["low"][0] <= point["low"][0] + 1e-9


@each_model
def test_a_fit_with_no_estimate_has_limits_at_any_confidence(model):
    fit = rv.Curve.from_counts(cases=[0, 20], controls=[20, 0]).fit(model)
    for name in fit.params:
        found = [fit.indices(confidence_level=level)[name] for level in (0.2, 0.7, 0.95)]
        ends = [it.low for it in found[::-1]] + [it.high for it in found]
        assert (np.diff(ends) >= -1e-9 * np.abs(ends[1:])).all()


@pytest.mark.parametrize("draw", [study.plain, study.weighted, study.clustered])
def test_the_limits_of_a_proper_b_are_those_of_c(draw):
    rng = np.random.default_rng(0)
    for _ in range(10):
        found = draw(study.CURVES[3], (40, 40), True, rng).indices(confidence_level=0.8)
        c = np.array([found["c"].low, found["c"].high])
        assert [found["b"].low, found["b"].high] == pytest.approx((1 + c) / (1 - c))


def test_a_void_widens_a_limit_that_would_else_lie_another_way():
    # None of the cases in the three lowest ratings, a third of them all, was followed up.
    count, weight = [42, 38, 30, 82, 1, 17, 23], [10, 10, 10, 1, 1, 1, 1]
    y, rating = [0, 0, 0, 0, 0, 1, 1], [1, 2, 3, 4, 5, 4, 5]

    area = rv.roc(y, rating, count=count, sample_weight=weight).fit().auc()

    assert area.low < rv.ModelCurve("binormal", a=1.2, b=0.5).auc()
