"""How many readers and cases a study of two modalities needs."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, nan
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rocval import _core
from rocval.errors import InputError, option, plural
from rocval.inputs import hypotheses, options
from rocval.power.plan import Plan, left_out

if TYPE_CHECKING:
    from rocval._core.readers import Variability
    from rocval.readers.request import Fixed
    from rocval.statistics.comparison import Alternative

_MOST_READERS = 10_000
_MOST_CASES = 100_000_000


class _Basis(NamedTuple):
    variability: Variability
    diseased: float
    """The share of the cases that are."""
    method: str
    per_lesion: float | None = None
    """The diseased cases that are worth one independent lesion, if the error is stated for one
    such lesion and not for one case of any kind."""
    notes: tuple[str, ...] = ()

    def n_diseased(self, n_total: int) -> int:
        return max(round(n_total * self.diseased), 1)

    def units(self, n_total: int) -> float:
        return self.n_diseased(n_total) / self.per_lesion if self.per_lesion else n_total

    def n_total(self, units: float) -> int:
        if not self.per_lesion:
            return int(units)
        diseased = ceil(round(units * self.per_lesion, 6))
        return ceil(round(diseased / self.diseased, 6))


@dataclass(frozen=True, kw_only=True)
class ReaderComponents:
    """Obuchowski-Rockette components, from a paper or a conjecture, for a study of this size."""

    modality_reader: float
    error: float
    cov1: float
    cov2: float
    cov3: float
    n_cases: int
    """The diseased cases of the study that the error and the covariances refer to."""
    n_controls: int

    def __post_init__(self) -> None:
        for name in ("modality_reader", "error", "cov1", "cov2", "cov3"):
            vars(self)[name] = _number(name, getattr(self, name), -1e6, 1e6)
        options.whole_number("n_cases", self.n_cases, 1, _MOST_CASES)
        options.whole_number("n_controls", self.n_controls, 0, _MOST_CASES)

    def _basis(self) -> _Basis:
        total = self.n_cases + self.n_controls
        shared = total * max(self.cov2 - self.cov3, 0)
        own = total * (self.error - self.cov1) - shared
        variability = (self.modality_reader, shared, own, False)
        return _Basis(variability, self.n_cases / total, "Hillis, Obuchowski and Berbaum")


@dataclass(frozen=True, kw_only=True)
class ReaderConjecture:
    """What Obuchowski's (2000) formula asks for when there is no pilot."""

    accuracy: float
    """The AUC, or the sensitivity, that readers are expected to have."""
    range_between: float
    """From the worst of the study's readers to the best."""
    range_within: float
    """Between two readings of the same cases by one reader."""
    r1: float
    """The correlation of one reader's errors under the two modalities."""
    r2: float = 0.3
    """That of two readers under one modality."""
    r3: float = 0.3
    """That of two readers under different modalities."""
    r_between: float = 0.8
    """That of readers' true accuracies under the two modalities."""
    ratio: float = 1.0
    """Normal cases for each diseased one."""
    metric: Literal["auc", "sensitivity"] = "auc"
    ranges: Literal["normal", "quarter"] = "normal"
    """A range is that expected of normal variables, or four standard deviations."""
    lesions: float = 1.0
    """In each diseased case, on average."""
    lesion_correlation: float = 0.0

    def __post_init__(self) -> None:
        options.share("accuracy", self.accuracy)
        options.one_of("metric", self.metric, ("auc", "sensitivity"))
        options.one_of("ranges", self.ranges, ("normal", "quarter"))
        correlations = ("r1", "r2", "r3", "r_between", "lesion_correlation")
        for name in ("range_between", "range_within", *correlations):
            vars(self)[name] = _number(name, getattr(self, name), 0, 1)
        _number("ratio", self.ratio, 0.001, 1000)
        _number("lesions", self.lesions, 1, 1000)
        if not 0 <= self.r2 - self.r3 < 1 - self.r1:
            raise InputError("r2 - r3 must be at least 0 and less than 1 - r1. Check those three.")

    def _basis(self) -> _Basis:
        error = self.accuracy * (1 - self.accuracy)
        if self.metric == "auc":
            error = _core.readers.variance_of_area(self.accuracy, self.ratio)
        per_lesion = (1 + (self.lesions - 1) * self.lesion_correlation) / self.lesions
        shared = error * (self.r2 - self.r3)
        ranges = (self.range_between, self.range_within, self.r_between, self.ranges == "quarter")
        variability = (ranges, shared, error * (1 - self.r1) - shared, False)
        return _Basis(variability, 1 / (1 + self.ratio), "Obuchowski", per_lesion)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ReaderPlan(Plan):
    """A :class:`Plan` in which every reader reads every case under both modalities."""

    n_readers: int
    n_total: int
    """``n_cases``, which are the diseased, and ``n_controls`` together."""
    se: float
    """Of the difference."""
    df: float

    def _sizes(self) -> str:
        cases = f"{self.n_cases:,} diseased, {self.n_controls:,} normal"
        return f"{plural(self.n_readers, 'reader')} and {plural(self.n_total, 'case')} ({cases})"


