import errno
import json
from pathlib import Path

import pytest

import rocval as rv

ROWS = "y,s\n0,1\n1,2\n"


def test_the_ending_chooses_the_format(jungle, tmp_path):
    jungle.save(tmp_path / "a.txt")
    jungle.save(str(tmp_path / "a.JSON"))

    assert (tmp_path / "a.txt").read_text() == jungle.to_text() + "\n"
    assert json.loads((tmp_path / "a.JSON").read_text()) == jungle.to_dict()
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.pdf", r"\.json or \.txt"), ("a", r"\.json or \.txt"), ("none/a.txt", "cannot write")],
)
def test_a_path_that_cannot_be_used(jungle, tmp_path, name, message):
    with pytest.raises(rv.InputError, match=message):
        jungle.save(tmp_path / name)


@pytest.mark.parametrize("data", ["b.txt", "*.txt"])
@pytest.mark.parametrize("target", ["b.txt", "link.json"])
def test_the_input_is_never_overwritten(tmp_path, monkeypatch, data, target):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(ROWS)
    (tmp_path / "link.json").symlink_to("b.txt")
    with monkeypatch.context() as inside:
        inside.chdir(tmp_path)
        report = rv.validate("y", "s", data=data)

    with pytest.raises(rv.InputError, match="data that were analysed"):
        report.save(tmp_path / target)

    assert (tmp_path / "b.txt").read_text() == ROWS


def test_a_failed_write_leaves_the_old_file(jungle, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    target = tmp_path / "a.txt"
    target.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)

    with pytest.raises(rv.InputError, match="No space left"):
        jungle.save(target)

    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private(jungle, tmp_path):
    target = tmp_path / "a.txt"
    target.touch(0o600)

    jungle.save(target)

    assert target.stat().st_mode & 0o777 == 0o600
