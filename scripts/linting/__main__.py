"""Checks the named files, or the whole project."""

import argparse
import subprocess
import sys
from pathlib import Path

from linting import levels, tidy
from linting.project import ROOT, TOOLS, all_files


def run(command: str, files: list[Path]) -> bool:
    tool, *arguments = command.split()
    return not files or subprocess.call([TOOLS / tool, *arguments, *files], cwd=ROOT) == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/lint", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a file or a folder")
    parser.add_argument("--format", action="store_true", help="rewrite the layout; check nothing")
    arguments = parser.parse_args()

    paths = [path.resolve() for path in arguments.paths] or [ROOT]
    for path in paths:
        if not (path.exists() and path.is_relative_to(ROOT)):
            parser.error(f"{path} is not a file or folder of this project")
    files = [file for file in all_files() if any(map(file.is_relative_to, paths))]
    cpp = [file for file in files if file.suffix in {".cc", ".h"}]
    python = [file for file in files if file.suffix in {".py", ".pyi"}]
    typed = [file for file in python if not file.is_relative_to(ROOT / "tests")]

    if arguments.format:
        passed = {
            "clang-format": run("clang-format -i", cpp),
            "ruff check": run("ruff check --quiet --select I --fix", python),
            "ruff format": run("ruff format --quiet", python),
        }
    else:
        passed = {
            "include levels": levels.check(cpp),
            "clang-format": run("clang-format --dry-run --Werror", cpp),
            "ruff check": run("ruff check --quiet", python),
            "ruff format": run("ruff format --quiet --diff", python),
            "mypy": run("mypy --strict --no-error-summary", typed),
            "clang-tidy": tidy.check(cpp),
        }
    failed = [name for name, ok in passed.items() if not ok]
    print(f"Failed: {', '.join(failed)}." if failed else f"{len(cpp + python)} files are in order.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
