"""Parquet and ORC sources."""

import json
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import SCHEMA, clean, column, rejects, run_load, run_refused, write
from pyarrow import orc

UTC = timezone.utc
BOTH = pytest.mark.parametrize("name", ["in.parquet", "in.orc"])


def store(name, columns, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    (orc if name.endswith(".orc") else pq).write_table(pa.table(columns), name, **options)
    return name


def orders(count):
    ids = range(count)
    return {"id": ids, "name": [f"item {i}" for i in ids], "qty": [i % 7 for i in ids]}


@BOTH
def test_equal_types_arrive_unchanged(name):
    types = {
        "BOOLEAN": (pa.bool_(), True),
        "TINYINT": (pa.int8(), -128),
        "BIGINT": (pa.int64(), 2**63 - 1),
        "FLOAT": (pa.float32(), 1.5),
        "DOUBLE": (pa.float64(), 0.1),
        "DECIMAL(38,2)": (pa.decimal128(38, 2), Decimal("-1.25")),
        "STRING": (pa.string(), "né"),
        "BINARY": (pa.binary(), b"\xff\x00"),
        "DATE": (pa.date32(), date(9999, 12, 31)),
        "TIMESTAMP": (pa.timestamp("us", "UTC"), datetime(2025, 3, 1, 1, 2, 3, 4, UTC)),
        "ARRAY<INT>": (pa.list_(pa.int32()), [1, None]),
        "MAP<INT, STRING>": (pa.map_(pa.int32(), pa.string()), [(1, "a"), (2, None)]),
        "STRUCT<a: ARRAY<STRING>>": (pa.struct({"a": pa.list_(pa.string())}), {"a": ["x"]}),
    }
    columns = {f"c{i}": pa.array([v, None, v], t) for i, (t, v) in enumerate(types.values())}
    run_load(store(name, columns), ", ".join(f"c{i} {ddl}" for i, ddl in enumerate(types)))
    row = tuple(value for _, value in types.values())
    assert clean() == [row, (None,) * len(row), row]


@pytest.mark.parametrize(
    ("stored", "values", "ddl", "kept", "message"),
    [
        (pa.int64(), [-128, 128], "TINYINT", -128, '"128" is out of the range of TINYINT'),
        (pa.uint64(), [7, 2**63], "BIGINT", 7, "out of the range of BIGINT"),
        (pa.int32(), [99, 100], "DECIMAL(4,2)", Decimal(99), "out of the range"),
        (pa.int64(), [2**53, 2**53 + 1], "DOUBLE", 2.0**53, "out of the range"),
        (pa.float64(), [3.0, 3.5], "INT", 3, "more decimals"),
        (pa.float64(), [0.5, 0.1], "FLOAT", 0.5, "more decimals"),
        (pa.float64(), [0.1, 0.125], "DECIMAL(5,2)", Decimal("0.1"), "more decimals"),
        (pa.decimal128(9, 3), [Decimal(2), Decimal("1.255")], "DECIMAL(5,2)", 2, "more decimals"),
        (pa.decimal256(50, 1), [Decimal(2), Decimal(10**40)], "BIGINT", 2, "out of the range"),
        (
            pa.timestamp("ns", "Asia/Tokyo"),
            [1000, 1001],
            "TIMESTAMP",
            datetime(1970, 1, 1, 0, 0, 0, 1, UTC),
            "more decimals",
        ),
        (pa.large_string(), ["12", "two"], "INT", 12, '"two" is not an INT'),
        (pa.string_view(), ["2025-03-01", "x"], "DATE", date(2025, 3, 1), "is not a DATE"),
        (pa.dictionary(pa.int8(), pa.string()), ["a", None], "STRING NOT NULL", "a", "is null"),
        (pa.binary(), [b"a", b"\xff"], "STRING", "a", "is not valid UTF-8"),
        (pa.large_list(pa.int64()), [[1], [1, 2**40]], "ARRAY<INT>", [1], "v[1] "),
        (pa.list_(pa.int64(), 2), [[1, 2], [2**40, 1]], "ARRAY<INT>", [1, 2], "v[0] "),
        (pa.int16(), [5, None], "STRING NOT NULL", "5", "is null"),
    ],
)
def test_a_value_converts_only_if_nothing_is_lost(stored, values, ddl, kept, message):
    run_load(store("in.parquet", {"v": pa.array(values, stored)}), f"v {ddl}")
    assert clean() == [(kept,)]
    [(line, text)] = rejects("line", "message")
    assert line == 2
    assert message in text


def test_int96_is_an_instant_in_any_year_and_a_time_without_a_zone_is_local():
    times = [datetime(1, 1, 2), datetime(9999, 12, 31, 23, 59, 59, 999999)]
    store("old.parquet", {"t": times}, use_deprecated_int96_timestamps=True)
    store("new.parquet", {"t": pa.array([datetime(2025, 1, 1, 9)], pa.timestamp("ms"))})
    for name in ("old.parquet", "new.parquet"):
        run_load(name, "t TIMESTAMP", "--option", "timeZone=Asia/Tokyo")
    assert sorted(column("t")) == sorted(
        time.replace(tzinfo=UTC) for time in [*times, datetime(2025, 1, 1)]
    )


@BOTH
def test_nested_faults_and_unknown_fields_go_by_path(name):
    items = [
        [{"qty": 1, "colour": "red"}],
        None,
        [None, {"qty": 2**40, "colour": None}],
        [{"qty": None, "colour": None}],
    ]
    store(name, {"ID": [1, 2, 3, 4], "items": items, "note": [b"\xff", None, None, None]})
    result = run_load(name, "id INT, items ARRAY<STRUCT<qty: INT NOT NULL>>")
    assert clean() == [(1, [{"qty": 1}]), (2, None)]
    assert column("_rescued_data") == ['{"items[0].colour":"red","note":"/w=="}', None]
    assert rejects("line", "reason", "column") == [
        (3, "type", "items[1].qty"),
        (4, "null", "items[0].qty"),
    ]
    record, raw = rejects("record", "raw")[0]
    assert json.loads(record) == {"ID": 3, "items": items[2], "note": None}
    assert raw == record.encode()
    assert [drift["column"] for drift in result["drift"]] == ["note", "items[].colour"]


def test_absent_and_untyped_columns_are_null():
    store("in.parquet", {"id": [1], "s": [{"a": 1}], "none": pa.nulls(1)})
    run_load("in.parquet", "id INT, s STRUCT<a: INT, b: STRUCT<c: INT>>, none DATE, l ARRAY<INT>")
    assert clean() == [(1, {"a": 1, "b": None}, None, None)]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ("id DATE", "[COLUMN_TYPE_MISMATCH]"),
        ("id INT, s STRUCT<a: ARRAY<INT>>", "s.a is BIGINT in the file"),
        ("id INT, t INT", "[COLUMN_RENAMED]"),
        ("id INT, s STRUCT<a: INT, b: INT NOT NULL>", 's lacks "b"'),
    ],
)
def test_a_file_that_cannot_fit_is_refused(schema, message):
    assert message in run_refused(store("in.parquet", {"id": [1], "s": [{"a": 1}]}), schema)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("in.parquet", {"row_group_size": 7000}),
        ("in.parquet", {"row_group_size": 500_000}),
        ("in.orc", {"stripe_size": 1 << 18}),
    ],
)
def test_rows_keep_their_order_and_numbers_across_sections(name, options):
    count = 500_000
    bad = range(5, count, 33_333)
    columns = orders(count)
    for row in bad:
        columns["qty"][row] = 2**40
    run_load(store(name, columns, **options), SCHEMA, "--threads", "4")
    assert clean("id", "_source_line") == [(i, i + 1) for i in range(count) if i not in bad]
    assert rejects("line") == [(i + 1,) for i in bad]


