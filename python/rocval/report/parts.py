"""What a report is made of. No part holds a row or a full curve."""

from dataclasses import dataclass
from typing import Any

from rocval.inputs.scale import Direction
from rocval.results import Estimate, Table
from rocval.results.estimate import _Record

NO_METHOD = "none"
"""The method of an estimate that is undefined, or that has no interval by its nature."""
HIDDEN = "hidden"
"""The method of an estimate that ``min_cell`` hides. It is NaN, as is a hidden count."""
WHY_HIDDEN = "Hidden, so as not to give away a small count."


@dataclass(frozen=True)
class Options:
    """What was asked for. Columns are recorded by their names."""

    cutoff: Any
    """One for all scores, or a tuple: one for each, or the edges of one score's bins."""
    by: tuple[str, ...]
    weight_clusters_equally: bool | None
    min_cell: int | None
    choose_cutoff: str | None
    at_least: float | None
    cost: float | None
    fit: str | None
    prevalence: float | None
    confidence_level: float
    n_resamples: int | None
    seed: int | None
    """None at a horizon, where nothing is resampled."""
    risk: tuple[str, ...]
    norms: str | None
    risk_thresholds: tuple[float, ...]
    adjust: tuple[str, ...]
    categorical: tuple[str, ...]
    horizon: float | None
    time: str | None
    start: str | None
    end: str | None
    date_order: str | None
    cause: Any
    censored: Any
    controls: str | None
    censoring_strata: str | None
    pos_label: Any
    direction: Direction | tuple[Direction, ...]
    levels: tuple[Any, ...] | None
    count: str | None
    sample_weight: str | None
    cluster: str | None
    nan_policy: str
    where: str | None
    sheet: str | None
    memory_limit: str | int | None
    encoding: str | None
    decimal: str | None


# A _Record equals its copy even where it holds NaN.
@dataclass(frozen=True, eq=False)
class FollowUp(_Record):
    """Where everybody stood at the horizon."""

    horizon: float
    unit: str | None
    """"days" if the times came from dates or durations."""
    n: int
    n_cases: int
    n_controls: float
    n_censored: float
    """Those whose follow-up ended before the horizon without any event."""
    n_competing: float
    n_clusters: int | None
    controls: str | None
    """With competing events: "all" if those count as controls, and else "event-free"."""

    @property
    def share_censored(self) -> float:
        return self.n_censored / self.n


@dataclass(frozen=True, eq=False)
class Cohort(_Record):
    """Who was analysed."""

    source: str | None
    """The file's name or pattern, without its folders, if the data came from files."""
    outcome: str
    event: Any
    """The value of the outcome that makes a case."""
    n_rows: float
    """Rows read, with those that were then dropped."""
    n_unselected: float
    """Rows of the file that do not meet ``where``, and are not among ``n_rows``."""
    n_dropped: float
    n_cases: int
    n_controls: float
    n_clusters: int | None
    has_sampling_weights: bool
    """Given with the rows, or held by a curve."""
    effective_cases: float
    """As many independent, equally weighted cases would give the AUC the same precision."""
    effective_controls: float
    base_rate: float
    """As observed, whatever ``prevalence`` says."""
    follow_up: FollowUp | None

    @property
    def n(self) -> int:
        return self.follow_up.n if self.follow_up else int(self.n_cases + self.n_controls)

    @property
    def effective_size(self) -> float:
        return self.effective_cases + self.effective_controls


@dataclass(frozen=True)
class Choice:
    """How a cut-off was chosen on the data."""

    criterion: str
    n_tied: int
    """How many cut-offs are equally good. 0 if none meets the criterion."""
    corrected: bool
    """Whether the table and its indicators are those to expect on other people."""
    n_resamples: int | None
    spread: tuple[Any, ...] | None
    """The ends of the resamples' middle choices. None as an end rates nobody high risk."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    """Who is rated high risk by one score."""

    score: str
    direction: Direction
    thresholds: tuple[Any, ...]
    """Given or chosen, least risky first. If empty, cut-offs are spread over the sample."""
    choice: Choice | None
    note: str | None
    """How they were spread."""
    step: float
    """The rise in the score for which odds ratios are printed: 1, or less on a narrow scale."""
    sd: float | None = None
    """The score's standard deviation, if it has an odds ratio."""


