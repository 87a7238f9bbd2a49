"""Reader studies of the sizes of the published ones, beside R packages scaled by `np.sort`."""

import numpy as np
import pytest

import rocval as rv

# The R packages were timed on a machine where NumPy sorts 1e7 doubles in so many seconds.
SORT = 0.134


def ratings(readers, size, levels=None):
    rows = rv.simulate.RoeMetz().sample(readers, size, rng=1).to_table().to_pandas()
    if levels:
        rows["rating"] = np.digitize(rows["rating"], np.linspace(-0.5, 2, levels - 1)) + 1
    return lambda: rv.readers.analyze(rows)


def marks():
    """5 modalities, 4 readers, 100 normal cases and 100 with 142 lesions, on a five-point scale."""
    rng = np.random.default_rng(1)
    counts = [0] * 100 + [1] * 69 + [2] * 20 + [3] * 11
    lesions = [(case, n) for case, count in enumerate(counts) for n in range(1, count + 1) or [0]]
    truth = dict(zip(("case", "lesion"), np.transpose(lesions), strict=True))
    rows = [
        (modality, reader, case, lesion, rng.integers(1, 4) + 2 * (lesion > 0))
        for modality, reader in np.ndindex(5, 4)
        for case, lesion in [
            *(it for it in lesions if it[1] and rng.random() < 0.7),
            *((case, 0) for case in rng.integers(200, size=80)),
        ]
    ]
    names = ("modality", "reader", "case", "lesion", "rating")
    table = dict(zip(names, np.transpose(rows), strict=True))
    return lambda: rv.readers.analyze(rv.readers.Study.from_marks(truth, table))


# What makes the work, the peer, its seconds, and rocval's goal in seconds.
ROWS = {
    "Reader study, 2 x 5 x 114": (lambda: ratings(5, (45, 69), 5), "RJafroc", 0.15, 1.5e-3),
    "Reader study, 2 x 10 x 2,000": (lambda: ratings(10, (1000, 1000)), "iMRMC", 76, 15e-3),
    "Weighted AFROC test, 5 x 4 x 200": (marks, "RJafroc", 3.0, 6e-3),
}


@pytest.mark.parametrize("is_peer", [False, True])
@pytest.mark.parametrize("row", ROWS)
def test_from_tables(timed, row, is_peer):
    make, peer, seconds, goal = ROWS[row]
    target = round(seconds / goal)
    if is_peer:
        numbers, name = np.random.default_rng(0).random(10**7), f"{peer}, scaled by `np.sort`"
        timed("peers", row, name, lambda: np.sort(numbers), SORT / seconds, target=target)
    else:
        assert 0 < timed("peers", row, "rocval", make(), target=target).test.pvalue <= 1


@pytest.mark.parametrize(
    ("name", "readers", "size", "keywords"),
    [
        ("Gallas's method", 10, (1000, 1000), {"method": "gallas"}),
        ("partial area", 10, (1000, 1000), {"metric": "partial_auc", "specificity": (0.8, 1)}),
        ("binormal area", 5, (100, 100), {"model": "binormal"}),
        ("AUC", 30, (20_000, 20_000), {}),
    ],
)
def test_other_analyses(timed, name, readers, size, keywords):
    study = rv.simulate.RoeMetz().sample(readers, size, rng=1)
    row = f"Reader study, {name}, 2 x {readers} x {sum(size):,}"
    found = timed("alone", row, "rocval", lambda: rv.readers.analyze(study, **keywords))
    assert 0 < found.test.pvalue <= 1
