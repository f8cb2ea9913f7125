"""What Spark read cleanly is clean, with the same values; what it marked corrupt is quarantined."""

import base64
import json
import math
from datetime import date, datetime
from decimal import Decimal

import pytest
from harness import QUARANTINE, clean, column, corpus, load, published, write

import ingate

# Where the gate's defaults are not Spark's.
SPARK_DEFAULTS = {
    "header": "false",
    "ignoreleadingwhitespace": "false",
    "ignoretrailingwhitespace": "false",
}

# The gate has no corrupt column to give a type, and no session to make case-sensitive.
INEXPRESSIBLE = {"csv/corrupt-must-be-string", "csv/enforce-schema-false-case-sensitive"}

# Where the gate differs on purpose: its clean rows and its quarantined records.
DIFFERENCES = {
    # A row of empty fields is skipped like a blank line.
    "csv/mode-permissive-clean": ([[1, "ann", 1.5], [2, None, None]], []),
    "csv/mode-dropmalformed-clean": ([[1, "ann", 1.5], [2, None, None]], []),
    "csv/mode-failfast-clean": ([[1, "ann", 1.5], [2, None, None]], []),
    "csv/null-value-all-types": ([[None] * 4, [1, "n/a", {"date": "2024-01-01"}, True]], []),
    # The column's spelling is worked out from its values, and a space can only mark thousands.
    "csv/decimal-rejects": (
        [[8, {"decimal": "1000.00"}]],
        ["1,abc", "2,NaN", "3,Infinity", "4,1.2.3", "5,$5", "6, 1.5", "7,1.5 "],
    ),
}

CASES = [
    case
    for case in corpus("spark_csv.jsonl")
    if case["schema"] and "query" not in case and case["id"] not in INEXPRESSIBLE
]


def cases(kind):
    chosen = [case for case in CASES if kind in case["expect"]]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"].removeprefix("csv/"))


def tagged(value):
    """Spell a value as the corpus does."""
    if isinstance(value, float) and (not math.isfinite(value) or repr(value) == "-0.0"):
        return {"float": json.dumps(value)}
    if isinstance(value, Decimal):
        return {"decimal": format(value, "f")}
    if isinstance(value, datetime):
        return {"timestamp": value.replace(tzinfo=None).isoformat()}
    if isinstance(value, date):
        return {"date": value.isoformat()}
    return {"bytes": value.hex()} if isinstance(value, bytes) else value


def split_schema(case):
    """The schema without Spark's corrupt column, and that column's position if there is one."""
    name = case["options"].get("columnNameOfCorruptRecord") or case["conf"].get(
        "spark.sql.columnNameOfCorruptRecord", "_corrupt_record"
    )
    columns = case["schema"].split(", ")
    corrupt = f"{name} STRING"
    position = columns.index(corrupt) if corrupt in columns else None
    return ", ".join(ddl for ddl in columns if ddl != corrupt), position


def load_case(case):
    for name, content in case["files"].items():
        is_text = isinstance(content, str)
        write(f"in/{name}", content if is_text else base64.b64decode(content["base64"]))
    options = SPARK_DEFAULTS | {"timezone": case["conf"].get("spark.sql.session.timeZone")}
    options |= {name.lower(): value for name, value in case["options"].items()}
    options.pop("columnnameofcorruptrecord", None)
    load(f"in/{case.get('path', '')}", split_schema(case)[0], options=options)


def spark_result(case):
    rows, at = case["expect"]["rows"], split_schema(case)[1]
    if at is None:
        return rows, []
    good = [row[:at] + row[at + 1 :] for row in rows if row[at] is None]
    return good, [row[at] for row in rows if row[at] is not None]


@cases("rows")
def test_rows(case):
    good, bad = DIFFERENCES.get(case["id"]) or spark_result(case)

    load_case(case)

    # Unlike ==, repr tells 1, 1.0 and True apart.
    assert [repr([tagged(value) for value in row]) for row in clean()] == list(map(repr, good))
    assert column("record", QUARANTINE) == bad


@cases("error")
def test_error(case):
    with pytest.raises(ingate.IngateError, match=case["expect"]["error"] or None):
        load_case(case)
    assert not published()


def test_each_listed_difference_is_one():
    listed = {case["id"]: spark_result(case) for case in CASES if case["id"] in DIFFERENCES}
    assert [name for name, result in DIFFERENCES.items() if result == listed[name]] == []
