"""Coverage of the intervals for agreement between and within readers.

Run it as ``python -m study.agreement``. A rating is a case's latent value, plus the reader's own
shift, plus noise, and is then left as it is or cut into categories. The true coefficient is that
of 200,000 cases. Each replicate is a modality, so that one call measures a hundred.
"""

from itertools import product

import numpy as np

import rocval as rv

SCALES = {
    "continuous": (None, ["icc"]),
    "five categories": ([-1, -0.2, 0.4, 1.2], ["quadratic_kappa", "linear_kappa", "kappa"]),
    "five, most in the lowest": ([0.8, 1.2, 1.6, 2.0], ["quadratic_kappa"]),
    "two, even": ([0.0], ["kappa"]),
    "two, one in seven positive": ([1.07], ["kappa"]),
}
SIZES = (20, 50, 200)
READERS = (2, 5)
CORRELATIONS = (0.3, 0.7, 0.95)
AT_ONCE = 100


def studies(rng, count, n_readers, n_cases, correlation, cuts, occasions=1):
    shape = count, n_readers, occasions, n_cases
    shared = rng.standard_normal((count, 1, 1, n_cases)) * correlation**0.5
    shift = np.linspace(-0.1, 0.1, n_readers)[:, None, None]
    rating = (shared + shift + rng.standard_normal(shape) * (1 - correlation) ** 0.5).ravel()
    codes = np.indices(shape).reshape(4, -1)
    table = dict(zip(("modality", "reader", "occasion", "case"), codes, strict=True))
    rating = rating if cuts is None else np.searchsorted(cuts, rating)
    return table | {"truth": table["case"] % 2, "rating": rating}


def coverage(measure, truth, replicates, rng, *design, part="between", **more):
    """Among the samples in which the coefficient is defined."""
    covered = []
    for _ in range(replicates // AT_ONCE):
        found = getattr(rv.readers.agreement(studies(rng, AT_ONCE, *design, **more), measure), part)
        is_covered = (found["low"] <= truth) & (truth <= found["high"])
        covered += is_covered[~np.isnan(found["value"])].tolist()
    return np.mean(covered)


def true_value(measure, rng, n_readers, correlation, cuts, n_cases=200_000, part="between", **more):
    everyone = studies(rng, 1, n_readers, n_cases, correlation, cuts, **more)
    return getattr(rv.readers.agreement(everyone, measure), part)["value"][0]


def main(replicates=2000):
    rng, everything = np.random.default_rng(1), []
    designs = [(n, {}) for n in READERS] + [(3, {"part": "within", "occasions": 2})]
    print("| Ratings | Measure | Lowest | Mean |\n| --- | --- | --- | --- |")
    for scale, (cuts, measures) in SCALES.items():
        for measure in measures:
            found = []
            for (n_readers, more), correlation in product(designs, CORRELATIONS):
                truth = true_value(measure, rng, n_readers, correlation, cuts, **more)
                found += [
                    coverage(
                        measure, truth, replicates, rng, n_readers, n, correlation, cuts, **more
                    )
                    for n in SIZES
                ]
            everything += found
            print(f"| {scale} | {measure} | {min(found):.1%} | {np.mean(found):.1%} |")
    print(
        f"| all {len(everything)} settings | | {min(everything):.1%} | {np.mean(everything):.1%} |"
    )


if __name__ == "__main__":
    main()
