"""Whole jobs, as users start them."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

import rocval as rv
from benches.workloads import normal, thirteen_levels


def python(*arguments):
    return lambda: subprocess.check_output([sys.executable, *arguments])


def test_import_numpy(timed):
    assert (
        timed("alone", "a process that imports NumPy", "rocval", python("-c", "import numpy"))
        == b""
    )


def test_import(timed):
    work = python("-c", "from rocval import auc, roc")
    assert (
        timed("alone", "a process that imports rocval", "rocval", work, target="1.5 times that")
        == b""
    )


def test_command(timed, tmp_path):
    path = tmp_path / "cohort.csv"
    np.savetxt(path, np.column_stack(thirteen_levels(7000)), "%d", ",", header="y,s", comments="")
    work = python("-m", "rocval", "report", path, "--outcome", "y", "--score", "s", "--cutoff", "6")
    assert b"AUC" in timed(
        "alone", "`rocval report`, 7,000-row CSV", "rocval", work, target="0.6 s"
    )


REPORTS = {
    "no cut-off": lambda y, s: rv.validate(y, s),
    "a cut-off": lambda y, s: rv.validate(y, s, 1),
    "a chosen cut-off": lambda y, s: rv.validate(y, s, choose_cutoff="youden"),
    "risks": lambda y, s: rv.validate(y, 1 / (1 + np.exp(1.3 - s)), 0.3, risk=True),
    "two scores": lambda y, s: rv.validate(y, {"a": s, "b": s + np.roll(s, 1)}, 1),
    "a horizon": lambda y, s: rv.validate(y, s, 1, time=np.arange(len(y)) % 999 + 1, horizon=500),
}


@pytest.mark.parametrize("kind", REPORTS)
def test_validate(timed, kind):
    work, name = partial(REPORTS[kind], *normal(10**6)), f"`rv.validate`, 1e6 scores, {kind}"
    assert timed("alone", name, "rocval", work, target="1 s").n == 10**6
