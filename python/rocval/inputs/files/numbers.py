"""Text as numbers: integers exactly, fractions correctly rounded, and no cell dropped."""

from typing import get_args

import numpy as np

from rocval.errors import InputError, listed, option, quoted
from rocval.inputs.column import Column
from rocval.inputs.containers import is_masked
from rocval.inputs.files.cells import EXACT_BELOW, MISSING, Cells, one_of
from rocval.inputs.files.database import literal
from rocval.inputs.files.file import DecimalMark
from rocval.inputs.files.marks import grouped, grouping_sign, matches, other_mark

_FLOAT_DIGITS = 15
_MOST_CATEGORIES = 20


def read_numbers(cells: Cells, mark: DecimalMark) -> Column:
    values = cells.fetch(_number_or_gap(cells, mark))
    if is_masked(values) and values.mask.any():
        raise _not_a_number(cells, mark)
    absent = np.isnan(values)
    any_large = bool((values >= EXACT_BELOW).any() or (values <= -EXACT_BELOW).any())
    type_ = _exact_type(cells, mark, any_large=any_large)
    if type_ != "DOUBLE" and any_large:
        values = cells.fetch(f"coalesce({parsed(cells, mark, type_)}, 0::{type_})")
    elif type_ != "DOUBLE":
        values[absent] = 0
        values = values.astype(np.int64)
    return Column(cells.name, values, absent=absent if absent.any() else None)


def numbers_as_sql(cells: Cells, mark: DecimalMark) -> str:
    """What :func:`read_numbers` would give, after the same checks, with nothing fetched."""
    [(any_other, any_large)] = cells.database.rows(f"""
        SELECT bool_or(number IS NULL), bool_or(abs(number) >= {EXACT_BELOW} AND NOT isnan(number))
        FROM (SELECT {_number_or_gap(cells, mark)} AS number FROM {cells.table})""")
    if any_other:
        raise _not_a_number(cells, mark)
    return parsed(cells, mark, _exact_type(cells, mark, any_large=any_large))


def has_words(cells: Cells) -> bool:
    """Whether some cell is no number, whichever the decimal mark."""
    unparsed = (f"{parsed(cells, mark)} IS NULL" for mark in get_args(DecimalMark))
    return cells.meeting(*unparsed, _present(cells)) is not None


def is_finer_than_floats(cells: Cells) -> bool:
    """Whether it is a Parquet decimal that can hold more digits than a float."""
    digits = cells.type_.removeprefix("DECIMAL(").partition(",")[0]
    return cells.type_ == "HUGEINT" or (cells.is_decimal and int(digits) > _FLOAT_DIGITS)


def _number_or_gap(cells: Cells, mark: DecimalMark) -> str:
    """SQL for a cell's number: NaN if it is missing, and null if it holds anything else."""
    gap = f"CASE WHEN {_present(cells)} THEN NULL ELSE 'NaN'::DOUBLE END"
    return f"coalesce({parsed(cells, mark)}, {gap})"


def _exact_type(cells: Cells, mark: DecimalMark, *, any_large: bool) -> str:
    """The type that holds every number and merges none."""
    if _all_written_whole(cells, mark):
        for type_ in ("BIGINT", "UBIGINT"):
            overflows = f"{parsed(cells, mark, type_)} IS NULL"
            if not any_large or not cells.meeting(overflows, _present(cells)):
                return type_
    if is_finer_than_floats(cells):
        _refuse_merged(cells, number=f"{cells.sql}::DOUBLE", exact=cells.sql)
    elif any_large:
        _refuse_merged_integers(cells, mark)
    return "DOUBLE"


def _standard(cells: Cells, mark: DecimalMark) -> str:
    """SQL for a cell with a decimal point, a plain minus and no grouping, or null."""
    text = f"replace({cells.stripped}, '\N{MINUS SIGN}', '-')"
    ungrouped = f"regexp_replace({text}, {literal(grouping_sign(mark))}, '', 'g')"
    return f"""CASE WHEN {matches(text, grouped(mark))} THEN {_with_point(ungrouped, mark)}
        ELSE {_with_point(text, mark)} END"""


