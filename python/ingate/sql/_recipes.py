"""The methods of DataFrame that are written in terms of its others."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, Any

from ingate._unsupported import refuse
from ingate.errors import AnalysisException, PySparkTypeError, PySparkValueError
from ingate.sql._arguments import Missing
from ingate.sql.column import Column, _call, _column
from ingate.sql.functions import col, lit
from ingate.sql.types import BooleanType, DataType, NullType, NumericType, StringType, _quoted

if TYPE_CHECKING:
    from ingate.sql.dataframe import DataFrame

_KINDS: dict[type, type[DataType]] = {
    bool: BooleanType,
    int: NumericType,
    float: NumericType,
    str: StringType,
}
_STATISTICS = {"count": "count", "mean": "avg", "stddev": "stddev", "min": "min", "max": "max"}


def replace(df: DataFrame, old: Any, new: Any, subset: list[str] | None) -> DataFrame:
    pairs = _replacements(old, new)
    values = [key for key, _ in pairs] + [value for _, value in pairs if value is not None]
    kinds = {_KINDS.get(type(value), DataType) for value in values}
    if len(kinds) > 1 or DataType in kinds:
        raise PySparkValueError(
            "[MIXED_TYPE_REPLACEMENT] The values must be all numbers, all text or all booleans."
        )
    columns = {}
    for name in df.columns if subset is None else (_own_name(df, each) for each in subset):
        column = df[_quoted(name)]
        kind = df.select(column).schema[0].dataType
        if isinstance(kind, tuple(kinds)):
            branches = [(column == key, lit(value).cast(kind)) for key, value in pairs]
            columns[name] = _call("when", *chain.from_iterable(branches), column)
    return df.withColumns(columns)


def _own_name(df: DataFrame, name: str) -> str:
    """How the frame spells the column that `name` finds."""
    [found] = df.select(name).columns
    kept = df.drop(found).columns
    if name not in {found, _quoted(found)} or kept == df.columns:
        refuse("Replacing values within a struct")
    return next(each for each in df.columns if each not in kept)


def _replacements(old: Any, new: Any) -> list[tuple[Any, Any]]:
    if isinstance(old, dict):
        return list(old.items())
    if isinstance(new, Missing):
        raise PySparkTypeError("[ARGUMENT_REQUIRED] Give `value`, or a dict of old to new values.")
    olds = old if isinstance(old, (list, tuple)) else [old]
    news = new if isinstance(new, (list, tuple)) else [new] * len(olds)
    if len(olds) != len(news):
        raise PySparkValueError("[LENGTH_SHOULD_BE_THE_SAME] Give one new value for each old one.")
    return list(zip(olds, news, strict=True))


def unpivot(df: DataFrame, ids: list[Any], values: list[Any], key: str, value: str) -> DataFrame:
    fields = df.select(values).schema.fields
    if not fields:
        raise AnalysisException("[UNPIVOT_REQUIRES_VALUE_COLUMNS] Give a column to unpivot.")
    kinds = {type(field.dataType) for field in fields} - {NullType}
    if StringType in kinds and len(kinds) > 1:
        raise AnalysisException(
            "[UNPIVOT_VALUE_DATA_TYPE_MISMATCH] Only some of the columns hold text. Cast the rest."
        )
    rows = (
        _call("named_struct", key, field.name, value, Column(_column(column)))
        for field, column in zip(fields, values, strict=True)
    )
    return df.select(*ids, _call("inline", _call("array", *rows)))


def describe(df: DataFrame) -> DataFrame:
    numbered = df._numbered()
    described = [
        (name, field)
        for name, field in zip(df.columns, numbered.schema, strict=True)
        if isinstance(field.dataType, (NumericType, StringType))
    ]
    rows: list[Column] = []
    for label, function in _STATISTICS.items():
        cells = [_call("nullif", label, "").alias("summary")]  # Nullable, as in Spark.
        for _, field in described:
            values = col(field.name)
            if isinstance(field.dataType, StringType) and label in {"mean", "stddev"}:
                values = values.try_cast("double")
            cells.append(_call(function, values).cast("string").alias(field.name))
        rows.append(_call("struct", *cells))
    table = numbered.agg(_call("array", *rows).alias("rows"))
    rotated = table.select(_call("explode", col("rows")).alias("row")).select("row.*")
    return rotated.toDF("summary", *(name for name, _ in described))
