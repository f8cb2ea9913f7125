"""Partitions, append and overwrite."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest
from harness import (
    HEADER,
    LINEAGE,
    QUARANTINE,
    SCHEMA,
    TABLE,
    TO_TABLE,
    column,
    load,
    load_text,
    orders,
    parquet_files,
    published,
    refusal,
    run,
    write,
)

import ingate


def partitions():
    return sorted({str(file.parent.relative_to(TABLE)) for file in parquet_files(TABLE)})


def test_partitions_are_hive_folders():
    write("in.csv", HEADER + "1,a,5\n2,a,6\n3,a,5\n4,,5\n5,../x=y,5\n6,z,bad\n")

    run("load", "in.csv", *TO_TABLE, "--partition-by", "name,qty")

    assert partitions() == [
        "name=..%2Fx%3Dy/qty=5",
        "name=__HIVE_DEFAULT_PARTITION__/qty=5",
        "name=a/qty=5",
        "name=a/qty=6",
    ]
    assert column("id", f"{TABLE}/name=a/qty=5") == [1, 3]
    assert pq.read_schema(parquet_files(TABLE)[0]).names == ["id", *LINEAGE]


@pytest.mark.parametrize(
    ("partition_by", "named"),
    [("colour", "colour"), ("_ingest_date", "_ingest_date"), (["qty", "qty"], "qty")],
)
def test_a_column_that_cannot_partition_is_named(partition_by, named):
    with pytest.raises(ingate.UsageError, match=named):
        load(write("in.csv", orders([1])), partition_by=partition_by)


def test_too_many_partitions_refuse_the_run_and_name_the_column():
    write("in.csv", orders(range(7)))

    assert "qty" in str(refusal("in.csv", partition_by="qty", max_partitions=6))
    assert load("in.csv", partition_by="qty", max_partitions=7).clean == 7


def test_a_file_is_snappy_parquet():
    load_text(orders(range(10_000)))

    [file] = parquet_files(TABLE)
    assert pq.read_metadata(file).row_group(0).column(1).compression == "SNAPPY"


@pytest.mark.parametrize("text", [HEADER, orders([1], bad=[1])], ids=["no records", "all bad"])
def test_a_table_without_rows_can_be_read(text):
    load_text(text)

    table = pq.read_table(TABLE)
    assert (table.num_rows, table.column_names) == (0, ["id", "name", "qty", *LINEAGE])


@pytest.fixture
def old():
    """A table that holds the ids 1 and 3, with one reject; and a new file beside it."""
    load(write("old.csv", orders([1, 2, 3], bad=[2])))
    write("new.csv", orders([4, 5], bad=[5]))
    return published()


def test_an_append_adds_to_the_table_and_the_quarantine(old):
    load("new.csv")

    assert old.items() < published().items()
    assert column("id") == [1, 3, 4]
    assert column("record", QUARANTINE) == ["2,item 2,two", "5,item 5,two"]


@pytest.mark.usefixtures("old")
def test_an_overwrite_replaces_both_and_may_change_the_shape():
    load("new.csv", "id STRING, name STRING, qty INT", write_mode="overwrite", partition_by="qty")

    assert (column("id"), partitions()) == (["4"], ["qty=4"])
    assert column("record", QUARANTINE) == ["5,item 5,two"]


@pytest.mark.usefixtures("old")
def test_an_overwrite_reads_every_source_and_forgets_the_rest():
    load(["old.csv", "new.csv"], write_mode="overwrite")
    assert column("id") == [1, 3, 4]

    load("new.csv", write_mode="overwrite")
    load(["old.csv", "new.csv"])
    assert column("id") == [4, 1, 3]


@pytest.mark.usefixtures("old")
@pytest.mark.parametrize("text", [None, "", HEADER], ids=["no files", "empty file", "header"])
def test_an_overwrite_never_empties_a_table_for_want_of_input(text):
    Path("in").mkdir()
    if text is not None:
        write("in/a.csv", text)

    assert refusal("in", write_mode="overwrite").result.total == 0


@pytest.mark.usefixtures("old")
def test_a_refused_overwrite_keeps_the_old_data():
    refusal("new.csv", write_mode="overwrite", fail_above=0)

    assert column("id") == [1, 3]


@pytest.mark.parametrize(
    ("schema", "keywords", "named"),
    [
        ("id BIGINT, name STRING, qty INT", {}, "BIGINT"),
        ("id INT, name STRING", {}, "qty"),
        (SCHEMA + ", note STRING", {}, "note"),
        (SCHEMA, {"partition_by": "qty"}, "qty"),
        (SCHEMA, {"quarantine": TABLE}, "quarantine"),
        (SCHEMA, {"quarantine": f"{TABLE}/rejects"}, "quarantine"),
        (SCHEMA, {"to": "old.csv"}, "old.csv"),
    ],
)
def test_an_append_that_does_not_fit_is_a_usage_error(old, schema, keywords, named):
    with pytest.raises(ingate.UsageError, match=named):
        load("new.csv", schema, **keywords)

    assert published() == old


@pytest.mark.parametrize(
    ("precious", "source"),
    [("folder/notes.txt", "in.csv"), ("folder/in.csv", "folder/in.csv")],
    ids=["not a table", "holds the source"],
)
def test_an_overwrite_spares_a_folder_with_other_files(precious, source):
    write(precious, "keep")
    write(source, orders([1]))

    with pytest.raises(ingate.UsageError, match="UNSUPPORTED_OVERWRITE"):
        load(source, to="folder", write_mode="overwrite")

    assert list(Path("folder").iterdir()) == [Path(precious)]
