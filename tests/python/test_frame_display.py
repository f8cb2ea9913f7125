"""What show and explain print."""

import re

import pytest
from harness import write

from ingate.sql import SparkSession


@pytest.fixture
def spark():
    with SparkSession.builder.config("spark.sql.session.timeZone", "UTC").getOrCreate() as session:
        yield session


@pytest.fixture
def printed(capsys):
    def run(action, *arguments, **keywords):
        action(*arguments, **keywords)
        return capsys.readouterr().out

    return run


@pytest.fixture
def people(spark):
    rows = [(1, "서울", [1, None]), (2, "a very long name, to be cut", None), (3, "a\nb", [])]
    return spark.createDataFrame(rows, "id INT, city STRING, tags ARRAY<INT>")


@pytest.fixture
def orders(spark):
    write("in/day=1/a.csv", "1,5,x\n2,two,y\n3,0,z\n")
    write("in/day=2/a.csv", "4,9,w\n")
    frame = spark.read.csv("in", "id INT, qty INT, note STRING", mode="DROPMALFORMED")
    return frame.filter("qty > 0 AND day = 1").selectExpr("id * 2 AS twice")


def test_show_aligns_wide_characters(people, printed):
    assert printed(people.show) == (
        "+---+--------------------+---------+\n"
        "| id|                city|     tags|\n"
        "+---+--------------------+---------+\n"
        "|  1|                서울|[1, NULL]|\n"
        "|  2|a very long name,...|     NULL|\n"
        "|  3|                a\\nb|       []|\n"
        "+---+--------------------+---------+\n\n"
    )


def test_show_untruncated_and_cut_short(people, printed):
    assert printed(people.select("id", "city").show, 1, truncate=False) == (
        "+---+----+\n|id |city|\n+---+----+\n|1  |서울|\n+---+----+\nonly showing top 1 row\n"
    )


def test_show_vertically(people, printed):
    assert printed(people.limit(1).show, vertical=True) == (
        "-RECORD 0---------\n id   | 1         \n city | 서울      \n tags | [1, NULL] \n\n"
    )


def test_values_stay_text(spark, printed):
    frame = spark.createDataFrame([("\x1b[2J<b>&",)], ["<i>"])
    assert "\x1b" not in printed(frame.show)
    assert "<th>&lt;i&gt;</th>" in frame._repr_html_()
    assert "&lt;b&gt;&amp;</td>" in frame._repr_html_()


@pytest.mark.parametrize("mode", ["simple", "extended", "formatted", "cost"])
def test_explain_shows_what_reaches_the_scan(orders, printed, mode):
    text = printed(orders.explain, mode)
    assert "ReadSchema: struct<id:int,qty:int>" in text
    assert re.search(r"PushedFilters: \[.*GreaterThan\(qty,0\)", text)
    assert re.search(r"PartitionFilters: \[.*day", text)
    assert "Files: 1" in text
    assert ("sizeInBytes=20.0 B" in text) == (mode == "cost")


def test_explain_analyze_counts_each_stage(orders, printed):
    counts = re.findall(r"^[ |]+(.*records out: \d+)", printed(orders.explain, "analyze"), re.M)
    assert counts == [
        "records in: 1, records out: 1",
        "records in: 2, records out: 1",
        "files: 1, bytes read: 20.0 B, records in: 3, rejected: 1, records out: 2",
    ]


def test_explain_shows_a_cache(orders, printed):
    assert "InMemoryTableScan [twice]" in printed(orders.cache().limit(1).explain)
