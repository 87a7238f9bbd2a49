"""Do the fitted curves recover their parameters, hold their level, and fit any table?

Run it whole, or name some parts: ``python -m study.fits coverage tables``.
"""

import sys
from collections import Counter
from itertools import product

import numpy as np
from scipy.special import ndtr

import rocval as rv

MODELS = ("binormal", "proper", "bigamma", "contaminated")
# Areas from 0.7 to 0.95.
CURVES = [
    rv.ModelCurve("binormal", a=0.75, b=1.0),
    rv.ModelCurve("binormal", a=1.2, b=0.5),
    rv.ModelCurve("binormal", a=2.0, b=0.7),
    rv.ModelCurve("proper", d_a=0.8, c=-0.2),
    rv.ModelCurve("proper", d_a=2.0, c=-0.3),
    rv.ModelCurve("bigamma", shape=1.0, scale_ratio=3.0),
    rv.ModelCurve("bigamma", shape=3.0, scale_ratio=3.5),
    rv.ModelCurve("contaminated", mu=2.0, alpha=0.5),
    rv.ModelCurve("contaminated", mu=2.5, alpha=0.9),
]
# The numbers of controls and cases, and whether the scores are ratings.
SAMPLES = [*product([(10, 10), (25, 25), (200, 10), (100, 100)], [True]), ((25, 25), False)]
# Where five ratings cut the curve, as the mean of its two rates.
CUTS = np.array([0.2, 0.4, 0.6, 0.8])
QUESTIONS = {
    "area": lambda curve, **how: curve.auc(**how),
    "partial area": lambda curve, **how: curve.partial_auc(specificity=(0.8, 1), **how),
    "sensitivity": lambda curve, **how: curve.sensitivity_at(0.9, **how),
}


def scores(curve, y, rng, is_rated, noise=None):
    """Scores from a curve, by its points. ``noise`` is standard normal."""
    points = curve.points()
    noise = rng.normal(size=len(y)) if noise is None else noise
    above = ndtr(-noise)
    along = (points["fpr"] + points["tpr"]) / 2
    place = np.where(y, *(np.interp(above, points[rate], along) for rate in ("tpr", "fpr")))
    return -np.digitize(place, CUTS) if is_rated else -place


def outcomes(sizes):
    return np.repeat([0, 1], sizes)


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def worst_and_mean(shares):
    return f"{np.min(shares):.3f} | {np.mean(shares):.3f}"


def coverage(studies=500):
    row("Model", "Interval", "Cells", "Default: worst", "mean", "Wald: worst", "mean")
    rng = np.random.default_rng(1)
    for model in MODELS:
        found = {name: [] for name in QUESTIONS}
        curves = [curve for curve in CURVES if curve.model == model]
        for curve, (sizes, is_rated) in product(curves, SAMPLES):
            y = outcomes(sizes)
            fits = [rv.roc(y, scores(curve, y, rng, is_rated)).fit(model) for _ in range(studies)]
            for name, ask in QUESTIONS.items():
                truth = ask(curve)
                hits = [[holds(ask(f, method=m), truth) for m in ("auto", "wald")] for f in fits]
                found[name].append(np.mean(hits, axis=0))
        for name, cells in found.items():
            row(model, name, len(cells), *map(worst_and_mean, np.transpose(cells)))


def recovery(studies=100):
    row("Curve", "Parameter", "Median estimate", "Coverage")
    rng, y = np.random.default_rng(2), outcomes((2000, 2000))
    for curve in CURVES:
        fits = [rv.roc(y, scores(curve, y, rng, True)).fit(curve.model) for _ in range(studies)]
        indices = [fit.indices() for fit in fits]
        for name, truth in curve.params.items():
            median = np.median([each[name].value for each in indices])
            row(curve, name, f"{median:.3f}", np.mean([holds(e[name], truth) for e in indices]))


def designs(studies=500):
    """The binormal area with clusters and weights, and the kernel's."""
    row("Design", "Cells", "Worst", "Mean")
    rng, curve = np.random.default_rng(3), CURVES[1]

    def clustered(sizes, is_rated):
        y, cluster = outcomes(sizes).repeat(4), np.arange(sum(sizes)).repeat(4)
        noise = (rng.normal(size=sum(sizes))[cluster] + rng.normal(size=len(y))) / np.sqrt(2)
        return rv.roc(y, scores(curve, y, rng, is_rated, noise), cluster=cluster).fit("binormal")

    def weighted(sizes, is_rated):
        y = outcomes(sizes)
        weights = rng.lognormal(0, 0.8, len(y)) * np.where(y, 1, 20)
        return rv.roc(y, scores(curve, y, rng, is_rated), sample_weight=weights).fit("binormal")

    def kernel(sizes, _):
        y = outcomes(sizes)
        return rv.roc(y, rng.normal(2.4 * y, 1 + y)).fit("kernel")

    for design in (clustered, weighted, kernel):
        cells = [
            np.mean([holds(design(*cell).auc(), curve.auc()) for _ in range(studies)])
            for cell in SAMPLES
        ]
        row(design.__name__, len(cells), worst_and_mean(cells))


