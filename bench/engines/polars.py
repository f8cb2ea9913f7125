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


def _scan(job: Job) -> Any:
    import polars as pl

    schema = {
        name: _dtype(type_, times_as_text=isinstance(type_, str))
        for name, type_ in job.columns.items()
    }
    dates = pl.col([name for name, type_ in job.columns.items() if type_ == "DATE"])
    times = pl.col([name for name, type_ in job.columns.items() if type_ == "TIMESTAMP"])
    if job.format == "json":
        rows = pl.scan_ndjson(job.source, schema=schema, ignore_errors=True)
    else:
        rows = pl.scan_csv(
            job.source, schema=schema, ignore_errors=True, truncate_ragged_lines=True
        )
    return rows.with_columns(
        dates.str.to_date("%Y-%m-%d", strict=False),
        times.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False, cache=False),
    )


@contextmanager
def _sink(job: Job, *, row_group_size: int | None) -> Iterator[Callable[[], object]]:
    import polars  # noqa: F401

    yield lambda: _scan(job).sink_parquet(
        job.table_file, compression="snappy", maintain_order=False, row_group_size=row_group_size
    )


@contextmanager
def _read(job: Job, *, engine: str) -> Iterator[Callable[[], object]]:
    """Its own frame is Arrow memory already, so that is where the clock stops."""
    import polars  # noqa: F401

    if job.action == "count":
        yield lambda: len(_scan(job).collect(engine=engine))
    else:
        yield lambda: _scan(job).collect(engine=engine)


@contextmanager
def _etl(job: Job) -> Iterator[Callable[[], object]]:
    import polars as pl

    def etl() -> object:
        orders = (
            _scan(job)
            .with_columns(pl.col("qty").fill_null(1), pl.col("weight").fill_null(0))
            .with_columns(
                net_amount=(pl.col("price") * pl.col("qty")).cast(pl.Decimal(18, 2)),
                order_date=pl.col("order_ts").dt.date(),
            )
        )
        (orders.collect().lazy() if job.action == "etl" else orders).sink_parquet(
            pl.PartitionBy(job.table, key="order_date", include_key=False),
            compression="snappy",
            maintain_order=False,
            mkdir=True,
        )
        return pl.scan_parquet(job.table, hive_partitioning=True).select(pl.len()).collect().item()

    yield etl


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
_READS = {engine: Setup(partial(_read, engine=engine)) for engine in ("streaming", "in-memory")}
_INFERENCE = {"collect_schema": Setup(_infer)}

ENGINE = Engine(
    "Polars",
    "polars",
    {
        **dict.fromkeys(("load csv", "load json"), _LOADS),
        **dict.fromkeys(("infer csv", "infer json"), _INFERENCE),
        **dict.fromkeys(("read csv", "read json", "count csv"), _READS),
        **{task: {"sink_parquet": Setup(_etl)} for task in ("etl csv", "stream csv")},
    },
)
