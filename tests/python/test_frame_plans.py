"""Plans over many batches, at one thread and several, beside DuckDB's answers."""

import random
import subprocess
import sys
import uuid
from functools import reduce

import duckdb
import pyarrow as pa
import pytest
from conformance import Engine
from harness import corpus, write

from ingate.errors import AnalysisException, IngateError
from ingate.sql import SparkSession
from ingate.sql import functions as F

ROWS = 150_000


@pytest.fixture(params=[1, 4], ids="{}-threads".format)
def threaded(request):
    with SparkSession.builder.master(f"local[{request.param}]").getOrCreate() as session:
        yield session


@pytest.fixture
def spark():
    with SparkSession.builder.getOrCreate() as session:
        yield session


def table(rows, keys, seed):
    rng = random.Random(seed)

    def sometimes(value):
        return None if rng.random() < 0.05 else value

    return pa.table(
        {
            "n": range(rows),
            "k": [sometimes(rng.randrange(keys)) for _ in range(rows)],
            "s": [sometimes(rng.choice(["", "a", "ab", "é", "한"])) for _ in range(rows)],
            "x": [sometimes(rng.randrange(-400, 400) / 8) for _ in range(rows)],
        }
    )


LEFT = table(ROWS, 60_000, seed=1)
RIGHT = table(70_000, 90_000, seed=2).rename_columns(["rn", "rk", "rs", "rx"])


def same(frame, sql):
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        connection.register("l", LEFT)
        connection.register("r", RIGHT)
        expected = connection.sql(sql).fetchall()
    assert expected
    assert [tuple(row) for row in frame.collect()] == expected


def test_groups(threaded):
    frame = threaded.createDataFrame(LEFT).groupBy("k")
    same(
        frame.agg(
            F.count("*"),
            F.sum("n"),
            F.min("s"),
            F.max("x"),
            F.countDistinct("s"),
            F.sum_distinct("x"),
            F.first("x"),
            F.collect_list("n"),
        ).orderBy("k"),
        """SELECT k, count(*), sum(n), min(s), max(x), count(DISTINCT s), sum(DISTINCT x),
                  first(x ORDER BY n), list(n ORDER BY n)
           FROM l GROUP BY k ORDER BY k NULLS FIRST""",
    )


@pytest.mark.parametrize("limit", [7, 40_000, ROWS])
def test_a_sort_is_stable(threaded, limit):
    same(
        threaded.createDataFrame(LEFT).orderBy(F.desc("s"), "x").limit(limit),
        f"FROM l ORDER BY s DESC NULLS LAST, x NULLS FIRST, n LIMIT {limit}",
    )


@pytest.mark.parametrize(
    "order", ["ASC NULLS FIRST", "ASC NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST"]
)
@pytest.mark.parametrize("limit", [3, 50_000])
@pytest.mark.parametrize(
    "values",
    [
        pa.array([None, -(2**63), -1, 0, 2**63 - 1]),
        pa.array([None, False, True]),
        pa.array([None, -128, 127], pa.int8()),
        pa.array([None, -(10**37), -(2**64), -1, 0, 2**64 - 1, 2**64], pa.decimal128(38, 0)),
        pa.array([None, "", "\0", "1234567", "1234567\0", "12345678", "x" * 30, "x" * 29 + "é"]),
    ],
    ids=lambda values: str(values.type),
)
def test_extreme_keys_are_sorted_apart_from_null(spark, values, limit, order):
    rng = random.Random(3)
    keys = values.take([rng.randrange(len(values)) for _ in range(50_000)])
    rows = pa.table({"key": keys, "n": range(len(keys))})
    key = getattr(F.col("key"), order.lower().replace(" ", "_"))()
    got = spark.createDataFrame(rows).orderBy(key).limit(limit).toArrow()["n"].to_pylist()
    pairs = list(enumerate(keys.to_pylist()))
    nulls = [n for n, value in pairs if value is None]
    present = [pair for pair in pairs if pair[1] is not None]
    rest = [n for n, _ in sorted(present, key=lambda pair: pair[1], reverse="DESC" in order)]
    assert got == (nulls + rest if "FIRST" in order else rest + nulls)[:limit]


