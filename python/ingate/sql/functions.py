"""The functions of columns, as docs/functions.md lists them.

Those written here need Python. The others are made, on first use, from the engine's signatures.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ingate._native import Expr
from ingate._unsupported import stand_in
from ingate.sql._arguments import expect, spread
from ingate.sql._catalog import SIGNATURES, make_function
from ingate.sql._pyspark_functions import PYSPARK_FUNCTIONS
from ingate.sql.column import Column, ColumnOrName, _call, _column, _value

if TYPE_CHECKING:
    from ingate.sql.dataframe import DataFrame


def col(col: str) -> Column:
    """The column of this name. Dots reach into structs, and backticks quote a name."""
    return Column(Expr.name(expect("col", col, str)))


column = col


def lit(col: Any) -> Column:
    """The same value in every row."""
    return Column(_value(col))


def expr(str: str) -> Column:
    """An expression in SQL, such as "qty * price AS total"."""
    return Column(Expr.sql(str))


def when(condition: Column, value: Any) -> Column:
    """`value` where the condition holds. Go on with `when` or `otherwise`; the rest are null."""
    return _call("when", expect("condition", condition, Column), value)


def asc(col: ColumnOrName) -> Column:
    """Sort upwards, nulls first."""
    return Column(_column(col)).asc()


def asc_nulls_first(col: ColumnOrName) -> Column:
    """Sort upwards, nulls first."""
    return Column(_column(col)).asc_nulls_first()


def asc_nulls_last(col: ColumnOrName) -> Column:
    """Sort upwards, nulls last."""
    return Column(_column(col)).asc_nulls_last()


def desc(col: ColumnOrName) -> Column:
    """Sort downwards, nulls last."""
    return Column(_column(col)).desc()


def desc_nulls_first(col: ColumnOrName) -> Column:
    """Sort downwards, nulls first."""
    return Column(_column(col)).desc_nulls_first()


def desc_nulls_last(col: ColumnOrName) -> Column:
    """Sort downwards, nulls last."""
    return Column(_column(col)).desc_nulls_last()


def broadcast(df: "DataFrame") -> "DataFrame":
    """Return the frame as it is, since a join runs in one process."""
    return df


def count_distinct(col: ColumnOrName, *cols: ColumnOrName) -> Column:
    """The number of different values, or of their combinations, without nulls."""
    return Column(Expr.call("count", list(map(_column, [*spread((col,)), *cols])), True))


countDistinct = count_distinct


def sum_distinct(col: ColumnOrName) -> Column:
    """The sum of the different values."""
    return Column(Expr.call("sum", [_column(col)], True))


sumDistinct = sum_distinct


def call_function(funcName: str, *cols: ColumnOrName) -> Column:
    """Call a function by its name in SQL."""
    return Column(Expr.call(funcName.lower(), list(map(_column, cols)), False))


# With those that are not supported, so that each raises the one clear error after `import *`.
__all__ = sorted({*SIGNATURES, *PYSPARK_FUNCTIONS.split()})  # noqa: PLE0605


def __getattr__(name: str) -> Callable[..., Column]:
    function: Callable[..., Column]
    if name in SIGNATURES:
        function = globals()[name] = make_function(name)
    else:
        function = stand_in(__name__, name, PYSPARK_FUNCTIONS)
    return function


def __dir__() -> list[str]:
    return sorted({*globals(), *SIGNATURES})
