"""Prints the coverage of the intervals for three classes, and the level of the comparisons."""

import sys
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import stats

from rocval import multiclass

CLASSES, METHODS = (0, 1, 2), ("auto", "wald")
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

    def draw(self, rng, studies, scores=1, correlation=0.0):
        """The classes, each study's keywords, and scores by study, tool and row."""
        y = np.repeat(CLASSES, self.sizes)
        noise = rng.normal(size=(studies, scores + 1, len(y)))
        noise = np.sqrt(correlation) * noise[:, :1] + np.sqrt(1 - correlation) * noise[:, 1:]
        given = {}
        if self.rows > 1:
            ids = np.arange(len(y)) % (self.sizes[0] if self.is_crossed else len(y))
            given["cluster"] = ids.repeat(self.rows)
            y, noise = y.repeat(self.rows), noise[..., given["cluster"]]
            noise = (noise + rng.normal(size=noise.shape)) / np.sqrt(2)
        each = [given] * studies
        if self.weight_sd:
            noise += self.weight_sd * self.is_informative
            logs = -noise[:, 0] if self.is_informative else rng.normal(size=(studies, len(y)))
            each = [{"sample_weight": weights} for weights in np.exp(self.weight_sd * logs)]
        values = self.means()[y] + np.take(self.sds, y) * noise
        return y, each, np.digitize(values, self.edges()) if self.is_cut else values

    def volume(self):
        edges = self.edges() if self.is_cut else np.linspace(-20, 50, 20_000)
        below = stats.norm.cdf([-np.inf, *edges, np.inf], self.means()[:, None], np.c_[[*self.sds]])
        first, middle, last = np.diff(below)
        before, after = below[0, :-1], 1 - below[2, 1:]
        return middle @ (before * (after + last / 2) + first * (after / 2 + last / 6))


def coverage(design, model, studies):
    y, given, scores = design.draw(np.random.default_rng(1), studies)
    each, truth = zip(scores[:, 0], given, strict=True), design.volume()
    surfaces = [multiclass.roc(y, score, CLASSES, **own) for score, own in each]
    return [share_holding([s.vus(model, method=m) for s in surfaces], truth) for m in METHODS]


def share_holding(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


def of_differences(design, model, correlation, studies, lead=0):
    """The first score's gap is wider by ``lead``."""
    y, _, scores = design.draw(np.random.default_rng(2), studies, 2, correlation or 0)
    better = design._replace(gap=design.gap + lead)
    scores[:, 0] += (better.means() - design.means())[y]
    truth = better.volume() - design.volume()

    def test(a, b, **how):
        if correlation is not None:
            return multiclass.compare_paired(y, a, b, CLASSES, **how)
        surfaces = (multiclass.roc(y, score, CLASSES) for score in (a, b))
        return multiclass.compare_independent(*surfaces, **how)

    return [
        share_holding([test(a, b, model=model, method=m).estimate for a, b in scores], truth)
        for m in METHODS
    ]


def of_means(measure, sizes, gap, sd, studies):
    """Each class's column is normal, and higher by ``gap`` and wider by ``sd`` in that class."""
    y, rng = np.repeat(range(len(sizes)), sizes), np.random.default_rng(3)
    is_own, truth = np.eye(len(sizes))[y], stats.norm.cdf(gap / np.sqrt(2))
    noise = rng.normal(size=(studies, *is_own.shape)) * np.where(is_own, sd, 1)
    scores = noise + is_own * gap * np.hypot(1, sd) / np.sqrt(2)
    return [
        share_holding([measure(y, s, range(len(sizes)), method=m) for s in scores], truth)
        for m in METHODS
    ]


def rows(studies):
    plain = [Design(*cell) for cell in product(SIZES, range(5), SDS)]
    cut = [design._replace(is_cut=True) for design in plain]
    clustered = [Design(n, gap, rows=5) for n, gap in product([(5, 5, 5), *SIZES[:3]], range(4))]
    clustered += [d._replace(is_crossed=True) for d in clustered if len(set(d.sizes)) == 1]
    weighted = [
        Design(n, gap, weight_sd=sd, is_informative=informative)
        for n, gap, sd, informative in product(SIZES[1:], range(4), (0.5, 0.9), (False, True))
    ]
    few = [Design(*cell) for cell in product(SIZES, (0, 1, 2), SDS[:2])]
    means = list(product([*SIZES[:4], (10,) * 6], (0, 1, 2, 3.5), (1, 3)))
    return {
        "Volume": lambda: [coverage(d, "empirical", studies) for d in plain + cut],
        "Volume, clusters": lambda: [coverage(d, "empirical", studies) for d in clustered],
        "Volume, sampling weights": lambda: [coverage(d, "empirical", studies) for d in weighted],
        "Trinormal volume": lambda: [coverage(d, "trinormal", studies) for d in plain],
        "Paired volumes, equal": lambda: [
            of_differences(d, "empirical", r, studies) for d in few for r in (0.3, 0.9)
        ],
        "Paired trinormal volumes, equal": lambda: [
            of_differences(d, "trinormal", r, studies) for d in few for r in (0.3, 0.9)
        ],
        "Independent volumes, equal": lambda: [
            of_differences(d, "empirical", None, studies) for d in few
        ],
        "Paired volumes, unequal": lambda: [
            of_differences(d, "empirical", r, studies, 1.5) for d in few for r in (0.3, 0.9)
        ],
        "Independent volumes, unequal": lambda: [
            of_differences(d, "empirical", None, studies, 1.5) for d in few
        ],
        "Hand and Till": lambda: [of_means(multiclass.hand_till, *c, studies) for c in means],
        "One against the rest": lambda: [
            of_means(multiclass.one_vs_rest, *cell, studies) for cell in means
        ],
    }


def main(studies=2000, *names):
    print("| Interval | Cells | Default: worst | mean | Wald: worst | mean |")
    print("| --- " * 6 + "|")
    for name, run in rows(int(studies)).items():
        if name in names or not names:
            found = np.transpose(run())
            cells = " | ".join(f"{method.min():.3f} | {method.mean():.3f}" for method in found)
            print(f"| {name} | {found.shape[1]} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