def test_the_first_of_each_duplicate_stays_in_its_place(threaded):
    same(
        threaded.createDataFrame(LEFT).dropDuplicates(["k", "s"]),
        "FROM l QUALIFY row_number() OVER (PARTITION BY k, s ORDER BY n) = 1 ORDER BY n",
    )


@pytest.mark.parametrize("how", ["inner", "left", "right", "full", "semi", "anti"])
@pytest.mark.parametrize("on", ["k = rk", "k = rk AND x < rx"])
def test_a_join_keeps_the_left_order(threaded, how, on):
    joined = threaded.createDataFrame(LEFT).join(threaded.createDataFrame(RIGHT), F.expr(on), how)
    order = "n" if how in ("semi", "anti") else "n NULLS LAST, rn"
    same(joined, f"FROM l {how} JOIN r ON {on} ORDER BY {order}")


@pytest.mark.parametrize("how", ["inner", "left", "full", "semi", "anti"])
def test_a_row_with_more_matches_than_a_batch_holds(spark, how):
    on = "n * 25000 < rn AND x < rx"
    left = spark.createDataFrame(LEFT).limit(5)
    order = "n" if how in ("semi", "anti") else "n NULLS LAST, rn"
    same(
        left.join(spark.createDataFrame(RIGHT), F.expr(on), how),
        f"FROM (FROM l LIMIT 5) {how} JOIN r ON {on} ORDER BY {order}",
    )


def test_a_long_array_is_exploded_whole(threaded):
    lists = pa.table({"id": [1, 2, 3], "v": [list(range(ROWS)), [], [7]]})
    rows = threaded.createDataFrame(lists).select("id", F.posexplode_outer("v")).collect()
    assert rows == [*((1, i, i) for i in range(ROWS)), (2, None, None), (3, 0, 7)]


def test_rows_follow_the_files(threaded):
    for part in range(3):
        write(f"in/{part}.csv", "".join(f"{part * ROWS + n}\n" for n in range(ROWS)))
    frame = threaded.read.csv("in", "n INT").withColumn("id", F.monotonically_increasing_id())
    got = frame.offset(5).toArrow()
    assert got["n"].to_pylist() == got["id"].to_pylist() == list(range(5, 3 * ROWS))


def test_a_limit_stops_before_a_later_error(threaded):
    frame = threaded.range(10**12).select(F.expr("1 DIV (100000 - id)").alias("x"))
    assert frame.limit(3).collect() == [(0,)] * 3
    with pytest.raises(IngateError, match="DIVIDE_BY_ZERO"):
        frame.agg(F.sum("x")).collect()


def test_an_abandoned_iterator_stops_its_plan(threaded):
    rows = threaded.range(10**15).toLocalIterator()
    assert [next(rows).id for _ in range(3)] == [0, 1, 2]
    del rows
    assert threaded.range(4).count() == 4


def test_a_cache_serves_frames_derived_before_and_after(spark):
    write("in.csv", "1\n2\n")
    frame = spark.read.csv("in.csv", "n INT")
    before = frame.filter("n > 0")
    assert frame.cache().count() == 2
    write("in.csv", "3\n4\n")
    assert before.collect() == frame.select("n").collect() == [(1,), (2,)]
    frame.unpersist()
    assert before.collect() == [(3,), (4,)]


def test_loops_over_columns_and_frames_stay_shallow(spark):
    frame = spark.range(2).withColumn("total", F.lit(0))
    for n in range(1500):
        frame = frame.withColumn("total", F.col("total") + F.col("id") * n)
    assert frame.collect() == [(0, 0), (1, sum(range(1500)))]
    parts = reduce(lambda a, b: a.unionByName(b), (spark.range(n, n + 1) for n in range(1500)))
    assert [row.id for row in parts.collect()] == list(range(1500))


