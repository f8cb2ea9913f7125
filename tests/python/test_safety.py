"""However a run ends, the old data stays whole and a rerun gives each record exactly once."""

import contextlib
import signal
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import (
    HEADER,
    INGATE,
    PATIENCE,
    QUARANTINE,
    SCHEMA,
    TABLE,
    TO_TABLE,
    column,
    load,
    orders,
    published,
    records,
    run,
    started,
    wait_until,
    write,
)

OLD = [-3, -1]
OLD_BAD = [-2]
BAD = range(0, sys.maxsize, 100)

INTERRUPTIBLE_PYTHON = f"""
import signal, sys, ingate
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    ingate.load("-", schema={SCHEMA!r}, to={TABLE!r}, write_mode=sys.argv[1])
except KeyboardInterrupt:
    sys.exit(42)
"""


@pytest.fixture
def old():
    load(write("old.csv", orders(OLD + OLD_BAD, bad=OLD_BAD)))
    return published()


def staged(folder=TABLE):
    return list(Path(folder, "_ingate", "staging").rglob("*"))


def feed_until_data_is_staged(process):
    """Send records, and leave the pipe open. Return the text sent."""
    pieces = [HEADER.encode()]
    process.stdin.write(pieces[0])

    def send():
        start = (len(pieces) - 1) * 20_000
        pieces.append(records(range(start, start + 20_000), BAD).encode())
        process.stdin.write(pieces[-1])

    wait_until(lambda: any(file.is_file() and file.stat().st_size for file in staged()), send)
    return b"".join(pieces)


def assert_each_record_once(count, with_old=True):
    """The table and the quarantine hold the ids below `count`, and perhaps the old ones."""
    old, old_bad = (OLD, OLD_BAD) if with_old else ([], [])
    good = pa.chunked_array([old + [i for i in range(count) if i % BAD.step]], pa.int32())
    assert pq.read_table(TABLE, columns=["id"])["id"].sort().equals(good)
    rejected = sorted(int(record.partition(",")[0]) for record in column("record", QUARANTINE))
    assert rejected == [*old_bad, *range(0, count, BAD.step)]
    assert staged(TABLE) == staged(QUARANTINE) == []


@pytest.mark.parametrize(
    ("door", "stop", "mode", "exit_status"),
    [
        ("command", signal.SIGINT, "append", -signal.SIGINT),
        ("command", signal.SIGTERM, "overwrite", -signal.SIGTERM),
        ("command", signal.SIGKILL, "append", -signal.SIGKILL),
        ("command", signal.SIGKILL, "overwrite", -signal.SIGKILL),
        ("python", signal.SIGINT, "append", 42),
    ],
    ids=["Ctrl-C", "SIGTERM", "kill -9 append", "kill -9 overwrite", "KeyboardInterrupt"],
)
def test_a_signal_in_mid_load(old, door, stop, mode, exit_status):
    arguments = ("load", "-", *TO_TABLE, "--write-mode", mode)
    python = (sys.executable, "-c", INTERRUPTIBLE_PYTHON, mode)

    with started(*(python if door == "python" else (INGATE, *arguments))) as process:
        text = feed_until_data_is_staged(process)
        assert pq.read_table(TABLE)["id"].to_pylist() == OLD
        process.send_signal(stop)
        assert process.wait(PATIENCE) == exit_status

    assert published() == old
    assert bool(staged()) == (stop == signal.SIGKILL)

    run(*arguments, stdin=text)

    assert_each_record_once(text.count(b"\n") - 1, with_old=mode == "append")


@pytest.mark.parametrize("mode", ["append", "overwrite"])
@pytest.mark.parametrize("limit", [0, 1000, 5000])
def test_a_full_disk(old, mode, limit):
    arguments = ("load", write("new.csv", orders(range(50_000), BAD)), *TO_TABLE)
    arguments += ("--write-mode", mode)

    done = run(*arguments, launcher=("prlimit", f"--fsize={limit}"), status=1)

    assert "File too large" in done.stderr
    assert (published(), staged()) == (old, [])

    run(*arguments)

    assert_each_record_once(50_000, with_old=mode == "append")


@pytest.mark.usefixtures("old")
@pytest.mark.parametrize("start", [0, 1000], ids=["same records", "other records"])
def test_a_second_run_waits_for_the_first(start):
    write("second.csv", orders(range(start, start + 1000), BAD))

    with started(INGATE, "load", "-", *TO_TABLE) as first:
        wait_until(staged)
        with started(INGATE, "load", "second.csv", *TO_TABLE, "--on-duplicate", "skip") as second:
            assert b"Waiting" in second.stderr.readline()
            first.communicate(orders(range(1000), BAD).encode(), PATIENCE)
            assert (first.returncode, second.wait(PATIENCE)) == (0, 0)

    assert_each_record_once(start + 1000)


def test_runs_race_to_make_one_table_of_the_same_files():
    for i in range(3):
        write(f"{i}.csv", orders(range(i * 20_000, (i + 1) * 20_000), BAD))

    with contextlib.ExitStack() as stack:
        commands = [(INGATE, "load", f"{i % 3}.csv", *TO_TABLE) for i in range(6)]
        processes = [stack.enter_context(started(*command)) for command in commands]
        assert [process.wait(PATIENCE) for process in processes] == [0] * 6

    assert_each_record_once(60_000, with_old=False)
