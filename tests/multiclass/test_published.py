"""Against trinROC, bcROCsurface, DiagTest3Grp and pROC."""

import numpy as np
import pandas as pd
import pytest

from rocval import multiclass

MARKERS = [
    "alzheimer_kfront",
    "alzheimer_zpsy005",
    "alzheimer_ktemp",
    "ovarian_ca125",
    "ovarian_ca153",
]


@pytest.fixture(scope="module")
def entry(reference):
    """An entry's values, and a function that compares with them at its tolerance."""

    def find(name):
        found = reference[name]
        return found["values"], lambda value: pytest.approx(value, **found["tolerance"])

    return find


@pytest.fixture(params=MARKERS)
def marker(request, reference_data):
    study, score = request.param.split("_")
    file = reference_data / f"three_class_{study}.csv"
    return request.param, multiclass.roc("class", score, [1, 2, 3], data=file, nan_policy="omit")


def test_empirical_volume(entry, marker):
    (values, near), surface = entry(f"vus.{marker[0]}"), marker[1]
    volume = surface.vus()
    assert list(surface.sizes) == values["n"]
    assert [volume.value, volume.se**2] == near([values["vus"], values["variance"]])


def test_trinormal_volume(entry, marker):
    (values, near), surface = entry(f"vus_normal.{marker[0]}"), marker[1]
    for model, wanted in [("trinormal-mle", values["mle"]), ("trinormal", values)]:
        volume = surface.vus(model, method="wald")
        assert [volume.value, volume.se**2] == near([wanted["vus"], wanted["variance"]])
    assert [volume.low, volume.high] == near(values["ci95"])


def test_best_cutoffs(entry, marker):
    (values, near), surface = entry(f"youden3.{marker[0]}"), marker[1]
    best, wanted = surface.best_cutoffs("trinormal"), values["normal"]
    assert [*best.thresholds[0], best.youden] == near([wanted[k] for k in ("t1", "t2", "J")])
    assert best.correct == near(wanted["fractions"])
    variances = np.square([best.youden_se, best.lower_se, best.upper_se])
    assert variances == near([wanted[k] for k in ("var_J", "var_t1", "var_t2")])

    best, wanted = surface.best_cutoffs(), values["empirical"]
    assert best.youden == near(wanted["J"])
    # The reference names the last score below each cut, and rocval the first above it.
    below = surface.scores[np.searchsorted(surface.scores, best.thresholds) - 1]
    assert below == near(np.array(wanted["cutoffs"]))


def test_paired_volumes(entry, reference_data):
    values, near = entry("vus_paired.ovarian")
    given = {"data": reference_data / "three_class_ovarian.csv", "method": "wald"}
    for model, wanted in [("trinormal", values["normal"]), ("empirical", values["empirical"])]:
        test = multiclass.compare_paired("class", "ca125", "ca153", [1, 2, 3], model=model, **given)
        assert [test.statistic, test.pvalue] == near([wanted["z"], wanted["p"]])
    found = [test.estimate.value, test.estimate.se**2]
    assert found == near([wanted["difference"], wanted["variance"]])


def test_one_score_and_four_classes(entry, reference_data):
    values, near = entry("multiclass_single_score.asah")
    found = multiclass.pairwise(
        "gos6", "s100b", [1, 3, 4, 5], data=reference_data / "asah.csv", direction="lower"
    )
    assert found.value == near(values["auc"])
    assert found.parts["auc"] == near(values["pairwise"])


def test_hand_and_till(entry, reference_data):
    values, near = entry("multiclass_hand_till.pbc")
    frame = pd.read_csv(reference_data / "pbc_multiclass.csv")
    found = multiclass.hand_till("status", ["p0", "p1", "p2"], [0, 1, 2], data=frame)
    assert found.value == near(values["auc"])
