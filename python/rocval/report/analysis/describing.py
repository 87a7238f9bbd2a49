"""What a call was given, in a form that a report can keep."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rocval.inputs.files.paths import find_files
from rocval.inputs.sources import as_file
from rocval.report.parts import Cohort, FollowUp, Options, Rule

if TYPE_CHECKING:
    from rocval.report.analysis.assembly import Study
    from rocval.report.analysis.request import Plan


def name_of(argument: Any, otherwise: str) -> str:
    """A column's name, whether the argument is that name or a series that has one."""
    name = argument if isinstance(argument, str | int) else getattr(argument, "name", None)
    return otherwise if name is None or str(name) == "" else str(name)


def plain(value: Any) -> Any:
    """A NumPy scalar as a Python one. A float32 becomes the 0.7 it stands for, not 0.69999999."""
    if isinstance(value, np.float32):
        return float(str(value))
    return value.item() if isinstance(value, np.generic) else value


def input_files(*sources: Any) -> tuple[Path, ...]:
    files = filter(None, map(as_file, sources))
    return tuple(path.absolute() for file in files for path in find_files(file.path))


def cohort(plan: Plan, study: Study, base_rate: float, follow_up: FollowUp | None) -> Cohort:
    curve, event = study.curves[0], study.event
    if event is None:  # The gate has no need to look at 0/1, -1/1 or booleans.
        event = True if study.sample.outcome.values.dtype == bool else 1
    elif isinstance(event, str) and event.isdecimal():  # A text file holds its 1 as text.
        event = int(event)
    if follow_up is None:
        (n_controls, n_cases), n_clusters = curve.counts.people, curve.counts.n_clusters()
    else:
        n_controls, n_cases = follow_up.n_controls, follow_up.n_cases
        n_clusters = follow_up.n_clusters
    effective_controls, effective_cases = curve.counts.effective_sizes()
    return Cohort(
        source=file_name(plan.request.data_options.get("data")),
        outcome=name_of(plan.request.y_true, "outcome"),
        event=plain(event),
        n_rows=study.n_rows,
        n_unselected=study.sample.n_unselected,
        n_dropped=curve.n_dropped,
        n_cases=int(n_cases),
        n_controls=int(n_controls),
        n_clusters=n_clusters,
        has_sampling_weights=plan.data_options.get("sample_weight") is not None
        or (curve.counts.is_weighted and plan.curve is not None),
        effective_cases=effective_cases,
        effective_controls=effective_controls,
        base_rate=base_rate,
        follow_up=follow_up,
    )


def options(plan: Plan, study: Study, rules: Sequence[Rule], follow_up: FollowUp | None) -> Options:
    request, criterion = plan.request, plan.criterion
    given: dict[str, Any] = {"time": request.time, **request.data_options}

    def column(keyword: str) -> str | None:
        return None if given.get(keyword) is None else name_of(given[keyword], keyword)

    file, scale = as_file(given.get("data")), study.curves[0].scale
    cutoffs = [threshold for rule in rules for threshold in rule.thresholds]
    return Options(
        cutoff=None if request.cutoff is None else _one_or_each(cutoffs),
        by=tuple(plan.groups),
        weight_clusters_equally=plan.is_equalised or None,
        min_cell=plan.min_cell,
        choose_cutoff=request.choose_cutoff,
        at_least=criterion.at_least if criterion else None,
        cost=criterion.cost if criterion else None,
        fit=request.fit,
        prevalence=plan.prevalence,
        confidence_level=plan.level,
        n_resamples=plan.n_resamples,
        seed=None if follow_up else plan.seed,
        risk=tuple(plan.risks),
        norms=None if plan.norms is None else file_name(request.norms) or "a table",
        risk_thresholds=tuple(plan.risk_thresholds or ()),
        adjust=tuple(str(c.name) for c in plan.covariates),
        categorical=tuple(str(c.name) for c in plan.covariates if c.is_categorical),
        horizon=follow_up.horizon if follow_up else None,
        time=column("time"),
        start=column("start"),
        end=column("end"),
        date_order=given.get("date_order"),
        cause=plain(given.get("cause")),
        censored=plain(given.get("censored")),
        controls=given.get("controls"),
        censoring_strata=column("censoring_strata"),
        pos_label=plain(given.get("pos_label")),
        direction=_one_or_each([rule.direction for rule in rules]),
        levels=scale.labels if scale.ordinal else None,
        count=column("count"),
        sample_weight=column("sample_weight"),
        cluster=column("cluster"),
        nan_policy=given.get("nan_policy", "raise"),
        where=given.get("where"),
        sheet=file.sheet if file else None,
        memory_limit=plain(plan.memory_limit),
        encoding=file.encoding if file else None,
        decimal=file.decimal if file else None,
    )


def _one_or_each(values: list[Any]) -> Any:
    return values[0] if all(value == values[0] for value in values) else tuple(values)


def file_name(data: Any) -> str | None:
    """Without its folders, which can hold a person's name and differ between machines."""
    file = as_file(data)
    return Path(file.path).name if file else None
