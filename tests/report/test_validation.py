import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rocval as rv
from rocval.statistics.indicators import INDICATORS

Y, S = [0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]


def values(report):
    return dict(zip(report.indicators["name"], report.indicators["value"], strict=True))


def test_the_first_jungle(jungle):
    expected = {
        "auc": 0.875,
        "base_rate": 0.5,
        "accuracy": 0.875,
        "risk_ratio": (475 / 575) / (25 / 425),
        "ppv": 475 / 575,
        "nnd": 575 / 475,
        "npv": 400 / 425,
        "nsd": 16,
        "dor": 76,
        "youden": 0.75,
        "sensitivity": 0.95,
        "lr_positive": 4.75,
        "specificity": 0.8,
        "lr_negative": 0.0625,
        "average_ppv": 0.95 * 475 / 575 + 0.05 * 0.5,
        "average_npv": 0.8 * 400 / 425 + 0.2 * 0.5,
        "odds_ratio": 76,
        "point_biserial": (475 * 400 - 25 * 100) / (500 * 500 * 575 * 425) ** 0.5,
    }

    assert {name: values(jungle)[name] for name in expected} == pytest.approx(expected)
    assert (jungle.n, jungle.cautions) == (1000, ())


@pytest.mark.parametrize(
    ("count", "prevalence"), [([238, 12, 150, 600], None), ([475, 25, 100, 400], 0.25)]
)
def test_the_second_jungle_counted_or_restated(count, prevalence):
    report = rv.validate([1, 1, 0, 0], [1, 0, 1, 0], 1, count=count, prevalence=prevalence)

    found = [values(report)[name] for name in ("base_rate", "accuracy", "ppv", "npv")]

    assert found == pytest.approx([0.25, 0.84, 0.61, 0.98], abs=0.005)
    assert report.cohort.base_rate == sum(count[:2]) / 1000


def test_a_perfect_auc_with_nobody_rated_high_risk(static99):
    found = values(static99)

    assert (found["auc"], found["sensitivity"], found["npv"]) == (1, 0, 0.99)
    assert np.isnan(found["ppv"])
    assert "nobody is rated high risk" in static99.indicators["notes"][list(found).index("ppv")]


def test_an_empty_cell_gets_both_corrections():
    report = rv.validate(Y, S, 3)

    found, methods = values(report), " ".join(report.indicators["method"])

    assert found["dor"] == np.inf
    assert found["dor_plus_half"] == pytest.approx(3.5 * 2.5 / (0.5 * 1.5))
    assert found["dor_plus_one"] == pytest.approx(4 * 3 / (1 * 2))
    assert "+0.5 to each cell (Haldane)" in methods
    assert "+1 to each cell (Singh)" in methods


def test_intervals_are_the_curves_own(continuous):
    outcome, score = continuous(300)
    design = {"sample_weight": 1 + np.arange(300) % 4, "cluster": np.arange(300) // 5}
    curve = rv.roc(outcome, score, **design)

    report = rv.validate(outcome, score, 0.5, confidence_level=0.9, **design)

    for found in report.findings:
        if found.name == "auc":
            assert found.estimate == curve.auc(confidence_level=0.9)
        elif found.name == "base_rate":
            expected = curve.at(0.5).base_rate(confidence_level=0.9)
            assert found.estimate.low == pytest.approx(expected.low, rel=1e-12)
        elif found.name in INDICATORS:
            assert found.estimate == curve.at(0.5).estimate(found.name, confidence_level=0.9)
    assert (report.n, report.n_clusters) == (300, 60)


def test_names_come_from_columns_and_levels_keep_their_spelling():
    frame = pd.DataFrame({"fate": ["ill", "well", "ill"], "rating": ["High", "Low", "Low"]})
    options = {"pos_label": "ill", "levels": ["Low", "High"]}

    report = rv.validate("fate", "rating", "high", data=frame, **options)

    assert report == rv.validate(frame["fate"], frame["rating"], "High", **options)
    assert set(report.indicators["score"]) == {"rating"}
    assert set(report.indicators["threshold"]) == {None, "High"}
    assert (report.cohort.outcome, report.cohort.event) == ("fate", "ill")


@pytest.mark.parametrize(
    ("outcome", "event"), [([-1, 1], 1), ([False, True], True), (["No", "Yes"], "Yes")]
)
def test_the_event_is_stated(outcome, event):
    assert repr(rv.validate(outcome, [1, 2], 2).cohort.event) == repr(event)


def test_a_category_that_nobody_has_is_not_the_event():
    outcome = pd.Categorical(["no", "yes"], categories=["1", "no", "yes"])

    assert rv.validate(outcome, [1, 2], 2).cohort.event == "yes"


def test_a_report_is_immutable_and_equals_its_copies(static99, jungle):
    assert static99 == pickle.loads(pickle.dumps(static99)) == copy.deepcopy(static99)
    assert static99 != jungle
    with pytest.raises(AttributeError):
        static99.cautions = ()


def test_a_report_does_not_grow_with_the_rows(continuous):
    small, large = (len(pickle.dumps(rv.validate(*continuous(n)))) for n in (2_000, 100_000))

    assert large < 1.1 * small


@pytest.mark.parametrize(
    ("outcome", "options", "message"),
    [
        ([1] * 6, {}, "needs both"),
        (Y, {"cutoff": "high"}, "Give a number"),
        (Y, {"cutoff": [2, "x"]}, "Give a number"),
        (Y, {"prevalence": 5}, "between 0 and 1"),
        (Y, {"confidence_level": 95}, "between 0 and 1"),
    ],
)
def test_bad_input(outcome, options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.validate(outcome, S, **options)


def test_a_curve_brings_its_weights_and_clusters_into_the_words(cohort):
    design = {"sample_weight": "weight", "cluster": "site", "data": cohort}
    of_rows = rv.validate("y", "total", 6, **design)

    report = rv.validate(rv.roc("y", "total", **design), cutoff=6)

    shown = " ".join(report.to_text().split())
    assert "Sums of weights" in shown
    assert f"allowed for sampling weights and {report.n_clusters} clusters" in shown
    assert report.not_shown == of_rows.not_shown
    assert report.outlines[0].rates == of_rows.outlines[0].rates
