"""One cut-off in several strata."""

import pickle
from math import inf, isnan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

import rocval as rv
from tests.studies import DESIGNS, S, Y, close, limits, noted, simulated, studies

CELLS = ("tp", "fn", "fp", "tn")


def tables_of(*strata):
    return [rv.ConfusionTable(**dict(zip(CELLS, cells, strict=True))) for cells in strata]


def numbers(found):
    tests = found.association, found.homogeneity
    return found.odds_ratio.value, *limits(found.odds_ratio), *(test.statistic for test in tests)


@given(st.lists(st.tuples(*[st.integers(1, 40)] * 4), min_size=2, max_size=6))
def test_the_published_statistics_are_statsmodels(strata):
    peer = StratifiedTable([np.reshape(cells, (2, 2)) for cells in strata])

    found = rv.compare_strata(tables_of(*strata), method="tarone")

    expected = peer.oddsratio_pooled, *peer.oddsratio_pooled_confint()
    assert numbers(found)[:4] == close((*expected, peer.test_null_odds().statistic))
    if abs(peer.oddsratio_pooled - 1) > 1e-3:  # where its quadratic is not degenerate
        tarone = peer.test_equal_odds(adjust=True).statistic
        assert found.homogeneity.statistic == close(tarone, abs=1e-8)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_each_stratum_is_the_table_of_its_rows_in_any_order(design):
    study, by = simulated(240, design), np.resize(["west", "east", "north"], 240)
    order = np.random.default_rng(0).permutation(240)
    tables = {name: study.take(by == name).curve().at(0.5) for name in sorted(set(by))}

    found, shuffled = (
        rv.compare_strata(part.y, part.a, groups, threshold=0.5, **part.options)
        for part, groups in [(study, by), (study.take(order), by[order])]
    )

    assert numbers(shuffled) == close(numbers(found))
    assert list(found.strata["stratum"]) == list(tables)
    for row, table in enumerate(tables.values()):
        expected = [*(getattr(table, cell) for cell in CELLS), *limits(table.dor())]
        assert [found.strata[name][row] for name in (*CELLS, "low", "high")] == close(expected)
    if "cluster" not in design:
        assert numbers(rv.compare_strata(tables)) == close(numbers(found))


def test_equal_weights_and_copies_in_a_cluster_add_no_evidence():
    study, by = simulated(600), np.arange(600) % 3

    def found(**options):
        return numbers(rv.compare_strata(study.y, study.a, by, threshold=0.5, **options))

    assert found(sample_weight=np.full(600, 1e-30)) == close(found())
    assert found(count=np.full(600, 4), cluster=np.arange(600)) == close(found(), rel=5e-3)


def test_matched_pairs_give_mcnemars_test():
    found = rv.compare_strata(tables_of(*[(1, 0, 0, 1)] * 15, *[(0, 1, 1, 0)] * 5, (1, 0, 1, 0)))

    assert (found.odds_ratio.value, found.association.statistic) == close((3, 10**2 / 20))
    assert noted(found, "1 of the 21 strata")
    assert "sparse" in found.homogeneity.method


def test_an_infinite_odds_ratio_keeps_a_lower_limit():
    found = rv.compare_strata(tables_of(*[(1, 0, 0, 1)] * 12))
    mirrored = rv.compare_strata(tables_of(*[(0, 1, 1, 0)] * 12))

    wilson = stats.binomtest(12, 12).proportion_ci(method="wilson").low
    assert numbers(found)[:3] == close((inf, wilson / (1 - wilson), inf))
    assert mirrored.odds_ratio.high == close(1 / found.odds_ratio.low)
    assert noted(found.homogeneity, "no test of equal odds ratios")


@given(studies(), st.integers(1, 4))
def test_whatever_is_undefined_says_why(study, count):
    by = np.arange(len(study.y)) % count

    found = rv.compare_strata(study.y, study.a, by, threshold=study.a[0], **study.options)

    ratio = found.odds_ratio
    assert ratio.low <= ratio.value <= ratio.high or (isnan(ratio.low) and ratio.notes)
    for test in (found.association, found.homogeneity):
        assert 0 <= test.pvalue <= 1 or (isnan(test.pvalue) and test.notes)


@pytest.mark.parametrize(
    ("strata", "size", "design"), [(100, 4, None), (4, 100, "weights"), (3, 100, "clusters")]
)
@pytest.mark.parametrize("ratio", [1, 4])
def test_the_defaults_hold_their_level(strata, size, design, ratio):
    rng, rows, errors = np.random.default_rng(4), strata * size, []
    cluster = np.arange(rows) % 50 if design == "clusters" else np.arange(rows)
    limit_of = stats.norm.ppf([0.3, 0.3 * ratio / (0.7 + 0.3 * ratio)])
    for _ in range(600):
        shared, own = rng.normal(size=(2, 2, rows))
        outcome, rating = 0.8 * shared[:, cluster] + 0.6 * own
        y = (outcome > 0.3).astype(int)
        options = {"weights": {"sample_weight": rng.lognormal(0, 0.8, rows)}}
        options["clusters"] = {"cluster": cluster}
        by = np.arange(rows) // size
        found = rv.compare_strata(
            y, rating < limit_of[y], by, threshold=1, **options.get(design, {})
        )
        missed = not found.odds_ratio.low <= ratio <= found.odds_ratio.high
        rejected = ratio == 1 and found.association.pvalue < 0.05
        errors.append([found.homogeneity.pvalue < 0.05, rejected, missed])

    assert all(np.mean(errors, axis=0) <= [0.065, 0.065, 0.075])


@pytest.mark.parametrize(("strata", "size", "clusters"), [(60, 5, None), (3, 100, 6)])
def test_homogeneity_spends_its_level_in_sparse_strata_and_few_clusters(strata, size, clusters):
    rng, by = np.random.default_rng(1), np.arange(strata).repeat(size)
    options = {"cluster": np.arange(len(by)) % clusters} if clusters else {}

    found = [
        rv.compare_strata(*rng.integers(2, size=(2, len(by))), by, threshold=1, **options)
        for _ in range(1000)
    ]

    assert 0.02 <= np.mean([each.homogeneity.pvalue < 0.05 for each in found]) <= 0.065


def test_the_result_is_a_value():
    by = ["a", "b", "a", "b", "a", None]

    found = rv.compare_strata(Y, S, by, threshold=4, nan_policy="omit")

    assert pickle.loads(pickle.dumps(found)) == found
    assert found.to_dict()["strata"]["tp"] == [1, 0]
    assert repr(found).count("Left out for missing values: 1 row") == 1


ROWS, TABLES = (Y, S, [0, 1] * 3), tables_of((1, 2, 3, 4), (4, 3, 2, 1))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (ROWS, {}, "Give threshold="),
        ((Y, S), {"threshold": 3}, "Give by="),
        ((Y, S, [0, 1, 0, 1, 0, np.nan]), {"threshold": 3}, "by has 1 missing value"),
        (ROWS, {"threshold": 3, "cluster": S, "method": "tarone"}, "independent rows"),
        (ROWS, {"threshold": 3, "sample_weight": S, "continuity": True}, "independent rows"),
        (([rv.roc(Y, S, cluster=S).at(3)] * 2,), {}, "a cluster may be in several"),
        ((TABLES,), {"threshold": 3}, "their cut-offs already"),
        ((TABLES,), {"method": "zelen"}, "Choose from 'auto'"),
        ((Y,), {}, "list or a dict of ConfusionTables"),
    ],
)
def test_what_cannot_be_honoured_is_an_error(arguments, options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.compare_strata(*arguments, **options)
