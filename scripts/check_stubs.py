"""Holds the stubs in python/rocval/_core against the compiled extension, with mypy's stubtest."""

import inspect
import re
import sys
import tempfile
from pathlib import Path

from mypy import stubtest

from rocval import _core

STUB_ONLY = r"(?m)^(?:class )?([A-Z]\w+)(?:: TypeAlias|\(TypedDict|\(Protocol)"

# The extension's submodules are attributes, and stubtest can only import.
for name, module in inspect.getmembers(_core, inspect.ismodule):
    sys.modules[f"{_core.__name__}.{name}"] = module

# Aliases, typed dicts and protocols exist in the stubs alone. PyO3 writes its own __all__.
allowed = [r".*\.__all__"]
for stub in Path(_core.__file__).with_name("_core").glob("*.pyi"):
    prefix = f"{_core.__name__}.{stub.stem}".removesuffix(".__init__")
    allowed += [f"{prefix}.{name}" for name in re.findall(STUB_ONLY, stub.read_text())]

with tempfile.TemporaryDirectory() as folder:
    allowlist = Path(folder, "allowlist.txt")
    allowlist.write_text("\n".join(allowed))
    options = [_core.__name__, "--concise", "--allowlist", str(allowlist)]
    sys.exit(stubtest.test_stubs(stubtest.parse_options(options)))
