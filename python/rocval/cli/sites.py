"""``rocval count`` and ``rocval merge``: for sites that can share counts, but not rows."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rocval.cli import delivery, flags, report, shared
from rocval.errors import InputError, listed, option


@click.command()
@flags.file()
@report.outcome
@flags.column("--score", "What predicts it.", required=True)
@flags.numbers("--bins", "A,B,C", "Count between these agreed cut-offs, not at every score.")
@shared.design
@shared.direction
@shared.reading
@flags.text("-o --output", "PATH", "The file to write.", required=True)
def count(path: str, outcome: str, score: str, bins: Any, output: str, **typed: Any) -> None:
    """Save the counts at each score, for `rocval merge`.

    Counts of a score with many values reveal as much as its rows do. To share less, agree on
    --bins with the other sites.

    \b
    Examples:
      rocval count cohort.csv --outcome reoffended --score total -o north.rocval
      rocval count cohort.csv --outcome died --score risk --bins 0.05,0.1,0.2 -o north.rocval
    """
    from rocval.curve import Curve, roc
    from rocval.inputs.files.paths import find_files
    from rocval.report.analysis.thinning import FEWEST_BETWEEN, n_sparse_levels
    from rocval.sites import storage

    given = shared.keywords(typed)
    [data] = shared.pop_files(given, path)
    curve = roc(outcome, score, data=data, **given)
    counted = (curve if bins is None else curve.binned(bins))._counted
    storage.save(counted, output, keep=find_files(path))
    click.echo(f"Saved: {Curve(counted)!r}")
    if n_sparse := n_sparse_levels(counted.counts):
        click.echo(
            f"Fewer than {FEWEST_BETWEEN} people have {n_sparse:,} of these values, and the file "
            "gives their outcomes. To share less, agree on wider --bins.",
            err=True,
        )


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@flags.numbers("--bins", "A,B,C", "First bring each file to these cut-offs.")
@flags.text("--save-curve", "PATH", "Save the merged curve, in place of a report.")
@report.of_counts
@flags.switch("--risk", "The scores are predicted risks.")
@shared.spelling
@delivery.options
def merge(
    files: tuple[str, ...],
    bins: Any,
    save_curve: str | None,
    format_: str | None,
    output: str | None,
    **typed: Any,
) -> None:
    """Add up saved counts exactly, and report on them.

    Each FILE comes from `rocval count` or Curve.save.

    \b
    Examples:
      rocval merge north.rocval south.rocval --cutoff 6 -o report.html
      rocval merge north.rocval south.rocval --save-curve both.rocval
    """
    from rocval.curve import Curve
    from rocval.report import validate
    from rocval.sites import merging, storage

    given, paths = shared.keywords(typed), [Path(file).absolute() for file in files]
    if save_curve is not None and (given or format_ or output):
        raise InputError("--save-curve makes no report. Leave out the options for one.")
    if "norms" not in given and (idle := given.keys() & {"encoding", "decimal"}):
        raise InputError(f"{option(min(idle))} has no use here without --norms. Leave it out.")
    shared.pop_files(given)
    format_ = delivery.settled_format(format_, output)
    total = merging.merged(files, bins)
    if save_curve is not None:
        storage.save(total, save_curve, keep=paths)
        click.echo(f"Saved: {Curve(total)!r}")
        return
    found = validate(Curve(total), **given)
    cohort = replace(found.cohort, source=listed(sorted(path.name for path in paths)))
    found = replace(found, cohort=cohort, _input_files=(*found._input_files, *paths))
    delivery.deliver(found, format_, output)
