"""How a JSON record meets the contract: paths, keys, nulls, exact numbers and lenient syntax."""

import json
from datetime import date, datetime, timezone
from decimal import Decimal

import pytest
from harness import (
    QUARANTINE,
    TABLE,
    clean,
    column,
    counts,
    drift,
    json_lines,
    load,
    load_json,
    refusal,
    rejects,
    write,
)

import ingate

ORDER = """id INT, customer STRUCT<name: STRING, home: STRUCT<zip: INT>>,
    items ARRAY<STRUCT<sku: STRING, quantity: INT>>, grid ARRAY<ARRAY<INT>>,
    stock MAP<STRING, INT>"""
FULL = {
    "id": 1,
    "customer": {"name": "Ann", "home": {"zip": 101}},
    "items": [{"sku": "a", "quantity": 1}, {"sku": "b", "quantity": 2}],
    "grid": [[1], [], [2, 3]],
    "stock": {"north": 5},
}
FULL_ROW = (1, FULL["customer"], FULL["items"], FULL["grid"], [("north", 5)])


def rescued():
    """Parsed strictly: Python would otherwise take NaN and Infinity."""
    texts = column("_rescued_data")
    return [text and json.loads(text, parse_constant=pytest.fail) for text in texts]


@pytest.mark.parametrize(
    ("change", "path", "value"),
    [
        ({"id": "one"}, "id", "one"),
        ({"customer": {"home": {"zip": "N1"}}}, "customer.home.zip", "N1"),
        ({"customer": "Ann"}, "customer", "Ann"),
        ({"items": [{}, None, {"quantity": "two"}]}, "items[2].quantity", "two"),
        ({"items": [{"quantity": 2**31}]}, "items[0].quantity", "2147483648"),
        ({"items": [{}, 7]}, "items[1]", "7"),
        ({"items": {"sku": "a"}}, "items", '{"sku": "a"}'),
        ({"grid": [[1, 2], [3, 4, 4.5]]}, "grid[1][2]", "4.5"),
    ],
)
def test_a_fault_names_its_path(change, path, value):
    load_json(json_lines(FULL, FULL | change, FULL), ORDER)

    assert clean() == [FULL_ROW, FULL_ROW]
    assert rejects("line", "reason", "column", "value") == [(2, "type", path, value)]
    assert column("message", QUARANTINE)[0].startswith(f"{path} ")


def test_a_fault_in_a_map_names_its_key():
    load_json(json_lines(FULL | {"stock": {"north": 1, "south": "none"}}), ORDER)

    [(path, message)] = rejects("column", "message")
    assert path.startswith("stock")
    assert "south" in path
    assert path in message


def test_the_message_lists_every_fault_and_the_summary_groups_them():
    def items(*quantities):
        return {"items": [{"quantity": quantity} for quantity in quantities]}

    result = load_json(json_lines(items("x", 1, "y"), items(1, "z")), ORDER)

    [(first, message), _] = rejects("column", "message")
    assert first == "items[0].quantity"
    assert all(path in message for path in (first, "items[2].quantity"))
    assert [group["count"] for group in result.reject_groups] == [2]


def test_the_first_fault_is_first_in_the_contract_however_deep():
    load_json(json_lines({"items": [{"quantity": "x"}], "grid": 1}), ORDER)

    assert column("column", QUARANTINE) == ["items[0].quantity"]


def test_a_broken_line_leaves_nothing_in_its_neighbours():
    stump = json.dumps(FULL | {"id": 2, "extra": 1})[:-1]

    result = load_json(json_lines(FULL, stump, FULL), ORDER)

    assert (clean(), rescued(), drift(result)) == ([FULL_ROW] * 2, [None] * 2, [])


