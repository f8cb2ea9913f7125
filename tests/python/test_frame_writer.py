"""DataFrameWriter: modes, partitions, files, and text that reads back as it was written."""

import bz2
import gzip
import math
import os
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import every_type
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import QUARANTINE, SCHEMA, TABLE, load, orders, started, wait_until, write

from ingate.errors import PySparkException
from ingate.sql import functions as F

OUT = Path("out")
FORMATS = ["parquet", "csv", "json", "text"]


def fails(condition, words=""):
    return pytest.raises(PySparkException, match=f"(?s){re.escape(condition)}.*{re.escape(words)}")


def numbers(spark, *span, keys=2):
    return spark.range(*span).selectExpr("CAST(id AS STRING) AS value", f"id % {keys} AS k")


def values(spark, format="parquet"):
    reader = spark.read.format(format).schema("value STRING")
    return [int(row.value) for row in reader.load(OUT).collect()]


def parts(folder=OUT):
    return sorted(folder.rglob("part-*"))


def tree(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def text_of(frame, format, **options):
    frame.write.save(OUT, format, "overwrite", **options)
    (part,) = parts()
    return part.read_bytes()


def strings(spark, *texts):
    return spark.createDataFrame([(text,) for text in texts], "value STRING")


# Modes


@pytest.mark.parametrize("format", FORMATS)
def test_modes(spark, format):
    def save(mode, *span):
        numbers(spark, *span).drop("k").write.save(OUT, format, mode)
        return values(spark, format)

    assert save("ignore", 0, 2) == [0, 1]
    assert save("ignore", 2, 4) == [0, 1]
    with fails("PATH_ALREADY_EXISTS"):
        save("error", 2, 4)
    assert save("append", 2, 4) == [0, 1, 2, 3]
    assert save("append", 4, 5) == [0, 1, 2, 3, 4]
    assert save("overwrite", 7, 9) == [7, 8]
    names = " ".join(sorted(os.listdir(OUT)))
    assert re.fullmatch(r"_SUCCESS part-00000-\S+-c000\.(snappy\.parquet|csv|json|txt)", names)


def test_ignore_reads_nothing(spark):
    OUT.mkdir()
    spark.range(3).selectExpr("1 / id").write.parquet(OUT, mode="ignore")
    assert os.listdir(OUT) == []


@pytest.mark.parametrize(
    ("mode", "expected"), [("static", [4, 5]), ("dynamic", [0, 1, 2, 4, 5])], ids=str
)
def test_overwriting_partitions(spark, mode, expected):
    numbers(spark, 4, keys=4).write.partitionBy("k").parquet(OUT)
    spark.conf.set("spark.sql.sources.partitionOverwriteMode", mode)

    frame = spark.createDataFrame([("4", 3), ("5", 9)], "value STRING, k BIGINT")
    frame.write.partitionBy("k").parquet(OUT, mode="overwrite")

    assert values(spark) == expected
    assert len(list(OUT.glob("k=*"))) == len(expected)


@pytest.mark.parametrize("format", FORMATS)
def test_overwriting_what_the_plan_reads(spark, format):
    numbers(spark, 200_000).drop("k").write.save(OUT, format)
    frame = spark.read.format(format).schema("value STRING").load(OUT)

    frame.where("value <> '5'").write.save(OUT, format, "overwrite")

    assert values(spark, format) == [n for n in range(200_000) if n != 5]


@pytest.mark.parametrize("run", [1, 47, 301, 100_000])
def test_partitions_keep_their_rows_in_order_however_long_the_runs(spark, run):
    frame = spark.range(400_000).selectExpr(
        "id",
        "if(id % 7 = 0, NULL, array(CAST(id AS STRING), NULL)) AS tags",
        "id % 3 = 0 AS flag",
        "'same' AS note",
        f"nullif(CAST(id DIV {run} % 5 AS INT), 4) AS k",
    )
    frame.write.partitionBy("k").parquet(OUT)

    read = spark.read.parquet(OUT).orderBy("k").toArrow()
    assert read.to_pydict() == frame.orderBy("k").toArrow().to_pydict()


def test_an_overwrite_skips_no_file_of_the_folder_that_it_replaces(spark):
    numbers(spark, 3).write.parquet(OUT)
    frame = spark.read.parquet(OUT, ignoreMissingFiles=True)
    frame.write.parquet(OUT, mode="overwrite")

    with fails("FAILED_READ_FILE", "would replace its folder without its rows"):
        frame.write.parquet(OUT, mode="overwrite")

    assert values(spark) == [0, 1, 2]


def test_overwriting_the_folders_of_other_programs(spark):
    pq.write_to_dataset(pa.table({"a": [1, 2], "day": ["x y", "z"]}), OUT, ["day"])
    for name in ["part-00000-f3-c000.csv.gz", "._SUCCESS.crc", "_SUCCESS", "_metadata"]:
        write(OUT / name, "")
    write(OUT / ".part-00000-f3-c000.csv.gz.crc", "")

    numbers(spark, 2).write.json(OUT, mode="overwrite")

    assert sorted(OUT.iterdir()) == [OUT / "_SUCCESS", *parts()]
    assert values(spark, "json") == [0, 1]


@pytest.mark.parametrize(
    ("name", "condition"),
    [
        ("notes.txt", "UNSUPPORTED_OVERWRITE"),
        ("k=1/job.py", "UNSUPPORTED_OVERWRITE"),
        ("other/part-0.parquet", "INVALID_DESTINATION"),
        ("_delta_log/0.json", "INVALID_DESTINATION"),
        ("metadata/v1.metadata.json", "INVALID_DESTINATION"),
        ("_spark_metadata/0", "INVALID_DESTINATION"),
    ],
)
def test_an_overwrite_spares_what_is_no_dataset(spark, name, condition):
    write(OUT / name, "precious")
    before = tree()
    with fails(condition):
        numbers(spark, 2).write.parquet(OUT, mode="overwrite")
    assert tree() == before


@pytest.mark.parametrize(
    ("columns", "keywords", "message"),
    [
        (["k AS value", "k"], {}, '"value" is STRING in the table and BIGINT'),
        (["value", "k", "1 AS extra"], {}, '"extra" is not in the table'),
        (["value"], {}, '"k" is only in the table'),
        (["k AS value"], {"mergeSchema": True}, '"value" is STRING'),
        (["value", "k"], {"partitionBy": "k"}, "partitioned by k"),
        (["value", "k"], {"format": "json"}, "together with json files"),
    ],
)
def test_an_append_must_fit(spark, columns, keywords, message):
    numbers(spark, 2).write.parquet(OUT)
    before = tree()
    with fails("", message):
        numbers(spark, 2).selectExpr(*columns).write.save(OUT, mode="append", **keywords)
    assert tree() == before


def test_an_append_may_reorder_columns_and_with_merge_schema_add_some(spark):
    numbers(spark, 1).write.parquet(OUT)
    numbers(spark, 1, 2).select("k", "value").write.parquet(OUT, mode="append")
    wider = numbers(spark, 2, 3).withColumn("extra", F.lit(True))
    wider.write.option("mergeSchema", True).parquet(OUT, mode="append")

    rows = spark.read.option("mergeSchema", True).parquet(OUT).collect()

    assert [tuple(row) for row in rows] == [("0", 0, None), ("1", 1, None), ("2", 0, True)]


@pytest.mark.parametrize(
    ("columns", "header"), [(["k", "value"], True), (["value"], True), (["value", "k"], False)]
)
def test_appended_csv_must_fit(spark, columns, header):
    for _ in range(2):
        numbers(spark, 2).write.csv(OUT, "append", "gzip", header=True)
    with fails("SCHEMA_MISMATCH", "value, k"):
        numbers(spark, 2).select(columns).write.csv(OUT, mode="append", header=header)


def test_a_table_of_the_gate_keeps_its_ledger_true(spark):
    source = write("in.csv", orders(range(3), bad=[1]))
    load(source)
    frame = spark.read.parquet(TABLE)

    with fails("UNSUPPORTED_OVERWRITE", "remembers the sources"):
        frame.write.parquet(TABLE, mode="overwrite")
    with fails("SCHEMA_MISMATCH", "_source_line"):
        frame.drop("_source_line").write.parquet(TABLE, mode="append")
    with fails("INVALID_DESTINATION"):
        frame.write.parquet(QUARANTINE, mode="overwrite")
    frame.withColumn("id", F.col("id") + 10).write.parquet(TABLE, mode="append")

    assert load(source).clean == 0
    assert load(write("more.csv", orders([5]))).clean == 1
    assert [row.id for row in spark.read.parquet(TABLE).collect()] == [0, 2, 10, 12, 5]


def test_rows_added_to_an_emptied_table_do_not_pass_for_its_sources(spark):
    source = write("in.csv", orders(range(3)))
    load(source)
    frame = spark.createDataFrame(pq.read_table(TABLE).slice(0, 1))
    for part in parts(Path(TABLE)):
        part.unlink()

    frame.write.parquet(TABLE, mode="append")

    assert load(source).clean == 3


def test_writes_at_the_same_time_take_turns(spark):
    def append(start):
        numbers(spark, start, start + 1000).write.partitionBy("k").parquet(OUT, mode="append")

    with ThreadPoolExecutor() as pool:
        list(pool.map(append, range(0, 6000, 1000)))

    assert sorted(values(spark)) == list(range(6000))
    assert sorted(os.listdir(OUT)) == ["_SUCCESS", "k=0", "k=1"]


# Failures


@pytest.mark.parametrize("format", ["parquet", "csv"])
@pytest.mark.parametrize("mode", ["error", "append", "overwrite"])
def test_a_failed_write_changes_nothing(spark, format, mode):
    def save(source):
        frame = spark.read.csv(source, SCHEMA, header=True, mode="FAILFAST")
        frame.write.partitionBy("qty").save("deep/out", format, mode)

    if mode != "error":
        save(write("good.csv", orders(range(3))))
    write("bad.csv", orders(range(100_000), bad=[99_999]))
    before = tree()

    with fails("MALFORMED_RECORD_IN_PARSING"):
        save("bad.csv")

    assert tree() == before


def kill_when(script, has_come):
    setup = "from ingate.sql import SparkSession; spark = SparkSession.builder.getOrCreate()"
    with started(sys.executable, "-c", f"{setup}; {script}") as process:
        wait_until(lambda: has_come() or process.poll() is not None, meanwhile=lambda: None)
        process.kill()
        process.wait()


def test_the_next_write_removes_a_killed_one(spark):
    kill_when(
        "spark.range(10**12).write.parquet('out')",
        lambda: any(OUT.glob("_ingate/staging/*/clean/0")),
    )
    assert os.listdir(OUT) == ["_ingate"]

    numbers(spark, 2).write.parquet(OUT)

    assert sorted(OUT.iterdir()) == [OUT / "_SUCCESS", *parts()]
    assert values(spark) == [0, 1]


def test_the_next_write_finishes_one_that_was_killed_after_its_commit(spark):
    numbers(spark, -5, 0).write.parquet(OUT)
    columns = "'CAST(id AS STRING) AS value', 'id AS k'"
    kill_when(
        f"spark.range(500).selectExpr({columns}).write.parquet('out', 'overwrite', 'k')",
        lambda: any(OUT.glob("_ingate/staging/*/committed")),
    )

    numbers(spark, 500, 501).write.parquet(OUT, "append", "k")

    assert sorted(values(spark)) == list(range(501))
    assert not (OUT / "_ingate").exists()


# Partitions and files


@pytest.mark.parametrize("format", FORMATS)
def test_partitions_read_back(spark, format):
    rows = [("1", "a/b c=d%", 7), ("2", None, 7), ("3", "서울", None), ("4", "a/b c=d%", 7)]
    schema = "value STRING, place STRING, n INT"

    spark.createDataFrame(rows, schema).write.partitionBy("place", "n").save(OUT, format)

    assert [str(part.parent.relative_to(OUT)) for part in parts()] == [
        "place=__HIVE_DEFAULT_PARTITION__/n=7",
        "place=a%2Fb c%3Dd%25/n=7",
        "place=서울/n=__HIVE_DEFAULT_PARTITION__",
    ]
    assert sorted(map(tuple, spark.read.format(format).schema(schema).load(OUT).collect())) == rows


def test_a_timestamp_partition_is_in_the_session_zone(spark):
    def save(instant):
        frame = spark.range(1).withColumn("at", F.expr(f"TIMESTAMP '{instant}Z'"))
        frame.write.parquet(OUT, "overwrite", "at")

    spark.conf.set("spark.sql.session.timeZone", "Europe/Berlin")
    save("2025-10-26 00:30:00")
    assert parts()[0].parent.name == "at=2025-10-26 02%3A30%3A00"
    with fails("INVALID_PARTITION_VALUE", "twice"):
        save("2025-10-26 01:30:00")


@pytest.mark.parametrize(
    ("column", "condition", "words"),
    [
        ("'' AS p", "INVALID_PARTITION_VALUE", "nullif"),
        ("id AS p", "TOO_MANY_PARTITIONS", "maxPartitions"),
        ("1 AS _p", "INVALID_PARTITION_COLUMN", "would see no rows"),
    ],
)
def test_refused_partitions(spark, column, condition, words):
    frame = spark.range(4).selectExpr("id", column)
    with fails(condition, words):
        frame.write.option("maxPartitions", 3).parquet(OUT, partitionBy=frame.columns[1])
    assert not OUT.exists()


@pytest.mark.parametrize("format", ["parquet", "text"])
@pytest.mark.parametrize(
    ("spread", "rows", "options", "sizes"),
    [
        (lambda frame: frame.coalesce(3), 300_000, {}, [300_000]),
        (lambda frame: frame.repartition(3), 300_001, {}, [100_001, 100_000, 100_000]),
        (lambda frame: frame.repartition(8).coalesce(2), 10, {}, [5, 5]),
        (lambda frame: frame.repartition(1000), 2, {}, [1, 1]),
        (lambda frame: frame, 10, {"maxRecordsPerFile": 4}, [4, 4, 2]),
        (lambda frame: frame.repartition(2), 8, {"maxRecordsPerFile": 2}, [2, 2, 2, 2]),
    ],
)
@pytest.mark.parametrize("keys", [1, 2])
def test_rows_in_each_file(spark, format, spread, rows, options, sizes, keys):
    frame = numbers(spark, rows * keys, keys=keys)
    frame, partition_by = (frame, "k") if keys > 1 else (frame.drop("k"), None)

    spread(frame).write.save(OUT, format, partitionBy=partition_by, **options)

    reader = spark.read.format(format)
    assert [reader.load(part).count() for part in parts()] == sizes * keys
    assert sorted(values(spark, format)) == list(range(rows * keys))


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_frame(spark, format):
    numbers(spark, 0).drop("k").write.save(OUT, format, compression="gzip")
    assert len(parts()) == 1
    assert values(spark, format) == []

    numbers(spark, 0).write.save(OUT, format, "overwrite", "k")
    assert os.listdir(OUT) == ["_SUCCESS"]


@pytest.mark.parametrize(
    ("codec", "suffix", "expand"),
    [
        ("gzip", ".csv.gz", gzip.decompress),
        ("bzip2", ".csv.bz2", bz2.decompress),
        ("zstd", ".csv.zst", lambda data: pa.input_stream(pa.py_buffer(data), "zstd").read()),
    ],
)
def test_compressed_text(spark, codec, suffix, expand):
    frame = numbers(spark, 300_000)
    plain = text_of(frame, "csv", header=True)

    packed = text_of(frame, "csv", header=True, compression=codec)

    assert parts()[0].name.endswith(suffix)
    assert len(packed) < len(plain) / 2
    assert expand(packed) == plain


# Values


def same(written, read):
    """Compare floats by their bits."""

    def bits(column):
        floats = {pa.float32(): pa.int32(), pa.float64(): pa.int64()}
        return column.combine_chunks().view(floats.get(column.type, column.type))

    return [name for name in written.column_names if bits(written[name]) != bits(read[name])] == []


@pytest.fixture(scope="module")
def sample():
    return every_type.around_the_extremes(*every_type.make(), rows=60_000)


@pytest.mark.parametrize("partition_by", [None, ["region", "flag"]], ids=["flat", "partitioned"])
@pytest.mark.parametrize("format", ["parquet", "csv", "json"])
def test_every_type_reads_back(spark, sample, format, partition_by):
    ddl, table = sample
    spark.conf.set("spark.sql.session.timeZone", "Europe/Amsterdam")
    # In this zone the calendar's last moment is in the year 10000.
    frame = spark.createDataFrame(table, ddl).where("instant IS NULL OR year(instant) < 9999")

    frame.write.save(OUT, format, partitionBy=partition_by)

    assert same(frame.toArrow(), spark.read.load(OUT, format, ddl).orderBy("id").toArrow())


@pytest.mark.parametrize("partition_by", [None, "k"])
@pytest.mark.parametrize("format", ["parquet", "json"])
def test_constant_and_sliced_nested_columns(spark, format, partition_by):
    kind = pa.struct([("xs", pa.list_(pa.int32())), ("m", pa.map_(pa.string(), pa.bool_()))])
    nested = [{"xs": [n, None][: n % 3], "m": [(str(n), n % 2 == 0)]} for n in range(40)]
    nested[::7] = [None] * 6
    table = pa.table({"id": range(40), "s": pa.array(nested, kind)}).slice(3)
    constants = ["array(struct(1 AS a), NULL) AS c", "map('a', 1.5) AS m", "'x' AS t", "NULL AS v"]
    frame = spark.createDataFrame(table).offset(2).selectExpr("*", *constants, "id % 3 AS k")

    frame.write.save(OUT, format, partitionBy=partition_by)

    read = spark.read.load(OUT, format, frame.drop("v").schema)
    assert read.orderBy("id").collect() == frame.drop("v").collect()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sep": "||"},
        {"sep": "\t", "quoteAll": True, "nullValue": "NULL"},
        {"quote": "'", "sep": ";"},
        {"escape": "\\"},
        {"lineSep": "\r\n", "encoding": "UTF-16"},
    ],
    ids=str,
)
@pytest.mark.parametrize("width", [1, 3])
def test_any_text_reads_back_from_csv(spark, options, width):
    rng = random.Random(width)
    pieces = ["a", "é", " ", "\t", ",", ";", "|", '"', "'", "\\", "\n", "\r", "#"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(500)]
    rows = [tuple(rng.choices(texts + [None] * 50 * (width - 1), k=width)) for _ in range(3000)]
    schema = ", ".join(f"c{i} STRING" for i in range(width))

    spark.createDataFrame(rows, schema).write.options(**options).csv(OUT, header=True)

    reading = {name: value for name, value in options.items() if name != "quoteAll"}
    read = spark.read.options(**reading).csv(OUT, schema, header=True)
    assert [tuple(row) for row in read.collect()] == rows


