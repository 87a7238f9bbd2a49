import json
import os
from datetime import date
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv

Y, S = [0, 0, 0, 1, 1, 1], np.array([1, 2, 4, 3, 5, 6])
CURVE = rv.roc(Y, S)
STORED = Path(__file__).with_name("format-1")
BANDS = ["Low", "Mödérate\n", "High"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "site [1].rocval"


def by_the_manual(columns, /, version=1, **changes):
    """A file with a true checksum, written from the format's description alone."""
    header = {
        "sources": ["0" * 32],
        "direction": "higher",
        "n_controls": 3,
        "n_cases": 2,
        "n_dropped": 0,
        "n_levels": 2,
        "columns": [[name, values.dtype.name] for name, values in columns.items()],
        "scale": "numbers",
        "labels": None,
        "binned_from": None,
    }
    body = f"rocval curve {version}\n{json.dumps(header | changes)}\n".encode()
    body += b"".join(values.tobytes() for values in columns.values())
    return body + sha256(body).digest()


COUNTS = {"score": np.array([1, 2]), "controls": np.uint8([2, 1]), "cases": np.uint16([0, 2])}
WEIGHTS = {name: values.astype(float) for name, values in COUNTS.items()}
WEIGHTS |= {"control_squares": WEIGHTS["controls"], "case_squares": WEIGHTS["cases"]}


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    ("scores", "given"),
    [
        *((S.astype(dtype), {}) for dtype in ("i1", "u2", ">i4", "f2")),
        (S > 2, {}),
        (S.astype("f4") / 10, {}),
        (S + np.iinfo(np.int64).min, {}),
        (S.astype("u8") + 2**63, {}),
        ([-np.inf, -0.0, 0.0, 5e-324, 0.1, np.inf], {}),
        ([10**30 + int(s) for s in S], {}),
        ([Decimal(1) + Decimal(int(s)) / 10**25 for s in S], {}),
        ([Fraction(1, 3), Fraction(1, 3) + Fraction(1, 10**30), 0.1, 2**70, 1, 2], {}),
        (1 + S.astype(np.longdouble) * np.finfo(np.longdouble).eps, {}),
        (BANDS * 2, {"levels": [*BANDS, "Unused"]}),
        (S % 3, {"levels": [2, False, 1.0]}),
        (S, {"count": [1, 300, 70_000, 2**40, 0, 1]}),
        (S, {"sample_weight": S / 7, "count": S}),
        ([np.nan, *S[1:]], {"nan_policy": "omit"}),
    ],
)
def test_every_kind_of_score_comes_back_exactly(path, scores, given, direction):
    curve = rv.roc(Y, scores, direction=direction, **given)
    curve.save(path)

    loaded = rv.Curve.load(path)

    assert loaded == curve
    assert repr(loaded.to_dict()) == repr(curve.to_dict())
    assert loaded.scores.dtype == curve.scores.dtype
    assert loaded.auc() == curve.auc()
    assert (loaded + curve).n == 2 * curve.n


def test_curves_of_nobody_and_of_one_class(path):
    for curve in (rv.roc([], []), rv.roc([1, 1], [1, 2], sample_weight=[0.5, 2])):
        curve.save(path)
        assert rv.Curve.load(path) == curve


def test_other_labels_are_saved_as_their_text(path):
    days = [date(2020, 1, 2), date(2020, 1, 1)]
    rv.roc([0, 1], days, levels=days).save(path)
    assert rv.Curve.load(path).scores.tolist() == ["2020-01-02", "2020-01-01"]


def test_files_of_format_1_still_open():
    counts, weights = (rv.Curve.load(STORED / f"{name}.rocval") for name in ("counts", "binned"))
    assert counts == rv.Curve.from_counts([1, 20, 300], [70_000, 50, 6], [0.1, 2.5, np.inf])
    assert weights.to_dict() == {
        "scores": ["above 4", 4, 2.5],
        "cases": [0.5, 2.0, 3.25],
        "controls": [4.0, 1.5, 0.0],
        "direction": "lower",
        "n": 6,
        "n_cases": 3,
        "n_controls": 3,
        "n_clusters": None,
        "n_dropped": 1,
        "bins": [2.5, 4],
        "notes": list(weights.notes),
    }
    assert weights.auc().se == pytest.approx(0.11413609)


