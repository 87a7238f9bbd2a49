"""What is needed to run any kind of report again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocval.report.document import Block, Facts, Heading

if TYPE_CHECKING:
    from rocval.report.base import Report


def provenance(report: Report) -> Iterator[Block]:
    settings = report._settings()
    facts = [("Version", f"rocval {report.version}")]
    if "seed" in settings:
        facts.append(("Seed", str(settings.pop("seed"))))
    if settings:
        facts.append(("Options", ", ".join(f"{k}={value!r}" for k, value in settings.items())))
    yield Heading("To run it again", 2)
    yield Facts(facts)
