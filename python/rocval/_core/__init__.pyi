from collections.abc import Callable, Sequence
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from rocval._core import association as association
from rocval._core import calibration as calibration
from rocval._core import cutoffs as cutoffs
from rocval._core import fits as fits
from rocval._core import groups as groups
from rocval._core import multiclass as multiclass
from rocval._core import partial as partial
from rocval._core import power as power
from rocval._core import readers as readers
from rocval._core import stream as stream
from rocval._core import survival as survival
from rocval._core import tools as tools

VERSION: str
OPTIMIZED: bool
BLOCK: int

Floats: TypeAlias = NDArray[np.float64]
# Outcome, scores, whether lower is riskier, count, sampling weight, cluster.
Rows: TypeAlias = tuple[
    NDArray[Any], NDArray[Any], bool, Floats | None, Floats | None, NDArray[Any] | None
]
# A matrix's number of columns, and whether its outcomes and its scores come row by row.
Layout: TypeAlias = tuple[int, tuple[bool, bool]]
# A statistic's name, the lowest positive level or a part (None for the AUC), prevalence.
Request: TypeAlias = tuple[str, int | Part | None, float | None]
# Curves, a request for each, whether they are of the same people.
Subject: TypeAlias = tuple[list[Counts], Sequence[Request], bool]
# Number of resamples, seed, stratify, confidence level.
Resampling: TypeAlias = tuple[int, int, bool | None, float]
# The alternative, and the margin: nothing, a size or two bounds.
Hypothesis: TypeAlias = tuple[str, Sequence[float]]
# The rate that is held, its low and its high end, and the scale.
Part: TypeAlias = tuple[str, float, float, str]
# Told how many more replicates are done.
Advance: TypeAlias = Callable[[float], None]

# Value, se, low, high, method, notes.
EstimateFields: TypeAlias = tuple[float, float, float, float, str, list[str]]
# Statistic, p, df, estimate, method, notes.
TestFields: TypeAlias = tuple[float, float, float | None, EstimateFields, str, list[str]]
# Estimate, replicates, Monte Carlo error of each limit.
BootstrapFields: TypeAlias = tuple[EstimateFields, Floats, tuple[float, float]]

class Unclean(Exception): ...

@final
class Cells:
    @staticmethod
    def from_counts(tp: float, fn_: float, fp: float, tn: float) -> Cells: ...
    @property
    def weights(self) -> list[float]: ...
    def estimate(
        self,
        name: str,
        method: str,
        level: float,
        prevalence: float | None,
        zero_cell: float | None,
    ) -> EstimateFields: ...
    def agreement(
        self, name: str, method: str, level: float, prevalence: float | None
    ) -> EstimateFields: ...
    def test(self, method: str, alternative: str, level: float) -> TestFields: ...

@final
class Counts:
    """Levels run from least to most risky, and pairs are (controls, cases)."""

    @staticmethod
    def from_table(
        scores: NDArray[Any],
        lower_is_riskier: bool,
        weights: Sequence[Floats],
        sampling: tuple[Sequence[Floats], Sequence[float], Sequence[float]] | None,
    ) -> Counts: ...
    @staticmethod
    def from_stored(
        scores: NDArray[Any],
        lower_is_riskier: bool,
        weights: Sequence[Floats],
        sampling: tuple[Sequence[Floats], Sequence[float], Sequence[float]] | None,
    ) -> Counts: ...
    def joined(self, other: Counts) -> Counts: ...
    def __len__(self) -> int: ...
    @property
    def people(self) -> tuple[float, float]: ...
    @property
    def cubes(self) -> tuple[float, float]: ...
    @property
    def area(self) -> float: ...
    @property
    def is_plain(self) -> bool: ...
    @property
    def is_weighted(self) -> bool: ...
    @property
    def is_clustered(self) -> bool: ...
    def n_clusters(self) -> int | None: ...
    def effective_sizes(self) -> tuple[float, float]: ...
    def score(self, level: int) -> float: ...
    def score_bits(self) -> NDArray[np.uint64]: ...
    def weights(self, of_cases: bool) -> Floats: ...
    def squares(self, of_cases: bool) -> Floats: ...
    def auc(self, method: str, level: float) -> EstimateFields: ...
    def table(self, cut: int) -> Cells: ...
    def sweep(self, column: str, prevalence: float | None) -> Floats: ...

