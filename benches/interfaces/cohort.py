"""One cohort, as clean arrays and as people really hold it."""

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


def untidy(columns):
    """Text labels and ordered categories; sorted, skewed, single-precision scores with gaps."""
    frame = pd.DataFrame(columns).sort_values("a", ignore_index=True)
    present = np.random.default_rng(1).random(len(frame)) > 0.01
    return frame.assign(
        y=np.where(frame["y"], "yes", "no"),
        a=np.exp(2 * frame["a"]).astype(np.float32).where(present),
        b=np.exp(2 * frame["b"]).astype(np.float32),
        p=frame["p"].where(present),
        grade=pd.Categorical.from_codes(frame["grade"], LEVELS, ordered=True),
        person="P" + frame["person"].astype(str),
        site="site " + frame["site"].astype(str),
    )


def containers(frame, stem):
    """What to give as ``data=``, by name."""
    lists = frame.to_dict("list")
    csv, parquet = stem.with_suffix(".csv"), stem.with_suffix(".parquet")
    ordered = {name: pl.Enum(LEVELS) for name in frame.select_dtypes("category")}
    polars = pl.from_pandas(frame).cast(ordered)
    polars.write_csv(csv)
    polars.write_parquet(parquet)
    numbers = frame.select_dtypes("number")
    arrays = {name: np.array(numbers.get(name, lists[name])) for name in frame}
    return {
        "lists": lists,
        "NumPy": arrays,
        "pandas": frame,
        "Polars": polars,
        "CSV": csv,
        "Parquet": parquet,
    }


def readings(n):
    """About so many readings by five readers in two modalities: clean, and with text labels."""
    rng = np.random.default_rng(2)
    modality, reader, case = np.indices((2, 5, n // 10)).reshape(3, -1)
    truth = case % 3 == 0
    rating = np.digitize(rng.normal(size=len(case)) + truth, [-0.5, 0.3, 0.9, 1.6]) + 1
    labels = {"modality": modality, "reader": reader, "case": case}
    columns = labels | {"truth": truth, "rating": rating}
    frame = pd.DataFrame(columns).sample(frac=1, random_state=0, ignore_index=True)
    text = {name: name[0] + frame[name].astype(str) for name in labels}
    return columns, frame.assign(**text, truth=np.where(frame["truth"], "yes", "no"))
