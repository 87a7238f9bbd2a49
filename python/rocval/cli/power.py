"""``rocval power``."""

from typing import Any

import click

from rocval.cli import flags, plans, power_readers, shared
from rocval.errors import InputError, option, plural

_OF_PILOT = {"outcome", "score", "direction", "count", "sample_weight", "cluster", "pos_label"}
_OF_PILOT |= {"levels", "where", "nan_policy", "sheet", "encoding", "decimal"}

_size = flags.together(
    flags.number("--n-cases", "N", "The number of people with the outcome."),
    flags.number("--ratio", "X", "Controls for each case. The default is 1, or the pilot's."),
    flags.number_or_pair("--sd", "X", "The cases' SD over the controls'. The default is 1."),
    shared.part,
)
_test = flags.together(
    plans.test,
    _size,
    flags.choice(
        "--method",
        "auto wald obuchowski obuchowski-mcclish",
        "The default is the power of rocval's own test. The others are formulas.",
    ),
    flags.number("--difference", "X", "With a pilot: the one to detect, if not its own."),
)
_two_curves = flags.together(
    flags.number("--auc-a", "AUC", "The first score's conjectured AUC."),
    flags.number("--auc-b", "AUC", "The second's."),
    shared.margin,
)
_pilot = flags.together(
    flags.text("--pilot", "FILE", "Data in place of conjectured values.", repeats=True),
    flags.column("--outcome", "The pilot's column of what happened."),
    flags.column("--score", "What predicts it.", repeats=True),
    shared.design,
    shared.directions,
    shared.reading,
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
@flags.number("--auc", "AUC", "The conjectured AUC.")
@flags.number("--null", "X", "The value to beat. The default is chance.")
@flags.together(_test, _pilot, plans.output)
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
@flags.number_or_pair("--correlation", "R", "Of the scores within a class; or cases,controls.")
@flags.together(_test, _pilot, plans.output)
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
@flags.together(_two_curves, _test, _pilot, plans.output)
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
@flags.choice("--statistic", "auc partial_auc sensitivity specificity", "The default is auc.")
@flags.number("--value", "SHARE", "The conjectured AUC, sensitivity or specificity.")
@flags.number("--width", "X", "From the low limit to the high one.")
@_size
@shared.confidence_level
@flags.choice("--method", "auto wald", "wald is the plain formula.")
@shared.threshold
@flags.together(_pilot, plans.output)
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

    given = shared.keywords(typed)
    format_, paths = given.pop("format_", None), given.pop("pilot", ())
    of_pilot = {key: given.pop(key) for key in sorted(given.keys() & _OF_PILOT)}
    if paths:
        given |= _read(paths, of_pilot, n_files, n_scores)
    elif of_pilot:
        raise InputError(f"{option(next(iter(of_pilot)))} has no use without --pilot.")
    plans.show(getattr(rocval.power, name)(**given), format_)


def _read(paths: list[str], given: dict[str, Any], n_files: int, n_scores: int) -> dict[str, Any]:
    """The pilot, as the library's keywords."""
    from rocval.curve import roc

    outcome, scores = given.pop("outcome", None), shared.pop_scores(given)
    if outcome is None or (len(paths), len(scores)) != (n_files, n_scores):
        raise InputError(
            f"This pilot takes {plural(n_files, 'file')} as --pilot, one --outcome and "
            f"{plural(n_scores, 'column')} as --score."
        )
    files = shared.pop_files(given, *paths)
    if n_scores == 2:
        return {"pilot": (outcome, *scores), "data": files[0], **given}
    curves = [roc(outcome, scores[0], data=file, **given) for file in files]
    return {"pilot": curves if n_files == 2 else curves[0]}
