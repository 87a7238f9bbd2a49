import io

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot

import rocval as rv
from rocval.plot import series

Y, S = [0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]
CURVE = rv.roc(Y, S)
AWKWARD = r"_cost in $\nosuchmacro$"


@pytest.fixture(scope="module")
def cohort():
    rng = np.random.default_rng(0)
    risk = rng.beta(2, 6, 300_000)
    return rng.random(len(risk)) < risk, risk


def drawn(ax, label):
    [line] = [line for line in ax.lines if label in line.get_label()]
    return line.get_xydata()


def svg_of(ax):
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(page := io.StringIO(), format="svg")
    return page.getvalue()


def test_a_small_curve_is_drawn_point_for_point(ax):
    assert rv.plot.roc(CURVE, ax=ax, cutoffs=3) is ax

    points = CURVE.points()
    assert drawn(ax, "AUC 0.889").T.tolist() == [points["fpr"].tolist(), points["tpr"].tolist()]
    assert [(mark.get_text(), mark.xy) for mark in ax.texts] == [("3", (1 / 3, 1))]


def test_without_axes_a_figure_is_made():
    ax = rv.plot.roc(CURVE)

    assert pyplot.fignum_exists(ax.figure.number)
    pyplot.close(ax.figure)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_large_curve_is_thinned_without_moving(cohort, weighted):
    outcome, risk = cohort
    curve = rv.roc(outcome, risk, sample_weight=1 + risk if weighted else None)

    whole, thin = curve.sweep(), series.outline(curve._counted).sweep()

    kept = np.searchsorted(whole["threshold"], thin["threshold"])
    assert len(thin) < 4000
    for name in ("sensitivity", "specificity", "ppv"):
        np.testing.assert_allclose(thin[name], whole[name][kept], rtol=1e-10)
    for name in ("sensitivity", "specificity"):
        assert np.abs(np.diff(thin[name])).max() <= 1e-3


@given(
    rows=st.lists(st.tuples(st.booleans(), st.integers(-300, 300)), min_size=1, max_size=200),
    direction=st.sampled_from(["higher", "lower"]),
)
def test_a_histogram_counts_as_numpy_does(rows, direction):
    outcome, score = np.array([*rows, (0, 0), (1, 0)]).T
    span = (-100.25, 100.35)

    found = series.histogram(rv.roc(outcome, score, direction=direction)._counted, span)

    edges = [-np.inf, *found["low"][1:], np.inf]
    for name, of_class in (("controls", 0), ("cases", 1)):
        assert found[name].tolist() == np.histogram(score[outcome == of_class], edges)[0].tolist()


@pytest.mark.parametrize(
    "score",
    [np.arange(90), np.r_[-np.inf, np.linspace(0, 1, 88), np.inf], np.arange(90) % 3, [5] * 90],
    ids=["whole", "infinite", "few", "constant"],
)
def test_every_figure_of_a_curve_renders(ax, score):
    curve = rv.roc(np.arange(90) % 2, score)
    figures = (
        "precision_recall",
        "predictive_roc",
        "indicators",
        "distributions",
        "predictiveness",
    )

    for name in figures:
        assert getattr(rv.plot, name)(curve, ax=ax) is ax
    rv.plot.roc(curve, band=True, ax=ax)
    rv.plot.across_base_rates(curve, score[2], ax=ax)

    assert "Sensitivity" in svg_of(ax)


def test_each_class_is_shown_as_shares_of_itself(ax):
    rv.plot.distributions(rv.Curve.from_counts([1, 3], [30, 10]), ax=ax)

    assert [bar.get_height() for bar in ax.patches] == [0.75, 0.25, 0.25, 0.75]


def test_precision_is_drawn_in_steps_whose_area_is_the_average(ax):
    recall, precision = drawn(rv.plot.precision_recall(CURVE, label="tool", ax=ax), "tool").T

    assert -np.diff(recall) @ precision[:-1] == pytest.approx(CURVE.averages().average_ppv.value)


def test_calibration_shows_the_bins_and_everybody_in_its_histogram(ax, cohort):
    found = rv.calibration(*(column[:2000] for column in cohort))

    rv.plot.calibration(found, ax=ax)

    np.testing.assert_array_equal(drawn(ax, "Groups").T, [found.bins["risk"], found.bins["rate"]])
    np.testing.assert_array_equal(drawn(ax, "Smooth")[:, 1], found.smooth["rate"])
    assert max(bar.get_y() + bar.get_height() for bar in ax.patches) < 0