def test_defaults_change_no_value(spark):
    frame = spark.range(1).selectExpr(
        "' pad ' AS a", "'say \"hi\"' AS b", "TIMESTAMP '2025-03-01 12:30:45.123456' AS c"
    )
    as_spark = {
        "escape": "\\",
        "ignoreLeadingWhiteSpace": True,
        "ignoreTrailingWhiteSpace": True,
        "timestampFormat": "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]",
    }

    assert text_of(frame, "csv") == b'" pad ","say ""hi""",2025-03-01T12:30:45.123456Z\n'
    assert text_of(frame, "csv", **as_spark) == b'pad,"say \\"hi\\"",2025-03-01T12:30:45.123Z\n'
    assert text_of(frame.select("c"), "json") == b'{"c":"2025-03-01T12:30:45.123456Z"}\n'


def test_a_null_in_the_only_column_keeps_its_row(spark):
    frame = spark.createDataFrame([(1.0,), (None,), (math.inf,)], "x DOUBLE")
    assert text_of(frame, "csv") == b'1.0\n""\nInfinity\n'
    assert spark.read.csv(OUT, "x DOUBLE").collect() == frame.collect()

    for format in ["csv", "text"]:
        with fails("NULL_VALUE_NOT_WRITABLE", "nullValue"):
            text_of(strings(spark, "a", None), format)
        assert text_of(strings(spark, "a", None), format, nullValue="NA") == b"a\nNA\n"


