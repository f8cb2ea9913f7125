"""`spark.conf`."""

from ingate import _native
from ingate.conf import _text
from ingate.errors import SparkNoSuchElementException
from ingate.sql._arguments import Missing, expect


class RuntimeConfig:
    """A session's settings. Those that concern only a cluster are kept and ignored."""

    def __init__(self, settings: _native.Session) -> None:
        self._settings = settings

    def set(self, key: str, value: str | int | bool) -> None:
        """Change a setting. A wrong value is refused at once."""
        self._settings.set(expect("key", key, str), _text(value))

    def get(self, key: str, default: str | Missing | None = Missing.NO_VALUE) -> str | None:
        """Return a setting's value, or else `default`."""
        value = self.getAll.get(expect("key", key, str), default)
        if isinstance(value, Missing):
            raise SparkNoSuchElementException(
                f"[SQL_CONF_NOT_FOUND] The setting {key!r} has no value. Set it, or give a default."
            )
        return value

    def unset(self, key: str) -> None:
        """Put a setting back to its default."""
        self._settings.unset(expect("key", key, str))

    @property
    def getAll(self) -> dict[str, str]:
        """All the settings that have a value."""
        return dict(self._settings.conf())

    def isModifiable(self, key: str) -> bool:
        """Tell whether the setting is one of those that Spark lets a running session change."""
        return key.startswith("spark.sql.")
