import inspect
import re
import tomllib
from pathlib import Path

import pytest

import rocval as rv

ROOT = Path(__file__).parents[2]
MODULES = [rv, *filter(inspect.ismodule, (getattr(rv, name) for name in rv.__all__))]
PUBLIC = {(m.__name__, name): getattr(m, name) for m in MODULES for name in m.__all__}


def public_functions():
    for found in PUBLIC.values():
        members = vars(found).items() if inspect.isclass(found) else [("", found)]
        yield from (f for name, f in members if inspect.isfunction(f) and name[:1] != "_")


def test_every_type_that_is_returned_can_be_named():
    sources = "\n".join(p.read_text("utf-8") for p in Path(rv.__file__).parent.rglob("*.py"))
    own = set(re.findall(r"^class ([A-Z]\w+)", sources, re.MULTILINE))
    annotations = " ".join(str(f.__annotations__.get("return")) for f in public_functions())
    returned = own & set(re.findall(r"\w+", annotations)) - {"Axes"}  # matplotlib's
    assert {"BestCutoff", "ValidityReport"} <= returned
    assert returned <= {name for _, name in PUBLIC}


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_every_module_is_in_the_manual(module):
    pages = [page.read_text("utf-8") for page in (ROOT / "docs/api").glob("*.md")]
    assert any(f"automodule:: {module.__name__}\n" in page for page in pages)


def test_every_name_at_the_top_is_in_the_manual():
    listed = re.findall(r":: (\w+)", (ROOT / "docs/api/rocval.md").read_text("utf-8"))
    names = {name for name in rv.__all__ if callable(getattr(rv, name))}
    assert names - set(listed) == set()


def test_the_citation_is_for_this_version():
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
