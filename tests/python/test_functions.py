"""What recorded cases cannot show: refusals that Spark lacks, many rows, and the manual."""

import hashlib
import inspect
import random
import re
import zlib
from pathlib import Path

import pyspark.sql.functions as spark_functions
import pytest

from ingate.errors import PySparkException
from ingate.sql import functions as F

MANUAL = Path(__file__).parents[2] / "docs" / "functions.md"


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("concat(repeat('a', 60), '!') RLIKE '^(a|aa)+$'", "REGEX_TOO_COMPLEX"),
        (r"'a' RLIKE '\\G.'", r"\G is not a supported escape"),
        (r"'a' RLIKE '\\p{javaLowerCase}'", "not a supported class"),
        ("'a' RLIKE '(?<=a+)b'", "lookbehind"),
        ("'a' RLIKE repeat('(', 1000)", "nest too deep"),
        ("'a' RLIKE repeat('[', 1000)", "nest too deep"),
        ("repeat('ab', 2000000000)", "2 GiB"),
        ("lpad('a', 2000000000, 'é')", "2 GiB"),
        ("levenshtein(repeat('a', 40000), repeat('b', 40000))", "would take too long"),
        ("date_add(DATE '2024-01-01', 2147483647)", "DATETIME_OVERFLOW"),
        ("to_date('2024-01-15', 'yyyy-mm-dd')", "For the month, write MM"),
        ("date_format(now(), 'F')", "INVALID_DATETIME_PATTERN"),
        ("format_number(1.5, '#.0')", "takes no pattern"),
        ("format_string('%e', 1.5D)", "%e cannot print"),
        ("assert_true(id > 0)", "'(id > 0)' is not true!"),
    ],
)
def test_refuses(spark, sql, message):
    with pytest.raises(PySparkException, match=re.escape(message)):
        spark.range(1).selectExpr(sql).collect()


@pytest.mark.parametrize(
    "sql",
    [
        "repeat('ab', 200000) RLIKE '^(a|b)*$'",
        "repeat('a', 200000) NOT LIKE '%a%a%a%a%a%a%b%'",
        "size(split(repeat('a1', 200000), '[0-9]')) = 200001",
        "size(array_distinct(split(repeat('a,b,', 100000), ','))) = 3",
    ],
)
def test_takes_long_values(spark, sql):
    assert spark.range(1).selectExpr(sql).first()[0] is True


def test_agrees_with_python_on_a_slice_of_many_rows(spark):
    rng = random.Random(7)
    texts = ["".join(rng.choices("ab,é7 ", k=rng.randrange(12))) for _ in range(5000)]
    rows = [(text, text.split(",")) if i % 7 else (None, None) for i, text in enumerate(texts)]
    checks = {
        "upper(s)": str.upper,
        "trim(s)": lambda s: s.strip(" "),
        "concat(s, '-', s)": lambda s: f"{s}-{s}",
        "regexp_replace(s, '[0-9]+', '#')": lambda s: re.sub("[0-9]+", "#", s),
        "split(s, ',')": lambda s: s.split(","),
        "sort_array(parts)": lambda s: sorted(s.split(",")),
        "element_at(parts, -1)": lambda s: s.split(",")[-1],
        "concat(parts, array('z'))": lambda s: [*s.split(","), "z"],
        "array_join(parts, ',')": lambda s: s,
        "md5(s)": lambda s: hashlib.md5(s.encode()).hexdigest(),
        "crc32(s)": lambda s: zlib.crc32(s.encode()),
    }
    frame = spark.createDataFrame(rows, "s STRING, parts ARRAY<STRING>").offset(3)
    assert [list(row) for row in frame.selectExpr(*checks).collect()] == [
        [None if text is None else check(text) for check in checks.values()] for text, _ in rows[3:]
    ]


def test_listed_functions_have_the_parameters_of_pyspark():
    table = MANUAL.read_text().split("\n\n")[2]
    names = set(re.findall(r"`(\w+)`", table)) - {"map"}
    assert len(names) > 150
    for name in names:
        ours = list(inspect.signature(getattr(F, name)).parameters)
        theirs = list(inspect.signature(getattr(spark_functions, name)).parameters)
        assert ours == theirs[: len(ours)], name
