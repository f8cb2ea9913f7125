"""Python's values as literals, with the types that Spark gives them."""

import datetime
import decimal
import enum
from typing import Any

from ingate._native import Expr
from ingate.context import prefers_ntz
from ingate.errors import PySparkTypeError

# A class comes before the one that it derives from.
_TYPES = (
    (type(None), "void"),
    (str, "string"),
    (bool, "boolean"),
    (float, "double"),
    ((bytes, bytearray), "binary"),
    (datetime.date, "date"),
    (datetime.timedelta, "interval day to second"),
)
_NUMPY_TYPES = {"int8": "tinyint", "int16": "smallint", "int64": "bigint", "float32": "float"}


def literal(value: Any) -> Expr:
    if isinstance(value, enum.Enum):
        return literal(value.value)
    package = type(value).__module__.partition(".")[0]
    if package == "numpy":
        if value.ndim == 0 and value.dtype.name in _NUMPY_TYPES:
            return Expr.literal(value.item(), _NUMPY_TYPES[value.dtype.name])
        if value.dtype.kind in "biufU":
            return literal(value.tolist() if value.ndim == 0 else list(value))
    if package == "pandas" and getattr(value, "nanosecond", None) == 0:
        return literal(value.to_pydatetime())
    if isinstance(value, (list, tuple)):
        return Expr.call("array", list(map(literal, value)), False)
    return Expr.literal(value, _type_of(value))


def _type_of(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return "timestamp_ntz" if value.tzinfo is None and prefers_ntz() else "timestamp"
    for kind, name in _TYPES:
        if isinstance(value, kind):
            return name
    if isinstance(value, int):
        return "int" if -(2**31) <= value < 2**31 else "bigint"
    if isinstance(value, decimal.Decimal):
        _, digits, exponent = value.as_tuple()
        shift = exponent if isinstance(exponent, int) else 0
        return f"decimal({max(len(digits) + max(shift, 0), -shift, 1)},{max(-shift, 0)})"
    raise PySparkTypeError(
        f"[UNSUPPORTED_FEATURE.LITERAL_TYPE] A {type(value).__name__} cannot be a literal. Give a "
        "number, text, bytes, a date, a time or a list."
    )
