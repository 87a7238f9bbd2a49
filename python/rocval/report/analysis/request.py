"""What was asked for, checked before any data are read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, cast, get_args

from rocval.association import covariates
from rocval.cutoffs import best
from rocval.cutoffs.bins import MOST_BINS
from rocval.errors import InputError, listed, option, quoted
from rocval.fits.choice import MODELS
from rocval.inputs import options, shares
from rocval.inputs.containers import is_several
from rocval.inputs.gate import DataOptions
from rocval.inputs.sources import as_file
from rocval.report.analysis import columns, contradictions, pooled
from rocval.report.analysis.contradictions import OF_FOLLOW_UP
from rocval.risks.norms import Norms

if TYPE_CHECKING:
    from rocval.inputs.column import Kind
    from rocval.statistics.counted import Counted
    from rocval.survival import FollowUpOptions

DEFAULT_SEED = 0
# One short of round numbers, so that a p-value can be exactly 0.05 or 0.01.
_RESAMPLES = (1999, 999, 399, 199)


@dataclass(frozen=True, kw_only=True)
class Request:
    """The arguments of :func:`rocval.validate`, as the user gave them."""

    y_true: Any
    y_score: Any
    cutoff: Any
    by: Any
    weight_clusters_equally: bool
    min_cell: int | None
    choose_cutoff: best.Criterion | None
    at_least: float | None
    cost: float | None
    fit: str | None
    risk: Any
    norms: Any
    risk_thresholds: Any
    adjust: Any
    categorical: Any
    time: Any
    horizon: Any
    prevalence: float | None
    confidence_level: float
    n_resamples: int | None
    rng: options.Rng
    progress: bool
    memory_limit: str | int | None
    data_options: FollowUpOptions


class Plan:
    """A request that can be honoured, with every column named."""

    def __init__(self, request: Request) -> None:
        self.curve = pooled.curve_of(request)
        """The counts, if a curve was given in place of rows."""
        contradictions.refuse(request)
        request = _with_limit_on_the_file(request)
        self.request, data = request, request.data_options.get("data")
        self.memory_limit = file.memory_limit if (file := as_file(data)) else None
        self.level = options.share("confidence_level", request.confidence_level)
        self.prevalence = options.optional_share("prevalence", request.prevalence)
        self.seed = options.seed(DEFAULT_SEED if request.rng is None else request.rng)
        self.progress = options.flag("progress", request.progress)
        self.n_resamples = request.n_resamples
        if self.n_resamples is not None:
            most = options.MOST_RESAMPLES
            self.n_resamples = options.whole_number("n_resamples", self.n_resamples, 2, most)

        self.scores = columns.named(request.y_score, "score", request)
        self.cutoffs = _cutoffs(request, len(self.scores))
        """For each score: none, one, or the several that make bins."""
        self.criterion = _criterion(request)
        if request.fit is not None:
            options.one_of("fit", request.fit, MODELS)
        self.covariates = covariates.named(request.adjust, request.categorical, data)
        self.norms = None if request.norms is None else Norms.read(request.norms)
        self.risks = columns.risks(request, self.scores)
        """Each column of risks by its name. It is None if it is one of the scores."""
        self.risk_thresholds = self._risk_thresholds()
        self.groups = columns.groups(request)
        self.is_equalised = options.flag("weight_clusters_equally", request.weight_clusters_equally)
        self.min_cell = request.min_cell
        if self.min_cell is not None:
            self.min_cell = options.whole_number("min_cell", self.min_cell, 1, 10**9)
        self._refuse_misused_columns()

    @property
    def is_timed(self) -> bool:
        return self.request.horizon is not None

    @property
    def data_options(self) -> DataOptions:
        given = self.request.data_options
        return cast(DataOptions, {k: v for k, v in given.items() if k not in OF_FOLLOW_UP})

    def score_arguments(self) -> dict[str, Any]:
        """The scores, by what messages call them."""
        if len(self.scores) == 1:
            return {"y_score": next(iter(self.scores.values()))}
        return {f"the score {name!r}": values for name, values in self.scores.items()}

    def extra_arguments(self) -> dict[str, tuple[Any, Kind]]:
        """Likewise the risks that are not scores, and the columns of the groups."""
        own = {name: values for name, values in self.risks.items() if values is not None}
        return {
            **{risk_argument(name): (values, "number") for name, values in own.items()},
            **{group_argument(name): (values, "label") for name, values in self.groups.items()},
        }

    def resamples(self, curve: Counted, budget: float) -> int | None:
        """As many as were asked for, or else as fit in so many draws. None if too few fit."""
        if self.n_resamples is not None:
            return self.n_resamples
        counts = curve.counts
        draws = sum(counts.people) if counts.is_weighted or counts.is_clustered else len(counts)
        return next((n for n in _RESAMPLES if n * draws <= budget), None)

    def _risk_thresholds(self) -> list[float] | None:
        given = self.request.risk_thresholds
        if given is None:
            return None
        if len(self.risks) + (self.norms is not None) < 2:
            raise InputError(
                f"{option('risk_thresholds')} sets the categories between which a second risk "
                f"moves people. Give two risks with {option('risk')}, or leave it out."
            )
        return shares.checked("risk_thresholds", given, 100, rising=True)

    def _refuse_misused_columns(self) -> None:
        request, first = self.request, next(iter(self.scores))
        if self.norms is not None and len(self.scores) > 1:
            raise InputError(f"{option('norms')} is the table of one score. Give only that score.")
        if self.norms is not None and first in self.risks:
            raise InputError(
                f"{option('norms')} turns scores into risks, and {option('risk')} says that "
                f"{quoted(first)} holds risks already. Give one of them."
            )
        if request.data_options.get("data") is None:
            return
        outcome, adjusted = str(request.y_true), [str(c.value) for c in self.covariates]
        given_for = {"adjust": adjusted, "risk": list(self.risks), "by": list(self.groups)}
        for role, names, other in [
            ("the outcome", [outcome], "risk"),
            ("the outcome", [outcome], "adjust"),
            ("the outcome", [outcome], "by"),
            ("a score", list(self.scores), "adjust"),
        ]:
            for name in set(names) & set(given_for[other]):
                raise InputError(
                    f"{quoted(name)} is {role}, so it cannot be given for {option(other)} too."
                )


def risk_argument(name: str) -> str:
    return f"the risk {name!r}"


def group_argument(name: str) -> str:
    return f"the group column {name!r}"


def _with_limit_on_the_file(request: Request) -> Request:
    limit, file = request.memory_limit, as_file(request.data_options.get("data"))
    if limit is None:
        return request
    if file is None:
        raise InputError(
            f"{option('memory_limit')} is for files. Give a path as data=, or leave it out."
        )
    if file.memory_limit not in (None, limit):
        raise InputError(f"The File has another {option('memory_limit')}. Give only one.")
    limited = replace(file, memory_limit=limit)
    return replace(request, data_options=request.data_options | {"data": limited})


def _cutoffs(request: Request, n_scores: int) -> list[tuple[Any, ...]]:
    cutoff = request.cutoff
    if cutoff is None:
        return [()] * n_scores
    if isinstance(cutoff, Mapping | set | frozenset):
        raise InputError("cutoff is one cut-off, or a list of them in the order of the scores.")
    several = tuple(islice(cutoff, MOST_BINS)) if is_several(cutoff) else (cutoff,)
    if not 0 < len(several) < MOST_BINS:
        raise InputError(f"Give from 1 to {MOST_BINS - 1} cut-offs.")
    if len(several) == 1:
        return [several] * n_scores
    if len(several) == n_scores:
        return [(one,) for one in several]
    if n_scores > 1:
        raise InputError(
            f"There are {n_scores} scores and {len(several)} cut-offs. Give one cut-off for all, "
            "or one for each. Risk bins are for one score at a time."
        )
    if request.horizon is not None:
        raise InputError(
            f"Risk bins do not allow for censoring. With {option('horizon')}, give one cut-off, "
            "or none to see up to twenty."
        )
    return [several]


def _criterion(request: Request) -> best.Rule | None:
    name, cost = request.choose_cutoff, request.cost
    if name is None:
        return None
    options.one_of("choose_cutoff", name, get_args(best.Criterion))
    if (name in best.REQUIREMENTS) != (request.at_least is not None):
        raise InputError(
            f"{option('at_least')} is needed by, and only by, the criteria "
            f"{listed(best.REQUIREMENTS)}."
            f" Change it, or {option('choose_cutoff', name)}."
        )
    # The other criteria do not depend on a base rate, which then only restates the indicators.
    weighs_errors = name in ("cost", "ppv", "npv") or cost is not None
    prevalence = request.prevalence if weighs_errors else None
    return best.Rule.checked(name, request.at_least, cost, prevalence)
