"""`Column`: an expression that gives a value for each row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, Union

from ingate._native import Expr
from ingate._unsupported import refuse
from ingate.context import prefers_ntz
from ingate.errors import IllegalArgumentException, PySparkTypeError, PySparkValueError
from ingate.sql._arguments import expect, spread, wrong_type
from ingate.sql._literals import literal
from ingate.sql.types import DataType

ColumnOrName = Union["Column", str]


def _value(value: object) -> Expr:
    """A Column, or else a literal."""
    return value._expr if isinstance(value, Column) else literal(value)


def _column(column: object) -> Expr:
    """A Column, or else a column's name."""
    if isinstance(column, Column):
        return column._expr
    if isinstance(column, str):
        return Expr.name(column)
    raise wrong_type("col", column, "a Column or a column's name")


def _call(function: str, *values: object) -> Column:
    return Column(Expr.call(function, list(map(_value, values)), False))


def _operator(function: str, reflected: bool = False) -> Callable[[Column, Any], Column]:
    def apply(self: Column, other: Any) -> Column:
        return _call(function, other, self) if reflected else _call(function, self, other)

    return apply


class Column:
    """An expression, made with `col`, `df["name"]`, functions and operators.

    Conditions are combined with `&`, `|` and `~`, each in parentheses.
    """

    def __init__(self, expr: Expr) -> None:
        self._expr = expr

    __add__ = __radd__ = _operator("+")
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__ = __rmul__ = _operator("*")
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __mod__, __rmod__ = _operator("%"), _operator("%", reflected=True)
    __pow__, __rpow__ = _operator("power"), _operator("power", reflected=True)
    __and__ = __rand__ = _operator("and")
    __or__ = __ror__ = _operator("or")
    __lt__, __le__, __gt__, __ge__ = (
        _operator("<"),
        _operator("<="),
        _operator(">"),
        _operator(">="),
    )
    __hash__ = None  # type: ignore[assignment]
    # So that `numpy.float64(2) * column` comes here.
    __array_ufunc__ = None

    def __eq__(self, other: object) -> Column:  # type: ignore[override]
        return _call("=", self, other)

    def __ne__(self, other: object) -> Column:  # type: ignore[override]
        return _call("!=", self, other)

    def __neg__(self) -> Column:
        return _call("negative", self)

    def __invert__(self) -> Column:
        return _call("not", self)

    def eqNullSafe(self, other: Any) -> Column:
        """Equality under which null equals null."""
        return _call("<=>", self, other)

    def bitwiseAND(self, other: Any) -> Column:
        """The bits that both have."""
        return _call("&", self, other)

    def bitwiseOR(self, other: Any) -> Column:
        """The bits that either has."""
        return _call("|", self, other)

    def bitwiseXOR(self, other: Any) -> Column:
        """The bits that just one has."""
        return _call("^", self, other)

    def isNull(self) -> Column:
        """Whether the value is null."""
        return _call("isnull", self)

    def isNotNull(self) -> Column:
        """Whether the value is not null."""
        return _call("isnotnull", self)

    def isNaN(self) -> Column:
        """Whether the value is NaN."""
        return _call("isnan", self)

    def isin(self, *cols: Any) -> Column:
        """Whether the value is one of these, which may come as a list."""
        if len(cols) == 1 and hasattr(type(cols[0]), "selectExpr"):
            refuse("Column.isin with a DataFrame")
        return _call("in", self, *spread(cols))

    def between(self, lowerBound: Any, upperBound: Any) -> Column:
        """Whether the value is within the bounds, both included."""
        return _call("and", _call(">=", self, lowerBound), _call("<=", self, upperBound))

    def contains(self, other: Any) -> Column:
        """Whether the text holds `other`."""
        return _call("contains", self, other)

    def startswith(self, other: Any) -> Column:
        """Whether the text starts with `other`."""
        return _call("startswith", self, other)

    def endswith(self, other: Any) -> Column:
        """Whether the text ends with `other`."""
        return _call("endswith", self, other)

    def like(self, other: str) -> Column:
        """Whether the text fits a pattern of SQL's, with `%` and `_`."""
        return _call("like", self, other)

    def ilike(self, other: str) -> Column:
        """`like`, in any letter case."""
        return _call("ilike", self, other)

    def rlike(self, other: str) -> Column:
        """Whether a regular expression matches somewhere in the text."""
        return _call("rlike", self, other)

    def substr(self, startPos: int | Column, length: int | Column) -> Column:
        """Part of the text. The first character is at 1."""
        return _call("substr", self, startPos, length)

    def getItem(self, key: Any) -> Column:
        """An array's element, counted from 0, or a map's value."""
        return _call("[]", self, key)

    def getField(self, name: Any) -> Column:
        """A struct's field."""
        return _call("[]", self, name)

    def withField(self, fieldName: str, col: Column) -> Column:
        """The struct with a field added or replaced. Dots reach into inner structs."""
        name = expect("fieldName", fieldName, str)
        return _call("with_field", self, name, expect("col", col, Column))

    def dropFields(self, *fieldNames: str) -> Column:
        """The struct without these fields, as far as it has them."""
        return _call("drop_fields", self, *fieldNames)

    def over(self, window: object) -> Column:
        """Not supported."""
        refuse("A window (Column.over)")

    def outer(self) -> Column:
        """Not supported."""
        refuse("A subquery (Column.outer)")

    def alias(self, *alias: str, **kwargs: Any) -> Column:
        """Name the column. A generator such as `posexplode` takes a name for each of its own."""
        if kwargs.pop("metadata", None):
            refuse("A column's metadata")
        if kwargs or not alias:
            raise PySparkTypeError("[ARGUMENT_REQUIRED] alias() takes one or more names.")
        return Column(self._expr.alias([expect("alias", name, str) for name in alias]))

    name = alias

    def cast(self, dataType: DataType | str) -> Column:
        """Convert to another type. In ANSI mode, a value that does not fit is an error."""
        return self._cast(dataType, tolerant=False)

    astype = cast

    def try_cast(self, dataType: DataType | str) -> Column:
        """Convert to another type. A value that does not fit becomes null."""
        return self._cast(dataType, tolerant=True)

    def _cast(self, kind: DataType | str, tolerant: bool) -> Column:
        if isinstance(kind, str):
            return Column(self._expr.cast(kind, prefers_ntz(), tolerant))
        if not isinstance(kind, DataType):
            raise wrong_type("dataType", kind, "a DataType or its name")
        text = kind.json() if isinstance(kind.jsonValue(), dict) else kind.simpleString()
        return Column(self._expr.cast(text, False, tolerant))

    def asc(self) -> Column:
        """Sort upwards, nulls first."""
        return self.asc_nulls_first()

    def asc_nulls_first(self) -> Column:
        """Sort upwards, nulls first."""
        return Column(self._expr.sorted(False, True))

    def asc_nulls_last(self) -> Column:
        """Sort upwards, nulls last."""
        return Column(self._expr.sorted(False, False))

    def desc(self) -> Column:
        """Sort downwards, nulls last."""
        return self.desc_nulls_last()

    def desc_nulls_first(self) -> Column:
        """Sort downwards, nulls first."""
        return Column(self._expr.sorted(True, True))

    def desc_nulls_last(self) -> Column:
        """Sort downwards, nulls last."""
        return Column(self._expr.sorted(True, False))

    def when(self, condition: Column, value: Any) -> Column:
        """Add a branch to `functions.when`."""
        return self._extend("when", expect("condition", condition, Column), value)

    def otherwise(self, value: Any) -> Column:
        """Give the value of the rows that take no branch of `functions.when`."""
        return self._extend("otherwise", value)

    def _extend(self, method: str, *values: object) -> Column:
        if self._expr.function == "...":  # What is left of one too large, which a frame refuses.
            return self
        branches = self._expr.args
        if self._expr.function != "when" or len(branches) % 2 != 0:
            raise IllegalArgumentException(
                f"[INVALID_WHEN] {method}() must follow when(), and cannot follow otherwise()."
            )
        return Column(Expr.call("when", [*branches, *map(_value, values)], False))

    def transform(self, f: Callable[[Column], Column]) -> Column:
        """Return `f(self)`, to keep a chain of calls going."""
        return f(self)

    def __getitem__(self, k: Any) -> Column:
        if not isinstance(k, slice):
            return self.getItem(k)
        if k.step is not None:
            raise PySparkValueError("[SLICE_WITH_STEP] A slice of a Column takes no step.")
        if k.start is None or k.stop is None:
            raise PySparkTypeError(
                "[NOT_SAME_TYPE] A slice of a Column needs a start and a length."
            )
        return self.substr(k.start, k.stop)

    def __getattr__(self, item: str) -> Column:
        if item.startswith("__") or item == "_expr":
            raise AttributeError(item)
        return self.getField(item)

    def __iter__(self) -> NoReturn:
        raise PySparkTypeError("[NOT_ITERABLE] A Column is not iterable.")

    def __contains__(self, item: object) -> NoReturn:
        raise PySparkValueError(
            "[CANNOT_APPLY_IN_FOR_COLUMN] `in` does not work on a Column. Use contains() or "
            "array_contains()."
        )

    def __bool__(self) -> NoReturn:
        raise PySparkValueError(
            "[CANNOT_CONVERT_COLUMN_INTO_BOOL] A Column is neither true nor false. Write & for "
            "`and`, | for `or` and ~ for `not`, with each condition in parentheses."
        )

    def __copy__(self) -> Column:
        return self

    def __deepcopy__(self, memo: object) -> Column:
        return self

    def __repr__(self) -> str:
        return f"Column<'{self._expr.to_sql()}'>"
