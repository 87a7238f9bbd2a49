"""Running a grid of scenarios."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from math import nan
from typing import Any

from rocval import _core
from rocval.errors import InputError, option, quoted
from rocval.inputs import options, ranges
from rocval.inputs.containers import is_number, is_several
from rocval.inputs.ranges import Rates, Standardize
from rocval.results import Table
from rocval.simulate.generators import Custom, Generator, Size
from rocval.simulate.plugins import Method
from rocval.simulate.scenarios import BuiltIn, Outcome, Own, Plan, with_errors
from rocval.statistics import executors
from rocval.statistics.indicators import INDICATORS
from rocval.statistics.naming import check_statistics
from rocval.statistics.progress import Progress
from rocval.statistics.resampling import Resampling

_CHANCE = {"auc": 0.5, "youden": 0, "dor": 1, "risk_ratio": 1, "lr_positive": 1, "lr_negative": 1}
_CHANCE |= dict.fromkeys(["ppv_skill", "nnd_skill", "npv_skill", "nsd_skill"], 0)


def run(
    scores: Generator | Custom | Iterable[Generator | Custom],
    sizes: Size | Iterable[Size] | None = None,
    statistic: str = "auc",
    *,
    threshold: Any = None,
    specificity: Rates = None,
    sensitivity: Rates = None,
    standardize: Standardize = None,
    prevalence: float | None = None,
    method: Method | Sequence[Method] | Mapping[str, Method] = "auto",
    n_studies: int = 1000,
    null: float | None = None,
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: options.Rng = None,
    progress: bool = True,
    executor: executors.Executor = None,
) -> Table:
    """Simulates every generator at every size, and analyses each study by every method.

    Parameters
    ----------
    scores
        One generator or several.
    sizes
        One or several of ``(cases, controls)`` and :class:`Cohort`. A :class:`Custom` generator
        sets its own size.
    statistic
        ``"auc"``, or an indicator at ``threshold``. For two scores it is their difference.
    specificity, sensitivity, standardize
        A range for ``"partial_auc"``, as in :meth:`rocval.Curve.partial_auc`. Or one value, at
        which the other rate is read: ``statistic="sensitivity", specificity=0.9``.
    method
        One or several of: a method that the statistic or comparison takes (``"auto"``,
        ``"delong"`` ...); ``"bootstrap"``, ``"bootstrap-percentile"``, ``"bootstrap-bca"`` ...;
        or your own function. That gets a study's arrays and returns an Estimate, a TestResult,
        a number or ``(value, low, high)``. A dict gives the methods names.
    n_resamples
        For the bootstrap methods; 1,999 unless given.
    null
        Power is the share of intervals that leave out this value. By default it is what a
        useless score or no difference gives, where the statistic has such a value.
    executor
        A Dask client or a ``concurrent.futures`` executor, to run the studies elsewhere.
        ``"dask"`` is the client that is running. The result is exactly the same.

    Returns
    -------
    Table
        A row for each generator, size and method. Unless class sizes are ``fixed``, ``n_cases``
        and ``n_controls`` are expected values. Then come ``truth`` (the population's value),
        ``bias``, ``se`` (the spread of the estimates), ``estimated_se`` (the mean of the method's
        own), ``coverage``, ``width``, ``power`` and ``undefined`` (the share of studies without
        an interval). Each has its Monte Carlo error beside it, as in ``coverage_mcse``.

    References
    ----------
    .. [1] Morris, White and Crowther (2019), Statistics in Medicine 38, 2074-2102.
    """
    part = ranges.for_statistic(statistic, specificity, sensitivity, standardize)
    check_statistics([statistic], threshold, prevalence, part)
    methods, scenarios = _named(method), _grid(scores, sizes)
    how = _resampling(methods.values(), n_resamples, rng, confidence_level)
    studies = options.whole_number("n_studies", n_studies, 2, 100_000_000)
    rate = options.optional_share("prevalence", prevalence)
    null = None if null is None else options.real("null", null)
    rows, jobs = [], []
    for number, scenario in enumerate(scenarios):
        seeded = how._replace(seed=_core.child_seed(how.seed, number))
        plan = Plan(statistic, part, threshold, rate, list(methods.values()), seeded)
        jobs.append(partial(scenario.simulate, plan))
    with (
        Progress(len(scenarios) * studies, "studies", progress) as advance,
        _outcomes(jobs, studies, advance, executor) as outcomes,
    ):
        for scenario, (truth, is_difference, findings) in zip(scenarios, outcomes, strict=True):
            chance = _CHANCE.get(statistic, nan) if part is None else _core.partial.chance(part)
            usual = 0 if is_difference else chance
            for name, columns in zip(methods, findings, strict=True):
                row = {**scenario.labels, "method": name, "truth": truth}
                measures = _core.performance(columns, truth, usual if null is None else null)
                rows.append(row | with_errors(measures))
    notes = _notes(rows, studies, how.seed)
    follows_base_rate = statistic in INDICATORS and INDICATORS[statistic].depends_on_base_rate
    if follows_base_rate and rate is None and any(row["fixed"] for row in rows):
        notes.append(
            "Intervals allow for a base rate that varies. To match them, let the class sizes "
            "vary, as rv.simulate.Cohort does."
        )
    return Table._from_rows(rows, notes)


@contextmanager
def _outcomes(
    jobs: Sequence[Callable[..., Outcome]],
    studies: int,
    advance: _core.Advance,
    executor: executors.Executor,
) -> Iterator[Iterator[Outcome]]:
    def whole(pieces: list[Outcome]) -> Outcome:
        by_method = zip(*(piece.findings for piece in pieces), strict=True)
        return pieces[0]._replace(findings=list(map(executors.joined, by_method)))

    if executor is None:
        yield (job(range(studies), advance) for job in jobs)
        return
    with executors.spread(executor, jobs, studies, advance) as answers:
        yield map(whole, answers)


def _named(method: Any) -> dict[str, Method]:
    several = is_several(method)
    given = list(
        method.values() if isinstance(method, Mapping) else method if several else [method]
    )
    if not given or not all(isinstance(each, str) or callable(each) for each in given):
        raise InputError(f"method is {quoted(method)}. Give names, or functions of a study.")
    names = [
        getattr(it, "__name__", "own") if callable(it) else options.text("method", it)
        for it in given
    ]
    named = dict(zip(method if isinstance(method, Mapping) else names, given, strict=True))
    if len(named) < len(given):
        raise InputError("Two methods have the same name. Give a dict from names to methods.")
    return named


def _grid(scores: Any, sizes: Any) -> list[BuiltIn | Own]:
    generators = list(scores) if is_several(scores) else [scores]
    each_size = list(sizes) if is_several(sizes) else [sizes]
    if not generators or not each_size:
        raise InputError("There is nothing to simulate. Give at least one generator and one size.")
    if is_several(sizes) and all(map(is_number, each_size)):
        each_size = [tuple(each_size)]
    if sizes is not None and all(isinstance(generator, Custom) for generator in generators):
        raise InputError("A Custom generator sets its own size. Leave sizes out.")
    scenarios: list[BuiltIn | Own] = []
    for generator in generators:
        if isinstance(generator, Custom):
            scenarios.append(Own(generator))
        else:
            scenarios += [BuiltIn(generator, size) for size in each_size]
    return scenarios


def _resampling(
    methods: Collection[Method], n_resamples: int | None, rng: options.Rng, level: float
) -> Resampling:
    resampled = any(isinstance(name, str) and name.startswith("bootstrap") for name in methods)
    if n_resamples is not None and not resampled:
        raise InputError(f"No method here has a use for {option('n_resamples')}. Leave it out.")
    if options.share("confidence_level", level) != 0.95 and all(map(callable, methods)):
        raise InputError("confidence_level cannot reach your own methods. Set it inside them.")
    return Resampling.checked(1999 if n_resamples is None else n_resamples, rng, None, level)


def _notes(rows: list[dict[str, Any]], studies: int, seed: int) -> list[str]:
    notes = [f"{studies:,} studies a scenario, seed {seed}."]
    if any(row["undefined"] for row in rows):
        notes.append("Studies without an interval are left out of coverage, width and power.")
    if any(row["power"] != row["power"] for row in rows):
        notes.append("Power is undefined without intervals, or without a null value to test.")
    if any(abs(row["bias"]) == float("inf") for row in rows):
        notes.append("Some estimates are infinite, so their bias and spread are not finite.")
    return notes
