"""The project's files and what they include."""

import functools
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".venv" / "bin"

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.MULTILINE)


def all_files() -> list[Path]:
    """Every file that git tracks or would offer to track."""
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT, text=True
    )
    return sorted({ROOT / name for name in listing.split("\0") if (ROOT / name).is_file()})


@functools.cache
def includes(file: Path) -> tuple[Path, ...]:
    """The project's files that `file` includes directly."""
    folders = (file.parent, ROOT / "src", ROOT / "tests", ROOT / "python")
    names = _INCLUDE.findall(file.read_text(encoding="utf-8", errors="replace"))
    candidates = (folder / name for name in names for folder in folders)
    return tuple(path.resolve() for path in candidates if path.is_file())


@functools.cache
def closure(file: Path) -> frozenset[Path]:
    """`file` and every file of the project that it includes, directly or not."""
    seen = {file}
    pending = [file]
    while pending:
        found = set(includes(pending.pop())) - seen
        seen |= found
        pending += found
    return frozenset(seen)
