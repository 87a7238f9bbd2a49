import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv

Y, S = [0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]
CURVE = rv.roc(Y, S)
BINNED = CURVE.binned([3, 5])
BANDS = ["a", "b", "c", "d"]


@given(
    st.lists(
        st.tuples(st.booleans(), st.integers(0, 6), st.sampled_from([0.5, 1, 4])), max_size=12
    ),
    st.lists(st.sampled_from([-1, 1, 2.5, 3, 6, 9]), min_size=1, unique=True),
    st.sampled_from(["higher", "lower"]),
    st.booleans(),
)
def test_bins_count_as_the_scores_would_if_each_row_were_binned(rows, edges, direction, weighted):
    y, scores, weights = np.array([(0, 2, 1), (1, 3, 1), *rows]).T
    reached = np.greater_equal if direction == "higher" else np.less_equal
    by_row = rv.roc(
        y, reached.outer(scores, edges).sum(1), sample_weight=weights if weighted else None
    )
    whole, *sites = (
        rv.roc(
            y[at], scores[at], direction=direction, sample_weight=weights[at] if weighted else None
        )
        for at in (slice(None), slice(3), slice(3, None))
    )

    total = sites[0].binned(edges) + sites[1].binned(np.array(edges[::-1], float))

    assert total == whole.binned(edges)
    assert (total.cases.tolist(), total.n) == (by_row.cases.tolist(), by_row.n)
    assert total.auc().se == pytest.approx(by_row.auc().se, nan_ok=True)
    for edge in edges:
        assert (total.at(edge).tp, total.at(edge).fp) == (whole.at(edge).tp, whole.at(edge).fp)


def test_everything_says_that_it_is_binned(tmp_path):
    CURVE.save(tmp_path / "site", bins=[3, 5])
    total = rv.roc([], []) + rv.Curve.load(tmp_path / "site") + BINNED
    results = [total, total.auc(), total.at(3).ppv(), total.sweep(), total.best_cutoff()]
    results += [rv.bootstrap(total, n_resamples=9), rv.compare_independent(total, CURVE)]
    for result in results:
        assert "binned at 3 and 5" in " ".join(result.notes)
    assert "binned at 3 and 5" in " ".join(rv.validate(total, cutoff=3).cautions)


def test_bins_can_be_widened_and_made_from_categories():
    assert BINNED.binned([5]) == CURVE.binned([5])
    banded = rv.roc([0, 1, 0, 1], BANDS, levels=BANDS).binned(["D", "b"])
    assert (banded.scores.tolist(), banded.cases.tolist()) == (["below b", "b", "d"], [0, 1, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BINNED + CURVE.binned([3, 4]), "different bins: 3 and 5, against 3 and 4"),
        (lambda: BINNED + CURVE, "against none"),
        (lambda: BINNED + rv.roc([], []).binned([4]), "different bins"),
        (lambda: BINNED + rv.roc(Y, S, levels=range(1, 7)).binned([3, 5]), "different scales"),
        (lambda: BINNED.at(4), "no bin begins at 4. Choose from 3 or 5"),
        (lambda: BINNED.binned([4]), "no bin begins at 4"),
        (lambda: BINNED.binned(["below 3"]), "No bin begins"),
        (lambda: CURVE.binned(10), "could be a number of bins"),
        (lambda: CURVE.binned([]), "list of 1 to 10,000"),
        (lambda: CURVE.binned(range(10**12)), "list of 1 to 10,000"),
        (lambda: CURVE.binned([3, 3.0]), "given twice"),
        (lambda: CURVE.binned([3, np.inf]), "outer bins are open"),
        (lambda: CURVE.binned([np.nan]), "Give a number"),
        (lambda: rv.roc(Y, S, cluster=Y).binned([3]), "clusters cannot be binned"),
        (lambda: rv.validate(BINNED, risk=True), "no longer has the scores"),
        (lambda: rv.validate(CURVE, 3), "y_score.* is about rows"),
        (lambda: rv.validate(CURVE, by=Y), "by.* is about rows"),
        (lambda: rv.validate(CURVE, direction="lower"), "is about rows"),
        (lambda: rv.validate(rv.roc(Y, S, sample_weight=S), min_cell=2), "number of people"),
        (lambda: rv.validate(Y), "There is no score"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rv.InputError, match=message):
        call()
