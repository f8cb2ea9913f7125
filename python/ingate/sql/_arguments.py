"""Checks of arguments, with PySpark's errors."""

import enum
from collections.abc import Iterable
from typing import Any, TypeVar

from ingate.errors import PySparkTypeError

T = TypeVar("T")


class Missing(enum.Enum):
    """The default of an argument for which None is a value."""

    NO_VALUE = enum.auto()

    def __repr__(self) -> str:
        return "<no value>"


def wrong_type(name: str, value: object, wanted: str) -> PySparkTypeError:
    return PySparkTypeError(
        f"[NOT_EXPECTED_TYPE] The argument `{name}` must be {wanted}, not {type(value).__name__}."
    )


def expect(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise wrong_type(name, value, f"of type {kind.__name__}")
    return value


def spread(arguments: tuple[Any, ...]) -> list[Any]:
    """The values of `*arguments`, which may have come as one list."""
    if len(arguments) == 1 and isinstance(arguments[0], (list, tuple, set, type({}.keys()))):
        return list(arguments[0])
    return list(arguments)


def names(name: str, value: str | Iterable[str]) -> list[str]:
    """One name or several."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Iterable):
        raise wrong_type(name, value, "a name or a list of names")
    return [expect(name, item, str) for item in value]
