"""Roe and Metz's twelve null settings, for the empirical AUC of continuous ratings."""

from itertools import product
from typing import NamedTuple

from rocval.simulate import RoeMetz
from study.harness import Grid, Row
from study.harness.cells import Share

SETTINGS = list(product(["HH", "HL", "LH", "LL"], [0.75, 1.5, 2.5]))
# Diseased and normal cases.
SIZES = [(10, 90), (25, 25), (50, 50), (100, 100)]


class Setting(NamedTuple):
    """A row's `ask` is the keywords of `RoeMetz.run` for the customary method."""

    model: tuple
    n_readers: int
    size: tuple

    @property
    def label(self):
        return f"{self.model}, {self.n_readers} readers, {self.size}"

    def measure(self, rows, n_studies, seed, beside):
        def run(**how):
            design = {"n_studies": n_studies, "rng": seed, "progress": False}
            return RoeMetz.standard(*self.model).run(self.n_readers, self.size, **design, **how)

        def share(row, found):
            held = 1 - found["rejection"][0] if row.is_test else found["auc_coverage"][0]
            return Share(held, n_studies)

        default = run()
        others = [[run(**row.ask)] if beside else [] for row in rows]
        return [
            [share(row, it) for it in (default, *other)]
            for row, other in zip(rows, others, strict=True)
        ]


def grid(words, readers):
    rows = [
        Row(f"Obuchowski-Rockette test, {words}", {"method": "gallas"}, "gallas", is_test=True),
        Row(f"A modality's AUC, {words}", {"interval": "wald"}, "wald"),
    ]
    return Grid(rows, [Setting(*it) for it in product(SETTINGS, readers, SIZES)], 300, 5)


GRIDS = [grid("5 or 10 readers", (5, 10)), grid("3 readers", [3])]