@pytest.mark.parametrize("sep", ["\t", " "])
def test_a_row_of_nulls_is_no_blank_line(spark, sep):
    frame = spark.createDataFrame([("a", 1), (None, None), ("b", None)], "s STRING, n INT")
    assert text_of(frame, "csv", sep=sep) == 'a,1\n,""\nb,\n'.replace(",", sep).encode()
    assert spark.read.csv(OUT, frame.schema, sep=sep).collect() == frame.collect()

    texts = frame.selectExpr("s", "s AS t")
    with fails("NULL_VALUE_NOT_WRITABLE", "nullValue"):
        text_of(texts, "csv", sep=sep)
    text_of(texts, "csv", sep=sep, nullValue="NA")
    assert spark.read.csv(OUT, texts.schema, sep=sep, nullValue="NA").collect() == texts.collect()


def test_a_first_value_is_not_taken_for_a_byte_order_mark(spark):
    text_of(strings(spark, "\ufeffa"), "csv")
    assert spark.read.csv(OUT).first()[0] == "\ufeffa"


def test_a_partition_that_readers_would_skip_is_refused(spark):
    with fails("INVALID_PARTITION_VALUE", "pass over"):
        spark.range(1).withColumn("k", F.lit("a._COPYING_")).write.partitionBy("k").parquet(OUT)


