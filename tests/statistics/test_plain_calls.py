"""Small, clean arrays skip the gate, and get just what it would have given."""

from contextlib import suppress
from inspect import signature

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv
from tests.studies import simulated, studies

QUESTIONS = [
    ("auc", "auto"),
    ("auc", "delong"),
    ("auc", "hanley-mcneil"),
    ("average_ppv", "auto"),
    ("sensitivity", "mcnemar-exact"),
    ("ppv", "auto"),
    ("ppv", "mcnemar"),
    ("partial_auc", "auto"),
]


def answer(*arguments, **options):
    try:
        return rv.compare_paired(*arguments, **options)
    except rv.InputError as error:
        return str(error)


@given(studies(designs=()), st.sampled_from(QUESTIONS), st.data())
def test_any_type_and_threshold(study, question, data):
    scores = [*study.a.tolist(), *study.b.tolist(), 0.5, np.nan, True, 10**400]
    threshold = data.draw(st.none() | st.sampled_from(scores))
    arguments = study.y, study.a, study.b, question[0]
    options = {"threshold": threshold, "method": question[1], "confidence_level": 0.9}

    assert answer(*arguments, **options) == answer(*arguments, **options, nan_policy="raise")


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("threshold", [-9, 0, 0.7, 0.75, 9])
@pytest.mark.parametrize("alternative", ["two-sided", "less"])
def test_ordinary_scores(dtype, threshold, alternative):
    study = simulated(200)
    arguments = study.y, study.a.astype(dtype), study.b.astype(dtype), "sensitivity"
    options = {"threshold": threshold, "method": "mcnemar", "alternative": alternative}

    found = rv.compare_paired(*arguments, **options)

    assert found == rv.compare_paired(*arguments, **options, nan_policy="raise")


def test_the_short_way_is_taken():
    study = simulated(200)
    asked = "sensitivity", 1, "mcnemar-exact", "two-sided", 0.95

    assert rv._core.plain_paired((study.y, study.a, study.b), asked) is not None


@pytest.mark.parametrize("name", [*signature(rv.compare_paired).parameters][3:-1])
def test_the_short_way_skips_no_option(name, monkeypatch):
    study, given, calls = simulated(20), object(), []
    monkeypatch.setattr(rv._core, "plain_paired", lambda _, asked: calls.append(asked))

    with suppress(rv.InputError):
        rv.compare_paired(study.y, study.a, study.b, **{name: given})

    assert all(given in asked for asked in calls)
