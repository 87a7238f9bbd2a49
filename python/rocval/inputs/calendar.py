"""A date as people write it, and the moments that it can mean."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_OF = {name[:length]: n for n, name in enumerate(_MONTHS, 1) for length in (3, 4, 9)}

_CLOCK = r"(?:[ t,:]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?)?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d{1,2}|[a-z]+)[-/. ](\d{1,2})" + _CLOCK)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4})" + _CLOCK)
_DAY_THEN_NAME = re.compile(r"(\d{1,2})[-/. ]*([a-z]+)[-/., ]*(\d{4})" + _CLOCK)
_NAME_THEN_DAY = re.compile(r"([a-z]+)[-/. ]*(\d{1,2})[-/., ]+(\d{4})" + _CLOCK)


def readings(label: object) -> tuple[datetime | None, datetime | None]:
    """The moment if days come before months, and if months come first. None if impossible."""
    if isinstance(label, date):
        label = label.isoformat()
    if not isinstance(label, str):
        return None, None
    if label.rstrip().casefold().endswith(" utc"):
        both = _text_readings(label.rstrip()[:-4])
        one, other = (own and own.replace(tzinfo=own.tzinfo or UTC) for own in both)
        return one, other
    return _text_readings(label)


def _text_readings(label: str) -> tuple[datetime | None, datetime | None]:
    with suppress(ValueError):
        moment = datetime.fromisoformat(label.strip())
        return moment, moment
    text = label.strip().casefold()
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year, *clock = match.groups()
        return _moment(year, second, first, clock), _moment(year, first, second, clock)
    forms = [(_YEAR_FIRST, (1, 2, 3)), (_DAY_THEN_NAME, (3, 2, 1)), (_NAME_THEN_DAY, (3, 1, 2))]
    for form, (year_at, month_at, day_at) in forms:
        if match := form.fullmatch(text):
            only = _moment(match[year_at], match[month_at], match[day_at], [*match.groups()[3:]])
            return only, only
    return None, None


def _moment(year: str, month: str, day: str, clock: list[Any]) -> datetime | None:
    hour, minute, second, half = clock
    try:
        hours = int(hour or 0)
        if half:
            hours = hours % 12 + 12 * (half == "pm")
        month_number = _MONTH_OF.get(month) or int(month)
        moment = datetime(int(year), month_number, int(day), hours, int(minute or 0))
        return moment + timedelta(seconds=float(second or 0))
    except (ValueError, OverflowError):
        return None
