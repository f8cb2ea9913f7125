"""Spark, DuckDB, Polars and pyarrow read our tables with the right types and values."""

import json
import operator
import random
from datetime import date, datetime, timezone
from decimal import Decimal

import duckdb
import every_type
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from harness import LINEAGE, QUARANTINE, TABLE, load_json, load_text, parquet_files
from pyspark.sql import functions as F

import ingate

pytestmark = pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")

COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}

# Each reader is a function that gives a folder as an Arrow table: all of it, or the ids of the
# rows that meet a condition.


@pytest.fixture(scope="module")
def spark_reader(real_spark):
    def read(folder, where=None):
        frame = real_spark.read.parquet(str(folder))
        if where:
            name, sign, value = where
            frame = frame.where(COMPARISONS[sign](F.col(name), F.lit(value))).select("id")
        return frame.toArrow()

    return read


@pytest.fixture(scope="module")
def duckdb_reader():
    def read(folder, where=None):
        query, parameters = "SELECT * FROM read_parquet(?)", [f"{folder}/**/*.parquet"]
        if where:
            name, sign, value = where
            query = f"SELECT id FROM read_parquet(?) WHERE {name} {sign} ?"
            parameters.append(value)
        return database.sql(query, params=parameters).to_arrow_table()

    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        database.execute("SET TimeZone = 'UTC'")
        yield read


@pytest.fixture(scope="module")
def polars_reader():
    def read(folder, where=None):
        frame = pl.scan_parquet(f"{folder}/**/*.parquet", hive_partitioning=True)
        if where:
            name, sign, value = where
            frame = frame.filter(COMPARISONS[sign](pl.col(name), value)).select("id")
        return frame.collect().to_arrow()

    return read


@pytest.fixture(scope="module")
def pyarrow_reader():
    def read(folder, where=None):
        if where:
            return pq.read_table(folder, columns=["id"], filters=[where])
        return pq.read_table(folder, partitioning=ds.partitioning(flavor="hive"))

    return read


@pytest.fixture(params=["spark", "duckdb", "polars", "pyarrow"])
def read(request):
    return request.getfixturevalue(f"{request.param}_reader")


@pytest.fixture(scope="module")
def sample():
    return every_type.make()


@pytest.fixture(scope="module")
def extremes(sample):
    return every_type.around_the_extremes(*sample, rows=20_000)


@pytest.fixture(scope="module")
def lake(sample, tmp_path_factory):
    ddl, table = sample
    folder = tmp_path_factory.mktemp("lake")
    source = folder / "in.csv"
    pyarrow.csv.write_csv(table, source)
    options = {"nanValue": "nan", "positiveInf": "inf", "negativeInf": "-inf"}
    for name, partition_by in [("flat", None), ("partitioned", "region")]:
        keywords = {"options": options, "partition_by": partition_by, "fail_above": 0}
        ingate.load(source, schema=ddl, to=folder / name, **keywords)
    source.unlink()
    return folder


def comparable(values):
    """Hide how a reader holds text in memory, and compare floats by their bits."""
    kind = values.type
    if pa.types.is_floating(kind):
        bits = pa.int32() if kind == pa.float32() else pa.int64()
        return kind, values.combine_chunks().view(bits)
    kind = {pa.large_string(): pa.string(), pa.large_binary(): pa.binary()}.get(kind, kind)
    return kind, values.cast(kind).combine_chunks()


def test_the_sample_has_several_row_groups_and_every_encoding(lake):
    files = [pq.read_metadata(file) for file in parquet_files(lake / "flat")]
    groups = [file.row_group(i) for file in files for i in range(file.num_row_groups)]
    chunks = [group.column(i) for group in groups for i in range(group.num_columns)]

    assert len(groups) >= 3
    assert all(group.column(0).statistics.has_min_max for group in groups)
    encodings = {encoding for chunk in chunks for encoding in chunk.encodings}
    assert encodings >= {"PLAIN", "RLE_DICTIONARY", "DELTA_BINARY_PACKED"}


@pytest.mark.parametrize("layout", ["flat", "partitioned"])
def test_types_and_values(read, lake, sample, layout):
    _, expected = sample

    table = read(lake / layout).sort_by("id")

    assert sorted(table.column_names) == sorted(expected.column_names + LINEAGE)
    names = expected.column_names
    assert [name for name in names if comparable(table[name]) != comparable(expected[name])] == []
    lineage_types = [comparable(table[name])[0] for name in LINEAGE]
    assert lineage_types == [every_type.UTC_TIME, pa.date32(), pa.string(), pa.int64(), pa.string()]