@pytest.mark.parametrize("scheme", ["file:", "file://", "FILE:", "file://localhost"])
def test_a_file_url_is_a_local_path(spark, scheme):
    numbers(spark, 2).write.parquet(f"{scheme}{OUT.absolute()}")
    assert values(spark) == [0, 1]
    assert spark.read.parquet(f"{scheme}{OUT.absolute()}").count() == 2


@pytest.mark.parametrize("prefix", ["dbfs:", "hdfs:", "file:/"])
def test_another_url_makes_no_local_folder(spark, prefix):
    before = tree()
    with fails("INVALID_DESTINATION", "is a URL"):
        numbers(spark, 2).write.parquet(f"{prefix}{OUT.absolute()}")
    assert tree() == before


@pytest.mark.parametrize("format", ["parquet", "json"])
def test_void_reads_back(spark, format):
    frame = spark.range(3).selectExpr(
        "NULL AS a",
        "array(NULL) AS b",
        "map('k', NULL) AS c",
        "IF(id = 1, NULL, named_struct('x', NULL, 'y', id)) AS d",
    )
    frame.write.save(OUT, format)
    back = spark.read.load(OUT, format, frame.schema if format == "json" else None)
    assert back.dtypes == frame.dtypes
    assert back.collect() == frame.collect()
    assert back.where("a IS NULL").count() == 3


