"""One page that needs nothing else, and the same as a fragment for a notebook."""

from __future__ import annotations

import re
from functools import cache
from itertools import count, groupby
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rocval.report import document
from rocval.report.formats import images

if TYPE_CHECKING:
    from rocval.report.base import Report

_WITH_INTERVAL = re.compile(r"(\S+) (\(\S+ to \S+\))")


def render(report: Report) -> str:
    return _filled("page.html", report, is_page=True)


def fragment(report: Report) -> str:
    return _filled("report.html", report, is_page=False)


def _filled(template: str, report: Report, is_page: bool) -> str:
    blocks, numbers = report._document(), count(1)

    def image(figure: document.Figure) -> tuple[int, Markup]:
        number = next(numbers)
        return number, Markup(images.svg(figure, number))

    runs = [(kind.__name__, list(run)) for kind, run in groupby(blocks, type)]
    sections = [b for b in blocks if isinstance(b, document.Heading) and b.level == 1]
    return (
        _environment()
        .get_template(template)
        .render(
            title=blocks[0][0],
            runs=runs,
            sections=sections,
            section_numbers=count(1),
            next=next,
            image=image,
            is_page=is_page,
            version=report.version,
        )
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["with_interval"] = _WITH_INTERVAL.fullmatch
    return environment
