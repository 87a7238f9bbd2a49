import numpy as np
import pytest

import rocval as rv
from rocval.report.figures import figure
from rocval.statistics.indicators import INDICATORS


def words(report):
    return " ".join(report.to_text().split())


def test_the_sample_the_rule_and_the_table_are_stated(jungle):
    for statement in (
        "1,000 people: 500 cases and 500 controls",
        "'outcome' is 1",
        "Base rate 50.0%",
        "High risk means 'score' >= 1",
        "Rated high risk 475 100 575 Rated low risk 25 400 425",
        "Positive predictive value (PPV) 82.6% 79.3% to 85.5%",
    ):
        assert statement in words(jungle)
    assert str(jungle) == repr(jungle) == jungle.to_text()


def test_the_grid_is_singhs(jungle):
    everyone, high, low = "Everyone", "High-risk group", "Low-risk group"
    calibration = ["Calibration", everyone, "Accuracy", high, "PPV", "NND", low, "NPV", "NSD"]
    discrimination = ["Discrimination", everyone, "AUC", "DOR", high, "Sens", low, "Spec"]

    rest = jungle.to_text().partition("What each indicator says")[0]
    for landmark in calibration + discrimination:
        _, found, rest = rest.partition(landmark)
        assert found == landmark


def test_every_indicator_has_its_limitation(jungle):
    assert [e.name for e in INDICATORS.values() if e.limitation not in words(jungle)] == []


PITFALLS = {
    "sensitivity follows the base rate": "higher in populations with a higher base rate",
    "specificity follows the base rate": "lower in populations with a higher base rate",
    "both are retrospective": "looks back from the outcome",
    "one cut-off for several categories": "several risk categories",
    "predictive values do not travel": "does not carry over",
    "NND and NSD are moral matters": "moral question",
    "NND and NSD follow base rate and cut-off": "one base rate and one cut-off",
    "DOR with small or empty cells": "biased and unstable",
    "DOR picks extreme cut-offs": "favours extreme ones",
    "DOR varies by cut-off": "differ widely between cut-offs",
    "logistic OR mixes both rates": "finds cases from one that clears controls",
    "OR is not a risk ratio": "near the risk ratio only when",
    "r_pb mixes both rates": "mixes finding cases with clearing controls",
    "r_pb of ordinal scores": "ordered categories as measurements",
    "r_pb has a ceiling": "0.47 at 5% and 0.27 at 1%",
    "tests of r_pb are approximate": "some 500 people",
    "AUC is not calibration": "ranking, not prediction",
    "AUC ignores published risks": "publish a risk for each score",
    "AUC loses information": "into one number",
    "AUC ignores the base rate": "ignores the base rate",
    "AUC in small samples": "below about 200 people",
    "AUC is insensitive": "barely moves",
    "AUC ignores time at risk": "how long each person was followed",
    "incremental validity": "poor test of what a factor adds",
    "benchmarks": "Benchmarks for its size disagree",
    "betting the base rate": "betting on the base rate",
    "the optimal cut-off": "can move the best cut-off",
    "overlapping intervals": "overlap is not a test",
}


@pytest.mark.parametrize("pitfall", PITFALLS)
def test_every_pitfall_in_singh_is_covered(jungle, pitfall):
    assert PITFALLS[pitfall] in words(jungle)


def test_the_rule_follows_the_direction():
    assert "'score' <= -2.5" in words(rv.validate([1, 0], [-3, 0], -2.5, direction="lower"))


def test_lines_fit_a_hundred_columns(static99, continuous):
    outcome, score = continuous(60)
    levels = [f"{'a wordy rating ' * 5}{i}" for i in range(3)]
    reports = [
        static99,
        rv.validate(outcome, -1e-200 * score, prevalence=1e-7, sample_weight=np.full(60, 1e9)),
        rv.validate(outcome, np.repeat(levels, 20), levels=levels),
    ]

    assert max(len(line) for r in reports for line in r.to_text().splitlines()) <= 100


def test_users_text_stays_text():
    name = "<b>\x1b[31m\n"

    report = rv.validate("y", name, 2, data={"y": [0, 1], name: [1, 2]})

    assert r"'<b>\x1b[31m\n'" in report.to_text()
    assert "\x1b" not in report.to_text()
    assert "<b>" not in report._repr_html_()


@pytest.mark.parametrize(
    ("indicator", "value", "shown"),
    [
        ("ppv", 0.826087, "82.6%"),
        ("ppv", 0.00004, "0.004%"),
        ("npv", 0.99996, "99.996%"),
        ("npv", 0.9995, "99.95%"),
        ("npv", 1.0, "100%"),
        ("ppv", 0.0, "0%"),
        ("auc", 0.99996, "0.99996"),
        ("youden", -0.0002, "-0.0002"),
        ("lr_negative", 0.000123, "0.000123"),
        ("miscalibration", 6.02e-5, "0.0000602"),
        ("nsd", 123.4, "123"),
        ("nsd", 12345.6, "12,346"),
        ("odds_ratio", 1.00042, "1.00042"),
        ("brier_skill", -1.4, "-1.40"),
        ("dor", np.inf, "infinite"),
        ("dor", np.nan, "undefined"),
    ],
)
def test_rounding_does_not_mislead(indicator, value, shown):
    assert figure(indicator, value) == shown
