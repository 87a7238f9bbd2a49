"""``rocval report``."""

from typing import Any

import click

from rocval.cli import delivery, flags
from rocval.cli.flags import once, repeated


@click.command()
@click.argument("files", metavar="FILE", nargs=-1, required=True)
@once("--outcome", metavar="COL", required=True, help="The column of what happened.")
@repeated("--score", metavar="COL", required=True, help="What predicts it. Repeat to compare.")
@repeated(
    "--cutoff",
    metavar="X",
    help="The score or level from which people are rated high risk. Without it, up to twenty "
    "cut-offs are shown and none is picked. Repeat it for each score, or to cut one into bins.",
)
@repeated("--by", metavar="COL", help="Report on each group too. Repeat it to cross columns.")
@once(
    "--min-cell",
    metavar="N",
    type=click.IntRange(1),
    help="Hide counts below this, and whatever would give them away.",
)
@once(
    "--choose-cutoff",
    metavar="RULE",
    help="Choose it on the data: youden, closest, dor, cost (with --cost), or sensitivity, "
    "specificity, ppv or npv (with --at-least).",
)
@once("--at-least", metavar="SHARE", help="What the chosen cut-off must reach, such as 0.9.")
@once("--cost", metavar="X", help="Of a missed case, in false alarms.")
@once(
    "--fit",
    metavar="MODEL",
    help="Add a smooth curve: binormal, proper, bigamma, contaminated or kernel.",
)
@repeated(
    "--risk",
    metavar="[COL]",
    is_flag=False,
    flag_value=flags.THE_SCORES,
    help="Check predicted risks, from 0 to 1: this column, or without one the scores.",
)
@once("--norms", metavar="FILE", help="Check a published table: score,risk or low,high,risk.")
@once("--risk-thresholds", metavar="A,B", help="Categories for reclassification, as in 0.1,0.3.")
@repeated("--adjust", metavar="COL", help="A covariate that the score should add to. Repeatable.")
@repeated("--categorical", metavar="COL", help="A covariate whose numbers are only codes.")
@once("--horizon", metavar="T", help="The time by which the event makes a case; days for dates.")
@once("--time", metavar="COL", help="How long each row was followed.")
@once("--start", metavar="COL", help="With --end, dates in place of --time.")
@once("--end", metavar="COL", help="The date of the event, or of the end of follow-up.")
@once("--date-order", type=click.Choice(["day-first", "month-first"]), help="For 01/02/2024.")
@once("--cause", metavar="VALUE", help="The event of interest. Other events compete with it.")
@once("--censored", metavar="VALUE", help="With --cause: what marks censoring, unless it is 0.")
@once(
    "--controls",
    type=click.Choice(["all", "event-free"]),
    help="Whether people with a competing event are controls. The default is all.",
)
@once("--censoring-strata", metavar="COL", help="Groups that are censored differently.")
@once("--pos-label", metavar="VALUE", help="The outcome predicted, unless it is 1, true or yes.")
@repeated(
    "--direction",
    type=click.Choice(["higher", "lower"]),
    help="Which scores mean more risk. The default is higher; it is never inferred. Give one "
    "for all scores, or one for each.",
)
@once("--levels", metavar="A,B,C", help="The score's categories, from lowest to highest.")
@once("--count", metavar="COL", help="How many people each row stands for.")
@once("--sample-weight", metavar="COL", help="Survey or inverse-probability weights.")
@once("--cluster", metavar="COL", help="Marks rows from one person or site.")
@once("--where", metavar="CONDITION", help="Only rows that meet it, as in 'age >= 18'.")
@click.option(
    "--weight-clusters-equally", is_flag=True, help="Count each person once, however many rows."
)
@click.option("--drop-missing", is_flag=True, help="Leave out, and count, rows that lack a value.")
@once("--nan-policy", type=click.Choice(["raise", "omit"]), help="omit is --drop-missing.")
@once("--prevalence", metavar="SHARE", help="Restate for this base rate, such as 0.05.")
@once("--confidence-level", metavar="SHARE", help="The default is 0.95.")
@once("--n-resamples", metavar="N", help="By default up to 1999, and fewer in large samples.")
@once("--seed", "rng", metavar="N", type=click.IntRange(0, 2**64 - 1), help="The default is 0.")
@once("--memory-limit", metavar="SIZE", help="Such as 2GB. A score that does not fit is streamed.")
@once("--sheet", metavar="NAME", help="Of a workbook, if several have the columns.")
@once("--encoding", metavar="NAME", help="Unless it is UTF-8, UTF-16 or Windows-1252.")
@once("--decimal", metavar="MARK", help="'.' or ',', for numbers such as 1,234.")
@delivery.options
def report(
    files: tuple[str, ...],
    outcome: str,
    score: tuple[str, ...],
    drop_missing: bool,
    sheet: str | None,
    encoding: str | None,
    decimal: Any,
    format_: str | None,
    output: str | None,
    **typed: Any,
) -> None:
    """Report the predictive validity of a score.

    FILE is a CSV, TSV, Parquet, Excel, SPSS, Stata or SAS file, a pattern in quotes, a folder of
    Parquet parts, or - for standard input.

    \b
    Examples:
      rocval report cohort.csv --outcome reoffended --score total --cutoff 6
      rocval report cohort.csv --outcome reoffended --score total --cutoff 6 \\
          --by site --by sex --min-cell 10
      rocval report cohort.csv --outcome status --pos-label ill --score marker
      rocval report cohort.csv --outcome violent --score rating \\
          --levels Low,Moderate,High --cutoff High
      rocval report 'visits-*.parquet' --outcome fell --score gait \\
          --direction lower --cluster patient -o report.docx
      rocval report cohort.csv --outcome died --score old --score new --risk
      rocval report cohort.csv --outcome reoffended --score total \\
          --norms table.csv --adjust age --choose-cutoff youden
      rocval report cohort.csv --outcome arrested --score total \\
          --start released --end last_seen --horizon 730
    """
    from rocval.inputs.files import File
    from rocval.report import validate

    if len(files) > 1:
        raise click.UsageError(
            f"Got {len(files)} arguments for FILE. Put a pattern, or a name with spaces, in quotes."
        )
    format_ = delivery.settled_format(format_, output)
    data = File(files[0], encoding=encoding, decimal=decimal, sheet=sheet)
    keywords = flags.keywords(typed, score, drop_missing, decimal)
    if "norms" in keywords:
        keywords["norms"] = File(keywords["norms"], encoding=encoding, decimal=decimal)
    delivery.deliver(validate(outcome, list(score), data=data, **keywords), format_, output)
