"""A text file as lines and as records, whatever its encoding, compression and line ends."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TextIO

from rocval.errors import InputError, option
from rocval.inputs.files.cells import SPACES
from rocval.inputs.files.paths import shown, starts_with

LONGEST_LINE = 2_000_000
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ENCODING_SAMPLE = 32_000_000


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str

    @property
    def is_plain_utf8(self) -> bool:
        return self.encoding == "utf-8-sig" and not _is_gzip(self.path)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with _open_bytes(self.path) as stream, io.TextIOWrapper(stream, self.encoding) as text:
                yield text
        except UnicodeError:
            raise InputError(
                f"{shown(self.path)} is not {self.encoding.removesuffix('-sig')} text throughout. "
                f"Name its encoding, for example {option('encoding', 'cp1250')}, "
                "or save it as UTF-8."
            ) from None

    def lines(self, stream: TextIO) -> Iterator[str]:
        for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE), ""), 1):
            if len(line.encode()) >= LONGEST_LINE:
                raise InputError(
                    f"line {number} of {shown(self.path)} reaches the limit of {LONGEST_LINE:,} "
                    "bytes. Check that it is a CSV file, or save it as Parquet."
                )
            yield line


def text_file(path: Path, encoding: str | None) -> TextFile:
    name = codecs.lookup(encoding or _detect_encoding(path)).name
    # Only the start was sampled, so ASCII may turn out to be UTF-8.
    return TextFile(path, "utf-8-sig" if name in ("ascii", "utf-8") else name)


def _detect_encoding(path: Path) -> str:
    import chardet

    with _open_bytes(path) as stream:
        raw = stream.read(_ENCODING_SAMPLE)
    guess = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=_ENCODING_SAMPLE)
    if guess["encoding"] is None:
        raise InputError(
            f"{shown(path)} is of no known format, nor text in a usual encoding. Save it as CSV, "
            f"unpack it if it is an archive, or name its encoding: {option('encoding')}."
        )
    return guess["encoding"]


def _is_gzip(path: Path) -> bool:
    return starts_with(path, b"\x1f\x8b")


@contextmanager
def _open_bytes(path: Path) -> Iterator[gzip.GzipFile | io.BufferedReader]:
    try:
        with gzip.open(path) if _is_gzip(path) else path.open("rb") as stream:
            yield stream
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(
            f"{shown(path)} is a damaged or incomplete gzip file. Copy or export it again."
        ) from None


class QuoteError(Exception):
    """A quoted cell does not end where a cell should."""

    def __init__(self, line: int) -> None:
        self.line = line


def records(
    lines: Iterable[str], delimiter: str, *, first_line: int = 1, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not empty, after the number of the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    # DuckDB allows spaces after a closing quote, and the two must agree on what a row is.
    padding = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    unpadded = (padding.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = first_line
    try:
        for cells in reader:
            if "".join(cells).strip(SPACES):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        raise QuoteError(line) from None