def test_a_file_written_from_the_manual(path):
    path.write_bytes(by_the_manual(COUNTS))
    assert rv.Curve.load(path) == rv.Curve.from_counts([0, 2], [2, 1])
    path.write_bytes(by_the_manual(WEIGHTS))
    assert rv.Curve.load(path).auc().value == pytest.approx(5 / 6)


def test_any_changed_or_missing_byte_is_noticed(path):
    CURVE.save(path)
    whole = path.read_bytes()
    for place in range(len(whole)):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :],
        ):
            path.write_bytes(damaged)
            with pytest.raises(rv.InputError, match=r"is damaged|is not a saved curve"):
                rv.Curve.load(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (by_the_manual(COUNTS, version=2), "in format 2.*Upgrade"),
        (by_the_manual(COUNTS).replace(b"\n", b"\r\n"), "line endings"),
        (by_the_manual(COUNTS) + b"\n", "bytes should follow"),
        (by_the_manual(COUNTS, n_levels=10**15), "bytes should follow"),
        (b"rocval curve 1\n" + b"[" * 100_000, "header cannot be read"),
        (by_the_manual(COUNTS, columns=[[name, "object"] for name in COUNTS]), "header"),
        (by_the_manual(COUNTS, scale="exact numbers", labels=[["integer", "1"]] * 3), "header"),
        (by_the_manual(COUNTS, scale="categories", labels=[["text", "a"]]), "has no label"),
        (by_the_manual(COUNTS, n_cases=9), "do not add up"),
        (by_the_manual(COUNTS, direction="lower"), "in order"),
        (by_the_manual(COUNTS | {"score": np.array([1, np.nan])}), "not a number"),
        (by_the_manual(COUNTS | {"controls": np.uint8([0, 3])}), "has nobody"),
        (by_the_manual(COUNTS | {"cases": np.uint64([0, 2**60])}), "counts add up to more"),
        (by_the_manual(WEIGHTS | {"cases": np.array([-1.0, 2])}), "below zero"),
        (by_the_manual(WEIGHTS | {"cases": np.array([0, np.inf])}), "weights add up"),
        (by_the_manual(WEIGHTS | {"case_squares": np.array([0, 5.0])}), "squares disagree"),
        (by_the_manual(WEIGHTS, n_cases=1), "people disagree"),
        (by_the_manual(WEIGHTS, cubes=[3, 1]), "cubes disagree"),
        (by_the_manual(WEIGHTS, cubes=[3, 30]), "cubes disagree"),
        (by_the_manual(WEIGHTS, cubes=["3", 2]), "header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_no_count_could_give_is_refused(path, content, message):
    path.write_bytes(content)
    with pytest.raises(rv.InputError, match=message):
        rv.Curve.load(path)


_JSON = st.recursive(
    st.none() | st.integers(-1, 3) | st.floats() | st.sampled_from(["bins", "text", "int64", "1"]),
    lambda inner: st.lists(inner, max_size=3),
)


@pytest.mark.parametrize("field", json.loads(by_the_manual(COUNTS).splitlines()[1]))
def test_no_header_raises_anything_else(path, field):
    @given(_JSON)
    def check(value):
        path.write_bytes(by_the_manual(COUNTS, **{field: value}))
        try:
            curve = rv.Curve.load(path)
        except rv.InputError:
            return
        assert curve.cases.tolist() == [0, 2]

    check()


def test_paths_that_cannot_serve(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for path, message in [(pipe, "a pipe"), (tmp_path / "none", "cannot read"), (3, "not a path")]:
        with pytest.raises(rv.InputError, match=message):
            rv.Curve.load(path)
    with pytest.raises(rv.InputError, match="cannot write"):
        CURVE.save(tmp_path / "no" / "folder")


def test_clusters_are_refused_and_the_old_file_is_kept(path):
    CURVE.save(path)
    with pytest.raises(rv.InputError, match="clusters cannot be saved"):
        rv.roc(Y, S, cluster=[1, 1, 2, 2, 3, 3]).save(path)
    assert rv.Curve.load(path) == CURVE
    assert list(path.parent.iterdir()) == [path]
