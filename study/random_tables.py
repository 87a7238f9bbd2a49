"""Does every model fit any table of ratings? ``python -m study.random_tables`` tries 10,000."""

from collections import Counter

import numpy as np

import rocval as rv
from study.fits import MODELS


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


def main(count=10_000):
    print("| Model | Tables | With a note | Faults |")
    for model in MODELS:
        rng = np.random.default_rng(5)
        fits = [rv.Curve.from_counts(*random_table(rng)).fit(model) for _ in range(count)]
        faults = dict(Counter(filter(None, map(fault, fits)))) or "none"
        print(f"| {model} | {count} | {sum(bool(fit.notes) for fit in fits)} | {faults} |")


if __name__ == "__main__":
    main()
