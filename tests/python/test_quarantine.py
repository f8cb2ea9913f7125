"""Each bad record is kept with its place, its reason and its exact bytes."""

import codecs
import gzip
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from harness import (
    HEADER,
    QUARANTINE,
    clean,
    column,
    load,
    load_text,
    orders,
    records,
    rejects,
    rows,
    write,
)


def test_a_reject_has_every_column():
    result = load_text(HEADER + "1,a,1\n2,b, two \n")

    [reject] = pq.read_table(QUARANTINE).to_pylist()
    assert 'qty "two" is not an INT' in reject.pop("message")
    assert list(reject.items()) == [
        ("run_id", result.run_id),
        ("path", str(Path("in.csv").resolve())),
        ("line", 3),
        ("offset", 18),
        ("reason", "type"),
        ("column", "qty"),
        ("value", "two"),
        ("record", "2,b, two "),
        ("raw", b"2,b, two "),
    ]


@pytest.mark.parametrize(
    ("raw", "reason", "name"),
    [
        (b"2,b", "field_count", None),
        (b"2,b,2,extra", "field_count", None),
        (b"2,b,2147483648", "type", "qty"),
        (b",b,2", "null", "id"),
        (b'2,"never closed,2', "quote", None),
        (b'2,"closed" early,2', "quote", None),
        (b"2,caf\xe9,2", "encoding", None),
        # Quoted text never turns into records.
        (b'2,"b\n7,g,7\n",two', "type", "qty"),
    ],
)
def test_a_fault_costs_one_record(raw, reason, name):
    data = b"id,name,qty\n1,a,1\n" + raw + b'\n3,"c",3\n'

    result = load_text(data, "id INT NOT NULL, name STRING, qty INT")

    assert clean() == [(1, "a", 1), (3, "c", 3)]
    assert rejects("line", "reason", "raw") == [(3, reason, raw)]
    assert result.reasons == {reason: 1}
    if name:
        assert column("column", QUARANTINE) == [name]


def test_the_message_lists_every_fault_of_the_record():
    result = load_text(HEADER + "one,,two\n", "id INT, name STRING NOT NULL, qty INT")

    [message] = column("message", QUARANTINE)
    assert [word for word in ('id "one"', "name", 'qty "two"') if word not in message] == []
    assert sum(result.reasons.values()) == 1


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("DECIMAL(5,2)", "4.005"),
        ("BYTE", "200"),
        ("DOUBLE", "1e400"),
        ("FLOAT", "1e39"),
        ("DATE", "2025-04-27 or so"),
        ("TIMESTAMP", "12:30"),
        ("TIMESTAMP", "1745744400000"),
    ],
)
def test_a_value_that_would_change_is_rejected(kind, text):
    load_text(f"id,v\n1,{text}\n", f"id INT, v {kind}")

    assert rejects("reason", "value") == [("type", text)]


@pytest.mark.parametrize(
    ("mark", "codec", "line_end", "encoding", "compress"),
    [
        pytest.param(b"", "utf-8", "\n", None, False, id="LF"),
        pytest.param(b"", "utf-8", "\r\n", None, False, id="CRLF"),
        pytest.param(b"", "utf-8", "\r", None, False, id="CR"),
        pytest.param(codecs.BOM_UTF8, "utf-8", "\r\n", None, False, id="BOM"),
        pytest.param(b"", "utf-8", "\n", None, True, id="gzip"),
        pytest.param(b"", "cp1251", "\r\n", "windows-1251", False, id="windows-1251"),
        pytest.param(codecs.BOM_UTF16_LE, "utf-16-le", "\r\n", "UTF-16", False, id="UTF-16LE"),
        pytest.param(codecs.BOM_UTF16_BE, "utf-16-be", "\n", "UTF-16", True, id="UTF-16BE gzip"),
    ],
)
def test_raw_and_offset_are_the_bytes_of_the_file(mark, codec, line_end, encoding, compress):
    data = bytearray(mark + f"id,name,qty{line_end}".encode(codec))
    expected = []
    for i in range(30_000):
        record = f'{i},"Чайник{line_end}№{i}",{"два" if i % 1111 == 0 else 2}'
        if i % 1111 == 0:
            expected.append((2 + 2 * i, len(data), record, record.encode(codec)))
        data += (record + line_end).encode(codec)
    source = write("in.csv.gz", gzip.compress(data, 1)) if compress else write("in.csv", data)

    load(source, options={"encoding": encoding})

    assert rejects("line", "offset", "record", "raw") == expected
    assert clean()[-1] == (29_999, f"Чайник{line_end}№29999", 2)


@pytest.mark.parametrize(
    ("encoding", "invalid"),
    [("UTF-8", b"\xff"), ("windows-1251", b"\x98"), ("UTF-16LE", b"\x00\xd8")],
)
def test_bytes_that_are_invalid_in_the_encoding_reject_their_record(encoding, invalid):
    before = (HEADER + "1,ё,1\n").encode(encoding)
    raw = "2,ж".encode(encoding) + invalid + "я,2".encode(encoding)

    load_text(before + raw + "\n3,щ,3\n".encode(encoding), encoding=encoding)

    assert column("name") == ["ё", "щ"]
    assert rejects("line", "offset", "reason", "raw") == [(3, len(before), "encoding", raw)]


@pytest.mark.parametrize(
    ("limit", "name"),
    [(100, "x" * 97), (100, "x" * 3_000_000), (1_000_000, '"' + "x" * 3_000_000 + '"')],
    ids=["by one byte", "over many blocks", "quoted"],
)
def test_a_record_over_the_limit_is_rejected_with_its_first_bytes(limit, name):
    fits = "1," + "x" * (limit - 4) + ",1\n"
    record = f"2,{name},2"

    load_text(HEADER + fits + record + "\n3,c,3\n", maxRecordBytes=limit)

    [(line, offset, reason, raw)] = rejects("line", "offset", "reason", "raw")
    assert clean("id", "_source_line") == [(1, 2), (3, 4)]
    assert (line, offset, reason) == (3, len(HEADER + fits), "too_large")
    assert 0 < len(raw) < 100_000
    assert record.encode().startswith(raw)


def test_a_stray_quote_in_a_long_file_costs_one_record():
    load_text(orders(range(10)) + '10,"stray,1\n' + records(range(11, 200_000)))

    assert rejects("line", "reason") == [(12, "quote")]
    assert column("id") == [i for i in range(200_000) if i != 10]


def test_the_quarantine_can_be_elsewhere():
    load(write("in.csv", orders(range(3), bad=[1])), quarantine="some/where")

    assert rows("some/where", "line") == [(3,)]
    assert not Path(QUARANTINE).exists()
