"""Polars keeps every record: it nulls bad values, pads short records and cuts long ones.

Dates and times are read as text and parsed with a given format, which takes half the time of
leaving them to the CSV reader. Tried and no faster: an eager read, keeping the order.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from bench.job import Engine, Job, Setup


@contextmanager
def _sink(job: Job, *, row_group_size: int | None) -> Iterator[Callable[[], object]]:
    import polars as pl

    types = {
        "BIGINT": pl.Int64,
        "BOOLEAN": pl.Boolean,
        "DECIMAL(10,2)": pl.Decimal(10, 2),
        "DOUBLE": pl.Float64,
        "INT": pl.Int32,
    }
    schema = {name: types.get(type_, pl.String) for name, type_ in job.columns.items()}
    dates = pl.col([name for name, type_ in job.columns.items() if type_ == "DATE"])
    times = pl.col([name for name, type_ in job.columns.items() if type_ == "TIMESTAMP"])
    yield (
        lambda: (
            pl.scan_csv(
                job.source,
                schema=schema,
                ignore_errors=True,
                truncate_ragged_lines=True,
            )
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


ENGINE = Engine(
    "Polars",
    "polars",
    {
        "streaming": Setup(partial(_sink, row_group_size=None)),
        "streaming, small row groups": Setup(partial(_sink, row_group_size=16384)),
    },
)
