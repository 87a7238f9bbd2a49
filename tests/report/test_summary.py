"""The report's own words: the findings at its head, and the methods paragraph."""

import re

import pytest

import rocval as rv
from rocval.report import references


def section(report, first, last):
    return " ".join(report.to_text().partition(first)[2].partition(last)[0].split())


def findings(report):
    return section(report, "What was found", "The sample and the main numbers")


def methods(report):
    return section(report, "Methods\n", "References\n")


def counted(tp, fn, fp, tn, **options):
    return rv.validate([1, 1, 0, 0], [1, 0, 1, 0], 1, count=[tp, fn, fp, tn], **options)


def test_natural_frequencies(jungle):
    assert re.findall(r"- (Of .*?\))", findings(jungle)) == [
        "Of 100 people in all, 50 had the outcome (47 to 53)",
        "Of 100 people rated high risk, 83 had the outcome (79 to 85)",
        "Of 100 people rated low risk, 6 had the outcome (4 to 9)",
        "Of 100 who had the outcome, 95 had been rated high risk (93 to 97)",
        "Of 100 who did not have it, 20 had been rated high risk (17 to 24)",
        "Of 100 pairs, one with the outcome and one without, the score ranked 88 the right way "
        "round (85 to 89)",
    ]


def test_a_rare_outcome_is_not_rounded_to_nobody():
    said = findings(counted(tp=60, fn=30, fp=1940, tn=99970))

    assert "Of 10,000 people rated high risk, 300 had" in said
    assert "Of 10,000 people rated low risk, 3 had" in said


def test_rounding_does_not_make_an_interval_exact():
    assert "50 had the outcome (49 to 51)" in findings(counted(*[10**7] * 4))


def test_a_given_base_rate_is_a_supposition():
    said = findings(counted(475, 25, 100, 400, prevalence=0.2))

    assert "Suppose, as was given, that 20 of 100 people have the outcome" in said
    assert "rated high risk, 54 would have the outcome" in said  # 0.19 / (0.19 + 0.16)


def test_an_empty_group_is_said_to_be_empty(static99):
    assert "Nobody was rated high risk" in findings(static99)
    assert "people rated high risk" not in findings(static99)


@pytest.mark.parametrize(
    ("direction", "expected"),
    [
        ("higher", ["riskiest 20.0% ('score' at 3 or above), 80", "('score' below 2), 10 had"]),
        ("lower", ["riskiest 20.0% ('score' at 1 or below), 10", "('score' above 2), 80 had"]),
    ],
)
def test_without_a_cutoff_the_two_ends_are_described(direction, expected):
    people = [90, 300, 20, 10, 0, 80]

    said = findings(
        rv.validate([0] * 3 + [1] * 3, [1, 2, 3] * 2, count=people, direction=direction)
    )

    assert [text for text in expected if text not in said] == []


def test_two_scores_that_cannot_be_told_apart(cohort):
    report = rv.validate(cohort["y"], {"a": cohort["total"], "b": 2 * cohort["total"]})

    assert "these data do not show which ranks better" in findings(report)


def test_no_label_is_put_on_an_auc(jungle):
    assert not re.search(r"\b(good|excellent|acceptable|fair|poor|strong)\b", findings(jungle))


TIMED = {"time": "days", "horizon": 300}
ONLY_WITH = {
    "Obuchowski 1997": {"cluster": "site"},
    "allowed for sampling weights": {"sample_weight": "weight"},
    "in each of 59 bootstrap resamples (seed 3)": {
        **{"cutoff": None, "choose_cutoff": "youden", "n_resamples": 59, "rng": 3}
    },
    "No cut-off was singled out": {"cutoff": None},
    "restated predictive values": {"prevalence": 0.1},
    "Cox 1958": {"risk": "risk"},
    "Pencina et al. 2011": {"risk": "risk", "norms": {(0, 5): 0.2, (6, 12): 0.5}},
    "What a score added to 'age'": {"adjust": "age"},
    "compared in pairs": {"y_score": ["total", "age"]},
    "Holm 1979": {"y_score": ["total", "age", "days"]},
    "Uno et al. 2007": TIMED,
    "Blanche et al. 2013": TIMED | {"y_true": "fate", "cause": 1},
    "Nothing allowed for the number of pairs": TIMED | {"y_score": ["total", "age", "risk"]},
    "Where a cell was empty": {"cutoff": 0},
    "two-sided at 90%": {"confidence_level": 0.9},
}


@pytest.mark.parametrize("statement", ONLY_WITH)
def test_the_methods_say_what_was_run_and_list_what_they_cite(cohort, statement):
    usual = {"y_true": "y", "y_score": "total", "cutoff": 6, "data": cohort}

    report = rv.validate(**usual | ONLY_WITH[statement])

    assert statement in methods(report)
    assert statement not in methods(rv.validate(**usual))
    cited = re.findall(r"[(;] ?([A-Z][\w .]+ \d{4})\)", methods(report))
    listed = section(report, "References\n", "Each interval and test")
    assert [c for c, work in references.WORKS.items() if work in listed] == sorted(set(cited))


def test_the_methods_claim_nothing_that_was_left_out(cohort, static99):
    timed = methods(rv.validate("y", "total", 6, data=cohort, **TIMED))
    weighted = methods(rv.validate("y", "total", 6, data=cohort, sample_weight="weight"))

    assert not re.search("DeLong|logistic|permutations|averaged", timed)
    assert "permutations" not in weighted
    assert "Newcombe 2006" in methods(static99)
    assert not re.search("Woolf|logistic", methods(static99))
