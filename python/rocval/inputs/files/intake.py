"""Collecting a file's rows as the relation ``cells``: one by one, or counted where that pays."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate

from rocval.inputs.files.database import Database

_SAMPLE = 50_000
_WORTHWHILE_SHRINKAGE = 4


@dataclass
class Intake:
    """Each format loads its parts through this, in order.

    ``cells`` has the columns c0, c1 ... If ``counted`` it holds the distinct rows, in an order
    that the file's does not affect, and ``n`` says how many rows each stands for.
    """

    database: Database
    width: int
    counted: bool | None
    """None leaves it to the first part."""
    must_fit: bool = False
    """Every row will be fetched, so too many are refused before they are read."""
    numbered: bool = False
    """Adds ``first_row``, which keeps DuckDB to one thread."""
    sizes: list[int] = field(default_factory=list)
    is_view: bool = False

    @property
    def columns(self) -> list[str]:
        return [f"c{order}" for order in range(self.width)]

    def load(
        self, query: str, n_rows: int, *, as_view: bool = False, whole_type: str | None = None
    ) -> None:
        """Make ``part`` of these rows, in place of any not yet kept.

        ``n_rows`` is a guess at the size of all the parts together. ``whole_type`` is c0's, if it
        holds whole numbers whose range the file states.
        """
        if self.counted is None:
            self.counted = self._counting_pays(query, n_rows)
        if self.numbered:
            before = sum(self.sizes)
            query = f"SELECT *, row_number() OVER () - 1 + {before} AS first_row FROM ({query})"
        if self.counted and whole_type and not self.numbered and self._starts_with_flag(query):
            query = self._tally_beside_flag(query, whole_type)
        elif self.counted:
            query = self._tally(f"({query})", "count(*)")
        self.is_view = as_view and not self.counted
        self.database.rows(f"CREATE OR REPLACE {self.holder} part AS {query}")

    def keep(self, *sizes: int) -> None:
        """Add ``part`` to ``cells``. If it is of several files, give the size of each."""
        if self.sizes:
            self.database.rows("INSERT INTO cells FROM part")
        else:
            self.database.rows(f"ALTER {self.holder} part RENAME TO cells")
        self.sizes += sizes or [self.n_rows("part" if self.sizes else "cells")]

    def finish(self) -> None:
        if len(self.sizes) > 1:
            self.database.rows("DROP TABLE IF EXISTS part")
        if self.counted:
            self._recount()

    def narrow(self, width: int, n_rows: int) -> None:
        """Count by the first columns alone. A condition's may be all that told the rows apart."""
        self.width = width
        if self.counted or self._counting_pays("FROM cells", n_rows):
            self._recount()

    def _recount(self) -> None:
        tally = self._tally("cells", "sum(n)::BIGINT" if self.counted else "count(*)")
        self.database.rows(f"""
            CREATE TABLE tally AS {tally} ORDER BY ALL;
            DROP {self.holder} cells; ALTER TABLE tally RENAME TO cells""")
        self.counted, self.is_view = True, False

    @property
    def holder(self) -> str:
        return "VIEW" if self.is_view else "TABLE"

    def n_rows(self, source: str) -> int:
        size = "coalesce(sum(n), 0)" if self.counted else "count(*)"
        return int(self.database.rows(f"SELECT {size} FROM {source}")[0][0])

    def part_and_row(self, row: int) -> tuple[int, int]:
        """Which part holds a row of the whole, and the row's index there."""
        starts = [0, *accumulate(self.sizes)]
        part = bisect_right(starts, row) - 1
        return part, row - starts[part]

    def _tally(self, source: str, size: str) -> str:
        first = ", min(first_row) AS first_row" if self.numbered else ""
        return f"SELECT {', '.join(self.columns)}, {size} AS n{first} FROM {source} GROUP BY ALL"

    def _starts_with_flag(self, query: str) -> bool:
        extremes = f"SELECT min(c0), max(c0) FROM ({query})"
        return self.width > 1 and self.database.rows(extremes) == [(0, 1)]

    def _tally_beside_flag(self, query: str, type_: str) -> str:
        """Adding up an outcome of 0 or 1 takes a fifth less time than grouping by it."""
        others = ", ".join(self.columns[1:])
        return f"""FROM (
            SELECT unnest([0, 1, NULL]::{type_}[]) AS c0, {others},
                unnest([known - ones, ones, everyone - known]) AS n
            FROM (
                SELECT {others}, count(*) AS everyone, count(c0) AS known, sum(c0)::BIGINT AS ones
                FROM ({query}) GROUP BY ALL)) WHERE n > 0"""

    def _counting_pays(self, query: str, n_rows: int) -> bool:
        if n_rows < _SAMPLE:
            return False
        [(seen, once, twice)] = self.database.rows(f"""
            SELECT count(*), count(*) FILTER (n = 1), count(*) FILTER (n = 2) FROM (
                SELECT count(*) AS n FROM ({query} LIMIT {_SAMPLE})
                GROUP BY {", ".join(self.columns)})""")
        # Chao's estimate of how many kinds there are. A wrong guess costs time and nothing else.
        distinct = seen + once * (once - 1) // (2 * (twice + 1))
        if distinct * _WORTHWHILE_SHRINKAGE <= n_rows:
            return True
        budget = self.database.budget
        most = budget.most_rows(self.width)
        # Both are guesses, so a near thing is left to the count that follows the read.
        if self.must_fit and min(distinct, n_rows) > 2 * most:
            raise budget.refusal(min(distinct, n_rows), self.width)
        return distinct <= most < n_rows
