import math

import numpy as np
import pytest

import rocval as rv
from rocval.errors import InputError, command_line_spelling
from rocval.inputs.files import File, read_rows


@pytest.fixture
def numbers(write):
    def numbers(cells, delimiter="\t", **options):
        path = write("".join(f"x{delimiter}{cell}\n" for cell in ["s", *cells]))
        return read_rows(File(path, **options), [("s", "number")]).columns[0]

    return numbers


@pytest.mark.parametrize(
    ("cells", "dtype", "expected"),
    [
        (["1", " -2 ", "+3", "007"], "int64", [1, -2, 3, 7]),
        (["9007199254740993", "-9223372036854775808"], "int64", [2**53 + 1, -(2**63)]),
        (["18446744073709551615", "0"], "uint64", [2**64 - 1, 0]),
        (["18446744073709551615", "-1"], "float64", [2.0**64, -1]),
        (["1.0", "2"], "float64", [1, 2]),
        (["1e3", "2"], "float64", [1000, 2]),
        (["Inf", "-infinity"], "float64", [math.inf, -math.inf]),
        (["\N{MINUS SIGN}0.5", ".5", "1.234"], "float64", [-0.5, 0.5, 1.234]),
        (["0,125", "1,234", "3", "1,5E-03"], "float64", [0.125, 1.234, 3, 0.0015]),
        (["1 234,5", "2\N{NO-BREAK SPACE}000"], "float64", [1234.5, 2000]),
        (["1'234", "5"], "int64", [1234, 5]),
    ],
)
def test_values_and_their_type(numbers, cells, dtype, expected):
    column = numbers(cells)
    assert (column.values.dtype, column.values.tolist()) == (dtype, expected)
    assert (column.name, column.absent, column.categories) == ("column 's'", None, None)


def test_fractions_are_correctly_rounded(numbers):
    rng = np.random.default_rng(1)
    cells = [f"{x:.25e}" for x in rng.random(2000) * 10.0 ** rng.integers(-320, 300, 2000)]
    cells.append("1.00000000000000011102230246251565404236316680908203126")
    assert numbers(cells).values.tolist() == list(map(float, cells))


def test_a_first_fraction_after_a_million_whole_numbers(write):
    [column] = read_rows(File(write("s\n" + "1\n" * 10**6 + "0.4\n")), [("s", "number")]).columns
    assert column.values[-2:].tolist() == [1, 0.4]


@pytest.mark.parametrize("number", ["7", "9007199254740993", "0,5"])
def test_spellings_of_missing(numbers, number):
    missing = ["", " ", "NA", " na", "N/A", "#N/A", "NaN", "NULL", ".", "<NA>", "n.a.", "\\N"]
    column = numbers([*missing, number])
    assert column.absent.tolist() == [True] * len(missing) + [False]
    assert column.values.tolist()[-1] == (0.5 if "," in number else int(number))


@pytest.mark.parametrize("cell", ["<0.1", "12%", "None", "-", "1_0", "+-1", "0x10", "1 2", "a,b"])
def test_a_cell_that_is_not_a_number(numbers, cell):
    with pytest.raises(InputError) as caught:
        numbers(["1", "NA", cell])
    assert f"column 's' has {cell!r} (line 4), which is not a number. " in str(caught.value)
    assert "levels" not in str(caught.value)


def test_categories_are_pointed_to_levels(numbers):
    with pytest.raises(InputError, match=r"'High', 'Low' and 'Medium' are categories.*levels="):
        numbers(["Low", "High", "NA", "Medium", " Low"])


@pytest.mark.parametrize("other", ["0.5", "-18446744073709551615"])
def test_distinct_integers_are_never_merged(numbers, other):
    with pytest.raises(InputError, match=r"'9007199254740992' \(line 3\) and '9007199254740993'"):
        numbers(["9007199254740993", "9007199254740992", other])


@pytest.mark.parametrize(
    ("cells", "delimiter", "decimal", "expected"),
    [
        (["1,234", "5"], "\t", ",", [1.234, 5]),
        (["1,234", "5"], "\t", ".", [1234, 5]),
        (["1.234", "5"], ";", ",", [1234, 5]),
        (["1.234", "5"], ";", ".", [1.234, 5]),
        (["1,234,567.5", "0.5"], "\t", ".", [1234567.5, 0.5]),
        (["1.234,5", "0,5"], ";", ",", [1234.5, 0.5]),
    ],
)
def test_ambiguous_marks_need_the_option(numbers, cells, delimiter, decimal, expected):
    with pytest.raises(InputError, match=r"\(line 2\).*decimal=','"):
        numbers(cells, delimiter)
    assert numbers(cells, delimiter, decimal=decimal).values.tolist() == expected


@pytest.mark.parametrize(("cell", "decimal"), [("0.5", ","), ("12,75", "."), ("0,125", ".")])
def test_the_other_mark_is_not_dropped_unless_it_groups(numbers, cell, decimal):
    with pytest.raises(InputError, match="The decimal mark is taken to be"):
        numbers([cell], decimal=decimal)


def test_the_command_line_hears_of_its_flag(numbers):
    with command_line_spelling(), pytest.raises(InputError, match="--decimal ,"):
        numbers(["0,5", "0.5"])


def test_the_scores_of_norms_follow_the_decimal_mark(tmp_path):
    file = tmp_path / "norms.csv"
    file.write_text('low,high,risk\n0,999,0.1\n"1,000","1,999",0.4\n')

    found = rv.calibration([0, 1, 0, 1], [5, 900, 1000, 1500], norms=rv.File(file, decimal="."))

    assert found.expected.value == pytest.approx(0.25)
