"""An interval holds every interval of a lower confidence, however small the sample."""

import numpy as np
import pytest
from hypothesis import given

from tests.naive import INDICATORS
from tests.studies import DESIGNS, limits, simulated, studies

LEVELS = (0.01, 0.2, 0.5, 0.68, 0.8, 0.9, 0.93, 0.95, 0.97, 0.99, 0.999, 0.99999)
AVERAGES = ("average_ppv", "ppv_skill", "nnd_skill", "average_npv", "npv_skill", "nsd_skill")


def assert_nested(estimates_at):
    found = [estimates_at(confidence_level=level) for level in LEVELS]
    for name in found[0]:
        ends = np.array([limits(each[name]) for each in found])
        # The arctangent makes infinite limits comparable.
        outward = np.diff(np.arctan(ends), axis=0) * [-1, 1]
        assert not (outward < -1e-7).any(), (name, ends)


def assert_counted_estimates_nest(curve, threshold):
    table = curve.at(threshold)

    def estimates(**level):
        found = {"auc": curve.auc(**level)}
        for rate in (None, 0.05):
            how = {"prevalence": rate, **level}
            averages = curve.averages(**how)
            found |= {(name, rate): getattr(averages, name) for name in AVERAGES}
            for name in ("phi", "kappa", *INDICATORS.keys() - {"base_rate"}):
                found[name, rate] = (
                    getattr(table, name)(**how)
                    if name in ("phi", "kappa")
                    else table.estimate(name, **how)
                )
        return found

    assert_nested(estimates)


@given(studies())
def test_the_auc_indicators_and_averages(study):
    assert_counted_estimates_nest(study.curve(), study.a[0])


def tiny(design, seeds):
    made = (simulated(6 + seed % 12, DESIGNS[design], seed=seed) for seed in range(seeds))
    return [study for study in made if 0 < study.y.mean() < 1]


@pytest.mark.parametrize("design", DESIGNS)
def test_the_same_with_few_ties(design):
    for study in tiny(design, 40):
        assert_counted_estimates_nest(study.curve(), 0.5)


@pytest.mark.parametrize("model", ["binormal", "proper", "bigamma", "contaminated"])
@pytest.mark.parametrize("design", ["plain", "weights", "clusters"])
def test_fits(model, design):
    def estimates(**level):
        return fit.indices(**level) | {
            "area": fit.auc(**level),
            "part": fit.partial_auc(specificity=(0.8, 1), **level),
            "point": fit.sensitivity_at(0.9, **level),
        }

    for study in tiny(design, 4 if model == "bigamma" else 12):
        fit = study.curve().fit(model)
        assert_nested(estimates)
