"""Calibration in designs drawn at random. ``python -m study.random_risks`` tries 1,000."""

import argparse
from collections import defaultdict
from functools import cached_property
from operator import attrgetter

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, log_ndtr, logit, ndtr, ndtri

import rocval as rv
from study.calibration import DISTANCES, ESTIMATES
from study.harness import Drawn, Row
from study.populations import Sampling

EVERYONE = ndtri((np.arange(10_000) + 0.5) / 10_000)
SHAPES = {"normal": lambda x: x, "long-tailed": lambda x: -log_ndtr(-x) - 1, "flat": ndtr}
KINDS = ["plain", "clusters", "weights", "weights"]
SHORT, FIRST_RUN, LONG_RUN = 0.91, 120, 1000


def between(rng, low, high):
    """Evenly on the log scale."""
    return float(f"{np.exp(rng.uniform(np.log(low), np.log(high))):.2g}")


class Design:
    """A tool, a population and a way of sampling it. A person is a standard normal score, x."""

    def __init__(self, number):
        rng = np.random.default_rng(number)
        self.number, self.kind = number, KINDS[number % len(KINDS)]
        self.shape = list(SHAPES)[rng.integers(len(SHAPES))]
        self.levels = rng.choice([0, 0, 0, 0, 2, 2, 3, 4, 5, 7, 10])
        self.cuts = ndtri(np.sort(rng.uniform(0.02, 0.98, max(self.levels - 1, 0))))
        self.sd, rarer = between(rng, 0.3, 4), between(rng, 0.03, 0.5)
        self.rate = rarer if rng.random() < 0.85 else 1 - rarer
        self.is_right = rng.random() < 0.45
        fault = round(rng.normal(0, 0.5), 2), between(rng, 0.6, 1.6)
        self.fault = (0, 1) if self.is_right else fault
        self.sampling, self.way, self.chance = self._sampling(rng)
        self.of_rarer_class, true = between(rng, 5, 150), self.risks(EVERYONE)[0]
        kept = [np.mean(it * self.chance(EVERYONE, y)) for y, it in enumerate([1 - true, true])]
        self.people = round(self.of_rarer_class / min(kept))

    def _sampling(self, rng):
        """How rows are drawn, in words too, and the chance of being kept by score and outcome."""
        if self.kind == "plain":
            sampling = Sampling()
        elif self.kind == "clusters":
            sampling = Sampling(0, round(between(rng, 8, 60)), between(rng, 0.03, 0.5))
        elif rng.random() < 0.2:
            sampling = Sampling(between(rng, 0.4, 1.1))
        else:
            least, cut = 1 / round(between(rng, 2, 10)), round(rng.uniform(-0.5, 1.5), 1)
            sign, common = rng.choice([-1, 1]), self.rate > 0.5
            ways = {
                f"{least:.2f} of the commoner class": lambda x, y: np.where(y == common, least, 1),
                f"{least:.2f} if {sign} x > {cut}": lambda x, y: np.where(sign * x > cut, least, 1),
                f"from 1 to {least:.2f} as {sign} x passes {cut}": lambda x, y: (
                    least + (1 - least) * expit(2 * (cut - sign * x))
                ),
            }
            return Sampling(), *list(ways.items())[rng.integers(len(ways))]
        return sampling, str(sampling), lambda x, y: 1.0

    def __str__(self):
        shares = np.diff(np.r_[0, ndtr(self.cuts), 1]).round(2)
        return (
            f"{self.number}: {self.shape}{f' in {shares}' if self.levels else ''}, sd {self.sd}, "
            f"rate {self.rate:.2g}, fault {self.fault}, {self.of_rarer_class:.0f} of the rarer "
            f"class out of {self.people}, {self.way}"
        )

    def _raw(self, x):
        if self.levels:
            ends = np.r_[0, ndtr(self.cuts), 1]
            x = ndtri((ends[1:] + ends[:-1]) / 2)[np.searchsorted(self.cuts, x)]
        return SHAPES[self.shape](x)

    @cached_property
    def _line(self):
        """From the raw score to log odds of the right spread and base rate."""
        raw = self._raw(EVERYONE)
        slope = self.sd / raw.std()
        return brentq(lambda at: expit(at + slope * raw).mean() - self.rate, -99, 99), slope

    def risks(self, x):
        """The true and the stated risk."""
        (shift, slope), centre = self.fault, logit(self.rate)
        odds = np.clip(self._line[0] + self._line[1] * self._raw(x), -15, 15)
        return expit(odds), expit(centre + shift + slope * (odds - centre))

    def population(self):
        true, stated = self.risks(EVERYONE)
        weights = {"sample_weight": np.r_[1 - true, true]}
        return Study(np.repeat([False, True], len(true)), np.tile(stated, 2), weights)

    def cell(self):
        everyone = self.population()
        return Drawn(str(self), self.draw, lambda row: row.ask(everyone).value)

    def draw(self, rng):
        (x, luck), design = self.sampling.draw(rng, self.people, 2)
        true, stated = self.risks(x)
        outcome = ndtr(luck) < true
        chance = self.chance(x, outcome)
        if np.ndim(chance):
            kept = rng.random(self.people) < chance
            outcome, stated = outcome[kept], stated[kept]
            design = {"sample_weight": 1 / chance[kept]}
        leaving = rng.exponential(1 / (1e-9, 0.3, 0.7)[self.number % 3], len(outcome))
        event = np.where(outcome, rng.random(len(outcome)), 2)
        return Study(outcome, stated, design, event, leaving)


