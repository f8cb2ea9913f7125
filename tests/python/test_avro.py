import io
import json
import random
from datetime import date, datetime, time, timezone
from decimal import Decimal

import fastavro
import pytest
from harness import clean, rejects, run_load, run_refused, write

MARKER = b"0123456789abcdef"
WHEN = datetime(2025, 3, 1, 1, 2, 3, 4000)
INSTANT = WHEN.replace(tzinfo=timezone.utc)


def record(name="r", /, **fields):
    return {
        "type": "record",
        "name": name,
        "fields": [{"name": field, "type": kind} for field, kind in fields.items()],
    }


def logical(kind, name, /, **more):
    return {"type": kind, "logicalType": name, **more}


def written(schema, records, **options):
    out = io.BytesIO()
    fastavro.writer(out, schema, records, sync_marker=MARKER, **options)
    return out.getvalue()


def long(value):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, "long", value)
    return out.getvalue()


def container(schema, rows=0, data=b"", codec=b"null"):
    """A file of one block, whatever its bytes are."""
    parts = (b"avro.schema", json.dumps(schema).encode(), b"avro.codec", codec)
    header = b"Obj\1" + long(2) + b"".join(long(len(part)) + part for part in parts) + long(0)
    return header + MARKER + long(rows) + long(len(data)) + data + MARKER


def test_every_type():
    money = Decimal("-12.50")
    wide = logical("fixed", "decimal", name="wide", size=20, precision=30, scale=2)
    point = record("geo.point", x="int")
    # The Avro type, the value, the contract's type, and what arrives if that is another value.
    cases = [
        ("boolean", True, "BOOLEAN"),
        ("int", -(2**31), "INT"),
        ("long", -(2**63), "BIGINT"),
        ("float", 1.5, "FLOAT"),
        ("double", 0.1, "DOUBLE"),
        ("string", "né", "STRING"),
        ("bytes", b"\xff", "BINARY"),
        ({"type": "fixed", "name": "two", "size": 2}, b"ab", "BINARY"),
        ({"type": "enum", "name": "e", "symbols": ["A", "B"]}, "B", "STRING"),
        (logical("bytes", "decimal", precision=9, scale=2), money, "DECIMAL(9,2)"),
        (wide, money, "DECIMAL(30,2)"),
        (logical("int", "date"), WHEN.date(), "DATE"),
        (logical("int", "time-millis"), time(1, 2, 3), "STRING", "01:02:03.000"),
        (logical("long", "time-micros"), time(1, 2, 3), "STRING", "01:02:03.000000"),
        (logical("long", "timestamp-millis"), INSTANT, "TIMESTAMP"),
        (logical("long", "timestamp-micros"), INSTANT, "TIMESTAMP"),
        (logical("long", "local-timestamp-micros"), WHEN, "TIMESTAMP_NTZ"),
        (logical("string", "unheard-of"), "2025-03-01", "DATE", date(2025, 3, 1)),
        (
            logical("fixed", "duration", name="span", size=12),
            b"\1\0\0\0\2\0\0\0\3\0\0\0",
            "STRING",
            '{"months":1,"days":2,"milliseconds":3}',
        ),
        (point, {"x": 1}, "STRUCT<x: INT>"),
        ({"type": "array", "items": "geo.point"}, [{"x": 1}, {"x": 2}], "ARRAY<STRUCT<x: INT>>"),
        (
            {"type": "map", "values": ["int", "null"]},
            {"a": None},
            "MAP<STRING, INT>",
            [("a", None)],
        ),
    ]
    schema = record(**{f"c{i}": ["null", case[0]] for i, case in enumerate(cases)})
    values = {f"c{i}": case[1] for i, case in enumerate(cases)}
    write("in.avro", written(schema, [values, dict.fromkeys(values), values]))
    run_load("in.avro", ", ".join(f"c{i} {case[2]}" for i, case in enumerate(cases)))
    row = tuple(case[3] if len(case) > 3 else case[1] for case in cases)
    assert clean() == [row, (None,) * len(row), row]


def test_a_union_of_several_types_is_a_struct():
    write("delivery", written(["null", "int", "string"], [1, "a", None]))
    run_load("delivery", "value STRUCT<member0: INT, member1: STRING>")
    members = [{"member0": 1, "member1": None}, {"member0": None, "member1": "a"}, None]
    assert clean() == [(value,) for value in members]


def test_a_union_of_a_narrow_and_a_wide_number_is_the_wide_one():
    schema = record(n=["int", "null", "long"], x=["double", "float"])
    records = [(1, ("float", 1.5)), (2**40, ("double", 0.1)), (None, ("float", -2.0))]
    write("in.avro", written(schema, [{"n": n, "x": x} for n, x in records]))
    run_load("in.avro", "n BIGINT, x DOUBLE")
    assert clean() == [(1, 1.5), (2**40, 0.1), (None, -2.0)]


