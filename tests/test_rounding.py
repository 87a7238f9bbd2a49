"""Small samples in which two quantities tie exactly, so that rounding could choose a branch."""

from operator import attrgetter

import numpy as np
import pytest

import rocval as rv
from tests.test_invariances import numbers


def of_curve(ask):
    return lambda *rows, **design: ask(rv.roc(*rows, **design))


def of_risks(ask):
    ask = attrgetter(ask) if isinstance(ask, str) else ask
    return lambda *rows, **design: ask(rv.calibration(*rows, **design))


def side_test(side):
    return of_risks(lambda result: result.miscalibration_test(side))


# A digit for each row: its outcome, its risk in tenths, its weight and its cluster.
TIES = {
    "classes in as many clusters": (
        of_curve(rv.Curve.auc),
        ("01001110101", "55555555557", "11111111115", "01230130122"),
    ),
    "the same in a table": (
        of_curve(lambda curve: curve.at(0.5).test()),
        ("00101001011", "22222225557", "11111111111", "00102011212"),
    ),
    "a class half as uneven as the other": (
        of_curve(lambda curve: curve.at(0.7).ppv()),
        ("0111011", "5555577", "3313123", None),
    ),
    "controls who do not move an average": (
        of_curve(lambda curve: curve.averages(prevalence=0.2).average_npv),
        ("110011", "456789", "111555", "606014"),
    ),
    "shares that move phi and kappa alike": (
        of_curve(lambda curve: [curve.at(0.5).phi(), curve.at(0.5).kappa()]),
        ("011010", "225255", "111111", "020021"),
    ),
    "a person who is a fiftieth of those past a percentile": (
        of_curve(lambda curve: curve.by_percentile([0.16])),
        ("0100110101", "0123456789", "9199999211", None),
    ),
    "one loss for everyone": (
        of_risks("log_loss"),
        ("0011110", "5555555", "5217843", "0012120"),
    ),
    "one risk for each class": (
        of_risks("discrimination_slope"),
        ("000111", "222666", "123321", "100321"),
    ),
    "one residual on a side": (side_test("low"), ("0000011", "2222666", "1111555", None)),
    "three equal clusters on a side": (
        side_test("high"),
        ("001100111", "122456789", "111115555", "221003431"),
    ),
    "clusters of one rate": (
        of_risks("observed_expected_high"),
        ("001001100", "222226666", "111115555", "010001010"),
    ),
    "clusters of one line": (
        of_risks("intercept"),
        ("01011101", "22552552", "11111111", "11002000"),
    ),
    "a level that is just well filled": (
        of_risks("observed_expected_high"),
        ("110111011111", "114455556788", "333614752367", None),
    ),
    "a point at half the height": (
        of_curve(lambda curve: curve.sensitivity_at(0.6)),
        (
            "01011100010100011110",
            "00001222245667778899",
            "11111111111111111111",
            "03010033033102111330",
        ),
    ),
    "a person who weighs as much as the error of a share": (
        of_risks("e90"),
        ("0000010001", "6014271248", "1111111111", None),
    ),
    "a flat line": (of_risks("slope"), ("010100", "222666", "414144", None)),
    "its R²": (
        of_risks("nagelkerke_recalibrated"),
        ("01110000111000", "22222226666666", "12112313633693", None),
    ),
}


def digits(text):
    return np.array(list(text), dtype=int)


