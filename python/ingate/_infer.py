"""`infer`: files in, a draft contract out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ingate import _native
from ingate._gate import OptionValue, Path, _error, _reader_options, _sources


@dataclass(frozen=True)
class Inference:
    """A draft contract. `load` takes its `schema` and `options` as they are.

    Attributes:
        schema: Spark DDL.
        options: The reader options that go with the schema.
        contract: Both as the text of a contract file, with the reasons as comments.
        explanation: The reasons alone, one on each line.
        records: How many records were read.
        bad_records: Those that could not be split into values, and had no vote.
    """

    schema: str
    options: dict[str, str]
    contract: str
    explanation: str
    records: int
    bad_records: int

    def __str__(self) -> str:
        return self.contract


def infer(
    source: Path | Iterable[Path],
    *,
    format: str | None = None,
    options: Mapping[str, OptionValue] | None = None,
    spark: bool = False,
    threads: int | None = None,
) -> Inference:
    """Read CSV or JSON files to their ends, and draft a contract for them.

    Args:
        source: A file, folder or glob, several of them, or "-" for standard input.
        format: The sources' format; by default by their extension.
        options: Spark's reader options, such as `{"samplingRatio": 0.1}`.
        spark: Widen each column until every value fits, as Spark does.
        threads: How many cores to use; by default all.

    Raises:
        UsageError: A keyword or an option is wrong.
        IngateError: The files could not be read, or show no column.
    """
    kind, message, found = _native.infer(
        _sources(source), format or "", _reader_options(options), spark, threads
    )
    if found is None:
        raise _error(kind, message)
    schema, read_options, contract, explanation, records, bad_records = found
    return Inference(schema, dict(read_options), contract, explanation, records, bad_records)
