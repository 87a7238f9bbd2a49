"""A curve's file: a signature, a header, the columns and a checksum. Nothing in it is executed."""

from __future__ import annotations

import os
import re
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

import numpy as np

from rocval import _core, saving
from rocval.errors import InputError, option, quoted
from rocval.inputs.containers import for_core
from rocval.inputs.files.paths import is_path, shown
from rocval.sites.binning import require_independent_rows
from rocval.sites.header import Header
from rocval.statistics.counted import Counted

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import NDArray

PathLike: TypeAlias = str | os.PathLike[str]

VERSION = 1
LONGEST_HEADER = 64_000_000
_SIGNATURE = re.compile(rb"rocval curve ([1-9][0-9]{0,8})\r?\n")
_CHECKSUM = sha256().digest_size


class _Damaged(Exception):
    """Says how."""


def save(curve: Counted, path: PathLike, keep: Iterable[Path] = ()) -> None:
    require_independent_rows(curve, "saved")
    counts, classes = curve.counts, (False, True)
    columns: list[NDArray[Any]] = list(map(counts.weights, classes))
    if counts.is_weighted:
        columns += map(counts.squares, classes)
    else:
        columns = [c.astype(np.min_scalar_type(int(c.max(initial=0)))) for c in columns]
    controls, cases = map(int, counts.people)
    types, sources = tuple(column.dtype.name for column in columns), curve.sources
    cubes = counts.cubes if counts.is_weighted else None
    header = Header(
        curve.scale, len(counts), types, (controls, cases), cubes, curve.n_dropped, _marked(sources)
    )
    line = header.line()
    if len(line) > LONGEST_HEADER or Header.parsed(line) is None:
        raise InputError(
            "These scores cannot be saved: there are too many labels, or two read alike. "
            f"Give them as ordinary numbers, or use {option('bins')}."
        )
    scores = curve.scale._replace(labels=None).decode(counts.score_bits())
    pieces: list[Any] = [b"rocval curve %d\n" % VERSION, line]
    for column, dtype in zip([scores, *columns], header.dtypes(), strict=True):
        pieces.append(column.astype(dtype, copy=False).data)
    checksum = sha256()
    for piece in pieces:
        checksum.update(piece)
    saving.write(b"".join([*pieces, checksum.digest()]), path, keep)


def _marked(sources: tuple[str, ...]) -> tuple[str, ...]:
    """A mark of this file's own, and those of the files that its curve came from."""
    return (token_hex(16), *sorted(set(sources)))


def load(path: PathLike) -> Counted:
    if not is_path(path):
        raise InputError(f"{quoted(path)} is not a path. Give the name of a saved curve.")
    try:
        file = Path(os.path.expanduser(path))  # noqa: PTH111, as in find_files
        if file.exists() and not file.is_file():
            raise InputError(f"{shown(path)} is a folder, a pipe or a device. Give a saved curve.")
        with file.open("rb") as stream:
            signature = _signature(stream, path)
            return _curve(*_contents(stream, signature))
    except _Damaged as how:
        raise InputError(f"{shown(path)} is damaged: {how}. Ask for a new copy.") from None
    except MemoryError:
        raise InputError(
            f"{shown(path)} is too large for this memory. Ask for it with {option('bins')}."
        ) from None
    except OSError as error:
        raise InputError(
            f"cannot read {shown(path)}: {error.strerror or error}. Check the name and permissions."
        ) from None


def _signature(stream: BinaryIO, path: PathLike) -> bytes:
    match = _SIGNATURE.fullmatch(line := stream.readline(32))
    if match is None:
        raise InputError(
            f"{shown(path)} is not a saved curve. Make one with Curve.save or 'rocval count'."
        )
    if int(match[1]) > VERSION:
        raise InputError(
            f"{shown(path)} is in format {int(match[1])}, and this rocval reads up to format "
            f"{VERSION}. Upgrade rocval."
        )
    if b"\r" in line:
        raise _Damaged("it was sent as text, which changed its line endings")
    return line


def _contents(stream: BinaryIO, signature: bytes) -> tuple[Header, list[NDArray[Any]]]:
    line = stream.readline(LONGEST_HEADER)
    if (header := Header.parsed(line)) is None:
        raise _Damaged("its header cannot be read")
    # The file's own size is what limits memory, whatever the header claims.
    expected = header.n_levels * sum(dtype.itemsize for dtype in header.dtypes()) + _CHECKSUM
    found = os.fstat(stream.fileno()).st_size - stream.tell()
    if found != expected:
        raise _Damaged(f"{expected:,} bytes should follow its header, and {found:,} do")
    checksum, columns = sha256(signature + line), []
    for dtype in header.dtypes():
        columns.append(np.fromfile(stream, dtype, header.n_levels))
        checksum.update(columns[-1].data)
    if checksum.digest() != stream.read(_CHECKSUM):
        raise _Damaged("its checksum does not match")
    return header, columns


def _curve(header: Header, columns: list[NDArray[Any]]) -> Counted:
    scale, weights = header.scale, [column.astype(np.float64, copy=False) for column in columns[1:]]
    scores = columns[0].astype(scale.dtype, copy=False)
    if scale.labels is not None and not ((scores >= 0) & (scores < len(scale.labels))).all():
        raise _Damaged("a score has no label")
    if scale.dtype == bool and (scores.view(np.uint8) > 1).any():
        raise _Damaged("a score is neither true nor false")
    sampling = None
    if squares := weights[2:]:
        cubes = header.cubes or tuple(map(_least_cubes, weights[:2], squares))
        sampling = (squares, header.people, cubes)
    try:
        counts = _core.Counts.from_stored(
            for_core(scores), scale.direction == "lower", weights[:2], sampling
        )
    except InputError as how:
        raise _Damaged(str(how).partition(". ")[0].rstrip(".").lower()) from None
    if counts.people != header.people:
        raise _Damaged("its counts do not add up to its numbers of people")
    return Counted(counts, scale, header.n_dropped, sources=header.sources)


def _least_cubes(weights: NDArray[np.float64], squares: NDArray[np.float64]) -> float:
    """The sum of cubed weights if the people at each score weigh alike."""
    with np.errstate(all="ignore"):
        return float(np.nansum(squares * (squares / weights)))
