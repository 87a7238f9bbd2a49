"""``rocval power readers``."""

from dataclasses import MISSING, fields
from typing import Any

import click

from rocval.cli import flags, study_flags
from rocval.cli.flags import once
from rocval.cli.plans import output, show
from rocval.errors import InputError, listed, option

_OF_PLAN = {
    "n_readers",
    "n_total",
    "difference",
    "power",
    "alpha",
    "alternative",
    "margin",
    "fixed",
}
_TEXTS = {"alternative", "fixed", "ranges", "metric"}


@click.command()
@once("--n-readers", metavar="N")
@once("--n-total", metavar="N", help="The cases, diseased and normal together.")
@once("--difference", metavar="X", help="The true one, first modality minus second.")
@once("--power", metavar="SHARE", help="The chance of success, such as 0.8.")
@once("--alpha", metavar="SHARE", help="The level of the test. The default is 0.05.")
@once("--alternative", type=click.Choice(["two-sided", "greater", "less"]))
@once("--margin", metavar="X", help="For equivalence or, one-sided, non-inferiority.")
@once("--fixed", type=click.Choice(["readers", "cases"]), help="By default both are random.")
@once("--pilot", metavar="FILE", help="A reader study. The next flags are as in rocval readers.")
@study_flags.options
@once("--method", type=click.Choice(["or", "dbm"]))
@once(
    "--algorithm", metavar="READER", help="The pilot's reader that is an algorithm, to leave out."
)
@once("--modality-reader", metavar="X", help="A variance component, with the next six flags.")
@once("--error", metavar="X")
@once("--cov1", metavar="X")
@once("--cov2", metavar="X")
@once("--cov3", metavar="X")
@once("--n-cases", metavar="N", help="The diseased cases that those components refer to.")
@once("--n-controls", metavar="N", help="And the normal ones.")
@once("--accuracy", metavar="SHARE", help="A conjectured AUC or sensitivity, with the next three.")
@once("--range-between", metavar="X", help="From the worst reader to the best.")
@once("--range-within", metavar="X", help="Between two readings by one reader.")
@once("--r1", metavar="R", help="The correlation of one reader's errors under two modalities.")
@once("--r2", metavar="R", help="Of two readers under one. The default is 0.3.")
@once("--r3", metavar="R", help="Of two readers under two. The default is 0.3.")
@once("--r-between", metavar="R", help="Of readers' accuracies under two. The default is 0.8.")
@once("--ratio", metavar="X", help="Normal cases for each diseased one. The default is 1.")
@once("--ranges", type=click.Choice(["normal", "quarter"]), help="How a range becomes an SD.")
@once("--lesions", metavar="X", help="In each diseased case. The default is 1.")
@once("--lesion-correlation", metavar="R", help="The default is 0.")
@output
def readers(**typed: Any) -> None:
    """Plan a reader study. Leave out --n-readers, --n-total, --difference or --power.

    Start from --pilot, from components (--modality-reader ...) or from a conjecture (--accuracy
    ...).

    \b
    Examples:
      rocval power readers --pilot ratings.csv --n-readers 10 --difference 0.05 --power 0.8
      rocval power readers --accuracy 0.8 --range-between 0.1 --range-within 0.03 --r1 0.6 \\
          --n-total 200 --difference 0.06 --power 0.8
    """
    import rocval.power

    given = {key: value for key, value in typed.items() if value not in (None, False)}
    format_, pilot = given.pop("format", None), given.pop("pilot", None)
    plan = _parsed({key: given.pop(key) for key in given.keys() & _OF_PLAN})
    show(rocval.power.readers(_basis(pilot, given), **plan), format_)


def _parsed(given: dict[str, Any]) -> dict[str, Any]:
    def parsed(key: str) -> Any:
        numbers = tuple(flags.number(key, text, None) for text in given[key].split(","))
        return numbers if len(numbers) > 1 else numbers[0]

    return {key: given[key] if key in _TEXTS else parsed(key) for key in given}


def _basis(pilot: str | None, given: dict[str, Any]) -> Any:
    from rocval.power import ReaderComponents, ReaderConjecture
    from rocval.report.readers import report

    kinds = ReaderComponents, ReaderConjecture
    if pilot is not None:
        guessed = {it.name for kind in kinds for it in fields(kind)} - {"metric"}
        _refuse_others(given, given.keys() - guessed, "pilot")
        return report(**study_flags.keywords(pilot, given)).analysis
    for kind in kinds:
        lead, *_ = known = fields(kind)
        if lead.name in given:
            _refuse_others(given, {it.name for it in known}, lead.name)
            needed = [it.name for it in known if it.default is MISSING and it.name not in given]
            if needed:
                raise InputError(f"{option(lead.name)} also needs {listed(map(option, needed))}.")
            return kind(**_parsed(given))
    raise InputError("Start from --pilot, from --modality-reader or from --accuracy.")


def _refuse_others(given: dict[str, Any], known: set[str], lead: str) -> None:
    for name in sorted(given.keys() - known):
        raise InputError(f"{option(name)} has no use with {option(lead)}. Leave it out.")
