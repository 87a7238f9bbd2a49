import json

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


def test_a_size_is_two_numbers():
    result = simulate("--auc 0.8 --size 200")
    assert (result.exit_code, "A size is (cases, controls)" in result.stderr) == (2, True)
