"""Data into a frame and out of it: Python's values, pandas, Arrow, Polars and DuckDB."""

import os
import random
import signal
import threading
from collections import namedtuple
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import SCHEMA, orders, write

from ingate import errors
from ingate.sql import Row
from ingate.sql import functions as F

ENDLESS = 2**62
VALUES = {
    "BOOLEAN": [True, False],
    "TINYINT": [-128, 127],
    "BIGINT": [-(2**63), 2**63 - 1, 0],
    "DOUBLE": [0.1, -0.0, float("inf")],
    "DECIMAL(38,10)": [Decimal("-1.0000000000E+3").quantize(Decimal("1E-10")), Decimal("1E-10")],
    "DECIMAL(38,0)": [Decimal("9" * 38), Decimal(2**64), Decimal(0)],
    "STRING": ["", "\0", "\0\0", "a", "é", "x" * 15, "x" * 16, "x" * 14 + "y", "무선 😀"],
    "BINARY": [b"", b"\xff\0"],
    "DATE": [date.min, date.max, date(1969, 12, 31)],
    "TIMESTAMP": [datetime(1969, 12, 31, 23, 59, 59, 1), datetime(9999, 1, 1, 0, 0, 0, 999999)],
    "TIMESTAMP_NTZ": [datetime.min, datetime.max],
    "INTERVAL DAY TO SECOND": [timedelta(microseconds=-1), timedelta(days=10**6, seconds=1)],
    "ARRAY<ARRAY<INT>>": [[], [None, [1, None], []]],
    "MAP<STRING, ARRAY<INT>>": [{}, {"a": [1], "b": None}],
    "STRUCT<a: INT, s: STRUCT<b: STRING>>": [Row(a=1, s=Row(b="x")), Row(a=None, s=None)],
}


def test_every_type_comes_back_as_it_went_in(spark):
    rng = random.Random(1)
    rows = [tuple(rng.choice([None, *each]) for each in VALUES.values()) for _ in range(3000)]
    df = spark.createDataFrame(rows, ", ".join(f"c{i} {ddl}" for i, ddl in enumerate(VALUES)))
    for frame, wanted in ((df, rows), (df.offset(1027).limit(1500), rows[1027:2527])):
        for found in (frame.collect(), frame.toLocalIterator()):
            assert [repr(tuple(row)) for row in found] == list(map(repr, wanted))


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe"])
def test_timestamps_are_collected_in_the_process_zone(zone, spark, local_zone):
    local_zone(zone)
    seconds = range(1_483_228_800, 1_514_764_800, 1500)
    df = spark.range(seconds.start, seconds.stop, seconds.step).select(
        F.col("id").cast("timestamp")
    )
    rows = df.collect()
    wanted = list(map(datetime.fromtimestamp, seconds))
    assert [(time, time.fold) for (time,) in rows] == [(time, time.fold) for time in wanted]
    assert spark.createDataFrame(rows).toArrow().columns == df.toArrow().columns


@pytest.mark.parametrize(
    ("value", "ddl", "error"),
    [
        (128, "TINYINT", ValueError),
        (2**63, "BIGINT", ValueError),
        (1e39, "FLOAT", ValueError),
        (Decimal("4.005"), "DECIMAL(10,2)", ValueError),
        (Decimal("1E+8"), "DECIMAL(10,2)", ValueError),
        (Decimal("NaN"), "DECIMAL(10,2)", ValueError),
        (datetime(2024, 1, 1, 12), "DATE", ValueError),
        (timedelta.max, "INTERVAL DAY TO SECOND", ValueError),
        (None, "INT NOT NULL", ValueError),
        ({None: 1}, "MAP<INT, INT>", ValueError),
        ((1, 2), "STRUCT<a: INT>", ValueError),
        (1, "DOUBLE", TypeError),
        (True, "INT", TypeError),
        ("1", "INT", TypeError),
        (b"x", "STRING", TypeError),
        (pd.NaT, "TIMESTAMP", TypeError),
        ("ab", "ARRAY<STRING>", TypeError),
    ],
)
def test_a_value_that_its_type_cannot_hold_is_refused(value, ddl, error, spark):
    with pytest.raises(error, match='Row 1, field "x') as caught:
        spark.createDataFrame([(value,)], f"x {ddl}")
    assert isinstance(caught.value, errors.PySparkException)


@pytest.mark.parametrize(
    ("data", "condition"),
    [
        ([], "CANNOT_INFER_EMPTY_SCHEMA"),
        ([(None,)], "CANNOT_DETERMINE_TYPE"),
        ([(1,), (1.5,)], "CANNOT_MERGE_TYPE"),
        ([1], "CANNOT_INFER_SCHEMA_FOR_TYPE"),
        ([(1,), (1, 2)], "FIELD_STRUCT_LENGTH_MISMATCH"),
    ],
)
def test_inference_refuses_what_it_cannot_tell(data, condition, spark):
    with pytest.raises(errors.PySparkException, match=condition):
        spark.createDataFrame(data)


def test_named_values_stay_under_their_names(spark):
    swapped = namedtuple("Swapped", "b a")
    rows = [Row(a=1, b=2), Row(b=4, a=3), swapped(6, 5), {"b": 8, "a": 7}]
    assert spark.createDataFrame(rows).collect() == [(1, 2), (3, 4), (5, 6), (7, 8)]
    assert spark.createDataFrame([{"b": 1, "a": 2}], ["b", "a"]).first().b == 1
    nested = pd.DataFrame({"s": [{"b": 2, "a": 1}]})
    assert spark.createDataFrame(nested, "s STRUCT<a: INT, b: INT>").first().s == (1, 2)


