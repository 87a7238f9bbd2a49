"""The AUC, the tests of two AUCs, and the band: 10 to 150 cases, AUCs from 0.6 to 0.95."""

from itertools import product
from statistics import NormalDist

import rocval as rv
from rocval.simulate import Binormal, Ordinal, sample
from study import cohorts
from study.harness import Drawn, Grid, Row, simulated
from study.harness.cells import Interval
from study.populations import EQUAL_PAIRS, EQUAL_SAMPLES, SCORES, SIZES
from study.surveys import SURVEYS

NORMAL = NormalDist()
AUC = Row("AUC", {}, "delong")
PAIRED = Row("Paired AUCs", {}, "delong", is_test=True)
BOOTSTRAP = Row("AUC, bootstrap", {"method": "bootstrap", "n_resamples": 999}, "bootstrap-bca")


def sensitivity(scores, specificity):
    shift = NORMAL.inv_cdf(scores.auc) * (1 + scores.sd**2) ** 0.5
    return NORMAL.cdf((shift - NORMAL.inv_cdf(specificity)) / scores.sd)


def band_at(specificity):
    def ask(curve):
        band = curve.band([specificity])
        return Interval(*(band[column][0] for column in ("sensitivity", "low", "high")))

    return Row("Pointwise band", ask, part=str(specificity))


def band_cell(scores, size):
    return Drawn(
        f"{scores}, {size}",
        lambda rng: rv.roc(*sample(scores, size, rng)),
        lambda row: sensitivity(scores, float(row.part)),
    )


BANDS = [
    (Binormal(0.85, sd), size)
    for sd, size in product((0.5, 2), [(25, 25), (30, 300), (150, 50), (500, 50)])
]

# By the shares of the cases and of the controls who have the marker.
MARKED = [(0.05, 0.02), (0.15, 0.05), (0.3, 0.05), (0.5, 0.2), (0.8, 0.3), (0.9, 0.05), (0.97, 0.5)]
MARKERS = [Ordinal(*([1 - share, share] for share in shares)) for shares in MARKED]

GRIDS = [
    Grid([AUC], simulated(SCORES, SIZES), 4000),
    Grid([BOOTSTRAP], simulated(SCORES, SIZES), 400),
    *(
        Grid([Row(f"AUC, {name}", rv.Curve.auc, "delong", part="auc")], cells, 1000)
        for name, cells in SURVEYS.items()
    ),
    *(
        Grid([Row(f"AUC, {name}", rv.Curve.auc, "delong")], cohorts.cells(designs), 1000)
        for name, designs in cohorts.PHASED.items()
    ),
    Grid([PAIRED], simulated(EQUAL_PAIRS, SIZES), 3000),
    Grid(
        [Row("Independent AUCs", {}, "delong", is_test=True)], simulated(EQUAL_SAMPLES, SIZES), 3000
    ),
    Grid([band_at(0.5), band_at(0.9)], [band_cell(*it) for it in BANDS], 600),
    Grid([Row("AUC of a yes/no marker", {}, "delong")], simulated(MARKERS, SIZES), 10_000),
]
