"""Deciding from a column's cells whether a point or a comma marks its decimals."""

from rocval.errors import InputError, option
from rocval.inputs.files.cells import Cells
from rocval.inputs.files.database import literal
from rocval.inputs.files.file import DecimalMark

_GROUPING_SIGNS = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_SIGN = "[-+\N{MINUS SIGN}]?"
_NUMERAL = rf"{_SIGN}[.,]?\d[\d.,{_GROUPING_SIGNS}]*([eE]{_SIGN}\d+)?"


def decimal_mark(cells: Cells, *, points_may_group: bool) -> DecimalMark:
    comma = _numerals_with(cells, ",")
    point = _numerals_with(cells, ".") if comma or points_may_group else None
    either = f"{option('decimal', ',')} or {option('decimal', '.')}"
    if comma and point:
        examples = " and ".join(map(str, sorted({cells.first(comma), cells.first(point)})))
        raise InputError(
            f"{cells.name} has both commas and points in its numbers: {examples}. "
            f"Use one decimal mark throughout or, if the other groups digits, name it: {either}."
        )
    mark: DecimalMark = "," if comma else "."
    marked = comma or point
    groups_digits = matches(cells.stripped, grouped(other_mark(mark)))
    if marked and not _numerals_with(cells, mark, f"NOT {groups_digits}"):
        raise InputError(
            f"{cells.name} has {cells.first(marked)}, where {mark!r} may mark decimals or "
            f"group thousands. Name the decimal mark: {either}."
        )
    return mark


def other_mark(mark: DecimalMark) -> DecimalMark:
    return "," if mark == "." else "."


def grouping_sign(mark: DecimalMark) -> str:
    """A pattern for what may stand between thousands, given the decimal mark."""
    return f"[{other_mark(mark)}{_GROUPING_SIGNS}]"


def grouped(mark: DecimalMark) -> str:
    """A pattern for numbers such as 1,234.5 and 1 234, given the decimal mark."""
    return rf"{_SIGN}[1-9]\d{{0,2}}({grouping_sign(mark)}\d{{3}})+([{mark}]\d*)?"


def matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"


def _numerals_with(cells: Cells, mark: DecimalMark, *conditions: str) -> str | None:
    has_mark = f"contains({cells.sql}, '{mark}')"
    return cells.meeting(has_mark, matches(cells.stripped, _NUMERAL), *conditions)
