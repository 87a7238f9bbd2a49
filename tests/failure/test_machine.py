"""A full disk, too little memory, Ctrl-C at a bad moment, and several threads."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent
from threading import Barrier

import pytest

import rocval as rv
from tests.failure import public
from tests.failure.calls import CALLS, SUBJECTS
from tests.failure.samples import Sample

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and signals")


def run(program, folder, *arguments):
    (folder / "tmp").mkdir(exist_ok=True)
    return subprocess.run(
        [sys.executable, "-B", "-c", dedent(program), *arguments],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "tmp"), "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        input="y,s\n" + "0,1\n1,2\n" * 200,
    )


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.rglob("*")}


@on_linux
def test_a_full_disk_is_explained_and_leaves_the_old_file(tmp_path):
    for name in ("a.rocval", "a.html", "a.docx", "a.csv"):
        (tmp_path / name).write_text("old")
    program = """
        import resource, rocval as rv, matplotlib.font_manager
        curve = rv.roc([0, 1] * 50, range(100))
        report = rv.validate(curve, n_resamples=20)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
        writes = [(curve.save, "a.rocval"), (lambda piped: rv.auc("y", "s", data=piped), "-")]
        for write, name in writes + [(report.save, f"a.{end}") for end in ("html", "docx", "csv")]:
            try:
                write(name)
            except rv.InputError as error:
                print(error)
    """

    done = run(program, tmp_path)

    assert not done.stderr, done.stderr
    assert ["space" in line for line in done.stdout.splitlines()] == [True] * 5
    assert set(contents(tmp_path).values()) == {"old", False}
    assert len(contents(tmp_path)) == 5


@on_linux
@pytest.mark.parametrize(
    ("event", "subject"),
    [
        ("import", "numpy"),
        ("import", "click"),
        ("import", "rocval.report"),
        ("os.rename", ".rocval-"),
    ],
)
def test_ctrl_c_is_silent_and_leaves_the_old_file(tmp_path, event, subject):
    (tmp_path / "a.json").write_text("old")
    program = f"""
        import runpy, signal, sys
        def interrupt(event, details):
            if event == {event!r} and {subject!r} in str(details[0]) and not sent:
                sent.append(True)
                signal.raise_signal(signal.SIGINT)
        sent = []
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(interrupt)
        runpy.run_module("rocval", run_name="__main__")
    """

    done = run(program, tmp_path, "demo", "-o", "a.json")

    assert done.returncode in (130, -signal.SIGINT)
    assert not done.stderr.strip()
    assert contents(tmp_path) == {"a.json": "old", "tmp": False}


@on_linux
def test_what_cannot_fit_in_memory_is_refused_with_the_remedy(tmp_path):
    requests = {
        "rv.bootstrap(curve, n_resamples=10**9)": "fewer resamples",
        "rv.permutation_test(curve, n_resamples=10**9)": "fewer resamples",
        "curve.band(n_resamples=10**9, simultaneous=True)": "resamples",
        "curve.best_cutoff(n_resamples=10**9).corrected": "fewer",
        "simulate.sample(scores, (10**8, 10**8))": "fewer people",
        "simulate.run(scores, (10**8, 10**8))": "fewer people",
        "simulate.run(scores, (5, 5), n_studies=10**8)": "fewer resamples or studies",
        "simulate.RoeMetz().sample(50, (500_000, 500_000))": "fewer readers or cases",
        "simulate.RoeMetz().run(50, (500_000, 500_000))": "fewer readers or cases",
        "simulate.RoeMetz().run(3, (5, 5), n_studies=10**8)": "fewer resamples or studies",
        "rv.auc_covariance([0, 1, 0, 1], [[i] * 10_000 for i in range(4)])": "fewer scores",
        "rv.compare_many([0, 1] * 10**5, dict.fromkeys(range(200), np.arange(2e5)))": "at a time",
        "rv.multiclass.roc([0, 1, 2], [1, 2, 3], [0, 1, 2]).points(10**6)": "from 2 to",
    }
    program = """
        import os, resource, sys
        os.environ["ROCVAL_NUM_THREADS"] = "1"
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
        import numpy as np, rocval as rv
        from rocval import simulate
        curve, scores = rv.roc([0, 1, 0, 1], [1, 2, 3, 4]), simulate.Binormal(0.8)
        for request in sys.argv[1:]:
            try:
                print(type(eval(request)))
            except rv.InputError as error:
                print(error)
    """

    done = run(program, tmp_path, *requests)

    assert not done.stderr, done.stderr
    for remedy, message in zip(requests.values(), done.stdout.splitlines(), strict=True):
        assert remedy in message


@pytest.fixture
def at_once():
    """Runs a function on four threads that start together and take turns often."""

    def at_once(work):
        start = Barrier(4)
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(lambda _: (start.wait(), work())[1], range(4)))

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield at_once
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("subject", sorted(SUBJECTS.keys() - {"figures"}))
def test_threads_that_share_arguments_and_lazy_results_agree(
    subject, at_once, tmp_path, monkeypatch
):
    def shown(result):
        return repr(
            result.to_dict() if public.is_result(result) and hasattr(result, "to_dict") else result
        )

    monkeypatch.chdir(tmp_path)
    for name in sorted(SUBJECTS[subject]):
        function = public.callables()[name]
        own, shared = CALLS[name](Sample()), CALLS[name](Sample())
        if name == "Calibration.miscalibration_test":
            own["rng"] = shared["rng"] = 1
        alone = shown(public.called(function, own))
        results = at_once(lambda: public.called(function, shared))  # noqa: B023
        assert at_once(lambda: shown(results[0])) + list(map(shown, results)) == [alone] * 8, name  # noqa: B023


def test_threads_may_draw_one_report(at_once):
    assert len(set(at_once(Sample(n=6).report.to_html))) == 1


def test_threads_may_be_the_first_to_use_any_part(tmp_path):
    program = """
        import sys, rocval as rv
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        with ThreadPoolExecutor(len(rv.__all__)) as pool:
            print(len(list(pool.map(lambda name: getattr(rv, name), rv.__all__))))
    """

    done = run(program, tmp_path)

    assert (done.stdout, done.stderr) == (f"{len(rv.__all__)}\n", "")
