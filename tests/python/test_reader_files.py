"""Which files, row groups and columns the DataFrame's reader reads, and as what."""

import datetime
import decimal
import gzip
import math
import re
from pathlib import Path

import fastavro
import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
import pytest
from harness import LINEAGE, SCHEMA, TABLE, load, orders, write
from reading import read, tuples

from ingate.errors import AnalysisException, IngateWarning, PySparkException


def write_table(name, /, rows_per_group=None, **columns):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    table = pa.table(columns)
    if name.endswith(".parquet"):
        pq.write_table(table, name, row_group_size=rows_per_group)
    elif name.endswith(".orc"):
        orc.write_table(table, name)
    else:
        kinds = {pa.int64(): "long", pa.string(): "string"}
        fields = [{"name": each.name, "type": ["null", kinds[each.type]]} for each in table.schema]
        with open(name, "wb") as file:
            fastavro.writer(
                file, {"type": "record", "name": "r", "fields": fields}, table.to_pylist()
            )
    return name


def records_read(frame, capsys):
    frame.explain("analyze")
    return int(
        re.search(r"files: .*records in: ([\d,]+)", capsys.readouterr().out)[1].replace(",", "")
    )


@pytest.mark.parametrize("kind", ["parquet", "orc", "avro"])
def test_a_columnar_file_gives_any_of_its_columns(spark, kind):
    frame = spark.read.load(write_table(f"a.{kind}", id=[1, 2], name=["a", None]), format=kind)
    assert tuples(frame) == [(1, "a"), (2, None)]
    assert tuples(frame.select("name")) == [("a",), (None,)]
    assert frame.count() == 2


def test_stored_types_become_sparks(spark):
    moment = datetime.datetime(2024, 1, 15, 10)
    frame = spark.read.parquet(
        write_table(
            "a.parquet",
            small=pa.array([200], pa.uint8()),
            huge=pa.array([2**64 - 1], pa.uint64()),
            at=pa.array([moment], pa.timestamp("ns")),
            kind=pa.array(["a"]).dictionary_encode(),
            tags=pa.array([[{"n": 1}]], pa.large_list(pa.struct([("n", pa.int32(), False)]))),
            _corrupt_record=["kept"],
        )
    )
    assert frame.schema.simpleString() == (
        "struct<small:smallint,huge:decimal(20,0),at:timestamp_ntz,kind:string,"
        "tags:array<struct<n:int>>,_corrupt_record:string>"
    )
    assert tuples(frame) == [(200, 2**64 - 1, moment, "a", [(1,)], "kept")]
    assert tuples(frame.select("tags")) == [([(1,)],)]


def test_a_stored_value_that_does_not_fit_the_schema_is_malformed(spark):
    write_table("a.parquet", ID=[1, 2**40], name=["a", "b"], other=[7, 8])
    reader = spark.read.schema("id INT, name STRING, absent DATE")
    with pytest.raises(PySparkException, match=r"a\.parquet:2: id .* out of the range of INT"):
        reader.parquet("a.parquet").select("name").collect()
    reader = reader.options(mode="DROPMALFORMED", rescuedDataColumn="rest")
    assert tuples(reader.parquet("a.parquet")) == [(1, "a", None, '{"other":7}')]


def test_without_merge_schema_a_later_files_column_is_named(spark):
    write_table("in/a.parquet", id=[1])
    write_table("in/b.parquet", id=[2], shelf=["top"])
    with pytest.warns(match='b.parquet.*"shelf".*mergeSchema'):
        assert tuples(spark.read.parquet("in")) == [(1,), (2,)]
    assert tuples(spark.read.parquet("in", mergeSchema=True)) == [(1, None), (2, "top")]


def test_without_a_schema_later_headers_add_columns(spark):
    write("in/a.csv", "id,name\n1,a\n")
    write("in/b.csv", "name,qty,id\nb,5,2\n")
    with pytest.warns(match='a.csv lacks .*"qty"'):
        rows = tuples(spark.read.csv("in", header=True, inferSchema=True))
    assert rows == [(1, "a", None), (2, "b", 5)]
    write("in/c.csv", "key,name,qty\n3,c,6\n")
    with pytest.raises(PySparkException, match="COLUMN_RENAMED"):
        spark.read.csv("in", header=True)


