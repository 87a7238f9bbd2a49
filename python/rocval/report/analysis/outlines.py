"""Each score's curve in about twenty bands, which is all that the figures may show of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rocval import _core
from rocval.cutoffs.curves import predictiveness
from rocval.report.analysis import risks, thinning
from rocval.report.analysis.describing import plain
from rocval.report.parts import Outline
from rocval.results import Table
from rocval.statistics.cutoffs import as_counts, sweep

if TYPE_CHECKING:
    from rocval.report.analysis.request import Plan
    from rocval.report.parts import Rule
    from rocval.statistics.counted import Counted

_AT_EACH_CUTOFF = ("sensitivity", "specificity", "ppv", "npv")
_GROUPS_BY_PERCENTILE = 10


def of(plan: Plan, curve: Counted, rule: Rule, base_rate: float) -> Outline | None:
    """None if no cut-off can be shown."""
    spread = thinning.levels_to_show(curve.counts, curve.n_scores())[0]
    given = [curve.cut(threshold) for threshold in rule.thresholds]
    in_tables = [*given, *risks.cuts_in(plan, curve, rule.score, base_rate)]
    cuts = thinning.clear_of(curve.counts, [*spread, *given], in_tables)
    return at_cuts(plan, curve, rule.score, cuts)


def at_cuts(plan: Plan, curve: Counted, score: str, cuts: list[int]) -> Outline | None:
    if not cuts:
        return None
    joined = curve._replace(counts=_core.cutoffs.merged(curve.counts, cuts))
    n_scores = np.diff([0, *map(curve.n_scores, cuts), curve.n_scores()])
    # Unless a band has it to itself, the least risky score may be a single person's.
    starts = [plain(s) if i or n_scores[0] == 1 else None for i, s in enumerate(joined.scores())]
    swept = sweep(joined, plan.prevalence)
    bands = {
        "threshold": np.array(starts, dtype=object),
        "n_scores": n_scores,
        "cases": as_counts(joined, joined.counts.weights(True)).copy(),
        "controls": as_counts(joined, joined.counts.weights(False)).copy(),
        **{name: swept[name] for name in _AT_EACH_CUTOFF},
    }
    # Joined bands no longer know their clusters, or how their censoring weights were estimated.
    has_limits = not (plan.is_timed or curve.counts.is_clustered)
    return Outline(score, Table(bands), _rates(plan, joined, has_limits))


def _rates(plan: Plan, joined: Counted, has_limits: bool) -> Table:
    found = predictiveness(joined, _GROUPS_BY_PERCENTILE, plan.prevalence, plan.level)
    names = ["percentile_from", "percentile_to", "rate", *["rate_low", "rate_high"] * has_limits]
    return Table({name: found[name] for name in names})
