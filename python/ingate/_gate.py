"""`load` and `check`: keywords in, a run result out."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, runtime_checkable

from ingate import _native
from ingate._result import RunResult
from ingate.errors import DeliveryRefused, IngateError, UsageError

Path = str | os.PathLike[str]
OnKnown = Literal["refuse", "append", "skip"]
OptionValue = str | bool | int | float | list[str] | tuple[str, ...]


@runtime_checkable
class StructType(Protocol):
    """A schema that gives Spark's JSON, as PySpark's does."""

    def json(self) -> str: ...


def load(
    source: Path | Iterable[Path] | None = None,
    *,
    contract: Path | None = None,
    schema: str | StructType | None = None,
    to: Path | None = None,
    quarantine: Path | None = None,
    format: str | None = None,
    options: Mapping[str, OptionValue] | None = None,
    partition_by: str | Iterable[str] | None = None,
    table_format: str | None = None,
    write_mode: Literal["append", "overwrite"] | None = None,
    warn_above: str | int | None = None,
    fail_above: str | int | None = None,
    on_change: OnKnown | None = None,
    on_duplicate: OnKnown | None = None,
    max_partitions: int | None = None,
    threads: int | None = None,
) -> RunResult:
    """Check files against a contract, and load them into a table and its quarantine.

    The keywords are the flags of `ingate load`, and win over the contract file.

    Args:
        source: A file, folder or glob, several of them, or "-" for standard input.
        contract: A YAML file of these settings.
        schema: Spark DDL, schema JSON, "@" and a file of either, or a StructType.
        to: The table's folder.
        quarantine: Where bad records go; by default `to` with "_quarantine" added.
        format: The sources' format; by default by their extension.
        options: Spark's reader options, such as `{"sep": ";"}`.
        partition_by: Columns that become Hive folders.
        table_format: "parquet".
        write_mode: Whether to add to the table, which is the default, or to replace it.
        warn_above: The bad records, as "1%" or a count, above which the alert is raised.
        fail_above: Likewise, above which the delivery is refused; by default "50%".
        on_change: What a loaded path with new content means; refused by default.
        on_duplicate: What loaded records under a new path mean; refused by default.
        max_partitions: The most partitions that the run may write; by default 10,000.
        threads: How many cores to use; by default all.

    Raises:
        DeliveryRefused: The delivery is too dirty, unreadable or ambiguous.
        UsageError: A keyword, an option, the schema or the contract is wrong.
        IngateError: The run could not be made.
    """
    return _run(dry_run=False, **locals())


def check(source: Path | Iterable[Path] | None = None, **keywords: Any) -> RunResult:
    """Give the verdict and the counts of `load`, which has the same keywords, and write nothing."""
    if unknown := keywords.keys() - (load.__kwdefaults__ or {}).keys():
        raise TypeError(f"check() got an unexpected keyword argument {min(unknown)!r}")
    return _run(dry_run=True, source=source, **keywords)


def _run(
    *,
    dry_run: bool,
    source: Path | Iterable[Path] | None,
    contract: Path | None = None,
    options: Mapping[str, OptionValue] | None = None,
    **settings: Any,
) -> RunResult:
    partition_by = settings.get("partition_by") or []
    if not isinstance(partition_by, str):
        settings.pop("partition_by", None)
    kind, message, json_text, summary = _native.run_gate(
        _sources(source),
        os.fsencode(contract or ""),
        [(name, _setting(value)) for name, value in settings.items() if value is not None],
        _reader_options(options),
        [] if isinstance(partition_by, str) else list(partition_by),
        dry_run,
    )
    if kind is None:
        return RunResult(json_text, summary)
    if json_text:
        raise DeliveryRefused(message, RunResult(json_text, summary))
    raise _error(kind, message)


def _error(kind: _native.ErrorKind | None, message: str) -> IngateError:
    return UsageError(message) if kind is _native.ErrorKind.USAGE else IngateError(message)


def _sources(source: Path | Iterable[Path] | None) -> list[bytes]:
    paths = [source] if isinstance(source, (str, bytes, os.PathLike)) else list(source or [])
    return [os.fsencode(path) for path in paths]


def _reader_options(options: Mapping[str, OptionValue] | None) -> list[tuple[str, str]]:
    return [(name, _option(value)) for name, value in (options or {}).items() if value is not None]


def _setting(value: object) -> bytes:
    if isinstance(value, os.PathLike):
        return os.fsencode(value)
    text = value.json() if isinstance(value, StructType) else str(value)
    return text.encode(errors="surrogateescape")


def _option(value: OptionValue) -> str:
    return json.dumps(value) if isinstance(value, (bool, list, tuple)) else str(value)
