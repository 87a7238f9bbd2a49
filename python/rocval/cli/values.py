"""From a flag's text to a keyword's value. Each function takes the keyword's name and the text."""

import csv
import re
from contextlib import suppress
from typing import Any

import click

from rocval.errors import InputError, option


def number(name: str, text: str) -> int | float | str:
    """An exact integer or a float. Other text is left for the library to refuse."""
    mark, grouping = (",", ".") if _settled("decimal") == "," else (".", ",")
    if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}[{grouping}]\d{{3}}", text.strip()):
        raise InputError(
            f"{option(name, text)} can be read in two ways. "
            f"Write {text.replace(grouping, '')} or {text.replace(grouping, mark)}."
        )
    return _parsed(text)


def cutoff(name: str, text: str) -> int | float | str:
    """A level stays as it is spelt."""
    return text if _settled("levels") else number(name, text)


def names(name: str, text: str) -> list[str]:
    """Split as a row of a CSV is, so that a name in quotes may hold a comma."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    found = [cell.strip() for row in rows for cell in row]
    if not found or not all(found):
        raise InputError(f"{option(name, text)} has an empty item. List them as A,B,C.")
    return found


def numbers(name: str, text: str) -> list[int | float | str]:
    """With decimal points, since commas separate them."""
    return list(map(_parsed, names(name, text)))


def number_or_pair(name: str, text: str) -> Any:
    if re.fullmatch(r"[+-]?\d+,\d+", text) and text != "0,1":
        raise InputError(
            f"{option(name, text)} can be one number or two. "
            f"Write {text.replace(',', '.')} or {text.replace(',', '.0,')}."
        )
    found = numbers(name, text)
    return found if len(found) > 1 else found[0]


def _parsed(text: str) -> int | float | str:
    for parse in (int, float):
        with suppress(ValueError):
            return parse(text.replace(",", "."))
    return text


def _settled(keyword: str) -> Any:
    """The value of an eager flag, which click reads before the others wherever it stands."""
    return click.get_current_context().params.get(keyword)
