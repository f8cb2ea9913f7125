"""Where a JSON file's records start and end, and what a broken one costs."""

import codecs
import gzip
import json

import pytest
from harness import (
    QUARANTINE,
    TO_TABLE,
    clean,
    column,
    counts,
    json_lines,
    load,
    load_json,
    orders,
    published,
    refusal,
    rejects,
    run,
    run_json,
    write,
)

import ingate


def order(number, **changes):
    """Its name looks like the end of one record and the start of another."""
    return {"id": number, "name": 'é"}],\n{"id": 0', "qty": number % 7} | changes


def compact(record):
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False)


def pretty(record):
    return json.dumps(record, indent=2, ensure_ascii=False)


# How each record is spelled, and the text before, between and after the records.
LAYOUTS = {
    "lines": (compact, "", "\n", "\n"),
    "lines, CRLF and blanks": (compact, "\r\n", "\r\n\r\n", ""),
    "minified array": (compact, "[", ",", "]"),
    "array, an element a line": (compact, "[\n", ",\n", "\n]\n"),
    "array, opened on the first element's line": (compact, "[", ",\n", "]\n"),
    "array, commas first": (compact, "[ ", "\n, ", "\n]"),
    "pretty array": (pretty, "\n[\n", ",\n", "\n]\n"),
    "pretty documents": (pretty, "", "\n", "\n"),
    "pretty documents, touching": (pretty, "", "", ""),
}
ARRAYS = [name for name in LAYOUTS if "array" in name]


def lay_out(layout, records):
    """A record that is text already is taken as it is."""
    spell, before, between, after = LAYOUTS[layout]
    texts = [each if isinstance(each, str) else spell(each) for each in records]
    return (before + between.join(texts) + after).encode()


def place(data, raw):
    """The line and offset of the bytes."""
    offset = data.index(raw)
    return data.count(b"\n", 0, offset) + 1, offset


@pytest.fixture(params=["file", "gzip", "standard input"])
def deliver(request):
    def load_bytes(data):
        if request.param == "standard input":
            return run_json("load", "-", "--format", "json", *TO_TABLE, stdin=data)
        if request.param == "gzip":
            return run_json("load", write("in.json.gz", gzip.compress(data, 1)), *TO_TABLE)
        return run_json("load", write("in.json", data), *TO_TABLE)

    return load_bytes


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_recognised_and_each_record_has_its_place(layout, deliver):
    records = [order(1), order(2, qty="two"), order(3)]
    first, bad, last = (LAYOUTS[layout][0](record).encode() for record in records)
    data = lay_out(layout, records)

    result = deliver(data)

    assert (result["total"], result["drift"]) == (3, [])
    assert clean() == [tuple(records[0].values()), tuple(records[2].values())]
    assert column("_source_line") == [place(data, first)[0], place(data, last)[0]]
    assert rejects("line", "offset", "raw") == [(*place(data, bad), bad)]


@pytest.mark.parametrize("layout", ["lines", "minified array", "pretty array", "pretty documents"])
def test_places_hold_across_many_blocks(layout, deliver):
    spell = LAYOUTS[layout][0]
    good = spell(order(1, name='},{"id":0,' * 20))
    bad = [spell(order(number, qty="two")) for number in range(8)]
    data = lay_out(layout, [text for each in bad for text in [good] * 2500 + [each]])

    result = deliver(data)

    assert (result["total"], result["clean"]) == (20_008, 20_000)
    raws = [each.encode() for each in bad]
    assert rejects("line", "offset", "raw") == [(*place(data, raw), raw) for raw in raws]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ('{\n  "id": 1\n}', [1]),
        ('{"id": 1,\n "qty": 2}\n{"id": 2}\n', [1, 2]),
        ('{"id": 1}', [1]),
        ('[{"id": 1}, {"id": 2}]\n[{"id": 3}]\n', [1, 2, 3]),
        ('[\n{"id": 1}\n]\n[\n{"id": 2}\n]\n', [1, 2]),
        ('\ufeff[\n{"id": 1}\n]', [1]),
        ("[]", []),
        ("[\n]\n", []),
        ("", []),
    ],
)
def test_small_files(text, ids):
    result = load_json(text)

    assert (column("id"), result.total) == (ids, len(ids))


