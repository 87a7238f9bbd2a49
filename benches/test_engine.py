"""What has no peer: the rest of the resampling engine, and memory."""

import subprocess
import sys

import pytest

import rocval as rv
from benches.workloads import normal, second_score, thirteen_levels

RESAMPLES = 9999
INDICATORS = ["auc", "sensitivity", "specificity", "ppv", "npv", "nnd", "nsd", "dor", "youden"]


def paired(method, data=normal, n=10**4):
    outcome, score = data(n)
    other = second_score(score) if data is normal else second_score(score).round()
    return lambda: rv.compare_paired(outcome, score, other, method=method, rng=1)


def on_curve(work):
    outcome, score = normal(10**4)
    return lambda: work(rv.roc(outcome, score))


WORK = {
    "AUC": lambda: on_curve(lambda curve: rv.bootstrap(curve, rng=1)),
    "AUC and eight indicators": lambda: on_curve(
        lambda curve: rv.bootstrap(curve, INDICATORS, threshold=1, rng=1)
    ),
    "studentized AUC": lambda: on_curve(
        lambda curve: rv.bootstrap(curve, method="studentized", rng=1)
    ),
    "simultaneous band": lambda: on_curve(lambda curve: curve.band(simultaneous=True, rng=1)),
    "permutation of the outcomes": lambda: on_curve(
        lambda curve: rv.permutation_test(curve, rng=1)
    ),
    "paired bootstrap": lambda: paired("bootstrap"),
    "paired permutation": lambda: paired("permutation"),
}


@pytest.mark.parametrize("name", WORK)
def test_resampling(timed, name):
    assert timed("alone", f"{RESAMPLES:,} resamples of 1e4 rows: {name}", "rocval", WORK[name]())


@pytest.mark.parametrize("n", [10**4, 10**7])
def test_paired_ratings(timed, n):
    name = f"{RESAMPLES:,} paired resamples of {n:,} rows on 13 levels"
    assert timed("alone", name, "rocval", paired("bootstrap", thirteen_levels, n))


PEAK = """
import re, time, numpy as np, rocval as rv
from pathlib import Path
from benches.workloads import normal, thirteen_levels

def kilobytes(field):
    return int(re.search(field + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1])

y, s = {data}
Path("/proc/self/clear_refs").write_text("5")  # forgets the peak from making the data
before, started = kilobytes("VmRSS"), time.perf_counter()
{work}
print(1024 * (kilobytes("VmHWM") - before), time.perf_counter() - started)
"""


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")


def bytes_and_seconds(data, work):
    output = subprocess.check_output([sys.executable, "-c", PEAK.format(data=data, work=work)])
    return map(float, output.split())


@on_linux
@pytest.mark.parametrize(
    ("name", "data", "work", "goal"),
    [
        ("`rv.auc`, 1e7 rows", "normal(10**7)", "rv.auc(y, s)", "10 bytes a row"),
        ("a curve, 1e7 distinct scores", "normal(10**7)", "rv.roc(y, s).auc()", "40 bytes a row"),
        ("a curve, 1e7 rows on 13 levels", "thirteen_levels(10**7)", "rv.roc(y, s).auc()", "none"),
        (
            "1e7 resamples",
            "normal(500)",
            "rv.bootstrap(rv.roc(y, s), n_resamples=10**7)",
            "8 bytes each",
        ),
    ],
)
def test_memory(figure, name, data, work, goal):
    peak, _ = bytes_and_seconds(data, work)
    figure(f"memory beyond the input: {name}", f"{peak / 1e7:.1f} bytes each", goal)
    assert peak >= 0


@on_linux
@pytest.mark.large
@pytest.mark.parametrize(
    ("name", "data", "work"),
    [
        (
            "covariance of 1,000 scores on 1e6 rows",
            "normal(10**6)[0], np.random.default_rng(1).random((10**6, 1000), np.float32)",
            "rv.auc_covariance(y, s)",
        ),
        (
            "a simultaneous band from 1e7 resamples",
            "normal(100)",
            "rv.roc(y, s).band(np.arange(1, 15) / 15, simultaneous=True, n_resamples=10**7)",
        ),
    ],
    ids=["covariance", "band"],
)
def test_memory_of_work_in_blocks(figure, name, data, work):
    peak, seconds = bytes_and_seconds(data, work)
    figure(f"memory beyond the input: {name}", f"{peak / 1e9:.2f} GB, in {seconds:.0f} s", "2 GB")
    assert peak <= 2e9
