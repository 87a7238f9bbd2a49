import io

import pytest
from matplotlib.figure import Figure

import rocval as rv

AWKWARD = r"$\nosuchmacro$"
SURFACE = rv.multiclass.roc([0, 0, AWKWARD, AWKWARD, 2, 2], [1, 3, 2, 4, 5, 6], [0, AWKWARD, 2])


def test_in_perspective_with_labels_as_typed():
    ax = Figure().add_subplot(projection="3d")
    assert rv.plot.surface(SURFACE, ax=ax).get_zlabel() == f"Rated right: {AWKWARD}"
    ax.figure.savefig(io.BytesIO())


def test_as_contours(ax):
    rv.plot.surface(SURFACE.points(11, model="trinormal"), ax=ax)
    [contours] = ax.collections
    assert (contours.zmin, contours.zmax) == (0, 1)


@pytest.mark.parametrize("other", [rv.roc([0, 1], [1, 2]), rv.roc([0, 1], [1, 2]).points()])
def test_anything_else_is_refused(ax, other):
    with pytest.raises(rv.InputError, match="draws a Surface"):
        rv.plot.surface(other, ax=ax)
