"""Prints the level of the reader-study tests over Roe and Metz's null settings."""

from itertools import product

import numpy as np

from rocval.simulate import RoeMetz

MODELS = [RoeMetz.standard(*it) for it in product(["HH", "HL", "LH", "LL"], [0.75, 1.5, 2.5])]
SIZES = [(10, 90), (25, 25), (50, 50), (100, 100)]
# The name of a row, its numbers of readers, and keywords for `RoeMetz.run`.
ROWS = [
    ("Default", (5, 10), {"n_studies": 1000}),
    ("Default", (3,), {"n_studies": 1000}),
    ('`interval="wald"`', (5, 10), {"n_studies": 250, "interval": "wald"}),
    ('`method="gallas"`', (5, 10), {"n_studies": 250, "method": "gallas"}),
]


def summary(values):
    return f"{np.mean(values):.1%} ({min(values):.1%} to {max(values):.1%})"


def main():
    print("| Method | Readers | Studies each | Rejects | A modality's interval covers |")
    print("| --- | --- | --- | --- | --- |")
    for name, readers, keywords in ROWS:
        settings = enumerate(product(MODELS, readers, SIZES))
        found = [model.run(*size, rng=seed, **keywords) for seed, (model, *size) in settings]
        rates = [summary([it[name][0] for it in found]) for name in ("rejection", "auc_coverage")]
        cells = [name, " and ".join(map(str, readers)), f"{keywords['n_studies']:,}", *rates]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
