"""A long run shows a bar to someone who is watching, and is otherwise silent."""

import io
import itertools
import sys

import pytest

import rocval as rv
from rocval.statistics import progress
from tests.studies import S, Y

CURVE = rv.roc(Y, S)
RUNS = {
    "bootstrap": lambda **options: rv.bootstrap(CURVE, **options),
    "own function": lambda **options: rv.bootstrap(CURVE, rv.Curve.auc, **options),
    "band": lambda **options: CURVE.band(simultaneous=True, **options),
    "comparison": lambda **options: rv.compare_paired(Y, S, Y, method="bootstrap", **options),
    "permutation": lambda **options: rv.permutation_test(CURVE, **options),
    "report": lambda **options: rv.validate(Y, S, choose_cutoff="youden", **options),
}


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.fixture
def shown(monkeypatch):
    """What a run writes to a stream, when this many seconds pass between its steps."""

    def shown(run, stream, seconds, **options):
        with monkeypatch.context() as patch:
            patch.setattr(progress, "monotonic", itertools.count(step=seconds).__next__)
            patch.setattr(sys, "stderr", stream)
            RUNS[run](n_resamples=500, **options)
        return stream.getvalue()

    return shown


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("stream", [Terminal, Notebook])
def test_a_long_run_shows_a_bar_and_clears_it(shown, run, stream):
    text = shown(run, stream(), seconds=60)

    assert "/500" in text
    assert "resamples" in text
    assert text.endswith(" \r")


@pytest.mark.parametrize("run", RUNS)
def test_short_redirected_and_unwanted_runs_are_silent(shown, run):
    assert shown(run, Terminal(), seconds=0) == ""
    assert shown(run, io.StringIO(), seconds=60) == ""
    assert shown(run, Terminal(), seconds=60, progress=False) == ""
