"""Installs rocval into an empty environment outside the checkout, and runs the demo there.

    python scripts/check_install.py dist/rocval-*.whl

The arguments go to ``pip install``, so an sdist or a git URL will do too.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

FINDING = "Of 100 people rated high risk"
# These would let the checkout stand in for a file that the package lacks.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
DESCRIBE = """
import rocval
from rocval import _core
print(rocval.__path__[0], _core.OPTIMIZED, sep="\\n")
"""


def require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"The installed package is faulty: {fault}.")


def check(pip_arguments: list[str], folder: Path) -> None:
    venv.create(folder, with_pip=True)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)}))
    install = [scripts / "python", "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, *pip_arguments], env=ENVIRONMENT, check=True)

    def run(program: str, *arguments: str) -> str:
        command = [scripts / program, *arguments]
        return subprocess.check_output(command, cwd=folder, env=ENVIRONMENT, text=True)

    place, is_optimized = run("python", "-c", DESCRIBE).splitlines()
    package = Path(place).resolve()
    require(package.is_relative_to(folder), f"it was imported from {package}")
    require(is_optimized == "True", "it is a debug build")
    for name in ("py.typed", "_core/__init__.pyi"):
        require((package / name).is_file(), f"{name} is missing")

    require(FINDING in run("rocval", "demo"), "the text has no findings")
    run("rocval", "demo", "-o", "demo.html")
    page = (folder / "demo.html").read_text("utf-8")
    require(FINDING in page and "<svg" in page, "the HTML lacks its findings or its figures")
    run("rocval", "demo", "-o", "demo.docx")
    with zipfile.ZipFile(folder / "demo.docx") as word:
        require(FINDING.encode() in word.read("word/document.xml"), "the Word file has no findings")
        require(any(n.endswith(".png") for n in word.namelist()), "the Word file has no figures")
    print(run("rocval", "--version").strip(), "runs the demo as text, HTML and Word.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="rocval-install-") as temporary:
        check(sys.argv[1:], Path(temporary).resolve())
