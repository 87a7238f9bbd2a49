"""The flags that open a reader study and choose its figure of merit."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from rocval.cli import flags
from rocval.cli.flags import once
from rocval.errors import InputError, option

_Command = TypeVar("_Command", bound=Callable[..., Any])

_NUMBERS = {"fpf", "false_marks", "null"}
_NUMBERS_OR_PAIRS = {"specificity", "sensitivity", "margin"}
_LISTS = {"modalities", "readers", "occasions"}


def choice(name: str, choices: str, help_: str) -> Callable[[_Command], _Command]:
    return once(name, type=click.Choice(choices.split()), help=help_)


_OPTIONS: list[Callable[[Any], Any]] = [
    once("--modality", metavar="COL", help="Columns are found by name. These flags give others."),
    once("--reader", metavar="COL"),
    once("--case", metavar="COL"),
    once("--truth", metavar="COL"),
    once("--rating", metavar="COL"),
    once("--occasion", metavar="COL", help="Tells a reader's repeat readings apart."),
    once("--group", metavar="COL", help="Each reader's group, such as expert or trainee."),
    once("--localized", metavar="COL", help="For LROC: whether the disease was found where it is."),
    once("--lesion", metavar="COL", help="For marks: the lesion, or 0."),
    once("--weight", metavar="COL", help="For marks: each lesion's weight, in the truth table."),
    once("--wide", metavar="COLS", help="Columns of ratings: A,B,C or '{modality}_{reader}'."),
    once("--truth-table", metavar="FILE", help="The cases' truth or, for marks, their lesions."),
    once("--readings-table", metavar="FILE", help="For marks: who read what, unless all read all."),
    choice("--input-format", "table ordbm jafroc imrmc lrc", "Unless FILE's contents show it."),
    once("--pos-label", metavar="VALUE", help="The diseased truth, unless it is 1, true or yes."),
    choice("--direction", "higher lower", "Which ratings mean diseased. The default is higher."),
    once("--levels", metavar="A,B,C", help="The rating's categories, from lowest to highest."),
    click.option(
        "--drop-missing", is_flag=True, help="Leave out, and count, rows that lack a value."
    ),
    choice("--nan-policy", "raise omit", "omit is --drop-missing."),
    once("--where", metavar="CONDITION", help="Selects a table's rows, as in \"site = 'A'\"."),
    once("--modalities", metavar="A,B", help="Analyse only these, as A minus B."),
    once("--readers", metavar="A,B", help="Analyse only these."),
    once("--occasions", metavar="A,B", help="Analyse only these."),
    once("--encoding", metavar="NAME", help="Unless it is UTF-8, UTF-16 or Windows-1252."),
    once("--decimal", metavar="MARK", help="'.' or ',', for numbers such as 1,234."),
    once("--sheet", metavar="NAME", help="The sheet of a workbook that holds the table."),
    once(
        "--metric",
        metavar="NAME",
        help="auc, partial_auc, sensitivity or specificity; for LROC, lroc or "
        "correct_localization; for marks, wafroc, afroc, wafroc1, afroc1, inferred_roc, froc, "
        "lesion_fraction, false_marks or false_marks_normal. The first of each is the default.",
    ),
    once("--threshold", metavar="X", help="The rating from which a reading is positive."),
    once(
        "--specificity", metavar="X[,Y]", help="A value to hold it at, or a partial area's range."
    ),
    once("--sensitivity", metavar="X[,Y]", help="The same for sensitivity."),
    choice("--standardize", "mcclish jiang", "Rescales a partial area."),
    once("--fpf", metavar="SHARE", help="For LROC: the false-positive fraction."),
    once("--false-marks", metavar="X", help="For FROC: false marks per case."),
    once("--model", metavar="NAME", help="Fit curves: binormal, proper, bigamma or contaminated."),
]


def options(command: _Command) -> _Command:
    for add in reversed(_OPTIONS):
        command = add(command)
    return command


def keywords(path: str, typed: dict[str, Any]) -> dict[str, Any]:
    """The flags that were given, as :func:`rocval.readers.report` takes them."""
    from rocval.inputs.files import File

    encoding, decimal, sheet = (typed.pop(it, None) for it in ("encoding", "decimal", "sheet"))
    typed["format"], direction = typed.pop("input_format", None), typed.pop("direction", None)
    pairs = {
        name: text for name in _NUMBERS_OR_PAIRS if (text := typed.pop(name, None)) is not None
    }
    given = flags.keywords(typed, (), typed.pop("drop_missing", False), decimal)
    if direction is not None:
        given["direction"] = direction
    for name in given.keys() & (_NUMBERS if "levels" in given else {*_NUMBERS, "threshold"}):
        given[name] = flags.number(name, given[name], decimal)
    for name, text in pairs.items():
        given[name] = _number_or_pair(name, text)
    for name in given.keys() & _LISTS:
        given[name] = _labels(name, given[name])
    if "{" not in given.get("wide", "{"):
        given["wide"] = _labels("wide", given["wide"])
    if "groups" in given:
        given["groups"] = _groups(given["groups"])
    for name in given.keys() & {"truth_table", "readings_table"}:
        given[name] = File(given[name], encoding=encoding, decimal=decimal)
    return given | {"study": File(path, encoding=encoding, decimal=decimal, sheet=sheet)}


def _number_or_pair(name: str, text: str) -> Any:
    parts = text.split(",")
    if len(parts) == 2 and "." not in text and parts[0].strip() == "0" and parts[1].strip() != "1":
        raise InputError(f"{option(name, text)} reads as a pair. Write decimals with a point.")
    numbers = tuple(flags.number(name, part, ".") for part in parts)
    return numbers if len(numbers) > 1 else numbers[0]


def _labels(name: str, text: str) -> list[str]:
    try:
        return flags.levels(text)
    except InputError:
        raise InputError(f"{option(name, text)} has an empty name. List them as A,B,C.") from None


def _groups(texts: tuple[str, ...]) -> dict[str, str]:
    group_of: dict[str, str] = {}
    for text in texts:
        group, _, members = text.partition("=")
        if not group.strip() or not members:
            raise InputError(f"{option('groups', text)} is no group. Write it as expert=1,3,5.")
        for reader in _labels("groups", members):
            if group_of.setdefault(reader, group.strip()) != group.strip():
                raise InputError(f"--groups puts reader {reader!r} in two groups. Choose one.")
    return group_of
