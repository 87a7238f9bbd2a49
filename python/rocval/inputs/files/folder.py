"""Somewhere for temporary files, which hold personal data."""

import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def private_folder() -> Iterator[Path]:
    """Only this user can open it. It is removed on an error, Ctrl-C or a request to end too."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for ending in _ENDINGS:
                # By default these end Python without unwinding. A program's own handler stays.
                if signal.getsignal(ending) is signal.SIG_DFL:
                    signal.signal(ending, lambda number, _: sys.exit(128 + number))
                    stack.callback(signal.signal, ending, signal.SIG_DFL)
        yield Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rocval-")))
