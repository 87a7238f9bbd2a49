"""Planning and simulation, each checked by the other."""

import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats

import rocval as rv
from rocval.power import ReaderComponents, ReaderConjecture, readers
from rocval.simulate import RoeMetz

PARTS = ReaderComponents(
    modality_reader=2e-4, error=8e-4, cov1=3e-4, cov2=3e-4, cov3=2e-4, n_cases=40, n_controls=60
)
GUESS = ReaderConjecture(accuracy=0.8, range_between=0.1, range_within=0.02, r1=0.6, ratio=1.5)


def test_the_test_keeps_its_level_and_the_intervals_theirs():
    settings = product(["HH", "HL", "LH", "LL"], [0.75, 1.5, 2.5], [(10, 90), (25, 25)])
    found = [
        RoeMetz.standard(structure, separation).run(5, size, n_studies=250, rng=seed)
        for seed, (structure, separation, size) in enumerate(settings)
    ]
    rejection, coverage = ([it[name][0] for it in found] for name in ("rejection", "auc_coverage"))
    assert 0.035 < np.mean(rejection) < 0.06
    assert 0.94 < np.mean(coverage) < 0.975
    assert min(coverage) > 0.9


def test_the_generator_has_the_stated_areas_and_variances():
    model = RoeMetz((1.0, 2.0), 0.05, 0.02, 0.4, 0.1, 0.3, 0.2, sd=1.5)
    found = model.run(5, (30, 30), n_studies=1000, rng=1)
    assert abs(found["auc_bias"][0]) < 0.006
    assert abs(found["bias"][0]) < 0.005
    assert found["estimated_se"][0] == pytest.approx(found["se"][0], rel=0.1)
    study = model.sample(3, (4000, 4000), rng=2)
    normal, diseased = np.split(study.readings.rating.reshape(6, -1), 2, axis=1)
    # With itself, another reader, and then the same two under the other modality.
    wanted = np.array([1, 0.5, 0.7, 0.4])
    assert np.cov(normal)[0, [0, 1, 3, 4]] == pytest.approx(wanted, abs=0.06)
    assert np.cov(diseased)[0, [0, 1, 3, 4]] == pytest.approx(1.5**2 * wanted, abs=0.14)
    assert study == model.sample(3, (4000, 4000), rng=2)


def test_planned_power_is_what_simulated_studies_have():
    model = RoeMetz((1.6, 1.2), reader=0.0055, modality_reader=0.0055)
    pilot = model.sample(60, (800, 1200), rng=1)
    plan = readers(pilot, n_readers=8, difference=model.auc[0] - model.auc[1], power=0.8)
    found = model.run(8, (plan.n_cases, plan.n_controls), n_studies=600, rng=2)
    assert found["rejection"][0] == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize("difference", [-0.03, 0, 0.02, 0.3])
@pytest.mark.parametrize("n_readers", [2, 7])
def test_power_is_that_of_noncentral_t(n_readers, difference):
    def plan(**keywords):
        return readers(PARTS, n_readers=n_readers, n_total=200, difference=difference, **keywords)

    def beyond(gap, alpha):
        return stats.nct.sf(stats.t.isf(alpha, df), df, gap / se)

    error = 2e-4 + (4e-4 + n_readers * 1e-4) / 2
    se, df = np.sqrt(2 * error / n_readers), (n_readers - 1) * (error / 4e-4) ** 2
    critical = stats.f.isf(0.05, 1, df)
    two_sided = stats.ncf.sf(critical, 1, df, (difference / se) ** 2) if difference else 0.05
    assert (plan().power, plan().se, plan().df) == pytest.approx((two_sided, se, df))
    above = beyond(difference + 0.05, 0.05)
    assert plan(alternative="greater", margin=0.05).power == pytest.approx(above)
    if difference < 0.05:
        below = beyond(0.05 - difference, 0.05)
        assert plan(alternative="less", margin=0.05).power == pytest.approx(below)
        assert plan(margin=0.05).power == pytest.approx(max(above + below - 1, 0))


@pytest.mark.parametrize("fixed", [None, "readers", "cases"])
@pytest.mark.parametrize("basis", [PARTS, GUESS])
def test_each_quantity_can_be_solved_for(basis, fixed):
    def power(n_readers, n_total, difference=0.05):
        sizes = {"n_readers": n_readers, "n_total": n_total}
        return readers(basis, difference=difference, fixed=fixed, **sizes).power

    plan = readers(basis, n_readers=8, difference=0.05, power=0.8, fixed=fixed)
    assert power(8, plan.n_total - 3) < 0.8 <= plan.power == power(8, plan.n_total)
    assert plan.n_controls == pytest.approx(1.5 * plan.n_cases, abs=1.5)
    assert plan.n_cases == pytest.approx(plan.exact_cases, abs=1)
    assert pickle.loads(pickle.dumps(plan)) == plan
    fewest = readers(basis, n_total=150, difference=0.05, power=0.8, fixed=fixed).n_readers
    assert power(fewest - 1, 150) < 0.8 <= power(fewest, 150)
    smallest = readers(basis, n_readers=8, n_total=150, power=0.8, fixed=fixed).difference
    assert power(8, 150, smallest) == pytest.approx(0.8)


def test_a_pilot_of_one_class_plans_alike_by_both_methods():
    study = RoeMetz().sample(6, (40, 60), rng=1)
    plans = [
        readers(
            rv.readers.analyze(study, "sensitivity", threshold=0.7, method=method),
            n_readers=8,
            n_total=300,
            difference=0.05,
        )
        for method in ("or", "dbm")
    ]
    assert plans[0].power == pytest.approx(plans[1].power)
    assert repr(plans[0]).startswith("8 readers and 300 cases (120 diseased, 180 normal)")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: readers(PARTS, n_readers=5), "exactly one"),
        (lambda: readers(PARTS, n_readers=1, n_total=50, power=0.8), "from 2 to"),
        (lambda: readers(PARTS, n_readers=3, difference=0.01, power=0.8), "more readers"),
        (lambda: readers(PARTS, n_total=20, difference=0.01, power=0.8), "more cases"),
        (lambda: readers(PARTS, n_readers=5, n_total=50, power=0.8, margin=0.1), "equivalence"),
        (lambda: readers(PARTS, n_readers=5, n_total=50, power=0.01), "more than alpha"),
        (lambda: readers(replace(PARTS, cov1=1), n_readers=5, n_total=9, power=0.8), "no error"),
        (lambda: readers(RoeMetz([1]).sample(3, (5, 5)), n_readers=5, n_total=9, power=0.8), "two"),
        (lambda: replace(GUESS, r2=0.9), "r2 - r3"),
        (lambda: replace(GUESS, range_between=10), "from 0 to 1"),
        (lambda: RoeMetz(error=-1), "variance"),
        (lambda: RoeMetz("high"), "Give a number"),
        (lambda: RoeMetz.standard("HH", 1), "0.75, 1.5 or 2.5"),
        (lambda: RoeMetz().sample(1000, (10**7, 10**7)), "readings"),
        (lambda: RoeMetz([1]).run(5, (9, 9)), "two modalities"),
        (lambda: RoeMetz().run(1, (9, 9)), "two readers"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rv.InputError, match=message):
        call()


def test_the_analysis_in_a_report_is_a_pilot_too():
    study, size = RoeMetz().sample(5, (30, 30), rng=1), {"n_readers": 5, "n_total": 99}
    pilots = (
        rv.readers.report(study, method="dbm").analysis,
        rv.readers.analyze(study, method="dbm"),
    )
    first, second = (readers(pilot, difference=0.05, **size) for pilot in pilots)
    assert first == second
