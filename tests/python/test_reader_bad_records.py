"""badRecordsPath, and that malformed records fare alike however a file is cut into blocks."""

import json
import random
import re
from pathlib import Path

import pytest
from harness import SCHEMA, json_lines, records, write
from reading import CORRUPT, PRUNING, read, tuples

from ingate.errors import PySparkException

# Several blocks.
MANY = 120_000


def written():
    files = Path("bad").glob("*/bad_records/*")
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_a_bad_record_is_written_with_its_place_and_reason(spark):
    frame = read(spark, "a.csv", '1,"a\nb",5\n2,c,two\n3\n', badRecordsPath="bad")
    assert not Path("bad").exists()
    assert tuples(frame) == [(1, "a\nb", 5)]
    path = str(Path("a.csv").resolve())
    keys = ("path", "line", "reason", "column", "record", "message")
    assert [tuple(each[key] for key in keys) for each in written()] == [
        (path, 3, "type", "qty", "2,c,two", 'qty "two" is not an INT'),
        (path, 4, "field_count", None, "3", "found 1 field, expected 3"),
    ]
    [run] = Path("bad").iterdir()
    assert re.fullmatch(r"\d{8}T\d{6}", run.name)
    by_reason = spark.read.json("bad").groupBy("reason").count().orderBy("reason")
    assert tuples(by_reason) == [("field_count", 1), ("type", 1)]


@pytest.mark.parametrize(
    ("mode", "schema", "rows"),
    [("PERMISSIVE", SCHEMA, 1), ("PERMISSIVE", SCHEMA + CORRUPT, 2), ("DROPMALFORMED", SCHEMA, 1)],
)
def test_it_is_written_in_every_mode(spark, mode, schema, rows):
    content = json_lines({"id": 1}, "{oops")
    assert read(spark, "a.json", content, schema, mode=mode, badRecordsPath="bad").count() == rows
    assert [each["record"] for each in written()] == ["{oops"]


def test_failfast_writes_the_record_that_stops_it(spark):
    frame = read(
        spark, "a.csv", records(range(5), bad={2, 3}), mode="FAILFAST", badRecordsPath="bad"
    )
    for _ in range(2):
        with pytest.raises(PySparkException, match="MALFORMED_RECORD_IN_PARSING"):
            frame.count()
    assert [each["line"] for each in written()] == [3]


def test_each_is_written_once_however_the_actions_go(spark):
    spark.conf.set(PRUNING, "true")
    bad = range(3, MANY, 997)
    frame = read(spark, "a.csv", records(range(MANY), set(bad)), badRecordsPath="bad")
    assert len(frame.take(10)) == 10
    assert 0 < len(written()) < len(bad)
    assert frame.select("id").union(frame.select("id")).count() == 2 * (MANY - len(bad))
    frame.take(1)
    assert [each["line"] - 1 for each in written()] == list(bad)


def test_a_file_that_was_replaced_has_new_bad_records(spark):
    frame = read(spark, "a.csv", "x,a,1\n", badRecordsPath="bad")
    frame.count()
    write("a.csv", "yy,a,1\n")
    frame.count()
    assert [each["record"] for each in written()] == ["x,a,1", "yy,a,1"]


def test_an_action_fails_if_its_bad_records_cannot_be_written(spark):
    frame = read(spark, "a.csv", "x,a,1\n", badRecordsPath=write("bad", ""))
    with pytest.raises(Exception, match="IO_ERROR"):
        frame.count()
    Path("bad").unlink()
    assert (frame.count(), len(written())) == (0, 1)


def test_the_rows_before_a_malformed_record_are_delivered(spark):
    frame = read(spark, "a.csv", records(range(5), bad={3}), mode="FAILFAST")
    assert [row.id for row in frame.take(3)] == [0, 1, 2]


def csv_record(i, kind):
    """Its text, its rows, and whether it is malformed."""
    return [
        (f"{i},plain,1", [(i, "plain", 1)], False),
        (f'{i},"a\n{i},b,2\n",3', [(i, f"a\n{i},b,2\n", 3)], False),
        (f"{i},short", [(i, "short", None)], True),
        (f"{i},long,4,5", [(i, "long", 4)], True),
        (f"{i},word,two", [(i, "word", None)], True),
        (f'{i},"a"b,6', [(i, '"a"b', 6)], True),
    ][kind]


def json_record(i, kind):
    return [
        (f'{{"id":{i},"name":"plain"}}', [(i, "plain", None)], False),
        (f'[{{"id":{i}}},{{"qty":1}}]', [(i, None, None), (None, None, 1)], False),
        (f'[{{"id":{i}}},{{"qty":"x"}}]', [(i, None, None), (None, None, None)], True),
        (f'{{"id":{i},', [(None, None, None)], True),
        (f'{{"id":{i},"qty":[]}}', [(i, None, None)], True),
        (f"[{i}]", [(None, None, None)], True),
    ][kind]


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize(("name", "record"), [("a.csv", csv_record), ("a.json", json_record)])
def test_the_rows_are_the_same_on_any_number_of_threads(spark, name, record, threads):
    spark.conf.set("spark.master", f"local[{threads}]")
    kinds = random.Random(1).choices(range(6), weights=[8, 8, 1, 1, 1, 1], k=MANY)
    made = [record(i, kind) for i, kind in enumerate(kinds)]
    content = "\n".join(text for text, _, _ in made)

    def columns(frame):
        return list(zip(*frame.toArrow().to_pydict().values(), strict=True))

    kept = [(*row, text if bad else None) for text, rows, bad in made for row in rows]
    assert columns(read(spark, name, content, SCHEMA + CORRUPT)) == kept
    good = [row for _, rows, bad in made if not bad for row in rows]
    assert columns(read(spark, name, content, badRecordsPath="bad")) == good
    assert [each["record"] for each in written()] == [text for text, _, bad in made if bad]


def test_short_records_under_a_wide_schema_all_have_rows(spark):
    schema = ", ".join(f"c{i} INT" for i in range(500))
    frame = read(spark, "a.csv", "".join(f"{i}\n" for i in range(9000)), schema, mode="PERMISSIVE")
    assert tuples(frame.select("c0", "c499")) == [(i, None) for i in range(9000)]


def test_a_record_past_the_limit_is_a_row_of_nulls(spark):
    content = f"1,a,1\n2,{'x' * 900_000},2\n3,c,3\n"
    frame = read(spark, "a.csv", content, SCHEMA + CORRUPT, maxRecordBytes=100)
    assert tuples(frame.selectExpr("id", "length(_corrupt_record)")) == [
        (1, None),
        (None, 1024),
        (3, None),
    ]


def test_an_array_past_the_limit_is_judged_by_the_element(spark):
    content = json.dumps([{"id": "x" if i == 5 else i} for i in range(50)], indent=1)
    options = {"multiLine": True, "mode": "DROPMALFORMED"}
    assert read(spark, "a.json", content, **options).count() == 0
    assert read(spark, "a.json", content, **options, maxRecordBytes=100).count() == 49
