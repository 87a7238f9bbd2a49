"""Small samples with heavy ties, as rocval takes them and as lists of people."""

from hypothesis import strategies as st

from tests.naive import Person


@st.composite
def samples(draw, n_classes=3, n_scores=1):
    """The classes, a list of scores for each column, and the keywords."""
    y = [*range(n_classes)] * 2 + draw(st.lists(st.integers(0, n_classes - 1), max_size=5))

    def column(values):
        return draw(st.lists(values, min_size=len(y), max_size=len(y)))

    designs = {
        "count": st.integers(1, 2),
        "sample_weight": st.sampled_from([0.25, 1.0, 3.0]),
        "cluster": st.integers(0, 5),
    }
    given = {name: column(values) for name, values in designs.items() if draw(st.booleans())}
    return y, [column(st.integers(-2, 2)) for _ in range(n_scores)], given


def people_of(y, scores, given):
    ones, none = [1] * len(y), [None] * len(y)
    rows = zip(y, scores, given.get("sample_weight", ones), given.get("cluster", none), strict=True)
    counts = given.get("count", ones)
    return [Person(*row) for row, count in zip(rows, counts, strict=True) for _ in range(count)]
