"""Fitted curves in the report and on the command line."""

import json
import pickle

import numpy as np
import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import main

Y, X = np.repeat([1, 0], 6), np.tile(np.arange(1, 7), 2)
COUNT = np.array([2, 3, 2, 5, 20, 18, 16, 15, 10, 4, 3, 2])


def fitted_area(record):
    return next(row for row in record["indicators"] if row["name"] == "fitted_auc")


@pytest.mark.parametrize("model", ["binormal", "proper", "bigamma", "contaminated", "kernel"])
def test_the_report_has_the_curves_own_fit(model):
    report = rv.validate(Y, X, 4, count=COUNT, fit=model, confidence_level=0.9)
    fit, record = rv.roc(Y, X, count=COUNT).fit(model), report.to_dict()
    area, parameters = fit.auc(confidence_level=0.9), record["fits"][0]["parameters"]
    assert [fitted_area(record)[key] for key in ("value", "low")] == [area.value, area.low]
    assert {name: parameters[name]["value"] for name in fit.params} == fit.params
    assert record["options"]["fit"] == model
    assert f"The {model} fit of" in str(report)
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_command_draws_and_cites_the_fit(tmp_path):
    data, page = tmp_path / "ratings.csv", tmp_path / "report.html"
    np.savetxt(data, np.c_[Y, X, COUNT], "%d", ",", header="ill,rating,n", comments="")
    command = [
        "report",
        str(data),
        "--outcome=ill",
        "--score=rating",
        "--count=n",
        "--fit=binormal",
    ]
    record = json.loads(CliRunner().invoke(main, [*command, "--format=json"]).stdout)
    assert fitted_area(record)["value"] == pytest.approx(0.883689)
    assert (
        record["fits"][0]["goodness"]["pvalue"]
        == rv.roc(Y, X, count=COUNT).fit().goodness_of_fit().pvalue
    )
    assert CliRunner().invoke(main, [*command, "-o", str(page)]).exit_code == 0
    assert all(text in page.read_text("utf-8") for text in ("Fitted ROC curve", "Dorfman DD"))


def test_groups_weights_and_a_degenerate_score():
    how = {"sample_weight": COUNT, "by": X % 2, "fit": "proper"}
    report = rv.validate(Y, {"rating": X, "perfect": Y, "flat": 0 * Y}, **how)
    assert [fit["goodness"] for fit in json.loads(report.to_json())["fits"]] == [None] * 3
    assert "degenerate" in str(report)


def test_a_score_that_cannot_be_smoothed_leaves_the_rest_standing():
    record = rv.validate(Y, np.where(X == 6, np.inf, X), count=COUNT, fit="kernel").to_dict()
    assert fitted_area(record)["value"] is None
    assert "finite scores" in fitted_area(record)["notes"][0]


LONG = np.arange(200)


@pytest.mark.parametrize(
    ("y", "x", "count", "model", "is_shown"),
    [
        (Y, X, 5 * COUNT, "binormal", True),
        (Y, X, COUNT, "binormal", False),
        (LONG % 7 < LONG / 35, LONG, None, "binormal", True),
        (LONG % 7 < LONG / 35, LONG, None, "kernel", False),
        ((LONG < 2) | (LONG > 150), LONG, None, "binormal", False),
    ],
    ids=["no small count", "small counts", "long scale", "kernel", "a line through two cases"],
)
def test_a_fit_is_hidden_where_it_could_give_a_small_count_away(y, x, count, model, is_shown):
    plain, shared = (rv.validate(y, x, count=count, fit=model, min_cell=n) for n in (None, 5))

    assert shared.fits == (plain.fits if is_shown else ())
    assert fitted_area(json.loads(shared.to_json()))["value"] == (
        fitted_area(plain.to_dict())["value"] if is_shown else None
    )
    assert ("could be solved" in " ".join(str(shared).split())) != is_shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fit": "normal"}, "Choose from"),
        ({"time": X, "horizon": 3}, "censoring"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(rv.InputError, match=message):
        rv.validate(Y, X, count=COUNT, **({"fit": "binormal"} | options))
