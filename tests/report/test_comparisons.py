"""Several scores, and covariates."""

import numpy as np
import pandas as pd
import pytest

import rocval as rv

SCORES = ["total", "risk", "age"]


def test_every_container_of_scores_gives_the_same_numbers(cohort):
    frame = pd.DataFrame(cohort)
    y, columns = frame["y"], frame[SCORES]
    forms = [columns, dict(columns), [frame[name] for name in SCORES]]
    unnamed = [columns.to_numpy(), columns.to_numpy().tolist(), columns.to_numpy().T.tolist()]

    by_name = rv.validate("y", SCORES, data=frame)

    assert all(rv.validate(y, form) == by_name for form in forms)
    for report in (rv.validate(y, form) for form in unnamed):
        assert report.scores == ("score 1", "score 2", "score 3")
        assert [c.estimate for c in report.comparisons] == [c.estimate for c in by_name.comparisons]


@pytest.mark.parametrize("design", [{}, {"sample_weight": "weight", "cluster": "site"}])
def test_the_comparisons_are_the_librarys(cohort, found, design):
    given = {"data": cohort, "direction": ["higher", "higher", "lower"], **design}
    cutoffs = [6, 0.3, 35]

    report = rv.validate("y", SCORES, cutoffs, **given)

    age = rv.roc("y", "age", data=cohort, direction="lower", **design)
    assert found(report, "ppv", "age").value == pytest.approx(age.at(35).ppv().value)
    for name in ("auc", "sensitivity", "specificity", "ppv", "npv"):
        at = None if name == "auc" else cutoffs
        many = rv.compare_many("y", SCORES, name, threshold=at, **given)
        pairs = [c for c in report.comparisons if c.name == name]
        [omnibus] = [t for t in report.tests if (t.name, t.score) == (name, None)]
        assert omnibus.pvalue == many.pvalue
        assert [c.estimate.low for c in pairs] == many.pairs["low"].tolist()
        assert [c.adjusted_pvalue for c in pairs] == many.pairs["adjusted_pvalue"].tolist()


def test_chosen_cutoffs_are_not_compared(cohort):
    report = rv.validate("y", ["total", "risk"], data=cohort, choose_cutoff="youden")

    assert [c.name for c in report.comparisons] == ["auc"]
    assert "Comparisons at cut-offs" in report.not_shown


def test_what_a_score_adds_to_covariates_and_to_the_first(cohort, found):
    def added(score, *beyond):
        return rv.added_value("y", score, beyond, data=cohort, cluster="site")

    report = rv.validate("y", ["total", "risk"], data=cohort, adjust=["age", "sex"], cluster="site")

    first, second, later = report.added_value
    assert found(report, "adjusted_odds_ratio", "total") == added("total", "age", "sex").estimate
    assert first.pvalue == added("total", "age", "sex").pvalue
    assert second.pvalue == added("risk", "age", "sex").pvalue
    assert later.beyond == ("total", "age", "sex")
    assert later.pvalue == pytest.approx(added("risk", "total", "age", "sex").pvalue)
    assert "Added value" not in report.not_shown


def test_a_score_that_repeats_the_first_adds_nothing_that_can_be_estimated(cohort):
    report = rv.validate(cohort["y"], [cohort["total"], 2 * cohort["total"]])

    assert report.comparisons[0].estimate.value == 0
    assert np.isnan(report.added_value[0].pvalue)
    assert "Collinearity" in report.to_text()


def test_a_row_that_lacks_any_value_is_left_out_of_everything(cohort):
    gappy = pd.DataFrame(cohort).astype({"age": float})
    gappy.loc[:4, "age"] = gappy.loc[5:9, "risk"] = np.nan
    asked = {"adjust": "age", "risk": "risk"}

    report = rv.validate("y", "total", 6, data=gappy, nan_policy="omit", **asked)

    assert (report.n, report.cohort.n_dropped) == (390, 10)
    assert report.findings == rv.validate("y", "total", 6, data=gappy[10:], **asked).findings


@pytest.mark.parametrize(("design", "is_tango"), [({}, True), ({"cluster": "site"}, False)])
def test_the_methods_name_tangos_interval_where_it_is_used(cohort, design, is_tango):
    report = rv.validate("y", SCORES[:2], [6, 0.3], data=cohort, n_resamples=9, **design)

    words = " ".join(report.to_text().split())

    named = {c.name for c in report.comparisons if c.estimate.method == "Tango"}
    assert named == ({"sensitivity", "specificity"} if is_tango else set())
    assert ("(Tango 1998)" in words, "Tango T (1998)" in words) == (is_tango, is_tango)
