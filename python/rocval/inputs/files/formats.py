"""A file's format, by how it begins. Names mislead: many an .xls export is text."""

import os
from collections.abc import Sequence
from pathlib import Path

from rocval.errors import InputError
from rocval.inputs.files.paths import is_parquet, shown

_SIGNATURES = {
    "Excel": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    "SPSS": (b"$FL2", b"$FL3"),
    "Stata": (b"<stata_dta>",),
    "SAS": (bytes(12) + b"\xc2\xea\x81\x60",),
    "SAS transport": (b"HEADER RECORD*******LIB",),
}
_SUFFIXES = {".por": "SPSS portable", ".dta": "Stata", ".sas7bdat": "SAS"}


def format_of(path: Path) -> str:
    if is_parquet(path):
        return "Parquet"
    with path.open("rb") as stream:
        start = stream.read(32)
    known = (name for name, signatures in _SIGNATURES.items() if start.startswith(signatures))
    return next(known, _SUFFIXES.get(path.suffix.lower(), "text"))


def common_format(given: str | os.PathLike[str], paths: Sequence[Path]) -> str:
    examples = {format_of(path): path for path in paths}
    if len(examples) > 1:
        one, other, *_ = (f"{name} ({shown(path)})" for name, path in examples.items())
        raise InputError(
            f"{shown(given)} matches {one} and {other}. Narrow the pattern to one format."
        )
    return next(iter(examples))
