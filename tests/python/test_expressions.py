"""What recorded cases cannot show: limits, messages, settings, and many rows against a model."""

import decimal
import functools
import operator
import random

import pyarrow as pa
import pytest

from ingate.errors import ParseException, PySparkException
from ingate.sql import functions as F

LONG = 5_000
SCRAPS = """id 1 1.5 'a' NULL true ( ) ( ) , + - * / < > = :: [ ] . AND NOT IN IS CASE WHEN THEN END
    AS INT CAST( trim( array( struct( coalesce( INTERVAL DAY TO DATE BETWEEN LIKE FROM ` '"""


def column(frame):
    return frame.toArrow().column(0).to_pylist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" OR ".join(f"id = {2 * n}" for n in range(LONG)), [True, False, True]),
        (" AND ".join(f"id != {2 * n}" for n in range(LONG)), [False, True, False]),
        (" + ".join(["id"] * LONG), [0, LONG, 2 * LONG]),
        (" || ".join(["id"] * LONG), [digit * LONG for digit in "012"]),
        (f"id IN ({', '.join(str(2 * n) for n in range(LONG))})", [True, False, True]),
        (
            f"CASE id {' '.join(f'WHEN {LONG - n} THEN {n}' for n in range(LONG))} END",
            [None, 4999, 4998],
        ),
        ("(" * 250 + "id" + ")" * 250, [0, 1, 2]),
        ("nullif(" * 250 + "id" + ", 1)" * 250, [0, None, 2]),
    ],
    ids=["or", "and", "sum", "concat", "in", "case", "parentheses", "nullif"],
)
def test_a_long_expression_works(spark, text, expected):
    assert column(spark.range(3).selectExpr(text)) == expected


def test_an_error_deep_in_branches_is_not_retried_at_each_level(spark):
    text = "".join(f"IF(id > {level}, " for level in range(80)) + "1 DIV (id - id)" + ", 0)" * 80
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        spark.range(200).selectExpr(text).collect()


def test_a_long_chain_of_columns_works(spark):
    even = functools.reduce(operator.or_, (F.col("id") == 2 * n for n in range(LONG)))
    assert column(spark.range(5).filter(even)) == [0, 2, 4]


@pytest.mark.parametrize(
    "text",
    [
        "(" * 100_000 + "id" + ")" * 100_000,
        "NOT " * 100_000 + "true",
        "abs(" * 300 + "id" + ")" * 300,
        "id" + "::int" * 100_000,
        "id" + " / 1 * 1" * 100_000,
    ],
    ids=["parentheses", "not", "calls", "casts", "mixed operators"],
)
def test_deep_sql_is_refused(spark, text):
    with pytest.raises(PySparkException, match=r"EXPRESSION_TOO_DEEP.*256"):
        spark.range(1).selectExpr(text)


@pytest.mark.parametrize(
    ("grow", "times"),
    [
        (operator.neg, 50_000),
        (lambda value: F.when(value == 1, 2).otherwise(value), 60),
        (lambda value: F.nanvl(value, F.lit(0)), 60),
    ],
    ids=["deep", "doubling", "doubling within a function"],
)
def test_a_huge_column_is_refused(spark, grow, times):
    deep = functools.reduce(lambda value, _: grow(value), range(times), F.col("id"))
    with pytest.raises(PySparkException, match="EXPRESSION_TOO_DEEP"):
        spark.range(1).select(deep.alias("deep"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sum(id) OVER (ORDER BY id)", r"UNSUPPORTED_FEATURE.*Window"),
        ("transform(array(id), x -> x + 1)", r"UNSUPPORTED_FEATURE.*Lambdas"),
        ("id IN (SELECT 1)", r"UNSUPPORTED_FEATURE.*Subqueries"),
        ("EXISTS (SELECT * FROM t)", r"UNSUPPORTED_FEATURE.*Subqueries"),
        ("INTERVAL '1 month 1 day'", r"UNSUPPORTED_FEATURE"),
        ("idd", r"no column `idd`\. Did you mean id\? The columns are `id`"),
        ("coalesc(id)", r"no function `coalesc`.*Did you mean coalesce\?"),
        ("int('a\\n' || id)", r'The STRING "a\\n0" cannot be read as INT.*try_cast'),
        ("9223372036854775807 + (id + 1)", r"807 \+ 1 does not fit in BIGINT\. Use try_add"),
        ("id = array(1)", r"In \(id = array\(1\)\): .* BIGINT with ARRAY<INT>"),
    ],
)
def test_an_error_says_what_is_wrong(spark, text, message):
    with pytest.raises(PySparkException, match=message):
        spark.range(1).selectExpr(text).collect()


def test_a_syntax_error_gives_its_place(spark):
    with pytest.raises(ParseException, match=r'At ">" \(line 2, pos 6\).*Expected an expression'):
        spark.range(1).filter("id > 0 AND\n'é' > > 1")


def test_no_scrap_of_sql_does_worse_than_raise(spark):
    words = SCRAPS.split()
    rng = random.Random(1)
    frame = spark.range(2)
    conditions = []
    for _ in range(5_000):
        try:
            frame.selectExpr(" ".join(rng.choices(words, k=rng.randint(1, 6)))).toArrow()
        except PySparkException as error:
            conditions.append(error.getCondition())
    assert all(conditions)
    assert len(conditions) < 4_900


