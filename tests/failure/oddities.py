"""Values of the wrong type, size or shape."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from scipy import sparse

from tests.studies import S, Y

ODD_VALUES = [
    *(None, True, 0, -1, 0.5, 1e-320, 1 - 1e-16, np.nan, np.inf, 10**400, 1j, ...),
    *(Decimal("0.5"), Decimal("NaN"), Decimal("sNaN"), Fraction(10**400), Fraction(1, 10**400)),
    *(np.float16(0.5), np.longdouble(0.5), np.timedelta64(1, "D"), np.array(0.5), np.ma.masked),
    *("", "two\nlines", "\ud800", b"bytes", date(2020, 1, 1), pd.NA, pd.NaT, object(), len),
    *([], [[]], [1, [2]], {}, {"a": 1}, {1, 2}, np.array([1, 2]), pa.scalar(1)),
]
ODD_COLUMNS = [
    *([value] * 6 for value in ODD_VALUES),
    *([0, 0, 1, 1, 1, value] for value in ODD_VALUES),
    *(np.zeros(6, dtype) for dtype in ["c16", "m8[s]", "S1", "U1", "V2", "T", "i1,f8"]),
    *(np.zeros(shape) for shape in [(0,), (0, 2), (6, 0), (1, 6), (6, 1), (6, 2), (6, 1, 1)]),
    *(frame({"a": Y, "b": [None] * 6}) for frame in [pd.DataFrame, pl.DataFrame, pa.table]),
    *(frame({"a": Y}) for frame in [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.record_batch]),
    *(frame({}) for frame in [pd.DataFrame, pl.DataFrame, pa.table]),
    *(kind([v] * 6) for kind in [pd.Series, pl.Series, pa.array] for v in [None, [1], {"a": 1}]),
    pd.MultiIndex.from_arrays([Y, S]),
    pd.cut(S, 2),
    pd.period_range("2020", periods=6),
    pl.col("a"),
    pa.array(np.array(S, "f2")),
    pa.chunked_array([], pa.string()),
    sparse.csr_matrix(np.ones((6, 2))),
    sparse.coo_array(np.ones(6)),
    np.ma.masked_all(6, "i1,f8"),
    range(6),
]
