"""Coverage-guided fuzzing of the parsers. Needs ``pip install atheris``.

    python -m fuzz.parsers {curve,lrc,imrmc,where} FOLDER -max_total_time=600

The corpus grows in FOLDER. An input that raises anything but an InputError, or warns, is kept
there too, once for each line that fails, and the search goes on.
"""

import sys
import traceback
import warnings
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["rocval"]):
    import rocval as rv
    import rocval.readers.formats.recognition
    import rocval.sites.storage
    from rocval.inputs.column import Reading
    from rocval.inputs.files import condition, read_rows

CHECKSUM = sha256().digest_size
LRC = b'Title\nAnn\n"CT" "MR"\nL S\n1 4\n2 3 x\n*\n5 2\n3 #\n*\nBo\n1 5\n3 3\n*\n4 1\n2,5 2\n*\n#\n'
IMRMC = (
    b"Title\nN0: 1\nN1: 1\nNR: 2\nNM: 1\nBEGIN DATA:\n-1,a,truth,0\n-1,b,truth,1\n"
    b'r1,a,CT,1\nr1,b,CT,2.5\n"r2";a;CT;3\nr2\tb\tCT\t4\n'
)
TABLE = b"y,s,age,site,seen,ok\n0,1,9,A,2020-01-31,TRUE\n1,2,10.5,b,2020-02-01,no\n1,3,NA,01,,1\n"
CONDITIONS = [
    b"age is not missing and (age between 9 and 1e2 or not s <> -4)",
    b"\"site\" not in ('A', 'O''Neil') or `ok` == true",
    b"seen is null or seen >= '2020-01-31 09:00'",
    *(b"s<.5e1", b"age=9", b"site='b'", b"ok!=false", b"seen<'2020-02-01'"),
]


def curve(content: bytes, file: Path) -> None:
    """With a true checksum, or no mutation would get past it."""
    file.write_bytes(content + sha256(content).digest())
    loaded = rv.Curve.load(file)
    repr(loaded), repr(loaded.auc()), repr(loaded.sweep())
    loaded.save(file)
    assert rv.Curve.load(file) == loaded


def saved_curves(file: Path) -> list[bytes]:
    y, seeds = [0, 1, 0, 1], []
    for made in (
        rv.roc(y, [1, 2, 3, 3]),
        rv.roc(y, [True, True, False, True]),
        rv.roc(y, [0.5, 2, 3, 4], sample_weight=[1, 2, 0.5, 1], direction="lower"),
        rv.roc(y, [Decimal("0.1"), Fraction(1, 3), 10**30, 0.5]),
        rv.roc(y, list("abcc"), levels=list("abc")),
    ):
        made.save(file)
        seeds.append(file.read_bytes())
    seeds += map(Path.read_bytes, Path("tests/sites").glob("format-*/*.rocval"))
    return [seed[:-CHECKSUM] for seed in seeds]


def study(content: bytes, file: Path) -> None:
    """The file's ending chooses the parser when its contents do not."""
    file.write_bytes(content)
    repr(rv.readers.read(file, nan_policy="omit" if len(content) % 2 else "raise"))


def where(content: bytes, file: Path) -> None:
    if not file.exists():
        file.write_bytes(TABLE)
    text = content.decode(errors="surrogateescape")
    condition.parse(text)  # Most mutations end here, without the cost of a database.
    read_rows(rv.File(file), [("s", "number")], Reading(where=text))


TARGETS = {
    "curve": (curve, "a.rocval", saved_curves),
    "lrc": (study, "a.lrc", lambda _: [LRC]),
    "imrmc": (study, "a.imrmc", lambda _: [IMRMC]),
    "where": (where, "a.csv", lambda _: CONDITIONS),
}


def main(name: str, folder: str, *flags: str) -> None:
    target, file_name, seeds = TARGETS[name]
    corpus, scratch = Path(folder, name), TemporaryDirectory()
    corpus.mkdir(parents=True, exist_ok=True)
    file = Path(scratch.name, file_name)
    for number, seed in enumerate(seeds(file)):
        (corpus / f"seed-{number}").write_bytes(seed)

    def run(content: bytes) -> None:
        try:
            target(content, file)
        except rv.InputError:
            pass
        except BaseException as error:  # A panic is no Exception.
            if isinstance(error, KeyboardInterrupt):
                raise
            last = traceback.extract_tb(error.__traceback__)[-1]
            kept = Path(folder, f"{name}-{type(error).__name__}-{last.name}-{last.lineno}")
            if not kept.exists():
                kept.write_bytes(content)
                traceback.print_exc()

    warnings.simplefilter("error")
    limits = ["-timeout=60", "-print_final_stats=1", f"-artifact_prefix={folder}/{name}-"]
    atheris.Setup([sys.argv[0], str(corpus), *limits, *flags], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
