"""What the first screen must not leave out."""

import numpy as np

import rocval as rv


def words(report):
    return " ".join(report.to_text().split())


def of_risks(cases):
    risks = [0.2, 0.4, 0.6, 0.8]
    people = [*cases, *(1000 - np.array(cases))]
    y = [1] * 4 + [0] * 4
    return words(rv.validate(y, risks * 2, count=people, risk=True, n_resamples=99))


def test_risks_that_are_right_only_in_total_are_said_to_be_wrong():
    text = of_risks([230, 310, 690, 770])
    assert "100 happened (97 to 103). Some risks were too high or too low" in text
    assert "Test that the risks are right: p < 0.001" in text
    assert "Some risks were" not in of_risks([200, 400, 600, 800])


def test_a_difference_between_two_groups_has_its_size_and_no_summary():
    y, rating, group = [1, 1, 0, 0] * 2, [1, 0] * 4, ["a"] * 4 + ["b"] * 4
    text = words(rv.validate(y, rating, 1, group, count=[70, 30, 200, 200, 70, 30, 80, 320]))
    assert "Most clearly, specificity was 50.0% for 'a' and 80.0% for 'b'." in text
    assert "In a new group" not in text
    assert "andom-effects" not in text
