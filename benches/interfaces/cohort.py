"""One cohort, as clean arrays and as people really hold it."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

LEVELS = ["low", "moderate", "high", "very high"]


def clean(n):
    """Booleans, small integers and doubles, in no order and with nothing missing."""
    rng = np.random.default_rng(0)
    y = rng.random(n) < 0.3
    a = rng.normal(size=n) + y
    b = a + rng.normal(size=n)
    p, q = (1 / (1 + np.exp(1.3 - score)) for score in (a, b))
    return {
        "y": y,
        "a": a,
        "b": b,
        "p": p,
        "q": q,
        "rest": 1 - p,
        "age": rng.normal(40, 10, n),
        "grade": np.digitize(a, [-0.5, 0.5, 1.5]),
        "stage": np.digitize(b + rng.normal(size=n), [-0.5, 1]),
        "person": rng.integers(n // 5, size=n),
        "site": rng.integers(20 if n > 1000 else 3, size=n),
        "time": np.ceil(rng.exponential(500 / (1 + y))),
    }


def _text(prefix, codes):
    return pd.array([f"{prefix}{code}" for code in range(codes.max() + 1)], "str").take(codes)


def _yes_or_no(flags):
    return pd.array(["no", "yes"], "str").take(np.asarray(flags, int))


def untidy(columns):
    """Text labels and ordered categories; sorted, skewed, single-precision scores with gaps."""
    frame = pd.DataFrame(columns).sort_values("a", ignore_index=True)
    present = np.random.default_rng(1).random(len(frame)) > 0.01
    return frame.assign(
        y=_yes_or_no(frame["y"]),
        a=np.exp(2 * frame["a"]).astype(np.float32).where(present),
        b=np.exp(2 * frame["b"]).astype(np.float32),
        p=frame["p"].where(present),
        grade=pd.Categorical.from_codes(frame["grade"], LEVELS, ordered=True),
        person=_text("P", frame["person"]),
        site=_text("site ", frame["site"]),
    )


def _polars(frame):
    ordered = {name: pl.Enum(LEVELS) for name in frame.select_dtypes("category")}
    return pl.from_pandas(frame).cast(ordered)


# From a pandas frame to what is given as ``data=``.
CONTAINERS = {
    "lists": lambda frame: {name: column.to_numpy().tolist() for name, column in frame.items()},
    "NumPy": lambda frame: {name: _array(column) for name, column in frame.items()},
    "pandas": lambda frame: frame,
    "Polars": _polars,
    "Parquet": lambda frame: written(_polars(frame), "rows.parquet"),
    "CSV": lambda frame: written(_polars(frame), "rows.csv"),
}


def _array(column):
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy()
    codes, labels = column.factorize()
    return np.array(labels.tolist())[codes]


def written(polars, name):
    (polars.write_csv if name.endswith(".csv") else polars.write_parquet)(name)
    return Path(name)


def readings(n):
    """About so many readings by five readers in two modalities."""
    modality, reader, case = np.indices((2, 5, n // 10)).reshape(3, -1)
    truth = case % 3 == 0
    noise = np.random.default_rng(2).normal(size=len(case))
    rating = np.digitize(noise + truth, [-0.5, 0.3, 0.9, 1.6]) + 1
    return {"modality": modality, "reader": reader, "case": case, "truth": truth, "rating": rating}


def untidy_readings(columns):
    """Shuffled, and with text labels."""
    frame = pd.DataFrame(columns).sample(frac=1, random_state=0, ignore_index=True)
    text = {name: _text(name[0], frame[name]) for name in ("modality", "reader", "case")}
    return frame.assign(**text, truth=_yes_or_no(frame["truth"]))


def marks(n):
    """The truth of a free-response study, and a mark for each reading. Most hit their lesion."""
    columns, cases = readings(n), np.arange(n // 10)
    lesion = columns.pop("truth") & (columns["rating"] > 1)
    truth = {"case": cases, "lesion": (cases % 3 == 0).astype(int)}
    return truth, columns | {"lesion": lesion.astype(int)}