@dataclass(frozen=True, eq=False)
class Split(_Record):
    """The 2x2 table at one cut-off: numbers of people, or sums of their sampling weights."""

    score: str
    group: str | None
    threshold: Any
    tp: float
    fn: float
    fp: float
    tn: float

    @property
    def high_risk(self) -> float:
        return self.tp + self.fp

    @property
    def low_risk(self) -> float:
        return self.fn + self.tn

    @property
    def share_high_risk(self) -> float:
        return self.high_risk / (self.high_risk + self.low_risk)


@dataclass(frozen=True)
class Finding:
    """One indicator of one score."""

    name: str
    score: str
    group: str | None
    """None for everyone."""
    threshold: Any
    """None if the indicator needs no cut-off."""
    estimate: Estimate

    def to_dict(self) -> dict[str, Any]:
        place = {name: getattr(self, name) for name in ("name", "score", "group", "threshold")}
        found = ("value", "se", "low", "high", "method", "notes")
        return place | {name: getattr(self.estimate, name) for name in found}


@dataclass(frozen=True, eq=False)
class Significance(_Record):
    """A test about the indicator of this name, or of "calibration" as a whole."""

    name: str
    score: str | None
    """None for the test that all the scores are alike."""
    statistic: float
    df: float | tuple[float, float] | None
    pvalue: float
    null_value: float
    """What the indicator would be by chance alone, on average, where that was simulated."""
    method: str
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Bins(_Record):
    """A row for each range of one score, or of one stated risk."""

    score: str
    table: Table
    by_score: bool = False
    """Whether ``lowest`` and ``highest`` are scores of the norms, rather than risks."""

    def rows(self) -> list[dict[str, Any]]:
        return rows_of(self.table)


@dataclass(frozen=True, eq=False)
class Fitted(_Record):
    """One score's smooth curve. Its area is the finding ``fitted_auc``."""

    score: str
    model: str
    parameters: dict[str, Estimate]
    """With the indices that follow from them."""
    goodness: Significance | None
    band: Table
    """``sensitivity``, ``low`` and ``high`` at about twenty values of ``specificity``."""


@dataclass(frozen=True, eq=False)
class Outline(_Record):
    """One score's curve, with its scores joined into about twenty bands, for the figures."""

    score: str
    bands: Table
    """Least risky first: the ``threshold`` that begins each, its ``n_scores``, ``cases`` and
    ``controls``, and the indicators at that cut-off."""
    rates: Table
    """The outcome's ``rate`` in about ten groups of bands, by percentile."""


@dataclass(frozen=True, eq=False)
class Comparison(_Record):
    """One indicator of two scores. The estimate is the first's minus the second's."""

    name: str
    first: str
    second: str
    thresholds: tuple[Any, Any]
    estimate: Estimate
    pvalue: float
    adjusted_pvalue: float
    """By Holm's method, over this indicator's pairs. NaN at a horizon."""


@dataclass(frozen=True, eq=False)
class Addition(_Record):
    """A score's odds ratio with other predictors held equal, and the test that it adds nothing."""

    score: str
    beyond: tuple[str, ...]
    per_point: Estimate
    per_sd: Estimate
    statistic: float
    df: float | tuple[float, float] | None
    pvalue: float
    method: str


@dataclass(frozen=True, eq=False)
class Move(_Record):
    """One index of how much better a new risk is than an old one."""

    name: str
    old: str
    new: str
    cases: Estimate
    controls: Estimate
    total: Estimate


def rows_of(table: Table) -> list[dict[str, Any]]:
    columns = table.to_dict()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
