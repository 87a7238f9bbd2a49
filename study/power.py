"""Prints the power that planned sizes really give, for each method of planning."""

from functools import partial

import rocval as rv
from rocval.simulate import Binormal, Independent, Paired

POWER = 0.8
HIGH = {"specificity": (0.8, 1)}
PARTIAL = {"statistic": "partial_auc", **HIGH}

# The name of a row, the planner, the scores that it stands for, and how they are analysed.
ROWS = [
    ("AUC 0.65", partial(rv.power.auc, 0.65), Binormal(0.65), {}),
    ("AUC 0.9, 10 controls a case", partial(rv.power.auc, 0.9, ratio=10), Binormal(0.9), {}),
    (
        "AUC 0.95 against 0.85, sd 2",
        partial(rv.power.auc, 0.95, null=0.85, sd=2),
        Binormal(0.95, 2),
        {"null": 0.85},
    ),
    ("Partial area, AUC 0.75", partial(rv.power.auc, 0.75, **HIGH), Binormal(0.75), PARTIAL),
    *(
        (
            f"Paired{name}, {a} and {b}, correlation {correlation}",
            partial(rv.power.paired, a, b, correlation=correlation, ratio=2, **part),
            Paired(Binormal(a), Binormal(b), correlation),
            PARTIAL if part else {},
        )
        for name, a, b, correlation, part in [
            ("", 0.85, 0.8, 0.6, {}),
            ("", 0.95, 0.85, 0.9, {}),
            (" partial areas", 0.9, 0.8, 0.6, HIGH),
        ]
    ),
    (
        "Independent, 0.9 and 0.75",
        partial(rv.power.independent, 0.9, 0.75),
        Independent(Binormal(0.9), Binormal(0.75)),
        {},
    ),
]


def main():
    print("| Plan | Default: cases | power | `wald`: cases | power | Published: cases | power |")
    print("| --- " * 7 + "|")
    for name, planner, scores, analysis in ROWS:
        is_plain = planner.func is rv.power.auc and not planner.keywords.keys() & {"sd", *HIGH}
        cells = []
        for method in ("auto", "wald", "obuchowski" if is_plain else "obuchowski-mcclish"):
            plan = planner(power=POWER, method=method)
            sizes = plan.n_cases, plan.n_controls
            found = rv.simulate.run(scores, sizes, **analysis, n_studies=10_000, rng=1)
            cells.append(f"{plan.n_cases} | {found['power'][0]:.2f}")
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
