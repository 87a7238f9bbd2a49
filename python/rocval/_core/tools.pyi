from typing import TypeAlias

from rocval._core import Advance, Cells, Counts, Floats, Hypothesis, Subject, TestFields

# Row after row: value, se, low, high and any other numbers. Then the notes of each row.
Rows: TypeAlias = tuple[Floats, list[str]]
# Statistic, p, df, method, notes.
Omnibus: TypeAlias = tuple[float, float, float, str, list[str]]
# Tables, or a curve, its cut and the strata counted as a second score.
Stratified: TypeAlias = list[Cells] | tuple[Counts, int, Counts]

def many(
    subject: Subject,
    method: str,
    correction: str,
    stated: Hypothesis,
    level: float,
    advance: Advance,
) -> tuple[Omnibus, Rows, Rows]: ...
def strata(
    subject: Stratified, method: str, continuity: bool, stated: Hypothesis, level: float
) -> tuple[TestFields, TestFields, Rows]: ...
