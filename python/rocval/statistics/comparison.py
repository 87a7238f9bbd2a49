"""Tests on one curve or between two."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from rocval import _core
from rocval.errors import InputError, option
from rocval.inputs import hypotheses, options
from rocval.inputs.options import Rng
from rocval.inputs.ranges import Part
from rocval.results import BootstrapEstimate, Estimate, TestResult
from rocval.statistics.area import direction_notes
from rocval.statistics.counted import Counted, notes_of
from rocval.statistics.naming import one_each
from rocval.statistics.resampling import DEFAULT_RESAMPLES, Resampling, requests_with

Alternative = Literal["two-sided", "greater", "less"]
# The core's table says which of these suit which statistic and design.
ComparisonMethod = Literal[
    "auto",
    "delong",
    "wald",
    "indroc",
    "corroc",
    "rockit",
    "hanley-mcneil",
    "hanley-mcneil-kendall",
    "mcnemar",
    "mcnemar-corrected",
    "mcnemar-exact",
    "mcnemar-midp",
    "leisenring-wald",
    "leisenring-score",
    "kosinski",
    "moskowitz-pepe",
    "gu-pepe",
    "log",
    "breslow-day",
    "tarone",
    "bootstrap",
    "bootstrap-percentile",
    "bootstrap-basic",
    "bootstrap-bca",
    "bootstrap-studentized",
    "permutation",
    "permutation-studentized",
    "venkatraman",
]
_PERMUTED = ("permutation", "permutation-studentized", "venkatraman")


class Question(NamedTuple):
    """A test's keywords, as the user gave them."""

    statistic: str
    part: Part | None
    threshold: Any
    prevalence: float | None
    method: ComparisonMethod
    alternative: Alternative
    margin: hypotheses.Margin
    confidence_level: float
    n_resamples: int | None
    rng: Rng
    stratify: bool | None
    progress: bool


def test(curves: Sequence[Counted], paired: bool, question: Question) -> TestResult:
    thresholds = one_each(question.threshold, len(curves))
    wanted = [
        requests_with(question.part, curve, [question.statistic], threshold, question.prevalence)[0]
        for curve, threshold in zip(curves, thresholds, strict=True)
    ]
    method = _method(curves, paired, options.text("method", question.method))
    how, subject = _resampling(question), ([curve.counts for curve in curves], wanted, paired)
    hypothesis = hypotheses.checked(question.alternative, question.margin)
    notes = (*notes_of(curves, paired), *orientation(curves, hypothesis))
    with how.progress(question.progress) as advance:
        if len(curves) == 1:
            fields = _core.permutation_test(subject, hypothesis.alternative, how, advance)
            replicates, is_permuted = None, True
        else:
            fields, replicates, is_permuted = _core.compare(
                subject, method, hypothesis, how, advance
            )
    estimate = (
        Estimate._from_core(fields[3], how.level)
        if replicates is None
        else BootstrapEstimate._from_replicates(replicates, how.level, how.seed)
    )
    if is_permuted:
        notes += (f"From {how.n_resamples:,} permutations, seed {how.seed}.",)
    return TestResult._from_core(fields, estimate, notes)


def orientation(curves: Sequence[Counted], hypothesis: hypotheses.Hypothesis) -> tuple[str, ...]:
    """Which way the test looks, and which score seems to point the other way."""
    if len(curves) == 1:
        return (*hypothesis.notes("the statistic"), *direction_notes(curves[0]))
    named = zip(("First", "Second"), curves, strict=True)
    reversals = (f"{which}: {note}" for which, curve in named for note in direction_notes(curve))
    return (*hypothesis.notes(), *reversals)


def _method(curves: Sequence[Counted], paired: bool, name: str) -> str:
    if name in ("indroc", "corroc", "rockit"):
        raise InputError(
            f"{option('method', name)} compares fitted curves. Add {option('model', 'binormal')}."
        )
    # Categories have no Pearson correlation, so Hanley and McNeil take Kendall's for them.
    has_labels = any(curve.scale.labels is not None for curve in curves)
    return f"{name}-kendall" if name == "hanley-mcneil" and paired and has_labels else name


def _resampling(question: Question) -> Resampling:
    what = option("method", question.method), options.OR_BOOTSTRAP
    if not question.method.startswith("bootstrap"):
        options.refuse_unused(*what, stratify=question.stratify)
        if question.method not in _PERMUTED:
            options.refuse_unused(*what, n_resamples=question.n_resamples, rng=question.rng)
    n_resamples = DEFAULT_RESAMPLES if question.n_resamples is None else question.n_resamples
    return Resampling.checked(
        n_resamples, question.rng, question.stratify, question.confidence_level
    )
