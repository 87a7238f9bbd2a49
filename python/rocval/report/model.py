"""The validity report: the one model that feeds every format."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from rocval.report import omissions, parts, record, sections, statements
from rocval.report.base import Report
from rocval.report.document import Block
from rocval.report.subgroups import Subgroups, stacked
from rocval.results import Table


@dataclass(frozen=True, repr=False, kw_only=True)
class ValidityReport(Report):
    """What :func:`validate` found."""

    scores: tuple[str, ...]
    cohort: parts.Cohort
    options: parts.Options
    rules: tuple[parts.Rule, ...]
    """For each score, who is rated high risk."""
    splits: tuple[parts.Split, ...]
    """The 2x2 table at each cut-off shown."""
    tests: tuple[parts.Significance, ...]
    risk_bins: tuple[parts.Bins, ...]
    """The people between several cut-offs."""
    calibration_bins: tuple[parts.Bins, ...]
    """For each stated risk, observed against expected."""
    outlines: tuple[parts.Outline, ...]
    """What the figures show of each score."""
    fits: tuple[parts.Fitted, ...]
    """Each score's smooth curve, if a model was asked for."""
    comparisons: tuple[parts.Comparison, ...]
    added_value: tuple[parts.Addition, ...]
    reclassification: tuple[parts.Move, ...]
    subgroups: Subgroups | None
    """The results for each group, and across them. None without ``by``."""
    cautions: tuple[str, ...]
    """What in these data calls for care."""
    skipped: str | None
    """What was not resampled, if the sample is too large for it."""
    simulation: str | None = None
    """The model that the data were drawn from, if they are not of real people."""

    @property
    def n(self) -> int:
        """The number of observations analysed, whatever they weigh."""
        return self.cohort.n

    @property
    def n_clusters(self) -> int | None:
        return self.cohort.n_clusters

    @property
    def is_weighted(self) -> bool:
        """Whether the cells of its tables are sums of weights."""
        return self.cohort.has_sampling_weights or bool(self.options.weight_clusters_equally)

    @property
    def notes(self) -> tuple[str, ...]:
        """How the cut-offs were picked, if none was given, and what was skipped or hidden."""
        notes = [*(rule.note for rule in self.rules), self.skipped, statements.hiding(self)]
        return tuple(dict.fromkeys(filter(None, notes)))

    @property
    def not_shown(self) -> dict[str, str]:
        """Each question that this report leaves open, and why it matters."""
        return omissions.of(self)

    @property
    def indicators(self) -> Table:
        """A row for each indicator at each cut-off: everyone's, and then each group's."""
        everyone = super().indicators
        return stacked(everyone, self.subgroups.indicators) if self.subgroups else everyone

    def _options(self) -> dict[str, Any]:
        return asdict(self.options)

    def _blocks(self) -> Iterable[Block]:
        return sections.of(self)

    def _record(self) -> dict[str, Any]:
        return record.of(self)
