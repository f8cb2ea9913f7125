"""What workloads, engines and the runner say to each other. Light: timed processes import it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

# A value that is not of its type, a record with a field too few, and one with a field too many.
EVERY_FAULT = ("type", "short", "long")


class Job(NamedTuple):
    """Turn one file into Snappy Parquet."""

    source: str
    columns: dict[str, str]  # The Spark type of each.
    required: list[str]
    multi_line: bool
    output: str  # An empty folder.

    @property
    def ddl(self) -> str:
        return ", ".join(
            f"{name} {type_}{' NOT NULL' if name in self.required else ''}"
            for name, type_ in self.columns.items()
        )

    @property
    def table(self) -> str:
        return f"{self.output}/table"

    @property
    def quarantine(self) -> str:
        return f"{self.table}_quarantine"

    @property
    def table_file(self) -> str:
        """For engines that write one file, not a folder."""
        return f"{self.table}.parquet"


# Entering it imports the engine and starts its session. What it yields is the work to be timed.
Session = AbstractContextManager[Callable[[], object]]


class Setup(NamedTuple):
    """One way to use an engine."""

    start: Callable[[Job], Session]
    drops: tuple[str, ...] = ()  # The kinds of bad record that it leaves out of the table.


class Engine(NamedTuple):
    title: str
    package: str
    setups: Mapping[str, Setup]
    is_peer: bool = True  # If not, it must quarantine every bad record.
    is_command: bool = False  # Its work is a process of its own, whose start is always timed.


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
