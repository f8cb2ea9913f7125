"""The types of columns, and `Row`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations_with_replacement
from typing import Any, ClassVar, cast, overload

from ingate import _native
from ingate._unsupported import refuse, stand_in
from ingate.context import prefers_ntz
from ingate.errors import PySparkIndexError, PySparkKeyError, PySparkTypeError, PySparkValueError
from ingate.sql._arguments import expect, wrong_type
from ingate.sql._row import Row

__all__ = [
    "ArrayType",
    "BinaryType",
    "BooleanType",
    "ByteType",
    "CalendarIntervalType",
    "CharType",
    "DataType",
    "DateType",
    "DayTimeIntervalType",
    "DecimalType",
    "DoubleType",
    "FloatType",
    "IntegerType",
    "LongType",
    "MapType",
    "NullType",
    "Row",
    "ShortType",
    "StringType",
    "StructField",
    "StructType",
    "TimeType",
    "TimestampNTZType",
    "TimestampType",
    "VarcharType",
    "VariantType",
    "YearMonthIntervalType",
]

_ALL_LEVELS = 2**31 - 1
_ESCAPES = {
    ord(raw): f"\\{letter}" for raw, letter in zip("\n\r\t\f\b\v\a", "nrtfbva", strict=True)
}


class DataType:
    """The base of all types. Two are equal if their classes and parameters are."""

    # Where they are not made from the class's name.
    _TYPE_NAME: ClassVar[str] = ""
    _SQL_NAME: ClassVar[str] = ""

    @classmethod
    def typeName(cls) -> str:
        """Return the name without parameters, such as "integer"."""
        return cls._TYPE_NAME or cls.__name__.removesuffix("Type").lower()

    @classmethod
    def fromDDL(cls, ddl: str) -> DataType:
        """Read a type such as "DECIMAL(10,2)", or columns such as "id INT, name STRING"."""
        return _parse_datatype_string(ddl)

    def simpleString(self) -> str:
        """Return the short form, such as "array<int>"."""
        return self._SQL_NAME or self._label()

    def jsonValue(self) -> Any:
        """Return what `json` writes, as Python values."""
        return self._label()

    def json(self) -> str:
        """Return the type as Spark's JSON."""
        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def toNullable(self) -> DataType:
        """Return the type with null allowed at every level."""
        return self

    def _label(self) -> str:
        """The name in a tree."""
        return self.typeName()

    def _sql(self) -> str:
        return self.simpleString().upper()

    def _branches(self) -> Iterable[tuple[str, DataType, str]]:
        """Each part's name, type and remark in a tree."""
        return ()

    def _tree(self, indent: str, levels: int) -> Iterator[str]:
        for name, kind, remark in self._branches() if levels > 0 else ():
            yield f"{indent}-- {name}: {kind._label()}{remark}\n"
            yield from kind._tree(indent + "    |", levels - 1)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"


class NullType(DataType):
    """VOID, the type of a bare null."""

    _TYPE_NAME = "void"


class AtomicType(DataType):
    """A type that has no parts."""


class NumericType(AtomicType):
    """A number."""


class IntegralType(NumericType):
    """A whole number."""


class FractionalType(NumericType):
    """A number with a fraction."""


class DatetimeType(AtomicType):
    """A date or a time."""


class BooleanType(AtomicType):
    """BOOLEAN."""


class ByteType(IntegralType):
    """TINYINT, of 8 bits."""

    _SQL_NAME = "tinyint"


class ShortType(IntegralType):
    """SMALLINT, of 16 bits."""

    _SQL_NAME = "smallint"


class IntegerType(IntegralType):
    """INT, of 32 bits."""

    _SQL_NAME = "int"


class LongType(IntegralType):
    """BIGINT, of 64 bits."""

    _SQL_NAME = "bigint"


class FloatType(FractionalType):
    """FLOAT, of 32 bits."""


class DoubleType(FractionalType):
    """DOUBLE, of 64 bits."""


class DecimalType(FractionalType):
    """DECIMAL, of up to 38 digits in all, `scale` of them after the point."""

    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def _label(self) -> str:
        return f"decimal({self.precision},{self.scale})"

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"


class StringType(AtomicType):
    """STRING: UTF-8, compared byte by byte."""

    collation = "UTF8_BINARY"

    def __init__(self, collation: str = "UTF8_BINARY") -> None:
        if collation.upper() != self.collation:
            refuse(f"The collation {collation}")


class BinaryType(AtomicType):
    """BINARY."""


class DateType(DatetimeType):
    """DATE."""


class TimestampType(DatetimeType):
    """TIMESTAMP: an instant, in microseconds."""


class TimestampNTZType(DatetimeType):
    """TIMESTAMP_NTZ: a date and a time of day, in no zone."""

    _TYPE_NAME = "timestamp_ntz"


