import json

import pandas as pd
import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import main
from tests.studies import simulated

STUDY = simulated(120, ["cluster"])
PILOT = "--pilot pilot.csv --outcome y --score a"
WALD = {"method": "wald"}


@pytest.fixture
def power(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(STUDY.columns).to_csv("pilot.csv", index=False)
    return lambda typed: CliRunner().invoke(main, ["power", *typed.split()])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("auc --auc 0.9 --null 0.6 --power 0.8", lambda: rv.power.auc(0.9, null=0.6, power=0.8)),
        (
            "paired --auc-a 0.8 --auc-b 0.8 --correlation 0.5,0.4 --specificity 0.8,1 --ratio 2 "
            "--margin 0.02 --alternative greater --power 0.9 --method wald",
            lambda: rv.power.paired(
                0.8,
                0.8,
                correlation=(0.5, 0.4),
                specificity=(0.8, 1),
                ratio=2,
                margin=0.02,
                alternative="greater",
                power=0.9,
                **WALD,
            ),
        ),
        (
            f"paired {PILOT} --score b --cluster cluster --n-cases 90 --method wald",
            lambda: rv.power.paired(
                pilot=(STUDY.y, STUDY.a, STUDY.b), cluster=STUDY.cluster, n_cases=90, **WALD
            ),
        ),
        (
            f"independent {PILOT} --pilot pilot.csv --n-cases 90 --power 0.8 --method wald",
            lambda: rv.power.independent(
                pilot=[rv.roc(STUDY.y, STUDY.a)] * 2, n_cases=90, power=0.8, **WALD
            ),
        ),
        (
            f"precision --statistic specificity {PILOT} --cutoff 0.5 --width 0.1",
            lambda: rv.power.precision(
                "specificity", pilot=rv.roc(STUDY.y, STUDY.a), threshold=0.5, width=0.1
            ),
        ),
    ],
    ids=["auc", "paired", "paired pilot", "independent pilot", "precision"],
)
def test_the_command_gives_what_the_library_does(power, typed, expected):
    plan = expected()
    assert power(typed).stdout == f"{plan!r}\n"
    assert json.loads(power(f"{typed} --format json").stdout) == plan.to_dict()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("auc --auc 0.8", "exactly one of --auc, --n-cases and --power"),
        ("auc --auc high --power 0.8", "--auc high is not an AUC"),
        ("auc --auc 0.8 --power 0.8 --specificity 0.8", "as in --specificity 0.8,1"),
        ("auc --auc 0.8 --power 0.8 --outcome y", "--outcome has no use without --pilot"),
        (f"paired {PILOT} --power 0.8", "2 columns as --score"),
        ("auc --pilot absent.csv --outcome y --score a --power 0.8", "absent.csv"),
    ],
)
def test_failures_take_one_line(power, typed, message):
    result = power(typed)
    assert result.exit_code == 2
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(("flag", "text"), [("--sd", "1,5"), ("--margin", "0,05")])
def test_a_decimal_comma_is_not_taken_for_a_pair(power, flag, text):
    result = power(f"paired --auc-a 0.85 --auc-b 0.8 --correlation 0.6 --power 0.8 {flag} {text}")
    assert result.exit_code == 2
    assert f"can be one number or two. Write {text.replace(',', '.')} or" in result.stderr
