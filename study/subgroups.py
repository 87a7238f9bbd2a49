"""The tests across groups, and the random-effects intervals.

Controls score N(0, 1) and cases N(shift, 1). Where groups differ, each draws its shift and the log
odds of its base rate from normal distributions.
"""

from functools import partial
from math import inf, nan
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr

from rocval import _core
from rocval.report.analysis.subgroups import Request
from study.harness import Drawn, Grid, Row
from study.harness.cells import Interval

CUTOFF, HORIZON = 0.8, 1.0


class Design(NamedTuple):
    sizes: list[int]
    base_rate: float = 0.3
    shift: float = 1.2
    kind: str = "plain"
    """"weights"; "panel", in which the same people are in every group; "nested", with four rows
    a person; or "censored"."""
    thinned: tuple[float, float, int] | None = None
    """Between these two scores, only one in so many is sampled."""


DESIGNS = {
    "2 groups of 20": Design([20, 20]),
    "15 against 1,000": Design([15, 1000], shift=2.2),
    "3 groups of 200": Design([200] * 3),
    "5 groups, 15 to 1,000": Design([15, 30, 60, 300, 1000]),
    "8 groups of 100, 5% cases": Design([100] * 8, base_rate=0.05),
    "30 groups of 25": Design([25] * 30),
    "200 groups of 12": Design([12] * 200),
    "5 groups of 80, weights": Design([80] * 5, kind="weights"),
    "20 people in each of 3 groups": Design([20] * 3, kind="panel"),
    "150 people in each of 4 groups": Design([150] * 4, kind="panel"),
    "4 groups of 8 to 50 people, 4 rows each": Design([32, 60, 120, 200], kind="nested"),
    "5 groups, 30 to 300, censored": Design([30, 60, 100, 150, 300], kind="censored"),
    "40 groups of 40, censored": Design([40] * 40, kind="censored"),
}
TWO_PHASE = {
    "11 groups, few low scorers": Design(
        [60, 80, 100, 200] * 2 + [350] * 3, 0.1, 0.7, thinned=(-inf, 0.5, 12)
    ),
    "12 groups, few high scorers": Design([70] * 12, 0.2, 0.6, thinned=(1.05, inf, 8)),
}
MANY_SITES = "60 groups, few low scorers", Design([200] * 60, thinned=(-inf, 0.5, 10))


def true_values(design, spread, size, rng):
    shift = design.shift + 0.3 * spread * rng.normal(size=size)
    rate = expit(logit(design.base_rate) + 0.5 * spread * rng.normal(size=size))
    hits, clears = ndtr(shift - CUTOFF), ndtr(CUTOFF)
    truths = {
        "auc": ndtr(shift / 2**0.5),
        "sensitivity": hits,
        "base_rate": rate,
        "ppv": rate * hits / (rate * hits + (1 - rate) * (1 - clears)),
        "accuracy": rate * hits + (1 - rate) * clears,
        "youden": hits + clears - 1,
    }
    return shift, rate, truths


