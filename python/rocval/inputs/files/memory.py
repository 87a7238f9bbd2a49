"""How much memory a read may take, and how it is shared out."""

import re
from dataclasses import dataclass
from typing import Self

from rocval.errors import InputError, option, plural, quoted
from rocval.inputs.containers import is_number

SMALLEST_LIMIT = 500_000_000
_PYTHON_AND_LIBRARIES = 200_000_000
# The peak of a whole report, for each row that it holds and for each of that row's cells.
_BYTES_A_ROW = 70
_BYTES_A_CELL = 20
_SIZE = re.compile(r"\s*(\d{1,30}(?:\.\d+)?) *(?:([KMGTP])(I?)B?|B|BYTES)?\s*")


class TooLargeError(InputError):
    """The rows do not fit in memory, even when those that are alike are counted."""


def in_bytes(size: object) -> int | None:
    """Of a number, or of text such as 1GB or 1.5 GiB. None for anything else."""
    match = _SIZE.fullmatch(str(size).upper()) if is_number(size) or isinstance(size, str) else None
    if match is None:
        return None
    amount, prefix, binary = match.groups()
    return int(float(amount) * (1024 if binary else 1000) ** " KMGTP".index(prefix or " "))


def checked_limit(limit: object) -> int:
    size = in_bytes(limit)
    if size is None or not SMALLEST_LIMIT <= size < 1e18:
        raise InputError(
            f"{quoted(limit)} cannot be the memory limit. Give {SMALLEST_LIMIT // 10**6}MB or "
            f"more, with its unit, as in {option('memory_limit', '2GB')}."
        )
    return size


@dataclass(frozen=True)
class Budget:
    total: int
    given: bool
    """Whether the user set it. If not, it is what the machine has."""

    @classmethod
    def of_limit(cls, limit: object) -> Self:
        return cls(checked_limit(limit), given=True)

    @property
    def engine(self) -> int:
        """DuckDB's share. It overshoots somewhat, and the rows fetched from it need room too."""
        return (self.total - _PYTHON_AND_LIBRARIES) // 2

    def most_rows(self, n_columns: int) -> int:
        # A container that seems to have no room at all can still read a small file.
        room = max(self.total - _PYTHON_AND_LIBRARIES, self.total // 4)
        return room // (_BYTES_A_ROW + _BYTES_A_CELL * n_columns)

    def refusal(self, n_rows: int, n_columns: int) -> TooLargeError:
        room = "the memory limit" if self.given else "this machine's memory"
        return TooLargeError(
            f"About {plural(n_rows, 'distinct row')} would have to be held, and "
            f"{self.most_rows(n_columns):,} fit in {room} ({self.total / 1e9:.3g} GB). "
            f"Given {option('memory_limit')}, rv.validate and 'rocval report' stream one score "
            f"exactly. Otherwise round the score, or select rows with {option('where')}."
        )
