"""Sessions, functions, errors, and what is not supported."""

import ast
import copy
import inspect
import pydoc
import subprocess
import sys
from pathlib import Path

import pyspark.sql.functions
import pytest
from harness import PATIENCE, ROOT, SCHEMA, orders, write

import ingate
from ingate import errors
from ingate.sql import Row, SparkSession, Window
from ingate.sql import functions as F
from ingate.sql import types as T

IMPLEMENTED = [name for name in F.__all__ if inspect.isfunction(getattr(F, name))]


def test_a_builder_gives_the_running_session_until_it_stops():
    conf = ingate.SparkConf().setAppName("feed").set("spark.executor.memory", "8g")
    builder = SparkSession.builder.master("local[3]").config(conf=conf).enableHiveSupport()
    with builder.config(map={"spark.sql.ansi.enabled": False}).getOrCreate() as spark:
        spark.sparkContext.setLogLevel("WARN")
        assert (spark.sparkContext.appName, spark.sparkContext.defaultParallelism) == ("feed", 3)
        assert SparkSession.builder.config("my.key", 1).getOrCreate() is spark
        assert SparkSession.getActiveSession() is spark
        wanted = {"my.key": "1", "spark.sql.ansi.enabled": "false", "spark.executor.memory": "8g"}
        assert wanted.items() <= spark.conf.getAll.items()
    assert SparkSession.getActiveSession() is None
    with SparkSession.builder.getOrCreate() as spark:
        assert spark.conf.get("spark.sql.ansi.enabled") == "true"


def test_settings_are_checked_and_go_back_to_their_defaults(spark):
    spark.conf.set("spark.sql.caseSensitive", True)
    assert spark.newSession().conf.get("spark.sql.caseSensitive") == "false"
    spark.conf.unset("spark.sql.caseSensitive")
    assert spark.conf.get("spark.sql.caseSensitive") == "false"
    assert spark.conf.get("nope", None) is None
    with pytest.raises(errors.SparkNoSuchElementException):
        spark.conf.get("nope")
    with pytest.raises(errors.IllegalArgumentException):
        spark.conf.set("spark.sql.caseSensitive", "maybe")


def test_paths_and_options_come_in_every_form(spark):
    paths = [write("a.csv", orders([1])), Path(write("b.csv", orders([2])))]
    reader = spark.read.option("HEADER", False).option("sep", ";").option("Sep", None)
    assert [row.id for row in reader.csv(paths, SCHEMA, header=True).collect()] == [1, 2]
    assert spark.read.format("text").option("path", paths[1]).load().count() == 2
    assert spark.read.option("wholetext", True).text(paths[0]).count() == 1
    spark.range(3).write.option("path", Path("one")).save()
    spark.range(2).write.parquet(Path("two"))
    assert spark.read.parquet("one", Path("two")).count() == 5


def test_a_frame_describes_itself(spark, capsys):
    df = spark.createDataFrame(
        [(1, ["a"]), (2, None), (3, [])], "id INT NOT NULL, `t.x` ARRAY<STRING>"
    )
    assert repr(df) == "DataFrame[id: int, t.x: array<string>]"
    assert repr(F.col("a") + 1) == "Column<'(a + 1)'>"
    assert "id" in dir(df)
    assert df.select(df[1]).columns == ["t.x"]
    assert (df.head(), df.head(1), df.tail(1)) == (df.first(), [(1, ["a"])], [(3, [])])
    assert (df.isEmpty(), df[df.id > 3].isEmpty(), df.limit(0).first()) == (False, True, None)
    df.printSchema(1)
    assert capsys.readouterr().out == (
        "root\n |-- id: integer (nullable = false)\n |-- t.x: array (nullable = true)\n\n"
    )
    assert df.persist(ingate.StorageLevel.DISK_ONLY).storageLevel == ingate.StorageLevel.DISK_ONLY
    assert not df.unpersist().is_cached


def test_replace_keeps_the_spelling_of_a_name(spark):
    df = copy.copy(spark.createDataFrame([("a", "a")], "s STRING, t STRING"))
    assert repr(df.replace("a", "b", subset="S").first()) == "Row(s='b', t='a')"


def test_a_notebook_gets_a_table_unless_it_is_switched_off(spark):
    df = spark.createDataFrame([("<b>",)], "tag STRING")
    assert "<td>&lt;b&gt;</td>" in df._repr_html_()
    spark.conf.set("spark.sql.repl.eagerEval.enabled", False)
    assert df._repr_html_() is None


def test_functions_take_pysparks_keywords():
    def keywords(function):
        parameters = inspect.signature(function).parameters.values()
        return ["*" if each.kind is each.VAR_POSITIONAL else each.name for each in parameters]

    differing = {}
    for name in set(IMPLEMENTED) & set(pyspark.sql.functions.__all__):
        ours, theirs = keywords(getattr(F, name)), keywords(getattr(pyspark.sql.functions, name))
        if ours[: len(theirs)] != theirs[: len(ours)] and "*" not in ours + theirs:
            differing[name] = ours, theirs
    assert differing == {}


def test_functions_are_ordinary_ones(spark):
    scope = {}
    exec("from ingate.sql.functions import *", scope)
    assert spark.range(1).select(scope["upper"](scope["lit"]("a")).alias("u")).first() == Row(u="A")
    assert scope["countDistinct"] is F.count_distinct
    assert "lpad(col, len, pad" in pydoc.render_doc(F.lpad, renderer=pydoc.plaintext)
    with pytest.raises(TypeError, match=r"upper.*'col'"):
        F.upper()


