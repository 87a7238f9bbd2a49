"""The reference values, and a record of those that passing tests have read.

Every test that uses the fixture ``reference`` gets the mark of that name, so

    pytest -m reference

runs just those, and then the test that no entry was left out.
"""

import json
import os
from collections import UserDict
from pathlib import Path
from typing import Any

import pytest

TESTS = Path(__file__).resolve().parent
REFERENCE = TESTS.parents[1] / "shared" / "reference"


class Ledger:
    """A plugin that follows the run."""

    def __init__(self) -> None:
        self.checked: set[str] = set()
        self.being_read: set[str] = set()
        self.is_whole = True
        """Whether every test that reads the reference is part of this run."""

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]):
        readers = [item for item in items if "reference" in getattr(item, "fixturenames", ())]
        for item in readers:
            item.add_marker("reference")
        yield
        narrowed = any(map(config.getoption, ("ignore", "ignore_glob"))) or config.getoption(
            "lf", False
        )
        paths = (Path(config.invocation_params.dir, path).resolve() for path in config.args)
        self.is_whole = (
            any(map(TESTS.is_relative_to, paths)) and set(readers) <= set(items) and not narrowed
        )
        items.sort(key=lambda item: "ledger" in getattr(item, "fixturenames", ()))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and report.passed:
            self.checked |= self.being_read
        if report.when == "teardown":
            self.being_read.clear()


class _Values(UserDict[str, Any]):
    def __init__(self, entry: dict[str, Any], ledger: Ledger) -> None:
        self.data, self._id, self._ledger = entry["values"], entry["id"], ledger

    def __getitem__(self, name: str) -> Any:
        self._ledger.being_read.add(self._id)
        return self.data[name]


_LEDGER = pytest.StashKey[Ledger]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "reference: compares with other packages' values")
    config.pluginmanager.register(config.stash.setdefault(_LEDGER, Ledger()))


@pytest.fixture
def ledger(pytestconfig: pytest.Config) -> Ledger:
    """A test that asks for this runs last."""
    return pytestconfig.stash[_LEDGER]


@pytest.fixture(scope="session")
def reference_data() -> Path:
    """The folder of reference data sets, whose licences keep them out of the project."""
    folder = REFERENCE / "data"
    if not folder.is_dir():
        reason = f"the reference data are not at {folder}"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return folder


@pytest.fixture(scope="session")
def reference(reference_data: Path, pytestconfig: pytest.Config) -> dict[str, dict[str, Any]]:
    """What established R packages compute on those data sets: the entries, by id."""
    return {
        entry["id"]: entry | {"values": _Values(entry, pytestconfig.stash[_LEDGER])}
        for file in sorted(reference_data.parent.glob("*.json"))
        for entry in json.loads(file.read_text(encoding="utf-8"))
    }
