"""Awkward files from suppliers, through the command."""

import base64
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from harness import QUARANTINE, TABLE, clean, column, corpus, run, write

CASES = corpus("supplier_files.jsonl")


def plain(value):
    """Spell a value as the corpus does."""
    if isinstance(value, datetime):
        return str(value.replace(tzinfo=None))
    return str(value) if isinstance(value, (date, Decimal)) else value


def meets(got, expect):
    if "any" in expect:
        return any(meets(got, choice) for choice in expect["any"])
    if "refused" in expect:
        return got["status"] == 3 and not got["clean"] and expect["refused"] in got["message"]
    return got["status"] == 0 and all(got[key] == expect[key] for key in ("clean", "quarantined"))


def test_no_case_is_missing():
    assert len(CASES) == 40


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_supplier_file(case):
    source = write(case["file"], case.get("text") or base64.b64decode(case["base64"]))
    flags = ["--schema", case["schema"], "--to", TABLE, "--fail-above", "100%"]
    for name, value in case["options"].items():
        flags += ["--option", f"{name}={value}"]

    done = run("load", source, *flags, status=None)

    got = {
        "status": done.returncode,
        # The folder is named after the case, and must not supply the expected word.
        "message": done.stderr.replace(str(Path.cwd()), "").lower(),
        "clean": [[plain(value) for value in row] for row in clean()],
        "quarantined": column("line", QUARANTINE),
    }
    assert meets(got, case["expect"]), f"{case['why']}\nexpected {case['expect']}\ngot {got}"