@pytest.mark.parametrize("options", [{}, {"enforceSchema": True}])
def test_a_header_in_another_encoding_gives_no_names(spark, options):
    with pytest.raises(PySparkException, match=r"INVALID_HEADER.*encoding"):
        read(spark, "a.csv", b"caf\xe9\n1\n", None, header=True, **options)


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("a.csv", "id,day\n1,2025-04-27\n", "header=true"),
        ("a.csv", "1;2025-04-27\n", "set sep"),
        ("a.csv", "1,\n 2,\n", "ignoreLeadingWhiteSpace"),
        ("a.csv", "1,\n2,27.04.2025\n", "dateFormat"),
        ("a.csv", b"1,\n2,\xe9\n", "set encoding"),
        ("a.json", '{\n"id":1}', "multiLine=true"),
    ],
)
def test_a_file_in_another_form_names_the_option_that_reads_it(spark, name, content, remedy):
    with pytest.raises(PySparkException, match=remedy):
        read(spark, name, content, "id INT, day DATE").count()


def test_stored_fields_match_by_their_names_in_any_case(spark):
    write_table("a.parquet", S=[{"A": 1, "b": 2}], **{"x y": [3]})
    frame = spark.read.schema("s STRUCT<a: BIGINT, c: BIGINT>, x_y BIGINT").parquet("a.parquet")
    assert tuples(frame) == [((1, None), None)]


def test_skip_rows_passes_over_titles(spark):
    content = 'Report "May\n\n' + orders([1])
    assert tuples(read(spark, "a.csv", content, header=True, skipRows=2)) == [(1, "item 1", 1)]


@pytest.mark.parametrize(
    ("condition", "groups"),
    [
        ("i >= 25", 1),
        ("7 > i", 1),
        ("i = 15 OR i IN (3, 4)", 2),
        ("i > 5000000000", 0),
        ("i < 9.5", 1),
        ("i != 3", 3),
        ("NOT i < 10", 3),
        ("CAST(i / 10 AS INT) = 1", 3),
        ("text >= 'x2'", 1),
        ("money = 1.05", 1),
        ("money > 1.9", 1),
        ("day < DATE'1970-01-05'", 1),
        ("at = TIMESTAMP'1970-01-01 00:00:12'", 1),
        ("millis = TIMESTAMP'1970-01-01 00:00:12'", 3),
        ("real < 5", 1),
        ("real > 100", 3),
        ("real = double('NaN')", 3),
        ("sparse IS NULL", 2),
        ("sparse IS NOT NULL", 2),
    ],
)
def test_a_filter_skips_row_groups_and_loses_no_row(spark, capsys, condition, groups):
    ids = range(30)
    name = write_table(
        "a.parquet",
        rows_per_group=10,
        i=pa.array(ids, pa.int32()),
        text=[f"x{i:02}" for i in ids],
        money=pa.array([decimal.Decimal(i) / 10 for i in ids], pa.decimal128(5, 2)),
        day=pa.array(ids, pa.int32()).cast(pa.date32()),
        at=pa.array([i * 10**6 for i in ids], pa.timestamp("us", "UTC")),
        millis=pa.array([i * 10**3 for i in ids], pa.timestamp("ms", "UTC")),
        real=[math.nan if i == 12 else i for i in ids],
        sparse=[i if i < 15 else None for i in ids],
    )
    frame = spark.read.parquet(name)
    in_memory = spark.createDataFrame(frame.toArrow())
    assert tuples(frame.filter(condition).select("i")) == tuples(
        in_memory.filter(condition).select("i")
    )
    assert records_read(frame.filter(condition), capsys) == 10 * groups


def test_a_filter_on_a_partition_leaves_its_files_unread(spark, capsys):
    write_table("in/day=2025-03-01/a.parquet", id=[1, 2], name=["a", "b"])
    write("in/day=2025-03-02/a.parquet", "damaged")
    frame = spark.read.parquet("in").filter("dayofmonth(day) = 1 AND id > 1").select("id")
    assert tuples(frame) == [(2,)]
    frame.explain()
    plan = capsys.readouterr().out
    for part in ("struct<id:bigint>", "[GreaterThan(id,1)]", "[(dayofmonth(day) = 1)]"):
        assert part in plan


