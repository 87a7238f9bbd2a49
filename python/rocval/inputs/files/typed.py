"""Values that a library has read, as the text that a CSV would hold.

One set of rules then serves every format, and a column may mix numbers with numbers typed as text.
"""

from collections.abc import Sequence

import numpy as np

from rocval.inputs.files.cells import EXACT_BELOW
from rocval.inputs.files.file import DecimalMark
from rocval.inputs.files.intake import Intake


def as_text(value: object, mark: DecimalMark | None) -> str:
    if not isinstance(value, float | np.float32):
        return "" if value is None else str(value)
    if value.is_integer() and abs(float(value)) <= EXACT_BELOW:
        return str(int(value))
    return str(value).replace(".", mark or ".")


def take_in(
    intake: Intake, columns: Sequence[Sequence[object]], mark: DecimalMark | None, n_rows: int
) -> None:
    """Adds one part of a file that has about so many rows."""
    lent = {}
    for name, values in zip(intake.columns, columns, strict=True):
        texts = {value: as_text(value, mark) for value in set(values)}
        lent[name] = np.fromiter(map(texts.__getitem__, values), dtype=object, count=len(values))
    intake.database.connection.register("lent", lent)
    intake.load("SELECT COLUMNS(*)::VARCHAR FROM lent", n_rows)
    intake.keep()
    intake.database.connection.unregister("lent")
