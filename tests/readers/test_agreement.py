"""Agreement between and within readers."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import rocval as rv
from rocval.readers import Study, agreement
from study import agreement as simulation
from tests.naive import reader_curves as naive
from tests.readers.tables import free_response, ratings


def frame_of(table):
    """From a row a case and a column a reader."""
    case, reader = np.indices(np.shape(table)).reshape(2, -1)
    return {"reader": reader, "case": case, "truth": case % 2, "rating": np.ravel(table)}


@pytest.mark.parametrize("measure", naive.DISTANCES)
@given(st.lists(st.sampled_from([None, 0, 1, 1, 2, 5.5]), min_size=36, max_size=36))
def test_any_design_is_as_defined(measure, given):
    reader, occasion, case = np.indices((3, 2, 6)).reshape(3, -1)
    frame = pd.DataFrame({"reader": reader, "occasion": occasion, "case": case, "truth": 0})
    frame = frame.assign(rating=given).dropna()
    series = {
        who: dict(own[["case", "rating"]].values)
        for who, own in frame.groupby(["reader", "occasion"])
    }
    assume(not np.isnan(naive.within(measure, series)))

    found = agreement(frame, measure)

    assert found.within["value"] == pytest.approx([naive.within(measure, series)])
    for value in found.between["value"]:
        assert value == pytest.approx(naive.between(measure, series), nan_ok=True)
    for first, second, value in zip(
        *map(found.pairs.__getitem__, ["first", "second", "value"]), strict=True
    ):
        two = {who: own for who, own in series.items() if who[0] in (first, second)}
        assert value == pytest.approx(naive.between(measure, two), nan_ok=True)
    for table in (found.between, found.pairs, found.within, found.readers):
        ordered = (table["low"] <= table["value"]) & (table["value"] <= table["high"])
        assert (ordered == ~np.isnan(table["value"])).all()


@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_two_readers_have_cohens_kappa(weights):
    table = np.random.default_rng(0).integers(0, 3, (60, 2)) + np.arange(60)[:, None] % 3
    found = agreement(frame_of(table), f"{weights}_kappa" if weights else "kappa")
    assert found.pairs["value"] == pytest.approx([cohen_kappa_score(*table.T, weights=weights)])


def test_the_intraclass_correlation_is_that_of_the_two_way_anova():
    rng, n, k = np.random.default_rng(1), 15, 4
    table = rng.normal(size=(n, k)) + rng.normal(size=(n, 1)) + rng.normal(size=k)
    cases, readers = k * table.mean(1).var(ddof=1), n * table.mean(0).var(ddof=1)
    error = (table.size * table.var() - (n - 1) * cases - (k - 1) * readers) / (n - 1) / (k - 1)
    expected = (cases - error) / (cases + (k - 1) * error + k * (readers - error) / n)
    for scale in (1, 1e-300, 1e300):
        found = agreement(frame_of(table * scale))
        assert (found.measure, found.between["value"][0]) == ("icc", pytest.approx(expected))


@pytest.mark.parametrize("measure", naive.DISTANCES)
def test_the_standard_error_is_close_to_the_jackknifes(measure):
    table = np.random.default_rng(2).integers(0, 3, (100, 3)) + np.arange(100)[:, None] % 3
    without = [agreement(frame_of(np.delete(table, k, 0)), measure) for k in range(100)]
    jackknife = np.sqrt(99 * np.var([found.between["value"] for found in without]))
    assert agreement(frame_of(table), measure).between["se"] == pytest.approx([jackknife], rel=0.02)


@pytest.mark.parametrize("scale", simulation.SCALES)
@pytest.mark.parametrize(("n_readers", "correlation"), [(2, 0.95), (4, 0.6)])
def test_intervals_keep_their_level_in_small_samples(scale, n_readers, correlation):
    panel, (_, measures) = (
        simulation.Panel(scale, n_readers, 1, correlation, 25),
        simulation.SCALES[scale],
    )
    assert panel.coverage(measures[0], 1000, seed=3, everyone=40_000).held > 0.925


def test_perfect_agreement_on_a_few_cases_is_not_certain():
    found = agreement(frame_of([[0, 0], [1, 1]] * 10)).between
    assert (found["value"][0], found["high"][0]) == (1, 1)
    assert 0.5 < found["low"][0] < 0.8


@pytest.mark.parametrize(("n_cases", "low"), [(30, 0.81), (200, 0.97)])
def test_close_agreement_on_a_fine_scale_allows_for_unseen_slips(n_cases, low):
    table = np.arange(n_cases)[:, None] + [0, 0.01]
    assert agreement(frame_of(table)).between["low"] == pytest.approx([low], abs=0.005)


def test_one_case_that_everybody_read_hardly_moves_the_allowance_for_slips():
    pairs = np.tile(np.transpose(np.triu_indices(10, 1)), (3, 1))
    readers, cases = pairs.ravel(), np.arange(len(pairs)).repeat(2)

    def low(reader, case):
        table = {"reader": reader, "case": case, "truth": case % 2, "rating": case + reader / 100}
        return agreement(table).between["low"][0]

    with_one_more = low(np.r_[readers, :10], np.r_[cases, [len(pairs)] * 10])
    assert with_one_more == pytest.approx(low(readers, cases), abs=0.01)


def test_no_limit_passes_minus_one():
    tables = np.random.default_rng(0).integers(3, size=(100, 4, 2))
    found = [agreement(frame_of(it), measure="quadratic_kappa").between for it in tables]
    assert not any(it["low"][0] < min(-1, it["value"][0]) for it in found)


def test_a_slip_within_one_reader_spoils_only_that_readers_pairs():
    reader, occasion, case = np.indices((3, 2, 20)).reshape(3, -1)
    table = {"reader": reader, "occasion": occasion, "case": case, "truth": case % 2}

    found = agreement(table | {"rating": case + occasion / 100})

    assert found.readers["low"][0] < 0.8
    assert found.within["low"] ** 3 == pytest.approx(found.readers["low"][:1], abs=1e-4)


@pytest.mark.parametrize("measure", naive.DISTANCES)
def test_ratings_that_never_vary_have_no_agreement(measure):
    found = agreement(frame_of(np.full((7, 2), 0.1)), measure)
    assert np.isnan(found.between["value"]).all()
    assert "every rating is the same" in found.notes[0]


def test_the_measure_fits_the_ratings():
    frame = ratings()
    decided = agreement(frame, threshold=4)
    assert (agreement(frame).measure, decided.measure) == ("quadratic_kappa", "kappa")
    assert decided == agreement(frame.assign(rating=frame["rating"] >= 4))
    assert pickle.loads(pickle.dumps(decided)) == decided
    assert "between readers, by kappa" in repr(decided)
    assert decided.to_dict()["within"]["value"] == []


def test_no_mark_is_the_lowest_rating():
    study = Study.from_marks(*free_response())
    table = study.to_table().to_pandas()
    assert agreement(study).between == agreement(table.replace(-np.inf, 0)).between


def test_agreement_needs_shared_cases():
    with pytest.raises(rv.InputError, match="read twice"):
        agreement(ratings().query("case % 3 + 1 == reader"))
