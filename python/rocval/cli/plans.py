"""How the subcommands of ``rocval power`` print a plan."""

import json
from typing import Any

import click

from rocval.cli.flags import once

output = once("--format", type=click.Choice(["text", "json"]), help="The default is text.")


def show(plan: Any, format_: str | None) -> None:
    if format_ == "json":
        from rocval.report.formats.json import plain

        click.echo(json.dumps(plain(plan.to_dict()), indent=2, allow_nan=False))
    else:
        click.echo(repr(plan))
