"""How a row of the coverage table is measured. Each subject lists its `GRIDS` in these terms."""

from study.harness.cells import WALD, Drawn, Row, asked_of, holds, known, simulated
from study.harness.grid import Grid

__all__ = ["WALD", "Drawn", "Grid", "Row", "asked_of", "holds", "known", "simulated"]
