"""The analysis of a reader study."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from rocval import _core
from rocval.errors import InputError, option, quoted
from rocval.inputs import hypotheses, options, ranges
from rocval.readers import metrics, remarks, tables
from rocval.readers.labels import plain
from rocval.readers.options import StudyOptions
from rocval.readers.request import Covariance, Fixed, Interval, Method, Request
from rocval.readers.result import Analysis
from rocval.readers.study import Study, as_study
from rocval.statistics.progress import Progress

if TYPE_CHECKING:
    from rocval.statistics.comparison import Alternative
    from rocval.tools.many import Correction


def analyze(
    study: Any,
    metric: str | None = None,
    covariance: Covariance | None = None,
    *,
    method: Method = "or",
    fixed: Fixed = None,
    threshold: Any = None,
    specificity: ranges.Rates = None,
    sensitivity: ranges.Rates = None,
    standardize: ranges.Standardize = None,
    fpf: float | None = None,
    false_marks: float | None = None,
    model: str | None = None,
    algorithm: Any = None,
    groups: Mapping[Any, Any] | None = None,
    null: float | None = None,
    alternative: Alternative = "two-sided",
    margin: hypotheses.Margin = None,
    correction: Correction = "holm",
    interval: Interval = "auto",
    truncate: bool = True,
    confidence_level: float = 0.95,
    n_resamples: int | None = None,
    rng: options.Rng = None,
    progress: bool = True,
    **study_options: Unpack[StudyOptions],
) -> Analysis:
    """Do modalities differ, for readers and cases like these?

    Parameters
    ----------
    study
        What :func:`read` gave, or a long frame with ``modality``, ``reader``, ``case``,
        ``truth`` and ``rating``. The design is inferred from who read what.
    metric
        The figure of merit: by default ``"auc"``, ``"lroc"`` if the disease was to be localized,
        and ``"wafroc"`` for free-response marks. Also ``"partial_auc"``, ``"sensitivity"``,
        ``"specificity"``, ``"correct_localization"``, ``"afroc"``, ``"afroc1"``, ``"wafroc1"``,
        ``"inferred_roc"``, ``"froc"``, ``"lesion_fraction"``, ``"false_marks"`` and
        ``"false_marks_normal"``.
    covariance
        ``"jackknife"`` (the default), ``"delong"``, ``"unbiased"`` or ``"bootstrap"``.
    method
        ``"or"`` is Obuchowski and Rockette's [1]_ with Hillis's degrees of freedom [2]_, ``"dbm"``
        Dorfman, Berbaum and Metz's [3]_, and ``"gallas"`` the U-statistic method [4]_.
    fixed
        ``"readers"`` or ``"cases"`` confines the conclusion to those of this study.
    threshold, specificity, sensitivity, standardize, fpf, false_marks
        Where on the curve the figure of merit is taken: at a rating, at a rate or over a range
        of it, at a false-positive fraction, or at so many false marks per case.
    model
        Takes the figure of merit from a fitted curve, such as ``"binormal"`` or ``"proper"``.
    algorithm
        The reader that is an algorithm. It is left out of the means and compared with them.
    groups
        Each reader's group, unless the study has a column of them.
    null
        What each modality is tested against, in place of chance.
    alternative, margin
        For each difference, first minus second. With a margin, ``"greater"`` tests that the first
        is not worse by that much, ``"less"`` that the second is not, and ``"two-sided"`` both.
    correction
        How ``adjusted_pvalue`` allows for the number of pairs.
    interval
        For a reader's value, and the mean of a modality or a group. ``"wald"`` is that of MRMCaov,
        RJafroc and iMRMC, so many standard errors each way, which covers too seldom near the top
        of the scale. No difference or p-value depends on it.
    n_resamples
        For the bootstrap; 1,999 unless given.
    truncate
        Whether cov2 - cov3 counts as at least 0 with fixed readers, and in the modality by reader
        component. RJafroc does that and MRMCaov does not.

    References
    ----------
    .. [1] Obuchowski and Rockette (1995), Communications in Statistics: Simulation and
       Computation 24, 285-308.
    .. [2] Hillis (2007), Statistics in Medicine 26, 596-619.
    .. [3] Dorfman, Berbaum and Metz (1992), Investigative Radiology 27, 723-731.
    .. [4] Gallas (2006), Academic Radiology 13, 353-362.

    Examples
    --------
    >>> readings = {
    ...     "reader": list("AAAABBBB"),
    ...     "case": [1, 2, 3, 4, 5, 6, 7, 8],
    ...     "truth": [0, 0, 1, 1, 0, 0, 1, 1],
    ...     "rating": [1, 3, 2, 4, 1, 2, 3, 4],
    ... }
    >>> found = analyze(readings)
    >>> found.design.name, found.readers["value"].tolist(), found.test.estimate.value
    ('cases nested in readers', [0.75, 1.0], 0.875)
    """
    study = as_study(study, **study_options)
    chosen = metrics.resolve(
        study,
        metric,
        model,
        standardize,
        threshold=threshold,
        specificity=specificity,
        sensitivity=sensitivity,
        fpf=fpf,
        false_marks=false_marks,
    )
    if null is not None and not options.within(null, -1e300, 1e300):
        raise InputError(f"{option('null', null)} is not a number, such as 0.8.")
    rival = None if algorithm is None else study.index("reader", algorithm)
    group_labels, group_codes = _groups(study, groups, rival)
    hypothesis = hypotheses.checked(alternative, margin)
    how = covariance, method, fixed, hypothesis, interval, confidence_level
    request = replace(
        Request.checked(chosen, *how, n_resamples, rng),
        truncate=options.flag("truncate", truncate),
        correction=options.text("correction", correction),
        null=None if null is None else float(null),
        algorithm=rival,
        groups=group_codes,
    )
    shown = options.flag("progress", progress) and request.covariance == "bootstrap"
    with Progress(request.n_resamples, "resamples", shown) as advance:
        found = _core.readers.analyze(study, study._labels(), request, advance)
    return remarks.added(tables.analysis(found, study, request, group_labels), study, request)


def _groups(
    study: Study, groups: Any, algorithm: int | None
) -> tuple[tuple[Any, ...], list[int] | None]:
    """The groups' labels, and each reader's code."""
    if groups is None:
        return study.groups, None if study.reader_group is None else study.reader_group.tolist()
    if not isinstance(groups, Mapping) or not all(
        isinstance(plain(group), str | int | float) and group == group for group in groups.values()
    ):
        raise InputError(
            f"{option('groups')} gives the name of each reader's group, such as "
            "{1: 'expert', 2: 'trainee'}."
        )
    of_reader = {study.index("reader", reader): plain(group) for reader, group in groups.items()}
    labels = tuple(dict.fromkeys(it for reader, it in of_reader.items() if reader != algorithm))
    codes = [0] * len(study.readers)
    for reader, name in enumerate(study.readers):
        if reader == algorithm:
            continue
        if reader not in of_reader:
            raise InputError(f"Reader {quoted(name)} has no group. Give one in {option('groups')}.")
        codes[reader] = labels.index(of_reader[reader])
    if len(labels) < 2:
        raise InputError(f"{option('groups')} puts every reader in one group. Give two or more.")
    return labels, codes
