"""The example programs: what they print, and that Spark prints the same."""

import contextlib
import io
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT

EXAMPLES = ROOT / "examples"


@pytest.fixture
def orders():
    runpy.run_path(str(EXAMPLES / "partner_orders.py"))["write"](Path("orders.csv"))
    return "orders.csv"


def run_example(name, source):
    command = [sys.executable, EXAMPLES / name, source, "lake"]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True)


def table_rows(output):
    lines = [line.strip("|") for line in output.splitlines() if line.startswith("|")]
    return [tuple(cell.strip() for cell in line.split("|")) for line in lines]


def test_three_modes(orders):
    output = run_example("three_modes.py", orders).stdout

    assert "inferred: qty string, order_ts string" in output
    assert "PERMISSIVE: 6000 rows" in output
    # Of the file's 180 faults, the 17 empty ids fit this schema.
    assert ("parse", "163") in table_rows(output)
    odd = int(dict(table_rows(output))["qty"])
    assert f"clean: {6000 - 163 - odd} rows" in output
    assert "DROPMALFORMED: 5837 rows written\nDROPMALFORMED: 5837 rows counted" in output
    assert "with column pruning: 6000 rows counted" in output
    assert "[MALFORMED_RECORD_IN_PARSING]" in output.partition("FAILFAST:")[2]
    assert not Path("lake/strict").exists()


def test_minimal_etl(orders):
    done = run_example("minimal_etl.py", orders)

    assert "ReadSchema: struct<order_id:string," in done.stdout
    assert "good: 5837 rows" in done.stdout
    assert " |-- order_date: date (nullable = true)" in done.stdout
    assert "beside a damaged file: 5837 rows" in done.stdout
    assert "unfinished.parquet" in done.stderr


def test_drift():
    output = run_example("drift.py", "events").stdout

    assert "lines: 200" in output
    assert "good: 192" in output
    rows = table_rows(output)
    assert rows[-3:] == [("file", "count"), ("day1.json", "1"), ("day2.json", "7")]
    assert sum(int(count) for _, count in rows[rows.index(("reason", "count")) + 1 : -3]) == 8
    assert "new fields: ['channel']\nmissing fields: ['country']" in output


def steps_of(name, engine):
    source = (EXAMPLES / name).read_text().replace("from ingate.", f"from {engine}.")
    exec(source, steps := {"__name__": name})
    return steps


def printed(name, steps, engine, session, source):
    program = steps_of(name, engine)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        for step in steps:
            program[step](session, str(Path(source).resolve()), str(Path(engine).resolve()))
    # The plans differ by design, and so does a count without Spark's column pruning.
    lines = output.getvalue().splitlines()
    return [
        line
        for line in lines
        if line.startswith(("|", " |--", "inferred", "PERM", "clean", "good", "beside", "lines"))
        or line.endswith(("written", "pruning: 6000 rows counted", "']"))
    ]


@pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")
@pytest.mark.filterwarnings("ignore::ingate.errors.IngateWarning")
@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("three_modes.py", ["infer", "count_fields", "permissive", "drop_malformed"]),
        ("minimal_etl.py", ["load", "read_back", "read_past_damage"]),
        ("drift.py", ["keep_raw_lines", "compare_fields"]),
    ],
)
def test_spark_prints_the_same(name, steps, orders, spark, real_spark):
    # Spark passes a byte that is not UTF-8, where ingate finds the record malformed.
    Path(orders).write_text(Path(orders).read_text("utf-8", errors="replace"), "utf-8")
    steps_of("drift.py", "ingate")["write_feed"](Path("events"))
    source = "events" if name == "drift.py" else orders

    ours = printed(name, steps, "ingate", spark, source)

    assert len(ours) > 10
    assert ours == printed(name, steps, "pyspark", real_spark, source)
