"""What functions return. Results are immutable, picklable and have ``to_dict()``."""

from rocval.results.estimate import BootstrapEstimate, Estimate, TestResult
from rocval.results.stacking import stack
from rocval.results.table import Table

__all__ = ["BootstrapEstimate", "Estimate", "Table", "TestResult", "stack"]
