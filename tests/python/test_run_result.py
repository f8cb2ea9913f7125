"""What a run tells its caller: the result, the summary, the exit status and the run record."""

import pickle
import re
from pathlib import Path

import pytest
from harness import (
    HEADER,
    QUARANTINE,
    SCHEMA,
    TABLE,
    TO_TABLE,
    clean,
    column,
    counts,
    load,
    load_text,
    orders,
    published,
    records,
    refusal,
    run,
    run_json,
    run_records,
    write,
)

import ingate

# 2,000 records, of which 30 hold a word for a number and 10 are short.
DIRTY = orders(range(1990), bad=range(30)) + "1,short\n" * 10
VERDICT = {
    "status": "loaded",
    "total": 2000,
    "clean": 1960,
    "quarantined": 40,
    "dropped": 0,
    "bad_pct": 2.0,
    "alert_triggered": True,
    "reasons": {"type": 30, "field_count": 10},
    "drift": [],
}


@pytest.mark.parametrize("verb", ["load", "check"])
@pytest.mark.parametrize("door", ["command", "python"])
def test_every_door_gives_the_same_result(door, verb):
    write("in.csv", DIRTY)

    if door == "command":
        result = run_json(verb, "in.csv", *TO_TABLE)
    else:
        result = vars(getattr(ingate, verb)(Path("in.csv"), schema=SCHEMA, to=Path(TABLE)))

    assert {key: result[key] for key in VERDICT} == VERDICT
    assert result["run_id"]
    assert isinstance(result["seconds"], float)
    [file] = result["files"]
    assert (file["path"], file["total"]) == (str(Path("in.csv").resolve()), 2000)
    assert (len(clean()), len(column("line", QUARANTINE))) == (
        (1960, 40) if verb == "load" else (0, 0)
    )


def test_the_summary_is_short_and_adds_up():
    done = run("load", write("in.csv", DIRTY), *TO_TABLE)

    assert re.findall(r"^ +([\d,]+) (\w+)", done.stdout, re.MULTILINE) == [
        ("2,000", "records"),
        ("1,960", "clean"),
        ("40", "quarantined"),
        ("30", "type"),
        ("10", "field_count"),
    ]
    assert QUARANTINE in done.stdout
    assert len(done.stdout.splitlines()) < 15


def test_the_summary_adds_up_with_more_kinds_of_fault_than_it_lists():
    names = [f"c{i}" for i in range(30)]
    lines = [",".join("x" if name == bad else "1" for name in names) for bad in names]

    result = load_text("\n".join([",".join(names), *lines]), ", ".join(f"{n} INT" for n in names))

    listed = re.findall(r"^ +(\d+) (?:type|others)", str(result), re.MULTILINE)
    assert len(listed) < 30
    assert sum(map(int, listed)) == 30