def test_without_verification_a_number_may_stand_for_an_equal_one(spark):
    schema = "i INT, d DOUBLE, n DECIMAL(3,1)"
    found = spark.createDataFrame([(2.0, 3, 0.1)], schema, verifySchema=False).first()
    assert repr(found) == "Row(i=2, d=3.0, n=Decimal('0.1'))"
    for row in ((2.5, 3, 1), (2, 2**53 + 1, 1), (2, 3, 0.15)):
        with pytest.raises(errors.PySparkValueError):
            spark.createDataFrame([row], schema, verifySchema=False)


def test_pandas_comes_in_with_nulls_and_the_sessions_zone(spark):
    spark.conf.set("spark.sql.session.timeZone", "+03:00")
    data = pd.DataFrame(
        {"n": [1, np.nan], "s": ["a", None], "t": pd.to_datetime(["2024-01-01 03:00", None])}
    )
    df = spark.createDataFrame(data)
    assert df.dtypes == [("n", "double"), ("s", "string"), ("t", "timestamp")]
    assert df.collect() == [(1.0, "a", datetime(2024, 1, 1)), (None, None, None)]
    assert df.toPandas().t[0] == data.t[0]
    typed = spark.createDataFrame(data, "a INT, b STRING, c TIMESTAMP_NTZ")
    assert repr(typed.first()) == repr(Row(a=1, b="a", c=datetime(2024, 1, 1, 3)))
    maps = spark.createDataFrame(pd.DataFrame({"m": [{"a": 1}, {"b": 2}]}), "m MAP<STRING, INT>")
    assert maps.collect() == [({"a": 1},), ({"b": 2},)]
    with pytest.raises(errors.PySparkValueError):
        spark.createDataFrame(pd.DataFrame({"n": [1.5]}), "n INT")


def test_numpy_values_keep_their_types(spark):
    df = spark.createDataFrame(np.array([[1, 2]], np.int16))
    df = df.select("_1", (np.float32(2) * df._2).alias("x"), F.lit(np.int64(1)).alias("n"))
    assert df.collect() == [(1, 4.0, 1)]
    assert (df.dtypes[0], df.dtypes[2]) == (("_1", "smallint"), ("n", "bigint"))


@pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")
@pytest.mark.filterwarnings("ignore:The copy keyword is deprecated")
def test_pandas_goes_out_as_from_pyspark(spark, real_spark):
    rows = [
        (
            1,
            1,
            True,
            True,
            0.5,
            "a",
            Decimal("1.5"),
            date.min,
            datetime(2024, 1, 1, tzinfo=timezone.utc),
        ),
        (2, None, False, None, None, None, None, None, None),
    ]
    schema = """i INT, n BIGINT, b BOOLEAN, nb BOOLEAN, f FLOAT, s STRING, d DECIMAL(2,1),
        day DATE, t TIMESTAMP"""
    ours, theirs = (each.createDataFrame(rows, schema) for each in (spark, real_spark))
    pd.testing.assert_frame_equal(ours.toPandas(), theirs.toPandas())
    assert ours.toArrow().equals(theirs.toArrow())


def test_pandas_gets_no_rounded_integer_and_may_be_changed(spark):
    large = 2**53 + 1
    df = spark.createDataFrame(
        [(large, [large, None], 1), (None, None, 2)], ["n", "n", "i"]
    ).cache()
    found = df.toPandas()
    assert (int(found.iloc[0, 0]), found.iloc[0, 1]) == (large, [large, None])
    found.iloc[0, 2] = 7
    assert df.first().i == 1


def test_polars_and_duckdb_read_a_frame_and_give_one_back(spark):
    df = spark.read.csv(write("in.csv", orders(range(50_000))), SCHEMA, header=True)
    assert pl.DataFrame(df)["id"].to_list() == list(range(50_000))
    assert spark.createDataFrame(pl.DataFrame(df)).toArrow().equals(df.toArrow())
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        pairs = database.sql("SELECT count(*) AS n FROM df a JOIN df b USING (id)")
        assert pairs.fetchall() == [(50_000,)]
        assert spark.createDataFrame(pairs).collect() == [Row(n=50_000)]


def test_arrow_goes_through_without_a_copy(spark):
    table = pa.table({"n": range(1000)})
    back = pa.table(spark.createDataFrame(table))
    assert back["n"].chunk(0).buffers()[1].address == table["n"].chunk(0).buffers()[1].address


def test_a_failure_reaches_the_library_that_reads(spark):
    df = spark.read.csv(write("in.csv", orders([1], bad=[1])), SCHEMA, header=True, mode="FAILFAST")
    assert pa.RecordBatchReader.from_stream(df).schema.names == df.columns
    with pytest.raises(pa.ArrowInvalid, match="MALFORMED_RECORD_IN_PARSING"):
        pa.table(df)


def test_an_iterator_needs_no_end_and_can_be_left(spark):
    rows = spark.range(ENDLESS).toLocalIterator()
    assert [next(rows).id for _ in range(3000)] == list(range(3000))
    rows.close()


@pytest.mark.parametrize(
    "action",
    [
        lambda df: df.count(),
        lambda df: df.collect(),
        lambda df: df.show(),
        lambda df: next(df.toLocalIterator()),
        lambda df: df.write.parquet("out"),
    ],
)
def test_an_action_lets_other_threads_run_and_answers_ctrl_c(action, spark):
    df = spark.range(ENDLESS).filter("id % 7 = 7")
    # Only if the action releases the GIL can the timer's thread end it.
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        action(df)
    assert not os.path.exists("out")
    assert spark.range(3).count() == 3


def test_ctrl_c_ends_another_librarys_read(spark):
    def read():
        try:
            pa.table(spark.range(ENDLESS).filter("id % 7 = 7"))
        finally:
            timer.join()

    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        read()