def test_base_path_gives_the_folders_above(spark):
    write("in/k=1/a.csv", "5\n")
    reader = spark.read.schema("v INT").option("basePath", "in")
    assert tuples(reader.csv("in/k=1")) == tuples(reader.csv("in/*/*.csv")) == [(5, 1)]


def test_a_table_that_the_gate_wrote_reads_whole(spark):
    load(write("a.csv", orders(range(10), bad={4})), partition_by=["qty"])
    load(write("b.csv", orders(range(10, 15))), partition_by=["qty"])
    frame = spark.read.parquet(TABLE)
    assert frame.columns == ["id", "name", *LINEAGE, "qty"]
    assert tuples(frame.select("id", "qty").orderBy("id")) == [
        (i, i % 7) for i in range(15) if i != 4
    ]


def test_each_damaged_file_that_is_skipped_is_named(spark):
    write("in/a.parquet", "damaged")
    write_table("in/b.parquet", id=[1])
    write("in/c.parquet", "")
    with pytest.raises(PySparkException, match=r"FAILED_READ_FILE.*a\.parquet.*ignoreCorruptFiles"):
        spark.read.parquet("in")
    spark.conf.set("spark.sql.files.ignoreCorruptFiles", "true")
    with pytest.warns(match="is skipped") as caught:
        assert tuples(spark.read.parquet("in")) == [(1,)]
    assert [Path(str(each.message).split()[0]).name for each in caught] == [
        "a.parquet",
        "c.parquet",
    ]


def test_ignore_corrupt_files_does_not_excuse_a_malformed_record(spark):
    write("in/a.csv.gz", gzip.compress(orders(range(99)).encode())[:-20])
    write("in/b.csv", orders([1, 2], bad={2}))
    frame = spark.read.options(header=True, ignoreCorruptFiles=True).csv("in", SCHEMA)
    with pytest.warns(match="a.csv.gz"), pytest.raises(PySparkException, match=r"b\.csv:3"):
        frame.collect()


def test_a_file_that_has_gone_is_an_error_unless_it_may_be_missing(spark):
    strict = read(spark, "a.csv", "1,a,5\n")
    lenient = read(spark, "a.csv", "1,a,5\n", ignoreMissingFiles=True)
    Path("a.csv").unlink()
    with pytest.raises(Exception, match=r"FAILED_READ_FILE\.FILE_NOT_EXIST"):
        strict.count()
    with pytest.warns(match="a.csv is skipped"):
        assert lenient.count() == 0


@pytest.mark.parametrize("kind", ["delta", "iceberg", "jdbc", "xml"])
def test_another_source_is_refused_with_the_way_through_arrow(spark, kind):
    with pytest.raises(AnalysisException, match=f'not "{kind}".*createDataFrame'):
        spark.read.format(kind).load("in")


def test_a_delta_table_is_not_read_as_plain_parquet(spark):
    write_table("in/a.parquet", id=[1])
    write("in/_delta_log/0.json", "")
    with pytest.raises(AnalysisException, match="Delta table"):
        spark.read.parquet("in")


@pytest.mark.parametrize("merge", [False, True])
def test_a_void_column_takes_the_type_that_a_later_file_gives_it(spark, merge):
    write_table("in/a.parquet", k=[None], empty=[None])
    write_table("in/b.parquet", k=[7], empty=[None])
    frame = spark.read.parquet("in", mergeSchema=merge)

    assert frame.dtypes == [("k", "bigint"), ("empty", "void")]
    assert tuples(frame) == [(None, None), (7, None)]


def test_void_swallows_no_value(spark):
    with pytest.raises(PySparkException, match='"v" has a value where the schema has VOID'):
        read(spark, "a.json", '{"v": 1}', "v VOID").collect()


@pytest.mark.parametrize("code", ["01234", "+7900", "12E4"])
def test_a_code_in_a_folder_name_does_not_become_a_number_unsaid(spark, code):
    write_table(f"in/month=01/zip={code}/a.parquet", k=[1])

    with pytest.warns(IngateWarning, match=re.escape(f'"{code}" of "zip"')) as warnings:
        spark.read.parquet("in")
    assert len(warnings) == 1
    assert spark.read.schema("k BIGINT, zip STRING").parquet("in").first().zip == code
