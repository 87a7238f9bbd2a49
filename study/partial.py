"""Prints the coverage of the intervals for parts of the curve, and the level of their tests."""

import numpy as np

import rocval as rv
from rocval import simulate
from rocval.simulate import Binormal, Independent, Paired
from study.designs import SIZES

CONTINUOUS = [Binormal(auc, sd) for auc in (0.6, 0.8, 0.95) for sd in (0.5, 1, 2)]
SCORES = CONTINUOUS + [scores.cut(5) for scores in CONTINUOUS]
EQUAL = [Binormal(0.7), Binormal(0.9, 2), Binormal(0.85).cut(5)]
PAIRS = [Paired(scores, scores, correlation) for scores in EQUAL for correlation in (0.3, 0.9)]
PAIRS += [Independent(scores, scores) for scores in EQUAL]
PAIRS += [Paired(Binormal(0.9), Binormal(0.75, 2), 0.6)]

PARTS = {
    "Area, specificity 0.8 to 1": ("partial_auc", {"specificity": (0.8, 1)}),
    "Area, specificity 0.5 to 0.9": ("partial_auc", {"specificity": (0.5, 0.9)}),
    "Area, sensitivity 0.9 to 1": ("partial_auc", {"sensitivity": (0.9, 1)}),
    "Sensitivity at specificity 0.9": ("sensitivity", {"specificity": 0.9}),
    "Specificity at sensitivity 0.8": ("specificity", {"sensitivity": 0.8}),
}


def coverage(generators, n_studies):
    print("| Statistic | Cells | Default: worst | mean | `wald`: worst | mean |")
    print("| --- " * 6 + "|")
    for name, (statistic, part) in PARTS.items():
        asked = {"method": ["auto", "wald"], "n_studies": n_studies, "rng": 1, **part}
        found = simulate.run(generators, SIZES, statistic, **asked)["coverage"].reshape(-1, 2).T
        cells = " | ".join(f"{each.min():.3f} | {each.mean():.3f}" for each in found)
        print(f"| {name} | {found.shape[1]} | {cells} |")


def venkatraman(n_studies):
    """How often the tests reject two equal curves at 5%."""
    print("| Venkatraman's test | Cells | Rejects: most | mean |\n| --- | --- | --- | --- |")
    kinds = [Binormal(0.6), Binormal(0.8), Binormal(0.93, 2), Binormal(0.8).cut(4)]
    sizes = [(10, 10), (15, 60), (100, 100)]
    others = [((10, 10), (10, 10)), ((15, 60), (50, 25)), ((10, 20), (100, 200)), ((60, 60),) * 2]

    def paired(scores, correlation, size):
        return lambda rng, **how: rv.compare_paired(
            *simulate.sample(Paired(scores, scores, correlation), size, rng), rng=rng, **how
        )

    def independent(scores, both):
        return lambda rng, **how: rv.compare_independent(
            *(rv.roc(*simulate.sample(scores, size, rng)) for size in both), rng=rng, **how
        )

    designs = {
        "Paired": [paired(s, r, size) for s in kinds for r in (0.2, 0.9) for size in sizes],
        "Independent": [independent(scores, both) for scores in kinds for both in others],
    }
    rng, how = np.random.default_rng(1), {"method": "venkatraman", "n_resamples": 79}
    for name, cells in designs.items():
        rates = [
            np.mean([test(rng, **how).pvalue <= 0.05 for _ in range(n_studies)]) for test in cells
        ]
        print(f"| {name} | {len(rates)} | {max(rates):.3f} | {np.mean(rates):.3f} |")


def main():
    coverage(SCORES, 2000)
    print("\nDifferences\n")
    coverage(PAIRS, 1000)
    print()
    venkatraman(1200)


if __name__ == "__main__":
    main()