def _with_point(text: str, mark: DecimalMark) -> str:
    # DuckDB would read 1_2 as 12 and +-1 as -1.
    refused = f"contains({text}, '_') OR starts_with({text}, '+-')"
    if mark == ".":
        return f"CASE WHEN {refused} THEN NULL ELSE {text} END"
    return (
        f"CASE WHEN {refused} OR contains({text}, '.') THEN NULL ELSE replace({text}, ',', '.') END"
    )


def parsed(cells: Cells, mark: DecimalMark, type_: str = "DOUBLE") -> str:
    """SQL for a cell's number, or null. Only cells that fail the plain cast pay for tidying."""
    return f"""coalesce(TRY_CAST({_with_point(cells.sql, mark)} AS {type_}),
        CASE WHEN {cells.sql} <> 'NA' THEN TRY_CAST({_standard(cells, mark)} AS {type_}) END)"""


def _present(cells: Cells) -> str:
    # No number is spelled like these in any letter case, though a label may be.
    return "NOT " + one_of(f"upper({cells.stripped})", [text.upper() for text in MISSING])


def _all_written_whole(cells: Cells, mark: DecimalMark) -> bool:
    """No number has a decimal mark or an exponent, or is "inf"."""
    signs = " OR ".join(f"contains({cells.sql}, '{sign}')" for sign in f"{mark}eEfF")
    return cells.meeting(f"strlen({cells.sql}) > 1", signs, _present(cells)) is None


def _refuse_merged_integers(cells: Cells, mark: DecimalMark) -> None:
    number = parsed(cells, mark)
    digits = rf"regexp_extract({_standard(cells, mark)}, '^[-+]?0*(\d+)(\.0*)?$', 1)"
    large = f"CASE WHEN abs({number}) >= {EXACT_BELOW} THEN nullif({digits}, '') END"
    _refuse_merged(cells, number=number, exact=large)


def _refuse_merged(cells: Cells, *, number: str, exact: str) -> None:
    merged = cells.database.rows(f"""
        SELECT arg_min(text, exact), arg_max(text, exact)
        FROM (SELECT {cells.sql} AS text, {number} AS number, {exact} AS exact FROM {cells.table})
        WHERE exact IS NOT NULL GROUP BY number HAVING min(exact) <> max(exact)
        ORDER BY number LIMIT 1""")
    if merged:
        one, other = (cells.first(f"{cells.sql} = {literal(text)}") for text in merged[0])
        raise InputError(
            f"{cells.name} has {one} and {other}, which differ "
            "by less than a 64-bit float can hold. Subtract a constant, round them or use ranks."
        )


def _not_a_number(cells: Cells, mark: DecimalMark) -> InputError:
    bad = cells.first(f"{_number_or_gap(cells, mark)} IS NULL")
    distinct = cells.database.rows(f"""
        SELECT DISTINCT {cells.stripped}, {parsed(cells, mark)} IS NULL
        FROM (SELECT DISTINCT {cells.sql} FROM {cells.table}) WHERE {_present(cells)}
        LIMIT {_MOST_CATEGORIES + 1}""")
    words = [text for text, unparsed in distinct if unparsed and any(map(str.isalpha, text))]
    if len(distinct) <= _MOST_CATEGORIES and len(words) >= min(2, len(distinct)):
        categories = listed(sorted(quoted(text) for text, _ in distinct))
        remedy = f"If {categories} are categories, give their order with {option('levels')}."
    elif other_mark(mark) in bad.text and not any(map(str.isalpha, bad.text)):
        remedy = f"The decimal mark is taken to be {mark!r}: correct the cell, or empty it."
    else:
        remedy = "Correct the cell, or empty it if the value is missing."
    return InputError(f"{cells.name} has {bad}, which is not a number. {remedy}")