def test_a_decision_curve_has_its_two_references_once(ax, cohort):
    outcome, risk = (column[:500] for column in cohort)
    tables = {"new": rv.net_benefit(outcome, risk), "old": rv.net_benefit(outcome, risk**2)}

    rv.plot.decision_curve(tables, ax=ax)

    np.testing.assert_array_equal(drawn(ax, "old")[:, 1], tables["old"]["net_benefit"])
    np.testing.assert_array_equal(drawn(ax, "everybody")[:, 1], tables["new"]["treat_all"])


def test_horizons_are_put_in_order(ax):
    follow_up = [1, 2, 3, 4, 5, 6], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5]
    areas = rv.survival.auc(*follow_up, horizon=[5.5, 3.5])

    rv.plot.auc_over_time(areas, [5.5, 3.5], label="tool", ax=ax)
    rv.plot.roc(rv.survival.roc(*follow_up, horizon=3.5), ax=ax)

    np.testing.assert_allclose(drawn(ax, "tool"), [[3.5, 17 / 27], [5.5, 8 / 33]])
    assert drawn(ax, "AUC 0.630")[-1].tolist() == [1, 1]


def test_a_forest_names_few_groups_and_ranks_many(ax):
    values = np.random.default_rng(0).random(10_000)
    columns = {"group": np.arange(10_000), "value": values, "low": values, "high": values}

    rv.plot.forest({"north": CURVE.auc()}, overall=CURVE.auc(), prediction=(0.5, 1), ax=ax)
    assert [t.get_text() for t in ax.get_yticklabels()] == ["north", "Everyone", "A new group"]

    ax.clear()
    [ranked] = rv.plot.forest(rv.Table(columns), ax=ax).lines
    assert len(ranked.get_xdata()) <= 400
    assert (np.diff(ranked.get_xdata()) > 0).all()


def test_overlaid_series_differ_without_colour(ax):
    for _ in range(5):
        rv.plot.roc(CURVE, label="tool", ax=ax)

    lines = [line for line in ax.lines if "tool" in line.get_label()]
    assert (
        len({line.get_marker() for line in lines}) == len({line.get_color() for line in lines}) == 5
    )


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, levels: rv.plot.roc({AWKWARD: CURVE}, ax=ax),
        lambda ax, levels: rv.plot.roc(levels, cutoffs=AWKWARD, ax=ax),
        lambda ax, levels: rv.plot.indicators(levels, ax=ax),
        lambda ax, levels: rv.plot.distributions(levels, ax=ax),
        lambda ax, levels: rv.plot.forest({AWKWARD: CURVE.auc()}, ax=ax),
        lambda ax, levels: rv.plot.forest({"a": CURVE.auc()}, xlabel=AWKWARD, ax=ax),
    ],
)
def test_labels_stay_text(ax, draw):
    levels = rv.roc([0, 1, 0, 1], ["low", AWKWARD, "low", "low"], levels=["low", AWKWARD])

    assert AWKWARD in svg_of(draw(ax, levels))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda ax: rv.plot.roc(0.9, ax=ax), "takes a curve, or a Table with fpr and tpr"),
        (lambda ax: rv.plot.roc(CURVE.sweep(), ax=ax), "It got one with threshold"),
        (lambda ax: rv.plot.roc(rv.roc([1, 1], [1, 2]), ax=ax), "needs both"),
        (lambda ax: rv.plot.roc({}, ax=ax), "1 to 100 series"),
        (lambda ax: rv.plot.roc(CURVE, ax=ax.figure), "Give one of matplotlib's Axes"),
        (lambda ax: rv.plot.indicators(CURVE, "pvv", ax=ax), "Choose from"),
        (lambda ax: rv.plot.indicators(CURVE.sweep(), prevalence=0.1, ax=ax), "cannot be restated"),
        (lambda ax: rv.plot.auc_over_time([CURVE.auc()], ax=ax), "Give horizon"),
    ],
)
def test_the_wrong_thing_is_explained(ax, draw, message):
    with pytest.raises(rv.InputError, match=message):
        draw(ax)


def test_lines_to_compare_with_come_last_in_the_legend(ax):
    curve = rv.Curve.from_counts([20, 30, 50], [60, 30, 10])
    rv.plot.predictiveness({"Old": curve, "New": curve}, ax=ax)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["Old", "New", "Base rate"]
