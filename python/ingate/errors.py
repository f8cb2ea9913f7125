"""What ingate raises. Each message starts with a stable condition name in brackets."""

import os
import re
import sys
import warnings

from ingate._native import ErrorKind
from ingate._result import RunResult


class IngateError(Exception):
    """The run could not be made, for a cause such as a missing file or a full disk."""

    @property
    def condition(self) -> str:
        """The condition's name, such as `PATH_NOT_FOUND`."""
        message = str(self)
        return message[1:].partition("]")[0] if message.startswith("[") else ""


class UsageError(IngateError, ValueError):
    """A keyword, an option, the schema or the contract is wrong."""


class DeliveryRefused(IngateError):
    """The delivery is too dirty, unreadable or ambiguous. Nothing was published."""

    def __init__(self, message: str, result: RunResult) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])


class IngateWarning(UserWarning):
    """Something that is no failure but should be known, such as a file that was skipped."""


class PySparkException(IngateError):
    """The base of what a DataFrame raises. The subclasses are PySpark's."""

    def getCondition(self) -> str | None:
        """Return the condition's name, such as `UNRESOLVED_COLUMN.WITH_SUGGESTION`."""
        return self.condition or None

    getErrorClass = getCondition

    def getMessage(self) -> str:
        """Return the whole message."""
        return str(self)

    def __str__(self) -> str:
        # KeyError would put it in quotes.
        return Exception.__str__(self)


class AnalysisException(PySparkException):
    """An operation does not fit the schema, or a path or an option is wrong."""


class ParseException(AnalysisException):
    """SQL or DDL text cannot be read."""


class IllegalArgumentException(PySparkException):
    """A setting or an argument has a value that is not allowed."""


class NumberFormatException(IllegalArgumentException):
    """Text is not the number that it was cast to."""


class ArithmeticException(PySparkException):
    """A division by zero, or a number too large for its type."""


class DateTimeException(PySparkException):
    """A value is not a date or a time."""


class ArrayIndexOutOfBoundsException(PySparkException):
    """An array has no such element."""


class SparkRuntimeException(PySparkException):
    """The data is wrong in another way, as with a malformed record under FAILFAST."""


class SparkUpgradeException(PySparkException):
    """Versions of Spark disagree on what a value or a pattern means."""


class SparkNoSuchElementException(PySparkException):
    """A setting has no value."""


class QueryExecutionException(PySparkException):
    """The action could not be run, for a cause such as a full disk."""


class UnsupportedOperationException(PySparkException):
    """Spark has this, and ingate does not."""


class PySparkNotImplementedError(UnsupportedOperationException, NotImplementedError):
    """PySpark has this name, and ingate does not."""


class PySparkTypeError(PySparkException, TypeError):
    """An argument or a value is of the wrong type."""


class PySparkValueError(PySparkException, ValueError):
    """An argument or a value is of the right type, but wrong."""


class PySparkAttributeError(PySparkException, AttributeError):
    """There is no such column, field or method."""


class PySparkIndexError(PySparkException, IndexError):
    """There is no such position."""


class PySparkKeyError(PySparkException, KeyError):
    """There is no such field."""


class PySparkRuntimeError(PySparkException, RuntimeError):
    """The call is not possible now."""


class PySparkImportError(PySparkException, ImportError):
    """A package that the call needs is not installed."""


class PythonException(PySparkException):
    """Never raised, as there are no UDFs. Programs may name it in `except`."""


# The conditions that have another class than the usual one for their kind of error.
_CONDITIONS: dict[type[PySparkException], str] = {
    AnalysisException: "PATH_NOT_FOUND PATH_ALREADY_EXISTS UNABLE_TO_INFER_SCHEMA",
    ParseException: """PARSE_SYNTAX_ERROR PARSE_EMPTY_STATEMENT UNSUPPORTED_DATATYPE
        INCOMPLETE_TYPE_DEFINITION UNCLOSED_BRACKETED_COMMENT INVALID_TYPED_LITERAL
        INVALID_NUMERIC_LITERAL_RANGE""",
    IllegalArgumentException: """INVALID_CONF_VALUE UNSUPPORTED_JOIN_TYPE INVALID_JSON_DATA_TYPE
        INVALID_OPTION_VALUE INVALID_TIMEZONE""",
    ArithmeticException: """DIVIDE_BY_ZERO REMAINDER_BY_ZERO ARITHMETIC_OVERFLOW CAST_OVERFLOW
        BINARY_ARITHMETIC_OVERFLOW NUMERIC_VALUE_OUT_OF_RANGE NUMERIC_OUT_OF_SUPPORTED_RANGE
        DATETIME_OVERFLOW INTERVAL_ARITHMETIC_OVERFLOW INTERVAL_DIVIDED_BY_ZERO
        DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION""",
    DateTimeException: "CANNOT_PARSE_TIMESTAMP DATETIME_FIELD_OUT_OF_BOUNDS",
    ArrayIndexOutOfBoundsException: "INVALID_ARRAY_INDEX INVALID_ARRAY_INDEX_IN_ELEMENT_AT",
    SparkUpgradeException: "INCONSISTENT_BEHAVIOR_CROSS_VERSION",
    PySparkTypeError: "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME",
    PySparkValueError: """FIELD_NOT_NULLABLE_WITH_NAME FIELD_STRUCT_LENGTH_MISMATCH
        VALUE_OUT_OF_BOUNDS""",
}
_KINDS: dict[ErrorKind, type[PySparkException]] = {
    ErrorKind.USAGE: AnalysisException,
    ErrorKind.REFUSED: SparkRuntimeException,
    ErrorKind.UNREADABLE: SparkRuntimeException,
}


def _of_status(kind: ErrorKind, message: str) -> PySparkException:
    """The exception for a failure of the engine."""
    condition = IngateError(message).condition.partition(".")[0]
    if condition == "CAST_INVALID_INPUT":
        return _of_failed_cast(message)
    for error, conditions in _CONDITIONS.items():
        if condition in conditions.split():
            return error(message)
    return _KINDS.get(kind, QueryExecutionException)(message)


def _of_failed_cast(message: str) -> PySparkException:
    # The value comes before the target, and may hold any words.
    targets = re.findall(r"read as ([A-Z]+)", message)
    target = targets[-1] if targets else ""
    if target in {"DATE", "TIMESTAMP"}:
        return DateTimeException(message)
    return SparkRuntimeException(message) if target == "BOOLEAN" else NumberFormatException(message)


def _warn(message: str) -> None:
    """Warn at the line of the user's program that started the action."""
    package = os.path.dirname(__file__) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, IngateWarning, stacklevel=level)
