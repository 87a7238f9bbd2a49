"""``rocval power``."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from rocval.cli import flags, power_readers
from rocval.cli.flags import once, repeated
from rocval.cli.plans import output, show
from rocval.errors import InputError, option, plural

_Command = TypeVar("_Command", bound=Callable[..., Any])

_NUMERIC = {"auc", "auc_a", "auc_b", "value", "n_cases", "power", "ratio", "null", "difference"}
_NUMERIC |= {"alpha", "width", "confidence_level"}
_PAIRS = {"specificity", "sensitivity", "sd", "correlation", "margin"}
_OF_DATA = {"pos_label", "direction", "levels", "count", "sample_weight", "cluster", "where"}
_OF_PILOT = {"outcome", "score", "drop_missing", "encoding", "decimal", *_OF_DATA}


def _together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def apply(command: _Command) -> _Command:
        for add in reversed(options):
            command = add(command)
        return command

    return apply


_size = _together(
    once("--n-cases", metavar="N", help="The number of people with the outcome."),
    once("--ratio", metavar="X", help="Controls for each case. The default is 1, or the pilot's."),
    once("--sd", metavar="X", help="The cases' standard deviation over the controls'. Default 1."),
    once("--specificity", metavar="A,B", help="For a partial area, as in 0.8,1."),
    once("--sensitivity", metavar="A,B", help="For a partial area, as in 0.9,1."),
    once("--standardize", type=click.Choice(["mcclish", "jiang"]), help="Of a partial area."),
)
_test = _together(
    once("--power", metavar="SHARE", help="The chance of success, such as 0.8."),
    _size,
    once("--alpha", metavar="SHARE", help="The test's level: 0.05. With a margin it is one-sided."),
    once("--alternative", type=click.Choice(["two-sided", "greater", "less"])),
    once(
        "--method",
        type=click.Choice(["auto", "wald", "obuchowski", "obuchowski-mcclish"]),
        help="The default is the power of rocval's own test. The others are formulas.",
    ),
    once("--difference", metavar="X", help="With a pilot: the one to detect, if not its own."),
)
_two_curves = _together(
    once("--auc-a", metavar="AUC", help="The first score's conjectured AUC."),
    once("--auc-b", metavar="AUC", help="The second's."),
    once(
        "--margin",
        metavar="X",
        help="Plan for equivalence, or with --alternative greater for non-inferiority.",
    ),
)
_pilot = _together(
    repeated("--pilot", metavar="FILE", help="Data in place of conjectured values."),
    once("--outcome", metavar="COL", help="The pilot's column of what happened."),
    repeated("--score", metavar="COL", help="What predicts it."),
    once(
        "--pos-label", metavar="VALUE", help="The outcome predicted, unless it is 1, true or yes."
    ),
    once("--direction", type=click.Choice(["higher", "lower"]), help="Which means more risk."),
    once("--levels", metavar="A,B,C", help="The score's categories, from lowest to highest."),
    once("--count", metavar="COL", help="How many people each row stands for."),
    once("--sample-weight", metavar="COL", help="Survey or inverse-probability weights."),
    once("--cluster", metavar="COL", help="Marks rows from one person or site."),
    once("--where", metavar="CONDITION", help="Only rows that meet it, as in 'age >= 18'."),
    click.option("--drop-missing", is_flag=True, help="Leave out rows that lack a value."),
    once("--encoding", metavar="NAME", help="Unless it is UTF-8, UTF-16 or Windows-1252."),
    once("--decimal", metavar="MARK", help="'.' or ',', for the pilot's numbers."),
)


@click.group()
def power() -> None:
    """Plan a study. What is left out is worked out.

    \b
    Examples:
      rocval power auc --auc 0.75 --null 0.65 --ratio 4 --power 0.8
      rocval power paired --auc-a 0.85 --auc-b 0.8 --correlation 0.6 --n-cases 150
      rocval power independent --auc-b 0.75 --n-cases 100 --power 0.8
      rocval power precision --statistic sensitivity --value 0.9 --width 0.1
    """


power.add_command(power_readers.readers)


@power.command()
@once("--auc", metavar="AUC", help="The conjectured AUC.")
@once("--null", metavar="X", help="The value to beat. The default is chance.")
@_together(_test, _pilot, output)
def auc(**typed: Any) -> None:
    """Test one area. Leave out --auc, --n-cases or --power.

    \b
    Examples:
      rocval power auc --auc 0.75 --null 0.65 --ratio 4 --power 0.8
      rocval power auc --auc 0.8 --specificity 0.8,1 --n-cases 40
    """
    _run("auc", typed)


@power.command()
@_two_curves
@once("--correlation", metavar="R", help="Of the scores within a class; or cases,controls.")
@_together(_test, _pilot, output)
def paired(**typed: Any) -> None:
    """Compare two scores on the same people. Leave out --auc-a, --n-cases or --power.

    A pilot has --score twice.

    \b
    Examples:
      rocval power paired --auc-a 0.85 --auc-b 0.8 --correlation 0.6 --n-cases 150
      rocval power paired --auc-a 0.8 --auc-b 0.8 --correlation 0.6 --power 0.8 \\
          --margin 0.05 --alternative greater --alpha 0.025
      rocval power paired --pilot pilot.csv --outcome ill --score new --score old \\
          --difference 0.05 --power 0.9
    """
    _run("paired", typed, n_scores=2)


@power.command()
@_together(_two_curves, _test, _pilot, output)
def independent(**typed: Any) -> None:
    """Compare two groups of equal size. Leave out --auc-a, --n-cases or --power.

    A pilot has --pilot twice, once for each group.

    \b
    Examples:
      rocval power independent --auc-a 0.85 --auc-b 0.75 --power 0.8
      rocval power independent --auc-b 0.75 --n-cases 100 --power 0.8
    """
    _run("independent", typed, n_files=2)


@power.command()
@once("--statistic", type=click.Choice(["auc", "partial_auc", "sensitivity", "specificity"]))
@once("--value", metavar="SHARE", help="The conjectured AUC, sensitivity or specificity.")
@once("--width", metavar="X", help="From the low limit to the high one.")
@_size
@once("--confidence-level", metavar="SHARE", help="The default is 0.95.")
@once("--method", type=click.Choice(["auto", "wald"]), help="wald is the plain formula.")
@once("--threshold", "--cutoff", metavar="X", help="For a pilot's sensitivity or specificity.")
@_together(_pilot, output)
def precision(**typed: Any) -> None:
    """Size an interval. Leave out --width or --n-cases.

    \b
    Examples:
      rocval power precision --statistic sensitivity --value 0.9 --width 0.1
      rocval power precision --value 0.8 --n-cases 100 --ratio 4
    """
    _run("precision", typed)


def _run(name: str, typed: dict[str, Any], n_files: int = 1, n_scores: int = 1) -> None:
    import rocval.power

    given = {key: value for key, value in typed.items() if value not in (None, (), False)}
    format_, files = given.pop("format", None), given.pop("pilot", ())
    of_pilot = {key: given.pop(key) for key in sorted(given.keys() & _OF_PILOT)}
    for key in given.keys() & _NUMERIC:
        given[key] = flags.number(key, given[key], None)
    for key in given.keys() & _PAIRS:
        numbers = [flags.number(key, text, None) for text in given[key].split(",")]
        given[key] = numbers if len(numbers) > 1 else numbers[0]
    if "threshold" in given and "levels" not in of_pilot:
        given["threshold"] = flags.number("threshold", given["threshold"], of_pilot.get("decimal"))
    if files:
        given |= _read(files, of_pilot, n_files, n_scores)
    elif of_pilot:
        raise InputError(f"{option(next(iter(of_pilot)))} has no use without --pilot.")
    show(getattr(rocval.power, name)(**given), format_)


def _read(
    files: tuple[str, ...], given: dict[str, Any], n_files: int, n_scores: int
) -> dict[str, Any]:
    """The pilot, as the library's keywords."""
    from rocval.curve import roc
    from rocval.inputs.files import File

    scores = given.get("score", ())
    if "outcome" not in given or (len(files), len(scores)) != (n_files, n_scores):
        raise InputError(
            f"This pilot takes {plural(n_files, 'file')} as --pilot, one --outcome and "
            f"{plural(n_scores, 'column')} as --score."
        )
    keywords = {key: given[key] for key in given.keys() & _OF_DATA}
    if "levels" in keywords:
        keywords["levels"] = flags.levels(keywords["levels"])
    if "drop_missing" in given:
        keywords["nan_policy"] = "omit"
    how = {key: given.get(key) for key in ("encoding", "decimal")}
    sources = [File(file, **how) for file in files]
    if n_scores == 2:
        return {"pilot": (given["outcome"], *scores), "data": sources[0], **keywords}
    curves = [roc(given["outcome"], scores[0], data=source, **keywords) for source in sources]
    return {"pilot": curves if n_files == 2 else curves[0]}
