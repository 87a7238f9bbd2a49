"""A path, with what a file cannot always say about itself."""

import os
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from rocval.errors import InputError, option, quoted
from rocval.inputs.files.memory import checked_limit

DecimalMark = Literal[".", ","]


@dataclass(frozen=True)
class File:
    """A file to pass as ``data=``, when its path alone is not enough.

    Parameters
    ----------
    path
        A CSV, TSV, Parquet, Excel, SPSS, Stata or SAS file, a pattern such as ``"visits-*.csv"``,
        a folder of Parquet parts, or ``"-"`` for standard input.
    encoding
        The text's encoding, by Python's name. UTF-8, UTF-16 and Windows-1252 need none.
    decimal
        The decimal mark, for numbers such as ``1,234`` that can be read in two ways.
        The other mark is then taken to group digits.
    sheet
        The name of a workbook's sheet, if several have the columns.
    memory_limit
        How much memory the process may take, such as ``"2GB"``. Rows that would not fit are
        refused, or streamed by :func:`validate`.
    """

    __module__ = "rocval"

    path: str | os.PathLike[str]
    _: KW_ONLY
    encoding: str | None = None
    decimal: DecimalMark | None = None
    sheet: str | None = None
    memory_limit: str | int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | os.PathLike):
            raise InputError(f"{quoted(self.path)} is not a path. Give a string or a pathlib.Path.")
        if not isinstance(self.decimal, str | None) or self.decimal not in (None, ".", ","):
            raise InputError(
                f"{quoted(self.decimal)} is not a decimal mark. "
                f"Use {option('decimal', '.')} or {option('decimal', ',')}."
            )
        if not isinstance(self.sheet, str | None):
            raise InputError(f"{quoted(self.sheet)} is not a sheet's name. Give the name as text.")
        if self.memory_limit is not None:
            checked_limit(self.memory_limit)
        try:
            if self.encoding is not None:
                "".encode(self.encoding)
        except (LookupError, TypeError, ValueError):
            raise InputError(
                f"{quoted(self.encoding)} is not a known encoding. "
                f"Use Python's name for it, for example {option('encoding', 'cp1250')}."
            ) from None
