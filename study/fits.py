"""Curves from each model, fitted by that model: on five ratings, or on continuous scores."""

from functools import cache, partial
from itertools import product

import numpy as np
from scipy.special import ndtr

import rocval as rv
from study.harness import Drawn, Grid, Row
from study.harness.cells import Interval

MODELS = ("binormal", "proper", "bigamma", "contaminated")
# Areas from 0.7 to 0.95.
CURVES = [
    rv.ModelCurve("binormal", a=0.75, b=1.0),
    rv.ModelCurve("binormal", a=1.2, b=0.5),
    rv.ModelCurve("binormal", a=2.0, b=0.7),
    rv.ModelCurve("proper", d_a=0.8, c=-0.2),
    rv.ModelCurve("proper", d_a=2.0, c=-0.3),
    rv.ModelCurve("bigamma", shape=1.0, scale_ratio=3.0),
    rv.ModelCurve("bigamma", shape=3.0, scale_ratio=3.5),
    rv.ModelCurve("contaminated", mu=2.0, alpha=0.5),
    rv.ModelCurve("contaminated", mu=2.5, alpha=0.9),
]
# Where c is missed most often, and where d_a is.
RIDGE_ENDS = [rv.ModelCurve("proper", d_a=0.1, c=-0.3), rv.ModelCurve("proper", d_a=0.8, c=0.0)]
# The numbers of controls and cases, and whether the scores are ratings.
SAMPLES = [*product([(10, 10), (25, 25), (200, 10), (100, 100)], [True]), ((25, 25), False)]
# Where five ratings cut the curve, as the mean of its two rates.
CUTS = np.array([0.2, 0.4, 0.6, 0.8])
GRID = [0.99, 0.95, 0.9, 0.8, 0.6, 0.4, 0.2, 0.05]
# For the rows that pool models or parameters.
MIDDLING = [((25, 25), True), ((200, 20), True), ((100, 100), True)]
QUESTIONS = {
    "area": lambda curve, **how: curve.auc(**how),
    "partial area": lambda curve, **how: curve.partial_auc(specificity=(0.8, 1), **how),
    "sensitivity": lambda curve, **how: curve.sensitivity_at(0.9, **how),
}


@cache
def _rates(model, *params):
    points = rv.ModelCurve(model, **dict(params)).points()
    return points["tpr"], points["fpr"]


def scores(curve, y, rng, is_rated, noise=None):
    """Scores from a curve, by its points. ``noise`` is standard normal."""
    noise = rng.normal(size=len(y)) if noise is None else noise
    above = ndtr(-noise)
    tpr, fpr = _rates(curve.model, *curve.params.items())
    place = np.where(y, *(np.interp(above, rate, (tpr + fpr) / 2) for rate in (tpr, fpr)))
    return -np.digitize(place, CUTS) if is_rated else -place


def true_indices(curve):
    first, second = curve.params.values()
    if curve.model == "binormal":
        d_a, d_e = first * np.sqrt(2 / (1 + second**2)), 2 * first / (1 + second)
        return {**curve.params, "d_a": d_a, "d_e": d_e, "delta_m": first / second}
    return curve.params


def outcomes(sizes):
    return np.repeat([0, 1], sizes)


def plain(curve, sizes, is_rated, rng):
    y = outcomes(sizes)
    return rv.roc(y, scores(curve, y, rng, is_rated)).fit(curve.model)


def clustered(curve, sizes, is_rated, rng):
    """Four rows a person, which correlate 0.5."""
    y, cluster = outcomes(sizes).repeat(4), np.arange(sum(sizes)).repeat(4)
    noise = (rng.normal(size=sum(sizes))[cluster] + rng.normal(size=len(y))) / np.sqrt(2)
    return rv.roc(y, scores(curve, y, rng, is_rated, noise), cluster=cluster).fit(curve.model)


