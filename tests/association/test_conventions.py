"""What holds for every function of association and incremental validity."""

import copy
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import rocval as rv
from tests.studies import DESIGNS, close, simulated

CALLS = {
    "odds ratio": lambda y, a, b, **given: rv.odds_ratio(y, a, **given),
    "adjusted": lambda y, a, b, **given: rv.odds_ratio(y, a, adjust=b, **given),
    "added value": lambda y, a, b, **given: rv.added_value(y, a, b, **given),
    "r": lambda y, a, b, **given: rv.point_biserial(y, a, **given),
    "two r": lambda y, a, b, **given: rv.compare_correlations(y, a, b, **given),
    "r in groups": lambda y, a, b, **given: rv.compare_correlations(y, a, by=b > 0, **given),
    "moves": lambda y, a, b, **given: rv.reclassification(y, expit(b), expit(a), 0.5, **given),
    "net benefit": lambda y, a, b, **given: rv.net_benefit(y, expit(a), [0.3, 0.6], **given),
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def numbers(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [number for part in parts for number in numbers(part)]
    return [value] if isinstance(value, float) else []


def answer(call, study, **given):
    return numbers(call(study.y, study.a, study.b, **study.design, **given).to_dict())


@each_call
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_form_of_the_data_changes_nothing(call, design):
    study = simulated(80, design)
    expected = close(answer(call, study), 1e-7, 1e-10)

    assert answer(call, study.take(np.random.default_rng(0).permutation(80))) == expected
    labelled = replace(study, y=np.where(study.y, "ill", "well"))
    assert answer(call, labelled, pos_label="ill") == expected
    gappy = study.take(np.r_[0, :80])
    gappy.a[0] = np.nan
    assert answer(call, gappy, nan_policy="omit") == expected
    if study.count is not None:
        repeated = study.take(np.repeat(np.arange(80), study.count))
        assert answer(call, replace(repeated, count=None)) == expected
    if study.sample_weight is not None:
        for scale in (1e-60, 1e60):
            rescaled = replace(study, sample_weight=scale * study.sample_weight)
            assert answer(call, rescaled) == expected


@each_call
def test_results_equal_their_copies_and_print(call):
    study = simulated(80)
    found = call(study.y, study.a, study.b)
    assert found == copy.deepcopy(found) == pickle.loads(pickle.dumps(found))
    assert json.loads(json.dumps(found.to_dict())) == found.to_dict()
    assert "object at" not in repr(found)
    with pytest.raises(AttributeError):
        found.notes = ()


@pytest.mark.parametrize("name", ["odds ratio", "adjusted", "r", "two r"])
def test_copies_within_a_cluster_add_nothing(name):
    study = simulated(80)
    once = replace(study, cluster=np.arange(80))
    found, expected = (
        CALLS[name](rows.y, rows.a, rows.b, cluster=rows.cluster)
        for rows in (once.take(np.tile(np.arange(80), 4)), once)
    )
    found, expected = (getattr(result, "test", result).estimate for result in (found, expected))
    assert found.se == close(expected.se, 1e-7)


@pytest.mark.parametrize(
    ("score", "known", "count", "limits"),
    [
        ("25858858", "28x25058", [1000, 1, 800, 1, 1, 1, 1, 1100], [2.416e34, 8.504e76]),
        ("88858828", "88508x52", [1, 200, 100, 1, 200, 400, 200, 1], [3.399e-35, 5.453e-9]),
        (
            "22882288",
            "028x0258",
            [1, 11_008_010, 7_006_009, 10**6, 10**6, 2_000_002, 10**6, 11_005_005],
            [3.902e32, 1.067e42],
        ),
    ],
)
def test_profile_limits_where_the_classes_are_nearly_separated(score, known, count, limits):
    """The limits are from nested root searches in SciPy. A digit is tenths, and x is ten."""
    columns = (["0123456789x".index(digit) / 10 for digit in it] for it in (score, known))

    found = rv.added_value(np.repeat([0, 1], 4), *columns, count=count).estimate

    np.testing.assert_allclose([found.low, found.high], limits, rtol=0.01)


def test_a_profile_limit_beside_the_kink_that_an_outlier_makes():
    """The limit is from nested root searches in SciPy."""
    outcome, score = [1, 0, 1, 1, 0, 0], [-0.193, -0.0731, 0.398, 0.602, -0.0977, -8.46]

    assert rv.odds_ratio(outcome, score, method="likelihood-ratio").per_point.low == close(
        0.9566, 1e-4
    )


def test_a_profile_limit_where_the_coefficients_are_huge_and_precise():
    found = rv.odds_ratio(
        [0, 1, 1, 1, 0, 1],
        [-117.5766, 234.58362, -531.78068, -159.83278, -1334.1965, 556.84421],
        adjust=[-0.18366978, -0.53116092, 0.45699747, -0.11622803, 1.7987091, -0.78534901],
        count=[100_000, 10, 10, 100_000, 100_000, 10],
    ).per_point

    assert found.high / found.value == close(1.047, 1e-3)


def test_a_profile_limit_on_the_cliff_that_a_wild_value_makes():
    """The limit is from nested root searches in SciPy."""
    found = rv.odds_ratio(
        [1, 0, 1, 0, 0, 0, 1, 0, 0, 1],
        [-0.427, 0.467, 2_790_000, -0.299, 1.99, 1.13, 0.37, 2.05, -0.67, 3],
        adjust=[4.19, -21.8, -7.58, -1.21, -3.18, -0.351, -0.149, -0.763, 0.305, -0.317],
        method="likelihood-ratio",
    ).per_point

    assert np.log(found.low) == close(1.6088e-6, 1e-3)
