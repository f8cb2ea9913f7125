"""How a file's header meets the contract: layout, lineage, rescued columns and drift."""

import json
from datetime import datetime, timezone
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from harness import (
    HEADER,
    LINEAGE,
    TABLE,
    clean,
    column,
    counts,
    drift,
    load,
    load_text,
    refusal,
    rejects,
    write,
)


def test_lineage_says_when_and_from_where_each_row_came():
    write("a.csv", HEADER + '1,"two\nlines",1\n\n2,b,bad\n3,c,3\n')
    write("b.csv", "Title\n" + HEADER + "4,d,4\n")
    before = datetime.now(timezone.utc)

    load(["a.csv", "b.csv"])

    a, b = (str(Path(name).resolve()) for name in ("a.csv", "b.csv"))
    assert pq.read_table(TABLE).column_names == ["id", "name", "qty", *LINEAGE]
    assert clean("id", "_source_path", "_source_line") == [(1, a, 2), (3, a, 6), (4, b, 3)]
    [(time, day, rescued)] = set(clean("_ingest_ts", "_ingest_date", "_rescued_data"))
    assert before <= time <= datetime.now(timezone.utc)
    assert (day, rescued) == (time.date(), None)


@pytest.mark.parametrize(
    "text",
    [
        "order_id;qty\nA;5\n",
        "order_id\tqty\nA\t5\n",
        "order_id|qty\nA|5\n",
        "sep=;\norder_id;qty\nA;5\n",
        "Orders, week 12\n\nprinted; today\norder_id|qty\nA|5\n",
        "QTY,Order ID\n5,A\n",
        ' order_id , "qty" \n "A" , 5 \n',
        ",order_id,,qty,\n,A,,5,\n",
        "order_id,qty\n\n,\nA,5\norder_id,qty\n",
        "order_id,qty\rA,5",
    ],
)
def test_the_header_settles_the_layout(text):
    result = load_text(text, "order_id STRING, qty INT")

    assert clean("order_id", "qty", "_rescued_data") == [("A", 5, None)]
    assert (counts(result), drift(result)) == ((1, 1, 0, 0), [])


def test_each_file_has_its_own_layout():
    write("in/a.csv", "id,name,qty\n1,a,10\n")
    write("in/b.csv", "qty;id;name\n20;2;b\n")

    result = load("in")

    assert clean() == [(1, "a", 10), (2, "b", 20)]
    assert "Worked out" in str(result)


def test_unknown_columns_are_rescued():
    text = 'id,Colour,name,qty,note\n1,red,a,5,"say ""hi""\\\n주문"\n2,,b,6,\n'

    result = load_text(text)

    first, second = column("_rescued_data")
    assert clean() == [(1, "a", 5), (2, "b", 6)]
    assert json.loads(first) == {"Colour": "red", "note": 'say "hi"\\\n주문'}
    assert second is None
    assert drift(result) == [("added", "Colour"), ("added", "note")]
    assert "Colour" in str(result)


def test_a_value_under_no_name_is_rescued():
    load_text("id,name,qty,\n1,a,5,\n2,b,6,stray\n")

    first, second = column("_rescued_data")
    assert (first, list(json.loads(second).values())) == (None, ["stray"])


def test_an_absent_nullable_column_is_null():
    result = load_text("id,qty\n1,5\n")

    assert clean() == [(1, None, 5)]
    assert drift(result) == [("absent", "name")]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        pytest.param("name,qty\na,5\n", ["order_id"], id="absent NOT NULL column"),
        pytest.param("order_id,name,qty,qty\n1,a,5,6\n", ["qty"], id="name twice"),
        pytest.param("order_id,name,qty,Order ID\n1,a,5,2\n", ["order_id"], id="two spellings"),
        pytest.param("order_id,name,amount\n1,a,5\n", ["qty", "amount", "aliases"], id="rename"),
        pytest.param("1,a,5\n2,b,6\n", ["order_id", "header"], id="no header"),
        pytest.param(
            "order_id,name,qty\n1,a,5\nqty,name,order_id\n6,b,2\n", ["in.csv:3"], id="new order"
        ),
    ],
)
def test_a_header_that_does_not_fit_refuses_the_file(text, named):
    error = refusal(write("in.csv", text), "order_id INT NOT NULL, name STRING, qty INT")

    assert [word for word in ["in.csv", *named] if word not in str(error)] == []


@pytest.mark.parametrize(
    ("footer", "is_rejected"),
    [
        ("Total,12,7.50\n", True),
        ("GRAND TOTAL:,,7.50\n\n", True),
        ("Итого,12,\n", True),
        ("2 rows\n", True),
        # A product of that name, a row that happens to hold the sums, and a row that is not last.
        ("Total,3,1.00\n", False),
        ("Saw,12,7.50\n", False),
        ("Total,12,7.50\nSaw,1,1.00\n", False),
    ],
)
def test_a_last_row_that_is_labelled_as_a_total_and_holds_the_sum_is_rejected(footer, is_rejected):
    text = "name,qty,price\nNail,5,2.50\nBolt,7,5.00\n" + footer

    result = load_text(text, "name STRING, qty INT, price DECIMAL(9,2)")

    assert rejects("line", "record") == ([(4, footer.strip())] if is_rejected else [])
    assert result.total == len(text.strip().splitlines()) - 1


def test_a_total_is_checked_against_the_whole_file():
    text = "name,qty\n" + "".join(f"item,{i}\n" for i in range(200_000))

    result = load_text(text + f"Total,{sum(range(200_000))}\n", "name STRING, qty BIGINT")

    assert (result.clean, rejects("line")) == (200_000, [(200_002,)])
