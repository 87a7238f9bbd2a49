"""What the subcommands of ``rocval power`` share."""

import json
from typing import Any

import click

from rocval.cli import flags, shared

test = flags.together(
    flags.number("--power", "SHARE", "The chance of success, such as 0.8."),
    flags.number("--alpha", "SHARE", "The test's level: 0.05. With a margin it is one-sided."),
    shared.alternative,
)
output = flags.choice("--format format_", "text json", "The default is text.")


def show(plan: Any, format_: str | None) -> None:
    if format_ == "json":
        from rocval.report.formats.json import plain

        click.echo(json.dumps(plain(plan.to_dict()), indent=2, allow_nan=False))
    else:
        click.echo(repr(plan))
