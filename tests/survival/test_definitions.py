"""The kernels against the pairwise definitions, with heavy ties, weights, strata and clusters."""

from functools import partial
from math import hypot, inf, sqrt

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rocval as rv
from tests.naive import survival as naive
from tests.naive.survival import Row

HORIZON = 3
CONTROLS = st.sampled_from(["all", "event-free"])


@st.composite
def cohorts(draw, events=(0, 1, 2), strata=1, clusters=False):
    """Each stratum has two cases by the horizon, and two people who outlast it."""

    def rows(time, event, stratum):
        return st.builds(
            Row,
            time=time,
            event=event,
            score=st.integers(0, 4).map(lambda score: score / 4),
            weight=st.sampled_from([1.0, 0.3, 2.5]),
            stratum=stratum,
            cluster=st.none(),
        )

    anyone = rows(st.integers(0, 5), st.sampled_from(events), st.integers(0, strata - 1))
    found = draw(st.lists(anyone, max_size=12))
    for stratum in [*range(strata)] * 2:
        found.append(draw(rows(st.integers(0, HORIZON), st.just(1), st.just(stratum))))
        found.append(draw(rows(st.integers(4, 5), st.sampled_from(events), st.just(stratum))))
    if clusters:
        found = [row._replace(cluster=i // 2 % 3) for i, row in enumerate(found)]
    return draw(st.permutations(found))


def call(function, rows, **options):
    time, event, score, weight, stratum, cluster = zip(*rows, strict=True)
    if any(stratum):
        options["censoring_strata"] = stratum
    if cluster[0] is not None:
        options["cluster"] = cluster
    return function(time, event, score, sample_weight=weight, cause=1, censored=0, **options)


def assert_matches(found, statistic, rows, sample_variance=False):
    pulls = naive.pulls(statistic, rows)
    corrected = sample_variance or rows[0].cluster is not None
    se = hypot(*pulls) * (sqrt(len(pulls) / (len(pulls) - 1)) if corrected else 1)
    assert (found.value, found.se) == pytest.approx((statistic(rows), se), abs=1e-8)
    assert found.low - 1e-12 <= found.value <= found.high + 1e-12 or found.notes


ANY_DESIGN = cohorts() | cohorts(strata=2) | cohorts(clusters=True)


@given(cohorts() | cohorts(strata=2), CONTROLS)
def test_auc(rows, controls):
    found = call(rv.survival.auc, rows, horizon=HORIZON, controls=controls)
    statistic = partial(naive.auc, horizon=HORIZON, controls=controls)
    assert_matches(found, statistic, rows, sample_variance=True)


@given(cohorts(clusters=True))
def test_auc_of_clusters(rows):
    # Obuchowski's factors are all alike when every cluster holds both classes.
    rows += [Row(time, 1, 0.5, cluster=cluster) for time in (1, 5) for cluster in range(3)]
    found = call(rv.survival.auc, rows, horizon=HORIZON)
    assert_matches(found, partial(naive.auc, horizon=HORIZON), rows)


@given(
    cohorts() | cohorts(clusters=True), CONTROLS, st.booleans(), st.sampled_from([None, HORIZON])
)
def test_concordance(rows, controls, uno, horizon):
    options = {"estimator": "uno" if uno else "harrell", "horizon": horizon, "controls": controls}
    statistic = partial(naive.concordance, horizon=horizon or inf, uno=uno, controls=controls)
    assert_matches(call(rv.survival.concordance, rows, **options), statistic, rows)


@given(cohorts(), CONTROLS)
def test_pair_counts(rows, controls):
    pairs = list(naive.pairs(rows, inf, uno=False, controls=controls))
    found = call(rv.survival.count_pairs, rows, controls=controls)

    expected = [sum(weight for weight, won in pairs if won == credit) for credit in (1, 0, 0.5)]
    assert [found.concordant, found.discordant, found.tied] == pytest.approx(expected, abs=1e-9)


@given(ANY_DESIGN, CONTROLS)
def test_predictive_value(rows, controls):
    positive = [row for row in rows if row.score >= 0.5]
    assume(len({row.cluster or i for i, row in enumerate(positive) if row.time > HORIZON}) > 1)
    rows += [Row(5, 0, 1, cluster=cluster) for cluster in {row.cluster for row in rows}]
    curve = call(rv.survival.roc, rows, horizon=HORIZON, controls=controls)

    statistic = partial(naive.ppv, horizon=HORIZON, threshold=0.5, controls=controls)
    assert_matches(curve.at(0.5).ppv(), statistic, rows)
    sweep = curve.sweep()
    assert sweep["ppv"][sweep["threshold"] >= 0.5][0] == pytest.approx(statistic(rows))


@given(cohorts() | cohorts(clusters=True), CONTROLS)
def test_observed_risk_is_aalen_johansens(rows, controls):
    found = call(rv.survival.roc, rows, horizon=HORIZON, controls=controls).observed_risk()
    assert_matches(found, partial(naive.aalen_johansen, horizon=HORIZON), rows)


@given(ANY_DESIGN)
def test_calibration(rows):
    assume(any(row.score for row in rows))
    found = call(rv.survival.calibration, rows, horizon=HORIZON)

    def risk(rows):
        return naive.total(naive.at_horizon(rows, HORIZON)[0]) / naive.total(rows)

    def scaled(rows):
        return 1 - naive.brier(rows, HORIZON) / (risk(rows) * (1 - risk(rows)))

    def ratio(rows):
        return risk(rows) * naive.total(rows) / sum(row.weight * row.score for row in rows)

    assert_matches(found.brier, partial(naive.brier, horizon=HORIZON), rows, sample_variance=True)
    assert_matches(found.brier_skill, scaled, rows, sample_variance=True)
    assert_matches(found.observed, risk, rows)
    assert_matches(found.observed_expected, ratio, rows)


@given(cohorts())
def test_each_bin_has_its_own_curve(rows):
    bins = call(rv.survival.calibration, rows, horizon=HORIZON, bins=[0.5]).bins.to_dict()

    for lowest, n, observed in zip(bins["lowest"], bins["n"], bins["rate"], strict=True):
        own = [row for row in rows if (row.score >= 0.5) == (lowest >= 0.5)]
        last = max((row.time for row in own), default=0)
        unknown = last < HORIZON and any(row.time == last and not row.event for row in own)
        expected = float("nan") if unknown or not own else naive.aalen_johansen(own, HORIZON)
        assert (n, observed) == pytest.approx((len(own), expected), nan_ok=True)


@given(cohorts(events=(0, 1)))
def test_estimators_of_conditional_survival(rows):
    def value(estimator, **options):
        return call(rv.survival.auc, rows, horizon=HORIZON, estimator=estimator, **options).value

    assert value("kaplan-meier") == pytest.approx(naive.heagerty_kaplan_meier(rows, HORIZON))
    expected = naive.nearest_neighbour(rows, HORIZON, 0.2345)
    assert value("nearest-neighbour", span=0.2345) == pytest.approx(expected)


@given(cohorts(events=(0, 1)))
def test_estimators_from_a_cox_model(rows):
    # Early events at both ends of the scale keep the coefficient finite.
    rows += [Row(time, 1, score) for time in (0, 5) for score in (0, 1)]
    modelled = call(rv.survival.auc, rows, horizon=HORIZON, estimator="chambless-diao")
    incident = call(rv.survival.incident_auc, rows, horizon=HORIZON)

    assert modelled.value == pytest.approx(naive.chambless_diao(rows, HORIZON))
    assert incident["auc"] == pytest.approx(
        [naive.incident_auc(rows, at) for at in incident["time"]]
    )
