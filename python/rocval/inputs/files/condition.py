"""The small language of ``where``. It is parsed here, so none of it is ever run as SQL."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, NoReturn, TypeAlias

from rocval.errors import InputError, option, quoted

Constant: TypeAlias = Decimal | bool | str

LONGEST = 100_000
_DEEPEST = 30
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?(?![\w.]))
      | (?P<word>[^\W\d][\w.]*)
      | (?P<text>'(?:[^']|'')*')
      | (?P<quoted>"(?:[^"]|"")*"|`(?:[^`]|``)*`)
      | (?P<sign><=|>=|<>|!=|==|[<>=(),])
      | (?P<other>\S+))""",
    re.VERBOSE,
)
_COMPARISONS = {sign: sign for sign in ("=", "!=", "<", "<=", ">", ">=")} | {"==": "=", "<>": "!="}


@dataclass(frozen=True)
class Comparison:
    column: str
    operator: str
    """One of = < <= > >=, or "missing", which has no constants."""
    constants: tuple[Constant, ...] = ()
    """With several, any may be equal."""


@dataclass(frozen=True)
class Joined:
    operator: str
    """AND, OR, or NOT with one part."""
    parts: tuple["Condition", ...]


Condition: TypeAlias = Comparison | Joined


def parse(text: object) -> Condition:
    if not isinstance(text, str) or len(text) > LONGEST:
        raise InputError(
            f"{option('where')} is a condition of up to {LONGEST:,} characters, as in "
            f"{option('where', 'age >= 18')}."
        )
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise InputError(
            f"{option('where')} holds bytes that are not text. If it has accents, set a UTF-8 "
            "locale, or PYTHONUTF8=1."
        )
    return _Parser(text).whole()


def columns(condition: Condition) -> Iterator[str]:
    if isinstance(condition, Comparison):
        yield condition.column
    else:
        for part in condition.parts:
            yield from columns(part)


class _Token(NamedTuple):
    kind: str | None
    text: str

    @property
    def unquoted(self) -> str:
        quote = self.text[0]
        return self.text[1:-1].replace(2 * quote, quote)


class _Parser:
    def __init__(self, text: str) -> None:
        found = _TOKEN.finditer(text.strip())
        tokens = [_Token(match.lastgroup, match.group().strip()) for match in found]
        self._ahead = [_Token(None, ""), *reversed(tokens)]

    def whole(self) -> Condition:
        condition = self._joined("or", 0)
        if self._ahead[-1].kind is not None:
            self._refuse("'and' or 'or'")
        return condition

    def _joined(self, word: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self._takes(word):
            parts.append(self._joined("and", depth) if word == "or" else self._single(depth))
        return parts[0] if len(parts) == 1 else Joined(word.upper(), tuple(parts))

    def _single(self, depth: int) -> Condition:
        if depth > _DEEPEST:
            raise InputError(f"{option('where')} nests more than {_DEEPEST} deep. Simplify it.")
        if self._takes("not"):
            return Joined("NOT", (self._single(depth + 1),))
        if self._takes("("):
            inner = self._joined("or", depth + 1)
            self._expect(")")
            return inner
        if self._ahead[-1].kind not in ("word", "quoted"):
            self._refuse("a column's name (in double quotes if it has spaces or signs)")
        name = self._ahead.pop()
        is_denied, test = self._test(name.text if name.kind == "word" else name.unquoted)
        return Joined("NOT", (test,)) if is_denied else test

    def _test(self, column: str) -> tuple[bool, Condition]:
        if (operator := _COMPARISONS.get(self._ahead[-1].text)) is not None:
            self._ahead.pop()
            return operator == "!=", Comparison(column, operator.lstrip("!"), (self._constant(),))
        if self._takes("is"):
            is_denied = self._takes("not")
            if not self._takes("null"):
                self._expect("missing")
            return is_denied, Comparison(column, "missing")
        is_denied = self._takes("not")
        if self._takes("between"):
            low = Comparison(column, ">=", (self._constant(),))
            self._expect("and")
            return is_denied, Joined("AND", (low, Comparison(column, "<=", (self._constant(),))))
        if not self._takes("in"):
            self._refuse(f"=, !=, <, <=, >, >=, 'in', 'between' or 'is' after {quoted(column)}")
        self._expect("(")
        constants = [self._constant()]
        while self._takes(","):
            constants.append(self._constant())
        self._expect(")")
        return is_denied, Comparison(column, "=", tuple(constants))

    def _constant(self) -> Constant:
        kind, text = self._ahead[-1]
        if kind == "number":
            return Decimal(self._ahead.pop().text)
        if kind in ("text", "quoted"):
            return self._ahead.pop().unquoted
        if text.lower() not in ("true", "false"):
            self._refuse("a number, or text in quotes")
        return self._ahead.pop().text.lower() == "true"

    def _takes(self, text: str) -> bool:
        return self._ahead[-1].text.lower() == text and bool(self._ahead.pop())

    def _expect(self, text: str) -> None:
        if not self._takes(text):
            self._refuse(repr(text))

    def _refuse(self, expected: str) -> NoReturn:
        kind, text = self._ahead[-1]
        raise InputError(
            f"{option('where')} {'ends' if kind is None else f'has {quoted(text)}'} where it needs "
            f"{expected}. Write it as in: age >= 18 and site in ('A', 'B')"
        )
