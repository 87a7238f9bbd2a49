"""The files that reader studies are kept in."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from rocval.errors import InputError, listed, option
from rocval.inputs import options as checks
from rocval.readers import layouts, names
from rocval.readers.options import FreeResponseOptions, StudyOptions, check
from rocval.readers.study import Study

if TYPE_CHECKING:
    from rocval.inputs.files import File

Format = Literal["table", "ordbm", "jafroc", "imrmc", "lrc"]

# What each format leaves to be said. It fixes the rest itself.
_OPEN_TO = {
    "ordbm": {"where", "pos_label", "direction", "levels", "nan_policy"},
    "jafroc": {"direction", "levels", "nan_policy"},
    "imrmc": {"direction", "nan_policy"},
    "lrc": {"nan_policy"},
}
_OF_MARKS = {*FreeResponseOptions.__optional_keys__, "truth_table", "readings_table"}
_KNOWN = {*StudyOptions.__optional_keys__, *_OF_MARKS}


def read(
    path: str | os.PathLike[str] | File, *, format: Format | None = None, **options: Any
) -> Study:
    """Opens a long or wide table, a JAFROC workbook, an iMRMC file or an OR-DBM MRMC file.

    Parameters
    ----------
    path
        A path, or a :class:`File` that also gives the encoding, the decimal mark or the sheet.
    format
        Found from the file's contents unless given. "ordbm" takes a table's first five columns
        as reader, modality, case, truth and rating, whatever their names.
    **options
        Those of :meth:`Study.from_frame`. With ``truth_table``, a file that has a ``lesion``
        column holds free-response marks, and takes those of :meth:`Study.from_marks`, with
        ``readings_table`` for who read what.
    """
    from rocval.inputs.files import File
    from rocval.inputs.files.paths import explaining_os_errors
    from rocval.readers.formats import recognition

    check(options, _KNOWN)
    file = path if isinstance(path, File) else File(path)
    if format is not None:
        checks.one_of("format", format, ["table", *_OPEN_TO])
    with explaining_os_errors(file.path):
        kind = format or recognition.format_of(file)
        _refuse_others(options, _OPEN_TO.get(kind, _KNOWN), f"a file in the {kind} format")
        if kind in ("table", "ordbm"):
            return _table(file, options, by_position=kind == "ordbm")
        return Study(**recognition.parser(kind)(file, options))


def _table(file: File, options: dict[str, Any], by_position: bool) -> Study:
    truth = options.get("truth_table")
    if truth is not None and names.by_role(names.of_table(file, options), ["lesion"], options):
        _refuse_others(options, _OF_MARKS, "free-response marks")
        given = {name: value for name, value in options.items() if not name.endswith("_table")}
        return Study.from_marks(truth, file, options.get("readings_table"), **given)
    whose = f"a table of ratings. Marks need a lesion column and {option('truth_table')}"
    _refuse_others(options, set(StudyOptions.__optional_keys__), whose)
    return Study(**layouts.from_data(file, StudyOptions(**options), by_position))  # type: ignore[typeddict-item]


def _refuse_others(options: Mapping[str, Any], usable: set[str], what: str) -> None:
    if others := sorted(options.keys() - usable):
        raise InputError(f"Leave out {listed(map(option, others))}, which cannot apply to {what}.")
