"""Each row of the table in docs/reading.md: our default, and the way to get Spark's."""

import warnings

import pytest
from harness import SCHEMA, orders, write
from reading import CORRUPT, PRUNING, read, tuples

from ingate.errors import AnalysisException, PySparkException

TEXT = "id INT, text STRING"


def test_a_doubled_quote_is_a_quote(spark):
    content = '1,"say ""hi"""\n'
    assert tuples(read(spark, "a.csv", content, TEXT)) == [(1, 'say "hi"')]
    assert tuples(read(spark, "a.csv", content, TEXT, escape="\\")) == [(1, '"say ""hi"""')]


def test_a_quoted_line_break_is_text(spark):
    content = '1,"a\nb"\n'
    assert tuples(read(spark, "a.csv", content, TEXT)) == [(1, "a\nb")]
    split = read(spark, "a.csv", content, TEXT, multiLine=False, mode="PERMISSIVE")
    assert tuples(split) == [(1, "a"), (None, None)]


def test_columns_bind_by_name(spark):
    content = "QTY,name,id\n5,a,1\n"
    assert tuples(read(spark, "a.csv", content, header=True)) == [(1, "a", 5)]
    assert tuples(read(spark, "a.csv", content, header=True, enforceSchema=True)) == [(5, "a", 1)]


def test_a_renamed_column_is_an_error(spark):
    frame = read(spark, "a.csv", "id,name,amount\n1,a,5\n", header=True, mode="PERMISSIVE")
    with pytest.raises(PySparkException, match=r'lacks "qty".*"amount".*enforceSchema=true'):
        frame.collect()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,shelf,name,qty\n1,top,a,5\n"),
        ("a.json", '{"id":1,"shelf":"top","name":"a","qty":5}\n'),
    ],
)
def test_an_unknown_column_is_named_once_unless_it_is_rescued(spark, name, content):
    frame = read(spark, name, content, header=True)
    with pytest.warns(match='"shelf".*rescuedDataColumn'):
        assert tuples(frame) == [(1, "a", 5)]
    with warnings.catch_warnings(action="error"):
        assert frame.count() == 1
        rescued = read(spark, name, content, header=True, rescuedDataColumn="extra")
        assert tuples(rescued) == [(1, "a", 5, '{"shelf":"top"}')]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "1,a,5\n2,b,two\n"),
        ("a.csv", "1,a,5\n2,b\n"),
        ("a.json", '{"id":1,"qty":5}\n{"id":2,"qty":"two"}\n'),
    ],
)
def test_the_verdict_covers_the_whole_schema(spark, name, content):
    frame = read(spark, name, content, mode="DROPMALFORMED")
    assert (frame.count(), tuples(frame.select("id"))) == (1, [(1,)])
    spark.conf.set(PRUNING, "true")
    frame = read(spark, name, content, mode="DROPMALFORMED")
    assert (frame.count(), tuples(frame.select("id"))) == (2, [(1,), (2,)])
    assert len(frame.collect()) == 1


def test_a_bad_value_with_nowhere_to_go_stops_the_action(spark):
    with pytest.raises(PySparkException) as caught:
        read(spark, "a.csv", "1,a,5\n2,b,two\n").collect()
    message = str(caught.value)
    assert message.startswith("[FAILED_READ_FILE.NO_HINT] [MALFORMED_RECORD_IN_PARSING] ")
    for part in ('a.csv:2: qty "two" is not an INT', "mode", "_corrupt_record", "badRecordsPath"):
        assert part in message
    assert tuples(read(spark, "a.csv", "2,b,two\n", mode="PERMISSIVE")) == [(2, "b", None)]


def test_two_quotes_are_the_empty_string(spark):
    assert tuples(read(spark, "a.csv", '1,"",""\n2,,\n')) == [(1, "", None), (2, None, None)]
    assert tuples(read(spark, "a.csv", '1,"",""\n', nullValue="")) == [(1, None, None)]


def test_not_null_is_checked(spark):
    required = read(spark, "a.csv", "1,\n", "id INT, text STRING NOT NULL" + CORRUPT)
    assert tuples(required) == [(1, None, "1,")]
    assert tuples(required.select("_corrupt_record")) == [("1,",)]
    assert tuples(read(spark, "a.csv", "1,\n", TEXT + CORRUPT)) == [(1, None, None)]


@pytest.mark.parametrize(
    ("name", "content", "row"),
    [
        ("a.csv", b"1,caf\xe9\n", (1, None, "1,caf\\xE9")),
        ("a.json", b'{"text":"caf\xe9"}\n', (None, None, '{"text":"caf\\xE9"}')),
        ("a.csv", '1,"open\n', (1, "open", '1,"open')),
    ],
)
def test_invalid_bytes_and_an_unclosed_quote_are_malformed(spark, name, content, row):
    assert tuples(read(spark, name, content, TEXT + CORRUPT)) == [row]


@pytest.mark.parametrize(
    ("name", "kind", "record"),
    [
        ("a.csv", "DECIMAL(5,2)", "4.005"),
        ("a.csv", "DECIMAL(6,2)", '"12,50"'),
        ("a.json", "BYTE", '{"v":200}'),
        ("a.csv", "DOUBLE", "1e400"),
        ("a.csv", "DATE", "2024-01-15 or so"),
        ("a.csv", "TIMESTAMP", "12:30"),
        ("a.json", "TIMESTAMP", '{"v":1705312800000}'),
    ],
)
def test_a_value_that_would_change_is_malformed(spark, name, kind, record):
    assert tuples(read(spark, name, record, f"v {kind}{CORRUPT}")) == [(None, record)]


def test_only_a_types_own_precision_rounds(spark):
    frame = read(spark, "a.csv", "16777217,2024-01-15 10:00:00.1234567", "f FLOAT, t TIMESTAMP")
    [(number, moment)] = tuples(frame)
    assert (number, moment.microsecond) == (16777216.0, 123456)


@pytest.mark.parametrize("record", ['{"id":1,"id":2}', '{"id":1}{"id":2}', '{"id":1},'])
def test_json_that_would_lose_a_part_is_malformed(spark, record):
    assert read(spark, "a.json", record, "id INT" + CORRUPT).first()._corrupt_record == record


def test_inference_keeps_codes_as_text(spark):
    content = "007,+7900,12E4,12E4\n8,1,5,1.5\n"
    inferred = read(spark, "a.csv", content, None, inferSchema=True)
    assert tuples(inferred)[0] == ("007", "+7900", "12E4", 120000.0)
    given = read(spark, "a.csv", content, "a INT, b INT, c DOUBLE, d DOUBLE")
    assert tuples(given)[0] == (7, 7900, 120000.0, 120000.0)


def test_sub_folders_are_not_skipped_in_silence(spark):
    write("in/old/a.csv", orders([1]))
    assert spark.read.csv("in", SCHEMA, header=True).count() == 1
    write("in/b.csv", orders([2, 3]))
    with pytest.raises(AnalysisException, match="recursiveFileLookup"):
        spark.read.csv("in", SCHEMA, header=True)
    assert spark.read.csv("in", SCHEMA, header=True, recursiveFileLookup=False).count() == 2


@pytest.mark.parametrize(
    ("options", "nearest"),
    [
        ({"haeder": True}, "header"),
        ({"wholetxt": 1}, "wholetext"),
        ({"mode": "FAILFST"}, "FAILFAST"),
    ],
)
def test_a_misspelled_option_names_the_nearest(spark, options, nearest):
    with pytest.raises(PySparkException, match=f"Did you mean {nearest}"):
        read(spark, "a.csv", "1,a,5\n", **options)
