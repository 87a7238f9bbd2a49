"""The labels of groups and of readers' modalities stay text, in tables and in figures."""

import csv
import io
import json

import numpy as np
import pytest

import rocval as rv
from rocval.report.figures import printable
from tests.report.test_formats import TEXT_OF, Page, from_markdown

LABELS = ["=1+1", "<i>x</i>&lt;", "$x^$", "a|*b*", "[c](d)", "@e;+f", "_g\x1b\ufffe"]


@pytest.fixture(scope="module", params=["groups", "modalities"])
def report(request):
    place = np.arange(len(LABELS) * 40)
    label, truth = np.array(LABELS)[place // 40], place % 2
    score = truth + np.random.default_rng(1).integers(4, size=len(place))
    if request.param == "groups":
        return rv.validate(truth, score, 2, {"<u>$by^$": label})
    read = {"modality": label, "reader": place // 20 % 2, "case": place % 20}
    return rv.readers.report(read | {"truth": truth, "rating": score})


@pytest.mark.parametrize("format_", TEXT_OF)
def test_labels_are_shown_as_typed(report, format_):
    text = " ".join(TEXT_OF[format_](report))
    assert [label for label in LABELS if printable(label) not in text] == []
    assert "\x1b" not in text


def test_labels_make_no_markup(report):
    for page in Page(report.to_html()), from_markdown(report):
        assert not {"i", "u", "em", "script"} & {tag for tag, _ in page.tags}
        assert all(given["href"].startswith("#") for tag, given in page.tags if tag == "a")


def test_labels_make_no_formulas_and_are_exact_in_json(report):
    for delimiter in ",;":
        rows = csv.reader(io.StringIO(report.to_csv()), delimiter=delimiter)
        assert [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))] == []
    rows = json.loads(report.to_json())["indicators"]
    assert set(LABELS) <= {row[column] for row in rows for column in ("group", "score")}
