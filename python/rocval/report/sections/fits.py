"""The smooth curve of each score."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rocval.errors import plural, quoted
from rocval.report import statements
from rocval.report.document import Block, Figure, Heading, Paragraph, Tabular
from rocval.report.parts import HIDDEN, Finding
from rocval.report.sections import cells
from rocval.report.sections.illustrations import plot
from rocval.results import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rocval.report.model import ValidityReport
    from rocval.report.parts import Fitted

_MODELS = {
    "binormal": "the binormal model (Dorfman and Alf 1969)",
    "proper": "the proper binormal model (Metz and Pan 1999)",
    "bigamma": "the bigamma model (Dorfman et al. 1997)",
    "contaminated": "the contaminated binormal model (Dorfman and Berbaum 2000)",
}
_PARAMETERS = {
    "binormal": "On the model's scale, a is the gap between the classes' means in the cases' "
    "standard deviations, and b is the controls' standard deviation over the cases'. The last "
    "three give that gap in root-mean-square, in mean and in the controls' standard deviations.",
    "proper": "On the model's scale, d_a is the gap between the classes' means in root-mean-square "
    "standard deviations, and c is 0 if their spreads are equal.",
    "contaminated": "In the model, a share alpha of cases show signs of the outcome, and these lie "
    "mu standard deviations above the controls.",
}
_LABELS = {"d_e": "d_e'", "delta_m": "Delta m", "scale_ratio": "scale ratio"}


def curves(report: ValidityReport) -> Iterator[Block]:
    areas = {found.score: found for found in report.findings if found.name == "fitted_auc"}
    for fitted in report.fits:
        area = areas[fitted.score]
        rows = [["Fitted AUC", cells.value(area), cells.interval(area)]]
        for name, estimate in fitted.parameters.items():
            shown = Finding(name, fitted.score, None, None, estimate)
            rows.append([_LABELS.get(name, name), cells.value(shown), cells.interval(shown)])
        yield Heading(f"The {fitted.model} fit of {quoted(fitted.score)}")
        yield Tabular(["", "Estimate", cells.interval_title(report)], rows, "<><")
        if fitted.model in _PARAMETERS:
            yield Paragraph(_PARAMETERS[fitted.model], is_note=True)
        yield from _goodness(fitted)
        if not math.isnan(area.estimate.value):
            yield _figure(report, fitted, cells.value(area))
    for score, area in areas.items():
        if area.estimate.method == HIDDEN:
            why = "since it could be solved for a small count"
            yield Paragraph(f"The fit of {quoted(score)} is hidden, {why}.", is_note=True)


def method(report: ValidityReport) -> Iterator[str]:
    if not report.fits:
        return
    if (model := report.fits[0].model) == "kernel":
        yield (
            "The ROC curve was also smoothed with Gaussian kernels of one bandwidth, by "
            "Silverman's rule; its intervals were the empirical curve's."
        )
    else:
        yield (
            f"A smooth ROC curve was fitted under {_MODELS[model]} by maximum likelihood, with "
            "profile-likelihood intervals."
        )


def _goodness(fitted: Fitted) -> Iterator[Block]:
    if (test := fitted.goodness) is None:
        if fitted.model != "kernel":
            yield Paragraph("With weights or clusters there is no test of fit.", is_note=True)
        return
    said = ["Goodness of fit:", *test.notes]
    if isinstance(test.df, float) and not math.isnan(test.pvalue):
        freedom = plural(test.df, "degree")
        said[0] += f" chi-square {test.statistic:.1f} on {freedom} of freedom,"
        said[0] += f" {statements.p(test.pvalue)}. A small p speaks against the model."
    yield Paragraph(" ".join(said), is_note=True)


def _figure(report: ValidityReport, fitted: Fitted, area: str) -> Figure:
    band, name = fitted.band, quoted(fitted.score)
    corners = {
        "fpr": np.append(0, 1 - band["specificity"]),
        "tpr": np.append(0, band["sensitivity"]),
    }
    # A line of few points would be drawn with a mark on each, as if they had been observed.
    smooth = Table({rate: np.repeat(values, 10) for rate, values in corners.items()})
    observed = [outline.bands for outline in report.outlines if outline.score == fitted.score]

    def draw(ax: Axes) -> None:
        plot("roc", smooth, label=f"Fitted (AUC {area})", band=band)(ax)
        for bands in observed:
            points = 1 - bands["specificity"][1:], bands["sensitivity"][1:]
            ax.plot(*points, "o", color="black", markersize=3.5, clip_on=False)

    return Figure(
        f"The {fitted.model} curve of {name}, with pointwise {cells.interval_title(report)}s. "
        "The dots are observed cut-offs.",
        f"Fitted ROC curve of {name}, with an area of {area}.",
        draw,
    )
