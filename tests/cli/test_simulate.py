import json

import pytest
from click.testing import CliRunner

from rocval.cli import main
from rocval.simulate import Binormal, run


def simulate(typed):
    return CliRunner().invoke(main, ["simulate", "--n-studies", "50", *typed.split()])


def test_the_command_gives_what_the_library_does():
    scores = [Binormal(auc, 2).cut(5) for auc in (0.7, 0.9)]
    table = run(scores, [(10, 40), (20, 20)], method=["auto", "delong"], n_studies=50, rng=0)
    typed = "--auc 0.7 --auc 0.9 --sd 2 --cut 5 --size 10,40 --size 20,20"

    shown = simulate(f"{typed} --method auto --method delong").stdout

    assert shown == f"{table!r}\n"
    assert max(map(len, shown.splitlines())) <= 120
    assert set(table.columns) <= set(shown.split())


def test_what_is_undefined_is_null_in_json():
    table = run(Binormal(0.8), (9, 9), "ppv", threshold=1, n_studies=50, rng=3)
    typed = "--auc 0.8 --size 9,9 --statistic ppv --cutoff 1 --seed 3 --format json"

    [row] = json.loads(simulate(typed).stdout)["rows"]

    assert (row["bias"], row["power"]) == (table["bias"][0], None)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("--size 200", "--size 200 is not two numbers"),
        ("--size 9,9 --cut 2.5", "--cut 2.5 is not a whole number"),
        ("--size 9,9 --statistic ppv", "Give --threshold."),
        ("--size 9,9 --n-resamples 99", "use for --n-resamples"),
    ],
)
def test_refusals_name_the_flags(typed, message):
    result = simulate(f"--auc 0.8 {typed}")
    assert (result.exit_code, message in result.stderr) == (2, True)