def weighted(curve, sizes, is_rated, rng):
    y = outcomes(sizes)
    weights = rng.lognormal(0, 0.8, len(y)) * np.where(y, 1, 20)
    return rv.roc(y, scores(curve, y, rng, is_rated), sample_weight=weights).fit(curve.model)


def sampled_by_rating(curve, sizes, one_in, rng):
    y = outcomes(sizes)
    score = scores(curve, y, rng, is_rated=True)
    weights = np.array(one_in)[score + len(CUTS)]
    kept = rng.random(len(y)) * weights < 1
    return rv.roc(y[kept], score[kept], sample_weight=weights[kept]).fit(curve.model)


def verified(curve, sizes, _, rng):
    """Of those rated in the lowest three levels, one in ten is followed up."""
    return sampled_by_rating(curve, sizes, [10, 10, 10, 1, 1], rng)


def heavy_ends(curve, sizes, _, rng):
    """Of those with the lowest or the highest rating, one in four is followed up."""
    return sampled_by_rating(curve, sizes, [4, 1, 1, 1, 4], rng)


def kernel(curve, sizes, _, rng):
    y, (a, b) = outcomes(sizes), curve.params.values()
    return rv.roc(y, rng.normal(a / b * y, np.where(y, 1 / b, 1))).fit("kernel")


def independent(*design):
    return partial(rv.compare_independent, plain(*design), plain(*design))


def paired(curve, sizes, is_rated, rng, missing=0.0):
    """Two scores from one curve, which correlate 0.7."""
    y = outcomes(sizes)
    (shared, *own), lot = rng.normal(size=(3, len(y))), rng.random(len(y))
    a, b = (scores(curve, y, rng, is_rated, 0.7**0.5 * shared + 0.3**0.5 * it) for it in own)
    a, b = np.where(lot < missing, np.nan, a), np.where(1 - lot < missing, np.nan, b)
    return partial(rv.compare_paired, y, a, b, model=curve.model, partly_paired=missing > 0)


def partly_paired(*design):
    return paired(*design, missing=0.15)


def cells(draw, curves, samples=SAMPLES):
    return [
        Drawn(
            f"{curve}, {sizes}, {'ratings' if is_rated else 'continuous'}, {draw.__name__}",
            partial(draw, curve, sizes, is_rated),
            lambda row, curve=curve: true_indices(curve)[row.part] if row.part else row.ask(curve),
        )
        for curve, (sizes, is_rated) in product(curves, samples)
    ]


def indices(names, name):
    return [Row(name, lambda fit, it=it: fit.indices()[it], part=it) for it in names]


def banded(curve, sizes, is_rated):
    """How far the limits of each band lie from the curve: an interval for 0 at each point."""
    true = np.array([curve.sensitivity_at(at) for at in GRID])

    def draw(rng):
        fit = plain(curve, sizes, is_rated, rng)
        bands = (fit.band(GRID, simultaneous=whole) for whole in (False, True))
        return [(band["low"] - true, band["high"] - true) for band in bands]

    return Drawn(f"{curve}, {sizes}, {'ratings' if is_rated else 'continuous'}", draw)


def at_point(place, bands):
    return Interval(0, *(limits[place] for limits in bands[0]))


def everywhere(bands):
    """It misses 0 if the band misses the curve anywhere."""
    low, high = bands[1]
    return Interval(0, np.maximum(low, -high).max(), np.inf)


def bands(whose):
    def pointwise(place):
        return Row(f"{whose} pointwise band", partial(at_point, place), part=str(GRID[place]))

    return [*map(pointwise, (0, 4, 7)), Row(f"{whose} simultaneous band", everywhere)]


BANDS = bands("A fit's")


