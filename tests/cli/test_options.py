"""What every subcommand offers."""

import inspect
import io
import re
import shlex
import sys

import click
import pytest
from click.testing import CliRunner

import rocval as rv
from rocval.cli import delivery, main
from rocval.cli.demo import demo_report
from rocval.report import formats
from rocval.survival import FollowUpOptions

RENAMED = {"y_true": "outcome", "y_score": "score", "data": "path"}


def commands(group=main, path=()):
    yield path, group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


def test_every_option_of_validate_is_reachable():
    keywords = {*inspect.signature(rv.validate).parameters, *FollowUpOptions.__annotations__}
    # The command shows its bars only on a terminal.
    keywords -= {"data_options", "progress"}

    flags = {parameter.name for parameter in main.commands["report"].params}

    assert {"cluster", "cause", "rng"} <= keywords
    assert {RENAMED.get(name, name) for name in keywords} - flags == set()


@pytest.mark.parametrize("path", [path for path, _ in commands()], ids=" ".join)
def test_help_has_examples_that_parse(path):
    shown = CliRunner().invoke(main, [*path, "--help"]).stdout

    examples = re.findall(
        r"^ +rocval (.*)", shown.partition("Examples:")[2].replace("\\\n", ""), re.M
    )

    assert examples
    for words in map(shlex.split, examples):
        command = main
        while isinstance(command, click.Group) and words and words[0] in command.commands:
            command = command.commands[words.pop(0)]
        command.make_context("rocval", words)


@pytest.mark.parametrize("ending", formats.BY_ENDING)
def test_each_format_is_printed_as_it_is_saved(tmp_path, ending):
    file, format_ = tmp_path / f"report{ending}", formats.BY_ENDING[ending]

    printed = CliRunner().invoke(main, ["demo", "--format", format_]).stdout_bytes
    CliRunner().invoke(main, ["demo", "-o", str(file)])

    assert printed == file.read_bytes()
    if format_ == "markdown":
        assert printed.decode() == demo_report().to_markdown() + "\n"


def test_where_selects_rows(tmp_path):
    file = tmp_path / "cohort.csv"
    file.write_text("y,s,age\n0,1,20\n1,2,30\n1,0,15\n")
    words = ["report", str(file), "--outcome", "y", "--score", "s", "--where", "age >= 18"]

    shown = " ".join(CliRunner().invoke(main, words).stdout.split())

    assert "2 people: 1 case and 1 control" in shown


def test_word_is_not_poured_into_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", Terminal())

    with pytest.raises(rv.InputError, match=r"-o report\.docx"):
        delivery.settled_format("docx", None)
