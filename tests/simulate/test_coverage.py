"""The quick part of `make study`: default intervals keep their level, and are not too wide."""

from importlib import import_module
from itertools import product

import numpy as np
import pytest

import rocval as rv
from rocval.simulate import Binormal, Paired, run
from study import SUBJECTS, areas, indicators
from study.harness import Drawn, Grid, Row, known, simulated, table
from study.harness.cells import Interval
from study.populations import COHORTS, EQUAL_PAIRS, SCORES, SIZES, TESTS


def measured(rows, cells, n_studies):
    return list(Grid(rows, cells, n_studies).findings())


def assert_keeps_its_level(findings):
    assert min(found.held for found in findings) >= 0.925
    assert np.mean([found.held for found in findings]) <= 0.97


def test_the_auc_interval_keeps_its_level_where_delongs_does_not():
    findings = measured([areas.AUC], simulated(SCORES, SIZES[:4]), 1000)
    assert_keeps_its_level(findings)
    assert min(found.customary for found in findings) < 0.7


def test_the_paired_test_keeps_its_size_where_delongs_does_not():
    findings = measured([areas.PAIRED], simulated(EQUAL_PAIRS, SIZES[:3]), 1000)
    assert min(found.held for found in findings) >= 0.925
    assert min(found.customary for found in findings) < 0.88


@pytest.mark.parametrize(
    ("rows", "sizes"),
    [(indicators.OF_CLASSES[2:4], SIZES[:2]), (indicators.OF_COHORTS[:1], COHORTS[:3])],
)
def test_indicator_intervals_keep_their_level(rows, sizes):
    assert_keeps_its_level(measured(rows, simulated(TESTS, sizes), 1000))


def test_paired_shares_allow_for_disagreements_that_were_not_seen():
    findings = measured([indicators.PAIRED], simulated(EQUAL_PAIRS, SIZES[:2]), 1000)
    assert min(found.held for found in findings) >= 0.935


def test_the_paired_test_tells_a_model_from_its_revision():
    pair = Paired(Binormal(0.81), Binormal(0.8), correlation=0.999)
    found = run(pair, (30, 300), rng=1)
    assert found["power"][0] > 0.8
    assert found["coverage"][0] >= 0.925


def test_the_bootstrap_test_keeps_its_size_with_ten_cases():
    def compare(*study):
        return rv.compare_paired(*study, method="bootstrap", n_resamples=199, rng=1)

    pair = Paired(Binormal(0.9, sd=2), Binormal(0.9), correlation=0.5)
    assert run(pair, (10, 200), method=compare, n_studies=500, rng=1)["coverage"][0] >= 0.925


def test_the_band_allows_for_few_controls():
    cell = areas.band_cell(Binormal(0.85, sd=0.5), (500, 50))
    [found] = measured([areas.band_at(0.9)], [cell], 600)
    assert found.held >= 0.925


@pytest.mark.parametrize(
    ("subject", "name", "words", "n_studies"),
    [
        ("calibration", "`observed_expected_low`", "True, fault='too extreme'), 50,", 500),
        ("calibration", "`discrimination_slope`, eight sites", "False, fault='right'), 1100", 500),
        ("survival", "Scaled Brier score, weights", "0.03 and 1.0, effect 1.5", 400),
        ("fits", "Contaminated parameters", "(25, 25), continuous", 150),
    ],
)
def test_the_hardest_cells_keep_their_level(subject, name, words, n_studies):
    """Without the allowance that each needs, these cover 80 to 90%."""
    row, cell = next(
        (row, cell)
        for grid in import_module(f"study.{subject}").GRIDS
        for row, cell in product(grid.rows, grid.cells)
        if row.name == name and words in cell.label
    )
    [found] = measured([row], [cell], n_studies)
    assert found.held >= 0.925


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_grid_runs_and_saved_results_have_its_rows(subject, monkeypatch):
    module = import_module(f"study.{subject}")
    monkeypatch.setattr(module, "EVERYONE", 2000, raising=False)
    for grid in module.GRIDS:
        shares = grid.cells[0].measure(grid.rows, 100 if subject == "agreement" else 2, 1, True)
        assert len(shares) == len(grid.rows)
    names = {row.name for grid in module.GRIDS for row in grid.rows}
    assert {result["name"] for result in table.read(subject)} in (names, set())


def test_the_manual_shows_the_saved_results():
    assert table.page(SUBJECTS) == table.PAGE.read_text("utf-8")


@pytest.mark.parametrize(("z", "held", "is_rerun"), [(1.645, 0.9, True), (2.576, 0.99, False)])
def test_only_a_cell_near_the_goal_is_rerun_and_that_run_counts(z, held, is_rerun):
    drawn = []

    def draw(rng):
        drawn.append(rng.normal(3))
        return drawn[-1]

    row = Row("A normal mean", lambda x: Interval(x, x - z, x + z))
    [found] = measured([row], [Drawn("N(3, 1)", draw, known(3))], 500)

    assert len(set(drawn)) == 500 * (1 + 8 * is_rerun)
    assert found.is_rerun == is_rerun
    assert found.held == np.mean(abs(np.array(drawn[500 * is_rerun :]) - 3) <= z)
    assert found.held == pytest.approx(held, abs=0.015)
