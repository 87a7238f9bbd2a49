"""The ``rocval`` command.

Each subcommand has a file, and imports what it needs as it runs, so that ``--help`` is quick.
"""

import click

from rocval import _core
from rocval.cli import demo, power, readers, report, simulate, sites
from rocval.cli.failures import OneLineGroup

__all__ = ["main"]


@click.group("rocval", cls=OneLineGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(_core.VERSION, message="rocval %(version)s")
def main() -> None:
    """How well does a score predict an outcome?

    \b
    Examples:
      rocval demo
      rocval report cohort.csv --outcome reoffended --score total --cutoff 6
      rocval report cohort.csv --outcome reoffended --score total -o report.html
      rocval readers ratings.csv
    """


main.add_command(demo.demo)
main.add_command(power.power)
main.add_command(readers.readers)
main.add_command(report.report)
main.add_command(simulate.simulate)
main.add_command(sites.count)
main.add_command(sites.merge)
