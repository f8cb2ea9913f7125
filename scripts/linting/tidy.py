"""Runs clang-tidy on the translation units that have not passed in their present form."""

import hashlib
import json
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from linting.project import ROOT, TOOLS, closure

_DATABASE = ROOT / "build" / "release" / "compile_commands.json"
_PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ingate" / "clang-tidy"
_PACKAGES_THAT_MATTER = ("clang-tidy", "nanobind", "pyarrow")

# The build's flags are GCC's, and compiler warnings are the build's to report. One Highway target
# stands for all, as they share their source; each further one would cost another pass.
_EXTRA_FLAGS = ("-xc++", "-w", "-Qunused-arguments", "-DHWY_COMPILE_ONLY_STATIC")


def check(files: list[Path]) -> bool:
    if not files:
        return True
    if not _DATABASE.exists():
        print(f"{_DATABASE.relative_to(ROOT)} is missing. Run `make lint`, which writes it.")
        return False
    database = _read_database()
    units = {unit: _flags_for(unit, database) for unit in _units_covering(files, database)}
    marks = {unit: _PASSES / _fingerprint(unit, flags) for unit, flags in units.items()}
    pending = [unit for unit in units if not marks[unit].exists()]
    print(f"clang-tidy: {len(pending)} to check, {len(units) - len(pending)} unchanged", flush=True)

    def run(unit: Path) -> bool:
        result = subprocess.run(
            [TOOLS / "clang-tidy", "--quiet", unit, "--", *units[unit]],
            cwd=_DATABASE.parent,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
            return False
        # A file that was edited during the check has not passed in either form.
        if marks[unit].name == _fingerprint(unit, units[unit]):
            marks[unit].touch()
        return True

    _PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(run, pending)))


def _read_database() -> dict[Path, list[str]]:
    """The flags of each source of the project, without compiler, input and output."""
    database = {}
    for entry in json.loads(_DATABASE.read_text(encoding="utf-8")):
        file = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"])
        if file.is_file() and not file.is_relative_to(ROOT / ".venv"):
            database[file] = [*words[1 : words.index("-o")], *_EXTRA_FLAGS]
    return database


def _units_covering(files: list[Path], database: dict[Path, list[str]]) -> list[Path]:
    """The sources among `files`, and for each header that they leave out, one that includes it."""
    units = [file for file in files if file.suffix == ".cc"]
    for header in files:
        if not any(header in closure(unit) for unit in units):
            sources = [source for source in database if header in closure(source)]
            units.append(_nearest(header, sources) if sources else header)
    return units


def _flags_for(unit: Path, database: dict[Path, list[str]]) -> list[str]:
    """A file that the build does not know yet takes its neighbour's flags."""
    return database.get(unit) or [*database[_nearest(unit, list(database))], f"-I{ROOT}/tests"]


def _nearest(file: Path, others: list[Path]) -> Path:
    """The file of the same name and folder, or failing that the closest in the tree."""
    return max(
        others, key=lambda other: (len(os.path.commonpath([file, other])), other.stem == file.stem)
    )


def _fingerprint(unit: Path, flags: list[str]) -> str:
    """Covers what decides the verdict, but not where the project is checked out."""
    configs = [folder / ".clang-tidy" for folder in unit.parents if folder.is_relative_to(ROOT)]
    files = sorted([*closure(unit), *filter(Path.exists, configs)])
    facts = [
        str(unit),
        *flags,
        *map(version, _PACKAGES_THAT_MATTER),
        *(f"{file} {hashlib.sha256(file.read_bytes()).hexdigest()}" for file in files),
    ]
    return hashlib.sha256("\n".join(facts).replace(str(ROOT), "").encode()).hexdigest()
