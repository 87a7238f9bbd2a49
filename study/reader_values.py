"""A reader's own value, the mean of readers, and readers against a rival, by figure of merit."""

from functools import partial
from itertools import product

import numpy as np
from scipy.special import ndtr

from rocval.readers import analyze
from study.harness import WALD, Drawn, Grid, Row
from study.harness.cells import Interval
from study.panels import MERITS, THRESHOLD, Panel, mean_of_all

# Readers, cases, separation, the variance among readers, and the correlation of their ratings.
SETTINGS = [
    (3, (25, 25), 1.0, 0.11, 0.4),
    (5, (60, 20), 2.4, 0.011, 0.8),
    (5, (30, 120), 1.7, 0.06, 0.6),
    (8, (80, 80), 1.4, 0.03, 0.2),
]
TWO_READERS = [(2, *rest) for rest in product([(30, 30), (150, 150)], (1, 2.3), (0.011, 0.11))]


def less(table, truth, column="value"):
    """The first row's interval, less its true value."""
    return Interval(*(table[name][0] - truth for name in (column, "low", "high")), table["se"][0])


def analysed(panel, rng, **how):
    study, *truths = panel.draw(rng)
    return analyze(study, **MERITS[panel.merit].keywords, **how), *truths


def reader_and_mean(panel, rng):
    found, means, _ = analysed(panel, rng)
    return less(found.readers, panel.own(*means[0])), less(found.modalities, mean_of_all(panel))


def fixed_readers(panel, rng):
    found, means, _ = analysed(panel, rng, fixed="readers")
    return [less(found.modalities, np.mean([panel.own(*own) for own in means]))]


def fixed_cases(panel, rng):
    """For an AUC or a sensitivity of continuous ratings."""
    found, _, common = analysed(panel, rng, fixed="cases")
    diseased, normal = np.split(common, panel.size[:1])
    variances = panel.of_readers + np.array([panel.sd**2, 1]) * (1 - panel.shared)
    if panel.merit == "auc":
        each = (panel.separation + diseased[:, None] - normal) / np.sqrt(variances.sum())
    else:
        each = (panel.separation + diseased - THRESHOLD) / np.sqrt(variances[0])
    return [less(found.modalities, ndtr(each).mean())]


def against_algorithm(panel, rng):
    """One more reader is the algorithm."""
    found, means, _ = analysed(panel._replace(n_readers=panel.n_readers + 1), rng, algorithm=0)
    return [less(found.standalone, mean_of_all(panel) - panel.own(*means[0]), "difference")]


def grid(draw, names, panels, n_studies=300):
    """`names` has one for each interval that `draw` gives, or None to pass it over."""
    rows = [Row(name, lambda found, i=i: found[i], WALD) for i, name in enumerate(names) if name]
    return Grid(rows, [Drawn(str(it), partial(draw, it)) for it in panels], n_studies, 5)


def panels(merits, settings=SETTINGS):
    """Ratings that are fitted are on five levels, as are those of every other setting."""
    for merit, (place, setting) in product(merits, enumerate(settings)):
        paradigm, keywords, _ = MERITS[merit]
        is_rated = "model" in keywords or (place % 2 == 1 and paradigm != "froc")
        yield Panel(merit, *setting, is_rated=is_rated)


def of_kind(words, merits, settings=SETTINGS[:3], n_studies=250):
    names = [f"A reader's {words}", f"A modality's {words}"]
    return grid(reader_and_mean, names, panels(merits, settings), n_studies)


GRIDS = [
    grid(reader_and_mean, ["A reader's AUC", None], panels(["auc"]), 500),
    grid(reader_and_mean, [None, "A modality's AUC, 2 readers"], panels(["auc"], TWO_READERS)),
    of_kind("binormal, LROC or AFROC area", ["binormal", "lroc", "wafroc"]),
    of_kind("part of a curve", ["partial area", "point", "lroc point", "froc point"]),
    of_kind("part of a binormal curve", ["binormal point"]),
    of_kind("share at a threshold", ["sensitivity", "lesions"]),
    of_kind("false marks", ["false marks"], n_studies=400),
    grid(
        fixed_readers,
        ["A mean of fixed readers"],
        panels(["auc", "partial area", "sensitivity"], SETTINGS[:2]),
    ),
    grid(
        fixed_cases,
        ["A mean on fixed cases"],
        (Panel(merit, *setting) for merit, setting in product(["auc", "sensitivity"], SETTINGS)),
    ),
    grid(
        reader_and_mean,
        [None, "A mean, split-plot or cases nested in readers"],
        (
            Panel(merit, 6, (72, 72), separation, blocks=blocks)
            for merit, separation, blocks in product(["auc", "sensitivity"], (1, 2.3), (2, 6))
        ),
        500,
    ),
    grid(against_algorithm, ["Readers' AUC less an algorithm's"], panels(["auc"]), 400),
]
