"""`ingate infer` and `ingate peek`."""

import re
import runpy
from pathlib import Path

import pytest
from harness import ROOT, TABLE, clean, corpus, load, orders, run, run_json, write

import ingate

SPARKS_READING = {
    "sep": ",",
    "ignoreLeadingWhiteSpace": "false",
    "ignoreTrailingWhiteSpace": "false",
}
INEXPRESSIBLE = {
    "infer/csv-empty-file": "a contract needs a column",
    "infer/csv-header-special-names": "the gate trims the header's names",
    "infer/csv-timestamp-ntz-conf": "it is a session's setting",
}
SPARK_CASES = [case for case in corpus("spark_infer.jsonl") if case["id"] not in INEXPRESSIBLE]


def simple_string(ddl):
    """DDL with plain names, as Spark's simpleString."""
    lowered = re.sub(r"(?<=[ <])[A-Z]{3,}\b", lambda word: word[0].lower(), ddl.strip())
    return "struct<" + re.sub(":? ", ":", lowered.replace(", ", ",")) + ">"


@pytest.mark.parametrize("case", SPARK_CASES, ids=lambda case: case["id"])
def test_the_flag_spark_gives_the_schema_that_spark_gave(case):
    for name, text in case["files"].items():
        write(f"in/{name}", text)
    options = (SPARKS_READING if case["format"] == "csv" else {}) | case["options"]
    flags = [f"--option={name}={value}" for name, value in options.items()]

    done = run("infer", "in", "--spark", "--ddl", *flags, status=None)

    if "error" in case["expect"]:
        assert done.returncode != 0
        assert case["expect"]["error"] in done.stderr
    else:
        assert simple_string(done.stdout) == case["expect"]["schema"], done.stderr


def infer_and_load(*sources):
    contract = run("infer", *sources).stdout
    write("draft.yaml", contract)
    return contract, run_json("load", *sources, "--contract", "draft.yaml", "--to", TABLE)


def test_the_demo_file_loads_under_its_draft():
    runpy.run_path(str(ROOT / "examples" / "partner_orders.py"))["write"](Path("orders.csv"), 1)

    contract, result = infer_and_load("orders.csv")

    assert re.search(r'# qty: 99\.\d% INT, STRING because of "[\w ]+" at line \d+ and', contract)
    assert "- {name: qty, type: INT}" in contract
    assert "- {name: order_ts, type: TIMESTAMP}" in contract
    assert result["total"] == 6000
    assert 5820 <= result["clean"] < 6000


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "in.csv",
            "Export\n\nzip;price;day\n00501;1.234,5;27.04.2025\n10115;N/A;01.05.2025\n",
            [("00501", "1234.5", "2025-04-27"), ("10115", "None", "2025-05-01")],
        ),
        ("in.csv", "1\tx\n2\ty\n", [("1", "x"), ("2", "y")]),
        ("in.csv", "Export\na,a\n1,2\n3,4\n", [("1", "2"), ("3", "4")]),
        ("in.csv", 'day,n\n01/02/2024,"1,250"\n', [("01/02/2024", "1,250")]),
        (
            "in.json",
            '[{"a": 1, "t": "27/04/2025"},\n {"a": 2.5, "t": null}]',
            [("1.0", "2025-04-27"), ("2.5", "None")],
        ),
    ],
)
def test_a_draft_loads_every_record(name, text, expected):
    infer_and_load(write(name, text))

    assert [tuple(map(str, row)) for row in clean()] == expected


def test_nested_json_passes_the_gate_under_its_draft():
    record = '{"id": %s, "items": [{"day": "27/04/2025", "n": %s}], "by_id": {"k%d": 1.5}}\n'
    write("in.json", "".join(record % (i, '"two"' if i == 7 else 1, i) for i in range(1500)))
    contract = run("infer", "in.json").stdout

    result = run_json("check", "in.json", "--contract", write("draft.yaml", contract))

    assert 'items[].n: 99.9% INT, STRING because of "two" at line 8\n' in contract
    assert '{name: items, type: "ARRAY<STRUCT<day: DATE, n: INT>>"}' in contract
    assert '{name: by_id, type: "MAP<STRING, DOUBLE>"}' in contract
    assert (result["clean"], result["quarantined"]) == (1499, 1)


