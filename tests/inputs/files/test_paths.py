import os

import pytest

CSV = "y,s\na,1\n"


@pytest.mark.parametrize(
    "name",
    [
        "d [1].csv",
        "d ?.csv",
        "d*.csv",
        "it's; ü.csv",
        "d\\[1].csv",
        "plain.csv.gz",
        "c0=9/d",
        "{d}",
    ],
)
def test_a_path_that_exists_is_read_as_written(write, read, name):
    write("y,s\nother,2\n", "d 1.csv")
    assert read(write(CSV, name)) == [["a"], [1]]


def test_relative_and_home_paths(write, read, tmp_path, monkeypatch):
    write(CSV)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert read("data.csv") == read("~/data.csv") == [["a"], [1]]


@pytest.mark.parametrize("name", ["a.xlsx", "a.XLS", "a.sav"])
def test_text_is_read_as_text_whatever_its_name(write, read, name):
    assert read(write(CSV, name)) == [["a"], [1]]


def test_paths_that_lead_to_no_table(write, refusal, tmp_path):
    write(CSV)
    assert "there is no file" in refusal(tmp_path / "absent.csv")
    assert "there is no file" in refusal(tmp_path / "*.tsv")
    assert "*.csv" in refusal(tmp_path)
    assert "is not a path" in refusal("")
    assert "is not a path" in refusal(3)
    assert "is a URL" in refusal((tmp_path / "data.csv").as_uri())
    write("", "data.parquet")
    assert "one format" in refusal(tmp_path / "data.*")
    write("", "_delta_log/0.json")
    assert "Delta table" in refusal(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert "is a pipe" in refusal(tmp_path / "pipe")


def test_no_permission(write, refusal, monkeypatch):
    def deny(path, *_):
        raise PermissionError(13, "Permission denied", str(path))

    path = write(CSV)
    monkeypatch.setattr(type(path), "open", deny)  # chmod does not stop root.
    assert f"cannot read {str(path)!r}: Permission denied" in refusal(path)
