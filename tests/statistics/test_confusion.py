"""The 2x2 table's named intervals, its empty cells and its options."""

from itertools import pairwise
from math import exp, inf, isnan, nan, sqrt

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

import rocval as rv
from tests import naive
from tests.studies import close, limits, noted

Z = stats.norm.ppf(0.975)
CELLS = {"tp": 26, "fn": 15, "fp": 14, "tn": 58}
TABLE = rv.ConfusionTable(**CELLS)


full_tables = st.fixed_dictionaries(dict.fromkeys(CELLS, st.integers(1, 4) | st.integers(1, 500)))


def share(hits, misses, **options):
    return rv.ConfusionTable(tp=hits, fn=misses, fp=1, tn=1).sensitivity(**options)


def around(ratio, log_variance):
    return ratio * exp(-Z * sqrt(log_variance)), ratio * exp(Z * sqrt(log_variance))


def test_each_indicator_is_a_method_and_a_row_of_the_summary():
    summary = TABLE.indicators(confidence_level=0.9, prevalence=0.2)

    assert sorted(summary["name"]) == sorted(naive.INDICATORS)
    for row, name in enumerate(summary["name"]):
        found = getattr(TABLE, name)(confidence_level=0.9, prevalence=0.2)
        assert found.value == close(naive.indicator(name, CELLS, 0.2))
        for field in ("value", "se", "low", "high", "method"):
            assert summary[field][row] == getattr(found, field)


@pytest.mark.parametrize(("ours", "scipys"), [("wilson", "wilson"), ("wilson-cc", "wilsoncc")])
@given(hits=st.integers(0, 60), misses=st.integers(1, 60))
def test_wilsons_intervals_are_scipys(ours, scipys, hits, misses):
    for x in hits, misses:
        expected = stats.binomtest(x, hits + misses).proportion_ci(method=scipys)
        assert limits(share(x, hits + misses - x, method=ours)) == close(tuple(expected))


@example(hits=1, misses=3)
@example(hits=2, misses=1)
@given(hits=st.integers(0, 60), misses=st.integers(1, 60))
def test_the_default_for_a_share_is_agresti_and_coulls(hits, misses):
    n = hits + misses + Z**2
    centre = (hits + Z**2 / 2) / n
    margin = Z * sqrt(centre * (1 - centre) / n)
    published = max(centre - margin, 0), min(centre + margin, 1)
    exact = stats.binomtest(hits, hits + misses).proportion_ci(0.85)
    expected = min(published[0], exact.low), max(published[1], exact.high)

    assert limits(share(hits, misses, method="agresti-coull")) == close(published)
    assert limits(share(hits, misses)) == close(expected)
    is_widened = share(hits, misses).method == "Agresti-Coull, widened for few people"
    assert is_widened == (expected != published)


@pytest.mark.parametrize("people", range(1, 10))
def test_a_share_of_a_few_people_is_covered_whatever_it_is(people):
    hits, truth = np.arange(people + 1), np.linspace(0, 1, 2001)[:, None]
    low, high = np.transpose([limits(share(it, people - it)) for it in hits])
    covered = stats.binom.pmf(hits, people, truth) * ((low <= truth) & (truth <= high))

    assert covered.sum(axis=1).min() > 0.925 - 1e-9


@given(st.integers(0, 6), st.integers(1, 6))
def test_a_share_of_a_few_people_gets_wider_with_the_confidence(hits, misses):
    levels = np.linspace(0.05, 0.999, 60)
    low, high = np.transpose([limits(share(hits, misses, confidence_level=it)) for it in levels])

    assert np.diff(low).max() <= 1e-12
    assert np.diff(high).min() >= -1e-12


@given(full_tables)
def test_log_intervals_are_katzs_and_woolfs(cells):
    table, (tp, fn, fp, tn) = rv.ConfusionTable(**cells), map(cells.get, CELLS)
    log_variances = {
        "lr_positive": 1 / tp - 1 / (tp + fn) + 1 / fp - 1 / (fp + tn),
        "lr_negative": 1 / fn - 1 / (tp + fn) + 1 / tn - 1 / (fp + tn),
        "risk_ratio": 1 / tp - 1 / (tp + fp) + 1 / fn - 1 / (fn + tn),
        "dor": 1 / tp + 1 / fn + 1 / fp + 1 / tn,
    }

    for name, variance in log_variances.items():
        expected = around(naive.indicator(name, cells), variance)
        assert limits(table.estimate(name, method="log")) == close(expected), name


@given(full_tables, st.sampled_from([None, 0.05]))
def test_nnd_and_nsd_take_their_limits_from_the_predictive_values(cells, prevalence):
    table = rv.ConfusionTable(**cells)
    ppv, npv = table.ppv(prevalence=prevalence), table.npv(prevalence=prevalence)
    over = naive.table.over

    assert limits(table.nnd(prevalence=prevalence)) == close((1 / ppv.high, over(1, ppv.low)))
    assert limits(table.nsd(prevalence=prevalence)) == close([over(p, 1 - p) for p in limits(npv)])


