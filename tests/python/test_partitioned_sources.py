"""Sources under key=value folders."""

import json
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import TABLE, clean, column, json_lines, run, run_load, run_refused, write

FORMATS = [
    ("a.csv", "v\nx\n", ()),
    ("a.csv", "x\n", ("--option", "header=false")),
    ("a.json", '{"v": "x"}\n', ()),
    ("a.txt", "x\n", ("--format", "text")),
]


@pytest.mark.parametrize(("name", "content", "flags"), FORMATS)
def test_the_path_gives_typed_values(name, content, flags):
    write(f"in/day=2025-03-01/shop=a%2Fb%/{name}", content)
    write(f"in/day=2025-03-02/shop=__HIVE_DEFAULT_PARTITION__/{name}", content)
    result = run_load("in", "day DATE NOT NULL, v STRING, shop STRING", *flags)
    assert clean() == [(date(2025, 3, 1), "x", "a/b%"), (date(2025, 3, 2), "x", None)]
    assert result["drift"] == []


@pytest.mark.parametrize(
    ("source", "flags", "expected"),
    [
        ("in", (), (1, 2)),
        ("in/a=1", (), (None, 2)),
        ("in/a=*/b=2/*.csv", (), (1, 2)),
        ("in/a=1/*", (), (None, 2)),
        ("**/x.csv", (), (1, 2)),
        ("in/a=1/b=2/x.csv", (), (None, None)),
        ("in/a=1/b=2/x.csv", ("--option", "basePath=in", "--option", "mergeSchema=true"), (1, 2)),
    ],
)
def test_only_folders_below_the_source_count(source, flags, expected):
    write("in/a=1/b=2/x.csv", "v\nx\n")
    run_load(source, "v STRING, a INT, b INT", *flags)
    assert clean("a", "b") == [expected]


def store_keys(name, keys):
    """A file with the columns v and k."""
    records = [{"v": "x", "k": key} for key in keys]
    if name.endswith(".json"):
        write(name, json_lines(*records))
    elif name.endswith(".csv"):
        write(name, "v,k\n" + "".join(f"x,{'' if key is None else key}\n" for key in keys))
    else:
        pq.write_table(pa.Table.from_pylist(records), write(name, ""))


def drift_of(result):
    return [(entry["kind"], entry["column"], entry["files"]) for entry in result["drift"]]


NAMED = pytest.mark.parametrize("name", ["a.csv", "a.json", "a.parquet"])


@NAMED
def test_the_files_own_value_wins_and_the_folders_is_rescued(name):
    store_keys(f"in/k=01/{name}", [1, 5, 1])
    result = run_load("in", "v STRING, k INT")
    assert clean("k", "_rescued_data") == [(1, None), (5, '{"k":"01"}'), (1, None)]
    assert drift_of(result) == [("conflict", "k", 1)]
    assert "differs from its folder" in run("check", "in", "--schema", "v STRING, k INT").stdout


@NAMED
def test_a_rejected_record_is_no_conflict(name):
    store_keys(f"in/k=1/{name}", [1, 2**40])
    result = run_load("in", "v STRING, k INT")
    assert (clean("k", "_rescued_data"), result["drift"]) == ([(1, None)], [])


@pytest.mark.parametrize(("value", "own"), [("0", None), ("none", 3)])
def test_a_null_and_a_folder_that_does_not_fit_are_conflicts(value, own):
    store_keys(f"in/k={value}/a.csv", [own])
    run_load("in", "v STRING, k INT")
    assert clean("k", "_rescued_data") == [(own, f'{{"k":"{value}"}}')]


@NAMED
def test_an_unknown_key_of_both_file_and_folder_keeps_both_values(name):
    store_keys(f"in/k=1/{name}", [1, 12])
    result = run_load("in", "v STRING")
    own = str if name.endswith(".csv") else int
    expected = [{"k": own(1)}, {"k": own(12), "k#2": "1"}]
    assert [json.loads(text) for text in column("_rescued_data")] == expected
    assert drift_of(result) == [("added", "k", 1)]


def test_a_key_within_a_rescued_value_is_not_the_folders():
    write("in/k=1/a.json", '{"v":"x","o":{"k":1}}')
    run_load("in", "v STRING")
    assert column("_rescued_data") == ['{"o":{"k":1},"k":"1"}']


def test_an_unknown_key_is_drift():
    write("in/shop=7/a.csv", "v,more\nx,y\nx,\n")
    result = run_load("in", "v STRING")
    assert column("_rescued_data") == ['{"more":"y","shop":"7"}', '{"shop":"7"}']
    assert [drift["column"] for drift in result["drift"]] == ["more", "shop"]


@pytest.mark.parametrize(
    ("folder", "flags", "message"),
    [
        ("k=two", (), 'k=two/a.csv: its folder gives k the value "two"'),
        ("k=__HIVE_DEFAULT_PARTITION__", (), "does not fit INT NOT NULL"),
        ("k=1/K=2", (), 'its folders give "K" twice'),
        ("k=1", ("--option", "basePath=other"), "is not a folder above"),
    ],
)
def test_a_path_that_does_not_fit_is_refused(folder, flags, message):
    write(f"in/{folder}/a.csv", "v\nx\n")
    assert message in run_refused("in", "v STRING, k INT NOT NULL", *flags)


def test_a_partitioned_table_is_a_source():
    schema = "id INT, shop STRING, at TIMESTAMP, ok BOOLEAN"
    write("a.csv", "id,shop,at,ok\n1,a/b=c,2025-03-01 10:00:00.5,true\n2,,,\n")
    run_load("a.csv", schema)
    expected = clean()
    Path(TABLE).rename("flat")
    run_load("flat", schema, "--partition-by", "shop,at,ok", "--quarantine", "other")
    Path(TABLE).rename("partitioned")
    run_load("partitioned", schema, "--quarantine", "another")
    assert sorted(clean()) == expected
    assert all("_source_path" in json.loads(text) for text in column("_rescued_data"))
