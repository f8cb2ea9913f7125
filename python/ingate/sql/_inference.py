"""Spark's types for Python's values, found a column at a time."""

import datetime
import decimal
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from ingate.errors import PySparkTypeError, PySparkValueError
from ingate.sql import types
from ingate.sql.types import DataType, StructField, StructType

# A class comes before the one that it derives from.
_ATOMS: dict[type, DataType] = {
    bool: types.BooleanType(),
    int: types.LongType(),
    float: types.DoubleType(),
    str: types.StringType(),
    bytes: types.BinaryType(),
    bytearray: types.BinaryType(),
    decimal.Decimal: types.DecimalType(38, 18),
    datetime.datetime: types.TimestampType(),
    datetime.date: types.DateType(),
    datetime.timedelta: types.DayTimeIntervalType(),
}


class Inference:
    """Infers one schema."""

    def __init__(self, prefers_ntz: bool, dicts_are_structs: bool) -> None:
        self._prefers_ntz = prefers_ntz
        self._dicts_are_structs = dicts_are_structs
        # Whether some Rows name their fields differently from others.
        self.by_name = False

    def of_rows(self, rows: Sequence[Any]) -> StructType:
        if not rows:
            raise PySparkValueError("[CANNOT_INFER_EMPTY_SCHEMA] There are no rows. Give a schema.")
        return self._of_structs(rows, "")

    def _of_structs(self, rows: Sequence[Any], path: str) -> StructType:
        columns = self._columns(rows)
        return StructType(
            StructField(name, self._of_values(values, f"{path}.{name}" if path else name))
            for name, values in columns
        )

    def _columns(self, rows: Sequence[Any]) -> list[tuple[str, Sequence[Any]]]:
        kinds = set(map(type, rows))
        if kinds <= {tuple, list}:
            return [(f"_{i}", values) for i, values in enumerate(zip_longest(*rows), 1)]
        spellings = dict.fromkeys(map(_field_names, rows))
        if len(spellings) == 1 and all(issubclass(kind, (tuple, list)) for kind in kinds):
            return list(zip(next(iter(spellings)), zip_longest(*rows), strict=False))
        self.by_name = True
        named = [_by_name(row) for row in rows]
        names = dict.fromkeys(chain.from_iterable(spellings))
        return [(name, [row.get(name) for row in named]) for name in names]

    def _of_values(self, values: Sequence[Any], path: str) -> DataType:
        kinds = {_kind(each) for each in set(map(type, values)) - {type(None)}}
        if not kinds:
            raise PySparkValueError(
                f"[CANNOT_DETERMINE_TYPE] The field {path!r} holds only None. Give a schema."
            )
        if str in kinds and kinds <= _ATOMS.keys():
            return types.StringType()
        if len(kinds) > 1 and kinds != {bytes, bytearray}:
            found = " and ".join(sorted(kind.__name__ for kind in kinds))
            raise PySparkTypeError(
                f"[CANNOT_MERGE_TYPE] The field {path!r} holds {found}. Convert them to one type."
            )
        kind = kinds.pop()
        present = (value for value in values if value is not None)
        if kind is datetime.datetime and self._prefers_ntz and not any(v.tzinfo for v in present):
            return types.TimestampNTZType()
        if kind in _ATOMS:
            return _ATOMS[kind]
        if kind is list:
            return types.ArrayType(self._of_values([*chain.from_iterable(present)], f"{path}[]"))
        if kind is dict and not self._dicts_are_structs:
            maps = list(present)
            keys = self._of_values([*chain.from_iterable(maps)], f"{path}.key")
            items = [item for each in maps for item in each.values()]
            return types.MapType(keys, self._of_values(items, f"{path}.value"))
        return self._of_structs(list(present), path)


def _kind(kind: type) -> type:
    """The class whose rules the values of `kind` follow; `tuple` for a struct."""
    return next((base for base in (*_ATOMS, list, dict) if issubclass(kind, base)), tuple)


def _field_names(row: Any) -> tuple[str, ...]:
    if isinstance(row, (tuple, list)):
        names = getattr(row, "__fields__", None) or getattr(row, "_fields", None)
        return tuple(names or (f"_{i}" for i in range(1, len(row) + 1)))
    if isinstance(row, dict) or hasattr(row, "__dict__"):
        return tuple(sorted(_by_name(row)))
    raise PySparkTypeError(
        f"[CANNOT_INFER_SCHEMA_FOR_TYPE] A {type(row).__name__} is not a row, and has no type in "
        "Spark. Give tuples, dicts or Rows, or a schema."
    )


def _by_name(row: Any) -> dict[str, Any]:
    if isinstance(row, (tuple, list)):
        return dict(zip(_field_names(row), row, strict=False))
    return row if isinstance(row, dict) else vars(row)