def test_unknown_keys_are_rescued_under_their_paths_and_are_drift():
    extra = {
        "note": {"a": [1, None, 'q"\n']},
        "customer": {"name": "Ann", "home": {"zip": 101, "floor": 3}},
        "items": [{"color": "red"}, {"sku": "b"}, {"color": None}],
    }

    result = load_json(json_lines(FULL, FULL | extra, FULL), ORDER)

    expected = {
        "note": extra["note"],
        "customer.home.floor": 3,
        "items[0].color": "red",
        "items[2].color": None,
    }
    assert rescued() == [None, expected, None]
    added = ["customer.home.floor", "items[].color", "note"]
    assert sorted(drift(result)) == [("added", path) for path in added]


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ('"x":1,"x":2,"x":1', {"x": 1, "x#2": 2, "x#3": 1}),
        ('"x#2":0,"x":1,"x":2', {"x#2": 0, "x": 1, "x#2#2": 2}),
        ('"s.y":1,"s":{"y":2}', {"s.y": 1, "s.y#2": 2}),
        (r'"x":[{"a" :"\":{", "\u0061":{}}, {"a":3}]', {"x": [{"a": '":{', "a#2": {}}, {"a": 3}]}),
        ('"x":{"x":1,"y":{}},"y":2', {"x": {"x": 1, "y": {}}, "y": 2}),
        (",".join(['"x":1'] * 50), {"x": 1} | {f"x#{n}": 1 for n in range(2, 51)}),
    ],
)
def test_no_rescued_key_comes_twice(members, expected):
    load_json(f'{{"id":1,{members}}}\n' * 2, "id INT, s STRUCT<z: INT>")
    assert rescued() == [expected] * 2


def test_a_rescued_number_keeps_its_digits():
    load_json('{"id": 1, "x": [0.10000000000000000001, 1e400, 123456789012345678901234567890]}')

    [text] = column("_rescued_data")
    digits = ["0.10000000000000000001", "1e400", "123456789012345678901234567890"]
    assert json.loads(text, parse_float=str, parse_int=str) == {"x": digits}


def test_an_object_with_none_of_the_keys_is_rejected():
    load_json(json_lines({"id": None}, {"error": "rate limit"}, {}))

    assert clean() == [(None, None, None)]
    assert column("line", QUARANTINE) == [2, 3]


@pytest.mark.parametrize(
    ("record", "path", "says"),
    [
        ({"id": None, "items": []}, "id", "null"),
        ({"items": []}, "id", "absent"),
        ({"id": 2, "items": [{"sku": "a"}, {"sku": None}]}, "items[1].sku", "null"),
        ({"id": 2, "items": [{}]}, "items[0].sku", "absent"),
    ],
)
def test_the_message_tells_a_null_from_an_absent_key(record, path, says):
    schema = "id INT NOT NULL, items ARRAY<STRUCT<sku: STRING NOT NULL>>"

    load_json(json_lines({"id": 1, "items": [None]}, record), schema)

    assert clean() == [(1, [None])]
    [(reason, where, message)] = rejects("reason", "column", "message")
    assert (reason, where) == ("null", path)
    assert [word for word in ("null", "absent") if word in message] == [says]


@pytest.mark.parametrize(
    ("records", "absent"),
    [
        ([{"id": 1, "ship": None}], []),
        ([{"id": 1}], ["ship"]),
        ([{"id": 1}, {"id": 2, "ship": None}], []),
        ([{"id": 1, "ship": {"city": "Ayr", "zone": None}}], []),
        ([{"id": 1, "ship": {"city": "Ayr"}}], ["ship.zone"]),
    ],
)
def test_a_key_that_never_comes_is_drift_but_a_null_is_not(records, absent):
    result = load_json(json_lines(*records), "id INT, ship STRUCT<city: STRING, zone: INT>")

    assert result.clean == len(records)
    assert drift(result) == [("absent", path) for path in absent]


def test_keys_match_in_any_order_and_letter_case():
    records = [
        {"Order ID": 1, "SHIP": {"Post Code": "a"}},
        {"ship": {"POST_CODE": "b"}, "order_id": 2},
    ]

    result = load_json(json_lines(*records), "order_id INT, ship STRUCT<post_code: STRING>")

    assert clean() == [(1, {"post_code": "a"}), (2, {"post_code": "b"})]
    assert (rescued(), drift(result)) == ([None, None], [])


