"""Three classes of 10 to 100 people or 5 to 100 clusters, with volumes from 1/6 to 0.995."""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import ndtr

from rocval import multiclass
from study.harness import Drawn, Grid, Row
from study.harness.cells import Interval

CLASSES = (0, 1, 2)
SIZES = [(10, 10, 10), (25, 25, 25), (100, 30, 10), (60, 10, 60), (100, 100, 100)]
SDS = [(1, 1, 1), (1, 2, 3), (1, 3, 1)]


class Design(NamedTuple):
    """Normal scores in each class, with neighbouring means ``gap`` pooled deviations apart."""

    sizes: tuple[int, ...]
    gap: float
    sds: tuple[float, ...] = (1, 1, 1)
    is_cut: bool = False
    """Into six levels."""
    rows: int = 1
    """Of each class that a cluster holds. They correlate 0.5."""
    is_crossed: bool = False
    """Whether a cluster holds every class, or just one."""
    weight_sd: float = 0
    """Of the logarithms of sampling weights."""
    is_informative: bool = False
    """Whether those undo a sampling that favoured high scores, or are unrelated to the scores."""

    def means(self):
        return np.cumsum([0, *(self.gap * np.hypot(self.sds[:-1], self.sds[1:]) / np.sqrt(2))])

    def edges(self):
        return np.linspace(-0.5, self.means()[-1] + 0.5, 5)

    def draw(self, rng, tools=1, correlation=0.0):
        """The classes, each tool's scores, and the data keywords."""
        y, given = np.repeat(CLASSES, self.sizes), {}
        noise = rng.normal(size=(tools + 1, len(y)))
        noise = np.sqrt(correlation) * noise[:1] + np.sqrt(1 - correlation) * noise[1:]
        if self.rows > 1:
            ids = np.arange(len(y)) % (self.sizes[0] if self.is_crossed else len(y))
            given["cluster"] = ids.repeat(self.rows)
            y, noise = y.repeat(self.rows), noise[:, given["cluster"]]
            noise = (noise + rng.normal(size=noise.shape)) / np.sqrt(2)
        if self.weight_sd:
            noise += self.weight_sd * self.is_informative
            logs = -noise[0] if self.is_informative else rng.normal(size=len(y))
            given["sample_weight"] = np.exp(self.weight_sd * logs)
        values = self.means()[y] + np.take(self.sds, y) * noise
        return y, np.digitize(values, self.edges()) if self.is_cut else values, given

    def volume(self):
        edges = self.edges() if self.is_cut else np.linspace(-20, 50, 20_000)
        below = stats.norm.cdf([-np.inf, *edges, np.inf], self.means()[:, None], np.c_[[*self.sds]])
        first, middle, last = np.diff(below)
        before, after = below[0, :-1], 1 - below[2, 1:]
        return middle @ (before * (after + last / 2) + first * (after / 2 + last / 6))


def one_score(design):
    def surface(rng):
        y, [score], given = design.draw(rng)
        return multiclass.roc(y, score, CLASSES, **given)

    return Drawn(str(design), surface, lambda row: design.volume())


def two_scores(design, correlation, lead=0):
    """The first score's gap is wider by ``lead``. No correlation means other people."""
    better = design._replace(gap=design.gap + lead)
    ahead = better.means() - design.means()

    def comparison(rng):
        y, (a, b), _ = design.draw(rng, 2, correlation or 0)
        if correlation is not None:
            return partial(multiclass.compare_paired, y, a + ahead[y], b, CLASSES)
        surfaces = [multiclass.roc(y, score, CLASSES) for score in (a + ahead[y], b)]
        return partial(multiclass.compare_independent, *surfaces)

    label = f"{design}, correlation {correlation}, lead {lead}"
    return Drawn(label, comparison, lambda row: better.volume() - design.volume())


def columns(sizes, gap, sd):
    """Each class's column is normal, and higher by ``gap`` and wider by ``sd`` in that class."""
    y = np.repeat(range(len(sizes)), sizes)
    is_own = np.eye(len(sizes))[y]

    def draw(rng):
        noise = rng.normal(size=is_own.shape) * np.where(is_own, sd, 1)
        return y, noise + is_own * gap * np.hypot(1, sd) / np.sqrt(2), range(len(sizes))

    return Drawn(f"{sizes}, gap {gap}, sd {sd}", draw, lambda row: stats.norm.cdf(gap / np.sqrt(2)))


def in_design(design):
    """Each class's column has the design's noise, and is higher by its gap in that class."""

    def draw(rng):
        y, noise, given = design._replace(gap=0).draw(rng, 3)
        return y, noise.T + design.gap * np.eye(3)[y], CLASSES, given

    return Drawn(str(design), draw, lambda row: ndtr(design.gap / np.sqrt(2)))


def ordered(design):
    def draw(rng):
        y, [score], given = design.draw(rng)
        return y, score, CLASSES, given

    means, sds, pairs = design.means(), np.array(design.sds), np.triu_indices(3, 1)
    areas = ndtr((means - means[:, None]) / np.hypot(sds, sds[:, None]))[pairs]
    return Drawn(str(design), draw, lambda row: areas.mean())


