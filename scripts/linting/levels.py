"""Checks that a folder of src/ingate includes only itself and folders of lower levels."""

from collections.abc import Iterator
from pathlib import Path

from linting.project import ROOT, includes

LEVELS = (
    ("base",),
    ("schema", "io"),
    ("value",),
    ("record", "parquet"),
    ("csv", "json", "lines", "hive"),
    ("columnar", "scan", "expr", "table"),
    ("survey",),
    ("gate", "infer", "sink"),
    ("source",),
    ("frame", "report"),
    ("api",),
)

_LEVEL_OF = {folder: level for level, folders in enumerate(LEVELS) for folder in folders}
_LIBRARY = ROOT / "src" / "ingate"


def check(files: list[Path]) -> bool:
    faults = [f"{file.relative_to(ROOT)}: {fault}" for file in files for fault in _faults(file)]
    for fault in faults:
        print(fault)
    return not faults


def _folder(file: Path) -> str:
    """The folder of the library that holds `file`, or "" if none does."""
    parts = file.relative_to(_LIBRARY).parts if file.is_relative_to(_LIBRARY) else ()
    return parts[0] if len(parts) > 1 else ""


def _faults(file: Path) -> Iterator[str]:
    folder = _folder(file)
    if not folder:
        return
    if folder not in _LEVEL_OF:
        yield f"{folder} has no level. Give it one in scripts/linting/levels.py."
        return
    for header in includes(file):
        other = _folder(header)
        if other != folder and _LEVEL_OF.get(other, len(LEVELS)) >= _LEVEL_OF[folder]:
            yield (
                f"includes {header.relative_to(ROOT)}, which is not below {folder}. "
                "Move what both need to a lower level."
            )
