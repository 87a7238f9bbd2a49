"""The 2x2 table at a horizon."""

from __future__ import annotations

from typing import Any, Self

from rocval import _core
from rocval.inputs import options
from rocval.results import Estimate
from rocval.statistics.confusion import ConfusionTable
from rocval.statistics.indicators import INDICATORS


class CensoredTable(ConfusionTable):
    """Cells that are sums of censoring weights. Intervals allow for having estimated those."""

    _table: _core.survival.HorizonTable

    @classmethod
    def _of(
        cls, table: _core.survival.HorizonTable, threshold: Any, notes: tuple[str, ...], whole: bool
    ) -> Self:
        found = cls._at(table.cells(), threshold, notes, whole)
        vars(found)["_table"] = table
        return found

    def estimate(self, indicator: str, **keywords: Any) -> Estimate:
        options.one_of("indicator", indicator, INDICATORS)
        rate = options.optional_share("prevalence", keywords.get("prevalence"))
        cells = self._table.cells_for(indicator, rate)
        plain = ConfusionTable._at(cells, self.threshold, self.notes, whole=False)
        return plain.estimate(indicator, **keywords)
