"""Decision curves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from rocval import _core
from rocval.cutoffs.columns import restated_notes
from rocval.inputs import gate, options, risks, shares
from rocval.results import Table
from rocval.results.table import by_column
from rocval.statistics.counted import Counted, count_sample

if TYPE_CHECKING:
    from collections.abc import Iterable

_EVERY_TWENTIETH = tuple(step / 20 for step in range(1, 20))
_MOST_THRESHOLDS = 10_000
_COLUMNS = (
    *("net_benefit", "se", "low", "high"),
    *(f"{name}{part}" for name in ("treat_all", "gain") for part in ("", "_se", "_low", "_high")),
)


def net_benefit(
    y_true: Any,
    y_prob: Any,
    thresholds: float | Iterable[float] = _EVERY_TWENTIETH,
    *,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
    **data_options: Unpack[gate.DataOptions],
) -> Table:
    """What acting on risks at or above each threshold is worth, in true positives a person.

    A threshold t says that a false positive costs t / (1 - t) of what a true positive gains.
    Acting on nobody is worth 0, so risks help where ``net_benefit`` and ``gain`` are both above 0.

    Parameters
    ----------
    thresholds
        Rising risks. By default 0.05, 0.1 ... 0.95.
    prevalence
        The base rate, where the sample's is not the population's.

    Returns
    -------
    Table
        ``threshold``; ``net_benefit`` with ``se``, ``low`` and ``high``; ``treat_all``, the net
        benefit of acting on everybody; and ``gain``, the first minus the second. The last two have
        ``_se``, ``_low`` and ``_high`` too. Each interval is for its own threshold.

    Examples
    --------
    >>> import rocval as rv
    >>> table = rv.net_benefit([0, 0, 1, 1], [0.1, 0.4, 0.3, 0.9], [0.2, 0.5])
    >>> table["net_benefit"], table["treat_all"]
    (array([0.4375, 0.25  ]), array([0.375, 0.   ]))
    """
    sample = gate.gather(y_true, {"y_prob": y_prob}, data_options)
    counted = count_sample(sample)
    risks.check_counted(counted.counts, counted.scale, sample.scores[0].name)
    return of_counted(counted, thresholds, prevalence, confidence_level)


def of_counted(
    counted: Counted,
    thresholds: float | Iterable[float] = _EVERY_TWENTIETH,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
) -> Table:
    """From a curve whose scores are known to be risks."""
    thresholds = shares.checked("thresholds", thresholds, _MOST_THRESHOLDS, rising=True)
    prevalence = options.optional_share("prevalence", prevalence)
    level = options.share("confidence_level", confidence_level)
    counted.require_both_classes()
    cuts = [(counted.cut(threshold), threshold) for threshold in thresholds]
    found = _core.association.net_benefit(counted.counts, cuts, prevalence, level)
    columns = by_column(_COLUMNS, found)
    notes = [*counted.notes(), *restated_notes(prevalence)]
    if np.isnan(columns["low"]).any():
        notes.append("There is no interval where all the rows that count are in one cluster.")
    return Table({"threshold": np.array(thresholds)} | columns, notes)
