"""Standard input as a file. It can be read only once, and a call may need it several times."""

import atexit
import shutil
import sys
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from rocval.errors import InputError
from rocval.inputs.files.folder import private_folder

STANDARD_INPUT = "standard input"

_until_exit = ExitStack()
atexit.register(_until_exit.close)


def standard_input() -> Path:
    if sys.stdin is None or sys.stdin.isatty() or not hasattr(sys.stdin, "buffer"):
        raise InputError("'-' means standard input, and nothing is piped in. Pipe or name a file.")
    return _saved(sys.stdin)


@lru_cache(maxsize=1)
def _saved(stream: TextIO) -> Path:
    _until_exit.close()
    path = _until_exit.enter_context(private_folder()) / STANDARD_INPUT
    with path.open("wb") as copy:
        shutil.copyfileobj(stream.buffer, copy)
    return path
