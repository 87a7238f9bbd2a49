"""The kinds of flag. Each gives its command the keyword's value, or None if it was not typed."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import click

from rocval.cli import values
from rocval.errors import listed, quoted

Flag: TypeAlias = Callable[[Any], Any]


def text(
    names: str,
    metavar: str | None,
    help_: str = "",
    *,
    parse: Callable[[str, Any], Any] = lambda _, typed: typed,
    repeats: bool = False,
    **settings: Any,
) -> Flag:
    """One that ``repeats`` gives a list. Others refuse a second value, where click would keep
    the last in silence."""

    def value(context: click.Context, flag: click.Parameter, typed: tuple[Any, ...]) -> Any:
        if not repeats and len(set(typed)) > 1:
            given = listed(map(quoted, typed))
            raise click.UsageError(f"{flag.opts[-1]} takes one value, and got {given}.", context)
        parsed = [parse(str(flag.name), each) for each in typed]
        return (parsed if repeats else parsed[0]) if parsed else None

    return click.option(
        *names.split(), metavar=metavar, help=help_, multiple=True, callback=value, **settings
    )


number = partial(text, parse=values.number)
numbers = partial(text, parse=values.numbers)
number_or_pair = partial(text, parse=values.number_or_pair)
cutoff = partial(text, parse=values.cutoff)
names = partial(text, parse=values.names)


def column(name: str, help_: str = "", **settings: Any) -> Flag:
    return text(name, "COL", help_, **settings)


def choice(name: str, choices: str, help_: str = "", **settings: Any) -> Flag:
    return text(name, None, help_, type=click.Choice(choices.split()), **settings)


def switch(names: str, help_: str, value: bool = True) -> Flag:
    def when_on(context: click.Context, flag: click.Parameter, is_on: bool) -> bool | None:
        return value if is_on else None

    return click.option(*names.split(), is_flag=True, callback=when_on, help=help_)


def file(remedy: str = "Put a pattern, or a name with spaces, in quotes.") -> Flag:
    """The argument FILE."""

    def only(context: click.Context, argument: click.Parameter, typed: tuple[str, ...]) -> str:
        if len(typed) > 1:
            raise click.UsageError(f"Got {len(typed)} arguments for FILE. {remedy}", context)
        return typed[0]

    return click.argument("path", metavar="FILE", nargs=-1, required=True, callback=only)


def together(*flags: Flag) -> Flag:
    def apply(command: Any) -> Any:
        for add in reversed(flags):
            command = add(command)
        return command

    return apply
