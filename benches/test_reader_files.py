"""Building a study, its curves and its agreement. Each analysis from a frame includes the first."""

import pytest

import rocval as rv
from tests.readers.tables import ratings

FRAME = ratings(readers=10, cases=2000).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    ("row", "work"),
    [
        ("a study from 40,000 shuffled readings", rv.readers.Study.from_frame),
        ("their mean ROC curves, from the frame", lambda f: rv.readers.curves(f, average=True)),
        ("their readers' agreement, from the frame", rv.readers.agreement),
    ],
)
def test_describing(timed, row, work):
    assert timed("alone", row, "rocval", lambda: work(FRAME)) == work(FRAME.sort_index())