def test_files_share_their_columns_by_name():
    write("in/a.csv", "Order ID,qty\n1,1\n2,2\n")
    write("in/b.csv", "qty;order_id\ntwo;3\n")

    contract, result = infer_and_load("in")

    assert re.search(r'because of "two" at line 2 of \S+/b.csv\n', contract)
    assert (result["quarantined"], clean()) == (1, [(1, 1), (2, 2)])


def test_names_and_values_stay_text():
    names = [
        "null",
        "a: b # c",
        "x\ny: 1",
        "\x1b[31m",
        "q\\",
        "{}",
        "a\u202eb",
        "l\u2028m",
        "n\x85o",
    ]
    header = ",".join(f'"{name}"' for name in names)
    good = ",".join("1" * len(names))
    write("in.csv", f'{header}\n{good}\n{good}\n"\x1b[2J\nto: x"{good[1:]}\n')

    contract, result = infer_and_load("in.csv")

    assert contract.replace("\n", "").isprintable()
    assert result["quarantined"] == 1
    assert clean(*names) == [(1,) * len(names)] * 2


def test_ddl_alone_goes_to_standard_output():
    done = run("infer", "-", "--ddl", stdin=orders(range(10), bad={3}))

    assert done.stdout == "id INT, name STRING, qty INT\n"
    assert 'qty: 90.0% INT, STRING because of "two" at line 5\n' in done.stderr


@pytest.mark.parametrize(
    ("text", "flags", "status", "message"),
    [
        ("", [], 3, "UNABLE_TO_INFER_SCHEMA"),
        (b"Gr\xf6\xdfe\n1\n", [], 3, "option encoding"),
        ("a\n1\n", ["--option", "samplingRatio=0"], 2, "samplingRatio"),
        ("a\n1\n", ["--option", "preferDates=true"], 2, "Did you mean preferDate?"),
    ],
)
def test_what_cannot_be_inferred_is_named(text, flags, status, message):
    assert message in run("infer", write("in.csv", text), *flags, status=status).stderr


def test_python_gives_what_load_takes():
    source = write("in.csv", "1;x\nN/A;y\n3;z;z\n")

    draft = ingate.infer(source, threads=1)
    load(source, draft.schema, options=draft.options)

    assert (draft.records, draft.bad_records, clean()) == (3, 1, [(1, "x"), (None, "y")])
    assert str(draft) == run("infer", source).stdout
    with pytest.raises(ingate.UsageError, match="samplingRatio"):
        ingate.infer(source, options={"samplingRatio": 2})


def peek(*arguments, **keywords):
    return [
        " ".join(line.split()) for line in run("peek", *arguments, **keywords).stdout.split("\n")
    ]


def test_peek_counts_the_records_of_each_width():
    lines = peek(write("in.csv", 'Title\na;b\n1;2\n3;4\n5;6;7\n"8;9\n10;11\n'), "--lines", "2")

    assert list(filter(None, lines[1:])) == [
        "1 | Title",
        "2 | a;b",
        'CSV with the separator ";"',
        'line 1 is a title: "Title"',
        "line 2 is the header",
        "records first line",
        "2 fields 3 3",
        "3 fields 1 5",
        "broken: quote 1 6",
    ]


def test_peek_counts_keys():
    lines = peek("-", stdin='{"a":{"x":1,"y":2}}\n{"a":\n{"a":1,"b":2}\n{"b":2}\n')

    assert lines[-4:] == ["1 key 2 1", "2 keys 1 3", "broken: syntax 1 2", ""]


def test_peek_shows_the_lines_of_a_file_that_it_cannot_read():
    assert '1 | [{"a":1},' in peek(write("in.json", '[{"a":1},\n{"a":'), status=3)
