"""The report in many groups."""

from functools import partial

import numpy as np
import pytest

import rocval as rv
from benches.workloads import thirteen_levels

REPORTS = {
    "no cut-off": {},
    "a cut-off": {"cutoff": 6},
    "min_cell": {"min_cell": 10},
}


@pytest.mark.parametrize("kind", REPORTS)
def test_ten_thousand_groups(timed, kind):
    outcome, score = thirteen_levels(10**7)
    group = np.random.default_rng(0).integers(0, 10_000, 10**7)
    work = partial(rv.validate, outcome, score, by=group, **REPORTS[kind])
    name = f"`rv.validate`, 1e7 rows on 13 levels in 10,000 groups, {kind}"
    assert len(timed("alone", name, "rocval", work, target="3 s").subgroups.groups) == 10_000
