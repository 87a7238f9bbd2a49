"""Which format a file is in. Its contents decide, since these files are often renamed."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from rocval.inputs.files import File, formats
from rocval.inputs.files.paths import find_files
from rocval.readers.formats import cells, imrmc, jafroc, lrc

_PARSERS = {"jafroc": jafroc.parse, "imrmc": imrmc.parse, "lrc": lrc.parse}
_LINES_SEARCHED = 200


def format_of(file: File) -> str:
    path = find_files(file.path)[0]
    storage = formats.format_of(path)
    if storage == "Excel" and file.sheet is None and jafroc.fits(path):
        return "jafroc"
    if storage != "text":
        return "table"
    start = [line for _, line in islice(cells.lines(path, file), _LINES_SEARCHED)]
    for name, fits in (("imrmc", imrmc.fits), ("lrc", lrc.fits)):
        if fits(start):
            return name
    return next((name for name in ("imrmc", "lrc") if path.suffix.lower() == f".{name}"), "table")


def parser(format_: str) -> Callable[[File, Mapping[str, Any]], dict[str, Any]]:
    """What gives the fields of the study."""
    return _PARSERS[format_]
