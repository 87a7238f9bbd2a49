"""The area under the ROC curve."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from rocval import _core
from rocval.errors import listed, option, quoted
from rocval.inputs import gate, matrix, options
from rocval.inputs.gate import DataOptions, UnweightedOptions
from rocval.results import Estimate, Table
from rocval.statistics.counted import Counted, count_sample, dropped_notes

if TYPE_CHECKING:
    from numpy.typing import NDArray

AucMethod = Literal[
    "auto", "delong", "logit", "newcombe", "hanley-mcneil", "hanley-mcneil-empirical"
]


# scikit-learn's searches leave out the weights unless the signature names sample_weight.
def auc(
    y_true: Any,
    y_score: Any,
    *,
    sample_weight: Any = None,
    **data_options: Unpack[UnweightedOptions],
) -> Any:
    """The chance that a case outscores a control; ties count half.

    Returns a float. A matrix, a frame, or a dict or list of scores or of their names, gives an
    array with one AUC a column; ``y_true`` may then be a matrix too. A column with only one class
    gives NaN and a warning. For an interval, or the number of rows that ``nan_policy="omit"`` left
    out, use ``roc(...).auc()`` or :func:`auc_intervals`.

    Examples
    --------
    >>> auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    is_plain = sample_weight is None and not data_options
    if is_plain and (area := _core.plain_auc(y_true, y_score)) is not None:
        return area
    given: DataOptions = {**data_options, "sample_weight": sample_weight}
    if matrix.is_matrix(y_score, given):
        return _auc_of_columns(matrix.gather(y_true, y_score, given))
    sample = gate.gather(y_true, {"y_score": y_score}, given)
    area, _ = gate.run(lambda rows: _core.auc(rows[0]), sample)
    if area != area:
        count_sample(sample).require_both_classes()
    return area


def _auc_of_columns(columns: matrix.Matrix) -> NDArray[np.float64]:
    areas = np.concatenate([part for part, _ in columns.each(_core.auc_columns)])
    if undefined := [quoted(columns.names[i]) for i in np.flatnonzero(np.isnan(areas))]:
        reason = f"The AUC is undefined where there is only one class: column {listed(undefined)}."
        warnings.warn(reason, RuntimeWarning, stacklevel=3)
    return areas


def auc_intervals(
    y_true: Any,
    y_score: Any,
    *,
    method: AucMethod = "auto",
    confidence_level: float = 0.95,
    **data_options: Unpack[DataOptions],
) -> Table:
    """The AUC and its interval for every column of a matrix: markers, or simulated studies.

    Takes what :func:`auc` takes. The table has a row for each column, with ``score`` (its name
    or position), ``auc``, ``se``, ``low``, ``high`` and ``notes``.

    Examples
    --------
    >>> auc_intervals([0, 0, 1, 1], [[1, 1], [2, 3], [3, 2], [4, 4]])["auc"]
    array([1.  , 0.75])
    """
    level, name = (
        options.share("confidence_level", confidence_level),
        options.text("method", method),
    )
    columns = matrix.gather(y_true, y_score, data_options)
    parts = columns.each(lambda rows, layout: _core.auc_intervals(rows, layout, name, level))
    numbers = np.concatenate([numbers for (numbers, _), _ in parts]).reshape(-1, 4)
    notes = np.full(len(numbers), "", dtype=object)
    for first, ((_, own_notes), n_dropped) in enumerate(parts):
        for column, note in [*own_notes, *((0, note) for note in dropped_notes(n_dropped))]:
            notes[first + column] = f"{notes[first + column]} {note}".strip()
    notes[numbers[:, 0] < 0.5] += " The AUC is below 0.5: the score may run the other way."
    notes[:] = [note.strip() for note in notes]
    names = np.fromiter(columns.names, dtype=object, count=len(numbers))
    estimates = dict(zip(("auc", "se", "low", "high"), numbers.T, strict=True))
    return Table({"score": names, **estimates, "notes": notes})


def auc_covariance(
    y_true: Any, y_score: Any, **data_options: Unpack[DataOptions]
) -> NDArray[np.float64]:
    """The covariance matrix of the AUCs of several scores on the same people.

    ``y_score`` is a matrix, frame, dict or list with a column for each score, or with ``data=``
    their names. A row that lacks one score is left out of all.

    References
    ----------
    .. [1] DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.
    .. [2] Obuchowski (1997), Biometrics 53, 567-578, for clusters.

    Examples
    --------
    >>> auc_covariance([0, 0, 1, 1], [[1, 1], [3, 3], [2, 2], [4, 4]]).round(3)
    array([[0.125, 0.125],
           [0.125, 0.125]])
    """
    from rocval.statistics.covariance import of_areas

    scores = matrix.gather_paired(y_true, y_score, data_options)
    covariance = of_areas(scores)
    if np.isnan(covariance).any():
        first = estimate(count_sample(scores.sample(range(1))), "auto", 0.95)
        warnings.warn(" ".join(first.notes), RuntimeWarning, stacklevel=2)
    return covariance


def estimate(curve: Counted, method: AucMethod, confidence_level: float) -> Estimate:
    curve.require_both_classes()
    level = options.share("confidence_level", confidence_level)
    fields = curve.counts.auc(options.text("method", method), level)
    return Estimate._from_core(fields, level, (*direction_notes(curve), *curve.notes()))


def direction_notes(curve: Counted) -> tuple[str, ...]:
    if curve.counts.area >= 0.5:
        return ()
    other = "lower" if curve.scale.direction == "higher" else "higher"
    return (
        f"The AUC is below 0.5, so the score may run the other way. If {other} scores are meant "
        f"to show more risk, use {option('direction', other)}.",
    )