def assert_scale_and_order_change_nothing(ask, columns, weight, cluster):
    def found(scale, order):
        design = {} if cluster is None else {"cluster": digits(cluster)[order]}
        rows = (column[order] for column in columns)
        return numbers(ask(*rows, sample_weight=scale * digits(weight)[order], **design))

    rng, expected = np.random.default_rng(0), found(1, np.arange(len(weight)))
    for scale in rng.lognormal(0, 3, 30):
        moved = found(scale, rng.permutation(len(weight)))
        np.testing.assert_allclose(moved, expected, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("tie", TIES)
def test_a_tie_is_not_broken_by_rounding(tie):
    ask, (outcome, risk, *design) = TIES[tie]

    assert_scale_and_order_change_nothing(ask, [digits(outcome), digits(risk) / 10], *design)


def test_scores_are_all_tied_once_the_others_are_censored():
    def ask(*rows, **design):
        return rv.survival.auc(*rows, horizon=4, **design)

    columns = map(digits, ("15421461", "01100111", "57777777"))

    assert_scale_and_order_change_nothing(ask, list(columns), "14111114", "20123013")


def test_no_row_moves_the_concordance():
    columns = list(map(digits, ("41523", "10111", "22266")))

    assert_scale_and_order_change_nothing(rv.survival.concordance, columns, "11111", "21454")


@pytest.mark.parametrize("weight", [1, 0.37, 1e6])
def test_equal_weights_are_none_in_calibration(weight):
    def everything(result):
        methods = ("auto", "likelihood-ratio", "hosmer-lemeshow")
        tests = [result.test(method=it) for it in methods]
        return numbers([*tests, result.miscalibration_test("low"), result.slope])

    rng = np.random.default_rng(1)
    risk = rng.integers(1, 10, 200) / 10
    outcome = rng.random(200) < risk
    weighted = rv.calibration(outcome, risk, sample_weight=np.full(200, weight))

    np.testing.assert_allclose(everything(weighted), everything(rv.calibration(outcome, risk)))


@pytest.mark.parametrize(
    ("outcome", "people"),
    [("00000001000111001011", [7, 4, 7, 2]), ("000000011111", [5, 2, 0, 5])],
)
def test_a_smooth_curve_on_the_diagonal_at_a_risk_of_zero(outcome, people):
    ask = of_risks(lambda result: [result.ici, result.e50, result.emax])
    columns = [digits(outcome), np.repeat([0, 0.2, 0.5, 1], people)]

    assert_scale_and_order_change_nothing(ask, columns, "1" * len(outcome), None)


def test_a_band_at_a_risk_of_zero():
    columns = [digits("111001100101"), digits("666666100606") / 10]

    assert_scale_and_order_change_nothing(of_risks("smooth"), columns, "223111133233", None)


def test_classes_that_a_marker_parts_exactly():
    def ask(*rows, **design):
        return rv.multiclass.pairwise(*rows, [0, 1, 2], **design)

    columns = [np.repeat(it, [58, 49, 48, 45]) for it in ([0, 1, 1, 2], [0, 0, 1, 1])]

    assert_scale_and_order_change_nothing(ask, columns, "1" * 200, None)


def test_cases_whose_risks_move_alike():
    columns = digits("000000000111"), digits("001111116666") / 10, digits("882288888888") / 10
    count = digits("231213333233")

    counted = rv.reclassification(*columns, count=count)
    repeated = rv.reclassification(*(np.repeat(it, count) for it in columns))

    np.testing.assert_allclose(numbers(counted.idi), numbers(repeated.idi), atol=1e-7)


def test_a_variance_of_readers_that_cancels_is_zero():
    modality, reader, case = np.indices((2, 2, 20)).reshape(3, -1)
    truth = case >= 10
    rating = truth ^ np.isin(np.arange(80), [11, 41, 55, 70])
    rows = {"modality": modality, "reader": reader, "truth": truth, "rating": rating}

    for ids in np.random.default_rng(0).permuted(np.tile(np.arange(20), (20, 1)), axis=1):
        test = rv.readers.analyze(rows | {"case": ids[case]}).test

        assert np.isnan(test.pvalue)
        assert "agree exactly" in test.notes[0]


def test_a_brier_score_that_no_outcome_moves_lies_within_its_limits():
    found = rv.survival.calibration(digits("27811635"), digits("01011101"), [0.5] * 8, horizon=4)

    assert found.brier.low <= found.brier.value == 0.25 <= found.brier.high


def test_two_clusters_do_not_cancel_the_margins_of_phi_and_kappa():
    design = {"sample_weight": [2, 1, 2, 1], "cluster": [1, 1, 0, 0]}
    table = rv.roc([0, 1, 1, 0], [1, 1, 0, 0], **design).at(1)

    for found in (table.phi(prevalence=0.5), table.kappa(prevalence=0.5)):
        assert found.low < found.value < 0 < found.high


def test_no_row_moves_the_volume():
    def ask(*rows, **design):
        return rv.multiclass.roc(*rows, [0, 1, 2], **design).vus()

    assert_scale_and_order_change_nothing(ask, [digits("012012"), digits("011011")], "112512", None)


def test_a_report_tests_a_fit_under_equal_weights():
    def goodness(**design):
        (fit,) = rv.validate(outcome, score, fit="binormal", **design).to_dict()["fits"]
        return fit["goodness"]["pvalue"]

    outcome = np.arange(300) % 2
    score = np.random.default_rng(0).normal(outcome).round().clip(-2, 3)

    assert goodness(sample_weight=np.full(300, 0.37)) == pytest.approx(goodness())
