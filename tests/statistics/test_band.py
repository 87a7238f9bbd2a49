"""Confidence bands for the curve."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rocval as rv
from tests import naive
from tests.studies import S, Y, close, simulated, studies

DRAWS = {"n_resamples": 200, "rng": 1}


def height(people, rate):
    """The top of the empirical curve at a false-positive rate, with straight lines across ties."""
    tables = [naive.cells(people, score) for score in sorted({p.score for p in people})[::-1]]
    fpr = [0, *(1 - naive.indicator("specificity", table) for table in tables)]
    tpr = [0, *(naive.indicator("sensitivity", table) for table in tables)]
    return np.interp(rate + 1e-13, fpr, tpr)


@given(studies(), st.booleans())
def test_a_band_surrounds_the_empirical_curve_in_the_order_asked(study, simultaneous):
    specificity = [0.5, 1, 0, 0.9, 0.25, 0.5]

    band = study.curve().band(specificity, simultaneous=simultaneous, **DRAWS)

    assert band["specificity"].tolist() == specificity
    heights = [height(study.people(), 1 - share) for share in specificity]
    assert band["sensitivity"] == close(heights, abs=1e-7)
    ordered = [np.zeros(6), band["low"], band["sensitivity"], band["high"], np.ones(6)]
    if "one cluster" in " ".join(band.notes):
        assert np.isnan([band["low"], band["high"]]).all()
    else:
        assert (np.diff(ordered, axis=0) >= 0).all(), band


def test_a_pointwise_band_approaches_the_binormal_standard_error():
    n, specificity = 4000, np.array([0.3, 0.5, 0.8])
    controls = stats.norm.ppf((np.arange(n) + 0.5) / n)
    cut = stats.norm.ppf(specificity)
    sensitivity, slope = stats.norm.sf(cut - 1), stats.norm.pdf(cut - 1) / stats.norm.pdf(cut)
    variance = (sensitivity * (1 - sensitivity) + slope**2 * specificity * (1 - specificity)) / n

    band = rv.roc(np.repeat([0, 1], n), [*controls, *controls + 1]).band(specificity, rng=1)

    assert band["high"] - band["low"] == close(2 * 1.96 * np.sqrt(variance), rel=0.06)


def test_a_simultaneous_band_contains_the_pointwise_one():
    curve = simulated(500, decimals=9).curve()

    narrow, wide = (curve.band(simultaneous=flag, rng=1) for flag in (False, True))

    assert len(wide) == 99
    assert (wide["low"] <= narrow["low"]).all()
    assert (wide["high"] >= narrow["high"]).all()
    assert (wide["high"] - wide["low"]).mean() > 1.2 * (narrow["high"] - narrow["low"]).mean()


@pytest.mark.parametrize(
    "specificity", [[], [90], [-0.1], [0.5, np.nan], [0.5, None], np.ma.masked_equal([0.5, 1], 1)]
)
def test_specificities_are_shares_and_none_is_missing(specificity):
    with pytest.raises(rv.InputError, match=r"shares (from 0 to 1|for specificity)"):
        rv.roc(Y, S).band(specificity)
