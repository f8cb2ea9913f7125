"""What workloads, engines and the runner say to each other. Light: timed processes import it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# A value that is not of its type, a CSV record with a field too few, one with a field too many, and
# a line of JSON that ends early.
EVERY_FAULT = ("type", "short", "long", "cut")

# A scalar by its name in Spark, an array as a list of its one element type, or a struct.
Type = str | list["Type"] | dict[str, "Type"]


def translate(
    type_: Type,
    scalar: Callable[[str], T],
    array: Callable[[T], T],
    struct: Callable[[dict[str, T]], T],
) -> T:
    """The same type in an engine's own terms."""
    if isinstance(type_, str):
        return scalar(type_)
    if isinstance(type_, list):
        return array(translate(type_[0], scalar, array, struct))
    return struct({name: translate(each, scalar, array, struct) for name, each in type_.items()})


def spell(type_: Type, scalar: Callable[[str], str], array: str, struct: str) -> str:
    """The same type in a dialect of SQL. `array` and `struct` have `{}` for what they hold."""
    return translate(
        type_,
        scalar,
        array.format,
        lambda fields: struct.format(", ".join(map(" ".join, fields.items()))),
    )


class Job(NamedTuple):
    """One thing to do with one file."""

    # An action, then "csv" or "json". "load" turns the file into Snappy Parquet, "infer" finds its
    # schema from every record, "read" brings it into memory as Arrow, "count" counts its good
    # records, "etl" is `frames.minimal_etl`, "stream" is the same without its cache, and "filter"
    # writes the rows with no corrupt record.
    task: str
    source: str
    columns: dict[str, Type]
    required: list[str]
    multi_line: bool
    output: str  # An empty folder.

    @property
    def ddl(self) -> str:
        return ", ".join(
            f"{name} {spell(type_, str, 'ARRAY<{}>', 'STRUCT<{}>')}"
            f"{' NOT NULL' if name in self.required else ''}"
            for name, type_ in self.columns.items()
        )

    @property
    def action(self) -> str:
        return self.task.split()[0]

    @property
    def format(self) -> str:
        return self.task.split()[1]

    @property
    def answer_file(self) -> str:
        return f"{self.output}/answer.txt"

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
# The work of inference returns the schema, in any form that prints the names of its columns.
# That of "read" returns the table, and that of the other actions but "load" the number of rows.
Session = AbstractContextManager[Callable[[], object]]


class Setup(NamedTuple):
    """One way to use an engine."""

    start: Callable[[Job], Session]
    drops: tuple[str, ...] = ()  # The kinds of bad record that it leaves out of the table.


class Engine(NamedTuple):
    title: str
    package: str
    setups: Mapping[str, Mapping[str, Setup]]  # By task, then by name.
    is_peer: bool = True  # If not, it must find every bad record, and a load must keep them.
    is_command: bool = False  # Its work is a process of its own, whose start is always timed.


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