def of_model(model, *length):
    curves, name = [curve for curve in CURVES if curve.model == model], model.capitalize()
    rows = [Row(f"{name} {what}", ask, "wald") for what, ask in QUESTIONS.items()]
    fit = Row(f"{name} goodness of fit", rv.Fit.goodness_of_fit, "pearson", is_test=True)
    small, large = (
        indices(curves[0].params, f"{name} parameters{n}") for n in ("", ", 4,000 people")
    )
    one = [curve for curve in CURVES[1::2] if curve.model == model]
    yield Grid([*rows, *small], cells(plain, curves), *length)
    # In some cells only one study in five has groups enough for a test.
    yield Grid([fit], cells(plain, curves), 500)
    yield Grid(large, cells(plain, curves, [((2000, 2000), True)]), *length)
    for draw, design in ((weighted, "weights"), (clustered, "clusters")):
        area = Row(f"{name} area, {design}", QUESTIONS["area"], "wald")
        yield Grid([area], cells(draw, one), *length)
        rows = indices(curves[0].params, f"{name} parameters, {design}")
        yield Grid(rows, cells(draw, one, MIDDLING), 250, 4)


def equal(name, customary="", **how):
    return Row(name, lambda compare, **method: compare(**how, **method), customary, is_test=True)


GRIDS = [
    *of_model("binormal", 500),
    *of_model("proper", 400, 5),
    *of_model("bigamma", 300, 4),
    *of_model("contaminated", 300),
    Grid([Row("Kernel area", QUESTIONS["area"])], cells(kernel, CURVES[1:2], SAMPLES[:4]), 2000),
    *(
        grid
        for draw, name in ((independent, "Independent"), (paired, "Paired"))
        for grid in (
            Grid(
                [
                    equal(f"{name} binormal areas", "wald"),
                    equal(f"{name} binormal parameters", "wald", statistic="parameters"),
                ],
                cells(draw, CURVES[1:2]),
                400,
            ),
            Grid([equal(f"{name} proper areas")], cells(draw, CURVES[3:4]), 500, 4),
        )
    ),
    Grid([equal("Partly paired binormal areas")], cells(partly_paired, CURVES[1:2]), 1500, 4),
    Grid(BANDS, [banded(it, *sample) for it in CURVES[1::6] for sample in MIDDLING], 300, 4),
    Grid(
        [Row("Binormal area, partial verification", QUESTIONS["area"], "wald")],
        cells(verified, CURVES[:2], [((360, 40), True), ((640, 160), True)]),
        400,
    ),
    *(
        Grid(
            [
                *indices(curve.params, "A fit's parameters, heavy ends"),
                Row("A fit's area, heavy ends", QUESTIONS["area"], "wald"),
                Row("A fit's sensitivity, heavy ends", QUESTIONS["sensitivity"], "wald"),
            ],
            cells(heavy_ends, [curve], [((140, 140), True), ((400, 100), True)]),
            300,
            4,
        )
        for curve in CURVES[1::2]
    ),
    *(
        Grid(
            indices(["d_a", "c"], "Proper parameters, at the ends of the ridge"),
            cells(draw, RIDGE_ENDS, MIDDLING[1:2]),
            500,
            4,
        )
        for draw in (plain, weighted, clustered)
    ),
    Grid(BANDS, [banded(it, (60, 60), False) for it in CURVES[:3]], 300),
    Grid(
        bands("A proper or bigamma fit's"),
        [banded(it, *sample) for it in CURVES[3:7:2] for sample in MIDDLING],
        200,
        4,
    ),
    Grid(
        indices(["d_a", "d_e", "delta_m"], "Binormal indices"),
        cells(plain, CURVES[:3], [*MIDDLING, ((60, 60), False)]),
        300,
    ),
    Grid(
        [
            Row("Contaminated area and specificity, 120 scores", ask)
            for ask in (QUESTIONS["area"], lambda curve: curve.specificity_at(0.9))
        ],
        cells(plain, CURVES[7:], [((60, 60), False)]),
        400,
        4,
    ),
    Grid(
        [equal("Binormal sensitivities", "wald", statistic="sensitivity", specificity=0.9)],
        [*cells(independent, CURVES[1:2], MIDDLING), *cells(paired, CURVES[1:2], MIDDLING)],
        400,
        4,
    ),
]