def levels(studies=500):
    """How often true hypotheses are rejected at 5%, of the studies that have a test."""
    row("Test", "Cells", "Worst", "Mean")
    rng = np.random.default_rng(4)

    def pair(curve, y, is_rated, alike):
        shared = np.sqrt(alike) * rng.normal(size=len(y))
        noises = [shared + np.sqrt(1 - alike) * rng.normal(size=len(y)) for _ in range(2)]
        return [scores(curve, y, rng, is_rated, noise) for noise in noises]

    def independent(**how):
        def test(curve, y, is_rated):
            fits = [rv.roc(y, x).fit(curve.model) for x in pair(curve, y, is_rated, 0)]
            return rv.compare_independent(*fits, **how)

        return test

    def paired(missing=0.0, **how):
        def test(curve, y, is_rated):
            lot = rng.random(len(y))
            a, b = pair(curve, y, is_rated, 0.7)
            a, b = np.where(lot < missing, np.nan, a), np.where(1 - lot < missing, np.nan, b)
            return rv.compare_paired(y, a, b, fit=curve.model, partly_paired=missing > 0, **how)

        return test

    def goodness(curve, y, is_rated):
        return rv.roc(y, scores(curve, y, rng, is_rated)).fit(curve.model).goodness_of_fit()

    binormal, each = CURVES[1:2], CURVES[1::2]
    for name, test, curves in [
        ("independent areas", independent(), CURVES[1:4:2]),
        ("independent, INDROC", independent(method="indroc"), binormal),
        ("independent parameters", independent(statistic="parameters"), binormal),
        ("paired areas", paired(), CURVES[1:4:2]),
        ("partly paired areas", paired(0.15), binormal),
        ("paired, CORROC", paired(method="corroc"), binormal),
        ("paired parameters", paired(statistic="parameters"), binormal),
        ("goodness of fit", goodness, each),
    ]:
        cells = []
        for curve, (sizes, is_rated) in product(curves, SAMPLES):
            p = np.array([test(curve, outcomes(sizes), is_rated).pvalue for _ in range(studies)])
            if np.mean(p == p) > 0.5:
                cells.append(np.mean(p[p == p] < 0.05))
        row(name, len(cells), f"{max(cells):.3f}", f"{np.mean(cells):.3f}")


def random_table(rng):
    """Cases and controls in 2 to 12 categories: sparse or full, related to the rating or not."""
    ratings = np.linspace(-1, 1, rng.integers(2, 13))
    slope, roughness = rng.normal(1.5, 2.5), rng.choice([0.3, 1.0, 10.0])

    def counts(sign):
        shares = rng.gamma(roughness, size=len(ratings)) * np.exp(sign * slope * ratings) + 1e-12
        return rng.multinomial(int(10 ** rng.uniform(0, 4)), shares / shares.sum())

    return counts(1), counts(-1)


def fault(fit):
    """What is wrong with a fit, if anything."""
    area, points = fit.auc(), fit.points()
    if any("did not converge" in note for note in fit.notes):
        return "unconverged"
    if np.isnan([area.value, area.se, area.low, area.high]).any() and not fit.notes:
        return "undefined without a note"
    if np.isnan(area.value):
        return None
    if not 0 <= area.low <= area.value <= area.high <= 1 or area.low == area.high:
        return "interval"
    if abs(np.trapezoid(points["tpr"], points["fpr"]) - area.value) > 1e-3:
        return "points"
    return None


def tables(count=10_000):
    row("Model", "Tables", "With a note", "Faults")
    for model in MODELS:
        rng = np.random.default_rng(5)
        fits = [rv.Curve.from_counts(*random_table(rng)).fit(model) for _ in range(count)]
        faults = Counter(filter(None, map(fault, fits)))
        row(model, count, sum(bool(fit.notes) for fit in fits), dict(faults) or "none")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (recovery, coverage, designs, levels, tables)}
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()
