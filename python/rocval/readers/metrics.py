"""Figures of merit as users name them, and the keywords that each takes."""

from __future__ import annotations

from sys import float_info
from typing import TYPE_CHECKING, Any, NamedTuple

from rocval.errors import InputError, listed, option
from rocval.inputs import options, ranges

if TYPE_CHECKING:
    from rocval.readers.study import Study


class Metric(NamedTuple):
    """As the core takes it, and in words."""

    name: str
    words: str
    part: ranges.Part | None = None
    threshold: float | None = None
    noise: float | None = None
    model: str | None = None


class _Entry(NamedTuple):
    words: str
    paradigm: str | None = None
    keywords: tuple[str, ...] = ()
    """Where on the curve it is taken: at most one of these."""
    needs_one: bool = False


_CATALOGUE = {
    "auc": _Entry("AUC"),
    "partial_auc": _Entry("partial AUC", None, ("specificity", "sensitivity"), True),
    "sensitivity": _Entry("sensitivity", None, ("threshold", "specificity"), True),
    "specificity": _Entry("specificity", None, ("threshold", "sensitivity"), True),
    "lroc": _Entry("LROC area", "lroc", ("fpf",)),
    "correct_localization": _Entry("correct localisation", "lroc", ("fpf", "threshold"), True),
    "wafroc": _Entry("weighted AFROC area", "froc"),
    "afroc": _Entry("AFROC area", "froc"),
    "wafroc1": _Entry("weighted AFROC1 area", "froc"),
    "afroc1": _Entry("AFROC1 area", "froc"),
    "inferred_roc": _Entry("AUC", "froc"),
    "froc": _Entry("FROC area", "froc", ("false_marks",), True),
    "lesion_fraction": _Entry("share of lesions marked", "froc", ("threshold", "false_marks")),
    "false_marks": _Entry("false marks per case", "froc", ("threshold",)),
    "false_marks_normal": _Entry("false marks per normal case", "froc", ("threshold",)),
}
METRICS = tuple(_CATALOGUE)

DEFAULTS = {"roc": "auc", "lroc": "lroc", "froc": "wafroc"}
_NEEDS = {"lroc": "a column 'localized', which says whether the disease was found", "froc": "marks"}
# What is unmarked is rated minus infinity, and so is all that lies below this.
_ANY_MARK = -float_info.max


def resolve(study: Study, metric: Any, model: Any, standardize: Any, **where: Any) -> Metric:
    """``where`` holds the keywords that pick a place on the curve."""
    name = DEFAULTS[study.paradigm] if metric is None else metric
    options.one_of("metric", name, METRICS)
    entry, given = _CATALOGUE[name], [key for key, value in where.items() if value is not None]
    if entry.paradigm not in (None, study.paradigm):
        raise InputError(
            f"{option('metric', name)} is for a study with {_NEEDS[entry.paradigm or '']}. "
            f"For this one, use {option('metric', DEFAULTS[study.paradigm])}."
        )
    if name in ("wafroc", "afroc") and not study.n_normal:
        raise InputError(
            f"The {entry.words} needs normal cases, and the study has none. Use "
            f"{option('metric', name + '1')}, which takes false marks from every case."
        )
    counts_marks = study.paradigm == "froc" and "threshold" in entry.keywords
    _check_keywords(name, entry, given, needs_one=entry.needs_one and not counts_marks)
    if name != "partial_auc" and standardize is not None and standardize is not False:
        raise InputError(f"{option('standardize')} is for {option('metric', 'partial_auc')}.")
    found = Metric("auc" if name == "inferred_roc" else name, entry.words)
    match given:
        case ["specificity" | "sensitivity"]:
            part = ranges.for_statistic(
                name, where["specificity"], where["sensitivity"], standardize
            )
            found = found._replace(part=part, words=part.describe() if part else found.words)
        case ["threshold"]:
            rating = study.threshold(where["threshold"])
            rating = max(rating, _ANY_MARK) if counts_marks else rating
            words = f"{entry.words} at rating {where['threshold']}"
            found = found._replace(threshold=rating, words=words)
        case [keyword]:
            found = _at_noise(found, keyword, where[keyword])
        case _ if counts_marks:
            found = found._replace(threshold=_ANY_MARK)
    if (study.paradigm == "froc" and entry.paradigm is None) or name == "inferred_roc":
        found = found._replace(words=f"{found.words} of each case's highest mark")
    if model is not None:
        found = found._replace(model=options.text("model", model), words=f"{model} {found.words}")
    return found


def _check_keywords(name: str, entry: _Entry, given: list[str], needs_one: bool) -> None:
    for keyword in given:
        if keyword not in entry.keywords:
            takers = [repr(it) for it, other in _CATALOGUE.items() if keyword in other.keywords]
            raise InputError(
                f"{option(keyword)} is for the metric {listed(takers, 10, 'or')}, not for {name!r}."
            )
    if len(given) > 1 or (needs_one and not given):
        choices = listed(map(option, entry.keywords), last="or")
        one = "one of " if len(entry.keywords) > 1 else ""
        raise InputError(
            f"{option('metric', name)} takes {one}{choices}, to say where it is taken."
        )


def _at_noise(metric: Metric, keyword: str, value: Any) -> Metric:
    is_area, most = metric.name in ("lroc", "froc"), 1 if keyword == "fpf" else 1_000_000
    is_number = options.within(value, -1, most + 1) and not isinstance(value, bool)
    if not is_number or not (1e-8 if is_area else 0) <= value <= most:
        least = "above 0" if is_area else "of 0 or more"
        raise InputError(f"{option(keyword, value)} is not a number {least} and at most {most:,}.")
    amount = f"false-positive fraction {value:g}"
    amount = amount if keyword == "fpf" else f"{value:g} false marks per case"
    words = f"{metric.words} {'up to' if is_area else 'at'} {amount}"
    return metric._replace(noise=float(value), words=words)
