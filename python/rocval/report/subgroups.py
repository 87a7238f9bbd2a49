"""A report's results for each group. There can be millions, so they are columns."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, plural, quoted
from rocval.inputs.containers import is_missing
from rocval.results import Table
from rocval.results.base import with_notes
from rocval.results.estimate import _Record


@dataclass(frozen=True, eq=False, repr=False)
class Subgroups(_Record):
    """What ``by=`` adds to a report. A number that is undefined, withheld or hidden is NaN."""

    by: tuple[str, ...]
    """The columns' names."""
    groups: Table
    """A row for each ``group``: ``n``, ``n_cases``, ``n_controls``, and the ``reason`` if it lacks
    results. Clusters add ``n_clusters``; a horizon, ``n_censored`` and ``n_competing``; and several
    columns, each one's value as ``by_<name>``."""
    indicators: Table
    """The groups' rows of the report's ``indicators``."""
    tables: Table
    """``tp``, ``fn``, ``fp`` and ``tn`` for each ``score``, ``group`` and ``threshold``."""
    tests: Table
    """That an indicator is the same in all ``n_groups``: F as the ``statistic``, on ``df`` and
    ``df_error`` degrees of freedom, and its ``pvalue``."""
    summaries: Table
    """The random-effects mean as ``value``, ``se``, ``low`` and ``high``; a new group's range as
    ``prediction_low`` and ``prediction_high``; and ``tau`` and ``i_squared``."""
    differences: Table
    """The ``first`` group minus the ``second``, with ``pvalue`` and Holm's ``adjusted_pvalue``."""
    notes: tuple[str, ...]

    def indicator(self, name: str, *, score: str | None = None, threshold: Any = None) -> Table:
        """One indicator, with a row for each group, as :func:`rocval.plot.forest` takes it.

        ``score`` and ``threshold`` are needed only where the report has several.
        """
        found = self.indicators
        for column, wanted in {"name": name, "score": score, "threshold": threshold}.items():
            chosen = found if wanted is None else rows_where(found, _equal(found[column], wanted))
            if not len(chosen) or (chosen[column] != chosen[column][:1]).any():
                known = listed(map(quoted, dict.fromkeys(found[column].tolist())), 40, "or")
                raise InputError(f"Give one {column} of those that the groups have: {known}.")
            found = chosen
        return found

    def __repr__(self) -> str:
        title = f"{plural(len(self.groups), 'group')} by {listed(map(quoted, self.by))}"
        tests = Table({c: self.tests[c] for c in ("name", "score", "threshold", "pvalue")})
        return with_notes(f"{title}\n{self.groups!r}\nTests of difference\n{tests!r}", self.notes)


def _equal(values: NDArray[Any], wanted: Any) -> NDArray[np.bool_]:
    if not isinstance(wanted, Hashable) or is_missing(wanted):
        return np.zeros(len(values), dtype=bool)
    are_equal: NDArray[np.bool_] = values == np.fromiter([wanted], dtype=object)
    return are_equal


def rows_where(table: Table, chosen: Any) -> Table:
    """The rows that a mask or a list of places picks."""
    return Table({name: table[name][chosen] for name in table}, table.notes)


def stacked(first: Table, second: Table) -> Table:
    return Table({name: np.concatenate([first[name], second[name]]) for name in first}, first.notes)