def readers(
    pilot: Any,
    *,
    n_readers: int | None = None,
    n_total: int | None = None,
    difference: float | None = None,
    power: float | None = None,
    fixed: Fixed = None,
    alternative: Alternative = "two-sided",
    margin: hypotheses.Margin = None,
    alpha: float = 0.05,
) -> ReaderPlan:
    """Plans a fully crossed reader study of two modalities. Leave out the one quantity to find.

    Parameters
    ----------
    pilot
        A study, or what :func:`rocval.readers.analyze` gave for it, with any figure of merit.
        The planned study has its mix of cases [1]_, and after the DBM method its formula [2]_.
        Or :class:`ReaderComponents`, or a :class:`ReaderConjecture` [3]_.
    n_total
        The cases, diseased and normal together.
    difference
        The true one, first modality minus second.
    alternative, margin, fixed
        As the study will be analysed.

    References
    ----------
    .. [1] Hillis, Obuchowski and Berbaum (2011), Academic Radiology 18, 129-142.
    .. [2] Hillis and Berbaum (2004), Academic Radiology 11, 1260-1273.
    .. [3] Obuchowski (2000), American Journal of Roentgenology 175, 603-608.

    Examples
    --------
    >>> guess = ReaderConjecture(accuracy=0.8, range_between=0.1, range_within=0.03, r1=0.6)
    >>> plan = readers(guess, n_readers=10, difference=0.06, power=0.8)
    >>> plan.n_cases == plan.n_controls, 0.8 <= plan.power < 0.81
    (True, True)
    """
    from rocval.readers.request import held_fixed

    solved = left_out(n_readers=n_readers, n_total=n_total, difference=difference, power=power)
    held, hypothesis = held_fixed(fixed), hypotheses.checked(alternative, margin)
    basis = pilot._basis() if isinstance(pilot, ReaderComponents | ReaderConjecture) else _of(pilot)
    given = dict.fromkeys(("readers", "cases", "difference", "power"), nan)
    if n_readers is not None:
        fewest = 1 if held == "readers" else 2
        given["readers"] = options.whole_number("n_readers", n_readers, fewest, _MOST_READERS)
    if n_total is not None:
        n_total = options.whole_number("n_total", n_total, 4, _MOST_CASES)
        given["cases"] = basis.units(n_total)
    if difference is not None:
        given["difference"] = _number("difference", difference, -1e6, 1e6)
    if power is not None:
        given["power"] = options.share("power", power)
    level = options.share("alpha", alpha)
    test = held, hypothesis, level
    found, se, df, exact = _core.readers.plan(basis.variability, list(given.values()), *test)
    if n_total is None:
        n_total = basis.n_total(found[1])
        whole = [found[0], basis.units(n_total), found[2], nan]
        found, se, df, _ = _core.readers.plan(basis.variability, whole, *test)
    diseased = basis.n_diseased(n_total)
    notes = basis.notes
    if found[0] < 5 and held != "readers":
        notes += ("With fewer than five readers, the test's level depends much on the study.",)
    effects = "random readers and cases" if fixed is None else f"fixed {held}"
    return ReaderPlan(
        solved=solved,
        power=found[3],
        n_readers=int(found[0]),
        n_total=n_total,
        n_cases=diseased,
        n_controls=n_total - diseased,
        difference=found[2],
        se=se,
        df=df,
        alpha=level,
        alternative=hypothesis.alternative,
        method=f"{basis.method}, {effects}",
        exact_cases=exact and exact * (basis.per_lesion or basis.diseased),
        notes=notes,
    )


def _of(pilot: Any) -> _Basis:
    from rocval.readers import Analysis, analyze

    found = pilot if isinstance(pilot, Analysis) else analyze(pilot)
    design = found.design
    parts = dict(zip(found.components["component"], found.components["value"], strict=True))
    if design.name != "fully crossed" or "modality_reader" not in parts:
        raise InputError(
            "A pilot is a fully crossed study of two modalities or more and two readers or more, "
            f"analysed with {option('method', 'or')} or {option('method', 'dbm')}. Otherwise plan "
            f"from components, such as {option('modality_reader')} (ReaderComponents)."
        )
    # A sensitivity rests on the diseased alone, and the planned study has as large a share of them.
    total = design.n_diseased + design.n_normal
    if "cov1" in parts:
        del parts["reader"]
        basis = ReaderComponents(
            **parts, n_cases=design.n_diseased, n_controls=design.n_normal
        )._basis()
    else:
        shared, own = (total / found.n_cases * parts[it] for it in ("modality_case", "error"))
        variability = (parts["modality_reader"], max(shared, 0), own, True)
        basis = _Basis(variability, design.n_diseased / total, "Hillis and Berbaum")
    if parts["modality_reader"] > 0:
        return basis
    note = (
        "The pilot's modality by reader component is not positive and is taken as 0, which may "
        f"overstate the power. Try the components with a positive {option('modality_reader')}."
    )
    return basis._replace(notes=(note,))


def _number(name: str, value: Any, lowest: float, highest: float) -> float:
    if isinstance(value, bool) or not options.between(value, lowest, highest):
        raise InputError(f"{option(name, value)} is not a number from {lowest:g} to {highest:g}.")
    return float(value)
