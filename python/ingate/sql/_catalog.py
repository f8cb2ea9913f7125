"""Python functions made from the engine's signatures, whose grammar is in expr/bound.h."""

import ast
import re
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from ingate import _native
from ingate._native import Expr
from ingate.conf import _text
from ingate.sql._arguments import spread
from ingate.sql._literals import literal
from ingate.sql.column import Column, _value
from ingate.sql.types import DataType

SIGNATURES = {signature.partition("(")[0]: signature for signature in _native.functions()}


def make_function(name: str) -> Callable[..., Column]:
    parameters, takes_text = _parameters(SIGNATURES[name])
    signature = Signature(parameters, return_annotation=Column)

    def function(*args: Any, **kwargs: Any) -> Column:
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        arguments: list[tuple[str, Any]] = []
        needed = 0
        for parameter in parameters:
            value = bound.arguments.get(parameter.name)
            if parameter.kind is Parameter.VAR_POSITIONAL:
                arguments += ((parameter.name, each) for each in spread(value or ()))
            elif value is None and parameter.default is not Parameter.empty:
                arguments.append((parameter.name, Column(literal(parameter.default))))
            else:
                arguments.append((parameter.name, value))
            # Optional arguments at the end are left out.
            if value is not None or parameter.default is not None:
                needed = len(arguments)
        exprs = [_argument(value, key in takes_text) for key, value in arguments[:needed]]
        return Column(Expr.call(name, exprs, False))

    function.__name__ = function.__qualname__ = name
    function.__module__ = "ingate.sql.functions"
    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__doc__ = f"Spark's `{name}`."
    if takes_text:
        function.__doc__ += f" A string for {' or '.join(takes_text)} is a value, not a column."
    return function


def _parameters(signature: str) -> tuple[list[Parameter], list[str]]:
    """The parameters, and the names of those for which a string is a value."""
    parameters: list[Parameter] = []
    takes_text: list[str] = []
    listed = signature.partition("(")[2].removesuffix(")")
    for declaration in re.findall(r"""[^, =]+(?:='[^']*'|="[^"]*"|=[^,]+)?""", listed):
        spelling, _, default = declaration.partition("=")
        name = spelling.strip("$*?")
        if "$" in spelling:
            takes_text.append(name)
        if "*" in spelling:
            parameters.append(Parameter(name, Parameter.VAR_POSITIONAL))
            continue
        value = None if "?" in spelling else _default(default)
        parameters.append(Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=value))
    return parameters, takes_text


def _default(text: str) -> Any:
    if text.lower() in {"true", "false"}:
        return text.lower() == "true"
    return ast.literal_eval(text) if text else Parameter.empty


def _argument(value: object, takes_text: bool) -> Expr:
    if isinstance(value, str) and not takes_text:
        return Expr.name(value)
    if isinstance(value, DataType):
        return literal(value.json())
    if isinstance(value, dict):
        pairs = [(key, item) for key, item in value.items() if item is not None]
        return Expr.literal({key: _text(item) for key, item in pairs}, "map<string,string>")
    return _value(value)
