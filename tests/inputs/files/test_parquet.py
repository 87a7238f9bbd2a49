from datetime import date
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rocval as rv
from rocval.inputs.files import File, read_rows


@pytest.fixture
def save(write):
    def save(name="a.parquet", **columns):
        path = write(b"", name)
        pq.write_table(pa.table(columns), path)
        return path

    return save


@pytest.mark.parametrize("kind", ["number", "label"])
@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "uint64", "float32", "float64"])
def test_numbers_keep_their_type(save, kind, dtype):
    [column] = read_rows(File(save(s=pa.array([1, None, 0]).cast(dtype))), [("s", kind)]).columns
    assert (column.values.dtype, column.categories) == (dtype, None)
    assert column.values[[0, 2]].tolist() == [1, 0]
    assert column.absent.tolist() == [False, True, False]


def test_text_is_read_as_in_a_csv(save, read):
    path = save(y=pa.array([" b", None, "a"]).dictionary_encode(), s=["0,5", "NA", "2"])
    assert read(path) == [["b", None, "a"], [0.5, None, 2]]


def test_decimals(save, read, refusal):
    path = save(y=[Decimal(1), Decimal(0)], s=[Decimal("1.234"), None])
    assert read(path, decimal=",") == [[1, 0], [1.234, None]]
    large = [Decimal(2**60), Decimal(2**60 + 1)]
    assert read(save(y=large, s=large)) == [list(map(str, large)), [2**60, 2**60 + 1]]
    close = [Decimal("0.1"), Decimal("0.10000000000000000001")]
    assert "less than a 64-bit float can hold" in refusal(save(y=[0, 1], s=close))


def test_other_types(save, read, refusal):
    path = save(n=[{"s": 1, "t": [2]}], y=[date(2020, 1, 2)], S=[3], s=[4], z=[None])
    assert read(path) == [["2020-01-02"], [4]]
    assert read(path, [("z", "number"), ("z", "label")]) == [[None], [None]]
    assert "type 'DATE', not numbers" in refusal(path, [("y", "number")])
    assert "not labels" in refusal(path, [("n", "label")])


@pytest.mark.parametrize("pattern", ["", "*.parquet"])
def test_parts_are_read_in_order_by_name(save, write, read, tmp_path, pattern):
    save("a.parquet", y=["a", "b"], s=[1, 2])
    last = save("b.parquet", s=[0.5], y=["c"])
    write("", "_SUCCESS")

    [column] = read_rows(File(tmp_path / pattern), [("s", "number")]).columns

    assert read(tmp_path / pattern) == [["a", "b", "c"], [1, 2, 0.5]]
    assert column.place(2) == f"row 1 of {str(last)!r}"


def test_a_partitioned_folder(save, read, tmp_path):
    save("y=01/part.parquet", s=[1])
    save("y=very%20ill/part.parquet", s=[2])
    assert read(tmp_path) == [["01", "very ill"], [1, 2]]


def test_parts_that_disagree(save, refusal, tmp_path):
    save("a.parquet", y=[1], s=[2**53 + 1])
    save("b.parquet", y=[1], t=[1])
    assert "b.parquet' has no column 's'" in refusal(tmp_path)
    save("b.parquet", y=[1], s=[0.5])
    assert "too large to mix exactly" in refusal(tmp_path)


def test_a_damaged_file(save, write, refusal):
    whole = save(y=range(1000), s=range(1000)).read_bytes()
    assert "damaged" in refusal(write(whole[:-20], "a.parquet"))
    assert "damaged" in refusal(write(whole[:5] + b"\xff" * 500 + whole[505:], "a.parquet"))
    assert "damaged" in refusal(write(b"", "a.parquet"))


def test_parquet_is_known_by_its_content(save, read):
    assert read(save("d [1]", y=[True], s=[2])) == [[True], [2]]


def test_a_stored_order_of_categories_is_used(tmp_path):
    order, cells = ["Low", "None", "Unused", "High"], ["High", "Low", "None", "High"]
    columns = {"y": [1, 0, 0, 1], "s": pd.Categorical(cells, order, ordered=True)}
    pd.DataFrame(columns).to_parquet(tmp_path / "a.parquet")
    pl.DataFrame(columns | {"s": pl.Series(cells, dtype=pl.Enum(order))}).write_parquet(
        tmp_path / "b.parquet"
    )
    assert rv.roc("y", "s", data=tmp_path).scores.tolist() == ["Low", "None", "High"]
    assert rv.roc("y", "s", data=tmp_path, levels=order[::-1]).scores[0] == "High"

    other = pd.Categorical(cells, order[::-1], ordered=True)
    pd.DataFrame(columns | {"s": other}).to_parquet(tmp_path / "c.parquet")
    with pytest.raises(rv.InputError, match="give their order with levels"):
        rv.roc("y", "s", data=tmp_path)