@pytest.mark.parametrize(
    ("cells", "name", "value", "reason"),
    [
        ((0, 5, 0, 5), "ppv", nan, "nobody is rated high risk"),
        ((0, 5, 0, 5), "nnd", nan, "nobody is rated high risk"),
        ((0, 5, 0, 5), "lr_positive", nan, "nobody is rated high risk"),
        ((5, 0, 5, 0), "npv", nan, "nobody is rated low risk"),
        ((5, 0, 5, 0), "dor", nan, "nobody is rated low risk"),
        ((0, 0, 5, 5), "sensitivity", nan, "nobody had the outcome"),
        ((0, 0, 5, 5), "risk_ratio", nan, "nobody had the outcome"),
        ((5, 5, 0, 0), "youden", nan, "everybody had the outcome"),
        ((0, 5, 5, 5), "nnd", inf, "no true positives"),
        ((5, 0, 5, 5), "nsd", inf, "no false negatives"),
        ((5, 0, 5, 5), "risk_ratio", inf, "no false negatives"),
        ((5, 5, 0, 5), "lr_positive", inf, "no false positives"),
        ((5, 5, 0, 5), "dor", inf, "no false positives"),
        ((5, 5, 5, 0), "lr_negative", inf, "no true negatives"),
    ],
)
def test_what_is_undefined_or_infinite_says_why(cells, name, value, reason):
    tp, fn, fp, tn = cells

    found = rv.ConfusionTable(tp=tp, fn=fn, fp=fp, tn=tn).estimate(name)

    assert found.value == close(value)
    assert noted(found, reason)
    assert all(map(isnan, limits(found))) if isnan(value) else found.low < found.high == inf


@pytest.mark.parametrize(("added", "source"), [(0.5, "Haldane"), (1, "Singh")])
def test_a_zero_cell_correction_adds_to_all_four_cells_and_is_named(added, source):
    tp, fn, fp, tn = (cell + added for cell in (9, 4, 0, 17))

    found = rv.ConfusionTable(tp=9, fn=4, fp=0, tn=17).dor(zero_cell=added)

    assert found.value == close(tp * tn / (fp * fn))
    assert limits(found) == close(around(found.value, 1 / tp + 1 / fn + 1 / fp + 1 / tn))
    assert source in found.method


def test_a_zero_cell_correction_leaves_a_full_table_alone():
    assert TABLE.dor(zero_cell=1) == TABLE.dor()


