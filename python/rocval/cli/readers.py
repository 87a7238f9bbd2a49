"""``rocval readers``."""

from typing import Any

import click

from rocval.cli import delivery, flags, shared, study_flags, values
from rocval.errors import InputError, option


@click.command()
@flags.file("Put a name with spaces in quotes, and give a table of truths with --truth-table.")
@study_flags.options
@flags.choice("--method", "or dbm gallas", "The default is or, for Obuchowski-Rockette.")
@flags.choice("--covariance", "jackknife delong unbiased bootstrap", "The default is jackknife.")
@shared.fixed
@flags.text("--algorithm", "READER", "The reader that is an algorithm, to compare.")
@flags.text("--groups", "NAME=A,B", "A group and its readers. Repeat for each.", repeats=True)
@flags.number("--null", "X", "Test each modality against this in place of chance.")
@shared.alternative
@shared.margin
@flags.text("--correction", "NAME", "For the number of pairs. The default is holm.")
@flags.switch("--no-truncate truncate", "Let cov2 - cov3 be negative, as MRMCaov does.", False)
@flags.choice("--interval", "auto wald", "wald gives the limits of MRMCaov, RJafroc and iMRMC.")
@flags.choice("--agreement", "icc quadratic_kappa linear_kappa kappa", "By default, by the scale.")
@shared.confidence_level
@flags.number("--n-resamples", "N", "For the bootstrap. The default is 1999.")
@shared.seed
@shared.no_progress
@delivery.options
def readers(path: str, format_: str | None, output: str | None, **typed: Any) -> None:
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

    format_, given = delivery.settled_format(format_, output), shared.keywords(typed)
    [study] = shared.pop_files(given, path)
    if "groups" in given:
        given["groups"] = _groups(given["groups"])
    delivery.deliver(report(study, **given), format_, output)


def _groups(texts: list[str]) -> dict[str, str]:
    group_of: dict[str, str] = {}
    for text in texts:
        group, _, members = text.partition("=")
        if not group.strip() or not members:
            raise InputError(f"{option('groups', text)} is no group. Write it as expert=1,3,5.")
        for reader in values.names("groups", members):
            if group_of.setdefault(reader, group.strip()) != group.strip():
                raise InputError(f"--groups puts reader {reader!r} in two groups. Choose one.")
    return group_of
