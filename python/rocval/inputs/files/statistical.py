"""SPSS, Stata and SAS files. Their missing codes arrive as missing, and other codes as codes."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from rocval.errors import InputError, option, quoted
from rocval.inputs.files.cells import Relation
from rocval.inputs.files.file import File
from rocval.inputs.files.intake import Intake
from rocval.inputs.files.names import position
from rocval.inputs.files.paths import shown
from rocval.inputs.files.typed import as_text, take_in

_READERS: dict[str, Any] = {
    "SPSS": pyreadstat.read_sav,
    "SPSS portable": pyreadstat.read_por,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
_CELLS_AT_ONCE = 1_000_000
_TRANSPORT_RECORD = 80


def describe(path: Path, format_: str, encoding: str | None) -> Any:
    """pyreadstat's account of the file's variables."""
    # It has no count of its rows, so one that is cut short would merely seem smaller.
    if format_ == "SAS transport" and path.stat().st_size % _TRANSPORT_RECORD:
        raise InputError(f"{shown(path)} is cut short. Copy or export it again.")
    return _read(path, format_, encoding, metadataonly=True)[1]


def open_statistical(
    intake: Intake, paths: Sequence[Path], names: Sequence[str], format_: str, file: File
) -> Relation:
    step, starts = _CELLS_AT_ONCE // len(names), []
    labels: dict[int, dict[str, str]] = {}
    for path in paths:
        about = describe(path, format_, file.encoding)
        known = about.column_names
        variables = [known[position(name, known, shown(path))] for name in names]
        for order, variable in enumerate(variables):
            for code, label in about.variable_value_labels.get(variable, {}).items():
                earlier = labels.setdefault(order, {}).setdefault(
                    as_text(code, file.decimal), label
                )
                if earlier != label:
                    raise InputError(
                        f"in column {quoted(variable)}, {quoted(code)} means {quoted(label)} in "
                        f"{shown(path)} and {quoted(earlier)} in another file. Code them alike."
                    )
        n_rows = about.number_rows or path.stat().st_size // (8 * len(known))
        for start in count(0, step):
            rows = {"usecols": list(set(variables)), "row_offset": start, "row_limit": step}
            read, _ = _read(path, format_, file.encoding, **rows)
            columns = [_as_typed(read[v], about.readstat_variable_types[v]) for v in variables]
            take_in(intake, columns, file.decimal, n_rows * len(paths))
            starts.append((path, start))
            if len(columns[0]) < step or start + step == about.number_rows:
                break

    def place(row: int) -> str:
        part, index = intake.part_and_row(row)
        path, start = starts[part]
        return f"row {start + index + 1} of {shown(path)}"

    return Relation(["VARCHAR"] * len(names), place, value_labels=labels)


def _as_typed(values: list[Any], type_: str) -> list[Any]:
    """Stata's float holds 0.7 as 0.69999999, which a cut-off of 0.7 would miss."""
    if type_ != "float":
        return values
    return [np.float32(value) if isinstance(value, float) else value for value in values]


def _read(path: Path, format_: str, encoding: str | None, **which: Any) -> tuple[Any, Any]:
    if encoding is not None:
        if format_ == "SPSS portable":
            raise InputError(f"{shown(path)} has its own encoding. Leave out {option('encoding')}.")
        which["encoding"] = encoding
    try:
        read: tuple[Any, Any] = _READERS[format_](path, output_format="dict", **which)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as why:
        raise InputError(
            f"cannot read {shown(path)} as {format_} ({quoted(str(why), 200)}). Export it again "
            f"or, if its text is at fault, name the encoding: {option('encoding', 'cp1252')}."
        ) from None
    return read
