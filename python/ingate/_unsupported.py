"""The one error for what PySpark has and ingate does not."""

from typing import Any, ClassVar, NoReturn

from ingate.errors import PySparkAttributeError, PySparkNotImplementedError


def refuse(what: str) -> NoReturn:
    raise PySparkNotImplementedError(
        f"[NOT_IMPLEMENTED] {what} is not supported by ingate. Go through Arrow: DuckDB and Polars "
        'read a frame as it is, as in duckdb.sql("SELECT ... FROM df") or polars.DataFrame(df), '
        "df.toArrow() gives a pyarrow Table, and spark.createDataFrame() takes the result back."
    )


class StandIn:
    """A class or function that can be imported, so that only a program that uses it fails."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *args: object, **kwargs: object) -> Any:
        refuse(self._name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"{self._name}.{name}")

    def __repr__(self) -> str:
        return f"<{self._name}, which ingate does not support>"


def stand_in(module: str, name: str, lacking: str) -> Any:
    """A module's `__getattr__`, for the names in `lacking`."""
    if name in lacking.split():
        return StandIn(name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class Partial:
    """A class that lacks some attributes of its namesake in PySpark."""

    _LACKING: ClassVar[str]

    def __getattr__(self, name: str) -> Any:
        owner = type(self).__name__
        if name in self._LACKING.split():
            refuse(f"{owner}.{name}")
        raise PySparkAttributeError(
            f"[ATTRIBUTE_NOT_SUPPORTED] {owner!r} object has no attribute {name!r}."
        )
