import operator
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rocval as rv
from rocval.inputs.column import Reading
from rocval.inputs.files import File, read_rows

CSV = """s;age;site;home town;seen;ok
1;9;A;O'Neil;2020-01-31;TRUE
2;10; a ;x;2020-02-01 09:00;no
3;100,5;B;x;2021-01-01;1
4;NA;01;;2019-01-01;false
"""
S = [("s", "number")]


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("age is not missing and age > 9", [2, 3]),
        ("age is null or Age between 9 and 1e1", [1, 2, 4]),
        ("site != '01' AND age == 100.5", [3]),
        ("site = 'A'", [1, 2]),
        ("site not in (\"a\", '1')", [3, 4]),
        ("s = 1 or s = 2 and site = 'B'", [1]),
        ("not (s = 1 or s = 2) and s <> -4", [3, 4]),
        ("s < 4 and \"home town\" = 'O''Neil'", [1]),
        ("`home town` is missing", [4]),
        ("seen between '2020-01-01' and '2020-02-01'", [1, 2]),
        ("ok = true", [1, 3]),
    ],
)
def test_conditions(write, read, where, rows):
    assert read(write(CSV), S, where=where) == [rows]


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("age > 9", "no value at line 5"),
        ("site > 0", "'A' (line 2), which where=... cannot compare with a number"),
        ("site < '2020-01-01'", "cannot compare with a date"),
        ("site < 'B'", "cannot order"),
        ("age > '9'", "a number without quotes"),
        ("site = A", "text in quotes"),
        ("site = 'NA'", "'is missing'"),
        ("site = 'C'", "none of the 4 rows"),
        ("agee > 1", "Did you mean 'age'?"),
        ("s = 9007199254740993", "too many digits"),
        ("s > 1,5", "has ','"),
        ("s > 1 & s < 3", "'and' or 'or'"),
        ("", "ends where it needs a column's name"),
        ("(s > 1", "ends where it needs ')'"),
        ("site = 'A", "text in quotes"),
        ("s in (select 1)", "has 'select'"),
        ("length(site) > 1", "has '('"),
        ("s > 1; s < 3", "has ';'"),
        ("(" * 99 + "s > 1" + ")" * 99, "nests"),
        ("s > 1 or " * 20_000, "100,000 characters"),
        ("site = 'Z\udcfcrich'", "UTF-8 locale"),
        (3, "is a condition"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals(write, refusal, where, words):
    assert words in refusal(write(CSV), S, where=where)


def test_a_cell_that_cannot_be_compared_is_never_dropped(write):
    path = write("y,s,age\n0,1,20\n1,2,30\n1,3,unknown\n1,4,\n0,junk,5\n")
    with pytest.raises(rv.InputError, match=r"'unknown' \(line 4\)"):
        rv.roc("y", "s", data=path, where="age > 18", nan_policy="omit")
    curve = rv.roc("y", "s", data=path, where="age != 'unknown' and age > 18", nan_policy="omit")
    assert (curve.scores.tolist(), curve.n_dropped) == ([1, 2], 1)


@pytest.mark.parametrize("spelling", ["Bern.", "\N{FULLWIDTH LATIN CAPITAL LETTER B}ern"])
def test_a_near_miss_is_not_passed_over(write, read, refusal, spelling):
    path = write(f"s,site\n1,Bern\n2,{spelling}\n3,Zürich\n")
    assert f"{spelling!r} (line 3), which is nearly" in refusal(path, S, where="site = 'bern'")
    assert read(path, S, where=f"site in ('Bern', '{spelling}')") == [[1, 2]]


def test_messages_give_the_line_in_the_whole_file(write):
    path = write("y,s,g\n0,x,a\n0,1,b\n1,,a\n1,,b\n1,z,c\n")
    with pytest.raises(rv.InputError, match="1 missing value, the first at line 5"):
        rv.roc("y", "s", data=path, where="g = 'b'")
    with pytest.raises(rv.InputError, match=r"'z' \(line 6\)"):
        rv.roc("y", "s", data=path, where="g != 'a'")


def test_parquet_compares_in_its_own_types(tmp_path, read, refusal):
    columns = {
        "s": [1, 2, 3],
        "p": pa.array([0.7, 0.6, float("nan")], pa.float32()),
        "id": [2**53, 2**53 + 1, 0],
        "ok": [True, False, True],
        "day": [date(2020, 1, n) for n in (1, 2, 3)],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "a.parquet")
    assert read(path, S, where="p is not missing and p >= 0.7") == [[1]]
    assert read(path, S, where=f"id = {2**53 + 1}") == read(path, S, where="ok = 0") == [[2]]
    assert read(path, S, where="ok = true and day > '2020-01-01' and s > 2.5") == [[3]]
    assert "no value at row 3" in refusal(path, S, where="p > 0")
    assert "without quotes" in refusal(path, S, where="id = '0'")


def test_data_in_memory_refuse_a_condition():
    with pytest.raises(rv.InputError, match="selects rows of a file"):
        rv.roc([0, 1], [1, 2], where="s > 1")


SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}
ROWS = [{"a": a, "b": b} for a in (-1, 2, 10, None) for b in (-1, 2, 10, None)]


def compared(name, sign, number):
    """A condition, and its verdict on each row: 1, 0, or a half where it is unknown."""
    verdicts = [0.5 if row[name] is None else SIGNS[sign](row[name], number) for row in ROWS]
    return f"{name} {sign} {number}", verdicts


def joined(word, first, second):
    verdicts = map({"and": min, "or": max}[word], first[1], second[1])
    return f"({first[0]} {word} {second[0]})", list(verdicts)


conditions = st.recursive(
    st.builds(compared, st.sampled_from("ab"), st.sampled_from([*SIGNS]), st.integers(-1, 10)),
    lambda inner: (
        st.builds(joined, st.sampled_from(["and", "or"]), inner, inner)
        | inner.map(lambda one: (f"not {one[0]}", [1 - verdict for verdict in one[1]]))
    ),
    max_leaves=5,
)


@settings(max_examples=20, deadline=None)
@given(conditions)
def test_any_condition_follows_three_valued_logic(tmp_path_factory, condition):
    (where, verdicts), path = condition, tmp_path_factory.mktemp("where") / "a.csv"
    lines = (f"{n},{row['a'] or ''},{row['b'] or ''}\n" for n, row in enumerate(ROWS))
    path.write_text("s,a,b\n" + "".join(lines))

    [column], n_unselected = read_rows(File(path), S, Reading(where=where, omit=True))

    assert n_unselected == verdicts.count(0)
    assert column.n_rows(column.absent) == verdicts.count(0.5)
    assert column.values[~column.absent].tolist() == [n for n, v in enumerate(verdicts) if v == 1]
