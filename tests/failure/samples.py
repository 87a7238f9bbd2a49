"""Awkward data sets, and everything that can be built from one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

import rocval as rv

OUTCOMES = {
    "mixed": lambda rng, n: rng.permutation(np.arange(n) % 2),
    "one case": lambda rng, n: np.arange(n) == 0,
    "one control": lambda rng, n: np.arange(n) != 0,
    "two cases": lambda rng, n: np.arange(n) < 2,
    "one class": lambda rng, n: np.full(n, rng.integers(2)),
}
SCORES = {
    "continuous": lambda rng, y: rng.normal(y),
    "tied": lambda rng, y: rng.integers(3, size=len(y)) + y,
    "binary": lambda rng, y: rng.integers(2, size=len(y)),
    "constant": lambda rng, y: np.ones(len(y)),
    "separated": lambda rng, y: rng.random(len(y)) + 2 * y,
    "reversed": lambda rng, y: -y,
    "huge": lambda rng, y: rng.uniform(-1, 1, len(y)) * 1.7e308,
    "tiny": lambda rng, y: (rng.integers(9, size=len(y)) + y) * 5e-324,
    "barely apart": lambda rng, y: 1 + (rng.integers(4, size=len(y)) + y) * 2.0**-52,
    "far apart": lambda rng, y: 10.0 ** rng.integers(-300, 300, len(y)),
    "long integers": lambda rng, y: rng.integers(4, size=len(y)) + y + 2**62,
    "infinite": lambda rng, y: rng.choice([-np.inf, 0, 1, 2, np.inf], len(y)),
    "gaps": lambda rng, y: rng.choice([np.nan, 0, 1, 2], len(y)),
}
RISKS = {
    "spread": lambda rng, y: (rng.random(len(y)) + y / 2) / 1.5,
    "constant": lambda rng, y: np.full(len(y), rng.choice([0, 0.3, 1])),
    "certain": lambda rng, y: y.astype(float),
    "extreme": lambda rng, y: rng.choice([0, 5e-324, 1e-300, 0.5, 1 - 1e-16, 1], len(y)),
    "nearly extreme": lambda rng, y: rng.choice([1e-300, 1e-20, 1 - 1e-16], len(y)),
}
TIMES = {
    "spread": lambda rng, n: rng.exponential(3, n),
    "tied": lambda rng, n: rng.integers(4, size=n),
    "constant": lambda rng, n: np.full(n, 2.0),
    "extreme": lambda rng, n: rng.choice([0, 5e-324, 1, 3, 1.7e308], n),
}
DESIGNS = {
    "plain": lambda rng, n: {},
    "counts": lambda rng, n: {"count": rng.integers(4, size=n)},
    "huge counts": lambda rng, n: {"count": rng.choice([1, 10**13], n)},
    "weights": lambda rng, n: {"sample_weight": rng.choice([0, 0.5, 1, 3], n)},
    "uneven weights": lambda rng, n: {"sample_weight": 10.0 ** rng.integers(-20, 20, n)},
    "extreme weights": lambda rng, n: {"sample_weight": rng.choice([1e-300, 1, 1e300], n)},
    "scaled weights": lambda rng, n: {"sample_weight": np.full(n, rng.choice([1e-80, 1e80]))},
    "one cluster": lambda rng, n: {"cluster": np.zeros(n, int)},
    "few clusters": lambda rng, n: {"cluster": rng.integers(3, size=n)},
    "weighted clusters": lambda rng, n: {
        "cluster": np.arange(n) // 2,
        "sample_weight": rng.lognormal(0, 2, n),
    },
    "mismatched": lambda rng, n: {"count": np.ones(n + 1, int)},
}
# Shares for the functions that take no data.
SHARES = [0.75, 0.3, 0.5, 1e-9, 1 - 1e-9, 1e-16, 5e-324, 1 - 1e-16, 0, 1]


@dataclass
class Sample:
    """With the defaults it is ordinary, and every call must accept it."""

    n: int = 24
    outcome: str = "mixed"
    scores: tuple[str, str] = ("continuous", "tied")
    risks: tuple[str, str] = ("spread", "spread")
    times: str = "spread"
    design: str = "plain"
    shares: tuple[float, float] = (0.75, 0.6)
    n_readers: int = 3
    seed: int = 0

    def __post_init__(self):
        rng, n = np.random.default_rng(self.seed), self.n
        self.rng, self.y = rng, OUTCOMES[self.outcome](rng, n).astype(int)
        self.a, self.b = (SCORES[kind](rng, self.y) for kind in self.scores)
        self.p, self.q = (RISKS[kind](rng, self.y) for kind in self.risks)
        self.time, self.group = TIMES[self.times](rng, n), rng.integers(2, size=n)
        self.stage = self.y * (1 + np.arange(n) // 2 % 2)
        self.cut = rng.choice(self.a).item() if n else 0
        self.given = DESIGNS[self.design](rng, n)
        if "gaps" in self.scores:
            self.given["nan_policy"] = "omit"

    @cached_property
    def curve(self):
        return rv.roc(self.y, self.a, **self.given)

    @cached_property
    def other(self):
        return rv.roc(self.y, self.b, **self.given)

    @cached_property
    def table(self):
        return self.curve.at(self.cut)

    @cached_property
    def fit(self):
        models = ["binormal", "proper", "bigamma", "contaminated", "kernel"]
        return self.curve.fit(models[self.seed % len(models)])

    @cached_property
    def calibration(self):
        return rv.calibration(self.y, self.p, **self.given)

    @cached_property
    def surface(self):
        return rv.multiclass.roc(self.stage, self.a, [0, 1, 2], **self.given)

    @cached_property
    def chances(self):
        return np.column_stack([1 - self.p, self.p * self.q, self.p * (1 - self.q)])

    @cached_property
    def at_horizon(self):
        return rv.survival.roc(self.time, self.y, self.a, horizon=2, **self.given)

    @cached_property
    def report(self):
        return rv.validate(self.y, self.a, cutoff=self.cut, n_resamples=32, rng=1, **self.given)

    @cached_property
    def ratings(self):
        """A long table. For odd seeds, some of the readings are left out."""
        sessions = [(m, r) for m in range(2) for r in range(self.n_readers)]
        modality, reader = np.repeat(sessions, self.n, axis=0).T
        columns = {
            "modality": modality,
            "reader": reader,
            "case": np.tile(np.arange(self.n), len(sessions)),
            "truth": np.tile(self.y, len(sessions)),
            "rating": np.concatenate(
                [SCORES[self.scores[m]](self.rng, self.y) for m, _ in sessions]
            ),
        }
        kept = self.rng.random(len(reader)) >= 0.2 * (self.seed % 2)
        return {name: column[kept] for name, column in columns.items()}

    @cached_property
    def lesions(self):
        """The truth and the marks of a free-response study."""
        marks = {name: column[::2] for name, column in self.ratings.items()}
        marks["lesion"] = marks.pop("truth") * (self.rng.random(len(marks["case"])) < 0.8)
        return {"case": np.arange(self.n), "lesion": self.y}, marks

    @cached_property
    def study(self):
        if self.seed % 4 == 2:
            return rv.readers.Study.from_marks(*self.lesions, nan_policy="omit")
        return rv.readers.Study.from_frame(self.ratings, nan_policy="omit")

    @cached_property
    def analysis(self):
        return rv.readers.analyze(self.study)

    @cached_property
    def population(self):
        return rv.simulate.Binormal(self.shares[0])


def _two(kinds):
    return st.tuples(*2 * [st.sampled_from(list(kinds))])


samples = st.builds(
    Sample,
    n=st.sampled_from([24, 12, 8, 6, 4, 60, 3, 2, 1, 0]),
    outcome=st.sampled_from(["mixed", "mixed", *OUTCOMES]),
    scores=_two(SCORES),
    risks=_two(RISKS),
    times=st.sampled_from(list(TIMES)),
    design=st.sampled_from(["plain", "plain", *DESIGNS]),
    shares=_two(SHARES),
    n_readers=st.integers(1, 3),
    seed=st.integers(0, 9999),
)
