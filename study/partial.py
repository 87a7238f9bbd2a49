"""Prints the coverage of the intervals for parts of the curve, and the level of their tests."""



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
