"""Time at risk."""

import numpy as np
import pytest

import rocval as rv


def _plain(options):
    return options | {"censoring_strata": None}


@pytest.mark.parametrize(
    "options",
    [
        {"cause": 1},
        {"cause": 2, "controls": "event-free"},
        {"cause": 1, "sample_weight": "weight", "cluster": "site", "censoring_strata": "sex"},
    ],
)
def test_the_numbers_at_a_horizon_are_the_librarys(cohort, found, options):
    given = {"data": cohort, "horizon": 300, **options}
    both = {"direction": ["higher", "lower"], **given}

    report = rv.validate("fate", ["total", "age"], [6, 35], time="days", **both)

    curve = rv.survival.roc("days", "fate", "age", direction="lower", **given)
    for name, expected in {
        "auc": curve.auc(),
        "concordance": rv.survival.concordance(
            "days", "fate", "age", direction="lower", **_plain(given)
        ),
        "base_rate": curve.observed_risk(),
        "ppv": curve.at(35).ppv(),
    }.items():
        estimate = found(report, name, "age")
        assert (estimate.value, estimate.low) == pytest.approx((expected.value, expected.low))
    for test in report.comparisons:
        at = None if test.thresholds == (None, None) else test.thresholds
        expected = rv.survival.compare_paired(
            "days",
            "fate",
            "total",
            "age",
            test.name,
            threshold=at,
            **(_plain(both) if test.name == "concordance" else both),
        )
        assert (test.estimate.value, test.pvalue) == (expected.estimate.value, expected.pvalue)
    assert len(report.comparisons) == 6
    assert (report.n, report.cohort.event) == (400, options["cause"])


def test_the_report_says_how_many_were_censored(found):
    time, event, score = [1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5]

    report = rv.validate(event, score, 4, time=time, horizon=3.5)

    assert found(report, "auc").value == pytest.approx(17 / 27)
    assert report.to_dict()["cohort"]["follow_up"]["n_censored"] == 1
    assert "Censored before the horizon: 1 (16.7%)" in report.to_text()
    assert "Time at risk" not in report.not_shown


def test_heavy_censoring_is_a_caution():
    report = rv.validate(
        [0, 1, 0, 1, 0],
        [1, 1, 1, 2, 2],
        time=[1, 2, 9, 2, 9],
        horizon=5,
        count=[600, 50, 150, 150, 50],
    )

    assert "Most people (60.0%) were censored" in report.cautions[-1]


def test_risks_at_a_horizon_are_the_librarys(cohort, found):
    given = {"data": cohort, "horizon": 300, "cause": 1}

    report = rv.validate("fate", "total", time="days", risk="risk", **given)

    bins = report.calibration_bins[0].table
    expected = rv.survival.calibration("days", "fate", "risk", bins=bins["lowest"][1:], **given)
    assert found(report, "brier", "risk") == expected.brier
    assert found(report, "observed_expected", "risk") == expected.observed_expected
    assert bins["rate"].tolist() == expected.bins["rate"].tolist()


@pytest.mark.parametrize(("n", "n_bins"), [(100, 1), (400, 4), (20_000, 10)])
def test_tenths_with_few_events_are_joined_as_the_library_joins_them(n, n_bins):
    rng = np.random.default_rng(1)
    risk = rng.uniform(0.02, 0.12, n)
    event_at, left_at = rng.exponential(-1 / np.log1p(-risk)), rng.exponential(4, n)
    time, event = np.minimum(event_at, left_at), event_at < left_at

    report = rv.validate(event, risk, time=time, horizon=1, risk=True)

    shown = report.calibration_bins[0].table
    usual = rv.survival.calibration(time, event, risk, horizon=1).bins
    assert len(shown) == len(usual) == n_bins
    assert shown["n"] == pytest.approx(usual["n"], abs=n / 20)


@pytest.mark.parametrize("asked", [{"risk": "risk"}, {"norms": {(0, 5): 0.2, (6, 12): 0.5}}])
def test_without_censoring_the_values_are_those_of_a_yes_or_no_outcome(cohort, asked):
    data = cohort | {"time": np.where(cohort["y"], 1, 3)}
    plain = {
        (f.name, f.score): f for f in rv.validate("y", "total", 6, data=data, **asked).findings
    }

    report = rv.validate("y", "total", 6, data=data, time="time", horizon=2, **asked)

    for found in report.findings:
        name = "auc" if found.name == "concordance" else found.name
        assert found.estimate.value == pytest.approx(plain[name, found.score].estimate.value)
