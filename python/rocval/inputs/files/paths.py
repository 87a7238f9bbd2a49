"""Which files a path stands for."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rocval.errors import InputError, quoted
from rocval.inputs.files.piped import STANDARD_INPUT, standard_input

_PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")


def is_path(given: object) -> bool:
    """Whether the system could have a file of this name."""
    try:
        return isinstance(given, str | os.PathLike) and b"\0" not in os.fsencode(given)
    except UnicodeEncodeError:
        return False


def shown(path: str | os.PathLike[str]) -> str:
    """A path for a message. Its end tells the parts apart, so it is seldom cut."""
    if os.fspath(path) == "-" or Path(path).name == STANDARD_INPUT:
        return STANDARD_INPUT
    return quoted(os.fspath(path), longest=300)


@contextmanager
def explaining_os_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot read {shown(error.filename or path)}: {error.strerror or error}. "
            "Check the path, its permissions and the free space for temporary files."
        ) from None


def find_files(given: str | os.PathLike[str]) -> list[Path]:
    """The file itself, a folder's Parquet parts or a pattern's matches, in order of name."""
    text = os.fspath(given)
    if text == "-":
        return [standard_input()]
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", text):
        raise InputError(
            f"{shown(text)} is a URL, and only local files are read. Download it and give its path."
        )
    if not text or not is_path(text):
        raise InputError(f"{shown(text)} is not a path. Give that of a data file.")
    path = Path(os.path.expanduser(text))  # noqa: PTH111, as Path's raises on '~$book.csv'
    if path.is_file():
        return [path]
    if path.is_dir():
        return _parquet_parts(path)
    if path.exists():
        raise InputError(
            f"{shown(text)} is a pipe or a device. Save the data to a file, or pipe them to '-'."
        )
    matches = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207, may be absolute
    if files := sorted(filter(Path.is_file, matches)):
        return files
    raise InputError(f"there is no file {shown(text)}. Check the name and the working directory.")


def _parquet_parts(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error  # Skipping an unreadable subfolder would lose its rows in silence.

    parts = []
    for parent, subfolders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if "_delta_log" in subfolders:
            raise InputError(
                f"{shown(parent)} is a Delta table, whose files include deleted rows. "
                "Export it as plain Parquet."
            )
        subfolders[:] = filter(_is_data, subfolders)
        parts += [Path(parent, name) for name in names if _is_data(name)]
    if parts := sorted(filter(is_parquet, parts)):
        return parts
    raise InputError(
        f"{shown(folder)} is a folder with no Parquet files. "
        f"Name a file in it, or several, as in {shown(folder / '*.csv')}."
    )


def _is_data(name: str) -> bool:
    """Spark and Arrow keep their bookkeeping under names such as _SUCCESS and .part.crc."""
    return "=" in name or not name.startswith(("_", "."))


def starts_with(path: Path, signature: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(signature)) == signature


def is_parquet(path: Path) -> bool:
    # The fifth byte opens a page header, and tells Parquet from a CSV about the gene PAR1.
    return starts_with(path, b"PAR1\x15") or path.suffix.lower() in _PARQUET_SUFFIXES
