"""Writes functions.pyi for the wheel, so that editors and type checkers see every function.

Most of ingate.sql.functions is made at run time from the engine's signatures.
"""

import argparse
import ast
import importlib
import importlib.util
import inspect
import sys
from pathlib import Path
from types import ModuleType

PACKAGES = Path(__file__).parents[1] / "python"

HEAD = """\
from typing import Any

from ingate.sql.column import Column as Column
from ingate.sql.column import ColumnOrName
from ingate.sql.dataframe import DataFrame

"""


def import_functions(extension: Path) -> ModuleType:
    """Import the package's sources, with the extension that was just built."""
    spec = importlib.util.spec_from_file_location("ingate._native", extension)
    if spec is None or spec.loader is None:
        sys.exit(f"{extension} is not an extension module.")
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    sys.path.insert(0, str(PACKAGES))
    return importlib.import_module("ingate.sql.functions")


def declaration(name: str, function: object) -> str:
    if not inspect.isfunction(function):
        return f"{name}: Any"
    if hasattr(function, "__signature__"):
        parameters = ", ".join(
            f"{str(parameter).partition('=')[0]}: Any"
            + ("" if parameter.default is parameter.empty else f" = {parameter.default!r}")
            for parameter in inspect.signature(function).parameters.values()
        )
        head = f"({parameters}) -> Column"
    else:
        [written] = ast.parse(inspect.getsource(function)).body
        assert isinstance(written, ast.FunctionDef)
        assert written.returns is not None
        head = f"({ast.unparse(written.args)}) -> {ast.unparse(written.returns)}"
    return f"def {name}{head}:\n    {function.__doc__!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extension", type=Path, help="the built ingate._native")
    parser.add_argument("stubs", type=Path, help="the file to write")
    arguments = parser.parse_args()
    functions = import_functions(arguments.extension)
    declarations = [declaration(name, getattr(functions, name)) for name in functions.__all__]
    exported = f"__all__ = {functions.__all__!r}"
    arguments.stubs.write_text(HEAD + "\n".join([exported, *declarations, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