def test_an_alias_is_the_same_key():
    contract = write("contract.yaml", "columns: [{name: qty, type: INT, aliases: [Menge]}]")
    records = [{"qty": 1}, {"menge": 2}, {"qty": 3, "Menge": 3}, {"qty": 4, "Menge": 5}]

    result = ingate.load(write("in.json", json_lines(*records)), contract=contract, to=TABLE)

    assert (column("qty"), drift(result)) == ([1, 2, 3], [])
    assert rejects("line", "column") == [(4, "qty")]


@pytest.mark.parametrize(
    "record",
    [
        '{"id": 1, "ID": 2}',
        '{"customer": {"name": "a", "name": "b"}}',
        '{"items": [{"sku": "a", "sku": null}]}',
        '{"stock": {"a": 1, "\\u0061": 2}}',
        '{"grid": [[1]], "grid": [[2]]}',
    ],
)
def test_two_values_for_one_key_reject_the_record(record):
    load_json(json_lines(record, FULL), ORDER)

    assert (clean(), column("record", QUARANTINE)) == ([FULL_ROW], [record])


def test_one_nested_date_settles_day_first_for_its_field():
    schema = "visits ARRAY<STRUCT<day: DATE>>, last STRUCT<at: TIMESTAMP>"
    records = [
        {"visits": [{"day": "01/02/2024"}], "last": {"at": "03/04/2024 10:30:00"}},
        {"visits": [{"day": "02/03/2024"}, {"day": "27/04/2025"}]},
        {"last": {"at": "04/30/2024 00:00:00"}},
    ]

    load_json(json_lines(*records), schema)

    assert clean() == [
        ([{"day": date(2024, 2, 1)}], {"at": datetime(2024, 3, 4, 10, 30, tzinfo=timezone.utc)}),
        ([{"day": date(2024, 3, 2)}, {"day": date(2025, 4, 27)}], None),
        (None, {"at": datetime(2024, 4, 30, tzinfo=timezone.utc)}),
    ]


def test_the_date_that_settles_it_may_come_late():
    text = json_lines({"days": ["01/02/2024"]}) * 100_000 + json_lines({"days": ["27/04/2025"]})

    load_json(text, "days ARRAY<DATE>")

    assert column("days") == [[date(2024, 2, 1)]] * 100_000 + [[date(2025, 4, 27)]]


def test_ambiguous_nested_dates_are_refused_until_the_option_says():
    source = write("in.json", json_lines({"ship": {"day": "01/02/2024"}}))
    schema = "ship STRUCT<day: DATE>"

    message = str(refusal(source, schema))
    load(source, schema, options={"dateFormat": "dd/MM/yyyy"})

    assert "ship.day" in message
    assert "dateFormat" in message
    assert clean() == [({"day": date(2024, 2, 1)},)]


@pytest.mark.parametrize(
    ("type_", "fits", "misfits"),
    [
        (
            "BIGINT",
            ["9007199254740993", "9223372036854775807", "-9223372036854775808"],
            ["9223372036854775808", "1.5", "true"],
        ),
        (
            "DECIMAL(38,18)",
            ["0.1", "99999999999999999999.999999999999999999", "-1e-18", '"0.30"'],
            ["1e20", "0.0000000000000000001"],
        ),
        ("DECIMAL(4,2)", ["4.01", "4.500", "1.250e1"], ["4.005", "100"]),
        ("DOUBLE", ["0.5", "-2e3"], ["1e400"]),
        ("BYTE", ["-128"], ["200"]),
    ],
)
def test_a_number_is_exact_or_rejected(type_, fits, misfits):
    text = json_lines(*(f'{{"v": {token}, "all": [{token}]}}' for token in fits + misfits))

    load_json(text, f"v {type_}, all ARRAY<{type_}>")

    numbers = [Decimal(token.strip('"')) for token in fits]
    assert clean() == [(number, [number]) for number in numbers]
    assert rejects("reason", "value") == [("type", token) for token in misfits]


