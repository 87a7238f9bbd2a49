"""Faults that a longer search found, which the quick one may not meet."""

import pickle
from math import nan

import pytest

import rocval as rv
from tests.failure.calls import CALLS
from tests.failure.promises import answer, broken
from tests.failure.samples import Sample
from tests.studies import S, Y


def test_a_prevalence_that_would_underflow_is_refused():
    with pytest.raises(rv.InputError, match="too near 0 or 1"):
        rv.roc(Y, S).averages_by_chance(prevalence=5e-324)


def test_rounding_does_not_carry_a_limit_past_the_value():
    table = rv.roc([0, 1, 0, 1], [0, 0, 1, 1], sample_weight=[1e20, 1e-4, 1, 1]).at(1)

    found = table.nsd(method="auto")

    assert found.low <= found.value <= found.high


def test_a_corrected_odds_ratio_says_why_it_has_no_interval():
    found = rv.roc(Y, S, cluster=[1] * 6).at(3).dor(zero_cell=0.5)

    assert any("There is no interval" in note for note in found.notes)


def test_a_test_with_undefined_degrees_of_freedom_equals_its_copy():
    test = rv.TestResult(nan, nan, (1.0, nan), rv.roc(Y, S).auc(), "F")

    assert pickle.loads(pickle.dumps(test)) == test


def test_tests_that_overflow_or_cancel_are_refused_or_explained():
    huge = Sample(
        scores=("huge", "tied"),
        risks=("spread", "extreme"),
        times="constant",
        design="uneven weights",
        seed=9550,
    )
    tiny = Sample(
        4,
        scores=("tiny", "reversed"),
        risks=("spread", "constant"),
        design="uneven weights",
        seed=243,
    )

    assert not list(broken(answer(rv.point_biserial, CALLS["point_biserial"](huge)), {}))
    assert not list(broken(answer(rv.compare_strata, CALLS["compare_strata"](tiny)), {}))


def test_a_confidence_too_low_to_outreach_rounding_is_refused():
    surface = rv.multiclass.roc([0, 0, 1, 1, 2, 2], [1, 3, 2, 5, 4, 6], [0, 1, 2])
    with pytest.raises(rv.InputError, match=r"between 1e-9 and 1"):
        surface.vus(confidence_level=1e-16)
    volume = surface.vus(confidence_level=1e-9)
    assert volume.low < volume.value < volume.high
