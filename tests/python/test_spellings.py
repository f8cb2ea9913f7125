"""How dates and decimal marks are worked out, for each column, from all of its values."""

import gzip
import re
from datetime import date, datetime, timezone
from decimal import Decimal

import pytest
from harness import QUARANTINE, TABLE, clean, column, load_text, published, refusal, run, write

MONEY = "DECIMAL(12,3)"
EVERY = object()

# Several megabytes: far more than is looked at before a file is read.
MANY = 200_000


def one_column(values):
    return "id;v\n" + "".join(f"{i};{value}\n" for i, value in enumerate(values))


@pytest.mark.parametrize(
    ("kind", "values", "good", "bad"),
    [
        ("DATE", ["01/02/2024", "27/04/2025"], ["2024-02-01", "2025-04-27"], []),
        ("DATE", ["01/02/2024", "04/27/2025"], ["2024-01-02", "2025-04-27"], []),
        ("DATE", ["01/01/2024", "05/05/2024"], ["2024-01-01", "2024-05-05"], []),
        (
            "DATE",
            ["2024-03-01", "31.12.2024", "01.02.2024"],
            ["2024-12-31", "2024-02-01"],
            ["2024-03-01"],
        ),
        # The spelling counts, and not whether the day exists.
        ("DATE", ["2024-02-30", "2024-02-31", "27.04.2025"], [], EVERY),
        (
            "TIMESTAMP_NTZ",
            ["01/02/2024 08:30", "27/04/2025 23:59"],
            ["2024-02-01 08:30:00", "2025-04-27 23:59:00"],
            [],
        ),
        (MONEY, ["1.250", "2.500"], ["1.250", "2.500"], []),
        (MONEY, ["1.250", "4,5", "1.234,5"], ["1250.000", "4.500", "1234.500"], []),
        (MONEY, ["1,250", "4.5", "1,234.5"], ["1250.000", "4.500", "1234.500"], []),
        (MONEY, ["1.5", "12,50", "2.5"], ["1.500", "2.500"], ["12,50"]),
        ("DOUBLE", ["1,5", "12.50", "2,5"], ["1.5", "2.5"], ["12.50"]),
        # Nor whether the scale fits.
        ("DECIMAL(5,1)", ["1.25", "2.75", "3,5"], [], EVERY),
    ],
)
def test_the_reading_that_fits_most_values_wins(kind, values, good, bad):
    load_text(one_column(values), f"id INT, v {kind}")

    assert list(map(str, column("v"))) == good
    assert column("value", QUARANTINE) == (values if bad is EVERY else bad)


@pytest.mark.parametrize(
    ("kind", "values", "option"),
    [
        ("DATE", ["01/02/2024"], "dateFormat"),
        ("DATE", ["27/04/2025", "28/04/2025", "04/29/2025"], "dateFormat"),
        ("TIMESTAMP", ["01/02/2024 08:30"], "timestampFormat"),
        ("TIMESTAMP_NTZ", ["01/02/2024 08:30"], "timestampNTZFormat"),
        (MONEY, ["1,250"], "locale"),
        ("DOUBLE", ["1.5", "2,5", "1.250"], "locale"),
    ],
)
def test_an_ambiguous_column_refuses_the_file_and_names_the_option(kind, values, option):
    error = refusal(write("in.csv", one_column(values)), f"id INT, v {kind}")

    assert option in str(error)


@pytest.mark.parametrize(
    ("kind", "options", "text", "value"),
    [
        ("DATE", {"dateFormat": "MM/dd/yyyy"}, "01/02/2024", date(2024, 1, 2)),
        (MONEY, {"locale": "de-DE"}, "1,250", Decimal("1.25")),
        (MONEY, {"locale": "de-DE"}, "1.250", Decimal(1250)),
        (MONEY, {"locale": "en-US"}, "1,250", Decimal(1250)),
        (
            "TIMESTAMP",
            {"timeZone": "America/New_York"},
            "2040-07-01 12:00:00",
            datetime(2040, 7, 1, 16, tzinfo=timezone.utc),
        ),
    ],
)
def test_an_option_settles_it(kind, options, text, value):
    load_text(one_column([text]), f"id INT, v {kind}", **options)

    assert column("v") == [value]


def test_a_stated_format_is_never_overruled():
    values = ["27/04/2025", "28/04/2025", "2025-04-29"]

    load_text(one_column(values), "id INT, v DATE", dateFormat="yyyy-MM-dd")

    assert column("value", QUARANTINE) == values[:2]


def test_times_without_a_zone_are_utc_wherever_the_machine_is(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Seoul")

    run("load", "-", "--schema", "v TIMESTAMP", "--to", TABLE, stdin="v\n2025-04-27 09:00:00\n")

    assert column("v") == [datetime(2025, 4, 27, 9, tzinfo=timezone.utc)]


def test_each_column_is_settled_apart_and_reported():
    result = load_text("a,b\n01/02/2024,01/02/2024\n27/04/2025,04/27/2025\n", "a DATE, b DATE")

    assert clean()[0] == (date(2024, 2, 1), date(2024, 1, 2))
    assert re.search(r"a has .* d+/M+/yyyy\n.* b has .* M+/d+/yyyy", str(result))


@pytest.fixture(params=["file", "gzip", "standard input"])
def load_long(request):
    def load(kind, values, status=0):
        data = one_column(values).encode()
        if request.param == "file":
            source, data = write("in.csv", data), b""
        elif request.param == "gzip":
            source, data = write("in.csv.gz", gzip.compress(data, 1)), b""
        else:
            source = "-"
        flags = ("--schema", f"id INT, v {kind}", "--to", TABLE)
        return run("load", source, *flags, stdin=data, status=status)

    return load


@pytest.mark.parametrize(
    ("last", "value"),
    [("27/04/2025", date(2024, 2, 1)), ("04/27/2025", date(2024, 1, 2))],
    ids=["day first", "month first"],
)
def test_the_last_row_settles_a_long_file(load_long, last, value):
    load_long("DATE", ["01/02/2024"] * MANY + [last])

    assert column("v") == [value] * MANY + [date(2025, 4, 27)]


@pytest.mark.parametrize(
    ("kind", "first", "later", "value"),
    [("DATE", "2024-03-01", "27.04.2025", date(2025, 4, 27)), ("DOUBLE", "1.5", "2,5", 2.5)],
    ids=["dates", "decimal mark"],
)
def test_the_majority_overturns_the_first_records(load_long, kind, first, later, value):
    few = MANY // 3

    load_long(kind, [first] * few + [later] * (MANY - few))

    assert clean() == [(i, value) for i in range(few, MANY)]
    assert column("line", QUARANTINE) == list(range(2, few + 2))


@pytest.mark.parametrize(
    ("usual", "last"),
    [("01/02/2024", "03/04/2024"), ("27/04/2025", "04/27/2025")],
    ids=["never settled", "contradicted"],
)
def test_a_long_file_is_refused_at_its_last_row(load_long, usual, last):
    done = load_long("DATE", [usual] * MANY + [last], status=3)

    assert "dateFormat" in done.stderr
    assert not published()
