"""`createDataFrame`: frames of Python's values, of pandas frames and of Arrow streams."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ingate import _native
from ingate.errors import PySparkTypeError, PySparkValueError
from ingate.sql import _arguments, _pandas
from ingate.sql._inference import Inference
from ingate.sql.dataframe import DataFrame
from ingate.sql.types import (
    DataType,
    StructField,
    StructType,
    TimestampNTZType,
    TimestampType,
    _parse_datatype_json_string,
)

if TYPE_CHECKING:
    from ingate.sql.session import SparkSession


def create_frame(
    spark: SparkSession, data: Any, schema: DataType | str | Sequence[str] | None, any_number: bool
) -> DataFrame:
    if isinstance(data, DataFrame):
        raise PySparkTypeError("[INVALID_TYPE] The data is a DataFrame already.")
    if isinstance(schema, str):
        json = _native.parse_type(schema, spark._settings.timestamp_ntz)
        schema = _parse_datatype_json_string(json)
    kind = schema if isinstance(schema, DataType) else None
    names = [] if isinstance(schema, DataType | None) else _arguments.names("schema", schema)

    package = type(data).__module__.partition(".")[0]
    if package == "numpy":
        data = _pandas.from_numpy(data)
    elif package == "pandas":
        data = _pandas.from_pandas(spark, data, kind)
    if hasattr(data, "__arrow_c_stream__"):
        return _renamed(_from_arrow(spark, data, kind), names)

    if not isinstance(data, Iterable):
        raise _arguments.wrong_type("data", data, "a list of rows, or a pandas or Arrow table")
    if kind is None:
        return _inferred(spark, list(data), names)
    rows = list(data) if isinstance(kind, StructType) else [(value,) for value in data]
    return _from_rows(spark, rows, _as_struct(kind), any_number=any_number)


def _as_struct(kind: DataType) -> StructType:
    return kind if isinstance(kind, StructType) else StructType([StructField("value", kind)])


def _from_rows(
    spark: SparkSession,
    rows: list[Any],
    schema: StructType,
    *,
    any_number: bool = False,
    by_name: bool = False,
) -> DataFrame:
    return DataFrame(spark._settings.from_rows(rows, schema.json(), any_number, by_name), spark)


def _inferred(spark: SparkSession, rows: list[Any], names: list[str]) -> DataFrame:
    as_structs = spark.conf.get("spark.sql.pyspark.inferNestedDictAsStruct.enabled", None)
    inference = Inference(spark._settings.timestamp_ntz, as_structs == "true")
    schema = inference.of_rows(rows)
    # Spark would lay the names over the sorted keys, and so swap the columns.
    if isinstance(rows[0], dict) and sorted(names) == sorted(schema.names):
        schema = StructType(schema[name] for name in names)
    return _renamed(_from_rows(spark, rows, schema, by_name=inference.by_name), names)


def _renamed(df: DataFrame, names: list[str]) -> DataFrame:
    _check_width(len(df.columns) >= len(names), df, len(names))
    return df.toDF(*names, *df.columns[len(names) :]) if names else df


def _check_width(fits: bool, df: DataFrame, width: int) -> None:
    if not fits:
        raise PySparkValueError(
            f"[AXIS_LENGTH_MISMATCH] The schema has {width} columns, the data {len(df.columns)}."
        )


def _from_arrow(spark: SparkSession, data: Any, kind: DataType | None) -> DataFrame:
    df = DataFrame(spark._settings.from_arrow(data.__arrow_c_stream__()), spark)
    if kind is None:
        # As in Spark, a time without a zone is one in the session's.
        keep = spark._settings.timestamp_ntz
        return df if keep else _pandas.retyped(df, TimestampNTZType(), TimestampType())
    schema = _as_struct(kind)
    _check_width(len(df.columns) == len(schema), df, len(schema))
    zoned = [not _pandas.holds(field.dataType, TimestampNTZType) for field in schema]
    df = _pandas.retyped(df, TimestampNTZType(), TimestampType(), zoned).toDF(*schema.names)
    if df.schema == schema:
        return df
    # A cast could round. This way each value is checked.
    return _from_rows(spark, list(map(tuple, df.collect())), schema, any_number=True, by_name=True)
