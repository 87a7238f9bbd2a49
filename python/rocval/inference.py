"""The public functions that resample a curve or compare two."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack, overload

from rocval import _core
from rocval.curve import Curve
from rocval.errors import InputError, option
from rocval.inputs import gate, options, ranges
from rocval.inputs.containers import is_several
from rocval.results import Estimate, TestResult
from rocval.statistics import comparison, counted, resampling
from rocval.statistics.comparison import Alternative, ComparisonMethod, Question
from rocval.statistics.resampling import DEFAULT_RESAMPLES, BootstrapMethod

if TYPE_CHECKING:
    from rocval.fits import Fit
    from rocval.fits.choice import Model
    from rocval.inputs.hypotheses import Margin
    from rocval.inputs.options import Rng
    from rocval.inputs.ranges import Rates, Standardize
    from rocval.results import BootstrapEstimate
    from rocval.statistics.executors import Executor


@overload
def bootstrap(
    curve: Curve,
    statistic: str | Callable[[Curve], Any] = ...,
    n_resamples: int = ...,
    rng: Rng = ...,
    **keywords: Any,
) -> BootstrapEstimate: ...
@overload
def bootstrap(
    curve: Curve,
    statistic: list[str] | tuple[str, ...],
    n_resamples: int = ...,
    rng: Rng = ...,
    **keywords: Any,
) -> dict[str, BootstrapEstimate]: ...
def bootstrap(  # type: ignore[misc]
    curve: Curve,
    statistic: str | Sequence[str] | Callable[[Curve], Any] = "auc",
    n_resamples: int = DEFAULT_RESAMPLES,
    rng: Rng = None,
    *,
    threshold: Any = None,
    specificity: Rates = None,
    sensitivity: Rates = None,
    standardize: Standardize = None,
    prevalence: float | None = None,
    method: BootstrapMethod = "auto",
    confidence_level: float = 0.95,
    stratify: bool | None = None,
    progress: bool = True,
    executor: Executor = None,
) -> BootstrapEstimate | dict[str, BootstrapEstimate]:
    """Resamples the people behind a curve, or whole clusters, and gives an interval.

    Parameters
    ----------
    statistic
        ``"auc"``, an indicator such as ``"ppv"`` at ``threshold``, or an average such as
        ``"average_ppv"``. A list of names gives a dict of estimates from the same replicates. A
        function gets each resampled :class:`Curve` and returns a number or an Estimate; that is
        general, but slow.
    specificity, sensitivity, standardize
        A range for ``"partial_auc"``, as in :meth:`Curve.partial_auc`. Or one value, at which the
        other rate is read: ``statistic="sensitivity", specificity=0.9``.
    rng
        A seed or a NumPy Generator. The same seed gives the same result on any number of threads.
    prevalence
        A base rate, taken as known, for the indicators that depend on one.
    method
        ``"auto"`` is BCa, except that a sample too thin for resampling to hold its level gets
        the analytic interval, with a note. No method gives an interval of zero width.
    stratify
        Whether the numbers of cases and controls are held fixed. By default they are, unless a
        statistic depends on the base rate or is your own function.
    progress
        Whether a run of more than two seconds shows a bar, on a terminal or in a notebook.
    executor
        A Dask client or a ``concurrent.futures`` executor, to draw the replicates elsewhere.
        ``"dask"`` is the client that is running. The result is exactly the same.

    References
    ----------
    .. [1] Efron (1987), Journal of the American Statistical Association 82, 171-185.

    Examples
    --------
    >>> curve = Curve.from_counts([20, 30, 50], [60, 30, 10])
    >>> both = bootstrap(curve, ["auc", "ppv"], threshold=3, rng=1)
    >>> both["ppv"].method, len(both["ppv"].distribution)
    ('BCa bootstrap', 9999)
    """
    subject, name = _counted(curve, "curve"), options.text("method", method)
    how = resampling.Resampling.checked(n_resamples, rng, stratify, confidence_level)
    if callable(statistic):
        if threshold is not None or prevalence is not None:
            raise InputError("Apply the threshold and the prevalence inside your own function.")
        if any(given is not None for given in (specificity, sensitivity, standardize)):
            raise InputError("Choose the part of the curve inside your own function.")
        function = partial(_on_curve, statistic)
        return resampling.of_function(subject, function, name, how, progress, executor)
    several = is_several(statistic)
    names: list[Any] = list(statistic) if several else [statistic]
    if not names:
        raise InputError("statistic is an empty list. Name at least one, such as 'auc'.")
    part = ranges.for_statistics(names, specificity, sensitivity, standardize)
    wanted = resampling.requests_with(part, subject, names, threshold, prevalence)
    estimates = resampling.of_statistics(subject, wanted, name, how, progress, executor)
    return estimates if several else estimates[names[0]]


def _on_curve(statistic: Callable[[Curve], Any], counts: counted.Counted) -> Any:
    return statistic(Curve(counts))


def compare_paired(
    y_true: Any,
    score_a: Any,
    score_b: Any,
    statistic: str = "auc",
    *,
    threshold: Any = None,
    specificity: Rates = None,
    sensitivity: Rates = None,
    standardize: Standardize = None,
    prevalence: float | None = None,
    model: Model | None = None,
    partly_paired: bool = False,
    method: ComparisonMethod = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: Rng = None,
    stratify: bool | None = None,
    progress: bool = True,
    **data_options: Unpack[gate.DataOptions],
) -> TestResult:
    """Do two scores differ on the same people? The estimate is ``score_a``'s minus ``score_b``'s.

    Parameters
    ----------
    statistic
        ``"auc"``, an indicator such as ``"sensitivity"`` at ``threshold``, or an average such as
        ``"average_ppv"``.
    threshold
        One cut-off for both scores, or a pair with one for each.
    specificity, sensitivity, standardize
        A range for ``"partial_auc"``, as in :meth:`Curve.partial_auc`. Or one value, at which the
        other rate is read: ``statistic="sensitivity", specificity=0.9``.
    model
        Compares the curves that this model fits, and gives a :class:`FittedComparison`. The
        statistic may then be ``"parameters"``, for the binormal a and b together, and the method
        ``"wald"``, or ``"corroc"`` (or ``"rockit"``) for the bivariate binormal model.
    partly_paired
        With ``model``, a row that lacks one score still counts towards the other's curve.
    method
        ``"auto"`` combines the two default intervals and their correlation [1]_, and so keeps its
        level in small samples. ``"delong"`` [2]_ is the test that pROC prints, and ``"wald"`` its
        counterpart for an indicator. ``"bootstrap"`` and ``"permutation"`` resample, and
        give way to the default where too few people are behind the difference. The others
        reproduce published tests, and one that does not suit is an error that lists those that do:

        - The AUC: ``"hanley-mcneil"``, and ``"hanley-mcneil-kendall"`` for ratings [3]_.
        - The whole curves, which can differ when their areas do not: ``"venkatraman"`` [7]_.
        - Sensitivity, specificity and accuracy: ``"mcnemar"``, ``"mcnemar-corrected"``,
          ``"mcnemar-exact"`` and ``"mcnemar-midp"`` [4]_, with Tango's interval.
        - Predictive values: ``"leisenring-wald"``, ``"leisenring-score"`` [5]_, ``"kosinski"``
          [6]_ and ``"moskowitz-pepe"``.
        - Likelihood ratios: ``"gu-pepe"``.
        - Any indicator that cannot be negative: ``"log"``.

        ``"moskowitz-pepe"``, ``"gu-pepe"`` and ``"log"`` estimate the first value over the second,
        and ``"leisenring-wald"`` the ratio of their odds. The result then says so.
    alternative
        ``"greater"`` asks whether the first is higher. The interval is two-sided all the same.
    margin
        Tests equivalence within this distance of no difference, or within a pair of bounds. With
        ``alternative="greater"`` it tests that the first is not lower by as much, and with
        ``"less"`` that it is not higher. p is below 0.025 just when the 95% interval shows it.

    References
    ----------
    .. [1] Zou and Donner (2008), Statistics in Medicine 27, 1693-1702.
    .. [2] DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.
    .. [3] Hanley and McNeil (1983), Radiology 148, 839-843.
    .. [4] McNemar (1947), Psychometrika 12, 153-157.
    .. [5] Leisenring, Alonzo and Pepe (2000), Biometrics 56, 345-351.
    .. [6] Kosinski (2013), Statistics in Medicine 32, 964-977.
    .. [7] Venkatraman and Begg (1996), Biometrika 83, 835-848.

    Examples
    --------
    >>> y, a, b = [0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6], [4, 2, 5, 3, 1, 6]
    >>> round(compare_paired(y, a, b, method="delong").pvalue, 3)
    0.157
    """
    # An option either reaches the core or rules out the short way. A test tries every one.
    is_plain = (
        (specificity is None and sensitivity is None and standardize is None)
        and (prevalence is None and model is None and partly_paired is False and margin is None)
        and (n_resamples is None and rng is None and stratify is None)
        and isinstance(progress, bool)
        and not data_options
    )
    asked = statistic, threshold, method, alternative, confidence_level
    if is_plain and (fields := _core.plain_paired((y_true, score_a, score_b), asked)):
        return TestResult._from_core(fields, Estimate._from_core(fields[3], confidence_level), ())
    sample = gate.gather(y_true, {"score_a": score_a, "score_b": score_b}, data_options)
    question = Question(
        statistic,
        ranges.for_statistic(statistic, specificity, sensitivity, standardize),
        threshold,
        prevalence,
        method,
        alternative,
        margin,
        confidence_level,
        n_resamples,
        rng,
        stratify,
        progress,
    )
    if options.flag("partly_paired", partly_paired) and model is None:
        raise InputError(f"Partly paired data need a model. Add {option('model', 'binormal')}.")
    if model is not None:
        from rocval.fits import comparison as fitted

        return fitted.paired(sample, model, partly_paired, question)
    return comparison.test(counted.count_paired(sample), True, question)


def compare_independent(
    curve_a: Curve | Fit,
    curve_b: Curve | Fit,
    statistic: str = "auc",
    *,
    threshold: Any = None,
    specificity: Rates = None,
    sensitivity: Rates = None,
    standardize: Standardize = None,
    prevalence: float | None = None,
    model: Model | None = None,
    method: ComparisonMethod = "auto",
    alternative: Alternative = "two-sided",
    margin: Margin = None,
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: Rng = None,
    stratify: bool | None = None,
    progress: bool = True,
) -> TestResult:
    """Do two curves of different people differ? The options are :func:`compare_paired`'s.

    ``method="delong"`` refers the difference to Student's t with Welch's degrees of freedom,
    as pROC does. Of the published tests, ``"hanley-mcneil"``, ``"venkatraman"`` and ``"log"`` suit
    different people too. For ``statistic="dor"`` there are ``"breslow-day"`` and, with its
    correction, ``"tarone"``; their estimate is the first odds ratio over the second.

    Two fits of one model, or two curves with ``model=``, give a :class:`FittedComparison`. Its
    methods are ``"auto"``, ``"wald"`` and, for the binormal model, ``"indroc"``.

    Examples
    --------
    >>> women, men = Curve.from_counts([5, 15], [30, 10]), Curve.from_counts([9, 11], [24, 16])
    >>> round(compare_independent(women, men).estimate.value, 3)
    0.175
    """
    question = Question(
        statistic,
        ranges.for_statistic(statistic, specificity, sensitivity, standardize),
        threshold,
        prevalence,
        method,
        alternative,
        margin,
        confidence_level,
        n_resamples,
        rng,
        stratify,
        progress,
    )
    if model is None and isinstance(curve_a, Curve) and isinstance(curve_b, Curve):
        return comparison.test([curve_a._counted, curve_b._counted], False, question)
    from rocval.fits import comparison as fitted

    return fitted.independent(_fits({"curve_a": curve_a, "curve_b": curve_b}, model), question)


def permutation_test(
    curve: Curve,
    statistic: str = "auc",
    *,
    threshold: Any = None,
    specificity: Rates = None,
    sensitivity: Rates = None,
    standardize: Standardize = None,
    prevalence: float | None = None,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
    n_resamples: int = DEFAULT_RESAMPLES,
    rng: Rng = None,
    progress: bool = True,
) -> TestResult:
    """Is the score unrelated to the outcome? Shuffles the outcomes among the people.

    The data as observed count as one permutation, so p is never 0. For the AUC this is the
    Mann-Whitney test, exact for ties. It needs independent rows without sampling weights.

    Examples
    --------
    >>> permutation_test(Curve.from_counts([0, 50], [50, 0]), alternative="greater").pvalue
    0.0001
    """
    question = Question(
        statistic=statistic,
        part=ranges.for_statistic(statistic, specificity, sensitivity, standardize),
        threshold=threshold,
        prevalence=prevalence,
        method="permutation",
        alternative=alternative,
        margin=None,
        confidence_level=confidence_level,
        n_resamples=n_resamples,
        rng=rng,
        stratify=None,
        progress=progress,
    )
    return comparison.test([_counted(curve, "curve")], False, question)


def _counted(curve: object, name: str) -> counted.Counted:
    if not isinstance(curve, Curve):
        raise InputError(f"{name} is a {type(curve).__name__}. Give a Curve, from rv.roc(...).")
    return curve._counted


def _fits(given: dict[str, Any], model: Model | None) -> list[Fit]:
    from rocval.fits import Fit, choice

    fits = [each for each in given.values() if isinstance(each, Fit)]
    if not fits:
        curves = [_counted(curve, name) for name, curve in given.items()]
        return [Fit(curve, choice.checked(model)) for curve in curves]
    if len(fits) < len(given) or model is not None:
        raise InputError(f"Give two fits, or two curves with {option('model')}, but not a mixture.")
    return fits
