"""``rocval demo``: a simulated cohort, for a first look at the report."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from rocval.cli import delivery

if TYPE_CHECKING:
    from rocval.report import Report

_MODEL = (
    "These are not real people. Scores from 0 to 12 were drawn from a beta-binomial with shapes 2 "
    "and 4, and outcomes with log odds of -3.3 + 0.35 x score."
)
# One draw of 2,000 people, counted at each score.
CASES = (3, 9, 21, 14, 39, 51, 49, 49, 40, 30, 14, 11, 2)
CONTROLS = (122, 231, 263, 252, 236, 213, 130, 91, 72, 31, 23, 2, 2)
CUTOFF = 6


@click.command()
@delivery.options
def demo(format_: str | None, output: str | None) -> None:
    """Report on a simulated cohort.

    \b
    Examples:
      rocval demo
      rocval demo -o demo.html
      rocval demo --format json
    """
    format_ = delivery.settled_format(format_, output)
    delivery.deliver(demo_report(), format_, output)


def demo_report() -> Report:
    from rocval.report import validate

    scores = range(len(CASES))
    cohort = {
        "reoffended": ["yes"] * len(scores) + ["no"] * len(scores),
        "risk_score": [*scores, *scores],
        "people": [*CASES, *CONTROLS],
    }
    report = validate("reoffended", "risk_score", CUTOFF, data=cohort, count="people")
    return replace(report, simulation=_MODEL)
