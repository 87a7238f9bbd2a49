import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given
from scipy import stats
from scipy.special import expit

import rocval as rv
from tests.association.samples import has_two_units_a_class, tied_studies
from tests.naive import association as naive
from tests.studies import S, Y, close, limits, noted, simulated

STUDY = simulated(120)
SITE = np.array(["north", "east", "south"])[np.arange(120) % 3]


def design_matrix(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


@given(tied_studies())
def test_the_fit_is_the_maximum_and_is_refused_exactly_when_there_is_none(study):
    y, a, b, weight, cluster = naive.people(study)
    x = design_matrix(b, a)

    def fit():
        return rv.odds_ratio(study.y, study.a, adjust=study.b, **study.options)

    if np.linalg.matrix_rank(x) < 3 or naive.is_separated(x, y):
        cause = "Collinearity" if np.linalg.matrix_rank(x) < 3 else "Separation"
        with pytest.raises(rv.InputError, match=cause):
            fit()
        return
    found = fit()
    coefficients, _, information = naive.logistic(x, y, weight)
    assert found.coefficients["coefficient"][-1] == close(coefficients[-1], abs=1e-9)
    if naive.is_simple(study):
        variances = np.diag(np.linalg.inv(information / weight[0]))
        assert found.coefficients["se"] == close(variances**0.5, 1e-6)
    elif has_two_units_a_class(y, cluster):
        expected = naive.robust_se(x, y, weight, cluster)
        assert found.coefficients["se"][-1] == close(expected, 1e-5, 1e-7)
    else:
        assert np.isnan(found.per_point.low)
        assert noted(found, "no interval")


@given(tied_studies(["count"]))
def test_the_default_is_the_profile_of_a_bartlett_corrected_likelihood_ratio(study):
    y, a, b, weight, _ = naive.people(study)
    x, smaller = design_matrix(b, a), design_matrix(b)
    assume(np.linalg.matrix_rank(x) == 3 and not naive.is_separated(x, y))
    found = rv.odds_ratio(study.y, study.a, adjust=study.b, **study.options)

    best, (without, null, _) = naive.logistic(x, y, weight)[1], naive.logistic(smaller, y, weight)
    risk = expit(smaller @ without)
    factor = 1 + max(0, naive.bartlett_excess(x, risk) - naive.bartlett_excess(smaller, risk))
    assert found.test.statistic == close(2 * (best - null) / factor, 1e-6, 1e-9)
    for limit in np.log(limits(found.per_point)):
        held = naive.profile(smaller, y, limit * a)
        assert 2 * (best - held) / factor == close(stats.chi2.ppf(0.95, 1), 1e-5)


@given(tied_studies())
def test_unadjusted_it_is_fitted_on_the_levels_with_the_same_result(study):
    y, a, _, weight, cluster = naive.people(study)
    x = design_matrix(a)
    assume(a.std() and not naive.is_separated(x, y) and has_two_units_a_class(y, cluster))
    found = rv.odds_ratio(study.y, study.a, **study.options)

    coefficients = naive.logistic(x, y, weight)[0]
    assert found.coefficients["coefficient"] == close(coefficients, abs=1e-9)
    assert found.sd == close(np.sqrt(np.cov(a, aweights=weight)))
    assert found.per_sd.value == close(np.exp(coefficients[1] * found.sd))
    assert limits(found.per_sd) == close(np.power(limits(found.per_point), found.sd))
    if not naive.is_simple(study):
        expected = naive.robust_se(x, y, weight, cluster)
        assert found.coefficients["se"][1] == close(expected, 1e-5, 1e-7)


def test_categories_give_what_their_indicator_columns_do_on_many_rows():
    study, rng = simulated(70_001), np.random.default_rng(1)
    site, ward = rng.integers(0, 4, 70_001), rng.integers(0, 3, 70_001)
    adjust = {"site": site, "b": study.b, "ward": ward}
    found = rv.odds_ratio(study.y, study.a, adjust=adjust, categorical=["site", "ward"])

    x = design_matrix(site == 1, site == 2, site == 3, study.b, ward == 1, ward == 2, study.a)
    coefficients, _, information = naive.logistic(x, study.y, np.ones(len(x)), steps=14)
    assert found.coefficients["coefficient"] == close(coefficients)
    assert found.coefficients["se"] == close(np.diag(np.linalg.inv(information)) ** 0.5, 1e-7)
    assert found.coefficients["term"][1] == "site: 1 against 0"


def test_every_way_of_giving_covariates_agrees(tmp_path):
    columns = {"y": STUDY.y, "a": STUDY.a, "b": STUDY.b, "site": SITE}
    frame, path = pd.DataFrame(columns), tmp_path / "study.csv"
    frame.to_csv(path, sep=";", decimal=",", index=False)
    codes = frame.assign(site=pd.Categorical(np.arange(120) % 3))
    shouting = np.where(np.arange(120) % 2, np.char.upper(SITE), SITE)
    expected = rv.odds_ratio(STUDY.y, STUDY.a, adjust={"b": STUDY.b, "site": SITE}).per_point

    for data in (columns, frame, codes, pl.DataFrame(columns), path):
        found = rv.odds_ratio("y", "a", adjust=["b", "site"], data=data)
        assert limits(found.per_point) == close(limits(expected))
    matrix = np.column_stack([STUDY.b, SITE == "north", SITE == "south"])
    for adjust in (frame[["b", "site"]], [STUDY.b, shouting], matrix):
        found = rv.odds_ratio(STUDY.y, STUDY.a, adjust=adjust)
        assert limits(found.per_point) == close(limits(expected))


def test_a_missing_covariate_goes_through_the_gate():
    b = np.r_[np.nan, STUDY.b[1:]]
    with pytest.raises(rv.InputError, match="covariate 'b' has 1 missing value"):
        rv.odds_ratio(STUDY.y, STUDY.a, adjust={"b": b})
    site = np.r_[["gone"], SITE[1:]]
    found = rv.odds_ratio(STUDY.y, STUDY.a, adjust={"b": b, "site": site}, nan_policy="omit")
    rest = rv.odds_ratio(STUDY.y[1:], STUDY.a[1:], adjust={"b": b[1:], "site": site[1:]})
    assert found.coefficients == rest.coefficients
    assert noted(found, "1 row")


@pytest.mark.parametrize(("scale", "shift"), [(1e-300, 0), (1e300, 0), (1, 1e15), (-1, 0)])
def test_units_change_nothing_for_a_standard_deviation(scale, shift):
    a, direction = np.round(10 * STUDY.a), "higher" if scale > 0 else "lower"
    for adjust in (None, STUDY.b):
        found = rv.odds_ratio(STUDY.y, a * scale + shift, adjust=adjust, direction=direction)
        expected = rv.odds_ratio(STUDY.y, a, adjust=adjust)
        assert limits(found.per_sd) == close(limits(expected.per_sd))


def test_a_wild_value_on_the_right_side_is_not_separation():
    found = rv.odds_ratio([*STUDY.y, 1], [*STUDY.a, 1e12], method="likelihood-ratio")
    expected = rv.odds_ratio(STUDY.y, STUDY.a, method="likelihood-ratio")
    assert found.per_point.value == close(expected.per_point.value)
    assert limits(found.per_point) == close(limits(expected.per_point), 1e-7)


def test_huge_counts_keep_their_digits():
    found = rv.odds_ratio([0, 1, 0, 1], [0, 0, 1, 1], count=np.array([0, 0, 0, 4 * 10**7]) + 10**14)
    assert found.test.statistic == close(4, 1e-5)
    assert np.log(limits(found.per_point)) == close([4e-7 - 3.92e-7, 4e-7 + 3.92e-7], 0, 1e-10)


def test_ordered_categories_are_a_point_apart():
    codes = np.digitize(STUDY.a, [0, 1])
    levels = ["low", "moderate", "high"]
    found = rv.odds_ratio(STUDY.y, np.array(levels)[codes], levels=levels, adjust=STUDY.b)
    assert found.coefficients == rv.odds_ratio(STUDY.y, codes, adjust=STUDY.b).coefficients
    assert noted(found, "one point apart")


def test_an_odds_ratio_beyond_a_float_says_so():
    found = rv.odds_ratio(STUDY.y, STUDY.a / 1e6)
    assert found.per_point.value == np.inf
    assert noted(found, "beyond a float's range")


def test_an_infinite_score_is_undefined():
    found = rv.odds_ratio(Y, [-np.inf, 2, np.inf, 3, 5, np.inf])
    assert np.isnan([found.per_point.value, found.per_sd.value, found.test.pvalue]).all()
    assert noted(found, "infinite")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"adjust": {"twice": 2 * STUDY.a}}, "Collinearity: y_score"),
        ({"adjust": {"b": STUDY.b, "c": 1 - STUDY.b}}, "Collinearity: the covariate 'c'"),
        ({"adjust": {"b": STUDY.b, "c": ["x"] * 120}}, "Collinearity: the covariate 'c'"),
        ({"adjust": {"b": STUDY.b, "leak": STUDY.y}}, "Separation: the covariate 'leak'"),
        ({"adjust": {"site": ["alone", *SITE[1:]]}}, "Separation: the category 'alone'"),
        ({"adjust": {"b": [np.inf, *STUDY.b[1:]]}}, "infinite value in the covariate 'b'"),
        ({"adjust": {"age": ["?", *range(119)]}}, "numbers as text or among text"),
        ({"adjust": {"id": 2**60 + np.arange(120)}}, "too close together"),
        ({"adjust": STUDY.b[:5]}, "has 120 rows"),
        ({"adjust": {"b": [1e99, *STUDY.b[1:]]}}, "covariate 'b' lies too far"),
        ({"adjust": STUDY.b, "count": np.full(120, 1e20)}, "counts add up"),
        ({"adjust": "b"}, "give data= too"),
        ({"adjust": np.zeros((120, 501))}, "at most 500"),
        ({"categorical": "site"}, "not a covariate"),
        ({"method": "firth"}, "Choose from"),
        ({"method": "likelihood-ratio", "cluster": SITE}, "assumes independent"),
        (
            {"method": "likelihood-ratio", "sample_weight": np.linspace(1, 2, 120)},
            "assumes independent",
        ),
    ],
)
def test_what_cannot_be_fitted_is_explained(options, words):
    with pytest.raises(rv.InputError, match=words):
        rv.odds_ratio(STUDY.y, STUDY.a, **options)