def best_pair(design):
    """The corrected index's interval, less the population's index at the pair that was chosen."""

    def error(rng):
        y, [score], _ = design.draw(rng)
        best = multiclass.roc(y, score, CLASSES).best_cutoffs()
        lower, upper = (np.inf if cut is None else cut for cut in best.thresholds[0])
        below = ndtr([lower, lower, upper, upper] - design.means()[[0, 1, 1, 2]])
        truth, found = below @ [1, -1, 1, -1] / 2, best.corrected(n_resamples=160, rng=rng)
        return Interval(found.value - truth, found.low - truth, found.high - truth)

    return Drawn(str(design), error)


def volume(name, model="empirical"):
    return Row(name, lambda surface, **how: surface.vus(model, **how), "wald")


def difference(name, model="empirical", is_test=True):
    return Row(name, lambda compare, **how: compare(model=model, **how), "wald", is_test)


def mean(name, measure):
    return Row(name, lambda study, **how: measure(*study, **how), "wald")


def mean_in_design(name, measure, part=""):
    return Row(name, lambda study, **how: measure(*study[:3], **study[3], **how), "wald", part=part)


def part(name, measure, place):
    def ask(study, **how):
        parts = measure(*study, **how).parts
        return Interval(*(parts[column][place] for column in ("auc", "low", "high")))

    return Row(name, ask, "wald", part=f"part {place}")


PLAIN = [Design(*cell) for cell in product(SIZES, range(5), SDS)]
CUT = [design._replace(is_cut=True) for design in PLAIN]
CLUSTERED = [Design(n, gap, rows=5) for n, gap in product([(5, 5, 5), *SIZES[:3]], range(4))]
CLUSTERED += [it._replace(is_crossed=True) for it in CLUSTERED if len(set(it.sizes)) == 1]
WEIGHTED = [
    Design(n, gap, weight_sd=sd, is_informative=informative)
    for n, gap, sd, informative in product(SIZES[1:], range(4), (0.5, 0.9), (False, True))
]
SAMPLED = [
    Design(sizes, gap, **how)
    for sizes, gap in product(SIZES[1:3], (1, 2))
    for how in ({"rows": 5}, {"weight_sd": 0.7}, {"weight_sd": 0.5, "is_informative": True})
]
COMPARED = [Design(*cell) for cell in product(SIZES, (0, 1, 2), SDS[:2])]
COLUMNS = [columns(*it) for it in product([*SIZES[:4], (10,) * 6], (0, 1, 2, 3.5), (1, 3))]


def pairs(correlations, lead=0):
    return [two_scores(*it, lead) for it in product(COMPARED, correlations)]


GRIDS = [
    Grid(rows, list(cells), 300, 6)
    for rows, cells in [
        ([volume("Volume"), volume("Trinormal volume", "trinormal")], map(one_score, PLAIN)),
        ([volume("Volume")], map(one_score, CUT)),
        ([volume("Volume, clusters")], map(one_score, CLUSTERED)),
        ([volume("Volume, weights")], map(one_score, WEIGHTED)),
        (
            [difference("Paired volumes"), difference("Paired trinormal volumes", "trinormal")],
            pairs((0.3, 0.9)),
        ),
        ([difference("Independent volumes")], pairs([None])),
        ([difference("A difference of volumes", is_test=False)], pairs((0.3, 0.9, None), 1.5)),
        (
            [
                mean("Hand and Till", multiclass.hand_till),
                mean("One against the rest", multiclass.one_vs_rest),
            ],
            COLUMNS,
        ),
        (
            [Row("Corrected index of the best pair of cut-offs", lambda error: error)],
            (best_pair(Design(*cell)) for cell in product(SIZES[:4], (0, 1, 3))),
        ),
        (
            [
                *(part("A pair's AUC, by both columns", multiclass.hand_till, it) for it in (0, 2)),
                *(
                    part("A class's AUC against the rest", multiclass.one_vs_rest, it)
                    for it in (0, 2)
                ),
                mean(
                    "One against the rest, by size",
                    partial(multiclass.one_vs_rest, average="weighted"),
                ),
            ],
            (columns(*it) for it in product(SIZES[1:3], (0.5, 1.5, 2.5), (1, 3))),
        ),
        (
            [mean_in_design("Mean AUC of ordered classes", multiclass.pairwise)],
            (ordered(Design(*cell)) for cell in product(SIZES[:3], (0.5, 1, 2), SDS[:2])),
        ),
        (
            [
                mean_in_design("Mean AUCs, clusters or weights", measure, measure.__name__)
                for measure in (multiclass.hand_till, multiclass.one_vs_rest)
            ],
            map(in_design, SAMPLED),
        ),
        ([volume("Trinormal volume, clusters or weights", "trinormal")], map(one_score, SAMPLED)),
    ]
]
