"""Reader studies in which every true value is known: each reader's own, and the mean of all.

A rating follows Roe and Metz's model. A reader's curve is set by their mean rating of each class,
so a figure of merit is read from that curve, and its mean over readers is a double integral.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from rocval.readers import Study

# For free response: the mean of a case's geometric number of sites for a false mark, and the rating
# above which a site is marked.
SITES, MARKED = 2, 0.5
# For LROC: the share of diseased cases in which the right place is named.
LOCALIZED = 0.8
THRESHOLD = 1.0
FINE = np.linspace(12, -6, 361)


def height(x, y, at):
    return np.interp(at, x, y)


def area(x, y, up_to=1.0):
    x, y = np.append(x[x < up_to], up_to), np.append(y[x < up_to], height(x, y, up_to))
    return np.trapezoid(y, x)


def afroc(fpr, tpr):
    return area(np.append(1 - 1 / (1 + SITES * fpr), 1), np.append(tpr, 1))


class Merit(NamedTuple):
    paradigm: str
    keywords: dict
    true_value: object
    """From the shares of each class's sites above each threshold, which end at `threshold`."""


def merit(paradigm, metric, true_value, **keywords):
    return Merit(paradigm, {"metric": metric, **keywords}, true_value)


MERITS = {
    "auc": merit("roc", "auc", area),
    "binormal": merit("roc", "auc", area, model="binormal"),
    "partial area": merit("roc", "partial_auc", lambda x, y: area(x, y, 0.2), specificity=(0.8, 1)),
    "point": merit("roc", "sensitivity", lambda x, y: height(x, y, 0.2), specificity=0.8),
    "binormal point": merit(
        "roc", "sensitivity", lambda x, y: height(x, y, 0.1), specificity=0.9, model="binormal"
    ),
    "sensitivity": merit("roc", "sensitivity", lambda x, y: y[-1], threshold=THRESHOLD),
    "lroc": merit("lroc", "lroc", lambda x, y: LOCALIZED * area(x, y)),
    "lroc point": merit(
        "lroc", "correct_localization", lambda x, y: LOCALIZED * height(x, y, 0.1), fpf=0.1
    ),
    "wafroc": merit("froc", "wafroc", afroc),
    "froc point": merit(
        "froc", "lesion_fraction", lambda x, y: height(SITES * x, y, 0.2), false_marks=0.2
    ),
    "lesions": merit("froc", "lesion_fraction", lambda x, y: y[-1]),
    "false marks": merit("froc", "false_marks", lambda x, y: SITES * x[-1]),
}


class Panel(NamedTuple):
    merit: str
    n_readers: int
    size: tuple[int, int]
    """Diseased and normal cases."""
    separation: float
    of_readers: float = 0.03
    """The variance of a reader's mean rating of a class."""
    shared: float = 0.6
    """The correlation of two readers' ratings of a case."""
    sd: float = 1.0
    is_rated: bool = False
    """On five levels."""
    blocks: int = 1
    """Sets of readers with cases of their own."""

    def cuts(self):
        return THRESHOLD + np.array([-1.4, -0.7, 0, 0.7])

    def own(self, normal, diseased):
        """The true value of a reader with these mean ratings."""
        paradigm, keywords, true_value = MERITS[self.merit]
        is_cut = self.is_rated and "model" not in keywords
        edges = np.array([np.inf, *self.cuts()[::-1], -np.inf]) if is_cut else FINE
        lowest = MARKED if paradigm == "froc" else keywords.get("threshold", -np.inf)
        edges = np.append(edges[edges > lowest], lowest)
        return true_value(ndtr(normal - edges), ndtr((diseased - edges) / self.sd))

    def sites(self, rng):
        """Each one's case, and its lesion: 0 for none. Half of the diseased have two to mark."""
        cases, ill = np.arange(sum(self.size)), np.arange(self.size[0])
        if MERITS[self.merit].paradigm != "froc":
            return cases, (cases < len(ill)).astype(int)
        parts = [cases.repeat(rng.geometric(1 / (1 + SITES), len(cases)) - 1), ill, ill[::2]]
        return np.concatenate(parts), np.repeat([0, 1, 2], list(map(len, parts)))

    def draw(self, rng):
        """The study, each reader's mean ratings, and what each site's ratings have in common."""
        case, lesion = self.sites(rng)
        is_ill, shape = np.minimum(lesion, 1), (self.n_readers, len(case))
        means = rng.normal([0, self.separation], self.of_readers**0.5, (self.n_readers, 2))
        common = rng.normal(size=len(case))
        # The two lesions of a case are alike.
        common[lesion == 2] = common[lesion == 1][case[lesion == 2]]
        common, spread = common * self.shared**0.5, np.where(is_ill, self.sd, 1)
        rating = means[:, is_ill] + spread * rng.normal(common, (1 - self.shared) ** 0.5, shape)
        if self.is_rated:
            rating = np.append(-1, self.cuts())[np.searchsorted(self.cuts(), rating)]
        return self.study(case, lesion, rating, rng), means, common * spread

    def study(self, case, lesion, rating, rng):
        paradigm = MERITS[self.merit].paradigm
        reader, site = np.indices(rating.shape).reshape(2, -1)
        table = {"reader": reader, "case": case[site], "rating": rating.ravel()}
        if paradigm == "froc":
            normal = np.arange(self.size[0], sum(self.size))
            truth = {
                "case": np.append(case[lesion > 0], normal),
                "lesion": np.append(lesion[lesion > 0], 0 * normal),
            }
            table["lesion"], kept = lesion[site], table["rating"] > MARKED
            return Study.from_marks(truth, {name: it[kept] for name, it in table.items()})
        table["truth"], kept = lesion[site], reader % self.blocks == case[site] % self.blocks
        if paradigm == "lroc":
            table["localized"] = (lesion * (rng.random(len(case)) < LOCALIZED))[site]
        return Study.from_frame({name: it[kept] for name, it in table.items()})


@cache
def mean_of_all(panel):
    """The true value, averaged over all readers."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(9)
    nodes, weights = nodes * panel.of_readers**0.5, weights / weights.sum()
    values = [[panel.own(a, panel.separation + b) for a in nodes] for b in nodes]
    return weights @ values @ weights
