"""Follow-up from dates and durations."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rocval as rv
from rocval.errors import command_line_spelling

DAYS, EVENT, SCORE = [10, 20, 30, 40, 50, 60], [1, 0, 1, 0, 1, 0], [6, 1, 3, 4, 2, 5]
START = [date(2020, 2, 1) + timedelta(5 * row) for row in range(6)]
END = [start + timedelta(days) for start, days in zip(START, DAYS, strict=True)]
EXPECTED = rv.survival.auc(DAYS, EVENT, SCORE, horizon=30)


def between(start, end, horizon=30, **options):
    return rv.survival.auc(None, EVENT, SCORE, start=start, end=end, horizon=horizon, **options)


def spelled(form):
    return lambda dates: [day.strftime(form) for day in dates]


SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT08:30:00Z", "%d/%m/%Y", "%m/%d/%Y"]
SPELLINGS += ["%d.%m.%Y 08:30", "%m/%d/%Y 1:30:00 PM", "%d%b%Y", "%d %B %Y", "%b %d, %Y"]
SPELLINGS += ["%Y-%m-%d 08:30:00 UTC"]
CONTAINERS = {
    "dates": list,
    "datetimes": lambda dates: [datetime(day.year, day.month, day.day, 9) for day in dates],
    "numpy": lambda dates: np.array(dates, dtype="datetime64[D]"),
    "nanoseconds": lambda dates: np.array(dates, dtype="datetime64[ns]"),
    "pandas": lambda dates: pd.Series(pd.to_datetime(dates)),
    "pandas with a zone": lambda dates: pd.Series(pd.to_datetime(dates, utc=True)),
    "polars": pl.Series,
    "arrow": pa.array,
    "integers like 20200201": lambda dates: list(map(int, spelled("%Y%m%d")(dates))),
    "day numbers": lambda dates: [day.toordinal() + 0.1 for day in dates],
    **{form: spelled(form) for form in SPELLINGS},
}


@pytest.mark.parametrize("convert", CONTAINERS.values(), ids=CONTAINERS)
def test_dates_give_days(convert):
    assert between(convert(START), convert(END)) == EXPECTED


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%Y%m%d", None])
def test_dates_in_files(tmp_path, form):
    start, end = (START, END) if form is None else map(spelled(form), (START, END))
    frame = pl.DataFrame({"in": start, "out": end, "event": EVENT, "score": SCORE})
    frame = pl.concat([frame, frame[0].with_columns(out=None)], how="vertical_relaxed")
    path = tmp_path / ("data.parquet" if form is None else "data.csv")
    (frame.write_parquet if form is None else frame.write_csv)(path)
    columns = {"event": "event", "y_score": "score", "start": "in", "end": "out", "data": path}

    assert rv.survival.auc(**columns, horizon=30, nan_policy="omit").value == EXPECTED.value
    with pytest.raises(rv.InputError, match="column 'out' has 1 missing value"):
        rv.survival.auc(**columns, horizon=30)


@pytest.mark.parametrize(
    "convert", [list, pl.Series, pd.Series, lambda spans: np.array(spans, "timedelta64[h]")]
)
def test_durations_give_days(convert):
    time = convert([timedelta(days) for days in DAYS])
    for horizon in (30, timedelta(30), np.timedelta64(30, "D")):
        assert rv.survival.auc(time, EVENT, SCORE, horizon=horizon) == EXPECTED


def test_a_column_that_could_be_read_either_way_needs_the_option():
    start, end = ["01/01/2020"] * 6, [f"01/{n:02}/2020" for n in range(2, 8)]

    with pytest.raises(rv.InputError, match=r"'01/02/2020' \(first at position 0\).*date_order="):
        between(start, end)
    with command_line_spelling(), pytest.raises(rv.InputError, match="--date-order day-first"):
        between(start, end)
    assert between(start, end, 3.5, date_order="month-first") == EXPECTED
    assert between(start, end, 100, date_order="day-first") == EXPECTED


@pytest.mark.parametrize(
    ("last", "options", "message"),
    [
        ("2019-12-31", {}, "end is before start in 1 row, the first at position 5"),
        ("2020-02-30", {}, "'2020-02-30' .first at position 5., which is not a date"),
        ("1/3/20", {}, "four-digit year"),
        ("9999-12-31", {}, "stands for no date"),
        ("2021-01", {}, "the day is missing"),
        ("soon", {}, "not a date"),
        ("02/14/2021", {}, "Write all the dates in one way"),
        ("14/02/2021", {"date_order": "month-first"}, "cannot be month-first"),
        ("2021-01-01T00:00Z", {}, "time zone"),
    ],
)
def test_refused(last, options, message):
    with pytest.raises(rv.InputError, match=message):
        between(START, ["13/12/2020"] * 5 + [last], **options)


def test_dates_and_numbers_do_not_mix():
    with pytest.raises(rv.InputError, match="start holds dates and end numbers"):
        between(START, DAYS)


@pytest.mark.parametrize(
    ("start", "end", "message"),
    [
        ("01012020", "15072020", "written as DDMMYYYY.*as time="),
        (202011, 202101, "written as YYYYMM"),
        ("11.2020", "01.2021", "written as MM.YYYY"),
        (2020.11, 2021.01, "written as YYYY.MM"),
        (200101, 201231, "written as YYMMDD"),
        (20200101, 99991231, "stands for no date"),
        ("13/01/2020", "01/13/2021", "is month-first, but start is day-first"),
        (np.datetime64("2020-01"), np.datetime64("2020-03"), "the day is missing"),
    ],
)
def test_columns_that_would_be_misread(start, end, message):
    with pytest.raises(rv.InputError, match=message):
        between(np.array([start] * 6), np.array([end] * 6))


def test_one_column_settles_the_order_of_both():
    end = [f"01/{month:02}/2020" for month in range(2, 8)]
    assert between(["13/01/2020"] * 6, end, 100) == EXPECTED


@pytest.mark.parametrize("convert", [pd.Series, list, pl.Series, pa.array])
def test_summer_time_does_not_shorten_a_day(convert):
    start = pd.to_datetime(["2020-03-10"] * 6)
    local = (day.tz_localize("Europe/Oslo") for day in (start, start + pd.to_timedelta(DAYS, "D")))
    start, end = (convert(list(days.to_pydatetime())) for days in local)
    times = rv.survival.incident_auc(None, EVENT, SCORE, start=start, end=end)["time"]

    assert times.tolist() == [10, 30, 50]


def test_single_precision_ages():
    start = np.array([30.1, 38.3, 30.1, 61.7, 30.1, 45.9])
    ages = {"start": np.float32(start), "end": np.float32((start + np.arange(2, 8)).round(1))}

    assert rv.survival.incident_auc(None, EVENT, SCORE, **ages)["time"].tolist() == [2, 4, 6]


def test_a_blank_end_of_the_censored_is_to_be_filled_in():
    end = [*END[:5], None]
    with pytest.raises(rv.InputError, match=r"1 censored row, the first at position 5\. Fill in"):
        between(START, end)
    assert "overstates the risk" in between(START, end, nan_policy="omit").notes[-1]


def test_a_horizon_in_years_has_no_length():
    with pytest.raises(rv.InputError, match=r"not a time.*in days"):
        between(START, END, np.timedelta64(1, "Y"))


def test_numbers_in_a_file_follow_its_decimal_mark(tmp_path):
    file = tmp_path / "cohort.csv"
    file.write_text('y,s,a,b\n1,2,0,"1,200"\n0,1,0,900\n1,3,0,100\n0,2,0,"1,500"\n0,0,0,950\n')
    named = {"event": "y", "y_score": "s", "start": "a", "end": "b"}

    found = rv.survival.concordance(**named, data=rv.File(file, decimal="."))

    assert found.value == 0.9
    with pytest.raises(rv.InputError, match="may mark decimals or group thousands"):
        rv.survival.concordance(**named, data=file)
