import numpy as np
import pytest
from hypothesis import assume, given

import rocval as rv
from tests.association.samples import has_two_units_a_class, tied_studies
from tests.naive import association as naive
from tests.studies import S, Y, close, limits, noted

RISKS = (0, 0.1, 0.25, 0.4, 0.5, 0.9, 1)
EDGES = [0.25, 0.5]
risk_studies = tied_studies(values=RISKS).map(
    lambda study: type(study)(**study.columns, direction="higher")
)


@given(risk_studies)
def test_each_index_is_a_mean_change_in_each_class(study):
    y, old, new, weight, cluster = naive.people(study)
    assume(has_two_units_a_class(y, cluster))
    found = rv.reclassification(study.y, study.a, study.b, EDGES, **study.design)

    before, after = np.digitize(old, EDGES), np.digitize(new, EDGES)
    changes = [new - old, np.sign(new - old), np.sign(after - before)]
    for index, change in zip([found.idi, found.continuous_nri, found.nri], changes, strict=True):
        cases, controls = naive.improvement(change, y, weight)
        parts = index.cases, index.controls, index.total
        assert [part.value for part in parts] == close([cases, controls, cases + controls])
        assert all(part.low - 1e-12 <= part.value <= part.high + 1e-12 for part in parts)
        if index is found.idi or not naive.is_simple(study):

            def total(weight, change=change):
                return sum(naive.improvement(change, y, weight))

            assert index.total.se == close(naive.se_of_means(total, y, weight, cluster), 1e-5, 1e-7)
    for kind, table in enumerate([found.controls, found.cases]):
        expected = np.zeros((3, 3))
        np.add.at(expected, (after, before), (y == kind) * weight / weight.mean())
        assert np.array([table[name] for name in table.columns[1:]]) == close(expected)


@given(risk_studies)
def test_net_benefit_is_the_mean_worth_of_the_decisions(study):
    y, risk, _, weight, cluster = naive.people(study)
    units = len(set(cluster))
    assume(units > 1)
    table = rv.net_benefit(study.y, study.a, EDGES, **study.design)

    for row, threshold in enumerate(EDGES):
        acts = risk >= threshold
        for name, treated in [("net_benefit", acts), ("treat_all", 1), ("gain", acts - 1.0)]:

            def worth(weight, treated=treated, threshold=threshold):
                return naive.net_benefit(treated, y, weight, threshold)

            variance = np.sum(naive.by_unit(naive.pulls(worth, weight), cluster) ** 2)
            variance *= 1 if study.cluster is None else units / (units - 1)
            prefix = "" if name == "net_benefit" else f"{name}_"
            assert table[name][row] == close(worth(weight))
            assert table[f"{prefix}se"][row] == close(np.sqrt(variance), 1e-5, 1e-7)
            assert table[f"{prefix}low"][row] <= table[name][row] <= table[f"{prefix}high"][row]


def test_a_given_base_rate_reweights_the_classes():
    risk = np.divide(S, 8)
    restated = rv.net_benefit(Y, risk, EDGES, prevalence=0.1)
    weighted = rv.net_benefit(Y, risk, EDGES, sample_weight=np.where(Y, 1, 9))
    for name in ("net_benefit", "treat_all", "gain"):
        assert restated[name] == close(weighted[name])
    assert restated["treat_all_low"] == close(restated["treat_all"])


def test_a_float32_risk_at_a_threshold_is_at_it():
    old, new = np.float32([0.1] * 6), np.float32([0.7] * 6)
    assert rv.reclassification(Y, old, new, 0.7).nri.cases_up == 1
    assert rv.net_benefit(Y, new, 0.7)["gain"] == close([0])


def test_nobody_moving_is_not_certainty():
    found = rv.reclassification(Y, [0.1] * 6, [0.2] * 6, 0.5)
    assert found.nri.total.value == 0
    assert found.nri.cases.low < -0.3
    assert found.nri.cases.high > 0.3


def test_one_case_gives_an_interval_for_the_controls_only():
    found = rv.reclassification([0, 0, 0, 1], [0.1, 0.2, 0.3, 0.4], [0.2, 0.1, 0.1, 0.6])
    for index in (found.idi, found.continuous_nri):
        assert np.isnan([*limits(index.cases), *limits(index.total)]).all()
        assert np.isfinite(limits(index.controls)).all()
    assert noted(found, "no interval")
    assert found.nri is found.cases is None


@pytest.mark.parametrize(
    ("risk", "options", "words"),
    [
        (S, {}, "percentages"),
        ([np.nan] + [0.5] * 5, {}, "missing value"),
        ([0.5] * 6, {"direction": "lower"}, "cannot apply"),
        ([0.5] * 6, {"thresholds": [20]}, "above 0 and below 1"),
        ([0.5] * 6, {"thresholds": [0.4, 0.2]}, "do not rise"),
        ([0.5] * 6, {"thresholds": []}, "Give from 1"),
        ([0.5] * 6, {"thresholds": range(10**12)}, "Give from 1"),
        ([0.5] * 6, {"count": Y}, "needs both"),
    ],
)
def test_bad_risks_and_thresholds_are_explained(risk, options, words):
    with pytest.raises(rv.InputError, match=words):
        rv.net_benefit(Y, risk, **options)
    with pytest.raises(rv.InputError, match=words):
        rv.reclassification(Y, [0.5] * 6, risk, **options)


def test_neither_risk_can_be_reversed():
    with pytest.raises(rv.InputError, match="cannot apply"):
        rv.reclassification(Y, [0.5] * 6, [0.5] * 6, direction=["higher", "lower"])


def test_added_value_needs_something_to_add_to():
    with pytest.raises(rv.InputError, match="adjust is empty"):
        rv.added_value(Y, S, [])


@pytest.mark.parametrize("types", [("f8", "f4"), ("f4", "f8"), ("f4", "f2")])
def test_the_same_risks_in_a_narrower_float_move_nobody(types):
    risk = np.array([0.1, 0.2, 0.3 - 1e-12, 0.6, 0.7, 0.9])
    found = rv.reclassification(Y, *map(risk.astype, types), thresholds=[0.3, 0.7])

    for moves in (found.nri, found.continuous_nri):
        assert moves.cases_up == moves.cases_down == moves.controls_up == moves.controls_down == 0
    assert found.idi.total.value == 0
    assert noted(found, "at that precision")