@final
class Population:
    @staticmethod
    def binormal(auc: float, sd: float) -> Population: ...
    @staticmethod
    def bigamma(auc: float, shape: float) -> Population: ...
    @staticmethod
    def ordinal(controls: Sequence[float], cases: Sequence[float]) -> Population: ...
    @property
    def auc(self) -> float: ...
    def at_least(self, threshold: float) -> tuple[float, float]: ...
    def pooled_quantile(self, share: float) -> float: ...

# A statistic's name, a threshold for each score or a part (None for the AUC), prevalence.
Asked: TypeAlias = tuple[str, Sequence[float] | Part | None, float | None]

@final
class Scenario:
    def __new__(
        cls,
        first: Population,
        second: Population | None,
        correlation: float | None,
        sizes: tuple[int, int],
        base_rate: float | None,
    ) -> Self: ...
    def truth(self, asked: Asked) -> float: ...
    def generate(self, seed: int, number: int) -> list[tuple[NDArray[np.uint8], Floats]]: ...
    def run(
        self,
        asked: Asked,
        methods: list[str],
        studies: tuple[int, int],
        resampling: Resampling,
        advance: Advance,
    ) -> list[Floats]: ...

def findings(subject: Subject, method: str, resampling: Resampling) -> list[float]: ...
def performance(
    columns: Sequence[Floats], truth: float, null: float
) -> list[tuple[str, list[float]]]: ...
def rejection(pvalues: Floats, alpha: float) -> list[tuple[str, list[float]]]: ...
def child_seed(seed: int, number: int) -> int: ...
def unpickle(kind: str, bytes: bytes) -> object: ...
def thread_count() -> int: ...
def require_bytes(bytes: float, remedy: str) -> None: ...
def instruction_set() -> str: ...
def indicators() -> list[tuple[str, str, str, str, bool, str, str, bool]]: ...
def plain_auc(outcome: object, scores: object) -> float | None: ...
def plain_paired(columns: Sequence[object], question: Sequence[object]) -> TestFields | None: ...
def auc(columns: Rows) -> float: ...
def auc_columns(matrix: Rows, layout: Layout) -> Floats: ...
def auc_intervals(
    matrix: Rows, layout: Layout, method: str, level: float
) -> tuple[Floats, list[tuple[int, str]]]: ...
def count(columns: Rows) -> Counts: ...
def count_paired(scores: list[Rows]) -> list[Counts]: ...
def auc_components(counts: Counts) -> Floats: ...
def text_codes(
    text: NDArray[np.uint8], width: int
) -> tuple[NDArray[np.int64], NDArray[np.uintp]]: ...
def arrow_codes(
    text: NDArray[np.uint8], offsets: NDArray[np.uint64]
) -> tuple[NDArray[np.int64], NDArray[np.uintp]]: ...
def list_codes(list: list[Any]) -> tuple[NDArray[np.int64], list[str]] | None: ...
def maybe_untidy(list: list[Any]) -> list[int]: ...
def in_text_order(list: list[Any]) -> tuple[NDArray[np.int32], list[Any]]: ...
def in_reading_order(list: list[Any]) -> tuple[NDArray[np.int32], list[Any]]: ...
def list_numbers(list: list[Any]) -> NDArray[Any] | None: ...
def distinct_rows(
    columns: Sequence[NDArray[Any]], repeats: NDArray[np.int64] | None
) -> tuple[NDArray[np.uintp], NDArray[np.int64]]: ...
def bootstrap(
    curve: Counts,
    requests: list[Request],
    method: str,
    resampling: Resampling,
    advance: Advance,
    drawn: list[Floats] | None,
) -> list[BootstrapFields]: ...
def bootstrap_function(
    curve: Counts,
    function: Callable[[Counts], float],
    method: str,
    resampling: Resampling,
    advance: Advance,
    drawn: list[Floats] | None,
) -> BootstrapFields: ...
def replicates(
    curve: Counts,
    statistics: list[Request] | Callable[[Counts], float],
    method: str,
    resampling: Resampling,
    span: tuple[int, int],
) -> list[Floats]: ...
def compare(
    subject: Subject, method: str, stated: Hypothesis, resampling: Resampling, advance: Advance
) -> tuple[TestFields, BootstrapFields | None, bool]: ...
def permutation_test(
    subject: Subject, alternative: str, resampling: Resampling, advance: Advance
) -> TestFields: ...
def band(
    curve: Counts,
    specificities: Floats,
    simultaneous: bool,
    resampling: Resampling,
    advance: Advance,
) -> tuple[Floats, Floats, list[str]]: ...
