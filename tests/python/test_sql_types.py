"""Types, Rows and signatures, beside PySpark's own. None of this needs a JVM."""

import copy
import inspect
import pickle

import pyspark
import pyspark.errors
import pyspark.sql
import pyspark.sql.conf
import pytest

import ingate
import ingate.sql
from ingate import errors
from ingate.sql import Row
from ingate.sql import types as T
from ingate.sql.conf import RuntimeConfig

TYPES = [
    *(f"{name}Type()" for name in ("Null", "Boolean", "Byte", "Short", "Integer", "Long")),
    *(f"{name}Type()" for name in ("Float", "Double", "String", "Binary", "Date", "Timestamp")),
    *(f"{name}Type()" for name in ("TimestampNTZ", "DayTimeInterval", "YearMonthInterval")),
    "DayTimeIntervalType(0)",
    "DayTimeIntervalType(1, 2)",
    "YearMonthIntervalType(1)",
    "DecimalType()",
    "DecimalType(38, 18)",
    "ArrayType(ArrayType(IntegerType(), False))",
    "MapType(StringType(), StructType([StructField('a', DateType())]), False)",
    "StructType()",
    "StructType().add('a b\\n`', 'long', False).add(StructField('é', ArrayType(DecimalType())))",
]


def both(source):
    return eval(source, vars(T)), eval(source, vars(pyspark.sql.types))


@pytest.mark.parametrize("source", [*TYPES, "VarcharType(3)", "CharType(2)", "VariantType()"])
def test_a_type_is_spelled_as_in_pyspark(source):
    ours, theirs = both(source)
    for spelling in ("__repr__", "typeName", "simpleString", "jsonValue", "json"):
        assert getattr(ours, spelling)() == getattr(theirs, spelling)()
    assert T._parse_datatype_json_string(theirs.json()) == ours
    assert pickle.loads(pickle.dumps(ours)) in {ours}


@pytest.mark.parametrize("source", TYPES)
def test_a_schema_is_printed_as_in_pyspark_and_survives_the_engine(source, spark):
    ours, theirs = both(f"StructType([StructField('x', {source})])")
    for depth in (0, 1, 2):
        assert ours.treeString(depth) == theirs.treeString(depth)
    assert spark.createDataFrame([], ours).schema == ours
    assert T.DataType.fromDDL(ours.toDDL()).toNullable() == ours.toNullable()


@pytest.mark.parametrize(
    ("ddl", "simple"),
    [
        ("INT", "int"),
        ("int int", "struct<int:int>"),
        ("interval interval day to second", "struct<interval:interval day to second>"),
        ("a: void, A decimal", "struct<a:void,A:decimal(10,0)>"),
        ("struct<>", "struct<>"),
        ("map<string, array<long>>", "map<string,array<bigint>>"),
        ("`a,b` DATE COMMENT 'x'", "struct<a,b:date>"),
    ],
)
def test_ddl_is_a_type_or_columns(ddl, simple):
    assert T._parse_datatype_string(ddl).simpleString() == simple


def test_ddl_follows_the_sessions_timestamp_type(spark):
    spark.conf.set("spark.sql.timestampType", "TIMESTAMP_NTZ")
    found = T.StructType.fromDDL("a TIMESTAMP, b TIMESTAMP_LTZ")
    assert found.simpleString() == "struct<a:timestamp_ntz,b:timestamp>"


def test_wrong_ddl_is_a_parse_exception():
    with pytest.raises(errors.ParseException, match="Did you mean INTEGER") as caught:
        T.DataType.fromDDL("id INTEGR")
    assert caught.value.getCondition() == caught.value.getErrorClass() == "UNSUPPORTED_DATATYPE"


def test_a_struct_is_a_sequence_of_fields():
    schema = T.StructType.fromDDL("id INT NOT NULL, `a b` STRING").add("c", "date")
    assert schema.fieldNames() == schema.names == ["id", "a b", "c"]
    assert schema["id"] == schema[0] == T.StructField("id", T.IntegerType(), False)
    assert schema[:2].toDDL() == "id INT NOT NULL,`a b` STRING"
    with pytest.raises(KeyError):
        schema["nope"]


@pytest.mark.parametrize(
    "use",
    [
        "repr(row)",
        "(row.b.c, row['a'], row[-1][0], row[:1], len(row))",
        "('a' in row, 1 in row, 'x' in Row('x'))",
        "(row.asDict(True), list(row.asDict()), row.__fields__)",
        "repr((Row('x', 'y'), Row('x', 'y')(1, 2), Row()))",
        "row == (1, ([(2,)],))",
        "row.nope",
        "row['nope']",
        "setattr(row, 'a', 2)",
        "Row(1, a=2)",
        "Row('x')(1, 2)",
        "Row(1).asDict()",
    ],
)
def test_a_row_behaves_as_pysparks(use):
    def outcome(kind):
        try:
            return repr(eval(use, {"Row": kind, "row": kind(a=1, b=kind(c=[kind(d=2)]))}))
        except Exception as error:
            return type(error).__name__

    assert outcome(Row) == outcome(pyspark.sql.Row)


def test_collected_rows_are_plain_and_independent(spark):
    first, second = spark.range(2).collect()
    assert type(first) is Row
    assert hash(first) == hash((0,))
    for clone in (copy.deepcopy(second), pickle.loads(pickle.dumps(second))):
        assert repr(clone) == "Row(id=1)"
    first.__fields__ = ["other"]
    assert (first.other, second.id) == (0, 1)


CLASSES = [
    *((getattr(ingate.sql, name), getattr(pyspark.sql, name)) for name in ingate.sql.__all__[:8]),
    (ingate.sql.SparkSession.Builder, pyspark.sql.SparkSession.Builder),
    (RuntimeConfig, pyspark.sql.conf.RuntimeConfig),
]


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, repr(each.default)) for each in found]


@pytest.mark.parametrize(("ours", "theirs"), CLASSES, ids=lambda kind: kind.__name__)
def test_each_of_pysparks_methods_is_there_or_is_known_to_lack(ours, theirs):
    lacking = set(vars(ours).get("_LACKING", "").split())
    assert not lacking & set(dir(ours))
    public = {name for name in dir(theirs) if not name.startswith("_")}
    assert public - lacking - set(dir(ours)) <= {"sparkContext", "sparkSession"}
    for name in public & set(dir(ours)):
        method = inspect.getattr_static(theirs, name)
        if inspect.isfunction(method):
            assert parameters(getattr(ours, name)) == parameters(method), name
            assert getattr(ours, name).__doc__, name


def test_the_errors_derive_from_one_another_as_pysparks_do():
    for name in set(pyspark.errors.__all__) & set(dir(errors)):
        ours = {base.__name__ for base in getattr(errors, name).__mro__}
        assert {base.__name__ for base in getattr(pyspark.errors, name).__mro__} <= ours
        assert "IngateError" in ours


def test_the_storage_levels_are_pysparks():
    for name in filter(str.isupper, dir(pyspark.StorageLevel)):
        ours, theirs = getattr(ingate.StorageLevel, name), getattr(pyspark.StorageLevel, name)
        assert (repr(ours), str(ours)) == (repr(theirs), str(theirs))
