"""Simulation studies: how do an estimator and its interval behave in samples like yours?

>>> from rocval import simulate
>>> table = simulate.run(simulate.Binormal(auc=0.9), (10, 200), method=["auto", "delong"], rng=1)
>>> table["coverage"].round(1)
array([1. , 0.8])
"""

from rocval.simulate.generators import (
    Bigamma,
    Binormal,
    Cohort,
    Custom,
    Independent,
    Ordinal,
    Paired,
    sample,
)
from rocval.simulate.roe_metz import RoeMetz
from rocval.simulate.studies import run

__all__ = [
    "Bigamma",
    "Binormal",
    "Cohort",
    "Custom",
    "Independent",
    "Ordinal",
    "Paired",
    "RoeMetz",
    "run",
    "sample",
]
