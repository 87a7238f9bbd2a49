"""Stated risks against what happened, and against each other."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval import _core
from rocval.incremental import reclassification
from rocval.inputs.column import Column
from rocval.inputs.risks import check_column, check_counted
from rocval.report import guide
from rocval.report.analysis import thinning
from rocval.report.analysis.binary import design
from rocval.report.analysis.request import risk_argument
from rocval.report.parts import Bins, Move
from rocval.results import Estimate, Table
from rocval.risks import bins as binning
from rocval.risks import of_counted
from rocval.statistics.counted import Counted, count

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval.report.analysis.assembly import Study
    from rocval.report.analysis.binary import Binary
    from rocval.report.analysis.request import Plan
    from rocval.report.analysis.sheet import Sheet
    from rocval.report.analysis.timed import Timed
    from rocval.risks import Calibration
    from rocval.risks.norms import Published
    from rocval.risks.significance import Side

_DRAWS_FOR_CHANCE = 2e7
_SIDES: dict[Side, str] = {"both": "", "high": "_high", "low": "_low"}
_TOO_FEW = "One side holds so few people that this would give away their outcomes."


class Stated(NamedTuple):
    """A risk for each row of the study."""

    name: str
    values: NDArray[Any]
    curve: Counted
    """With the norms, of the scores. It takes no account of time."""
    published: Published | None = None


def stated(plan: Plan, study: Study) -> Iterator[Stated]:
    """The norms first, since other risks are compared with the first."""
    names = list(plan.scores)

    def of_score(index: int) -> Counted:
        curve = study.curves[index]
        return curve._replace(counts=_core.count(study.rows[index])) if plan.is_timed else curve

    if plan.norms is not None:
        published = plan.norms.applied(of_score(0), study.sample.scores[0].name)
        yield Stated(names[0], _looked_up(published, study.rows[0][1]), published.scores, published)
    for name in plan.risks:
        if name in names:
            index = names.index(name)
            curve, column = of_score(index), study.sample.scores[index]
            check_counted(curve.counts, curve.scale, column.name)
        else:
            column = study.sample.extra[risk_argument(name)]
            check_column(column)
            curve = count(study.rows[0][0], column.values, design(study.rows[0]))
        yield Stated(name, column.values, curve)


def _looked_up(published: Published, ranked: NDArray[Any]) -> NDArray[np.float64]:
    scale, counts = published.scores.scale, published.scores.counts
    rising = slice(None, None, -1 if scale.direction == "lower" else 1)
    levels = scale._replace(labels=None).decode(counts.score_bits())[rising]
    # A row that stands for nobody may have a score beyond every level.
    return published.risks()[rising].take(np.searchsorted(levels, ranked), mode="clip")


def of_binary(sheet: Sheet, plan: Plan, study: Binary, risks: Sequence[Stated]) -> None:
    for risk in risks:
        norms = plan.norms if risk.published else None
        found = of_counted(risk.curve, norms, None, plan.level)
        _estimates(sheet, risk.name, found)
        _tests(sheet, plan, risk.name, found)
        sheet.calibration_bins.append(_bins(risk, plan.level))
    for risk in risks[1:]:
        _moves(sheet, plan, study, risks[0], risk)


def _estimates(sheet: Sheet, name: str, found: Calibration) -> None:
    by_risk = found._counted
    hidden = _sets_few_apart(by_risk, _core.calibration.boundary(found.observed.value))
    for indicator in guide.RISK_ENTRIES:
        is_withheld = hidden and indicator.startswith("observed_expected_")
        estimate = sheet.undefined(_TOO_FEW) if is_withheld else getattr(found, indicator)
        sheet.find(indicator, name, estimate)


def _sets_few_apart(by_risk: Counted, boundary: float) -> bool:
    cut = by_risk.cut(boundary)
    return 0 < cut < len(by_risk.counts) and not thinning.apart(by_risk.counts, [0, cut])


def _tests(sheet: Sheet, plan: Plan, name: str, found: Calibration) -> None:
    sheet.test("calibration", name, found.test())
    sides, how = dict(_SIDES), dict[str, Any]()
    if not found._counted.counts.is_plain:
        del sides["both"]  # Its robust test is the one of the intercept and the slope again.
    else:
        how = {"n_resamples": plan.resamples(found._counted, _DRAWS_FOR_CHANCE), "rng": plan.seed}
        if how["n_resamples"] is None:
            sheet.skip("the simulations that show how much miscalibration chance gives")
            return
    for side, ending in sides.items():
        test = found.miscalibration_test(side, **how)
        sheet.test(f"miscalibration{ending}", name, test, test.null_value)


def _bins(risk: Stated, level: float) -> Bins:
    counts, published = risk.curve.counts, risk.published
    if published is None:
        cuts = thinning.bin_starts(counts)
        ranges = binning.between(_edges(risk.curve, cuts))
    else:
        cuts = _between_norms(published)
        ranges = [_scores_of(published, *span) for span in pairwise([0, *cuts, len(counts)])]
    stated = None if published is None else published.risks()
    levels = _core.calibration.Stated(counts, stated, level)
    table = binning.Bins(levels, [*cuts, len(counts)], ranges).table(counts.is_weighted, ())
    return Bins(risk.name, table, by_score=published is not None)


def _between_norms(published: Published) -> list[int]:
    counts = published.scores.counts
    starts = sorted({0, *published.ends} - {len(counts)})
    return thinning.apart(counts, starts[:: -(-len(starts) // thinning.MOST_CUTOFFS)])


def cuts_in(plan: Plan, curve: Counted, score: str, base_rate: float) -> list[int]:
    """The levels at which the bins and the two sides of stated risks divide this score."""
    if score in plan.risks:
        return [*thinning.bin_starts(curve.counts), curve.cut(base_rate)]
    if plan.norms is None:
        return []
    published = plan.norms.applied(curve, score)
    crossings = np.flatnonzero(np.diff(published.risks() >= base_rate)) + 1
    return [*_between_norms(published), *crossings.tolist()]


def _scores_of(published: Published, start: int, end: int) -> tuple[Any, Any]:
    """The lowest and the highest score of the norms' rows that hold these levels."""
    first, last = (published.rows[bisect_left(published.ends, at)] for at in (start + 1, end))
    if published.scores.scale.direction == "lower":
        first, last = last, first
    return first.low, last.high


