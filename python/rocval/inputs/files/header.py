"""Finding the header under any title rows, and with it the delimiter."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from rocval.errors import InputError
from rocval.inputs.files.names import folded
from rocval.inputs.files.paths import shown
from rocval.inputs.files.text import QuoteError, TextFile, records

_DELIMITERS = ",;\t|"
RECORDS_SEARCHED = 100


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: Sequence[str]

    def has(self, wanted: Sequence[str]) -> bool:
        return set(map(folded, wanted)) <= set(map(folded, self.names))

    def likeness(self, wanted: Sequence[str]) -> tuple[int, int, int]:
        found = len(set(map(folded, wanted)) & set(map(folded, self.names)))
        if wanted and self.has(wanted):
            return found, -self.line, len(self.names)
        return found, sum(name.lstrip()[:1].isalpha() for name in self.names), -self.line


def best_header(candidates: Iterable[Header], wanted: Sequence[str]) -> Header | None:
    """The first with all the wanted names, or else the one to show in the error."""
    return max(candidates, key=lambda header: header.likeness(wanted), default=None)


def find_header(text: TextFile, wanted: Sequence[str]) -> Header:
    best = best_header(_candidates(text, wanted), wanted)
    if best is None:
        raise InputError(f"{shown(text.path)} is empty. Export the data again.")
    return best


def _candidates(text: TextFile, wanted: Sequence[str]) -> Iterator[Header]:
    last_line = math.inf  # Nothing under a line with all the wanted names can beat it.
    for delimiter in _DELIMITERS:
        with text.open() as stream, suppress(QuoteError):
            start = records(text.lines(stream), delimiter, strict=False)
            for line, names in islice(start, RECORDS_SEARCHED):
                if line > last_line:
                    break
                header = Header(line, delimiter, names)
                yield header
                if wanted and header.has(wanted):
                    last_line = line
