"""What the tests share. Each test runs in an empty folder, and loads into `table` there."""

import contextlib
import json
import subprocess
import sysconfig
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import ingate

ROOT = Path(__file__).parents[2]
INGATE = Path(sysconfig.get_path("scripts"), "ingate")

SCHEMA = "id INT, name STRING, qty INT"
HEADER = "id,name,qty\n"
TABLE = "table"
QUARANTINE = "table_quarantine"
TO_TABLE = ("--schema", SCHEMA, "--to", TABLE)
LINEAGE = ["_ingest_ts", "_ingest_date", "_source_path", "_source_line", "_rescued_data"]

# Only a hang lasts this long.
PATIENCE = 60


def corpus(name):
    lines = (ROOT / "tests" / "corpus" / name).read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def records(ids, bad=()):
    """Lines that fit SCHEMA, but for a word as the qty of the ids in `bad`."""
    return "".join(f"{i},item {i},{'two' if i in bad else i % 7}\n" for i in ids)


def orders(ids, bad=()):
    return HEADER + records(ids, bad)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def load(source, schema=SCHEMA, **keywords):
    """`ingate.load` into TABLE, however many records are bad."""
    return ingate.load(source, schema=schema, **{"to": TABLE, "fail_above": "100%"} | keywords)


def load_text(content, schema=SCHEMA, **options):
    return load(write("in.csv", content), schema, options=options)


def json_lines(*records):
    """Text is taken as it is, so that it may be broken."""
    return "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in records)


def load_json(content, schema=SCHEMA, **options):
    return load(write("in.json", content), schema, options=options)


def refusal(source, schema=SCHEMA, **keywords):
    """The error of a load that must be refused, and must publish nothing."""
    before = published()
    with pytest.raises(ingate.DeliveryRefused) as caught:
        load(source, schema, **keywords)
    assert published() == before
    return caught.value


def run(*arguments, stdin=b"", status=0, launcher=()):
    """Run the command, which must exit with `status` unless that is None."""
    done = subprocess.run(
        [*launcher, INGATE, *arguments],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=PATIENCE,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert status in (None, done.returncode), done.stderr
    return done


def run_json(*arguments, **keywords):
    return json.loads(run(*arguments, "--json", **keywords).stdout)


@contextlib.contextmanager
def started(*command, **streams):
    """A process that waits for its standard input, and does not outlive the test."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes | streams) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, meanwhile=lambda: time.sleep(0.005)):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        meanwhile()


def parquet_files(folder):
    return sorted(Path(folder).rglob("*.parquet"))


def published():
    """The content of every file that a reader of the table or the quarantine would see."""
    return {file: file.read_bytes() for file in parquet_files(TABLE) + parquet_files(QUARANTINE)}


def rows(folder, *columns):
    """Tuples in load order. By default they hold every column but the lineage."""
    found = []
    for file in parquet_files(folder):
        table = pq.ParquetFile(file).read(columns or None)
        names = columns or [name for name in table.column_names if name not in LINEAGE]
        found += zip(*(table[name].to_pylist() for name in names), strict=True)
    return found


def clean(*columns):
    return rows(TABLE, *columns)


def rejects(*columns):
    return rows(QUARANTINE, *columns)


def column(name, folder=TABLE):
    return [value for (value,) in rows(folder, name)]


def counts(result):
    return result.total, result.clean, result.quarantined, result.dropped


def drift(result):
    return [(entry["kind"], entry["column"]) for entry in result.drift]


def run_records():
    files = sorted(Path(TABLE, "_ingate", "runs").iterdir())
    return [json.loads(file.read_bytes()) for file in files]
