import numpy as np
import pytest


@pytest.fixture
def visits():
    """Three sites, and people who come back in several years."""
    rng, n = np.random.default_rng(7), 600
    total = rng.binomial(10, 0.45, n)
    risk = (1 / (1 + np.exp(2.6 - 0.45 * total))).round(3)
    y = rng.random(n) < risk
    return {
        "y": y,
        "total": total,
        "marker": rng.normal(size=n) - y,
        "risk": risk,
        "site": rng.choice(["north", "south", "west"], n, p=[0.5, 0.3, 0.2]),
        "sex": rng.choice(["F", "M"], n),
        "person": rng.integers(0, 150, n),
        "weight": rng.uniform(0.5, 2, n),
        "count": rng.integers(1, 4, n),
        "days": rng.integers(1, 700, n),
        "fate": np.where(y, 1, rng.choice([0, 0, 2], n)),
    }


@pytest.fixture
def numbers():
    def by_subject(report, group=None):
        columns = report.indicators.to_dict()
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        return {
            (r["name"], r["score"], r["threshold"]): [r["value"], r["se"], r["low"], r["high"]]
            for r in rows
            if r["group"] == group
        }

    return by_subject