class Study:
    """Cases have their event before the horizon, 1, unless they leave first."""

    def __init__(self, outcome, stated, design, event=None, leaving=3):
        self.outcome, self.stated, self.design = outcome, stated, design
        self.event, self.leaving = np.where(outcome, 0.5, 2) if event is None else event, leaving

    @cached_property
    def binary(self):
        return rv.calibration(self.outcome, self.stated, **self.design)

    @cached_property
    def timed(self):
        follow_up = np.minimum(self.event, self.leaving), self.event < self.leaving
        return rv.survival.calibration(*follow_up, self.stated, horizon=1, bins=1, **self.design)


NAMES = [*ESTIMATES, *DISTANCES, "intercept", "nagelkerke", "nagelkerke_recalibrated"]
ROWS = [
    *(Row(f"`{name}`", attrgetter(f"binary.{name}")) for name in NAMES),
    *(Row(f"`{it}` at a horizon", attrgetter(f"timed.{it}")) for it in ("brier", "brier_skill")),
]
TEST = Row("`test`", lambda study: study.binary.test(), is_test=True)


def levels_held(design):
    """For each row that has answers. One that looks short is run afresh, and that run counts."""
    cell = design.cell()

    def run(rows, n_studies, seed):
        shares = cell.measure(rows, n_studies, [design.number, seed], beside=False)
        return {row: it.held for row, (it,) in zip(rows, shares, strict=True) if it.answered >= 50}

    rows = [row for row in ROWS if np.isfinite(cell.truth(row))] + [TEST] * design.is_right
    first = run(rows, FIRST_RUN, 0)
    short = [row for row, held in first.items() if held < SHORT]
    return first | (run(short, LONG_RUN, 1) if short else {})


def main():
    parser = argparse.ArgumentParser("python -m study.random_risks", description=__doc__)
    parser.add_argument(
        "numbers", nargs="*", type=int, default=[10_000, 11_000], help="the designs, as a range"
    )
    found = defaultdict(list)
    for design in map(Design, range(*parser.parse_args().numbers)):
        for row, held in levels_held(design).items():
            found[row.name].append((held, str(design)))
            if held < SHORT:
                print(f"Held {held:.3f}: {row.name}; {design}", flush=True)
    print("| Estimate | Designs | Mean | Under 91% | Worst | The worst design |")
    for name, figures in found.items():
        held, (worst, design) = np.array([it for it, _ in figures]), min(figures)
        cells = name, len(held), f"{held.mean():.1%}", sum(held < SHORT), f"{worst:.1%}", design
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
