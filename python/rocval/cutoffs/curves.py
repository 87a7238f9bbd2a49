"""Curves of predictive values, as tables."""

from __future__ import annotations

from typing import Any

import numpy as np

from rocval import _core
from rocval.cutoffs import bins, columns
from rocval.errors import InputError
from rocval.inputs import options
from rocval.results import Table
from rocval.statistics.confusion import IndicatorMethod
from rocval.statistics.counted import Counted

_PERCENTILES = [step / 100 for step in range(1, 100)]


def _checked(curve: Counted, prevalence: float | None) -> tuple[float | None, tuple[str, ...]]:
    curve.require_both_classes()
    rate = options.optional_share("prevalence", prevalence)
    return rate, (*columns.restated_notes(rate), *curve.notes())


def precision_recall(curve: Counted, prevalence: float | None) -> Table:
    rate, notes = _checked(curve, prevalence)
    recall, precision = (curve.counts.sweep(name, rate) for name in ("sensitivity", "ppv"))
    return Table({"threshold": curve.scores(), "recall": recall, "precision": precision}, notes)


def predictive_roc(curve: Counted, prevalence: float | None) -> Table:
    rate, notes = _checked(curve, prevalence)
    # At the first threshold nobody is negative.
    ppv, npv = (curve.counts.sweep(name, rate)[1:] for name in ("ppv", "npv"))
    return Table({"threshold": curve.scores()[1:], "ppv": ppv, "npv": npv}, notes)


def by_percentile(
    curve: Counted, percentiles: Any, prevalence: float | None, confidence_level: float
) -> Table:
    rate, notes = _checked(curve, prevalence)
    level = options.share("confidence_level", confidence_level)
    asked = columns.shares("percentiles", percentiles, _PERCENTILES)
    cuts, below = zip(*_core.cutoffs.cuts_at_shares(curve.counts, asked, rate), strict=True)
    tables = {cut: _core.cutoffs.table_at_share(curve.counts, cut) for cut in set(cuts)}
    ppv, npv = (
        [tables[cut].estimate(name, "auto", level, rate, None) for cut in cuts]
        for name in ("ppv", "npv")
    )
    if 0 in cuts:
        notes += ("Where the least risky score holds the percentile, the NPV is undefined.",)
    places = {
        "percentile": np.array(asked),
        "threshold": columns.thresholds_at(curve, cuts),
        "share_below": np.array(below),
    }
    return Table(
        places | columns.with_limits("ppv", ppv) | columns.with_limits("npv", npv),
        (columns.interval_note(level, ppv, npv), *notes),
    )


def across_base_rates(
    curve: Counted,
    threshold: Any,
    prevalence: Any,
    method: IndicatorMethod,
    confidence_level: float,
) -> Table:
    curve.require_both_classes()
    level, name = (
        options.share("confidence_level", confidence_level),
        options.text("method", method),
    )
    rates = columns.shares("prevalence", prevalence, _PERCENTILES)
    table = curve.counts.table(curve.cut(threshold))
    ppv, npv = (
        [table.estimate(indicator, name, level, rate, None) for rate in rates]
        for indicator in ("ppv", "npv")
    )
    (tp, fn, fp, tn), grid = table.weights, np.array(rates)
    positive = grid * (tp / (tp + fn)) + (1 - grid) * (fp / (fp + tn))
    # Why a value or a limit is missing is the same at every rate. The last note names the rate.
    reasons = dict.fromkeys(note for estimates in (ppv, npv) for note in estimates[0][5][:-1])
    assumption = "Sensitivity and specificity are taken to be the same at every base rate."
    return Table(
        {"base_rate": grid, "positive_rate": positive}
        | columns.with_limits("ppv", ppv)
        | columns.with_limits("npv", npv),
        (assumption, columns.interval_note(level, ppv, npv), *reasons, *curve.notes()),
    )


def predictiveness(
    curve: Counted, n_bins: int | None, prevalence: float | None, confidence_level: float
) -> Table:
    rate, notes = _checked(curve, prevalence)
    if n_bins is None:
        if options.share("confidence_level", confidence_level) != 0.95:
            raise InputError("Isotonic steps have no limits. Leave confidence_level out.")
        cuts, below, rates = zip(*_core.cutoffs.isotonic_steps(curve.counts, rate), strict=True)
        found = {"rate": np.array(rates)}
        notes = ("The steps are chosen on the data, so the outer rates are too extreme.", *notes)
    else:
        parts = options.whole_number("bins", n_bins, 2, bins.MOST_BINS)
        asked = [part / parts for part in range(parts)]
        edges = dict(_core.cutoffs.cuts_at_shares(curve.counts, asked, rate))
        cuts, below = tuple(edges), tuple(edges.values())
        described, said = bins.described(curve, list(cuts[1:]), rate, confidence_level)
        found = {name: described[name] for name in ("n", "rate", "rate_low", "rate_high")}
        notes = tuple(said)
        if len(cuts) < parts:
            notes += (f"Tied scores stay together, which leaves {len(cuts)} of {parts} bins.",)
    places = {
        "threshold": columns.thresholds_at(curve, cuts),
        "percentile_from": np.array(below),
        "percentile_to": np.array([*below[1:], 1.0]),
    }
    return Table(places | found, notes)
