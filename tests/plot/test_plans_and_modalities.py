import numpy as np
import pytest

import rocval as rv


def test_power_is_drawn_against_what_varies(ax):
    by_size = [rv.power.auc(0.7, n_cases=n, method="wald") for n in (40, 20, 80)]
    by_area = [rv.power.auc(auc, n_cases=30, method="wald") for auc in (0.6, 0.7)]

    rv.plot.power({"AUC 0.7": by_size}, ax=ax)

    expected = sorted([plan.n_cases, plan.power] for plan in by_size)
    assert ax.lines[0].get_xydata().tolist() == expected
    assert ax.get_xlabel() == "Number of cases"
    assert rv.plot.power(by_area, ax=ax).get_xlabel() == "Difference"


def test_power_says_what_it_takes(ax):
    plan = rv.power.auc(0.7, n_cases=20, method="wald")

    with pytest.raises(rv.InputError, match="a list of plans"):
        rv.plot.power(plan, ax=ax)
    with pytest.raises(rv.InputError, match="Choose from"):
        rv.plot.power([plan], "n_readers", ax=ax)


def test_a_line_joins_each_readers_values(ax):
    study = rv.simulate.RoeMetz.standard("HH", 1.5).sample(4, (20, 20), rng=1)
    found = rv.readers.analyze(study)

    *readers, mean = rv.plot.modalities(found, ax=ax).lines

    values = found.readers["value"].reshape(2, 4)
    np.testing.assert_array_equal([line.get_ydata() for line in readers], values.T)
    np.testing.assert_allclose(mean.get_ydata(), values.mean(axis=1))