def test_lines_that_are_not_records_are_counted_apart():
    text = "Weekly report\n" + HEADER + "1,a,1\n\n,,\n# note\n" + HEADER + "2,b,2\n"

    result = load_text(text, comment="#")

    assert counts(result) == (2, 2, 0, 0)
    assert result.files[0]["skipped_lines"] == {"title": 1, "header": 2, "comment": 1, "blank": 2}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("absent.csv", *TO_TABLE), 1, "absent.csv"),
        (("absent/*.csv", *TO_TABLE), 1, "absent/*.csv"),
        (("in.csv", "--to", TABLE), 2, "schema"),
        (("in.csv", "--schema", SCHEMA), 2, "--to"),
        (TO_TABLE, 2, "source"),
        (("in.csv", "--schema", "id INTT", "--to", TABLE), 2, "INTT"),
        (("in.csv", "--schema", "@absent.ddl", "--to", TABLE), 2, "absent.ddl"),
        (("in.csv", "--schema", "_source_line INT", "--to", TABLE), 2, "_source_line"),
        (("in.csv", *TO_TABLE, "--contract", "absent.yaml"), 2, "absent.yaml"),
        (("in.csv", *TO_TABLE, "--colour"), 2, "--colour"),
        (("in.csv", *TO_TABLE, "--option", "sep"), 2, "KEY=VALUE"),
        (("in.csv", *TO_TABLE, "--option", "nulValue=NA"), 2, "nullValue"),
        (("in.csv", *TO_TABLE, "--option", "mode=FAILFST"), 2, "FAILFAST"),
        (("in.csv", *TO_TABLE, "--option", "timeZone=Mars/Olympus"), 2, "Mars/Olympus"),
        (("in.csv", *TO_TABLE, "--option", "encoding=klingon"), 2, "klingon"),
        (("in.csv", *TO_TABLE, "--fail-above", "lots"), 2, "lots"),
        (("in.csv", *TO_TABLE, "--write-mode", "upsert"), 2, "overwrite"),
        (("in.csv", *TO_TABLE, "--threads", "0"), 2, "threads"),
        (("in.csv", *TO_TABLE, "--fail-above", "0"), 3, "--fail-above"),
        (("in.csv", *TO_TABLE, "--option", "mode=FAILFAST"), 3, "in.csv:3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_has_its_exit_status_and_names_the_cause(arguments, status, cause):
    write("in.csv", orders(range(4), bad=[1]))

    assert cause.lower() in run("load", *arguments, status=status).stderr.lower()
    assert not published()


@pytest.mark.parametrize(
    ("source", "keywords", "error"),
    [
        ("absent.csv", {}, ingate.IngateError),
        ("in.csv", {"write_mode": "upsert"}, ingate.UsageError),
        ("in.csv", {"fail_above": 0}, ingate.DeliveryRefused),
    ],
)
def test_python_raises_an_error_for_each_exit_status(source, keywords, error):
    write("in.csv", DIRTY)

    with pytest.raises(ingate.IngateError) as caught:
        load(source, **keywords)

    assert caught.type is error
    assert caught.value.condition.isupper()


def test_a_refusal_survives_the_trip_from_a_worker_process():
    error = refusal(write("in.csv", DIRTY), fail_above=0)

    copy = pickle.loads(pickle.dumps(error))

    assert (str(copy), counts(copy.result)) == (str(error), (2000, 1960, 40, 0))


def test_a_refusal_prints_its_result_and_leaves_a_record_with_sample_rejects():
    write("in.csv", HEADER + "1,a,two\n" + records([2]) + "3,short\n")

    result = run_json("load", "in.csv", *TO_TABLE, status=3)

    [record] = run_records()
    assert result["status"] == record["status"] == "refused"
    assert result["run_id"] == record["run_id"]
    assert [(s["line"], s["reason"], s["record"]) for s in record["samples"]] == [
        (2, "type", "1,a,two"),
        (4, "field_count", "3,short"),
    ]


def test_the_run_record_holds_the_header_and_the_settled_options():
    result = load_text("Qty;ID;Name\n5;1;a\n")

    [record] = run_records()
    [file] = record["files"]
    assert record["run_id"] == result.run_id
    assert (file["header"], file["options"]["sep"]) == (["Qty", "ID", "Name"], ";")
    assert file["identity"]


@pytest.mark.parametrize(
    ("flags", "status"),
    [(("--schema", SCHEMA), 0), (TO_TABLE, 0), ((*TO_TABLE, "--fail-above", "1%"), 3)],
)
def test_check_writes_nothing(flags, status):
    run("check", write("in.csv", DIRTY), *flags, status=status)

    assert list(Path().iterdir()) == [Path("in.csv")]


def test_check_knows_what_the_table_holds_and_leaves_it_alone():
    load_text(DIRTY)
    before = sorted(Path().rglob("*"))

    assert ingate.check("in.csv", schema=SCHEMA, to=TABLE).status == "nothing_new"
    assert sorted(Path().rglob("*")) == before


def test_the_command_and_the_package_have_one_version():
    assert run("--version").stdout == f"ingate {ingate.__version__}\n"