def test_a_default_that_json_cannot_spell_is_passed_over():
    schema = record(NaN="double", low="double") | {"doc": 'a " and a \\'}
    for field, default in zip(schema["fields"], ("nan", "-inf"), strict=True):
        field["default"] = float(default)
    run_load(write("in.avro", written(schema, [{"NaN": 1, "low": 2}])), "NaN DOUBLE, low DOUBLE")
    assert clean() == [(1, 2)]


def test_extreme_values_keep_their_meaning_as_text():
    schema = record(
        big=logical("bytes", "decimal", precision=77, scale=38),
        least=logical("bytes", "decimal", precision=38, scale=0),
        early=logical("long", "timestamp-micros"),
        plain=logical("long", None),
    )
    data = long(32) + (2**255 - 1).to_bytes(32, "big") + long(16) + b"\x80" + bytes(15)
    write("in.avro", container(schema, 1, data + long(-(2**63)) + long(7)))
    run_load("in.avro", "big STRING, least STRING, early STRING, plain INT")
    digits = str(2**255 - 1)
    early = "-290308-12-21 19:59:05.224192Z"
    assert clean() == [(f"{digits[:-38]}.{digits[-38:]}", str(-(2**127)), early, 7)]


def test_a_map_with_two_values_for_a_key_is_rejected():
    entries = [long(2) + b"\2a" + long(1) + b"\2a" + long(second) + long(0) for second in (1, 2)]
    write("in.avro", container({"type": "map", "values": "int"}, 2, b"".join(entries)))
    run_load("in.avro", "value MAP<STRING, INT>")
    assert (clean(), rejects("line", "column")) == ([([("a", 1)],)], [(2, 'value["a"]')])


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard", "bzip2"])
@pytest.mark.parametrize("block_bytes", [2000, 1 << 22])
def test_codecs(codec, block_bytes):
    rows = [(2**40 if i == 30_000 else i, f"item {i}") for i in range(40_000)]
    records = ({"id": i, "name": name} for i, name in rows)
    schema = record(id="long", name="string")
    write("in.avro", written(schema, records, codec=codec, sync_interval=block_bytes))
    run_load("in.avro", "id INT, name STRING")
    assert clean() == rows[:30_000] + rows[30_001:]
    assert rejects("line", "record") == [(30_001, '{"id":1099511627776,"name":"item 30000"}')]


def doubling(levels):
    schema = record("t0", a="int")
    for level in range(1, levels):
        schema = record(f"t{level}", a=schema, b=f"t{level - 1}")
    return schema


def nested(levels):
    return {"type": "array", "items": nested(levels - 1)} if levels else "int"


DAMAGED = {
    "claims 4611686018427387904 bytes": container("string", 1, long(2**62)),
    "claims 1099511627776 items": container({"type": "array", "items": "null"}, 1, long(2**40)),
    "claims 100000000 items": container("null", 10**8),
    "goes on after its records": container("int", 1, b"\0\0"),
    "no choice number 2": container(["null", "int"], 1, long(2)),
    "is cut short": container("int", 1, b"\0")[:-1],
    "its header is cut short": container("int")[:30],
    f"the block at byte {len(container('int'))} is cut short": container("int") + b"\n",
    "in the block at byte 60, a boolean": container("boolean", 1, b"\2"),
    "its schema is not valid: key 'type' not found": container({"name": "x"}),
    "a decimal has 0 bytes": container(logical("bytes", "decimal", precision=4), 1, b"\0"),
    "no sync marker": container("int", 1, b"\0")[:-1] + b"!",
    "a block is damaged": container("int", 1, b"\xff\xff\xff\x7f\0\0\0\0", b"snappy"),
    "its checksum": container("int", 1, b"\1\0\0\0\0\0\0", b"snappy"),
    'codec "xz"': container("int", codec=b"xz"),
    "contains itself": container(record("node", next=["null", "node"])),
    "nests deeper": container(nested(300)),
    "has over": container(doubling(40)),
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_file_is_refused(message):
    assert message in run_refused(write("in.avro", DAMAGED[message]), "value STRING")


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard", "bzip2"])
def test_a_changed_byte_never_crashes(codec):
    schema = record(v={"type": "map", "values": ["null", {"type": "array", "items": "string"}]})
    whole = written(schema, [{"v": {"a": ["x", "y"], "b": None}}] * 9, codec=codec)
    generator = random.Random(1)
    for number in range(200):
        changed = bytearray(whole)
        changed[generator.randrange(whole.index(MARKER), len(whole))] = generator.randrange(256)
        write(f"in/{number}.avro", changed)
    flags = ("--option", "ignoreCorruptFiles=true", "--on-duplicate", "append")
    result = run_load("in", "v MAP<STRING, ARRAY<STRING>>", *flags)
    assert {file["status"] for file in result["files"]} <= {"loaded", "unreadable"}
    assert result["total"] % 9 == 0
