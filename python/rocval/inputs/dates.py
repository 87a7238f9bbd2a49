"""Follow-up from dates and durations. Each distinct spelling is read once."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, option, plural, quoted
from rocval.inputs import calendar
from rocval.inputs.column import Column
from rocval.inputs.containers import is_number
from rocval.inputs.labels import fold

DateOrder = Literal["day-first", "month-first"]
DATE_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")

_MICROSECOND = timedelta(microseconds=1)
_DAY = timedelta(days=1) // _MICROSECOND
_EPOCH = datetime(1970, 1, 1)
_NO_DAY = re.compile(r"\d{4}[-/.]\d\d?|\d\d?[-/.]\d{4}")
_SENTINEL_YEAR = 9999
# Dates that pass for numbers, and what the largest must reach to be more than a count of days.
_DIGIT_FORMS = {
    "DDMMYYYY": 0,
    "MMDDYYYY": 0,
    "YYYYMM": 0,
    "YYMMDD": 1e4,
    "DDMMYY": 1e5,
    "MMDDYY": 1e5,
    "MM.YYYY": 0,
    "YYYY.MM": 0,
}
_FIELD_RANGES = {"DD": (1, 31), "MM": (1, 12), "YY": (0, 99), "YYYY": (1800, 2200)}
# How NumPy spells a duration. It cuts the unit short after a long number.
_DURATION = re.compile(r"(-?\d+) ([a-z]+)")
_UNITS = ("weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds")
_NANOSECONDS = {unit: 1000 * (timedelta(**{unit: 1}) // _MICROSECOND) for unit in _UNITS}
_NANOSECONDS["nanoseconds"] = 1


class _Dates(NamedTuple):
    """A column's distinct dates, and each row's index among them."""

    column: Column
    labels: list[Any]
    codes: NDArray[np.intp]
    readings: dict[DateOrder, list[datetime | None]]

    def refuse(self, index: int, remedy: str) -> NoReturn:
        label, place = self.labels[index], self.column.place(self.column.first(self.codes == index))
        raise InputError(f"{self.column.name} holds {quoted(label)} (first at {place}){remedy}")


def follow_up(start: Column, end: Column, order: DateOrder | None) -> tuple[Column, bool]:
    """The time from start to end, and whether they were dates, which make it a time in days.

    No value may be missing. Plain numbers, such as ages, keep their unit.
    """
    start, end = _numbers_if_so(start), _numbers_if_so(end)
    if start.categories is None and end.categories is None:
        _refuse_digits(start, end)
    first, last = _dates(start), _dates(end)
    if first and last:
        times = _days_between(first, last, _one_order(first, last, order))
    elif first or last:
        dated, plain = (start, end) if first else (end, start)
        raise InputError(f"{dated.name} holds dates and {plain.name} numbers. Give dates in both.")
    else:
        times = _difference(start.values, end.values)
    if (backwards := times < 0).any():
        raise InputError(
            f"{end.name} is before {start.name} in {plural(end.n_rows(backwards), 'row')}, the "
            f"first at {end.place(end.first(backwards))}. Correct those rows, or check that the "
            "two columns are not swapped."
        )
    name = f"the time from {start.name} to {end.name}"
    time = Column(name, times, place=end.place, repeats=end.repeats, first_rows=end.first_rows)
    return time, first is not None


def as_days(column: Column) -> Column | None:
    """A column of durations, in days. None if it holds anything else."""
    if column.categories is None:
        return None
    spans = list(map(_duration, column.categories))
    if None in spans:
        return None
    return replace(column, values=(np.array(spans, float) / _DAY)[column.values], categories=None)


def _duration(label: object) -> float | None:
    if isinstance(label, timedelta):
        return label // _MICROSECOND
    if not isinstance(label, str) or not (match := _DURATION.fullmatch(label)):
        return None
    units = [size for unit, size in _NANOSECONDS.items() if unit.startswith(match[2])]
    return int(match[1]) * units[0] / 1000 if len(units) == 1 else None


def _difference(first: NDArray[np.float64], last: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rounded where the inputs' digits end, so that 40.3 - 38.3 ties with 32.1 - 30.1."""
    largest = max(np.abs(first).max(initial=0), np.abs(last).max(initial=0))
    with np.errstate(invalid="ignore", over="ignore"):
        difference = last - first
    if not 1e-9 < largest < 1e13:
        return difference
    return difference.round(13 - int(np.log10(largest)))


def _numbers_if_so(column: Column) -> Column:
    """As float64 if it holds numbers, and otherwise with only the labels that some row has."""
    values = column.values
    if column.categories is None:
        if values.dtype.kind == "f" and values.dtype.itemsize < 8:
            # By way of the shortest decimal, or float32's 30.1 would become 30.100000381.
            distinct, codes = np.unique(values, return_inverse=True)
            values = distinct.astype(str).astype(np.float64)[codes]
        return replace(column, values=values.astype(np.float64))
    # Rows that were left out may have taken their labels' only uses with them.
    used = np.bincount(values, minlength=len(column.categories)) > 0
    labels, codes = column.categories[used], (np.cumsum(used) - 1)[values]
    if all(is_number(fold(label)) for label in labels):
        numbers = np.array(list(map(fold, labels)), dtype=np.float64)
        return replace(column, values=numbers[codes], categories=None)
    return replace(column, values=codes, categories=labels)


