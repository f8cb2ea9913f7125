"""`ingate infer` and `ingate peek`."""

import random
import re
import runpy
from decimal import Decimal
from pathlib import Path

import pytest
from harness import ROOT, TABLE, clean, column, corpus, load, orders, run, run_json, write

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


def inferred_type(name, values, *flags):
    """The type of a column of these numbers, and the reasons."""
    lines = ["n;s", *(f"{value};x" for value in values)]
    if name.endswith(".json"):
        lines = [f'{{"n":{value}}}' for value in values]
    done = run("infer", write(name, "\n".join(lines) + "\n"), "--ddl", *flags)
    return done.stdout.split()[1].rstrip(","), done.stderr


TEXT_FORMATS = pytest.mark.parametrize("name", ["in.csv", "in.json"])


@TEXT_FORMATS
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1.5", "9007199254740993"], "DECIMAL(21,1)"),
        (["0.125", "-12345678901234567.89", "2.5"], "DECIMAL(20,3)"),
        (["1.5", "900719925474099.37"], "DECIMAL(19,2)"),
        (["1.5", "3.141592653589793238462"], "DECIMAL(35,21)"),
        (["1.5", "3.14159265358979323846264338"], "STRING"),
        (["1.5", "123456789012345678901234567"], "DECIMAL(28,1)"),
        (["7", "1234567890" * 4], "STRING"),
        (["1.5e-7", "9007199254740993"], "STRING"),
    ],
)
def test_numbers_that_a_double_would_round_keep_their_digits(name, values, expected):
    found, reasons = inferred_type(name, values)

    assert found == expected
    assert f'n: {expected}, as DOUBLE would round "{values[1]}" at line' in reasons
    infer_and_load(name)
    assert [Decimal(value) for value in column("n")] == [Decimal(value) for value in values]
    assert inferred_type(name, values, "--spark")[0] == "DOUBLE"


def test_decimal_commas_keep_their_digits():
    infer_and_load(write("in.csv", "n;s\n1,5;x\n12.345.678.901.234.567,89;y\n"))

    assert column("n") == [Decimal("1.5"), Decimal("12345678901234567.89")]


@TEXT_FORMATS
@pytest.mark.parametrize("spelling", ["{!r}", "{:.17g}", "{:.18e}", "{:.18f}"])
def test_printed_doubles_stay_double(name, spelling):
    generator = random.Random(1)
    numbers = [generator.uniform(-1, 1) * 10 ** generator.randrange(-8, 15) for _ in range(5000)]
    values = [spelling.format(n) for n in (0.1 + 0.2, 2.0**-44, 2.0**53, 1e22, *numbers)]

    found, reasons = inferred_type(name, values)

    assert (found, "n:" in reasons) == ("DOUBLE", False)


def test_a_column_is_double_just_if_its_digits_print_again():
    generator = random.Random(2)
    numbers = [
        Decimal(generator.randrange(10**digits) * 10 + 7).scaleb(-generator.randrange(1, digits))
        for digits in range(13, 20)
        for _ in range(200)
    ]
    # A value that is kept comes first, so that the second meets a fast path.
    firsts = [f"{int(n) // 10**3 * 10**3:.{-n.as_tuple().exponent}f}" for n in numbers]
    lines = [[f"c{i}" for i in range(len(numbers))], firsts, map(str, numbers)]
    schema = ingate.infer(write("in.csv", "\n".join(map(",".join, lines)))).schema

    for number, found in zip(numbers, schema.split(", "), strict=True):
        printed = (repr(float(number)), f"{float(number):.{-number.as_tuple().exponent}f}")
        assert found.endswith("DOUBLE") == (number in map(Decimal, printed)), number


@TEXT_FORMATS
def test_a_rare_last_digit_that_is_not_the_closest_is_named(name):
    found, reasons = inferred_type(name, ["0.30000000000000004"] * 50 + ["0.30000000000000005"])

    assert found == "DOUBLE"
    assert 'changes the last digit of "0.30000000000000005"' in reasons


@pytest.mark.parametrize("good_records", [0, 200_000])
def test_a_corrupt_file_can_be_set_aside_and_has_no_vote(good_records):
    write("in/a.json", '{"a": 1}\n')
    write("in/b.json", "[\n" + '{"a": "x", "b": 1},\n' * good_records + '{"a":')
    write("in/c.json", '{"a": 2}\n')
    ignoring = ("--option", "ignoreCorruptFiles=true")

    done = run("infer", "in", "--ddl", *ignoring)

    assert done.stdout == "a INT\n"
    assert re.search(r"^2 records .*\nset aside: .*b\.json", done.stderr)
    assert "b.json" in run("infer", "in", status=3).stderr
    assert "b.json" in run("infer", "in/b.json", *ignoring, status=3).stderr


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("id,_Source_Path\n1,x\n", (1, '{"_Source_Path":"x"}')),
        ('{"id": 1, "_rescued_data": "x"}', (1, '{"_rescued_data":"x"}')),
        ("a,a,_source_line\n1,2,3\n", (1, 2, 3, None)),
    ],
)
def test_a_column_named_like_lineage_loads_under_its_draft(text, row):
    contract, _ = infer_and_load(write("delivery", text))

    assert "ingate adds a column" in contract
    assert [(*clean()[0], *column("_rescued_data"))] == [row]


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
