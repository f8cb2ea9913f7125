"""`SparkConf`: settings gathered before there is a session."""

from __future__ import annotations

from collections.abc import Iterable


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class SparkConf:
    """Settings for `SparkSession.builder.config(conf=...)`. The setters can be chained."""

    def __init__(self, loadDefaults: bool = True) -> None:
        self._values: dict[str, str] = {}

    def set(self, key: str, value: object) -> SparkConf:
        """Set one setting."""
        self._values[key] = _text(value)
        return self

    def setIfMissing(self, key: str, value: object) -> SparkConf:
        """Set one setting, unless it has a value."""
        return self if self.contains(key) else self.set(key, value)

    def setAll(self, pairs: Iterable[tuple[str, object]]) -> SparkConf:
        """Set several settings."""
        for key, value in pairs:
            self.set(key, value)
        return self

    def setMaster(self, value: str) -> SparkConf:
        """Set `spark.master`, where `local[N]` means N threads."""
        return self.set("spark.master", value)

    def setAppName(self, value: str) -> SparkConf:
        """Set `spark.app.name`."""
        return self.set("spark.app.name", value)

    def get(self, key: str, defaultValue: str | None = None) -> str | None:
        """Return a setting's value, or the default."""
        return self._values.get(key, defaultValue)

    def getAll(self) -> list[tuple[str, str]]:
        """Return the names and values."""
        return list(self._values.items())

    def contains(self, key: str) -> bool:
        """Tell whether the setting has a value."""
        return key in self._values

    def toDebugString(self) -> str:
        """Return a line of `key=value` for each setting."""
        return "\n".join(f"{key}={value}" for key, value in self._values.items())
