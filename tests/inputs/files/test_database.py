import os
import signal
import subprocess
import sys
import tempfile

import pytest

from rocval import _core
from rocval.inputs.files.database import open_database


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def test_settings():
    names = ["autoinstall_known_extensions", "autoload_known_extensions", "threads"]
    with open_database() as database:
        found = [database.rows(f"SELECT current_setting('{name}')")[0][0] for name in names]
        assert found == [False, False, _core.thread_count()]
        assert database.folder.stat().st_mode & 0o077 == 0


def test_copies_are_removed(write, read, refusal, scratch):
    read(write("Title\ny,s\na,1\n"))
    refusal(write("Title\ny,s\na,b\n"))
    assert list(scratch.iterdir()) == []


def test_ctrl_c_stops_an_endless_query_and_cleans_up(tmp_path):
    script = """
import os, signal, threading
import polars  # which replaces the handler of Ctrl-C
from rocval.inputs.files.database import open_database
try:
    with open_database() as database:
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        database.rows("SELECT sum(hash(range)) FROM range(1_000_000_000_000_000)")
except KeyboardInterrupt:
    print("stopped")
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, timeout=120)
    assert output.strip() == b"stopped"
    assert list(tmp_path.glob("rocval-*")) == []


def test_heavy_libraries_stay_unloaded(write):
    script = """
import sys
from rocval.inputs.files import File, read_rows
assert not {"duckdb", "chardet"} & set(sys.modules)
read_rows(File(sys.argv[1]), [("y", "label"), ("s", "number")]).columns
assert not {"pandas", "pyarrow", "polars"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, write("y,s\na,1\nNA,\n")], check=True)


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_a_request_to_end_cleans_up(tmp_path, ending):
    script = f"""
import os, signal, threading
from rocval.inputs.files.database import open_database
from rocval.inputs.files.paths import find_files
signal.signal(signal.{ending}, signal.SIG_DFL)  # nohup would have it ignored
find_files("-")
with open_database() as database:
    assert len(os.listdir(os.environ["TMPDIR"])) == 2
    threading.Timer(0.2, os.kill, [os.getpid(), signal.{ending}]).start()
    database.rows("SELECT sum(hash(range)) FROM range(1_000_000_000_000_000)")
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", script], input=b"", env=environment, timeout=120)
    assert ended.returncode == 128 + getattr(signal, ending)
    assert list(tmp_path.iterdir()) == []


def test_signals_are_left_as_they_were(write, read):
    before = signal.getsignal(signal.SIGTERM)
    read(write("y,s\na,1\n"))
    assert signal.getsignal(signal.SIGTERM) is before
