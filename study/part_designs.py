"""Parts of the curve with weights or clusters, and the band that holds all its points at once."""

from functools import partial
from itertools import product

import rocval as rv
from rocval.simulate import Binormal, run, sample
from study.areas import BANDS, sensitivity
from study.differences import SAMPLED, sampled_scores
from study.harness import Drawn, Grid, Row
from study.harness.cells import Interval
from study.partial import PARTS


def read(statistic, part, curve, **how):
    method = "partial_auc" if statistic == "partial_auc" else f"{statistic}_at"
    return getattr(curve, method)(**part, **how)


def sampled_cell(auc, n, sampling):
    def draw(rng):
        y, score, _, design = sampled_scores(auc, 0, n, sampling, rng)
        return rv.roc(y, score, **design)

    def truth(row):
        statistic, part = PARTS[row.part]
        return run(Binormal(auc), (2, 2), statistic, n_studies=2, **part)["truth"][0]

    return Drawn(f"AUC {auc}, {n} rows, {sampling}", draw, truth)


def sampled(words, samplings):
    rows = [
        Row(f"Areas and points, {words}", partial(read, *asked), "wald", part=name)
        for name, asked in PARTS.items()
    ]
    designs = product((0.7, 0.92), (160, 800), samplings)
    return Grid(rows, [sampled_cell(*design) for design in designs], 500)


def whole_band(scores, size, rng):
    """An interval for 0 that misses it if the band misses the curve at any point."""
    curve = rv.roc(*sample(scores, size, rng))
    band = curve.band(simultaneous=True, n_resamples=199, rng=rng, progress=False)
    truth = [sensitivity(scores, at) for at in band["specificity"]]
    return Interval(0, max(band["low"] - truth), min(band["high"] - truth))


GRIDS = [
    *(sampled(*it) for it in SAMPLED.items()),
    Grid(
        [Row("Simultaneous band", lambda band: band)],
        [Drawn(str(it), partial(whole_band, *it)) for it in BANDS],
        600,
    ),
]
