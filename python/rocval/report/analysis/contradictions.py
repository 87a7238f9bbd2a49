"""Options that need each other, and those that cannot go together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rocval.errors import InputError, option
from rocval.inputs.containers import is_several

if TYPE_CHECKING:
    from rocval.report.analysis.request import Request

OF_FOLLOW_UP = ("start", "end", "date_order", "cause", "censored", "controls", "censoring_strata")


def refuse(request: Request) -> None:
    values: dict[str, Any] = vars(request) | dict(request.data_options)
    given = {name for name, value in values.items() if value is not None}
    given -= {name for name in ("risk", "weight_clusters_equally") if values[name] is False}

    def needs(names: tuple[str, ...], other: str) -> None:
        for name in names:
            if name in given and other not in given:
                raise InputError(f"{option(name)} needs {option(other)}. Give both, or neither.")

    def excludes(name: str, others: tuple[str, ...], why: str) -> None:
        for other in others:
            if {name, other} <= given:
                raise InputError(
                    f"{option(name)} cannot go with {option(other)}: {why}. Leave one of them out."
                )

    needs(("time", *OF_FOLLOW_UP), "horizon")
    needs(("weight_clusters_equally",), "cluster")
    needs(("at_least", "cost"), "choose_cutoff")
    excludes("cutoff", ("choose_cutoff",), "a cut-off is either given or chosen")
    excludes("prevalence", ("risk", "norms"), "risks are checked against the rate as observed")
    excludes(
        "horizon",
        ("choose_cutoff", "adjust", "risk_thresholds"),
        "that analysis does not allow for censoring",
    )
    excludes("horizon", ("fit",), "a fitted curve does not allow for censoring")
    excludes("horizon", ("n_resamples", "rng"), "nothing is resampled at a horizon")
    if values.get("controls") == "event-free":
        excludes("controls", ("risk", "norms"), "a risk is everyone's chance of the event")
    if is_several(request.horizon):
        raise InputError("A report is for one horizon. Make a report for each.")