def test_text_takes_line_breaks_only_with_line_sep(spark):
    with fails("LINE_BREAK_NOT_WRITABLE", "lineSep"):
        text_of(strings(spark, "a\nb"), "text")
    assert text_of(strings(spark, "a\nb"), "text", lineSep="\n") == b"a\nb\n"


def test_encodings(spark):
    frame = strings(spark, "café")
    assert text_of(frame, "csv", encoding="ISO-8859-1") == b"caf\xe9\n"
    assert text_of(frame, "json", encoding="UTF-16") == '\ufeff{"value":"café"}\n'.encode(
        "utf-16-be"
    )
    with fails("MALFORMED_CHARACTER_CODING", '"é"'):
        text_of(frame, "csv", encoding="US-ASCII")
    with fails("INVALID_UTF8_STRING", "base64"):
        text_of(spark.createDataFrame([(1, b"\xff")], "a INT, b BINARY"), "csv")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"heder": True}, "Did you mean header?"),
        ({"compresion": "gzip"}, "Did you mean compression?"),
        ({"quoteAll": "yes"}, "quoteAll"),
        ({"partitionOverwriteMode": "dinamic"}, "Did you mean dynamic?"),
        ({"encoding": "klingon"}, "is unknown"),
    ],
)
def test_wrong_options(spark, options, words):
    with fails("", words):
        numbers(spark, 1).write.options(**options).csv(OUT)
    assert not OUT.exists()