def test_a_plan_past_the_depth_limit_is_refused(spark):
    frame = reduce(lambda df, _: df.filter("id >= 0"), range(990), spark.range(3))
    assert frame.count() == 3
    with pytest.raises(AnalysisException, match="PLAN_TOO_DEEP"):
        reduce(lambda df, _: df.filter("id >= 0"), range(20), frame)


def test_names_within_arrays_are_not_matched_by_position(spark):
    a = spark.range(1).selectExpr("array(named_struct('x', 1, 'y', 2)) AS v")
    b = spark.range(1).selectExpr("array(named_struct('y', 2, 'x', 1)) AS v")
    with pytest.raises(AnalysisException, match="does not match names within arrays"):
        a.unionByName(b)


def test_analysis_of_a_frame_doubled_many_times_ends(spark, tmp_path):
    spark.range(3).write.parquet(str(tmp_path / "ids"))
    united = joined = spark.read.parquet(str(tmp_path / "ids"))
    for _ in range(100):
        united, joined = united.union(united), joined.join(joined, "id").cache()
    assert [row.id for row in united.take(4)] == [0, 1, 2, 0]
    assert joined.count() == 3


def test_an_error_deep_on_the_right_of_nulls_is_found_once(spark):
    total = 1 / (F.col("id") - 999)
    for row in range(60):
        total = F.col(f"c{row}") + total
    holes = [F.nullif("id", F.lit(row)).alias(f"c{row}") for row in range(60)]
    with pytest.raises(IngateError, match="DIVIDE_BY_ZERO"):
        spark.range(1000).select("id", *holes).select(total).collect()


def test_each_action_sees_the_same_uuids(threaded):
    df = threaded.range(ROWS).select("id", F.uuid().alias("a"), F.expr("uuid() AS b"))
    both = df.select("a").union(df.select("b"))
    assert both.distinct().count() == 2 * ROWS
    assert df.filter("id = 99999").collect() == df.offset(99999).take(1)
    assert {uuid.UUID(row.a).version for row in df.take(100)} == {4}


def test_a_sample_follows_its_seed(threaded):
    df = threaded.range(ROWS)
    tenth = df.sample(0.1, 7).collect()
    assert len(tenth) == pytest.approx(ROWS / 10, rel=0.03)
    assert tenth == df.sample(False, 0.1, seed=7).collect() != df.sample(0.1, 8).collect()
    assert df.sample(fraction=1.0).count() == ROWS
    shuffled = [row.id for row in df.limit(50).orderBy(F.rand(7)).collect()]
    assert shuffled != sorted(shuffled) == list(range(50))


def test_a_checkpoint_starts_a_shallow_plan(spark):
    df = spark.range(3)
    for _ in range(3):
        df = reduce(lambda rows, _: rows.filter("id > 0"), range(600), df).localCheckpoint()
    assert df.count() == 2


@pytest.mark.parametrize("rows", [10, 10**13])
def test_the_interpreter_ends_while_a_daemon_thread_acts(rows):
    program = f"""
import threading, time
from ingate.sql import SparkSession
df = SparkSession.builder.getOrCreate().range({rows}).filter("id < 0")
def count():
    while True:
        df.count()
threading.Thread(target=count, daemon=True).start()
time.sleep(0.1)
"""
    ended = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, timeout=60, check=False
    )
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.usefixtures("spark")
def test_a_repeated_part_raises_nothing_in_rows_that_do_not_reach_it():
    [case] = corpus("known_differences.jsonl")
    assert case["expect"] == {"error": "CAST_INVALID_INPUT"}
    assert Engine("ingate").run(case)["rows"] == [[5.0, 3, -2], [None] * 3, [3.0, 21, -6]]
