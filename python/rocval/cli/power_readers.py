"""``rocval power readers``."""

from dataclasses import MISSING, fields
from typing import Any

import click

from rocval.cli import flags, plans, shared, study_flags
from rocval.errors import InputError, listed, option

_OF_PLAN = {"n_readers", "n_total", "difference", "power"}
_OF_PLAN |= {"alpha", "alternative", "margin", "fixed"}


@click.command()
@flags.number("--n-readers", "N")
@flags.number("--n-total", "N", "The cases, diseased and normal together.")
@flags.number("--difference", "X", "The true one, first modality minus second.")
@plans.test
@shared.margin
@shared.fixed
@flags.text("--pilot", "FILE", "A reader study. The next flags are as in rocval readers.")
@study_flags.options
@flags.choice("--method", "or dbm")
@flags.text("--algorithm", "READER", "The pilot's reader that is an algorithm, to leave out.")
@flags.number("--modality-reader", "X", "A variance component, with the next six flags.")
@flags.number("--error", "X")
@flags.number("--cov1", "X")
@flags.number("--cov2", "X")
@flags.number("--cov3", "X")
@flags.number("--n-cases", "N", "The diseased cases that those components refer to.")
@flags.number("--n-controls", "N", "And the normal ones.")
@flags.number("--accuracy", "SHARE", "A conjectured AUC or sensitivity, with the next three.")
@flags.number("--range-between", "X", "From the worst reader to the best.")
@flags.number("--range-within", "X", "Between two readings by one reader.")
@flags.number("--r1", "R", "The correlation of one reader's errors under two modalities.")
@flags.number("--r2", "R", "Of two readers under one. The default is 0.3.")
@flags.number("--r3", "R", "Of two readers under two. The default is 0.3.")
@flags.number("--r-between", "R", "Of readers' accuracies under two. The default is 0.8.")
@flags.number("--ratio", "X", "Normal cases for each diseased one. The default is 1.")
@flags.choice("--ranges", "normal quarter", "How a range becomes an SD.")
@flags.number("--lesions", "X", "In each diseased case. The default is 1.")
@flags.number("--lesion-correlation", "R", "The default is 0.")
@plans.output
def readers(pilot: str | None, format_: str | None, **typed: Any) -> None:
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

    given = shared.keywords(typed)
    plan = {key: given.pop(key) for key in given.keys() & _OF_PLAN}
    plans.show(rocval.power.readers(_basis(pilot, given), **plan), format_)


def _basis(pilot: str | None, given: dict[str, Any]) -> Any:
    from rocval.power import ReaderComponents, ReaderConjecture
    from rocval.report.readers import report

    kinds = ReaderComponents, ReaderConjecture
    if pilot is not None:
        guessed = {it.name for kind in kinds for it in fields(kind)} - {"metric"}
        _refuse_others(given, given.keys() - guessed, "pilot")
        [study] = shared.pop_files(given, pilot)
        return report(study, **given).analysis
    for kind in kinds:
        lead, *_ = known = fields(kind)
        if lead.name in given:
            _refuse_others(given, {it.name for it in known}, lead.name)
            needed = [it.name for it in known if it.default is MISSING and it.name not in given]
            if needed:
                raise InputError(f"{option(lead.name)} also needs {listed(map(option, needed))}.")
            return kind(**given)
    raise InputError("Start from --pilot, from --modality-reader or from --accuracy.")


def _refuse_others(given: dict[str, Any], known: set[str], lead: str) -> None:
    for name in sorted(given.keys() - known):
        raise InputError(f"{option(name)} has no use with {option(lead)}. Leave it out.")
