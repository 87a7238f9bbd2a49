"""The LABMRMC layout that OR-DBM MRMC reads: for each reader, normal cases and then diseased.

```text
A title
The first reader
"CT" "MRI"
L S
1 4   a normal case, rated under each modality
*
5 2   a diseased case
*
The second reader, whose blocks follow at once
#
```
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from rocval.errors import InputError, listed, plural, quoted
from rocval.inputs import weights
from rocval.inputs.files import File
from rocval.inputs.files.paths import shown
from rocval.readers import long_table
from rocval.readers.formats import cells

_Line: TypeAlias = tuple[int, str]

_LARGE_MEANS_DISEASED = {"L": True, "LARGE": True, "S": False, "SMALL": False}
_QUOTED = re.compile(r'["“”]([^"“”]*)["“”]')


def _directions_at(lines: Sequence[str]) -> int | None:
    for index in range(2, len(lines)):
        words = lines[index].upper().split()
        if set(words) <= _LARGE_MEANS_DISEASED.keys() and _QUOTED.search(lines[index - 1]):
            return index
    return None


def fits(start: Sequence[str]) -> bool:
    return _directions_at(start) is not None


def parse(file: File, given: Mapping[str, Any]) -> dict[str, Any]:
    path = cells.only_path(file)
    lines = list(cells.lines(path, file))
    at = _directions_at([line for _, line in lines])
    if at is None:
        raise InputError(
            f"{shown(path)} does not begin as an .lrc file does: a title, the first reader's name, "
            "the modalities in quotes, and then L or S for each of them."
        )
    modalities = _QUOTED.findall(lines[at - 1][1])
    rising = [_LARGE_MEANS_DISEASED[word] for word in lines[at][1].upper().split()]
    if len(rising) != len(modalities):
        raise InputError(
            f"Line {lines[at - 1][0]} names {plural(len(modalities), 'modality', 'modalities')}, "
            f"and line {lines[at][0]} has L or S for {len(rising)}. Give one for each."
        )
    body = iter([lines[at - 2], *lines[at + 1 :]])
    rows = [
        (number, modality, reader, case, truth, None if rating == "#" else rating)
        for reader, case, truth, (number, line) in _cases(body, shown(path))
        for modality, rating in zip(modalities, _ratings(number, line, len(rising)), strict=True)
    ]
    numbers, *values = zip(*rows, strict=True)
    by_role = dict(zip(("modality", "reader", "case", "truth", "rating"), values, strict=True))
    columns = cells.as_columns(by_role, lambda row: f"line {numbers[row]}", file, given)
    notes = [f"Line {number} follows the closing #, and is not read." for number, _ in body][:1]
    if any(rising) and not all(rising):
        ratings = weights.as_floats(columns["rating"]) * np.resize(
            np.where(rising, 1, -1), len(rows)
        )
        columns["rating"] = replace(columns["rating"], values=ratings)
        falling = listed(quoted(m) for m, up in zip(modalities, rising, strict=True) if not up)
        notes.append(f"Small ratings mean disease under {falling}, so their signs are reversed.")
    direction = "higher" if any(rising) else "lower"
    return long_table.from_columns(columns, {**given, "direction": direction}, tuple(notes))


def _cases(lines: Iterator[_Line], file: str) -> Iterator[tuple[str, int, int, _Line]]:
    """The reader, the case's number, its truth and its line. Cases are matched by position."""
    sizes: dict[int, int] = {}
    for start, name in lines:
        if name == "#" and sizes:
            return
        reader, case = name.strip('"“”'), 0
        for truth, kind in enumerate(("normal", "diseased")):
            block = _block(lines)
            if block is None or not block or len(block) != sizes.setdefault(truth, len(block)):
                whose = f"{kind} cases of reader {quoted(reader)}, named on line {start}"
                if block is None:
                    raise InputError(f"No * ends the {whose}. Check that {file} is complete.")
                raise InputError(
                    f"There are {len(block):,} {whose}, where there should be "
                    f"{sizes.get(truth, 'some')}. Give every reader the same cases in one order."
                )
            for line in block:
                case += 1
                yield reader, case, truth, line
    raise InputError(f"{file} does not end with a line that holds #. If it is complete, add one.")


def _block(lines: Iterator[_Line]) -> list[_Line] | None:
    block: list[_Line] = []
    for number, line in lines:
        if line.startswith("*"):
            return block
        block.append((number, line))
    return None


def _ratings(number: int, line: str, n_modalities: int) -> list[str]:
    words = line.split()
    if len(words) < n_modalities:
        raise InputError(
            f"Line {number} is {quoted(line)}. It should begin with {n_modalities} ratings, one "
            "for each modality, or be the * that ends a block."
        )
    return words[:n_modalities]
