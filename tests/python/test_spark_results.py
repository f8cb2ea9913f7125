"""What Spark read cleanly is clean, with the same values; what it marked corrupt is quarantined."""

import base64
import json
import math
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import (
    LINEAGE,
    QUARANTINE,
    TABLE,
    column,
    corpus,
    load,
    parquet_files,
    published,
    write,
)

import ingate

# Where the gate's defaults are not Spark's.
SPARK_CSV_DEFAULTS = {
    "header": "false",
    "ignoreleadingwhitespace": "false",
    "ignoretrailingwhitespace": "false",
}

# The gate has no corrupt column to give a type, and no session to make case-sensitive.
INEXPRESSIBLE = {
    "csv/corrupt-must-be-string",
    "csv/enforce-schema-false-case-sensitive",
    "json/corrupt-must-be-string",
}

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
    # Each element of an array is a record, so it is the elements that are rejected.
    "json/root-array-of-scalars": ([[1, "a"]], ["1", "2"]),
    "json/root-array-nested": ([[1, "a"]], ['[{"id":2}]']),
    # An object with none of the contract's keys is no record of this table.
    "json/root-empty-object": ([[1, "a"]], ["{}"]),
}

# To Spark a document that is cut short is one corrupt record. The gate cannot know how many records
# are missing, so it refuses the file. Unless multiLine is false, a first line that opens an array
# and never closes it starts such a document.
TRUNCATED = {"json/multiline-truncated", "json/multiline-failfast", "json/root-array-truncated"}

CASES = [
    case
    for case in corpus("spark_csv.jsonl") + corpus("spark_json.jsonl")
    if case["schema"] and "query" not in case and case["id"] not in INEXPRESSIBLE
]


def condition(case):
    """What the gate's error must name, or None if it must load the case."""
    return "FAILED_READ_FILE.TRUNCATED" if case["id"] in TRUNCATED else case["expect"].get("error")


def cases(*, failing):
    chosen = [case for case in CASES if failing == (condition(case) is not None)]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"])


def tagged(value):
    """Spell an Arrow scalar as the corpus does."""
    if not value.is_valid:
        return None
    if isinstance(value, pa.StructScalar):
        return {"row": {name: tagged(field) for name, field in value.items()}}
    if isinstance(value, pa.MapScalar):
        return {"map": sorted([entry[0].as_py(), tagged(entry[1])] for entry in value.values)}
    if isinstance(value, pa.ListScalar):
        return [tagged(element) for element in value.values]
    return tagged_atom(value.as_py())


def tagged_atom(value):
    if isinstance(value, float) and (not math.isfinite(value) or repr(value) == "-0.0"):
        return {"float": json.dumps(value)}
    if isinstance(value, Decimal):
        return {"decimal": format(value, "f")}
    if isinstance(value, datetime):
        return {"timestamp": value.replace(tzinfo=None).isoformat()}
    if isinstance(value, date):
        return {"date": value.isoformat()}
    return {"bytes": value.hex()} if isinstance(value, bytes) else value


def tagged_rows():
    tables = [pq.read_table(file).drop_columns(LINEAGE) for file in parquet_files(TABLE)]
    return [list(map(tagged, row)) for table in tables for row in zip(*table.columns, strict=True)]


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
    options = {"timezone": case["conf"].get("spark.sql.session.timeZone")}
    options |= SPARK_CSV_DEFAULTS if case["format"] == "csv" else {}
    options |= {name.lower(): value for name, value in case["options"].items()}
    options.pop("columnnameofcorruptrecord", None)
    load(
        f"in/{case.get('path', '')}", split_schema(case)[0], format=case["format"], options=options
    )


def spark_result(case):
    rows, at = case["expect"]["rows"], split_schema(case)[1]
    if at is None:
        return rows, []
    good = [row[:at] + row[at + 1 :] for row in rows if row[at] is None]
    return good, [row[at] for row in rows if row[at] is not None]


@cases(failing=False)
def test_rows(case):
    good, bad = DIFFERENCES.get(case["id"]) or spark_result(case)

    load_case(case)

    # Unlike ==, repr tells 1, 1.0 and True apart.
    assert list(map(repr, tagged_rows())) == list(map(repr, good))
    assert column("record", QUARANTINE) == bad


@cases(failing=True)
def test_error(case):
    with pytest.raises(ingate.IngateError, match=condition(case) or None):
        load_case(case)
    assert not published()


def test_each_listed_difference_is_one():
    listed = {case["id"]: spark_result(case) for case in CASES if case["id"] in DIFFERENCES}
    assert [name for name, result in DIFFERENCES.items() if result == listed[name]] == []
