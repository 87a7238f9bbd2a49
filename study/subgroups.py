"""Prints the level of the tests across groups, and the coverage of the random-effects intervals.

Controls score N(0, 1) and cases N(shift, 1). Where groups differ, each draws its shift and the log
odds of its base rate from normal distributions.
"""

import sys
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr

from rocval import _core
from rocval.report.analysis.subgroups import Request

CUTOFF, HORIZON = 0.8, 1.0


class Design(NamedTuple):
    sizes: list[int]
    base_rate: float = 0.3
    shift: float = 1.2
    kind: str = "plain"
    """"weights"; "panel", in which the same people are in every group; "nested", with four rows
    a person; or "censored"."""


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


def true_values(design, spread, size, rng):
    shift = design.shift + 0.3 * spread * rng.normal(size=size)
    rate = expit(logit(design.base_rate) + 0.5 * spread * rng.normal(size=size))
    truths = {"auc": ndtr(shift / 2**0.5), "sensitivity": ndtr(shift - CUTOFF), "base_rate": rate}
    return shift, rate, truths


def across(design, spread, rng):
    """One study's comparisons, by indicator."""
    group = np.repeat(np.arange(len(design.sizes), dtype=np.uint32), design.sizes)
    shift, rate, _ = true_values(design, spread, len(design.sizes), rng)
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
    timing = None
    if design.kind == "censored":
        event, end = rng.random(n) + HORIZON * ~outcome, rng.uniform(0, 3, n)
        timing = np.minimum(event, end), (event <= end).astype(np.uint8), None, True, HORIZON
    rows = outcome, score, False, None, weight, cluster
    scores = [(_core.groups.cells(rows), [int((score < CUTOFF).sum())], True, "not needed")]
    risks = [] if spread else [risk]
    request = Request(group, len(design.sizes), rows, scores, risks, timing, None, 0.95)
    return {one["name"]: one for one in _core.groups.analyse(request, lambda _: None)["across"]}


def measure(design, spread, n_studies, seed):
    """By indicator: how often the test rejects, and how often the two intervals cover."""
    rng = np.random.default_rng(seed)
    truths = {k: np.sort(v) for k, v in true_values(design, spread, 100_000, rng)[2].items()}
    seen = defaultdict(lambda: defaultdict(list))
    for _ in range(n_studies):
        for name, one in across(design, spread, rng).items():
            if not np.isnan(pvalue := one["test"][0][3]):
                seen["test"][name].append(pvalue < 0.05)
                if len(design.sizes) <= _core.groups.MOST_GROUPS_PAIRED:
                    seen["pairs"][name].append(any(pair[3] < 0.05 for pair in one["contrasts"]))
            _, _, low, high, *_ = one["mean"]
            if name in truths and not np.isnan(low):
                seen["mean"][name].append(low <= truths[name].mean() <= high)
                if not np.isnan(prediction := one["spread"][2:]).any():
                    below, within = np.searchsorted(truths[name], prediction)
                    seen["new"][name].append((within - below) / len(truths[name]))
    return {what: {k: np.mean(v) for k, v in each.items()} for what, each in seen.items()}


def main(n_studies):
    print("| Design | Test | Any pair | Mean, groups alike | Mean, unlike | New group | Power |")
    print("|---|---|---|---|---|---|---|")
    for seed, (name, design) in enumerate(DESIGNS.items()):
        alike, unlike = (measure(design, spread, n_studies, seed) for spread in (0, 1))
        columns = (
            alike["test"],
            alike.get("pairs"),
            alike["mean"],
            unlike["mean"],
            unlike.get("new"),
        )
        cells = [
            f"{100 * min(c.values()):.1f} to {100 * max(c.values()):.1f}" if c else ""
            for c in columns
        ]
        print(f"| {name} | {' | '.join(cells)} | {100 * unlike['test']['base_rate']:.0f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