@BOTH
def test_the_first_bytes_tell_the_format_of_a_file_or_a_pipe(name):
    Path(store(name, orders(2))).rename("delivery")
    assert run_load("delivery", SCHEMA)["clean"] == 2
    assert run_load("-", SCHEMA, stdin=Path(store(name, orders(3))).read_bytes())["clean"] == 3


def test_a_header_that_starts_like_orc_is_csv():
    assert run_load(write("delivery", "ORCID\n1\n"), "orcid INT")["clean"] == 1


@BOTH
def test_a_file_loads_once(name):
    run_load(store(name, orders(3)), SCHEMA)
    assert run_load(store(name, orders(3)), SCHEMA)["clean"] == 0
    assert "[DUPLICATE_DELIVERY]" in run_refused(store(f"copy/{name}", orders(3)), SCHEMA)
    assert "[FILE_CHANGED]" in run_refused(store(name, orders(4)), SCHEMA)


@BOTH
def test_a_damaged_file_is_named_or_set_aside(name):
    whole = Path(store(f"in/good.{name}", orders(100))).read_bytes()
    write(f"in/cut.{name}", whole[:-20])
    write(f"in/empty.{name}", b"")
    write(f"in/holed.{name}", whole[:4] + b"\xff" * 200 + whole[204:])
    assert f"cut.{name} cannot be read as" in run_refused("in", SCHEMA)
    result = run_load("in", SCHEMA, "--option", "ignoreCorruptFiles=true")
    statuses = [file["status"] for file in result["files"]]
    assert statuses == ["unreadable", "unreadable", "loaded", "unreadable"]
    assert len(clean()) == 100


