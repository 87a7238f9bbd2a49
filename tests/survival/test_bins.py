"""The bins of a calibration at a horizon."""

import numpy as np
import pytest

import rocval as rv

RISKS = np.linspace(0.001, 0.2, 200)


def bins_with(cases, risks=RISKS, **options):
    """Those people have the event, and nobody is censored before the horizon."""
    event = np.isin(np.arange(len(risks)), cases)
    return rv.survival.calibration(2 - event, event, risks, horizon=1.5, **options).bins


def test_tenths_are_joined_until_each_is_due_five_events():
    # The first five tenths hold 25% of the stated risk, the next three 39% and the last two 36%.
    bins = bins_with(range(0, 200, 10))

    assert bins["n"].tolist() == [100, 60, 40]
    assert bins["observed"].tolist() == [10, 6, 4]


@pytest.mark.parametrize("n_cases", [0, 1, 9])
def test_a_few_events_make_one_bin(n_cases):
    assert bins_with(range(n_cases))["n"].tolist() == [200]


def test_a_tenth_with_many_more_events_than_stated_stands_alone():
    bins = bins_with([*range(10), *range(100, 200, 10)])

    assert (bins["n"][0], bins["observed"][0]) == (20, 10)
    assert bins["ratio_low"][0] > 20


def test_many_events_give_tenths():
    assert bins_with(range(0, 200, 2), 0.4 + RISKS)["n"].tolist() == [20] * 10


def test_few_risks_and_bins_that_were_asked_for_are_never_joined():
    assert len(bins_with([199], np.repeat(RISKS[::10], 10))) == 20
    assert len(bins_with([199], bins=10)) == 10


def test_events_of_unequal_weight_count_as_fewer():
    cases, weights = range(0, 200, 10), np.ones(200)
    assert bins_with(cases, sample_weight=1e-3 * weights)["n"].tolist() == [100, 60, 40]

    weights[100] = 10  # Twenty events are then worth 29² / 119, or seven.
    assert len(bins_with(cases, sample_weight=weights)) == 1


@pytest.mark.parametrize("design", ["sample_weight", "cluster"])
def test_a_bin_is_calibrated_as_its_people_would_be_alone(design):
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.05, 0.9, 300)
    event, end = rng.exponential(-1 / np.log1p(-risk)), rng.exponential(3, 300)
    columns = {"time": np.minimum(event, end), "event": event <= end, "y_prob": risk}
    columns[design] = rng.integers(1, 12, 300)

    bins = rv.survival.calibration(**columns, horizon=1, bins=[0.3]).bins
    alone = rv.survival.calibration(
        **{name: it[risk >= 0.3] for name, it in columns.items()}, horizon=1
    )

    for name, expected in {"rate": alone.observed, "ratio": alone.observed_expected}.items():
        found = [bins[name + part][1] for part in ("", "_se", "_low", "_high")]
        assert found == pytest.approx([expected.value, expected.se, expected.low, expected.high])


def test_a_case_who_is_heavy_by_chance_does_not_excuse_a_high_ratio():
    def gains(weights):
        """Equal risks foretell nothing, so the ratio's limits are otherwise the rate's."""
        bins = bins_with(range(10), np.full(200, 0.05), sample_weight=weights)
        return [0.05 * bins[f"ratio_{end}"][0] / bins[f"rate_{end}"][0] for end in ("low", "high")]

    is_case, one_in_ten = np.arange(200) < 10, np.where(np.arange(200) % 10, 1.0, 5.0)
    low, high = gains(one_in_ten + 4 * (np.arange(200) == 1))
    assert low > 1.01
    assert high == pytest.approx(1)
    for by_outcome in (np.where(is_case, 5, 1), np.where(is_case, 1, 5)):
        assert gains(by_outcome) == pytest.approx([1, 1])


def test_edges_give_the_rows_of_a_binary_calibration():
    edges, event = [0, 0.1, 0.9, 0.95, 1], np.arange(200) % 10 == 0
    bins, binary = (
        bins_with(range(0, 200, 10), bins=edges),
        rv.calibration(event, RISKS, bins=edges),
    )

    for name in ("lowest", "highest", "n", "observed", "risk", "rate", "ratio"):
        assert bins[name] == pytest.approx(binary.bins[name], nan_ok=True)
    assert "Nobody has a stated risk" in bins["notes"][-1]


def test_what_is_joined_or_undefined_says_why():
    assert "joined" in bins_with(range(9)).notes[0]
    assert not bins_with(range(9), bins=2).notes

    found = rv.survival.calibration([1, 2, 3, 4], [0] * 4, [0.9, 0.9, 0.1, 0.1], horizon=3)
    assert "Follow-up at these risks" in found.bins["notes"][1]
    assert found.brier_skill.notes[0] in repr(found)
