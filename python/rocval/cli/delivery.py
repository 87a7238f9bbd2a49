"""Where a subcommand's report goes, and in which format."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from rocval.cli import flags
from rocval.errors import InputError, option

if TYPE_CHECKING:
    from rocval.report import Report

options = flags.together(
    flags.choice(
        "--format format_",
        "text json csv markdown html docx",
        "What to print. The default is text.",
    ),
    flags.text(
        "-o --output",
        "PATH",
        "Save in place of printing, as .html, .docx, .md, .csv, .json or .txt.",
    ),
)


def settled_format(format_: str | None, output: str | None) -> str:
    """Asked before the analysis, so that a slip in a name does not waste it."""
    from rocval.report import formats

    if output is None:
        if format_ == "docx" and sys.stdout.isatty():
            raise InputError("A terminal cannot show a Word file. Give -o report.docx.")
        return format_ or "text"
    implied = formats.of_path(output)
    if format_ not in (None, implied):
        raise InputError(
            f"{option('format', format_)} contradicts {option('output', output)}, "
            "whose ending sets the format. Change one of them."
        )
    return implied


def deliver(report: Report, format_: str, output: str | None) -> None:
    from rocval.report import formats

    if output is not None:
        report.save(output)
    elif format_ == "text":
        click.echo(report.to_text())
    else:
        # The others are UTF-8, whatever the terminal's encoding is.
        click.echo(formats.encoded(report, format_), nl=False)
