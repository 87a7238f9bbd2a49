import numpy as np
import pandas as pd
import polars as pl
import pytest

import rocval as rv


def labels(by, **asked):
    n = len(next(iter(by.values())) if isinstance(by, dict) else by)
    found = rv.validate(np.arange(n) % 2, np.arange(n), 1, by, **asked).subgroups
    return found.groups["group"].tolist()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["site 10", "Site 2", "site 1", "b"], ["b", "site 1", "Site 2", "site 10"]),
        (["10", "-1", "9.5", "other", "01", "1"], ["-1", "01", "1", "9.5", "10", "other"]),
        ([2020.0, 2019.0, 0.5], ["0.5", "2019", "2020"]),
        (np.array([0.7, 0.1], np.float32), ["0.1", "0.7"]),
        ([2**62 + 1, 2**62, -3], ["-3", str(2**62), str(2**62 + 1)]),
        ([True, False], ["False", "True"]),
        (["Yes", "yes", "YES ", "no", "Yes"], ["no", "Yes"]),
        (pd.Categorical(["a", "A"], ["a", "A"], ordered=True), ["a", "A"]),
        (np.array([1, "1", "1 (2)"], dtype=object), ["1", "1 (3)", "1 (2)"]),
        (
            pd.Categorical(["old", "young"], ["young", "unused", "old"], ordered=True),
            ["young", "old"],
        ),
        (pl.Series(["old", "young"], dtype=pl.Enum(["young", "old"])), ["young", "old"]),
    ],
)
def test_labels_are_in_reading_order_and_distinct(values, expected):
    assert labels(values) == expected
    assert labels(values[::-1]) == expected


def test_crossed_labels_never_collide():
    by = {"first": ["a, b", "a", 'a"', "a"], "second": ["c", "b, c", "c", "b, c"]}

    assert labels(by) == ['a, "b, c"', '"a""", c', '"a, b", c']


def test_columns_come_as_a_list_a_dict_a_frame_or_names(visits):
    site, sex = visits["site"], visits["sex"]
    named = rv.validate("y", "total", 5, ["site", "sex"], data=pl.DataFrame(visits)).subgroups

    for by in ([site, sex], {"a": site, "b": sex}, pd.DataFrame({"site": site, "sex": sex})):
        found = rv.validate(visits["y"], visits["total"], 5, by).subgroups
        assert found.groups["group"].tolist() == named.groups["group"].tolist()
        assert found.tests["pvalue"].tolist() == named.tests["pvalue"].tolist()
    assert named.groups["by_sex"].tolist() == ["F", "M"] * 3


def test_missing_groups_follow_nan_policy():
    by = ["a", None, "b", "b", "", "a"]

    with pytest.raises(rv.InputError, match=r"group column 'group' has 2 missing values"):
        labels(by)
    report = rv.validate([0, 1] * 3, range(6), 1, by, nan_policy="omit")

    assert (report.n, report.cohort.n_dropped) == (4, 2)
    assert report.subgroups.groups["n"].tolist() == [2, 2]


def test_too_many_groups_are_refused():
    many = np.arange(100_001)

    with pytest.raises(rv.InputError, match=r"100,001 groups.*at most 100,000"):
        labels(many / 7)
    with pytest.raises(rv.InputError, match=r"100,001 groups.*'a' and.*'b'"):
        labels({"a": many // 1000, "b": many % 1000})
    with pytest.raises(rv.InputError, match="estimates each are too many"):
        rv.validate(many % 2, {"a": many, "b": -many}, by=many % 90_000, time=many, horizon=9e4)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"by": "y"}, "is the outcome"),
        ({"by": "sites"}, "Did you mean 'site'"),
        ({"by": ["site", "site"]}, "each once"),
        ({"by": []}, "one or more"),
        ({"min_cell": 0}, "min_cell"),
        ({"min_cell": 2.5}, "min_cell"),
        ({"min_cell": 500}, "would hide the whole report"),
    ],
)
def test_bad_requests_name_their_cause(visits, asked, message):
    with pytest.raises(rv.InputError, match=message):
        rv.validate("y", "total", data=visits, **asked)
