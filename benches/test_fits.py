"""Fits through the public API. MRMCaov's times are scaled by a sort on this machine."""

import numpy as np
import pytest

import rocval as rv

# The first reader of the first modality in Van Dyke's study.
Y = np.repeat([0, 1], [69, 45])
RATING = np.repeat(np.tile(np.arange(1, 6), 2), [47, 9, 10, 2, 1, 4, 1, 2, 10, 28])
# On a machine where NumPy sorts 1e7 doubles in 134 ms: MRMCaov's seconds, and the goal.
SORT_SECONDS = 0.134
IN_R = {"binormal": (0.021, 0.0002), "proper": (0.090, 0.003)}


@pytest.mark.parametrize("contestant", ["rocval", "MRMCaov, scaled by `np.sort`"])
@pytest.mark.parametrize("model", IN_R)
def test_one_reader(timed, model, contestant):
    (theirs, goal), numbers = IN_R[model], np.random.default_rng(0).random(10**7)
    row, target = f"{model} fit and its area's interval, one reader", round(theirs / goal)
    if contestant == "rocval":
        timed("peers", row, contestant, lambda: rv.roc(Y, RATING).fit(model).auc(), target=target)
    else:
        timed("peers", row, contestant, lambda: np.sort(numbers), SORT_SECONDS / theirs, target)


@pytest.mark.parametrize("model", ["binormal", "proper", "bigamma", "contaminated", "kernel"])
def test_continuous_scores(timed, model):
    rng = np.random.default_rng(0)
    y = rng.random(100_000) < 0.3
    x = rng.normal(1.5 * y, 1 + 0.4 * y)
    row, goal = f"{model} fit, 100,000 continuous scores", "0.3 s" if model == "binormal" else None
    area = timed("alone", row, "rocval", lambda: rv.roc(y, x).fit(model).auc(), target=goal)
    assert area.value == pytest.approx(rv.auc(y, x), abs=0.02)
