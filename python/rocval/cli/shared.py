"""The flags that several subcommands have, each declared once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from rocval.cli import flags
from rocval.errors import InputError, option, plural

if TYPE_CHECKING:
    from rocval.inputs.files import File

spelling = flags.together(
    flags.text("--encoding", "NAME", "Unless it is UTF-8, UTF-16 or Windows-1252."),
    flags.text("--decimal", "MARK", "'.' or ',', for numbers such as 1,234.", is_eager=True),
)
reading = flags.together(
    flags.text("--pos-label", "VALUE", "What marks a case, unless it is 1, true or yes."),
    flags.names("--levels", "A,B,C", "The categories, from lowest to highest.", is_eager=True),
    flags.text("--where", "CONDITION", "Only rows that meet it, as in 'age >= 18'."),
    flags.switch("--drop-missing", "Leave out, and count, rows that lack a value."),
    flags.choice("--nan-policy", "raise omit", "omit is --drop-missing."),
    flags.text("--sheet", "NAME", "Of a workbook, if several have the columns."),
    spelling,
)
design = flags.together(
    flags.column("--count", "How many people each row stands for."),
    flags.column("--sample-weight", "Survey or inverse-probability weights."),
    flags.column("--cluster", "Marks rows from one person or site."),
)

_DIRECTION = "Which scores point to a case. The default is higher; it is never inferred."
direction = flags.choice("--direction", "higher lower", _DIRECTION)
directions = flags.choice(
    "--direction", "higher lower", f"{_DIRECTION} Give one for all, or one for each.", repeats=True
)

part = flags.together(
    flags.number_or_pair("--specificity", "X[,Y]", "A value to hold, or a partial area's range."),
    flags.number_or_pair("--sensitivity", "X[,Y]", "The same for sensitivity."),
    flags.choice("--standardize", "mcclish jiang", "Rescales a partial area."),
)
threshold = flags.cutoff("--threshold --cutoff", "X", "The score from which the call is positive.")
alternative = flags.choice("--alternative", "two-sided greater less", "For first minus second.")
margin = flags.number_or_pair("--margin", "X[,Y]", "For equivalence; one-sided, non-inferiority.")
fixed = flags.choice("--fixed", "readers cases", "By default both are random.")
prevalence = flags.number("--prevalence", "SHARE", "Restate for this base rate, such as 0.05.")
confidence_level = flags.number("--confidence-level", "SHARE", "The default is 0.95.")
seed = flags.text("--seed rng", "N", "The default is 0.", type=click.IntRange(0, 2**64 - 1))
no_progress = flags.switch("--no-progress progress", "Show no bar during long work.", False)


def keywords(typed: dict[str, Any]) -> dict[str, Any]:
    """The flags that were typed, as the library takes them."""
    given = {name: value for name, value in typed.items() if value is not None}
    if given.pop("drop_missing", False) and given.setdefault("nan_policy", "omit") != "omit":
        raise InputError("--drop-missing contradicts --nan-policy raise. Give one of them.")
    return given


def pop_scores(given: dict[str, Any]) -> list[str]:
    """Takes out the repeated ``--score``, and leaves one direction or one for each."""
    scores, typed = list(given.pop("score", ())), given.get("direction", ())
    for name in scores:
        if scores.count(name) > 1:
            raise InputError(f"{option('score', name)} is given twice. Give each score once.")
    if len(typed) == 1 or (len(scores) == 1 and len(set(typed)) == 1):
        given["direction"] = typed[0]
    elif typed and len(typed) != len(scores):
        raise InputError(
            f"--direction is given {len(typed)} times for {plural(len(scores), 'score')}. Give it "
            "once for all, or once for each in their order."
        )
    return scores


def pop_files(given: dict[str, Any], *paths: str) -> list[File]:
    """Takes out the flags that say how to read these. Tables named by flags are read alike."""
    from rocval.inputs.files import File

    spelt = {name: given.pop(name, None) for name in ("encoding", "decimal")}
    for name in given.keys() & {"norms", "truth_table", "readings_table"}:
        given[name] = File(given[name], **spelt)
    sheet = given.pop("sheet", None)
    return [File(path, sheet=sheet, **spelt) for path in paths]
