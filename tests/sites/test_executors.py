"""Whoever draws the replicates, the result is the same to the last bit."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from operator import methodcaller
from threading import Event

import numpy as np
import pytest

import rocval as rv
from rocval import simulate

_rng = np.random.default_rng(0)
Y = _rng.integers(0, 2, 200)
SCORE = (_rng.normal(size=200) + Y).round(1)
CURVE = rv.roc(Y, SCORE)
WEIGHTED = rv.roc(Y, SCORE, cluster=np.arange(200) // 2, sample_weight=_rng.uniform(1, 2, 200))


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield pool


@pytest.fixture(params=["processes", "client"])
def executor(request):
    return request.getfixturevalue(request.param)


def test_the_bootstrap(executor):
    for curve, statistic, given in [
        (CURVE, "auc", {"n_resamples": 5}),
        (CURVE, ["auc", "ppv"], {"threshold": 0.5, "method": "studentized", "n_resamples": 1001}),
        (WEIGHTED, "auc", {"n_resamples": 250}),
        (WEIGHTED, methodcaller("auc"), {"n_resamples": 70}),
    ]:
        run = partial(rv.bootstrap, curve, statistic, rng=1, **given)
        assert run(executor=executor) == run()


def test_a_grid(executor):
    generators = [simulate.Binormal(0.7), simulate.Binormal(0.9)]
    methods = ["auto", "bootstrap", rv.auc]
    run = partial(simulate.run, generators, (8, 12), method=methods, n_resamples=50, n_studies=75)
    assert run(rng=2, executor=executor) == run(rng=2)


def test_a_generator_of_ones_own(client):
    own = simulate.Custom(lambda rng: (np.arange(20) % 2, rng.normal(size=20)), 0.5)
    run = partial(simulate.run, own, method="bootstrap", n_resamples=50, n_studies=40, rng=3)
    assert run(executor="dask") == run()


def test_errors_come_back_as_they_are(executor):
    with pytest.raises(rv.InputError, match="not a bootstrap method"):
        rv.bootstrap(CURVE, method="bac", executor=executor)
    with pytest.raises(rv.InputError, match="too many"):
        rv.bootstrap(CURVE, ["auc", "ppv", "npv"], 10**9, threshold=1, executor=executor)


def test_a_worker_dies_in_the_middle(client, tmp_path):
    here, calls = os.getpid(), tmp_path / "calls"

    def area(curve):
        if os.getpid() != here:
            with calls.open("ab") as tally:
                tally.write(b".")
                tally.flush()
                if tally.tell() == 150:
                    os._exit(1)
        return curve.auc().value

    before = set(client.run(os.getpid).values())
    found = rv.bootstrap(CURVE, area, 400, rng=4, executor=client)

    assert found == rv.bootstrap(CURVE, area, 400, rng=4)
    assert calls.stat().st_size > 400, "the lost replicates were drawn again"
    client.wait_for_workers(2)
    assert len(before & set(client.run(os.getpid).values())) == 1


def test_a_failure_cancels_what_has_not_begun():
    calls, released = [], Event()

    def fails_once(curve):
        calls.append(None)
        if len(calls) == 1:
            raise ZeroDivisionError
        released.wait(60)
        return 0.5

    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(ZeroDivisionError):
            rv.bootstrap(CURVE, fails_once, 640, executor=pool)
        released.set()
    assert len(calls) <= 1 + 640 // 4


def test_what_is_no_executor(monkeypatch):
    for wrong in (4, "tcp://127.0.0.1:1", ThreadPoolExecutor):
        with pytest.raises(rv.InputError, match="Give a Dask client"):
            rv.bootstrap(CURVE, executor=wrong)
    with pytest.raises(rv.InputError, match="needs a client"):
        rv.bootstrap(CURVE, executor="dask")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ImportError, match=r'pip install "rocval\[dask\]"'):
        simulate.run(simulate.Binormal(0.7), (5, 5), executor="dask")