def _edges(curve: Counted, cuts: list[int]) -> list[float]:
    return [float(curve.counts.score(cut)) for cut in cuts]


def _moves(sheet: Sheet, plan: Plan, study: Binary, old: Stated, new: Stated) -> None:
    rows, edges = study.rows[0], plan.risk_thresholds
    found = reclassification(
        rows[0], old.values, new.values, edges, confidence_level=plan.level, **design(rows)
    )
    for name in guide.MOVES:
        if (index := getattr(found, name)) is not None:
            estimates = map(sheet.own, (index.cases, index.controls, index.total))
            sheet.moves.append(Move(name, old.name, new.name, *estimates))


def of_timed(sheet: Sheet, plan: Plan, study: Timed, risks: Sequence[Stated]) -> None:
    from rocval.survival.risks import of_followed

    for risk in risks:
        followed = study.with_score(Column(risk.name, risk.values), "higher", None).ordered()
        by_risk = followed.counted(0, study.horizon)
        usual = followed.cohort.usual_edges(study.horizon)
        edges = _edges(by_risk, _starts_near(by_risk, usual))
        found = of_followed(followed, study.horizon, tuple(edges), plan.level)
        sheet.find("expected", risk.name, sheet.exact(found.expected))
        sheet.find("observed_expected", risk.name, found.observed_expected)

        rate = _core.calibration.boundary(found.observed.value)
        sides = followed.cohort.ratios_beside(study.horizon, rate, plan.level)
        low, high = (Estimate._from_core(fields, plan.level) for fields in sides)
        for side, ratio in {"high": high, "low": low}.items():
            shown = sheet.undefined(_TOO_FEW) if _sets_few_apart(by_risk, rate) else ratio
            sheet.find(f"observed_expected_{side}", risk.name, shown)
        sheet.find("brier", risk.name, found.brier)
        sheet.find("brier_skill", risk.name, found.brier_skill)
        sheet.calibration_bins.append(Bins(risk.name, _at_horizon(found.bins)))


def _starts_near(by_risk: Counted, wanted: list[float]) -> list[int]:
    """Of the levels at which the report may begin a bin, the nearest to each of these risks."""
    allowed = np.array(thinning.bin_starts(by_risk.counts))
    if not len(allowed):
        return []
    return sorted({int(allowed[abs(allowed - by_risk.cut(risk)).argmin()]) for risk in wanted})


def _at_horizon(bins: Table) -> Table:
    columns = {name: bins[name] for name in bins if name not in ("rate_se", "ratio_se", "notes")}
    return Table(columns, dict.fromkeys(filter(None, bins["notes"])))
