"""Polars keeps every record: it nulls bad values, pads short records and cuts long ones.

Dates and times are read as text and parsed with a given format, which takes half the time of
leaving them to the CSV reader. Tried and no faster: an eager read, keeping the order.
One broken line of JSON fails the read.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from bench.job import Engine, Job, Setup, Type, translate


def _dtype(type_: Type, *, times_as_text: bool) -> Any:
    import polars as pl

    types: dict[str, Any] = {
        "BIGINT": pl.Int64,
        "BOOLEAN": pl.Boolean,
        "DATE": pl.String if times_as_text else pl.Date,
        "DECIMAL(10,2)": pl.Decimal(10, 2),
        "DOUBLE": pl.Float64,
        "INT": pl.Int32,
        "STRING": pl.String,
        "TIMESTAMP": pl.String if times_as_text else pl.Datetime("us"),
    }
    return translate(type_, types.__getitem__, pl.List, pl.Struct)


@contextmanager
def _sink(job: Job, *, row_group_size: int | None) -> Iterator[Callable[[], object]]:
    import polars as pl

    schema = {
        name: _dtype(type_, times_as_text=isinstance(type_, str))
        for name, type_ in job.columns.items()
    }
    dates = pl.col([name for name, type_ in job.columns.items() if type_ == "DATE"])
    times = pl.col([name for name, type_ in job.columns.items() if type_ == "TIMESTAMP"])

    def scan() -> pl.LazyFrame:
        if job.task == "load json":
            return pl.scan_ndjson(job.source, schema=schema, ignore_errors=True)
        return pl.scan_csv(
            job.source, schema=schema, ignore_errors=True, truncate_ragged_lines=True
        )

    yield (
        lambda: (
            scan()
            .with_columns(
                dates.str.to_date("%Y-%m-%d", strict=False),
                times.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False, cache=False),
            )
            .sink_parquet(
                job.table_file,
                compression="snappy",
                maintain_order=False,
                row_group_size=row_group_size,
            )
        )
    )


@contextmanager
def _infer(job: Job) -> Iterator[Callable[[], object]]:
    import polars as pl

    if job.task == "infer json":
        yield lambda: pl.scan_ndjson(job.source, infer_schema_length=None).collect_schema()
    else:
        yield lambda: pl.scan_csv(
            job.source, infer_schema_length=None, truncate_ragged_lines=True
        ).collect_schema()


_LOADS = {
    "streaming": Setup(partial(_sink, row_group_size=None)),
    "streaming, small row groups": Setup(partial(_sink, row_group_size=16384)),
}
_INFERENCE = {"collect_schema": Setup(_infer)}

ENGINE = Engine(
    "Polars",
    "polars",
    {"load csv": _LOADS, "load json": _LOADS, "infer csv": _INFERENCE, "infer json": _INFERENCE},
)
