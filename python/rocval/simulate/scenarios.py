"""One cell of the grid: a built-in generator at a size, or the user's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rocval import _core
from rocval.inputs import options
from rocval.inputs.ranges import Part
from rocval.simulate import generators, plugins
from rocval.simulate.generators import Cohort, Custom, Generator, Scores, Size
from rocval.simulate.plugins import Method
from rocval.statistics.naming import one_each
from rocval.statistics.resampling import Resampling


class Plan(NamedTuple):
    """What is done in every scenario."""

    statistic: str
    part: Part | None
    threshold: Any
    prevalence: float | None
    methods: list[Method]
    how: Resampling


class Outcome(NamedTuple):
    truth: float
    is_difference: bool
    findings: list[Sequence[_core.Floats]]
    """For each method, its estimates, standard errors and two limits."""


def with_errors(measures: Iterable[tuple[str, list[float]]], prefix: str = "") -> dict[str, float]:
    """Each measure, followed by its Monte Carlo error."""
    return {
        f"{prefix}{name}{suffix}": number
        for name, numbers in measures
        for suffix, number in zip(("", "_mcse"), numbers, strict=True)
    }


def _unwatched(_: float) -> None:
    pass


class BuiltIn:
    def __init__(self, generator: Generator, size: Size) -> None:
        self._generator, self._size = generator, size
        self._core = generators.scenario(generator, size)
        if isinstance(size, Cohort):
            cases, controls = size.n * size.base_rate, size.n * (1 - size.base_rate)
        else:
            cases, controls = map(int, size)
        self.labels = _labels(generator, cases, controls, fixed=not isinstance(size, Cohort))

    def __reduce__(self) -> tuple[Any, ...]:
        return BuiltIn, (self._generator, self._size)

    def simulate(self, plan: Plan, numbers: range, advance: _core.Advance = _unwatched) -> Outcome:
        """Named methods run in the core, and the user's own then get the very same studies."""
        is_difference, thresholds = not isinstance(self._generator, Scores), None
        if plan.threshold is not None:
            given = one_each(plan.threshold, 1 + is_difference)
            thresholds = [options.real("threshold", given[place]) for place in (0, -1)]
        asked = plan.statistic, plan.part or thresholds, plan.prevalence
        names = [method for method in plan.methods if isinstance(method, str)]
        functions = [method for method in plan.methods if callable(method)]
        named, own = [], []
        if names:
            watcher, span = _unwatched if functions else advance, (numbers.start, numbers.stop)
            named = _fours(self._core.run(asked, names, span, plan.how, watcher))
        if functions:
            seed, generator = plan.how.seed, self._generator
            studies = ((n, generators.study(generator, self._core, seed, n)) for n in numbers)
            own = _in_python(studies, plan._replace(methods=[*functions]), advance)
        findings = [(own if callable(method) else named).pop(0) for method in plan.methods]
        return Outcome(self._core.truth(asked), is_difference, findings)


class Own:
    def __init__(self, generator: Custom) -> None:
        self._generator, self.labels = generator, _labels(generator, np.nan, np.nan, fixed=None)

    def simulate(self, plan: Plan, numbers: range, advance: _core.Advance = _unwatched) -> Outcome:
        def study(number: int) -> Any:
            return self._generator.generate(np.random.default_rng([plan.how.seed, number]))

        findings = _in_python(((number, study(number)) for number in numbers), plan, advance)
        return Outcome(float(self._generator.truth), len(plugins.parts(study(0))[0]) > 2, findings)


def _labels(generator: object, cases: float, controls: float, fixed: bool | None) -> dict[str, Any]:
    return {"scores": repr(generator), "n_cases": cases, "n_controls": controls, "fixed": fixed}


def _in_python(
    studies: Iterator[tuple[int, Any]], plan: Plan, advance: _core.Advance
) -> list[Sequence[_core.Floats]]:
    asked = plan.statistic, plan.part, plan.threshold, plan.prevalence
    return _fours(plugins.findings(studies, plan.methods, asked, plan.how, advance))


def _fours(columns: list[_core.Floats]) -> list[Sequence[_core.Floats]]:
    return [columns[start : start + 4] for start in range(0, len(columns), 4)]
