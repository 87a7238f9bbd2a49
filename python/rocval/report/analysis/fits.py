"""A smooth curve for each score."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rocval.errors import InputError
from rocval.fits import Fit, choice
from rocval.report.parts import Fitted, Significance
from rocval.results import Table

if TYPE_CHECKING:
    from rocval.report.analysis.sheet import Sheet
    from rocval.statistics.counted import Counted

# Closest at the corners, and too few to give away a row, even through a narrow kernel.
_SPECIFICITIES = (1 + np.cos(np.linspace(0, np.pi, 23))) / 2


def of(sheet: Sheet, model: str, curve: Counted, score: str) -> Fitted | None:
    """None if this score cannot be fitted. Its finding then says why."""
    try:
        fit = Fit(curve, choice.checked(model))
    except InputError as error:
        sheet.find("fitted_auc", score, sheet.undefined(error))
        return None
    sheet.find("fitted_auc", score, fit.auc(confidence_level=sheet.level))
    band = fit.band(_SPECIFICITIES, confidence_level=sheet.level)
    band = Table({name: band[name] for name in band})
    if model == "kernel":
        bandwidth = sheet.exact(fit.params["bandwidth"])
        return Fitted(score, model, {"bandwidth": bandwidth}, None, band)
    indices = fit.indices(confidence_level=sheet.level)
    indices = {name: replace(estimate, notes=()) for name, estimate in indices.items()}
    if not curve.counts.is_plain:
        return Fitted(score, model, indices, None, band)
    test = fit.goodness_of_fit(confidence_level=sheet.level)
    notes = tuple(note for note in test.notes if note not in fit.notes)
    goodness = Significance(
        "fit", score, test.statistic, test.df, test.pvalue, np.nan, test.method, notes
    )
    return Fitted(score, model, indices, goodness, band)
