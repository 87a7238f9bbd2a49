"""iMRMC's input: free text, the study's sizes, ``BEGIN DATA:``, and rows of four cells."""

import csv
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rocval.errors import InputError, plural, quoted
from rocval.inputs.files import File
from rocval.inputs.files.cells import SPACES
from rocval.inputs.files.paths import shown
from rocval.readers import layouts, long_table
from rocval.readers.formats import cells

_ORDER = ("reader", "case", "modality", "rating")
_DELIMITERS = "\t;,"
_BEGIN = re.compile(r'"?BEGIN\s+DATA[\s:,;"]*', re.IGNORECASE)
_SIZE = re.compile(r'"?(N[01RM])\s*:[\s,;"]*([0-9]{1,15})[\s,;"]*', re.IGNORECASE)


def fits(start: Sequence[str]) -> bool:
    return any(map(_BEGIN.fullmatch, start))


def parse(file: File, given: Mapping[str, Any]) -> dict[str, Any]:
    path = cells.only_path(file)
    lines, sizes = cells.lines(path, file), {}
    for number, line in lines:
        if _BEGIN.fullmatch(line):
            break
        if size := _SIZE.fullmatch(line):
            sizes[size[1].upper()] = number, int(size[2])
    else:
        raise InputError(f"{shown(path)} has no line 'BEGIN DATA:'. Put one above the ratings.")
    rows = {number: _cells(number, line) for number, line in lines}
    if not rows:
        raise InputError(f"{shown(path)} has nothing after 'BEGIN DATA:'. Export the data again.")
    numbers = list(rows)
    by_role = dict(zip(_ORDER, zip(*rows.values(), strict=True), strict=True))
    columns = cells.as_columns(by_role, lambda row: f"line {numbers[row]}", file, given)
    fields = long_table.from_columns(layouts.with_truth_from_rows(columns, given), given)
    if not fields["n_dropped"]:
        _check_sizes(sizes, fields)
    return fields


def _cells(number: int, line: str) -> list[str]:
    delimiter = next((mark for mark in _DELIMITERS if line.count(mark) >= 2), ",")
    row = line.split(delimiter)
    if '"' in line:
        try:
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise InputError(f"A quote on line {number} is not closed. Close it.") from None
    if len(row) < len(_ORDER) or "".join(row[len(_ORDER) :]).strip(SPACES):
        raise InputError(
            f"Line {number} has {plural(len(row), 'cell')}: {quoted(line)}. After 'BEGIN DATA:', "
            "each line gives a reader, a case, a modality and a score."
        )
    return row[: len(_ORDER)]


def _check_sizes(sizes: Mapping[str, tuple[int, int]], fields: Mapping[str, Any]) -> None:
    """The sizes are how a file that was cut short shows it."""
    n_diseased = int(fields["truth"].sum())
    found = {
        "N0": (len(fields["cases"]) - n_diseased, "normal case", ""),
        "N1": (n_diseased, "diseased case", ""),
        "NR": (len(fields["readers"]), "reader", ""),
        "NM": (len(fields["modalities"]), "modality", "modalities"),
    }
    for key, (number, stated) in sizes.items():
        if stated != found[key][0]:
            raise InputError(
                f"Line {number} says {key}: {stated}, but the ratings cover {plural(*found[key])}. "
                "Correct that line, or check that the file is complete."
            )
