"""Figures of merit and covariances against their definitions, with heavy ties and unread cases."""

from itertools import product
from math import inf
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv
from rocval.readers import Study, analyze
from tests.naive import readers as naive

CELLS = list(product([1, 2], "ab"))
RATINGS = st.integers(1, 4)


def close(expected):
    return pytest.approx(np.array(expected), abs=1e-11)


@st.composite
def sessions(draw, marks, crossed=False):
    """For each cell, its readings by case. All read the first two normal and two diseased cases."""
    most = 3 if marks else 1
    lesions = [0, 0, *draw(st.lists(st.integers(1, most), min_size=2, max_size=2))]
    lesions += draw(st.lists(st.integers(0, most), max_size=5))
    weights = [[2 * k / (n * (n + 1)) for k in range(1, n + 1)] for n in lesions]

    def reading(weights):
        if not marks:
            rating = draw(RATINGS)
            return naive.Reading([(rating, 1)], []) if weights else naive.Reading([], [rating])
        found = [(draw(RATINGS | st.just(-inf)), weight) for weight in weights]
        return naive.Reading(found, draw(st.lists(RATINGS, max_size=3)))

    def is_read(case):
        return crossed or case < 4 or draw(st.integers(0, 3)) > 0

    read = [{k: reading(it) for k, it in enumerate(weights) if is_read(k)} for _ in CELLS]
    read[0][0].false_marks.extend([2] if marks else [])
    return read


def columns(names, rows):
    return dict(zip(names.split(), map(list, zip(*rows, strict=True)), strict=True))


def each_reading(read):
    return [(*cell, k, it) for cell, own in zip(CELLS, read, strict=True) for k, it in own.items()]


def rating(reading):
    return reading.lesions[0][0] if reading.lesions else reading.false_marks[0]


def rated(read):
    rows = [(*place, bool(it.lesions), rating(it)) for *place, it in each_reading(read)]
    return columns("modality reader case truth rating", rows)


def marked(read):
    truth, marks = set(), []
    for *cell, case, reading in each_reading(read):
        numbered = list(enumerate(reading.lesions, 1))
        truth |= {(case, n, weight) for n, (_, weight) in numbered} or {(case, 0, 0)}
        marks += [(*cell, case, n, y) for n, (y, _) in numbered if y > -inf]
        marks += [(*cell, case, 0, x) for x in reading.false_marks]
    return Study.from_marks(
        columns("case lesion weight", sorted(truth)),
        columns("modality reader case lesion rating", marks),
        columns("modality reader case", [row[:3] for row in each_reading(read)]),
    )


def check(found, read, merit):
    assert found.readers["value"] == close([merit(list(own.values())) for own in read])
    assert found.covariance == close(naive.jackknife(read, merit))
    table = found.readers
    assert (table["low"] <= table["value"] + 1e-12).all()
    assert (table["value"] <= table["high"] + 1e-12).all()
    assert (table["low"] < table["high"]).all()


@given(sessions(marks=True), st.booleans(), st.booleans())
def test_afroc(read, weighted, all_cases):
    found = analyze(marked(read), "w" * weighted + "afroc" + "1" * all_cases)
    check(found, read, lambda readings: naive.afroc(readings, weighted, all_cases))


@given(sessions(marks=True), st.sampled_from([0.1, 0.25, 0.5, 1, 4]))
def test_froc(read, limit):
    study, curve = marked(read), naive.froc_points
    found = analyze(study, "froc", false_marks=limit)
    check(found, read, lambda it: naive.area(curve(it), limit))
    assert limit < 4 or any("continued level" in note for note in found.notes)
    found = analyze(study, "lesion_fraction", false_marks=limit)
    check(found, read, lambda it: max(naive.heights(curve(it), limit)))


@given(sessions(marks=True), RATINGS)
def test_rates_of_marks(read, threshold):
    study = marked(read)
    check(
        analyze(study, "false_marks", threshold=threshold),
        read,
        lambda readings: fmean(sum(x >= threshold for x in it.false_marks) for it in readings),
    )
    check(
        analyze(study, "lesion_fraction", threshold=threshold),
        [{case: it for case, it in own.items() if it.lesions} for own in read],
        lambda readings: fmean(y >= threshold for it in readings for y, _ in it.lesions),
    )


@given(sessions(marks=False), st.sampled_from([0.2, 0.25, 0.5, 1]))
def test_lroc(read, fpf):
    study = rated(read)
    study["localized"] = [value != 2 for value in study["rating"]]

    def curve(readings):
        noise, signals = ([rating(it) for it in readings if len(it.lesions) == n] for n in (0, 1))
        return naive.points(noise, [y for y in signals if y != 2], len(noise), len(signals))

    check(analyze(study), read, lambda it: naive.area(curve(it), 1))
    check(analyze(study, fpf=fpf), read, lambda it: naive.area(curve(it), fpf))
    found = analyze(study, "correct_localization", fpf=fpf)
    check(found, read, lambda it: min(naive.heights(curve(it), fpf)))


