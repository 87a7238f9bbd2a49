import numpy as np

from rocval.inputs.files import File, read_rows


def test_labels_are_stripped_sorted_and_otherwise_as_written(write):
    cells = ["yes", " Yes ", "Yes", "01", "1", "1.0", "None", "-", "Na", "é", "NA", " ", "#N/A"]
    path = write("".join(f"x,{cell}\n" for cell in ["y", *cells]))

    [column] = read_rows(File(path), [("y", "label")]).columns

    assert column.categories.dtype == object
    assert column.categories.tolist() == ["-", "01", "1", "1.0", "Na", "None", "Yes", "yes", "é"]
    assert column.values[:10].tolist() == [7, 6, 6, 1, 2, 3, 5, 0, 4, 8]
    assert column.absent.tolist() == [False] * 10 + [True] * 3


def test_a_column_can_be_wholly_missing(write, read):
    assert read(write("x,y,s\n1,,\n2,NA,NA\n")) == [[None, None], [None, None]]


def test_one_column_as_both_kinds(write, read):
    wanted = [("s", "label"), ("s", "number"), ("s", "label")]
    assert read(write("s\n01\n1\n"), wanted) == [["01", "1"], [1, 1], ["01", "1"]]


def test_many_ids_keep_their_rows(write, read):
    ids = [str(2**60 + i) for i in np.random.default_rng(1).integers(200_000, size=300_000)]
    assert read(write("\n".join(["id", *ids])), [("id", "label")]) == [ids]
