"""Writing a file, whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from rocval.errors import InputError, quoted
from rocval.inputs.files.paths import is_path, shown


def checked_path(path: str | os.PathLike[str]) -> Path:
    if not is_path(path):
        raise InputError(f"{quoted(path)} is not a path. Give the name of a file to write.")
    return Path(path)


def write(content: bytes, path: str | os.PathLike[str], keep: Iterable[Path] = ()) -> None:
    """Replaces the file in one step, unless it is one of those to ``keep``."""
    checked_path(path)
    target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111, as in find_files
    try:
        if target.exists():
            _require_replaceable(target, path, keep)
        with TemporaryDirectory(dir=target.parent, prefix=".rocval-") as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot write {shown(path)}: {error.strerror or error}. "
            "Check the folder, its permissions and the free space."
        ) from None


def _require_replaceable(target: Path, given: str | os.PathLike[str], keep: Iterable[Path]) -> None:
    if not target.is_file():
        raise InputError(f"{shown(given)} is a folder, a pipe or a device. Choose another name.")
    if any(file.exists() and file.samefile(target) for file in keep):
        raise InputError(f"{shown(given)} holds data that were analysed. Choose another name.")
