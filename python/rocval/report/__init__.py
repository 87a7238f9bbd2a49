"""Reports.

`analysis` computes a `model.ValidityReport`, `sections` writes it in the blocks of `document`, and
`formats` only sets those. Other kinds of report share the formats through `base.Report`.
"""

from rocval.report.base import Report
from rocval.report.validation import validate

__all__ = ["Report", "validate"]
