"""The one error that bad input raises, and how messages name the option that cures it."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_at_command_line = ContextVar("at_command_line", default=False)
_OF_A_FILE = ("encoding", "decimal", "sheet")


class InputError(ValueError):
    """The data or an option cannot be used. The message gives the cause and the remedy."""

    __module__ = "rocval"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputError) and self.args == other.args

    def __hash__(self) -> int:
        return hash(self.args)


@contextmanager
def command_line_spelling() -> Iterator[None]:
    """Within this block, messages name the command's flags in place of Python's keywords."""
    token = _at_command_line.set(True)
    try:
        yield
    finally:
        _at_command_line.reset(token)


def option(name: str, value: object = ...) -> str:
    """Spell an option as this user would type it: ``pos_label='ill'`` or ``--pos-label ill``."""
    if not _at_command_line.get():
        setting = f"{name}={'...' if value is ... else quoted(value, 200)}"
        return f"data=rv.File(path, {setting})" if name in _OF_A_FILE else setting
    if name == "nan_policy":
        return "--drop-missing"
    flag = "--seed" if name == "rng" else "--" + name.replace("_", "-")
    if name == "truncate" and value is False:
        return "--no-truncate"
    if value is ...:
        return flag
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"{flag} {shlex.quote(text) if text.isprintable() else repr(text)}"


def spelled(message: str) -> str:
    """A message from the core, which writes an option in backticks, perhaps with its value."""
    return re.sub(r"`([a-z_]+)(?:=([a-z_]+))?`", lambda it: option(it[1], it[2] or ...), message)


def quoted(value: object, longest: int = 60) -> str:
    """Show a user's value on one line, with control characters escaped."""
    text = repr(value)
    text = text if text.isprintable() else " ".join(text.split())
    return text if len(text) <= longest else text[: longest - 3] + "..."


def listed(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    """Join phrases as prose does, cutting a long list short."""
    phrases = list(items)
    if len(phrases) > most:
        phrases[most:] = [f"{len(phrases) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def plural(number: float, noun: str, nouns: str = "") -> str:
    """A number with its noun: ``1 row``, ``2,000 rows``."""
    return f"{number:,.0f} {noun if number == 1 else nouns or noun + 's'}"
