"""``rocval readers``."""

from typing import Any

import click

from rocval.cli import delivery, study_flags
from rocval.cli.flags import once, repeated
from rocval.cli.study_flags import choice


@click.command()
@click.argument("files", metavar="FILE", nargs=-1, required=True)
@study_flags.options
@choice("--method", "or dbm gallas", "The default is or, for Obuchowski-Rockette.")
@choice("--covariance", "jackknife delong unbiased bootstrap", "The default is jackknife.")
@choice("--fixed", "readers cases", "By default both are random.")
@once("--algorithm", metavar="READER", help="The reader that is an algorithm, to compare.")
@repeated("--groups", metavar="NAME=A,B", help="A group and its readers. Repeat for each group.")
@once("--null", metavar="X", help="Test each modality against this in place of chance.")
@choice("--alternative", "two-sided greater less", "For first minus second.")
@once("--margin", metavar="X[,Y]", help="For equivalence or, one-sided, non-inferiority.")
@once("--correction", metavar="NAME", help="For the number of pairs. The default is holm.")
@click.option("--no-truncate", is_flag=True, help="Let cov2 - cov3 be negative, as MRMCaov does.")
@choice("--interval", "auto wald", "wald gives the limits of MRMCaov, RJafroc and iMRMC.")
@choice("--agreement", "icc quadratic_kappa linear_kappa kappa", "By default, as fits the scale.")
@once("--confidence-level", metavar="SHARE", help="The default is 0.95.")
@once("--n-resamples", metavar="N", help="For the bootstrap. The default is 1999.")
@once("--seed", "rng", metavar="N", type=click.IntRange(0, 2**64 - 1), help="The default is 0.")
@click.option("--no-progress", is_flag=True, help="Show no bar while resampling.")
@delivery.options
def readers(files: tuple[str, ...], format_: str | None, output: str | None, **typed: Any) -> None:
    """Analyse a study in which several readers rate cases.

    FILE is a long or wide table, a JAFROC workbook, or an .imrmc or .lrc file. A long table has
    the columns modality, reader, case, truth and rating.

    \b
    Examples:
      rocval readers ratings.csv
      rocval readers study.xlsx -o report.html
      rocval readers ratings.csv --reader radiologist --rating birads --method dbm
      rocval readers wide.csv --wide '{modality}_{reader}'
      rocval readers marks.csv --truth-table lesions.csv --metric afroc
      rocval readers ratings.csv --metric partial_auc --specificity 0.8,1
      rocval readers ratings.csv --algorithm CAD --margin 0.05 --alternative less
      rocval readers ratings.csv --groups expert=1,3,5 --groups trainee=2,4,6
    """
    from rocval.report.readers import report

    if len(files) > 1:
        raise click.UsageError(
            f"Got {len(files)} arguments for FILE. Put a name with spaces in quotes, and give a "
            "table of truths with --truth-table."
        )
    format_ = delivery.settled_format(format_, output)
    for name in ("truncate", "progress"):
        typed[name] = False if typed.pop(f"no_{name}") else None
    delivery.deliver(report(**study_flags.keywords(files[0], typed)), format_, output)
