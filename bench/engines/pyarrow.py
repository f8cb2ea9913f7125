"""pyarrow skips records of the wrong width and, with help, nulls bad values.

One bad value fails its reader and its casts, so columns are read as text, and values of the wrong
shape are nulled before the cast. Its Parquet writer has one thread, so each core gets its own.
Tried and no faster: an eager read, dictionary encoding.

Its JSON reader has no way past a bad record. It infers from a whole file only by reading it.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from bench.job import Engine, Job, Setup, translate

_SHAPES = {
    "BIGINT": r"^-?\d+$",
    "BOOLEAN": r"^(true|false)$",
    "DATE": r"^\d{4}-\d\d-\d\d$",
    "DECIMAL(10,2)": r"^-?\d+(\.\d\d?)?$",
    "DOUBLE": r"^-?\d+(\.\d+)?(e-?\d+)?$",
    "INT": r"^-?\d+$",
    "TIMESTAMP": r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$",
}


def _schema(job: Job, **overrides: Any) -> Any:
    import pyarrow as pa

    types = {
        "BIGINT": pa.int64(),
        "BOOLEAN": pa.bool_(),
        "DATE": pa.date32(),
        "DECIMAL(10,2)": pa.decimal128(10, 2),
        "DOUBLE": pa.float64(),
        "INT": pa.int32(),
        "STRING": pa.string(),
        "TIMESTAMP": pa.timestamp("us"),
        **overrides,
    }
    return pa.schema(translate(job.columns, types.__getitem__, pa.list_, pa.struct))


def _conversion(
    job: Job, open_reader: Callable[[], Any], typed: Callable[[Any], Any]
) -> Callable[[], object]:
    """Reads batches, makes each `typed` and writes or keeps it, on every core."""
    from concurrent.futures import ThreadPoolExecutor
    from threading import Lock

    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = _schema(job)
    reader_lock = Lock()

    def write(batches: Iterator[pa.RecordBatch], part: int) -> None:
        with pq.ParquetWriter(
            f"{job.table}/{part}.parquet",
            schema,
            compression="snappy",
            use_dictionary=False,
            store_decimal_as_integer=True,
        ) as writer:
            while True:
                with reader_lock:
                    batch = next(batches, None)
                if batch is None:
                    return
                writer.write_batch(typed(batch))

    def convert() -> None:
        os.mkdir(job.table)
        batches = iter(open_reader())
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            list(pool.map(partial(write, batches), range(pa.cpu_count())))

    def read() -> object:
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            return pa.Table.from_batches(pool.map(typed, open_reader()), schema)

    return read if job.action == "read" else convert


def _skipping(job: Job) -> Any:
    from pyarrow import csv

    return csv.ParseOptions(newlines_in_values=job.multi_line, invalid_row_handler=lambda _: "skip")


@contextmanager
def _stream_csv(job: Job, *, block_size: int) -> Iterator[Callable[[], object]]:
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import csv

    schema = _schema(job)
    reading = (
        csv.ReadOptions(block_size=block_size),
        _skipping(job),
        csv.ConvertOptions(column_types=dict.fromkeys(job.columns, pa.string())),
    )
    null = pa.nulls(1, pa.string())[0]  # pa.scalar() would import pandas.

    def column(text: pa.Array, field: pa.Field) -> pa.Array:
        if not (shape := _SHAPES.get(str(job.columns[field.name]))):
            return text
        return pc.if_else(pc.match_substring_regex(text, shape), text, null).cast(field.type)

    yield _conversion(
        job,
        lambda: csv.open_csv(job.source, *reading),
        lambda batch: pa.RecordBatch.from_arrays(
            list(map(column, batch.columns, schema)), schema=schema
        ),
    )


@contextmanager
def _stream_json(job: Job, *, block_size: int) -> Iterator[Callable[[], object]]:
    import pyarrow as pa
    import pyarrow.compute  # Which the first cast would import.
    from pyarrow import json

    schema = _schema(job)
    reading = (
        json.ReadOptions(block_size=block_size),
        # The reader does not take text for a date.
        json.ParseOptions(_schema(job, DATE=pa.timestamp("s")), unexpected_field_behavior="ignore"),
    )
    yield _conversion(
        job, lambda: json.open_json(job.source, *reading), lambda batch: batch.cast(schema)
    )


@contextmanager
def _infer(job: Job) -> Iterator[Callable[[], object]]:
    from pyarrow import csv, json

    if job.task == "infer json":
        yield lambda: json.read_json(job.source).schema
    else:
        yield lambda: csv.read_csv(job.source, parse_options=_skipping(job)).schema


ENGINE = Engine(
    "pyarrow",
    "pyarrow",
    {
        **{
            task: {
                f"{mebibytes} MiB blocks": Setup(
                    partial(stream, block_size=mebibytes << 20), ("short", "long")
                )
                for mebibytes in (1, 4)
            }
            for action in ("load", "read")
            for task, stream in ((f"{action} csv", _stream_csv), (f"{action} json", _stream_json))
        },
        "infer csv": {"whole read": Setup(_infer)},
        "infer json": {"whole read": Setup(_infer)},
    },
)