@pytest.mark.parametrize(
    ("key", "value", "condition"),
    [
        ("spark.sql.ansi.enabled", "maybe", "INVALID_CONF_VALUE"),
        ("spark.sql.shuffle.partitions", "many", "INVALID_CONF_VALUE"),
        ("spark.sql.session.timeZone", "Mars/Olympus", "INVALID_TIMEZONE"),
        ("spark.sql.legacy.timeParserPolicy", "legacy", "UNSUPPORTED_FEATURE"),
        ("spark.sql.legacy.interval.enabled", "true", "UNSUPPORTED_FEATURE"),
        ("spark.sql.decimalOperations.allowPrecisionLoss", "false", "UNSUPPORTED_FEATURE"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused(spark, key, value, condition):
    with pytest.raises(PySparkException, match=condition):
        spark.conf.set(key, value)


def test_legacy_time_parsing_is_refused_with_the_patterns_to_use(spark):
    with pytest.raises(PySparkException, match="M/d/yyyy"):
        spark.conf.set("spark.sql.legacy.timeParserPolicy", "LEGACY")


def test_a_setting_for_tuning_is_kept(spark):
    spark.conf.set("spark.sql.adaptive.enabled", "false")
    assert spark.conf.get("spark.sql.adaptive.enabled") == "false"


def mixed_rows(share_of_bad):
    """A slice, so that no column starts at its buffer's start."""
    rng = random.Random(2)

    def values(make):
        return [None if rng.random() < 0.1 else make() for _ in range(3_003)]

    table = pa.table(
        {
            "bad": [rng.random() < share_of_bad for _ in range(3_003)],
            "n": values(lambda: rng.randrange(1, 99)),
            "flag": values(lambda: rng.random() < 0.5),
            "list": values(lambda: [str(rng.randrange(9))] * rng.randrange(3)),
        }
    )
    texts = ["x" if row["bad"] else row["n"] and str(row["n"]) for row in table.to_pylist()]
    return table.append_column("text", pa.array(texts, pa.string())).slice(3)


@pytest.mark.parametrize("share_of_bad", [0, 0.01, 0.5, 0.99, 1])
def test_a_filter_keeps_every_value_of_its_rows(spark, share_of_bad):
    table = mixed_rows(share_of_bad)
    kept = spark.createDataFrame(table).filter("NOT bad").toArrow()
    assert kept.to_pylist() == [row for row in table.to_pylist() if not row["bad"]]


@pytest.mark.parametrize("share_of_bad", [0, 0.01, 0.5, 0.99, 1])
@pytest.mark.parametrize(
    ("text", "if_bad", "otherwise"),
    [
        ("IF(bad, -1, int(text))", -1, lambda row: row["n"]),
        ("coalesce(IF(bad, 'bad', NULL), string(int(text)))", "bad", lambda row: row["text"]),
        ("bad OR int(text) > 50", True, lambda row: row["n"] and row["n"] > 50),
        ("CASE WHEN NOT bad THEN IF(int(text) > 0, list, list) END", None, lambda row: row["list"]),
    ],
)
def test_a_row_raises_nothing_in_a_branch_that_it_skips(
    spark, share_of_bad, text, if_bad, otherwise
):
    table = mixed_rows(share_of_bad)
    expected = [if_bad if row["bad"] else otherwise(row) for row in table.to_pylist()]
    assert column(spark.createDataFrame(table).selectExpr(text)) == expected


@pytest.mark.parametrize(
    ("function", "exact"),
    [
        (F.try_add, operator.add),
        (F.try_subtract, operator.sub),
        (F.try_multiply, operator.mul),
        (F.try_divide, operator.truediv),
        (F.try_mod, operator.mod),
    ],
)
def test_decimals_round_the_exact_result_once(spark, function, exact):
    rng = random.Random(3)

    def numbers():
        precision = rng.choice([5, 18, 38, 38])
        scale = rng.randint(0, precision)
        limits = (10 ** rng.randint(1, precision) for _ in range(200))
        values = [decimal.Decimal(rng.randrange(1 - n, n)).scaleb(-scale) for n in limits]
        return pa.array(values, pa.decimal128(precision, scale))

    def expected(a, b, kind):
        if b == 0 and function in (F.try_divide, F.try_mod):
            return None
        value = exact(a, b).quantize(decimal.Decimal(1).scaleb(-kind.scale), decimal.ROUND_HALF_UP)
        return value if abs(value) < 10 ** (kind.precision - kind.scale) else None

    with decimal.localcontext(decimal.Context(prec=200)):
        for _ in range(30):
            table = pa.table({"a": numbers(), "b": numbers()})
            got = spark.createDataFrame(table).select(function("a", "b")).toArrow().column(0)
            assert got.to_pylist() == [expected(**row, kind=got.type) for row in table.to_pylist()]


def test_a_cast_to_decimal_rounds_the_digits_as_written(spark):
    rng = random.Random(4)
    texts = [f"{rng.randint(-99_999, 99_999) * 5}e{rng.randint(-9, 8)}" for _ in range(5_000)]
    cent = decimal.Decimal("0.01")
    expected = [decimal.Decimal(text).quantize(cent, decimal.ROUND_HALF_UP) for text in texts]
    frame = spark.createDataFrame(pa.table({"text": texts}))
    for value in ("text", "double(text)", "CAST(text AS DECIMAL(38, 12))"):
        assert column(frame.selectExpr(f"CAST({value} AS DECIMAL(20, 2))")) == expected
