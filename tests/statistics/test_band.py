"""Confidence bands for the curve."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rocval as rv
from study import part_designs
from study.harness import Row
from tests import naive
from tests.studies import S, Y, close, simulated, studies

SIMULTANEOUS = {"simultaneous": True, "n_resamples": 200, "rng": 1}


def height(people, rate):
    """The top of the empirical curve at a false-positive rate, with straight lines across ties."""
    tables = [naive.cells(people, score) for score in sorted({p.score for p in people})[::-1]]
    fpr = [0, *(1 - naive.indicator("specificity", table) for table in tables)]
    tpr = [0, *(naive.indicator("sensitivity", table) for table in tables)]
    return np.interp(rate + 1e-13, fpr, tpr)


@given(studies(), st.booleans())
def test_a_band_surrounds_the_empirical_curve_in_the_order_asked(study, simultaneous):
    specificity = [0.5, 1, 0, 0.9, 0.25, 0.5]

    band = study.curve().band(specificity, **(SIMULTANEOUS if simultaneous else {}))

    assert band["specificity"].tolist() == specificity
    heights = [height(study.people(), 1 - share) for share in specificity]
    assert band["sensitivity"] == close(heights, abs=1e-7)
    ordered = [np.zeros(6), band["low"], band["sensitivity"], band["high"], np.ones(6)]
    if "one cluster" in " ".join(band.notes):
        assert np.isnan([band["low"], band["high"]]).all()
    else:
        assert (np.diff(ordered, axis=0) >= 0).all(), band


@given(studies())
def test_a_pointwise_band_is_the_sensitivity_at_each_specificity(study):
    curve = study.curve()

    band = curve.band([0.9, 0, 0.25, 1], confidence_level=0.9)

    points = [curve.sensitivity_at(at, confidence_level=0.9) for at in band["specificity"]]
    for column, field in [("sensitivity", "value"), ("low", "low"), ("high", "high")]:
        np.testing.assert_array_equal(band[column], [getattr(point, field) for point in points])


@pytest.mark.parametrize("option", [{"n_resamples": 99}, {"rng": 1}, {"stratify": True}])
def test_a_pointwise_band_does_not_resample(option):
    with pytest.raises(rv.InputError, match="pointwise band has no use for"):
        rv.roc(Y, S).band(**option)


def test_a_pointwise_band_approaches_the_binormal_standard_error():
    n, specificity = 4000, np.array([0.3, 0.5, 0.8])
    controls = stats.norm.ppf((np.arange(n) + 0.5) / n)
    cut = stats.norm.ppf(specificity)
    sensitivity, slope = stats.norm.sf(cut - 1), stats.norm.pdf(cut - 1) / stats.norm.pdf(cut)
    variance = (sensitivity * (1 - sensitivity) + slope**2 * specificity * (1 - specificity)) / n

    band = rv.roc(np.repeat([0, 1], n), [*controls, *controls + 1]).band(specificity)

    assert band["high"] - band["low"] == close(2 * 1.96 * np.sqrt(variance), rel=0.06)


def test_a_simultaneous_band_contains_the_pointwise_one():
    curve = simulated(500, decimals=9).curve()

    narrow, wide = curve.band(), curve.band(simultaneous=True, rng=1)

    assert len(wide) == 99
    assert (wide["low"] <= narrow["low"]).all()
    assert (wide["high"] >= narrow["high"]).all()
    assert (wide["high"] - wide["low"]).mean() > 1.2 * (narrow["high"] - narrow["low"]).mean()


def test_a_simultaneous_band_holds_the_whole_curve_about_as_often_as_it_says():
    rng, y = np.random.default_rng(1), np.arange(160) < 60
    truth = stats.norm.sf(stats.norm.ppf(np.arange(99, 0, -1) / 100) - 1)
    curves = [rv.roc(y, y + rng.normal(size=160)) for _ in range(400)]

    bands = [curve.band(**SIMULTANEOUS) for curve in curves]

    held = [((band["low"] <= truth) & (truth <= band["high"])).all() for band in bands]
    assert 0.925 <= np.mean(held) < 0.99


@pytest.mark.parametrize(
    "specificity", [[], [90], [-0.1], [0.5, np.nan], [0.5, None], np.ma.masked_equal([0.5, 1], 1)]
)
def test_specificities_are_shares_and_none_is_missing(specificity):
    with pytest.raises(rv.InputError, match=r"shares (from 0 to 1|for specificity)"):
        rv.roc(Y, S).band(specificity)


def test_the_simultaneous_band_holds_a_nearly_perfect_curve():
    cell = part_designs.plain_band(rv.simulate.Binormal(0.99, 3), (15, 100))
    [[found]] = cell.measure([Row("", lambda band: band)], 250, 1, beside=False)
    assert found.answered == 250
    assert found.held > 0.925