@pytest.mark.parametrize("position", [0, 1, 2], ids=["first", "middle", "last"])
@pytest.mark.parametrize(
    "broken",
    [
        '{"id": 9, "name": "cut in a str',
        '{"id": 9, "name": "cut in an escape\\',
        '{"id": 9, "name":',
        '{"id": 9, "other": [{"deep": [',
        '{"id": 9',
        '"name": "the start is lost", "qty": 1}',
        '{"id": 9} and more',
        '{"id": 9}}',
        '{"id": 9,, "qty": 1}',
        "\0\0\0\0",
        "[2024-01-15 10:00] a line of a log",
        "42",
    ],
)
def test_a_broken_line_costs_only_itself(broken, position):
    lines = [order(1), order(2)]
    lines.insert(position, broken)

    load_json(json_lines(*lines))

    assert column("id") == [1, 2]
    assert rejects("line", "reason", "raw") == [(position + 1, "syntax", broken.encode())]


def test_a_line_cut_anywhere_costs_only_itself():
    whole = json.dumps(order(9, other=[{"a": None}, -1.5e3, True]))
    stumps = [whole[:length] for length in range(1, len(whole))]

    load_json(json_lines(*(line for stump in stumps for line in (order(1), stump))))

    assert column("id") == [1] * len(stumps)
    assert rejects("line", "record") == [(2 * n, stump) for n, stump in enumerate(stumps, 1)]


@pytest.mark.parametrize("layout", ARRAYS)
@pytest.mark.parametrize("position", [0, 1, 2], ids=["first", "middle", "last"])
@pytest.mark.parametrize("broken", ['{"id": 9, "name": bob}', '{"id" 9}', "null", '"},{"', "[9]"])
def test_a_broken_element_costs_only_itself(broken, position, layout):
    elements = [order(1), order(2)]
    elements.insert(position, broken)
    data, raw = lay_out(layout, elements), broken.encode()

    load_json(data)

    assert column("id") == [1, 2]
    assert rejects("line", "offset", "reason", "raw") == [(*place(data, raw), "syntax", raw)]


@pytest.mark.parametrize("layout", ARRAYS)
@pytest.mark.parametrize("lost", [1, 3, 20], ids=lambda lost: f"{lost} bytes")
def test_a_truncated_array_is_refused(layout, lost):
    source = write("in.json", lay_out(layout, [order(1), order(2)]).rstrip()[:-lost])

    message = str(refusal(source))

    assert "in.json" in message
    assert "truncated" in message


def test_a_truncated_array_on_standard_input_is_refused():
    data = lay_out("minified array", map(order, range(50_000)))[:-1]

    done = run("load", "-", "--format", "json", *TO_TABLE, stdin=data, status=3)

    assert "truncated" in done.stderr
    assert not published()


def test_text_after_the_array_is_not_dropped():
    error = refusal(write("in.json", '[\n{"id": 1}\n]\n{"id": 2}\n'))

    assert "in.json:4" in str(error)


@pytest.mark.parametrize(
    ("text", "options", "ids", "bad"),
    [
        ('{\n"id": 1}\n{"id": 2}', {"multiLine": False}, [2], ["{", '"id": 1}']),
        ('[{"id": 1}, {"id\n{"id": 2}', {"multiLine": False}, [2], ['[{"id": 1}, {"id']),
        ('{"id": 1}{"id": 2} {"id":\n3}', {"multiLine": True}, [1, 2, 3], []),
        ('{"id":\n1}|{"id"|{"id": 3}|', {"lineSep": "|"}, [1, 3], ['{"id"']),
    ],
)
def test_options_overrule_the_guess(text, options, ids, bad):
    load_json(text, **options)

    assert (column("id"), column("record", QUARANTINE)) == (ids, bad)


@pytest.mark.parametrize("layout", ["lines", "minified array", "pretty array", "pretty documents"])
@pytest.mark.parametrize("size", [5000, 5_000_000])
def test_a_record_over_the_limit_is_rejected_with_its_place_and_first_bytes(layout, size):
    records = [order(1), order(2, name="}" * size), order(3)]
    _, large, last = (LAYOUTS[layout][0](record).encode() for record in records)
    data = lay_out(layout, records)

    load_json(data, maxRecordBytes=4096)

    assert (column("id"), column("_source_line")[1]) == ([1, 3], place(data, last)[0])
    expected = (*place(data, large[:1024]), "too_large", large[:1024])
    assert rejects("line", "offset", "reason", "raw") == [expected]


@pytest.mark.parametrize("layout", ["lines", "pretty array"])
@pytest.mark.parametrize("key", ["name", "unknown"])
def test_nesting_stops_at_256(layout, key):
    def nested(depth):
        """The record itself is the first level."""
        return f'{{"id":{depth},"{key}":{"[" * (depth - 1)}{"]" * (depth - 1)}}}'

    load_json(lay_out(layout, map(nested, [256, 257, 200_000, 2])))

    assert column("id") == [256, 2]
    assert column("reason", QUARANTINE) == ["syntax", "syntax"]
    assert all("256" in message for message in column("message", QUARANTINE))