@pytest.mark.parametrize(
    ("y", "score", "words"),
    [
        (Y, [1, 2, 3, 4, 5, 6], "Separation"),
        (Y, [1, 2, 3, 3, 5, 6], "Separation"),
        (Y, [2] * 6, "same value"),
        ([1] * 6, S, "needs both"),
        ([], [], "no rows"),
    ],
)
def test_a_score_without_an_odds_ratio_is_explained(y, score, words):
    with pytest.raises(rv.InputError, match=words):
        rv.odds_ratio(y, score)


def test_an_unnamed_covariate_is_called_one():
    found = rv.odds_ratio(STUDY.y, STUDY.a, adjust=STUDY.b)

    assert "adjusted for covariate 0" in repr(found)
    assert found.coefficients["term"][1] == "covariate 0"


def test_a_word_among_a_files_numbers_is_pointed_out(tmp_path):
    file = tmp_path / "cohort.csv"
    file.write_text("y,s,age\n0,1,30\n1,2,unknown\n1,0,41\n0,3,52\n")
    with pytest.raises(rv.InputError, match="'unknown' at line 3"):
        rv.odds_ratio("y", "s", adjust="age", data=file)


def test_how_a_category_is_spelt_changes_nothing():
    rng = np.random.default_rng(0)
    y, score, towns = rng.random(60) < 0.5, rng.normal(size=60), ["bern", "z\xfcrich"] * 30

    found = rv.odds_ratio(y, score, adjust={"town": [*towns[:-1], "Zu\u0308rich"]})

    tidy = rv.odds_ratio(y, score, adjust={"town": towns})
    assert found.coefficients["coefficient"].tolist() == tidy.coefficients["coefficient"].tolist()
