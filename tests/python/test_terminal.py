"""What reaches the terminal."""

import itertools
import os
import pty
import re
import select

import pytest
from harness import (
    HEADER,
    INGATE,
    PATIENCE,
    TO_TABLE,
    orders,
    records,
    run,
    started,
    wait_until,
    write,
)

# Escape sequences in their 7-bit and 8-bit forms, a bell, a backspace and a right-to-left override.
CODES = "\x1b[2J\x1b]0;title\x07\x9b31m\x08\u202e"
UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.mark.parametrize("output", [(), ("--json",)], ids=["summary", "json"])
@pytest.mark.parametrize(
    ("name", "text", "flags", "status"),
    [
        ("in.csv", orders([1]) + f"2,b,{CODES}\n", (), 0),
        ("in.csv", orders([1]) + f"2,b,{CODES}\n", ("--fail-above", "0"), 3),
        ("in.csv", HEADER + f'2,b,"\r{CODES}"\n', ("--option", "mode=FAILFAST"), 3),
        ("in.csv", f"{CODES}\n" + orders([1]), (), 0),
        ("in.csv", f"id,name,qty,{CODES}\n1,a,1,x\n", (), 0),
        ("in.csv", f"id,name,{CODES}\n1,a,1\n", (), 3),
        (f"{CODES}.csv", orders([1, 2], bad=[2]), (), 0),
        (f"{CODES}.csv.gz", b"\x1f\x8b\x08", (), 3),
    ],
    ids=["value", "budget", "failfast", "title", "drift", "rename", "name", "unreadable name"],
)
def test_control_codes_in_data_are_never_printed(name, text, flags, status, output):
    write(f"in/{name}", text)

    done = run("load", "in", *TO_TABLE, *flags, *output, status=status)

    assert UNPRINTABLE.findall(done.stdout + done.stderr) == []


@pytest.fixture
def terminal():
    """The end that shows what was written, and the end that a program writes to."""
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def shown(screen):
    text = b""
    while select.select([screen], [], [], 0)[0]:
        text += os.read(screen, 65536)
    return text.decode()


def trickle(process):
    """Return a function that sends the process a few more records each time."""
    process.stdin.write(HEADER.encode())
    starts = itertools.count(0, 2000)

    def send():
        start = next(starts)
        process.stdin.write(records(range(start, start + 2000)).encode())

    return send


def test_progress_is_shown_on_a_terminal_and_wiped_at_the_end(terminal):
    screen, device = terminal
    with started(INGATE, "load", "-", *TO_TABLE, stderr=device) as process:
        wait_until(lambda: select.select([screen], [], [], 0)[0], trickle(process))
        summary, _ = process.communicate(timeout=PATIENCE)

    assert process.returncode == 0
    assert re.fullmatch(r"(\r[^\n]*\d records[^\n]*)+\r\x1b\[K", shown(screen))
    assert UNPRINTABLE.findall(summary.decode()) == []


def test_no_progress_is_shown_elsewhere(terminal):
    # The run on a terminal starts later. Once it shows progress, the other would have too.
    screen, device = terminal
    with started(INGATE, "load", "-", *TO_TABLE) as piped:
        send_piped = trickle(piped)
        with started(INGATE, "check", "-", *TO_TABLE[:2], stderr=device) as watched:
            send_watched = trickle(watched)
            wait_until(lambda: shown(screen), lambda: (send_piped(), send_watched()))
        _, errors = piped.communicate(timeout=PATIENCE)

    assert (piped.returncode, errors) == (0, b"")