# Wrong statistics would make a reader skip the row group that holds these rows. Readers disagree
# on whether NaN is greater than a number, so that is not asked.
@pytest.mark.parametrize(
    "where",
    [
        ("id", "=", every_type.ROWS - 1),
        ("tiny", "<", -100),
        ("medium", ">", 2_000_000_000),
        ("rising", "<", 30),
        ("single", "<", -1e7),
        ("measure", "=", 5e-324),
        ("price", "<", Decimal("-9999000.00")),
        ("huge", "<", Decimal("-1" + "0" * 20 + "." + "0" * 10)),
        ("shifting", ">", "z" * 4999),
        ("word", ">", "😀"),
        ("day", "<", date(1970, 1, 2)),
        ("instant", "<", datetime(1970, 1, 1, tzinfo=timezone.utc)),
    ],
    ids=lambda where: where[0],
)
def test_a_filter_finds_its_rows(read, lake, sample, where):
    _, table = sample
    name, sign, value = where
    ids = table.filter(COMPARISONS[sign](pc.field(name), value))["id"].to_pylist()

    assert ids
    assert sorted(read(lake / "flat", where)["id"].to_pylist()) == ids


NESTED = """id INT, customer STRUCT<name: STRING, home: STRUCT<since: DATE, zip: INT>>,
    items ARRAY<STRUCT<sku: STRING NOT NULL, price: DECIMAL(10,2), sizes: ARRAY<BIGINT>>>,
    grid ARRAY<ARRAY<DOUBLE>>, flags MAP<STRING, ARRAY<BOOLEAN>>"""


def nested_records():
    """A null, an empty value and a full one at every level."""
    rng = random.Random(1)

    def maybe(value):
        return value if rng.random() < 0.8 else None

    def some(make):
        return maybe([maybe(make()) for _ in range(rng.randrange(4))])

    def item():
        sku, price = f"S{rng.randrange(50)}", maybe(Decimal(rng.randrange(10**6)).scaleb(-2))
        return {"sku": sku, "price": price, "sizes": some(lambda: rng.getrandbits(63))}

    def record(number):
        home = {"since": maybe(date(2024, 1, rng.randint(1, 31))), "zip": maybe(number)}
        flags = {key: some(lambda: rng.random() < 0.5) for key in "abc"[: rng.randrange(4)]}
        return {
            "id": number,
            "customer": maybe({"name": maybe(f"née {number}"), "home": maybe(home)}),
            "items": some(item),
            "grid": some(lambda: some(rng.random)),
            "flags": maybe(flags),
        }

    return [record(number) for number in range(2000)]


def test_nested_values(read, tmp_path):
    expected = nested_records()
    load_json(json.dumps(expected, default=str), NESTED)

    table = read(tmp_path / TABLE).drop_columns(LINEAGE).sort_by("id")

    assert table.to_pylist(maps_as_pydicts="strict") == expected


def test_the_quarantine_can_be_read(read, tmp_path):
    load_text(b"id,name,qty\n1,caf\xe9,1\n2,b\n")

    table = read(tmp_path / QUARANTINE).select(["line", "reason", "raw"])

    assert table.to_pydict() == {
        "line": [2, 3],
        "reason": ["encoding", "field_count"],
        "raw": [b"1,caf\xe9,1", b"2,b"],
    }


@pytest.mark.parametrize(
    ("codec", "partition_by"),
    [("snappy", "region"), ("zstd", None), ("gzip", None), ("none", None)],
)
def test_what_a_data_frame_writes(read, spark, extremes, tmp_path, codec, partition_by):
    ddl, expected = extremes
    frame = spark.createDataFrame(expected, ddl).repartition(2)
    frame.write.parquet(tmp_path / "out", partitionBy=partition_by, compression=codec)

    table = read(tmp_path / "out").sort_by("id")

    names = expected.column_names
    assert [name for name in names if comparable(table[name]) != comparable(expected[name])] == []


@pytest.mark.parametrize(
    ("format", "codec"), [("csv", "gzip"), ("csv", "bzip2"), ("json", "none"), ("json", "zstd")]
)
def test_spark_reads_the_text_that_a_data_frame_writes(
    real_spark, spark, extremes, tmp_path, format, codec
):
    ddl, expected = extremes
    frame = spark.createDataFrame(expected, ddl)
    frame.write.save(
        tmp_path / "out", format, partitionBy="region", compression=codec, nullValue="NA"
    )

    options = {"escape": '"', "multiLine": True, "nullValue": "NA"} if format == "csv" else {}
    read = real_spark.read.load(str(tmp_path / "out"), format, ddl, **options)
    table = read.toArrow().sort_by("id")

    names = expected.column_names
    assert [name for name in names if comparable(table[name]) != comparable(expected[name])] == []


def test_the_folder_of_a_data_frame_needs_no_glob(spark):
    frame = spark.range(4).selectExpr("id", "id % 2 AS k", "'a' AS text")
    frame.write.parquet("out", partitionBy="k")
    frame.select("text", "k", "id").write.parquet("out", "append", "k")

    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        assert database.sql("SELECT sum(id), sum(k) FROM read_parquet('out')").fetchall() == [
            (12, 4)
        ]
    assert pl.read_parquet("out").select("id", "k").sum().row(0) == (12, 4)
    assert pc.sum(pq.read_table("out")["id"]).as_py() == 12
