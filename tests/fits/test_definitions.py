"""Each fit against its definition."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

import rocval as rv
from study import fits as study
from tests.naive import fits as naive

CASES, CONTROLS = [4, 1, 2, 10, 28], [47, 9, 10, 2, 1]
TRUTHS = {
    "binormal": (1.2, 0.6),
    "proper": (1.6, -0.3),
    "bigamma": (1.5, 4.0),
    "contaminated": (2.2, 0.7),
}

each_model = pytest.mark.parametrize("model", study.MODELS)
tables = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=3, max_size=7)


def rows(cases, controls):
    scores = np.arange(len(cases))
    return np.repeat([1, 0], [sum(cases), sum(controls)]), np.repeat(
        np.tile(scores, 2), [*cases, *controls]
    )


@each_model
@given(table=tables)
def test_the_fit_is_a_peak_of_the_published_likelihood(model, table):
    controls, cases = np.transpose(table)
    assume(controls.any() and cases.any())
    fit, runs = rv.Curve.from_counts(cases, controls).fit(model), naive.runs(controls, cases)
    assume(len(fit.thresholds) > 1 and np.isfinite(fit.thresholds).all())
    params = tuple(fit.params.values())

    def height(thresholds):
        return naive.log_likelihood(model, params, thresholds, runs)

    assert fit.log_likelihood == pytest.approx(height(fit.thresholds), abs=1e-6)
    for nudge in np.vstack([np.diag(fit.thresholds), -np.diag(fit.thresholds)]) * 1e-4:
        assert height(fit.thresholds + nudge) < fit.log_likelihood + 1e-7


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        ("proper", [{"d_a": d, "c": c} for d in (0, 1.2, 2.4) for c in (-0.75, -0.3, 0.4)]),
        ("contaminated", [{"mu": m, "alpha": a} for m in (1, 2.2, 3.5) for a in (0.3, 0.8, 1)]),
    ],
)
def test_no_other_curve_does_better(model, grid):
    for cases, controls in [([0, 8, 1, 2, 34], [21, 35, 5, 6, 2]), ([6, 2, 9, 7], [9, 8, 2, 5])]:
        fit, runs = rv.Curve.from_counts(cases, controls).fit(model), naive.runs(controls, cases)
        others = [naive.best_on(rv.ModelCurve(model, **params), runs) for params in grid]
        assert max(others) < fit.log_likelihood + 1e-6


def test_the_proper_model_does_not_stop_on_the_ledge_at_zero():
    cases, controls = [1, 0, 6, 5, 33], [23, 24, 15, 7, 0]
    fit = rv.Curve.from_counts(cases, controls).fit("proper")
    ledge = naive.best_on(rv.ModelCurve("proper", d_a=0, c=-0.8095), np.array([controls, cases]))
    assert fit.log_likelihood - ledge == pytest.approx(0.402, abs=1e-3)


@each_model
def test_observed_information_is_the_curvature(model):
    fit = rv.Curve.from_counts(CASES, CONTROLS).fit(model, information="observed")
    peak, table = np.array([*fit.params.values(), *fit.thresholds]), np.array([CONTROLS, CASES])

    def height(step):
        return naive.log_likelihood(model, (peak + step)[:2], (peak + step)[2:], table)

    steps = np.eye(len(peak)) * 1e-4
    bend = [
        [height(a + b) - height(a - b) - height(b - a) + height(-a - b) for a in steps]
        for b in steps
    ]
    assert fit.covariance == pytest.approx(np.linalg.inv(-np.array(bend) / 4e-8)[:2, :2], rel=5e-3)


@pytest.mark.parametrize("level", [0.95, 0.8])
@pytest.mark.parametrize("specificity", [None, 0.9])
def test_limits_are_where_the_profile_likelihood_falls_to_its_level(level, specificity):
    fit, table = rv.Curve.from_counts(CASES, CONTROLS).fit(), np.array([CONTROLS, CASES])
    how = {"confidence_level": level}
    found = fit.sensitivity_at(specificity, **how) if specificity else fit.auc(**how)

    def deviance(free, limit):
        b, z = free[0], stats.norm.ppf(limit)
        a = z + b * stats.norm.ppf(specificity) if specificity else z * np.hypot(1, b)
        return 2 * (fit.log_likelihood - naive.log_likelihood("binormal", (a, b), free[1:], table))

    for limit in (found.low, found.high):
        least = optimize.minimize(deviance, [fit.params["b"], *fit.thresholds], args=(limit,)).fun
        bartlett = 1 + len(fit.thresholds) / 5 / sum(CASES)
        assert least == pytest.approx(stats.chi2.ppf(level, 1) * bartlett, rel=0.02)


@each_model
def test_areas_are_integrals_of_the_published_curve(model):
    names = rv.Curve.from_counts(CASES, CONTROLS).fit(model).params
    curve = rv.ModelCurve(model, **dict(zip(names, TRUTHS[model], strict=True)))
    for threshold in (0.3, 1.1):
        fpr, tpr = naive.rates(model, TRUTHS[model], threshold)
        assert curve.sensitivity_at(1 - fpr) == pytest.approx(tpr, abs=1e-11)
        assert curve.specificity_at(tpr) == pytest.approx(1 - fpr, abs=1e-10)
    for part, height in [
        ("specificity", curve.sensitivity_at),
        ("sensitivity", curve.specificity_at),
    ]:
        assert curve.partial_auc(**{part: (0, 1)}) == pytest.approx(curve.auc(), abs=1e-10)
        area = integrate.quad(height, 0.6, 0.95)[0]
        assert curve.partial_auc(**{part: (0.6, 0.95)}) == pytest.approx(area, abs=1e-10)
        assert curve.partial_auc(**{part: (0.6, 0.95)}, standardize="jiang") == pytest.approx(
            area / 0.35
        )


@each_model
def test_a_large_sample_gives_back_its_parameters(model):
    y, x = naive.draw(model, TRUTHS[model], 6000, 4000, np.random.default_rng(1))
    for scores in (x, np.digitize(x, np.quantile(x, [0.2, 0.45, 0.65, 0.85]))):
        fit = rv.roc(y, scores).fit(model)
        errors = np.sqrt(np.diag(fit.covariance))
        assert (abs(np.subtract([*fit.params.values()], TRUTHS[model])) < 3.3 * errors).all()
        assert (errors < 0.35 * np.abs(TRUTHS[model])).all()
        default, wald = fit.auc(), fit.auc(method="wald")
        assert [default.low, default.high] == pytest.approx([wald.low, wald.high], abs=wald.se / 4)
        assert fit.goodness_of_fit().pvalue > 0.001


def test_a_wrong_model_fails_the_test_of_fit():
    y, x = naive.draw("contaminated", (4, 0.5), 500, 500, np.random.default_rng(2))
    assert rv.roc(y, x).fit("binormal").goodness_of_fit().pvalue < 1e-4


@pytest.mark.parametrize(
    "how",
    [
        *({"model": model, "information": "observed"} for model in study.MODELS),
        {"model": "binormal", "method": "least-squares"},
        {"model": "kernel", "bandwidth": 0.7},
    ],
    ids=str,
)
def test_the_sandwich_sums_each_clusters_pull(how):
    rng = np.random.default_rng(3)
    y, x = rows(CASES, CONTROLS)
    weights, cluster = rng.uniform(0.7, 1.4, len(y)), rng.permutation(len(y)) // 4 * 2 + y

    def area(weights, **options):
        fit = rv.roc(y, x, sample_weight=weights, **options).fit(**how)
        return fit.partial_auc(specificity=(0.7, 1), method="wald")

    for members, found in [
        (np.arange(len(y)), area(weights)),
        (cluster, area(weights, cluster=cluster)),
    ]:
        variance = 0
        for of_class in (y == 0, y == 1):
            masks = np.array([members == member for member in np.unique(members[of_class])])
            pulls = [
                area(weights * (1 + 1e-3 * m)).value - area(weights * (1 - 1e-3 * m)).value
                for m in masks
            ]
            shares = masks @ weights / weights[of_class].sum()
            variance += (
                np.sum((pulls - shares * sum(pulls)) ** 2) / 4e-6 * len(masks) / (len(masks) - 1)
            )
        assert found.se == pytest.approx(np.sqrt(variance), rel=2e-3)


@given(st.integers(0, 10**6), st.sampled_from([0.02, 0.4, 5]), st.sampled_from([0, 1, 8]))
def test_the_kernel_area_is_the_mean_over_pairs(seed, bandwidth, decimals):
    rng, y = np.random.default_rng(seed), np.arange(150) % 2 == 1
    x, weights = (rng.standard_t(2, 150) + y).round(decimals), rng.uniform(0.1, 3, 150)
    fit = rv.roc(y, -x, sample_weight=weights, direction="lower").fit("kernel", bandwidth=bandwidth)
    area = naive.kernel_area(x[y], x[~y], bandwidth, weights[y], weights[~y])
    assert fit.auc().value == pytest.approx(area, abs=1e-10)
    assert fit.partial_auc(sensitivity=(0, 1)).value == pytest.approx(area, abs=1e-10)
    at = x[~y][0]
    fpr, tpr = (np.average(stats.norm.sf(at, x[c], bandwidth), weights=weights[c]) for c in (~y, y))
    assert fit.sensitivity_at(1 - fpr).value == pytest.approx(tpr, abs=1e-8)


def test_a_rival_peak_gets_a_note():
    fit = rv.Curve.from_counts([2, 11, 5, 13], [8, 12, 9, 7]).fit("contaminated")
    assert any("second maximum" in note for note in fit.notes)
    assert not any("second" in note for note in rv.Curve.from_counts(CASES, CONTROLS).fit().notes)


def test_a_pure_run_at_the_top_does_not_rule_out_a_milder_shape():
    rng, curve = np.random.default_rng(0), study.CURVES[7]
    bands = [study.plain(curve, (60, 60), False, rng).band([0.99, 0.2]) for _ in range(600)]
    true = [curve.sensitivity_at(at) for at in (0.99, 0.2)]
    assert np.mean([(band["low"] <= true) & (true <= band["high"]) for band in bands]) > 0.92


def test_a_fit_allows_for_a_heavy_stratum_that_only_the_controls_show():
    y, score = (
        np.repeat([0, 0, 0, 1, 1], [30, 20, 4, 6, 20]),
        np.repeat([1, 2, 3, 2, 3], [30, 20, 4, 6, 20]),
    )
    area = rv.roc(y, score, sample_weight=np.where(score == 1, 10, 1)).fit("binormal").auc()
    assert area.low < 0.85 < 0.95 < area.value


@pytest.mark.parametrize("model", ["proper", "bigamma", "contaminated"])
def test_no_limit_of_a_proper_curve_lies_below_the_diagonal(model):
    rng, y = np.random.default_rng(0), study.outcomes((40, 8))
    for _ in range(10):
        weights = np.where(y, 1, rng.lognormal(0, 1, len(y)))
        fit = rv.roc(y, np.round(rng.normal(0.5 * y)), sample_weight=weights).fit(model)
        assert fit.auc().low >= 0.5 - 1e-9
        assert fit.partial_auc(specificity=(0.8, 1)).low >= 0.02 - 1e-9
        assert fit.sensitivity_at(0.7).low >= 0.3 - 1e-9
        assert fit.specificity_at(0.9).low >= 0.1 - 1e-9


def test_the_upper_limit_of_a_proper_d_a_takes_both_tails_in_a_small_sample():
    rng, curve = np.random.default_rng(0), study.CURVES[4]
    found = [study.plain(curve, (10, 10), True, rng).indices()["d_a"] for _ in range(400)]
    assert 0.925 <= np.mean([it.low <= 2 <= it.high for it in found]) < 0.98


@pytest.mark.parametrize("bandwidth", [None, 0.01, 100])
def test_a_kernel_area_keeps_nearly_all_of_the_empirical_interval(bandwidth):
    y = study.outcomes((20, 20))
    curve = rv.roc(y, np.random.default_rng(0).normal(1.2 * y))
    seen, smoothed = curve.auc(), curve.fit("kernel", bandwidth=bandwidth).auc()
    assert smoothed.low == min(seen.low, smoothed.value)
    assert 0.95 - 1e-9 <= (smoothed.high - seen.value) / (seen.high - seen.value) <= 1
