"""``rocval count`` and ``rocval merge``: for sites that can share counts, but not rows."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rocval.cli import delivery, flags
from rocval.cli.flags import once
from rocval.cli.report import report

_OF_FILES = ("encoding", "decimal", "sheet")
_OF_ROWS = (
    *("outcome", "pos_label", "direction", "levels", "count", "sample_weight", "cluster"),
    *("where", "drop_missing", "nan_policy", *_OF_FILES),
)
_OF_REPORTS = (
    *("cutoff", "choose_cutoff", "at_least", "cost", "norms", "min_cell", "prevalence"),
    *("confidence_level", "n_resamples", "rng"),
)


def _as_in_report(names: tuple[str, ...]) -> list[click.Parameter]:
    return [flag for flag in report.params if flag.name in names]


def _edges(typed: str | None) -> list[int | float | str] | None:
    """With decimal points, since commas separate them."""
    return None if typed is None else [flags.number("bins", t, ".") for t in flags.levels(typed)]


@click.command(params=_as_in_report(_OF_ROWS))
@click.argument("file", metavar="FILE")
@once("--score", metavar="COL", required=True, help="What predicts the outcome.")
@once("--bins", metavar="A,B,C", help="Count between these agreed cut-offs, not at every score.")
@once("-o", "--output", metavar="PATH", required=True, help="The file to write.")
def count(
    file: str,
    outcome: str,
    score: str,
    bins: str | None,
    output: str,
    drop_missing: bool,
    **typed: Any,
) -> None:
    """Save the counts at each score, for `rocval merge`.

    Counts of a score with many values reveal as much as its rows do. To share less, agree on
    --bins with the other sites.

    \b
    Examples:
      rocval count cohort.csv --outcome reoffended --score total -o north.rocval
      rocval count cohort.csv --outcome died --score risk --bins 0.05,0.1,0.2 -o north.rocval
    """
    from rocval.curve import Curve, roc
    from rocval.inputs.files import File
    from rocval.inputs.files.paths import find_files
    from rocval.report.analysis.thinning import FEWEST_BETWEEN, n_sparse_levels
    from rocval.sites import storage

    data = File(file, **{name: typed.pop(name) for name in _OF_FILES if name in typed})
    edges, keywords = _edges(bins), flags.keywords(typed, (score,), drop_missing, data.decimal)
    curve = roc(outcome, score, data=data, **keywords)
    counted = (curve if edges is None else curve.binned(edges))._counted
    storage.save(counted, output, keep=() if file == "-" else find_files(file))
    click.echo(f"Saved: {Curve(counted)!r}")
    if n_sparse := n_sparse_levels(counted.counts):
        click.echo(
            f"Fewer than {FEWEST_BETWEEN} people have {n_sparse:,} of these values, and the file "
            "gives their outcomes. To share less, agree on wider --bins.",
            err=True,
        )


@click.command(params=_as_in_report(_OF_REPORTS))
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--risk", is_flag=True, default=None, help="The scores are predicted risks.")
@once("--bins", metavar="A,B,C", help="First bring each file to these cut-offs.")
@once("--save-curve", metavar="PATH", help="Save the merged curve, in place of a report.")
@delivery.options
def merge(
    files: tuple[str, ...],
    risk: bool | None,
    bins: str | None,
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
    from rocval.errors import InputError, listed
    from rocval.report import validate
    from rocval.sites import merging, storage

    keywords, paths = flags.keywords(typed, (), False, None), [Path(f).absolute() for f in files]
    if save_curve is not None and (keywords or risk or format_ or output):
        raise InputError("--save-curve makes no report. Leave out the options for one.")
    format_ = delivery.settled_format(format_, output)
    total = merging.merged(files, _edges(bins))
    if save_curve is not None:
        storage.save(total, save_curve, keep=paths)
        click.echo(f"Saved: {Curve(total)!r}")
        return
    found = validate(Curve(total), risk=risk, **keywords)
    cohort = replace(found.cohort, source=listed(sorted(files)))
    found = replace(found, cohort=cohort, _input_files=(*found._input_files, *paths))
    delivery.deliver(found, format_, output)
