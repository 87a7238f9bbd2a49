"""The calls in the manual's tables run, and those that replace scikit-learn's give its numbers."""

import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from sklearn import metrics

import rocval as rv
from tests.readers.tables import free_response

DOCS = Path(__file__).parents[2] / "docs"
TRANSLATIONS = (DOCS / "other-packages.md").read_text("utf-8")
ROWS = [
    line
    for page in (TRANSLATIONS, (DOCS / "questions.md").read_text("utf-8"))
    for line in page.splitlines()
    if line.startswith("|")
]
CALLS = sorted(set(re.findall(r"`((?:rv|curve|table)\.[^`]+)`", "\n".join(ROWS))))
NUMBERS = re.findall(r"\| `(\w+(?:_score|_loss|_corrcoef)\(.*)` \| `(.*)` \|", TRANSLATIONS)


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    rng = np.random.default_rng(1)
    stage = np.arange(90) % 3
    y = (stage == 2).astype(int)
    a, b = stage + rng.normal(size=(2, 90))
    curve = rv.roc(y, a)
    study = rv.simulate.RoeMetz(separation=(1.9, 1.3)).sample(3, (15, 15), rng=1)
    frame = study.to_table().to_pandas()
    path = tmp_path_factory.mktemp("manual") / "study.csv"
    frame.to_csv(path, index=False)
    localized = (frame["truth"] * (rng.random(len(frame)) < 0.8)).astype(int)
    yield vars(metrics) | {
        "rv": rv,
        "y": y,
        "score": a,
        "a": a,
        "b": b,
        "w": rng.uniform(1, 3, 90),
        "risk": 1 / (1 + np.exp(2 - a)),
        "stage": stage,
        "probs": rng.dirichlet([1, 1, 1], 90),
        "group": np.arange(90) % 2,
        "time": rng.uniform(1, 900, 90),
        "cutoff": 1,
        "curve": curve,
        "other": rv.roc(y, b),
        "table": curve.at(1),
        "study": frame,
        "path": path,
        "one_reader": frame[frame["reader"] == 1],
        "located": frame.assign(localized=localized),
        "marks": rv.readers.Study.from_marks(*free_response()),
    }
    pyplot.close("all")


@pytest.mark.parametrize("call", CALLS)
def test_a_call_gives_a_result(call, names):
    assert eval(call, names) is not None


def test_scikit_learns_numbers_are_reproduced(names):
    assert len(NUMBERS) == 11
    for theirs, ours in NUMBERS:
        assert float(eval(ours, names)) == pytest.approx(eval(theirs, names), abs=1e-12), ours
