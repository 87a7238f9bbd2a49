"""A reader's own value, the mean of readers, and readers against a rival, by figure of merit."""

from functools import cached_property
from itertools import product

import numpy as np
from scipy.special import ndtr

from rocval.readers import analyze
from study.harness import Drawn, Grid, Row
from study.harness.cells import Interval
from study.panels import MERITS, THRESHOLD, Panel

# Readers, cases, separation, the variance among readers, and the correlation of their ratings.
SETTINGS = [
    (3, (25, 25), 1.0, 0.11, 0.4),
    (5, (60, 20), 2.4, 0.011, 0.8),
    (5, (30, 120), 1.7, 0.06, 0.6),
    (8, (80, 80), 1.4, 0.03, 0.2),
]


class Sample:
    """One study. Each answer is an interval less its true value."""

    def __init__(self, panel, rng):
        self.panel = panel
        self.study, self.means, self.common = panel.draw(rng)

    def analysis(self, method="auto", **how):
        return analyze(self.study, interval=method, **MERITS[self.panel.merit].keywords, **how)

    @cached_property
    def own(self):
        return [self.panel.own(*means) for means in self.means]

    def reader(self, **how):
        return less(self.analysis(**how).readers, self.own[0])

    def mean(self, **how):
        return less(self.analysis(**how).modalities, self.panel.mean())

    def fixed_readers(self, **how):
        return less(self.analysis(fixed="readers", **how).modalities, np.mean(self.own))

    def fixed_cases(self, **how):
        """For an AUC or a sensitivity of continuous ratings."""
        panel, (ill, well) = self.panel, np.split(self.common, self.panel.size[:1])
        variances = panel.of_readers + np.array([panel.sd**2, 1]) * (1 - panel.shared)
        if panel.merit == "auc":
            each = (panel.separation + ill[:, None] - well) / np.sqrt(variances.sum())
        else:
            each = (panel.separation + ill - THRESHOLD) / np.sqrt(variances[0])
        return less(self.analysis(fixed="cases", **how).modalities, ndtr(each).mean())

    def against_algorithm(self):
        """The first reader is the algorithm."""
        found = self.analysis(algorithm=0).standalone
        return less(found, self.panel.mean() - self.own[0], "difference")


def less(table, truth, column="value"):
    return Interval(*(table[name][0] - truth for name in (column, "low", "high")))


def grid(asked, panels, n_studies=200, customary="wald"):
    rows = [Row(name, ask, customary) for name, ask in asked.items()]
    cells = [Drawn(str(it), lambda rng, it=it: Sample(it, rng)) for it in panels]
    return Grid(rows, cells, n_studies)


def panels(merits, settings=SETTINGS):
    """Every other study of ratings is on five levels, as are all those that are fitted."""
    for merit, (place, setting) in product(merits, enumerate(settings)):
        paradigm, keywords, _ = MERITS[merit]
        yield Panel(
            merit, *setting, is_rated="model" in keywords or (place % 2 and paradigm != "froc") == 1
        )


def of_kind(words, merits):
    asked = {f"A reader's {words}": Sample.reader, f"A modality's {words}": Sample.mean}
    return grid(asked, panels(merits))


TWO = [(2, *rest) for rest in product([(30, 30), (150, 150)], (1, 2.3), (0.011, 0.11))]
GRIDS = [
    grid({"A reader's AUC": Sample.reader}, panels(["auc"]), 400),
    grid({"A modality's AUC, 2 readers": Sample.mean}, panels(["auc"], TWO), 400),
    of_kind("fitted, LROC or AFROC area", ["binormal", "lroc", "wafroc"]),
    of_kind("part of a curve", ["partial area", "point", "lroc point", "froc point"]),
    of_kind("share", ["sensitivity", "lesions", "binormal point"]),
    of_kind("false marks", ["false marks"]),
    grid(
        {"A mean of fixed readers": Sample.fixed_readers},
        panels(["auc", "partial area", "sensitivity"]),
    ),
    grid(
        {"A mean on fixed cases": Sample.fixed_cases},
        (Panel(merit, *setting) for merit, setting in product(["auc", "sensitivity"], SETTINGS)),
    ),
    grid(
        {"A mean, split-plot or cases nested in readers": Sample.mean},
        (
            Panel(merit, 6, (72, 72), separation, blocks=blocks)
            for merit, separation, blocks in product(["auc", "sensitivity"], (1, 2.3), (2, 6))
        ),
    ),
    grid(
        {"Readers' AUC less an algorithm's": Sample.against_algorithm},
        panels(["auc"], [(it[0] + 1, *it[1:]) for it in SETTINGS]),
        400,
        "",
    ),
]
