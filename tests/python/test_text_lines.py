import pytest
from harness import clean, column, rejects, run_load, run_refused, write

TEXT = ("--format", "text")


@pytest.mark.parametrize(
    ("content", "flags", "expected"),
    [
        ('\ufeffa,"b\n\n c \r\nd\re', (), ['a,"b', "", " c ", "d", "e"]),
        ("\n", (), [""]),
        ("a\nb||||c|", ("--option", "lineSep=||"), ["a\nb", "", "c|"]),
    ],
)
def test_every_line_is_a_record(content, flags, expected):
    run_load(write("in.log", content), "value STRING NOT NULL", *TEXT, *flags)
    assert clean("value", "_source_line") == [(line, i + 1) for i, line in enumerate(expected)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_long_and_invalid_lines_cost_only_themselves(end):
    lines = [b"x" * (i % 50) for i in range(100_000)]
    lines[10] = b"caf\xe9"
    lines[500] = b"y" * 700_000
    lines[70_000] = b"z" * 3_000_000
    write("in.log", end.encode().join(lines))
    run_load("in.log", "value STRING", *TEXT, "--option", "maxRecordBytes=1000000")
    assert rejects("line", "reason") == [(11, "encoding"), (70_001, "too_large")]
    del lines[70_000], lines[10]
    assert column("value") == [line.decode() for line in lines]


def test_the_contract_has_one_string():
    assert "one STRING column" in run_refused(write("in.log", "1\n"), "value INT", *TEXT)