@given(sessions(marks=False), st.sampled_from([0, 0.3, 0.5]), st.sampled_from([0.75, 1]))
def test_parts_of_the_curve(read, low, high):
    def curve(readings, focus):
        """The other rate against one minus the rate in focus."""
        sides = [[rating(it) for it in readings if len(it.lesions) == n] for n in (0, 1)]
        along, up = sides if focus == "specificity" else ([-x for x in it] for it in sides[::-1])
        return naive.points(along, up, len(along), len(up))

    study = Study.from_frame(rated(read))
    for focus, other in [("specificity", "sensitivity"), ("sensitivity", "specificity")]:

        def mean_height(readings, focus=focus):
            ends = [naive.area(curve(readings, focus), 1 - end) for end in (low, high)]
            return (ends[0] - ends[1]) / (high - low)

        found = analyze(study, "partial_auc", standardize="jiang", **{focus: (low, high)})
        check(found, read, mean_height)
        for at in (low, high):
            found = analyze(study, other, **{focus: at})
            check(found, read, lambda it, f=focus, x=1 - at: max(naive.heights(curve(it, f), x)))


@pytest.mark.parametrize("model", ["binormal", "proper"])
@pytest.mark.parametrize("where", [{}, {"metric": "sensitivity", "specificity": 0.8}])
def test_a_fitted_jackknife_refits_without_each_case(model, where):
    rows = rv.simulate.RoeMetz([1.0]).sample(2, (12, 14), rng=4).to_table().to_pandas()
    rows["rating"] = rows["rating"].round(1)

    def values(rows):
        return analyze(rows, model=model, **where).readers["value"]

    without = np.array([values(rows[rows.case != case]) for case in range(1, 27)])
    found = analyze(rows, model=model, **where)
    assert found.covariance == pytest.approx(25 * np.cov(without.T, ddof=0), abs=1e-6)
    assert found.readers["value"] == pytest.approx(without.mean(axis=0), abs=0.02)
    assert found.metric.startswith(model)


def check_u_statistics(study, tables, **keywords):
    found = analyze(study, covariance="unbiased", **keywords)
    assert found.covariance == close(
        [[naive.unbiased_covariance(a, b) for b in tables] for a in tables]
    )
    first, second = (
        {(reader, *key): value for reader in (0, 1) for key, value in own[reader].items()}
        for own in (tables[:2], tables[2:])
    )
    found = analyze(study, method="gallas", **keywords)
    assert found.modalities["value"] == close([fmean(it.values()) for it in (first, second)])
    terms = (found.moments["value"] * found.moments["coefficient"]).reshape(3, 8)
    pairs = [(first, first), (second, second), (first, second)]
    assert terms.sum(axis=1) == close([naive.unbiased_covariance(*pair) for pair in pairs])


@given(st.booleans().flatmap(lambda marks: st.tuples(st.just(marks), sessions(marks))))
def test_unbiased_covariances_and_gallas(drawn):
    marks, read = drawn
    check_u_statistics(marked(read) if marks else rated(read), list(map(naive.pair_scores, read)))


@given(sessions(marks=False), st.booleans())
def test_u_statistics_of_one_class(read, diseased):
    tables = [
        {
            (k,): (rating(it) >= 3) == diseased
            for k, it in own.items()
            if len(it.lesions) == diseased
        }
        for own in read
    ]
    metric = "sensitivity" if diseased else "specificity"
    check_u_statistics(rated(read), tables, metric=metric, threshold=3)


@given(sessions(marks=True, crossed=True))
def test_delong(read):
    tables, study = list(map(naive.pair_scores, read)), marked(read)
    wanted = [[naive.delong_covariance(a, b) for b in tables] for a in tables]
    assert analyze(study, covariance="delong").covariance == close(wanted)
    # For a plain mean, it is the jackknife.
    for metric in ("false_marks", "specificity"):
        assert analyze(study, metric, "delong").covariance == close(
            analyze(study, metric).covariance
        )


@given(sessions(marks=True, crossed=True))
def test_dbm_is_an_analysis_of_pseudovalues(read):
    def pseudovalues(own):
        whole = naive.afroc(list(own.values()), False, True)
        without = [naive.afroc([v for k, v in own.items() if k != out], False, True) for out in own]
        return whole - (len(own) - 1) * (np.array(without) - fmean(without))

    found = analyze(marked(read), "afroc1", method="dbm")
    table = np.reshape([pseudovalues(own) for own in read], (2, 2, -1))
    assert found.pseudovalues == close(table)
    wanted = {
        "_".join(("modality", "reader", "case")[axis] for axis in axes): square
        for axes, square in naive.mean_squares(table).items()
    }
    assert found.anova["mean_square"] == close([wanted[it] for it in found.anova["source"]])
    assert found.anova["sum_of_squares"].sum() == close(((table - table.mean()) ** 2).sum())


@pytest.mark.parametrize(
    "where", [{}, {"metric": "partial_auc", "specificity": (0.5, 1), "standardize": True}]
)
def test_the_bootstrap_agrees_with_the_jackknife_in_a_large_study(where):
    study = rv.simulate.RoeMetz().sample(3, (150, 200), rng=1)
    found = analyze(study, covariance="bootstrap", n_resamples=3000, rng=2, **where)
    assert found.covariance == pytest.approx(analyze(study, **where).covariance, rel=0.2, abs=2e-5)
    again = analyze(study, covariance="bootstrap", n_resamples=3000, rng=found.seed, **where)
    assert again == found
