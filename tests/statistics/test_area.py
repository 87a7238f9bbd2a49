"""The AUC, its variance and its intervals, against the pair-by-pair definitions."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import expit, logit, stdtrit

import rocval as rv
from tests import naive
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated, studies

METHODS = ["auto", "delong", "logit", "newcombe"]
WEIGHTS = np.array([1, 1, 3, 2, 1, 1])

tables = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=1, max_size=5)


@given(studies())
def test_the_auc_is_the_share_of_pairs_won(study):
    expected = close(naive.auc(study.people()))

    assert rv.auc(study.y, study.a, **study.options) == expected
    assert study.curve().auc().value == expected


@given(studies(designs=[]))
def test_bare_arrays_and_lists_give_that_share_as_a_float(study):
    expected = naive.auc(study.people())
    y = study.y if study.direction == "higher" else study.y == 0

    for area in rv.auc(y, study.a), rv.auc(y.tolist(), study.a.tolist()):
        assert type(area) is float
        assert area == close(expected)


@given(studies())
def test_the_variance_is_delongs_or_with_clusters_obuchowskis(study):
    people = study.people()

    assert study.curve().auc().se ** 2 == close(naive.auc_covariance(people, people))


@given(studies(fewest=3))
def test_the_covariance_of_two_scores_is_that_of_their_placements(study):
    both = study.people("a"), study.people("b")
    expected = np.array([[naive.auc_covariance(a, b) for a in both] for b in both])
    assume(not np.isnan(expected).any())

    found = rv.auc_covariance(study.y, np.column_stack([study.a, study.b]), **study.options)

    assert found == close(expected)


@pytest.mark.parametrize("method", METHODS)
@given(table=tables, level=st.sampled_from([0.5, 0.9, 0.95, 0.999]))
def test_each_interval_follows_its_recipe(method, table, level):
    cases, controls = zip(*table, strict=True)
    assume(min(sum(cases), sum(controls)) >= (1 if method in ("auto", "newcombe") else 2))
    people = [
        naive.Person(case, score)
        for case, counts in [(True, cases), (False, controls)]
        for score, count in enumerate(counts)
        for _ in range(count)
    ]

    found = rv.Curve.from_counts(cases, controls).auc(method=method, confidence_level=level)

    assert limits(found) == close(naive.auc_interval(people, method, level))
    assert found.confidence_level == level


@pytest.mark.parametrize(
    ("cases", "controls", "ending"),
    [
        ([30, 90], [90, 30], "logit"),
        ([37, 3], [390, 10], "widened for ties"),
        ([2, 8], [8, 2], "widened to Newcombe's"),
        ([0, 10], [9, 1], "widened to the largest variance"),
    ],
)
def test_the_default_interval_says_how_far_it_was_widened(cases, controls, ending):
    assert rv.Curve.from_counts(cases, controls).auc().method.endswith(ending)


@given(studies())
def test_the_default_interval_holds_the_estimate_and_has_width(study):
    found = study.curve().auc()

    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.high - found.low > 0.01


@pytest.mark.parametrize("design", DESIGNS)
def test_the_default_interval_approaches_walds_in_large_samples(design):
    curve = simulated(20_000, DESIGNS[design]).curve()
    wald = curve.auc(method="delong")

    assert limits(curve.auc()) == close(limits(wald), abs=wald.se / 10)


def test_three_cases_above_three_controls_prove_little():
    curve = rv.roc(Y, [1, 2, 3, 4, 5, 6])

    assert (curve.auc().value, curve.auc().high) == (1, 1)
    assert curve.auc().low < 0.6
    assert noted(curve.auc(method="delong"), "understates the uncertainty")


def test_a_score_that_runs_the_wrong_way_is_noted_and_never_flipped():
    found = rv.roc(Y, 7 - np.array(S)).auc()

    assert found.value == close(1 / 9)
    assert noted(found, "direction='lower'")
    assert not rv.roc(Y, S).auc().notes


def test_a_single_case_has_an_auc_and_no_variance():
    y, scores = [0, 0, 0, 1], [1, 2, 4, 3]
    found = rv.roc(y, scores).auc()

    assert (found.value, found.se) == close((2 / 3, np.nan))
    assert noted(found, "variance is undefined")
    with pytest.warns(RuntimeWarning, match="variance is undefined"):
        assert np.isnan(rv.auc_covariance(y, scores)).all()


@pytest.mark.parametrize(
    ("copies", "options", "area", "variance"),
    [
        (1, {}, 8 / 9, 2 / 81),
        (1, {"count": WEIGHTS}, 7 / 10, 9 / 200),
        (1, {"count": 10 * WEIGHTS}, 7 / 10, 0.003532182),
        (4, {}, 8 / 9, 4 / 891),
        (4, {"cluster": [*range(6)] * 4}, 8 / 9, 2 / 81),
        (40_000, {}, 8 / 9, 4.115260631e-7),
    ],
)
def test_variances_worked_out_by_hand(copies, options, area, variance):
    found = rv.roc(np.tile(Y, copies), np.tile(S, copies), **options).auc()

    assert (found.value, found.se**2) == close((area, variance), rel=2e-7, abs=0)


@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize("span", [25, 100])
def test_weights_that_trend_with_the_score_widen_only_the_end_that_they_pull_to(end, span):
    y, rank = np.arange(60) % 2 == 0, np.arange(60.0)
    scores, weights = rank + 14 * y, np.where(y, np.exp((2 * end - 1) * rank / span), 1)
    found, own = rv.roc(y, scores, sample_weight=weights).auc(method="logit"), weights[y]
    area, shares = found.value, own / own.sum()
    placements = (np.sign(scores[y, None] - scores[~y]).mean(axis=1) + 1) / 2
    trend, odds = shares**2 @ (placements - area), area / (1 - area)
    gains = [[49 * trend**2 * odds, 0], [0, 49 * trend**2 / odds]][end]
    assert span == 25 or 0 < max(gains) < found.se**2
    z = stdtrit(1 / (shares @ shares - 1 / 30), 0.975) / (area * (1 - area))
    shifts = z * np.sqrt(found.se**2 + np.minimum(gains, found.se**2)) * [-1, 1]
    assert [found.low, found.high] == close(list(expit(np.log(odds) + shifts)))


def test_one_heavy_case_who_was_seen_does_not_empty_the_interval():
    y = np.arange(230) < 30
    scores = np.append([60.5, *range(160, 189)], range(200))
    found = rv.roc(y, scores, sample_weight=np.where(np.arange(230), 1, 10)).auc()

    # The trend alone would take the lower limit to 0.11.
    assert found.value - 4 * found.se < found.low < found.value - 2 * found.se


# Eight cases, whose placements vary more than Newcombe's interval takes them to, and 100 controls.
SCATTERED = np.append([-1, -1, 200, 200, 70.5, 70.5, 200, 200], range(100))


def test_beside_newcombes_the_logit_interval_takes_the_normal_deviate():
    y, weights = np.arange(108) < 8, np.arange(108) % 2 + 1
    found = rv.roc(y, SCATTERED, sample_weight=weights).auc()

    margin = 1.959964 * found.se / (found.value * (1 - found.value))
    assert found.method.endswith("Newcombe's")
    assert found.high == pytest.approx(expit(logit(found.value) + margin), abs=1e-4)


@pytest.mark.parametrize(("copies", "df"), [(1, 99), (2, 7 / (1 / 2) ** 2), (10, 7 / 0.9**2)])
def test_a_few_cases_cost_degrees_of_freedom_as_far_as_they_share_clusters(copies, df):
    person = np.tile(np.arange(108), copies)
    found = rv.roc(person < 8, SCATTERED[person], cluster=person).auc()

    misranked = 8 * copies * (1 - found.value)
    df *= max(9 / misranked, 1) ** 2
    margin = stdtrit(df, 0.975) * found.se / (found.value * (1 - found.value))
    assert found.high == pytest.approx(expit(logit(found.value) + margin))


def test_sampling_weights_add_no_people():
    once, tenfold = (rv.roc(Y, S, sample_weight=k * WEIGHTS).auc() for k in (1, 10))

    assert once.value == close(7 / 10)
    assert tenfold.se == close(once.se)
    assert rv.roc(Y, S, sample_weight=[10] * 6).auc().se ** 2 == close(2 / 81)
