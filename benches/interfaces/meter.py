"""What one call costs: CPU time, the part of it spent in the Rust kernels, and memory."""

import ctypes
import re
import sys
from inspect import getmembers, isclass, ismodule
from pathlib import Path
from time import process_time
from timeit import Timer
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pyarrow as pa

from rocval import _core

_SECONDS_OF_REPEATS = 0.03
_LONG = 0.2
_MOST_RUNS = 30
_BYTES_A_ROW = 250
_M_ARENA_MAX = -8
_MODULES = [_core, *(module for _, module in getmembers(_core, ismodule))]
_CLASSES = {name for module in _MODULES for name, _ in getmembers(module, isclass)}
# The profiler is not told when a class of the extension is called, and these do little else.
_CONSTRUCTING = {"Fit.__init__", "Calibration._stated"}

# One heap for all threads, since `malloc_trim` leaves the end of any other in memory.
ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


class Cost(NamedTuple):
    seconds: float
    peak: int
    """Bytes beyond those held before."""
    first: float
    """The first run's seconds. Unlike later runs it finds no memory or result left for it."""
    kernel: float = 0.0


def cost(source, names):
    """The quickest of a few runs, or a single one if it is long. The first may load modules."""
    seconds, peak = once(source, names)
    times = [seconds]
    while seconds < _LONG and sum(times[1:]) < _SECONDS_OF_REPEATS and len(times) < _MOST_RUNS:
        times.append(_seconds(source, names))
    return Cost(min(times), peak, seconds)


def once(source, names, watcher=None):
    """The seconds of one run, and the bytes that it takes."""
    # What was freed earlier would hide what is taken now.
    ctypes.CDLL(None).malloc_trim(0)
    pa.default_memory_pool().release_unused()
    # A virtual machine hands idle memory back to its host, and would bill the call for its return.
    np.ones(_BYTES_A_ROW * names["n"], np.uint8)
    Path("/proc/self/clear_refs").write_text("5")
    before = _bytes("VmRSS")
    return _seconds(source, names, watcher), _bytes("VmHWM") - before


def _seconds(source, names, watcher=None):
    timer = Timer(source, "", process_time, names)
    sys.setprofile(watcher)
    try:
        return timer.timeit(1)
    finally:
        sys.setprofile(None)
        plt.close("all")


def _bytes(field):
    return 1024 * int(re.search(field + r":\s+(\d+)", Path("/proc/self/status").read_text())[1])


class Kernels:
    """Watches calls, for the time that they spend in the extension and the functions they enter."""

    def __init__(self):
        self.entered = set()
        self._seconds, self._depth = 0.0, 0

    def cost(self, source, names):
        """With the kernel's share. Watching slows Python, so only a call that is long and nearly
        all kernel is not run again. That also leaves out the loading of modules."""
        self._seconds = 0.0
        seconds, peak = once(source, names, self._notice)
        if self._seconds > max(_SECONDS_OF_REPEATS, 0.8 * seconds):
            return Cost(seconds, peak, seconds, self._seconds)
        found, kernels = cost(source, names), [self._seconds]
        for _ in range(min(5, int(_SECONDS_OF_REPEATS / found.seconds))):
            self._seconds = 0.0
            _seconds(source, names, self._notice)
            kernels.append(self._seconds)
        return found._replace(first=seconds, kernel=min(*kernels, found.seconds))

    def _notice(self, frame, event, function):
        if event == "call":
            self.entered.add(frame.f_code)
        is_compiled = event.startswith("c_")
        if _is_kernel(function) if is_compiled else frame.f_code.co_qualname in _CONSTRUCTING:
            if event.endswith("call"):
                self._depth += 1
                self._seconds -= process_time() * (self._depth == 1)
            else:
                self._seconds += process_time() * (self._depth == 1)
                self._depth -= 1


def _is_kernel(function):
    kind, is_method, _ = function.__qualname__.partition(".")
    return kind in _CLASSES if is_method else function.__self__ in _MODULES