def test_epoch_milliseconds_are_not_taken_for_seconds():
    load_json(json_lines({"at": 1705312800}, {"at": 1705312800000}), "at TIMESTAMP")

    assert column("at") == [datetime(2024, 1, 15, 10, tzinfo=timezone.utc)]
    assert rejects("line", "reason") == [(2, "type")]


@pytest.mark.parametrize("option", [{"nullValue": "N/A"}, {"nullValues": ["-", "N/A"]}])
def test_a_null_word_is_null_at_any_depth(option):
    records = [
        {"id": "N/A", "customer": {"name": "N/A", "home": "N/A"}, "grid": [["N/A", 1], "N/A"]},
        {"id": 2, "customer": {"name": "N/A?"}, "stock": {"N/A": "N/A"}},
    ]

    load_json(json_lines(*records), ORDER, **option)

    assert clean("id", "customer", "grid", "stock") == [
        (None, {"name": None, "home": None}, [[None, 1], None], None),
        (2, {"name": "N/A?", "home": None}, None, [("N/A", None)]),
    ]


def test_a_null_word_does_not_meet_not_null():
    load_json(json_lines({"id": "-"}, {"id": 2}), "id INT NOT NULL", nullValue="-")

    assert (column("id"), rejects("line", "reason")) == ([2], [(1, "null")])


# Each is the text of an object, and the object that it stands for.
LENIENT = {
    "allowComments": ('{/* } " */ "s": /**/ "a//b" /* ] */}', {"s": "a//b"}),
    "allowUnquotedFieldNames": ('{s: "a", n : 1}', {"s": "a", "n": 1}),
    "allowSingleQuotes": ("""{'s': 'a "}" \\'b'}""", {"s": """a "}" 'b"""}),
    "allowNumericLeadingZeros": ('{"n": -007.50}', {"n": -7.5}),
    "allowBackslashEscapingAnyCharacter": ('{"s": "\\$5\\n\\é"}', {"s": "$5\né"}),
    "allowUnquotedControlChars": ('{"s": "a\tb\x01"}', {"s": "a\tb\x01"}),
    "allowNonNumericNumbers": ('{"n": -Infinity}', {"n": float("-inf")}),
}


@pytest.mark.parametrize("frame", ["{}\n{}\n", "[\n{},\n{}\n]"], ids=["lines", "array"])
@pytest.mark.parametrize("option", LENIENT)
def test_lenient_syntax_is_read_and_rescued_as_strict_json(option, frame):
    text, value = LENIENT[option]
    record = f'{{"known": {text}, "unknown": {text}}}'

    load_json(frame.format(record, record), "known STRUCT<s: STRING, n: DOUBLE>", **{option: True})

    assert column("known") == [{"s": None, "n": None} | value] * 2
    # JSON has no such number, so it is kept as a string.
    kept = {"n": "-Infinity"} if option == "allowNonNumericNumbers" else value
    assert rescued() == [{"unknown": kept}] * 2


@pytest.mark.parametrize("option", LENIENT)
def test_lenient_syntax_needs_its_own_option(option):
    text = json_lines({"id": 1}, f'{{"id": 2, "unknown": {LENIENT[option][0]}}}', {"id": 3})

    result = load_json(text, **{name: name != option for name in LENIENT})

    assert (counts(result), rejects("line", "reason")) == ((3, 2, 1, 0), [(2, "syntax")])


def test_a_value_as_deep_as_the_limit_is_typed():
    arrays = 255
    schema = f"v {'ARRAY<' * arrays}INT{'>' * arrays}"
    text = json_lines(*(f'{{"v": {"[" * arrays}{leaf}{"]" * arrays}}}' for leaf in ("1", "true")))

    result = ingate.check(write("in.json", text), schema=schema)

    assert (counts(result), result.reasons) == ((2, 1, 1, 0), {"type": 1})