@pytest.mark.parametrize("name", ["sensitivity", "specificity", "lr_positive", "dor", "youden"])
def test_a_prevalence_leaves_discrimination_alone(name):
    assert TABLE.estimate(name, prevalence=0.01) == TABLE.estimate(name)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("recall", {}, "Choose from .*'sensitivity'"),
        ("ppv", {"method": "exact"}, "Choose from .*'clopper-pearson'"),
        ("ppv", {"method": "log"}, "does not apply to ppv"),
        ("dor", {"method": "wilson"}, "does not apply to dor"),
        ("ppv", {"method": "wilson", "prevalence": 0.1}, "at a given prevalence"),
        ("ppv", {"zero_cell": 0.5}, "'dor' only"),
        ("dor", {"zero_cell": -1}, "0.5"),
        ("ppv", {"prevalence": 5}, "such as 0.05 for 5%"),
        ("ppv", {"confidence_level": 95}, "such as 0.95 for 95%"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_an_error(name, options, message):
    with pytest.raises(rv.InputError, match=message):
        TABLE.estimate(name, **options)


@pytest.mark.parametrize("tp", [-1, 0.5, nan, inf, "3", None, True, 0])
def test_cells_count_people_and_somebody_must_be_there(tp):
    with pytest.raises(rv.InputError, match=r"whole number|All four cells are 0"):
        rv.ConfusionTable(tp=tp, fn=0, fp=0, tn=0)


def test_clusters_that_agree_halve_the_deviate_at_most():
    y, scores = np.tile([0, 0, 1, 1, 1], 4), np.tile([0, 1, 0, 1, 1], 4)
    # Four clusters of two hits leave the low limit 3 / (1 - 1/2)² degrees of freedom. The misses
    # have a cluster each, so the high limit takes the normal.
    levels = 2 * stats.norm.cdf(stats.t.ppf(0.975, [12, np.inf]) / 2) - 1
    lower, upper = (rv.roc(y, scores).at(1).sensitivity(confidence_level=it) for it in levels)
    found = rv.roc(y, scores, cluster=np.arange(20) // 5).at(1).sensitivity()
    assert (found.low, found.high) == (close(lower.low), close(upper.high))


def test_a_ratio_holds_its_level_in_five_sites_that_shift_both_classes():
    rng, site, held = np.random.default_rng(0), np.arange(500) // 100, []
    for _ in range(1500):
        y = rng.random(500) < 0.3
        shifts = 0.75 * rng.normal(size=(5, 1)) + 0.37 * rng.normal(size=(5, 2))
        scores = 0.75 * y + shifts[site, y * 1] + 0.548 * rng.normal(size=500)
        found = rv.roc(y, scores, cluster=site).at(0.8).lr_positive()
        held.append(found.low <= stats.norm.cdf(-0.05) / stats.norm.cdf(-0.8) <= found.high)
    assert np.mean(held) >= 0.925


def verified(heavy_controls, controls_factor=1):
    """One in ten of those who test negative is verified, and no case is among them."""
    y, scores = np.repeat([1, 0, 0], [25, 30, 30]), np.repeat([1, 1, 0], [25, 30, 30])
    weights = np.where(scores == 0, heavy_controls, 1.0) * np.where(y, 1, controls_factor)
    return rv.roc(y, scores, sample_weight=weights)


def test_a_stratum_that_only_the_controls_show_may_hold_cases_too():
    curve, even = verified(10), verified(1)
    # If that stratum gave 1.5 missed cases a study, one study in five would see none.
    sensitivity = 25 / (25 + 1.5 * 10)

    assert curve.at(1).sensitivity().low < sensitivity < even.at(1).sensitivity().low
    assert curve.auc().low < (sensitivity + 300 / 330) / 2


@pytest.mark.parametrize("heavy", [1, 10])
def test_a_factor_on_one_class_moves_no_limit(heavy):
    curve, scaled = verified(heavy), verified(heavy, controls_factor=40)

    assert limits(scaled.auc()) == close(limits(curve.auc()))
    assert limits(scaled.at(1).sensitivity()) == close(limits(curve.at(1).sensitivity()))


def test_a_stratum_that_tests_negative_cannot_raise_the_sensitivity():
    y, scores = np.repeat([1, 1, 0, 0], [20, 10, 30, 30]), np.repeat([1, 0, 1, 0], [20, 10, 30, 30])
    weights = np.where((scores == 0) & (y == 0), 10.0, 1.0)
    found = rv.roc(y, scores, sample_weight=weights).at(1).sensitivity()
    even = rv.roc(y, scores).at(1).sensitivity()

    assert found.low < even.low - 0.05
    assert found.high == pytest.approx(even.high, abs=0.005)


def test_cases_who_may_be_lacking_can_only_lower_the_npv():
    y, scores = np.repeat([1, 1, 0, 0], [20, 4, 30, 600]), np.repeat([1, 0, 1, 0], [20, 4, 30, 600])
    # The negative controls weigh the same in all, but now show a heavy stratum.
    uneven = np.append(np.ones(54), np.tile([0.4, 1.6], 300))
    found = rv.roc(y, scores, sample_weight=uneven).at(1).npv()
    even = rv.roc(y, scores).at(1).npv()

    assert 1 - found.low > 1.2 * (1 - even.low)
    assert 1 - found.high == pytest.approx(1 - even.high, rel=0.05)


def test_a_cell_that_holds_little_of_its_class_is_charged_little_of_its_heavy_person():
    def npv(positive_cases):
        counts = [positive_cases, 4, 30, 100]
        y, scores = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
        return rv.roc(y, scores, sample_weight=np.resize([1, 9], len(y))).at(1).npv()

    few, many = npv(2), npv(40)

    assert many.value == close(few.value)
    assert few.low < many.low - 0.001


def test_a_stratum_that_gathers_among_the_cases_may_hold_true_positives():
    counts = [7, 20, 1, 70, 290]
    y, scores = np.repeat([1, 1, 1, 0, 0], counts), np.repeat([1, 0, 0, 1, 0], counts)
    weights = np.repeat([1, 1, 8, 1, 1], counts)
    found = rv.roc(y, scores, sample_weight=weights).at(1).ppv()

    assert found.high > 1.1 * rv.roc(y, scores).at(1).ppv().high


def test_a_ratio_of_shares_in_clusters_nests():
    y, rating, is_heavy, cluster = (
        np.array(list(map(int, digits)))
        for digits in (
            "010110010101000011101011101001",
            "110100111111001011101111111011",
            "000100000000000011000000100000",
            "551220014132414404432153203551",
        )
    )
    curve = rv.roc(y, rating, sample_weight=1 + 9 * is_heavy, cluster=cluster)

    found = [curve.at(0.5).risk_ratio(confidence_level=it) for it in (0.9, 0.95, 0.99, 0.999)]

    assert not any(wider.low > it.low for it, wider in pairwise(found))
