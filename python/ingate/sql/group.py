"""`GroupedData`: what `groupBy` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ingate._native import Expr
from ingate._unsupported import Partial
from ingate.errors import AnalysisException, PySparkValueError
from ingate.sql._arguments import expect
from ingate.sql.column import Column, _call
from ingate.sql.types import NumericType, _quoted

if TYPE_CHECKING:
    from ingate.sql.dataframe import DataFrame

_OTHER_NAMES = {"average": "avg", "mean": "avg", "size": "count", "std": "stddev"}


class GroupedData(Partial):
    """A frame's rows in groups. Each method gives one row a group: its keys, then the results."""

    _LACKING = """apply applyInArrow applyInPandas applyInPandasWithState cogroup pivot
        transformWithState transformWithStateInPandas"""

    def __init__(self, df: DataFrame, keys: list[Expr]) -> None:
        self._df = df
        self._keys = keys

    def agg(self, *exprs: Column | dict[str, str]) -> DataFrame:
        """Compute aggregates, given as Columns or as one dict such as `{"qty": "sum"}`."""
        if not exprs:
            raise PySparkValueError("[CANNOT_BE_EMPTY] Give agg() at least one aggregate.")
        if len(exprs) == 1 and isinstance(exprs[0], dict):
            calls = ((function.lower(), Expr.name(name)) for name, function in exprs[0].items())
            aggregates = [Expr.call(_OTHER_NAMES.get(f, f), [arg], False) for f, arg in calls]
        else:
            aggregates = [expect("exprs", each, Column)._expr for each in exprs]
        return self._aggregate(aggregates)

    def count(self) -> DataFrame:
        """Count the rows, in a column named `count`."""
        return self.agg(_call("count", 1).alias("count"))

    def sum(self, *cols: str) -> DataFrame:
        """Add up these columns, or all that hold numbers."""
        return self._of_numbers("sum", cols)

    def avg(self, *cols: str) -> DataFrame:
        """Average these columns, or all that hold numbers."""
        return self._of_numbers("avg", cols)

    mean = avg

    def min(self, *cols: str) -> DataFrame:
        """Find the least of these columns, or of all that hold numbers."""
        return self._of_numbers("min", cols)

    def max(self, *cols: str) -> DataFrame:
        """Find the greatest of these columns, or of all that hold numbers."""
        return self._of_numbers("max", cols)

    def _of_numbers(self, function: str, cols: tuple[str, ...]) -> DataFrame:
        fields = (self._df.select(*cols) if cols else self._df).schema
        numbers = [field.name for field in fields if isinstance(field.dataType, NumericType)]
        if cols and len(numbers) < len(fields):
            other = next(field.name for field in fields if field.name not in numbers)
            raise AnalysisException(
                f"[DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] {other!r} does not hold numbers. Use "
                f"agg() with functions.{function}."
            )
        names = cols or map(_quoted, numbers)
        return self._aggregate([Expr.call(function, [Expr.name(name)], False) for name in names])

    def _aggregate(self, aggregates: list[Expr]) -> DataFrame:
        return self._df._with(self._df._frame.aggregate(self._keys, aggregates))

    def __repr__(self) -> str:
        keys = ", ".join(key.column_name() for key in self._keys)
        columns = repr(self._df).removeprefix("DataFrame")
        return f"GroupedData[grouping expressions: [{keys}], value: {columns}, type: GroupBy]"
