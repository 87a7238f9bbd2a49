"""Some rows on some cells, and the rule for a cell that comes close to failing."""

from typing import NamedTuple
from zlib import crc32

from study.harness.cells import Row

LEAST_COVERAGE, LARGEST_SIZE, HIGHEST_MEAN = 0.925, 0.065, 0.97

FEWEST_ANSWERS = 50
"""A cell in which hardly any study has an answer has no figure."""


class Finding(NamedTuple):
    row: Row
    cell: str
    n_studies: int
    n_if_rerun: int
    held: float
    answered: float
    """As a share of the studies."""
    is_rerun: bool
    customary: float | None


class Grid(NamedTuple):
    rows: list[Row]
    cells: list
    n_studies: int
    longer: int = 8
    """The worst of a hundred noisy cells is too low by chance alone. So a cell within one standard
    error of failing is simulated afresh, this many times as long, and only that run counts."""

    def findings(self):
        for cell in self.cells:
            # Seeded by its label, so that a cell is the same whichever others are run.
            seed = crc32(cell.label.encode())
            first = cell.measure(self.rows, self.n_studies, seed, beside=True)
            first = dict(zip(self.rows, first, strict=True))
            close = [row for row in self.rows if _is_close(row, first[row][0])]
            longer = self.longer * self.n_studies
            again = cell.measure(close, longer, seed + 2**32, beside=False) if close else []
            again = dict(zip(close, again, strict=True))
            for row, (default, *other) in first.items():
                held, answered = again[row][0] if row in again else default
                if answered >= FEWEST_ANSWERS:
                    share = answered / (longer if row in again else self.n_studies)
                    beside = (
                        other[0].held if other and other[0].answered >= FEWEST_ANSWERS else None
                    )
                    yield Finding(
                        row, cell.label, self.n_studies, longer, held, share, row in again, beside
                    )


def goal(is_test):
    return 1 - LARGEST_SIZE if is_test else LEAST_COVERAGE


def _is_close(row, share):
    least = goal(row.is_test)
    return share.answered > 0 and share.held < least + (least * (1 - least) / share.answered) ** 0.5
