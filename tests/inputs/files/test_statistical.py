from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import rocval as rv
from rocval.inputs.files import File, column_names, statistical

WRITERS = {
    "sav": pyreadstat.write_sav,
    "por": pyreadstat.write_por,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}
S = [1, 2, 4, 3, 5, 6]


@pytest.fixture
def save(tmp_path):
    def save(name, columns, **options):
        WRITERS[name[-3:]](pd.DataFrame(columns), str(tmp_path / name), **options)
        return tmp_path / name

    return save


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("cells_at_once", [2, 4, 1000])
def test_every_format_in_parts_of_any_size(save, read, monkeypatch, suffix, cells_at_once):
    monkeypatch.setattr(statistical, "_CELLS_AT_ONCE", cells_at_once)
    path = save(f"a.{suffix}", {"y": ["a", "", "b", "a"], "s": [0.25, 2, None, -3]})
    assert read(path) == [["a", None, "b", "a"], [0.25, 2, None, -3]]
    assert [name.lower() for name in column_names(File(path))] == ["y", "s"]


def test_missing_codes_are_missing(save, read):
    ranges = {"s": [9, {"lo": 97, "hi": 99}]}
    spss = save("a.zsav", {"y": [0, 1, 1], "s": [9, 98, 3]}, missing_ranges=ranges, compress=True)
    stata = save("a.dta", {"y": [0, 1, 1], "s": ["a", None, 3]}, missing_user_values={"s": ["a"]})
    assert read(spss)[1] == read(stata)[1] == [None, None, 3]
    with pytest.raises(rv.InputError, match="2 missing values, the first at row 1 of"):
        rv.roc("y", "s", data=spss)


@pytest.mark.parametrize("name", ["a.sav", "a.dta"])
def test_value_labels_name_the_outcome(save, name):
    def labelled(control, case, labels):
        columns = {"y": [control] * 3 + [case] * 3, "s": S}
        return save(name, columns, variable_value_labels={"y": labels})

    path = labelled(1, 2, {1: "Well", 2: "Ill", 9: "Unknown"})
    for pos_label in ("ill", 2, "2"):
        assert rv.auc("y", "s", data=path, pos_label=pos_label) == pytest.approx(8 / 9)
    with pytest.raises(rv.InputError, match=r"= 'Well' \(3 rows\).*pos_label='Ill'"):
        rv.auc("y", "s", data=path)
    assert rv.validate("y", "s", data=path, pos_label=2).cohort.event == "Ill"
    assert rv.auc("y", "s", data=labelled(2, 1, {1: "Yes", 2: "No"})) == pytest.approx(8 / 9)
    assert rv.auc("y", "s", data=labelled(0, 1, {0: "Well", 1: "Ill"})) == pytest.approx(8 / 9)
    with pytest.raises(rv.InputError, match="Say which one"):
        rv.auc("y", "s", data=labelled(1, 0, {0: "Yes", 1: "No"}))


def test_value_labels_name_levels_and_select_rows(save):
    columns = {"y": [0, 1, 1, 0], "s": [3, 2, 1, 1], "sex": [2, 2, 2, 1]}
    labels = {"s": {1: "High", 2: "Mid", 3: "Low"}, "sex": {1: "Male", 2: "Female"}}
    path = save("a.sav", columns, variable_value_labels=labels)
    for where in ("sex = 'female'", "sex = 2"):
        curve = rv.roc("y", "s", data=path, levels=["Low", "Mid", "High"], where=where)
        assert (curve.scores.tolist(), curve.cases.tolist()) == (["Low", "Mid", "High"], [0, 1, 1])


def test_stata_floats_are_as_typed(read, tmp_path):
    pd.DataFrame({"y": [0], "s": np.float32([0.7])}).to_stata(tmp_path / "a.dta")
    assert read(tmp_path / "a.dta")[1] == [0.7]


def test_dates(save, read):
    assert read(save("a.sav", {"y": [date(2020, 1, 2)], "s": [1]})) == [["2020-01-02"], [1]]


def test_files_that_code_differently(save, refusal, tmp_path):
    save("a.sav", {"y": [1], "s": [1]}, variable_value_labels={"y": {1: "Yes"}})
    save("b.sav", {"y": [1], "s": [1]}, variable_value_labels={"y": {1: "No"}})
    assert "Code them alike" in refusal(tmp_path / "*.sav")


@pytest.mark.parametrize("suffix", ["sav", "dta", "xpt"])
def test_a_file_that_is_cut_short(save, write, refusal, suffix):
    whole = save(f"a.{suffix}", {"y": np.arange(500.0), "s": np.arange(500.0)}).read_bytes()
    assert "again" in refusal(write(whole[:-1001], f"cut.{suffix}"))
