"""The figures' data: true to the curve, and too coarse to single anybody out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("design", [{}, {"sample_weight": 1 + np.arange(2000) % 3}])
def test_each_point_is_on_the_curve(continuous, direction, design):
    given = {"direction": direction, **design}
    curve = rv.roc(*continuous(2000), **given)

    [outline] = rv.validate(*continuous(2000), 0.5, prevalence=0.1, **given).outlines

    bands = outline.bands
    assert 18 <= len(bands) <= 21
    assert bands["threshold"][0] is None
    assert bands["n_scores"].sum() == 2000
    for name in ("sensitivity", "specificity", "ppv", "npv"):
        tables = map(curve.at, bands["threshold"][1:])
        expected = [table.estimate(name, prevalence=0.1).value for table in tables]
        assert bands[name][1:] == pytest.approx(expected, rel=1e-12)
    shares = outline.rates["percentile_to"] - outline.rates["percentile_from"]
    assert shares @ outline.rates["rate"] == pytest.approx(0.1)


@given(
    scores=st.lists(st.integers(1, 80), min_size=10, max_size=200),
    cutoffs=st.lists(st.integers(1, 80), min_size=1, max_size=3, unique=True),
    is_risk=st.booleans(),
    weighted=st.booleans(),
)
def test_no_band_is_small_even_beside_the_tables_cutoffs(scores, cutoffs, is_risk, weighted):
    score, rows = np.array(scores) / 100, np.arange(len(scores))
    weights = 1 + rows % 4 if weighted else None
    asked = {"risk": is_risk, "sample_weight": weights, "n_resamples": 2}

    report = rv.validate(rows % 2, score, [cutoff / 100 for cutoff in cutoffs], **asked)

    drawn = [t for outline in report.outlines for t in outline.bands["threshold"][1:]]
    in_tables = [-np.inf, *report.rules[0].thresholds, np.inf]
    for bins in report.calibration_bins:
        in_tables += [*bins.table["lowest"], report.cohort.base_rate]
    for cut in drawn:
        for other in (*drawn, *in_tables):
            assert not 0 < abs((score >= cut).sum() - (score >= other).sum()) < 5


def test_the_norms_bins_are_kept_clear_of():
    score = np.arange(200)

    report = rv.validate(score % 2, score, 150, norms={(0, 101): 0.4, (102, 199): 0.6})

    assert set(range(10, 200, 10)) - set(report.outlines[0].bands["threshold"]) == {100}


def test_a_tiny_sample_has_no_figure(continuous):
    report = rv.validate(*continuous(9), 0.5)

    assert report.outlines == ()
    assert "<svg" not in report.to_html()


def test_rates_have_no_limits_where_bands_cannot_give_them(cohort):
    def columns(**design):
        return rv.validate("y", "total", data=cohort, **design).outlines[0].rates.columns

    assert "rate_low" in columns()
    assert "rate_low" not in (*columns(cluster="site"), *columns(time="days", horizon=300))
