"""``rocval report``."""

from typing import Any

import click

from rocval.cli import delivery, flags, shared

_THE_SCORES = "\0"
"""What a bare ``--risk`` gives. No argument can hold this character."""

outcome = flags.column("--outcome", "The column of what happened.", required=True)
of_counts = flags.together(
    flags.cutoff(
        "--cutoff",
        "X",
        "The score or level from which people are rated high risk. Without it, up to twenty "
        "cut-offs are shown and none is picked. Repeat it for each score, or to cut one into bins.",
        repeats=True,
    ),
    flags.text(
        "--choose-cutoff",
        "RULE",
        "Choose it on the data: youden, closest, dor, cost (with --cost), or sensitivity, "
        "specificity, ppv or npv (with --at-least).",
    ),
    flags.number("--at-least", "SHARE", "What the chosen cut-off must reach, such as 0.9."),
    flags.number("--cost", "X", "Of a missed case, in false alarms."),
    flags.text(
        "--fit", "MODEL", "Add a smooth curve: binormal, proper, bigamma, contaminated or kernel."
    ),
    flags.text("--norms", "FILE", "Check a published table: score,risk or low,high,risk."),
    flags.number("--min-cell", "N", "Hide counts below this, and whatever would give them away."),
    shared.prevalence,
    shared.confidence_level,
    flags.number("--n-resamples", "N", "By default up to 1999, and fewer in large samples."),
    shared.seed,
)
"""What a report can do without the rows."""


@click.command()
@flags.file()
@outcome
@flags.column("--score", "What predicts it. Repeat to compare.", required=True, repeats=True)
@flags.column("--by", "Report on each group too. Repeat it to cross columns.", repeats=True)
@of_counts
@flags.text(
    "--risk",
    "[COL]",
    "Check predicted risks, from 0 to 1: this column, or without one the scores.",
    repeats=True,
    is_flag=False,
    flag_value=_THE_SCORES,
)
@flags.numbers("--risk-thresholds", "A,B", "Categories for reclassification, as in 0.1,0.3.")
@flags.column("--adjust", "A covariate that the score should add to. Repeatable.", repeats=True)
@flags.column("--categorical", "A covariate whose numbers are only codes.", repeats=True)
@flags.number("--horizon", "T", "The time by which the event makes a case; days for dates.")
@flags.column("--time", "How long each row was followed.")
@flags.column("--start", "With --end, dates in place of --time.")
@flags.column("--end", "The date of the event, or of the end of follow-up.")
@flags.choice("--date-order", "day-first month-first", "For 01/02/2024.")
@flags.text("--cause", "VALUE", "The event of interest. Other events compete with it.")
@flags.text("--censored", "VALUE", "With --cause: what marks censoring, unless it is 0.")
@flags.choice(
    "--controls",
    "all event-free",
    "Whether people with a competing event are controls. The default is all.",
)
@flags.column("--censoring-strata", "Groups that are censored differently.")
@shared.design
@flags.switch("--weight-clusters-equally", "Count each person once, however many rows.")
@shared.directions
@shared.reading
@flags.text("--memory-limit", "SIZE", "Such as 2GB. A score that does not fit is streamed.")
@delivery.options
def report(path: str, outcome: str, format_: str | None, output: str | None, **typed: Any) -> None:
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
    from rocval.report import validate

    format_, given = delivery.settled_format(format_, output), shared.keywords(typed)
    scores, [data] = shared.pop_scores(given), shared.pop_files(given, path)
    if "risk" in given:
        named = (scores if text == _THE_SCORES else [text] for text in given["risk"])
        given["risk"] = list(dict.fromkeys(name for names in named for name in names))
    delivery.deliver(validate(outcome, scores, data=data, **given), format_, output)
