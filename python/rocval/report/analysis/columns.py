"""The scores, risks and groups that a request gives, each by its name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from rocval.errors import InputError, option, plural, quoted
from rocval.inputs import matrix
from rocval.inputs.gate import DataOptions
from rocval.report.analysis.describing import name_of

if TYPE_CHECKING:
    from rocval.report.analysis.request import Request

MOST_SCORES = 50


def named(argument: Any, noun: str, request: Request) -> dict[str, Any]:
    """One column or several, each by its name. Those without one are numbered from 1."""
    given = cast(DataOptions, request.data_options)
    if isinstance(argument, Mapping):
        pairs = [(str(name), values) for name, values in argument.items()]
    elif given.get("data") is None and matrix.is_list_of_columns(argument, request.y_true):
        pairs = [(name_of(values, ""), values) for values in argument]
    elif matrix.is_matrix(argument, given):
        columns = matrix.named_scores(request.y_true, argument, given).items()
        pairs = [(name if isinstance(name, str) else "", values) for name, values in columns]
    else:
        return {name_of(argument, noun): argument}
    if not 0 < len(pairs) <= MOST_SCORES:
        raise InputError(
            f"There are {plural(len(pairs), noun)}. Give 1 to {MOST_SCORES}, a column each."
        )
    by_name = {name or f"{noun} {n}": values for n, (name, values) in enumerate(pairs, 1)}
    if len(by_name) < len(pairs):
        raise InputError(f"Two {noun}s have the same name. Give them in a dict, with a name each.")
    return by_name


def groups(request: Request) -> dict[str, Any]:
    by = request.by
    if by is None:
        return {}
    are_names = matrix.are_names(by, cast(DataOptions, request.data_options))
    if are_names and not 0 < len(by) == len(set(map(repr, by))):
        raise InputError(f"{option('by')} takes one or more columns' names, each once.")
    return named(by, "group", request)


def risks(request: Request, scores: Mapping[str, Any]) -> dict[str, Any]:
    if request.risk is None or request.risk is False:
        return {}
    if request.risk is True:
        return dict.fromkeys(scores)
    found = named(request.risk, "risk", request)
    for name in found.keys() & scores.keys():
        by_name = request.data_options.get("data") is not None and found[name] == scores[name]
        if not (by_name or found[name] is scores[name]):
            raise InputError(
                f"A score and a risk are both named {quoted(name)}. Rename one, or if the scores "
                "are the risks, give risk=True."
            )
        found[name] = None
    return found
