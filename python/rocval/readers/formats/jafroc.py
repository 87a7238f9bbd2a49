"""JAFROC workbooks: a sheet of lesions, one of false marks and one of marks on lesions.

The new layout adds to the first who read each case, and the paradigm. Rating and LROC studies are
written as marks too, one a reading.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from rocval.errors import InputError, listed, quoted
from rocval.inputs.files import File
from rocval.inputs.files.paths import shown
from rocval.readers import free_response, names
from rocval.readers.columns import Columns
from rocval.readers.formats import cells, single_marks
from rocval.readers.formats.cells import Cell
from rocval.readers.labels import plain

_SHEETS = {"truth": ("TRUTH",), "false": ("FP", "NL"), "hits": ("TP", "LL")}
_ORDER = {
    "truth": ("case", "lesion", "weight", "reader", "modality", "paradigm"),
    "false": ("reader", "modality", "case", "rating"),
    "hits": ("reader", "modality", "case", "lesion", "rating"),
}
_MOST_LISTED = 2_000_000


class _Row(NamedTuple):
    place: str
    cells: dict[str, Cell]


def _titles(sheets: Sequence[str]) -> dict[str, list[str]]:
    return {
        part: [name for name in sheets if name.strip().upper() in usual]
        for part, usual in _SHEETS.items()
    }


def fits(path: Path) -> bool:
    from rocval.inputs.files.workbook import sheet_names

    return sum(map(bool, _titles(sheet_names(path)).values())) >= 2


def parse(file: File, given: Mapping[str, Any]) -> dict[str, Any]:
    from rocval.inputs.files.workbook import read_sheets

    path = cells.only_path(file)
    sheets, rows = read_sheets(path), {}
    for part, titles in _titles(list(sheets)).items():
        if len(titles) != 1:
            raise InputError(
                f"A JAFROC workbook has one sheet named {listed(_SHEETS[part], last='or')}, and "
                f"{shown(path)} has {listed(map(quoted, sheets))}. Rename, add or remove one."
            )
        rows[part] = _rows(titles[0], sheets[titles[0]], _ORDER[part])

    def columns(rows: Sequence[_Row], roles: Sequence[str]) -> Columns:
        by_role = {role: [row.cells.get(role, 0.0) for row in rows] for role in roles}
        return cells.as_columns(by_role, lambda row: rows[row].place, file, given)

    truth, paradigm = rows["truth"], _paradigm(rows["truth"])
    is_new = any(row.cells["reader"] is not None for row in truth) and any(
        row.cells["modality"] is not None for row in truth
    )
    _refuse_false_hits(rows["hits"])
    fields = free_response.from_columns(
        columns(_each_lesion_once(truth) if is_new else truth, _ORDER["truth"][:3]),
        columns(rows["false"] + rows["hits"], _ORDER["hits"]),
        columns(_readings(truth), _ORDER["false"][:3]) if is_new else None,
        given,
    )
    return single_marks.as_declared(fields, paradigm, given)


def _role(name: Cell) -> str:
    bare = names.bare(name or "")
    return "rating" if bare.endswith("rating") else bare.removesuffix("s")


def _rows(title: str, sheet: Sequence[Sequence[Cell]], order: Sequence[str]) -> list[_Row]:
    """Columns are found by name where the header gives them all, and otherwise by position."""
    tidy = ((number, list(map(cells.tidied, row))) for number, row in enumerate(sheet, 1))
    filled = [(number, row) for number, row in tidy if any(cell is not None for cell in row)]
    places = dict(zip(order, range(len(order)), strict=True))
    named = (at for at, (_, row) in enumerate(filled[:100]) if "case" in map(_role, row))
    if (start := next(named, None)) is not None:
        header = list(map(_role, filled[start][1]))
        if set(header) >= set(order[:2] if "weight" in order else order):
            found = {role: header.index(role) for role in order if role in header}
            # The paradigm's column often has no heading, and the old layout's weights any.
            spare = {r: places[r] for r in ("weight", "paradigm") if r in places}
            places = {r: at for r, at in spare.items() if at not in found.values()} | found
    elif filled and not any(isinstance(plain(cell), int | float) for cell in filled[0][1]):
        start = 0
    return [
        _Row(
            f"row {number} of sheet {quoted(title)}",
            {
                role: row[at] if (at := places.get(role, len(row))) < len(row) else None
                for role in order
            },
        )
        for number, row in filled[0 if start is None else start + 1 :]
    ]


def _paradigm(truth: Sequence[_Row]) -> str | None:
    """The design, in the cell below, is not needed: the lists of readers show it."""
    stated = [str(row.cells["paradigm"]).upper() for row in truth if row.cells["paradigm"]]
    if "ROI" in stated[:2]:
        raise InputError("The workbook's paradigm is ROI. Only ROC, LROC and FROC can be read.")
    return next((word for word in stated[:2] if word in ("ROC", "LROC", "FROC")), None)


def _refuse_false_hits(hits: Sequence[_Row]) -> None:
    for row in hits:
        if plain(row.cells["lesion"]) == 0:
            raise InputError(
                f"The mark at {row.place} is on lesion 0, which is no lesion. Correct it, or move "
                "it to the sheet of false marks."
            )


def _each_lesion_once(truth: Sequence[_Row]) -> list[_Row]:
    """Where readers are nested in modalities, the lesions are listed again for each."""
    distinct: dict[tuple[Any, ...], _Row] = {}
    for row in truth:
        distinct.setdefault(tuple(plain(row.cells[role]) for role in _ORDER["truth"][:3]), row)
    return list(distinct.values())


def _listed(cell: Cell) -> list[Cell]:
    """A nested factor's labels stand in parentheses."""
    if not isinstance(cell, str):
        return [cell]
    text = cell[1:-1] if cell[0] + cell[-1] == "()" and cell.count("(") == 1 else cell
    labels = (label.strip() for label in text.replace(";", ",").split(","))
    return [x[1:-1] if x[0] + x[-1] == "()" else x for x in labels if x] or [None]


def _readings(truth: Sequence[_Row]) -> list[_Row]:
    lists = [(row, _listed(row.cells["reader"]), _listed(row.cells["modality"])) for row in truth]
    if (size := sum(len(who) * len(how) for _, who, how in lists)) > _MOST_LISTED:
        raise InputError(
            f"The truth lists {size:,} readings, and the limit for a workbook is {_MOST_LISTED:,}. "
            "Give the study as tables."
        )
    return [
        _Row(row.place, {"reader": reader, "modality": modality, "case": row.cells["case"]})
        for row, readers, modalities in lists
        for reader, modality in product(readers, modalities)
    ]