def _refuse_digits(start: Column, end: Column) -> None:
    """Dates such as 31012024, subtracted as numbers, would be plausible and wrong."""
    both = np.concatenate([start.values, end.values])
    for form, least in _DIGIT_FORMS.items():
        # The first few rule out nearly every column of real numbers.
        if _fit(both[:20], form) and both.max() >= least and _fit(both, form):
            if form == "MM.YYYY" and np.array_equal(both, both.round(2)):
                continue  # 1.2 and 3.19 are hardly months of 2000 and 1900.
            raise InputError(
                f"{start.name} and {end.name} look like dates written as {form}. Write them as "
                f"2024-01-31. If they are plain numbers, give their difference as {option('time')}."
            )


def _fit(numbers: NDArray[np.float64], form: str) -> bool:
    """Whether there are numbers, and all could be dates in a form such as YYYYMMDD."""
    whole, _, decimals = form.partition(".")
    in_range = len(numbers) and ((numbers >= 0) & (numbers < 10 ** len(whole))).all()
    if not (in_range and np.array_equal(numbers, numbers.round(len(decimals)))):
        return False
    rest = (numbers * 10 ** len(decimals)).round().astype(np.int64)
    for field in reversed(re.findall("Y+|M+|D+", form)):
        rest, own = np.divmod(rest, 10 ** len(field))
        least, most = _FIELD_RANGES[field]
        if not (((least <= own) & (own <= most)) | (own == _SENTINEL_YEAR)).all():
            return False
    return True


def _are_compact_dates(numbers: NDArray[np.float64]) -> bool:
    """Whether they look like 20240131. A faulty day or month is pointed out later."""
    years = np.floor(numbers / 10_000)
    in_range = ((years >= 1800) & (years <= 2200)) | (years == _SENTINEL_YEAR)
    return bool(len(numbers) and (in_range & (np.floor(numbers) == numbers)).all())


def _dates(column: Column) -> _Dates | None:
    """None for plain numbers."""
    if column.categories is not None:
        labels, codes = column.categories.tolist(), column.values
    elif _are_compact_dates(column.values):
        distinct, codes = np.unique(column.values, return_inverse=True)
        labels = [f"{number:.0f}" for number in distinct]
    else:
        return None
    pairs = list(map(calendar.readings, labels))
    readings = {name: [pair[i] for pair in pairs] for i, name in enumerate(DATE_ORDERS)}
    dates = _Dates(column, labels, codes, readings)
    for index, (one, other) in enumerate(pairs):
        if (moment := one or other) is None:
            if _NO_DAY.fullmatch(str(labels[index]).strip()):
                dates.refuse(index, ", in which the day is missing. Add one, as in 2024-01-15.")
            dates.refuse(
                index,
                ", which is not a date. Write dates with a four-digit year, best as 2024-01-31.",
            )
        if moment.year == _SENTINEL_YEAR:
            dates.refuse(
                index,
                ", which stands for no date. For someone still followed, give the date on which "
                "follow-up closed.",
            )
    return dates


def _possible_orders(dates: _Dates, order: DateOrder | None) -> list[DateOrder]:
    possible = [
        name for name in DATE_ORDERS if order in (None, name) and None not in dates.readings[name]
    ]
    if not possible:
        tried = order or "day-first"
        dates.refuse(
            dates.readings[tried].index(None),
            f", which cannot be {tried}"
            + (f". Check {option('date_order')}." if order else ", and others that cannot be "
               "month-first. Write all the dates in one way."),
        )  # fmt: skip
    return possible


def _one_order(first: _Dates, last: _Dates, order: DateOrder | None) -> DateOrder:
    """The order in which both columns are read."""
    of_first, of_last = _possible_orders(first, order), _possible_orders(last, order)
    possible = [name for name in of_first if name in of_last]
    if not possible:
        last.refuse(
            last.readings[of_first[0]].index(None),
            f", which is {of_last[0]}, but {first.column.name} is {of_first[0]}. Write all the "
            "dates in one way.",
        )
    for dates in (first, last) if len(possible) > 1 else ():
        for index, (one, other) in enumerate(zip(*dates.readings.values(), strict=True)):
            if one != other:
                choices = " or ".join(option("date_order", name) for name in DATE_ORDERS)
                dates.refuse(
                    index, f", which could be day-first or month-first. Say which: {choices}."
                )
    return possible[0]


def _days_between(first: _Dates, last: _Dates, order: DateOrder) -> NDArray[np.float64]:
    starts, ends = (list(filter(None, dates.readings[order])) for dates in (first, last))
    for dates, moments in ((first, starts), (last, ends)):
        zoned = [moment.tzinfo is not None for moment in moments]
        if any(zoned) and not all(zoned):
            dates.refuse(
                zoned.index(False), ", which lacks the time zone that others have. Give all one."
            )
    if (starts[0].tzinfo is None) != (ends[0].tzinfo is None):
        raise InputError(
            f"Only one of {first.column.name} and {last.column.name} has a time zone. Give both "
            "one, or neither."
        )
    # Local midnights are calendar dates, and summer time must not take an hour off a day.
    by_wall_clock = all(moment.time() == time.min for moment in (*starts, *ends))

    def microseconds(moment: datetime) -> int:
        offset = None if by_wall_clock else moment.utcoffset()
        return (moment.replace(tzinfo=None) - _EPOCH - (offset or timedelta())) // _MICROSECOND

    since, until = (np.array(list(map(microseconds, own)), np.int64) for own in (starts, ends))
    # Whole numbers are subtracted, so that equal spans stay exactly tied.
    days: NDArray[np.float64] = (until[last.codes] - since[first.codes]) / _DAY
    return days
