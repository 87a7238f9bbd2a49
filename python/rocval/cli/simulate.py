"""``rocval simulate``."""

import json
from typing import Any

import click

from rocval.cli import flags, plans, shared
from rocval.errors import InputError, option


@click.command()
@flags.number("--auc", "AUC", "Of binormal scores. Repeat for more.", required=True, repeats=True)
@flags.number("--sd", "X", "The cases' SD over the controls'. The default is 1.")
@flags.number("--cut", "N", "Cut the scores into so many equally common categories.")
@flags.numbers("--size", "N,N", "Cases and controls. Repeat for more.", required=True, repeats=True)
@flags.text("--statistic", "NAME", "auc (the default), partial_auc, or an indicator such as ppv.")
@shared.threshold
@shared.part
@shared.prevalence
@flags.text("--method", "NAME", "auto, delong, bootstrap ... Repeat to compare.", repeats=True)
@flags.number("--n-studies", "N", "For each AUC and size. The default is 1000.")
@flags.number("--n-resamples", "N", "For the bootstrap. The default is 1999.")
@flags.number("--null", "X", "Power is the share of intervals without it. The default is chance.")
@shared.confidence_level
@shared.seed
@shared.no_progress
@plans.output
def simulate(auc: Any, sd: Any, cut: Any, size: Any, format_: str | None, **typed: Any) -> None:
    """Measure an interval's coverage, width and power in simulated studies.

    \b
    Examples:
      rocval simulate --auc 0.9 --size 10,200 --method auto --method delong
      rocval simulate --auc 0.7 --auc 0.9 --size 30,30 --statistic sensitivity --cutoff 1
    """
    from rocval.inputs.options import whole_number
    from rocval.report.formats.json import measured
    from rocval.report.parts import rows_of
    from rocval.simulate import Binormal, run
    from rocval.simulate.generators import MOST_LEVELS

    # The library's own messages would name things that the command does not have.
    if cut is not None:
        whole_number("cut", cut, 2, MOST_LEVELS)
    for pair in size:
        if len(pair) != 2:
            raise InputError(
                f"{option('size', pair)} is not two numbers. Give cases and controls, as in 30,200."
            )
    curves = [Binormal(area, 1 if sd is None else sd) for area in auc]
    scores = [curve if cut is None else curve.cut(cut) for curve in curves]
    given: dict[str, Any] = {"rng": 0} | shared.keywords(typed)
    table = run(scores, list(map(tuple, size)), **given)
    if format_ == "json":
        record = {"rows": list(map(measured, rows_of(table))), "notes": table.notes}
        click.echo(json.dumps(record, indent=2, allow_nan=False))
    else:
        click.echo(repr(table))
