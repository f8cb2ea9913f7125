"""To and from pandas, by way of Arrow. The libraries are imported only when they are needed."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ingate.errors import PySparkImportError, PySparkTypeError, PySparkValueError
from ingate.sql._arguments import wrong_type
from ingate.sql.types import (
    ArrayType,
    DataType,
    MapType,
    StructField,
    StructType,
    TimestampNTZType,
    TimestampType,
)

if TYPE_CHECKING:
    from ingate.sql.dataframe import DataFrame
    from ingate.sql.session import SparkSession

_LARGEST_EXACT_FLOAT = 2**53


def holds(kind: DataType, wanted: type[DataType]) -> bool:
    """Whether `kind` or any part of it is of the wanted class."""
    return isinstance(kind, wanted) or any(holds(part, wanted) for _, part, _ in kind._branches())


def retyped(
    df: DataFrame, old: DataType, new: DataType, chosen: Sequence[bool] | None = None
) -> DataFrame:
    """Cast one type to another at any depth, in the chosen columns or in all."""

    def replaced(kind: DataType) -> DataType:
        if isinstance(kind, ArrayType):
            return ArrayType(replaced(kind.elementType), kind.containsNull)
        if isinstance(kind, MapType):
            return MapType(replaced(kind.keyType), replaced(kind.valueType), kind.valueContainsNull)
        if isinstance(kind, StructType):
            return StructType(StructField(f.name, replaced(f.dataType), f.nullable) for f in kind)
        return new if kind == old else kind

    numbered = df._numbered()
    casts = {
        field.name: numbered[field.name].cast(replaced(field.dataType))
        for index, field in enumerate(numbered.schema)
        if holds(field.dataType, type(old)) and (chosen is None or chosen[index])
    }
    return numbered.withColumns(casts).toDF(*df.columns) if casts else df


def to_pandas(df: DataFrame) -> Any:
    try:
        pandas = importlib.import_module("pandas")
    except ImportError as error:
        raise PySparkImportError(
            "[PACKAGE_NOT_INSTALLED] toPandas() needs pandas. Install it, or use toArrow()."
        ) from error
    # As in PySpark, times are those of the session's zone, and do not name it.
    table = retyped(df, TimestampType(), TimestampNTZType()).toArrow()
    columns = {index: _to_series(pandas, column) for index, column in enumerate(table.columns)}
    result = pandas.DataFrame(columns, index=pandas.RangeIndex(table.num_rows), copy=False)
    result.columns = df.columns
    return result


def _to_series(pandas: Any, column: Any) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_nested(column.type):
        # Arrow's own conversion would make floats of integers that have a null beside them.
        return pandas.Series(column.to_pylist(maps_as_pydicts="strict"), dtype=object)
    if pa.types.is_int64(column.type) and column.null_count > 0:
        bounds = pc.min_max(column).as_py().values()
        if any(abs(bound or 0) > _LARGEST_EXACT_FLOAT for bound in bounds):
            return column.to_pandas(types_mapper={pa.int64(): pandas.Int64Dtype()}.get)
    series = column.to_pandas()
    # Arrow's memory is read-only, and may be the cached frame's.
    return series if column.num_chunks > 1 else series.copy()


def from_pandas(spark: SparkSession, data: Any, kind: DataType | None) -> Any:
    import pyarrow as pa

    if data.ndim != 2:
        raise wrong_type("data", data, "a pandas DataFrame")
    # A dict is a struct to Arrow, unless it is told of the map.
    wanted = {}
    for index, field in enumerate(kind if isinstance(kind, StructType) else ()):
        if holds(field.dataType, MapType):
            wanted[index] = pa.schema(spark.emptyDataFrame(StructType([field]))).types[0]
    arrays = []
    for index, (name, series) in enumerate(data.items()):
        try:
            arrays.append(pa.array(series, wanted.get(index), from_pandas=True))
        except (pa.ArrowException, OverflowError) as error:
            raise PySparkTypeError(
                f"[CANNOT_INFER_TYPE_FOR_FIELD] The values of {name!r} are not of one type: "
                f"{error}. Convert them with astype()."
            ) from error
    return pa.Table.from_arrays(arrays, names=list(map(str, data.columns)))


def from_numpy(data: Any) -> Any:
    import pyarrow as pa

    if data.ndim not in {1, 2}:
        raise PySparkValueError("[INVALID_NDARRAY_DIMENSION] Give an array of 1 or 2 dimensions.")
    columns = [data] if data.ndim == 1 else list(data.T)
    names = ["value"] if len(columns) == 1 else [f"_{i + 1}" for i in range(len(columns))]
    return pa.Table.from_arrays(list(map(pa.array, columns)), names=names)