class AnsiIntervalType(AtomicType):
    """A length of time."""

    _UNITS: ClassVar[tuple[str, ...]]

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        last = len(self._UNITS) - 1 if startField is None else startField
        self.startField = startField or 0
        self.endField = last if endField is None else endField

    def _label(self) -> str:
        units = dict.fromkeys((self._UNITS[self.startField], self._UNITS[self.endField]))
        return f"interval {' to '.join(units)}"


class DayTimeIntervalType(AnsiIntervalType):
    """An INTERVAL of days to seconds, a `timedelta` in Python."""

    DAY, HOUR, MINUTE, SECOND = range(4)
    _UNITS = ("day", "hour", "minute", "second")


class YearMonthIntervalType(AnsiIntervalType):
    """An INTERVAL of years and months, a number of months in Python."""

    YEAR, MONTH = range(2)
    _UNITS = ("year", "month")


# Programs name the next five in isinstance(). No column can have them.
class CharType(AtomicType):
    """CHAR(n), which only a cast takes."""

    def __init__(self, length: int) -> None:
        self.length = length

    def _label(self) -> str:
        return f"char({self.length})"


class VarcharType(AtomicType):
    """VARCHAR(n), which only a cast takes."""

    def __init__(self, length: int) -> None:
        self.length = length

    def _label(self) -> str:
        return f"varchar({self.length})"


class TimeType(DatetimeType):
    """TIME, which is not supported."""

    def __init__(self, precision: int = 6) -> None:
        self.precision = precision

    def _label(self) -> str:
        return f"time({self.precision})"


class CalendarIntervalType(DataType):
    """Spark's legacy INTERVAL, which is not supported."""

    _TYPE_NAME = "interval"


class VariantType(AtomicType):
    """VARIANT, which is not supported."""


class ArrayType(DataType):
    """ARRAY, a `list` in Python."""

    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        self.elementType = expect("elementType", elementType, DataType)
        self.containsNull = containsNull

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> ArrayType:
        """Read what `jsonValue` gives."""
        return cls(_parse_datatype_json_value(json["elementType"]), json["containsNull"])

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        element = self.elementType.jsonValue()
        return {"type": "array", "elementType": element, "containsNull": self.containsNull}

    def toNullable(self) -> ArrayType:
        return ArrayType(self.elementType.toNullable())

    def _sql(self) -> str:
        return f"ARRAY<{self.elementType._sql()}>"

    def _branches(self) -> Iterator[tuple[str, DataType, str]]:
        yield "element", self.elementType, _remark("containsNull", self.containsNull)


class MapType(DataType):
    """MAP, a `dict` in Python."""

    def __init__(
        self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True
    ) -> None:
        self.keyType = expect("keyType", keyType, DataType)
        self.valueType = expect("valueType", valueType, DataType)
        self.valueContainsNull = valueContainsNull

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> MapType:
        """Read what `jsonValue` gives."""
        key, value = map(_parse_datatype_json_value, (json["keyType"], json["valueType"]))
        return cls(key, value, json["valueContainsNull"])

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        return {
            "type": "map",
            "keyType": self.keyType.jsonValue(),
            "valueType": self.valueType.jsonValue(),
            "valueContainsNull": self.valueContainsNull,
        }

    def toNullable(self) -> MapType:
        return MapType(self.keyType.toNullable(), self.valueType.toNullable())

    def _sql(self) -> str:
        return f"MAP<{self.keyType._sql()}, {self.valueType._sql()}>"

    def _branches(self) -> Iterator[tuple[str, DataType, str]]:
        yield "key", self.keyType, ""
        yield "value", self.valueType, _remark("valueContainsNull", self.valueContainsNull)


class StructField(DataType):
    """A column, or a field of a struct. Its metadata does not reach a DataFrame's schema."""

    def __init__(
        self,
        name: str,
        dataType: DataType,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        self.name = expect("name", name, str)
        self.dataType = expect("dataType", dataType, DataType)
        self.nullable = nullable
        self.metadata = metadata or {}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructField:
        """Read what `jsonValue` gives."""
        kind = _parse_datatype_json_value(json["type"])
        return cls(json["name"], kind, json.get("nullable", True), json.get("metadata"))

    @classmethod
    def typeName(cls) -> str:
        raise PySparkTypeError(
            "[INVALID_TYPENAME_CALL] A field is not a type. Use its dataType.typeName()."
        )

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "type": self.dataType.jsonValue(),
            "nullable": self.nullable,
            "metadata": self.metadata,
        }

    def _declaration(self, separator: str) -> str:
        bare = self.name.isascii() and self.name.isidentifier()
        ddl = f"{self.name if bare else _quoted(self.name)}{separator}{self.dataType._sql()}"
        if not self.nullable:
            ddl += " NOT NULL"
        if "comment" in self.metadata:
            ddl += " COMMENT '{}'".format(re.sub(r"['\\]", r"\\\g<0>", self.metadata["comment"]))
        return ddl

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType!r}, {self.nullable})"


