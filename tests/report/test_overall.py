"""What a report says of one score without a cut-off, and at several or at a chosen one."""

import numpy as np
import pytest

import rocval as rv


def test_the_indicators_without_a_cutoff_are_the_librarys(cohort, found):
    y, s = cohort["y"], cohort["total"]
    curve, odds, r = rv.roc(y, s), rv.odds_ratio(y, s), rv.point_biserial(y, s)

    report = rv.validate(y, s, 6, prevalence=0.1)

    averages, by_chance = curve.averages(prevalence=0.1), {t.name: t for t in report.tests}
    chance = curve.averages_by_chance(prevalence=0.1, n_resamples=1999, rng=0)
    for name, value, pvalue in zip(chance["name"], chance["chance"], chance["pvalue"], strict=True):
        assert found(report, name) == getattr(averages, name)
        assert (by_chance[name].null_value, by_chance[name].pvalue) == (value, pvalue)
    assert found(report, "odds_ratio") == odds.per_point
    assert found(report, "odds_ratio_per_sd") == odds.per_sd
    assert found(report, "point_biserial").low == r.low
    assert "sample's base rate" in found(report, "point_biserial").notes[0]
    assert found(report, "point_biserial_maximum").value == r.maximum
    assert "rocval's own construction" in " ".join(report.to_text().split())


@pytest.mark.parametrize(
    ("score", "options", "auc", "undefined", "reason"),
    [
        ([-np.inf, 2, np.inf, 3, 5, np.inf], {}, 13 / 18, "point_biserial", "infinite"),
        ([-np.inf, 2, np.inf, 3, 5, np.inf], {}, 13 / 18, "odds_ratio", "infinite"),
        ([1, 2, 3, 4, 5, 6], {}, 1, "odds_ratio", "separat"),
        (list("abbabc"), {"levels": list("abc")}, 11 / 18, "odds_ratio", "categories"),
        (list("abbabc"), {"levels": list("abc")}, 11 / 18, "point_biserial", "categories"),
    ],
)
def test_what_is_undefined_has_its_reason_and_the_rest_stands(
    found, score, options, auc, undefined, reason
):
    report = rv.validate([0, 0, 0, 1, 1, 1], score, **options)

    assert found(report, "auc").value == pytest.approx(auc)
    assert np.isnan(found(report, undefined).value)
    assert reason in " ".join(found(report, undefined).notes).lower()
    assert reason in report.to_text().lower()


def test_the_seed_is_fixed_recorded_and_used(cohort):
    def report(**options):
        return rv.validate("y", "risk", data=cohort, risk=True, choose_cutoff="youden", **options)

    usual, other = report(), report(rng=7, n_resamples=99)

    assert usual == report() == report(rng=0)
    assert (other.options.seed, other.options.n_resamples) == (7, 99)
    assert other.tests != report(n_resamples=99).tests
    assert other.rules[0].choice.n_resamples == 99


def test_a_large_sample_skips_what_resamples_and_says_so(continuous):
    outcome, score = continuous(1_100_000)

    report = rv.validate(outcome, 1 / (1 + np.exp(-score)), risk=True, choose_cutoff="youden")

    assert [test.name for test in report.tests] == ["odds_ratio", "calibration"]
    assert not report.rules[0].choice.corrected
    assert all(step in report.notes[0] for step in ("permutations", "simulations", "choosing"))
    assert "not corrected" in " ".join(report.to_text().split())


def test_a_chosen_cutoff_shows_its_spread_and_the_corrected_indicators(continuous, found):
    outcome, score = continuous(90)
    best = rv.roc(outcome, score).best_cutoff(n_resamples=1999, rng=0)

    report = rv.validate(outcome, score, choose_cutoff="youden")

    assert set(report.indicators["threshold"]) == {None, best.threshold}
    assert report.rules[0].choice.spread == best.threshold_range
    assert found(report, "youden").value == best.corrected.youden().value
    assert found(report, "youden").value < best.apparent.youden().value


@pytest.mark.parametrize(
    ("criterion", "options"),
    [("sensitivity", {"at_least": 0.9}), ("cost", {"cost": 4, "prevalence": 0.1})],
)
def test_a_criterions_options_reach_the_choice(cohort, criterion, options):
    best = rv.roc("y", "total", data=cohort).best_cutoff(criterion, **options)

    report = rv.validate("y", "total", data=cohort, choose_cutoff=criterion, **options)

    assert report.rules[0].thresholds == (best.threshold,)


def test_when_no_cutoff_meets_the_criterion_the_report_stands():
    table = {"y_true": [0, 1, 0, 1], "y_score": [1, 1, 2, 2], "count": [200, 50, 100, 100]}

    report = rv.validate(**table, choose_cutoff="ppv", at_least=0.9)

    assert (report.rules[0].thresholds, report.rules[0].choice.n_tied) == ((), 0)
    assert report.cautions
    assert [split.threshold for split in report.splits] == [1, 2]


def test_several_cutoffs_give_bins_and_both_foldings():
    people = [45, 30, 25, 5, 10, 25]

    report = rv.validate([0, 0, 0, 1, 1, 1], [1, 2, 3, 1, 2, 3], [3, 2], count=people)

    assert report.risk_bins[0].table["rate"].tolist() == [0.1, 0.25, 0.5]
    assert [(s.threshold, s.tp, s.fp) for s in report.splits] == [(2, 35, 55), (3, 25, 25)]
    words = " ".join(report.to_text().split())
    assert "middle as high risk (cut-off 2): People Cases Controls All Rated high risk 35" in words
    assert "middle as low risk (cut-off 3): People Cases Controls All Rated high risk 25" in words


@pytest.mark.parametrize(("scale", "step"), [(1, 0.1), (0.1, 0.01), (1e-3, 1e-4)])
def test_the_odds_ratio_of_a_risk_is_printed_for_a_step_that_it_can_take(cohort, scale, step):
    y, risk, age = cohort["y"], scale * cohort["risk"], {"age": cohort["age"]}
    report = rv.validate(y, risk, adjust=age, n_resamples=9)

    shown = " ".join(report.to_text().split())

    assert report.rules[0].step == step
    for kind, adjust in [("Logistic", None), ("Adjusted", age)]:
        ratio = rv.odds_ratio(y, risk / step, adjust=adjust).per_point
        assert f"{kind} odds ratio per {step} {ratio.value:.2f} {ratio.low:.2f} to" in shown
    assert f"covariates {step} {ratio.value:.2f} ({ratio.low:.2f} to" in shown


def test_an_infinite_score_has_no_standard_deviation():
    report = rv.validate([0, 1, 0, 1, 1], [1, 2, 3, 4, float("inf")], n_resamples=9)
    assert report.rules[0].sd is None
