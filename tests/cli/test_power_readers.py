"""``rocval power readers`` gives what the library does."""

import json

import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import main
from tests.readers.tables import free_response

SIZE = {"n_readers": 8, "n_total": 200, "difference": 0.05}
GUESS = {"accuracy": 0.8, "range_between": 0.1, "range_within": 0.03, "r1": 0.6, "ratio": 2}
PARTS = {"modality_reader": 2e-4, "error": 8e-4, "cov1": 3e-4, "cov2": 3e-4, "cov3": 2e-4}
PARTS |= {"n_cases": 40, "n_controls": 60}


def run(**given):
    typed = [f"--{name.replace('_', '-')}={value}" for name, value in (SIZE | given).items()]
    return CliRunner().invoke(main, ["power", "readers", *typed])


@pytest.mark.parametrize(
    ("kind", "given"), [(rv.power.ReaderConjecture, GUESS), (rv.power.ReaderComponents, PARTS)]
)
def test_from_conjectured_values(kind, given):
    plan = rv.power.readers(kind(**given), fixed="readers", **SIZE)
    assert run(fixed="readers", **given).stdout == f"{plan!r}\n"
    assert json.loads(run(fixed="readers", format="json", **given).stdout)["power"] == plan.power


def test_from_a_pilot(tmp_path):
    study, file = rv.simulate.RoeMetz().sample(5, (30, 30), rng=1), tmp_path / "pilot.csv"
    study.to_table().to_pandas().rename(columns={"rating": "x"}).to_csv(file, index=False)
    pilot = rv.readers.analyze(study, "partial_auc", specificity=(0.5, 1))
    found = run(pilot=file, rating="x", metric="partial_auc", specificity="0.5,1")
    assert found.stdout == f"{rv.power.readers(pilot, **SIZE)!r}\n"


def test_from_part_of_a_free_response_pilot(tmp_path):
    truth, marks = free_response(readers=5, cases=30)
    truth.to_csv(tmp_path / "truth.csv", index=False)
    marks.to_csv(tmp_path / "marks.csv", index=False)
    pilot = rv.readers.Study.from_marks(truth, marks).select(readers=[1, 2, 4])
    found = run(pilot=tmp_path / "marks.csv", truth_table=tmp_path / "truth.csv", readers="1,2,4")
    assert found.stdout.split()[:20] == repr(rv.power.readers(pilot, **SIZE)).split()[:20]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Start from --pilot"),
        ({"accuracy": 0.8}, "also needs --range-between"),
        (GUESS | {"cov1": 0.1}, "--cov1 has no use with --accuracy"),
        (GUESS | {"r1": "high"}, "not a number"),
        ({"pilot": "any.csv", "r1": 0.5}, "--r1 has no use with --pilot"),
    ],
)
def test_refusals(given, message):
    found = run(**given)
    assert (found.exit_code, message in found.stderr) == (2, True)
