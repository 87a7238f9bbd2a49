import numpy as np
import pytest

import rocval as rv
from rocval.readers import Study, curves
from tests.readers.tables import free_response, ratings

MARKS = Study.from_marks(*free_response())


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("kind", ["froc", "afroc", "wafroc1"])
def test_the_means_lie_over_the_readers(ax, kind):
    rv.plot.readers(MARKS, kind, ax=ax)
    means = curves(MARKS, kind, average=True)
    assert legend(ax) == ["CT", "MRI"]
    assert len(ax.lines) == 2 + 6
    assert np.concatenate([line.get_ydata() for line in ax.lines[:2]]).tolist() == list(means["y"])
    assert ax.lines[1].get_color() == ax.lines[-1].get_color() != ax.lines[2].get_color()


def test_a_table_is_drawn_as_it_is(ax):
    rv.plot.readers(curves(ratings(modalities=["CT"])), ax=ax)
    assert legend(ax) == ["Reader 1", "Reader 2", "Reader 3"]
    assert ax.get_ylabel() == "True-positive fraction"
