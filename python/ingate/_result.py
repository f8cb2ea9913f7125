"""The result of a run."""

import json
from typing import Any


class RunResult:
    """What `ingate load --json` prints, as attributes. `str()` gives the command's summary."""

    run_id: str
    status: str
    """`loaded`, `nothing_new` or `refused`."""
    dry_run: bool
    total: int
    """Always `clean + quarantined + dropped`."""
    clean: int
    quarantined: int
    dropped: int
    bad_pct: float
    alert_triggered: bool
    """Whether the bad records are over `warn_above`."""
    reasons: dict[str, int]
    reject_groups: list[dict[str, Any]]
    drift: list[dict[str, Any]]
    files: list[dict[str, Any]]
    seconds: float
    destination: str | None
    quarantine: str | None

    def __init__(self, json_text: str, summary: str) -> None:
        self._json_text = json_text
        self._summary = summary
        vars(self).update(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """Return the whole result as plain data."""
        fields: dict[str, Any] = json.loads(self._json_text)
        return fields

    def __str__(self) -> str:
        return self._summary.rstrip("\n")

    def __repr__(self) -> str:
        names = ("run_id", "status", "total", "clean", "quarantined", "dropped")
        return f"RunResult({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"