@pytest.mark.parametrize("layout", ["lines", "pretty array"])
@pytest.mark.parametrize(
    ("mark", "codec", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8", None),
        (b"", "cp1252", "windows-1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "UTF-16"),
        (b"", "utf-32-be", "UTF-32BE"),
    ],
    ids=["UTF-8 mark", "windows-1252", "UTF-16", "UTF-32BE"],
)
def test_raw_and_offset_are_in_the_encoding_of_the_file(layout, mark, codec, encoding):
    records = [order(1), order(2, qty="zwölf"), order(3)]
    data = mark + lay_out(layout, records).decode().encode(codec)
    bad = LAYOUTS[layout][0](records[1])
    raw = bad.encode(codec)

    load_json(data, encoding=encoding)

    assert column("name") == [records[0]["name"]] * 2
    assert rejects("offset", "record", "raw") == [(data.index(raw), bad, raw)]


@pytest.mark.parametrize("layout", ["lines", "minified array"])
@pytest.mark.parametrize("key", ["name", "unknown"])
def test_an_invalid_byte_rejects_its_record(layout, key):
    bad = f'{{"id":2,"{key}":"caf?"}}'
    data = lay_out(layout, [order(1), bad, order(3)]).replace(b"?", b"\xe9")

    load_json(data)

    assert column("id") == [1, 3]
    assert rejects("reason", "raw") == [("encoding", bad.encode().replace(b"?", b"\xe9"))]


def test_an_encoding_is_not_guessed():
    error = refusal(write("in.json", json_lines(order(1)).encode("utf-16")))

    assert "encoding=UTF-16" in str(error)


def test_each_file_of_a_folder_has_its_own_layout():
    write("in/a.jsonl", lay_out("lines", [order(1)]))
    write("in/b.JSON", lay_out("pretty array", [order(2)]))
    write("in/c.ndjson.gz", gzip.compress(lay_out("pretty documents", [order(3)])))

    load("in")

    assert column("id") == [1, 2, 3]


def test_a_stray_csv_file_is_named():
    write("in/a.json", json_lines(order(1)))
    write("in/b.json", json_lines(order(2)))
    write("in/stray.csv", orders([3]))

    with pytest.raises(ingate.IngateError, match=r"stray\.csv"):
        load("in")
    assert not published()


@pytest.mark.parametrize("layout", ["lines", "minified array", "pretty array"])
def test_a_delivery_is_loaded_once(layout):
    data = lay_out(layout, [order(1), order(2, qty="two")])
    load_json(data)

    again = load_json(data)
    renamed = refusal(write("copy.json.gz", gzip.compress(data)))
    changed = refusal(write("in.json", lay_out(layout, [order(3)])))

    assert (again.status, counts(again)) == ("nothing_new", (0, 0, 0, 0))
    assert "--on-duplicate" in str(renamed)
    assert "--on-change" in str(changed)
    assert (column("id"), column("value", QUARANTINE)) == ([1], ["two"])


def test_known_records_in_another_layout_are_a_duplicate():
    records = [order(1), order(2)]
    load(write("a.jsonl", lay_out("lines", records)))

    error = refusal(write("b.json", lay_out("minified array", records)))

    assert "--on-duplicate" in str(error)


COMMENTS = pytest.mark.parametrize("comment", ["// export", "/* export */", "# export"])


@COMMENTS
@pytest.mark.parametrize("options", [{}, {"multiLine": True}])
def test_a_comment_before_an_array_that_spans_lines_is_named(comment, options):
    write("in.json", f'{comment}\n[\n {{\n  "id": 1\n }},\n {{"id": 2}}\n]\n')
    message = str(refusal("in.json", "id INT", options=options))
    assert "in.json:1: a comment stands before the array" in message
    assert ("allowComments" in message) == comment.startswith("/")


@COMMENTS
@pytest.mark.parametrize(
    "text", ['{"id":1}\n{"id":2}\n', '[{"id":1},{"id":2}]\n', '{\n"id":1\n}\n{\n"id":2\n}\n']
)
def test_a_comment_before_other_records_costs_only_itself(comment, text):
    load_json(f"{comment}\n{text}", "id INT")
    assert (clean(), rejects("record")) == ([(1,), (2,)], [(comment,)])
