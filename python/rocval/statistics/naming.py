"""Statistics as users name them: the AUC or a part, an indicator at a cut-off, or an average."""

from collections.abc import Sequence
from typing import Any

from rocval import _core
from rocval.errors import InputError, option, quoted
from rocval.inputs import options
from rocval.inputs.ranges import Part
from rocval.statistics.indicators import INDICATORS, Indicator

AVERAGES = {fields[0]: Indicator(*fields) for fields in _core.cutoffs.catalogue()}
"""The indicators that need no cut-off, described as the others are."""


def check_statistics(
    names: Sequence[str], threshold: Any, prevalence: float | None, part: Part | None = None
) -> None:
    if part is not None:
        names = [name for name in names if name != part.statistic]
        if not names and not (threshold is None and prevalence is None):
            raise InputError(
                f"The {part.describe()} takes neither a threshold nor a prevalence. Leave them out."
            )
    for name in names:
        options.one_of("statistic", name, ("auc", "partial_auc", *INDICATORS, *AVERAGES))
    if "partial_auc" in names:
        raise InputError("There is no partial area here. Choose another statistic.")
    indicators = [name for name in names if name in INDICATORS]
    averages = [name for name in names if name in AVERAGES]
    if indicators and threshold is None:
        raise InputError(f"{quoted(indicators[0])} needs a cut-off. Give {option('threshold')}.")
    if averages and not indicators and threshold is not None:
        raise InputError(f"{quoted(averages[0])} is over all cut-offs. Leave the threshold out.")
    if not (indicators or averages) and not (threshold is None and prevalence is None):
        raise InputError(
            "The AUC takes neither a threshold nor a prevalence. Leave them out, or ask for an "
            "indicator such as statistic='ppv'."
        )


def one_each(threshold: Any, scores: int) -> Sequence[Any]:
    if scores == 1 or not isinstance(threshold, list | tuple):
        return [threshold] * scores
    if len(threshold) != scores:
        whom = "both scores, or a pair" if scores == 2 else f"all {scores} scores, or a list"
        raise InputError(f"threshold is one cut-off for {whom} with one for each.")
    return threshold
