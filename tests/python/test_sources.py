"""Files, folders, globs, standard input and compression."""

import bz2
import gzip
import os
from pathlib import Path

import pyarrow as pa
import pytest
from harness import (
    HEADER,
    TO_TABLE,
    clean,
    column,
    counts,
    load,
    orders,
    records,
    refusal,
    rejects,
    run,
    write,
)

import ingate

CODECS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
every_codec = pytest.mark.parametrize("codec", CODECS)

MANY = 30_000
TEXT = orders(range(MANY), bad=[20_000]).encode()


def assert_text_is_loaded():
    assert column("id") == [i for i in range(MANY) if i != 20_000]
    assert rejects("line") == [(20_002,)]


def statuses(result):
    return {Path(file["path"]).name: file["status"] for file in result.files}


@every_codec
@pytest.mark.parametrize("member_bytes", [len(TEXT), 100_001], ids=["one member", "several"])
def test_a_compressed_file(codec, member_bytes):
    members = (TEXT[at : at + member_bytes] for at in range(0, len(TEXT), member_bytes))

    load(write(f"in.csv.{codec}", b"".join(map(CODECS[codec], members))))

    assert_text_is_loaded()


@pytest.mark.parametrize("codec", [None, *CODECS])
def test_standard_input(codec):
    run("load", "-", *TO_TABLE, stdin=CODECS[codec](TEXT) if codec else TEXT)

    assert_text_is_loaded()


@every_codec
@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: data[: len(data) // 2], id="cut in half"),
        pytest.param(lambda data: data[:-1], id="last byte lost"),
        pytest.param(lambda data: data + data[:12], id="second member cut"),
    ],
)
def test_a_truncated_file_is_refused(codec, damage):
    source = write(f"in.csv.{codec}", damage(CODECS[codec](TEXT)))

    assert source in str(refusal([write("whole.csv", orders([1])), source]))


def test_a_binary_file_is_refused():
    assert "in.csv" in str(refusal(write("in.csv", b"PK\x03\x04" + bytes(range(256)) * 10)))


def test_ignore_corrupt_files_sets_a_file_aside_for_the_next_run():
    whole = gzip.compress(TEXT)
    write("in/a.csv", orders([-1]))
    write("in/b.csv.gz", whole[:-100])
    write("in/c.csv", orders([-2]))
    options = {"ignoreCorruptFiles": True}

    first = load("in", options=options)

    assert statuses(first) == {"a.csv": "loaded", "b.csv.gz": "unreadable", "c.csv": "loaded"}
    assert "b.csv.gz" in str(first)
    assert (counts(first), column("id"), rejects()) == ((2, 2, 0, 0), [-1, -2], [])

    write("in/b.csv.gz", whole)

    assert counts(load("in", options=options)) == (MANY, MANY - 1, 1, 0)


@pytest.mark.parametrize(
    ("source", "options", "ids"),
    [
        ("in/flat", {}, [1, 2, 3]),
        ("in/flat/*.csv", {}, [1, 2]),
        ("in/flat/{a,c}.*", {}, [1, 3]),
        ("in/flat", {"pathGlobFilter": "*.txt"}, [3]),
        (["in/flat/b.csv", "in/flat/a.csv"], {}, [2, 1]),
        (["in/flat/a.csv", "in/flat"], {}, [1, 2, 3]),
        ("in/nested", {}, [4, 5]),
        ("in/nested/*/d.csv", {}, [4]),
        ("in/mixed", {"recursiveFileLookup": True}, [6, 7]),
        ("in/mixed", {"recursiveFileLookup": False}, [6]),
    ],
)
def test_folders_and_globs(source, options, ids):
    names = ["flat/a.csv", "flat/b.csv", "flat/c.txt", "nested/x/d.csv", "nested/y/e.csv"]
    names += ["mixed/f.csv", "mixed/sub/g.csv", "flat/_SUCCESS", "flat/.hidden.csv"]
    for number, name in enumerate(names, 1):
        write(f"in/{name}", orders([number]))

    load(source, options=options)

    assert column("id") == ids


def test_a_sub_folder_beside_files_is_never_skipped_silently():
    write("in/a.csv", orders([1]))
    write("in/sub/b.csv", orders([2]))

    with pytest.raises(ingate.UsageError, match="recursiveFileLookup"):
        load("in")


def test_an_empty_folder_is_nothing_new():
    Path("in").mkdir()

    assert load("in").status == "nothing_new"


@pytest.mark.parametrize(
    "name", ["주문 (1).csv", "a[1].csv", os.fsdecode(b"caf\xe9.csv")], ids=ascii
)
def test_an_unusual_file_name_is_loaded_once(name):
    write(name, orders([1]))

    assert [load(name).status for _ in range(2)] == ["loaded", "nothing_new"]


def test_many_small_files_keep_their_order():
    for i in range(200):
        write(f"in/{i:03}.csv", HEADER + records([i]))

    load("in", threads=8)

    assert clean("id", "_source_line") == [(i, 2) for i in range(200)]
