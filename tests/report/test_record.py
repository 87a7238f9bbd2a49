import json
from decimal import Decimal

import numpy as np
import pytest

import rocval as rv
from rocval.statistics.indicators import INDICATORS


def parsed(report):
    return json.loads(report.to_json(), parse_constant=pytest.fail)


def by_name(report):
    return {entry["name"]: entry for entry in parsed(report)["indicators"]}


def test_the_documented_shape(jungle):
    record, entries = parsed(jungle), by_name(jungle)
    ppv = rv.ConfusionTable(tp=475, fn=25, fp=100, tn=400).ppv()

    assert record == jungle.to_dict()
    assert (record["n"], record["n_clusters"], record["simulated"]) == (1000, None, False)
    assert record["version"] == rv.__version__
    assert (record["options"]["cutoff"], record["options"]["confidence_level"]) == (1, 0.95)
    assert entries["ppv"] == {
        "name": "ppv",
        "score": "score",
        "group": None,
        "threshold": 1,
        "value": ppv.value,
        "se": ppv.se,
        "low": ppv.low,
        "high": ppv.high,
        "method": "Agresti-Coull",
        "notes": [],
    }
    at_the_cutoff = {name for name in entries if entries[name]["threshold"] is not None}
    assert at_the_cutoff == INDICATORS.keys() - {"base_rate"}
    assert len(entries) == len(record["indicators"])
    assert record["definitions"].keys() == entries.keys()


def test_infinite_and_undefined_stay_apart(static99):
    infinite = by_name(rv.validate([0, 0, 1, 1], [1, 3, 3, 4], 3))["dor"]
    undefined, open_ended = by_name(static99)["dor"], by_name(static99)["nsd"]

    assert infinite["value"] is undefined["value"] is open_ended["high"] is None
    assert "Infinite: value, high." in infinite["notes"]
    assert open_ended["notes"] == ["Infinite: high."]
    assert undefined["notes"] == [
        "Diagnostic odds ratio (DOR) is undefined: nobody is rated high risk."
    ]


@pytest.mark.parametrize(
    ("scores", "cutoff", "written"),
    [
        ([2**53, 2**53 + 1], 2**53 + 1, 2**53 + 1),
        ([1, 2], np.int8(2), 2),
        ([0.0, np.inf], np.inf, "inf"),
        ([0.0, 1.0], Decimal("0.1"), "0.1"),
    ],
)
def test_cutoffs_are_exact(scores, cutoff, written):
    entry = by_name(rv.validate([0, 1], scores, cutoff))["youden"]

    assert (entry["threshold"], entry["value"]) == (written, 1)


def test_the_recorded_options_run_a_report_at_a_horizon_again(cohort):
    asked = {"time": "days", "horizon": 300, "cause": 1, "controls": "event-free"}
    report = rv.validate("fate", "total", 6, data=cohort, **asked)

    recorded = {k: it for k, it in report.to_dict()["options"].items() if it not in (None, [])}

    assert rv.validate("fate", "total", data=cohort, **recorded) == report
    assert "horizon=300" in report.to_text()


def test_the_methods_say_when_a_share_of_few_people_was_widened():
    def text(copies):
        report = rv.validate([0, 0, 0, 1, 1, 1] * copies, [1, 2, 4, 3, 5, 6] * copies, 5)
        return " ".join(report.to_text().split())

    assert "widened to exact limits" in text(1)
    assert "widened to exact limits" not in text(10)