class StructType(DataType):
    """A schema, or a STRUCT, which is a `Row` in Python. It is a sequence of its fields."""

    def __init__(self, fields: Iterable[StructField] | None = None) -> None:
        self.fields = [expect("fields", field, StructField) for field in fields or ()]

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructType:
        """Read what `jsonValue` gives."""
        return cls(map(StructField.fromJson, json["fields"]))

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> StructType:
        """Append a field, or one made of a name and a type, and return this struct."""
        if not isinstance(field, StructField):
            if data_type is None:
                raise PySparkValueError(f"[ARGUMENT_REQUIRED] Give a type for the field {field!r}.")
            kind = _parse_datatype_string(data_type) if isinstance(data_type, str) else data_type
            field = StructField(field, kind, nullable, metadata)
        self.fields.append(field)
        return self

    def fieldNames(self) -> list[str]:
        """Return the fields' names, in order."""
        return [field.name for field in self.fields]

    @property
    def names(self) -> list[str]:
        """The fields' names, in order."""
        return self.fieldNames()

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def jsonValue(self) -> dict[str, Any]:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    def toDDL(self) -> str:
        """Return the columns as `fromDDL` reads them."""
        return ",".join(field._declaration(" ") for field in self)

    def toNullable(self) -> StructType:
        return StructType(
            StructField(field.name, field.dataType.toNullable(), True, field.metadata)
            for field in self
        )

    def treeString(self, maxDepth: int = _ALL_LEVELS) -> str:
        """Return what `printSchema` prints."""
        return "root\n" + "".join(self._tree(" |", maxDepth if maxDepth > 0 else _ALL_LEVELS))

    def _sql(self) -> str:
        return f"STRUCT<{', '.join(field._declaration(': ') for field in self)}>"

    def _branches(self) -> Iterator[tuple[str, DataType, str]]:
        for field in self:
            yield (
                field.name.translate(_ESCAPES),
                field.dataType,
                _remark("nullable", field.nullable),
            )

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    @overload
    def __getitem__(self, key: str | int) -> StructField: ...
    @overload
    def __getitem__(self, key: slice) -> StructType: ...
    def __getitem__(self, key: str | int | slice) -> StructField | StructType:
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if isinstance(key, int):
            if not -len(self) <= key < len(self):
                raise PySparkIndexError(f"[INDEX_OUT_OF_RANGE] The struct has no field {key}.")
            return self.fields[key]
        if not isinstance(key, str):
            raise wrong_type("key", key, "a name, a position or a slice")
        for field in self:
            if field.name == key:
                return field
        raise PySparkKeyError(f"[KEY_NOT_EXISTS] The struct has no field {key!r}.")


_BY_NAME: dict[str, Any] = {
    kind.typeName(): kind
    for kind in (
        *(NullType, BooleanType, ByteType, ShortType, IntegerType, LongType, FloatType, DoubleType),
        *(DecimalType, StringType, CharType, VarcharType, BinaryType, VariantType),
        *(DateType, TimeType, TimestampType, TimestampNTZType, CalendarIntervalType),
        *(ArrayType, MapType, StructType),
    )
} | {
    kind(*units).jsonValue(): partial(kind, *units)
    for kind in (DayTimeIntervalType, YearMonthIntervalType)
    for units in combinations_with_replacement(range(len(kind._UNITS)), 2)
}


def _remark(name: str, allowed: bool) -> str:
    return f" ({name} = {'true' if allowed else 'false'})"


def _quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


def _parse_datatype_json_value(json_value: str | dict[str, Any]) -> DataType:
    """Read what `jsonValue` gives."""
    name = json_value["type"] if isinstance(json_value, dict) else json_value.partition("(")[0]
    if name not in _BY_NAME:
        raise PySparkValueError(f"[CANNOT_PARSE_DATATYPE] {name!r} is not a supported type.")
    if isinstance(json_value, dict):
        return cast(DataType, _BY_NAME[name].fromJson(json_value))
    return cast(DataType, _BY_NAME[name](*map(int, re.findall(r"-?\d+", json_value))))


def _parse_datatype_json_string(json_string: str) -> DataType:
    """Read what `json` gives."""
    return _parse_datatype_json_value(json.loads(json_string))


def _parse_datatype_string(s: str) -> DataType:
    """Read a type such as "DECIMAL(10,2)", or columns such as "id INT, name STRING"."""
    return _parse_datatype_json_string(_native.parse_type(expect("s", s, str), prefers_ntz()))


def __getattr__(name: str) -> Any:
    lacking = "Geography GeographyType Geometry GeometryType UserDefinedType VariantVal"
    return stand_in(__name__, name, lacking)