def test_a_stray_file_is_named():
    for name in ("in/a.parquet", "in/b.parquet", "in/c.orc"):
        store(name, orders(1))
    assert "c.orc is ORC by its name, among Parquet files" in run_refused("in", SCHEMA)


def maps(key_type, *rows):
    return {"m": pa.array(rows, pa.map_(key_type, pa.int32()))}


@BOTH
@pytest.mark.parametrize("others", [0, 40])
def test_a_map_with_two_values_for_a_key_is_rejected(name, others):
    more = [(f"k{i}", i) for i in range(others)]
    rows = [[("a", 1), *more, ("a", second), ("b", 3)] for second in (2, 1, None)]
    run_load(store(name, maps(pa.string(), *rows, None, [("a", 4)])), "m MAP<STRING, INT>")
    assert column("m") == [[("a", 1), *more, ("b", 3)], None, [("a", 4)]]
    message = 'm["a"] comes twice, the second time with the other value "{}"'
    assert rejects("line", "message") == [(1, message.format(2)), (3, message.format("null"))]


@pytest.mark.parametrize(
    ("key_type", "keys", "ddl"),
    [
        (pa.string(), ("01", "1", "2"), "INT"),
        (pa.float64(), (0.0, -0.0, 1.0), "DOUBLE"),
        (pa.list_(pa.string()), (["01"], ["1"], ["1", "1"]), "ARRAY<INT>"),
    ],
)
def test_keys_are_compared_as_the_table_holds_them(key_type, keys, ddl):
    rows = [[(keys[0], 1), (second, 2)] for second in keys[1:]]
    result = run_load(store("in.parquet", maps(key_type, *rows)), f"m MAP<{ddl}, INT>")
    assert (result["clean"], rejects("line", "reason")) == (1, [(1, "syntax")])


def test_keys_that_do_not_fit_are_no_repeats():
    rows = [[("x", 1), ("y", 2), ("0", 3)], [("1", 1), ("1", 1)]]
    run_load(store("in.parquet", maps(pa.string(), *rows)), "m MAP<INT, INT>")
    assert column("m") == [[(1, 1)]]
    assert rejects("message") == [('m["x"] "x" is not an INT; m["y"] "y" is not an INT',)]


def test_a_repeat_within_a_repeat_is_placed():
    inner = pa.map_(pa.string(), pa.int32())
    rows = [[("a", [("x", 1)]), ("a", [("x", 1)])], [("b", [("x", 1), ("x", 2)])], [("c", [])]]
    store("in.parquet", {"m": pa.array(rows, pa.map_(pa.string(), inner))})
    run_load("in.parquet", "m MAP<STRING, MAP<STRING, INT>>")
    assert column("m") == [[("a", [("x", 1)])], [("c", [])]]
    assert rejects("line", "column") == [(2, 'm["b"]["x"]')]


def test_no_rescued_key_comes_twice():
    columns = {"s": [{"x": 1, "y": 2}], "s.y": [3], **maps(pa.string(), [("a", 4), ("a", 5)])}
    result = run_load(store("in.parquet", columns), "s STRUCT<x: INT>")
    assert column("_rescued_data") == ['{"s.y":2,"s.y#2":3,"m":{"a":4,"a#2":5}}']
    assert [entry["files"] for entry in result["drift"]] == [1, 1]