def across(design, spread, rng):
    """One study's comparisons, by indicator."""
    group = np.repeat(np.arange(len(design.sizes), dtype=np.uint32), design.sizes)
    shift, rate, truths = true_values(design, spread, len(design.sizes), rng)
    n, cluster = len(group), None
    if design.kind == "panel":
        cluster = np.arange(n) % design.sizes[0]
    elif design.kind == "nested":
        cluster = np.arange(n) // 4

    def noise():
        own = rng.normal(size=n)
        return own if cluster is None else 0.8 * rng.normal(size=n)[cluster] + 0.6 * own

    outcome = ndtr(noise()) < rate[group]
    score = noise() + shift[group] * outcome
    risk = expit(logit(design.base_rate) + design.shift * (score - design.shift / 2))
    weight = rng.lognormal(0, 0.7, n) if design.kind == "weights" else None
    if design.thinned:
        low, high, one_in = design.thinned
        weight = np.where((low < score) & (score < high), float(one_in), 1.0)
        kept = rng.random(n) * weight < 1
        group, outcome, score, risk, weight = (
            it[kept] for it in (group, outcome, score, risk, weight)
        )
    timing = None
    if design.kind == "censored":
        event, end = rng.random(n) + HORIZON * ~outcome, rng.uniform(0, 3, n)
        timing = np.minimum(event, end), (event <= end).astype(np.uint8), None, True, HORIZON
    rows = outcome, score, False, None, weight, cluster
    scores = [
        (
            _core.groups.cells(rows),
            [int((score < CUTOFF).sum())],
            np.ones(len(design.sizes), bool),
            True,
            "not needed",
        )
    ]
    risks = [] if spread else [risk]
    request = Request(group, len(design.sizes), {}, rows, scores, risks, timing, None, 0.95)
    found = _core.groups.analyse(request, lambda _: None)["across"]
    return {one["name"]: one | {"truths": truths.get(one["name"])} for one in found}


def cell(name, design, spread):
    """The truth is an indicator's mean over groups, or for a new group all its true values."""

    def truth(row):
        if row.ask.func is error_of_first_pair:
            return 0.0
        values = true_values(design, spread, 100_000, np.random.default_rng(0))[2][row.part]
        return np.sort(values) if row.ask.func is new_group else values.mean()

    return Drawn(f"{name}, spread {spread}", partial(across, design, spread), truth)


def omnibus(name, study):
    return study[name]["test"][0][3] if name in study else nan


def any_pair(name, study):
    contrasts = study[name]["contrasts"] if name in study else []
    return min((pair[3] for pair in contrasts if pair[3] == pair[3]), default=nan)


def error_of_first_pair(name, study):
    """The interval of the first two groups' difference, less their own true difference."""
    if name not in study or not study[name]["contrasts"]:
        return None
    groups, (value, _, low, high, *_), *_ = study[name]["contrasts"][0]
    first, second = study[name]["truths"][groups]
    return Interval(*np.subtract([value, low, high], first - second))


def summary(name, study):
    value, _, low, high, *_ = study[name]["mean"]
    return Interval(value, low, high)


def new_group(name, study):
    return Interval(nan, *study[name]["spread"][2:])


def rows(name, ask, indicators, is_test=False):
    return [Row(name, partial(ask, it), is_test=is_test, part=it) for it in indicators]


TESTED = (
    "auc",
    "base_rate",
    "accuracy",
    "npv",
    "ppv",
    "sensitivity",
    "specificity",
    "youden",
    "observed_expected",
    "concordance",
)
SUMMARISED = ("auc", "sensitivity", "base_rate")
OTHERS = ("ppv", "accuracy", "youden")
ALIKE = [
    *rows("Test across groups", omnibus, TESTED, is_test=True),
    *rows("Any pair, after Holm's correction", any_pair, TESTED, is_test=True),
    *rows("Mean over groups that are alike", summary, SUMMARISED),
]
UNLIKE = [
    *rows("Mean over groups that differ", summary, SUMMARISED),
    *rows("A new group's value", new_group, SUMMARISED),
    *rows("Mean PPV, accuracy and J over groups that differ", summary, OTHERS),
    *rows("A new group's PPV, accuracy and J", new_group, OTHERS),
    *rows("The difference of two groups", error_of_first_pair, SUMMARISED + OTHERS),
]

GRIDS = [
    Grid(asked, [cell(*it, spread) for it in DESIGNS.items()], 250)
    for spread, asked in enumerate((ALIKE, UNLIKE))
]
GRIDS += [
    Grid([row for row in ALIKE if row.is_test], [cell(*it, 0) for it in TWO_PHASE.items()], 250),
    Grid([row for row in UNLIKE if row.ask.func is summary], [cell(*MANY_SITES, 1)], 250),
]
