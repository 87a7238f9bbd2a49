"""Keeping the rows that meet a condition. None is left out because a cell could not be read."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from rocval.errors import InputError, option, plural, quoted
from rocval.inputs.files.cells import (
    EXACT_BELOW,
    FLOAT_TYPES,
    MISSING,
    NUMPY_TYPES,
    SPACES,
    Cells,
    one_of,
)
from rocval.inputs.files.condition import Comparison, Condition, Constant
from rocval.inputs.files.database import literal
from rocval.inputs.files.numbers import parsed

if TYPE_CHECKING:
    from rocval.inputs.files.table import Table

_ISO_DATE = r"^(\d{4}-\d\d-\d\d)([ T].*)?$"


class _Operand(NamedTuple):
    """A column, read as the kind of thing that it is compared with."""

    cells: Cells
    sql: str
    """Null where the cell is missing, or is not of that kind."""
    kind: str


def select(table: Table, where: Condition, omit: bool) -> int:
    """Narrows ``cells``, and gives the number of rows that do not meet the condition."""
    database, intake, compiler = table.database, table.intake, _Compiler(table)
    verdict = compiler.sql(where)
    for name, texts in compiler.texts.items():
        _refuse_near_misses(table.cells(name), texts)
    size = "sum(n)" if intake.counted else "count(*)"
    rows = dict(database.rows(f"SELECT {verdict}, {size} FROM cells GROUP BY 1"))
    if None in rows:
        _explain_undecided(compiler.operands, f"{verdict} IS NULL", omit)
    if rows.keys() == {False}:
        raise InputError(
            f"none of the {plural(rows[False], 'row')} meets {option('where')}. Check the "
            "spelling and the units of its values."
        )
    # Undecided rows stay as rows with no values, for the gate to leave out and count.
    blanked = ", ".join(f"CASE WHEN verdict THEN {name} END AS {name}" for name in intake.columns)
    database.rows(f"ALTER {intake.holder} cells RENAME TO whole")
    database.rows(f"""
        CREATE {intake.holder} cells AS SELECT * EXCLUDE (verdict) REPLACE ({blanked})
        FROM (SELECT *, {verdict} AS verdict FROM whole) WHERE verdict IS NOT false""")
    if not intake.is_view:
        database.rows("DROP TABLE whole")
    return int(rows.get(False, 0))


def _explain_undecided(operands: Sequence[_Operand], undecided: str, omit: bool) -> None:
    for cells, sql, kind in operands:
        if test := cells.meeting(undecided, f"{sql} IS NULL", f"NOT {_is_missing(cells)}"):
            raise InputError(
                f"{cells.name} has {cells.first(test)}, which {option('where')} cannot compare "
                f"with {kind}. Correct the cell, or exclude that value by name in the condition."
            )
    for cells, sql, _ in () if omit else operands:
        if test := cells.meeting(undecided, f"{sql} IS NULL"):
            raise InputError(
                f"{cells.name} has no value at {cells.first(test).place}, so {option('where')} "
                f"cannot decide that row. Say what to do with 'is missing' or 'is not missing' "
                f"in the condition, or leave such rows out with {option('nan_policy', 'omit')}."
            )


def _refuse_near_misses(cells: Cells, texts: Sequence[str]) -> None:
    """'Bern.' may be Bern, and its rows would go unnoticed among those not selected."""

    def exactly(text: str) -> str:
        return unicodedata.normalize("NFC", text.strip(SPACES)).lower()

    def loosely(text: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", exactly(text)).split()).rstrip(".,;")

    named, alike = set(map(exactly, texts)), {loosely(text): text for text in texts}
    [odd] = cells.database.arrays(f"""
        FROM (SELECT DISTINCT {cells.sql} FROM cells)
        WHERE regexp_matches({cells.stripped}, '[^ -~]|  |[.,;]$') ORDER BY ALL""")
    for text in odd:
        if loosely(text) in alike and exactly(text) not in named:
            raise InputError(
                f"{cells.name} has {cells.first(f'{cells.sql} = {literal(text)}')}, which is "
                f"nearly the {quoted(alike[loosely(text)])} of {option('where')}. Correct the "
                "cell, or name both in the condition."
            )


def _is_missing(cells: Cells) -> str:
    if cells.type_ in FLOAT_TYPES:
        return f"coalesce(isnan({cells.sql}), true)"
    if cells.type_ in NUMPY_TYPES:
        return f"({cells.sql} IS NULL)"
    return f"coalesce({one_of(cells.stripped, MISSING)}, true)"


class _Compiler:
    """A condition as SQL, in which names are c0, c1 ... and constants are written afresh."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.texts: dict[str, list[str]] = defaultdict(list)
        """What each column of text is compared with."""
        self._operands: dict[tuple[str, str], _Operand] = {}

    @property
    def operands(self) -> list[_Operand]:
        return list(self._operands.values())

    def sql(self, where: Condition) -> str:
        if isinstance(where, Comparison):
            return self._comparison(where)
        parts = list(map(self.sql, where.parts))
        if where.operator == "NOT":
            return f"(NOT {parts[0]})"
        return f"({f' {where.operator} '.join(parts)})"

    def _comparison(self, comparison: Comparison) -> str:
        name, operator = comparison.column, comparison.operator
        if operator == "missing":
            return _is_missing(self._table.cells(name))
        of_kind: dict[str, list[str]] = {}
        for constant in comparison.constants:
            kind, values = self._constant(name, constant, is_ordered=operator != "=")
            of_kind.setdefault(kind, []).extend(values)
        tests = (
            f"{self._operand(name, kind)} {'IN' if operator == '=' else operator} "
            f"({', '.join(values)})"
            for kind, values in of_kind.items()
        )
        return f"({' OR '.join(tests)})"

    def _constant(self, name: str, constant: Constant, is_ordered: bool) -> tuple[str, list[str]]:
        """Its kind, and SQL for each value that it stands for."""
        cells = self._table.cells(name)
        if isinstance(constant, bool):
            return "true or false", [str(int(constant))]
        if isinstance(constant, Decimal):
            return "a number", [_number(cells, constant)]
        text = constant.strip(SPACES)
        if cells.type_ in NUMPY_TYPES:
            raise InputError(
                f"{cells.name} holds numbers or truth values, and {option('where')} compares it "
                f"with the text {quoted(constant)}. Write a number, true or false without quotes."
            )
        if text in MISSING:
            raise InputError(
                f"{quoted(constant)} is read as a missing value. In {option('where')}, write "
                "'is missing' or 'is not missing'."
            )
        with suppress(ValueError):
            if date.fromisoformat(text).isoformat() == text:
                return "a date written as 2024-12-31", [f"DATE '{text}'"]
        if is_ordered:
            raise InputError(
                f"{option('where')} cannot order {cells.name} by the text {quoted(constant)}. "
                "Write a number without quotes, a date as '2024-12-31', or a list after 'in'."
            )
        self.texts[name].append(text)
        labels = self._table.relation.value_labels.get(self._table.names.index(name), {})
        codes = [code for code, label in labels.items() if label.strip().lower() == text.lower()]
        return "text", [_folded(literal(spelling)) for spelling in (text, *codes)]

    def _operand(self, name: str, kind: str) -> str:
        if (name, kind) not in self._operands:
            cells = self._table.cells(name)
            sql = f"CASE WHEN NOT {_is_missing(cells)} THEN {self._as_kind(cells, kind)} END"
            self._operands[name, kind] = _Operand(cells, sql, kind)
        return self._operands[name, kind].sql

    def _as_kind(self, cells: Cells, kind: str) -> str:
        is_native = cells.type_ in NUMPY_TYPES
        if kind == "a number":
            if is_native:
                return f"{cells.sql}::TINYINT" if cells.type_ == "BOOLEAN" else cells.sql
            return f"nullif({parsed(cells, self._table.mark(cells))}, 'NaN'::DOUBLE)"
        if kind == "true or false":
            word = f"lower({f'{cells.sql}::VARCHAR' if is_native else cells.stripped})"
            return f"""CASE WHEN {word} IN ('1', '1.0', 'true', 'yes') THEN 1
                WHEN {word} IN ('0', '0.0', 'false', 'no') THEN 0 END"""
        if kind == "text":
            return _folded(cells.stripped)
        return f"TRY_CAST(regexp_extract({cells.stripped}, '{_ISO_DATE}', 1) AS DATE)"


def _folded(text: str) -> str:
    return f"lower(nfc_normalize({text}))"


def _number(cells: Cells, number: Decimal) -> str:
    """In the column's own precision: a 32-bit float holds 0.7 as 0.69999999."""
    is_whole = number == number.to_integral_value() and abs(number) < 2**64
    if cells.type_ in NUMPY_TYPES and cells.type_ not in FLOAT_TYPES and is_whole:
        return f"{int(number)}::HUGEINT"
    if cells.type_ not in FLOAT_TYPES and is_whole and abs(number) >= EXACT_BELOW:
        raise InputError(
            f"{number} has too many digits for {option('where')} to compare exactly. "
            "If it is an id, put it in quotes."
        )
    fits = cells.type_ == "FLOAT" and abs(number) < Decimal("1e38")
    return f"'{float(number)!r}'::{'FLOAT' if fits else 'DOUBLE'}"
