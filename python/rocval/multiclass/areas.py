"""Means of two-class areas, for any number of classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Unpack

import numpy as np

from rocval import _core
from rocval.errors import InputError, listed, option, plural, quoted
from rocval.inputs import gate, matrix, options
from rocval.inputs.containers import frame_names
from rocval.inputs.labels import fold
from rocval.multiclass.classes import Classified, classify
from rocval.multiclass.counted import BY_RISK, Method
from rocval.results import Estimate, Table
from rocval.results.table import by_column
from rocval.statistics.counted import dropped_notes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MeanAuc(Estimate):
    """An :class:`~rocval.Estimate` of a mean of areas, which keeps those areas."""

    parts: Table
    """For each ``class``, or each pair ``first`` and ``second``: ``auc``, ``se``, ``low`` and
    ``high``."""


def hand_till(
    y_true: Any,
    y_prob: Any,
    classes: Any = None,
    *,
    method: Method = "auto",
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> MeanAuc:
    """The mean, over pairs of classes, of how well their two columns tell them apart.

    It does not depend on the classes' sizes. It is scikit-learn's ``multi_class="ovo"``.

    Parameters
    ----------
    y_prob
        A column for each class: a matrix, a frame, a list of columns or of their names, or a dict
        from each class to its column. Only the order within a column matters, so logits will do.
    classes
        In the order of the columns, such as a model's ``classes_``. A dict needs none.
    method
        ``"auto"`` keeps its level in small samples, and ``"wald"`` is the plain interval.

    References
    ----------
    .. [1] Hand and Till (2001), Machine Learning 45, 171-186.

    Examples
    --------
    >>> chances = [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.3, 0.4, 0.3], [0.1, 0.2, 0.7]]
    >>> round(hand_till(["a", "a", "b", "c"], chances, ["a", "b", "c"]).value, 3)
    0.833
    """
    found = _columns(y_true, y_prob, classes, data_options)
    return _mean(found, "hand-till", method, confidence_level)


def one_vs_rest(
    y_true: Any,
    y_prob: Any,
    classes: Any = None,
    *,
    average: Literal["macro", "weighted"] = "macro",
    method: Method = "auto",
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> MeanAuc:
    """The mean, over classes, of the AUC of its column for it against all the others.

    The classes count alike, or by their sizes if ``average="weighted"``. Either way the result
    depends on their mix. It is scikit-learn's ``multi_class="ovr"``. See :func:`hand_till`.
    """
    options.one_of("average", average, ("macro", "weighted"))
    return _mean(_columns(y_true, y_prob, classes, data_options), average, method, confidence_level)


def pairwise(
    y_true: Any,
    y_score: Any,
    classes: Any = None,
    *,
    method: Method = "auto",
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> MeanAuc:
    """The mean AUC of one score over all pairs of classes, listed from least to most risky.

    The later class of a pair are its cases. Unlike pROC's ``multiclass.roc``, which picks each
    pair's direction from the data, this cannot make noise look predictive.

    Examples
    --------
    >>> pairwise([1, 1, 2, 2, 3, 3], [1, 3, 2, 4, 5, 6], [1, 2, 3]).parts["auc"]
    array([0.75, 1.  , 1.  ])
    """
    sample = gate.gather(y_true, {"y_score": y_score}, data_options)
    return _mean(classify(sample, classes, BY_RISK), "ordered", method, confidence_level)


def _columns(y_true: Any, y_prob: Any, classes: Any, given: gate.DataOptions) -> Classified:
    if isinstance(y_prob, Mapping):
        if classes is not None:
            raise InputError("The keys of y_prob are the classes. Leave classes out.")
        columns, classes = dict(y_prob), list(y_prob)
    else:
        columns = matrix.named_scores(y_true, y_prob, given)
    sample = matrix.gather_scores(y_true, columns, given)
    found = classify(sample, classes, "in the order of the columns")
    if len(columns) != len(found.classes):
        raise InputError(
            f"There are {len(found.classes)} classes and {plural(len(columns), 'column')} of "
            "probabilities. Give a column for each class, or use pairwise for a single score."
        )
    names, labels = list(map(fold, columns)), list(map(fold, found.classes))
    # Columns without names are numbered from 0, which says nothing of their classes.
    is_named = frame_names(y_prob) is not None or list(columns) != list(range(len(columns)))
    if is_named and names != labels and set(names) == set(labels):
        raise InputError(
            f"The columns are named {listed(map(quoted, columns))}, and the classes are in another "
            f"order. Give {option('classes')} in the order of the columns."
        )
    return found


def _mean(found: Classified, averaging: str, method: Method, confidence_level: float) -> MeanAuc:
    level, k = options.share("confidence_level", confidence_level), len(found.classes)
    fields, parts = _core.multiclass.areas(
        found.rows, k, averaging, options.text("method", method), level
    )
    labels = np.fromiter(found.classes, dtype=object, count=k)
    if averaging in ("macro", "weighted"):
        names = {"class": labels}
    else:
        first, second = np.triu_indices(k, 1)
        names = {"first": labels[first], "second": labels[second]}
    numbers = by_column(("auc", "se", "low", "high"), parts)
    notes = dropped_notes(found.passed.n_dropped)
    check = f"Check the order of the classes and {option('direction')}."
    if fields[0] < 0.5 - 1e-12:
        notes = (f"The mean is below 0.5, which a useless score gives. {check}", *notes)
    elif n_reversed := int((numbers["high"] < 0.5).sum()):
        where = f"{n_reversed:,} of the {len(numbers['high']):,} parts"
        notes = (f"The whole interval is below 0.5 for {where}. {check}", *notes)
    estimate = Estimate._from_core(fields, level, notes)
    return MeanAuc(**estimate._fields(), parts=Table(names | numbers))