@pytest.mark.parametrize(
    "use",
    [
        "df.rdd",
        "df.createOrReplaceTempView('t')",
        "df.writeStream",
        "df.withColumn('s', F.struct('id')).replace(1, 2, 's.id')",
        "df.groupBy().pivot('id')",
        "df.write.saveAsTable('t')",
        "spark.sql('SELECT 1')",
        "spark.readStream",
        "spark.udf",
        "spark.read.jdbc('url', 't')",
        "spark.sparkContext.parallelize([1])",
        "F.udf(str)",
        "F.pandas_udf('long')",
        "F.row_number()",
        "F.sum('id').over(None)",
        "Window.partitionBy('id')",
        "T.StringType('UTF8_LCASE')",
    ],
)
def test_what_is_not_supported_shows_the_way_through_arrow(use, spark):
    scope = {"spark": spark, "df": spark.range(1), "F": F, "T": T, "Window": Window}
    with pytest.raises(errors.PySparkNotImplementedError, match=r"not supported.*Arrow"):
        eval(use, scope)


def test_a_misspelled_name_is_an_attribute_error(spark):
    df = spark.range(1)
    for owner in (spark, spark.read, df, df.write, df.groupBy(), F, T, ingate, ingate.sql):
        assert not hasattr(owner, "selcet")


@pytest.mark.parametrize(
    ("sql", "error", "condition"),
    [
        ("nope", errors.AnalysisException, "UNRESOLVED_COLUMN.WITH_SUGGESTION"),
        ("id +", errors.ParseException, "PARSE_SYNTAX_ERROR"),
        ("1 / id", errors.ArithmeticException, "DIVIDE_BY_ZERO"),
        ("CAST(1e10 AS INT)", errors.ArithmeticException, "CAST_OVERFLOW"),
        ("CAST('read as DATE' AS INT)", errors.NumberFormatException, "CAST_INVALID_INPUT"),
        ("CAST('x' AS DATE)", errors.DateTimeException, "CAST_INVALID_INPUT"),
        ("CAST('x' AS BOOLEAN)", errors.SparkRuntimeException, "CAST_INVALID_INPUT"),
        ("to_date('x', 'yyyy')", errors.DateTimeException, "CANNOT_PARSE_TIMESTAMP"),
        ("array(1)[id + 1]", errors.ArrayIndexOutOfBoundsException, "INVALID_ARRAY_INDEX"),
    ],
)
def test_an_error_has_pysparks_class(sql, error, condition, spark):
    with pytest.raises(ingate.IngateError) as caught:
        spark.range(1).selectExpr(sql).toArrow()
    assert (type(caught.value), caught.value.getCondition()) == (error, condition)


def test_a_missing_path_is_an_analysis_exception(spark):
    with pytest.raises(errors.AnalysisException, match="PATH_NOT_FOUND"):
        spark.read.csv("nope.csv")


@pytest.mark.parametrize(
    ("use", "error"),
    [
        ("df.withColumn('a', 1)", TypeError),
        ("df.select(1)", TypeError),
        ("df.fillna(None)", TypeError),
        ("F.lit(object())", TypeError),
        ("F.lit(2**63)", ValueError),
        ("df.id > 1 and df.id < 3", ValueError),
        ("df.dropna('some')", ValueError),
        ("df.replace(1, 'a')", ValueError),
        ("df.sort('id', ascending=[True, False])", ValueError),
        ("df.id.otherwise(1)", errors.IllegalArgumentException),
        ("F.when(df.id > 1, 1).otherwise(2).otherwise(3)", errors.IllegalArgumentException),
    ],
)
def test_a_wrong_argument_is_refused_at_once(use, error, spark):
    with pytest.raises(error) as caught:
        eval(use, {"df": spark.range(1), "F": F})
    assert isinstance(caught.value, errors.PySparkException)


def test_a_warning_points_at_the_users_line(spark):
    df = spark.read.csv(write("in.csv", orders([1])), "id INT, qty INT", header=True)
    with pytest.warns(errors.IngateWarning, match="name") as caught:
        assert df.count() == 1
    assert [warning.filename for warning in caught] == [__file__]


def test_reading_and_collecting_import_no_large_library():
    program = f"""
import sys
from ingate.sql import SparkSession
from ingate.sql.functions import *
df = SparkSession.builder.getOrCreate().read.csv("in.csv", "{SCHEMA}", header=True)
print(df.filter(col("id") > 1).collect(), {{"numpy", "pandas", "pyarrow"}} & set(sys.modules))
"""
    write("in.csv", orders([1, 2]))
    output = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=PATIENCE)
    assert output == "[Row(id=2, name='item 2', qty=2)] set()\n"


def test_the_wheels_stubs_declare_every_function():
    script = ROOT / "scripts" / "write_function_stubs.py"
    command = [sys.executable, script, ingate._native.__file__, "functions.pyi"]
    subprocess.run(command, timeout=PATIENCE, check=True)
    body = ast.parse(Path("functions.pyi").read_text()).body
    declared = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    assert list(declared) == IMPLEMENTED
    assert ast.unparse(declared["split"].args) == "str: Any, pattern: Any, limit: Any=-1"
