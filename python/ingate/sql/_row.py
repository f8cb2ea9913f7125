"""`Row`, which `ingate.sql.types` exports."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ingate.errors import (
    PySparkAttributeError,
    PySparkKeyError,
    PySparkRuntimeError,
    PySparkTypeError,
    PySparkValueError,
)


class Row(tuple[Any, ...]):
    """A tuple whose values also have names: `row.qty`, `row["qty"]` or `row[1]`.

    `Row(id=1, qty=2)` is a row, and `Row("id", "qty")` can be called to make such rows.
    """

    __module__ = "ingate.sql.types"
    __fields__: list[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Row:
        if args and kwargs:
            raise PySparkValueError(
                "[CANNOT_SET_TOGETHER] Give all of a Row's values by name, or all by position."
            )
        row = super().__new__(cls, args or kwargs.values())
        if kwargs:
            row.__fields__ = list(kwargs)
        return row

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        """Return the values by name. With `recursive`, nested Rows become dicts too."""
        if not hasattr(self, "__fields__"):
            raise PySparkTypeError("[CANNOT_CONVERT_TYPE] This Row has no names to make a dict of.")
        return dict(zip(self.__fields__, map(_plain, self) if recursive else self, strict=False))

    def __call__(self, *args: Any) -> Row:
        if len(args) > len(self):
            raise PySparkValueError(
                f"[TOO_MANY_VALUES] {self!r} has {len(self)} names for {len(args)} values."
            )
        return _named_row(self, args)

    def __contains__(self, item: object) -> bool:
        return item in self.__fields__ if self.__dict__ else super().__contains__(item)

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, (int, slice)):
            return tuple.__getitem__(self, item)
        try:
            return tuple.__getitem__(self, self.__fields__.index(item))
        except ValueError:
            raise PySparkValueError(item) from None
        except IndexError:
            raise PySparkKeyError(f"[KEY_NOT_EXISTS] The Row has no value for {item!r}.") from None

    def __getattr__(self, item: str) -> Any:
        try:
            return tuple.__getitem__(self, self.__dict__["__fields__"].index(item))
        except (LookupError, ValueError):
            raise PySparkAttributeError(
                f"[ATTRIBUTE_NOT_SUPPORTED] The Row has no field {item!r}."
            ) from None

    def __setattr__(self, key: str, value: Any) -> None:
        if key != "__fields__":
            raise PySparkRuntimeError("[READ_ONLY] A Row cannot be changed. Use asDict().")
        # Collected rows share their __dict__.
        object.__setattr__(self, "__dict__", {key: value})

    def __reduce__(self) -> tuple[Any, ...]:
        return (_named_row, (self.__fields__, tuple(self))) if self.__dict__ else (Row, tuple(self))

    def __repr__(self) -> str:
        if not self.__dict__:
            return f"<Row({', '.join(map(repr, self))})>"
        pairs = zip(self.__fields__, self, strict=False)
        return f"Row({', '.join(f'{name}={value!r}' for name, value in pairs)})"


def _named_row(names: Iterable[str], values: Iterable[Any]) -> Row:
    row = Row(*values)
    row.__fields__ = list(names)
    return row


def _plain(value: Any) -> Any:
    if isinstance(value, Row):
        return value.asDict(recursive=True)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
